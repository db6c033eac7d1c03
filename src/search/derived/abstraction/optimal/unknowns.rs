//! How the estimates of one transition system, and the costs that those need, are put as unknowns of a linear program.

use itertools::Itertools;
use smallvec::{SmallVec, smallvec};

use super::pdhg::{LinearProgram, Term};
use super::system::{LabelGroup, TransitionSystem};

pub type Sum = SmallVec<[Term; 2]>;

/// No estimate, and no price, is further from 0 than this many times the greatest cost.
const REACH: f64 = 256.0;

pub enum Unknowns {
    /// One for each state, in order.
    Table { first: u32 },
    /// The system is a counter, and its estimate is a price times an amount, plus an offset. The price is the Lagrange
    /// multiplier of a budget or a quota. Far fewer steps find it than would fill a table.
    Price { price: u32, offset: u32, amounts: Vec<f32> },
}

impl Unknowns {
    /// Adds the unknowns, and the constraint that no goal has an estimate above 0.
    pub fn new(system: &TransitionSystem, linear: &mut LinearProgram) -> Self {
        let goals = 0..system.projection.goals.len();
        let Some(amounts) = system.amounts.clone() else {
            let most = |state| if goals.contains(&state) { 0.0 } else { REACH };
            let all = (0..system.ranks.len()).map(|state| linear.add_unknown(-REACH, most(state))).collect_vec();
            return Self::Table { first: all.first().copied().unwrap_or(0) };
        };
        let [price, offset] = [(); 2].map(|()| linear.add_unknown(-REACH, REACH));
        extremes(amounts[goals].iter().copied()).for_each(|it| linear.add_row([(price, it), (offset, 1.0)], 0.0));
        Self::Price { price, offset, amounts }
    }

    pub fn estimate(&self, state: u32) -> Sum {
        match self {
            Self::Table { first } => smallvec![(first + state, 1.0)],
            Self::Price { price, offset, amounts } => smallvec![(*price, amounts[state as usize]), (*offset, 1.0)],
        }
    }

    /// What some operators must cost, so that none of their transitions lowers the estimate by more.
    pub fn cost(&self, group: &LabelGroup, linear: &mut LinearProgram) -> Sum {
        let transitions = group.transitions.iter();
        let falls: Vec<Sum> = match self {
            Self::Table { first } => {
                transitions.map(|&(source, target)| smallvec![(first + source, 1.0), (first + target, -1.0)]).collect()
            }
            Self::Price { price, amounts, .. } => {
                let falls = transitions.map(|&(source, target)| amounts[source as usize] - amounts[target as usize]);
                extremes(falls).map(|fall| smallvec![(*price, fall)]).collect()
            }
        };
        if falls.is_empty() || falls.len() == 1 && !group.loops {
            return falls.into_iter().flatten().collect();
        }
        let cost = linear.add_unknown(if group.loops { 0.0 } else { f64::NEG_INFINITY }, f64::INFINITY);
        falls.into_iter().for_each(|fall| linear.add_row(fall.into_iter().chain([(cost, -1.0)]), 0.0));
        smallvec![(cost, 1.0)]
    }
}

/// The least and the greatest, if they differ. A linear constraint that holds for them holds for all.
fn extremes(numbers: impl Iterator<Item = f32>) -> impl Iterator<Item = f32> {
    numbers.minmax().into_option().into_iter().flat_map(<[f32; 2]>::from).dedup()
}
