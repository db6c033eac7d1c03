//! The columns of a trace table, and their headings.

use crate::locale::{Language, say};

/// The columns, in order. A table has those that its events fill.
#[derive(Clone, Copy)]
pub enum Column {
    Round,
    Step,
    Taken,
    Subproblem,
    Position,
    Stage,
    Current,
    Neighbours,
    Change,
    Chance,
    Gradient,
    Population,
    Parents,
    Crossover,
    Mutation,
    Child,
    Successors,
    K,
    G,
    H,
    F,
    Sorted,
    Frontier,
    Closed,
    Dropped,
    Domains,
    Player,
    Alpha,
    Beta,
    Value,
    Best,
    Bound,
    State,
    Remark,
}

pub const COUNT: usize = Column::Remark as usize + 1;

pub fn headings(language: Language) -> [&'static str; COUNT] {
    say!(
        language,
        [
            "Round",
            "Step",
            "Expand",
            "Subproblem",
            "Position",
            "Stage",
            "Current",
            "Neighbours",
            "Δ",
            "Probability",
            "Gradient",
            "Population",
            "Parents",
            "Crossover",
            "Mutation",
            "Child",
            "Successors",
            "k",
            "g",
            "h",
            "f",
            "Sorted (L1)",
            "Frontier (OPEN)",
            "Closed",
            "Repeats",
            "Domains",
            "Player",
            "α",
            "β",
            "Value",
            "Best",
            "Bound",
            "State",
            "Remark",
        ]
    )
}
