//! Which of two nodes comes first.

use std::cmp::Ordering;
use std::rc::Rc;

use super::{NodeId, SearchTree};
use crate::limits::Halt;
use crate::search::{Cost, Run, Ties};
use crate::value::Value;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    /// Nodes stay in the order in which they were generated.
    Blind,
    /// They stay in that order, but g + h is worked out for a bound.
    Bounded,
    /// The least g.
    Cost,
    /// The least h.
    Estimate,
    /// The least g + weight · h.
    Total { weight: Cost },
}

/// A node with all that decides its place; the least comes first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct OpenEntry {
    pub key: i64,
    estimate: i64,
    name: Option<Name>,
    age: u64,
    pub node: NodeId,
}

impl Order {
    pub const TOTAL: Self = Self::Total { weight: 1.0 };

    pub fn is_informed(self) -> bool {
        !matches!(self, Self::Blind | Self::Cost)
    }

    /// What it minimises.
    #[inline]
    pub fn measure(self, g: Cost, h: Cost) -> Cost {
        match self {
            Self::Blind | Self::Bounded => 0.0,
            Self::Cost => g,
            Self::Estimate => h,
            Self::Total { weight } => total(g, weight, h),
        }
    }

    /// What no solution costs less than, when this is the least measure on the open list.
    pub fn floor(self, least: Cost) -> Option<Cost> {
        matches!(self, Self::Cost | Self::Total { weight: ..=1.0 }).then_some(least)
    }

    pub fn rank(self, run: &mut Run, tree: &SearchTree, id: NodeId) -> Result<OpenEntry, Halt> {
        let node = &tree[id];
        let key = sort_key(self.measure(node.g, node.h));
        let first = OpenEntry { key, estimate: 0, name: None, age: node.serial, node: id };
        Ok(match run.options.ties {
            None if self != Self::Bounded => OpenEntry { estimate: exact_key(node.h), ..first },
            None | Some(Ties::First) => first,
            Some(Ties::Last) => OpenEntry { age: !node.serial, ..first },
            Some(Ties::Name) => {
                OpenEntry { name: Some(Name(run.problem.describe(tree.state(id))?.value.into())), ..first }
            }
        })
    }
}

/// A number that sorts as the [`rounded`] cost does.
#[inline(always)]
pub fn sort_key(cost: Cost) -> i64 {
    exact_key(rounded(cost))
}

/// The last bits are rounded off, so that 0.1 + 0.2 ties with 0.3; from where that would join whole numbers, they are
/// kept.
#[inline(always)]
pub fn rounded(cost: Cost) -> Cost {
    const NOISE: u64 = (1 << 16) - 1;
    if cost.abs() < (1u64 << 36) as Cost { Cost::from_bits((cost.to_bits() + NOISE / 2) & !NOISE) } else { cost }
}

/// The bits of the cost, with those of a negative one turned over so that it sorts rightly.
#[inline(always)]
pub fn exact_key(cost: Cost) -> i64 {
    turn_negative((cost + 0.0).to_bits() as i64)
}

#[inline(always)]
pub fn cost_of(key: i64) -> Cost {
    Cost::from_bits(turn_negative(key) as u64)
}

#[inline(always)]
fn turn_negative(bits: i64) -> i64 {
    bits ^ ((bits >> 63) & i64::MAX)
}

/// Names that are numbers go by their size, and come before the others.
#[derive(Clone, Debug, PartialEq)]
struct Name(Rc<Value>);

impl Name {
    fn size(&self) -> Cost {
        let Value::Str(name) = &*self.0 else { return Cost::INFINITY };
        name.parse().ok().filter(|size: &Cost| size.is_finite()).unwrap_or(Cost::INFINITY)
    }
}

impl Eq for Name {}

impl Ord for Name {
    fn cmp(&self, other: &Self) -> Ordering {
        self.size().total_cmp(&other.size()).then_with(|| self.0.order_by_name(&other.0))
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// No cost is below 0, so an estimate that is would only make a goal look cheaper than it is.
#[inline(always)]
pub fn total(g: Cost, weight: Cost, h: Cost) -> Cost {
    g + weight * if h > 0.0 { h } else { 0.0 }
}
