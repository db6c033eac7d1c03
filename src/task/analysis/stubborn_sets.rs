//! Partial-order reduction by strong stubborn sets, computed fact by fact (Röger, Helmert, Seipp and Sievers, "An
//! atom-centric perspective on stubborn sets", 2020). Of the moves that do not interfere, only one order is searched.

use fixedbitset::FixedBitSet;

use crate::kernel::Word;
use crate::task::{Condition, Conjunction, FactNumbering, Operator, OperatorId, Task, VariableId};

#[derive(Clone, Debug)]
pub struct StubbornSets {
    numbering: FactNumbering,
    /// For each fact, the operators that make it true; then for each fact, those whose conditions it meets; and then for
    /// each variable, those whose other effects set it and those whose effects or costs read it.
    lists: Vec<Vec<OperatorId>>,
    /// The lists that are in the set.
    included: FixedBitSet,
    pending: Vec<usize>,
    members: FixedBitSet,
    work: usize,
}

impl StubbornSets {
    /// None unless the task is exact and has no axioms.
    pub fn new(task: &Task) -> Option<Self> {
        (task.is_exact() && task.axioms.is_empty()).then_some(())?;
        let numbering = FactNumbering::of_all(task);
        let mut lists = vec![Vec::new(); 2 * (numbering.len() + task.variables.len())];
        for id in task.operator_ids() {
            let made = task[id].effects.iter().filter_map(|effect| effect.fact()).map(|fact| numbering.number(fact));
            let needed = task[id]
                .conditions
                .iter()
                .flat_map(Condition::facts)
                .map(|fact| numbering.len() + numbering.number(fact));
            let others = task[id].effects.iter().filter(|effect| effect.fact().is_none()).flat_map(|effect| {
                effect.reads().map(|read| readers(&numbering, read)).chain([setters(&numbering, effect.variable)])
            });
            let priced = task[id].priced().map(|read| readers(&numbering, read));
            made.chain(needed).chain(others).chain(priced).for_each(|list| lists[list].push(id));
        }
        let included = FixedBitSet::with_capacity(lists.len());
        let members = FixedBitSet::with_capacity(task.operators.len());
        Some(Self { numbering, lists, included, pending: Vec::new(), members, work: 0 })
    }

    /// Some operators with which a cheapest path from a state begins, if the state is no goal and has any.
    pub fn compute(&mut self, task: &Task, state: &[Word]) -> &FixedBitSet {
        self.included.clear();
        self.members.clear();
        if !self.enable_goal(task, state) {
            self.members.insert_range(..);
        }
        while let Some(list) = self.pending.pop() {
            self.work += 3 * self.lists[list].len();
            for position in 0..self.lists[list].len() {
                let id = self.lists[list][position];
                if !self.members.put(id.index()) && !self.enable_one(task, state, &task[id].conditions) {
                    self.include_interfering(&task[id]);
                }
            }
        }
        &self.members
    }

    /// The work done since it was last asked for.
    pub fn take_work(&mut self) -> usize {
        std::mem::take(&mut self.work)
    }

    /// Includes something that every path to a goal must do, and says whether there is anything.
    fn enable_goal(&mut self, task: &Task, state: &[Word]) -> bool {
        if self.enable_one(task, state, &task.goal.conditions) {
            return true;
        }
        let holds = |way: &Conjunction| way.iter().all(|it| task.holds(state, it));
        let mut tried = task.goal.disjunctions.iter().inspect(|ways| self.work += 4 * ways.len());
        let unmet = tried.find(|ways| !ways.iter().any(holds));
        unmet.is_some_and(|ways| ways.iter().all(|way| self.enable_one(task, state, way)))
    }

    /// Includes what can make one of the unmet conditions true, and says whether there is one. A condition whose
    /// achievers are included already is the best choice.
    fn enable_one(&mut self, task: &Task, state: &[Word], conditions: &[Condition]) -> bool {
        self.work += 10 + 6 * conditions.len();
        let mut unmet = conditions.iter().filter(|it| !task.holds(state, it)).peekable();
        let Some(&first) = unmet.peek() else { return false };
        let is_enabled = |condition: &Condition| {
            let setters = setters(&self.numbering, condition.variable);
            condition.facts().all(|fact| self.included.contains(self.numbering.number(fact)))
                && (self.included.contains(setters) || self.lists[setters].is_empty())
        };
        if !unmet.any(is_enabled) {
            first.facts().for_each(|fact| self.include(self.numbering.number(fact)));
            self.include(setters(&self.numbering, first.variable));
        }
        true
    }

    /// Includes what can disable an operator, what it can disable, and what conflicts with its effects.
    fn include_interfering(&mut self, operator: &Operator) {
        for Condition { variable, values } in &operator.conditions {
            self.include_setting(*variable, |value| !values.contains(value));
        }
        operator.priced().for_each(|read| self.include_setting(read, |_| true));
        for effect in &operator.effects {
            let differs = |value| effect.fact().is_none_or(|made| made.value != value);
            effect.reads().for_each(|read| self.include_setting(read, |_| true));
            self.include_setting(effect.variable, differs);
            self.include(readers(&self.numbering, effect.variable));
            for (fact, _) in self.numbering.range(effect.variable).zip(0..).filter(|&(_, value)| differs(value)) {
                self.include(self.numbering.len() + fact);
            }
        }
    }

    /// Includes what may give a variable one of some values.
    fn include_setting(&mut self, variable: VariableId, is_wanted: impl Fn(u32) -> bool) {
        let facts = self.numbering.range(variable).zip(0..);
        facts.filter(|&(_, value)| is_wanted(value)).for_each(|(fact, _)| self.include(fact));
        self.include(setters(&self.numbering, variable));
    }

    fn include(&mut self, list: usize) {
        self.work += 2;
        if !self.included.put(list) && !self.lists[list].is_empty() {
            self.pending.push(list);
        }
    }
}

fn setters(numbering: &FactNumbering, variable: VariableId) -> usize {
    2 * (numbering.len() + variable.index())
}

fn readers(numbering: &FactNumbering, variable: VariableId) -> usize {
    setters(numbering, variable) + 1
}
