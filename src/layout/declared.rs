//! Works out the shapes of declared types.

use std::sync::{Arc, OnceLock};

use super::{Collection, Home, Order, Shape};
use crate::ir::{Bounds, ConstantId, End, EnumId, Program, Type};
use crate::kernel::{Interval, Word};

/// A program's types, with as many of their bounds as have been evaluated.
pub struct Types {
    pub program: Arc<Program>,
    /// The boxed value of each constant. A type is used only after its bounds are here.
    pub constants: Vec<OnceLock<Word>>,
    /// How a state is stored, once the constants all have values.
    pub state: OnceLock<Shape>,
    enums: Vec<OnceLock<EnumForm>>,
}

pub struct EnumForm {
    /// A tuple for each variant.
    pub payloads: Vec<Shape>,
    /// If its values are numbered, the first rank of each variant and then the number of values.
    pub first_ranks: Option<Vec<i64>>,
}

impl Types {
    /// The most words in a packed array, and so in a state.
    pub const MOST_WORDS: usize = 1 << 20;
    /// A bounded list is mostly empty, so a long one is better off on the heap.
    const MOST_LIST_WORDS: usize = 128;

    pub fn new(program: Arc<Program>) -> Self {
        let constants = program.constants.iter().map(|_| OnceLock::new()).collect();
        Self {
            constants,
            state: OnceLock::new(),
            enums: program.enums.iter().map(|_| OnceLock::new()).collect(),
            program,
        }
    }

    /// Returns the shape of all the values of a type, which is packed wherever it is bounded.
    pub fn shape(&self, ty: &Type) -> Shape {
        let sequence = |order, len, item: &Type| Collection { order, len, item: self.shape(item), home: Home::Heap };
        let any_length = Interval::new(0, Collection::LONGEST);
        match ty {
            Type::Bool => Shape::Int(Interval::TRUTH),
            Type::Int(bounds) => Shape::Int(bounds.map_or(Interval::ALL, |bounds| self.int_range(bounds))),
            Type::Float(_) => Shape::Float,
            Type::Str => Collection::on_heap(Order::Sequence, Shape::Int(Interval::new(0, char::MAX as i64))).into(),
            Type::Enum(id) => self.enum_ranks(*id).map_or(Shape::Enum(*id), |count| Shape::Int(Interval::below(count))),
            Type::Tuple(_) | Type::Record(_) => {
                Shape::Tuple(ty.fields().into_iter().map(|ty| self.shape(ty)).collect())
            }
            Type::List { item, capacity } => {
                let len = capacity.map_or(any_length, |most| Interval::new(0, self.int(most)).meet(any_length));
                sequence(Order::Sequence, len, item).packed_within(Self::MOST_LIST_WORDS).into()
            }
            Type::Array { index, item } => sequence(Order::Sequence, Interval::only(self.count(index)), item)
                .packed_within(Self::MOST_WORDS)
                .into(),
            Type::Permutation(item) => sequence(Order::Permutation, Interval::only(self.count(item)), item)
                .packed_within(Self::MOST_WORDS)
                .into(),
            Type::Set(item) => sequence(Order::Set, any_length, item).packed_within(Self::MOST_WORDS).into(),
        }
    }

    /// Returns the shape in which a state is stored: that of its type, but for its [guesses](super::Guess).
    pub fn state_shape(&self) -> &Shape {
        self.state.get().expect("the state is laid out before it is used")
    }

    /// Returns how many values a type has, or `i64::MAX` if more.
    pub fn count(&self, ty: &Type) -> i64 {
        let power = |base: i64, exponent: i64| base.saturating_pow(exponent.clamp(0, 64) as u32);
        let product = |types: Vec<&Type>| types.into_iter().map(|ty| self.count(ty)).fold(1, i64::saturating_mul);
        match ty {
            Type::Bool | Type::Int(_) => self.shape(ty).rank_count().unwrap_or(i64::MAX),
            Type::Tuple(_) | Type::Record(_) => product(ty.fields()),
            Type::Enum(id) if !self.is_recursive(*id) => {
                let variants = self.program[*id].variants.iter();
                variants.map(|variant| product(variant.payload.iter().collect())).fold(0, i64::saturating_add)
            }
            Type::Array { index, item } => power(self.count(item), self.count(index)),
            Type::Permutation(item) => (1..=self.count(item).min(64)).fold(1, i64::saturating_mul),
            Type::Set(item) => power(2, self.count(item)),
            Type::List { item, capacity: Some(most) } => match (self.count(item), self.int(*most)) {
                (1, most) => most.saturating_add(1),
                (items, most) => (0..=most.min(64)).map(|len| power(items, len)).fold(0, i64::saturating_add),
            },
            _ => i64::MAX,
        }
    }

    /// Returns the index of the first item.
    pub fn first_index(&self, collection: &Type) -> i64 {
        match collection {
            Type::Array { index, .. } if let Type::Int(Some(bounds)) = **index => self.int(bounds.low),
            _ => 0,
        }
    }

    pub fn int_range(&self, Bounds { low, high, end }: Bounds) -> Interval {
        let last = self.int(high).checked_sub((end == End::Excluded).into());
        last.map_or(Interval::EMPTY, |last| Interval::new(self.int(low), last))
    }

    /// Returns the least and the greatest float.
    pub fn float_range(&self, Bounds { low, high, end }: Bounds) -> (f64, f64) {
        let [low, high] = [low, high].map(|bound| f64::from_bits(self.int(bound) as u64));
        (low, if end == End::Excluded { high.next_down() } else { high })
    }

    pub fn enum_form(&self, id: EnumId) -> &EnumForm {
        self.enums[id.0].get_or_init(|| {
            let payload = |types: &[Type]| Shape::Tuple(types.iter().map(|ty| self.shape(ty).boxed()).collect());
            let payloads: Vec<_> = self.program[id].variants.iter().map(|variant| payload(&variant.payload)).collect();
            let first_ranks = payloads.iter().try_fold(vec![0_i64], |mut ranks, payload| {
                ranks.push(ranks.last()?.checked_add(payload.rank_count()?)?);
                Some(ranks)
            });
            EnumForm { payloads, first_ranks }
        })
    }

    fn enum_ranks(&self, id: EnumId) -> Option<i64> {
        if self.enums[id.0].get().is_none() && self.is_recursive(id) {
            return None;
        }
        self.enum_form(id).first_ranks.as_ref()?.last().copied()
    }

    fn is_recursive(&self, id: EnumId) -> bool {
        let payloads = |id: EnumId| self.program[id].variants.iter().flat_map(|variant| &variant.payload);
        let mut pending: Vec<&Type> = payloads(id).collect();
        let mut seen = foldhash::HashSet::default();
        while let Some(ty) = pending.pop() {
            match ty {
                Type::Enum(inner) if *inner == id => return true,
                Type::Enum(inner) if seen.insert(*inner) => pending.extend(payloads(*inner)),
                _ => pending.extend(ty.children()),
            }
        }
        false
    }

    /// Returns the boxed value of a constant.
    pub fn constant(&self, id: ConstantId) -> Word {
        *self.constants[id.0].get().expect("a constant is evaluated before whatever uses it")
    }

    fn int(&self, bound: ConstantId) -> i64 {
        self.constant(bound) as i64
    }
}
