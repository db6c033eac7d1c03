//! What a result says at a limit, in a decided game, and of problems that strain the optimisers.

use std::collections::HashMap;

use itertools::{Itertools, iproduct};
use spacec::search::{Player, Position, Problem, Solution, Successors};
use spacec::{Limit, Model, Optimal, Options, Outcome, Status, Watch};

use crate::support::command::Folder;
use crate::support::solve;

fn run(text: &str, options: &Options) -> Outcome {
    solve(&mut *text.parse::<Model>().unwrap().problem(None, &Watch::unlimited()).unwrap(), options)
}

fn value(outcome: &Outcome) -> f64 {
    let [Solution::Best { value, .. }] = outcome.solutions[..] else { panic!("{outcome:?}") };
    value
}

const ENDLESS: &str = "fn value(t: int): float = if t >= 200 then t else max(t, sum(value(t + d) for d in 2..6) / 6)";

#[test]
fn a_limit_during_yields_is_a_limit() {
    let folder = Folder::with(&[("a.space", &format!("{ENDLESS}\nstate bool; start true; goal true yields value(0)"))]);
    let ran = folder.run("run a.space --time-limit 1");
    assert_eq!(ran.code, 4, "{}", ran.out);
    assert!(
        ran.out.contains("found a solution of cost 0 in 0 steps, but `yields` had not built its answer"),
        "{}",
        ran.out
    );
}

