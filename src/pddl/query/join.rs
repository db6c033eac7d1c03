//! Runs a join by backtracking over its steps.

use std::ops::Range;

use itertools::Either;

use super::relation::IndexId;
use super::{Database, Row, Tuples};
use crate::diagnostic::{Diagnostic, Span};
use crate::limits::{Halt, Watch, deeper};
use crate::pddl::lifted::{Atom, LiftedTask, ObjectId, Term, Tuple, Variable};
use crate::text::grouped;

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

/// The most instances of one action, rule or quantifier.
const MOST_INSTANCES: Row = 10_000_000;

/// What joins run on, and the values that they have found for their outputs.
pub struct Matches<'a> {
    pub task: &'a LiftedTask,
    pub database: &'a Database,
    pub watch: &'a Watch,
    pub binding: &'a mut [ObjectId],
    pub found: Tuples,
    /// How many instances were found before these.
    pub earlier: Row,
    /// What to blame if there are too many.
    pub span: Span,
}

impl Matches<'_> {
    /// `rows` has those that each atom of the query may match.
    pub fn add(&mut self, join: &Join, rows: &[Range<Row>]) -> Result<(), Halt> {
        self.run(join, rows, 0).map(drop)
    }

    /// Whether the steps from `first` on can be finished.
    fn run(&mut self, join: &Join, rows: &[Range<Row>], first: usize) -> Result<bool, Halt> {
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
    ) -> Result<bool, Halt> {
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

    fn record(&mut self, outputs: &[Variable]) -> Result<(), Halt> {
        self.found.insert(&outputs.iter().map(|output| self.binding[output.slot]).collect::<Tuple>());
        if self.earlier + self.found.len() <= MOST_INSTANCES {
            return Ok(());
        }
        let message = format!("this has more than {} ground instances", grouped(MOST_INSTANCES));
        let error = Diagnostic::error("grounding-too-large", message).at(self.span);
        Err(error.help("give its variables narrower types, or split it into parts with fewer variables").into())
    }
}
