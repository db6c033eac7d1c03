//! Brings conditions into disjunctive normal form while that stays small. Past that, a derived variable stands for
//! each disjunction.

use foldhash::HashMap;
use itertools::Itertools;
use smallvec::{SmallVec, smallvec};

use super::MOST_ALTERNATIVES;
use super::alternatives::{product, simplified};
use super::variables::{Meaning, NONE, Variables};
use crate::limits::{Limit, Watch, deeper};
use crate::pddl::draft::conjunction;
use crate::pddl::ground::{AtomId, GroundCondition, Literal};
use crate::pddl::lifted::Sign;
use crate::pddl::mutex::{Holders, Mutexes};
use crate::task::{Axiom, Condition, Conjunction, Fact, Role, VariableId};

/// Conjunctions of which one must hold. Nearly always there is just one.
pub type Alternatives = SmallVec<[Conjunction; 1]>;

pub struct NormalForms<'a> {
    pub variables: Variables,
    pub mutexes: &'a Mutexes,
    axioms: Vec<Axiom>,
    /// The derived variables that stand for disjunctions.
    named: HashMap<Vec<Conjunction>, VariableId>,
    /// The conditions that facts do not hold, which share their sets of values.
    negations: HashMap<Fact, Condition>,
    most_alternatives: usize,
    watch: &'a Watch,
}

impl<'a> NormalForms<'a> {
    pub fn new(variables: Variables, mutexes: &'a Mutexes, most_alternatives: usize, watch: &'a Watch) -> Self {
        let named = HashMap::default();
        Self { variables, mutexes, axioms: Vec::new(), named, negations: HashMap::default(), most_alternatives, watch }
    }

    pub fn finish(self) -> (Variables, Vec<Axiom>) {
        (self.variables, self.axioms)
    }

    /// Adds the axioms of a derived atom.
    pub fn define(&mut self, atom: AtomId, condition: &GroundCondition) -> Result<(), Limit> {
        let Meaning::Fact(Fact { variable, .. }) = self.variables.meaning(atom) else {
            unreachable!("an atom with a definition has a variable")
        };
        let alternatives = self.disjunctive(condition)?;
        self.axioms.extend(alternatives.into_iter().map(|conditions| Axiom { conditions, variable }));
        Ok(())
    }

    /// The condition as a conjunction of small disjunctions, which is how a goal is held.
    pub fn clauses(&mut self, condition: &GroundCondition) -> Result<Vec<Vec<Conjunction>>, Limit> {
        let mut clauses = vec![self.conjunction(&condition.literals).into_iter().collect()];
        for disjunction in &condition.disjunctions {
            let alternatives = self.alternatives(disjunction)?;
            clauses.push(if alternatives.len() <= MOST_ALTERNATIVES {
                alternatives
            } else {
                vec![self.name(alternatives)]
            });
        }
        Ok(clauses)
    }

    /// Each alternative of a precondition gets a copy of all the effects, so there are few if those are many.
    pub fn precondition(&mut self, condition: &GroundCondition, effects: usize) -> Result<Alternatives, Limit> {
        let alternatives = self.disjunctive(condition)?;
        let is_small = alternatives.len() <= self.most_alternatives || effects <= self.most_alternatives;
        Ok(if is_small { alternatives } else { smallvec![self.name(alternatives.into_vec())] })
    }

    pub fn disjunctive(&mut self, condition: &GroundCondition) -> Result<Alternatives, Limit> {
        let Some(common) = self.conjunction(&condition.literals) else { return Ok(Alternatives::new()) };
        if condition.disjunctions.is_empty() {
            return Ok(smallvec![common]);
        }
        let mut factors: Vec<_> = condition.disjunctions.iter().map(|it| self.alternatives(it)).try_collect()?;
        factors.sort_by_key(Vec::len);
        if let Some(expanded) = self.multiplied_out(&common, &factors)? {
            return Ok(expanded.into());
        }
        let named = factors.into_iter().flat_map(|factor| self.name(factor));
        Ok(conjunction(common.into_iter().chain(named).collect()).into_iter().collect())
    }

    /// None if there would be too many alternatives. As many as one factor has are never too many.
    fn multiplied_out(
        &self,
        common: &Conjunction,
        factors: &[Vec<Conjunction>],
    ) -> Result<Option<Vec<Conjunction>>, Limit> {
        let mut expanded = vec![common.clone()];
        for factor in factors {
            self.watch.poll()?;
            if expanded.len() > self.most_alternatives {
                return Ok(None);
            }
            let is_linear = expanded.len() == 1;
            expanded = product(&expanded, factor);
            expanded.retain(|it| Holders::of(self.variables.required_atoms(it), self.mutexes).is_some());
            expanded = simplified(expanded, &self.variables);
            if expanded.len() > self.most_alternatives && !is_linear {
                return Ok(None);
            }
        }
        Ok(Some(expanded))
    }

    fn alternatives(&mut self, disjunction: &[GroundCondition]) -> Result<Vec<Conjunction>, Limit> {
        self.watch.poll()?;
        let alternatives = deeper(|| disjunction.iter().map(|it| self.disjunctive(it)).flatten_ok().try_collect())?;
        Ok(simplified(alternatives, &self.variables))
    }

    /// None if the literals cannot all hold.
    fn conjunction(&mut self, literals: &[Literal]) -> Option<Conjunction> {
        let mut conditions = Vec::with_capacity(literals.len());
        for literal in literals {
            match (self.variables.meaning(literal.atom), literal.sign) {
                (Meaning::Constant(truth), sign) => sign.holds(truth).then_some(())?,
                (Meaning::Fact(fact), Sign::Positive) => conditions.push(fact.into()),
                (Meaning::Fact(fact), Sign::Negative) => conditions.push(self.negation(fact)),
            }
        }
        conjunction(conditions)
    }

    fn negation(&mut self, fact: Fact) -> Condition {
        let others = self.variables.values(fact.variable).filter(|&value| value != fact.value);
        self.negations
            .entry(fact)
            .or_insert_with(|| Condition { variable: fact.variable, values: others.collect() })
            .clone()
    }

    /// A conjunction that holds exactly where one of the alternatives does.
    fn name(&mut self, mut alternatives: Vec<Conjunction>) -> Conjunction {
        if alternatives.len() == 1 {
            return alternatives.swap_remove(0);
        }
        let layer = alternatives.iter().flatten().map(|condition| self.layer_to_read(condition)).max().unwrap_or(0);
        let variable = *self.named.entry(alternatives).or_insert_with_key(|alternatives| {
            let variable = self.variables.add([None], NONE, Role::Derived { layer });
            self.axioms
                .extend(alternatives.iter().map(|conditions| Axiom { conditions: conditions.clone(), variable }));
            variable
        });
        vec![Fact { variable, value: 1 }.into()]
    }

    /// The lowest layer whose axioms may have the condition.
    fn layer_to_read(&self, condition: &Condition) -> u32 {
        match self.variables.list[condition.variable.index()].role {
            Role::Basic => 0,
            Role::Derived { layer } => layer + u32::from(condition.values.contains(NONE)),
        }
    }
}