#[test]
fn a_limit_while_a_path_is_shown_does_not_deny_the_path() {
    let folder =
        Folder::with(&[("a.space", &format!("{ENDLESS}\nstate bool; start true; goal true; show = \"{{value(0)}}\""))]);
    let ran = folder.run("run a.space --time-limit 1");
    assert_eq!(
        (ran.code, ran.out.trim()),
        (4, "Stopped: bfs found a solution, but could not show it. The time limit was reached.")
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_long_path_keeps_to_the_memory_limit() {
    let folder = Folder::with(&[("a.space", "state 0..3000000; start 0; goal 3000000; n -> n + 1")]);
    for name in ["auto", "ucs"] {
        let mut child = folder.command(&format!("run a.space --memory-limit 100M --strategy {name}")).spawn().unwrap();
        let peak = crate::runtime::peak_memory(&mut child);
        let out = std::io::read_to_string(child.stdout.unwrap()).unwrap();
        assert!(out.contains("The memory limit was reached"), "{name}: {out}");
        assert!(peak < 130 << 20, "{name} took {peak} bytes");
    }
}

#[test]
fn a_failed_optimisation_names_the_strategy_that_ran_and_keeps_to_the_node_limit() {
    let text = "state array[0..<200] of 0..3; constraint sum(state) * sum(state) == 2; minimize = sum(state)";
    for (name, limit) in iproduct!(["auto", "anneal"], [10, 10_500]) {
        let ran = if (name, limit) == ("auto", 10) { "backtrack" } else { "anneal" };
        let outcome = run(text, &Options { node_limit: Some(limit), ..Options::using(name) });
        assert_eq!((outcome.status, outcome.stopped, outcome.strategy), (Status::Limit, Some(Limit::Nodes), ran));
        assert_eq!(outcome.stats.expanded, limit);
    }
}

#[test]
fn a_proof_that_there_is_no_path_does_not_read_as_partial() {
    let folder =
        Folder::with(&[("a.space", "state 0..500000; start 1; goal when state < 1; n -> n + 1 when n < 500000")]);
    let ran = folder.run("run a.space");
    assert!(
        ran.out.contains("proved that there is no solution") && ran.err.contains("this may be the cause"),
        "{}",
        ran.err
    );
    assert!(!ran.err.contains("400,000"), "{}", ran.err);
}

#[test]
fn floats_of_any_size_are_optimised() {
    let texts = [
        "state { q: 1.0e-20..9.0e-19, n: 1.0e28..9.0e29 }; start { q: 5.0e-19, n: 5.0e29 }
         minimize = 1 + (q / 1.0e-19 - 2)^2 + (n / 1.0e29 - 3)^2",
        "state { q: float, n: float }; start { q: 5.0e-19, n: 5.0e29 }; minimize = 1 + (q / 1.0e-19 - 2)^2 + (n / 1.0e29 - 3)^2",
        "state { x: -1.0e30..1.0e30, y: -1.0e30..1.0e30 }; minimize = 1 + (x - 3)^2 + (y + 2)^2",
        "state { x: -1.0e300..1.0e300, y: 0.0..1.0e300 }; minimize = 1 + (x - 3)^2 + (y - 2)^2",
        "state { x: -1.0e30..1.0e30, y: -1.0e30..1.0e30 }; minimize = 1 + (x / 1.0e20 - 3)^2 + (y + 2)^2",
    ];
    for (text, (name, seed)) in iproduct!(texts, [("gradient", 0), ("gradient", 1), ("gradient", 2), ("auto", 0)]) {
        let best = value(&run(text, &Options { seed, ..Options::using(name) }));
        assert!(best < 1.000_001, "{name} with seed {seed} gives {best} for {text}");
    }
}

#[test]
fn a_permutation_of_compound_values_is_optimised() {
    let text = "type P = (0..2, 1..2); state permutation of P
        maximize = sum(i * (10 * state[i][0] - state[i][1]) for i in 0..5)";
    let best = [-2, -1, 8, 9, 18, 19].into_iter().zip(0..).map(|(item, at)| f64::from(item * at)).sum::<f64>();
    for name in ["auto", "exhaustive", "hill", "anneal", "tabu", "genetic"] {
        let outcome = run(text, &Options { node_limit: Some(5000), ..Options::using(name) });
        assert_eq!(value(&outcome), best, "{name}");
    }
    let proved = run(text, &Options::default());
    assert_eq!((proved.optimal, proved.stats.expanded), (Optimal::Yes, 720));
}

const NOUGHTS_AND_CROSSES: &str = "
    const lines = [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]]
    state { xs: set of 0..8, os: set of 0..8 }
    start { xs: {}, os: {} }
    fn wins(marks: set of 0..8) = any(all(c in marks for c in line) for line in lines)
    operator mark(c in 0..8) when c not in xs + os {
      if len(xs) == len(os) { xs += {c} } else { os += {c} }
    }
    maximizer when len(xs) == len(os)
    terminal when wins(xs) or wins(os)
    payoff = if wins(xs) then 1 else if wins(os) then -1 else 0";

/// The value of a position, and its plies to the end if the winner hurries and the loser delays.
fn perfect_play(problem: &mut dyn Problem, at: &Position, known: &mut HashMap<Position, (i32, i32)>) -> (i32, i32) {
    if let Some(&result) = known.get(at) {
        return result;
    }
    let mut moves = Successors::new(at.state.len());
    if !problem.is_goal(&at.state).unwrap() {
        problem.successors(&at.state, &mut moves).unwrap();
    }
    let sign = at.player.worth(1.0) as i32;
    let after = moves
        .iter()
        .map(|next| perfect_play(problem, &Position { state: next.state.into(), player: at.player.other() }, known));
    let best = after.max_by_key(|&(value, plies)| (sign * value, -sign * value * plies));
    let payoff = || (problem.as_game().unwrap().payoff(&at.state, at.player).unwrap() as i32, 0);
    let result = best.map_or_else(payoff, |(value, plies)| (value, plies + 1));
    known.insert(at.clone(), result);
    result
}

#[test]
fn the_winner_hurries_and_the_loser_resists() {
    let model: Model = NOUGHTS_AND_CROSSES.parse().unwrap();
    let problem = &mut *model.problem(None, &Watch::unlimited()).unwrap();
    let root = Position { state: problem.start().unwrap().unwrap(), player: Player::Max };
    let mut known = HashMap::new();
    perfect_play(problem, &root, &mut known);
    let decided = known.into_iter().filter(|&(_, (value, plies))| value != 0 && plies > 0);
    let decided = decided.sorted_by_key(|(position, _)| position.state.clone()).collect_vec();
    assert!(decided.len() > 3000);
    for (position, (value, plies)) in decided.into_iter().step_by(3) {
        let outcome = solve(problem, &Options { from: Some(position), ..Options::default() });
        let [Solution::Play { value: found, line }] = &outcome.solutions[..] else { panic!("{outcome:?}") };
        assert_eq!((*found as i32, line.steps.len() as i32), (value, plies), "{outcome}");
    }
}
