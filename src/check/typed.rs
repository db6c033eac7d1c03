//! The problem itself, where states have a type.

use foldhash::HashMap;

use super::items::ItemId;
use super::outline::{Keyed, Measures, Outline};
use super::scope::{Context, Guess};
use super::shapes::{map_children, unknown};
use super::types::Floats;
use super::{Checker, Checking, Reported, lints};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::*;
use crate::kind::Kind;
use crate::syntax::Keyword;
use crate::syntax::ast::{self, Declaration, DeclarationKind, MeasureBody, PatternKind};

/// Each is a loop or a test inside the one before.
const MAX_CLAUSES: usize = 200;

impl Checker<'_> {
    pub(super) fn typed_space(&mut self, outline: &Outline) -> Checking<TypedSpace> {
        self.scope.context = Context::State;
        let state = self.state_type(outline);
        let start = self.within(ItemId::SETUP, Context::Constant, |checker| checker.start(outline, &state));
        let is_text = state == Ok(Type::Str);
        let given = self.replacements.goal.as_ref().map(|source| self.given_goal(source, |_| is_text)).transpose()?;
        let (goals, rules) = self.settle(|checker| {
            let own = checker.each(&outline.goals, |checker, goal| checker.goals(goal.keyword, goal.body));
            let goals =
                given.as_ref().map_or(own.map(|goals| goals.concat()), |given| checker.goals(Keyword::Goal, given));
            (goals, checker.each(&outline.rules, |checker, rule| checker.rules(rule, &state)))
        });
        let constraints = self.each(&outline.constraints, |checker, condition| checker.condition(condition));
        let maximizer = self.maximizer(&outline.maximizers);
        let Measures { heuristics, objective, payoff, show } =
            outline.measures(self, |checker, measure| checker.measure(measure, outline.kind))?;
        let (state_span, constraints) = (outline.state.ok_or(Reported)?.span, constraints?);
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
            maximizer: maximizer?,
        })
    }

    fn state_type(&mut self, outline: &Outline) -> Checking<Type> {
        if let Some(state) = outline.state {
            return self.type_of(ItemId::STATE, state.span);
        }
        if outline.is_broken(Keyword::State) {
            return Err(Reported);
        }
        let operator = outline.rules.iter().find_map(|rule| match &rule.kind {
            DeclarationKind::Operator(operator) => Some(operator.name.span),
            _ => None,
        });
        let span = operator.or(outline.constraints.first().map(|constraint| constraint.span)).unwrap_or(outline.top);
        self.fail(missing_state("operators and constraints need a `state` declaration", span))
    }

    fn start(&mut self, outline: &Outline, state: &Checking<Type>) -> Checking<Option<Expr>> {
        let own = outline.start.map(|start| self.expr(start).and_then(|start| self.coerce(start, &state.clone()?)));
        let state = &state.clone()?;
        if let Some(source) = &self.replacements.start {
            let given = self.given_value(source, *state == Type::Str)?;
            return self.expr_as(&given, state).map(Some);
        }
        let starts_at_random =
            own.is_none() && outline.kind == Kind::Optimisation && !outline.is_broken(Keyword::Start);
        if starts_at_random && !self.is_bounded(state, Floats::BoundedByRange, &mut HashMap::default())? {
            let error =
                Diagnostic::error("missing-start", "this type has no bounds, so no state can be drawn at random");
            let help = "add a `start`, or give every part a range, such as `0..100` or `-5.0..5.0`";
            return self.fail(error.at(outline.state.ok_or(Reported)?.span).help(help));
        }
        own.transpose()
    }

    fn goals(&mut self, keyword: Keyword, selection: &ast::Selection) -> Checking<Vec<Goal>> {
        let patterns = selection.patterns.iter().map(Some).chain(selection.patterns.is_empty().then_some(None));
        self.each(patterns, |checker, pattern| {
            checker.scoped(|checker| {
                let matched = pattern.map(|pattern| checker.selector(keyword, selection, pattern)).transpose();
                let guard =
                    selection.guard.as_ref().map(|guard| checker.condition(guard).map(Clause::When)).transpose();
                let yields = selection.yields.as_ref().map(|answer| checker.answer(answer)).transpose();
                Ok(Goal {
                    clauses: matched?.into_iter().chain(guard?).collect(),
                    yields: yields?,
                    span: selection.span,
                })
            })
        })
    }

    /// The pattern of a goal or a `maximizer`, which must not match everything by a slip.
    fn selector(&mut self, keyword: Keyword, selection: &ast::Selection, pattern: &ast::Pattern) -> Checking<Clause> {
        let (PatternKind::Name(name), None, None) = (&pattern.kind, &selection.guard, &selection.yields) else {
            return self.match_state(pattern);
        };
        let is_variant = matches!(self.global(name), Some(super::names::Global::Variant(..)));
        if is_variant
            || self.in_scope(name).is_none() && name.starts_with(char::is_uppercase)
            || self.globals.excused.contains(name)
        {
            return self.match_state(pattern);
        }
        let keyword = keyword.text();
        let error = Diagnostic::error("matches-everything", format!("`{keyword} {name}` would match every state"))
            .label(pattern.span, "in a pattern, a bare name stands for anything");
        let condition = match self.in_scope(name).map(|_| self.name(name, pattern.span)).transpose()? {
            Some(Expr { ty: Type::Bool, .. }) => format!("when {name}"),
            Some(Expr { kind: ExprKind::Constant(_), .. }) => format!("when state == {name}"),
            _ => return self.fail(error.help(format!("say which states count, as in `{keyword} when …`"))),
        };
        self.fail(error.help(format!("write `{keyword} {condition}`")).fix(pattern.span, condition))
    }

    fn match_state(&mut self, pattern: &ast::Pattern) -> Checking<Clause> {
        let state = self.state(pattern.span);
        let pattern = match &pattern.kind {
            PatternKind::Name(name) if &**name == "state" => Pattern::Any,
            _ => self.pattern(pattern, &state.clone().map(|state| state.ty))?,
        };
        Ok(Clause::Match(pattern, state?))
    }

    fn maximizer(&mut self, selections: &[Keyed<ast::Selection>]) -> Checking<Option<Expr>> {
        let goals = self.each(selections, |checker, selection| {
            checker.refuse_yields(selection.body)?;
            checker.goals(selection.keyword, selection.body)
        })?;
        let Some(first) = selections.first() else { return Ok(None) };
        let test = |kind| Expr { kind, ty: Type::Bool, span: first.body.span };
        let arm = |pattern, value| Arm { pattern, guard: None, value };
        let conditions = goals.into_iter().flatten().map(|goal| {
            goal.clauses.into_iter().rfold(test(ExprKind::Bool(true)), |rest, clause| match clause {
                Clause::When(condition) => condition,
                Clause::Match(pattern, state) | Clause::For(pattern, state) | Clause::Let(pattern, state) => {
                    test(ExprKind::Match(
                        Box::new(state),
                        vec![arm(pattern, rest), arm(Pattern::Any, test(ExprKind::Bool(false)))],
                    ))
                }
            })
        });
        Ok(Some(test(ExprKind::Or(conditions.collect()))))
    }

    pub(super) fn refuse_yields(&mut self, maximizer: &ast::Selection) -> Checking<()> {
        let Some(answer) = &maximizer.yields else { return Ok(()) };
        self.fail(
            Diagnostic::error("wrong-kind", "`maximizer` only says whose turn it is, and yields nothing")
                .at(answer.span),
        )
    }

    fn rules(&mut self, declaration: &Declaration, state: &Checking<Type>) -> Checking<Vec<Rule>> {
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
        let (clauses, cost) = (self.rule_clauses(&operator.clauses), self.cost(operator.cost.as_ref()));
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
        let values = self.each(&alternative.parts, |checker, part| checker.part(part, state));
        let cost = self.cost(alternative.cost.as_ref());
        let (answers, yields) = self.answers(alternative)?;
        let parts =
            values?.into_iter().zip(answers).map(|((value, arity), answer)| Part { value, arity, answer }).collect();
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
        let (value, state) = (self.expr(&part.value)?, state.clone()?);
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

    pub(super) fn cost(&mut self, cost: Option<&ast::Expr>) -> Checking<Option<Expr>> {
        let Some(cost) = cost else { return Ok(None) };
        let cost = self.number(cost)?;
        let message = match cost.kind {
            ExprKind::Int(..0) | ExprKind::Float(..0.0) => "a cost cannot be negative",
            ExprKind::Float(f64::INFINITY) => "a cost cannot be infinite",
            _ => return Ok(Some(cost)),
        };
        self.fail(
            Diagnostic::error("bad-cost", message)
                .at(cost.span)
                .help("a cost is 0 or more; a move that cannot be made is left out"),
        )
    }

    /// The names after `as`, and the `yields` that may use them.
    pub(super) fn answers(&mut self, alternative: &ast::Alternative) -> Checking<(Vec<Option<LocalId>>, Option<Expr>)> {
        let names = self.each(&alternative.parts, |checker, part| {
            let Some(name) = &part.answer else { return Ok(None) };
            let ty = match (checker.scope.guess(Guess::Answer).cloned(), part.each) {
                (Some(ty), each) => Ok(if each.is_some() { Type::list(ty) } else { ty }),
                // A later `yields` may tell the type.
                (None, each) if checker.scope.retry() => each.map(|_| Type::list(unknown())).ok_or(Reported),
                (None, _) if checker.has_errors() => Err(Reported),
                (None, _) => checker.fail(
                    Diagnostic::error("no-answer", format!("nothing gives `{}` an answer", name.text))
                        .at(name.span)
                        .help("answers start at the goals: add `yields` and a value to a `goal` or `terminal`"),
                ),
            };
            let local = checker.bind_new(&name.text, ty, name.span)?;
            checker.await_use(&name.text);
            Ok(Some(local))
        });
        let yields = alternative.yields.as_ref().map(|answer| self.answer(answer)).transpose();
        Ok((names?, yields?))
    }

    pub(super) fn answer(&mut self, answer: &ast::Expr) -> Checking<Expr> {
        let answer = self.expr(answer)?;
        let own = self.limit_size(self.erase(&answer.ty), answer.span)?;
        let ty = self.scope.widen(Guess::Answer, &own);
        self.coerce(answer, &ty).map_err(|_| self.amend(|error| error.help("all the answers in a file have one type")))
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

    pub(super) fn measure_value(&mut self, keyword: Keyword, value: Expr) -> Checking<Expr> {
        if keyword == Keyword::Show { self.coerce(value, &Type::Str) } else { self.numeric(value) }
    }
}

impl Keyed<'_, ast::Measure> {
    pub fn context(&self, kind: Kind) -> Context {
        let is_score = kind == Kind::Game && matches!(self.keyword, Keyword::Payoff | Keyword::Heuristic);
        if is_score { Context::Position } else { Context::State }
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

pub fn missing_state(message: &str, span: Span) -> Diagnostic {
    Diagnostic::error("missing-state", message)
        .at(span)
        .help("say what a state is, as in `state 0..9`, `state (int, int)` or `state { x: 0..4, y: 0..3 }`")
}
