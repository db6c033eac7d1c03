//! Random games with counters in the state, which the payoff reads.

use std::collections::HashMap;

use itertools::Itertools;
use spacec::search::{Optimal, Player, Problem, Solution, State, Successors, solve};
use spacec::{Halt, Options, Watch};

use super::author::{Author, Variable};
use super::types::Ty;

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

/// Panics if an outlook leaves out an end that can be reached, or if a proved value is not the true one.
pub fn examine(problem: &mut dyn Problem) -> Result<(), Halt> {
    let (states, moves) = explore(problem)?;
    let problem = problem.as_game().unwrap();
    let mut ends = vec![Vec::new(); moves.len()];
    for (at, _) in moves.iter().enumerate().filter(|(_, moves)| moves.is_empty()) {
        ends[at] = vec![problem.payoff(&states[at], Player::Max)?, problem.payoff(&states[at], Player::Min)?];
    }
    for (from, state) in states.iter().enumerate().take(moves.len()) {
        if problem.is_goal(state)? {
            continue;
        }
        let (outlook, later) = (problem.value_bounds(state)?, reached(&moves, from));
        let draw = later.contains(&from).then_some(&0.0);
        for value in later.iter().chain([&from]).filter_map(|&at| ends.get(at)).flatten().chain(draw) {
            assert!((outlook.low..=outlook.high).contains(value), "{value} is outside {outlook:?}");
        }
    }
    if states.len() == moves.len() {
        let solved = ["retrograde", "pvs", "auto"].into_iter().filter_map(|strategy| {
            // Where many positions repeat, `pvs` tries every line.
            let options = Options { node_limit: Some(5_000), ..Options::using(strategy) };
            let outcome = solve(problem, &options, &Watch::unlimited(), None).ok()?;
            let (Optimal::Yes, [Solution::Play { value, line }]) = (outcome.optimal, &outcome.solutions[..]) else {
                return None;
            };
            let last = line.steps.last().map_or(&line.start, |step| &step.state);
            let end = &ends[states.iter().position(|state| problem.describe(state).unwrap().value == last.value)?];
            assert!(*value == 0.0 || end.contains(value), "the line of {strategy} is not worth {value}");
            Some((strategy, *value))
        });
        let values = solved.collect_vec();
        assert!(values.iter().map(|(_, value)| value).all_equal(), "{values:?}");
    }
    Ok(())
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
