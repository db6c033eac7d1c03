//! The relaxed task as an AND/OR graph. A proposition needs any of its achievers, and an action all its preconditions.

use foldhash::HashMap;
use itertools::Itertools;

use crate::search::Word;
use crate::search::derived::whole_costs::WholeCosts;
use crate::task::{BitField, Condition, Fact, FactNumbering, OperatorId, Role, Task, VariableId};

/// A fact, a set of values, or some other disjunction.
pub type Proposition = u32;
/// A position among the actions.
pub type ActionId = u32;

/// Only what can contribute to the goal is in it.
pub struct RelaxedTask {
    pub preconditions: Lists,
    pub effects: Lists,
    /// For each action, the operator that it is part of. Those of one operator lie together.
    pub operators: Vec<Option<OperatorId>>,
    /// For each proposition, the actions that need it, and those that achieve it.
    pub consumers: Lists,
    pub achievers: Lists,
    pub costs: WholeCosts,
    /// The fields of the variables that matter, each with the proposition of its first value.
    fields: Vec<(BitField, Proposition)>,
    /// The propositions of facts come first.
    pub numbering: FactNumbering,
    /// It holds in every state.
    pub truth: Proposition,
    pub goal: Proposition,
}

/// Lists of numbers, end to end.
pub struct Lists {
    items: Vec<u32>,
    ends: Vec<u32>,
}

struct Action {
    preconditions: Vec<Proposition>,
    effects: Vec<Proposition>,
    operator: Option<OperatorId>,
}

struct Builder<'a> {
    task: &'a Task,
    numbering: FactNumbering,
    propositions: u32,
    disjunctions: HashMap<Condition, Proposition>,
    actions: Vec<Action>,
    /// The actions that are no part of an operator, and cost nothing.
    free_actions: Vec<Action>,
}

impl RelaxedTask {
    pub fn new(task: &Task) -> Self {
        let numbering = FactNumbering::of_all(task);
        let truth = numbering.len() as Proposition;
        let goal = truth + 1;
        let mut builder = Builder {
            task,
            numbering,
            propositions: goal + 1,
            disjunctions: HashMap::default(),
            actions: Vec::new(),
            free_actions: Vec::new(),
        };
        builder.add_operators();
        builder.add_axioms();
        builder.add_goal(goal);
        let Builder { numbering, propositions, mut actions, free_actions, .. } = builder;
        actions.extend(free_actions);
        actions.iter_mut().filter(|it| it.preconditions.is_empty()).for_each(|it| it.preconditions.push(truth));
        let is_relevant = relevant(&actions, propositions, goal);
        actions.retain_mut(|action| {
            action.effects.retain(|&effect| is_relevant[effect as usize] && !action.preconditions.contains(&effect));
            !action.effects.is_empty()
        });
        let preconditions = Lists::new(actions.iter().map(|action| &action.preconditions[..]));
        let effects = Lists::new(actions.iter().map(|action| &action.effects[..]));
        let matters = |variable: &VariableId| is_relevant[numbering.range(*variable)].contains(&true);
        Self {
            consumers: preconditions.transposed(propositions),
            achievers: effects.transposed(propositions),
            operators: actions.iter().map(|action| action.operator).collect(),
            costs: WholeCosts::new(task),
            fields: task
                .variable_ids()
                .filter(matters)
                .map(|it| (task[it].field, numbering.range(it).start as Proposition))
                .collect(),
            preconditions,
            effects,
            numbering,
            truth,
            goal,
        }
    }

    pub fn proposition_count(&self) -> usize {
        self.consumers.len()
    }

    /// The propositions that hold in a state with no action.
    pub fn initial<'a>(&'a self, state: &'a [Word]) -> impl Iterator<Item = Proposition> + 'a {
        self.fields.iter().map(|&(field, first)| first + field.get(state) as Proposition).chain([self.truth])
    }

    /// Roughly the work of one exploration of the whole graph.
    pub fn work(&self) -> usize {
        100 + 10 * self.proposition_count() + 3 * (self.preconditions.items.len() + self.effects.items.len())
    }
}

