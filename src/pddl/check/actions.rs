//! Actions. Their effects are flattened, so that each has its own variables and one condition.

use super::Checker;
use super::definition::keyword;
use super::numbers::{is_assignment, unsupported};
use crate::diagnostic::Diagnostic;
use crate::limits::deeper;
use crate::pddl::lifted::{Action, CostTerm, Effect, Formula, FormulaKind, PredicateKind, Sign, Variable};
use crate::pddl::syntax::{Expr, Items};

const EFFECT: &str = "an effect";

impl<'a> Checker<'a> {
    pub(super) fn action(&mut self, mut items: Items<'a>) -> Result<(), Diagnostic> {
        let head = items.expect("the name of the action")?;
        let name = head.name("the name of the action")?.into();
        let [parameters, precondition, effect] = fields(items)?;
        let parameters = parameters.map(|list| self.declare_variables(list.list("parameters in brackets")?));
        let parameters = parameters.transpose()?.unwrap_or_default();
        let precondition = precondition.map(|expr| self.formula(expr, Sign::Positive)).transpose()?.unwrap_or_default();
        let mut action =
            Action { name, span: head.span, parameters, precondition, effects: Vec::new(), cost: Vec::new() };
        if let Some(effect) = effect {
            self.effect_under(Vec::new(), Formula::default(), effect, &mut action)?;
        }
        self.task.actions.push(action);
        Ok(())
    }

    /// Adds to the action what an effect does for each binding of the variables under which the condition holds.
    fn effect_under(
        &mut self,
        variables: Vec<Variable>,
        condition: Formula,
        expr: &'a Expr<'a>,
        action: &mut Action,
    ) -> Result<(), Diagnostic> {
        let mut effect = Effect { variables, condition, literals: Vec::new() };
        self.effect(expr, &mut effect, action)?;
        action.effects.extend((!effect.literals.is_empty()).then_some(effect));
        Ok(())
    }

    /// Literals go into `current`; a `when` or a `forall` makes a new effect.
    fn effect(&mut self, expr: &'a Expr<'a>, current: &mut Effect, action: &mut Action) -> Result<(), Diagnostic> {
        let mut items = expr.list("an effect in brackets")?;
        deeper(|| match items.next().map_or(Some("and"), Expr::as_word) {
            Some("and") => items.try_for_each(|part| self.effect(part, current, action)),
            Some("forall") => self.with_variables(items, EFFECT, |checker, variables, body| {
                let variables = [&current.variables[..], &variables].concat();
                checker.effect_under(variables, current.condition.clone(), body, action)
            }),
            Some("when") => {
                let inner = self.formula(items.expect("a condition")?, Sign::Positive)?;
                let condition = Formula::all(inner.span, vec![current.condition.clone(), inner]);
                self.effect_under(current.variables.clone(), condition, items.only(EFFECT)?, action)
            }
            _ if is_assignment(expr) => self.cost_effect(expr, current, action),
            _ => {
                let (sign, atom) = self.literal(expr)?;
                self.task.predicates[atom.predicate.0].kind = PredicateKind::Fluent;
                current.literals.push((sign, atom));
                Ok(())
            }
        })
    }

    fn cost_effect(&mut self, expr: &'a Expr<'a>, current: &Effect, action: &mut Action) -> Result<(), Diagnostic> {
        let term = self.cost_term(expr)?;
        if !current.is_unconditional() {
            return Err(unsupported("costs inside `when` or `forall`", expr.span));
        }
        if let CostTerm::Function(atom) = &term {
            let is_defined = Formula { span: expr.span, kind: FormulaKind::Literal(Sign::Positive, atom.clone()) };
            action.precondition.require(is_defined);
        }
        action.cost.push(term);
        Ok(())
    }
}

/// The parameters, the precondition and the effect. Any may be left out, and they may come in any order.
fn fields<'a>(mut items: Items<'a>) -> Result<[Option<&'a Expr<'a>>; 3], Diagnostic> {
    const KEYWORDS: [&str; 3] = [":parameters", ":precondition", ":effect"];
    let mut fields = [None; 3];
    while let Some(item) = items.next() {
        let given = keyword(item, &KEYWORDS, "an action").map_err(|error| match item.as_word() {
            Some(_) => error,
            None => error.help("to join several conditions or effects, write `(and …)`"),
        })?;
        let (_, field) = KEYWORDS.iter().zip(&mut fields).find(|(it, _)| **it == given).expect("it is one of them");
        if field.replace(items.expect("a list")?).is_some() {
            return Err(
                Diagnostic::error("duplicate-declaration", format!("this action has `{given}` twice")).at(item.span)
            );
        }
    }
    Ok(fields)
}
