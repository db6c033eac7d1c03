//! Corners of the language, each with its right answer, however it is compiled.

use spacec::search::Successors;
use spacec::{Given, Halt, Inputs, Model, Watch};

use crate::support::every_setting;

/// Asserts what an expression prints, or the code of its error. The compiler cannot know that `n` is 3.
#[track_caller]
fn assert_gives(declarations: &str, expr: &str, expected: &str) {
    let text = format!(
        "{declarations}
        state {{ n: int, out: str }}
        start {{ n: 3, out: \"\" }}
        goal when out != \"\"
        operator print {{ out = \"{{ {expr} }}\" }}"
    );
    let watch = Watch::unlimited();
    for inputs in every_setting() {
        let mut problem =
            Model::from_text("corner.space", &text, &inputs, &watch).unwrap().problem(None, &watch).unwrap();
        let start = problem.start().unwrap().unwrap();
        let mut moves = Successors::new(start.len());
        let found = match problem.successors(&start, &mut moves) {
            Ok(()) => problem.describe(moves.get(0).state).unwrap().value.parts()[1].bare(),
            Err(Halt::Error(error)) => error.code.to_string(),
            Err(limit) => panic!("{limit:?}"),
        };
        assert_eq!(found, expected, "{expr} with {inputs:?}");
    }
}

#[test]
fn a_range_may_be_longer_than_any_list() {
    assert_gives("", "len(reversed(0..<n * 2^30)) > 2^29", "true");
    assert_gives("", "(0..<n * 2^30)[2^29..][5]", "536870917");
    assert_gives("fn first(a: array[0..2] of int) = a[0]", "first(0..<2^40)", "wrong-length");
    assert_gives("fn size(a: list[3] of int) = len(a)", "size(repeat(1, 2^28) + repeat(1, 2^28))", "too-many-items");
}

#[test]
fn a_range_that_ends_far_before_it_starts_is_empty() {
    assert_gives("", "[x for x in n..<-9223372036854775807]", "[]");
}

#[test]
fn there_is_one_zero() {
    assert_gives("", "(0.0 * -n) ^ -1", "inf");
}

#[test]
fn types_may_have_no_values() {
    let none = "type None = 3..1";
    assert_gives(none, "(len(None), n in None)", "(0, false)");
    assert_gives(&format!("{none}\nenum V {{ A(None), B, C(None, bool), D }}"), "list(V)", "[B, D]");
    assert_gives(&format!("{none}\nfn more(a: list[3] of None) = (sum(a), a + [4])"), "more([])", "(0, [4])");
}

#[test]
fn a_table_over_an_enum_stops_at_its_variants() {
    let cities = (0..40).map(|city| format!("C{city}")).collect::<Vec<_>>().join(", ");
    let declarations = format!(
        "enum City {{ {cities} }}
        const roads: array[City] of array[City] of list of int = [[[a, b] for b in 0..<40] for a in 0..<40]
        fn length(a: City, b: City) = sum(roads[a][b])"
    );
    assert_gives(&declarations, "length(list(City)[n], list(City)[n * n])", "12");
}

#[test]
fn a_stack_or_a_queue_shrinks_without_changing_its_copies() {
    let rotate = "fn rotate(rounds: int) {
        let queue = [[x] for x in 0..rounds]
        let seen = []
        for _ in 0..<rounds {
            seen += [queue]
            queue += [queue[0] + [9], []]
            queue = queue[1..<len(queue) - 1]
        }
        return (queue, seen[1])
    }";
    assert_gives(rotate, "rotate(n)", "([[3], [0, 9], [1, 9], [2, 9]], [[1], [2], [3], [0, 9]])");
}

#[test]
fn nested_loops_compile_in_time() {
    let nested = (0..20).fold("1".to_owned(), |inner, depth| format!("len([{inner} for x{depth} in 2..<n])"));
    assert_gives("", &nested, "1");
}

#[test]
fn the_payload_of_a_param_is_checked() {
    let text = "enum Plan { Tour(permutation of 0..2, 0.0..1.0) }\nparam plan: Plan\nstate bool\nstart true\ngoal true";
    let loads = |(cities, share): ([u8; 3], f64)| {
        let params = vec![("plan".into(), Given::Json(serde_json::json!({ "Tour": [cities, share] })))];
        Model::from_text("plan.space", text, &Inputs { params, ..Inputs::default() }, &Watch::unlimited()).is_ok()
    };
    assert_eq!([([2, 0, 1], 0.5), ([2, 0, 2], 0.5), ([2, 0, 1], 1.5)].map(loads), [true, false, false]);
}

#[test]
fn a_loop_through_a_collection_that_is_always_empty_needs_no_type() {
    let walls = "param walls = {}
        fn widest() {
            let most = 0
            for (a, b) in walls { most = max(most, a - b) }
            return most
        }
        operator climb({ height: h } in walls) { n += h }";
    assert_gives(walls, "([w.x for w in walls], sum(w[0] for w in walls), widest())", "([], 0, 0)");
    assert_gives(walls, "all(a + b < n for k in 0..n for (a, b) in walls)", "true");
}

#[test]
fn a_set_is_a_pattern_for_itself() {
    let choice = "match set(1..n) { {} => 0, {1, 2} => 1, {3, 2, 1} => 2, _ => 3 }";
    assert_gives("", choice, "2");
    assert_gives("enum Mark { X, O(int) }", "match {(n, O(n)), (1, X)} { {(1, X), (3, O(3))} => 1, _ => 0 }", "1");
}

#[test]
fn a_comprehension_may_define_names_and_stand_in_any_parentheses() {
    assert_gives("", "[y for x in 0..n let y = x * x if y > 1]", "[4, 9]");
    assert_gives("", "join(x for x in 1..n, \"+\") + join((x for x in 1..n), \"\")", "1+2+3123");
}

#[test]
fn a_for_goes_through_a_type_that_is_written_out() {
    assert_gives("", "[s for s in set of 1..2 if sum(s) < n]", "[{}, {1}, {2}]");
    assert_gives("", "count(p[0] == n for p in permutation of 1..4)", "6");
}

#[test]
fn index_of_finds_what_in_does() {
    assert_gives("", "[index_of(\"a{n}b{n}bc\", part) for part in [\"{n}bc\", \"b\", \"\"]]", "[3, 2, 0]");
    assert_gives("", "index_of(\"abc\", \"b{n}\")", "absent-item");
}

#[test]
fn values_that_share_their_parts_cost_no_more_than_those() {
    let trees = "enum Tree { Leaf(int), Node(Tree, Tree) }
        fn grown(leaf: int): Tree { let tree = Leaf(leaf); for _ in 0..<60 { tree = Node(tree, tree) }; return tree }";
    assert_gives(trees, "(grown(n) == grown(3), grown(n) < grown(4), len({grown(n), grown(3)}))", "(true, true, 1)");
    let doubling: String = (0..30).map(|level| format!("let a{} = [a{level}, a{level}]\n", level + 1)).collect();
    assert_gives(&format!("fn size(a0: int): int {{ {doubling} return len(a30) }}"), "size(n)", "2");
}

#[test]
fn long_constants_are_searched_through_an_index() {
    let names = "const names = [\"w{i % 40}\" for i in 0..<100]
        const far: array[1..30] of (int, float) = [(i * 10^12, i / 2) for i in 1..30]";
    assert_gives(names, "[\"w{k * n}\" in names for k in [0, 13, 14]]", "[true, true, false]");
    assert_gives(names, "(index_of(names, \"w{n}\"), index_of(far, (n * 10^12, n / 2)))", "(3, 3)");
    assert_gives(names, "index_of(names, \"x{n}\")", "absent-item");
}

#[test]
fn a_state_with_unbounded_parts_has_the_same_words_every_time() {
    let text = "state { heaps: list of int, names: array[0..1] of str }
        start { heaps: [3, 5], names: [\"a\", \"b\"] }
        goal when heaps == []";
    let models = [(); 2].map(|()| text.parse::<Model>().unwrap());
    let [first, second] =
        models.each_ref().map(|model| model.problem(None, &Watch::unlimited()).unwrap().start().unwrap());
    assert_eq!(first, second);
}
