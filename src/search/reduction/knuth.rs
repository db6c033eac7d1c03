//! The cheapest tree of every subproblem, bottom up, by memoised recursion and Knuth's algorithm (1977).
//!
//! A depth-first walk finds the subproblems. One whose parts are all settled is settled at once, and its rules are
//! forgotten. Only the rules that wait on a cycle are kept for Knuth's algorithm.

use std::ops::Range;

use super::cheapest_tree::{ResumableSearch, conclude, keep};
use super::subproblems::{ROOT, Subproblems};
use crate::limits::Halt;
use crate::search::hypergraph::{Best, Rules, settle};
use crate::search::store::StateId;
use crate::search::{Conclusion, Cost, Mark, Optimal, Run};

pub fn knuth(run: &mut Run) -> Result<Conclusion, Halt> {
    Knuth::new(run)?.finish(run)
}

pub struct Knuth {
    subproblems: Subproblems,
    best: Vec<Best>,
    visited: Vec<bool>,
    /// The costs that are final, apart from `best` so that the innermost loop stays in the cache.
    settled: Vec<Cost>,
    calls: Vec<Call>,
    /// The rules of the open calls.
    rules: Rules,
    /// The rules that have a part on or above a cycle.
    waiting: Rules,
}

const UNSETTLED: Cost = Cost::NAN;

struct Call {
    id: StateId,
    rules: Range<usize>,
    /// These are the positions of the parts of those rules that may be unvisited.
    parts: Range<usize>,
}

impl ResumableSearch for Knuth {
    fn advance(&mut self, run: &mut Run, room: usize) -> Result<Option<Conclusion>, Halt> {
        if !self.visited[ROOT.index()] {
            self.visit(run, ROOT)?;
        }
        while let Some(call) = self.calls.last_mut() {
            if self.subproblems.count() + self.waiting.list.len() > room {
                return Ok(None);
            }
            let mut parts = call.parts.by_ref().map(|position| self.rules.parts[position]);
            match parts.find(|part| !self.visited[part.index()]) {
                Some(part) => self.visit(run, part)?,
                None => self.leave(run)?,
            }
        }
        settle(&self.waiting, &mut self.best, run.watch)?;
        self.trace_waiting(run)?;
        conclude(run, &mut self.subproblems, &self.best, Optimal::Yes).map(Some)
    }

    fn keep_best_so_far(&mut self, run: &mut Run) -> Result<(), Halt> {
        for rule in &self.rules.list {
            self.waiting.copy(&self.rules, rule);
        }
        self.best.resize(self.subproblems.count(), Best::NONE);
        for &part in &self.rules.parts {
            if self.subproblems.is_terminal(run, part)? {
                self.best[part.index()] = Best::TERMINAL;
            }
        }
        settle(&self.waiting, &mut self.best, run.watch)?;
        keep(run, &mut self.subproblems, &self.best).map(drop)
    }
}

impl Knuth {
    pub fn new(run: &mut Run) -> Result<Self, Halt> {
        let best = vec![Best::NONE];
        let visited = vec![false];
        let settled = vec![UNSETTLED];
        Ok(Self {
            subproblems: Subproblems::new(run)?,
            best,
            visited,
            settled,
            calls: Vec::new(),
            rules: Rules::default(),
            waiting: Rules::default(),
        })
    }

    /// Weighs at once the rules whose parts are all settled, and opens a call for the others.
    fn visit(&mut self, run: &mut Run, id: StateId) -> Result<(), Halt> {
        self.visited[id.index()] = true;
        if self.subproblems.is_terminal(run, id)? {
            (self.best[id.index()], self.settled[id.index()]) = (Best::TERMINAL, 0.0);
            return self.subproblems.mark(run, id, 0, Mark::Terminal);
        }
        let first_part = self.rules.parts.len();
        let mut best = Best::NONE;
        let settled = &self.settled[..];
        let rules = self.subproblems.expand(run, id, 0, &mut self.rules, |choice, cost, parts| {
            let cost = parts.iter().fold(cost, |sum, part| sum + settled.get(part.index()).unwrap_or(&UNSETTLED)) + 0.0;
            if cost < best.cost {
                best = Best { cost, is_partial: false, rule: Some(choice) };
            }
            !cost.is_finite()
        })?;
        self.best.resize(self.subproblems.count(), Best::NONE);
        self.settled.resize(self.subproblems.count(), UNSETTLED);
        self.visited.resize(self.subproblems.count(), false);
        self.best[id.index()] = best;
        self.calls.push(Call { id, rules, parts: first_part..self.rules.parts.len() });
        Ok(())
    }

    /// Ends the innermost call, all of whose parts have been visited. Among equal rules it takes the first.
    fn leave(&mut self, run: &mut Run) -> Result<(), Halt> {
        let Call { id, rules, .. } = self.calls.remove(self.calls.len() - 1);
        let mut best = self.best[id.index()];
        let waiting_before = self.waiting.list.len();
        for rule in &self.rules.list[rules.clone()] {
            if self.rules.parts_of(rule).iter().any(|part| self.settled[part.index()].is_nan()) {
                self.waiting.copy(&self.rules, rule);
                continue;
            }
            let offer = Best::by(rule, &self.rules, &self.best);
            if (offer.cost, offer.rule) < (best.cost, best.rule) {
                best = offer;
            }
        }
        self.rules.truncate(rules.start);
        self.best[id.index()] = best;
        if self.waiting.list.len() > waiting_before {
            return Ok(());
        }
        self.settled[id.index()] = best.cost;
        best.trace(run, &self.subproblems, id)
    }

    /// Traces the subproblems that waited on a cycle, in the order in which they were settled.
    fn trace_waiting(&self, run: &mut Run) -> Result<(), Halt> {
        if !run.is_observed() {
            return Ok(());
        }
        let mut heads: Vec<_> = self.waiting.list.iter().map(|rule| rule.head).collect();
        heads.dedup();
        heads.sort_by_key(|head| self.best[head.index()].cost.to_bits());
        heads.into_iter().try_for_each(|head| self.best[head.index()].trace(run, &self.subproblems, head))
    }
}
