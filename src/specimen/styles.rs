//! Random programs in the styles that the translation rewrites. `COST` stands for the cost of a rule.

use rand::RngExt;

use super::puzzles::{numbers, pick, shuffled};
use crate::search::derived::Rng;

pub const KINDS: [fn(&mut Rng) -> String; 8] = [searched_board, route, tubes, schedule, errands, sliding, records, arm];

/// Those whose states are made of several like parts.
pub const OF_PARTS: [fn(&mut Rng) -> String; 2] = [tubes, crews];

/// A piece is found by searching the board. It may be missing, doubled or destroyed, and is then no token.
fn searched_board(rng: &mut Rng) -> String {
    let pieces = [1, 2, rng.random_range(2..5), 3].into_iter().skip(usize::from(rng.random_ratio(1, 8)));
    format!(
        "state {{ board: array[0..9] of 0..4 }}
         start {{ board: {:?} }}
         goal when {}
         fn find(piece: int): 0..9 {{
           for at in 0..9 {{ if board[at] == piece {{ return at }} }}
           return 0
         }}
         operator step(piece in 1..2, by in [-1, 1, 3]) cost COST {{
           let at = find(piece)
           require at + by in 0..9 and {}
           {}
         }}",
        shuffled(rng, pieces.chain([0; 7]).take(10)),
        pick(
            rng,
            &["board[9] == 1 and board[0] == 2", "3 not in board", "board[4] in [1, 3]", "find(1) > find(2) + 4"]
        ),
        pick(rng, &["board[at + by] == 0", "board[at + by] in [0, 3]", "board[at + by] != 4"]),
        pick(rng, &["board[at], board[at + by] = 0, piece", "board[at], board[at + by] = board[at + by], board[at]"]),
    )
}

/// The state holds its own history, of which the rules may read little.
fn route(rng: &mut Rng) -> String {
    format!(
        "const km = {:?}
         state {{ route: list[5] of 0..3, moves: {} }}
         start {{ route: [{}], moves: 0 }}
         goal when {}
         operator visit(to in 0..3) when {} and len(route) < 5 cost COST * km[{}][to] {{ route += [to]; moves += 1 }}
         operator home when len(route) == 4 cost COST {{ route += [route[0]] }}",
        [(); 4].map(|()| numbers(rng, 4, 9)),
        pick(rng, &["0..9", "int"]),
        rng.random_range(0..4),
        pick(rng, &["len(route) == 5", "all(it in route for it in 0..3)", "set(route) == {0, 1, 2} and moves > 1"]),
        pick(rng, &["to not in route", "to != last(route)", "to not in route[1..]"]),
        pick(rng, &["last(route)", "route[len(route) - 1]"]),
    )
}

/// Like lists, of which some begin empty.
fn tubes(rng: &mut Rng) -> String {
    let balls = shuffled(rng, [0, 0, 1, 1]);
    format!(
        "state {{ tubes: array[0..3] of list[2] of 0..1 }}
         start {{ tubes: [{:?}, [], {:?}, []] }}
         goal when {}
         operator pour(a in 0..3, b in 0..3) when a != b and len(tubes[a]) > 0 and len(tubes[b]) < 2 cost COST {{
           let [..rest, ball] = tubes[a]
           require {}
           tubes[a] = rest
           tubes[b] += [ball]
         }}",
        &balls[..2],
        &balls[2..],
        pick(
            rng,
            &[
                "all(it in [[], [0, 0], [1, 1]] for it in tubes)",
                "all(len(it) == 1 for it in tubes)",
                "tubes[3] == [1, 0]"
            ]
        ),
        pick(rng, &["len(tubes[b]) == 0 or last(tubes[b]) == ball", "true"]),
    )
}

/// Costs, tests and goals that read a sum.
fn schedule(rng: &mut Rng) -> String {
    format!(
        "const hours = {:?}
         state {{ done: set of 0..5 }}
         start {{ done: set({:?}) }}
         fn clock() {{
           let total = 0
           for job in 0..5 {{ if job in done {{ total += 2 * hours[job] }} }}
           return total
         }}
         goal when {}
         operator run(job in 0..5) when job not in done and {} cost COST * {} {{ done += {{job}} }}
         operator undo(job in done) when job % 2 == 0 cost COST {{ done = done - {{job}} + {{(job + 3) % 6}} }}",
        numbers(rng, 6, 5).iter().map(|&hours| hours as i64 - 1).collect::<Vec<_>>(),
        numbers(rng, 1, 6),
        pick(rng, &["len(done) == 6", "clock() >= 8", "len(done) >= 4 and 1 in done"]),
        pick(rng, &["true", "9 - clock() > hours[job]", "len(done) % 3 != job"]),
        pick(
            rng,
            &[
                "max(0, clock() - job)",
                "len(done)",
                "abs(3 - clock())",
                "sum(0.3 * it for it in 0..5 if it not in done)"
            ]
        ),
    )
}

