//! Gives a sum over many variables, such as a load or the time used so far, a variable of its own. A test or a cost that
//! reads the sum then has a case for each of its values, rather than for each way to reach one.

mod counter;
mod linear;

pub use counter::Counter;
use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use linear::{Linear, Tables};

use super::execute::{Executor, Flow};
use super::goal;
use super::moves::SymbolicTask;
use super::split::{Move, has_few_cases};
use super::terms::{Junction, Node, Op, Term, Terms};
use crate::limits::deeper;

/// A test or a cost with no more cases is split as it is, since patterns then see which variables it reads. The
/// random programs of the tests are too small to reach the real limits.
const MOST_CASES: usize = if cfg!(test) { 8 } else { 600 };
const MOST_GOAL_CASES: usize = if cfg!(test) { 12 } else { goal::MOST_CASES };
const MOST_SUMS: usize = 64;
/// Each multiplies the cases of the moves that change it.
const MOST_COUNTERS: usize = 24;

#[derive(Default)]
struct Survey {
    /// Each sum, and whether it needs a counter.
    sums: Vec<(Tables, bool)>,
    seen: HashSet<Term>,
}

/// The task in terms of the new variables.
pub fn add_counters(executor: &mut Executor, task: &SymbolicTask) -> Flow<(SymbolicTask, Vec<Counter>)> {
    let mut survey = Survey::default();
    for case in task.cases() {
        let parts = case.made.tests.iter().map(|&test| Move::test(test)).chain([Move::value(case.made.cost)]);
        for part in parts {
            survey.add(executor, &part, &|executor| {
                case.assuming(executor, |executor| has_few_cases(executor, &part, MOST_CASES))
            })?;
        }
    }
    // The other conjuncts of the goal keep their variables, from which patterns grow.
    let mut goal = Vec::new();
    for conjunct in executor.terms.parts(Junction::All, task.goal) {
        let part = Move::test(conjunct);
        let is_simple = sums_in(&mut executor.terms, [conjunct], &mut HashSet::default()).is_empty()
            || has_few_cases(executor, &part, MOST_GOAL_CASES)?;
        if !is_simple {
            survey.add(executor, &part, &|_| Ok(false))?;
        }
        goal.push((conjunct, is_simple));
    }
    let needed =
        survey.sums.into_iter().filter(|(tables, is_needed)| *is_needed && can_follow(task, tables)).collect_vec();
    let needed = if needed.len() > MOST_COUNTERS { Vec::new() } else { needed };
    let counters: Vec<_> =
        needed.into_iter().filter_map(|(tables, _)| Counter::new(&mut executor.terms, tables)).collect();
    let mut task = task.clone();
    if !counters.is_empty() {
        let mut rewriter = Rewriter { counters: &counters, done: HashMap::default() };
        task.cases_mut().try_for_each(|case| rewriter.rewrite_move(executor, &mut case.made))?;
        let terms = &mut executor.terms;
        let conjuncts: Vec<_> = goal
            .into_iter()
            .map(|(it, is_simple)| if is_simple { it } else { rewriter.rewritten(terms, it) })
            .collect();
        task.goal = terms.all(conjuncts);
    }
    Ok((task, counters))
}

/// Whether no move changes a sum by an amount that depends on many variables.
fn can_follow(task: &SymbolicTask, sum: &Tables) -> bool {
    const MOST_CHANGED: usize = 4;
    task.cases()
        .all(|case| case.made.changes.iter().filter(|(variable, _)| sum.contains_key(variable)).count() <= MOST_CHANGED)
}

impl Survey {
    /// Notes the sums in a test or a cost. `is_simple` is asked only about one that is new.
    fn add(
        &mut self,
        executor: &mut Executor,
        part: &Move,
        is_simple: &dyn Fn(&mut Executor) -> Flow<bool>,
    ) -> Flow<()> {
        for signs in sums_in(&mut executor.terms, part.tests_and_cost(), &mut self.seen) {
            executor.spend(100 * self.sums.len())?;
            let has_room = self.sums.len() < MOST_SUMS;
            let known = self
                .sums
                .iter_mut()
                .find_map(|(tables, _)| Some((signs.iter().find(|it| it.resembles(tables))?, tables)));
            match known {
                Some((sum, tables)) => tables.extend(sum.tables.clone()),
                None if has_room => self.sums.push((signs[0].tables.clone(), !is_simple(executor)?)),
                None => {}
            }
        }
        Ok(())
    }
}

/// The term and its negation, if it is a sum over many variables.
fn as_sum(terms: &mut Terms, term: Term) -> Option<[Linear; 2]> {
    matches!(terms.node(term), Some(Node::Apply(Op::Add | Op::Subtract, ..))).then_some(())?;
    Some([Linear::of(terms, term, 1)?, Linear::of(terms, term, -1)?])
}

/// The greatest such sums within some terms.
fn sums_in(terms: &mut Terms, roots: impl IntoIterator<Item = Term>, seen: &mut HashSet<Term>) -> Vec<[Linear; 2]> {
    let mut pending: Vec<_> = roots.into_iter().collect();
    let mut sums = Vec::new();
    while let Some(term) = pending.pop() {
        match seen.insert(term).then(|| as_sum(terms, term)) {
            Some(Some(signs)) => sums.push(signs),
            Some(None) => pending.extend(terms.operands(term)),
            None => {}
        }
    }
    sums
}

struct Rewriter<'c> {
    counters: &'c [Counter],
    done: HashMap<Term, Term>,
}

impl Rewriter<'_> {
    fn rewrite_move(&mut self, executor: &mut Executor, made: &mut Move) -> Flow<()> {
        let terms = &mut executor.terms;
        made.tests.iter_mut().chain([&mut made.cost]).for_each(|term| *term = self.rewritten(terms, *term));
        self.counters.iter().for_each(|counter| counter.follow(terms, &mut made.changes));
        Ok(executor.spend(100 * self.counters.len())?)
    }

    fn rewritten(&mut self, terms: &mut Terms, term: Term) -> Term {
        if let Some(&done) = self.done.get(&term) {
            return done;
        }
        let expressed = as_sum(terms, term).and_then(|[sum, negation]| {
            self.counters.iter().find_map(|counter| {
                let by_negation = |terms: &mut Terms| {
                    counter.express(terms, &negation).map(|it| terms.apply(Op::Subtract, Term::FALSE, it))
                };
                counter.express(terms, &sum).or_else(|| by_negation(terms))
            })
        });
        let result = expressed
            .unwrap_or_else(|| deeper(|| terms.with_operands(term, |terms, operand| self.rewritten(terms, operand))));
        self.done.insert(term, result);
        result
    }
}
