//! Builds what `yields` makes of a solution, from the leaves up.

use std::rc::Rc;

use crate::diagnostic::Diagnostic;
use crate::ir::Local;
use crate::limits::{Halt, Watch};
use crate::search::{Tree, TreeNode};
use crate::value::Value;

/// `yields` gets a node and the answers of its parts, and gives `None` if the node's rule or goal has no `yields`.
pub fn build(
    tree: &Tree,
    watch: &Watch,
    mut yields: impl FnMut(&TreeNode, &[Option<Rc<Value>>]) -> Result<Option<Value>, Halt>,
) -> Result<Option<Value>, Halt> {
    let mut uses_left = vec![0_usize; tree.nodes.len()];
    tree.nodes.iter().flat_map(children).for_each(|&child| uses_left[child] += 1);
    let mut answers: Vec<Option<Rc<Value>>> = vec![None; tree.nodes.len()];
    for (at, node) in tree.nodes.iter().enumerate().rev() {
        watch.poll()?;
        // Answers often grow on the way up, so each is dropped at its last use.
        let take = |&child: &usize| {
            uses_left[child] -= 1;
            if uses_left[child] == 0 { answers[child].take() } else { answers[child].clone() }
        };
        let mut parts: Vec<_> = children(node).iter().map(take).collect();
        answers[at] = match yields(node, &parts)? {
            None if parts.len() == 1 => parts.remove(0),
            own => own.map(Rc::new),
        };
    }
    Ok(answers.into_iter().next().flatten().map(Rc::unwrap_or_clone))
}

/// The answer of a part that is named after `as`.
pub fn of_part(answer: &Option<Rc<Value>>, name: &Local) -> Result<Value, Diagnostic> {
    answer.as_deref().cloned().ok_or_else(|| {
        Diagnostic::error("no-answer", format!("the part called `{}` has no answer in this solution", name.name))
            .at(name.span)
            .help("the goal or the rule that solves it needs a `yields`")
    })
}

fn children(node: &TreeNode) -> &[usize] {
    node.reduced.as_ref().map_or(&[], |rule| &rule.children)
}
