//! The options of courses: what they claim is true, and each convention does what its source does.

use std::collections::{HashSet, VecDeque};
use std::num::NonZeroUsize;

use insta::assert_snapshot;
use itertools::{Itertools, iproduct};
use spacec::search::{self, Action, AtDepth, Cheaper, Convention, Cost, Event, GoalTest, Repeats, Setting, Strategy};
use spacec::{Kind, Optimal, Options, Status, Watch};

use crate::paths::{replay, solve};
use crate::support::command::Folder;
use crate::support::graph::Graph;

#[test]
fn no_rule_of_a_course_makes_a_claim_false() {
    let unset = Options::default;
    let rules = [
        (Setting::Cheaper, Options { cheaper: Some(Cheaper::Replace), ..unset() }),
        (Setting::Cheaper, Options { cheaper: Some(Cheaper::Replace), repeats: Some(Repeats::Expanded), ..unset() }),
        (Setting::Cheaper, Options { cheaper: Some(Cheaper::Ignore), ..unset() }),
        (Setting::GoalTest, Options { goal_test: Some(GoalTest::Generated), ..unset() }),
        (Setting::AtDepth, Options { at_depth: Some(AtDepth::Expand), ..unset() }),
        (Setting::OnePass, Options { one_pass: Some(true), ..unset() }),
    ];
    let courses = Convention::ALL.map(|it| (Setting::Repeats, Options { convention: Some(it), ..unset() }));
    for (seed, (setting, rule)) in iproduct!(0..200, rules.iter().chain(&courses)) {
        let graph = Graph::random(seed, 10);
        let least = graph.distances()[0];
        for strategy in Strategy::fitting(Kind::Path).filter(|strategy| strategy.settings.contains(setting)) {
            let small = |setting| strategy.settings.contains(&setting).then_some(1 + seed as usize % 4);
            let options = Options {
                strategy: Some(strategy.name.into()),
                depth: small(Setting::Depth).filter(|_| strategy.name != "ids"),
                keep: small(Setting::Keep).and_then(NonZeroUsize::new),
                node_limit: Some(if seed % 5 == 0 { 4 } else { 60 }),
                ..rule.clone()
            };
            let outcome = solve(&graph, &options);
            let cost = outcome.solutions.first().map(|solution| replay(&graph, solution).unwrap());
            let is_true = outcome.bound.is_none_or(|bound| bound <= least + 1e-9)
                && (outcome.status != Status::Unsolvable || least.is_infinite())
                && cost.is_none_or(|cost| outcome.optimal == Optimal::Unknown || cost <= least + 1e-9);
            let may_give_up = ["dls", "beam", "staged"].contains(&strategy.name) || !outcome.notes.is_empty();
            assert!(
                is_true && (may_give_up || outcome.status != Status::GaveUp),
                "{options:?}\n{graph:?}\n{outcome:?}"
            );
        }
    }
}

/// Each reference is the course's own loop, on a list of paths.
#[test]
fn the_conventions_expand_what_their_courses_expand() {
    let runs = iproduct!([Convention::Aima, Convention::Cs188], ["bfs", "dfs", "ucs", "greedy", "astar"]);
    for (seed, (convention, name)) in iproduct!(0..300, runs) {
        let mut graph = Graph::random(seed, 9);
        graph.edges.iter_mut().flatten().for_each(|(_, cost)| *cost = cost.ceil());
        graph.facts.costs = search::Costs::Whole;
        graph.estimates = (0..graph.edges.len() as u64).map(|state| ((state * 7 + seed) % 6) as Cost).collect();
        graph.has_heuristic = true;
        // With two moves to one state, aima-python's stack would hold that state twice.
        graph.edges.iter_mut().for_each(|moves| *moves = moves.iter().copied().unique_by(|&(to, _)| to).collect());
        let options = Options { convention: Some(convention), ..Options::using(name) };
        let mut events = Vec::new();
        let outcome = search::solve(&mut graph.clone(), &options, &Watch::unlimited(), Some(&mut events)).unwrap();
        let order = events.iter().filter_map(|event| match event {
            Event::Step(step) if step.action != Action::Prune => step.node.state.name().parse().ok(),
            _ => None,
        });
        let found = (order.collect_vec(), outcome.solutions.first().map(|it| it.amount().real()));
        assert_eq!(found, by_the_book(&graph, convention, name), "{convention:?} {name} {graph:?}");
    }
}

fn by_the_book(graph: &Graph, course: Convention, name: &str) -> (Vec<usize>, Option<Cost>) {
    let key = |&(state, g): &(usize, Cost)| match name {
        "ucs" => g,
        "greedy" => graph.estimates[state],
        _ => g + graph.estimates[state],
    };
    let mut frontier = VecDeque::from([(0, 0.0)]);
    let mut closed = HashSet::new();
    let mut order = Vec::new();
    loop {
        let least = frontier.iter().position_min_by(|a, b| key(a).total_cmp(&key(b)).then(a.0.cmp(&b.0)));
        let taken = match name {
            "bfs" => frontier.pop_front(),
            "dfs" => frontier.pop_back(),
            _ => least.and_then(|at| frontier.remove(at)),
        };
        let Some((state, g)) = taken else { return (order, None) };
        if !closed.insert(state) {
            continue;
        }
        order.push(state);
        if graph.goals.contains(&state) {
            return (order, Some(g));
        }
        let mut children = graph.edges[state].iter().map(|&(to, cost)| (to, g + cost)).collect_vec();
        if course == Convention::Cs188 {
            children.sort_by_key(|&(to, _)| if name == "dfs" { usize::MAX - to } else { to });
            frontier.extend(children);
            continue;
        }
        for child in children.into_iter().filter(|(to, _)| !closed.contains(to)) {
            match frontier.iter_mut().find(|(waiting, _)| *waiting == child.0) {
                None if name == "bfs" && graph.goals.contains(&child.0) => {
                    return ([order, vec![child.0]].concat(), Some(child.1));
                }
                None => frontier.push_back(child),
                Some(known) if !matches!(name, "bfs" | "dfs") && key(&child) < key(known) => *known = child,
                Some(_) => {}
            }
        }
    }
}

#[test]
fn the_tables_of_courses() {
    let folder = Folder::with(&[
        (
            "lesson.space",
            "start S; goal G; S -> A | B; A -> C; B -> C cost 2; C -> G cost 3; heuristic { S: 2, A: 4, B: 1, C: 1, G: 0 }",
        ),
        ("tie.space", "start root; root -> m1 | m2; m1 -> A; m2 -> B | C; payoff { A: 10, B: 10, C: 0 }"),
        ("cycle.space", "start A; goal C; A -> C | B; B -> A"),
        ("shortest.space", include_str!("../../examples/paths/shortest.space")),
    ]);
    assert_snapshot!(folder.transcript(&[
        "run lesson.space -s astar --no-reopen --trace",
        "run lesson.space -s astar --convention cs188 --cheaper reopen",
        "run lesson.space -s bfs --goal-test generated --trace",
        "run lesson.space -s dls --depth 2 --convention tuong --trace",
        "run lesson.space --convention aima",
        "run lesson.space -s bfs --no-reopen",
        "run tie.space -s alphabeta --cut strict --trace",
        "run cycle.space -s dfs --convention tuong --trace",
        "run shortest.space -s astar --convention tuong --trace",
        "run shortest.space -s dfs-best --depth 1 --one-pass --trace",
        "run shortest.space -s best-dfs --keep 4 --convention tuong",
        "run shortest.space -s best-dfs --keep 4 --convention tuong --one-pass=false",
    ]));
}
