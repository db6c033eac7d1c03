//! A plan in the format of the planning competitions.

use crate::search::{Outcome, Solution};
use crate::text::printable;

impl Outcome {
    /// The moves of the best path, one on a line, and its cost in a comment. With no path there is only a comment that
    /// says why.
    pub fn plan(&self) -> String {
        let Some(best @ Solution::Path(path)) = self.solutions.first() else {
            return format!("; {}\n", self.summary());
        };
        let moves =
            path.steps.iter().map(|step| format!("{}\n", printable(step.by.label.as_deref().unwrap_or_default())));
        let costs = if path.steps.iter().all(|step| step.cost == 1.0) { "unit" } else { "general" };
        moves.chain([format!("; cost = {} ({costs} cost)\n", best.amount())]).collect()
    }
}
