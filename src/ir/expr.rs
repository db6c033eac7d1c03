//! Expressions, patterns and statements.
//!
//! Nothing converts implicitly: the operands of an operator, the arms of a choice and a value and its destination
//! have one type but for ranges and lengths, with the fields of records in one order. Ranges are not checked here:
//! lowering does that wherever a value is stored, passed or returned.

use super::{ConstantId, End, FunctionId, LibraryFunction, LocalId, Type};
use crate::diagnostic::Span;
pub use crate::syntax::ast::Comparison;

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub span: Span,
}

impl Expr {
    /// Returns the condition that is false.
    pub fn never(span: Span) -> Self {
        Self { kind: ExprKind::Bool(false), ty: Type::Bool, span }
    }
}

/// The same expression may be written in two places.
impl PartialEq for Expr {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind && self.ty == other.ty
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind {
    Bool(bool),
    Int(i64),
    Float(f64),
    Str(Box<str>),
    Local(LocalId),
    Constant(ConstantId),
    /// A field that is in scope by name is a [`Field`](Self::Field) of this.
    State,
    MaxToMove,
    /// A tuple, or a record in the order of its type.
    Tuple(Vec<Expr>),
    List(Vec<Expr>),
    /// The variant's position in the expression's enum, and its payload.
    Variant(usize, Vec<Expr>),
    /// A string made of values of any type, each printed bare.
    Format(Vec<Expr>),
    /// A list of `int`; or, on the right of `in` only, of `float`.
    Range(Box<Expr>, Box<Expr>, End),
    /// The values of a finite type, as an ascending list. On the right of `in`, the type may be any.
    Values(Type),
    /// A list. A set comprehension is [`Unary::ToSet`] of one.
    Comprehension(Vec<Clause>, Box<Expr>),
    Field(Box<Expr>, usize),
    /// The type of the collection says where its indices start.
    Index(Box<Expr>, Box<Expr>),
    Slice(Box<Expr>, Box<SliceBounds>),
    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<Expr>, Box<Expr>),
    /// A chain: each operand is evaluated once, and the first false link ends it.
    Compare(Box<Expr>, Vec<(Comparison, Expr)>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    /// It is a run-time error if no arm fits.
    Match(Box<Expr>, Vec<Arm>),
    Call(FunctionId, Vec<Expr>),
    Library(&'static LibraryFunction, Vec<Expr>),
    /// The set of all that a traversal meets.
    Reachable(Box<Traversal>),
    /// The fewest steps in which it meets each index of the expression's array, or -1.
    Distances(Box<Traversal>),
}

/// The items of `starts`, and for each item that is met, those of `next`. It is a run-time error if an item does not
/// match the pattern.
#[derive(Clone, Debug, PartialEq)]
pub struct Traversal {
    pub starts: Expr,
    pub pattern: Pattern,
    pub next: Expr,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SliceBounds {
    pub from: Expr,
    pub to: Option<(Expr, End)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    Not,
    Negate,
    Abs,
    Sqrt,
    /// It takes an `int`.
    ToFloat,
    /// These four take a `float` and give an `int`.
    Truncate,
    Floor,
    Ceil,
    Round,
    /// The rest take any collection: a list, array, permutation, set or string.
    Len,
    Last,
    /// It gives a string for a string, and otherwise a list.
    Reversed,
    /// It gives a list.
    Sorted,
    ToList,
    /// A set literal is this of a list.
    ToSet,
    /// It gives a list of sets, the smaller first.
    Subsets,
    /// It gives a list of lists.
    Permutations,
    Sum,
    Count,
    Any,
    All,
    /// `min(a, b)` is this of a list.
    Min,
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    /// These take two `int`s or two `float`s.
    Add,
    Subtract,
    Multiply,
    FloorDivide,
    Modulo,
    /// It takes two `int`s, or raises a `float` to the power of an `int` or a `float`.
    Power,
    /// It takes two `float`s.
    Divide,
    /// It takes two lists or two strings.
    Concat,
    Union,
    Difference,
    Intersection,
    /// `repeat(x, n)`.
    Repeat,
    /// `index_of(items, x)`.
    IndexOf,
    /// `subsets(items, size)`.
    SubsetsOfSize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Arm {
    pub pattern: Pattern,
    pub guard: Option<Expr>,
    pub value: Expr,
}

/// One step of a comprehension, a rule or a goal.
#[derive(Clone, Debug, PartialEq)]
pub enum Clause {
    /// Goes on with each item that matches.
    For(Pattern, Expr),
    /// It is a run-time error if the value does not match.
    Let(Pattern, Expr),
    /// Goes on if the value matches.
    Match(Pattern, Expr),
    When(Expr),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Pattern {
    Any,
    Bind(LocalId),
    /// A `bool`, a number, a string or a set.
    Literal(Expr),
    Variant(usize, Vec<Pattern>),
    /// A tuple, or a record in the order of its type with [`Any`](Self::Any) for the fields left out.
    Tuple(Vec<Pattern>),
    List {
        before: Vec<Pattern>,
        rest: Option<Box<Pattern>>,
        after: Vec<Pattern>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    /// The type is there if it was declared.
    Let(Pattern, Option<Type>, Expr),
    /// Evaluates all the values, then the indices of all the places, then stores from left to right.
    /// A place is a `Local` or `State` under any `Field`s and `Index`es, and perhaps a last `Slice`.
    /// `x += e` is `x = x + e`.
    Assign {
        places: Vec<Expr>,
        values: Vec<Expr>,
        span: Span,
    },
    If(Expr, Vec<Statement>, Vec<Statement>),
    For(Pattern, Expr, Vec<Statement>),
    While(Expr, Vec<Statement>),
    Break,
    Continue,
    Return(Expr),
    Require(Expr),
}
