//! Finds mutexes by the reachability of pairs of facts (h², Haslum and Geffner 2000), forwards from the start or
//! backwards from the goal (Alcázar and Torralba, "A reminder about the importance of computing and exploiting
//! invariants in planning", 2015).

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::Mutexes;
use crate::effort::{Effort, Work};
use crate::kernel::Word;
use crate::limits::Limit;
use crate::task::{Condition, Conjunction, Fact, FactNumbering, Operator, Task, VariableId};

/// An operator in either direction.
struct Transition {
    conditions: Conjunction,
    /// The variables that surely lose their values.
    overwritten: Vec<VariableId>,
    outcomes: Vec<Outcome>,
}

/// A fact that a transition may make true, and facts that must hold for it to.
struct Outcome {
    fact: usize,
    variable: VariableId,
    needs: Vec<usize>,
}

struct Reachability<'a> {
    reached: Mutexes,
    known: Option<&'a Mutexes>,
    /// For each fact, the step at which it was last found to be compatible with another; and the latest of all.
    changed_at: Vec<usize>,
    last_change: usize,
    step: usize,
}

/// No less than this is needed to go once through the operators, if they can all apply.
pub fn least_work(task: &Task) -> Work {
    task.operators.iter().map(|operator| (operator.varying_outcomes(task) as Work).pow(2)).sum()
}

pub fn forward(
    task: &Task,
    starts: &[Box<[Word]>],
    known: Option<&Mutexes>,
    effort: &mut Effort,
) -> Result<Mutexes, Limit> {
    let numbering = FactNumbering::of_basic(task);
    let mut transitions = Vec::new();
    for operator in &task.operators {
        let outcomes = operator.effects.iter().flat_map(|effect| effect.outcomes(task, operator));
        let outcomes = outcomes.map(|(conditions, fact)| Outcome::new(&numbering, fact, &conditions)).collect_vec();
        effort.spend(100 + 60 * outcomes.len())?;
        transitions.push(Transition {
            conditions: operator.conditions.clone(),
            overwritten: operator.overwritten().collect(),
            outcomes,
        });
    }
    let facts = |start| FixedBitSet::from_iter(numbering.of_state(task, start));
    let starts = starts.iter().map(|start| facts(start)).update(|facts| facts.grow(numbering.len())).collect_vec();
    Reachability::new(numbering, known).run(&starts, &transitions, effort)
}

/// Every operator must be ground.
pub fn backward(task: &Task, known: &Mutexes, effort: &mut Effort) -> Result<Mutexes, Limit> {
    let numbering = known.numbering.clone();
    let transitions = task.operators.iter().map(|operator| reversed(task, &numbering, operator)).collect_vec();
    effort.spend(transitions.iter().map(|transition| 200 + 60 * transition.outcomes.len()).sum())?;
    let goal = known.given(&task.goal.conditions).unwrap_or_else(|| FixedBitSet::with_capacity(numbering.len()));
    Reachability::new(numbering, Some(known)).run(&[goal], &transitions, effort)
}

fn reversed(task: &Task, numbering: &FactNumbering, operator: &Operator) -> Transition {
    let kept = operator.conditions.iter().filter(|condition| !operator.writes(condition.variable)).cloned();
    let made = operator.effects.iter().map(|effect| effect.fact().expect("the operator is ground").into());
    let overwritten = operator.effects.iter().map(|effect| effect.variable).collect_vec();
    let old = overwritten.iter().map(|&variable| Condition { variable, values: operator.allowed(task, variable) });
    let outcomes = old
        .flat_map(|condition| condition.facts().map(|fact| Outcome::new(numbering, fact, &[])).collect_vec())
        .collect();
    Transition { conditions: kept.chain(made).collect(), overwritten, outcomes }
}

impl Outcome {
    fn new(numbering: &FactNumbering, fact: Fact, conditions: &[Condition]) -> Self {
        let needs = conditions.iter().filter_map(Condition::fact).filter(|need| numbering.includes(need.variable));
        Self {
            fact: numbering.number(fact),
            variable: fact.variable,
            needs: needs.map(|need| numbering.number(need)).collect(),
        }
    }
}

