//! Puts the same questions to a compiled problem as to the reference.

use std::fmt::Debug;

use itertools::Itertools;
use spacec::search::{Choice, Dive, Dived, Problem, Reductions, State, Successors, Word};
use spacec::{Halt, Kind, Value};

use super::program::{Move, Program};
use super::term::{FUEL, Outcome};

/// A state, and what the reference says of it.
pub struct Visit {
    state: Value,
    is_goal: Outcome<bool>,
    measure: Outcome<f64>,
    moves: Outcome<Vec<Move>>,
    measures_after: Outcome<Vec<f64>>,
}

/// A few states from the start on, each a successor of an earlier one; none if they take too much work.
pub fn visits(program: &Program) -> Vec<Visit> {
    let (mut visits, mut reached) = (Vec::<Visit>::new(), vec![program.start.clone()]);
    FUEL.set(150_000);
    while visits.len() < 5 && !reached.is_empty() {
        let state = reached.swap_remove(reached.len() * 2 / 3);
        let moves = program.moves(&state);
        let successors = moves.iter().flatten().flat_map(|made| made.parts.clone()).collect_vec();
        let measures_after = moves
            .as_ref()
            .map_err(Clone::clone)
            .and_then(|_| successors.iter().map(|state| program.measure(state)).collect());
        let visit =
            Visit { is_goal: program.is_goal(&state), measure: program.measure(&state), state, moves, measures_after };
        if FUEL.get() == 0 {
            break;
        }
        visits.push(visit);
        reached.extend(successors);
        reached.retain(|state| visits.iter().all(|visit| visit.state != *state));
    }
    visits
}

pub struct Trial<'a> {
    problem: &'a mut dyn Problem,
    /// The words of every state that was met.
    known: Vec<(Value, State)>,
    said: Vec<String>,
}

impl<'a> Trial<'a> {
    /// Panics at a wrong answer; gives the labels and the errors that it was told.
    pub fn run(problem: &'a mut dyn Problem, visits: &[Visit]) -> Vec<String> {
        let mut trial = Self { problem, known: Vec::new(), said: Vec::new() };
        let start = trial.problem.start().unwrap().unwrap();
        trial.value_of(&start);
        visits.iter().for_each(|visit| trial.examine(visit));
        trial.said
    }

    fn examine(&mut self, visit: &Visit) {
        let found = self.known.iter().find(|(value, _)| *value == visit.state);
        let (state, kind) = (&found.expect("the start is wrong").1.clone(), self.problem.facts().kind);
        let measure = if kind == Kind::Optimisation {
            self.problem.as_optimisation().unwrap().objective(state)
        } else {
            self.problem.estimate(state)
        };
        let is_goal = self.problem.is_goal(state);
        self.agree(visit, "the measure", measure, visit.measure.clone());
        self.agree(visit, "the goal", is_goal, visit.is_goal.clone());

        let moves = self.moves(state);
        let shown = |moves: &Vec<Move>| {
            moves.iter().map(|made| format!("{} {}", made.cost, made.parts.iter().format(" & "))).collect_vec()
        };
        self.agree(visit, "the moves", moves, visit.moves.as_ref().map(shown).map_err(Clone::clone));
        for (choice, made) in visit.moves.iter().flatten().enumerate().step_by(3) {
            let label = self.problem.describe_move(state, Choice(choice)).unwrap().label.unwrap();
            assert_eq!(label.split('(').next(), Some(&*made.rule), "move {choice} of {}", visit.state);
            self.said.push(label);
        }
        match (kind, &visit.measure) {
            (Kind::Path, &Ok(estimate)) => self.examine_estimates(visit, state, estimate),
            (Kind::Optimisation, &Ok(value)) => self.examine_prices(visit, state, value),
            _ => {}
        }
    }

    fn moves(&mut self, state: &[Word]) -> Result<Vec<String>, Halt> {
        let (mut reductions, mut moves) = (Reductions::new(state.len()), Successors::new(state.len()));
        if self.problem.facts().kind == Kind::Reduction {
            reductions.append_from(self.problem, state)?;
        } else {
            self.problem.successors(state, &mut moves)?;
            moves.iter().for_each(|successor| reductions.push(successor.cost, successor.state));
        }
        let shown = reductions
            .iter()
            .map(|made| format!("{} {}", made.cost, made.states().map(|part| self.value_of(part)).join(" & ")));
        Ok(shown.collect())
    }

    fn examine_estimates(&mut self, visit: &Visit, state: &[Word], estimate: f64) {
        let mut moves = Successors::new(state.len());
        let listed = self.problem.as_fused().unwrap().estimated_successors(state, estimate, &mut moves);
        let estimates = listed.map(|()| moves.iter().map(|successor| successor.measure).collect_vec());
        self.agree(visit, "the estimates", estimates, visit.measures_after.clone());
        if visit.measures_after.is_ok() {
            for (successor, made) in moves.iter().zip_eq(visit.moves.iter().flatten()) {
                assert_eq!((self.value_of(successor.state), successor.cost), (made.parts[0].clone(), made.cost));
            }
            moves.iter().take(1).for_each(|below| self.examine_dive(state, below.state, below.measure));
        }
    }

