//! The language's values, with terms in place of their numbers.

use std::cell::Cell;
use std::cmp::Ordering;
use std::rc::Rc;

use super::terms::{Term, Terms};
use crate::layout::Shape;

#[derive(Clone, Debug, PartialEq)]
pub enum Symbolic {
    /// Also a truth, a character, or the rank of a value of a finite enum.
    Int(Term),
    Float(Term),
    /// Also a value of any other enum: its tag, and then its payload.
    Tuple(Rc<[Symbolic]>),
    /// The position of a variant in its enum.
    Tag(usize),
    /// A list, an array or a string.
    List(Items),
    /// Its items are distinct constants, in ascending order.
    Set(Items),
    Summary(Rc<Summary>),
    Error,
    Unknown,
}

/// A collection holds those of these items whose guards are true.
#[derive(Clone, Debug)]
pub struct Items {
    items: Rc<[Item]>,
    is_constant: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub guard: Term,
    pub value: Symbolic,
}

/// A list of which only this much is known.
#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    pub len: Term,
    /// A set.
    pub members: Symbolic,
    pub first: Symbolic,
    pub last: Symbolic,
    /// It is set when more is asked of the list.
    pub needs_items: Rc<Cell<bool>>,
}

impl Symbolic {
    pub fn int(value: i64) -> Self {
        Self::Int(Term::Constant(value))
    }

    pub fn list(values: impl IntoIterator<Item = Self>) -> Self {
        Self::List(values.into_iter().map(Item::present).collect())
    }

    /// The term of a number or a truth.
    pub fn term(&self) -> Term {
        match self {
            Self::Int(term) | Self::Float(term) => *term,
            Self::Error => Term::Error,
            Self::Unknown => Term::Unknown,
            other => unreachable!("the checker lets only a number be used as one, not {other:?}"),
        }
    }

    pub fn field(&self, position: usize) -> Self {
        if let Self::Tuple(fields) = self { fields[position].clone() } else { self.clone() }
    }

    pub fn is_constant(&self) -> bool {
        match self {
            Self::Int(term) | Self::Float(term) => term.constant().is_some(),
            Self::Tuple(fields) => fields.iter().all(Self::is_constant),
            Self::List(items) | Self::Set(items) => items.is_constant,
            Self::Tag(_) => true,
            Self::Summary(_) | Self::Error | Self::Unknown => false,
        }
    }

    /// Counts down for itself and for each part at every depth, however often that is shared. None if the count runs out.
    pub fn count_down(&self, left: usize) -> Option<usize> {
        let left = left.checked_sub(1)?;
        match self {
            Self::Tuple(fields) => fields.iter().try_fold(left, |left, field| field.count_down(left)),
            Self::List(items) | Self::Set(items) => items.values().try_fold(left, |left, item| item.count_down(left)),
            _ => Some(left),
        }
    }

    /// The order of two constants.
    pub fn order(&self, other: &Self) -> Ordering {
        fn by_parts<'a>(
            a: impl ExactSizeIterator<Item = &'a Symbolic>,
            b: impl ExactSizeIterator<Item = &'a Symbolic>,
        ) -> Ordering {
            let by_length = a.len().cmp(&b.len());
            a.zip(b).map(|(a, b)| a.order(b)).find(|order| order.is_ne()).unwrap_or(by_length)
        }
        let number = |term: &Term| term.constant().expect("only constants are ordered");
        let float = |term| f64::from_bits(number(term) as u64);
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => number(a).cmp(&number(b)),
            (Self::Float(a), Self::Float(b)) => float(a).total_cmp(&float(b)),
            (Self::Tag(a), Self::Tag(b)) => a.cmp(b),
            (Self::Tuple(a), Self::Tuple(b)) => by_parts(a.iter(), b.iter()),
            (Self::List(a) | Self::Set(a), Self::List(b) | Self::Set(b)) => by_parts(a.values(), b.values()),
            _ => unreachable!("only constants of one type are ordered, not {self:?} and {other:?}"),
        }
    }

    /// The value of a shape that has ranks, from its integers.
    pub fn from_numbers(shape: &Shape, numbers: &mut impl Iterator<Item = Term>) -> Self {
        match shape {
            Shape::Tuple(fields) => {
                Self::Tuple(fields.iter().map(|field| Self::from_numbers(field, numbers)).collect())
            }
            _ => Self::Int(numbers.next().expect("there is a number for each integer in the shape")),
        }
    }

    pub fn unrank(terms: &mut Terms, shape: &Shape, rank: Term) -> Self {
        Self::from_numbers(shape, &mut shape.unrank(terms, rank).into_iter())
    }

    /// The integers of a value of a shape that has ranks.
    pub fn numbers(&self, shape: &Shape) -> Vec<Term> {
        match shape {
            Shape::Tuple(fields) => {
                fields.iter().enumerate().flat_map(|(at, field)| self.field(at).numbers(field)).collect()
            }
            _ => vec![self.term()],
        }
    }
}

impl Item {
    pub fn present(value: Symbolic) -> Self {
        Self { guard: Term::TRUE, value }
    }
}

impl Items {
    pub fn values(&self) -> impl ExactSizeIterator<Item = &Symbolic> {
        self.items.iter().map(|item| &item.value)
    }

    pub fn is_constant(&self) -> bool {
        self.is_constant
    }

    /// Whether every item is surely there.
    pub fn is_definite(&self) -> bool {
        self.is_constant || self.items.iter().all(|item| item.guard == Term::TRUE)
    }

    /// In a set, the guard of a constant.
    pub fn guard_of(&self, value: &Symbolic) -> Term {
        self.items.binary_search_by(|item| item.value.order(value)).map_or(Term::FALSE, |at| self.items[at].guard)
    }
}

impl std::ops::Deref for Items {
    type Target = [Item];

    fn deref(&self) -> &[Item] {
        &self.items
    }
}

impl FromIterator<Item> for Items {
    fn from_iter<I: IntoIterator<Item = Item>>(items: I) -> Self {
        let items: Rc<[Item]> = items.into_iter().filter(|item| !item.guard.is_false()).collect();
        Self { is_constant: items.iter().all(|item| item.guard == Term::TRUE && item.value.is_constant()), items }
    }
}

/// Only a collection that was passed on untouched counts as the same, which takes no time to see.
impl PartialEq for Items {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.items, &other.items)
    }
}
