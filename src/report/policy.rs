//! A policy as a table.

use itertools::Itertools;

use super::{Amount, Table};
use crate::locale::{Language, say};
use crate::search::{Described, Move, Policy, PolicyNode, chance_text};
use crate::text::abridged;

const MOST_OUTCOMES: usize = 8;

impl Policy<Described, Move> {
    /// A row for each state in which there is a move to make.
    pub(crate) fn table(&self, language: Language) -> Table {
        let rows = self.nodes.iter().filter_map(|node| {
            let name = node.decision.as_ref()?.by.name();
            Some([node.state.drawing(), name, self.outcomes(node), Amount::from(node.expected).to_string()])
        });
        Table::new(say!(language, ["State", "Move", "Outcomes", "Expected cost"]), rows)
    }

    /// A move without a label goes by its outcomes.
    pub(crate) fn move_name(&self, node: &PolicyNode<Described, Move>) -> String {
        let name = node.decision.as_ref().map(|decision| decision.by.name());
        name.filter(|name| !name.is_empty()).unwrap_or_else(|| self.outcomes(node))
    }

    fn outcomes(&self, node: &PolicyNode<Described, Move>) -> String {
        let outcome = |(&child, &chance): (&usize, &f64)| match self.nodes[child].state.name() {
            name if chance == 1.0 => name,
            name => format!("{name} ({})", chance_text(chance)),
        };
        let outcomes = node.decision.iter().flat_map(|decision| &decision.children).zip(&node.chances);
        abridged(outcomes.map(outcome).collect_vec().into_iter(), MOST_OUTCOMES)
    }
}
