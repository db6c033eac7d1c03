//! A domain and a problem with their names resolved, while actions still have variables.

mod atom;
mod formula;
mod schema;

use std::fmt::Write;

pub use atom::{Atom, GroundAtom, Term, Variable, bind};
use fixedbitset::FixedBitSet;
use foldhash::HashMap;
pub use formula::{Formula, FormulaKind, Quantifier, Sign};
pub use schema::{Action, CostTerm, DerivationRule, Effect};
use smallvec::SmallVec;

#[derive(Debug, Default)]
pub struct LiftedTask {
    pub objects: Vec<String>,
    pub types: Vec<Type>,
    /// The first is equality. A function is a static predicate that holds where it has a value.
    pub predicates: Vec<Predicate>,
    pub actions: Vec<Action>,
    pub rules: Vec<DerivationRule>,
    pub init: Vec<GroundAtom>,
    pub function_values: HashMap<GroundAtom, f64>,
    pub goal: Formula,
    /// Without a metric, every action costs 1.
    pub has_metric: bool,
    /// The most variables in one action, rule or goal: the length of a binding.
    pub slots: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TypeId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PredicateId(pub usize);

pub type Tuple = SmallVec<[ObjectId; 6]>;

#[derive(Debug)]
pub struct Type {
    pub name: String,
    /// Its objects, with those of its subtypes.
    pub members: FixedBitSet,
}

#[derive(Debug)]
pub struct Predicate {
    pub name: String,
    pub arity: usize,
    pub kind: PredicateKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PredicateKind {
    /// No effect names it.
    Static,
    Fluent,
    /// Its rules negate only the derived predicates of lower layers.
    Derived {
        layer: u32,
    },
}

impl LiftedTask {
    pub fn kind(&self, predicate: PredicateId) -> PredicateKind {
        self.predicates[predicate.0].kind
    }

    /// None unless the predicate is derived.
    pub fn layer(&self, predicate: PredicateId) -> Option<u32> {
        if let PredicateKind::Derived { layer } = self.kind(predicate) { Some(layer) } else { None }
    }

    pub fn is_of_type(&self, object: ObjectId, ty: TypeId) -> bool {
        self.types[ty.0].members.contains(object.0 as usize)
    }

    /// Whether each argument has the type of its parameter.
    pub fn fit(&self, arguments: &[ObjectId], parameters: &[Variable]) -> bool {
        arguments.iter().zip(parameters).all(|(&object, parameter)| self.is_of_type(object, parameter.ty))
    }

    /// The cost of an action whose precondition holds under the binding.
    pub fn cost(&self, action: &Action, binding: &[ObjectId]) -> f64 {
        let value = |term: &CostTerm| match term {
            CostTerm::Number(number) => *number,
            CostTerm::Function(atom) => self.function_values[&atom.ground(binding)],
        };
        if self.has_metric { action.cost.iter().fold(0.0, |sum, term| sum + value(term)) } else { 1.0 }
    }

    /// An atom or an action as PDDL writes it: `(on a b)`.
    pub fn written(&self, name: &str, arguments: &[ObjectId]) -> String {
        let mut text = format!("({name}");
        for object in arguments {
            let _ = write!(text, " {}", self.objects[object.0 as usize]);
        }
        text + ")"
    }
}
