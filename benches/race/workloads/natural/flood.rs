use pathfinding::prelude::bfs;

const SIDE: usize = 11;

pub fn solve() -> u32 {
    let cells = |test: &dyn Fn(usize) -> bool| (0..SIDE * SIDE).filter(|&c| test(c)).map(|c| 1_u128 << c).sum::<u128>();
    let colours: [_; 7] =
        std::array::from_fn(|colour| cells(&|c| (c * c * 7 + c / SIDE * 5 + c * c * c % 11) % 7 == colour));
    let [has_left, has_right] = [0, SIDE - 1].map(|edge| cells(&|c| c % SIDE != edge));
    let beside = |set: u128| (set & has_left) >> 1 | (set & has_right) << 1 | set >> SIDE | set << SIDE;
    let fill = |mut region: u128, colour: u128| {
        while beside(region) & colour & !region != 0 {
            region |= beside(region) & colour;
        }
        region
    };
    super::steps(bfs(&1, |&region| colours.map(|colour| fill(region, colour)), |&region| region.count_ones() >= 58))
}
