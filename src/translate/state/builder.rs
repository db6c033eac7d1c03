//! Makes the variables, each with the feature of the problem's states that it stands for.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use itertools::Itertools;

use super::{Form, Part, Scalar};
use crate::kernel::Word;
use crate::layout::{Collection, Home, Order, Shape, field_offsets};
use crate::task::{BitField, Feature, PackedList, Place, Variable, VariableId};
use crate::translate::terms::{Op, Term, Terms};
use crate::translate::value::{Item, Summary, Symbolic};

/// The variables of a bounded list of scalars, besides its length.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lists {
    /// Its members and its ends. Lists that differ only in the order between those are then one state.
    Summarised,
    /// Its slots, each with a value of its own for being empty.
    Itemised,
    /// Its slots as they are stored, so that an empty one looks like the least item.
    Packed,
}

pub struct Builder {
    pub terms: Terms,
    pub variables: Vec<Variable>,
    pub features: Vec<Feature>,
    /// Whether every part has its variables.
    pub is_complete: bool,
    /// It is set when more is asked of a list than its summary tells.
    pub needs_items: Rc<Cell<bool>>,
    lists: Lists,
}

impl Builder {
    pub fn new(lists: Lists) -> Self {
        let (variables, features, needs_items) = Default::default();
        Self { terms: Terms::new(), variables, features, is_complete: true, needs_items, lists }
    }

    /// The fields of the state itself stay apart, however small they are.
    pub fn state(&mut self, shape: &Shape) -> Part {
        if let Shape::Tuple(fields) = shape { self.tuple(fields, 0) } else { self.part(shape, 0) }
    }

    /// Leaves each variable only the values for which some numbers are what they are in a state.
    pub fn fix(&mut self, numbers: Vec<Term>, state: &[Word]) {
        for number in numbers {
            if let Some((variable, entries)) = self.terms.as_table(number)
                && let Feature::Field(field) = self.features[variable.index()]
            {
                let fixed = entries[field.get(state) as usize];
                self.terms.keep(variable, &entries, |entry| entry == fixed);
            }
        }
        self.terms.commit();
    }

    fn part(&mut self, shape: &Shape, offset: usize) -> Part {
        match (Scalar::of(shape), shape) {
            (Some(scalar), _) => self.scalar(Feature::Field(BitField { offset, bits: scalar.bits() }), scalar),
            (_, Shape::Tuple(fields)) => self.tuple(fields, offset),
            (_, Shape::Collection(packed)) if packed.home == Home::Packed => self.collection(packed, offset),
            _ => {
                self.is_complete = false;
                Part { value: Symbolic::Unknown, form: Form::Unknown }
            }
        }
    }

    fn tuple(&mut self, fields: &[Shape], offset: usize) -> Part {
        let parts =
            fields.iter().zip(field_offsets(fields)).map(|(field, own)| self.part(field, offset + own)).collect_vec();
        Part { value: Symbolic::Tuple(parts.iter().map(|part| part.value.clone()).collect()), form: Form::Tuple(parts) }
    }

    fn scalar(&mut self, feature: Feature, scalar: Scalar) -> Part {
        let (variable, _) = self.variable(feature, &scalar.codes());
        let size = self.variables[variable.index()].size;
        let value = scalar.value(|decode| self.terms.table(variable, (0..size).map(decode).collect()));
        Part { value, form: Form::Variable(variable, scalar) }
    }

    fn collection(&mut self, packed: &Collection, offset: usize) -> Part {
        if packed.order == Order::Set {
            let member = |rank: i64| {
                let feature = Feature::Field(BitField { offset: offset + rank as usize, bits: 1 });
                (feature, Symbolic::unrank(&mut self.terms, &packed.item, Term::Constant(rank)))
            };
            let members =
                (0..packed.item.rank_count().expect("the items of a packed set have ranks")).map(member).collect();
            return self.set(members);
        }
        let offsets = (0..packed.capacity()).map(|slot| offset + slot * packed.stride());
        if packed.len_bits() == 0 {
            let slots = offsets.map(|offset| self.part(&packed.item, offset)).collect_vec();
            return Part {
                value: Symbolic::list(slots.iter().map(|slot| slot.value.clone())),
                form: Form::Array(slots),
            };
        }
        let len = BitField { offset: offset + packed.len_offset(), bits: packed.len_bits() };
        let Some(item) = Scalar::of(&packed.item).filter(|_| self.lists != Lists::Packed) else {
            let slots = offsets.map(|offset| self.part(&packed.item, offset)).collect();
            return self.list(len, slots);
        };
        let list =
            Arc::new(PackedList { len, slots: offsets.map(|offset| BitField { offset, bits: item.bits() }).collect() });
        if self.lists == Lists::Summarised && item.bits() <= u8::BITS {
            return self.summary(&list, &item);
        }
        let slot = |at| self.scalar(Feature::Item(list.clone(), Place::At(at)), item.or_absent());
        let slots = (0..list.slots.len()).map(slot).collect();
        self.list(len, slots)
    }

    /// The members must be in ascending order.
    fn set(&mut self, members: Vec<(Feature, Symbolic)>) -> Part {
        let member = |(feature, value)| {
            let (variable, guard) = self.variable(feature, &[0, 1]);
            (variable, Item { guard, value })
        };
        let members = members.into_iter().map(member).collect_vec();
        Part { value: Symbolic::Set(members.iter().map(|(_, item)| item.clone()).collect()), form: Form::Set(members) }
    }

    fn list(&mut self, len: BitField, slots: Vec<Part>) -> Part {
        let (len, len_term) = self.length(len, slots.len());
        let item = |(slot, position): (&Part, i64)| Item {
            guard: self.terms.apply(Op::Less, Term::Constant(position), len_term),
            value: slot.value.clone(),
        };
        Part { value: Symbolic::List(slots.iter().zip(0..).map(item).collect()), form: Form::List { len, slots } }
    }

    fn summary(&mut self, list: &Arc<PackedList>, item: &Scalar) -> Part {
        let member = |code| (Feature::Contains(list.clone(), code), item.value(|decode| Term::of(decode(code))));
        let members = self.set(item.codes().into_iter().map(member).sorted_by(|a, b| a.1.order(&b.1)).collect());
        let [first, last] =
            [Place::At(0), Place::Last].map(|end| self.scalar(Feature::Item(list.clone(), end), item.or_absent()));
        let capacity = list.slots.len();
        let (len, len_term) = self.length(list.len, capacity);
        let summary = Summary {
            len: len_term,
            members: members.value.clone(),
            first: first.value.clone(),
            last: last.value.clone(),
            needs_items: self.needs_items.clone(),
        };
        let form = Form::Summary { len, capacity, parts: Box::new([members, first, last]) };
        Part { value: Symbolic::Summary(Rc::new(summary)), form }
    }

    fn length(&mut self, field: BitField, capacity: usize) -> (VariableId, Term) {
        self.variable(Feature::Field(field), &(0..=capacity as u32).collect_vec())
    }

    fn variable(&mut self, feature: Feature, codes: &[u32]) -> (VariableId, Term) {
        let mut variable = Variable::unplaced(codes.last().expect("a variable has a value") + 1);
        if let Feature::Field(field) = feature {
            variable.field = field;
        }
        let added = self.terms.add_variable(variable.size, codes.iter().copied().collect());
        self.variables.push(variable);
        self.features.push(feature);
        added
    }
}
