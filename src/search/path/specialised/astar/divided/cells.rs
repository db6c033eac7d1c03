//! The parts of the open list within which nodes are taken by age alone.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::search::Cost;
use crate::search::distributed::Class;
use crate::search::path::general::{cost_of, exact_key, sort_key};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Cells {
    /// A cell has a single f and h. With no heuristic, or with moves that all cost the same, its nodes come in the order
    /// that they have on one thread, since the parents that give one f and h lie in one cell of each f.
    Single,
    /// A cell has a range of f of this width, as in Δ-stepping (Meyer and Sanders, 2003).
    Ranges(Cost),
}

impl Cells {
    /// No round number lies on the edge of a range, where rounding could put equal costs on both sides.
    const SHIFT: Cost = std::f64::consts::FRAC_1_PI;

    /// `floors` are evenly spaced samples of the least f. `keeps_order` is whether single cells would keep the order.
    pub fn suiting(floors: &[Cost], keeps_order: bool) -> Self {
        const RANGES_IN_SAMPLES: Cost = 16.0;
        let values = floors.iter().dedup().count();
        let has_large_cells = values <= if keeps_order { floors.len() * 3 / 4 } else { 4 };
        let width = (floors[floors.len() - 1] - floors[0]) / RANGES_IN_SAMPLES;
        if has_large_cells || !width.is_normal() { Self::Single } else { Self::Ranges(width) }
    }

    #[inline(always)]
    pub fn of(self, f: Cost, h: Cost) -> Class {
        match self {
            Self::Single => [sort_key(f), exact_key(h)],
            Self::Ranges(width) => [(f / width + Self::SHIFT) as i64, 0],
        }
    }

    /// No node of the cell has a lower f.
    pub fn floor(self, [f, _]: Class) -> Cost {
        match self {
            Self::Single => cost_of(f),
            Self::Ranges(width) => ((f as Cost - Self::SHIFT) * width).max(0.0),
        }
    }

    /// The h of a single cell.
    pub fn estimate([_, h]: Class) -> Cost {
        cost_of(h)
    }
}
