//! Action costs, which are the only use of numbers that is supported.

use super::Checker;
use super::atoms::Symbol;
use crate::diagnostic::{Diagnostic, Span};
use crate::pddl::lifted::CostTerm;
use crate::pddl::syntax::{Expr, Items};
use crate::search::EXACT_BELOW;

impl<'a> Checker<'a> {
    /// The amount in `(increase (total-cost) AMOUNT)`.
    pub(super) fn cost_term(&mut self, effect: &'a Expr<'a>) -> Result<CostTerm, Diagnostic> {
        let mut items = effect.list("an effect")?;
        let operation = items.expect("an operation")?;
        let target = items.expect("a function")?;
        if !is_total_cost(target) && self.functions.get(target.head().unwrap_or_default()).is_none() {
            self.atom(target, Symbol::Function)?;
        }
        if operation.as_word() != Some("increase") || !is_total_cost(target) {
            return Err(numeric_fluents(effect.span));
        }
        let amount = items.only("an amount")?;
        match amount.head() {
            Some("+" | "-" | "*" | "/" | "total-cost") => Err(numeric_fluents(amount.span)),
            Some(_) => Ok(CostTerm::Function(self.atom(amount, Symbol::Function)?)),
            None => Ok(CostTerm::Number(cost(amount)?)),
        }
    }

    /// What follows the `=` of `(= (FUNCTION OBJECT…) NUMBER)` in `:init`.
    pub(super) fn function_value(&mut self, mut items: Items<'a>) -> Result<(), Diagnostic> {
        let function = items.expect("a function")?;
        let amount = items.only("a number")?;
        let value = cost(amount)?;
        if is_total_cost(function) {
            return Ok(());
        }
        // Fast Downward accepts a value for a function or an object that is not declared, which no action can read.
        let doubt = |error: Diagnostic| if error.code == "unknown-name" { error.into_warning() } else { error };
        let atom = self.atom(function, Symbol::Function).map_err(doubt)?.ground(&[]);
        if let Some(other) = self.task.function_values.insert(atom.clone(), value).filter(|&other| other != value) {
            let message = format!("this function already has the value {other} for these arguments");
            return Err(Diagnostic::error("contradictory-init", message).at(amount.span));
        }
        self.task.init.push(atom);
        Ok(())
    }

    pub(super) fn metric(&mut self, mut items: Items<'a>) -> Result<(), Diagnostic> {
        let span = items.span;
        let direction = items.expect("`minimize`")?;
        if !matches!(direction.as_word(), Some("minimize" | "maximize")) {
            return Err(direction.unexpected("`minimize`"));
        }
        if direction.as_word() != Some("minimize") || !is_total_cost(items.only("`(total-cost)`")?) {
            return Err(unsupported("metrics other than `minimize (total-cost)`", span));
        }
        self.task.has_metric = true;
        Ok(())
    }
}

fn cost(expr: &Expr) -> Result<f64, Diagnostic> {
    let number = expr.as_word().and_then(|word| word.parse::<f64>().ok()).filter(|number| !number.is_nan());
    match number.ok_or_else(|| expr.unexpected("a number"))? {
        number if number < 0.0 => Err(Diagnostic::error("bad-cost", "a cost cannot be negative").at(expr.span)),
        number if number >= EXACT_BELOW => {
            Err(Diagnostic::error("number-too-large", "a cost must be below 2^53").at(expr.span))
        }
        number => Ok(number),
    }
}

fn is_total_cost(expr: &Expr) -> bool {
    expr.head().or(expr.as_word()) == Some("total-cost")
}

/// Whether a condition or a fact of `:init` is about numbers.
pub fn is_comparison(expr: &Expr) -> bool {
    matches!(expr.head(), Some("=" | "<" | ">" | "<=" | ">=")) && has_function(expr)
}

/// These words may also name predicates, whose arguments are never lists.
pub fn is_assignment(expr: &Expr) -> bool {
    matches!(expr.head(), Some("increase" | "decrease" | "assign" | "scale-up" | "scale-down")) && has_function(expr)
}

fn has_function(expr: &Expr) -> bool {
    expr.as_list().into_iter().flatten().any(|item| item.as_word().is_none() || is_total_cost(item))
}

pub fn numeric_fluents(at: Span) -> Diagnostic {
    unsupported("numeric fluents", at).help(
        "numbers can only be costs: `(increase (total-cost) X)`, where X is a number or a function that never changes",
    )
}

/// `feature` is in the plural.
pub fn unsupported(feature: &str, at: Span) -> Diagnostic {
    Diagnostic::error("unsupported-feature", format!("{feature} are not supported")).at(at)
}
