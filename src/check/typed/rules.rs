//! Rules and operators.

use crate::check::scope::Context;
use crate::check::shapes::map_children;
use crate::check::{Checker, Checking, lints};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::*;
use crate::syntax::ast::{self, Declaration, DeclarationKind};

/// Clauses are limited because each is a loop or a test inside the one before.
const MAX_CLAUSES: usize = 200;

impl Checker<'_> {
    pub(super) fn rules(&mut self, declaration: &Declaration, state: &Checking<Type>) -> Checking<Vec<Rule>> {
        match &declaration.kind {
            DeclarationKind::Operator(operator) => {
                let checked = self.looped(|checker| checker.operator(operator, declaration.span));
                Ok(vec![checked.unwrap_or_else(|| Ok(idle_rule(declaration.span)))?])
            }
            DeclarationKind::Rule(ast::Rule { both_ways: Some(arrow), .. }) => self.fail(
                Diagnostic::error("wrong-arrow", "`<->` works only between named states")
                    .at(*arrow)
                    .help("with a `state` declaration, write a rule for each direction"),
            ),
            DeclarationKind::Rule(rule) => self.scoped(|checker| {
                checker.scope.diagnostics.extend(lints::lone_clause(rule));
                let matched = checker.match_state(&rule.pattern);
                checker.each(&rule.alternatives, |checker, alternative| {
                    let checked = checker.looped(|checker| checker.alternative(alternative, state));
                    let mut checked = checked.unwrap_or_else(|| Ok(idle_rule(alternative.span)))?;
                    checked.clauses.insert(0, matched.clone()?);
                    Ok(Rule { label: rule.label.as_ref().map(|label| label.text.clone()), ..checked })
                })
            }),
            _ => Ok(Vec::new()),
        }
    }

    fn operator(&mut self, operator: &ast::Operator, span: Span) -> Checking<Rule> {
        let clauses = self.rule_clauses(&operator.clauses);
        let cost = self.cost(operator.cost.as_ref());
        let body = self.in_context(Context::Operator, |checker| checker.block(&operator.body));
        Ok(Rule {
            label: Some(operator.name.text.clone()),
            clauses: clauses?,
            cost: cost?,
            effect: Effect::Statements(body?),
            span,
        })
    }

    fn alternative(&mut self, alternative: &ast::Alternative, state: &Checking<Type>) -> Checking<Rule> {
        let clauses = self.rule_clauses(&alternative.clauses);
        let values =
            self.each(&alternative.parts, |checker, part| Ok((checker.part(part, state)?, checker.chance(part)?)));
        let cost = self.cost(alternative.cost.as_ref());
        let (answers, yields) = self.answers(alternative)?;
        let parts = values?
            .into_iter()
            .zip(answers)
            .map(|(((value, arity), chance), answer)| Part { value, arity, chance, answer })
            .collect();
        Ok(Rule {
            label: None,
            clauses: clauses?,
            cost: cost?,
            effect: Effect::Parts { parts, yields },
            span: alternative.span,
        })
    }

    fn rule_clauses(&mut self, clauses: &[ast::Clause]) -> Checking<Vec<Clause>> {
        if let Some(extra) = clauses.get(MAX_CLAUSES) {
            let message = format!("a rule or an operator may have at most {MAX_CLAUSES} parameters and clauses");
            return self.fail(Diagnostic::error("too-deep", message).at(extra.expr().span));
        }
        let clauses = self.clauses(clauses)?;
        self.scope.diagnostics.extend(clauses.iter().find_map(lints::never_fires));
        Ok(clauses)
    }

    fn part(&mut self, part: &ast::Part, state: &Checking<Type>) -> Checking<(Expr, Arity)> {
        let value = self.expr(&part.value)?;
        let state = state.clone()?;
        if part.each.is_none() {
            return Ok((self.coerce(value, &state)?, Arity::One));
        }
        self.item_of(&value)?;
        let states = if value.ty == Type::Str && state != Type::Str {
            Type::list(state)
        } else {
            map_children(&value.ty, |_| state.clone())
        };
        Ok((self.coerce(value, &states)?, Arity::Each))
    }
}

/// Stands for a rule that never applies. Leaving it out could change an optimisation's candidates.
fn idle_rule(span: Span) -> Rule {
    Rule {
        label: None,
        clauses: vec![Clause::When(Expr::never(span))],
        cost: None,
        effect: Effect::Statements(Vec::new()),
        span,
    }
}
