//! Compares values.

use super::{Access, Stored, Val};
use crate::engine::runtime::routines;
use crate::kernel::BinaryOp::*;
use crate::kernel::{Address, Reg};
use crate::layout::{Collection, Home, Order, Shape, Storage};
use crate::lower::{Flow, Lowerer};

impl Lowerer<'_> {
    pub(in crate::lower) fn equal(&mut self, a: &Val, b: &Val) -> Flow<Reg> {
        match (a, self.shape_of(a)) {
            _ if let Some(same) = self.equal_symbols(a, b) => Ok(same),
            (Val::Int(a), _) => Ok(self.code.binary(Equal, *a, b.reg())),
            (Val::Float(a), _) => Ok(self.code.binary(FloatEqual, *a, b.reg())),
            (Val::Tuple(fields), _) => fields.iter().zip(b.fields()).try_fold(self.code.int(1), |all, (a, b)| {
                let same = self.equal(a, b)?;
                Ok(self.code.binary(And, all, same))
            }),
            (_, Shape::Collection(_) | Shape::Symbol(_)) => {
                let [a, b] = &self.in_one_alphabet(a, b)?;
                self.equal_collections(a, &self.collection_of(a), b, &self.collection_of(b))
            }
            _ => self.equal_blocks(a, b),
        }
    }

    fn equal_collections(&mut self, a: &Val, ours: &Collection, b: &Val, theirs: &Collection) -> Flow<Reg> {
        const MOST_COMPARED_IN_PLACE: i64 = 2;
        // A length that is compared is then known on each side of the branch.
        if ours.order != Order::Set && [ours, theirs].iter().any(|side| side.len.high == 0) {
            let ours = self.size(a)?;
            let theirs = self.size(b)?;
            return Ok(self.code.binary(Equal, ours, theirs));
        }
        let holds = |outer: &Collection, inner: &Collection| {
            let cheap =
                outer.order == Order::Set || matches!(outer.storage(), Storage::Bits(_)) || outer.packs_like(inner);
            let fits = inner.item.within(&outer.item) && (outer.order == Order::Set || inner.len.within(outer.len));
            outer.home == Home::Packed && !outer.item.has_pointers() && cheap && fits
        };
        if let Some(common) = [(ours, theirs), (theirs, ours)].into_iter().find(|(outer, inner)| holds(outer, inner)) {
            let a = self.stored_as(a, common.0)?;
            let b = self.stored_as(b, common.0)?;
            return self.equal_words(&a, &b);
        }
        let short = ours.len.high.min(theirs.len.high) <= MOST_COMPARED_IN_PLACE && ours.item.is_number();
        if ours.order == Order::Set || a.block().is_some() && b.block().is_some() && !short {
            return self.equal_blocks(a, b);
        }
        let len = self.len(a);
        let other = self.len(b);
        let same_len = self.code.binary(Equal, len, other);
        self.passes(|this, no| {
            this.require(same_len, no)?;
            this.counted(if this.code.known(other).is_some() { other } else { len }, &[], &mut |this, position| {
                let a = this.item(a, position)?;
                let b = this.item(b, position)?;
                let same = this.equal(&a, &b)?;
                this.require(same, no)
            })
        })
    }

    fn equal_words(&mut self, a: &Stored, b: &Stored) -> Flow<Reg> {
        let Storage::Words(words) = a.shape.storage() else { return Ok(self.code.binary(Equal, a.word, b.word)) };
        let words = self.code.int(words as i64);
        self.all_below(words, &mut |this, position, no| {
            let a = this.word_at(a, position);
            let b = this.word_at(b, position);
            let same = this.code.binary(Equal, a, b);
            this.require(same, no)
        })
    }

    /// Two interned blocks are equal only if they are one.
    fn equal_blocks(&mut self, a: &Val, b: &Val) -> Flow<Reg> {
        let a = self.on_heap(a)?;
        let b = self.on_heap(b)?;
        let [ours, theirs] = [&a, &b].map(|block| self.load(Address::word(block.word, 0), Access::Borrowed));
        let marks = self.code.binary(And, ours, theirs);
        let interned = self.code.with(Less, marks, 0);
        let same = self.code.binary(Equal, a.word, b.word);
        let by_content = |this: &mut Self| {
            let order = this.order(&Val::Stored(a.clone()), &Val::Stored(b.clone()))?;
            Ok(Val::Int(this.code.with(Equal, order, 0)))
        };
        Ok(self.either(|this, no| this.require(interned, no), |_| Ok(Val::Int(same)), by_content)?.reg())
    }

    /// Returns whether `a` comes strictly before `b` in ascending order.
    pub(in crate::lower) fn less(&mut self, a: &Val, b: &Val) -> Flow<Reg> {
        match a {
            _ if let Some(less) = self.less_symbols(a, b) => Ok(less),
            Val::Int(a) => Ok(self.code.binary(Less, *a, b.reg())),
            Val::Float(a) => Ok(self.code.binary(FloatLess, *a, b.reg())),
            Val::Tuple(fields) => fields.iter().zip(b.fields()).rev().try_fold(self.code.int(0), |later, (a, b)| {
                let same = self.equal(a, b)?;
                let less = self.less(a, b)?;
                Ok(self.code.select(same, later, less))
            }),
            _ => self.order(a, b).map(|order| self.code.with(Less, order, 0)),
        }
    }

    fn order(&mut self, a: &Val, b: &Val) -> Flow<Reg> {
        let shape = self.descriptor(&self.shape_of(a).join(&self.shape_of(b)));
        let a = self.boxed(a)?;
        let b = self.boxed(b)?;
        Ok(self.call_infallible(&routines::COMPARE, &[a, b, shape]))
    }
}
