//! Runs a join by backtracking over its steps.

use std::ops::Range;

use itertools::Either;

use super::relation::IndexId;
use super::{Database, Row, Tuples};
use crate::limits::{Limit, Watch, deeper};
use crate::pddl::lifted::{Atom, LiftedTask, ObjectId, Term, Tuple, Variable};

pub struct Join<'a> {
    pub(super) steps: Vec<Step<'a>>,
    /// After this many steps the outputs have values, and one way to finish is enough.
    pub(super) deciding_steps: usize,
    pub(super) outputs: Vec<Variable>,
}

/// A `position` is that of the atom in the query.
pub(super) enum Step<'a> {
    Scan {
        position: usize,
        atom: &'a Atom,
        index: Option<IndexId>,
        columns: Vec<(usize, Column)>,
    },
    /// Tries each object of the variable's type.
    Enumerate(Variable),
    Present {
        position: usize,
        atom: &'a Atom,
    },
    Absent(&'a Atom),
}

#[derive(Clone, Copy)]
pub(super) enum Column {
    Bind(Variable),
    Compare(Term),
}

/// Restricts no atom.
pub const ALL_ROWS: &[Range<Row>] = &[];

/// The later stages take more than this for each instance of an action. Asking for it early stops a hopeless grounding
/// long before it has filled the memory.
const BYTES_PER_INSTANCE: usize = 500;
const INSTANCES_BETWEEN_CHECKS: Row = 1 << 16;
/// Rows are numbered with 32 bits, whatever the memory limit is.
const MOST_INSTANCES: Row = 1 << 28;

/// What joins run on, and the values that they have found for their outputs.
pub struct Matches<'a> {
    pub task: &'a LiftedTask,
    pub database: &'a Database,
    pub watch: &'a Watch,
    pub binding: &'a mut [ObjectId],
    pub found: Tuples,
    /// How many instances were found before these.
    pub earlier: Row,
}

impl Matches<'_> {
    /// `rows` has those that each atom of the query may match.
    pub fn add(&mut self, join: &Join, rows: &[Range<Row>]) -> Result<(), Limit> {
        self.run(join, rows, 0).map(drop)
    }

    /// Whether the steps from `first` on can be finished.
    fn run(&mut self, join: &Join, rows: &[Range<Row>], first: usize) -> Result<bool, Limit> {
        let database = self.database;
        let allowed = |position: usize| rows.get(position).cloned().unwrap_or(0..Row::MAX);
        for (depth, step) in join.steps.iter().enumerate().skip(first) {
            let passes = match step {
                Step::Absent(atom) => database.find(atom, self.binding).is_none(),
                Step::Present { position, atom } => {
                    database.find(atom, self.binding).is_some_and(|row| allowed(*position).contains(&row))
                }
                Step::Enumerate(variable) => {
                    let objects = self.task.types[variable.ty.0].members.ones();
                    return self.branch(join, rows, depth, objects, |matches, object| {
                        matches.binding[variable.slot] = ObjectId(object as u32);
                        true
                    });
                }
                Step::Scan { position, atom, index, columns } => {
                    let relation = &database[atom.predicate];
                    let Range { start, end } = allowed(*position);
                    let scanned = match index {
                        Some(index) => Either::Left(relation.look_up(*index, atom, self.binding).iter().copied()),
                        None => Either::Right(start..relation.tuples().len()),
                    };
                    let tuples = scanned.take_while(|&row| row < end).map(|row| relation.tuples().get(row));
                    return self.branch(join, rows, depth, tuples, |matches, tuple| matches.unify(columns, tuple));
                }
            };
            if !passes {
                return Ok(false);
            }
        }
        self.record(&join.outputs).map(|()| true)
    }

    /// Goes on to the next step with each option that `bind` accepts.
    fn branch<T>(
        &mut self,
        join: &Join,
        rows: &[Range<Row>],
        depth: usize,
        options: impl Iterator<Item = T>,
        bind: impl Fn(&mut Self, T) -> bool,
    ) -> Result<bool, Limit> {
        self.watch.poll()?;
        deeper(|| {
            for option in options {
                if bind(self, option) && self.run(join, rows, depth + 1)? && depth >= join.deciding_steps {
                    return Ok(true);
                }
            }
            Ok(false)
        })
    }

    #[inline]
    fn unify(&mut self, columns: &[(usize, Column)], tuple: &[ObjectId]) -> bool {
        columns.iter().all(|&(column, action)| match action {
            Column::Compare(term) => term.value(self.binding) == tuple[column],
            Column::Bind(variable) => {
                self.binding[variable.slot] = tuple[column];
                self.task.is_of_type(tuple[column], variable.ty)
            }
        })
    }

    fn record(&mut self, outputs: &[Variable]) -> Result<(), Limit> {
        let count =
            self.earlier + self.found.insert(&outputs.iter().map(|it| self.binding[it.slot]).collect::<Tuple>()) + 1;
        match count {
            MOST_INSTANCES.. => Err(Limit::Memory),
            _ if count.is_multiple_of(INSTANCES_BETWEEN_CHECKS) => {
                self.watch.reserve(count as usize * BYTES_PER_INSTANCE)
            }
            _ => Ok(()),
        }
    }
}
