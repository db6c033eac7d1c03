//! Styles of writing for which the compiler and the searches take another way once they are large.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde_json::{Value as Json, json};
use spacec::{Inputs, Model, Options, Watch};

use crate::support::command::Folder;
use crate::support::{every_setting, solve};

fn result(text: &str, strategy: &str, inputs: &Inputs) -> Json {
    let watch = Watch::unlimited();
    let model = Model::from_text("text", text, inputs, &watch).unwrap_or_else(|refusal| panic!("{refusal}"));
    json!(solve(&mut *model.problem(None, &watch).unwrap(), &Options::using(strategy)))
}

fn assert_cost(text: &str, cost: i64) {
    for inputs in every_setting() {
        assert_eq!(result(text, "astar", &inputs)["cost"], cost, "{inputs:?}");
    }
}

#[test]
fn many_rules_share_a_long_table_and_many_constraints() {
    const LAST: i64 = 420;
    let rules = (0..LAST).map(|n| format!("{n} -> {} cost 2 | {} cost 3\n", n + 1, (n + 2).min(LAST))).join("");
    let table = (0..LAST).rev().map(|n| format!("{n}: {}", LAST - n)).join(", ");
    let constraints = (1..LAST).filter(|n| n % 6 == 2).map(|n| format!("constraint state != {n}\n")).join("");
    let text = format!("state 0..{LAST}\nstart 0\ngoal {LAST}\n{rules}{constraints}heuristic {{ {table}, _: 0 }}");
    let mut costs = vec![0, 2];
    for n in 2..=LAST as usize {
        costs.push(if n % 6 == 2 { 1 << 20 } else { (costs[n - 1] + 2).min(costs[n - 2] + 3) });
    }
    let result = result(&text, "astar", &Inputs::default());
    assert_eq!((&result["cost"], &result["notes"]), (&json!(costs[LAST as usize]), &json!([])));
}

#[test]
fn the_first_arm_that_fits_counts_in_a_long_match() {
    let arms = (0..30).map(|n| format!("({}, y) when y != {} => {n}", n * 7 % 20, n % 3)).join(", ");
    let price =
        |x: i64, y: i64| (0..30).find(|n| n * 7 % 20 == x && y != n % 3).unwrap_or(if x == 21 { 50 } else { 99 });
    let text = format!(
        "state int; start 0; goal 66\nn -> n + 1 cost match (n // 3, n % 3) {{ {arms}, (21, _) => 50, _ => 99 }}"
    );
    assert_cost(&text, (0..66).map(|n| price(n / 3, n % 3)).sum());
}

#[test]
fn a_large_set_that_a_loop_adds_to_is_in_order_afterwards() {
    for (item, number) in [("x", "item"), ("(x // 9, x % 9)", "9 * item[0] + item[1]"), ("[x, 0]", "item[0]")] {
        let text = format!(
            "fn few() = {{{item} for x in 5..9}}
             fn digest(n: int): int {{
               let s = {{}}
               let total = 0
               for round in 1..3 {{
                 let k = 0
                 while len(s) < round * n {{
                   k += 1
                   let x = (k * k * 31 + round * k) % 100003
                   if {item} in s {{ total += 1 }}
                   s += {{{item}}}
                   if k == 700 {{ s += few() }}
                   if k == 1500 and round == 2 {{ break }}
                 }}
                 for item in s {{ total = (total * 3 + {number}) % 1000003 }}
               }}
               return total
             }}
             state int; start 1100; goal 0; n -> 0 cost digest(n)"
        );
        let mut set = BTreeSet::new();
        let mut total = 0;
        for round in 1..=3 {
            for k in (1..).take_while(|&k| round != 2 || k <= 1500) {
                if set.len() as i64 >= round * 1100 {
                    break;
                }
                total += i64::from(!set.insert((k * k * 31 + round * k) % 100_003));
                set.extend((5..=9).filter(|_| k == 700));
            }
            total = set.iter().fold(total, |total, item| (total * 3 + item) % 1_000_003);
        }
        assert_cost(&text, total);
    }
}

#[test]
fn a_recursion_gives_the_same_whether_it_ends_soon_or_late() {
    let text = "fn step(n: int, k: int): int { let m = n; for i in 0..k % 2 { let t = m * 3; m = (t + 1) % 101 }
          if k == 0 { return m }
          return step(m, k - 1) + m }
        state int; start 5; goal 0; n -> 0 cost sum(step(n, k) for k in [0, 3, n, 40, 2])";
    fn step(n: i64, k: i64) -> i64 {
        let m = (0..=k % 2).fold(n, |m, _| (m * 3 + 1) % 101);
        if k == 0 { m } else { step(m, k - 1) + m }
    }
    assert_cost(text, [0, 3, 5, 40, 2].map(|k| step(5, k)).iter().sum());
}

