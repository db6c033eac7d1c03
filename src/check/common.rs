//! What typed and named states check alike: costs, answers and the values of measures.

use super::outline::Keyed;
use super::scope::{Context, TypeVariable};
use super::shapes::unknown;
use super::{Checker, Checking, Reported};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::*;
use crate::kind::Kind;
use crate::syntax::Keyword;
use crate::syntax::ast::{self};

impl Checker<'_> {
    pub(super) fn cost(&mut self, cost: Option<&ast::Expr>) -> Checking<Option<Expr>> {
        let Some(cost) = cost else { return Ok(None) };
        let cost = self.number(cost)?;
        let message = match cost.kind {
            ExprKind::Int(..0) | ExprKind::Float(..0.0) => "a cost cannot be negative",
            ExprKind::Float(f64::INFINITY) => "a cost cannot be infinite",
            _ => return Ok(Some(cost)),
        };
        self.fail(
            Diagnostic::error("bad-cost", message)
                .at(cost.span)
                .help("a cost is 0 or more; a move that cannot be made is left out"),
        )
    }

    pub(super) fn chance(&mut self, part: &ast::Part) -> Checking<Option<Expr>> {
        part.chance.as_deref().map(|chance| self.number(chance)).transpose()
    }

    /// The names after `as`, and the `yields` that may use them.
    pub(super) fn answers(&mut self, alternative: &ast::Alternative) -> Checking<(Vec<Option<LocalId>>, Option<Expr>)> {
        let names = self.each(&alternative.parts, |checker, part| {
            let Some(name) = &part.answer else { return Ok(None) };
            let ty = match (checker.scope.inferred(TypeVariable::Answer).cloned(), part.each) {
                (Some(ty), each) => Ok(if each.is_some() { Type::list(ty) } else { ty }),
                // A later `yields` may tell the type.
                (None, each) if checker.scope.retry() => each.map(|_| Type::list(unknown())).ok_or(Reported),
                (None, _) if checker.has_errors() => Err(Reported),
                (None, _) => checker.fail(
                    Diagnostic::error("no-answer", format!("nothing gives `{}` an answer", name.text))
                        .at(name.span)
                        .help("answers start at the goals: add `yields` and a value to a `goal` or `terminal`"),
                ),
            };
            let local = checker.declaring(|checker| checker.bind_new(&name.text, ty, name.span))?;
            checker.warn_if_unused(&name.text);
            Ok(Some(local))
        });
        let yields = alternative.yields.as_ref().map(|answer| self.answer(answer)).transpose();
        Ok((names?, yields?))
    }

    pub(super) fn answer(&mut self, answer: &ast::Expr) -> Checking<Expr> {
        let answer = self.expr(answer)?;
        let own = self.limit_size(self.erase(&answer.ty), answer.span)?;
        let ty = self.scope.widen(TypeVariable::Answer, &own);
        self.coerce(answer, &ty).map_err(|_| self.amend(|error| error.help("all the answers in a file have one type")))
    }

    pub(super) fn refuse_yields(&mut self, maximizer: &ast::Selection) -> Checking<()> {
        let Some(answer) = &maximizer.yields else { return Ok(()) };
        self.fail(
            Diagnostic::error("wrong-kind", "`maximizer` only says whose turn it is, and yields nothing")
                .at(answer.span),
        )
    }

    pub(super) fn measure_value(&mut self, keyword: Keyword, value: Expr) -> Checking<Expr> {
        if keyword == Keyword::Show { self.coerce(value, &Type::Str) } else { self.numeric(value) }
    }
}

impl Keyed<'_, ast::Measure> {
    pub fn context(&self, kind: Kind) -> Context {
        let is_score = kind == Kind::Game && matches!(self.keyword, Keyword::Payoff | Keyword::Heuristic);
        if is_score { Context::Position } else { Context::State }
    }
}

pub fn missing_state(message: &str, span: Span) -> Diagnostic {
    Diagnostic::error("missing-state", message)
        .at(span)
        .help("say what a state is, as in `state 0..9`, `state (int, int)` or `state { x: 0..4, y: 0..3 }`")
}
