//! Ranks values, and makes and matches the variants of enums, which are held as ranks where they are finite.

use itertools::Itertools;

use super::{Access, Val};
use crate::ir::EnumId;
use crate::kernel::BinaryOp::{self, *};
use crate::kernel::{Address, Interval, Reg};
use crate::layout::{Arithmetic, Shape};
use crate::lower::control::Label;
use crate::lower::{Flow, Lowerer};
use crate::optimise::Builder;

impl Arithmetic for Builder {
    type Number = Reg;

    fn int(&mut self, value: i64) -> Reg {
        self.int(value)
    }

    fn binary(&mut self, op: BinaryOp, a: Reg, b: Reg) -> Reg {
        self.binary(op, a, b)
    }

    fn lies_in(&mut self, number: Reg, range: Interval) -> Reg {
        self.lies_in(number, range)
    }

    fn narrow(&mut self, number: Reg, range: Interval) -> Reg {
        self.narrow(number, range)
    }
}

impl Lowerer<'_> {
    /// Returns the rank of a value, which means nothing unless the value has the shape.
    pub(in crate::lower) fn rank(&mut self, val: &Val, shape: &Shape) -> Flow<Reg> {
        self.digits(val, shape).map(|digits| shape.rank(&mut self.code, &digits))
    }

    /// Returns the integers from which a value is ranked.
    pub(super) fn digits(&mut self, val: &Val, shape: &Shape) -> Flow<Vec<Reg>> {
        match shape {
            Shape::Int(_) => Ok(vec![val.reg()]),
            Shape::Symbol(alphabet) => Ok(vec![self.rank_in(val, alphabet)?]),
            Shape::Tuple(fields) => val
                .fields()
                .iter()
                .zip(fields.iter())
                .map(|(val, field)| self.digits(val, field))
                .flatten_ok()
                .collect(),
            _ => Ok(Vec::new()),
        }
    }

    pub(in crate::lower) fn unrank(&mut self, rank: Reg, shape: &Shape) -> Flow<Val> {
        // A shape with no values has no rank, so this code cannot be reached.
        if shape.rank_count() == Some(0) {
            return Err(self.bail_out());
        }
        Ok(Val::from_leaves(shape, &mut shape.unrank(&mut self.code, rank).into_iter().map(Val::Int)))
    }

    pub(in crate::lower) fn variant(&mut self, id: EnumId, position: usize, payload: Vec<Val>) -> Flow<Val> {
        let form = self.types.enum_form(id);
        let Some(first_ranks) = &form.first_ranks else {
            let items = [vec![self.int(position as i64)], payload].concat();
            return Ok(Val::of_word(self.block_of(&items)?, &Shape::Enum(id), Access::Frozen));
        };
        let rank = self.rank(&Val::Tuple(payload.into()), &form.payloads[position])?;
        let rank = self.code.with(Add, rank, first_ranks[position]);
        Ok(Val::Int(self.code.narrow(rank, ranks_of_variant(first_ranks, position))))
    }

    /// Returns the payload, as a tuple, if the value is that variant.
    pub(in crate::lower) fn payload(&mut self, val: &Val, id: EnumId, position: usize, otherwise: Label) -> Flow<Val> {
        let form = self.types.enum_form(id);
        let word = val.reg();
        let payload = &form.payloads[position];
        let Some(first_ranks) = &form.first_ranks else {
            let actual = self.load(Address::word(word, 1), Access::Frozen);
            let same = self.code.with(Equal, actual, position as i64);
            self.require(same, otherwise)?;
            let Shape::Tuple(fields) = payload else { unreachable!("a payload is a tuple") };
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
