//! Random games with counters in the state, which the payoff reads.

use std::collections::HashMap;

use itertools::Itertools;
use spacec::search::{Optimal, Player, Problem, Solution, State, Successors};
use spacec::{Halt, Limit, Options};

use super::author::{Author, Variable};
use super::types::Ty;
use crate::support::solve;

const MOST_STATES: usize = 150;

pub fn random(seed: u64) -> String {
    let author = &mut Author::new(seed);
    author.depth = author.pick(&[1, 2, 2]);
    let mut fields = author.several(2, 2, |author| {
        let low = author.pick(&[0, 0, 1, -4]);
        Ty::Range(low, low + author.pick(&[3, 4, 6, 7, 11]))
    });
    fields.extend(author.several(0, 2, |author| author.ty(1)));
    let state = Ty::Record(fields.clone());
    let start = author.value(&state);
    author.scope.push(Variable { name: "state".into(), ty: state.clone(), assignable: false });
    let mut lines = author.several(1, 3, |author| author.nested(|author| author.game_move(&fields)));
    lines.extend([format!("state {state}\nstart {start}"), format!("payoff = {}", author.payoff(2))]);
    lines.push(format!("terminal when {} and {}", author.count_test(), author.count_test()));
    lines.extend(author.chance(25).then(|| format!("maximizer when {}", author.count_test())));
    lines.extend(author.chance(20).then(|| format!("heuristic = {}", author.payoff(1))));
    author.declarations.iter().chain(&lines).join("\n")
}

impl Author {
    fn game_move(&mut self, fields: &[Ty]) -> String {
        let (name, n) = (self.name("move"), self.declare(&Ty::Range(1, 2), false));
        let mut body = Vec::new();
        for (at, ty) in fields.iter().enumerate() {
            let field = format!("state.f{at}");
            let (Ty::Range(low, high), ..2) = (ty, at) else {
                body.extend(self.chance(50).then(|| format!("{field} = {}", self.brief(ty))));
                continue;
            };
            let step = self.pick(&["1", "1", "1", &n, &n, &format!("({n} - 1)"), "(3 - 2 * state.f1 % 2)"]).to_owned();
            let sign = if self.chance(90) == (at == 0) { "+" } else { "-" };
            let (moved, test) = (format!("{field} {sign} {step}"), self.count_test());
            let checked = format!("require {low} <= {moved} <= {high}; {field} = {moved}");
            body.push(match self.below(14) {
                0 => format!("{field} = max({low}, min({moved}, {high}))"),
                1 => format!("{field} = ({moved}) % {} + {low}", high - low + 1),
                2 => format!("if {test} {{ {checked} }}"),
                3 => format!("for _ in 1..{n} {{ {checked} }}"),
                4 => format!("if {test} {{ {field} = {} }} else {{ {checked} }}", self.value(ty)),
                5 | 6 => continue,
                _ => checked,
            });
        }
        let guard = if self.chance(30) { self.count_test() } else { "true".into() };
        format!("operator {name}({n} in 1..2) when {guard} {{\n{}\n}}", body.join("\n"))
    }

    fn count_test(&mut self) -> String {
        let (at, count) = (self.below(2), self.between(-1, 6));
        match self.below(5) {
            0 => self.expr(&Ty::Bool).text,
            1 => format!("(state.f0 + state.f1) % 3 != {}", count % 3),
            _ => format!("state.f{at} {} {count}", self.pick(&["==", "!=", "<", ">="])),
        }
    }

    fn payoff(&mut self, depth: usize) -> String {
        if depth == 0 {
            return match self.below(8) {
                0 => self.expr(&Ty::Range(-3, 4)).text,
                1 | 2 => format!("({})", self.between(-9, 9)),
                _ => format!("state.f{}", self.below(2)),
            };
        }
        let [a, b] = [(); 2].map(|()| self.payoff(depth - 1));
        match self.below(10) {
            0 => a,
            1 => format!("{}({a}, {b})", self.pick(&["min", "max"])),
            2 => format!("({a} {} {})", self.pick(&["%", "//"]), self.pick(&["2", "3", "(-2)"])),
            3 => format!("(if max_to_move then {a} else -{b})"),
            4 | 5 => format!("(if {} then {a} else {b})", self.count_test()),
            _ => format!("({a} {} {b})", self.pick(&["+", "-", "-", "*"])),
        }
    }
}