#[test]
fn a_function_that_ends_by_calling_itself_gives_the_same_as_a_loop() {
    let text = "fn gcd(a: int, b: int): int = if b == 0 then a else gcd(b, a % b)
        fn steps(n: int, done: int): int { if n == 1 { return done }; let later = done + 1
          if n % 2 == 0 { return steps(n // 2, later) }
          return if n == 5 then 100 else steps(3 * n + 1, later) }
        state int; start 1; goal 40; n -> n + 1 cost gcd(360, n) + steps(n, gcd(n, 6))";
    fn gcd(a: i64, b: i64) -> i64 {
        if b == 0 { a } else { gcd(b, a % b) }
    }
    fn steps(n: i64, done: i64) -> i64 {
        match n {
            1 => done,
            5 => 100,
            _ => steps(if n % 2 == 0 { n / 2 } else { 3 * n + 1 }, done + 1),
        }
    }
    assert_cost(text, (1..40).map(|n| gcd(360, n) + steps(n, gcd(n, 6))).sum());
    let down = "fn down(n: int): int = if n == 0 then 1 else down(n - 1); state int; goal 0; n -> 0 cost down(n)";
    assert_cost(&format!("{down}; start 99999"), 1);
    assert!(Folder::with(&[("a.space", &format!("{down}; start 100000"))]).run("run a.space").err.contains("too-deep"));
}

#[test]
fn the_subsets_of_a_small_set_come_in_order() {
    for (members, last) in [(vec![], 9), (vec![1, 2, 4, 7, 8], 9), (vec![0, 31, 32, 62, 63], 63)] {
        let subsets = |size| members.iter().copied().combinations(size);
        let all = if last < 20 { "subsets(s)" } else { "subsets(s, 4)" };
        let expected = (if last < 20 { 0..=5 } else { 4..=4 }).chain(0..=4).flat_map(subsets);
        let digest = expected
            .fold(0, |total, set: Vec<i64>| (total * 7 + set.iter().map(|it| it * it + 1).sum::<i64>() + 1) % 10_007);
        let text = format!(
            "state {{ s: set of 0..{last}, done: bool }}; start {{ s: {{{}}}, done: false }}; goal when done
             fn digest(xs: list of int): int {{ let total = 0; for x in xs {{ total = (total * 7 + x + 1) % 10007 }}; return total }}
             fn weight(t: set of int) = sum(x * x + 1 for x in t)
             operator go cost digest([weight(t) for t in {all}] + [weight(t) for k in -1..4 for t in subsets(s, k)]) {{ done = true }}",
            members.iter().join(", ")
        );
        assert_cost(&text, digest);
    }
}

#[test]
fn a_small_number_is_divided_alike_on_either_side_of_zero() {
    let text = "state -20..20; start -20; goal 20; n -> n + 1 when n < 20 cost 9 * ((n - 3) % 7) + 9 + n // 6";
    assert_cost(text, (-20..20_i64).map(|n| 9 * (n - 3).rem_euclid(7) + 9 + n.div_euclid(6)).sum());
}

#[test]
fn a_packed_sequence_is_found_among_constants_that_it_could_not_be() {
    let words = r#"const words = {"", "a", "ab", "abb", "abbb", "ba", "bbbb", "bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb", "ế"}
        state str; start "a"; goal "bbbb"
        operator grow(letter in "ab") { state += letter; require state in words }
        operator change(i in 0..<len(state)) { state = state[0..<i] + "b" + state[i + 1..]; require state in words }"#;
    assert_cost(words, 4);
    let lists = "const dear = [[1], [1, 1, 1], [1, 9], [1, 1, 1, 1, 1], [0, 1]]
        state list[4] of 1..2; start []; goal [1, 1, 1, 1]; xs -> xs + [1] cost if xs in dear then 10 else 1";
    assert_cost(lists, 22);
}

#[test]
fn a_digit_and_a_longer_number_are_both_read_from_text() {
    assert_cost(
        r#"const row = ["7", "0", "12", " 3", "+9"]; state int; start 0; goal 5; n -> n + 1 cost int(row[n])"#,
        31,
    );
    let folder = Folder::with(&[("a.space", r#"state int; start 0; goal 3; n -> n + 1 cost int("19:"[n])"#)]);
    assert!(folder.run("run a.space").err.contains("is not a whole number"));
}

#[test]
#[cfg(target_os = "linux")]
fn breadth_first_search_uses_most_of_its_memory() {
    let text = "state int; start 1; goal 0; n -> 2 * n | 2 * n + 1";
    let result = Folder::with(&[("a.space", text)])
        .json("run a.space --strategy bfs --threads 1 --memory-limit 75M --engine interpreter");
    // A state takes 8 bytes in the log, and a little more in the table.
    assert!(result["stats"]["stored"].as_u64() > Some(1_700_000), "{result}");
}

#[test]
fn a_constraint_that_is_an_error_for_some_values_is_reported_by_every_strategy() {
    let state = "state { a: 0..5, b: 0..5 }\n";
    for rest in ["constraint a // b == 9", "constraint a > 3\nconstraint [1, 2, 3, 4, 5][b] == a\nmaximize = b"] {
        let folder = Folder::with(&[("a.space", &format!("{state}{rest}"))]);
        for strategy in ["auto", "backtrack"] {
            let ran = folder.run(&format!("run a.space --strategy {strategy}"));
            assert!(ran.err.starts_with("error"), "{strategy}: {}{}", ran.out, ran.err);
        }
    }
    let guarded = format!("{state}constraint b > 0 and a // b == 5");
    assert_eq!(result(&guarded, "backtrack", &Inputs::default())["best"], json!({ "a": 5, "b": 1 }));
}
