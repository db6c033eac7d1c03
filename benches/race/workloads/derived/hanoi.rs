//! Bidirectional search on four pegs, which does not tell the two spare pegs apart.

use serde::Deserialize;

use super::bidirectional::{DirectIndex, bidirectional};
use super::search::{Cost, Space};

const LOW_BITS: u32 = 0x5555_5555;

#[derive(Deserialize)]
pub struct Instance {
    discs: u32,
    pegs: u32,
}

pub fn solve(Instance { discs, pegs }: Instance) -> Cost {
    assert!(pegs == 4 && discs <= 16);
    let towers = Towers { discs: LOW_BITS >> (32 - 2 * discs) };
    bidirectional(&towers, &towers, 0, vec![3 * towers.discs], DirectIndex::new())
}

struct Towers {
    /// The lower bit of each disc.
    discs: u32,
}

impl Space for Towers {
    /// Two bits for each disc's peg, with the smallest disc lowest.
    type State = u32;

    fn successors(&self, state: u32, mut visit: impl FnMut(u32, Cost)) {
        let tops = [0, 1, 2, 3].map(|peg| {
            let differences = state ^ (peg * LOW_BITS);
            (!(differences | differences >> 1) & self.discs).trailing_zeros()
        });
        for (a, b) in [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)] {
            // Between two pegs, only the smaller of the top discs can move.
            if let Some(change) = ((a ^ b) as u32).checked_shl(tops[a].min(tops[b])) {
                let next = state ^ change;
                let spares_swapped = (next & LOW_BITS) << 1 | next >> 1 & LOW_BITS;
                visit(next.min(spares_swapped), 1);
            }
        }
    }
}
