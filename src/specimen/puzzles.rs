//! Random programs of the kinds that derived methods are made for, which the general generator seldom writes.

use itertools::Itertools;
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use super::styles;
use crate::search::derived::Rng;

pub fn random(rng: &mut Rng) -> String {
    let kinds: [fn(&mut Rng) -> String; _] =
        [permutation, twisted_pieces, sliding_tokens, piles, transport, agents, lights, ferry, flow_shop, stops];
    of_kinds(&[&kinds[..], &styles::KINDS].concat(), rng)
}

pub fn of_kinds(kinds: &[fn(&mut Rng) -> String], rng: &mut Rng) -> String {
    let mut text = kinds.choose(rng).unwrap()(rng);
    let costs: &[&str] = [&["1"][..], &["1"], &["0.5"], &["0", "1", "3"], &["0.0", "0.1", "1.7"]].choose(rng).unwrap();
    while text.contains("COST") {
        text = text.replacen("COST", costs.choose(rng).unwrap(), 1);
    }
    text
}

pub fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices.choose(rng).unwrap()
}

pub fn shuffled(rng: &mut Rng, items: impl IntoIterator<Item = usize>) -> Vec<usize> {
    let mut items = items.into_iter().collect_vec();
    items.shuffle(rng);
    items
}

pub fn numbers(rng: &mut Rng, count: usize, below: usize) -> Vec<usize> {
    (0..count).map(|_| rng.random_range(0..below)).collect()
}

fn permutation(rng: &mut Rng) -> String {
    let size = rng.random_range(4..6);
    let rules = [
        "operator flip(k in 2..n) cost COST { p[0..<k] = reversed(p[0..<k]) }",
        "operator swap(i in 0..<n) cost COST { p[i], p[(i + 1) % n] = p[(i + 1) % n], p[i] }",
        "operator rotate cost COST { p = p[1..] + [p[0]] }",
        "operator cycle(i in 2..<n) cost COST { p[0], p[1], p[i] = p[1], p[i], p[0] }",
        "operator sort(i in 1..<n) when p[i] < p[i - 1] cost COST { p[i], p[i - 1] = p[i - 1], p[i] }",
        "operator home when p[0] != 0 cost COST * p[0] { p[0..p[0]] = reversed(p[0..p[0]]) }",
    ];
    let goals = [
        "p == sorted(p)",
        "p[0] == 0 and p[1] == 1",
        "all(p[(i + 1) % n] == (p[i] + 1) % n for i in 0..<n)",
        "p == list(0..<n) or p == reversed(list(0..<n))",
    ];
    let goal = pick(rng, &goals);
    let start = shuffled(rng, 0..size);
    let rules = rules.sample(rng, 2).join("\n");
    format!(
        "const n = {size}\nstate {{ p: permutation of 0..<n }}\nstart {{ p: {start:?} }}\ngoal when {goal}\n{rules}"
    )
}

fn twisted_pieces(rng: &mut Rng) -> String {
    let turn = |name| {
        let [a, b, c] = shuffled(rng, 0..4)[..3].try_into().unwrap();
        let twist = rng.random_range(0..2);
        format!(
            "operator {name} cost COST {{
               p[{a}], p[{b}], p[{c}] = p[{b}], p[{c}], p[{a}]
               t[{a}], t[{b}], t[{c}] = 1 - t[{b}], (t[{c}] + {twist}) % 2, t[{a}]
             }}"
        )
    };
    let rules = ["left", "right", "front"].map(turn).join("\n");
    format!(
        "state {{ p: permutation of 0..3, t: array[0..3] of 0..1 }}
         start {{ p: {:?}, t: {:?} }}
         goal when p == [0, 1, 2, 3] and t == [0, 0, 0, 0]
         {rules}",
        shuffled(rng, 0..4),
        numbers(rng, 4, 2)
    )
}

