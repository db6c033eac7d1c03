//! Replaces variables with objects, in just the ways that can matter if nothing is ever deleted.

mod atoms;
mod condition;
mod datalog;
mod derived;
mod instantiate;
mod reachability;

pub use atoms::{AtomId, Atoms};
pub use condition::{GroundCondition, Literal};
use fixedbitset::FixedBitSet;

use super::lifted::{LiftedTask, Sign, Tuple};
use crate::diagnostic::Span;
use crate::limits::{Limit, Watch};

/// A task over atoms that are true or false. Static atoms have been evaluated.
pub struct GroundTask {
    pub atoms: Atoms,
    /// The atoms that are true at the start, other than derived ones.
    pub init: FixedBitSet,
    /// In the order of their schemas, and then of their arguments.
    pub actions: Vec<GroundAction>,
    /// The derived atoms that conditions read, each with what makes it true, if anything can.
    pub definitions: Vec<(AtomId, Option<GroundCondition>)>,
    /// The conjuncts of the goal. None is one that never holds.
    pub goal: Vec<(Span, Option<GroundCondition>)>,
}

pub struct GroundAction {
    pub call: Call,
    pub precondition: GroundCondition,
    pub effects: Vec<GroundEffect>,
    pub cost: f64,
}

/// An action with its arguments, as a plan names it.
pub struct Call {
    /// A position in [`LiftedTask::actions`].
    pub schema: usize,
    pub arguments: Tuple,
}

pub struct GroundEffect {
    pub condition: GroundCondition,
    pub literals: Vec<Literal>,
}

pub fn ground(task: &LiftedTask, watch: &Watch) -> Result<GroundTask, Limit> {
    instantiate::instantiate(task, reachability::explore(task, watch)?, watch)
}

impl GroundAction {
    /// The atoms that it adds, or with a negative sign deletes, each with the condition of its effect.
    pub fn changes(&self, sign: Sign) -> impl Iterator<Item = (AtomId, &GroundCondition)> + Clone {
        self.effects.iter().flat_map(move |effect| {
            let literals = effect.literals.iter().filter(move |literal| literal.sign == sign);
            literals.map(|literal| (literal.atom, &effect.condition))
        })
    }
}
