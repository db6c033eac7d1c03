//! The optimisers on every kind of variable: they ask only about valid states, and report only candidates.

use std::collections::HashSet;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use spacec::search::{self, *};
use spacec::{Direction, Halt, Kind, Value, Watch};

use crate::support::solve;

const LOCAL: [&str; 4] = ["hill", "anneal", "tabu", "genetic"];

/// A state is a choice of 0..=20, a permutation of 3, a set of 2, and a list of up to 2 numbers below 3. The objective,
/// the constraint and the rules are random functions of it.
#[derive(Clone)]
struct Jumble {
    facts: Facts,
    seed: u64,
    start: Option<Word>,
}

fn field(offset: usize, bits: u32) -> BitField {
    BitField { offset, bits }
}

fn is_valid(state: Word) -> bool {
    let get = |offset, bits| field(offset, bits).get(&[state]);
    let length = get(13, 2);
    let slot_is_valid = |slot| get(15 + 2 * slot as usize, 2) < if slot < length { 3 } else { 1 };
    let is_permutation = [5, 7, 9].iter().map(|&offset| 1 << get(offset, 2)).sum::<u64>() == 0b111;
    state < 1 << 19 && get(0, 5) <= 20 && is_permutation && length <= 2 && (0..2).all(slot_is_valid)
}

impl Jumble {
    fn new(seed: u64, valid: &[Word]) -> Self {
        let slot = |offset| vec![StateVariable::Choice { field: field(offset, 2), last: 2, ordered: false }];
        let variables = vec![
            StateVariable::Choice { field: field(0, 5), last: 20, ordered: true },
            StateVariable::Permutation(ItemFields { first: field(5, 2), count: 3 }),
            StateVariable::Set(ItemFields { first: field(11, 1), count: 2 }),
            StateVariable::List { length: field(13, 2), slots: vec![slot(15), slot(17)] },
        ];

        let facts = Facts { variables, has_rules: seed & 2 == 0, ..Facts::new(Kind::Optimisation, 1) };
        let mut problem = Self { facts, seed, start: None };
        problem.start = valid.iter().copied().rfind(|&state| problem.is_allowed(state)).filter(|_| seed & 4 == 0);
        problem
    }

    fn noise(&self, state: Word, salt: u64) -> u64 {
        assert!(is_valid(state), "{state:b} is no value of the type");
        Xoshiro256PlusPlus::seed_from_u64(state << 20 ^ self.seed << 4 ^ salt).random()
    }

    fn is_allowed(&self, state: Word) -> bool {
        self.noise(state, 0).is_multiple_of(if self.seed & 8 == 0 { 2 } else { 40 })
    }

    fn value(&self, state: Word) -> Cost {
        (self.noise(state, 1) % 100_000) as Cost - 70_000.0
    }

    /// The rules only raise the choice, so they have dead ends.
    fn moves(&self, state: Word) -> Vec<Word> {
        (1..=20 - state % 32)
            .map(|rise| state + rise)
            .chain([state ^ 1 << 11])
            .filter(|&next| self.is_allowed(next))
            .collect()
    }

    fn candidates(&self, valid: &[Word]) -> HashSet<Word> {
        let Some(start) = self.start.filter(|_| self.facts.has_rules) else {
            return valid.iter().copied().filter(|&state| self.is_allowed(state)).collect();
        };
        let grow =
            |seen: HashSet<Word>, _| seen.iter().flat_map(|&state| self.moves(state)).chain(seen.clone()).collect();
        (0..50).fold(HashSet::from([start]), grow)
    }

    fn solve(&mut self, options: &Options) -> (Outcome, Word, Cost) {
        let outcome = solve(self, options);
        let [Solution::Best { state: Described { value: Value::Int(state), .. }, value, .. }] = outcome.solutions[..]
        else {
            panic!("{outcome:?}")
        };
        (outcome, state as Word, value)
    }
}

impl Problem for Jumble {
    fn facts(&self) -> &Facts {
        &self.facts
    }

    fn start(&mut self) -> Result<Option<State>, Halt> {
        Ok(self.start.map(|start| [start].into()))
    }