impl<'a> Reachability<'a> {
    fn new(numbering: FactNumbering, known: Option<&'a Mutexes>) -> Self {
        Self {
            changed_at: vec![0; numbering.len()],
            reached: Mutexes::excluding_all(numbering),
            known,
            last_change: 0,
            step: 1,
        }
    }

    fn run(
        mut self,
        initials: &[FixedBitSet],
        transitions: &[Transition],
        effort: &mut Effort,
    ) -> Result<Mutexes, Limit> {
        let row_work = 4 + self.changed_at.len() / 128;
        let [mut facts, mut scratch] = [(); 2].map(|()| self.reached.possible.clone());
        effort.spend(facts.len() * row_work + initials[0].count_ones(..).pow(2))?;
        for (initial, fact) in initials.iter().flat_map(|initial| initial.ones().map(move |fact| (initial, fact))) {
            effort.spend(4 * row_work)?;
            scratch.clone_from(initial);
            self.reach(fact, &mut scratch);
        }
        let mut visited_at = vec![0; transitions.len()];
        let mut round_began = 0;
        while self.last_change > round_began {
            round_began = self.step;
            effort.spend(10 * transitions.len())?;
            for (transition, visited_at) in transitions.iter().zip(&mut visited_at) {
                if self.changed_for(transition) >= *visited_at {
                    self.step += 1;
                    *visited_at = self.step;
                    let outcomes = self.visit(transition, &mut facts, &mut scratch);
                    effort
                        .spend(row_work * (2 + 2 * transition.conditions.len() + 5 * outcomes) + outcomes * outcomes)?;
                }
            }
        }
        Ok(self.reached)
    }

    /// The last step at which anything changed that a transition depends on.
    fn changed_for(&self, transition: &Transition) -> usize {
        let numbering = &self.reached.numbering;
        let facts =
            transition.conditions.iter().filter_map(Condition::fact).filter(|fact| numbering.includes(fact.variable));
        let needs = transition.outcomes.iter().flat_map(|outcome| &outcome.needs).map(|&need| self.changed_at[need]);
        match facts.map(|fact| self.changed_at[numbering.number(fact)]).max() {
            Some(latest) => needs.fold(latest, usize::max),
            None => self.last_change,
        }
    }

    /// Reaches what a transition leads to, and gives the number of outcomes that it weighed.
    fn visit(&mut self, transition: &Transition, before: &mut FixedBitSet, after: &mut FixedBitSet) -> usize {
        before.clone_from(&self.reached.possible);
        if !self.reached.narrow(before, &transition.conditions) {
            return 0;
        }
        let mut together = Vec::new();
        for outcome in &transition.outcomes {
            after.clone_from(before);
            outcome.needs.iter().for_each(|&need| after.intersect_with(&self.reached.compatible[need]));
            let can_occur = |outcome: &Outcome| outcome.needs.iter().all(|&need| after.contains(need));
            if !can_occur(outcome) {
                continue;
            }
            together.extend(
                transition
                    .outcomes
                    .iter()
                    .filter(|other| other.variable != outcome.variable && can_occur(other))
                    .map(|other| other.fact),
            );
            transition
                .overwritten
                .iter()
                .for_each(|&variable| after.remove_range(self.reached.numbering.range(variable)));
            after.extend(together.drain(..));
            self.reach(outcome.fact, after);
        }
        transition.outcomes.len()
    }

    /// Notes that a fact can hold together with each of some others.
    fn reach(&mut self, fact: usize, others: &mut FixedBitSet) {
        let reached = &mut self.reached;
        others.remove_range(reached.numbering.range(reached.numbering.fact(fact).variable));
        others.insert(fact);
        if let Some(known) = self.known {
            others.intersect_with(&known.compatible[fact]);
        }
        others.difference_with(&reached.compatible[fact]);
        for other in others.ones() {
            for (one, another) in [(fact, other), (other, fact)] {
                reached.compatible[one].insert(another);
                reached.possible.insert(one);
                self.changed_at[one] = self.step;
            }
            self.last_change = self.step;
        }
    }
}
