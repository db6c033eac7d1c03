//! What depends on the state alone is worked out once for all its moves, when the first of them needs it.
//!
//! So is the set of things that `any(place(x) == p for x in xs)` looks through, which makes the search one test of a bit.

use itertools::Itertools;

use crate::ir::{Clause, Comparison, Effect, Expr, ExprKind, Rule, Statement, Type, Unary};
use crate::kernel::{Address, Interval, Reg};
use crate::layout::Shape;
use crate::lower::values::{Access, Val};
use crate::lower::{Flow, Lowerer, Variable};

const MOST_MEMOS: usize = 8;
const MOST_WORDS: usize = 64;
/// With no loop, fewer instructions than this are quicker done again.
const LEAST_WORK: usize = 48;

pub struct Memo {
    recipe: Recipe,
    state: Val,
    shape: Shape,
    /// The address of a word that says whether the value, which follows it, is there yet.
    cell: Reg,
}

struct Recipe {
    replaced: ExprKind,
    stored: Expr,
    /// What is looked for in the stored set, and whether it is wanted there.
    sought: Option<(Expr, Comparison)>,
}

impl Lowerer<'_> {
    /// Lowers `body`, in which the moves of the rules are made from the state in scope.
    pub(in crate::lower) fn with_memos(&mut self, rules: &[Rule], body: impl FnOnce(&mut Self) -> Flow) -> Flow {
        let recipes = if self.may_specialise() { self.recipes(rules) } else { Vec::new() };
        let memos = recipes.into_iter().filter_map(|recipe| self.memo(recipe)).take(MOST_MEMOS).collect();
        let outer = std::mem::replace(&mut self.memos, memos);
        let result = body(self);
        self.memos = outer;
        result
    }

    /// The value of the expression from its memo, if it has one for the state in scope.
    pub(super) fn memoised(&mut self, expr: &Expr) -> Option<Flow<Val>> {
        let position = self.memos.iter().position(|memo| memo.recipe.replaced == expr.kind)?;
        let memo = self.memos.remove(position);
        let is_same_state = self.slot_of(Variable::State).is_some_and(|slot| self.scope[slot.0] == memo.state);
        let applies = is_same_state && self.given.is_empty();
        let val = applies.then(|| self.if_it_works(|this| this.read_memo(&memo))).flatten();
        self.memos.insert(position, memo);
        val
    }

    fn read_memo(&mut self, Memo { recipe, shape, cell, .. }: &Memo) -> Flow<Option<Val>> {
        let failures = self.failures;
        let sought = recipe.sought.as_ref().map(|(item, op)| self.expr(item).map(|item| (item, *op))).transpose();
        // The search might never have come to evaluate it.
        let Some(sought) = sought.ok().filter(|_| self.failures == failures) else { return Ok(None) };
        let flag = Address::word(*cell, 0);
        let place = self.words_on(*cell, 1);
        self.block(|this, filled| {
            let is_filled = this.load(flag, Access::Borrowed);
            this.code.narrow(is_filled, Interval::TRUTH);
            this.forbid(is_filled, filled)?;
            let val = this.expr(&recipe.stored)?;
            let yes = this.code.int(1);
            this.code.store(flag, yes);
            this.write(&val, shape, place)
        })?;
        let val = self.read(place, shape, Access::Frozen)?;
        let Some((item, op)) = sought else { return Ok(Some(val)) };
        let found = self.set_contains(&val, &item)?;
        Ok(Some(Val::Int(if op == Comparison::Equal { found } else { self.code.not(found) })))
    }

    /// None, unless the value is small and takes some work. A set must not fail where a search would have ended early.
    fn memo(&mut self, recipe: Recipe) -> Option<Memo> {
        let savepoint = self.savepoint();
        let before = (self.code.size(), self.loops_built, self.failures);
        let shape =
            self.may_specialise().then(|| self.expr(&recipe.stored).map(|val| self.shape_of(&val)).ok()).flatten();
        let is_work = self.code.size() >= before.0 + LEAST_WORK || self.loops_built > before.1;
        let is_safe = recipe.sought.is_none() || self.failures == before.2;
        self.roll_back(savepoint);
        let is_small = |shape: &Shape| !shape.has_pointers() && shape.storage().words() <= MOST_WORDS;
        let shape = shape.filter(|shape| is_work && is_safe && is_small(shape))?;
        let state = self.variable(Variable::State).ok()?;
        let cell = self.temporary(1 + shape.storage().words());
        let no = self.code.int(0);
        self.code.store(Address::word(cell, 0), no);
        Some(Memo { recipe, state, shape, cell })
    }

    /// From the expressions that a rule evaluates for move after move, and the functions that those call.
    fn recipes(&self, rules: &[Rule]) -> Vec<Recipe> {
        let mut pending = rules.iter().flat_map(repeated_exprs).collect_vec();
        let mut called = foldhash::HashSet::default();
        let mut recipes: Vec<Recipe> = Vec::new();
        while let Some(expr) = pending.pop().filter(|_| recipes.len() < 4 * MOST_MEMOS) {
            if recipes.iter().all(|known| known.replaced != expr.kind) {
                recipes.extend(self.recipe(expr));
            }
            if let ExprKind::Call(id, _) = expr.kind
                && called.insert(id)
            {
                pending.extend(self.program[id].exprs());
            }
            pending.extend(expr.children());
        }
        recipes
    }

    fn recipe(&self, expr: &Expr) -> Option<Recipe> {
        let is_invariant = |expr: &Expr| expr.free_locals().is_empty() && !self.is_constant_given(expr, &[]);
        let (stored, sought) = match &expr.kind {
            ExprKind::Call(..) if is_invariant(expr) => (expr.clone(), None),
            ExprKind::Unary(op, items) if let ExprKind::Comprehension(clauses, test) = &items.kind => {
                if is_invariant(expr) { (expr.clone(), None) } else { as_membership(*op, clauses, test)? }
            }
            _ => return None,
        };
        is_invariant(&stored).then(|| Recipe { replaced: expr.kind.clone(), stored, sought })
    }
}

/// Those after the rule's first `for` and before it changes the state.
fn repeated_exprs(rule: &Rule) -> Vec<&Expr> {
    let Some(first) = rule.clauses.iter().position(|clause| matches!(clause, Clause::For(..))) else {
        return Vec::new();
    };
    let changes_state = |statement: &Statement| {
        Statement::walk(std::slice::from_ref(statement)).any(|part| {
            matches!(part, Statement::Assign { places, .. } if places.iter().any(|place| place.root().kind == ExprKind::State))
        })
    };
    let effect = match &rule.effect {
        Effect::Parts { parts, .. } => parts.iter().map(|part| &part.value).collect_vec(),
        Effect::Statements(body) => {
            let unchanged = body.iter().position(changes_state).unwrap_or(body.len());
            Statement::walk(&body[..unchanged]).flat_map(Statement::exprs).collect()
        }
    };
    rule.clauses[first + 1..].iter().map(Clause::expr).chain(&rule.cost).chain(effect).collect()
}

/// `any(a == p and b == q for …)` as `{(a, b) for …}` and `(p, q)`; and likewise `all(a != p or b != q for …)`.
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
