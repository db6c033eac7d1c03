//! Visits the parts of expressions, patterns and statements.

use foldhash::HashSet;

use super::{
    Clause, ConstantId, Effect, Expr, ExprKind, Function, LocalId, Pattern, Program, Rule, Statement, TypedSpace,
};

impl Program {
    /// Returns the constants that some expressions name, or the functions that they call do.
    pub fn constants_read<'a>(&'a self, exprs: Vec<&'a Expr>) -> HashSet<ConstantId> {
        let constant = |expr: &Expr| if let ExprKind::Constant(id) = expr.kind { Some(id) } else { None };
        self.exprs_reached(exprs).filter_map(constant).collect()
    }

    /// Returns some expressions with all their parts, and those of the functions that they call.
    pub fn exprs_reached<'a>(&'a self, mut pending: Vec<&'a Expr>) -> impl Iterator<Item = &'a Expr> {
        let mut functions = HashSet::default();
        std::iter::from_fn(move || {
            let expr = pending.pop()?;
            match expr.kind {
                ExprKind::Call(id, _) if functions.insert(id) => pending.extend(self[id].exprs()),
                _ => {}
            }
            pending.extend(expr.children());
            Some(expr)
        })
    }
}

impl TypedSpace {
    /// Returns the expressions that a search evaluates for state after state.
    pub fn searched(&self) -> Vec<&Expr> {
        let measures =
            self.heuristics.iter().chain(&self.payoff).chain(self.objective.iter().map(|(_, measure)| measure));
        let goals = self.goals.iter().flat_map(|goal| &goal.clauses).map(Clause::expr);
        let tests = goals.chain(&self.constraints).chain(&self.maximizer).chain(&self.canonical);
        self.rules.iter().flat_map(Rule::exprs).chain(tests).chain(measures.map(|measure| &measure.value)).collect()
    }
}

impl Function {
    pub fn exprs(&self) -> Vec<&Expr> {
        Statement::walk(&self.body).flat_map(Statement::exprs).collect()
    }
}

impl Expr {
    /// Returns the expressions directly inside this one, in the order of the source.
    pub fn children(&self) -> Vec<&Expr> {
        use ExprKind::*;
        match &self.kind {
            Bool(_) | Int(_) | Float(_) | Str(_) | Local(_) | Constant(_) | State | MaxToMove | Values(_) => Vec::new(),
            Tuple(parts) | List(parts) | Variant(_, parts) | Format(parts) | And(parts) | Or(parts) => {
                parts.iter().collect()
            }
            Call(_, args) | Library(_, args) => args.iter().collect(),
            Field(a, _) | Unary(_, a) => vec![a],
            Range(a, b, _) | Index(a, b) | Binary(_, a, b) => vec![a, b],
            If(a, b, c) => vec![a, b, c],
            Reachable(traversal) | Distances(traversal) => vec![&traversal.starts, &traversal.next],
            Slice(of, bounds) => [&**of, &bounds.from].into_iter().chain(bounds.to.iter().map(|(to, _)| to)).collect(),
            Compare(first, links) => std::iter::once(&**first).chain(links.iter().map(|(_, next)| next)).collect(),
            Comprehension(clauses, item) => clauses.iter().map(Clause::expr).chain([&**item]).collect(),
            Match(subject, arms) => {
                let arms = arms.iter().flat_map(|arm| arm.guard.iter().chain([&arm.value]));
                std::iter::once(&**subject).chain(arms).collect()
            }
        }
    }

