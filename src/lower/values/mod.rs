//! Represents values at compile time: which registers hold one, and in what form.

mod bitsets;
mod boxing;
mod checks;
mod constants;
mod copies;
mod edits;
mod equality;

mod in_place;
mod membership;
mod packing;
mod ranks;
mod sequences;
mod sets;
mod symbols;
mod views;
mod words;

use std::rc::Rc;
use std::sync::Arc;

pub use constants::KnownConstants;
pub(super) use constants::narrowest;
pub use edits::Edit;

pub(super) use sets::shape_for_set;
pub use symbols::Symbol;
pub use views::Step;
pub use words::ones;

use super::Lowerer;
use crate::kernel::{Interval, Reg, Width};
use crate::layout::{Collection, Home, Order, Shape, Storage};
use crate::optimise::Memory;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Val {
    /// An integer, a truth, a character, or the rank of a value of a finite enum.
    Int(Reg),
    Float(Reg),
    Tuple(Rc<[Val]>),
    /// A collection or a variant that exists at run time.
    Stored(Stored),
    /// The remaining forms are collections that are built only if something needs them whole.
    Items(Rc<[Val]>),
    Symbol(Symbol),
    Range(Rc<Range>),
    View(Rc<View>),
    Concat(Rc<[Val; 2]>),
    Edited(Rc<Edited>),
    LazySet(Rc<LazySet>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stored {
    pub shape: Shape,
    /// A block on the heap; the bits of a packed value; or, if those do not fit a register, their address.
    pub word: Reg,
    pub access: Access,
    pub flat: Option<FlatCopy>,
}

/// Who may change the memory that a value lies in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    /// Nothing may change it.
    Frozen,
    /// The variable that it was read from may change it, so it is copied before it is kept.
    Borrowed,
    /// The variable that holds it may change it. On the heap, that goes for the lists and sets inside it too.
    Owned,
}

/// A flat copy of a rectangular constant, which takes less cache and fewer loads than its blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FlatCopy {
    pub address: Reg,
    pub width: Width,
    pub origin: i64,
}

/// Consecutive integers; or, if the items are tuples, the tuples with those ranks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Range {
    pub first: Reg,
    pub len: Reg,
    pub item: Shape,
}

/// Some consecutive items of a sequence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct View {
    pub base: Val,
    pub start: Reg,
    pub len: Reg,
    pub step: Step,
}

/// A packed sequence with some changes not yet made, so that a move can be evaluated before it costs a copy.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edited {
    pub base: Stored,
    pub edits: Vec<Edit>,
    /// What is known of the result.
    pub shape: Arc<Collection>,
}

/// A set: some bits, and items that may have no bit there. Each item counts only if its truth holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LazySet {
    pub bits: Option<Stored>,
    pub items: Vec<(Reg, Val)>,
}

impl Val {
    /// Returns the value that one word stands for, given a shape other than a tuple.
    pub fn of_word(word: Reg, shape: &Shape, access: Access) -> Self {
        match shape {
            Shape::Float => Self::Float(word),
            Shape::Never | Shape::Int(_) => Self::Int(word),
            Shape::Symbol(alphabet) => Self::Symbol(Symbol { rank: word, alphabet: alphabet.clone() }),
            _ => Self::Stored(Stored::new(shape.clone(), word, access)),
        }
    }

    /// Returns the register of a number or of a stored value.
    pub fn reg(&self) -> Reg {
        match self {
            Self::Int(reg) | Self::Float(reg) | Self::Stored(Stored { word: reg, .. }) => *reg,
            Self::Symbol(symbol) => symbol.rank,
            other => unreachable!("the checker lets only a number be used as one, not {other:?}"),
        }
    }

    /// Puts a value together from those of its parts that are not tuples, in order.
    pub fn from_leaves(shape: &Shape, leaves: &mut impl Iterator<Item = Val>) -> Self {
        match shape {
            Shape::Tuple(fields) => Self::Tuple(fields.iter().map(|field| Self::from_leaves(field, leaves)).collect()),
            Shape::Symbol(_) => Self::of_word(Self::from_leaves(&Shape::INT, leaves).reg(), shape, Access::Frozen),
            _ => leaves.next().expect("there is a value for each leaf"),
        }
    }

