//! One problem may be written in many ways, and what is derived must not depend on the one that a planner would like.

use serde_json::Value as Json;

use super::{assert_proved, has_note};
use crate::support::command::Folder;

/// The answer must be that of a blind search, and a real path under any strategy.
fn solved(text: &str) -> Json {
    let folder = Folder::with(&[("p.space", text)]);
    let cost = folder.json("run p.space --strategy ucs")["cost"].clone();
    assert_proved(&folder.json("run p.space --heuristic derived"), cost.clone());
    let result = folder.json("run p.space --strategy astar --heuristic derived");
    assert_proved(&result, cost);
    assert_eq!(folder.run("run p.space --strategy any --format json --output any.json").code, 0);
    assert_eq!(folder.run("verify p.space any.json").code, 0);
    result
}

#[test]
fn a_board_that_is_searched_becomes_the_positions_of_its_pieces() {
    let result = solved(
        "type I = 0..3
         state { board: array[I] of array[I] of 0..3 }
         start { board: [[1, 2, 0, 0], [3, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]] }
         goal when board[3][3] == 1 and board[3][0] == 2 and board[0][3] == 3
         fn find(robot: int): (int, int) {
           for r in I { for c in I { if board[r][c] == robot { return (r, c) } } }
           return (0, 0)
         }
         operator step(robot in 1..3, (dr, dc) in [(0, 1), (1, 0), (0, -1), (-1, 0)]) {
           let (r, c) = find(robot)
           require r + dr in I and c + dc in I and board[r + dr][c + dc] == 0
           board[r][c] = 0
           board[r + dr][c + dc] = robot
         }",
    );
    assert!(has_note(&result, "derived a task of 3 variables"), "{result}");
}

#[test]
fn a_route_and_a_count_of_moves_are_kept_only_as_far_as_they_are_read() {
    let result = solved(
        "fn km(a: int, b: int) = (7 * a + 7 * b + a * b) % 13 + 1
         state { route: list[8] of 0..7, moves: int }
         start { route: [0], moves: 0 }
         goal when len(route) == 8
         operator visit(town in 0..7) when town not in route cost km(last(route), town) { route += [town]; moves += 1 }",
    );
    assert!(has_note(&result, "derived a task of 10 variables"), "{result}");
    assert_eq!(result["path"][7]["state"]["moves"], 7);
}

#[test]
fn a_cost_that_reads_a_sum_is_followed_exactly() {
    let result = solved(
        "fn hours(job: int) = job * 5 % 7 + 1
         state { done: set of 0..11 }
         start { done: {} }
         goal when len(done) == 12
         operator run(job in 0..11) when job not in done cost max(0, sum(hours(it) for it in done) - 2 * job) {
           done += {job}
         }",
    );
    assert!(has_note(&result, "derived a task of 13 variables"), "{result}");
}

#[test]
fn more_fuel_is_never_worse() {
    let result = solved(
        "fn km(a: int, b: int) = (a + b + a * b) % 7 + 1
         state { at: 0..7, fuel: 0..12, seen: set of 0..7 }
         start { at: 0, fuel: 12, seen: {0} }
         goal when len(seen) == 8
         operator drive(to in 0..7) when to != at and km(at, to) <= fuel cost km(at, to) {
           fuel -= km(at, to)
           at = to
           seen += {to}
         }
         operator refuel when at == 0 and fuel < 12 { fuel = 12 }",
    );
    assert!(has_note(&result, "dominance in 1 resource"), "{result}");
}

fn pancakes(items: &str, goal: &str) -> Json {
    let text = format!(
        "state {{ row: array[0..7] of 0..7 }}
         start {{ row: {items} }}
         goal when {goal}
         fn is_sorted(): bool {{
           let before = 0
           for item in row {{
             if item < before {{ return false }}
             before = item
           }}
           return true
         }}
         operator flip(k in 2..8) {{ row = reversed(row[0..<k]) + row[k..] }}"
    );
    solved(&text)
}

#[test]
fn a_goal_that_relates_the_items_guides_as_one_that_names_them_does() {
    for (items, sorted) in
        [("[3, 7, 1, 5, 0, 6, 2, 4]", "list(0..7)"), ("[3, 1, 0, 2, 1, 3, 0, 2]", "[0, 0, 1, 1, 2, 2, 3, 3]")]
    {
        let plain = pancakes(items, &format!("row == {sorted}"));
        for goal in [
            "list(row) == sorted(row)",
            "is_sorted()",
            "count(row[i] > row[j] for i in 0..7 for j in i..7) == 0",
            "max(row[i] - row[i + 1] for i in 0..6) <= 0",
        ] {
            let result = pancakes(items, goal);
            assert!(has_note(&result, "derived a task of 8 variables"), "{goal}: {result}");
            let [own, usual] = [&result, &plain].map(|it| it["stats"]["expanded"].as_u64().unwrap());
            assert!(own <= 3 * usual, "{goal}: {own} expanded, against {usual}");
        }
    }
}

#[test]
fn a_list_that_is_only_searched_needs_no_order() {
    let result = solved(
        "fn km(a: int, b: int) = (7 * a + 7 * b + a * b) % 13 + 1
         state { route: list[8] of 0..7 }
         start { route: [0] }
         goal when sorted(route) == list(0..7)
         operator visit(town in 0..7) when all(it != town for it in route) cost km(route[0], town) {
           route = [town] + route
         }",
    );
    assert!(has_note(&result, "derived a task of 10 variables"), "{result}");
}
