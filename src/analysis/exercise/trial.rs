//! A search of a problem that may become an exercise.

use crate::limits::Watch;
use crate::model::Model;
use crate::search::{self, Action, Cost, Event, Options, Outcome, Solution, Step};

pub struct Trial {
    pub outcome: Outcome,
    pub events: Vec<Event>,
}

/// An exercise should not open with a warning.
pub fn checked(text: &str) -> Option<Model> {
    Some(text.parse::<Model>().expect("an exercise is written without mistakes")).filter(|it| it.warnings().is_empty())
}

impl Trial {
    /// `None` if there is no solution.
    pub fn run(model: &Model, options: &Options) -> Option<Self> {
        let watch = Watch::unlimited();
        let mut events = Vec::new();
        let mut problem = model.trusted_problem(None, &watch).expect("an exercise has no formula that could fail");
        let outcome = search::solve(&mut *problem, options, &watch, Some(&mut events)).expect("the strategy fits");
        (!outcome.solutions.is_empty()).then_some(Self { outcome, events })
    }

    pub fn cost(&self) -> Cost {
        self.outcome.solutions[0].amount().real()
    }

    /// The states of a path, or of a game's best line.
    pub fn path(&self) -> Vec<String> {
        let (Solution::Path(path) | Solution::Play { line: path, .. }) = &self.outcome.solutions[0] else {
            return Vec::new();
        };
        path.states().map(|state| state.name()).collect()
    }

    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.events.iter().filter_map(|event| if let Event::Step(step) = event { Some(&**step) } else { None })
    }

    /// The states in the order of their expansion.
    pub fn order(&self) -> Vec<String> {
        let expanded = self.events.iter().filter_map(|event| match event {
            Event::Step(step) if step.action != Action::Prune => Some(step.node.state.name()),
            Event::Reduce { state, .. } => Some(state.name()),
            _ => None,
        });
        expanded.collect()
    }
}
