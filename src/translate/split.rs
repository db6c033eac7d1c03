//! Splits a move into cases (Shannon expansion), until each of its tests reads one variable, and so does each effect.

use itertools::Itertools;

use super::execute::{Executor, Flow};
use super::state::Changes;
use super::terms::{Split, Term};
use crate::effort::Effort;
use crate::limits::deeper;

/// A move in terms of the state before it.
#[derive(Clone)]
pub struct Move {
    pub tests: Vec<Term>,
    pub changes: Changes,
    pub cost: Term,
}

/// How far a move is split. Each is tried in turn, until one keeps to the budget.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    /// Everything is split.
    Full,
    /// Tests and costs that read few variables are split. An effect gets conditions of its own instead.
    SmallTests,
    /// Only indices and loops are split.
    Structure,
    /// Nothing is split.
    None,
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

impl Precision {
    pub const DESCENDING: [Self; 4] = [Self::Full, Self::SmallTests, Self::Structure, Self::None];
}

impl Move {
    /// One that only tests.
    pub fn test(truth: Term) -> Self {
        Self { tests: vec![truth], changes: Vec::new(), cost: Term::FALSE }
    }
}

impl Splitter<'_, '_> {
    pub fn split(&mut self, whole: &Move, leaf: Leaf) -> Flow<()> {
        self.cases_left = self.cases_left.checked_sub(1).ok_or(Effort::EXHAUSTED)?;
        self.executor.spend(200 + 10 * (whole.tests.len() + whole.changes.len()))?;
        let mark = self.executor.terms.mark();
        let result = self.simplified(whole).map_or(Ok(()), |case| match self.choose_split(&case) {
            None => leaf(self.executor, &case),
            Some(Split { variable, classes }) => classes.into_iter().try_for_each(|class| {
                let mark = self.executor.terms.mark();
                self.executor.terms.restrict(variable, class);
                let result = deeper(|| self.split(&case, leaf));
                self.executor.terms.undo(mark);
                result
            }),
        });
        self.executor.terms.undo(mark);
        result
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
        let mut pending = case.tests.iter().copied().chain([case.cost]).collect_vec();
        match self.precision {
            Precision::Full => pending
                .extend(case.changes.iter().map(|&(_, term)| term).filter(|&term| terms.as_table(term).is_none())),
            Precision::SmallTests => pending.retain(|&term| terms.variables(term, FEW_VARIABLES).is_some()),
            Precision::Structure | Precision::None => pending.clear(),
        }
        terms.choose_split(pending)
    }
}
