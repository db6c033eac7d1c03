//! What each operator adds to the ranks of a state, as a table for each variable that this depends on. So a move can be
//! judged before it is made.

use std::collections::BTreeMap;
use std::ops::Range;

use itertools::Itertools;

use super::Ranks;
use crate::effort::Effort;
use crate::limits::Limit;
use crate::search::Word;
use crate::task::{Assignment, BitField, FactNumbering, Operator, OperatorId, Task, VariableId};

#[derive(Default)]
pub struct RankUpdates {
    /// For each operator, what it always adds, and its range of the terms.
    operators: Vec<(Ranks, Range<usize>)>,
    /// A field of the state before the move, and the row for its value 0.
    terms: Vec<(BitField, usize)>,
    rows: Vec<Ranks>,
}

impl RankUpdates {
    pub fn suit(task: &Task) -> bool {
        const MOST_ROWS: usize = 1 << 17;
        task.is_exact() && !task.has_conditional_effects() && row_count(task) <= MOST_ROWS
    }

    /// `weights` has what each fact adds to the ranks.
    pub fn new(task: &Task, weights: &[Ranks], effort: &mut Effort) -> Result<Self, Limit> {
        effort.spend(20 * (row_count(task) + task.size()))?;
        let numbering = FactNumbering::of_basic(task);
        let mut updates = Self::default();
        task.operators.iter().for_each(|it| updates.add(task, it, |variable| &weights[numbering.range(variable)]));
        Ok(updates)
    }

    fn add<'w>(&mut self, task: &Task, operator: &Operator, weights: impl Fn(VariableId) -> &'w [Ranks]) {
        let mut constant = Ranks::default();
        let mut tables = BTreeMap::<VariableId, Vec<Ranks>>::new();
        let mut add = |variable: VariableId, entry: &dyn Fn(usize) -> Ranks| match fixed_value(operator, variable) {
            Some(value) => constant = constant + entry(value as usize),
            None => {
                let rows =
                    tables.entry(variable).or_insert_with(|| vec![Ranks::default(); task[variable].size as usize]);
                rows.iter_mut().enumerate().for_each(|(value, row)| *row = *row + entry(value));
            }
        };
        for effect in &operator.effects {
            let weights = weights(effect.variable);
            match &effect.assignment {
                Assignment::Constant(new) => add(effect.variable, &|old| weights[*new as usize] - weights[old]),
                Assignment::Map { source, table } => {
                    add(effect.variable, &|old| Ranks::default() - weights[old]);
                    add(*source, &|value| weights[table[value] as usize]);
                }
                Assignment::Unknown => unreachable!("the task is exact"),
            }
        }
        let first = self.terms.len();
        for (variable, rows) in tables.into_iter().filter(|(_, rows)| rows.iter().any(|&it| it != Ranks::default())) {
            self.terms.push((task[variable].field, self.rows.len()));
            self.rows.extend(rows);
        }
        self.operators.push((constant, first..self.terms.len()));
    }

    pub fn work(&self) -> usize {
        3 + 2 * self.terms.len() / self.operators.len().max(1)
    }

    #[inline(always)]
    pub fn apply(&self, operator: OperatorId, state: &[Word], mut ranks: Ranks) -> Ranks {
        let (constant, terms) = &self.operators[operator.index()];
        ranks += constant;
        for (field, first) in &self.terms[terms.clone()] {
            ranks += &self.rows[first + field.get(state) as usize];
        }
        ranks
    }
}

fn fixed_value(operator: &Operator, variable: VariableId) -> Option<u32> {
    operator.condition(variable)?.single()
}

fn row_count(task: &Task) -> usize {
    let of_operator = |operator: &Operator| {
        let varying = operator.touched().filter(|&variable| fixed_value(operator, variable).is_none()).unique();
        1 + varying.map(|variable| task[variable].size as usize).sum::<usize>()
    };
    task.operators.iter().map(of_operator).sum()
}
