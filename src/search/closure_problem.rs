//! A path problem made of any Rust state and a few closures.

use std::hash::Hash;

use super::foreign::foreign_state;
use super::*;
use crate::collections::FastIndexSet;
use crate::diagnostic::Diagnostic;
use crate::kind::Kind;
use crate::limits::Halt;
use crate::value::Value;

/// A path problem whose states are values of any type. Every state that is generated is kept, under a number, so a
/// depth-first strategy saves no memory here. An [`Outcome`] shows those numbers, and [`path`](Self::path) the states.
///
/// ```
/// use spacec::search::{ClosureProblem, solve};
/// use spacec::{Options, Watch};
///
/// let moves = |&(x, y): &(i32, i32)| [((x + 1, y + 2), 1.0), ((x + 2, y + 1), 1.0), ((x - 1, y + 2), 1.0)];
/// let mut knight = ClosureProblem::new((0, 0), moves, |&square| square == (3, 3))
///     .with_heuristic(|&(_, y)| if y > 3 { f64::INFINITY } else { f64::from(3 - y) / 2.0 });
/// let outcome = solve(&mut knight, &Options::using("astar"), &Watch::unlimited(), None)?;
/// assert_eq!(knight.path(&outcome), Some((vec![(0, 0), (1, 2), (3, 3)], 2.0)));
/// # Ok::<(), spacec::Diagnostic>(())
/// ```
pub struct ClosureProblem<'a, S> {
    facts: Facts,
    /// The start is the first.
    states: FastIndexSet<S>,
    successors: Closure<'a, S, Vec<(S, Cost)>>,
    is_goal: Closure<'a, S, bool>,
    heuristic: Option<Closure<'a, S, Cost>>,
    picture: Option<Closure<'a, S, String>>,
}

type Closure<'a, S, T> = Box<dyn FnMut(&S) -> T + 'a>;

impl<'a, S: Clone + Eq + Hash> ClosureProblem<'a, S> {
    /// `successors` gives each next state with the cost of the move, which is finite and not negative. It must give the
    /// same moves in the same order whenever it is asked.
    pub fn new<Moves: IntoIterator<Item = (S, Cost)>>(
        start: S,
        mut successors: impl FnMut(&S) -> Moves + 'a,
        is_goal: impl FnMut(&S) -> bool + 'a,
    ) -> Self {
        Self {
            facts: Facts::new(Kind::Path, 1),
            states: [start].into_iter().collect(),
            successors: Box::new(move |state| successors(state).into_iter().collect()),
            is_goal: Box::new(is_goal),
            heuristic: None,
            picture: None,
        }
    }

    /// The problem with an estimate of the cost that remains, which is infinite at a dead end.
    pub fn with_heuristic(self, heuristic: impl FnMut(&S) -> Cost + 'a) -> Self {
        Self { heuristic: Some(Box::new(heuristic)), ..self }
    }

    /// The problem with a text for each state, which an outcome then prints in place of its number.
    pub fn with_picture(self, picture: impl FnMut(&S) -> String + 'a) -> Self {
        Self { picture: Some(Box::new(picture)), ..self }
    }

    /// The states of the best path in an outcome of this problem, from the start to the goal, and its cost.
    pub fn path(&self, outcome: &Outcome) -> Option<(Vec<S>, Cost)> {
        let Solution::Path(path) = outcome.solutions.first()? else { return None };
        let states = path.states().map(|state| self.state(state).cloned()).collect::<Option<_>>()?;
        Some((states, path.cost()))
    }

    /// The state that an outcome or an event of this problem describes.
    pub fn state(&self, described: &Described) -> Option<&S> {
        let Value::Int(number) = described.value else { return None };
        self.states.get_index(usize::try_from(number).ok()?)
    }

    fn number(&self, state: &[Word]) -> Result<usize, Halt> {
        match *state {
            [number] if number < self.states.len() as Word => Ok(number as usize),
            _ => Err(foreign_state()),
        }
    }
}

impl<S: Clone + Eq + Hash> Problem for ClosureProblem<'_, S> {
    fn facts(&self) -> &Facts {
        &self.facts
    }

    fn start(&mut self) -> Result<Option<State>, Halt> {
        Ok(Some([0].into()))
    }

    fn is_goal(&mut self, state: &[Word]) -> Result<bool, Halt> {
        let number = self.number(state)?;
        Ok((self.is_goal)(&self.states[number]))
    }

    fn successors(&mut self, state: &[Word], out: &mut Successors) -> Result<(), Halt> {
        let number = self.number(state)?;
        for (next, cost) in (self.successors)(&self.states[number]) {
            if !(0.0..Cost::INFINITY).contains(&cost) {
                let error = Diagnostic::error("bad-cost", format!("a move costs {cost}"));
                return Err(error.help("a cost is finite, and 0 or more").into());
            }
            out.push(cost, &[self.states.insert_full(next).0 as Word]);
        }
        Ok(())
    }

    fn describe(&mut self, state: &[Word]) -> Result<Described, Halt> {
        let number = self.number(state)?;
        let picture = self.picture.as_mut().map(|picture| picture(&self.states[number]));
        Ok(Described { value: Value::Int(number as i64), picture })
    }

    fn estimate(&mut self, state: &[Word]) -> Result<Cost, Halt> {
        let number = self.number(state)?;
        Ok(self.heuristic.as_mut().map_or(NO_ESTIMATE, |heuristic| heuristic(&self.states[number])))
    }

    fn may_have_answer(&self) -> bool {
        false
    }
}