    fn is_goal(&mut self, _: &[Word]) -> Result<bool, Halt> {
        Ok(false)
    }

    fn successors(&mut self, state: &[Word], out: &mut Successors) -> Result<(), Halt> {
        self.moves(state[0]).into_iter().for_each(|next| out.push(1.0, &[next]));
        Ok(())
    }

    fn describe(&mut self, state: &[Word]) -> Result<Described, Halt> {
        Ok(Value::Int(state[0] as i64).into())
    }

    fn as_optimisation(&mut self) -> Option<&mut dyn Optimisation> {
        Some(self)
    }

    fn fork(&self) -> Option<Box<dyn Problem + Send>> {
        Some(Box::new(self.clone()))
    }
}

impl Optimisation for Jumble {
    fn direction(&self) -> Direction {
        if self.seed & 1 == 0 { Direction::Minimize } else { Direction::Maximize }
    }

    fn constraints(&mut self) -> Option<&mut dyn Constraints> {
        Some(self)
    }

    fn objective(&mut self, state: &[Word]) -> Result<Cost, Halt> {
        assert!(self.is_allowed(state[0]), "the objective need not be defined where a constraint is broken");
        Ok(self.value(state[0]))
    }
}

impl Constraints for Jumble {
    fn allows(&mut self, state: &[Word]) -> Result<bool, Halt> {
        Ok(self.is_allowed(state[0]))
    }
}

fn valid_states() -> Vec<Word> {
    (0..1 << 19).rev().filter(|&state| is_valid(state)).collect()
}

#[test]
fn only_candidates_are_reported_and_only_proofs_claim_an_optimum() {
    let valid = valid_states();
    for seed in 0..32 {
        let mut problem = Jumble::new(seed, &valid);
        let candidates = problem.candidates(&valid);
        let textbook = Options {
            selection: Some(Selection::Roulette),
            crossing: (problem.start.is_none() || !problem.facts.has_rules).then_some(Crossing::OnePoint),
            polish: Some(0),
            ..Options::using("genetic")
        };
        let limited = LOCAL
            .map(Options::using)
            .into_iter()
            .chain([textbook])
            .map(|options| Options { node_limit: Some(600 + seed), ..options });
        for options in limited.chain(["exhaustive", "auto"].map(Options::using)) {
            let (outcome, state, value) = problem.solve(&options);
            assert!(candidates.contains(&state) && problem.value(state) == value, "{options:?}, seed {seed}");
            assert_eq!(outcome.optimal == Optimal::Yes, outcome.strategy == "exhaustive");
            if outcome.optimal == Optimal::Yes {
                assert!(candidates.iter().all(|&other| !problem.direction().prefers(problem.value(other), value)));
            }
        }
    }
}

#[test]
fn the_best_state_ever_seen_is_the_answer_and_a_trace_changes_nothing() {
    let valid = valid_states();
    for (seed, strategy) in itertools::iproduct!(0..8, LOCAL) {
        let (mut problem, mut events) = (Jumble::new(seed, &valid), Vec::new());
        let options = Options { node_limit: Some(1500), ..Options::using(strategy) };
        let traced = search::solve(&mut problem, &options, &Watch::unlimited(), Some(&mut events)).unwrap();
        let (outcome, _, value) = problem.solve(&options);
        assert_eq!(traced.solutions, outcome.solutions);
        let last = events
            .iter()
            .rev()
            .find_map(|event| if let Event::Improve { value, .. } = event { Some(*value) } else { None });
        assert_eq!(last, Some(value), "{strategy}, seed {seed}");
    }
}

#[test]
fn threads_change_no_answer() {
    let valid = valid_states();
    let breeding = Options { generations: Some(1), polish: Some(200), ..Options::using("genetic") };
    for (seed, options) in
        itertools::iproduct!([2, 7], [Options { restarts: Some(600), ..Options::using("hill") }, breeding])
    {
        let [one, two] = [1, 2].map(|threads| {
            let (outcome, ..) =
                Jumble::new(seed, &valid).solve(&Options { threads: threads.try_into().ok(), ..options.clone() });
            (outcome.solutions, outcome.stats.expanded, outcome.stats.generated)
        });
        assert_eq!(one, two);
    }
}
