//! A PDDL task as the random tests hold it, and its text.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

pub const OBJECTS: [&str; 3] = ["a", "b", "c"];

/// Each type as it is written, with its objects.
pub const TYPES: [Type; 6] = [
    ("object", &["a", "b", "c"]),
    ("pair", &["a", "b"]),
    ("first", &["a"]),
    ("last", &["c"]),
    ("(either first last)", &["a", "c"]),
    ("nobody", &[]),
];

/// Each predicate with its arity.
pub const FLUENTS: [Predicate; 5] = [("p", 0), ("q", 0), ("g", 1), ("h", 1), ("r", 2)];
pub const STATICS: [Predicate; 2] = [("s", 1), ("e", 2)];
/// Each may read itself, and negate those before it.
pub const DERIVED: [Predicate; 3] = [("d", 1), ("u", 0), ("v", 1)];

pub type Type = (&'static str, &'static [&'static str]);
pub type Predicate = (&'static str, usize);
pub type Parameter = (String, Type);

/// A predicate or an action, with its arguments.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Atom(pub String, pub Vec<String>);

#[derive(Clone)]
pub enum Condition {
    Atom(Atom),
    Not(Box<Condition>),
    And(Vec<Condition>),
    Or(Vec<Condition>),
    Imply(Box<Condition>, Box<Condition>),
    Forall(Vec<Parameter>, Box<Condition>),
    Exists(Vec<Parameter>, Box<Condition>),
}

pub enum Effect {
    Add(Atom),
    Delete(Atom),
    And(Vec<Effect>),
    When(Condition, Box<Effect>),
    Forall(Vec<Parameter>, Box<Effect>),
}

pub struct Action {
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub precondition: Condition,
    pub effect: Effect,
    pub cost: u32,
}

pub struct Rule {
    pub predicate: &'static str,
    pub parameters: Vec<Parameter>,
    pub body: Condition,
}

pub struct Task {
    /// In the order of [`DERIVED`].
    pub rules: Vec<Rule>,
    pub actions: Vec<Action>,
    pub init: Vec<Atom>,
    pub goal: Condition,
}

fn typed(parameters: &[Parameter]) -> String {
    parameters.iter().map(|(name, (ty, _))| format!("{name} - {ty}")).join(" ")
}

impl Display for Atom {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "({})", [&self.0].into_iter().chain(&self.1).format(" "))
    }
}

impl Display for Condition {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Atom(atom) => atom.fmt(out),
            Self::Not(inner) => write!(out, "(not {inner})"),
            Self::And(parts) => write!(out, "(and {})", parts.iter().format(" ")),
            Self::Or(parts) => write!(out, "(or {})", parts.iter().format(" ")),
            Self::Imply(premise, conclusion) => write!(out, "(imply {premise} {conclusion})"),
            Self::Forall(variables, body) => write!(out, "(forall ({}) {body})", typed(variables)),
            Self::Exists(variables, body) => write!(out, "(exists ({}) {body})", typed(variables)),
        }
    }
}

impl Display for Effect {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Add(atom) => atom.fmt(out),
            Self::Delete(atom) => write!(out, "(not {atom})"),
            Self::And(parts) => write!(out, "(and {})", parts.iter().format(" ")),
            Self::When(condition, effect) => write!(out, "(when {condition} {effect})"),
            Self::Forall(variables, effect) => write!(out, "(forall ({}) {effect})", typed(variables)),
        }
    }
}

impl Display for Task {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let signature =
            |&(name, arity): &Predicate| Atom(name.into(), (0..arity).map(|at| format!("?x{at}")).collect());
        let predicates = FLUENTS.iter().chain(&STATICS).chain(&DERIVED).map(signature).join(" ");
        let rules =
            self.rules.iter().map(|it| format!("(:derived ({} {}) {})", it.predicate, typed(&it.parameters), it.body));
        let actions = self.actions.iter().map(|Action { name, parameters, precondition, effect, cost }| {
            let effect = format!("(and {effect} (increase (total-cost) {cost}))");
            format!(
                "(:action {name} :parameters ({})\n  :precondition {precondition}\n  :effect {effect})",
                typed(parameters)
            )
        });
        let declarations = "(:types first - pair pair last nobody) (:constants a - first b - pair c - last)";
        let domain = format!("{declarations}\n(:predicates {predicates})\n{}", rules.chain(actions).format("\n"));
        let problem =
            format!("(:init {})\n(:goal {})\n(:metric minimize (total-cost))", self.init.iter().format(" "), self.goal);
        out.write_str(&super::task(&domain, &problem))
    }
}
