use pest::iterators::Pair;

use super::{Builder, Parts, Rule};
use crate::syntax::ast::{Arithmetic, Expr, Statement, StatementKind};

impl Builder<'_> {
    pub(super) fn block(&self, pair: Pair<Rule>) -> Vec<Statement> {
        Parts::of(pair).map(|statement| self.statement(Parts::of(statement).one())).collect()
    }

    fn statement(&self, pair: Pair<Rule>) -> Statement {
        let rule = pair.as_rule();
        let span = self.span(&pair);
        let mut parts = Parts::of(pair);
        let kind = match rule {
            Rule::let_statement => {
                StatementKind::Let(self.pattern(parts.one()), self.annotation(&mut parts), self.expr(parts.one()))
            }
            Rule::if_statement => {
                let condition = self.expr(parts.one());
                let then = self.block(parts.one());
                let otherwise = match parts.optional(Rule::if_statement) {
                    Some(chained) => vec![self.statement(chained)],
                    None => parts.next().map(|block| self.block(block)).unwrap_or_default(),
                };
                StatementKind::If(condition, then, otherwise)
            }
            Rule::match_statement => {
                StatementKind::Match(self.expr(parts.one()), parts.map(|arm| self.arm(arm, Self::block)).collect())
            }
            Rule::for_loop => {
                let mut binder = Parts::of(parts.one());
                StatementKind::For(self.pattern(binder.one()), self.expr(binder.one()), self.block(parts.one()))
            }
            Rule::while_loop => StatementKind::While(self.expr(parts.one()), self.block(parts.one())),
            Rule::break_loop => StatementKind::Break,
            Rule::continue_loop => StatementKind::Continue,
            Rule::return_value => StatementKind::Return(self.expr(parts.one())),
            Rule::requirement => StatementKind::Require(self.expr(parts.one())),
            _ => {
                let places = self.exprs(Parts::of(parts.one()));
                let operator = Arithmetic::parse(parts.one().as_str().trim_end_matches('='));
                StatementKind::Assign(places, operator, self.exprs(Parts::of(parts.one())))
            }
        };
        Statement { kind, span }
    }

    pub(super) fn exprs(&self, parts: Parts) -> Vec<Expr> {
        parts.map(|item| self.expr(item)).collect()
    }
}
