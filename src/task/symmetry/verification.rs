//! Proves that a permutation of facts is a symmetry. Nothing else in the search for them need be trusted.

use foldhash::HashSet;
use itertools::Itertools;

use super::permutation::FactPermutation;
use super::renaming::Renaming;
use crate::effort::Effort;
use crate::limits::Limit;
use crate::task::analysis::{Analysed, Token};
use crate::task::{Condition, CostTerm, Fact, FactNumbering, Role, VariableId};

/// Conditions as sorted lists of the possible facts that meet them.
type Facts = Vec<Vec<usize>>;

/// An operator, an axiom or a part of the goal, in a form that does not depend on the order of the variables.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Description {
    kind: Kind,
    conditions: Facts,
    outcomes: Vec<Outcome>,
    /// What each fact adds to the cost.
    prices: Vec<(usize, u64)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Operator {
        cost_bits: u64,
    },
    Axiom,
    /// A disjunction has an outcome for each alternative.
    Goal,
}

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Outcome {
    conditions: Facts,
    fact: Option<usize>,
    /// Of two effects that give one variable different values, the higher rank wins.
    rank: usize,
}

pub struct Verifier<'a> {
    analysed: &'a Analysed,
    numbering: &'a FactNumbering,
    movable: Vec<bool>,
    /// They are made for the first permutation that is worth the trouble.
    descriptions: Option<HashSet<Description>>,
}

impl<'a> Verifier<'a> {
    pub fn new(analysed: &'a Analysed, numbering: &'a FactNumbering) -> Self {
        let mut verifier = Self { analysed, numbering, movable: Vec::new(), descriptions: None };
        for facts in numbering.ranges() {
            let possible = facts.map(|fact| verifier.is_possible(numbering.fact(fact))).collect_vec();
            let varies = possible.iter().filter(|&&is_possible| is_possible).count() > 1;
            verifier.movable.extend(possible.into_iter().map(|is_possible| is_possible && varies));
        }
        verifier
    }

    pub fn fact_count(&self) -> usize {
        self.numbering.len()
    }

    /// Whether a fact holds in some states and not in others.
    pub fn is_movable(&self, fact: Fact) -> bool {
        self.movable[self.numbering.number(fact)]
    }

    fn is_possible(&self, fact: Fact) -> bool {
        let mutexes = self.analysed.mutexes.as_ref().filter(|mutexes| mutexes.numbering.includes(fact.variable));
        mutexes.is_none_or(|mutexes| mutexes.are_compatible(fact, fact))
    }

    pub fn accepts(&mut self, permutation: &FactPermutation, effort: &mut Effort) -> Result<bool, Limit> {
        effort.spend(10 * self.fact_count() + 2 * permutation.moved().count() * self.fact_count())?;
        if !(self.keeps_variables(permutation) && self.keeps_invariants(permutation)) {
            return Ok(false);
        }
        if self.descriptions.is_none() {
            if self.as_renaming(permutation).map_or(Ok(false), |it| it.is_symmetry(&self.analysed.task, effort))? {
                return Ok(true);
            }
            effort.spend(200 * self.analysed.task.ground_size())?;
            self.descriptions = Some(self.describe_all());
        }
        let descriptions = self.descriptions.as_ref().expect("they have just been made");
        effort.spend(20 * self.analysed.task.ground_size())?;
        let is_kept = |it: &Description| {
            it.facts().all(|fact| permutation.0[fact] == fact) || descriptions.contains(&it.mapped(permutation))
        };
        Ok(descriptions.iter().all(is_kept))
    }

    /// None if it changes values too, or the facts are so few that the proof on them is as quick.
    fn as_renaming(&self, permutation: &FactPermutation) -> Option<Renaming> {
        let task = &self.analysed.task;
        (cfg!(test) || task.ground_size() > 3 * task.size()).then_some(())?;
        let mut images = task.variable_ids().collect_vec();
        for [from, to] in permutation.moved().map(|fact| [fact, permutation.0[fact]].map(|it| self.numbering.fact(it)))
        {
            (from.value == to.value).then_some(())?;
            images[from.variable.index()] = to.variable;
        }
        Some(Renaming(images))
    }

    /// Whether the facts of each variable go to those of one variable of its kind.
    fn keeps_variables(&self, permutation: &FactPermutation) -> bool {
        let task = &self.analysed.task;
        let image = |fact: usize| self.numbering.fact(permutation.0[fact]);
        let keeps = |variable: VariableId| {
            let mut facts = self.numbering.range(variable).filter(|&fact| self.movable[fact]);
            let keeps_role = |fact| match (task[variable].role, task[image(fact).variable].role) {
                (Role::Basic, other) => other == Role::Basic,
                (_, other) => other != Role::Basic && image(fact).value == self.numbering.fact(fact).value,
            };
            facts.clone().map(|fact| image(fact).variable).all_equal() && facts.all(keeps_role)
        };
        permutation.moved().all(|fact| self.movable[fact])
            && permutation.moved().map(|fact| self.numbering.fact(fact).variable).dedup().all(keeps)
    }

