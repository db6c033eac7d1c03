//! Refuses states, moves and solutions that a Rust program has made up, or has taken from another problem.

use super::{Choice, Problem, Reductions, Tree, Word};
use crate::diagnostic::Diagnostic;
use crate::limits::Halt;

#[cold]
pub fn foreign_state() -> Halt {
    refusal("these words are no state of this problem")
}

/// Gives the number of parts that the move has.
pub fn check_move(problem: &mut dyn Problem, state: &[Word], Choice(position): Choice) -> Result<usize, Halt> {
    let mut moves = Reductions::new(problem.facts().width);
    moves.append_from(problem, state)?;
    let parts = moves.iter().nth(position).map(|made| made.states().len());
    parts.ok_or_else(|| refusal("the state has no such move"))
}

pub fn check_tree(problem: &mut dyn Problem, tree: &Tree) -> Result<(), Halt> {
    for (index, node) in tree.nodes.iter().enumerate() {
        problem.is_goal(&node.state)?;
        let Some(rule) = &node.reduced else { continue };
        let are_later = rule.children.iter().all(|child| (index + 1..tree.nodes.len()).contains(child));
        if check_move(problem, &node.state, rule.by)? != rule.children.len() || !are_later {
            return Err(refusal("a node of the tree does not have the children that its rule makes"));
        }
    }
    Ok(())
}

fn refusal(message: &str) -> Halt {
    Diagnostic::error("foreign-state", message)
        .help("a problem takes only the states and moves that it has made")
        .into()
}