/// Panics if the value bounds leave out an end that can be reached, or if the solvers disagree. Returns how many of them
/// proved the value, which is none for a large game; or else the run-time error that the game itself has.
pub fn examine(problem: &mut dyn Problem) -> Result<usize, Halt> {
    let (states, moves) = explore(problem)?;
    let game = problem.as_game().unwrap();
    let mut ends = vec![Vec::new(); moves.len()];
    for (at, _) in moves.iter().enumerate().filter(|(_, moves)| moves.is_empty()) {
        ends[at] = vec![game.payoff(&states[at], Player::Max)?, game.payoff(&states[at], Player::Min)?];
    }
    for (from, state) in states.iter().enumerate().take(moves.len()) {
        if game.is_goal(state)? {
            continue;
        }
        let bounds = game.value_bounds(state)?;
        let later = reached(&moves, from);
        let draw = later.contains(&from).then_some(&0.0);
        for value in later.iter().chain([&from]).filter_map(|&at| ends.get(at)).flatten().chain(draw) {
            assert!((bounds.low..=bounds.high).contains(value), "{value} is outside {bounds:?}");
        }
    }
    if states.len() > moves.len() {
        return Ok(0);
    }
    // Once all that a solver can ask has been asked here, an error in the solver is its own.
    for (state, player) in states.iter().cartesian_product([Player::Max, Player::Min]) {
        game.to_move(state)?;
        game.evaluation().map(|evaluation| evaluation.evaluate(state, player)).transpose()?;
    }
    let values = ["retrograde", "pvs", "auto"].map(|strategy| proved_value(game, strategy, &states, &ends));
    assert!(values[0].is_some() && values.iter().flatten().all_equal(), "{values:?}");
    Ok(values.iter().flatten().count())
}

/// Returns `None` if the strategy runs out of nodes, as `pvs` does where many positions repeat.
fn proved_value(game: &mut dyn Problem, strategy: &str, states: &[State], ends: &[Vec<f64>]) -> Option<f64> {
    let outcome = solve(game, &Options { node_limit: Some(5_000), ..Options::using(strategy) });
    if outcome.stopped == Some(Limit::Nodes) {
        return None;
    }
    let (Optimal::Yes, [Solution::Play { value, line }]) = (outcome.optimal, &outcome.solutions[..]) else {
        panic!("{strategy} ended with no proof: {outcome}");
    };
    let last = line.steps.last().map_or(&line.start, |step| &step.state);
    let end = states.iter().position(|state| game.describe(state).unwrap().value == last.value);
    let payoffs = &ends[end.expect("the line ends in a state that can be reached")];
    assert!(*value == 0.0 || payoffs.contains(value), "the line of {strategy} is not worth {value}");
    Some(*value)
}

/// The states nearest the start, and where the moves of the first of them lead.
fn explore(problem: &mut dyn Problem) -> Result<(Vec<State>, Vec<Vec<usize>>), Halt> {
    let (mut states, mut moves) = (Vec::from_iter(problem.start()?), Vec::new());
    let mut numbers = HashMap::from([(states[0].clone(), 0)]);
    while let Some(state) = states.get(moves.len()).filter(|_| moves.len() < MOST_STATES) {
        let mut successors = Successors::new(state.len());
        if !problem.is_goal(state)? {
            problem.successors(state, &mut successors)?;
        }
        let mut number = |state: State| {
            *numbers.entry(state.clone()).or_insert_with(|| {
                states.push(state);
                states.len() - 1
            })
        };
        moves.push(successors.iter().map(|successor| number(successor.state.into())).collect());
    }
    Ok((states, moves))
}

/// The states that one move or more leads to.
fn reached(moves: &[Vec<usize>], from: usize) -> Vec<usize> {
    let (mut reached, mut pending) = (Vec::new(), moves[from].clone());
    while let Some(at) = pending.pop() {
        if !reached.contains(&at) {
            reached.push(at);
            pending.extend(moves.get(at).into_iter().flatten());
        }
    }
    reached
}
