use arrayvec::ArrayVec;
use pathfinding::prelude::bfs;

/// Ore, clay and glass.
type Stock = [i16; 3];

/// Each price, and what it adds to the rate.
const PLANS: [(Stock, Stock); 4] =
    [([0; 3], [0; 3]), ([-4, 0, 0], [1, 0, 0]), ([-2, 0, 0], [0, 1, 0]), ([-3, -14, 0], [0, 0, 1])];

pub fn solve() -> u32 {
    super::steps(bfs(&([0; 3], [1, 0, 0]), minutes, |(stock, _)| stock[2] >= 22))
}

fn minutes(&(stock, rate): &(Stock, Stock)) -> ArrayVec<(Stock, Stock), 4> {
    let plus = |a: Stock, b: Stock| -> Stock { std::array::from_fn(|k| a[k] + b[k]) };
    let follow = |(price, gain)| {
        let paid = plus(stock, price);
        (paid[0] >= 0 && paid[1] >= 0).then(|| (plus(paid, rate), plus(rate, gain)))
    };
    PLANS.into_iter().filter_map(follow).collect()
}
