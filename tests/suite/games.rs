//! The game strategies against value iteration, on random trees and graphs.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use spacec::diagnostic::Diagnostic;
use spacec::search::*;
use spacec::{Halt, Kind, Value};

use crate::support::{every_setting, rounds, solve};

const EXACT: [&str; 5] = ["minimax", "alphabeta", "pvs", "retrograde", "auto"];

/// The states are numbers, and play begins at 0.
struct GameGraph {
    facts: Facts,
    has_heuristic: bool,
    nodes: Vec<Node>,
    /// For each node, or for none.
    value_bounds: Vec<ValueBounds>,
}

struct Node {
    moves: Vec<usize>,
    is_terminal: bool,
    /// Left out, the players alternate.
    owner: Option<Player>,
    /// Each for Max to move, then for Min.
    payoffs: [Cost; 2],
    estimates: [Cost; 2],
}

type Place = (usize, Player);

impl Problem for GameGraph {
    fn facts(&self) -> &Facts {
        &self.facts
    }

    fn start(&mut self) -> Result<Option<State>, Halt> {
        Ok(Some([0].into()))
    }

    fn is_goal(&mut self, state: &[Word]) -> Result<bool, Halt> {
        Ok(self.nodes[state[0] as usize].is_terminal)
    }

    fn successors(&mut self, state: &[Word], out: &mut Successors) -> Result<(), Halt> {
        self.nodes[state[0] as usize].moves.iter().for_each(|&to| out.push(1.0, &[to as Word]));
        Ok(())
    }

    fn describe(&mut self, state: &[Word]) -> Result<Described, Halt> {
        Ok(Value::Int(state[0] as i64).into())
    }

    fn as_game(&mut self) -> Option<&mut dyn Game> {
        Some(self)
    }
}

impl Game for GameGraph {
    fn evaluation(&mut self) -> Option<&mut dyn StaticEvaluation> {
        if self.has_heuristic { Some(self) } else { None }
    }

    fn payoff(&mut self, state: &[Word], to_move: Player) -> Result<Cost, Halt> {
        assert!(self.nodes[state[0] as usize].is_end(), "only an end has a payoff");
        Ok(self.nodes[state[0] as usize].payoffs[to_move as usize])
    }

    fn value_bounds(&mut self, state: &[Word]) -> Result<ValueBounds, Halt> {
        assert!(!self.nodes[state[0] as usize].is_terminal, "a terminal state has no value_bounds");
        Ok(self.value_bounds.get(state[0] as usize).copied().unwrap_or(ValueBounds::OPEN))
    }

    fn to_move(&mut self, state: &[Word]) -> Result<Option<Player>, Halt> {
        Ok(self.nodes[state[0] as usize].owner)
    }
}

impl StaticEvaluation for GameGraph {
    fn evaluate(&mut self, state: &[Word], to_move: Player) -> Result<Cost, Halt> {
        if self.nodes[state[0] as usize].is_end() {
            return Err(Diagnostic::error("no-estimate", "an end has no estimate").into());
        }
        Ok(self.nodes[state[0] as usize].estimates[to_move as usize])
    }
}

impl Node {
    fn is_end(&self) -> bool {
        self.is_terminal || self.moves.is_empty()
    }
}

fn tightest_bounds(nodes: &[Node], has_cycles: bool) -> Vec<ValueBounds> {
    let range = |values: Vec<Cost>| ValueBounds {
        low: values.iter().copied().fold(Cost::INFINITY, Cost::min),
        high: values.into_iter().fold(Cost::NEG_INFINITY, Cost::max),
    };
    let mut value_bounds = vec![range(nodes.iter().flat_map(|node| node.payoffs).chain([0.0]).collect()); nodes.len()];
    for (number, node) in nodes.iter().enumerate().rev().filter(|_| !has_cycles) {
        let later = node.moves.iter().flat_map(|&to| [value_bounds[to].low, value_bounds[to].high]);
        value_bounds[number] = range(if node.is_end() { node.payoffs.into() } else { later.collect() });
    }
    value_bounds
}

