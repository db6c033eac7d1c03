//! Runs the goals and the rules on the symbolic state.

use foldhash::HashSet;
use itertools::Itertools;

use super::execute::{Executor, Flow, Stop, Undecided};
use super::precision::{Precision, most_precisely, within};
use super::reachable::assume_reachable;
use super::split::Move;
use super::state::{Changes, Part};
use super::terms::{Junction, Mark, Op, Term};
use super::{MOST_OPERATORS, Translated, too_hard};
use crate::diagnostic::Span;
use crate::effort::{Effort, MILLISECOND, Work};
use crate::ir::{self, Expr, Rule, Type};
use crate::task::Conjunction;

/// A problem as terms over the variables.
#[derive(Clone)]
pub struct SymbolicTask {
    pub goal: Term,
    pub goal_span: Span,
    pub rules: Vec<(Span, Vec<Case>)>,
}

/// A rule with its arguments fixed, in the states that take one way through it.
#[derive(Clone)]
pub struct Case {
    pub conditions: Conjunction,
    pub made: Move,
}

/// A goal that takes more work is followed only for the values that can be reached, which differ from start to start.
const SIMPLE_GOAL: Work = if cfg!(test) { 20_000 } else { 20 * MILLISECOND };

const PRECISIONS: [Precision; 2] = [Precision::Structure, Precision::None];

impl SymbolicTask {
    /// `starts` has the value of each variable at the start.
    pub fn new(executor: &mut Executor, state: &Part, starts: &[u32]) -> Translated<Self> {
        let space = executor.source.space;
        let known = executor.first_unknown;
        let simple_goal = within(executor, SIMPLE_GOAL, |executor| goal(executor, &space.goals))?;
        executor.first_unknown = if simple_goal.is_some() { executor.first_unknown } else { known };
        let goal_span = space.goals.last().map_or(executor.span, |goal| goal.span);
        let invariants =
            most_precisely(executor, &[Precision::None], |executor, _| invariants(executor))?.unwrap_or_default();
        let mut task = Self { goal: Term::TRUE, goal_span, rules: Vec::new() };
        for rule in &space.rules {
            executor.span = rule.span;
            let most = MOST_OPERATORS - task.cases().count();
            let cases =
                most_precisely(executor, &PRECISIONS, |executor, _| cases(executor, rule, state, &invariants, most))?;
            let Some(cases) = cases else { return too_hard(rule.span) };
            task.rules.push((rule.span, cases));
        }
        let goal = match simple_goal {
            None => most_precisely(executor, &PRECISIONS, |executor, _| {
                assume_reachable(executor, &task, starts)?;
                goal(executor, &space.goals)
            })?,
            simple => simple,
        };
        goal.map_or(too_hard(goal_span), |goal| Ok(Ok(Self { goal, ..task })))
    }

    pub fn cases(&self) -> impl Iterator<Item = &Case> {
        self.rules.iter().flat_map(|(_, cases)| cases)
    }

    pub fn cases_mut(&mut self) -> impl Iterator<Item = &mut Case> {
        self.rules.iter_mut().flat_map(|(_, cases)| cases)
    }
}

impl Case {
    /// Runs `body` in the states of this case.
    pub fn assuming<T>(&self, executor: &mut Executor, body: impl FnOnce(&mut Executor) -> Flow<T>) -> Flow<T> {
        executor.tentatively(|executor| {
            executor.spend(30 * self.conditions.len())?;
            self.conditions.iter().for_each(|it| executor.terms.restrict(it.variable, it.values.clone()));
            body(executor)
        })
    }
}

fn goal(executor: &mut Executor, goals: &[ir::Goal]) -> Flow<Term> {
    if goals.is_empty() && executor.objective.is_some() {
        return Ok(Term::TRUE);
    }
    let mut truths = Vec::new();
    for goal in goals {
        executor.span = goal.span;
        truths.push(executor.merged(&|executor| match executor.admits(&goal.clauses) {
            Err(Stop::Unknown) => Ok(executor.unknown_here().term()),
            other => other,
        })?);
    }
    Ok(executor.terms.any(truths))
}

/// The conjuncts of the constraints. They hold in every state, and so need no test until a move changes them.
fn invariants(executor: &mut Executor) -> Flow<HashSet<Term>> {
    let known = executor.first_unknown;
    let conjuncts = conjuncts(executor, &executor.source.space.constraints);
    executor.first_unknown = known;
    let written = conjuncts?;
    let hidden = written.iter().flat_map(|&conjunct| executor.terms.find_conjuncts(conjunct)).collect_vec();
    Ok(written.into_iter().chain(hidden).filter(|&conjunct| executor.terms.is_known(conjunct)).collect())
}

fn cases(
    executor: &mut Executor,
    rule: &Rule,
    state: &Part,
    invariants: &HashSet<Term>,
    most: usize,
) -> Flow<Vec<Case>> {
    let mut cases = Vec::new();
    if executor.undecided == Undecided::Split {
        executor.undecided = Undecided::Branch;
    }
    executor.each_instance(&rule.clauses, &mut |executor, ()| {
        executor.in_cases(&|executor| execute(executor, rule, state, invariants), &mut |executor, made| {
            cases.push(Case { conditions: executor.terms.assumptions(Mark::default()), made });
            if cases.len() > most { Err(Effort::EXHAUSTED.into()) } else { Ok(()) }
        })
    })?;
    Ok(cases)
}

fn execute(executor: &mut Executor, rule: &Rule, state: &Part, invariants: &HashSet<Term>) -> Flow<Move> {
    let mut cost = match &rule.cost {
        Some(cost) if matches!(cost.ty, Type::Float(_)) => executor.term(cost)?,
        whole => {
            let cost = whole.as_ref().map_or(Ok(Term::TRUE), |cost| executor.term(cost))?;
            executor.terms.apply(Op::ToFloat, cost, Term::FALSE)
        }
    };
    match &rule.effect {
        ir::Effect::Statements(body) => _ = executor.run(body)?,
        ir::Effect::Parts { parts, .. } => executor.frame.state = executor.expr(&parts[0].value)?,
    }
    if let Some(objective) = executor.objective {
        let whole = objective.cost(executor);
        cost = executor.terms.apply(Op::ToFloat, whole, Term::FALSE);
    }
    let mut changes = Changes::new();
    state.change(executor, &executor.frame.state.clone(), &mut changes)?;
    let is_changed = |conjunct: &Term| !invariants.contains(conjunct);
    let mut changed =
        conjuncts(executor, &executor.source.space.constraints)?.into_iter().filter(is_changed).collect_vec();
    // The last resort does without this work, so that it still keeps to its budget.
    if executor.undecided != Undecided::LeaveUnknown {
        changed = changed.into_iter().flat_map(|it| executor.terms.find_conjuncts(it)).filter(is_changed).collect();
    }
    changed.into_iter().try_for_each(|conjunct| executor.require(conjunct))?;
    Ok(Move { tests: executor.frame.tests.clone(), changes, cost })
}

/// The conjuncts of some truths about the frame's state.
fn conjuncts(executor: &mut Executor, truths: &[Expr]) -> Flow<Vec<Term>> {
    let truths: Vec<_> = truths.iter().map(|truth| executor.term(truth)).try_collect()?;
    Ok(truths.into_iter().flat_map(|truth| executor.terms.parts(Junction::All, truth)).collect())
}
