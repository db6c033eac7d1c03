//! Rule applications held as data: the edges of an AND/OR graph, each from a head to its parts.

mod knuth_dijkstra;

use std::ops::Range;

pub use knuth_dijkstra::{Best, settle};

use super::store::StateId;
use super::{Choice, Cost};

/// A stack of rule applications.
#[derive(Default)]
pub struct Rules {
    pub list: Vec<Rule>,
    pub parts: Vec<StateId>,
}

#[derive(Clone)]
pub struct Rule {
    pub head: StateId,
    choice: u32,
    pub cost: Cost,
    /// They are positions in [`Rules::parts`].
    pub parts: Range<usize>,
}

impl Rule {
    pub fn choice(&self) -> Choice {
        Choice(self.choice as usize)
    }
}

impl Rules {
    #[inline]
    pub fn parts_of(&self, rule: &Rule) -> &[StateId] {
        &self.parts[rule.parts.clone()]
    }

    pub fn truncate(&mut self, len: usize) {
        self.list.truncate(len);
        self.parts.truncate(self.list.last().map_or(0, |rule| rule.parts.end));
    }

    /// Appends a rule, whose parts are those from position `first_part` on.
    #[inline]
    pub fn close(&mut self, head: StateId, Choice(choice): Choice, cost: Cost, first_part: usize) {
        self.list.push(Rule { head, choice: choice as u32, cost, parts: first_part..self.parts.len() });
    }

    /// Appends a rule of another stack.
    pub fn copy(&mut self, other: &Self, rule: &Rule) {
        let first_part = self.parts.len();
        self.parts.extend_from_slice(other.parts_of(rule));
        self.close(rule.head, rule.choice(), rule.cost, first_part);
    }
}
