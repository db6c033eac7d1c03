//! Joins variables that are only ever set together, and to constants, such as the two coordinates of the latest stop.
//! Few of their combinations occur, and whatever reads them all becomes a table.

use std::collections::BTreeMap;

use foldhash::HashMap;
use itertools::Itertools;

use super::execute::Executor;
use super::moves::{Case, SymbolicTask};
use super::state::LARGEST_DOMAIN;
use super::terms::{Term, Terms};
use crate::limits::{Limit, deeper};
use crate::task::{Condition, Feature, Task, ValueSet, Variable, VariableId};

struct Tuple {
    members: Vec<VariableId>,
    /// The combinations that can occur, in ascending order. Their positions are the values of the new variable.
    values: Vec<Vec<u32>>,
}

/// Puts one tuple's variable in the place of its members.
struct Substitution<'t> {
    tuple: &'t Tuple,
    variable: VariableId,
    done: HashMap<Term, Term>,
}

pub fn join(executor: &mut Executor, symbolic: &mut SymbolicTask, task: &mut Task) -> Result<(), Limit> {
    executor.spend(symbolic.cases().map(|case| 30 * case.made.changes.len()).sum())?;
    for tuple in find(symbolic, task) {
        let size = tuple.values.len() as u32;
        let (variable, _) = executor.terms.add_variable(size, (0..size).collect());
        let mut substitution = Substitution { tuple: &tuple, variable, done: HashMap::default() };
        symbolic.goal = substitution.term(&mut executor.terms, symbolic.goal);
        for (_, cases) in &mut symbolic.rules {
            cases.retain_mut(|case| substitution.case(&mut executor.terms, case));
        }
        tuple.add_variable(task);
        executor.spend(100 * symbolic.cases().count())?;
    }
    Ok(())
}

fn find(symbolic: &SymbolicTask, task: &Task) -> Vec<Tuple> {
    // For each variable, the cases that set it, with its new value.
    let mut settings = BTreeMap::<VariableId, Vec<(usize, Option<u32>)>>::new();
    for (position, case) in symbolic.cases().enumerate() {
        for &(variable, new) in &case.made.changes {
            settings.entry(variable).or_default().push((position, new.constant().map(|value| value as u32)));
        }
    }
    settings.retain(|&variable, own| task[variable].size > 2 && own.iter().all(|(_, value)| value.is_some()));
    let groups =
        settings.keys().copied().into_group_map_by(|it| settings[it].iter().map(|&(case, _)| case).collect_vec());
    let tuple = |members: Vec<VariableId>| {
        let set = |at: usize| members.iter().filter_map(|member| settings[member][at].1).collect();
        let start = members.iter().map(|&member| task.value(&task.start, member)).collect();
        let values = (0..settings[&members[0]].len()).map(set).chain([start]).sorted().dedup().collect();
        Tuple { members, values }
    };
    groups.into_values().sorted().map(tuple).filter(|tuple| tuple.is_worth_joining(task)).collect()
}

impl Tuple {
    fn is_worth_joining(&self, task: &Task) -> bool {
        /// Fewer are cheap to tell apart, and patterns may do better with only one of the members.
        const FEWEST_COMBINATIONS: usize = if cfg!(test) { 4 } else { 100 };
        let distinct = (0..self.members.len()).map(|at| self.values.iter().map(|value| value[at]).unique().count());
        // A variable on its own gains if most of its range is never used.
        let combinations = match self.members[..] {
            [only] => task[only].size as usize,
            _ => distinct.fold(1, usize::saturating_mul),
        };
        combinations >= FEWEST_COMBINATIONS.max(2 * self.values.len()) && self.values.len() as u128 <= LARGEST_DOMAIN
    }

    fn add_variable(&self, task: &mut Task) {
        let mut features = task.present_features();
        features.push(Feature::Tuple(self.members.iter().map(|&it| task[it].field).collect(), self.values.clone()));
        task.variables.push(Variable::unplaced(self.values.len() as u32));
        for member in &self.members {
            features[member.index()] = Feature::ZERO;
            task.variables[member.index()].size = 1;
        }
        task.repack(features);
    }

    fn position_of(&self, variable: VariableId) -> Option<usize> {
        self.members.iter().position(|&member| member == variable)
    }
}

impl Substitution<'_> {
    /// Says whether the case can still occur.
    fn case(&mut self, terms: &mut Terms, Case { conditions, made }: &mut Case) -> bool {
        let Tuple { values, .. } = self.tuple;
        let tested = conditions.extract_if(.., |it| self.tuple.position_of(it.variable).is_some()).collect_vec();
        let meets = |value: &Vec<u32>| {
            tested.iter().all(|it| self.tuple.position_of(it.variable).is_some_and(|at| it.values.contains(value[at])))
        };
        let allowed: ValueSet = values.iter().positions(meets).map(|it| it as u32).collect();
        conditions.extend((!tested.is_empty()).then(|| Condition { variable: self.variable, values: allowed.clone() }));
        let set = made.changes.extract_if(.., |(it, _)| self.tuple.position_of(*it).is_some()).sorted_by_key(|it| it.0);
        let new = set.filter_map(|(_, new)| new.constant().map(|value| value as u32)).collect_vec();
        let changes = made.changes.iter_mut().map(|(_, new)| new);
        made.tests.iter_mut().chain([&mut made.cost]).chain(changes).for_each(|term| *term = self.term(terms, *term));
        made.changes.extend(values.binary_search(&new).ok().map(|value| (self.variable, Term::Constant(value as i64))));
        !allowed.is_empty()
    }

    fn term(&mut self, terms: &mut Terms, term: Term) -> Term {
        if let Some(&done) = self.done.get(&term) {
            return done;
        }
        let result = match terms.as_table(term).and_then(|(it, entries)| Some((self.tuple.position_of(it)?, entries))) {
            Some((at, entries)) => {
                terms.table(self.variable, self.tuple.values.iter().map(|value| entries[value[at] as usize]).collect())
            }
            None => deeper(|| terms.with_operands(term, |terms, operand| self.term(terms, operand))),
        };
        self.done.insert(term, result);
        result
    }
}
