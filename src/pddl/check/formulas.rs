//! Conditions and atoms. Negations are moved inwards as they are read.

use itertools::Itertools;

use super::Checker;
use super::names::{Names, unknown, wrong_arity};
use super::numbers::{is_comparison, numeric_fluents, unsupported};
use crate::diagnostic::Diagnostic;
use crate::limits::deeper;
use crate::pddl::lifted::{Atom, Formula, FormulaKind, PredicateId, Quantifier, Sign, Term, Variable};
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
            _ => Ok(FormulaKind::Literal(sign, self.atom(expr, &self.predicates)?)),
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

    /// A predicate or a function, as `names` says, with its arguments.
    pub(super) fn atom(&self, expr: &'a Expr<'a>, names: &Names<PredicateId>) -> Result<Atom, Diagnostic> {
        let mut items = expr.list("an atom in brackets")?;
        let predicate = self.symbol(items.expect("a name")?, items.len(), names)?;
        Ok(Atom { predicate, terms: items.map(|item| self.term(item)).try_collect()? })
    }

    /// A predicate or a function that is given this many arguments.
    pub(super) fn symbol(
        &self,
        head: &Expr,
        given: usize,
        names: &Names<PredicateId>,
    ) -> Result<PredicateId, Diagnostic> {
        let name = head.name("a name")?;
        let (predicate, declaration) = names.resolve(name, head.span)?;
        match self.task.predicates[predicate.0].arity {
            arity if arity == given => Ok(predicate),
            arity if name == "=" => Err(wrong_arity(name, arity, given, head.span)),
            arity => Err(wrong_arity(name, arity, given, head.span).label(declaration, "it is declared here")),
        }
    }

    fn term(&self, expr: &Expr) -> Result<Term, Diagnostic> {
        let name = expr.as_word().ok_or_else(|| expr.unexpected("an object or a variable"))?;
        let variable = |name: &str| self.scope.iter().rfind(|(theirs, _)| *theirs == name).map(|&(_, found)| found);
        if name.starts_with('?') {
            let error = || unknown("variable here", name, expr.span, self.scope.iter().map(|&(name, _)| name));
            return variable(name).map(Term::Variable).ok_or_else(error);
        }
        self.objects.resolve(name, expr.span).map(|(object, _)| Term::Object(object)).map_err(|error| {
            let marked = format!("?{name}");
            if variable(&marked).is_some() {
                unknown("object", name, expr.span, []).rewrite(expr.span, &marked)
            } else {
                error
            }
        })
    }

    /// An atom or its negation, in an effect or in `:init`.
    pub(super) fn literal(&self, expr: &'a Expr<'a>) -> Result<(Sign, Atom), Diagnostic> {
        let mut items = expr.list("an atom in brackets")?;
        let (sign, inner) = match items.next().and_then(Expr::as_word) {
            Some("not") => (Sign::Negative, items.only("an atom")?),
            _ => (Sign::Positive, expr),
        };
        if let Some(word @ ("and" | "or" | "not" | "imply" | "exists" | "forall" | "when")) = inner.head() {
            return Err(Diagnostic::error("syntax", format!("expected an atom, but found `{word}`")).at(inner.span));
        }
        let atom = self.atom(inner, &self.predicates)?;
        self.check_settable(atom.predicate, inner.span)?;
        Ok((sign, atom))
    }
}