    /// Heuristics rely on the invariants, so the image of a state must meet them too.
    fn keeps_invariants(&self, permutation: &FactPermutation) -> bool {
        let Analysed { mutexes, tokens, .. } = self.analysed;
        let image = |fact| permutation.of_fact(self.numbering, fact);
        let keeps_mutexes = mutexes.iter().all(|mutexes| {
            let moved = permutation
                .moved()
                .map(|fact| self.numbering.fact(fact))
                .filter(|it| mutexes.numbering.includes(it.variable));
            moved.into_iter().all(|fact| {
                let mut partners =
                    mutexes.compatible_with(mutexes.numbering.number(fact)).ones().map(|it| mutexes.numbering.fact(it));
                partners.all(|partner| mutexes.are_compatible(image(fact), image(partner)))
            })
        });
        keeps_mutexes
            && tokens.iter().all(|token| {
                tokens.contains(&Token { facts: token.facts.iter().copied().map(image).sorted().collect() })
            })
    }

    fn describe_all(&self) -> HashSet<Description> {
        let task = &self.analysed.task;
        let outcome = |conditions: &[Condition], fact: Option<Fact>, rank| Outcome {
            conditions: self.facts(conditions),
            fact: fact.map(|it| self.numbering.number(it)),
            rank,
        };
        let describe = |kind, conditions: &[Condition], outcomes: Vec<Outcome>| Description {
            kind,
            conditions: self.facts(conditions),
            outcomes: outcomes.into_iter().sorted().collect(),
            prices: Vec::new(),
        };
        let operators = task.operators.iter().map(|operator| {
            let mut outcomes = Vec::new();
            for (position, effect) in operator.effects.iter().enumerate() {
                let rivals = operator.effects[..=position].iter().filter(|earlier| earlier.variable == effect.variable);
                let rank = rivals.map(|rival| &rival.assignment).dedup().count();
                outcomes.extend(
                    effect
                        .outcomes(task, operator)
                        .iter()
                        .map(|(conditions, fact)| outcome(conditions, Some(*fact), rank)),
                );
            }
            let prices =
                operator.cost_terms.iter().flat_map(CostTerm::prices).filter(|&(fact, _)| self.is_possible(fact));
            Description {
                prices: prices.map(|(fact, price)| (self.numbering.number(fact), price)).sorted().collect(),
                ..describe(Kind::Operator { cost_bits: operator.cost.to_bits() }, &operator.conditions, outcomes)
            }
        });
        let axioms = task.axioms.iter().map(|it| {
            describe(Kind::Axiom, &it.conditions, vec![outcome(&[], Some(Fact { variable: it.variable, value: 1 }), 0)])
        });
        let disjunctions = task
            .goal
            .disjunctions
            .iter()
            .map(|ways| describe(Kind::Goal, &[], ways.iter().map(|way| outcome(way, None, 0)).collect()));
        operators
            .chain(axioms)
            .chain(disjunctions)
            .chain([describe(Kind::Goal, &task.goal.conditions, Vec::new())])
            .collect()
    }

    fn facts(&self, conditions: &[Condition]) -> Facts {
        let possible = |condition: &Condition| {
            condition.facts().filter(|&fact| self.is_possible(fact)).map(|fact| self.numbering.number(fact)).collect()
        };
        conditions.iter().map(possible).sorted().collect()
    }
}

impl Description {
    fn facts(&self) -> impl Iterator<Item = usize> {
        let of_outcomes =
            self.outcomes.iter().flat_map(|outcome| outcome.conditions.iter().flatten().chain(&outcome.fact));
        self.conditions.iter().flatten().chain(of_outcomes).copied().chain(self.prices.iter().map(|&(fact, _)| fact))
    }

    fn mapped(&self, permutation: &FactPermutation) -> Self {
        let map = |facts: &Facts| {
            facts
                .iter()
                .map(|values| values.iter().map(|&fact| permutation.0[fact]).sorted().collect())
                .sorted()
                .collect()
        };
        let outcome = |it: &Outcome| Outcome {
            conditions: map(&it.conditions),
            fact: it.fact.map(|fact| permutation.0[fact]),
            rank: it.rank,
        };
        Self {
            kind: self.kind,
            conditions: map(&self.conditions),
            outcomes: self.outcomes.iter().map(outcome).sorted().collect(),
            prices: self.prices.iter().map(|&(fact, price)| (permutation.0[fact], price)).sorted().collect(),
        }
    }
}