    fn examine_dive(&mut self, parent: &[Word], state: &[Word], estimate: f64) {
        let (allowance, mut line, mut expanded) = (estimate + 2.0, vec![parent.to_vec(), state.to_vec()], 0);
        let Some(dived) = self.descend(&mut line, (0.0, allowance), &mut expanded).filter(|_| allowance.abs() < 1e9)
        else {
            return;
        };
        let words = &mut [parent, state, &vec![0; state.len() * 20]].concat();
        let mut dive = Dive {
            line: words,
            depth: 1,
            avoids_ancestors: false,
            allowance,
            least_refused: f64::INFINITY,
            expanded: 0,
            generated: 0,
        };
        assert_eq!(
            (self.problem.as_fused().unwrap().dive(estimate, &mut dive).unwrap(), dive.expanded),
            (dived, expanded),
            "the dive"
        );
        assert_eq!(dive.line[..(dive.depth + 1) * state.len()], line.concat(), "the line of the dive");
    }

    /// A dive made a step at a time, unless it is long or meets an error.
    fn descend(
        &mut self,
        line: &mut Vec<Vec<Word>>,
        (spent, allowance): (f64, f64),
        expanded: &mut u64,
    ) -> Option<Dived> {
        let state = line.last()?.clone();
        // The reference has not been here, so nothing has bounded the work on a state that keeps growing.
        self.problem.describe(&state).ok().filter(|state| state.value.to_string().len() < 1000)?;
        if self.problem.is_goal(&state).ok()? {
            return Some(Dived::Goal);
        }
        let mut moves = Successors::new(state.len());
        self.problem.successors(&state, &mut moves).ok().filter(|()| *expanded < 6 && moves.len() < 30)?;
        *expanded += 1;
        for successor in moves.iter() {
            let spent = spent + successor.cost;
            if successor.state != line[line.len() - 2]
                && self.problem.estimate(successor.state).ok()? + spent <= allowance
            {
                line.push(successor.state.to_vec());
                if self.descend(line, (spent, allowance), expanded)? == Dived::Goal {
                    return Some(Dived::Goal);
                }
                line.pop();
            }
        }
        Some(Dived::Exhausted)
    }

    fn examine_prices(&mut self, visit: &Visit, state: &[Word], value: f64) {
        let mut prices = Vec::new();
        let listed = self.problem.as_optimisation().unwrap().price_moves(state, value, &mut prices);
        self.agree(visit, "the prices", listed.map(|()| prices), visit.measures_after.clone());
        let (Ok(moves), Ok(prices)) = (&visit.moves, &visit.measures_after) else { return };
        for (choice, made) in moves.iter().enumerate().step_by(2) {
            let (mut applied, mut drawn) = (state.to_vec(), state.to_vec());
            self.problem.as_optimisation().unwrap().apply(&mut applied, Choice(choice)).unwrap();
            assert_eq!(self.value_of(&applied), made.parts[0], "applying move {choice} to {}", visit.state);
            let dice = (choice as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            let price = self.problem.as_optimisation().unwrap().try_move(&mut drawn, value, value, dice).unwrap();
            let after = self.value_of(&drawn);
            let is_move = |(made, &own): (&Move, &f64)| Some(own) == price && (own > value || made.parts[0] == after);
            assert!(
                price.is_none() || moves.iter().zip(prices).any(is_move),
                "drew {after} at {price:?} from {}",
                visit.state
            );
            assert!(price.is_some_and(|price| price <= value) || drawn == state, "a refused move was made");
        }
    }

    fn value_of(&mut self, state: &[Word]) -> Value {
        let value = self.problem.describe(state).unwrap().value;
        match self.known.iter().find(|(known, _)| *known == value) {
            Some((_, words)) => assert_eq!(**words, *state, "two forms of {value}"),
            None => self.known.push((value.clone(), state.into())),
        }
        value
    }

    fn agree<T: PartialEq + Debug>(&mut self, visit: &Visit, what: &str, found: Result<T, Halt>, expected: Outcome<T>) {
        match (found, expected) {
            (Ok(found), Ok(expected)) if found == expected => {}
            (Err(Halt::Error(error)), Err(_)) if error.code != "internal" => self.said.push(error.render()),
            (Err(Halt::Error(error)), expected) => {
                panic!("{what} of {}: expected {expected:?}, found\n{}", visit.state, error.render())
            }
            (found, expected) => panic!("{what} of {}:\nexpected {expected:?}\n   found {found:?}", visit.state),
        }
    }
}
