//! The inner loop of IDA*: one flat stack, and no branch that depends on the shape of the tree.

use super::branch::{Branch, Effort};
use crate::limits::Halt;
use crate::search::path::bound::Bound;
use crate::search::store::Line;
use crate::search::{Cost, Problem, Successors, Visit, Window, Word};

const HEADER: usize = Successors::HEADER;

/// A depth-first search under a bound, which can be paused.
pub struct Descent {
    pub bound: Bound,
    pub effort: Effort,
    /// Nodes at this depth are handed to the caller instead of being visited.
    pub horizon: usize,
    avoids_ancestors: bool,
    width: usize,
    line: Line,
    stack: Successors,
    /// The first `top` are the lists of siblings of which some are still to be taken.
    frames: Vec<Frame>,
    top: usize,
}

/// Successors of one node, as positions in the stack's words.
#[derive(Clone, Copy, Default)]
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

    pub fn new(from: &Branch, bound: Bound, avoids_ancestors: bool) -> Self {
        let (width, (ancestors, state)) = (from.width, from.line.split_at(from.line.len() - from.width));
        let (mut line, mut stack, depth) = (Line::new(width), Successors::new(width), ancestors.len() / width);
        for ancestor in ancestors.chunks(width) {
            line.push_if(!avoids_ancestors, ancestor);
        }
        stack.push(from.g, state);
        stack.set_measure(0, from.h);
        let frames = vec![Frame { next: 0, end: HEADER + width, depth, g: 0.0 }, Frame::default()];
        Self {
            bound,
            effort: Effort::default(),
            horizon: usize::MAX,
            avoids_ancestors,
            width,
            line,
            stack,
            frames,
            top: 1,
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
        let last = self.effort.expanded + fuel;
        while self.top > 0 {
            if self.effort.expanded == last {
                return Ok(Pause::OutOfFuel);
            }
            let frame = &mut self.frames[self.top - 1];
            let Frame { next, end, depth, g } = *frame;
            frame.next += HEADER + width;
            self.top -= usize::from(frame.next == end);

            let record = &self.stack.words[next..next + HEADER + width];
            let (g, h) = (g + Cost::from_bits(record[0]), Cost::from_bits(record[1]));
            self.line.truncate(depth);
            if !self.line.push_if(!self.avoids_ancestors, &record[HEADER..]) {
                continue;
            }
            // A solution may have lowered the bound since the node was admitted.
            if g + h > self.bound.limit {
                self.bound.refuse(g + h);
                continue;
            }
            if depth >= self.effort.deepest {
                if depth == self.horizon {
                    return Ok(Pause::Horizon(self.branch(g, h)));
                }
                self.go_deeper();
            }

            self.stack.words.truncate(end);
            let states = self.line.words();
            let (parent, state) =
                (&states[depth.saturating_sub(1) * width..][..width], &states[depth * width..][..width]);
            let mut window =
                Window { parent, allowance: self.bound.limit - g, least_refused: Cost::INFINITY, generated: 0 };
            if problem.visit(state, h, &mut window, &mut self.stack)? == Visit::Goal {
                return Ok(Pause::Goal(self.branch(g, h)));
            }
            let (Window { least_refused, generated, .. }, new_end) = (window, self.stack.words.len());
            self.effort.expanded += 1;
            self.effort.generated += generated;
            self.frames[self.top] = Frame { next: end, end: new_end, depth: depth + 1, g };
            self.top += usize::from(new_end > end);

            let is_first = self.bound.least_refused == Cost::INFINITY;
            if g + least_refused < self.bound.least_refused
                || is_first && generated as usize * (HEADER + width) > new_end - end
            {
                self.account_for_refused(problem, g, h)?;
            }
        }
        Ok(Pause::Done)
    }

    /// The window tells neither dead ends nor ancestors from other refusals. On the rare occasions when that could
    /// change the next bound or the verdict, the successors are listed again.
    #[cold]
    fn account_for_refused(&mut self, problem: &mut dyn Problem, g: Cost, h: Cost) -> Result<(), Halt> {
        let (depth, first) = (self.line.len() - 1, self.stack.len());
        problem.estimated_successors(self.line.get(depth), h, &mut self.stack)?;
        let is_repeat = |state: &[Word]| match self.avoids_ancestors {
            true => self.line.contains(state),
            false => state == self.line.get(depth.saturating_sub(1)),
        };
        for successor in (first..self.stack.len()).map(|index| self.stack.get(index)) {
            let sum = successor.cost + successor.measure;
            if sum > self.bound.limit - g && !is_repeat(successor.state) {
                match successor.measure {
                    Cost::INFINITY => self.bound.met_dead_end = true,
                    _ => self.bound.refuse(g + sum),
                }
            }
        }
        self.stack.truncate(first);
        Ok(())
    }

    #[cold]
    fn go_deeper(&mut self) {
        self.effort.deepest = self.line.len();
        self.frames.resize(self.frames.len().max(self.line.len() + 1), Frame::default());
    }

    #[cold]
    fn branch(&self, g: Cost, h: Cost) -> Branch {
        Branch { line: self.line.words()[..self.line.len() * self.width].to_vec(), width: self.width, g, h }
    }
}
