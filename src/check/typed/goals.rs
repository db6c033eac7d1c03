//! Goals and `maximizer`s: the declarations that select states.

use crate::check::names::Global;
use crate::check::outline::Keyed;
use crate::check::{Checker, Checking};
use crate::diagnostic::Diagnostic;
use crate::ir::*;
use crate::syntax::Keyword;
use crate::syntax::ast::{self, PatternKind};

impl Checker<'_> {
    pub(super) fn goals(&mut self, keyword: Keyword, selection: &ast::Selection) -> Checking<Vec<Goal>> {
        let patterns = selection.patterns.iter().map(Some).chain(selection.patterns.is_empty().then_some(None));
        self.each(patterns, |checker, pattern| {
            checker.scoped(|checker| {
                let matched = pattern.map(|pattern| checker.selector(keyword, selection, pattern)).transpose();
                let guard =
                    selection.guard.as_ref().map(|guard| checker.condition(guard).map(Clause::When)).transpose();
                let yields = selection.yields.as_ref().map(|answer| checker.answer(answer)).transpose();
                Ok(Goal {
                    clauses: matched?.into_iter().chain(guard?).collect(),
                    yields: yields?,
                    span: selection.span,
                })
            })
        })
    }

    /// The pattern of a goal or a `maximizer`, which must not match everything by a slip.
    fn selector(&mut self, keyword: Keyword, selection: &ast::Selection, pattern: &ast::Pattern) -> Checking<Clause> {
        let (PatternKind::Name(name), None, None) = (&pattern.kind, &selection.guard, &selection.yields) else {
            return self.match_state(pattern);
        };
        let is_variant = matches!(self.global(name), Some(Global::Variant(..)));
        if is_variant
            || self.in_scope(name).is_none() && name.starts_with(char::is_uppercase)
            || self.globals.poisoned.contains(name)
        {
            return self.match_state(pattern);
        }
        let keyword = keyword.text();
        let error = Diagnostic::error("matches-everything", format!("`{keyword} {name}` would match every state"))
            .label(pattern.span, "in a pattern, a bare name stands for anything");
        let condition = match self.in_scope(name).map(|_| self.name(name, pattern.span)).transpose()? {
            Some(Expr { ty: Type::Bool, .. }) => format!("when {name}"),
            Some(Expr { kind: ExprKind::Constant(_), .. }) => format!("when state == {name}"),
            _ => return self.fail(error.help(format!("say which states count, as in `{keyword} when …`"))),
        };
        self.fail(error.help(format!("write `{keyword} {condition}`")).fix(pattern.span, condition))
    }

    pub(super) fn match_state(&mut self, pattern: &ast::Pattern) -> Checking<Clause> {
        let state = self.state(pattern.span);
        let pattern = match &pattern.kind {
            PatternKind::Name(name) if &**name == "state" => Pattern::Any,
            _ => self.pattern(pattern, &state.clone().map(|state| state.ty))?,
        };
        Ok(Clause::Match(pattern, state?))
    }

    pub(super) fn maximizer(&mut self, selections: &[Keyed<ast::Selection>]) -> Checking<Option<Expr>> {
        let goals = self.each(selections, |checker, selection| {
            checker.refuse_yields(selection.body)?;
            checker.goals(selection.keyword, selection.body)
        })?;
        let Some(first) = selections.first() else { return Ok(None) };
        let test = |kind| Expr { kind, ty: Type::Bool, span: first.body.span };
        let arm = |pattern, value| Arm { pattern, guard: None, value };
        let conditions = goals.into_iter().flatten().map(|goal| {
            goal.clauses.into_iter().rfold(test(ExprKind::Bool(true)), |rest, clause| match clause {
                Clause::When(condition) => condition,
                Clause::Match(pattern, state) | Clause::For(pattern, state) | Clause::Let(pattern, state) => {
                    test(ExprKind::Match(
                        Box::new(state),
                        vec![arm(pattern, rest), arm(Pattern::Any, test(ExprKind::Bool(false)))],
                    ))
                }
            })
        });
        Ok(Some(test(ExprKind::Or(conditions.collect()))))
    }
}
