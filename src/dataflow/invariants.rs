//! Finds loop invariants: the expressions in a rule that have one value for all its moves from a state.

use itertools::Itertools;

use super::Dataflow;
use super::writes::writes_state;
use crate::ir::{Clause, Comparison, Effect, Expr, ExprKind, Rule, Statement, Type, Unary};

pub struct Invariant {
    /// The expression as the file has it.
    pub replaced: ExprKind,
    /// What depends on the state alone: the expression itself, or the set that it looks through.
    pub stored: Expr,
    /// The item that is looked for in that set, and whether it is wanted there.
    pub sought: Option<(Expr, Comparison)>,
}

impl Dataflow {
    /// Returns at most `most` invariants of some rules, and of the functions that they call.
    pub fn invariants(&self, rules: &[Rule], most: usize) -> Vec<Invariant> {
        let mut pending = rules.iter().flat_map(repeated_exprs).collect_vec();
        let mut called = foldhash::HashSet::default();
        let mut found: Vec<Invariant> = Vec::new();
        while let Some(expr) = pending.pop().filter(|_| found.len() < most) {
            if found.iter().all(|known| known.replaced != expr.kind) {
                found.extend(self.invariant_in(expr));
            }
            if let ExprKind::Call(id, _) = expr.kind
                && called.insert(id)
            {
                pending.extend(self.program()[id].exprs());
            }
            pending.extend(expr.children());
        }
        found
    }

    fn invariant_in(&self, expr: &Expr) -> Option<Invariant> {
        let is_invariant = |expr: &Expr| expr.free_locals().is_empty() && !self.is_constant_given(expr, &[]);
        let (stored, sought) = match &expr.kind {
            ExprKind::Call(..) | ExprKind::Reachable(_) | ExprKind::Distances(_) if is_invariant(expr) => {
                (expr.clone(), None)
            }
            ExprKind::Unary(op, items) if let ExprKind::Comprehension(clauses, test) = &items.kind => {
                if is_invariant(expr) { (expr.clone(), None) } else { as_membership(*op, clauses, test)? }
            }
            _ => return None,
        };
        is_invariant(&stored).then(|| Invariant { replaced: expr.kind.clone(), stored, sought })
    }
}

/// Returns the expressions that come after a rule's first `for`, and before it changes the state.
fn repeated_exprs(rule: &Rule) -> Vec<&Expr> {
    let Some(first) = rule.clauses.iter().position(|clause| matches!(clause, Clause::For(..))) else {
        return Vec::new();
    };
    let effect = match &rule.effect {
        Effect::Parts { parts, .. } => parts.iter().map(|part| &part.value).collect_vec(),
        Effect::Statements(body) => {
            let unchanged = body.iter().position(writes_state).unwrap_or(body.len());
            Statement::walk(&body[..unchanged]).flat_map(Statement::exprs).collect()
        }
    };
    rule.clauses[first + 1..].iter().map(Clause::expr).chain(&rule.cost).chain(effect).collect()
}

/// Rewrites `any(a == p and b == q for …)` as the set `{(a, b) for …}` and the item `(p, q)`. It does the same for
/// `all(a != p or b != q for …)`.
fn as_membership(op: Unary, clauses: &[Clause], test: &Expr) -> Option<(Expr, Option<(Expr, Comparison)>)> {
    let (wanted, tests) = match (op, &test.kind) {
        (Unary::Any, _) => (Comparison::Equal, test.conjuncts()),
        (Unary::All, ExprKind::Or(tests)) => (Comparison::NotEqual, &tests[..]),
        (Unary::All, _) => (Comparison::NotEqual, std::slice::from_ref(test)),
        _ => return None,
    };
    let bound = clauses.iter().flat_map(Clause::bound).collect_vec();
    let is_outside = |side: &Expr| side.free_locals().iter().all(|id| !bound.contains(id));
    let sides = |test: &Expr| match &test.kind {
        ExprKind::Compare(left, links)
            if let [(op, right)] = &links[..]
                && *op == wanted =>
        {
            let mut ways = [(&**left, right), (right, &**left)].into_iter();
            ways.find(|(_, sought)| is_outside(sought)).map(|(member, sought)| (member.clone(), sought.clone()))
        }
        _ => None,
    };
    let (members, sought): (Vec<_>, Vec<_>) = tests.iter().map(sides).collect::<Option<Vec<_>>>()?.into_iter().unzip();
    let made = |kind, ty| Expr { kind, ty, span: test.span };
    let [member, sought] = [members, sought].map(|fields| {
        let ty = Type::Tuple(fields.iter().map(|field| field.ty.clone()).collect());
        made(ExprKind::Tuple(fields), ty)
    });
    let list = Type::list(member.ty.clone());
    let set = Type::Set(member.ty.clone().into());
    let items = made(ExprKind::Comprehension(clauses.to_vec(), Box::new(member)), list);
    Some((made(ExprKind::Unary(Unary::ToSet, Box::new(items)), set), Some((sought, wanted))))
}
