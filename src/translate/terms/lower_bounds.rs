//! A lower bound on a sum that sees what its parts have in common. The time that a job adds to a schedule, written as
//! `max(ready, free) + length - free`, is at least its length, though intervals alone say nothing of it.

use std::collections::BTreeMap;

use super::{Addend, Node, Number, Op, Term, Terms};

impl Terms {
    /// A float that a float term is never below under the present domains, if it is a whole number in disguise.
    pub(super) fn least_whole(&mut self, term: Term) -> Option<f64> {
        const MOST_BRANCHES: usize = 256;
        let Some(&Node::Apply(Op::ToFloat, term, _)) = self.node(term) else { return None };
        self.least_sum(vec![Addend { term, number: Number::Int, scale: 1.0 }], &mut { MOST_BRANCHES })
    }

    fn least_sum(&mut self, wholes: Vec<Addend>, branches_left: &mut usize) -> Option<f64> {
        const MOST_ADDENDS: usize = 256;
        let mut addends = self.addends(wholes, MOST_ADDENDS)?;
        let extreme =
            addends.iter().enumerate().find_map(|(position, &it)| Some((position, self.lesser_operands(it)?)));
        let Some((position, operands)) = extreme.filter(|_| *branches_left > 0) else {
            return self.least_by_variable(&addends);
        };
        *branches_left -= 1;
        let bounds = operands.into_iter().filter_map(|term| {
            addends[position].term = term;
            self.least_sum(addends.clone(), branches_left)
        });
        bounds.reduce(f64::max)
    }

    /// Two terms that can each stand in for an addend without raising it: the operands of a maximum that is added, or of a
    /// minimum that is subtracted.
    fn lesser_operands(&self, Addend { term, scale, .. }: Addend) -> Option<[Term; 2]> {
        let Some(&Node::Select(condition, yes, no)) = self.node(term) else { return None };
        let Some(&Node::Apply(Op::Less | Op::LessOrEqual, low, high)) = self.node(condition) else { return None };
        ([yes, no] == if scale > 0.0 { [high, low] } else { [low, high] }).then_some([yes, no])
    }

    /// None if the numbers are too large to be added exactly.
    fn least_by_variable(&mut self, addends: &[Addend]) -> Option<f64> {
        const GREATEST: f64 = (1_u64 << 40) as f64;
        let mut tables = BTreeMap::new();
        let mut least = 0.0;
        for &Addend { term, scale, .. } in addends {
            let lowest = if self.is_absolute(term) { 0 } else { self.bounds(term).low };
            let [low, high] = [lowest, self.bounds(term).high].map(|end| scale * end as f64);
            (low.abs().max(high.abs()) < GREATEST).then_some(())?;
            let Some((variable, entries)) = self.as_table(term) else {
                least += low.min(high);
                continue;
            };
            self.work += 3 * entries.len();
            // An error in an operand that a maximum does not choose may go unnoticed, so it rules nothing out.
            let parts = entries.iter().map(|entry| entry.map_or(f64::NEG_INFINITY, |entry| scale * entry as f64));
            let table = tables.entry(variable).or_insert_with(|| vec![0.0; entries.len()]);
            table.iter_mut().zip(parts).for_each(|(sum, part)| *sum += part);
        }
        let least_entry = |(variable, table): (_, Vec<f64>)| {
            self.domain(variable).iter().map(|value| table[value as usize]).fold(f64::INFINITY, f64::min)
        };
        Some(least + tables.into_iter().map(least_entry).sum::<f64>()).filter(|least| least.is_finite())
    }
}
