//! Grounds the conditions and effects of the reachable actions. Static and unreachable atoms are evaluated on the way.

use fixedbitset::FixedBitSet;
use foldhash::HashMap;
use itertools::Itertools;

use super::derived::{Definition, axioms};
use super::reachability::Reachable;
use super::{AtomId, Atoms, Call, GroundAction, GroundCondition, GroundEffect, GroundTask, Literal};
use crate::limits::{Limit, Watch, deeper};
use crate::pddl::lifted::{
    Atom, Effect, Formula, FormulaKind, LiftedTask, PredicateId, PredicateKind, Quantifier, Sign, Tuple,
};
use crate::pddl::query::Candidates;

pub fn instantiate(task: &LiftedTask, reachable: Reachable, watch: &Watch) -> Result<GroundTask, Limit> {
    let atoms = Atoms::new(task, &reachable.database);
    let mut init = FixedBitSet::with_capacity(atoms.len());
    for atom in task.init.iter().filter(|atom| task.kind(atom.predicate) == PredicateKind::Fluent) {
        let row = reachable.database[atom.predicate].tuples().find(&atom.arguments).expect("the start is reachable");
        init.insert(atoms.id(atom.predicate, row).index());
    }
    let candidates = Candidates::new(task, reachable.database, watch);
    let mut instantiator = Instantiator { task, candidates, atoms, definitions: HashMap::default() };
    let mut actions = Vec::new();
    for (schema, &instances) in reachable.instances.iter().enumerate() {
        instantiator.add_actions(schema, instances, &mut actions)?;
    }
    let goal =
        task.goal.conjuncts().into_iter().map(|part| instantiator.condition(part).map(|ground| (part.span, ground)));
    let goal = goal.try_collect()?;
    let definitions = axioms(instantiator.definitions);
    Ok(GroundTask { atoms: instantiator.atoms, init, actions, definitions, goal })
}

pub struct Instantiator<'a> {
    pub task: &'a LiftedTask,
    pub candidates: Candidates<'a>,
    pub atoms: Atoms,
    pub definitions: HashMap<AtomId, Definition>,
}

impl<'a> Instantiator<'a> {
    fn add_actions(&mut self, schema: usize, instances: PredicateId, out: &mut Vec<GroundAction>) -> Result<(), Limit> {
        let action = &self.task.actions[schema];
        let instances = self.candidates.database[instances].tuples();
        self.candidates.watch.reserve(instances.len() as usize * (size_of::<Tuple>() + size_of::<GroundAction>()))?;
        for arguments in instances.iter().sorted_unstable().map(Tuple::from_slice).collect_vec() {
            self.candidates.watch.poll()?;
            self.candidates.bind(&action.parameters, &arguments);
            let Some(precondition) = self.condition(&action.precondition)? else { continue };
            let mut effects = Vec::with_capacity(action.effects.len());
            action.effects.iter().try_for_each(|effect| self.add_effects(effect, &mut effects))?;
            let cost = self.task.cost(action, &arguments);
            out.push(GroundAction { call: Call { schema, arguments }, precondition, effects, cost });
        }
        Ok(())
    }

    fn add_effects(&mut self, effect: &'a Effect, out: &mut Vec<GroundEffect>) -> Result<(), Limit> {
        for values in self.candidates.of(&effect.variables, &effect.condition, Sign::Positive)?.iter() {
            self.candidates.bind(&effect.variables, values);
            let Some(condition) = self.condition(&effect.condition)? else { continue };
            // An atom that cannot be reached need not be deleted.
            let literal = |(sign, atom): &(Sign, Atom)| Some(Literal { atom: self.atom(atom)?, sign: *sign });
            out.push(GroundEffect { condition, literals: effect.literals.iter().filter_map(literal).collect() });
        }
        Ok(())
    }

    fn atom(&self, atom: &Atom) -> Option<AtomId> {
        self.candidates.find(atom).map(|row| self.atoms.id(atom.predicate, row))
    }

    pub fn condition(&mut self, formula: &'a Formula) -> Result<Option<GroundCondition>, Limit> {
        let mut condition = GroundCondition::default();
        Ok(self.conjoin(formula, &mut condition)?.then_some(condition))
    }

    /// Adds a formula to a condition, and says whether the formula is possible.
    fn conjoin(&mut self, formula: &'a Formula, out: &mut GroundCondition) -> Result<bool, Limit> {
        match &formula.kind {
            FormulaKind::Literal(sign, atom) => self.conjoin_literal(*sign, atom, out),
            FormulaKind::Junction(quantifier, parts) => self.conjoin_each(*quantifier, parts, out, |_, part| part),
            FormulaKind::Quantified(quantifier, variables, body) => {
                let instances = self.candidates.of(variables, body, quantifier.deciding_sign())?;
                self.conjoin_each(*quantifier, instances.iter(), out, |candidates, values| {
                    candidates.bind(variables, values);
                    body
                })
            }
        }
    }

    /// Adds the conjunction or the disjunction of the formulas that `enter` gives for the items.
    fn conjoin_each<T>(
        &mut self,
        quantifier: Quantifier,
        items: impl IntoIterator<Item = T>,
        out: &mut GroundCondition,
        enter: impl Fn(&mut Candidates<'a>, T) -> &'a Formula,
    ) -> Result<bool, Limit> {
        self.candidates.watch.poll()?;
        deeper(|| {
            let mut alternatives = Vec::new();
            for item in items {
                let part = enter(&mut self.candidates, item);
                if quantifier == Quantifier::Any {
                    alternatives.extend(self.condition(part)?);
                } else if !self.conjoin(part, out)? {
                    return Ok(false);
                }
            }
            Ok(quantifier == Quantifier::All || out.require(GroundCondition::any(alternatives)))
        })
    }

    fn conjoin_literal(&mut self, sign: Sign, atom: &Atom, out: &mut GroundCondition) -> Result<bool, Limit> {
        let Some(row) = self.candidates.find(atom) else { return Ok(sign.holds(false)) };
        let id = self.atoms.id(atom.predicate, row);
        match self.task.kind(atom.predicate) {
            PredicateKind::Static => return Ok(sign.holds(true)),
            PredicateKind::Fluent => {}
            PredicateKind::Derived { .. } => {
                if let Some(inlined) = self.inlined(Literal { atom: id, sign })? {
                    return Ok(out.require(inlined));
                }
            }
        }
        out.literals.push(Literal { atom: id, sign });
        Ok(true)
    }
}
