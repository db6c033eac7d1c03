//! Duplicate detection and cycle checking: what a search remembers in order to drop repeated states.

use super::{Node, NodeId, SearchTree};
use crate::limits::Limit;
use crate::search::store::{PathSet, StateRegistry, prefetch};
use crate::search::{Cheaper, Cost, Repeats, Run, Successors, Word, is_cheaper};

/// What makes a second path to a state worth following.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reopening {
    Never,
    IfCheaper,
    /// It is cheaper, and the state has not left the open list.
    IfCheaperAndOpen,
    IfShorter,
    /// Nothing does, but a cheaper one is noticed.
    NotEvenIfCheaper,
}

/// The states that were generated, under `--repeats all`, or expanded, under `--repeats expanded`.
pub struct DuplicateTable {
    pub repeats: Repeats,
    reopening: Reopening,
    table: StateRegistry,
    records: Vec<Record>,
    /// How many nodes on the open list have been replaced by a better one.
    pub replaced: usize,
    /// Whether a cheaper path to a state has been dropped, so that the cheapest solution may have been too.
    pub has_ignored_cheaper: bool,
}

/// The best node of a state.
#[derive(Clone, Copy)]
struct Record {
    distance: Cost,
    node: NodeId,
    is_open: bool,
}

impl From<Cheaper> for Reopening {
    fn from(cheaper: Cheaper) -> Self {
        match cheaper {
            Cheaper::Reopen => Self::IfCheaper,
            Cheaper::Replace => Self::IfCheaperAndOpen,
            Cheaper::Ignore => Self::NotEvenIfCheaper,
        }
    }
}

impl DuplicateTable {
    /// `repeats` and `reopening` hold unless `--repeats` and `--cheaper` are given.
    pub fn new(run: &Run, repeats: Repeats, reopening: Reopening) -> Self {
        let repeats = run.options.repeats.unwrap_or(repeats);
        let reopening = run.options.cheaper.map_or(reopening, Reopening::from);
        let table = StateRegistry::for_problem(run.problem.facts(), run.watch);
        Self { repeats, reopening, table, records: Vec::new(), replaced: 0, has_ignored_cheaper: false }
    }

    pub fn len(&self) -> usize {
        self.table.len()
    }

    pub fn detects_duplicates(&self) -> bool {
        matches!(self.repeats, Repeats::All | Repeats::Expanded)
    }

    pub fn holds(&self, state: &[Word]) -> bool {
        self.record(state).is_some()
    }

    pub fn node_of(&self, state: &[Word]) -> Option<NodeId> {
        self.record(state).map(|record| record.node)
    }

    /// Lets the waits for the records of all these states overlap.
    pub fn prefetch(&self, moves: &Successors) {
        if self.table.is_large() {
            moves.iter().for_each(|successor| self.table.prefetch(successor.state));
            let matches = moves.iter().map(|successor| self.table.prefetch_match(successor.state));
            matches.for_each(|id| prefetch(&self.records, id.index()));
        }
    }

    /// Whether a node that has just been generated is kept.
    pub fn admits(&mut self, node: &Node, id: NodeId, state: &[Word]) -> Result<bool, Limit> {
        match self.repeats {
            Repeats::All => self.note(node, id, state, true),
            Repeats::Expanded => Ok(self.record(state).copied().is_none_or(|known| self.prefers(node, known))),
            _ => Ok(true),
        }
    }

    /// Whether a node that has been taken is expanded. Its state may have been expanded while it waited.
    pub fn closes(&mut self, node: &Node, id: NodeId, state: &[Word]) -> Result<bool, Limit> {
        if self.repeats == Repeats::Expanded { self.note(node, id, state, false) } else { Ok(true) }
    }

    pub fn is_replaced(&self, node: &Node, state: &[Word]) -> bool {
        self.replaced > 0 && self.record(state).is_some_and(|known| known.distance < self.distance(node))
    }

    /// Notes that a node has left the open list, and says whether it still stood for its state.
    pub fn release(&mut self, node: &Node, state: &[Word]) -> bool {
        if self.repeats != Repeats::All || self.reopening == Reopening::Never {
            return true;
        }
        let Some(id) = self.table.find(state) else { return true };
        let distance = self.distance(node);
        let record = &mut self.records[id.index()];
        if record.distance < distance {
            self.replaced = self.replaced.saturating_sub(1);
            return false;
        }
        record.is_open = false;
        true
    }

    /// Makes a node the one that stands for its state, if it is the first or a better one, and says whether it is.
    fn note(&mut self, node: &Node, id: NodeId, state: &[Word], is_open: bool) -> Result<bool, Limit> {
        let record = Record { distance: self.distance(node), node: id, is_open };
        let index = self.table.intern(state)?.id.index();
        let Some(&known) = self.records.get(index) else {
            self.records.push(record);
            return Ok(true);
        };
        let is_better = self.prefers(node, known);
        if is_better {
            self.replaced += usize::from(known.is_open);
            self.records[index] = record;
        }
        Ok(is_better)
    }

    fn prefers(&mut self, node: &Node, known: Record) -> bool {
        if !is_cheaper(self.distance(node), known.distance) {
            return false;
        }
        let is_followed = match self.reopening {
            Reopening::IfCheaperAndOpen => known.is_open,
            reopening => reopening != Reopening::NotEvenIfCheaper,
        };
        self.has_ignored_cheaper |= !is_followed;
        is_followed
    }

    fn record(&self, state: &[Word]) -> Option<&Record> {
        self.table.find(state).map(|id| &self.records[id.index()])
    }

    fn distance(&self, node: &Node) -> Cost {
        match self.reopening {
            Reopening::Never => 0.0,
            Reopening::IfCheaper | Reopening::IfCheaperAndOpen | Reopening::NotEvenIfCheaper => node.g,
            Reopening::IfShorter => node.depth.into(),
        }
    }
}

/// The states on the path to one node.
pub struct Ancestors {
    line: PathSet,
    /// The node at each depth.
    serials: Vec<u64>,
    missing: Vec<NodeId>,
}

impl Ancestors {
    pub fn new(width: usize) -> Self {
        Self { line: PathSet::new(width), serials: Vec::new(), missing: Vec::new() }
    }

    pub fn contains(&self, state: &[Word]) -> bool {
        !self.line.is_empty() && self.line.depth_of(state, ()).is_some()
    }

    /// This takes as many steps as the new path has nodes that the old one had not: one, in a depth-first search.
    pub fn move_to(&mut self, tree: &SearchTree, id: NodeId) {
        let is_missing = |&id: &NodeId| self.serials.get(tree[id].depth as usize) != Some(&tree[id].serial);
        self.missing.extend(tree.lineage(id).take_while(is_missing));
        let shared = tree[id].depth as usize + 1 - self.missing.len();
        self.line.truncate(shared);
        self.serials.truncate(shared);
        while let Some(id) = self.missing.pop() {
            self.line.insert(tree.state(id), ());
            self.serials.push(tree[id].serial);
        }
    }
}
