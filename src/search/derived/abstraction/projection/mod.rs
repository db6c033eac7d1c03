//! The projection of a task onto a pattern, as operators that lead from an abstract state to its predecessors.

mod digit_groups;
mod goal_states;
mod labels;
mod matcher;
mod regression;

use std::sync::Arc;

pub use digit_groups::DigitGroups;
use goal_states::goal_states;
use itertools::Itertools;
use labels::Labels;
use matcher::Matcher;
use regression::{Regression, regressions};

use super::factors::FactoredTask;
use super::pattern::Pattern;
use crate::effort::Effort;
use crate::limits::Limit;
use crate::task::OperatorId;

pub struct Projection {
    pub pattern: Pattern,
    pub groups: DigitGroups,
    pub goals: Vec<u32>,
    /// The operators that can change the pattern, each with its labels, one after another.
    pub labels: Vec<(OperatorId, u32)>,
    /// For each label, whether it may leave an abstract state as it is.
    pub loops: Vec<bool>,
    /// For each label, what the values of some digits add to its cost. A digit is given by its position.
    pub cost_terms: Vec<Vec<(usize, Arc<[u32]>)>>,
    matcher: Matcher,
    operators: Vec<AbstractOperator>,
    /// For each operator that permutes values, a further offset for each key.
    permutations: Vec<Vec<u32>>,
}

#[derive(Clone, Copy)]
struct AbstractOperator {
    /// What it adds to the rank of a state, with wrapping.
    offset: u32,
    label: u32,
    permutation: Option<u32>,
}

impl Projection {
    pub fn new(factored: &FactoredTask, pattern: Pattern, effort: &mut Effort) -> Result<Self, Limit> {
        let labels = Labels::new(factored, &pattern, effort)?;
        let regressions = regressions(&labels, &pattern, effort)?;
        let cost_terms = (0..labels.len()).map(|label| labels.cost_terms(label)).collect_vec();
        let tables = regressions.iter().filter(|it| it.permutes()).count()
            + cost_terms.iter().filter(|terms| !terms.is_empty()).count();
        let groups = DigitGroups::new(&pattern, Matcher::row_len(regressions.len()) + tables);
        effort.spend(2 * tables * groups.key_count())?;
        let mut permutations = Vec::new();
        let operator = |regression: Regression| AbstractOperator {
            offset: regression.offset(&pattern),
            label: regression.label,
            permutation: regression.permutes().then(|| {
                permutations.push(groups.sums(&regression.permuted_offsets(&pattern)));
                permutations.len() as u32 - 1
            }),
        };
        let matcher = Matcher::new(&regressions, &groups, effort)?;
        let operators = regressions.into_iter().map(operator).collect();
        Ok(Self {
            matcher,
            operators,
            goals: goal_states(factored, &pattern, effort)?,
            loops: (0..labels.len()).map(|label| labels.transitions(label).all(|it| it.may_stay())).collect(),
            labels: labels.of_operators,
            permutations,
            cost_terms,
            groups,
            pattern,
        })
    }

    /// Calls `found` with each state from which a label leads to this one, and gives the work that it did.
    #[inline(always)]
    pub fn for_each_predecessor(&self, state: u32, mut found: impl FnMut(u32, u32)) -> usize {
        let mut keys = [0; Pattern::MOST_DIGITS];
        let count = self.groups.keys(state).zip(&mut keys).map(|(key, place)| *place = key).count();
        let keys = &keys[..count];
        let mut work = 12 + 4 * count;
        let matching = self.matcher.for_each(
            keys,
            #[inline(always)]
            |operator| {
                let AbstractOperator { offset, label, permutation } = self.operators[operator];
                let mut predecessor = state.wrapping_add(offset);
                if let Some(offsets) = permutation.map(|it| &self.permutations[it as usize]) {
                    predecessor = keys.iter().fold(predecessor, |rank, &key| rank.wrapping_add(offsets[key as usize]));
                }
                work += 5;
                found(predecessor, label);
            },
        );
        work + matching
    }
}
