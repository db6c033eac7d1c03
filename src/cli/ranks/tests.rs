//! The ranks are threads here, each with a model and a heap of its own, so these tests need no MPI.

use std::num::NonZeroUsize;

use crate::analysis::{Census, explore_on};
use crate::search::distributed::{Channels, Cluster, serve};
use crate::search::{Options, Problem, Strategy};
use crate::{Kind, Model, Watch};

/// A word of up to 8 letters, and a tree that shares its branches.
const WORDS: &str = r#"
enum Tree { Leaf, Fork(Tree, Tree) }
state { word: str, tree: Tree }
start { word: "", tree: Leaf }
goal when word == "ddddcabd"
operator write(letter in ["a", "b", "c", "d"]) when len(word) < 8 cost (if letter == "a" then 1 else 2) {
  word += letter
  if letter == "a" { tree = Fork(tree, tree) }
}"#;

/// Now and then `b` is far beyond any guess at its bounds.
const OUTLIERS: &str = "
state { n: 0..<100000, a: int, b: int, c: int }
start { n: 1, a: 0, b: 0, c: 0 }
goal when n == 88888 and b == 0
operator fork(k in 0..1) when 2 * n + k < 100000 {
  b = if n % 5000 == 4999 or n == 44444 then n * 2 ^ 40 else 0
  n = 2 * n + k
}
operator settle when b != 0 { b = 0 }";

const DIGITS: &str = "
state 0..<200000
start 1
goal 199999
operator times(k in [2, 3, 7]) cost k { state = (state * k + 1) % 200000 }
operator next cost 5 { state = (state + 1) % 200000 }";

/// Gives what `lead` gives on this many ranks, and how many bytes they have sent.
fn on_ranks<T>(ranks: usize, text: &str, lead: impl FnOnce(Option<&Cluster>, &mut dyn Problem) -> T) -> (T, u64) {
    let watch = Watch::unlimited();
    let problem = || text.parse::<Model>().unwrap().trusted_problem(None, &watch).unwrap();
    let mut clusters = Channels::among(ranks).into_iter().map(Cluster::new);
    let leader = clusters.next().unwrap();
    std::thread::scope(|scope| {
        let leader = leader;
        for cluster in clusters {
            scope.spawn(|| serve(&{ cluster }, &mut *problem(), &watch));
        }
        (lead(Some(&leader).filter(|_| ranks > 1), &mut *problem()), leader.dismiss().bytes)
    })
}

fn assert_same_on_ranks(ranks: usize, text: &str, strategy: &str) {
    let options = Options { threads: Some(NonZeroUsize::MIN), ..Options::using(strategy) };
    let lead = |cluster: Option<&Cluster>, problem: &mut dyn Problem| {
        let strategy = Strategy::choose(&options, Kind::Path).unwrap();
        let outcome = strategy.run_on(cluster, problem, &options, &Watch::unlimited(), None);
        let outcome = outcome.map_err(|error| (error.code, error.message.clone(), error.labels[0].span));
        outcome.map(|it| (it.status, it.optimal, format!("{:?}", it.solutions), it.stats.expanded, it.stats.generated))
    };
    let (together, bytes) = on_ranks(ranks, text, lead);
    assert_eq!(together, on_ranks(1, text, lead).0, "{strategy}");
    assert!(bytes > 200, "{strategy} was not divided");
}

#[test]
fn ranks_find_the_path_and_the_counts_of_one_process() {
    for (ranks, strategy) in [(2, "bfs"), (3, "ucs"), (4, "bfs")] {
        assert_same_on_ranks(ranks, &DIGITS.replace("goal 199999", "goal when state == 123456"), strategy);
    }
    assert_same_on_ranks(3, &DIGITS.replace("goal 199999", "goal when state < 0"), "ucs");
}

#[test]
fn ranks_send_unbounded_parts_by_content() {
    assert_same_on_ranks(2, WORDS, "ucs");
    assert_same_on_ranks(3, OUTLIERS, "bfs");
}

#[test]
fn ranks_divide_the_subtrees_of_idastar() {
    let text = "state int; start 0; goal 300000; operator grow(k in 1..4) { state = 4 * state + k }";
    assert_same_on_ranks(3, text, "idastar");
}

#[test]
fn an_error_on_any_rank_is_that_of_one_process() {
    let text = "state int; start 0; goal -1; operator grow(k in 1..4) { state = 4 * state + k + 0 // (state % 50000 - 49999) }";
    assert_same_on_ranks(3, text, "bfs");
}

#[test]
fn ranks_explore_up_to_the_node_limit() {
    let options = Options { node_limit: Some(150_000), threads: Some(NonZeroUsize::MIN), ..Options::default() };
    let lead = |cluster: Option<&Cluster>, problem: &mut dyn Problem| {
        format!("{:?}", Census { seconds: 0.0, ..explore_on(cluster, problem, &options, &Watch::unlimited()).unwrap() })
    };
    assert_eq!(on_ranks(4, DIGITS, lead).0, on_ranks(1, DIGITS, lead).0);
}
