//! The strongly connected components of a graph (Tarjan, 1972), without recursion.

use crate::limits::{Limit, Watch};
use crate::search::store::StateId;

/// Each component comes after all those that it leads to. Within one, a state tends to come after its successors.
#[derive(Default)]
pub struct Components {
    members: Vec<StateId>,
    ends: Vec<u32>,
}

const UNSEEN: u32 = 0;
const PLACED: u32 = u32::MAX;

impl Components {
    /// Those that can be reached from the roots, among `count` states.
    pub fn new<'a>(
        count: usize,
        roots: impl Iterator<Item = StateId>,
        successors: impl Fn(StateId) -> &'a [StateId],
        watch: &Watch,
    ) -> Result<Self, Limit> {
        let mut components = Self::default();
        // The number of each state in the order of the visits, lowered to that of the earliest that it can reach.
        let mut lowest = vec![UNSEEN; count];
        let mut visits = 0;
        let mut finished = Vec::new();
        let mut calls = Vec::new();
        for root in roots {
            let mut next = Some(root).filter(|root| lowest[root.index()] == UNSEEN);
            loop {
                if let Some(state) = next {
                    watch.poll()?;
                    visits += 1;
                    lowest[state.index()] = visits;
                    calls.push((state, visits, finished.len(), successors(state).iter()));
                }
                let Some((state, number, first, untried)) = calls.last_mut() else { break };
                next = untried.find(|to| lowest[to.index()] == UNSEEN).copied();
                if next.is_none() {
                    let least = successors(*state).iter().map(|to| lowest[to.index()]).fold(*number, u32::min);
                    lowest[state.index()] = least;
                    finished.push(*state);
                    if least == *number {
                        finished[*first..].iter().for_each(|member| lowest[member.index()] = PLACED);
                        components.members.extend(finished.drain(*first..));
                        components.ends.push(components.members.len() as u32);
                    }
                    calls.pop();
                }
            }
        }
        Ok(components)
    }

    pub fn iter(&self) -> impl Iterator<Item = &[StateId]> {
        let starts = std::iter::once(&0).chain(&self.ends);
        starts.zip(&self.ends).map(|(&start, &end)| &self.members[start as usize..end as usize])
    }
}
