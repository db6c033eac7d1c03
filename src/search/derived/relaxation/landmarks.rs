//! Landmarks: facts that hold at some point of every plan, found by propagating labels through the relaxed task (Zhu
//! and Givan, 2003). Those that a path still lacks are counted, as in LAMA (Richter and Westphal, 2010).

use std::collections::VecDeque;

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::graph::{ActionId, Proposition, RelaxedTask};
use crate::effort::Effort;
use crate::limits::Limit;
use crate::search::Word;
use crate::task::{BitField, Fact, Task};

#[derive(Default)]
pub struct Landmarks {
    landmarks: Vec<Landmark>,
}

struct Landmark {
    field: BitField,
    value: u32,
    is_goal: bool,
    /// The landmarks that can first be achieved only while this one holds.
    needed_for: Vec<usize>,
}

/// For each proposition that has been reached, those that come before it in every relaxed plan, and itself; ascending.
type Labels = Vec<Option<Vec<Proposition>>>;

impl Landmarks {
    pub fn new(task: &Task, relaxed: &RelaxedTask, start: &[Word], effort: &mut Effort) -> Result<Self, Limit> {
        let labels = propagate(relaxed, start, effort)?;
        let facts =
            labels[relaxed.goal as usize].iter().flatten().copied().filter(|&it| it < relaxed.truth).collect_vec();
        let mut positions = vec![None; relaxed.numbering.len()];
        facts.iter().enumerate().for_each(|(position, &fact)| positions[fact as usize] = Some(position));
        let landmark = |fact: Fact| Landmark {
            field: task[fact.variable].field,
            value: fact.value,
            is_goal: task.goal.conditions.iter().any(|condition| condition.fact() == Some(fact)),
            needed_for: Vec::new(),
        };
        let mut landmarks = facts.iter().map(|&fact| landmark(relaxed.numbering.fact(fact as usize))).collect_vec();
        for (later, &fact) in facts.iter().enumerate() {
            let is_reached_without = |it: &Proposition| {
                labels[*it as usize].as_ref().is_some_and(|label| label.binary_search(&fact).is_err())
            };
            let first_achievers = relaxed
                .achievers
                .of(fact)
                .iter()
                .map(|&it| relaxed.preconditions.of(it))
                .filter(|it| it.iter().all(is_reached_without));
            let shared = first_achievers.map(<[_]>::to_vec).reduce(|shared, next| intersection(&shared, &next));
            let earlier = shared.into_iter().flatten().filter_map(|it| *positions.get(it as usize)?);
            earlier.for_each(|earlier| landmarks[earlier].needed_for.push(later));
        }
        Ok(Self { landmarks })
    }

    pub fn len(&self) -> usize {
        self.landmarks.len()
    }

    /// Adds the landmarks of a state to those that its path has reached, and counts those that are still needed.
    pub fn progress(&self, state: &[Word], reached: &mut FixedBitSet) -> u32 {
        let holds = |landmark: &Landmark| landmark.field.get(state) == u64::from(landmark.value);
        reached.extend(self.landmarks.iter().positions(holds));
        let is_needed_again =
            |landmark: &Landmark| landmark.is_goal || landmark.needed_for.iter().any(|&later| !reached.contains(later));
        let is_needed = |&(position, landmark): &(usize, &Landmark)| {
            !reached.contains(position) || !holds(landmark) && is_needed_again(landmark)
        };
        self.landmarks.iter().enumerate().filter(is_needed).count() as u32
    }
}

fn propagate(relaxed: &RelaxedTask, start: &[Word], effort: &mut Effort) -> Result<Labels, Limit> {
    let mut labels: Labels = vec![None; relaxed.proposition_count()];
    relaxed.initial(start).for_each(|it| labels[it as usize] = Some(vec![it]));
    let mut pending: VecDeque<ActionId> =
        relaxed.initial(start).flat_map(|it| relaxed.consumers.of(it)).copied().unique().collect();
    let mut is_pending = FixedBitSet::with_capacity(relaxed.operators.len());
    is_pending.extend(pending.iter().map(|&action| action as usize));
    while let Some(action) = pending.pop_front() {
        is_pending.remove(action as usize);
        let Some(parts) = relaxed
            .preconditions
            .of(action)
            .iter()
            .map(|&it| labels[it as usize].as_deref())
            .collect::<Option<Vec<_>>>()
        else {
            continue;
        };
        let mut before = parts.concat();
        before.sort();
        before.dedup();
        effort.spend(100 + 20 * before.len())?;
        for &effect in relaxed.effects.of(action) {
            let old = &labels[effect as usize];
            let is_kept = |it: &Proposition| *it == effect || before.binary_search(it).is_ok();
            if old.as_ref().is_some_and(|old| old.iter().all(is_kept)) {
                continue;
            }
            labels[effect as usize] = Some(match old {
                Some(old) => old.iter().copied().filter(is_kept).collect(),
                None => before.iter().copied().merge([effect]).dedup().collect(),
            });
            pending.extend(relaxed.consumers.of(effect).iter().filter(|&&consumer| !is_pending.put(consumer as usize)));
        }
    }
    Ok(labels)
}

fn intersection(a: &[Proposition], b: &[Proposition]) -> Vec<Proposition> {
    a.iter().copied().filter(|it| b.contains(it)).collect()
}
