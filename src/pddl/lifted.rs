//! A domain and a problem with their names resolved, while actions still have variables.

use std::fmt::Write;

use fixedbitset::FixedBitSet;
use foldhash::HashMap;
use smallvec::SmallVec;

use crate::diagnostic::Span;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variable {
    /// Its position in a binding.
    pub slot: usize,
    pub ty: TypeId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Term {
    Object(ObjectId),
    Variable(Variable),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Atom {
    pub predicate: PredicateId,
    pub terms: Vec<Term>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct GroundAtom {
    pub predicate: PredicateId,
    pub arguments: Tuple,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Sign {
    Positive,
    Negative,
}

/// A condition in negation normal form.
#[derive(Clone, Debug)]
pub struct Formula {
    pub span: Span,
    pub kind: FormulaKind,
}

#[derive(Clone, Debug)]
pub enum FormulaKind {
    Literal(Sign, Atom),
    /// `and` or `or`.
    Junction(Quantifier, Vec<Formula>),
    /// `forall` or `exists`.
    Quantified(Quantifier, Vec<Variable>, Box<Formula>),
}

/// How many of the parts or instances of a formula must hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantifier {
    All,
    Any,
}

#[derive(Debug)]
pub struct Action {
    pub name: String,
    /// That of its name.
    pub span: Span,
    /// They have the first slots.
    pub parameters: Vec<Variable>,
    /// It also asks that the functions in `cost` have values.
    pub precondition: Formula,
    pub effects: Vec<Effect>,
    /// The terms of a sum.
    pub cost: Vec<CostTerm>,
}

/// For each binding of the variables under which the condition holds, the literals become true.
#[derive(Debug, Default)]
pub struct Effect {
    pub variables: Vec<Variable>,
    pub condition: Formula,
    pub literals: Vec<(Sign, Atom)>,
}

#[derive(Debug)]
pub enum CostTerm {
    Number(f64),
    Function(Atom),
}

/// The predicate holds of the parameters where the body does.
#[derive(Debug)]
pub struct DerivationRule {
    pub predicate: PredicateId,
    /// They have the first slots.
    pub parameters: Vec<Variable>,
    pub body: Formula,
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

#[inline]
pub fn bind(binding: &mut [ObjectId], variables: &[Variable], values: &[ObjectId]) {
    variables.iter().zip(values).for_each(|(variable, &value)| binding[variable.slot] = value);
}

impl Term {
    #[inline]
    pub fn value(self, binding: &[ObjectId]) -> ObjectId {
        match self {
            Self::Object(object) => object,
            Self::Variable(variable) => binding[variable.slot],
        }
    }
}

impl Atom {
    pub fn over(predicate: PredicateId, variables: &[Variable]) -> Self {
        Self { predicate, terms: variables.iter().copied().map(Term::Variable).collect() }
    }

    #[inline]
    pub fn arguments(&self, binding: &[ObjectId]) -> Tuple {
        self.terms.iter().map(|term| term.value(binding)).collect()
    }

    pub fn ground(&self, binding: &[ObjectId]) -> GroundAtom {
        GroundAtom { predicate: self.predicate, arguments: self.arguments(binding) }
    }

    pub fn variables(&self) -> impl Iterator<Item = Variable> {
        self.terms.iter().filter_map(|term| if let Term::Variable(variable) = term { Some(*variable) } else { None })
    }
}

impl Sign {
    pub fn opposite(self) -> Self {
        if self == Self::Positive { Self::Negative } else { Self::Positive }
    }

    /// Whether a literal of this sign holds, given whether its atom does.
    pub fn holds(self, atom_holds: bool) -> bool {
        atom_holds == (self == Self::Positive)
    }
}

impl Quantifier {
    /// What it becomes when a sign moves inside it, by De Morgan's laws.
    pub fn under(self, sign: Sign) -> Self {
        if sign.holds(self == Self::All) { Self::All } else { Self::Any }
    }

    /// The sign of the instances that decide it: counterexamples, or witnesses.
    pub fn deciding_sign(self) -> Sign {
        if self == Self::All { Sign::Negative } else { Sign::Positive }
    }
}

impl Formula {
    pub fn all(span: Span, parts: Vec<Self>) -> Self {
        Self { span, kind: FormulaKind::Junction(Quantifier::All, parts) }
    }

    /// Adds a conjunct.
    pub fn require(&mut self, conjunct: Self) {
        match &mut self.kind {
            FormulaKind::Junction(Quantifier::All, parts) => parts.push(conjunct),
            _ => *self = Self::all(self.span, vec![std::mem::take(self), conjunct]),
        }
    }

    /// The parts that `and` joins, however it is nested.
    pub fn conjuncts(&self) -> Vec<&Self> {
        match &self.kind {
            FormulaKind::Junction(Quantifier::All, parts) => parts.iter().flat_map(Self::conjuncts).collect(),
            _ => vec![self],
        }
    }
}

/// The formula that always holds.
impl Default for Formula {
    fn default() -> Self {
        Self::all(Span::default(), Vec::new())
    }
}

impl Effect {
    pub fn is_unconditional(&self) -> bool {
        self.variables.is_empty() && self.condition.conjuncts().is_empty()
    }

    pub fn atoms(&self, wanted: Sign) -> impl Iterator<Item = &Atom> {
        self.literals.iter().filter(move |(sign, _)| *sign == wanted).map(|(_, atom)| atom)
    }
}
