//! The problem itself, where states have a type.

mod goals;
mod preferences;
mod rules;

use foldhash::HashMap;

use crate::check::common::missing_state;
use crate::check::items::ItemId;
use crate::check::outline::{Keyed, Measures, Outline};
use crate::check::scope::Context;
use crate::check::types::Floats;
use crate::check::{Checker, Checking, Reported};
use crate::diagnostic::Diagnostic;
use crate::ir::*;
use crate::kind::Kind;
use crate::syntax::Keyword;
use crate::syntax::ast::{self, DeclarationKind, MeasureBody};

impl Checker<'_> {
    pub(super) fn typed_space(&mut self, outline: &Outline) -> Checking<TypedSpace> {
        // Such a file may be meant as a named graph, whose rules would all seem wrong here.
        if outline.state.is_none() && !outline.is_broken(Keyword::State) {
            return self.lack_of_state(outline);
        }
        self.scope.context = Context::State;
        let state = outline.state.ok_or(Reported).and_then(|state| self.type_of(ItemId::STATE, state.span));
        let start = self.within(ItemId::SETUP, Context::Constant, |checker| checker.start(outline, &state));
        let is_text = state == Ok(Type::Str);
        let given = outline.given_goal.as_ref().map(|source| self.given_goal(source, |_| is_text)).transpose()?;
        let (goals, rules) = self.until_fixed_point(|checker| {
            let own = checker.each(&outline.goals, |checker, goal| checker.goals(goal.keyword, goal.body));
            let goals =
                given.as_ref().map_or(own.map(|goals| goals.concat()), |given| checker.goals(Keyword::Goal, given));
            (goals, checker.each(&outline.rules, |checker, rule| checker.rules(rule, &state)))
        });
        let constraints = self.each(&outline.constraints, |checker, condition| checker.condition(condition));
        let maximizer = self.maximizer(&outline.maximizers);
        let preferences = self.preferences(&outline.preferences);
        let canonical = outline.canonical.map(|value| self.expr(value)).transpose();
        let Measures { heuristics, objective, payoff, show } =
            outline.measures(self, |checker, measure| checker.measure(measure, outline.kind))?;
        let state_span = outline.state.ok_or(Reported)?.span;
        let constraints = constraints?;
        Ok(TypedSpace {
            state: state?,
            state_span,
            start: start?,
            goals: goals?,
            violation: violation(&constraints, state_span),
            constraints,
            rules: rules?.into_iter().flatten().collect(),
            heuristics,
            objective,
            payoff,
            show,
            preferences: preferences?,
            canonical: canonical?,
            maximizer: maximizer?,
        })
    }

    /// Points at a declaration that needs a type of states, unless each of those has a mistake of its own.
    fn lack_of_state<T>(&mut self, outline: &Outline) -> Checking<T> {
        let operator = outline.rules.iter().find_map(|rule| match &rule.kind {
            DeclarationKind::Operator(operator) => Some(operator.name.span),
            _ => None,
        });
        let span = operator.or(outline.constraints.first().map(|constraint| constraint.span)).ok_or(Reported)?;
        self.fail(missing_state("operators and constraints need a `state` declaration", span))
    }

    fn start(&mut self, outline: &Outline, state: &Checking<Type>) -> Checking<Option<Expr>> {
        let own = outline.start.map(|start| self.expr(start).and_then(|start| self.coerce(start, &state.clone()?)));
        let state = &state.clone()?;
        if let Some(source) = &self.replacements.start {
            let given = self.given_value(source, *state == Type::Str)?;
            return self.expr_as(&given, state).map(Some);
        }
        let starts_at_random = own.is_none()
            && matches!(outline.kind, Kind::Optimisation | Kind::Satisfaction)
            && !outline.is_broken(Keyword::Start);
        if starts_at_random && !self.is_bounded(state, Floats::BoundedByRange, &mut HashMap::default())? {
            let error =
                Diagnostic::error("missing-start", "this type has no bounds, so no state can be drawn at random");
            let help = "add a `start`, or give every part a range, such as `0..100` or `-5.0..5.0`";
            return self.fail(error.at(outline.state.ok_or(Reported)?.span).help(help));
        }
        own.transpose()
    }

    fn measure(&mut self, measure: &Keyed<ast::Measure>, kind: Kind) -> Checking<Measure> {
        let value = self.in_context(measure.context(kind), |checker| match &measure.body.body {
            MeasureBody::Formula(formula) => checker.expr(formula),
            MeasureBody::Table(table) => {
                let entries: Vec<_> = table.entries(checker.file).collect();
                let state = checker.state(measure.keyword_span);
                let (kind, ty) =
                    checker.choice(state, entries.iter().map(|(pattern, value)| (pattern, None, value)))?;
                Ok(Expr { kind, ty, span: measure.keyword_span })
            }
        })?;
        let name = measure.body.name.as_ref().map(|name| name.text.clone());
        Ok(Measure { name, value: self.measure_value(measure.keyword, value)? })
    }
}
