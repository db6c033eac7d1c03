//! Numbering the values of a finite shape in ascending order. Sets have a bit for each rank, and finite enums are
//! held as ranks.

use super::{Access, Val};
use crate::ir::EnumId;
use crate::kernel::BinaryOp::*;
use crate::kernel::{Address, Interval, Reg};
use crate::layout::Shape;
use crate::lower::control::Label;
use crate::lower::{Flow, Lowerer};

impl Lowerer<'_> {
    /// It means nothing unless the value has the shape.
    pub(in crate::lower) fn rank(&mut self, val: &Val, shape: &Shape) -> Reg {
        match shape {
            Shape::Int(range) => self.code.with(Subtract, val.reg(), range.low),
            Shape::Tuple(fields) => {
                val.fields().iter().zip(fields.iter()).fold(self.code.int(0), |rank, (val, field)| {
                    let scaled = self.code.with(Multiply, rank, field.rank_count().unwrap_or(0));
                    let digit = self.rank(val, field);
                    self.code.binary(Add, scaled, digit)
                })
            }
            _ => self.code.int(0),
        }
    }

    /// Whether the value has the shape.
    pub(super) fn has_rank(&mut self, val: &Val, shape: &Shape) -> Reg {
        match shape {
            Shape::Int(range) => self.code.lies_in(val.reg(), *range),
            Shape::Tuple(fields) => {
                val.fields().iter().zip(fields.iter()).fold(self.code.int(1), |all, (val, field)| {
                    let this_one = self.has_rank(val, field);
                    self.code.binary(And, all, this_one)
                })
            }
            _ => self.code.int(0),
        }
    }

    pub(super) fn unrank(&mut self, rank: Reg, shape: &Shape) -> Flow<Val> {
        let Some(count @ 1..) = shape.rank_count() else { return Err(self.bail_out()) };
        let mut rank = self.code.narrow(rank, Interval::below(count));
        let Shape::Tuple(fields) = shape else { return self.unpack(rank, shape) };
        let mut vals = Vec::new();
        for field in fields.iter().rev() {
            let base = field.rank_count().unwrap_or(1);
            let digit = self.code.with(Remainder, rank, base);
            rank = self.code.with(Divide, rank, base);
            vals.push(self.unrank(digit, field)?);
        }
        Ok(Val::Tuple(vals.into_iter().rev().collect()))
    }

    pub(in crate::lower) fn variant(&mut self, id: EnumId, position: usize, payload: Vec<Val>) -> Flow<Val> {
        let form = self.types.enum_form(id);
        let Some(first_ranks) = &form.first_ranks else {
            let items = [vec![self.int(position as i64)], payload].concat();
            return Ok(Val::of_word(self.block_of(&items)?, &Shape::Enum(id), Access::Frozen));
        };
        let rank = self.rank(&Val::Tuple(payload.into()), &form.payloads[position]);
        let rank = self.code.with(Add, rank, first_ranks[position]);
        Ok(Val::Int(self.code.narrow(rank, ranks_of_variant(first_ranks, position))))
    }

    /// The payload, as a tuple, if the value is that variant.
    pub(in crate::lower) fn payload(&mut self, val: &Val, id: EnumId, position: usize, otherwise: Label) -> Flow<Val> {
        let form = self.types.enum_form(id);
        let word = val.reg();
        let payload = &form.payloads[position];
        let Some(first_ranks) = &form.first_ranks else {
            let actual = self.load(Address::word(word, 1), Access::Frozen);
            let same = self.code.with(Equal, actual, position as i64);
            self.require(same, otherwise)?;
            let fields = if let Shape::Tuple(fields) = payload { &fields[..] } else { &[] };
            return self.unbox_fields(word, 1, fields, Access::Frozen);
        };
        let own = self.code.lies_in(word, ranks_of_variant(first_ranks, position));
        self.require(own, otherwise)?;
        let rank = self.code.with(Subtract, word, first_ranks[position]);
        self.unrank(rank, payload)
    }
}

fn ranks_of_variant(first_ranks: &[i64], position: usize) -> Interval {
    Interval::new(first_ranks[position], first_ranks[position + 1] - 1)
}