impl Builder<'_> {
    fn add_operators(&mut self) {
        for id in self.task.operator_ids() {
            let operator = &self.task[id];
            let outcomes =
                operator.effects.iter().flat_map(|effect| effect.outcomes(self.task, operator)).sorted().collect_vec();
            for same in outcomes.chunk_by(|a, b| a.0 == b.0) {
                let preconditions = self.propositions_of(operator.conditions.iter().chain(&same[0].0));
                let effects = same.iter().map(|&(_, fact)| self.of_fact(fact)).collect();
                self.actions.push(Action { preconditions, effects, operator: Some(id) });
            }
        }
    }

    /// A derived variable is 0 where each of its axioms has a condition that fails. Where axioms depend on each other in
    /// a cycle that is not so, and 0 is taken to be free.
    fn add_axioms(&mut self) {
        let task = self.task;
        let by_variable = task.axioms.iter().into_group_map_by(|axiom| axiom.variable);
        let is_recursive = recursive_variables(task);
        for variable in task.variable_ids().filter(|&it| task[it].role != Role::Basic) {
            let mut refutations = Vec::new();
            for axiom in by_variable.get(&variable).into_iter().flatten() {
                let preconditions = self.propositions_of(&axiom.conditions);
                self.add_free(preconditions, self.of_fact(Fact { variable, value: 1 }));
                if !is_recursive[variable.index()] {
                    let opposite = |it: &Condition| {
                        vec![Condition {
                            values: (0..task[it.variable].size).filter(|&value| !it.values.contains(value)).collect(),
                            ..*it
                        }]
                    };
                    refutations.push(self.any_of(&axiom.conditions.iter().map(opposite).collect_vec()));
                }
            }
            self.add_free(
                refutations.into_iter().sorted().dedup().collect(),
                self.of_fact(Fact { variable, value: 0 }),
            );
        }
    }

    fn add_goal(&mut self, goal: Proposition) {
        let mut preconditions = self.propositions_of(&self.task.goal.conditions);
        preconditions.extend(self.task.goal.disjunctions.iter().map(|alternatives| self.any_of(alternatives)));
        self.add_free(preconditions, goal);
    }

    fn any_of(&mut self, alternatives: &[Vec<Condition>]) -> Proposition {
        let any = self.propositions;
        self.propositions += 1;
        for alternative in alternatives {
            let preconditions = self.propositions_of(alternative);
            self.add_free(preconditions, any);
        }
        any
    }

    fn propositions_of<'c>(&mut self, conditions: impl IntoIterator<Item = &'c Condition>) -> Vec<Proposition> {
        let of_condition = |condition: &Condition| match (condition.fact(), self.disjunctions.get(condition)) {
            (Some(fact), _) => self.of_fact(fact),
            (_, Some(&known)) => known,
            _ => {
                let any = self.any_of(&condition.facts().map(|fact| vec![fact.into()]).collect_vec());
                self.disjunctions.insert(condition.clone(), any);
                any
            }
        };
        conditions.into_iter().map(of_condition).sorted().dedup().collect()
    }

    fn of_fact(&self, fact: Fact) -> Proposition {
        self.numbering.number(fact) as Proposition
    }

    fn add_free(&mut self, preconditions: Vec<Proposition>, effect: Proposition) {
        self.free_actions.push(Action { preconditions, effects: vec![effect], operator: None });
    }
}

/// The derived variables that lie on or between cycles of axioms: those that remain when the others are peeled off.
fn recursive_variables(task: &Task) -> Vec<bool> {
    let reads = task
        .axioms
        .iter()
        .flat_map(|axiom| axiom.conditions.iter().map(|it| (axiom.variable.index(), it.variable.index())));
    let mut edges = reads.filter(|&(head, read)| task.variables[head].role == task.variables[read].role).collect_vec();
    loop {
        let [mut is_head, mut is_read] = [(); 2].map(|()| vec![false; task.variables.len()]);
        edges.iter().for_each(|&(head, read)| (is_head[head], is_read[read]) = (true, true));
        if edges.extract_if(.., |&mut (head, read)| !is_read[head] || !is_head[read]).count() == 0 {
            return is_head;
        }
    }
}

fn relevant(actions: &[Action], propositions: u32, goal: Proposition) -> Vec<bool> {
    let achievers = Lists::new(actions.iter().map(|action| &action.effects[..])).transposed(propositions);
    let mut is_relevant = vec![false; propositions as usize];
    let mut pending = vec![goal];
    while let Some(proposition) = pending.pop() {
        if !std::mem::replace(&mut is_relevant[proposition as usize], true) {
            pending
                .extend(achievers.of(proposition).iter().flat_map(|&action| &actions[action as usize].preconditions));
        }
    }
    is_relevant
}

impl Lists {
    fn new<'a>(lists: impl Iterator<Item = &'a [u32]>) -> Self {
        let mut all = Self { items: Vec::new(), ends: vec![0] };
        for list in lists {
            all.items.extend(list);
            all.ends.push(all.items.len() as u32);
        }
        all
    }

    /// For each number below `count`, the lists that have it.
    fn transposed(&self, count: u32) -> Self {
        let mut lists = vec![Vec::new(); count as usize];
        (0..self.len() as u32).for_each(|list| self.of(list).iter().for_each(|&item| lists[item as usize].push(list)));
        Self::new(lists.iter().map(Vec::as_slice))
    }

    pub fn len(&self) -> usize {
        self.ends.len() - 1
    }

    #[inline(always)]
    pub fn of(&self, position: u32) -> &[u32] {
        &self.items[self.ends[position as usize] as usize..self.ends[position as usize + 1] as usize]
    }
}
