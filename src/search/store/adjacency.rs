//! Adjacency lists in compressed sparse row form, mostly for searches that follow edges backwards.

use super::StateId;
use crate::limits::{Limit, Watch};

/// A list of numbers for each state, all in one vector.
#[derive(Debug)]
pub struct AdjacencyLists {
    starts: Vec<usize>,
    members: Vec<u32>,
}

impl AdjacencyLists {
    /// `pairs` is called twice, and gives each state with a member of its group.
    pub fn new<I>(states: usize, watch: &Watch, pairs: impl Fn() -> I) -> Result<Self, Limit>
    where
        I: Iterator<Item = (StateId, u32)>,
    {
        let mut starts = vec![0; states + 2];
        pairs().for_each(|(state, _)| starts[state.index() + 2] += 1);
        (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        watch.reserve(starts[states + 1] * size_of::<u32>())?;
        let mut members = vec![0; starts[states + 1]];
        pairs().try_for_each(|(state, member)| {
            let next = &mut starts[state.index() + 1];
            members[*next] = member;
            *next += 1;
            watch.poll()
        })?;
        Ok(Self { starts, members })
    }

    #[inline]
    pub fn of(&self, state: StateId) -> &[u32] {
        &self.members[self.starts[state.index()]..self.starts[state.index() + 1]]
    }
}