impl GameGraph {
    /// With few different payoffs or many, and players who alternate or may move twice.
    fn random(seed: u64, count: usize, has_cycles: bool) -> Self {
        let mut dice = Xoshiro256PlusPlus::seed_from_u64(seed);
        let (has_owners, has_heuristic, spread) = (dice.random(), dice.random(), [1, 3, 1000][dice.random_range(0..3)]);
        let node = |number: usize| {
            let targets = if has_cycles { 0..count } else { number + 1..count.min(number + 2 + count / 6) };
            let branching = if targets.is_empty() || dice.random_bool(0.1) { 0 } else { dice.random_range(1..5) };
            let mut measure = |_| Cost::from(dice.random_range(-spread..=spread)) * 0.3;
            Node {
                payoffs: std::array::from_fn(&mut measure),
                estimates: if has_heuristic { std::array::from_fn(measure) } else { [0.0; 2] },
                moves: (0..branching).map(|_| dice.random_range(targets.clone())).collect(),
                is_terminal: dice.random_bool(if has_cycles { 0.2 } else { 0.02 }),
                owner: Some(if dice.random() { Player::Max } else { Player::Min }).filter(|_| has_owners),
            }
        };
        let nodes: Vec<_> = (0..count).map(node).collect();
        let value_bounds = if dice.random() { tightest_bounds(&nodes, has_cycles) } else { Vec::new() };
        Self { nodes, value_bounds, has_heuristic, facts: Facts::new(Kind::Game, 1) }
    }

    fn place(&self, number: usize, unless_owned: Player) -> Place {
        (number, self.nodes[number].owner.unwrap_or(unless_owned))
    }

    /// The minimax values of all positions at each depth up to `depth`.
    fn values(&self, depth: usize, horizon: impl Fn(&Node) -> [Cost; 2]) -> Vec<Vec<[Cost; 2]>> {
        let first = self.nodes.iter().map(|node| if node.is_end() { node.payoffs } else { horizon(node) }).collect();
        let deepen = |values: &Vec<[Cost; 2]>| {
            let value = |node: &Node, player: Player| {
                let after = node.moves.iter().map(|&to| values[to][self.place(to, player.other()).1 as usize]);
                player.worth(after.map(|value| player.worth(value)).fold(Cost::NEG_INFINITY, Cost::max))
            };
            let both = |node: &Node| [Player::Max, Player::Min].map(|player| value(node, player));
            Some(self.nodes.iter().map(|node| if node.is_end() { node.payoffs } else { both(node) }).collect())
        };
        std::iter::successors(Some(first), deepen).take(depth + 1).collect()
    }

    /// The outcome, its value, and its line, which is replayed.
    fn solve(&mut self, strategy: &str, depth: Option<usize>, from: Place) -> (Outcome, Cost, Vec<Place>) {
        let position = Position { state: [from.0 as Word].into(), player: from.1 };
        let options = Options { strategy: Some(strategy.into()), depth, from: Some(position), ..Options::default() };
        let outcome = solve(self, &options);
        let [Solution::Play { value, line }] = &outcome.solutions[..] else { panic!("{outcome:?}") };
        let mut places = vec![self.place(from.0, from.1)];
        for step in &line.steps {
            let ((number, player), Value::Int(next)) = (places[places.len() - 1], &step.state.value) else { panic!() };
            assert!(!self.nodes[number].is_terminal && self.nodes[number].moves.contains(&(*next as usize)));
            places.push(self.place(*next as usize, player.other()));
        }
        let value = *value;
        (outcome, value, places)
    }

    /// Checks the value, that every move of the line keeps it, and that a win is played out to its end.
    fn check_exact(&mut self, strategy: &str, seed: u64) {
        let truth = self.values(2 * self.nodes.len().min(200), |_| [0.0; 2]).pop().unwrap();
        let (outcome, value, line) = self.solve(strategy, None, (0, Player::Max));
        assert_eq!(outcome.optimal, Optimal::Yes);
        assert!(line.len() > 1 || self.nodes[0].is_end(), "{strategy}, seed {seed}");
        for &(number, player) in &line {
            assert_eq!(truth[number][player as usize], value, "{strategy}, seed {seed}");
        }
        assert!(value == 0.0 || self.nodes[line[line.len() - 1].0].is_end(), "{strategy}, seed {seed}");
    }
}