    /// Returns the integers in it and in its fields, each with the range that a shape gives it.
    pub fn numbers(&self, shape: &Shape) -> Vec<(Reg, Interval)> {
        match shape {
            Shape::Int(range) => vec![(self.reg(), *range)],
            Shape::Tuple(fields) => {
                self.fields().iter().zip(fields.iter()).flat_map(|(val, field)| val.numbers(field)).collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn fields(&self) -> &[Val] {
        let Self::Tuple(fields) = self else { unreachable!("the checker lets only a tuple have fields, not {self:?}") };
        fields
    }

    pub fn at_path(&self, path: &[usize]) -> &Val {
        path.iter().fold(self, |val, &field| &val.fields()[field])
    }

    pub fn with_path(&self, path: &[usize], part: Val) -> Val {
        let Some((&field, rest)) = path.split_first() else { return part };
        let mut fields: Rc<[Val]> = self.fields().into();
        Rc::make_mut(&mut fields)[field] = self.fields()[field].with_path(rest, part);
        Self::Tuple(fields)
    }

    /// Returns the block on the heap that it is, if it is one already.
    pub fn block(&self) -> Option<&Stored> {
        if let Self::Stored(stored) = self { (!stored.is_packed()).then_some(stored) } else { None }
    }

    /// Returns its edits, if it has some that can be made in a sequence packed like the target.
    pub fn edited_like(&self, target: &Collection) -> Option<&Edited> {
        if let Self::Edited(edited) = self {
            edited.base.collection().packs_like(target).then_some(edited)
        } else {
            None
        }
    }

    /// Returns whether it was written out item by item.
    pub fn is_literal(&self) -> bool {
        matches!(self, Self::Items(_)) || matches!(self, Self::LazySet(set) if set.bits.is_none())
    }

    /// Returns the least safe of the accesses of its parts. Only a stored value is ever owned.
    pub fn access(&self) -> Access {
        let of_parts = |parts: &mut dyn Iterator<Item = &Val>| parts.map(Self::access).max().unwrap_or(Access::Frozen);
        let lent = match self {
            Self::Stored(stored) => return stored.access,
            Self::Int(_) | Self::Float(_) | Self::Range(_) | Self::Edited(_) | Self::Symbol(_) => Access::Frozen,
            Self::Tuple(parts) | Self::Items(parts) => of_parts(&mut parts.iter()),
            Self::View(view) => view.base.access(),
            Self::Concat(halves) => of_parts(&mut halves.iter()),
            Self::LazySet(set) => {
                let bits = set.bits.as_ref().map_or(Access::Frozen, |bits| bits.access);
                bits.max(of_parts(&mut set.items.iter().map(|(_, item)| item)))
            }
        };
        lent.min(Access::Borrowed)
    }

    /// Returns the value with whatever it owns passed on under another access.
    pub fn disowned(&self, access: Access) -> Val {
        match self {
            Self::Stored(stored) if stored.access == Access::Owned => Self::Stored(Stored { access, ..stored.clone() }),
            Self::Tuple(fields) if self.access() != Access::Frozen => {
                Self::Tuple(fields.iter().map(|field| field.disowned(access)).collect())
            }
            other => other.clone(),
        }
    }
}

impl Stored {
    pub fn new(shape: Shape, word: Reg, access: Access) -> Self {
        // A register cannot change, and a variant is never changed in place.
        let changeable = shape.collection().is_some_and(|inner| inner.home == Home::Heap)
            || matches!(shape.storage(), Storage::Words(_));
        Self { shape, word, access: if changeable { access } else { Access::Frozen }, flat: None }
    }

    pub fn collection(&self) -> &Collection {
        self.shape.collection().expect("the checker lets only a collection be used as one")
    }

    pub fn is_packed(&self) -> bool {
        self.shape.collection().is_some_and(|inner| inner.home == Home::Packed)
    }

    pub fn is_bitset(&self) -> bool {
        self.is_packed() && self.collection().order == Order::Set
    }

    /// Returns whether its word is the packed collection itself.
    pub fn is_in_register(&self) -> bool {
        self.is_packed() && matches!(self.shape.storage(), Storage::Bits(_))
    }
}

impl Access {
    pub fn memory(self) -> Memory {
        if self == Self::Frozen { Memory::Fixed } else { Memory::Changing }
    }
}

impl Lowerer<'_> {
    pub(in crate::lower) fn int(&mut self, value: i64) -> Val {
        Val::Int(self.code.int(value))
    }

    pub(in crate::lower) fn shape_of(&self, val: &Val) -> Shape {
        match val {
            Val::Int(reg) => Shape::Int(self.code.range(*reg)),
            Val::Float(_) => Shape::Float,
            Val::Tuple(fields) => Shape::Tuple(fields.iter().map(|field| self.shape_of(field)).collect()),
            Val::Stored(stored) => stored.shape.clone(),
            Val::Symbol(symbol) => Shape::Symbol(symbol.alphabet.clone()),
            _ => self.collection_of(val).into(),
        }
    }

    pub(in crate::lower) fn collection_of(&self, val: &Val) -> Collection {
        let joined = |items: &mut dyn Iterator<Item = &Val>| {
            items.fold(Shape::Never, |shape, item| shape.join(&self.shape_of(item).boxed()))
        };
        // A range, or a view of one, may be longer than anything that is stored.
        let lengths = |len: Interval| len.meet(Interval::NATURAL);
        let sequence = |len, item| Collection { order: Order::Sequence, len: lengths(len), item, home: Home::Heap };
        match val {
            Val::Items(items) => sequence(Interval::only(items.len() as i64), joined(&mut items.iter())),
            Val::Range(range) => sequence(self.code.range(range.len), range.item.clone()),
            Val::View(view) => {
                let base = self.collection_of(&view.base);
                let words = if base.home == Home::Packed { base.storage().words() + 1 } else { 0 };
                sequence(self.code.range(view.len), base.item).packed_within(words)
            }
            Val::Concat(halves) => {
                let [a, b] = [0, 1].map(|side| self.collection_of(&halves[side]));
                let sum = |a: i64, b| a.saturating_add(b).min(Collection::LONGEST);
                let len = Interval::new(sum(a.len.low, b.len.low), sum(a.len.high, b.len.high));
                let both = a.join(&b);
                let words = if both.home == Home::Packed { 2 * both.storage().words() } else { 0 };
                sequence(len, both.item).packed_within(words)
            }
            Val::Edited(edited) => (*edited.shape).clone(),
            Val::Symbol(symbol) => symbol.alphabet.text.clone(),
            Val::LazySet(set) => {
                let bits = set.bits.as_ref().map_or(Shape::Never, |bits| bits.collection().item.clone());
                shape_for_set(&bits.join(&joined(&mut set.items.iter().map(|(_, item)| item))))
            }
            Val::Stored(stored) => stored.collection().clone(),
            other => unreachable!("the checker lets only a collection be used as one, not {other:?}"),
        }
    }
}
