//! A run of states from the queue, and what came of expanding them.

use serde::{Deserialize, Serialize};

use crate::kind::Kind;
use crate::limits::{Halt, Limit, Watch};
use crate::search::{Cost, Problem, Reductions, SuccessorGenerator, Successors, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum AtGoal {
    /// The search ends.
    Stop,
    /// It ends as soon as the goal's parent has been expanded. No state in the queue is then a goal.
    StopAtParent,
    /// It is expanded like any other state.
    GoOn,
    /// It has no successors.
    TurnBack,
}

/// Counts of the states that have been taken from the queue.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Counts {
    pub expanded: u64,
    pub goals: u64,
    /// States that are no goal and have no move.
    pub dead_ends: u64,
    pub moves: u64,
    pub most_moves: u64,
    pub dominated: u64,
}

impl Counts {
    pub fn include(&mut self, other: &Self) {
        self.expanded += other.expanded;
        self.goals += other.goals;
        self.dead_ends += other.dead_ends;
        self.moves += other.moves;
        self.dominated += other.dominated;
        self.most_moves = self.most_moves.max(other.most_moves);
    }
}

/// What is the same for every batch.
#[derive(Clone, Copy)]
pub struct BatchSettings<'a> {
    pub at_goal: AtGoal,
    /// How many states the node limit lets the whole search expand.
    pub allowed: Option<u64>,
    /// The depth of the layer that is being expanded.
    pub depth: usize,
    pub watch: &'a Watch,
}

impl BatchSettings<'_> {
    /// A dominated state has a position in the queue, but does not count against the node limit.
    pub fn after(self, counts: &Counts) -> Self {
        Self { allowed: self.allowed.map(|allowed| allowed.saturating_add(counts.dominated)), ..self }
    }
}

pub struct Batch {
    /// The position of its first state in the queue.
    pub first: usize,
    pub states: Vec<Word>,
    pub moves: Successors,
    pub counts: Counts,
    /// What cut it short, if anything: a goal or its parent, at this position, or a halt.
    pub ending: Result<Option<usize>, Halt>,
    rules: Reductions,
    width: usize,
}

impl Batch {
    /// A large search pauses for its scheduler at each multiple of this position.
    const PAUSE: usize = 1 << 10;

    /// As many states as will, by the moves so far, keep their successors in the nearest cache.
    pub fn size(counts: &Counts, width: usize) -> usize {
        const WORDS: u64 = 2048;
        let branching = counts.moves / counts.expanded.max(1) + 1;
        (WORDS / (branching * (Successors::HEADER + width) as u64)).clamp(1, 128) as usize
    }

    pub fn is_pause(position: usize) -> bool {
        position.is_multiple_of(Self::PAUSE)
    }

    pub fn next_pause(position: usize) -> usize {
        (position + 1).next_multiple_of(Self::PAUSE)
    }

    pub fn new(width: usize) -> Self {
        let moves = Successors::new(width);
        let rules = Reductions::new(width);
        Self { first: 0, states: Vec::new(), moves, counts: Counts::default(), ending: Ok(None), rules, width }
    }

    pub fn expand(&mut self, generator: &mut SuccessorGenerator, settings: BatchSettings) {
        self.moves.clear();
        let mut counts = Counts::default();
        self.ending = self.expand_each(generator, settings, &mut counts);
        // Moves were counted in words, which spared a division for each state.
        let stride = (Successors::HEADER + self.width) as u64;
        self.counts = Counts { moves: counts.moves / stride, most_moves: counts.most_moves / stride, ..counts };
    }

    #[inline(always)]
    fn expand_each(
        &mut self,
        generator: &mut SuccessorGenerator,
        settings: BatchSettings,
        counts: &mut Counts,
    ) -> Result<Option<usize>, Halt> {
        let reduces = generator.problem.facts().kind == Kind::Reduction || generator.problem.as_chance().is_some();
        let allowed = settings.allowed.unwrap_or(u64::MAX);
        for (position, state) in (self.first..).zip(self.states.chunks_exact(self.width)) {
            let is_goal = settings.at_goal != AtGoal::StopAtParent && generator.problem.is_goal(state)?;
            if is_goal && settings.at_goal == AtGoal::Stop {
                return Ok(Some(position));
            }
            if generator.is_dominated(state, settings.depth as Cost)? {
                counts.dominated += 1;
                continue;
            }
            if position as u64 >= allowed.saturating_add(counts.dominated) {
                return Err(Limit::Nodes.into());
            }
            settings.watch.poll()?;
            counts.goals += u64::from(is_goal);
            if is_goal && settings.at_goal == AtGoal::TurnBack {
                continue;
            }
            let before = self.moves.words.len();
            let words = if reduces {
                reduce(generator.problem, state, &mut self.rules, &mut self.moves)? * (Successors::HEADER + self.width)
            } else {
                generator.append(state, None, &mut self.moves)?;
                self.moves.words.len() - before
            } as u64;
            counts.include(&Counts {
                expanded: 1,
                goals: 0,
                dominated: 0,
                dead_ends: u64::from(words == 0 && !is_goal),
                moves: words,
                most_moves: words,
            });
            if settings.at_goal == AtGoal::StopAtParent
                && generator.problem.has_goal_among(&self.moves.words[before..])?
            {
                return Ok(Some(position));
            }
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
    rules.append_from(problem, state)?;
    rules.iter().flat_map(|rule| rule.states()).for_each(|part| out.push(0.0, part));
    Ok(rules.iter().count())
}
