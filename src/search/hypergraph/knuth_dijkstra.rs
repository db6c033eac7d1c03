//! The cheapest solution of every state, worked back from the ends by Knuth's generalisation (1977) of Dijkstra's
//! algorithm. Where every rule has one part, it is Dijkstra's algorithm against the edges.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Rule, Rules};
use crate::limits::{Limit, Watch};
use crate::search::store::{AdjacencyLists, StateId};
use crate::search::{Choice, Cost};

/// The cheapest tree known for a subproblem.
#[derive(Clone, Copy, PartialEq)]
pub struct Best {
    pub cost: Cost,
    /// Whether the tree has leaves that are not terminal, whose cost is only an estimate.
    pub is_partial: bool,
    pub rule: Option<Choice>,
}

impl Best {
    pub const NONE: Self = Self { cost: Cost::INFINITY, is_partial: false, rule: None };
    pub const TERMINAL: Self = Self { cost: 0.0, ..Self::NONE };

    /// The tree that a rule makes of the best trees of its parts.
    #[inline]
    pub fn by(rule: &Rule, rules: &Rules, best: &[Self]) -> Self {
        let mut tree = Self { cost: rule.cost + 0.0, is_partial: false, rule: Some(rule.choice()) };
        for part in rules.parts_of(rule).iter().map(|part| &best[part.index()]) {
            if !part.exists() {
                return Self::NONE;
            }
            tree.cost += part.cost;
            tree.is_partial |= part.is_partial;
        }
        // A cost that overflows must not pass for that of no tree at all.
        Self { cost: tree.cost.min(Cost::MAX), ..tree }
    }

    #[inline]
    pub fn exists(self) -> bool {
        self.cost < Cost::INFINITY
    }

    /// Takes the offer if it is strictly better, so that no tree comes to contain itself.
    #[inline]
    pub fn improve(&mut self, offer: Self) -> bool {
        let is_better = offer.rank() < self.rank();
        if is_better {
            *self = offer;
        }
        is_better
    }

    /// Costs are never negative, so their bits are in the same order.
    #[inline]
    fn rank(self) -> (u64, bool) {
        (self.cost.to_bits(), self.is_partial)
    }
}

/// Improves the trees in `best` by the rules until none can be. The cheapest unsettled tree is final, and a rule is
/// applied once all its parts are.
pub fn settle(rules: &Rules, best: &mut [Best], watch: &Watch) -> Result<(), Limit> {
    let uses = AdjacencyLists::new(best.len(), watch, || {
        let numbered = rules.list.iter().enumerate();
        numbered.flat_map(|(number, rule)| rules.parts_of(rule).iter().map(move |&part| (part, number as u32)))
    })?;
    let mut unsettled_parts: Vec<_> = rules.list.iter().map(|rule| rule.parts.len() as u32).collect();
    for rule in rules.list.iter().filter(|rule| rule.parts.is_empty()) {
        let offer = Best::by(rule, rules, best);
        best[rule.head.index()].improve(offer);
    }
    let seeds = (0..).map(StateId).zip(&*best).filter(|&(id, tree)| tree.exists() && !uses.of(id).is_empty());
    let mut queue: BinaryHeap<_> = seeds.map(|(id, tree)| Reverse((tree.rank(), id))).collect();
    while let Some(Reverse((rank, id))) = queue.pop() {
        watch.poll()?;
        if rank != best[id.index()].rank() {
            continue;
        }
        for &number in uses.of(id) {
            let rule = &rules.list[number as usize];
            let unsettled = &mut unsettled_parts[number as usize];
            *unsettled -= 1;
            if *unsettled == 0 {
                let offer = Best::by(rule, rules, best);
                if best[rule.head.index()].improve(offer) {
                    queue.push(Reverse((offer.rank(), rule.head)));
                }
            }
        }
    }
    Ok(())
}
