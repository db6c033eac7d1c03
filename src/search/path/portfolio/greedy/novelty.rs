//! Novelty (Lipovetzky and Geffner, "Best-first width search", 2017): the size of the least set of facts that a state is
//! the first to have, among the states of its class.

use fixedbitset::FixedBitSet;
use foldhash::HashMap;

use crate::search::Word;
use crate::task::{FactNumbering, Task};

pub struct Novelty {
    numbering: FactNumbering,
    /// Pairs are left out where there are too many.
    has_pairs: bool,
    /// For each class, a bit for each fact, and then for each pair.
    seen: HashMap<u32, FixedBitSet>,
    facts: Vec<usize>,
}

impl Novelty {
    pub fn new(task: &Task) -> Self {
        let numbering = FactNumbering::of_basic(task);
        let has_pairs = numbering.ranges().count() <= 250 && numbering.len() <= 3000;
        Self { numbering, has_pairs, seen: HashMap::default(), facts: Vec::new() }
    }

    /// 1, 2, or 3 for any more. The state counts as seen afterwards.
    pub fn of(&mut self, task: &Task, state: &[Word], class: u32) -> u32 {
        let count = self.numbering.len();
        let seen = self
            .seen
            .entry(class)
            .or_insert_with(|| FixedBitSet::with_capacity(count + usize::from(self.has_pairs) * count * count / 2));
        self.facts.clear();
        self.facts.extend(self.numbering.of_state(task, state));
        let mut novelty = 3;
        for (position, &fact) in self.facts.iter().enumerate() {
            let row = count + fact * fact.saturating_sub(1) / 2;
            if self.has_pairs
                && !self.facts[..position].iter().fold(true, |all, &earlier| all & seen.put(row + earlier))
            {
                novelty = novelty.min(2);
            }
            if !seen.put(fact) {
                novelty = 1;
            }
        }
        novelty
    }

    pub fn work(&self) -> usize {
        self.facts.len() * (4 + usize::from(self.has_pairs) * self.facts.len() * 2 / 3)
    }
}
