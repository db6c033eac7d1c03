//! Specialises the rules for each value of the small fields that guards and indices depend on, behind one jump table.

use itertools::Itertools;

use crate::dataflow::deciding_paths;
use crate::ir::Rule;
use crate::kernel::{Interval, Reg};
use crate::layout::Shape;
use crate::lower::loops::Body;
use crate::lower::values::Val;
use crate::lower::{Diverged, Flow, Lowerer};

const MOST_CASES: u128 = 64;
const MOST_CODE: usize = 7_000;

impl Lowerer<'_> {
    /// Lowers `body` once; or once for each case, if that makes each much shorter and all of them not too long.
    pub(in crate::lower) fn dispatch(&mut self, rules: &[Rule], state: &Val, body: Body<Self, ()>) -> Flow {
        let fields = if self.may_specialise() { self.deciding_fields(rules, state) } else { Vec::new() };
        let cases = fields.iter().map(|(_, range)| range.count() as usize).product::<usize>();
        if cases > 1 {
            let savepoint = self.savepoint();
            let before = self.code.size();
            let _ = self.scoped(|this| body(this, ()));
            let most = MOST_CODE.min((self.code.size() - before) * cases * 2 / 3);
            self.roll_back(savepoint);

            let savepoint = self.savepoint();
            let result = self.switch_on(&fields, before + most, body);
            if self.code.size() <= before + most {
                return result;
            }
            self.roll_back(savepoint);
        }
        body(self, ())
    }

    /// Once the code is larger than `most`, it is left unfinished.
    fn switch_on(&mut self, fields: &[(Reg, Interval)], most: usize, body: Body<Self, ()>) -> Flow {
        let numbers = fields.iter().map(|&(field, _)| field).collect_vec();
        let shape = Shape::Tuple(fields.iter().map(|&(_, range)| Shape::Int(range)).collect());
        let rank = shape.rank(&mut self.code, &numbers);
        let cases = Interval::below(shape.rank_count().expect("the cases are few"));
        let values = fields.iter().map(|(_, range)| range.low..=range.high).multi_cartesian_product();
        self.block(|this, end| {
            let scope = this.scope.clone();
            for (case, values) in this.code.switch(rank, cases).into_iter().zip(values) {
                this.code.resume(case);
                this.scope = scope.clone();
                fields
                    .iter()
                    .zip(values)
                    .for_each(|(&(field, _), value)| _ = this.code.narrow(field, Interval::only(value)));
                if this.code.size() <= most && this.scoped(|this| body(this, ())).is_ok() {
                    this.leave(end, None);
                }
            }
            Err(Diverged)
        })
    }

    /// Returns those deciding numbers of the state that have few values between them.
    fn deciding_fields(&self, rules: &[Rule], state: &Val) -> Vec<(Reg, Interval)> {
        let mut cases = 1;
        let mut fields = Vec::new();
        for path in deciding_paths(rules) {
            if let Val::Int(reg) = *state.at_path(&path)
                && cases * self.code.range(reg).count() <= MOST_CASES
            {
                cases *= self.code.range(reg).count();
                fields.push((reg, self.code.range(reg)));
            }
        }
        fields
    }
}
