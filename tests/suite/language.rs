//! Corners of the language, each with its right answer, however it is compiled.

use spacec::search::Successors;
use spacec::{Engine, Given, Halt, Inputs, Model, Watch};

use crate::support::behaviour::behaviour;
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
fn the_quotient_and_the_remainder_of_floats_agree() {
    assert_gives("", "((n - 2) // 0.1, (n - 2) % 0.1)", "(9.0, 0.09999999999999995)");
    assert_gives("", "((2 - n) // 0.1, (2 - n) % 0.1)", "(-10.0, 5.551115123125783e-17)");
    assert_gives("", "(-n * 1.0e-300 // 1.0e300, n // inf, -n // inf, inf // n)", "(-1.0, 0.0, -1.0, inf)");
    let agree = "fn agree(a: float, b: float) = abs(a // b * b + a % b - a) < 1.0e-9";
    assert_gives(agree, "all(agree(a / 10, b / 100) for a in -20 * n..20 * n for b in -30..30 if b != 0)", "true");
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
fn a_slice_that_is_passed_is_a_list_like_any_other() {
    let tails = "fn tails(xs: list[3] of list of 0..9): list of list of list of int {
        if xs == [] { return [] }
        xs[0] += [len(xs)]
        return [xs] + tails(xs[1..])
    }
    fn both(xs: list of list of int) = (tails(xs[2..]), xs)";
    assert_gives(tails, "both([[x] for x in 0..n])", "([[[2, 2], [3]], [[3, 1]]], [[0], [1], [2], [3]])");
    assert_gives(tails, "both([[x] for x in 0..2 * n])", "wrong-length");
    assert_gives(tails, "both([[x * x * x] for x in 0..n])", "out-of-range");
    let from_one = "fn ends(a: array[1..2] of int, k: int): int = if k == 0 then 10 * a[1] + a[2] else ends(a, k - 1)";
    assert_gives(from_one, "ends([x for x in 0..n][2..], n)", "23");
}

#[test]
fn a_string_matches_a_list_pattern() {
    let parts =
        "fn parts(s: str) = match s { [\"1\", ..rest] => rest + \"!\", [a, b] => b + a, [] => \"none\", _ => s }";
    assert_gives(
        parts,
        "[parts(s) for s in [\"{n * 41}\", \"{n * 9}\", \"\", \"{n}\"]]",
        r#"["23!", "72", "none", "3"]"#,
    );
}

#[test]
fn the_names_of_a_pattern_keep_their_declared_ranges() {
    for (pattern, value) in [
        ("(a, _): (0..7, int)", "(1, 2)"),
        ("{ x: (_, a) }: { x: (int, 0..7) }", "{ x: (2, 1) }"),
        ("[.., a]: list of 0..7", "[2, 1]"),
    ] {
        let add = format!("fn add(k: int) {{ let {pattern} = {value}; a += k; return a }}");
        assert_gives(&add, "add(2 * n)", "7");
        assert_gives(&add, "add(3 * n)", "out-of-range");
    }
    let push = "fn push(k: int) { let [_, ..rest]: array[1..2] of 0..7 = [1, 2]; rest += [k]; return rest }";
    assert_gives(push, "push(n)", "[2, 3]");
    assert_gives(push, "push(n * n)", "out-of-range");
}

#[test]
fn the_names_of_a_pattern_take_their_types_from_their_use() {
    let gather = "fn gather(k: int) {
        let (total, { seen: seen }) = (0, { seen: {} })
        for x in 1..k { total += x / 4; seen += {x} }
        return (total, seen)
    }";
    assert_gives(gather, "gather(n)", "(1.5, {1, 2, 3})");
}

#[test]
fn a_tuple_is_assigned_to_several_places() {
    let fibonacci = "fn next(a: int, b: int) = (b, a + b)
    fn after(k: int) {
        let pair: array[1..2] of 0..9 = [0, 1]
        let (sum, steps) = (0, [])
        for i in 1..k {
            pair[1], pair[2] = next(pair[1], pair[2])
            (sum, steps) += (i / 2, [i])
        }
        return (pair, sum, steps)
    }";
    assert_gives(fibonacci, "after(n)", "([2, 3], 3.0, [1, 2, 3])");
    assert_gives(fibonacci, "after(2 * n)", "out-of-range");
}

