//! Boxes and unboxes values. A boxed value is one word, with all but numbers in blocks.

use std::sync::Arc;

use super::{Access, Stored, Val};
use crate::engine::runtime::routines;
use crate::ir::Type;
use crate::kernel::{Address, BinaryOp, Interval, Reg, Width};
use crate::layout::{Collection, Order, Shape};
use crate::lower::{Flow, Lowerer};

impl Lowerer<'_> {
    /// Returns the value as one word, for passing use: it may point into memory that a variable will change.
    pub(in crate::lower) fn boxed(&mut self, val: &Val) -> Flow<Reg> {
        match val {
            Val::Int(reg) => Ok(*reg),
            Val::Float(reg) => Ok(self.without_negative_zero(*reg)),
            Val::Tuple(fields) => self.block_of(fields),
            _ => Ok(self.on_heap(val)?.word),
        }
    }

    /// Returns the value as one word that can be kept.
    pub(in crate::lower) fn boxed_to_keep(&mut self, val: &Val) -> Flow<Reg> {
        match val {
            Val::Stored(stored) if !stored.is_packed() && stored.access != Access::Frozen => {
                Ok(self.copy(stored)?.word)
            }
            _ => self.boxed(val),
        }
    }

    pub(in crate::lower) fn unbox(&mut self, word: Reg, shape: &Shape, access: Access) -> Flow<Val> {
        match shape {
            Shape::Never => Err(self.bail_out()),
            Shape::Int(range) => Ok(Val::Int(self.code.narrow(word, *range))),
            Shape::Tuple(fields) => self.unbox_fields(word, 0, fields, access),
            Shape::Collection(_) if let Some(address) = self.code.known(word) => {
                Ok(Val::of_word(word, &self.exact_shape(address as u64, shape), Access::Frozen))
            }
            _ => Ok(Val::of_word(word, shape, access)),
        }
    }

    /// Returns the tuple of a block's items from `first` on.
    pub(in crate::lower) fn unbox_fields(
        &mut self,
        block: Reg,
        first: usize,
        fields: &[Shape],
        access: Access,
    ) -> Flow<Val> {
        let field = |(position, shape)| {
            let word = self.load(Address::word(block, 1 + first + position), access);
            self.unbox(word, shape, access)
        };
        Ok(Val::Tuple(fields.iter().enumerate().map(field).collect::<Flow<_>>()?))
    }

    /// Returns the boxed shape of a value of the type whose ranges and lengths have not been checked.
    pub(in crate::lower) fn unchecked_shape(&self, ty: &Type) -> Shape {
        match ty {
            Type::Int(_) => Shape::INT,
            Type::Tuple(_) | Type::Record(_) => {
                Shape::Tuple(ty.fields().into_iter().map(|field| self.unchecked_shape(field)).collect())
            }
            Type::Set(item) => Collection::on_heap(Order::Set, self.unchecked_shape(item)).into(),
            Type::List { item, .. } | Type::Array { item, .. } | Type::Permutation(item) => {
                Collection::on_heap(Order::Sequence, self.unchecked_shape(item)).into()
            }
            Type::Bool | Type::Float(_) | Type::Str | Type::Enum(_) => self.types.shape(ty),
        }
    }

    /// Returns a collection or a variant as a block.
    pub(in crate::lower) fn on_heap(&mut self, val: &Val) -> Flow<Stored> {
        if let Some(block) = val.block() {
            return Ok(block.clone());
        }
        let shape = self.shape_of(val).boxed();
        let block = match val {
            Val::Items(items) => self.block_of(items)?,
            Val::Symbol(symbol) => return Ok(self.spelled(symbol)),
            Val::LazySet(set) => return self.lazy_set_on_heap(set),
            _ => {
                let len = self.len(val);
                let block = self.call(&routines::ALLOCATE, &[len])?;
                let start = self.code.int(0);
                self.fill(block, start, val)?;
                block
            }
        };
        Ok(Stored::new(shape, block, Access::Frozen))
    }

    /// Writes a collection's items into a block, from a position on.
    pub(in crate::lower) fn fill(&mut self, block: Reg, start: Reg, items: &Val) -> Flow {
        if let Val::Concat(halves) = items {
            let len = self.len(&halves[0]);
            let middle = self.code.binary(BinaryOp::Add, start, len);
            self.fill(block, start, &halves[0])?;
            return self.fill(block, middle, &halves[1]);
        }
        self.scoped(|this| {
            let next = this.accumulator(Val::Int(start), Shape::INT);
            let carried = [this.keep_alive(block, &this.collection_of(items).item), vec![next.clone()]].concat();
            this.for_each(items, &carried, &mut |this, item| {
                let word = this.boxed_to_keep(&item)?;
                let one = this.code.int(1);
                let at = this.item_address(block, this.get(&next).reg());
                this.code.store(at, word);
                this.accumulate(&next, BinaryOp::Add, one);
                Ok(())
            })
        })
    }

    pub(in crate::lower) fn block_of(&mut self, items: &[Val]) -> Flow<Reg> {
        let words = items.iter().map(|item| self.boxed_to_keep(item)).collect::<Flow<Vec<_>>>()?;
        if let Some(known) = words.iter().map(|&word| self.code.known(word)).collect::<Option<Vec<_>>>() {
            let shape = Shape::Tuple(items.iter().map(|item| self.shape_of(item).boxed()).collect());
            return self.constant_block(&known, &shape);
        }
        self.allocate_block(&words)
    }

    pub(super) fn allocate_block(&mut self, words: &[Reg]) -> Flow<Reg> {
        let len = self.code.int(words.len() as i64);
        let block = self.call(&routines::ALLOCATE, &[len])?;
        words
            .iter()
            .enumerate()
            .for_each(|(position, &word)| self.code.store(Address::word(block, 1 + position), word));
        Ok(block)
    }

    pub(in crate::lower) fn block_len(&mut self, block: &Stored) -> Reg {
        let len = self.load(Address { base: block.word, offset: 0, width: Width::Four }, block.access);
        self.code.narrow(len, block.collection().len.meet(Interval::NATURAL))
    }

    pub(in crate::lower) fn item_address(&mut self, block: Reg, position: Reg) -> Address {
        Address::word(self.element(block, position, Width::Eight).base, 1)
    }

    /// Returns a shape for the runtime to walk a boxed value by.
    pub(in crate::lower) fn descriptor(&mut self, shape: &Shape) -> Reg {
        self.address_of(Arc::new(shape.boxed()))
    }

    /// Zero has two forms, and equal values must have equal bits.
    pub(in crate::lower) fn without_negative_zero(&mut self, float: Reg) -> Reg {
        self.code.with(BinaryOp::FloatAdd, float, 0)
    }
}
