//! Pairs of facts that never hold together on a path from the start to a goal.

use fixedbitset::FixedBitSet;

use crate::kernel::Word;
use crate::task::{Condition, Fact, FactNumbering, Operator, Task, ValueSet, VariableId};

/// Nothing is known of derived variables.
#[derive(Clone, Debug, PartialEq)]
pub struct Mutexes {
    pub numbering: FactNumbering,
    /// The facts that may hold at all.
    pub possible: FixedBitSet,
    /// For each fact, those that may hold with it. A possible fact is among its own.
    pub(super) compatible: Vec<FixedBitSet>,
}

impl Mutexes {
    /// The table has a bit for each pair.
    pub const MOST_FACTS: usize = 20_000;

    /// No fact is possible yet.
    pub(super) fn excluding_all(numbering: FactNumbering) -> Self {
        let possible = FixedBitSet::with_capacity(numbering.len());
        Self { compatible: vec![possible.clone(); numbering.len()], possible, numbering }
    }

    /// Only the values of one variable exclude each other.
    pub(super) fn trivial(numbering: FactNumbering) -> Self {
        let mut mutexes = Self::excluding_all(numbering);
        mutexes.possible.insert_range(..);
        for (range, fact) in
            mutexes.numbering.ranges().flat_map(|range| range.clone().map(move |fact| (range.clone(), fact)))
        {
            let compatible = &mut mutexes.compatible[fact];
            compatible.insert_range(..);
            compatible.remove_range(range);
            compatible.insert(fact);
        }
        mutexes
    }

    #[inline]
    pub fn compatible_with(&self, fact: usize) -> &FixedBitSet {
        &self.compatible[fact]
    }

    pub fn are_compatible(&self, a: Fact, b: Fact) -> bool {
        self.compatible[self.numbering.number(a)].contains(self.numbering.number(b))
    }

    pub fn admits(&self, task: &Task, state: &[Word]) -> bool {
        let mut facts = FixedBitSet::with_capacity(self.numbering.len());
        facts.extend(self.numbering.of_state(task, state));
        facts.ones().all(|fact| facts.is_subset(&self.compatible[fact]))
    }

    /// The values that a set of facts leaves a variable.
    pub fn values(&self, facts: &FixedBitSet, variable: VariableId) -> ValueSet {
        let range = self.numbering.range(variable);
        range.clone().filter(|&fact| facts.contains(fact)).map(|fact| (fact - range.start) as u32).collect()
    }

    /// The facts that may hold where some conditions do; None if those never hold.
    pub fn given<'c>(&self, conditions: impl IntoIterator<Item = &'c Condition>) -> Option<FixedBitSet> {
        self.among(self.possible.clone(), conditions)
    }

    /// The same, where only some facts are left to begin with.
    pub(super) fn among<'c>(
        &self,
        mut facts: FixedBitSet,
        conditions: impl IntoIterator<Item = &'c Condition>,
    ) -> Option<FixedBitSet> {
        (self.narrow(&mut facts, conditions) && self.propagate(&mut facts)).then_some(facts)
    }

    /// The facts that may hold before an operator, given that those which it leaves alone must hold after it too.
    pub fn before(&self, operator: &Operator) -> Option<FixedBitSet> {
        let mut after = self.possible.clone();
        let made = operator.effects.iter().filter_map(|effect| effect.fact());
        let is_sure =
            |fact: &Fact| operator.effects.iter().filter(|effect| effect.variable == fact.variable).count() == 1;
        let made: Vec<_> = made.filter(is_sure).map(|fact| self.numbering.number(fact)).collect();
        made.iter().for_each(|&fact| after.intersect_with(&self.compatible[fact]));
        made.iter().all(|&fact| after.contains(fact)).then_some(())?;
        let mut facts = after.clone();
        operator.effects.iter().for_each(|effect| facts.insert_range(self.numbering.range(effect.variable)));
        facts.intersect_with(&self.possible);
        for (effect, (source, table)) in operator.effects.iter().filter_map(|effect| Some((effect, effect.map()?))) {
            let target = self.numbering.range(effect.variable).start;
            let sources = self.numbering.range(source).zip(table);
            let is_sure = operator.effects.iter().filter(|other| other.variable == effect.variable).count() == 1;
            sources
                .filter(|&(_, &value)| is_sure && !after.contains(target + value as usize))
                .for_each(|(fact, _)| facts.remove(fact));
        }
        self.among(facts, &operator.conditions)
    }

    /// Removes the facts that some conditions rule out, and says whether each condition can still hold.
    pub(super) fn narrow<'c>(
        &self,
        facts: &mut FixedBitSet,
        conditions: impl IntoIterator<Item = &'c Condition>,
    ) -> bool {
        conditions.into_iter().filter(|condition| self.numbering.includes(condition.variable)).all(|condition| {
            let range = self.numbering.range(condition.variable);
            if let Some(value) = condition.values.single() {
                let fact = range.start + value as usize;
                facts.intersect_with(&self.compatible[fact]);
                return facts.contains(fact);
            }
            (0..range.len())
                .filter(|&value| !condition.values.contains(value as u32))
                .for_each(|value| facts.remove(range.start + value));
            facts.contains_any_in_range(range)
        })
    }

    /// Takes a variable's last value as a fact, until no more follow. It says whether every variable has a value left.
    fn propagate(&self, facts: &mut FixedBitSet) -> bool {
        let mut settled = FixedBitSet::with_capacity(facts.len());
        loop {
            let before = facts.count_ones(..);
            for range in self.numbering.ranges() {
                match facts.count_ones(range.clone()) {
                    0 => return false,
                    1 if !settled.put(range.start) => {
                        let only = range.into_iter().find(|&fact| facts.contains(fact)).expect("one fact is left");
                        facts.intersect_with(&self.compatible[only]);
                    }
                    _ => {}
                }
            }
            if facts.count_ones(..) == before {
                return true;
            }
        }
    }

    /// The work of one call of [`given`](Self::given) or [`before`](Self::before).
    pub fn work_of_query(&self) -> usize {
        300 + self.numbering.variable_count() * (16 + self.numbering.len() / 400)
    }
}
