//! Grounds the rules of a derived atom when a condition first reads it.

use foldhash::HashMap;
use itertools::Itertools;

use super::instantiate::Instantiator;
use super::{AtomId, GroundCondition, Literal};
use crate::limits::{Limit, deeper};
use crate::pddl::lifted::{Sign, Tuple};

/// What makes a derived atom true.
pub enum Definition {
    /// Its rules are being grounded. If they come back to it they read the atom itself, which then needs its axioms.
    Open {
        is_read: bool,
    },
    /// It is small and reads no derived atom, so it takes the place of the atom.
    Inline(Option<GroundCondition>),
    Axiom(Option<GroundCondition>),
}

const MOST_INLINED_LITERALS: usize = 16;

/// The definitions that were not inlined, in the order of their atoms.
pub fn axioms(definitions: HashMap<AtomId, Definition>) -> Vec<(AtomId, Option<GroundCondition>)> {
    let axioms = definitions.into_iter().filter_map(|(atom, definition)| match definition {
        Definition::Axiom(condition) => Some((atom, condition)),
        Definition::Inline(_) | Definition::Open { .. } => None,
    });
    axioms.sorted_by_key(|&(atom, _)| atom).collect()
}

impl Instantiator<'_> {
    /// The condition, perhaps impossible, that replaces a derived literal. None if the literal stays.
    pub fn inlined(&mut self, literal: Literal) -> Result<Option<Option<GroundCondition>>, Limit> {
        let Definition::Inline(condition) = self.definition(literal.atom)? else { return Ok(None) };
        Ok(Some(match (literal.sign, condition) {
            (Sign::Positive, _) => condition.clone(),
            (Sign::Negative, Some(condition)) => condition.negation(),
            (Sign::Negative, None) => Some(GroundCondition::default()),
        }))
    }

    fn definition(&mut self, atom: AtomId) -> Result<&Definition, Limit> {
        match self.definitions.get_mut(&atom) {
            Some(Definition::Open { is_read }) => *is_read = true,
            Some(_) => {}
            None => self.define(atom)?,
        }
        Ok(&self.definitions[&atom])
    }

    fn define(&mut self, atom: AtomId) -> Result<(), Limit> {
        self.definitions.insert(atom, Definition::Open { is_read: false });
        let outer = self.candidates.binding.clone();
        let condition = deeper(|| self.derivations(atom))?;
        self.candidates.binding = outer;
        let is_read = matches!(self.definitions[&atom], Definition::Open { is_read: true });
        let is_inlined = !is_read && condition.iter().all(|condition| self.is_small(condition));
        let definition = if is_inlined { Definition::Inline(condition) } else { Definition::Axiom(condition) };
        self.definitions.insert(atom, definition);
        Ok(())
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

    fn is_small(&self, condition: &GroundCondition) -> bool {
        let mut count = 0;
        condition.all_literals(&mut |literal| {
            count += 1;
            count <= MOST_INLINED_LITERALS && self.task.layer(self.atoms.predicate(literal.atom)).is_none()
        })
    }
}
