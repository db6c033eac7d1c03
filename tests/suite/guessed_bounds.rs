//! The bounds that are guessed for an unbounded state change no answer, even when the states outgrow them.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::{Value as Json, json};
use spacec::search::{Problem, State, Successors};
use spacec::{Inputs, Model, Options, Watch};

use crate::support::command::Folder;
use crate::support::{every_setting, rounds, solve};

/// The states that are sampled lie nearer to the start than this.
const FAR: usize = 300;
const MOVES: usize = 4;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
struct Fields {
    xs: Vec<i64>,
    cells: BTreeSet<(i64, i64)>,
    text: String,
    tags: BTreeSet<String>,
    piles: [Vec<String>; 2],
    counts: (i64, i64, i64),
    levels: [i64; 3],
}

const FIELDS: &str = "xs: list of int, cells: set of (int, int), text: str, tags: set of str,
    piles: array[0..1] of list of str, counts: (int, int, int), levels: array[0..2] of int";
const START: &str = r#"xs: [1, 2], cells: {(0, 1)}, text: "ab", tags: {"b"}, piles: [["a"], []], counts: (0, 1, 2),
    levels: [3, 4, 5]"#;

/// Some statements, and what they do. About half leave any likely bounds, and the others can lead back within them.
type Operator = (&'static str, fn(&mut Fields));

const OPERATORS: [Operator; 20] = [
    ("xs += [len(xs)]", |s| s.xs.push(s.xs.len() as i64)),
    ("xs = [-1000000] + xs", |s| s.xs.insert(0, -1_000_000)),
    ("for k in 1..70 { xs += [1] }", |s| s.xs.extend([1; 70])),
    ("xs += [2]; xs = xs[len(xs) - 2..]", |s| s.xs = vec![s.xs[s.xs.len() - 1], 2]),
    ("xs[0] = 5000 - xs[0]", |s| s.xs[0] = 5000 - s.xs[0]),
    ("cells += {(xs[0], 0)}", |s| _ = s.cells.insert((s.xs[0], 0))),
    ("cells = {(-r, c) for (r, c) in cells}", |s| s.cells = s.cells.iter().map(|&(r, c)| (-r, c)).collect()),
    ("cells -= {max(cells + {(0, 0)})}", |s| _ = s.cells.remove(&s.cells.last().map_or((0, 0), |&it| it.max((0, 0))))),
    ("text = text[1..] + text[0]", |s| s.text = s.text.chars().cycle().skip(1).take(s.text.chars().count()).collect()),
    (r#"text += "ế{counts[1]}""#, |s| s.text += &format!("ế{}", s.counts.1)),
    ("text = text[0..<2]", |s| s.text = s.text.chars().take(2).collect()),
    ("tags += {text[0]}", |s| _ = s.tags.insert(s.text.chars().take(1).collect())),
    ("if text in tags { tags -= {text} } else { tags += {text} }", |s| s.tags = &s.tags ^ &[s.text.clone()].into()),
    (r#"tags = {tag for tag in tags if tag < "b"}"#, |s| s.tags.retain(|tag| tag.as_str() < "b")),
    ("piles[1] += list(tags)", |s| s.piles[1].extend(s.tags.iter().cloned())),
    ("piles = [piles[1], []]", |s| s.piles = [s.piles[1].clone(), Vec::new()]),
    ("counts = (counts[1], counts[2], counts[0])", |s| s.counts = (s.counts.1, s.counts.2, s.counts.0)),
    ("counts[0] = 2 ^ 62 - counts[0]", |s| s.counts.0 = (1 << 62) - s.counts.0),
    ("for k in 1..2 { levels[k] = 9 - levels[k] }", |s| s.levels = [s.levels[0], 9 - s.levels[1], 9 - s.levels[2]]),
    ("levels[0], levels[1] = -levels[1], levels[0]", |s| s.levels = [-s.levels[1], s.levels[0], s.levels[2]]),
];

/// Makes a file in which a wait, short or long, comes before some moves; and finds the cost of each way they can end.
fn random_problem(rng: &mut Xoshiro256PlusPlus) -> (String, BTreeMap<Fields, usize>) {
    let wait = *[0, FAR, FAR].choose(rng).unwrap();
    let last = wait + MOVES;
    let clock = if rng.random() { "int".to_owned() } else { format!("0..{last}") };
    let operators = OPERATORS.sample(rng, 6).zip(1..).collect_vec();
    let rules = operators.iter().map(|((statements, _), cost)| {
        format!("operator o{cost} when clock in {wait}..<{last} cost {cost} {{ clock += 1; {statements} }}")
    });
    let text = format!(
        "state {{ {FIELDS}, clock: {clock} }}\nstart {{ {START}, clock: 0 }}
         operator wait when clock < {wait} cost 0 {{ clock += 1 }}\n{}\n",
        rules.format("\n")
    );
    let start = Fields {
        xs: vec![1, 2],
        cells: [(0, 1)].into(),
        text: "ab".into(),
        tags: ["b".into()].into(),
        piles: [vec!["a".into()], Vec::new()],
        counts: (0, 1, 2),
        levels: [3, 4, 5],
    };
    let end_of = |moves: Vec<&(&Operator, usize)>| {
        let mut fields = start.clone();
        moves.iter().for_each(|((_, apply), _)| apply(&mut fields));
        (fields, moves.iter().map(|(_, cost)| cost).sum())
    };
    let ends = std::iter::repeat_n(&operators, MOVES).multi_cartesian_product().map(end_of);
    (text + &format!("goal when clock == {last}"), ends.into_grouping_map().min().into_iter().collect())
}

fn problem_of(text: &str, inputs: &Inputs) -> Box<dyn Problem + Send> {
    let watch = Watch::unlimited();
    let model = Model::from_text("text", text, inputs, &watch).unwrap_or_else(|refusal| panic!("{refusal}\n{text}"));
    model.problem(None, &watch).unwrap()
}

/// Lists the goals once for each form in which they are stored.
fn goals(problem: &mut dyn Problem) -> Vec<Json> {
    let mut layer = BTreeSet::from([problem.start().unwrap().unwrap()]);
    while !problem.is_goal(layer.first().unwrap()).unwrap() {
        let mut successors = Successors::new(problem.facts().width);
        layer.iter().for_each(|state| problem.successors(state, &mut successors).unwrap());
        layer = successors.iter().map(|successor| State::from(successor.state)).collect();
    }
    let mut goals = layer.iter().map(|state| json!(problem.describe(state).unwrap().value)).collect_vec();
    goals.iter_mut().for_each(|goal| _ = goal.as_object_mut().unwrap().shift_remove("clock"));
    goals
}

#[test]
fn each_state_is_stored_in_one_form_and_reads_back() {
    for seed in 0..rounds(12) {
        let (text, ends) = random_problem(&mut SeedableRng::seed_from_u64(seed as u64));
        let expected = ends.keys().map(|fields| json!(fields).to_string()).sorted().collect_vec();
        for inputs in every_setting().iter().skip(seed % 2).step_by(2) {
            let found = goals(&mut *problem_of(&text, inputs)).iter().map(Json::to_string).sorted().collect_vec();
            assert_eq!(found, expected, "seed {seed}, {inputs:?}:\n{text}");
        }
    }
}

#[test]
fn every_search_finds_the_cheapest_way_to_a_state_however_large() {
    for seed in 0..rounds(5) {
        let rng = &mut SeedableRng::seed_from_u64(!seed as u64);
        let (text, ends) = random_problem(rng);
        let (Fields { xs, text: letters, counts, .. }, _) = ends.iter().nth(rng.random_range(0..ends.len())).unwrap();
        let alike = ends.iter().filter(|(end, _)| (&end.xs, &end.text, &end.counts) == (xs, letters, counts));
        let cheapest = alike.map(|(_, cost)| cost).min();
        let text = format!("{text} and xs == {xs:?} and text == \"{letters}\" and counts == {counts:?}");
        let mut problem = problem_of(&text, &Inputs::default());
        for strategy in ["auto", "ucs", "astar", "idastar", "bnb"] {
            let outcome = json!(solve(&mut *problem, &Options::using(strategy)));
            assert_eq!(outcome["cost"], json!(cheapest), "seed {seed}, {strategy}:\n{text}");
        }
    }
}

#[test]
fn a_long_depth_first_search_takes_the_same_course_with_and_without_declared_bounds() {
    // The sampled walks are unlikely to pass the one state that leaps.
    let rules = "start repeat(0, 5); goal [3, 3, 3, 1000000, 0]
        operator raise(i in 0..3) { state[i] += 1 }
        operator leap when state == [3, 2, 2, 0, 0] { state[3] = 1000000 }";
    let run = |item, threads| {
        let folder = Folder::with(&[("a.space", &format!("state array[0..4] of {item}\n{rules}"))]);
        let result = folder.json(&format!("run a.space --strategy idastar --threads {threads}"));
        [&result["cost"], &result["path"], &result["stats"]["expanded"]].map(Json::clone)
    };
    let expected = run("0..2000000", 1);
    assert_eq!(expected[0], 10);
    assert_eq!([run("int", 1), run("int", 2)], [expected.clone(), expected]);
}

#[test]
fn what_a_search_never_comes_to_does_not_stop_the_guess() {
    for text in [
        r#"state str; start "a"; goal "aaaa"; s -> s + s"#,
        "state list of int; start [2]; goal [16]; [n] -> [n * n]",
        "enum T { Leaf, Pair(T, T) }; state (T, int); start (Leaf, 0); goal (_, 2); (t, n) -> (Pair(t, t), n + 1)",
        "state list of int; start []; goal [0, 0]; operator go { state += [0]; while len(state) > 3 {} }",
    ] {
        let result = Folder::with(&[("a.space", text)]).json("run a.space --strategy bfs --memory-limit 200M");
        assert_eq!(result["cost"], 2, "{text}");
    }
}

#[test]
fn a_derived_heuristic_finds_the_bounded_fields_that_follow_a_guess() {
    let text = "state { log: list of int, x: 0..9, y: 0..9 }; start { log: 1..40, x: 0, y: 0 }
        goal when x == 9 and y == 7
        operator right when x < 9 { x += 1 }
        operator up when y < 9 { y += 1; log = reversed(log) }";
    let result = Folder::with(&[("a.space", text)]).json("run a.space --strategy astar --heuristic derived");
    assert_eq!((&result["cost"], &result["stats"]["expanded"]), (&json!(16), &json!(16)));
}