#[test]
fn exact_strategies_agree_with_value_iteration() {
    for seed in 0..rounds(1200) as u64 {
        let mut game = GameGraph::random(seed, 1 + seed as usize % 13, seed % 2 == 0);
        EXACT.iter().for_each(|strategy| game.check_exact(strategy, seed));
    }
}

#[test]
fn the_strong_strategies_solve_larger_games() {
    for seed in 0..rounds(100) as u64 {
        GameGraph::random(seed, 60, false).check_exact("pvs", seed);
    }
    for seed in 0..rounds(6) as u64 {
        GameGraph::random(seed, 1500, false).check_exact("pvs", seed);
        GameGraph::random(seed, 100, true).check_exact("auto", seed);
    }
}

#[test]
fn a_depth_limit_gives_the_value_of_minimax() {
    for seed in 0..500 {
        let (mut game, depth) = (GameGraph::random(seed, 40, false), seed as usize % 7);
        let values = game.values(depth, |node| node.estimates);
        let (number, player) = game.place(0, Player::Max);
        let truth = game.values(40, |_| [0.0; 2])[40][number][player as usize];
        for strategy in ["minimax", "alphabeta", "pvs", "auto"] {
            let (outcome, value, line) = game.solve(strategy, Some(depth), (0, Player::Max));
            for (ply, (number, player)) in line.into_iter().enumerate() {
                assert_eq!(values[depth - ply][number][player as usize], value, "{strategy}, seed {seed}");
            }
            assert!(outcome.optimal == Optimal::Unknown || value == truth, "{strategy}, seed {seed}");
        }
    }
}

#[test]
fn asking_afresh_at_every_move_ends_a_won_game() {
    for (seed, strategy) in itertools::iproduct!(0..rounds(300) as u64, EXACT) {
        let mut game = GameGraph::random(seed, 10, true);
        let (_, value, mut line) = game.solve(strategy, None, (0, Player::Max));
        for _ in 0..20 {
            if let Some(&next) = line.get(1).filter(|_| value != 0.0) {
                line = game.solve(strategy, None, next).2;
            }
        }
        assert!(value == 0.0 || line.len() == 1, "{strategy}, seed {seed}");
    }
}

#[test]
fn monte_carlo_finds_the_best_move_of_small_games() {
    for seed in 0..40 {
        let mut game = GameGraph::random(seed, 7, false);
        let truth = game.values(7, |_| [0.0; 2]).pop().unwrap();
        let options = Options { strategy: Some("mcts".into()), node_limit: Some(10_000), ..Options::default() };
        let outcome = solve(&mut game, &options);
        let [Solution::Play { line, .. }] = &outcome.solutions[..] else { panic!("{outcome:?}") };
        assert_eq!(outcome.optimal, Optimal::Unknown);
        if let Some(&Value::Int(next)) = line.steps.first().map(|step| &step.state.value) {
            let mover = game.place(0, Player::Max).1;
            let (next, player) = game.place(next as usize, mover.other());
            let spread = truth.iter().flatten().fold(0.0, |most, value| value.abs().max(most));
            assert!((truth[next][player as usize] - truth[0][mover as usize]).abs() <= spread / 10.0, "seed {seed}");
        }
    }
}

#[test]
fn monte_carlo_takes_a_repeat_for_a_draw() {
    let model: spacec::Model = "start A\nA -> B\nB -> A | L\npayoff { L: 1 }".parse().unwrap();
    let options = Options { node_limit: Some(5000), ..Options::using("mcts") };
    let outcome = solve(&mut *model.problem(None, &spacec::Watch::unlimited()).unwrap(), &options);
    assert!(outcome.solutions[0].amount().real() < 0.05, "{outcome:?}");
}

