//! Expands a node: generates its successors, and puts those that are not duplicates on the open list.

use super::{NodeId, OnGoal, OpenList, Search};
use crate::limits::Halt;
use crate::search::{Choice, Cost, History, Repeats, Run, Word, lacks};

impl Search<'_> {
    pub(super) fn expand(&mut self, run: &mut Run, id: NodeId, open_list: &mut dyn OpenList) -> Result<(), Halt> {
        run.count_expansion()?;
        let node = self.tree[id];
        let state = self.tree.state(id);
        let is_at_limit = node.depth as usize >= self.config.depth;
        if is_at_limit && self.bound.least_refused.is_finite() {
            return Ok(());
        }
        if self.config.on_goal == OnGoal::IgnoreBackward {
            run.problem.as_reversible().ok_or_else(|| lacks("as_reversible"))?.predecessors(state, &mut self.moves)?;
        } else {
            let history = if self.duplicates.detects_duplicates() { History::START } else { node.history };
            let estimate = self.config.order.is_informed().then_some(node.h);
            run.generator().append_after(history, state, estimate, &mut self.moves, |kept| self.kept.push(kept))?;
        }
        self.set_current_path(id);
        if is_at_limit {
            self.cut_off(id);
            return Ok(());
        }
        self.generate(run, id)?;
        self.children.sort_unstable();
        if run.options.tests_generated() {
            self.add_until_goal(run, open_list)?;
        } else {
            open_list.add(&self.children);
        }
        run.stats.stored = run.stats.stored.max(self.tree.len().max(self.duplicates.len()) as u64);
        Ok(())
    }

    /// A depth limit has cut something off only if a move led on.
    fn cut_off(&mut self, id: NodeId) {
        let leads_on = |state| !self.is_on_path(id, state) && !self.duplicates.holds(state);
        if self.moves.iter().any(|successor| leads_on(successor.state)) {
            self.bound.refuse(self.tree[id].f());
        }
        self.moves.clear();
    }

    fn generate(&mut self, run: &mut Run, id: NodeId) -> Result<(), Halt> {
        let parent = self.tree[id];
        self.duplicates.prefetch(&self.moves);
        for (index, successor) in self.moves.iter().enumerate() {
            let mut child = parent.child(id, index, self.serial, successor);
            if let Some(kept) = self.kept.get(index).filter(|_| !self.duplicates.detects_duplicates()) {
                child.history = kept.history;
            }
            self.serial += 1;
            run.stats.generated += 1;
            if self.is_on_path(id, successor.state)
                || self.ban.is_some_and(|bans| bans(&parent, Choice(index), successor.state))
            {
                continue;
            }
            if child.h == Cost::INFINITY {
                self.bound.met_dead_end = true;
            } else if self.duplicates.admits(&child, self.tree.next_id()?, successor.state)? {
                let child = self.tree.push(child, successor.state)?;
                self.children.push(self.config.order.rank(run, &self.tree, child)?);
            }
        }
        Ok(())
    }

    fn is_on_path(&self, id: NodeId, state: &[Word]) -> bool {
        let node = &self.tree[id];
        match self.duplicates.repeats {
            Repeats::Parent => self.tree.state(node.parent) == state,
            _ => self.ancestors.contains(state),
        }
    }
}
