//! The lines with which a handout ends.

use itertools::Itertools;

use super::rules::rules_in_force;
use crate::locale::{Language, say};
use crate::search::{Described, Move, Options, Outcome, Path, Solution, Tree};
use crate::text::{abridged, printable};

/// A longer path loses its middle, and a larger tree its last rules.
const MOST_LISTED: usize = 200;

impl Outcome {
    /// What follows the table of a trace: the solution in a line, the verdict with its cost, and the rules that were in
    /// force. `options` are those that the search was given.
    ///
    /// ```
    /// use spacec::{Language, Model, Options};
    ///
    /// let model: Model = "start a; goal c; a -> b; b -> c".parse()?;
    /// let lines = model.solve("bfs")?.closing(&Options::using("bfs"), Language::En);
    /// assert_eq!(lines[0], "Path: a → b → c");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn closing(&self, options: &Options, language: Language) -> Vec<String> {
        let solution = self.solutions.first().map(|best| in_a_line(best, language));
        let rules = say!(language, "Rules: {rules}.", rules = rules_in_force(self, options, language).join("; "));
        let lines = solution.into_iter().chain([self.summary_in(language)]).chain(self.answer_in(language));
        lines.chain([rules]).map(|line| printable(&line).into_owned()).collect()
    }
}

fn in_a_line(solution: &Solution<Described, Move>, language: Language) -> String {
    match solution {
        Solution::Path(path) => say!(language, "Path: {states}", states = states(path)),
        Solution::Play { line, .. } => say!(language, "Best line: {states}", states = states(line)),
        Solution::Tree(tree) => say!(language, "Solution tree: {rules}", rules = rules(tree)),
        Solution::Assignment(state) => say!(language, "Solution: {state}", state = state.name()),
        Solution::Policy(policy) => {
            let moves = policy.nodes.iter().filter(|node| node.decision.is_some()).collect_vec();
            let moves = moves.iter().map(|node| format!("({}: {})", node.state.name(), policy.move_name(node)));
            say!(language, "Policy: {moves}", moves = abridged(moves, MOST_LISTED))
        }
        Solution::Best { state, .. } => say!(language, "Best state: {state}", state = state.name()),
    }
}

fn states(path: &Path<Described, Move>) -> String {
    let count = path.steps.len() + 1;
    let head = path.states().take(if count > MOST_LISTED { MOST_LISTED - 1 } else { count }).map(Described::name);
    let end = path.steps.last().filter(|_| count > MOST_LISTED).map(|last| format!("… → {}", last.state.name()));
    head.chain(end).join(" → ")
}

fn rules(tree: &Tree<Described, Move>) -> String {
    let applied = tree.nodes.iter().filter_map(|node| Some((&node.state, node.reduced.as_ref()?))).collect_vec();
    let rules = applied.iter().map(|(state, rule)| {
        let parts = abridged(rule.children.iter().map(|&child| tree.nodes[child].state.name()), MOST_LISTED);
        let label = rule.by.label.as_ref().map(|_| rule.by.name() + ": ").unwrap_or_default();
        format!("({label}{} → {parts})", state.name())
    });
    if applied.is_empty() { tree.nodes[0].state.name() } else { abridged(rules, MOST_LISTED) }
}
