//! Grounds the conditions and effects of the reachable actions. Static and unreachable atoms are evaluated on the way.

use fixedbitset::FixedBitSet;
use foldhash::HashMap;
use itertools::Itertools;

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
    let definitions = instantiator.definitions.into_iter().filter_map(|(atom, definition)| match definition {
        Definition::Axiom(condition) => Some((atom, condition)),
        Definition::Inline(_) => None,
    });
    let definitions = definitions.sorted_by_key(|&(atom, _)| atom).collect();
    Ok(GroundTask { atoms: instantiator.atoms, init, actions, definitions, goal })
}

struct Instantiator<'a> {
    task: &'a LiftedTask,
    candidates: Candidates<'a>,
    atoms: Atoms,
    definitions: HashMap<AtomId, Definition>,
}

/// What makes a derived atom true.
enum Definition {
    /// It is small and reads no derived atom, so it takes the place of the atom.
    Inline(Option<GroundCondition>),
    Axiom(Option<GroundCondition>),
}

const MOST_INLINED_LITERALS: usize = 16;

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

    fn condition(&mut self, formula: &'a Formula) -> Result<Option<GroundCondition>, Limit> {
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
                if let Definition::Inline(condition) = self.definition(id)? {
                    return Ok(out.require(match (sign, condition) {
                        (Sign::Positive, _) => condition.clone(),
                        (Sign::Negative, Some(condition)) => condition.negation(),
                        (Sign::Negative, None) => Some(GroundCondition::default()),
                    }));
                }
            }
        }
        out.literals.push(Literal { atom: id, sign });
        Ok(true)
    }

    fn definition(&mut self, atom: AtomId) -> Result<&Definition, Limit> {
        if !self.definitions.contains_key(&atom) {
            // A rule that comes back to this atom finds the entry, and so reads the atom itself.
            self.definitions.insert(atom, Definition::Axiom(None));
            let outer = self.candidates.binding.clone();
            let condition = deeper(|| self.derivations(atom))?;
            self.candidates.binding = outer;
            let is_inlined = condition.iter().all(|condition| self.is_inlined(condition));
            self.definitions
                .insert(atom, if is_inlined { Definition::Inline(condition) } else { Definition::Axiom(condition) });
        }
        Ok(&self.definitions[&atom])
    }

    fn derivations(&mut self, atom: AtomId) -> Result<Option<GroundCondition>, Limit> {
        let task = self.task;
        let predicate = self.atoms.predicate(atom);
        let arguments = Tuple::from_slice(self.atoms.arguments(atom));
        let mut alternatives = Vec::new();
        for rule in
            task.rules.iter().filter(|rule| rule.predicate == predicate && task.fit(&arguments, &rule.parameters))
        {
            self.candidates.bind(&rule.parameters, &arguments);
            alternatives.extend(self.condition(&rule.body)?);
        }
        Ok(GroundCondition::any(alternatives))
    }

    fn is_inlined(&self, condition: &GroundCondition) -> bool {
        let mut count = 0;
        condition.all_literals(&mut |literal| {
            count += 1;
            count <= MOST_INLINED_LITERALS && self.task.layer(self.atoms.predicate(literal.atom)).is_none()
        })
    }
}
