//! Corners of the language, each with its right answer, however it is compiled.

use spacec::search::Successors;
use spacec::{Given, Inputs, Model};
use spacec::{Halt, Watch};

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
fn a_permutation_in_the_payload_of_a_param_is_checked() {
    let text = "enum Plan { Tour(permutation of 0..2) }\nparam plan: Plan\nstate bool\nstart true\ngoal true";
    let loads = |cities: [u8; 3]| {
        let params = vec![("plan".into(), Given::Json(serde_json::json!({ "Tour": [cities] })))];
        Model::from_text("plan.space", text, &Inputs { params, ..Inputs::default() }, &Watch::unlimited()).is_ok()
    };
    assert_eq!([[2, 0, 1], [2, 0, 2]].map(loads), [true, false]);
}