    /// Returns this expression and all those inside it, each before its children.
    pub fn walk(&self) -> impl Iterator<Item = &Expr> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.extend(next.children().into_iter().rev());
            Some(next)
        })
    }

    /// Returns the locals that this expression binds for its children.
    pub fn bound(&self) -> Vec<LocalId> {
        match &self.kind {
            ExprKind::Comprehension(clauses, _) => clauses.iter().flat_map(Clause::bound).collect(),
            ExprKind::Match(_, arms) => arms.iter().flat_map(|arm| arm.pattern.bound()).collect(),
            ExprKind::Reachable(traversal) | ExprKind::Distances(traversal) => traversal.pattern.bound(),
            _ => Vec::new(),
        }
    }

    /// Returns the locals that it reads and does not bind, each once.
    pub fn free_locals(&self) -> Vec<LocalId> {
        let bound: HashSet<_> = self.walk().flat_map(Expr::bound).collect();
        let read = self.walk().filter_map(|expr| if let ExprKind::Local(id) = expr.kind { Some(id) } else { None });
        itertools::Itertools::unique(read.filter(|id| !bound.contains(id))).collect()
    }

    /// Returns the operands of an `and`, or else the expression itself.
    pub fn conjuncts(&self) -> &[Expr] {
        if let ExprKind::And(parts) = &self.kind { parts } else { std::slice::from_ref(self) }
    }

    /// Returns the argument, if it is a call of this built-in function.
    pub fn operand_of(&self, function: super::Unary) -> Option<&Expr> {
        if let ExprKind::Unary(op, operand) = &self.kind { (*op == function).then_some(operand) } else { None }
    }

    /// Returns what a chain of fields, indices and slices starts from.
    pub fn root(&self) -> &Expr {
        match &self.kind {
            ExprKind::Field(of, _) | ExprKind::Index(of, _) | ExprKind::Slice(of, _) => of.root(),
            _ => self,
        }
    }

    /// Returns the fields that lead from the state to this expression, if that is all it is.
    pub fn state_path(&self) -> Option<Vec<usize>> {
        match &self.kind {
            ExprKind::State => Some(Vec::new()),
            ExprKind::Field(of, field) => of.state_path().map(|path| [path, vec![*field]].concat()),
            _ => None,
        }
    }
}

impl Clause {
    pub fn expr(&self) -> &Expr {
        let (Self::For(_, expr) | Self::Let(_, expr) | Self::Match(_, expr) | Self::When(expr)) = self;
        expr
    }

    pub fn bound(&self) -> Vec<LocalId> {
        match self {
            Self::For(pattern, _) | Self::Let(pattern, _) | Self::Match(pattern, _) => pattern.bound(),
            Self::When(_) => Vec::new(),
        }
    }
}

impl Pattern {
    pub fn bound(&self) -> Vec<LocalId> {
        match self {
            Self::Any | Self::Literal(_) => Vec::new(),
            Self::Bind(id) => vec![*id],
            Self::Variant(_, parts) | Self::Tuple(parts) => parts.iter().flat_map(Self::bound).collect(),
            Self::List { before, rest, after } => {
                before.iter().chain(rest.as_deref()).chain(after).flat_map(Self::bound).collect()
            }
        }
    }
}

impl Statement {
    /// Returns these statements and all those inside them.
    pub fn walk(block: &[Statement]) -> impl Iterator<Item = &Statement> {
        let mut pending: Vec<_> = block.iter().rev().collect();
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            match next {
                Self::If(_, yes, no) => pending.extend(yes.iter().chain(no).rev()),
                Self::For(_, _, body) | Self::While(_, body) => pending.extend(body.iter().rev()),
                _ => {}
            }
            Some(next)
        })
    }

    /// Returns its own expressions, not those of the statements inside it.
    pub fn exprs(&self) -> Vec<&Expr> {
        match self {
            Self::Let(_, _, expr) | Self::If(expr, ..) | Self::For(_, expr, _) | Self::While(expr, _) => vec![expr],
            Self::Return(expr) | Self::Require(expr) => vec![expr],
            Self::Assign { places, values, .. } => places.iter().chain(values).collect(),
            Self::Break | Self::Continue => Vec::new(),
        }
    }
}

impl Rule {
    /// Returns the expressions that decide which moves there are and what they do.
    pub fn exprs(&self) -> Vec<&Expr> {
        let effect: Vec<_> = match &self.effect {
            Effect::Parts { parts, .. } => {
                parts.iter().flat_map(|part| part.chance.iter().chain([&part.value])).collect()
            }
            Effect::Statements(body) => Statement::walk(body).flat_map(Statement::exprs).collect(),
        };
        self.clauses.iter().map(Clause::expr).chain(effect).chain(&self.cost).collect()
    }

    /// Returns the chance of each part, if chance picks among them.
    pub fn chances(&self) -> impl Iterator<Item = &Expr> {
        let parts = if let Effect::Parts { parts, .. } = &self.effect { &parts[..] } else { &[] };
        parts.iter().filter_map(|part| part.chance.as_ref())
    }

    /// Returns the locals that its clauses bind, in order.
    pub fn bound(&self) -> Vec<LocalId> {
        self.clauses.iter().flat_map(Clause::bound).collect()
    }

    /// Returns the locals that its `for`s bind, which tell its moves apart.
    pub fn arguments(&self) -> Vec<LocalId> {
        self.clauses.iter().filter(|clause| matches!(clause, Clause::For(..))).flat_map(Clause::bound).collect()
    }
}