#[test]
fn subsets_come_by_size_and_then_ascend() {
    assert_gives("", "subsets(reversed(1..n))", "[{}, {1}, {2}, {3}, {1, 2}, {1, 3}, {2, 3}, {1, 2, 3}]");
    assert_gives("", "subsets(\"{n}1{n}2\", 2)", r#"[{"1", "2"}, {"1", "3"}, {"2", "3"}]"#);
    assert_gives("", "[len(subsets(1..n, k)) for k in [-1, 0, 1, 2, 3, 4, 2^62]]", "[0, 1, 3, 3, 1, 0, 0]");
    assert_gives("", "(subsets(n..0), subsets({}), subsets([], 1))", "([{}], [{}], [])");
    assert_gives("", "len(subsets(1..n * 100, 299))", "300");
    assert_gives("", "len(subsets(1..n * 7))", "too-many-items");
    assert_gives("", "len(subsets(1..n * 100, 150))", "too-many-items");
}

#[test]
fn permutations_go_by_position() {
    assert_gives("", "permutations([n, 1, 1])", "[[3, 1, 1], [3, 1, 1], [1, 3, 1], [1, 1, 3], [1, 3, 1], [1, 1, 3]]");
    assert_gives("", "(permutations({n, 1}), permutations(n..0), permutations([]))", "([[1, 3], [3, 1]], [[]], [[]])");
    assert_gives("", "len(permutations(1..n * 100))", "too-many-items");
}

#[test]
fn choices_do_not_change_with_their_source() {
    let choose = "fn choose(k: int) {
        let rows = [[x] for x in 2..k]
        rows[0][0] = 0
        let made = (subsets(rows, 2), permutations(rows), min(rows))
        rows[0][0] = 9
        return made
    }";
    assert_gives(choose, "choose(n)", "([{[0], [3]}], [[[0], [3]], [[3], [0]]], [0])");
}

#[test]
fn min_and_max_take_items_of_any_type() {
    let pairs = "fn pairs(k: int) = [(x * x % 5, \"{x}\") for x in 1..k]";
    assert_gives(pairs, "(min(pairs(n)), max(pairs(n)), max(set(pairs(n))))", r#"((1, "1"), (4, "3"), (4, "3"))"#);
    assert_gives(pairs, "min(pairs(n - 3))", "empty-collection");
    assert_gives("", "(min({x * 10^9 for x in 1..n}), max({x / 2 for x in 1..n}))", "(1000000000, 1.5)");
    assert_gives("", "max({x * 10^9 for x in n..0})", "empty-collection");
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

#[test]
fn what_moves_share_is_worked_out_for_the_right_state_and_only_if_needed() {
    const TESTS: [&str; 9] = [
        "any(at[k] + k == p + d for k in 0..<12)",
        "all(at[k] != p or k % 3 != d for k in 0..<12)",
        "any(k == d and p == at[k] for k in 0..<12 if at[k] != 2)",
        "any(60 // (at[k] - 4) == p for k in 0..<12)",
        "any(at[k] == 9 // d for k in 0..<12 if at[k] > 9)",
        "count(at[k] < at[(k + 5) % 12] for k in 0..<12) > p",
        "p in spread()",
        "at[0] != 1 and p < 99 // sum(x * x * (x - 1) - 48 * (x // 4) for x in at if x < 5)",
        "taken(p) != taken(d)",
    ];
    for (test, place) in itertools::iproduct!(
        TESTS,
        ["when TEST { MOVE }", "{ MOVE; require TEST }", "{ require TEST; MOVE; require TEST }"]
    ) {
        let rule = place.replace("TEST", test).replace("MOVE", "at[p] = (at[p] + d + 1) % 8");
        let text = format!(
            "state {{ at: array[0..<12] of 0..7 }}
            start {{ at: [1, 5, 2, 7, 7, 0, 3, 6, 2, 5, 1, 3] }}
            goal when at[0] == 0
            fn taken(p: int) = any(x + k == p for x in at for k in 0..1)
            fn spread(): set of 0..99 {{
              let (found, next) = ({{at[0]}}, at[0])
              while at[next] not in found {{ next = at[next]; found += {{next}} }}
              return found
            }}
            operator push(p in 0..<12, d in 0..2) {rule}"
        );
        let [plain, fast] = [Engine::Interpreter, Engine::Native].map(|engine| behaviour(&text, engine).meaning());
        assert!(!plain.0.is_empty(), "{rule}: {plain:?}");
        assert_eq!(plain, fast, "{rule}");
    }
}

#[test]
fn many_rules_for_single_values_keep_their_order() {
    let names = (0..20).map(|number| format!("N{number}")).collect::<Vec<_>>().join(", ");
    type WriteRule = fn(usize, usize) -> String;
    let styles: [(&str, WriteRule); 4] = [
        ("state 0..<20; start 0", |from, to| format!("{from} -> {to}")),
        ("state Name; start N0", |from, to| format!("N{from} -> N{to}")),
        ("state (bool, int); start (true, 0)", |from, to| format!("(lit, {from}) -> (not lit, {to})")),
        ("state { at: int }; start { at: 0 }", |from, to| {
            format!("operator go{from}_{to} when at == {from} {{ at = {to} }}")
        }),
    ];
    for (head, rule) in styles {
        let rules = (0..90)
            .map(|n| if n == 50 { "s -> s".to_owned() } else { rule(n * 7 % 19, (n * 7 % 19 + 1 + n / 19) % 20) });
        let text =
            format!("enum Name {{ {names} }}\n{head}\ngoal when false\n{}", rules.collect::<Vec<_>>().join("\n"));
        let [plain, fast] = [Engine::Interpreter, Engine::Native].map(|engine| behaviour(&text, engine).steps);
        assert!(plain.lines().count() > 10, "{head}: {plain}");
        assert_eq!(plain, fast, "{head}");
    }
}