/// Some tokens may be alike, and there may be several blanks.
fn sliding_tokens(rng: &mut Rng) -> String {
    let tokens = *[[0, 1, 2, 3, 4], [0, 0, 1, 2, 3], [0, 1, 1, 2, 3], [0, 0, 1, 1, 2]].choose(rng).unwrap();
    let path = shuffled(rng, 0..5);
    let edges = path.iter().copied().tuple_windows().chain([(0, 1), (1, 2)]).flat_map(|(a, b)| [(a, b), (b, a)]);
    format!(
        "state {{ board: array[0..4] of 0..4 }}
         start {{ board: {:?} }}
         goal when {}
         operator slide((a, b) in {:?}) when board[a] != 0 and board[b] == 0 cost COST{} {{
           board[a], board[b] = 0, board[a]
         }}",
        shuffled(rng, tokens),
        pick(rng, &[&format!("board == {tokens:?}"), "board[0] == 1 and board[4] == 2", "index_of(board, 2) == 3"]),
        edges.skip(rng.random_range(0..2)).collect_vec(),
        pick(rng, &["", "", " * board[a]"]),
    )
}

fn piles(rng: &mut Rng) -> String {
    let cards = shuffled(rng, 0..3);
    let (first, second) = cards.split_at(rng.random_range(1..3));
    format!(
        "state {{ piles: array[0..2] of list[3] of 0..2 }}
         start {{ piles: [{first:?}, {second:?}, []] }}
         goal when {}
         operator move(a in 0..2, b in 0..2) when a != b and len(piles[a]) > 0 and {} cost COST {{
           piles[b] = piles[b] + [last(piles[a])]
           piles[a] = piles[a][0..<len(piles[a]) - 1]
         }}",
        pick(rng, &["piles[2] == [2, 1, 0]", "[0, 1, 2] in piles", "all(piles[i] == [i] for i in 0..2)"]),
        pick(
            rng,
            &[
                "len(piles[b]) < 3",
                "abs(a - b) == 1 and len(piles[b]) < 3",
                "len(piles[b]) < 3 and all(card > last(piles[a]) for card in piles[b])"
            ]
        ),
    )
}

/// The parcels are interchangeable. Fuel that is an `int` makes the task a relaxation.
fn transport(rng: &mut Rng) -> String {
    format!(
        "enum Where {{ At(0..2), Aboard }}
         state {{ truck: 0..2, fuel: {}, parcel: array[0..2] of Where }}
         start {{ truck: 0, fuel: {}, parcel: [At(town) for town in {:?}] }}
         goal when {}
         operator drive(to in 0..2) when to != truck and fuel > 0 cost COST {{
           truck = to
           fuel -= {}
         }}
         operator load(p in 0..2) when parcel[p] == At(truck) and count(it == Aboard for it in parcel) < {} cost COST {{
           parcel[p] = Aboard
         }}
         operator unload(p in 0..2) when parcel[p] == Aboard cost COST {{ parcel[p] = At(truck) }}",
        pick(rng, &["0..4", "0..4", "int"]),
        rng.random_range(2..5),
        numbers(rng, 3, 2),
        pick(rng, &["all(it == At(2) for it in parcel)", "count(it == At(2) for it in parcel) >= 2"]),
        rng.random_range(0..2),
        rng.random_range(1..4),
    )
}

fn agents(rng: &mut Rng) -> String {
    let mut squares = || shuffled(rng, 0..6)[..3].iter().map(|at| format!("({}, {})", at % 3, at / 3)).join(", ");
    let [start, goal] = [squares(), squares()];
    format!(
        "state {{ at: array[0..2] of (0..2, 0..1) }}
         start {{ at: [{start}] }}
         goal when {}
         constraint all(at[a] != at[b] for a in 0..2 for b in 0..<a)
         operator step(a in 0..2, (dx, dy) in [(0, 1), (1, 0), (0, -1), (-1, 0)])
           when at[a][0] + dx in 0..2 and at[a][1] + dy in 0..1 cost COST {{
           at[a] = (at[a][0] + dx, at[a][1] + dy)
         }}",
        pick(rng, &[&format!("at == [{goal}]"), &format!("set(at) == {{{goal}}}")]),
    )
}

