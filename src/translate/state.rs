//! The variables of a state type: one for each leaf, and for each small record that lies in a collection or a field.

use itertools::Itertools;

use super::execute::{Executor, Flow, Stop, items_of};
use super::terms::{Op, Term, Terms};
use super::value::{Item, Symbolic};
use crate::kernel::Interval;
use crate::layout::{Collection, Home, Order, Shape, field_offsets};
use crate::task::{BitField, Role, Variable, VariableId};

/// A number with more values than this is left unknown, since tables have an entry for each.
pub const LARGEST_DOMAIN: u128 = 1 << 12;
/// A record of this many bits, such as a point, is one variable.
const MOST_RECORD_BITS: usize = 10;

/// A part of the state, with its value before a move.
pub struct Part {
    pub value: Symbolic,
    form: Form,
}

enum Form {
    /// An integer or a small record, with the range of each integer and the bit at which it starts.
    Variable(VariableId, Vec<(Interval, usize)>, Shape),
    Tuple(Vec<Part>),
    Array(Vec<Part>),
    List {
        len: VariableId,
        slots: Vec<Part>,
    },
    /// A variable for each item of the value.
    Set(Vec<(VariableId, Item)>),
    Unknown,
}

/// Makes the variables.
pub struct Builder {
    pub terms: Terms,
    pub variables: Vec<Variable>,
    /// Whether every part has its variables.
    pub is_complete: bool,
}

impl Builder {
    pub fn new() -> Self {
        Self { terms: Terms::new(), variables: Vec::new(), is_complete: true }
    }

    /// The fields of the state itself stay apart, however small they are.
    pub fn state(&mut self, shape: &Shape) -> Part {
        if let Shape::Tuple(fields) = shape { self.tuple(fields, 0) } else { self.part(shape, 0) }
    }

