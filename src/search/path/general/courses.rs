//! What the loop does only under the options of some courses.

use super::{NodeId, OpenList, Order, Search};
use crate::limits::Halt;
use crate::search::{Repeats, Run};

impl Search<'_> {
    /// Tests the successors as they are generated. The first goal is taken next, so it does not join the open list,
    /// and nor does any after it.
    #[cold]
    pub(super) fn add_until_goal(&mut self, run: &mut Run, open_list: &mut dyn OpenList) -> Result<(), Halt> {
        let mut generated = self.children.clone();
        // A blind search has no order but that of generation, which is therefore what `--ties` sets.
        if self.config.order != Order::Blind {
            generated.sort_unstable_by_key(|child| child.node);
        }
        let mut earlier = Vec::new();
        for child in generated {
            if run.problem.is_goal(self.tree.state(child.node))? {
                self.generated_goal = Some(child.node);
                break;
            }
            earlier.push(child);
        }
        earlier.sort_unstable();
        open_list.add(&earlier);
        Ok(())
    }

    /// Ends a search whose convention drops no repeats, once its path through named states is so long that it can only be going
    /// round a cycle. Nothing else would end it before the memory did.
    pub(super) fn stop_if_circling(&mut self, run: &mut Run, id: NodeId, open_list: &dyn OpenList) {
        let is_unbounded = self.duplicates.repeats == Repeats::None
            && self.bound.limit.is_infinite()
            && self.config.depth == usize::MAX;
        let Some(states) = run.problem.facts().named_states.filter(|_| is_unbounded) else { return };
        let longest_path = match self.config.order {
            _ if open_list.stacks() => states,
            // Among equal estimates, each step out of a cycle may wait for a whole turn of it.
            Order::Estimate => states.saturating_mul(states),
            _ if run.options.one_pass == Some(true) => states.saturating_mul(states),
            _ => return,
        };
        if self.tree[id].depth as usize >= longest_path {
            self.is_circling = true;
            self.bound.refuse(self.tree[id].f());
            run.notes.push("the search went round a cycle, since repeats are not dropped; try --repeats path".into());
        }
    }
}