/// A level of which more may be better, or less, or neither.
fn errands(rng: &mut Rng) -> String {
    format!(
        "const km = {:?}
         state {{ at: 0..3, level: 0..7, done: set of 0..3 }}
         start {{ at: 0, level: {}, done: {{}} }}
         goal when len(done) == 4 and {}
         operator go(to in 0..3) when to != at and {}; at = to; done += {{to}} }}
         operator rest when at == 1 and level != 6 cost COST * {} {{ level = {} }}",
        [(); 4].map(|()| numbers(rng, 4, 4)),
        rng.random_range(0..8),
        pick(rng, &["true", "true", "level >= 2", "level == 3"]),
        pick(
            rng,
            &[
                "level >= km[at][to] cost COST { level -= km[at][to]",
                "level + km[at][to] <= 7 cost COST * level { level += km[at][to]"
            ]
        ),
        pick(rng, &["1", "1", "(7 - level)", "level"]),
        pick(rng, &["6", "max(level, 6)", "min(level, 1)"]),
    )
}

/// Loops whose conditions read many variables, in a rule and in the goal.
fn sliding(rng: &mut Rng) -> String {
    format!(
        "const walls = {:?}
         state {{ at: array[0..2] of 0..6 }}
         start {{ at: {:?} }}
         fn is_free(place: int) = place in 0..6 and place not in walls and place not in at
         fn run(): int {{
           let length = 0
           while at[0] + length in at {{ length += 1 }}
           return length
         }}
         goal when {}
         operator slide(piece in 0..2, by in [-2, 1, 3]) cost COST {{
           while is_free(at[piece] + by) {{
             at[piece] += by
             {}
           }}
         }}",
        numbers(rng, 1, 7),
        &shuffled(rng, 0..7)[..3],
        pick(rng, &["at[0] == 3", "run() == 3", "run() == 2 and at[1] < 4"]),
        pick(rng, &["", "if at[piece] + 1 == at[0] { break }"]),
    )
}

/// Fields that no rule assigns, values that nothing tells apart, and a cost that is a product.
fn records(rng: &mut Rng) -> String {
    let weights = numbers(rng, 4, 4);
    format!(
        "state {{ at: 0..20, jobs: array[0..3] of {{ weight: 0..3, left: 0..2 }}, tags: array[0..1] of 0..5 }}
         start {{ at: 0, jobs: [{{ weight: it, left: 1 }} for it in {weights:?}], tags: {:?} }}
         goal when all(it.left == 0 for it in jobs) and {}
         operator work(job in 0..3) when jobs[job].left > 0 cost COST * {} {{
           jobs[job].left -= 1
           at = 5 * job
         }}
         operator swap when at > 5 cost COST {{ {} }}",
        numbers(rng, 2, 6),
        pick(rng, &["true", "tags[0] > 2", "tags[1] % 2 == 0"]),
        pick(rng, &["jobs[job].weight", "abs(at - 5 * job) * sum(0.5 * it.weight for it in jobs if it.left > 0)"]),
        pick(rng, &["tags = [tags[1], tags[0]]", "tags[0] = (tags[0] + 2) % 6", "jobs[0], jobs[1] = jobs[1], jobs[0]"]),
    )
}

/// A cost with a part that reads all the variables, and may be negative.
fn arm(rng: &mut Rng) -> String {
    let parts = [
        "abs(reach())",
        "reach() ^ 2",
        "sqrt(reach() * reach() + 0.5)",
        "max(reach(), -0.25)",
        "min(abs(reach()), 0.5)",
        "cos(reach())",
        "exp(reach()) / 3",
        "(abs(reach()) - 0.5)",
        "abs(pose[0] - pose[1] + pose[2])",
    ];
    format!(
        "state {{ pose: array[0..2] of -1..1 }}
         start {{ pose: [-1, 0, 1] }}
         goal when pose == [1, 1, 0]
         fn reach() = sum(sin(0.7 * pose[joint] + joint) - 0.5 for joint in 0..2)
         operator turn(joint in 0..2, by in [1, -1]) when pose[joint] + by in -1..1 cost 3 + {} + COST * {} {{
           pose[joint] += by
         }}",
        pick(rng, &parts),
        pick(rng, &parts),
    )
}

/// Three arrays tell of the same crews. Each crew has a job, for which it must be rested and in the right place.
fn crews(rng: &mut Rng) -> String {
    format!(
        "state {{ at: array[0..1] of 0..2, tired: array[0..1] of bool, left: array[0..1] of 0..2 }}
         start {{ at: {:?}, tired: [false, false], left: [2, 2] }}
         goal when all({} for it in 0..1)
         operator walk(crew in 0..1, to in 0..2) when abs(to - at[crew]) == 1 cost COST {{ at[crew] = to }}
         operator rest(crew in 0..1) when at[crew] == 0 cost COST {{ tired[crew] = false }}
         operator work(crew in 0..1) when left[crew] > 0 and not tired[crew] and at[crew] == {} cost COST {{
           left[crew] -= 1
           tired[{}] = true
         }}",
        numbers(rng, 2, 3),
        pick(
            rng,
            &["left[it] == 0", "left[it] == 0 and at[it] == 1", "left[it] == 0 or (left[it] == 1 and at[it] == 0)"]
        ),
        pick(rng, &["2", "crew + 1", "at[1 - crew]"]),
        pick(rng, &["crew", "crew", "1 - crew"]),
    )
}
