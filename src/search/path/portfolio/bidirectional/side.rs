//! One of the two breadth-first searches.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashSet;

use crate::effort::Effort;
use crate::limits::{Limit, Watch};
use crate::search::store::ReachedSet;
use crate::search::{Facts, State, Successors, Word};
use crate::task::CompiledTask;
use crate::task::symmetry::Symmetries;

pub struct Side {
    pub reached: ReachedSet,
    moves: Arc<CompiledTask>,
    symmetries: Arc<Symmetries>,
    width: usize,
    /// The position of the first state at each depth. Only the last layer may still grow.
    layers: Vec<usize>,
    /// The states before this position have been expanded, and those before the other looked for on the far side.
    pub expanded: usize,
    compared: usize,
    pub generated: u64,
}

impl Side {
    pub fn new(
        facts: &Facts,
        roots: &[State],
        moves: Arc<CompiledTask>,
        symmetries: Arc<Symmetries>,
        watch: &Watch,
    ) -> Result<Self, Limit> {
        let reached = ReachedSet::new(facts, watch);
        let mut side = Self {
            reached,
            moves,
            symmetries,
            width: facts.width,
            layers: vec![0],
            expanded: 0,
            compared: 0,
            generated: 0,
        };
        let mut batch = Successors::new(facts.width);
        roots.iter().for_each(|root| batch.push(0.0, root));
        side.add(&mut batch)?;
        side.layers.push(side.reached.len());
        Ok(side)
    }

    /// Every state within this many moves has been reached.
    pub fn complete_depth(&self) -> usize {
        self.layers.len() - 2
    }

    pub fn is_exhausted(&self) -> bool {
        self.expanded == self.reached.len()
    }

    pub fn depth_of(&self, position: usize) -> usize {
        self.layers.partition_point(|&first| first <= position) - 1
    }

    /// Expands states until it has done some work, or expanded `most`.
    pub fn expand(&mut self, work: usize, most: usize, effort: &mut Effort) -> Result<(), Limit> {
        let until = effort.spent() + work as u64;
        let last = self.expanded.saturating_add(most);
        let step = self.moves.work();
        // The bitmap is quicker too, so it is taken early where there is memory to spare.
        let expected =
            self.reached.len() * if effort.watch().spare_memory().is_none_or(|spare| spare > 1 << 30) { 8 } else { 1 };
        self.reached.compact_for(expected, effort.watch())?;
        let mut states = Vec::new();
        let mut batch = Successors::new(self.width);
        while effort.spent() < until && self.expanded < last && !self.is_exhausted() {
            let layer_end = self.layers[self.layers.len() - 1];
            let branching = self.generated as usize / self.expanded.max(1) + 1;
            let end = layer_end.min(last).min(self.expanded + (512 / branching).max(1));
            self.reached.read(self.expanded..end, self.width, &mut states);
            batch.clear();
            states.chunks_exact(self.width).for_each(|state| batch.push_all(&self.moves, state));
            self.generated += batch.len() as u64;
            effort.spend(
                (end - self.expanded) * (20 + step.per_state)
                    + batch.len() * (14 + step.per_move + self.symmetries.work())
                        / if matches!(self.reached, ReachedSet::Bitmap(_)) { 2 } else { 1 },
            )?;
            self.add(&mut batch)?;
            self.expanded = end;
            if end == layer_end {
                self.layers.push(self.reached.len());
            }
        }
        Ok(())
    }

    fn add(&mut self, batch: &mut Successors) -> Result<(), Limit> {
        if !self.symmetries.is_empty() {
            batch.states_mut().for_each(|state| self.symmetries.canonicalise(state));
        }
        self.reached.add(batch)
    }

    /// The positions of its new states that the other side has reached too.
    pub fn shared_with(&self, other: &Self, effort: &mut Effort) -> Result<Vec<usize>, Limit> {
        let mut shared = Vec::new();
        self.for_each_chunk(self.compared..self.reached.len(), effort, 12, |first, states| {
            states.chunks_exact(self.width).for_each(|state| other.reached.prefetch(state));
            shared.extend(
                (first..)
                    .zip(states.chunks_exact(self.width))
                    .filter(|(_, it)| other.reached.contains(it))
                    .map(|(at, _)| at),
            );
            true
        })?;
        Ok(shared)
    }

    pub fn mark_compared(&mut self) {
        self.compared = self.reached.len();
    }

    pub fn state(&self, position: usize) -> State {
        let mut words = Vec::new();
        self.reached.read(position..position + 1, self.width, &mut words);
        words.into()
    }

    /// The positions of the states at some depths.
    pub fn positions(&self, depths: Range<usize>) -> Range<usize> {
        let first = |depth: usize| self.layers.get(depth).copied().unwrap_or(self.reached.len());
        first(depths.start)..first(depths.end)
    }

    /// The first of some positions that has one of some states.
    pub fn find(
        &self,
        wanted: &HashSet<State>,
        among: Range<usize>,
        effort: &mut Effort,
    ) -> Result<Option<usize>, Limit> {
        let mut found = None;
        self.for_each_chunk(among, effort, 4, |first, states| {
            found =
                states.chunks_exact(self.width).position(|state| wanted.contains(state)).map(|offset| first + offset);
            found.is_none()
        })?;
        Ok(found)
    }

    /// The states from one back to a root. No parents are kept, but the other side's moves lead to them.
    pub fn way_back(
        &self,
        mut position: usize,
        other: &Self,
        effort: &mut Effort,
    ) -> Result<Option<Vec<State>>, Limit> {
        let mut way = vec![self.state(position)];
        while let depth @ 1.. = self.depth_of(position) {
            let state = &way[way.len() - 1];
            let mut parents = HashSet::default();
            other.moves.for_each_applicable(state, |operator| {
                let mut parent = other.moves.successor(operator, state);
                self.symmetries.canonicalise(&mut parent);
                parents.insert(parent);
            });
            let Some(parent) = self.find(&parents, self.positions(depth - 1..depth), effort)? else { return Ok(None) };
            position = parent;
            way.push(self.state(position));
        }
        Ok(Some(way))
    }

    /// Visits states, a few at a time with the position of the first, for as long as `visit` says to go on.
    fn for_each_chunk(
        &self,
        positions: Range<usize>,
        effort: &mut Effort,
        work_each: usize,
        mut visit: impl FnMut(usize, &[Word]) -> bool,
    ) -> Result<(), Limit> {
        const CHUNK: usize = 64;
        let mut states = Vec::new();
        for first in positions.clone().step_by(CHUNK) {
            effort.spend(CHUNK * work_each)?;
            self.reached.read(first..positions.end.min(first + CHUNK), self.width, &mut states);
            if !visit(first, &states) {
                break;
            }
        }
        Ok(())
    }

    pub fn symmetries(&self) -> &Arc<Symmetries> {
        &self.symmetries
    }
}
