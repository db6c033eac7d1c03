//! Reads PDDL, and translates it to a [`Task`](crate::task::Task).
//!
//! The method is that of Helmert, "Concise finite-domain representations for PDDL planning tasks" (2009).
//!
//! | Stage | Gives |
//! |---|---|
//! | `syntax` | Nested lists of words |
//! | `check` | A `lifted` task, whose names are resolved, or every mistake |
//! | `ground` | Actions without variables, found by the joins of `query` |
//! | `mutex` | Groups of atoms of which at most one is true |
//! | `encode` | A `draft` over variables with finite domains |
//! | `simplify` | The same draft without what is unreachable or irrelevant |
//! | `translation` | The task, with its `packing` into words and the names of its facts and operators |
//!
//! `problem` presents a translation to a search. `plan` checks a plan against the lifted task.

mod check;
mod draft;
mod encode;
mod files;
mod ground;
mod lifted;
mod mutex;
mod packing;
mod plan;
mod problem;
mod query;
mod simplify;
mod size;
mod syntax;
mod translation;

pub use check::Checked;
pub use files::{domain_names, read};
pub use plan::{INVALID, validate};
pub use problem::PlanningProblem;
pub use translation::Translation;
