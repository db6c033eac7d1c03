//! Retrograde analysis: list every position, then work backwards from the ends.
//!
//! The payoffs that favour a player are taken from the best down. A position gets a payoff when that player can move
//! to one that has it, or the other can move nowhere better. What is left is endless play, or as good: 0.

use std::collections::VecDeque;

use itertools::Itertools;

use super::GameRun;
use super::position::{next_player, report};
use crate::limits::Halt;
use crate::search::store::{AdjacencyLists, StateId, StateRegistry};
use crate::search::{Choice, Conclusion, Cost, Event, Optimal, Player, Position, Successors, Word};

pub fn retrograde(run: &mut GameRun) -> Result<Conclusion, Halt> {
    let mut analysis = Retrograde::new(run)?;
    analysis.explore(run, u64::MAX)?;
    analysis.solve(run)
}

pub struct Retrograde {
    root: Position,
    /// Each is a state, and a word for the player to move.
    positions: StateRegistry,
    /// The moves of the positions explored so far: those of position `i` are from `starts[i]` to `starts[i + 1]`.
    targets: Vec<StateId>,
    starts: Vec<usize>,
    payoffs: Vec<(Cost, StateId)>,
}

/// A value, and how many positions had theirs before.
#[derive(Clone, Copy, Default)]
struct Solved {
    value: Cost,
    rank: u32,
}

impl Retrograde {
    pub fn new(run: &mut GameRun) -> Result<Self, Halt> {
        let root = Position::first(run)?;
        let mut positions = StateRegistry::new(root.state.len() + 1, run.watch);
        positions.intern(&[&root.state, &[root.player as Word][..]].concat())?;
        Ok(Self { root, positions, targets: Vec::new(), starts: vec![0], payoffs: Vec::new() })
    }

    /// Goes on until it has listed this many moves in all, and says whether it has every position.
    pub fn explore(&mut self, run: &mut GameRun, most_moves: u64) -> Result<bool, Halt> {
        let mut moves = Successors::new(self.root.state.len());
        let mut keys = Vec::new();
        while self.starts.len() <= self.positions.len() {
            if self.targets.len() as u64 > most_moves {
                return Ok(false);
            }
            let id = StateId(self.starts.len() as u32 - 1);
            let (state, player) = self.position(id);
            moves.clear();
            run.count_expansion()?;
            if !run.problem.is_goal(state)? {
                run.problem.successors(state, &mut moves)?;
            }
            if moves.is_empty() {
                self.payoffs.push((run.problem.payoff(state, player)?, id));
            }
            keys.clear();
            for successor in moves.iter() {
                let start = keys.len();
                keys.extend_from_slice(successor.state);
                keys.push(next_player(run.problem, successor.state, player)? as Word);
                self.positions.prefetch(&keys[start..]);
            }
            for key in keys.chunks_exact(self.root.state.len() + 1) {
                self.targets.push(self.positions.intern(key)?.id);
            }
            self.starts.push(self.targets.len());
            run.stats.generated += moves.len() as u64;
            run.stats.stored = run.stats.stored.max(self.positions.len() as u64);
        }
        Ok(true)
    }

    pub fn solve(&self, run: &mut GameRun) -> Result<Conclusion, Halt> {
        let solved = self.work_back(run)?;
        let mut id = StateId(0);
        let mut choices = Vec::new();
        let mut on_line = vec![false; solved.len()];
        while let Some(choice) = self.best_move(id, &solved).filter(|_| !on_line[id.index()]) {
            on_line[id.index()] = true;
            choices.push(choice);
            id = self.moves_of(id)[choice.0];
        }
        report(run, &self.root, solved[0].value, &choices)?;
        self.trace(run, &solved)?;
        Ok(Conclusion::Solved(Optimal::Yes))
    }

    fn work_back(&self, run: &mut GameRun) -> Result<Vec<Solved>, Halt> {
        let ids = || (0..self.positions.len() as u32).map(StateId);
        let sources = AdjacencyLists::new(self.positions.len(), run.watch, || {
            ids().flat_map(|id| self.moves_of(id).iter().map(move |&target| (target, id.0)))
        })?;
        let mut escapes: Vec<_> = ids().map(|id| self.moves_of(id).len() as u32).collect();
        let mut solved = vec![Solved::default(); self.positions.len()];
        let mut rank = 0;
        let decisive = self.payoffs.iter().filter(|(payoff, _)| *payoff != 0.0);
        let best_first = decisive.sorted_by(|(a, _), (b, _)| b.abs().total_cmp(&a.abs()).then(a.total_cmp(b)));
        for (value, ends) in &best_first.chunk_by(|(payoff, _)| *payoff) {
            let mut queue: VecDeque<_> = ends.map(|&(_, id)| id).collect();
            while let Some(id) = queue.pop_front() {
                run.watch.poll()?;
                rank += 1;
                solved[id.index()] = Solved { value, rank };
                for source in sources.of(id).iter().copied().map(StateId) {
                    let left = &mut escapes[source.index()];
                    if *left > 0 {
                        *left = if self.position(source).1.worth(value) > 0.0 { 0 } else { *left - 1 };
                        queue.extend((*left == 0).then_some(source));
                    }
                }
            }
        }
        Ok(solved)
    }

    /// Among the moves that keep the value, the winner takes the quickest and the loser the slowest.
    fn best_move(&self, id: StateId, solved: &[Solved]) -> Option<Choice> {
        let value = solved[id.index()].value;
        let haste = if self.position(id).1.worth(value) > 0.0 { 1 } else { -1 };
        let moves = self.moves_of(id).iter().map(|target| solved[target.index()]).enumerate();
        let keeping = moves.filter(|(_, target)| target.value == value);
        keeping.min_by_key(|(_, target)| haste * i64::from(target.rank)).map(|(index, _)| Choice(index))
    }

    /// Traces the positions in the order in which they were solved.
    fn trace(&self, run: &mut GameRun, solved: &[Solved]) -> Result<(), Halt> {
        let traced = if run.is_observed() { solved.len() as u32 } else { 0 };
        for id in (0..traced).map(StateId).sorted_by_key(|id| solved[id.index()].rank.wrapping_sub(1)) {
            let (state, player) = self.position(id);
            let value = solved[id.index()].value;
            let leaf = self.moves_of(id).is_empty();
            run.emit(|problem| Ok(Event::Settle { state: problem.describe(state)?, player, value, leaf }))?;
        }
        Ok(())
    }

    fn position(&self, id: StateId) -> (&[Word], Player) {
        let (state, side) = self.positions.get(id).split_at(self.root.state.len());
        (state, if side[0] == Player::Max as Word { Player::Max } else { Player::Min })
    }

    fn moves_of(&self, id: StateId) -> &[StateId] {
        &self.targets[self.starts[id.index()]..self.starts[id.index() + 1]]
    }
}
