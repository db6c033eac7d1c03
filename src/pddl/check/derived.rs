//! Derived predicates, and the layers in which they are evaluated.

use super::Checker;
use super::atoms::Symbol;
use crate::diagnostic::{Diagnostic, Span};
use crate::pddl::lifted::{DerivationRule, Formula, FormulaKind, PredicateId, PredicateKind, Sign};
use crate::pddl::syntax::Items;

/// A literal in a rule for `head`.
struct Dependency {
    head: PredicateId,
    read: PredicateId,
    sign: Sign,
    span: Span,
}

impl<'a> Checker<'a> {
    pub(super) fn derivation_rule(&mut self, mut items: Items<'a>) -> Result<(), Diagnostic> {
        const HEAD: &str = "a predicate with its variables";
        let mut head = items.expect(HEAD)?.list(HEAD)?;
        let name = head.expect("a name")?;
        let parameters = self.declare_variables(head)?;
        let predicate = self.symbol(name, parameters.len(), Symbol::Predicate)?;
        if self.task.kind(predicate) == PredicateKind::Static {
            self.check_settable(predicate, name.span)?;
        }
        self.task.predicates[predicate.0].kind = PredicateKind::Derived { layer: 0 };
        let body = self.formula(items.only("a condition")?, Sign::Positive)?;
        self.task.rules.push(DerivationRule { predicate, parameters, body });
        Ok(())
    }

    /// Raises each predicate to the lowest layer that its rules allow. Only a cycle through a negation raises one
    /// past the number of rules.
    pub(super) fn stratify(&mut self) {
        let mut dependencies = Vec::new();
        self.task.rules.iter().for_each(|rule| collect(rule.predicate, &rule.body, &mut dependencies));
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) && self.watch.poll().is_ok() {
            for dependency in &dependencies {
                let Some(layer) = self.layer_required_by(dependency) else { continue };
                if layer as usize > self.task.rules.len() {
                    let message = "this negates a derived predicate that depends on its own negation";
                    return self.report(Diagnostic::error("negative-recursion", message).at(dependency.span));
                }
                self.task.predicates[dependency.head.0].kind = PredicateKind::Derived { layer };
                has_changed = true;
            }
        }
    }

    /// None if the head is high enough already.
    fn layer_required_by(&self, dependency: &Dependency) -> Option<u32> {
        let required = self.task.layer(dependency.read)? + u32::from(dependency.sign == Sign::Negative);
        (required > self.task.layer(dependency.head)?).then_some(required)
    }
}

fn collect(head: PredicateId, formula: &Formula, out: &mut Vec<Dependency>) {
    match &formula.kind {
        FormulaKind::Literal(sign, atom) => {
            out.push(Dependency { head, read: atom.predicate, sign: *sign, span: formula.span })
        }
        FormulaKind::Junction(_, parts) => parts.iter().for_each(|part| collect(head, part, out)),
        FormulaKind::Quantified(_, _, body) => collect(head, body, out),
    }
}
