//! The strategies. They know problems only through [`Problem`], never the language.

mod buffers;
mod crew;
mod event;
mod facts;
mod game;
mod optimisation;
mod options;
mod outcome;
mod path;
mod problem;
mod reduction;
mod run;
mod solution;
pub(crate) mod store;
mod strategy;
pub(crate) mod sweep;
mod tolerance;

pub use buffers::{Reduction, Reductions, Successor, Successors};
pub(crate) use crew::Crew;
pub use event::{Action, Event, Mark, Node, Nodes, Observer, Step};
pub use facts::{BitField, Costs, Facts, Gene, ItemFields};
pub(crate) use optimisation::each_value;
pub use options::{Crossing, Options, Repeats, Selection, Setting, SolutionCount, Ties};
pub use outcome::{Optimal, Outcome, Stats, Status};
pub use problem::{Choice, Cost, Described, Dive, Dived, Move, Outlook, Player, Position, Problem, State, Word};
pub use reduction::as_paths;
pub use run::{Conclusion, Run, solve};
pub use solution::{Application, Path, PathStep, Solution, Tree, TreeNode};
pub use strategy::Strategy;
pub use tolerance::is_cheaper;
pub(crate) use tolerance::{EXACT_BELOW, slack};
