//! Builds what `yields` makes of a solution, from the leaves up.

use crate::limits::{Halt, Watch};
use crate::search::{Tree, TreeNode};
use crate::value::Value;

/// `answer` gets a node and the answers of its parts, in order.
pub fn build(
    tree: &Tree,
    watch: &Watch,
    mut answer: impl FnMut(&TreeNode, Vec<Option<Value>>) -> Result<Option<Value>, Halt>,
) -> Result<Option<Value>, Halt> {
    let mut uses_left = vec![0_usize; tree.nodes.len()];
    tree.nodes.iter().flat_map(children).for_each(|&child| uses_left[child] += 1);
    let mut answers: Vec<Option<Value>> = vec![None; tree.nodes.len()];
    for (at, node) in tree.nodes.iter().enumerate().rev() {
        watch.poll()?;
        // Answers often grow on the way up, so each is dropped at its last use.
        let take = |&child: &usize| {
            uses_left[child] -= 1;
            if uses_left[child] == 0 { answers[child].take() } else { answers[child].clone() }
        };
        answers[at] = answer(node, children(node).iter().map(take).collect())?;
    }
    Ok(answers.into_iter().next().flatten())
}

/// The answer of a rule with no `yields`: that of its part, if it has just one.
pub fn passed_on(mut parts: Vec<Option<Value>>) -> Option<Value> {
    parts.pop().filter(|_| parts.is_empty())?
}

fn children(node: &TreeNode) -> &[usize] {
    node.reduced.as_ref().map_or(&[], |rule| &rule.children)
}
