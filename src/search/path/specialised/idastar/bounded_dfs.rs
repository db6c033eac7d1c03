//! The inner loop of IDA*, on one flat stack.

use super::subtree::{Counts, Subtree};
use crate::limits::Halt;
use crate::search::path::cost_bound::CostBound;
use crate::search::store::{PathSet, packed};
use crate::search::{Cost, History, Repeats, SuccessorGenerator, Successors, Word};

const HEADER: usize = Successors::HEADER;

/// A depth-first search under a bound, which can be paused.
pub struct BoundedDfs {
    pub bound: CostBound,
    pub counts: Counts,
    /// Nodes at this depth are handed to the caller instead of being visited.
    pub split_depth: usize,
    /// Whether the problem may forget the states that have been left behind.
    pub backtracks: bool,
    repeats: Repeats,
    width: usize,
    line: PathSet,
    stack: Successors,
    /// The histories of the first nodes on the stack; under a pruning method, of them all.
    histories: Vec<History>,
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
    Goal(Subtree),
    SplitDepth(Subtree),
    Poll,
    Done,
}

impl BoundedDfs {
    /// The expansions between two looks at the watch.
    pub const EXPANSIONS_PER_POLL: u64 = 64;

    pub fn new(from: &Subtree, bound: CostBound, repeats: Repeats) -> Self {
        let width = from.width;
        let (ancestors, state) = from.line.split_at(from.line.len() - from.width);
        let mut line = PathSet::new(width);
        let mut stack = Successors::new(width);
        for ancestor in ancestors.chunks(width) {
            extend(&mut line, ancestor, repeats);
        }
        stack.push(from.g, state);
        stack.set_measure(0, from.h);
        let frame = Frame { next: 0, end: HEADER + width, depth: line.len(), g: 0.0 };
        let counts = Counts::default();
        Self {
            bound,
            counts,
            split_depth: usize::MAX,
            backtracks: false,
            repeats,
            width,
            line,
            stack,
            histories: vec![from.history],
            frame,
            frames: Vec::new(),
        }
    }

    /// Goes on for at most `expansions` expansions.
    pub fn resume(&mut self, generator: &mut SuccessorGenerator, expansions: u64) -> Result<Pause, Halt> {
        match self.width {
            1 => self.descend::<1>(generator, expansions),
            2 => self.descend::<2>(generator, expansions),
            _ => self.descend::<0>(generator, expansions),
        }
    }

    /// A `WIDTH` of 0 stands for any.
    fn descend<const WIDTH: usize>(
        &mut self,
        generator: &mut SuccessorGenerator,
        expansions: u64,
    ) -> Result<Pause, Halt> {
        let width = if WIDTH == 0 { self.width } else { WIDTH };
        for _ in 0..expansions {
            let Some((g, h)) = self.step_down(width) else { return Ok(Pause::Done) };
            let Frame { end, depth, .. } = self.frame;
            if depth == self.split_depth {
                return Ok(Pause::SplitDepth(self.subtree(g, h)));
            }
            self.counts.deepest = self.counts.deepest.max(depth + 1);
            let state = self.line.get(depth);
            if generator.problem.is_goal(state)? {
                return Ok(Pause::Goal(self.subtree(g, h)));
            }
            self.stack.words.truncate(end);
            if self.backtracks
                && let Some(heap) = generator.problem.as_state_heap()
            {
                heap.backtrack(depth);
            }
            let mut history = History::START;
            if generator.pruning.is_some() {
                history = self.history();
                self.histories.truncate(self.stack.len());
            }
            generator
                .append_after(history, state, Some(h), &mut self.stack, |kept| self.histories.push(kept.history))?;
            self.counts.expanded += 1;
            let children = Frame { next: end, end: self.stack.words.len(), depth: depth + 1, g };
            self.frames.push(std::mem::replace(&mut self.frame, children));
        }
        Ok(Pause::Poll)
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
                if packed::same(state, &self.line.words()[depth.saturating_sub(2) * width..][..width]) {
                    continue;
                }
                self.counts.generated += 1;
            }
            let g = g + Cost::from_bits(header[0]);
            let h = Cost::from_bits(header[1]);
            self.line.truncate(depth);
            if g + h <= self.bound.limit {
                if extend(&mut self.line, state, self.repeats) {
                    return Some((g, h));
                }
            } else if h == Cost::INFINITY {
                self.bound.met_dead_end = true;
            } else if (g + h).min(Cost::MAX) < self.bound.least_refused
                && !(self.repeats == Repeats::Path && self.line.depth_of(state, ()).is_some())
            {
                self.bound.refuse(g + h);
            }
        }
    }

    /// The history of the node last put on the line.
    fn history(&self) -> History {
        self.histories.get(self.frame.next / (HEADER + self.width) - 1).copied().unwrap_or(History::START)
    }

    #[cold]
    fn subtree(&self, g: Cost, h: Cost) -> Subtree {
        Subtree {
            line: self.line.words()[..self.line.len() * self.width].to_vec(),
            width: self.width,
            g,
            h,
            history: self.history(),
        }
    }
}

/// Puts a state on the line unless it is a repeat there, and says whether it did.
#[inline(always)]
fn extend(line: &mut PathSet, state: &[Word], repeats: Repeats) -> bool {
    if repeats == Repeats::Parent {
        line.push_unindexed(state, ());
        return true;
    }
    line.insert(state, ())
}
