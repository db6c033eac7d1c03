//! Random programs whose tests relate many variables, each written in one of the ways that people do. `COST` stands for the
//! cost of a rule.

use super::puzzles::{numbers, pick, shuffled};
use crate::search::derived::Rng;

pub const KINDS: [fn(&mut Rng) -> String; 3] = [row, row, history];

/// Some fail for a value of 0 or at the end of the row, where an earlier round may have left the loop.
const FUNCTIONS: &str = "
    fn early(): bool {
      for i in 1..4 { if row[i - 1] > row[i] { return false } }
      return true
    }
    fn found(): bool {
      for i in 0..3 { if row[i] == 0 or 6 // row[i] < row[i + 1] { return true } }
      return false
    }
    fn carried(): bool {
      let before = 0
      for item in row {
        if item < before { return false }
        before = item
      }
      return true
    }
    fn flagged(): bool {
      let fine = true
      for i in 0..3 { if row[i] < row[i + 1] { fine = false; break } }
      return fine
    }
    fn rising(past: int): int {
      let i = 0
      let total = 1
      while i < past {
        if row[i] > row[i + 1] { break }
        total += row[i]
        i += 1
        if row[i] == row[0] + 2 { return 10 + i }
      }
      return i + total % 2
    }
    fn passed(): bool {
      for i in 0..3 {
        if row[i] == 0 { continue }
        if row[i] > row[i + 1] { return false }
      }
      return true
    }
    fn peaks(): list of int {
      let places: list of int = [0][0..<row[0] % 2]
      for i in 1..3 { if row[i] > max(row[i - 1], row[i + 1]) { places += [i] } }
      return places
    }
    fn skipped(): bool {
      let i = 0
      if row[0] != row[4] {
        while i <= 3 {
          i += 1
          if row[i - 1] == 0 { continue }
          if 4 // row[i - 1] < row[i] { return false }
        }
      }
      return i != 1
    }";

const TRUTHS: [&str; 29] = [
    "passed()",
    "peaks() == []",
    "peaks() == [0, 2]",
    "set([row[0..<row[4] % 3], row[2..2], row[3..3]]) == {[1], [2]}",
    "sorted([row[0..1], row[2..<2 + row[4] % 2]]) != [[], [1, 2]]",
    "early()",
    "not early()",
    "found()",
    "not found()",
    "carried()",
    "flagged()",
    "rising(4) >= 4",
    "rising(3) == 3",
    "rising(2) < 10",
    "skipped()",
    "list(row) == sorted(row)",
    "reversed(sorted(row[1..])) != row[1..]",
    "sorted(row[0..2]) == [0, 1, 3]",
    "sorted(row[2..]) != [1, 1, 2]",
    "len(set(row[0..2])) == 3",
    "4 != len({row[i] + i % 2 for i in 0..3})",
    "count(row[i] > row[j] for i in 0..4 for j in i + 2..4) == 0",
    "count(row[i] != row[i + 1] for i in 0..3) == 4",
    "sum(6 // row[i] - row[i + 1] for i in 0..1 if row[i] > 0) > -1",
    "max(abs(row[i] - row[i + 1]) for i in 0..3) <= 1",
    "min(row[i] + row[4 - i] for i in 0..2) != 0",
    "max(row[0..1]) <= min(row[2..])",
    "min(row[0..2]) < max(row[3..])",
    "if row[0] < row[1] then row[2] == row[3] else false",
];

/// The rules may or may not keep the multiset of the items.
fn row(rng: &mut Rng) -> String {
    let start = if pick(rng, &["repeats", ""]).is_empty() { shuffled(rng, 0..5) } else { numbers(rng, 5, 4) };
    let [goal, guard, constraint] = [(); 3].map(|()| pick(rng, &TRUTHS));
    format!(
        "state {{ row: array[0..4] of 0..4 }}
         start {{ row: {start:?} }}
         {FUNCTIONS}
         goal when {goal}
         {}
         operator flip(k in 2..5) cost COST {{ row = reversed(row[0..<k]) + row[k..] }}
         operator other when {guard} cost COST {{ {} }}",
        pick(rng, &["", "", "constraint CLAIM"]).replace("CLAIM", constraint),
        pick(rng, &["row[1], row[4] = row[4], row[1]", "row = row[1..] + [row[0]]", "row[0] = row[1]", "row[2] = 1"]),
    )
}

/// A list that grows at either end, and of which only the members may matter.
fn history(rng: &mut Rng) -> String {
    format!(
        "state {{ route: list[4] of 0..3 }}
         start {{ route: {:?} }}
         goal when {}
         operator visit({}) when len(route) < 3 + {} and {} cost COST {{ route = {} }}",
        numbers(rng, 1, 4),
        pick(rng, &["sorted(route) == [0, 1, 3]", "max(it for it in route) == 3 and route[0] < last(route)"]),
        pick(rng, &["to in 0..3", "from in route, to in [(from + 1) % 4, (from + 3) % 4]"]),
        pick(rng, &["0", "1"]),
        pick(
            rng,
            &["all(it != to for it in route)", "any(it < to for it in route)", "count(it == to for it in route) < 2"]
        ),
        pick(
            rng,
            &[
                "route + [to]",
                "[to] + route",
                "([to, 1] + route)[0..len(route)]",
                "if len(route) == 1 then [to, 2] + route else route + [to]"
            ]
        ),
    )
}
