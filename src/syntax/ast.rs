//! The file as it was written.

use super::Keyword;
use crate::diagnostic::Span;
use crate::kind::Direction;
use crate::value::Name;

#[derive(Clone, Debug, PartialEq)]
pub struct Declaration {
    /// A rule has no keyword.
    pub keyword: Option<Keyword>,
    pub kind: DeclarationKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum DeclarationKind {
    Constant(Constant),
    Alias(Word, Type),
    Enum(Word, Vec<Variant>),
    Function(Function),
    Require(Expr),
    State(Type),
    Start(Expr),
    Goal(Selection),
    Maximizer(Selection),
    Constraint(Expr),
    Rule(Rule),
    Operator(Operator),
    Measure(Measure),
    Prefer(Vec<Preference>),
    Canonical(Expr),
    /// It has a syntax error. These are the names that it seems to declare.
    Broken(Vec<Word>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Word {
    pub text: Name,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Constant {
    pub name: Word,
    pub ty: Option<Type>,
    pub value: Option<Expr>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Variant {
    pub name: Word,
    pub payload: Vec<Type>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    pub name: Word,
    pub parameters: Vec<(Word, Type)>,
    pub result: Option<Type>,
    /// `= e` is a block that returns `e`.
    pub body: Vec<Statement>,
}

/// What follows `goal`, `terminal` or `maximizer`.
#[derive(Clone, Debug, PartialEq)]
pub struct Selection {
    pub patterns: Vec<Pattern>,
    pub guard: Option<Expr>,
    pub yields: Option<Expr>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    pub label: Option<Word>,
    pub pattern: Pattern,
    /// The arrow, if it is `<->`.
    pub both_ways: Option<Span>,
    pub alternatives: Vec<Alternative>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Alternative {
    pub parts: Vec<Part>,
    /// The `for`s and `let`s come first, and then the guard.
    pub clauses: Vec<Clause>,
    pub cost: Option<Expr>,
    pub yields: Option<Expr>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub each: Option<Span>,
    pub value: Expr,
    /// What follows `with`.
    pub chance: Option<Box<Expr>>,
    pub answer: Option<Word>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Operator {
    pub name: Word,
    /// The parameters come first, and then the guard.
    pub clauses: Vec<Clause>,
    pub cost: Option<Expr>,
    pub body: Vec<Statement>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Measure {
    pub name: Option<Word>,
    pub body: MeasureBody,
}

/// `less time` or `more fuel`.
#[derive(Clone, Debug, PartialEq)]
pub struct Preference {
    pub direction: Direction,
    pub field: Expr,
}

#[derive(Clone, Debug, PartialEq)]
pub enum MeasureBody {
    Formula(Expr),
    Table(Table),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Table {
    Parsed(Vec<(Pattern, Expr)>),
    /// The text of entries that are only names and numbers. There may be millions, so they are read when needed.
    Unparsed(Span),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Clause {
    For(Pattern, Expr),
    Let(Pattern, Expr),
    When(Expr),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Type {
    pub kind: TypeKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TypeKind {
    Name(Name),
    Range(Box<Expr>, Box<Expr>, End),
    Tuple(Vec<Type>),
    Record(Vec<(Word, Type)>),
    Array { index: Box<Type>, item: Box<Type> },
    List { capacity: Option<Box<Expr>>, item: Box<Type> },
    Set(Box<Type>),
    Permutation(Box<Type>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum End {
    Included,
    Excluded,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum StatementKind {
    Let(Pattern, Option<Type>, Expr),
    /// The operator is that of `+=` or `-=`.
    Assign(Vec<Expr>, Option<Arithmetic>, Vec<Expr>),
    If(Expr, Vec<Statement>, Vec<Statement>),
    Match(Expr, Vec<Arm<Vec<Statement>>>),
    For(Pattern, Expr, Vec<Statement>),
    While(Expr, Vec<Statement>),
    Break,
    Continue,
    Return(Expr),
    Require(Expr),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind {
    Literal(Literal),
    Name(Name),
    /// A string with `{}` in it.
    Format(Vec<Expr>),
    Group(Box<Expr>),
    Tuple(Vec<Expr>),
    Record(Vec<(Word, Expr)>),
    List(Vec<Expr>),
    /// The expression is a `List` or a `Comprehension`.
    Set(Box<Expr>),
    Comprehension(Box<Expr>, Box<[Clause]>),
    /// A type that is written out, and stands for all its values.
    Values(Box<Type>),
    Call(Box<Word>, Box<[Expr]>),
    Field(Box<Expr>, Box<Word>),
    Index(Box<Expr>, Box<Expr>),
    Slice(Box<Expr>, Box<Expr>, Option<(Box<Expr>, End)>),
    Range(Box<Expr>, Box<Expr>, End),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    Arithmetic(Arithmetic, Box<Expr>, Box<Expr>),
    Compare(Box<Expr>, Vec<(Comparison, Expr)>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    Match(Box<Expr>, Box<[Arm]>),
    /// `pattern => value`, which is an argument of a call.
    Lambda(Box<Pattern>, Box<Expr>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Bool(bool),
    /// A number is kept as it was written, since it may be the name of a state.
    Number(Name),
    Str(Name),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Modulo,
    Intersect,
    Power,
}

/// On sets, the four orderings are those of subsets. Between strings, `In` finds a substring.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    In,
    NotIn,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Arm<T = Expr> {
    pub pattern: Pattern,
    pub guard: Option<Expr>,
    pub value: T,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Pattern {
    pub kind: PatternKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum PatternKind {
    Any,
    Literal(Literal),
    /// A new name, a variant or a named state.
    Name(Name),
    Variant(Box<Word>, Box<[Pattern]>),
    Tuple(Vec<Pattern>),
    Record(Vec<(Word, Pattern)>),
    List(Vec<Pattern>),
    /// The `..rest` of a list pattern.
    Rest(Box<Pattern>),
    /// Braces round a list of named goals.
    Braces(Vec<Pattern>),
    /// A string with `{}` in it, which is no pattern.
    Format,
}

impl Arithmetic {
    const SIGNS: [(Self, &str); 8] = [
        (Self::Add, "+"),
        (Self::Subtract, "-"),
        (Self::Multiply, "*"),
        (Self::Divide, "/"),
        (Self::FloorDivide, "//"),
        (Self::Modulo, "%"),
        (Self::Intersect, "&"),
        (Self::Power, "^"),
    ];

    pub fn parse(text: &str) -> Option<Self> {
        Self::SIGNS.iter().find(|(_, sign)| *sign == text).map(|(operator, _)| *operator)
    }

    pub fn sign(self) -> &'static str {
        Self::SIGNS[self as usize].1
    }
}

impl Clause {
    /// The collection, the value or the condition.
    pub fn expr(&self) -> &Expr {
        let (Self::For(_, expr) | Self::Let(_, expr) | Self::When(expr)) = self;
        expr
    }
}
