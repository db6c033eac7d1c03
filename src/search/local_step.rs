//! The steps of a local search, in the detail in which a class works them.

use super::{Cost, Described};

/// A state and the value of the objective there.
#[derive(Clone, Debug)]
pub struct Scored {
    pub state: Described,
    pub value: Cost,
}

/// One step of `hill`, `anneal`, `genetic`, or `gradient` with a fixed step.
#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "an event holds the whole step in a box")]
pub enum LocalStep {
    /// Hill climbing weighs every neighbour, and moves to the one at `chosen`, if any is better.
    Weigh { current: Scored, neighbours: Vec<Scored>, chosen: Option<usize> },
    /// Annealing draws a neighbour, which it takes with some `chance`.
    Propose { current: Scored, neighbour: Scored, temperature: f64, chance: f64, is_accepted: bool },
    /// The members of a generation, the best first.
    Population { generation: u64, members: Vec<Scored> },
    /// Two parents make a child. It begins as the first of them, and goes through the stages that took place.
    Breed {
        parents: [Scored; 2],
        /// How many places of the first parent a one-point crossover kept.
        cut: Option<usize>,
        crossed: Option<Scored>,
        mutated: Option<Scored>,
        /// What is left after polishing.
        child: Scored,
    },
    /// Gradient descent measures the slope of the objective along each float.
    Slope { current: Scored, gradient: Vec<f64> },
}

impl LocalStep {
    /// Every state that it mentions.
    pub(crate) fn states(&self) -> Vec<&Described> {
        let scored: Vec<&Scored> = match self {
            Self::Weigh { current, neighbours, .. } => neighbours.iter().chain([current]).collect(),
            Self::Propose { current, neighbour, .. } => vec![current, neighbour],
            Self::Population { members, .. } => members.iter().collect(),
            Self::Breed { parents, crossed, mutated, child, .. } => {
                parents.iter().chain(crossed).chain(mutated).chain([child]).collect()
            }
            Self::Slope { current, .. } => vec![current],
        };
        scored.into_iter().map(|scored| &scored.state).collect()
    }
}
