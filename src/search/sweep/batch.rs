//! A run of states from the queue, and what came of expanding them.

use crate::kind::Kind;
use crate::limits::{Halt, Limit, Watch};
use crate::search::{Problem, Reductions, Successors, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AtGoal {
    /// The search ends.
    Stop,
    /// It is expanded like any other state.
    GoOn,
    /// It has no successors.
    TurnBack,
}

/// Counts of the states that have been taken from the queue.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub expanded: u64,
    pub goals: u64,
    /// States that are no goal and have no move.
    pub dead_ends: u64,
    pub moves: u64,
    pub most_moves: u64,
}

impl Tally {
    pub fn include(&mut self, other: &Self) {
        self.expanded += other.expanded;
        self.goals += other.goals;
        self.dead_ends += other.dead_ends;
        self.moves += other.moves;
        self.most_moves = self.most_moves.max(other.most_moves);
    }
}

/// What is the same for every batch.
#[derive(Clone, Copy)]
pub struct Errand<'a> {
    pub at_goal: AtGoal,
    /// How many states the node limit lets the whole search expand.
    pub allowed: Option<u64>,
    pub watch: &'a Watch,
}

/// Aligned so that two threads never write to the same cache line.
#[repr(align(128))]
pub struct Batch {
    /// The position of its first state in the queue.
    pub first: usize,
    pub states: Vec<Word>,
    pub moves: Successors,
    pub tally: Tally,
    /// What cut it short, if anything: a goal, at this position, or a halt.
    pub ending: Result<Option<usize>, Halt>,
    rules: Reductions,
    width: usize,
}

impl Batch {
    pub fn new(width: usize) -> Self {
        let (moves, rules) = (Successors::new(width), Reductions::new(width));
        Self { first: 0, states: Vec::new(), moves, tally: Tally::default(), ending: Ok(None), rules, width }
    }

    pub fn expand(&mut self, problem: &mut dyn Problem, errand: Errand) {
        self.moves.clear();
        let mut tally = Tally::default();
        self.ending = self.expand_each(problem, errand, &mut tally);
        // Moves were counted in words, which spared a division for each state.
        let stride = (Successors::HEADER + self.width) as u64;
        self.tally = Tally { moves: tally.moves / stride, most_moves: tally.most_moves / stride, ..tally };
    }

    #[inline(always)]
    fn expand_each(
        &mut self,
        problem: &mut dyn Problem,
        errand: Errand,
        tally: &mut Tally,
    ) -> Result<Option<usize>, Halt> {
        let (reduces, allowed) = (problem.facts().kind == Kind::Reduction, errand.allowed.unwrap_or(u64::MAX));
        for (position, state) in (self.first..).zip(self.states.chunks_exact(self.width)) {
            let is_goal = problem.is_goal(state)?;
            if is_goal && errand.at_goal == AtGoal::Stop {
                return Ok(Some(position));
            }
            if position as u64 >= allowed {
                return Err(Limit::Nodes.into());
            }
            errand.watch.poll()?;
            tally.goals += u64::from(is_goal);
            if is_goal && errand.at_goal == AtGoal::TurnBack {
                continue;
            }
            let before = self.moves.words.len();
            let words = if reduces {
                reduce(problem, state, &mut self.rules, &mut self.moves)? * (Successors::HEADER + self.width)
            } else {
                problem.successors(state, &mut self.moves)?;
                self.moves.words.len() - before
            } as u64;
            tally.include(&Tally {
                expanded: 1,
                goals: 0,
                dead_ends: u64::from(words == 0 && !is_goal),
                moves: words,
                most_moves: words,
            });
        }
        Ok(None)
    }
}

/// Appends the parts of a state's rule applications, and counts the applications.
fn reduce(
    problem: &mut dyn Problem,
    state: &[Word],
    rules: &mut Reductions,
    out: &mut Successors,
) -> Result<usize, Halt> {
    rules.clear();
    problem.reductions(state, rules)?;
    rules.iter().flat_map(|rule| rule.states()).for_each(|part| out.push(0.0, part));
    Ok(rules.iter().count())
}
