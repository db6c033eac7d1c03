//! Predicates and functions with their arguments.

use itertools::{Itertools, izip};

use super::Checker;
use super::names::{unknown, wrong_arity};
use crate::diagnostic::Diagnostic;
use crate::pddl::lifted::{Atom, PredicateId, Sign, Term, Type, TypeId};
use crate::pddl::syntax::Expr;
use crate::text::quoted;

/// Which table a name is looked up in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Symbol {
    Predicate,
    Function,
}

impl<'a> Checker<'a> {
    /// A predicate or a function with its arguments.
    pub(super) fn atom(&mut self, expr: &'a Expr<'a>, kind: Symbol) -> Result<Atom, Diagnostic> {
        let mut items = expr.list("an atom in brackets")?;
        let predicate = self.symbol(items.expect("a name")?, items.len(), kind)?;
        let terms: Vec<_> = items.clone().map(|item| self.term(item)).try_collect()?;
        let mut arguments = izip!(items, &terms, &self.argument_types[predicate.0]);
        if let Some(warning) = arguments.find_map(|(item, &term, &wanted)| self.mismatch(item, term, wanted?)) {
            self.report(warning);
        }
        Ok(Atom { predicate, terms })
    }

    /// A warning if an argument never has the declared type, as when two are swapped. Other planners do not mind.
    fn mismatch(&self, item: &Expr, term: Term, wanted: TypeId) -> Option<Diagnostic> {
        let Type { name, members } = &self.task.types[wanted.0];
        let is_wrong = match term {
            Term::Object(object) => !self.task.is_of_type(object, wanted),
            Term::Variable(variable) => {
                let own = &self.task.types.get(variable.ty.0)?.members;
                !own.is_clear() && !members.is_clear() && own.is_disjoint(members)
            }
        };
        let word = item.as_word().filter(|_| is_wrong)?;
        Some(
            Diagnostic::warning("argument-type", format!("{} is not of the type {}", quoted(word), quoted(name)))
                .at(item.span),
        )
    }

    /// A predicate or a function that is given this many arguments.
    pub(super) fn symbol(&self, head: &Expr, given: usize, kind: Symbol) -> Result<PredicateId, Diagnostic> {
        let name = head.name("a name")?;
        let names = if kind == Symbol::Predicate { &self.predicates } else { &self.functions };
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
    pub(super) fn literal(&mut self, expr: &'a Expr<'a>) -> Result<(Sign, Atom), Diagnostic> {
        let mut items = expr.list("an atom in brackets")?;
        let (sign, inner) = match items.next().and_then(Expr::as_word) {
            Some("not") => (Sign::Negative, items.only("an atom")?),
            _ => (Sign::Positive, expr),
        };
        if let Some(word @ ("and" | "or" | "not" | "imply" | "exists" | "forall" | "when")) = inner.head() {
            return Err(Diagnostic::error("syntax", format!("expected an atom, but found `{word}`")).at(inner.span));
        }
        let atom = self.atom(inner, Symbol::Predicate)?;
        self.check_settable(atom.predicate, inner.span)?;
        Ok((sign, atom))
    }
}
