//! The cheapest trees in an explicit graph, by Knuth's generalisation of Dijkstra's algorithm.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::adapter;
use super::subproblems::{ROOT, Rule, Rules, Subproblems};
use crate::limits::{Halt, Limit, Watch};
use crate::search::store::{AdjacencyLists, StateId};
use crate::search::{Choice, Conclusion, Cost, Mark, Optimal, Run, Solution};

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

    /// Tells the observer what has become of a subproblem that was expanded.
    pub fn trace(self, run: &mut Run, subproblems: &Subproblems, id: StateId) -> Result<(), Halt> {
        let Self { cost, is_partial, rule } = self;
        let mark =
            |rule| if is_partial { Mark::Revised { rule, cost } } else { Mark::Solved { rule, cost: Some(cost) } };
        match rule {
            Some(choice) => subproblems.mark_rule(run, (id, choice), 0, mark),
            None => subproblems.mark(run, id, 0, Mark::Unsolvable),
        }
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

/// Reports the root's tree and, if more are asked for, the next cheapest. `best` bounds every cost from below.
pub fn conclude(
    run: &mut Run,
    subproblems: &mut Subproblems,
    best: &[Best],
    optimal: Optimal,
) -> Result<Conclusion, Halt> {
    if !keep(run, subproblems, best)? {
        return Ok(Conclusion::Unsolvable(optimal));
    }
    if run.options.solutions.is_some() {
        adapter::cheapest_trees(run, &|state| subproblems.table.find(state).map(|id| best[id.index()].cost))?;
    }
    Ok(Conclusion::Solved(optimal))
}

/// Makes the root's tree the solution, if it has one.
pub fn keep(run: &mut Run, subproblems: &mut Subproblems, best: &[Best]) -> Result<bool, Halt> {
    let exists = best[ROOT.index()].exists();
    if exists {
        run.solutions = vec![Solution::Tree(subproblems.tree(run, |id| best[id.index()].rule)?)];
    }
    Ok(exists)
}

/// A search for the cheapest tree that can take turns with another.
pub trait Stepwise {
    /// Goes on to its conclusion, or until what it keeps has outgrown `room`.
    fn advance(&mut self, run: &mut Run, room: usize) -> Result<Option<Conclusion>, Halt>;

    /// Reports the cheapest whole tree among the rules seen so far.
    fn salvage(&mut self, run: &mut Run) -> Result<(), Halt>;

    /// As [`advance`](Self::advance), but a limit leaves the best tree so far.
    fn take_turn(&mut self, run: &mut Run, room: usize) -> Result<Option<Conclusion>, Halt> {
        let result = self.advance(run, room);
        if matches!(result, Err(Halt::Limit(_))) && run.solutions.is_empty() {
            // If even this runs out, the first limit is still the one to report.
            let _ = run.watch.with_grace(|| self.salvage(run));
        }
        result
    }

    fn finish(&mut self, run: &mut Run) -> Result<Conclusion, Halt> {
        Ok(self.take_turn(run, usize::MAX)?.unwrap_or(Conclusion::GaveUp))
    }
}
