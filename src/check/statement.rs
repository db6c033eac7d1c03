//! The statements of functions and operators.

use super::scope::{Context, TypeVariable};
use super::shapes::{join, map_children, same_form, slice_of};
use super::{Checker, Checking, Reported};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Arm, Comparison, Expr, ExprKind, Local, Pattern, Statement, Type};
use crate::syntax::ast::{self, Arithmetic, Literal, PatternKind, StatementKind};
use crate::value::Name;

impl Checker<'_> {
    pub(super) fn block(&mut self, statements: &[ast::Statement]) -> Checking<Vec<Statement>> {
        self.descend(|checker| checker.scoped(|checker| checker.each(statements, Self::statement)))
    }

    fn statement(&mut self, statement: &ast::Statement) -> Checking<Statement> {
        let misplaced = |message: &str| Diagnostic::error("misplaced-statement", message).at(statement.span);
        match &statement.kind {
            StatementKind::Let(pattern, ty, value) => self.define_local(pattern, ty.as_ref(), value),
            StatementKind::Assign(places, operator, values) => self.assign(places, *operator, values, statement.span),
            StatementKind::If(condition, then, otherwise) => {
                let condition = self.condition(condition);
                let then = self.block(then);
                let otherwise = self.block(otherwise);
                Ok(Statement::If(condition?, then?, otherwise?))
            }
            StatementKind::Match(subject, arms) => self.match_statement(subject, arms, statement.span),
            StatementKind::For(pattern, collection, body) => {
                let checked = self.looped(|checker| {
                    let binder = checker.binder(pattern, collection);
                    let body = checker.loop_body(body);
                    let (pattern, collection) = binder?;
                    Ok(Statement::For(pattern, collection, body?))
                });
                checked.unwrap_or_else(|| Ok(Statement::While(Expr::never(statement.span), Vec::new())))
            }
            StatementKind::While(condition, body) => {
                let condition = self.condition(condition);
                let body = self.loop_body(body);
                Ok(Statement::While(condition?, body?))
            }
            StatementKind::Break if self.scope.in_loop => Ok(Statement::Break),
            StatementKind::Continue if self.scope.in_loop => Ok(Statement::Continue),
            StatementKind::Break | StatementKind::Continue => {
                self.fail(misplaced(&format!("{} belongs inside a `for` or a `while`", self.quote(statement.span))))
            }
            StatementKind::Return(value) if self.scope.context == Context::Function => {
                self.result(value).map(Statement::Return)
            }
            StatementKind::Return(_) => self.fail(
                misplaced("an operator returns nothing")
                    .help("it changes the state by assigning to its fields, or to `state`"),
            ),
            StatementKind::Require(condition) if self.scope.context == Context::Operator => {
                self.condition(condition).map(Statement::Require)
            }
            StatementKind::Require(_) => self.fail(
                misplaced("`require` drops a move, so it belongs in an operator")
                    .help("return a `bool`, and require that there"),
            ),
        }
    }

    /// A `match` that is an expression finds the number of the arm, so the two choose and fail alike.
    fn match_statement(
        &mut self,
        subject: &ast::Expr,
        arms: &[ast::Arm<Vec<ast::Statement>>],
        span: Span,
    ) -> Checking<Statement> {
        let subject = self.expr(subject);
        let arms = arms.iter().map(|arm| (&arm.pattern, arm.guard.as_ref(), &arm.value[..]));
        let arms = self.arms(&subject, arms, Self::block)?;
        let subject = subject?;
        let (copy_name, copy) = self.temporary(&subject.ty, subject.span);
        let (chosen_name, chosen) = self.temporary(&Type::INT, span);
        let mut numbered = Vec::new();
        let mut branches = Vec::new();
        for (((pattern, guard), body), number) in arms.into_iter().zip(0..) {
            let number = Expr { kind: ExprKind::Int(number), ty: Type::INT, span };
            let test = ExprKind::Compare(chosen.clone().into(), vec![(Comparison::Equal, number.clone())]);
            let body = [vec![Statement::Let(pattern.clone(), None, copy.clone())], body].concat();
            branches.push(Statement::If(Expr { kind: test, ty: Type::Bool, span }, body, Vec::new()));
            numbered.push(Arm { pattern, guard, value: number });
        }
        let choice = Expr { kind: ExprKind::Match(copy.into(), numbered), ty: Type::INT, span };
        let choosing = vec![Statement::Let(copy_name, None, subject), Statement::Let(chosen_name, None, choice)];
        Ok(Statement::If(Expr::never(span), Vec::new(), [choosing, branches].concat()))
    }

    fn loop_body(&mut self, body: &[ast::Statement]) -> Checking<Vec<Statement>> {
        let outer = std::mem::replace(&mut self.scope.in_loop, true);
        let body = self.block(body);
        self.scope.in_loop = outer;
        body
    }

    fn result(&mut self, value: &ast::Expr) -> Checking<Expr> {
        let value = self.expr(value)?;
        let ty = match self.scope.result.clone() {
            Some(declared) => declared?,
            None => self.scope.widen(TypeVariable::Result, &self.erase(&value.ty)),
        };
        self.coerce(value, &ty)
    }

    fn define_local(
        &mut self,
        written: &ast::Pattern,
        declared: Option<&ast::Type>,
        value: &ast::Expr,
    ) -> Checking<Statement> {
        let declared = declared.map(|ty| self.ty(ty));
        let value = self.expr(value);
        let ty = declared.clone().unwrap_or_else(|| Ok(self.inferred_for(written, &self.erased_type(&value)?)));
        let value = value.and_then(|value| self.coerce(value, &ty.clone()?));
        let pattern = self.declaring(|checker| checker.pattern(written, &ty))?;
        self.keep_bounds(&pattern, &ty?);
        if let (Pattern::Bind(_), PatternKind::Name(name)) = (&pattern, &written.kind) {
            self.warn_if_unused(name);
        }
        Ok(Statement::Let(pattern, declared.transpose()?, value?))
    }

    /// The type of a value, widened by what is later stored in the names that a pattern gives its parts.
    fn inferred_for(&mut self, written: &ast::Pattern, own: &Type) -> Type {
        match (&written.kind, own) {
            (PatternKind::Name(_), _) => self.scope.widen(TypeVariable::Local(written.span), own),
            (PatternKind::Tuple(parts), Type::Tuple(types)) if parts.len() == types.len() => {
                Type::Tuple(parts.iter().zip(&**types).map(|(part, ty)| self.inferred_for(part, ty)).collect())
            }
            (PatternKind::Record(parts), Type::Record(fields)) => {
                let field = |(name, ty): &(Name, Type)| {
                    let part = parts.iter().find(|(named, _)| named.text == *name);
                    (name.clone(), part.map_or_else(|| ty.clone(), |(_, part)| self.inferred_for(part, ty)))
                };
                Type::Record(fields.iter().map(field).collect())
            }
            _ => own.clone(),
        }
    }

    /// Gives each local of a pattern its part of the type, with the ranges and lengths that binding it erased.
    fn keep_bounds(&mut self, pattern: &Pattern, ty: &Type) {
        match (pattern, ty.item()) {
            (Pattern::Bind(id), _) => {
                self.locals[id.0].ty = ty.clone();
                let Local { name, span, .. } = self.locals[id.0].clone();
                self.index_value(&name, span);
            }
            (Pattern::Tuple(parts), _) => {
                parts.iter().zip(ty.fields()).for_each(|(part, ty)| self.keep_bounds(part, ty))
            }
            (Pattern::List { before, rest, after }, Some(item)) => {
                before.iter().chain(after).for_each(|part| self.keep_bounds(part, item));
                rest.iter().for_each(|rest| self.keep_bounds(rest, &slice_of(ty)));
            }
            _ => {}
        }
    }

    fn assign(
        &mut self,
        places: &[ast::Expr],
        operator: Option<Arithmetic>,
        values: &[ast::Expr],
        span: Span,
    ) -> Checking<Statement> {
        let places = match places {
            [ast::Expr { kind: ast::ExprKind::Tuple(places), .. }] => places,
            _ => places,
        };
        let places = self.each(places, Self::place);
        let values = self.each(values, Self::expr);
        let places = places?;
        let values = values?;
        match &values[..] {
            [tuple @ Expr { ty: Type::Tuple(types), .. }] if places.len() > 1 => {
                let (names, parts) = types.iter().map(|ty| self.temporary(ty, tuple.span)).unzip();
                let stores = self.store(places, operator, parts, span)?;
                let block = vec![Statement::Let(Pattern::Tuple(names), None, tuple.clone()), stores];
                Ok(Statement::If(Expr::never(span), Vec::new(), block))
            }
            _ => self.store(places, operator, values, span),
        }
    }

    fn store(
        &mut self,
        places: Vec<Expr>,
        operator: Option<Arithmetic>,
        values: Vec<Expr>,
        span: Span,
    ) -> Checking<Statement> {
        if places.len() != values.len() {
            let message =
                format!("the two sides differ in length: {} on the left, {} on the right", places.len(), values.len());
            let error = Diagnostic::error("bad-assignment", message).at(span);
            return self.fail(error.help("give a value for each place, or one tuple with a part for each"));
        }
        let values = self.each(places.iter().zip(values), |checker, (place, mut value)| {
            if let Some(operator) = operator {
                let span = place.span.to(value.span);
                let (kind, ty) = checker.arithmetic(operator, place.clone(), value)?;
                value = Expr { kind, ty, span };
            }
            if let Some(wider) = join(&place.ty, &checker.erase(&value.ty)).filter(|wider| !same_form(wider, &place.ty))
            {
                checker.widen_place(place, wider);
            }
            checker.coerce(value, &place.ty)
        })?;
        Ok(Statement::Assign { places, values, span })
    }

    /// A local that started as `[]`, `{}` or `0` learns its type from what is stored in it.
    fn widen_place(&mut self, place: &Expr, ty: Type) {
        match &place.kind {
            ExprKind::Local(local) if self.scope.inferred(TypeVariable::Local(self.locals[local.0].span)).is_some() => {
                self.scope.widen(TypeVariable::Local(self.locals[local.0].span), &ty);
            }
            ExprKind::Index(whole, _) => self.widen_place(whole, map_children(&whole.ty, |_| ty.clone())),
            ExprKind::Field(whole, index) => {
                let mut positions = 0..;
                let replace = |old: &Type| if positions.next() == Some(*index) { ty.clone() } else { old.clone() };
                self.widen_place(whole, map_children(&whole.ty, replace));
            }
            _ => {}
        }
    }

    fn place(&mut self, written: &ast::Expr) -> Checking<Expr> {
        if let ast::ExprKind::Name(name) = &written.kind
            && self.in_scope(name).is_none()
            && !self.is_poisoned(name)
        {
            self.unknown_name(name, written.span);
            let reported = self.amend(|error| error.help(format!("a new local is made by `let {name} = …`")));
            // Its later uses are the same mistake.
            return self.bind(name, Err(reported), written.span).and(Err(Reported));
        }
        let place = self.expr(written)?;
        let mut part = &place;
        let (message, help) = loop {
            part = match &part.kind {
                ExprKind::Local(_) => return Ok(place),
                ExprKind::State if self.scope.context == Context::Operator => return Ok(place),
                ExprKind::State => {
                    break ("a function cannot change the state", "return the new value, and assign it in an operator");
                }
                ExprKind::Constant(_) => {
                    break ("a constant cannot be changed", "what changes belongs in the state, or in a `let`");
                }
                ExprKind::Index(whole, _) | ExprKind::Slice(whole, _) if whole.ty == Type::Str => {
                    break ("a string cannot be changed in place", "build a new one, or keep a list of strings");
                }
                ExprKind::Field(whole, _) | ExprKind::Index(whole, _) => whole,
                ExprKind::Slice(whole, _) if std::ptr::eq(part, &place) => whole,
                _ => {
                    break (
                        "this cannot be assigned to",
                        "a place is a local or a part of the state; swap with `a, b = b, a`",
                    );
                }
            };
        };
        self.fail(Diagnostic::error("bad-assignment", message).at(written.span).help(help))
    }
}

pub fn always_returns(block: &[ast::Statement]) -> bool {
    block.iter().any(|statement| match &statement.kind {
        StatementKind::Return(_) => true,
        StatementKind::If(_, then, otherwise) => always_returns(then) && always_returns(otherwise),
        StatementKind::Match(_, arms) => arms.iter().all(|arm| always_returns(&arm.value)),
        StatementKind::While(condition, body) => {
            condition.kind == ast::ExprKind::Literal(Literal::Bool(true)) && !may_break(body)
        }
        _ => false,
    })
}

fn may_break(body: &[ast::Statement]) -> bool {
    body.iter().any(|statement| match &statement.kind {
        StatementKind::If(_, then, otherwise) => may_break(then) || may_break(otherwise),
        StatementKind::Match(_, arms) => arms.iter().any(|arm| may_break(&arm.value)),
        kind => *kind == StatementKind::Break,
    })
}