/// The pairs are interchangeable, unless a rule or the goal singles one out. The cost has too many cases to be exact.
fn ferry(rng: &mut Rng) -> String {
    format!(
        "state {{ boat: 0..1, pairs: array[0..2] of {{ big: 0..1, small: 0..1 }}, wet: set of 0..2 }}
         start {{ boat: 0, pairs: [{{ big: 0, small: side }} for side in {:?}], wet: {{}} }}
         goal when {}
         constraint {}
         operator cross(p in 0..2, both in [false, true]) when pairs[p].big == boat and (not both or pairs[p].small == boat)
           cost COST * (1 + sum(q.small + 2 * q.big for q in pairs)){} {{
           boat = 1 - boat
           pairs[p].big = boat
           if both {{ pairs[p].small = boat }} else {{ wet += {{{}}} }}
         }}
         operator drift cost 1 + len(wet) {{ boat = 1 - boat }}",
        numbers(rng, 3, 2),
        pick(rng, &["all(p.small == 1 for p in pairs)", "count(p.big == 1 for p in pairs) == 2", "pairs[1].small == 1"]),
        pick(rng, &["true", "len(wet) < 3", "all(p.small >= p.big or any(q.big == 0 for q in pairs) for p in pairs)"]),
        pick(rng, &["", "", "", " + p"]),
        pick(rng, &["p", "p", "p", "0"]),
    )
}

/// Two coordinates that are only ever set together.
fn stops(rng: &mut Rng) -> String {
    format!(
        "const stop = {:?}
         state {{ x: 0..5, y: 0..5, seen: set of 0..3 }}
         start {{ x: 5, y: {}, seen: {{}} }}
         goal when len(seen) == 4{}
         operator visit(i in 0..3) when {} cost COST * (abs(x - stop[i][0]) + abs(y - stop[i][1])) {{
           x, y = stop[i][0], stop[i][1]
           seen += {{i}}
         }}",
        numbers(rng, 4, 6).into_iter().zip(numbers(rng, 4, 6)).collect_vec(),
        rng.random_range(0..6),
        pick(rng, &["", " and x >= y"]),
        pick(rng, &["i not in seen", "x != stop[i][0]", "y > 0 or i == 0", "x + y != 4"]),
    )
}

/// A move costs what it adds to the greatest of some clocks, or takes from the least.
fn flow_shop(rng: &mut Rng) -> String {
    let costs = [
        "max(first + a[j], second) + b[j] - second",
        "2 * max(max(first, second), a[j]) + b[j] - first - second",
        "a[j] + second - min(first + b[j], second)",
        "min(first, second) + a[j] + 9 - max(first, 2)",
    ];
    format!(
        "const a = {:?}
         const b = {:?}
         state {{ done: set of 0..2, first: 0..9, second: 0..12 }}
         start {{ done: {{}}, first: 0, second: 1 }}
         goal when len(done) == 3
         operator run(j in 0..2) when j not in done cost {} {{
           first += a[j]
           second = max(first, second) + b[j]
           done += {{j}}
         }}",
        numbers(rng, 3, 3),
        numbers(rng, 3, 3),
        pick(rng, &costs),
    )
}

/// Effects, costs and tests that read several variables.
fn lights(rng: &mut Rng) -> String {
    let rules = [
        "operator press(i in 0..4) cost COST { lit = (lit + {i, (i + 1) % 5}) - (lit & {i, (i + 1) % 5}) }",
        "operator spread cost COST { lit = {(i + level) % 5 for i in lit} + {0} }",
        "operator count_up cost COST + len(lit) { level = len(lit) % 4 }",
        "operator dim(i in lit) when sum(lit) > level cost COST { lit = lit - {i} }",
        "operator skip cost COST {\n while level in lit and level < 3 { level += 1 }\n lit = lit + {level}\n}",
        "operator copy(i in 1..4) cost COST { if i - 1 in lit { lit = lit + {i} } else { level = (level + i) % 4 } }",
    ];
    format!(
        "state {{ lit: set of 0..4, level: 0..3 }}\nstart {{ lit: set({:?}), level: 1 }}\ngoal when {}\n{}",
        numbers(rng, 2, 5),
        pick(rng, &["len(lit) == 5", "len(lit) == 0", "sum(lit) == 7 and level == 2", "level == 3 or lit == {1, 4}"]),
        rules.sample(rng, 3).join("\n"),
    )
}
