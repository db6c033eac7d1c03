//! Turns a rule into operators, as exactly as its budget allows.

use foldhash::HashSet;
use itertools::Itertools;

use super::execute::{Executor, Flow, Stop};
use super::split::{FEW_VARIABLES, Move, Precision, Splitter};
use super::state::{Changes, Part};
use super::terms::{Junction, Mark, Op, Term};
use super::value::Symbolic;
use crate::effort::Effort;
use crate::ir::{self, Expr, Rule, Type};
use crate::task::{Assignment, Effect, Operator, VariableId};

/// The most cases of one rule with its arguments fixed.
const MOST_CASES: usize = 12_000;

pub struct RuleTranslator<'t> {
    pub state: &'t Part,
    pub constraints: &'t [Expr],
    /// The conjuncts of the constraints, which hold in every state and so need no test until a move changes them.
    pub invariants: &'t HashSet<Term>,
    pub precision: Precision,
    pub most_operators: usize,
}

impl RuleTranslator<'_> {
    pub fn operators(&self, executor: &mut Executor, rule: &Rule) -> Flow<Vec<Operator>> {
        let mut operators = Vec::new();
        executor.each_instance(&rule.clauses, &mut |executor, ()| {
            let mut cases_left = MOST_CASES;
            executor.in_cases(&|executor| self.execute(executor, rule), &mut |executor, made| {
                let mut splitter = Splitter { executor, precision: self.precision, cases_left };
                splitter.split(&made, &mut |executor, case| {
                    operators.extend(operator(executor, case)?);
                    if operators.len() > self.most_operators { Err(Effort::EXHAUSTED.into()) } else { Ok(()) }
                })?;
                cases_left = splitter.cases_left;
                Ok(())
            })
        })?;
        Ok(operators)
    }

    fn execute(&self, executor: &mut Executor, rule: &Rule) -> Flow<Move> {
        let cost = match &rule.cost {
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
        let successor: Symbolic = executor.frame.state.clone();
        let mut changes = Changes::new();
        self.state.change(executor, &successor, &mut changes)?;
        for conjunct in conjuncts(executor, self.constraints)?.into_iter().filter(|it| !self.invariants.contains(it)) {
            executor.require(conjunct)?;
        }
        Ok(Move { tests: executor.frame.tests.clone(), changes, cost })
    }
}

/// The conjuncts of some truths about the frame's state.
pub fn conjuncts(executor: &mut Executor, truths: &[Expr]) -> Flow<Vec<Term>> {
    let truths = truths.iter().map(|truth| executor.term(truth)).collect::<Flow<Vec<_>>>()?;
    Ok(truths.into_iter().flat_map(|truth| executor.terms.parts(Junction::All, truth)).collect())
}

/// The operator of a case, with whatever has not been split relaxed. None if the case is an error, or changes nothing.
fn operator(executor: &mut Executor, case: &Move) -> Flow<Option<Operator>> {
    if !case.tests.is_empty() || case.cost.constant().is_none() {
        executor.unknown_here();
    }
    // The bits of a negative float are negative, and a negative cost is an error.
    let cost = f64::from_bits(executor.terms.bounds(case.cost).low.max(0) as u64);
    let mut effects = Vec::new();
    for &(_, term) in &case.changes {
        if let Some((source, entries)) = executor.terms.as_table(term)
            && !executor.terms.keep(source, &entries, |entry| entry.is_some())
        {
            return Ok(None);
        }
    }
    for &(variable, term) in &case.changes {
        let term = executor.terms.simplify(term);
        add_effects(executor, variable, term, &mut effects)?;
    }
    effects.sort_by_key(|effect| (!effect.conditions.is_empty(), effect.variable));
    let conditions = executor.terms.assumptions(Mark::default());
    executor.spend(100 * (conditions.len() + effects.len()))?;
    let is_possible = cost.is_finite() && case.cost.constant().is_none_or(|bits| bits >= 0);
    Ok((is_possible && !effects.is_empty()).then_some(Operator { conditions, effects, cost }))
}

fn add_effects(executor: &mut Executor, variable: VariableId, term: Term, effects: &mut Vec<Effect>) -> Flow<()> {
    let terms = &executor.terms;
    let assignment = match (term, terms.as_table(term)) {
        (Term::Constant(value), _) if terms.domain(variable).single() == Some(value as u32) => return Ok(()),
        (Term::Constant(value), _) => Assignment::Constant(value as u32),
        (_, Some((source, entries))) => {
            let table = entries.iter().map(|entry| entry.unwrap_or(0) as u32).collect_vec();
            if source == variable && terms.domain(source).iter().all(|value| table[value as usize] == value) {
                return Ok(());
            }
            Assignment::Map { source, table: table.into() }
        }
        _ => match conditional_effects(executor, variable, term)? {
            Some(cases) => {
                effects.extend(cases);
                return Ok(());
            }
            None => {
                executor.unknown_here();
                Assignment::Unknown
            }
        },
    };
    effects.push(Effect { conditions: Vec::new(), variable, assignment });
    Ok(())
}

/// An effect for each case of a term that reads few variables, unless one of the cases is unknown.
fn conditional_effects(executor: &mut Executor, variable: VariableId, term: Term) -> Flow<Option<Vec<Effect>>> {
    const MOST_EFFECTS: usize = 256;
    if executor.terms.variables(term, 2 * FEW_VARIABLES).is_none() {
        return Ok(None);
    }
    let mark = executor.terms.mark();
    let mut effects = Vec::new();
    let mut splitter = Splitter { executor, precision: Precision::Full, cases_left: usize::MAX };
    let result = splitter.split(&Move { tests: Vec::new(), changes: Vec::new(), cost: term }, &mut |executor, case| {
        let value = case.cost.constant().filter(|_| effects.len() < MOST_EFFECTS).ok_or(Stop::Unknown)? as u32;
        if executor.terms.domain(variable).single() != Some(value) {
            effects.push(Effect {
                conditions: executor.terms.assumptions(mark),
                variable,
                assignment: Assignment::Constant(value),
            });
        }
        Ok(())
    });
    match result {
        Err(Stop::Unknown) => Ok(None),
        other => other.map(|()| Some(effects)),
    }
}
