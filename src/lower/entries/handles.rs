//! A stored state holds handles where a value holds pointers. Equal values have equal handles, and unlike addresses
//! those are the same on every run, so nothing that a search does with a state's words can vary.

use crate::engine::runtime::routines;
use crate::kernel::BinaryOp::{And, Less, ShiftRight};
use crate::kernel::{Address, Reg, Width};
use crate::layout::{Home, Shape, Storage};
use crate::lower::values::{Access, Val};
use crate::lower::{Flow, Lowerer};

/// Makes one unbounded part, given its shape as a value.
type Translation<L> = fn(&mut L, &Val, &Shape) -> Flow<Val>;

impl Lowerer<'_> {
    /// Returns a value as a state stores it, in the shape that [`Shape::with_handles`] gives.
    pub(super) fn with_handles(&mut self, val: &Val, shape: &Shape) -> Flow<Val> {
        self.translate(val, shape, &shape.with_handles(), |this, part, shape| match shape {
            Shape::Guessed(guess) => this.write_guessed(part, guess),
            _ => this.handle_of(part, shape).map(Val::Int),
        })
    }

    pub(super) fn with_pointers(&mut self, stored: &Val, shape: &Shape) -> Flow<Val> {
        self.translate(stored, shape, shape, |this, part, shape| match shape {
            Shape::Guessed(guess) => this.read_guessed(part, guess),
            _ => Ok(Val::of_word(this.block_with_handle(part.reg()), shape, Access::Frozen)),
        })
    }

    pub(super) fn block_with_handle(&mut self, handle: Reg) -> Reg {
        let chunks = self.word(self.compiler.heap.chunks());
        let chunk = self.code.with(ShiftRight, handle, 32);
        let at = self.element(chunks, chunk, Width::Eight);
        let offset = self.code.with(And, handle, u32::MAX.into());
        let chunk = self.code.load(at, Access::Frozen.memory());
        self.element(chunk, offset, Width::Eight).base
    }

    pub(super) fn handle_of(&mut self, val: &Val, shape: &Shape) -> Flow<Reg> {
        let block = self.boxed(val)?;
        let header = self.load(Address::word(block, 0), Access::Borrowed);
        let interned = self.code.with(Less, header, 0);
        let intern = |this: &mut Self| {
            let shape = this.descriptor(shape);
            this.call(&routines::INTERN, &[block, shape]).map(Val::Int)
        };
        let block = self.either(|this, no| this.require(interned, no), |_| Ok(Val::Int(block)), intern)?;
        Ok(self.load(Address { base: block.reg(), offset: -8, width: Width::Eight }, Access::Frozen))
    }

    /// Replaces each part that `shape` says is unbounded, making a value of the shape `target`.
    fn translate(&mut self, val: &Val, shape: &Shape, target: &Shape, part: Translation<Self>) -> Flow<Val> {
        match (shape, target) {
            _ if !shape.has_pointers() => Ok(val.clone()),
            (Shape::Tuple(fields), Shape::Tuple(targets)) => {
                let fields = val.fields().iter().zip(fields.iter().zip(targets.iter()));
                let fields = fields.map(|(val, (shape, target))| self.translate(val, shape, target, part));
                fields.collect::<Flow<_>>().map(Val::Tuple)
            }
            (Shape::Collection(array), Shape::Collection(made)) if array.home == Home::Packed => {
                let item = &mut |this: &mut Self, position| {
                    this.item(val, position).and_then(|item| this.translate(&item, &array.item, &made.item, part))
                };
                if let Storage::Words(words) = shape.storage() {
                    let copy = self.temporary(words);
                    let len = self.len(val);
                    return self
                        .write_items(made, copy, len, item)
                        .map(|()| Val::of_word(copy, target, Access::Frozen));
                }
                // A pointer fills a register, so this is an array of one item or of none.
                let first = self.code.int(0);
                let items = (0..array.capacity()).map(|_| item(self, first)).collect::<Flow<_>>()?;
                self.stored_as(&Val::Items(items), made).map(Val::Stored)
            }
            _ => part(self, val, shape),
        }
    }
}
