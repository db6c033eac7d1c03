//! Checks a value against the ranges and lengths of a declared type.

use std::rc::Rc;
use std::sync::Arc;

use itertools::izip;

use super::{Edit, Edited, LazySet, Stored, Val};
use crate::ir::{End, Type};
use crate::kernel::BinaryOp::*;
use crate::kernel::{Interval, Reg};
use crate::layout::{Collection, Home, Order, Shape};
use crate::lower::control::Label;
use crate::lower::failure::ErrorKind;
use crate::lower::{Flow, Lowerer};

const OUT_OF_RANGE: ErrorKind =
    ErrorKind("out-of-range", Some("rule the move out with `when` or `require`, or widen the type"));
const WRONG_LENGTH: ErrorKind = ErrorKind("wrong-length", None);
const REPEATED_ITEM: ErrorKind = ErrorKind("not-a-permutation", None);

/// Where a value that does not fit goes: to a label, or else to an error.
type Otherwise = Option<Label>;

impl Lowerer<'_> {
    /// Fails unless the value is one of the type; gives it with that knowledge.
    pub(in crate::lower) fn check(&mut self, val: Val, ty: &Type) -> Flow<Val> {
        self.test_fit(val, ty, &self.types.shape(ty), None)
    }

    /// Does as [`check`](Self::check) does for what is to be added to a set, but leaves a few items apart.
    pub(in crate::lower) fn check_members(&mut self, members: Val, set: &Type) -> Flow<Val> {
        let is_certain =
            |this: &Self, few: &LazySet| few.items.iter().all(|(present, _)| this.code.known(*present) == Some(1));
        match (&members, set) {
            (Val::LazySet(few), Type::Set(ty)) if few.bits.is_none() && is_certain(self, few) => {
                let items = few.items.iter().map(|(present, item)| Ok((*present, self.check(item.clone(), ty)?)));
                Ok(Val::LazySet(Rc::new(LazySet { bits: None, items: items.collect::<Flow<_>>()? })))
            }
            _ => self.check(members, set),
        }
    }

    pub(in crate::lower) fn require_type(&mut self, val: Val, ty: &Type, otherwise: Label) -> Flow {
        self.test_fit(val, ty, &self.types.shape(ty), Some(otherwise)).map(drop)
    }

    /// Fails unless the value has a shape, which is that of its type or narrower; gives it in that form.
    pub(in crate::lower) fn check_and_conform(&mut self, val: Val, ty: &Type, shape: &Shape) -> Flow<Val> {
        self.test_fit(val, ty, shape, None).and_then(|val| self.conform(&val, shape))
    }

    /// The shape is that of the type, or narrower.
    pub(in crate::lower) fn test_fit(&mut self, val: Val, ty: &Type, shape: &Shape, otherwise: Otherwise) -> Flow<Val> {
        match (ty, shape) {
            (Type::Int(_), &Shape::Int(range)) if range != Interval::ALL => {
                let inside = self.code.lies_in(val.reg(), range);
                let message = format_args!("{{}} is outside the range {range}");
                self.insist(inside, otherwise, OUT_OF_RANGE, message, &val, &Type::INT)?;
                Ok(Val::Int(self.code.narrow(val.reg(), range)))
            }
            (Type::Float(Some(bounds)), _) => {
                let (low, high) = self.types.float_range(*bounds);
                let inside = self.float_lies_in(val.reg(), low, high);
                let (dots, high) = if bounds.end == End::Excluded { ("..<", high.next_up()) } else { ("..", high) };
                let message = format_args!("{{}} is outside the range {low:?}{dots}{high:?}");
                self.insist(inside, otherwise, OUT_OF_RANGE, message, &val, &Type::FLOAT).map(|()| val.clone())
            }
            (_, Shape::Tuple(shapes)) => {
                let fields = izip!(val.fields(), ty.fields(), shapes.iter());
                let fields = fields.map(|(field, ty, shape)| self.test_fit(field.clone(), ty, shape, otherwise));
                fields.collect::<Flow<_>>().map(Val::Tuple)
            }
            (_, Shape::Symbol(alphabet)) => {
                let rank = self.rank_in(&val, alphabet)?;
                let inside = self.code.lies_in(rank, alphabet.ranks());
                self.insist(inside, otherwise, OUT_OF_RANGE, "{} is not in the alphabet", &val, ty)?;
                self.unpack(rank, shape)
            }
            (Type::Str, Shape::Collection(text)) if text.home == Home::Heap => Ok(val),
            (_, Shape::Collection(declared)) => {
                self.test_collection(val, ty, ty.member().unwrap_or(&Type::INT), declared, otherwise)
            }
            _ => Ok(val),
        }
    }

    pub(in crate::lower) fn float_lies_in(&mut self, float: Reg, low: f64, high: f64) -> Reg {
        let [low, high] = [low, high].map(|end| self.code.float(end));
        let under = self.code.binary(FloatLess, float, low);
        let over = self.code.binary(FloatLess, high, float);
        let outside = self.code.binary(Or, under, over);
        self.code.not(outside)
    }

    fn test_collection(
        &mut self,
        mut val: Val,
        ty: &Type,
        item: &Type,
        declared: &Collection,
        otherwise: Otherwise,
    ) -> Flow<Val> {
        let actual = self.collection_of(&val);
        let mut known = Collection { len: actual.len.meet(declared.len), ..actual.clone() };
        if declared.order != Order::Set && !actual.len.within(declared.len) {
            let len = self.len(&val);
            let most = declared.len.high;
            let fits = self.code.lies_in(len, declared.len);
            let bound = if declared.len.single().is_some() { "exactly" } else { "at most" };
            let message = format_args!("this has {{}} items, and its type holds {bound} {most}");
            self.insist(fits, otherwise, WRONG_LENGTH, message, &Val::Int(len), &Type::INT)?;
            self.code.narrow(len, declared.len);
        }
        if needs_testing(&actual, item, declared) {
            val = self.test_items(val, item, declared, otherwise)?;
            known.item = declared.item.clone();
        }
        if declared.order == Order::Permutation && actual.order != Order::Permutation {
            let set = match Collection::bitset(&declared.item, Collection::WIDEST_SET) {
                Some(bits) => Val::Stored(self.bitset_of(&val, &bits)?),
                None => self.set_of(&val)?,
            };
            let distinct = self.size(&set)?;
            let all = self.code.with(Equal, distinct, declared.len.high);
            self.insist(all, otherwise, REPEATED_ITEM, "{} is not a permutation: an item is repeated", &val, ty)?;
            known.order = Order::Permutation;
        }
        if known == actual { Ok(val) } else { self.knowing(val, known, declared) }
    }

    fn test_items(&mut self, val: Val, item: &Type, declared: &Collection, otherwise: Otherwise) -> Flow<Val> {
        match &val {
            Val::Items(items) => {
                return items
                    .iter()
                    .map(|val| self.test_fit(val.clone(), item, &declared.item, otherwise))
                    .collect::<Flow<_>>()
                    .map(Val::Items);
            }
            Val::Edited(edited) if only_new_items_need_testing(edited, declared) => {
                for edit in &edited.edits {
                    if let Edit::Set { position, .. } = *edit {
                        self.item(&val, position)
                            .and_then(|last| self.test_fit(last, item, &declared.item, otherwise))?;
                    }
                }
            }
            Val::Concat(halves) => {
                let is_doubtful = |half: &&Val| needs_testing(&self.collection_of(half), item, declared);
                for half in halves.iter().filter(is_doubtful).cloned().collect::<Vec<_>>() {
                    self.test_items(half, item, declared, otherwise)?;
                }
            }
            Val::LazySet(set) if set.bits.as_ref().is_none_or(|bits| bits.collection().item.within(&declared.item)) => {
                for (present, member) in &set.items {
                    self.block(|this, absent| {
                        this.require(*present, absent)?;
                        this.test_fit(member.clone(), item, &declared.item, otherwise).map(drop)
                    })?;
                }
            }
            _ => self
                .for_each(&val, &[], &mut |this, val| this.test_fit(val, item, &declared.item, otherwise).map(drop))?,
        }
        Ok(val)
    }

    /// Returns the same collection, with what has been learnt of it.
    fn knowing(&mut self, val: Val, known: Collection, declared: &Collection) -> Flow<Val> {
        Ok(match &val {
            Val::Stored(block) if !block.is_packed() => {
                let shape = Collection { item: known.item.boxed(), ..known };
                Val::Stored(Stored::new(shape.into(), block.word, block.access))
            }
            _ if let Some(edited) = val.edited_like(&known) => {
                Val::Edited(Rc::new(Edited { shape: Arc::new(known), ..edited.clone() }))
            }
            Val::View(_) if known.item == self.collection_of(&val).item && declared.len.high == Collection::LONGEST => {
                val
            }
            Val::Items(_) if known.order != Order::Permutation => val,
            _ => Val::Stored(self.stored_as(&val, declared)?),
        })
    }

    fn insist(
        &mut self,
        truth: Reg,
        otherwise: Otherwise,
        kind: ErrorKind,
        message: impl std::fmt::Display,
        val: &Val,
        ty: &Type,
    ) -> Flow {
        match otherwise {
            Some(label) => self.require(truth, label),
            None => self.require_else(truth, |this| this.fail(kind, message, &[(val.clone(), ty.clone())])),
        }
    }
}

/// Returns whether every item that no edit has set is known to fit, and the edits have moved none.
fn only_new_items_need_testing(edited: &Edited, declared: &Collection) -> bool {
    let unmoved = edited.edits.iter().all(|edit| matches!(edit, Edit::Set { .. }));
    unmoved && matches!(declared.item, Shape::Int(_)) && edited.base.collection().item.within(&declared.item)
}

/// Returns whether some item may not fit its type. Shapes do not know the ranges of floats, so those are always tested.
fn needs_testing(actual: &Collection, item: &Type, declared: &Collection) -> bool {
    !actual.item.within(&declared.item) || item.contains(&|part| matches!(part, Type::Float(Some(_))))
}
