//! A small projection with its transitions listed, on which distances can be worked out under negative costs too.

use std::collections::VecDeque;
use std::sync::Arc;

use itertools::Itertools;

use crate::collections::FastIndexMap;
use crate::effort::Effort;
use crate::limits::Limit;
use crate::search::derived::abstraction::factors::FactoredTask;
use crate::search::derived::abstraction::projection::Projection;
use crate::task::OperatorId;

/// It has only the states from which a goal can be reached.
pub struct TransitionSystem {
    pub projection: Arc<Projection>,
    /// The ranks of the states, in the order of their numbers. The goal states come first.
    pub ranks: Vec<u32>,
    pub numbers: Vec<Option<u32>>,
    pub groups: Vec<LabelGroup>,
    /// For each state, the transitions into it, each as its source and its group.
    incoming: Vec<Vec<(u32, usize)>>,
    pub is_acyclic: bool,
    /// If it is taken as a counter, the amount in each state. No transition changes that by more than 1.
    pub amounts: Option<Vec<f32>>,
}

/// The operators that have the same transitions.
pub struct LabelGroup {
    pub operators: Vec<OperatorId>,
    pub transitions: Vec<(u32, u32)>,
    /// Whether they may leave a state as it is, and so cannot cost less than nothing.
    pub loops: bool,
}

impl TransitionSystem {
    pub fn new(projection: Arc<Projection>, effort: &mut Effort) -> Result<Self, Limit> {
        effort.spend(projection.pattern.size + 100 * projection.labels.len())?;
        let mut ranks = projection.goals.clone();
        let mut numbers = vec![None; projection.pattern.size];
        ranks.iter().zip(0..).for_each(|(&rank, number)| numbers[rank as usize] = Some(number));
        let mut of_labels = vec![Vec::new(); projection.loops.len()];
        let mut target = 0;
        while let Some(&rank) = ranks.get(target as usize) {
            let work = projection.for_each_predecessor(rank, |predecessor, label| {
                let source = *numbers[predecessor as usize].get_or_insert_with(|| {
                    ranks.push(predecessor);
                    ranks.len() as u32 - 1
                });
                of_labels[label as usize].push((source, target));
            });
            effort.spend(8 * work)?;
            target += 1;
        }
        let groups = label_groups(&projection, &of_labels, effort)?;
        let mut incoming = vec![Vec::new(); ranks.len()];
        for (position, group) in groups.iter().enumerate() {
            group.transitions.iter().for_each(|&(source, target)| incoming[target as usize].push((source, position)));
        }
        Ok(Self { is_acyclic: is_acyclic(&incoming), projection, ranks, numbers, groups, incoming, amounts: None })
    }

    /// Takes it as a counter, if it is a large variable to which most transitions just add their operator's number.
    pub fn find_amounts(&mut self, factored: &FactoredTask) {
        const FEWEST_STATES: usize = if cfg!(test) { 3 } else { 24 };
        let [digit] = self.projection.pattern.digits[..] else { return };
        let values =
            self.ranks.iter().map(|&rank| factored[digit.factor].facts[rank as usize].value as f32).collect_vec();
        let change = |&(source, target): &(u32, u32)| values[target as usize] - values[source as usize];
        let adds = |it: &&LabelGroup| {
            it.transitions.len() >= FEWEST_STATES / 2 && it.transitions.iter().map(change).all_equal()
        };
        let additions: usize = self.groups.iter().filter(adds).map(|group| group.transitions.len()).sum();
        if values.len() >= FEWEST_STATES && 2 * additions > self.transition_count() {
            let greatest =
                self.groups.iter().flat_map(|it| &it.transitions).map(|it| change(it).abs()).fold(1.0, f32::max);
            // A power of two keeps the differences exact.
            let unit = greatest.log2().ceil().exp2();
            self.amounts = Some(values.iter().map(|value| (value - values[0]) / unit).collect());
        }
    }

    /// Roughly what it adds to the work of a step towards the solution.
    pub fn step_work(&self) -> usize {
        12 * if self.amounts.is_some() { self.groups.len() } else { self.transition_count() }
    }

    pub fn transition_count(&self) -> usize {
        self.groups.iter().map(|group| group.transitions.len()).sum()
    }

    /// Lowers some values until none exceeds that of a successor by more than the cost of the transition, which is None
    /// for a group that is to be ignored. No cycle may cost less than nothing.
    pub fn relax(&self, values: &mut [i64], costs: &[Option<i64>], effort: &mut Effort) -> Result<(), Limit> {
        let mut is_queued = values.iter().map(|&value| value < i64::MAX).collect_vec();
        let mut queue: VecDeque<_> = is_queued.iter().positions(|&it| it).collect();
        while let Some(target) = queue.pop_front() {
            is_queued[target] = false;
            effort.spend(10 + 3 * self.incoming[target].len())?;
            for &(source, group) in &self.incoming[target] {
                let source = source as usize;
                if let Some(through) = costs[group].map(|cost| values[target] + cost).filter(|&it| it < values[source])
                {
                    values[source] = through;
                    queue.extend((!std::mem::replace(&mut is_queued[source], true)).then_some(source));
                }
            }
        }
        Ok(())
    }
}

impl LabelGroup {
    /// The least cost under which no transition lowers a value by more. None if no path to a goal has its operators.
    pub fn saturated_cost(&self, values: &[i64]) -> Option<i64> {
        let falls = self.transitions.iter().map(|&(source, target)| values[source as usize] - values[target as usize]);
        falls.chain(self.loops.then_some(0)).max()
    }
}

fn label_groups(
    projection: &Projection,
    of_labels: &[Vec<(u32, u32)>],
    effort: &mut Effort,
) -> Result<Vec<LabelGroup>, Limit> {
    let mut operators = FastIndexMap::<Vec<usize>, Vec<OperatorId>>::default();
    for own in projection.labels.chunk_by(|a, b| a.0 == b.0) {
        operators.entry(own.iter().map(|&(_, label)| label as usize).collect()).or_default().push(own[0].0);
    }
    let group = |(labels, operators): (Vec<usize>, _)| {
        let (stays, transitions): (Vec<_>, Vec<_>) =
            labels.iter().flat_map(|&label| &of_labels[label]).partition(|(source, target)| source == target);
        effort.spend(20 * transitions.len())?;
        Ok(LabelGroup {
            operators,
            transitions,
            loops: !stays.is_empty() || labels.iter().any(|&label| projection.loops[label]),
        })
    };
    operators.into_iter().map(group).collect()
}

/// Kahn's algorithm.
fn is_acyclic(incoming: &[Vec<(u32, usize)>]) -> bool {
    let mut outgoing = vec![0; incoming.len()];
    incoming.iter().flatten().for_each(|&(source, _)| outgoing[source as usize] += 1);
    let mut sinks = outgoing.iter().positions(|&count| count == 0).collect_vec();
    while let Some(sink) = sinks.pop() {
        for &(source, _) in &incoming[sink] {
            outgoing[source as usize] -= 1;
            sinks.extend((outgoing[source as usize] == 0).then_some(source as usize));
        }
    }
    outgoing.iter().all(|&count| count == 0)
}
