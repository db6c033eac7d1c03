//! The inner loop of IDA*, on one flat stack.

use super::branch::{Branch, Effort};
use crate::limits::Halt;
use crate::search::path::bound::Bound;
use crate::search::store::{Line, words};
use crate::search::{Cost, Problem, Repeats, Successors, Word};

const HEADER: usize = Successors::HEADER;

/// A depth-first search under a bound, which can be paused.
pub struct Descent {
    pub bound: Bound,
    pub effort: Effort,
    /// Nodes at this depth are handed to the caller instead of being visited.
    pub horizon: usize,
    /// Whether the problem may forget the states that have been left behind.
    pub backtracks: bool,
    repeats: Repeats,
    width: usize,
    line: Line,
    stack: Successors,
    frame: Frame,
    /// The frames of the ancestors.
    frames: Vec<Frame>,
}

/// The successors of one node that are still to be taken, as positions in the stack's words.
#[derive(Clone, Copy)]
struct Frame {
    next: usize,
    end: usize,
    depth: usize,
    /// The parent's.
    g: Cost,
}

pub enum Pause {
    Goal(Branch),
    Horizon(Branch),
    OutOfFuel,
    Done,
}

impl Descent {
    /// The expansions between two looks at the watch.
    pub const FUEL: u64 = 64;

    pub fn new(from: &Branch, bound: Bound, repeats: Repeats) -> Self {
        let (width, (ancestors, state)) = (from.width, from.line.split_at(from.line.len() - from.width));
        let (mut line, mut stack) = (Line::new(width), Successors::new(width));
        for ancestor in ancestors.chunks(width) {
            extend(&mut line, ancestor, repeats);
        }
        stack.push(from.g, state);
        stack.set_measure(0, from.h);
        let (frame, effort) = (Frame { next: 0, end: HEADER + width, depth: line.len(), g: 0.0 }, Effort::default());
        Self {
            bound,
            effort,
            horizon: usize::MAX,
            backtracks: false,
            repeats,
            width,
            line,
            stack,
            frame,
            frames: Vec::new(),
        }
    }

    /// Goes on for at most `fuel` expansions.
    pub fn resume(&mut self, problem: &mut dyn Problem, fuel: u64) -> Result<Pause, Halt> {
        match self.width {
            1 => self.descend::<1>(problem, fuel),
            2 => self.descend::<2>(problem, fuel),
            _ => self.descend::<0>(problem, fuel),
        }
    }

    /// A `WIDTH` of 0 stands for any.
    fn descend<const WIDTH: usize>(&mut self, problem: &mut dyn Problem, fuel: u64) -> Result<Pause, Halt> {
        let width = if WIDTH == 0 { self.width } else { WIDTH };
        for _ in 0..fuel {
            let Some((g, h)) = self.step_down(width) else { return Ok(Pause::Done) };
            let Frame { end, depth, .. } = self.frame;
            if depth == self.horizon {
                return Ok(Pause::Horizon(self.branch(g, h)));
            }
            self.effort.deepest = self.effort.deepest.max(depth + 1);
            let state = self.line.get(depth);
            if problem.is_goal(state)? {
                return Ok(Pause::Goal(self.branch(g, h)));
            }
            self.stack.words.truncate(end);
            if self.backtracks {
                problem.backtrack(depth);
            }
            problem.estimated_successors(state, h, &mut self.stack)?;
            self.effort.expanded += 1;
            let children = Frame { next: end, end: self.stack.words.len(), depth: depth + 1, g };
            self.frames.push(std::mem::replace(&mut self.frame, children));
        }
        Ok(Pause::OutOfFuel)
    }

    /// Puts on the line the next node that is no repeat and is within the bound, and returns its g and h.
    #[inline(always)]
    fn step_down(&mut self, width: usize) -> Option<(Cost, Cost)> {
        loop {
            while self.frame.next == self.frame.end {
                self.frame = self.frames.pop()?;
            }
            let Frame { next, depth, g, .. } = self.frame;
            self.frame.next += HEADER + width;
            let (header, state) = self.stack.words[next..][..HEADER + width].split_at(HEADER);
            // The first node was generated, and counted, elsewhere. The start is its own parent.
            if !self.frames.is_empty() {
                if words::same(state, &self.line.words()[depth.saturating_sub(2) * width..][..width]) {
                    continue;
                }
                self.effort.generated += 1;
            }
            let (g, h) = (g + Cost::from_bits(header[0]), Cost::from_bits(header[1]));
            self.line.truncate(depth);
            if g + h <= self.bound.limit {
                if extend(&mut self.line, state, self.repeats) {
                    return Some((g, h));
                }
            } else if h == Cost::INFINITY {
                self.bound.met_dead_end = true;
            } else if (g + h).min(Cost::MAX) < self.bound.least_refused
                && !(self.repeats == Repeats::Path && self.line.contains(state))
            {
                self.bound.refuse(g + h);
            }
        }
    }

    #[cold]
    fn branch(&self, g: Cost, h: Cost) -> Branch {
        Branch { line: self.line.words()[..self.line.len() * self.width].to_vec(), width: self.width, g, h }
    }
}

/// Puts a state on the line unless it is a repeat there, and says whether it did.
#[inline(always)]
fn extend(line: &mut Line, state: &[Word], repeats: Repeats) -> bool {
    let never_looked_up = repeats == Repeats::Parent;
    line.push_if(never_looked_up, state)
}
