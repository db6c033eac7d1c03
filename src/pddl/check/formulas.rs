//! Conditions. Negations are moved inwards as they are read.

use itertools::Itertools;

use super::Checker;
use super::atoms::Symbol;
use super::numbers::{is_comparison, numeric_fluents, unsupported};
use crate::diagnostic::Diagnostic;
use crate::limits::deeper;
use crate::pddl::lifted::{Formula, FormulaKind, Quantifier, Sign, Variable};
use crate::pddl::syntax::{Expr, Items};

const CONDITION: &str = "a condition";

impl<'a> Checker<'a> {
    /// The condition, or with a negative sign its negation. `()` always holds.
    pub(super) fn formula(&mut self, expr: &'a Expr<'a>, sign: Sign) -> Result<Formula, Diagnostic> {
        let mut items = expr.list("a condition in brackets")?;
        let head = items.next().map_or(Some("and"), Expr::as_word);
        let kind = deeper(|| match head {
            Some("and") => self.junction(Quantifier::All, items, sign),
            Some("or") => self.junction(Quantifier::Any, items, sign),
            Some("not") => Ok(self.formula(items.only(CONDITION)?, sign.opposite())?.kind),
            Some("imply") => self.implication(items, sign),
            Some("forall") => self.quantified(Quantifier::All, items, sign),
            Some("exists") => self.quantified(Quantifier::Any, items, sign),
            Some("preference") if self.predicates.get("preference").is_none() => {
                Err(unsupported("preferences", expr.span))
            }
            _ if is_comparison(expr) => Err(numeric_fluents(expr.span)),
            _ => Ok(FormulaKind::Literal(sign, self.atom(expr, Symbol::Predicate)?)),
        })?;
        Ok(Formula { span: expr.span, kind })
    }

    fn junction(&mut self, quantifier: Quantifier, parts: Items<'a>, sign: Sign) -> Result<FormulaKind, Diagnostic> {
        Ok(FormulaKind::Junction(quantifier.under(sign), parts.map(|part| self.formula(part, sign)).try_collect()?))
    }

    fn implication(&mut self, mut items: Items<'a>, sign: Sign) -> Result<FormulaKind, Diagnostic> {
        let premise = self.formula(items.expect(CONDITION)?, sign.opposite())?;
        let conclusion = self.formula(items.only(CONDITION)?, sign)?;
        Ok(FormulaKind::Junction(Quantifier::Any.under(sign), vec![premise, conclusion]))
    }

    fn quantified(&mut self, quantifier: Quantifier, items: Items<'a>, sign: Sign) -> Result<FormulaKind, Diagnostic> {
        self.with_variables(items, CONDITION, |checker, variables, body| {
            Ok(FormulaKind::Quantified(quantifier.under(sign), variables, Box::new(checker.formula(body, sign)?)))
        })
    }

    /// Reads `(VARIABLES) BODY`, with the variables in scope for the body alone.
    pub(super) fn with_variables<T>(
        &mut self,
        mut items: Items<'a>,
        body: &str,
        read: impl FnOnce(&mut Self, Vec<Variable>, &'a Expr<'a>) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        const VARIABLES: &str = "variables in brackets";
        let outer = self.scope.len();
        let variables = self.declare_variables(items.expect(VARIABLES)?.list(VARIABLES)?)?;
        let result = read(self, variables, items.only(body)?);
        self.scope.truncate(outer);
        result
    }
}
