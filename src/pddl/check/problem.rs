//! The initial state, the goal and the metric.

use foldhash::HashSet;

use super::numbers::{is_comparison, numeric_fluents, unsupported};
use super::{Checker, Definition};
use crate::diagnostic::Diagnostic;
use crate::pddl::lifted::{GroundAtom, Sign};
use crate::pddl::syntax::{Expr, Items};
use crate::text::quoted;

impl<'a> Checker<'a> {
    pub(super) fn problem(&mut self, problem: &Definition<'a>, domain: &Definition) {
        self.each(problem.sections(":domain"), |_, items| same_domain(items, domain));
        let facts = || problem.sections(":init").flatten();
        let is_denial = |fact: &&Expr| fact.head() == Some("not");
        self.each(facts().filter(|fact| !is_denial(fact)), Self::fact);
        if facts().any(|fact| is_denial(&fact)) {
            let asserted = self.task.init.iter().cloned().collect();
            self.each(facts().filter(is_denial), |checker, fact| checker.denial(fact, &asserted));
        }
        self.each([problem], Self::goal);
        self.each(problem.sections(":metric"), Self::metric);
    }

    fn fact(&mut self, expr: &'a Expr<'a>) -> Result<(), Diagnostic> {
        let mut items = expr.list("an atom in brackets")?;
        match items.next().and_then(Expr::as_word) {
            Some("=") if is_comparison(expr) => self.function_value(items),
            _ if is_comparison(expr) => Err(numeric_fluents(expr.span)),
            Some("at") if items.any(|item| item.as_word().is_none()) => {
                Err(unsupported("timed initial literals", expr.span))
            }
            _ => self.literal(expr).map(|(_, atom)| self.task.init.push(atom.ground(&[]))),
        }
    }

    /// What `:init` does not list is false anyway.
    fn denial(&mut self, expr: &'a Expr<'a>, asserted: &HashSet<GroundAtom>) -> Result<(), Diagnostic> {
        if asserted.contains(&self.literal(expr)?.1.ground(&[])) {
            return Err(
                Diagnostic::error("contradictory-init", "`:init` also says that this atom is true").at(expr.span)
            );
        }
        Ok(())
    }

    fn goal(&mut self, problem: &Definition<'a>) -> Result<(), Diagnostic> {
        let mut goals = problem.sections(":goal");
        let missing = || Diagnostic::error("missing-goal", "the problem has no `:goal`").at(problem.span);
        let goal = goals.next().ok_or_else(missing)?;
        if let Some(second) = goals.next() {
            return Err(Diagnostic::error("duplicate-declaration", "the problem has `:goal` twice").at(second.span));
        }
        let condition = goal.only("a condition").map_err(|error| error.help("to join several, write `(and …)`"))?;
        self.task.goal = self.formula(condition, Sign::Positive)?;
        Ok(())
    }
}

/// Domains are often renamed and their problems not, so a difference is only a warning.
fn same_domain(items: Items, domain: &Definition) -> Result<(), Diagnostic> {
    let item = items.only("the name of a domain")?;
    let name = item.name("the name of a domain")?;
    if name == domain.name {
        return Ok(());
    }
    Err(Diagnostic::warning("other-domain", format!("this problem is for a domain called {}", quoted(name)))
        .at(item.span)
        .label(domain.span, "this domain is used"))
}