/// Games of taking from heaps, with a counter that may move either way or stand still, and payoffs that read it.
#[test]
fn the_range_of_a_payoff_changes_no_value() {
    const STEPS: [&str; 7] = ["+ 1", "+ 1", "- 1", "+ n", "- n", "+ n - 1", "+ n - 2"];
    const ENDS: [&str; 4] = ["won", "won and left % 2 == 0", "left == 0", "count == 24"];
    const PAYOFFS: [&str; 7] = [
        "if not won then 0 else if max_to_move then count - 45 else 45 - count",
        "if max_to_move then -count else count",
        "if won then 50 - count else 3",
        "if won then -2 else count % 5 + 1",
        "count + left",
        "if max_to_move then -1 else 1",
        "if won then 0.5 else count / 4",
    ];
    for seed in 0..rounds(60) {
        let mut dice = Xoshiro256PlusPlus::seed_from_u64(seed as u64);
        let mut one_of = |texts: &[&'static str]| texts[dice.random_range(0..texts.len())];
        let (step, end, payoff) = (one_of(&STEPS), one_of(&ENDS), one_of(&PAYOFFS));
        let (left, more) =
            (one_of(&["5", "8", "9"]), one_of(&["", "operator wait when left == 3 {}", "heuristic = 99 - left"]));
        let text = format!(
            "state {{ left: 0..9, count: 5..40, won: bool }}
             start {{ left: {left}, count: 20, won: false }}
             operator take(n in 1..3) when n <= left {{ left -= n; count = count {step}; won = (left + count) % 7 == 0 }}
             {more}
             terminal when {end}
             payoff = {payoff}"
        );
        let inputs = every_setting().into_iter().nth(seed % 4).unwrap();
        let model = spacec::Model::from_text("game.space", &text, &inputs, &spacec::Watch::unlimited()).unwrap();
        let [found, truth] = ["pvs", "retrograde"].map(|strategy| {
            let outcome =
                solve(&mut *model.problem(None, &spacec::Watch::unlimited()).unwrap(), &Options::using(strategy));
            (outcome.optimal, outcome.solutions[0].amount().real())
        });
        assert_eq!(found, truth, "{text}");
    }
}

/// Bounding the payoff for one counter tests the other fields many times, which must not change their own bounds.
#[test]
fn a_payoff_is_bounded_by_several_counters() {
    let text = "state { count: 1..12, left: -4..3, extra: (bool, str, int) }
        start { count: 1, left: 3, extra: (false, \"a\", 4) }
        operator go(n in 1..2) { require count + n <= 12 and left > -4; count += n; left -= 1 }
        terminal when extra[0] and count >= 1
        payoff = min(count, left) + count + left";
    let outcome = text.parse::<spacec::Model>().unwrap().solve("pvs").unwrap();
    assert_eq!((outcome.optimal, outcome.solutions[0].amount().real()), (Optimal::Yes, 4.0));
}

#[test]
fn the_best_payoff_ends_the_search_of_an_endless_game() {
    let text = "state int; start 1; n -> n + 1 | 2 * n | 10; terminal 10; payoff = if max_to_move then -1 else 1";
    let outcome = text.parse::<spacec::Model>().unwrap().solve("pvs").unwrap();
    assert_eq!((outcome.optimal, outcome.solutions[0].amount().real()), (Optimal::Yes, 1.0));
}

#[test]
fn a_very_long_game_needs_no_stack() {
    const LENGTH: usize = 20_000;
    let node = |number| Node {
        moves: vec![number + 1],
        is_terminal: number == LENGTH,
        owner: None,
        payoffs: [7.0; 2],
        estimates: [0.0; 2],
    };
    let mut game = GameGraph {
        facts: Facts::new(Kind::Game, 1),
        has_heuristic: false,
        nodes: (0..=LENGTH).map(node).collect(),
        value_bounds: Vec::new(),
    };
    for strategy in EXACT {
        let (_, value, line) = game.solve(strategy, None, (0, Player::Max));
        assert_eq!((value, line.len()), (7.0, LENGTH + 1));
    }
}
