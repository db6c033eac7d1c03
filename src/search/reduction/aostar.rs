//! AO* (Nilsson, 1980): expand a tip of the most promising partial tree, revise the costs, and repeat until that tree is
//! whole.
//!
//! Costs are revised by Knuth's algorithm, which cycles cannot trap. To revise after every expansion would be quadratic,
//! so a large graph grows by half between revisions, through the trees that are nearest to the best.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::cheapest_tree::{ResumableSearch, conclude, keep};
use super::subproblems::{ROOT, Subproblems, all};
use crate::limits::Halt;
use crate::search::hypergraph::{Best, Rules, settle};
use crate::search::store::StateId;
use crate::search::{Conclusion, Cost, Event, Mark, Run};

pub fn aostar(run: &mut Run) -> Result<Conclusion, Halt> {
    AoStar::new(run)?.finish(run)
}

/// Up to this many parts of rules, the search is the textbook's, step by step.
const SMALL_GRAPH: usize = 512;

pub struct AoStar {
    subproblems: Subproblems,
    nodes: Vec<Node>,
    best: Vec<Best>,
    rules: Rules,
}

enum Node {
    Leaf(Best),
    Expanded(Range<usize>),
}

/// How far the best tree through a subproblem is from the best of all.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Distance {
    /// The bits of a cost.
    excess: u64,
    /// How often the way down leaves the most promising rule.
    detours: u32,
}

impl ResumableSearch for AoStar {
    fn advance(&mut self, run: &mut Run, room: usize) -> Result<Option<Conclusion>, Halt> {
        while self.best[ROOT.index()].is_partial {
            run.bound = Some(self.best[ROOT.index()].cost);
            let size = self.rules.parts.len();
            if size > room {
                return Ok(None);
            }
            self.grow(run, if size < SMALL_GRAPH { 0 } else { size + size / 2 })?;
            self.revise(run)?;
        }
        run.bound = None;
        let optimal = run.if_admissible();
        conclude(run, &mut self.subproblems, &self.best, optimal).map(Some)
    }

    fn keep_best_so_far(&mut self, run: &mut Run) -> Result<(), Halt> {
        let mut best: Vec<_> = self.leaves().map(|leaf| if leaf.is_partial { Best::NONE } else { leaf }).collect();
        best.resize(self.subproblems.count(), Best::NONE);
        settle(&self.rules, &mut best, run.watch)?;
        keep(run, &mut self.subproblems, &best).map(drop)
    }
}

impl AoStar {
    pub fn new(run: &mut Run) -> Result<Self, Halt> {
        let mut search =
            Self { subproblems: Subproblems::new(run)?, nodes: Vec::new(), best: Vec::new(), rules: Rules::default() };
        search.estimate_new(run)?;
        Ok(search)
    }

    /// Expands tips, the nearest to the best tree first, until the rules have `size` parts; at least one tip.
    fn grow(&mut self, run: &mut Run, size: usize) -> Result<(), Halt> {
        let mut distances = vec![None; self.nodes.len()];
        distances[ROOT.index()] = Some(Distance { excess: 0, detours: 0 });
        let mut queue = BinaryHeap::from([(Reverse(Distance { excess: 0, detours: 0 }), 0, ROOT)]);
        let mut arrivals = 0_u64;
        while let Some((Reverse(distance), _, id)) = queue.pop() {
            run.watch.poll()?;
            if distances[id.index()] != Some(distance) {
                continue;
            }
            let Best { cost, rule: mut promising, .. } = self.best[id.index()];
            let rules = match &self.nodes[id.index()] {
                Node::Expanded(rules) => rules.clone(),
                Node::Leaf(_) => {
                    let rules = self.expand(run, id)?;
                    if self.rules.parts.len() >= size {
                        break;
                    }
                    promising = self.cheapest_of(rules.clone()).rule;
                    rules
                }
            };
            distances.resize(self.nodes.len(), None);
            for rule in &self.rules.list[rules] {
                let tree = Best::by(rule, &self.rules, &self.best);
                let excess = Cost::from_bits(distance.excess) + (tree.cost - cost).max(0.0);
                let detours = distance.detours + u32::from(tree.rule != promising);
                let distance = Distance { excess: excess.to_bits(), detours };
                // Among equals the latest arrival is taken, so the leftmost part goes in last.
                for &part in self.rules.parts_of(rule).iter().rev().filter(|_| tree.is_partial) {
                    let known = &mut distances[part.index()];
                    if self.best[part.index()].is_partial && known.is_none_or(|known| distance < known) {
                        *known = Some(distance);
                        arrivals += 1;
                        queue.push((Reverse(distance), arrivals, part));
                    }
                }
            }
        }
        Ok(())
    }

    fn expand(&mut self, run: &mut Run, id: StateId) -> Result<Range<usize>, Halt> {
        let rules = self.subproblems.expand(run, id, 0, &mut self.rules, all)?;
        self.nodes[id.index()] = Node::Expanded(rules.clone());
        self.estimate_new(run)?;
        Ok(rules)
    }

    fn estimate_new(&mut self, run: &mut Run) -> Result<(), Halt> {
        for id in (self.nodes.len() as u32..self.subproblems.count() as u32).map(StateId) {
            let leaf = if self.subproblems.is_terminal(run, id)? {
                self.subproblems.mark(run, id, 0, Mark::Terminal)?;
                Best::TERMINAL
            } else {
                let cost = run.estimate(self.subproblems.table.get(id))?.max(0.0) + 0.0;
                if !run.heuristic.is_blind() {
                    let table = &self.subproblems.table;
                    run.emit(|problem| Ok(Event::Estimate { state: problem.describe(table.get(id))?, cost }))?;
                }
                Best { cost, is_partial: cost.is_finite(), rule: None }
            };
            self.nodes.push(Node::Leaf(leaf));
            self.best.push(leaf);
        }
        Ok(())
    }

    fn cheapest_of(&self, rules: Range<usize>) -> Best {
        let mut cheapest = Best::NONE;
        for rule in &self.rules.list[rules] {
            cheapest.improve(Best::by(rule, &self.rules, &self.best));
        }
        cheapest
    }

    fn revise(&mut self, run: &mut Run) -> Result<(), Halt> {
        let mut revised: Vec<_> = self.leaves().collect();
        settle(&self.rules, &mut revised, run.watch)?;
        let old = std::mem::replace(&mut self.best, revised);
        for index in (0..old.len()).rev().filter(|&index| old[index] != self.best[index]) {
            self.best[index].trace(run, &self.subproblems, StateId(index as u32))?;
        }
        Ok(())
    }

    /// For each subproblem, the tree that uses no rule.
    fn leaves(&self) -> impl Iterator<Item = Best> {
        self.nodes.iter().map(|node| if let Node::Leaf(leaf) = node { *leaf } else { Best::NONE })
    }
}
