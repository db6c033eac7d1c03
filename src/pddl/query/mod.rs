//! Finds the bindings under which a formula may hold in a set of atoms, as a database answers a query.
//!
//! A formula is relaxed to a union of conjunctive queries, and each of those is an indexed nested-loop join.

mod candidates;
mod conjunctive;
mod join;
mod order;
mod relation;
mod tuples;

pub use candidates::Candidates;
pub use conjunctive::{ConjunctiveQuery, relax};
pub use join::{ALL_ROWS, Join, Matches};
pub use order::JoinPlanner;
pub use relation::Database;
pub use tuples::{Row, Tuples};
