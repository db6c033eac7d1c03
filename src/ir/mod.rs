//! The typed IR: a file whose names are resolved and whose types agree.

mod build;
mod expr;
mod graph;
mod library;
mod types;
mod violation;
mod walk;

use std::ops::Index;
use std::path::PathBuf;
use std::sync::Arc;

pub use build::{comprehension, guarded, term_of};
pub use expr::*;
pub use graph::{Edge, EdgeDetails, Graph, NamedGoal, StateId, Table, Term};
pub use library::{LIBRARY, LibraryBody, LibraryFunction};
pub use types::*;
pub use violation::violation;

use crate::diagnostic::{Diagnostic, Span};
use crate::kind::{Direction, Kind};
use crate::value::Name;

/// The most items in any collection or string.
pub const MOST_ITEMS: usize = 1 << 28;

/// By how much rounding may keep the chances of a rule from adding up to 1.
pub const MOST_CHANCE_ERROR: f64 = 1e-9;

pub fn too_many_items(count: usize) -> Diagnostic {
    Diagnostic::error("too-many-items", format!("this has {count} items; the limit is {MOST_ITEMS}"))
}

#[derive(Clone, Debug)]
pub struct Program {
    pub kind: Kind,
    pub space: Space,
    /// Params, constants and the bounds of types.
    pub constants: Vec<Constant>,
    /// Every constant, after all those that its value and its type depend on, through functions and enums too.
    pub evaluation_order: Vec<ConstantId>,
    pub requirements: Vec<Requirement>,
    pub enums: Vec<Enum>,
    pub functions: Vec<Function>,
    pub locals: Vec<Local>,
    /// The type that all `yields` share.
    pub answer: Option<Type>,
}

#[derive(Clone, Debug)]
pub enum Space {
    Typed(Arc<TypedSpace>),
    Named(Arc<Graph>),
}

#[derive(Clone, Debug)]
pub struct TypedSpace {
    pub state: Type,
    pub state_span: Span,
    pub start: Option<Expr>,
    /// There is a goal for each pattern of each `goal` or `terminal`.
    pub goals: Vec<Goal>,
    pub constraints: Vec<Expr>,
    /// The [`violation`] of the constraints.
    pub violation: Expr,
    /// There is a rule for each operator and each alternative.
    pub rules: Vec<Rule>,
    pub heuristics: Vec<Measure>,
    pub objective: Option<(Direction, Measure)>,
    pub payoff: Option<Measure>,
    pub show: Option<Measure>,
    pub preferences: Vec<Preference>,
    /// States for which it has the same value are interchangeable.
    pub canonical: Option<Expr>,
    /// A `bool`.
    pub maximizer: Option<Expr>,
}

/// A part of the state of which less, or more, is never worse.
#[derive(Clone, Debug)]
pub struct Preference {
    /// The fields that lead to it from the state.
    pub path: Vec<usize>,
    pub direction: Direction,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Goal {
    /// The pattern, as a [`Clause::Match`] on the state, and the guard.
    pub clauses: Vec<Clause>,
    pub yields: Option<Expr>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub label: Option<Name>,
    /// A rule's pattern, as a [`Clause::Match`] on the state; then its `for`s and `let`s; then its guard.
    /// The items that the `for`s take are the move's arguments.
    pub clauses: Vec<Clause>,
    /// An `int` or a `float`.
    pub cost: Option<Expr>,
    pub effect: Effect,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Effect {
    Parts { parts: Vec<Part>, yields: Option<Expr> },
    Statements(Vec<Statement>),
}

#[derive(Clone, Debug)]
pub struct Part {
    /// A state or, with [`Arity::Each`], a collection of states.
    pub value: Expr,
    pub arity: Arity,
    /// An `int` or a `float`: the chance of the state, or of each of them. A rule's parts all have one, or none has.
    pub chance: Option<Expr>,
    /// The name after `as`.
    pub answer: Option<LocalId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arity {
    One,
    Each,
}

/// An `int` or a `float` of the state; a `str` for `show`. A table is a `match` on the state.
#[derive(Clone, Debug)]
pub struct Measure {
    pub name: Option<Name>,
    pub value: Expr,
}

#[derive(Clone, Debug)]
pub struct Constant {
    pub role: Role,
    pub ty: Type,
    pub definition: Definition,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    Param(Name),
    Const(Name),
    /// An end of a range, or a length, in a type.
    Bound,
}

#[derive(Clone, Debug)]
pub enum Definition {
    Expr(Expr),
    Load(PathBuf, Span),
    /// A param with no default.
    Missing,
}

/// A condition on the constants.
#[derive(Clone, Debug)]
pub struct Requirement {
    pub condition: Expr,
    /// What to say if it is false, where that is more than the text of a `require`.
    pub message: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Enum {
    pub name: Name,
    pub variants: Vec<Variant>,
}

#[derive(Clone, Debug)]
pub struct Variant {
    pub name: Name,
    pub payload: Vec<Type>,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub parameters: Vec<LocalId>,
    pub result: Type,
    /// Every way through it ends in a `return`.
    pub body: Vec<Statement>,
    /// Whether it, or a function that it calls, reads the state.
    pub reads_state: bool,
    /// Whether it can call itself, directly or not.
    pub recursive: bool,
    pub span: Span,
}

/// A parameter, or a name that a pattern binds.
#[derive(Clone, Debug)]
pub struct Local {
    pub name: Name,
    /// It has ranges only if the user declared them.
    pub ty: Type,
    pub span: Span,
}

macro_rules! ids {
    ($($id:ident indexes $table:ident of $item:ty;)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $id(pub usize);

        impl Index<$id> for Program {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$table[id.0]
            }
        }
    )*};
}

ids! {
    ConstantId indexes constants of Constant;
    EnumId indexes enums of Enum;
    FunctionId indexes functions of Function;
    LocalId indexes locals of Local;
}
