//! The task as a product of factors, onto any few of which it can be projected.

use std::sync::{Arc, OnceLock};

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::local_labels::LocalLabels;
use crate::effort::{Effort, MILLISECOND};
use crate::limits::{Limit, Watch};
use crate::search::Word;
use crate::search::derived::whole_costs::WholeCosts;
use crate::task::analysis::Analysed;
use crate::task::{Condition, CostTerm, Fact, Operator, OperatorId, Role, VariableId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FactorId(pub usize);

/// A variable or a token: some facts of which exactly one holds. Its values are their positions.
pub struct Factor {
    pub facts: Vec<Fact>,
    pub origin: Origin,
    /// The operators that can change it.
    pub operators: Vec<OperatorId>,
    /// The values that it can have in a goal state.
    pub goal_values: FixedBitSet,
    /// Whether the goal names it, or costs depend on it. Patterns grow from such factors.
    pub is_goal: bool,
    /// Whether it is a variable whose values are mostly tokens, which abstract it better.
    pub is_covered: bool,
    labels: OnceLock<Option<LocalLabels>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Variable(VariableId),
    /// A position among the task's tokens.
    Token(usize),
}

/// The factors that one way to meet a disjunction of the goal restricts, with the values that it leaves them.
pub type Alternative = Vec<(FactorId, FixedBitSet)>;

pub struct FactoredTask {
    pub analysed: Arc<Analysed>,
    pub factors: Vec<Factor>,
    pub costs: WholeCosts,
    pub disjunctions: Vec<Vec<Alternative>>,
    /// For each variable, its factor, unless it is derived or never changes.
    pub of_variable: Vec<Option<FactorId>>,
    /// For each operator, the facts that the mutexes allow before it; empty if that would take too long.
    before: Vec<FixedBitSet>,
}

impl FactoredTask {
    pub fn new(analysed: &Arc<Analysed>, effort: &mut Effort) -> Result<Self, Limit> {
        const MOST_FACTS_BEFORE: usize = 50_000_000;
        let task = &analysed.task;
        let mut before = Vec::new();
        if let Some(mutexes) =
            analysed.mutexes.as_ref().filter(|it| it.numbering.len() * task.operators.len() <= MOST_FACTS_BEFORE)
        {
            for operator in &task.operators {
                effort.spend(mutexes.work_of_query())?;
                before.push(mutexes.before(operator).unwrap_or_default());
            }
        }
        let costs = WholeCosts::new(task);
        let mut factored = Self {
            analysed: analysed.clone(),
            factors: Vec::new(),
            costs,
            disjunctions: Vec::new(),
            of_variable: Vec::new(),
            before,
        };
        factored.add_variables();
        factored.add_tokens(effort)?;
        factored.add_goal(effort)?;
        Ok(factored)
    }

    fn add_variables(&mut self) {
        let Analysed { task, mutexes, tokens, .. } = &*self.analysed;
        let in_tokens = tokens.iter().flat_map(|token| &token.facts).counts_by(|fact| fact.variable);
        let writes = |id: OperatorId| {
            task[id].effects.iter().map(|effect| effect.variable).unique().map(move |variable| (variable, id))
        };
        let mut writers = task.operator_ids().flat_map(writes).into_group_map();
        for variable in task.variable_ids() {
            let facts = (0..task[variable].size)
                .map(|value| Fact { variable, value })
                .filter(|_| task[variable].role == Role::Basic);
            let facts =
                facts.filter(|&fact| mutexes.as_ref().is_none_or(|it| it.are_compatible(fact, fact))).collect_vec();
            self.of_variable.push((facts.len() > 1).then_some(FactorId(self.factors.len())));
            if facts.len() > 1 {
                let is_covered = in_tokens.get(&variable).is_some_and(|&count| 2 * count >= facts.len());
                let operators = writers.remove(&variable).unwrap_or_default();
                self.factors.push(Factor { operators, is_covered, ..Factor::new(facts, Origin::Variable(variable)) });
            }
        }
    }

    fn add_tokens(&mut self, effort: &mut Effort) -> Result<(), Limit> {
        for (position, token) in self.analysed.clone().tokens.iter().enumerate() {
            let id = FactorId(self.factors.len());
            self.factors.push(Factor::new(token.facts.clone(), Origin::Token(position)));
            effort.spend(self.analysed.task.operators.len() * (100 + 20 * token.facts.len()))?;
            let labels = self.labels(id, effort.watch())?;
            self.factors[id.0].operators =
                self.analysed.task.operator_ids().filter(|&it| labels.of(it).may_move()).collect();
        }
        Ok(())
    }

    fn add_goal(&mut self, effort: &mut Effort) -> Result<(), Limit> {
        let analysed = self.analysed.clone();
        let goal = &analysed.task.goal;
        for (id, values) in self.restricted_by(&goal.conditions).unwrap_or_default() {
            self.factors[id.0].goal_values = values;
            self.factors[id.0].is_goal = matches!(self[id].origin, Origin::Token(_));
        }
        let work = analysed.mutexes.as_ref().map_or(0, |it| it.work_of_query()) + 60 * self.factors.len();
        for alternatives in &goal.disjunctions {
            effort.spend(work * alternatives.len())?;
            let restricted = alternatives.iter().filter_map(|it| self.restricted_by(it)).collect_vec();
            for &(id, _) in restricted.iter().flatten() {
                self.factors[id.0].is_goal |= matches!(self[id].origin, Origin::Token(_));
            }
            self.disjunctions.push(restricted);
        }
        let named = goal.conditions.iter().chain(goal.disjunctions.iter().flatten().flatten());
        let priced = analysed.task.operators.iter().flat_map(Operator::priced);
        for id in named.map(|condition| condition.variable).chain(priced).filter_map(|it| self.of_variable[it.index()])
        {
            self.factors[id.0].is_goal = true;
        }
        Ok(())
    }

    /// None if the conditions never hold.
    fn restricted_by(&self, conditions: &[Condition]) -> Option<Alternative> {
        let given = match &self.analysed.mutexes {
            Some(mutexes) => Some((mutexes, mutexes.given(conditions)?)),
            None => None,
        };
        let allows = |fact: Fact| match &given {
            Some((mutexes, facts)) => facts.contains(mutexes.numbering.number(fact)),
            None => conditions.iter().all(|it| it.variable != fact.variable || it.values.contains(fact.value)),
        };
        let values = self.ids().map(|id| (id, self[id].values_where(allows)));
        Some(values.filter(|(_, values)| !values.is_full()).collect())
    }

    pub fn ids(&self) -> impl Iterator<Item = FactorId> + use<> {
        (0..self.factors.len()).map(FactorId)
    }

    /// A goal variable whose value tells that of this other one, as the length of a fixed queue tells its front.
    pub fn determiner(&self, id: FactorId) -> Option<FactorId> {
        let mutexes = self.analysed.mutexes.as_ref().filter(|_| !self[id].is_goal)?;
        let tested = &self.analysed.task[*self[id].operators.first()?].conditions;
        let determines = |other: &FactorId| {
            let has_one_partner = |&fact: &Fact| {
                self[id].facts.iter().filter(|&&own| mutexes.are_compatible(fact, own)).at_most_one().is_ok()
            };
            self[*other].is_goal && !self[*other].is_covered && self[*other].facts.iter().all(has_one_partner)
        };
        tested.iter().filter_map(|it| self.of_variable[it.variable.index()]).find(determines)
    }

    /// Whether a fact can hold before an operator.
    #[inline]
    pub fn allows(&self, operator: OperatorId, fact: Fact) -> bool {
        match (self.before.get(operator.index()), &self.analysed.mutexes) {
            (Some(facts), Some(mutexes)) if mutexes.numbering.includes(fact.variable) => {
                facts.contains(mutexes.numbering.number(fact))
            }
            _ => self.analysed.task[operator].condition(fact.variable).is_none_or(|values| values.contains(fact.value)),
        }
    }

    /// They are worked out when they are first needed, on an allowance of their own, since any thread may be the first.
    /// A factor that takes more cannot be projected on.
    pub fn labels(&self, id: FactorId, watch: &Watch) -> Result<&LocalLabels, Limit> {
        let factor = &self[id];
        if factor.labels.get().is_none() {
            let labels =
                Effort::new(watch).within(20 * MILLISECOND, |effort| LocalLabels::new(self, factor, effort))?;
            factor.labels.get_or_init(|| labels);
        }
        factor.labels.get().and_then(Option::as_ref).ok_or(Effort::EXHAUSTED)
    }

    /// The value of each factor in a state, unless the state has a fact that lies on no path to a goal.
    pub fn values_in(&self, state: &[Word]) -> Option<Vec<u32>> {
        let Analysed { task, tokens, .. } = &*self.analysed;
        let value = |factor: &Factor| match factor.origin {
            Origin::Variable(variable) => factor.value_of(Fact { variable, value: task.value(state, variable) }),
            Origin::Token(position) => tokens[position].position(task, state).map(|value| value as u32),
        };
        self.factors.iter().map(value).collect()
    }
}

impl Factor {
    fn new(facts: Vec<Fact>, origin: Origin) -> Self {
        let mut goal_values = FixedBitSet::with_capacity(facts.len());
        goal_values.insert_range(..);
        Self {
            facts,
            origin,
            operators: Vec::new(),
            goal_values,
            is_goal: false,
            is_covered: false,
            labels: OnceLock::new(),
        }
    }

    pub fn cost_term<'o>(&self, operator: &'o Operator) -> Option<&'o CostTerm> {
        operator.cost_terms.iter().find(|term| self.origin == Origin::Variable(term.variable))
    }

    pub fn size(&self) -> usize {
        self.facts.len()
    }

    pub fn value_of(&self, fact: Fact) -> Option<u32> {
        self.facts.binary_search(&fact).ok().map(|value| value as u32)
    }

    pub fn values_where(&self, test: impl Fn(Fact) -> bool) -> FixedBitSet {
        let mut values = FixedBitSet::with_capacity(self.size());
        values.extend(self.facts.iter().positions(|&fact| test(fact)));
        values
    }
}

impl std::ops::Index<FactorId> for FactoredTask {
    type Output = Factor;

    fn index(&self, id: FactorId) -> &Factor {
        &self.factors[id.0]
    }
}
