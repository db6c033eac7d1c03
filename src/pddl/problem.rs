//! A translated task as a search sees it.

use std::sync::Arc;

use itertools::Itertools;

use super::Translation;
use super::ground::AtomId;
use crate::diagnostic::{Diagnostic, Span};
use crate::effort::Effort;
use crate::kind::Kind;
use crate::limits::{Halt, Limit};
use crate::search::derived::{Rules, Wanted};
use crate::search::{
    Choice, Costs, Derivation, Described, Facts, Move, Problem, State, Successors, Trust, Word, foreign,
};
use crate::task::{Condition, OperatorId, States, StepWork, Task, VariableId};
use crate::value::{Name, Value};

#[derive(Clone)]
pub struct PlanningProblem {
    task: Arc<Task>,
    translation: Arc<Translation>,
    facts: Facts,
    wanted: Wanted,
    /// Unless it is full, every state and move that comes in is checked.
    trust: Trust,
    /// Whether any action has several operators, of which more than one might apply.
    has_split_actions: bool,
    applicable: Vec<OperatorId>,
    /// The text of each atom that has been shown. The states of a long plan share it.
    atom_names: Vec<Option<Name>>,
}

impl PlanningProblem {
    pub fn new(translation: Arc<Translation>, wanted: Wanted) -> Self {
        let task = translation.task.clone();
        Self {
            facts: Facts {
                costs: Costs::of(task.operators.iter().map(|it| it.cost)),
                ..Facts::new(Kind::Path, task.width)
            },
            trust: Trust::NONE,
            has_split_actions: translation.call_of.windows(2).any(|pair| pair[0] == pair[1]),
            applicable: Vec::new(),
            wanted,
            atom_names: Vec::new(),
            task,
            translation,
        }
    }

    #[inline]
    fn admit(&self, state: &[Word]) -> Result<(), Halt> {
        let is_in_domain = |id: VariableId| {
            (self.task.value(state, id) as usize) < self.translation.variables[id.index()].values.len()
        };
        let is_state = || state.len() == self.facts.width && self.task.variable_ids().all(is_in_domain);
        if self.trust == Trust::FULL || is_state() { Ok(()) } else { Err(foreign::foreign_state()) }
    }

    /// Lists one operator for each action that applies.
    #[inline]
    fn find_applicable(&mut self, state: &[Word]) {
        self.applicable.clear();
        self.translation.generator.for_each_applicable(state, |operator| self.applicable.push(operator));
        if self.has_split_actions {
            self.applicable.sort_unstable();
            self.applicable.dedup_by_key(|operator| self.translation.call_of[operator.index()]);
        }
    }
}

impl Problem for PlanningProblem {
    fn facts(&self) -> &Facts {
        &self.facts
    }

    fn start(&mut self) -> Result<Option<State>, Halt> {
        Ok(Some(self.task.start.clone()))
    }

    fn is_goal(&mut self, state: &[Word]) -> Result<bool, Halt> {
        self.admit(state)?;
        Ok(self.translation.generator.is_goal(state))
    }

    fn successors(&mut self, state: &[Word], out: &mut Successors) -> Result<(), Halt> {
        self.admit(state)?;
        self.find_applicable(state);
        for &operator in &self.applicable {
            out.push_applied(&self.translation.generator, operator, state);
        }
        Ok(())
    }

    /// The set of its true atoms, without the static ones and those that cannot matter to the goal.
    fn describe(&mut self, state: &[Word]) -> Result<Described, Halt> {
        self.admit(state)?;
        let Translation { lifted, atoms, variables, always_true, .. } = &*self.translation;
        self.atom_names.resize(atoms.len(), None);
        let value = |atom: AtomId| {
            let written = || lifted.written(&lifted.predicates[atoms.predicate(atom).0].name, atoms.arguments(atom));
            Value::Variant(self.atom_names[atom.index()].get_or_insert_with(|| written().into()).clone(), Vec::new())
        };
        let true_atom = |id: VariableId| variables[id.index()].values[self.task.value(state, id) as usize];
        let true_atoms =
            self.task.variable_ids().filter_map(true_atom).chain(always_true.iter().copied()).collect_vec();
        Ok(Value::Set(true_atoms.into_iter().map(value).collect()).into())
    }

    fn describe_move(&mut self, state: &[Word], choice: Choice) -> Result<Move, Halt> {
        if self.trust == Trust::NONE {
            foreign::check_move(self, state, choice)?;
        }
        self.find_applicable(state);
        let Translation { lifted, calls, call_of, .. } = &*self.translation;
        let call = &calls[call_of[self.applicable[choice.0].index()]];
        let action = &lifted.actions[call.schema];
        Ok(Move {
            label: Some(lifted.written(&action.name, &call.arguments)),
            rule: Some(action.span),
            rule_name: Some((*action.name).into()),
            arguments: call.arguments.iter().map(|object| Value::str(&*lifted.objects[object.0 as usize])).collect(),
        })
    }

    fn goal_conditions(&mut self, state: &[Word]) -> Result<Vec<(Span, bool)>, Halt> {
        self.admit(state)?;
        let holds = |condition: &Condition| self.task.holds(state, condition);
        let conjuncts = self.translation.goal.chunk_by(|a, b| a.span == b.span).map(|clauses| {
            (clauses[0].span, clauses.iter().all(|clause| clause.alternatives.iter().any(|it| it.iter().all(holds))))
        });
        Ok(conjuncts.collect())
    }

    fn may_have_answer(&self) -> bool {
        false
    }

    fn set_trust(&mut self, trust: Trust) -> Trust {
        std::mem::replace(&mut self.trust, trust)
    }

    fn derivation(&self) -> Option<Derivation> {
        Some(Derivation::new(self.translation.clone(), self.wanted, None))
    }

    fn fork(&self) -> Option<Box<dyn Problem + Send>> {
        Some(Box::new(self.clone()))
    }
}

impl Rules for Arc<Translation> {
    fn task(&self, _: &[Word], _: States, effort: &mut Effort) -> Result<Result<Task, Diagnostic>, Limit> {
        effort.spend(50 * self.task.size()).map(|()| Ok(Task::clone(&self.task)))
    }

    fn expansion_work(&self, state: &[Word]) -> usize {
        let StepWork { per_state, per_move } = self.generator.work();
        let mut work = per_state;
        self.generator.for_each_applicable(state, |_| work += per_move);
        work
    }
}
