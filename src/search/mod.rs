//! The strategies. They know problems only through [`Problem`], never the language.

mod admissibility;
pub(crate) mod breadth_first;
pub(crate) mod chance;
pub(crate) mod claims;
mod closure_problem;
mod convention;
pub(crate) mod derived;
mod derived_bound;
pub(crate) mod distributed;
mod event;
pub(crate) mod explicit_graph;
pub(crate) mod foreign;
mod game;
mod heuristic;
pub(crate) mod hypergraph;
mod local_step;
mod optimisation;
mod options;
mod outcome;
pub(crate) mod path;
mod presentation;
mod problem;
mod pruning;
mod reduction;
mod run;
mod scheduler;
mod solution;
mod solve;
pub(crate) mod store;
mod strategy;
mod strong_components;
mod successor_generator;
mod textbook_rules;
mod tolerance;
mod worker_pool;

pub use closure_problem::ClosureProblem;
pub use convention::Convention;
pub use derived::Derivation;
pub use event::{Action, Domain, Event, List, Mark, Node, Nodes, Observer, Step};
pub use heuristic::{Estimated, Estimator, Heuristic};
pub use local_step::{LocalStep, Scored};
pub use optimisation::{Inference, VariableOrder};
pub(crate) use optimisation::{as_optimisation, clash, each_value};
pub use options::{Crossing, Options, Selection, Setting, SolutionCount};
pub use outcome::{Optimal, Outcome, Stats, Status, Unshown};
pub use problem::{
    Assumption, BitField, Chance, Choice, Claims, Classifier, Constraints, Cost, Costs, Described, Dive, Dived, Facts,
    FusedSearch, Game, ItemFields, Lotteries, Lottery, Move, NO_ESTIMATE, Optimisation, Player, Position, Preference,
    Problem, Reducible, Reduction, Reductions, Reversible, Scale, State, StateHeap, StateVariable, StaticEvaluation,
    Successor, Successors, ValueBounds, Word,
};
pub(crate) use problem::{PortableStates, Trust, chance_text, lacks};
pub(crate) use pruning::KeptMove;
pub use pruning::{Candidates, History, PruningMethod};
pub use reduction::as_paths;
pub use run::{Conclusion, Run};
pub(crate) use scheduler::{Progress, Scheduler, SharedScheduler};
pub use solution::{Application, Path, PathStep, Policy, PolicyNode, Solution, Tree, TreeNode};
pub use solve::solve;
pub use strategy::Strategy;
pub(crate) use successor_generator::SuccessorGenerator;
pub use textbook_rules::{AtDepth, Cheaper, Cut, GoalTest, Repeats, Ties};
pub use tolerance::is_cheaper;
pub(crate) use tolerance::{EXACT_BELOW, slack};
pub(crate) use worker_pool::WorkerPool;
