//! Splits a move into cases (Shannon expansion), until each of its tests reads one variable, and so does each effect.

use itertools::Itertools;

use super::cost_terms::AdditiveCost;
use super::execute::{Executor, Flow, Stop};
use super::precision::Precision;
use super::state::Changes;
use super::terms::{Junction, Split, Term, float_bits};
use crate::effort::Effort;
use crate::limits::deeper;
use crate::task::{Condition, CostTerm};

/// A move in terms of the state before it.
#[derive(Clone)]
pub struct Move {
    pub tests: Vec<Term>,
    pub changes: Changes,
    pub cost: Term,
}

/// The most variables in a term that counts as small.
pub const FEW_VARIABLES: usize = 3;

pub struct Splitter<'e, 'a> {
    pub executor: &'e mut Executor<'a>,
    pub precision: Precision,
    /// How many more cases may be looked at.
    pub cases_left: usize,
}

/// Takes a case that needs no more splitting. The domains hold its conditions.
pub type Leaf<'b> = &'b mut dyn FnMut(&mut Executor, &Move) -> Flow<()>;

impl Move {
    /// One that only tests.
    pub fn test(truth: Term) -> Self {
        Self { tests: vec![truth], changes: Vec::new(), cost: Term::FALSE }
    }

    /// One that only has a value to work out, in the place of its cost.
    pub fn value(cost: Term) -> Self {
        Self { tests: Vec::new(), changes: Vec::new(), cost }
    }

    /// Whether its cost is that of a move, rather than any other value.
    fn is_move(&self) -> bool {
        !self.changes.is_empty()
    }

    pub fn tests_and_cost(&self) -> impl Iterator<Item = Term> {
        self.tests.iter().copied().chain([self.cost])
    }
}

pub fn has_few_cases(executor: &mut Executor, whole: &Move, most: usize) -> Flow<bool> {
    Splitter { executor, precision: Precision::Full, cases_left: most }.try_split(whole, &mut |_, _| Ok(()))
}

impl Splitter<'_, '_> {
    pub fn split(&mut self, whole: &Move, leaf: Leaf) -> Flow<()> {
        self.cases_left = self.cases_left.checked_sub(1).ok_or(Effort::EXHAUSTED)?;
        self.executor.spend(200 + 10 * (whole.tests.len() + whole.changes.len()))?;
        let mark = self.executor.terms.mark();
        let result = self.simplified(whole).map_or(Ok(()), |case| {
            let Some(parts) = self.alternatives(&case).or_else(|| self.choose_split(&case).map(Split::conditions))
            else {
                return leaf(self.executor, &case);
            };
            parts.into_iter().try_for_each(|Condition { variable, values }| {
                let mark = self.executor.terms.mark();
                self.executor.terms.restrict(variable, values);
                let result = deeper(|| self.split(&case, leaf));
                self.executor.terms.undo(mark);
                result
            })
        });
        self.executor.terms.undo(mark);
        result
    }

    /// The same, but it says whether the cases were few enough.
    pub fn try_split(&mut self, whole: &Move, leaf: Leaf) -> Flow<bool> {
        match self.split(whole, leaf) {
            Err(Stop::Limit(Effort::EXHAUSTED)) if self.cases_left == 0 => Ok(false),
            other => other.map(|()| true),
        }
    }

    /// Where all that is left to test is that one of several variables has a certain value, each is a case. The cases
    /// overlap, but unlike those of a split they favour no variable, so the task keeps its symmetries.
    fn alternatives(&mut self, case: &Move) -> Option<Vec<Condition>> {
        let terms = &self.executor.terms;
        let parts = terms.parts(Junction::Any, case.tests.iter().copied().exactly_one().ok()?);
        let fact = |&part: &Term| {
            let (variable, entries) = terms.as_table(part)?;
            Condition { variable, values: terms.domain(variable).filter(|value| entries[value as usize] == Some(1)) }
                .fact()
        };
        (parts.len() > 2 && self.precision == Precision::Full).then_some(())?;
        parts.iter().map(|part| fact(part).map(Condition::from)).collect()
    }

    /// Assumes the tests that read one variable, for as long as that leaves more of them. None if the move is impossible.
    fn simplified(&mut self, whole: &Move) -> Option<Move> {
        let terms = &mut self.executor.terms;
        let mut tests = whole.tests.clone();
        loop {
            let mark = terms.mark();
            for test in std::mem::take(&mut tests) {
                let test = terms.simplify(test);
                terms.assume(test, &mut tests).then_some(())?;
            }
            if terms.mark() == mark {
                break;
            }
        }
        let changes = whole.changes.iter().map(|&(variable, term)| (variable, terms.simplify(term))).collect_vec();
        let cost = terms.simplify(whole.cost);
        let fails = cost == Term::Error || changes.iter().any(|&(_, term)| term == Term::Error);
        (!fails).then_some(Move { tests, changes, cost })
    }

    fn choose_split(&mut self, case: &Move) -> Option<Split> {
        let terms = &mut self.executor.terms;
        let mut pending = case.tests_and_cost().collect_vec();
        if let Some(cost) = case.is_move().then(|| AdditiveCost::of(terms, case.cost)).flatten() {
            pending.pop();
            // The term of a variable that the move sets, such as the price of changing a tool, belongs to the operator.
            let is_set = |term: &&CostTerm| {
                case.changes.iter().any(|&(it, new)| it == term.variable && new.constant().is_some())
            };
            let set = cost.terms.iter().filter(is_set).exactly_one().ok();
            pending.extend(set.map(|it| terms.table(it.variable, it.table.iter().copied().map(float_bits).collect())));
        } else if let Some(factor) = case.is_move().then(|| AdditiveCost::coefficient(terms, case.cost)).flatten() {
            pending.pop();
            pending.push(factor);
        }
        match self.precision {
            Precision::Full => pending
                .extend(case.changes.iter().map(|&(_, term)| term).filter(|&term| terms.as_table(term).is_none())),
            Precision::SmallTests => pending.retain(|&term| terms.variables(term, FEW_VARIABLES).is_some()),
            Precision::Structure | Precision::None => pending.clear(),
        }
        // An effect that is left as a function of its own variable can be reversed, and seen by a pattern of that alone.
        let written = case.changes.iter().map(|&(variable, _)| variable).filter(|_| case.tests.is_empty());
        terms.choose_split(pending, &written.collect_vec())
    }
}
