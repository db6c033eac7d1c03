//! Bidirectional breadth-first search, for tasks in which every move costs the same. The two sides do equal work, each on
//! a thread of its own, so the one that grows more slowly goes deeper.

mod perimeter;
mod side;

use std::sync::Arc;

use foldhash::HashMap;
use itertools::Itertools;
pub use perimeter::Perimeter;
use side::Side;

use super::engine::{Engine, Shared};
use crate::effort::{MILLISECOND, Work};
use crate::kind::Kind;
use crate::limits::{Halt, Limit};
use crate::search::path::replay::fickle;
use crate::search::{Cost, Facts, StateVariable};
use crate::task::analysis::Reversal;
use crate::task::{CompiledTask, Variable};

pub struct Bidirectional {
    /// From the start, and from the goals.
    sides: [Side; 2],
    move_cost: Cost,
    /// The shortest path so far, as the positions of one state on the two sides.
    meeting: Option<[usize; 2]>,
    bound: Cost,
}

impl Bidirectional {
    pub fn new(reversal: &Reversal, move_cost: Cost, shared: &mut Shared) -> Result<Self, Halt> {
        let Shared { knowledge, effort, start, .. } = shared;
        // The sides can only meet if each orbit has a single representative.
        let symmetries = Arc::new(knowledge.symmetries(effort)?.with_unique_representatives(knowledge.task(), start));
        effort.spend(150 * reversal.task.size())?;
        let choice =
            |it: &Variable| StateVariable::Choice { field: it.field, last: u64::from(it.size - 1), ordered: false };
        let facts = Facts {
            variables: knowledge.task().variables.iter().map(choice).collect(),
            ..Facts::new(Kind::Path, start.len())
        };
        let backwards = Arc::new(CompiledTask::new(&reversal.task));
        let ahead = Side::new(
            &facts,
            std::slice::from_ref(start),
            knowledge.runner(effort)?,
            symmetries.clone(),
            effort.watch(),
        )?;
        let behind = Side::new(&facts, &reversal.goals, backwards, symmetries, effort.watch())?;
        Ok(Self { sides: [ahead, behind], move_cost, meeting: None, bound: 0.0 })
    }

    fn round(&mut self, work: Work, shared: &mut Shared) -> Result<(), Halt> {
        let threads = shared.threads.unless(work < MILLISECOND / 2);
        let counts = |sides: &[Side; 2]| {
            (
                sides.iter().map(|side| side.expanded as u64).sum::<u64>(),
                sides.iter().map(|side| side.generated).sum::<u64>(),
            )
        };
        let (expanded, generated) = counts(&self.sides);
        let most = Some(shared.expansions_left()? / 2).filter(|&most| most > 0).ok_or(Limit::Nodes)?;
        let result = threads.map(self.sides.iter_mut().collect(), &mut shared.effort, |side, effort| {
            side.expand(work as usize, most as usize, effort)
        });
        shared.stats.expanded += counts(&self.sides).0 - expanded;
        shared.stats.generated += counts(&self.sides).1 - generated;
        result?;
        let shared_states = threads.map(vec![0, 1], &mut shared.effort, |own, effort| {
            self.sides[own].shared_with(&self.sides[1 - own], effort)
        })?;
        for (own, positions) in shared_states.into_iter().enumerate() {
            self.sides[own].mark_compared();
            self.meet(own, &positions, shared)?;
        }
        Ok(())
    }

    fn length(&self, meeting: [usize; 2]) -> usize {
        self.sides[0].depth_of(meeting[0]) + self.sides[1].depth_of(meeting[1])
    }

    /// Takes the shortest of the paths through some states of one side, which the other has reached too.
    fn meet(&mut self, own: usize, positions: &[usize], shared: &mut Shared) -> Result<(), Halt> {
        for same_depth in
            positions.chunk_by(|&a, &b| self.sides[own].depth_of(a) == self.sides[own].depth_of(b)).collect_vec()
        {
            let [near, far] = [own, 1 - own].map(|side| &self.sides[side]);
            let depth = near.depth_of(same_depth[0]);
            let shortest = (self.bound / self.move_cost).round() as usize;
            let to_beat = self.meeting.map_or(usize::MAX, |meeting| self.length(meeting));
            let among = far.positions(shortest.saturating_sub(depth)..to_beat.saturating_sub(depth));
            let states: HashMap<_, _> = same_depth.iter().map(|&position| (near.state(position), position)).collect();
            if let Some(theirs) = far.find(&states.keys().cloned().collect(), among, &mut shared.effort)? {
                let ours = states[&far.state(theirs)];
                self.meeting = Some(if own == 0 { [ours, theirs] } else { [theirs, ours] });
                self.offer(shared)?;
            }
        }
        Ok(())
    }

    fn offer(&self, shared: &mut Shared) -> Result<(), Halt> {
        let Some(meeting) = self.meeting.filter(|&it| shared.would_improve(self.length(it) as Cost * self.move_cost))
        else {
            return Ok(());
        };
        let way_back =
            |own: usize, effort: &mut _| self.sides[own].way_back(meeting[own], &self.sides[1 - own], effort);
        let ways: Option<Vec<_>> = shared
            .threads
            .unless(self.stored() < 1 << 18)
            .map(vec![0, 1], &mut shared.effort, way_back)?
            .into_iter()
            .collect();
        let [ahead, behind] = <[_; 2]>::try_from(ways.ok_or_else(fickle)?).expect("there are two sides");
        let stored = ahead.into_iter().rev().chain(behind.into_iter().skip(1)).collect_vec();
        let mut problem = shared.space(false)?.problem;
        let states = super::real_states(self.sides[0].symmetries(), &mut *problem, &stored, shared)?;
        shared.offer(states.ok_or_else(fickle)?, "bidirectional")
    }
}

impl Engine for Bidirectional {
    fn advance(&mut self, until: Work, shared: &mut Shared) -> Result<(), Halt> {
        while shared.effort.spent() < until && shared.would_improve(self.bound) {
            // Rounds grow with the search, so that it neither overshoots by much nor starts threads too often.
            self.round(1000 + 2 * self.stored() as Work, shared)?;
            let depths = self.sides[0].complete_depth() + self.sides[1].complete_depth();
            self.bound = if self.sides.iter().any(Side::is_exhausted) {
                Cost::INFINITY
            } else {
                (depths + 1) as Cost * self.move_cost
            };
        }
        Ok(())
    }

    fn bound(&self) -> Cost {
        self.bound
    }

    fn stored(&self) -> usize {
        self.sides.iter().map(|side| side.reached.len()).sum()
    }

    fn into_perimeter(self: Box<Self>) -> Option<Perimeter> {
        let [_, behind] = self.sides;
        Some(Perimeter::new(behind, self.move_cost))
    }
}