    fn part(&mut self, shape: &Shape, offset: usize) -> Part {
        match shape {
            Shape::Int(range) if (1..=LARGEST_DOMAIN).contains(&range.count()) => self.scalar(shape, offset),
            Shape::Tuple(_) if shape.rank_count() > Some(1) && shape.storage().bits() <= MOST_RECORD_BITS => {
                self.scalar(shape, offset)
            }
            Shape::Tuple(fields) => self.tuple(fields, offset),
            Shape::Collection(packed) if packed.home == Home::Packed => self.collection(packed, offset),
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

    fn scalar(&mut self, shape: &Shape, offset: usize) -> Part {
        let bits = shape.storage().bits();
        let integers = integers_of(shape, 0);
        let decode = |code: u32, (range, shift): (Interval, usize)| {
            Some(range.low.wrapping_add(i64::from(code >> shift & ((1 << range.bits()) - 1))))
                .filter(|&number| range.contains(number))
        };
        let codes = (0..1 << bits)
            .filter(|&code| integers.iter().all(|&integer| decode(code, integer).is_some()))
            .collect_vec();
        let (variable, _) = self.variable(BitField { offset, bits: bits as u32 }, &codes);
        let size = self.variables[variable.index()].size;
        let mut numbers = integers
            .iter()
            .map(|&integer| self.terms.table(variable, (0..size).map(|code| decode(code, integer)).collect()));
        Part {
            value: Symbolic::from_numbers(shape, &mut numbers),
            form: Form::Variable(variable, integers, shape.clone()),
        }
    }

    fn collection(&mut self, packed: &Collection, offset: usize) -> Part {
        if packed.order == Order::Set {
            let member = |rank: i64| {
                let (variable, guard) = self.variable(BitField { offset: offset + rank as usize, bits: 1 }, &[0, 1]);
                (variable, Item { guard, value: Symbolic::unrank(&mut self.terms, &packed.item, Term::Constant(rank)) })
            };
            let members =
                (0..packed.item.rank_count().expect("the items of a packed set have ranks")).map(member).collect_vec();
            return Part {
                value: Symbolic::Set(members.iter().map(|(_, item)| item.clone()).collect()),
                form: Form::Set(members),
            };
        }
        let slots =
            (0..packed.capacity()).map(|slot| self.part(&packed.item, offset + slot * packed.stride())).collect_vec();
        if packed.len_bits() == 0 {
            return Part {
                value: Symbolic::list(slots.iter().map(|slot| slot.value.clone())),
                form: Form::Array(slots),
            };
        }
        let field = BitField { offset: offset + packed.len_offset(), bits: packed.len_bits() };
        let (len, len_term) = self.variable(field, &(0..=slots.len() as u32).collect_vec());
        let item = |(slot, position): (&Part, i64)| Item {
            guard: self.terms.apply(Op::Less, Term::Constant(position), len_term),
            value: slot.value.clone(),
        };
        Part { value: Symbolic::List(slots.iter().zip(0..).map(item).collect()), form: Form::List { len, slots } }
    }

    fn variable(&mut self, field: BitField, codes: &[u32]) -> (VariableId, Term) {
        let size = codes.last().expect("a variable has a value") + 1;
        self.variables.push(Variable { field, size, role: Role::Basic });
        self.terms.add_variable(size, codes.iter().copied().collect())
    }
}

/// The integers of a shape that has ranks, each with the bit at which it starts.
fn integers_of(shape: &Shape, offset: usize) -> Vec<(Interval, usize)> {
    match shape {
        Shape::Int(range) => vec![(*range, offset)],
        Shape::Tuple(fields) => {
            fields.iter().zip(field_offsets(fields)).flat_map(|(field, own)| integers_of(field, offset + own)).collect()
        }
        _ => unreachable!("{shape:?} has no ranks"),
    }
}

/// The new value of each variable that may have changed.
pub type Changes = Vec<(VariableId, Term)>;

impl Part {
    /// Adds the changes that give this part a new value.
    pub fn change(&self, executor: &mut Executor, new: &Symbolic, changes: &mut Changes) -> Flow<()> {
        executor.spend(10)?;
        let first = changes.len();
        match self.try_change(executor, new, changes) {
            Err(Stop::Unknown) => {
                executor.unknown_here();
                changes.truncate(first);
                self.fill(Term::Unknown, changes);
                Ok(())
            }
            other => other,
        }
    }

    fn try_change(&self, executor: &mut Executor, new: &Symbolic, changes: &mut Changes) -> Flow<()> {
        match &self.form {
            _ if *new == self.value => {}
            Form::Unknown => {}
            Form::Variable(variable, integers, shape) => {
                changes.push((*variable, code(&mut executor.terms, integers, &new.numbers(shape))))
            }
            Form::Tuple(parts) => {
                parts
                    .iter()
                    .enumerate()
                    .try_for_each(|(position, part)| part.change(executor, &new.field(position), changes))?;
            }
            Form::Array(slots) | Form::List { slots, .. } => {
                let items = executor.definite(items_of(new)?)?;
                if items.len() > slots.len() || items.len() < slots.len() && matches!(self.form, Form::Array(_)) {
                    return Err(Stop::Error);
                }
                slots.iter().zip(&items).try_for_each(|(slot, item)| slot.change(executor, item, changes))?;
                if let Form::List { len, .. } = self.form {
                    changes.push((len, Term::Constant(items.len() as i64)));
                    // The slots past the length hold zeros, so those that were empty before need no effect.
                    let longest = executor.terms.domain(len).iter().last().expect("a domain has a value") as usize;
                    slots.iter().take(longest).skip(items.len()).for_each(|slot| slot.fill(Term::FALSE, changes));
                }
            }
            Form::Set(members) => {
                let items = items_of(new)?;
                executor.spend(20 * members.len())?;
                let guards =
                    members.iter().map(|(variable, item)| (*variable, item.guard, items.guard_of(&item.value)));
                changes.extend(guards.filter(|(_, old, new)| old != new).map(|(variable, _, new)| (variable, new)));
            }
        }
        Ok(())
    }

    /// Gives every variable of this part the same value.
    pub fn fill(&self, term: Term, changes: &mut Changes) {
        match &self.form {
            Form::Variable(variable, ..) => changes.push((*variable, term)),
            Form::Tuple(parts) | Form::Array(parts) => parts.iter().for_each(|part| part.fill(term, changes)),
            Form::List { len, slots } => {
                changes.push((*len, term));
                slots.iter().for_each(|slot| slot.fill(term, changes));
            }
            Form::Set(members) => changes.extend(members.iter().map(|&(variable, _)| (variable, term))),
            Form::Unknown => {}
        }
    }
}

/// The bits of some integers, or an error where one is out of its range.
fn code(terms: &mut Terms, integers: &[(Interval, usize)], numbers: &[Term]) -> Term {
    integers.iter().zip(numbers).fold(Term::FALSE, |code, (&(range, shift), &number)| {
        let offset = terms.apply(Op::Subtract, number, Term::Constant(range.low));
        let digit = terms.apply(Op::Checked, offset, Term::Constant(range.count() as i64));
        let placed = terms.apply(Op::Multiply, digit, Term::Constant(1 << shift));
        terms.apply(Op::Add, code, placed)
    })
}
