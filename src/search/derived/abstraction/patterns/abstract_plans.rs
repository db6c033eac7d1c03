//! A cheapest plan from each state of a projection.
//!
//! This is Dijkstra's algorithm again, apart from that of `Distances`. That one is the inner loop of building tables:
//! it keeps no steps, and takes all the states of one distance together, which would choose other plans among equals.

use crate::effort::Effort;
use crate::limits::Limit;
use crate::search::derived::abstraction::distances::INFINITE;
use crate::search::derived::abstraction::projection::Projection;
use crate::search::derived::monotone_queue::MonotoneQueue;
use crate::search::derived::whole_costs::WholeCosts;

/// For each state, its first step: a label and the state that it leads to. Goals and dead ends have none.
pub struct AbstractPlans(Vec<Option<(u32, u32)>>);

impl AbstractPlans {
    pub fn new(projection: &Projection, costs: &[u32], effort: &mut Effort) -> Result<Self, Limit> {
        effort.spend(500 + 2 * projection.pattern.size)?;
        let mut distances = vec![INFINITE; projection.pattern.size];
        let mut steps = vec![None; projection.pattern.size];
        let mut queue = MonotoneQueue::default();
        projection.goals.iter().for_each(|&goal| distances[goal as usize] = 0);
        projection.goals.iter().for_each(|&goal| queue.push(0, goal));
        while let Some((distance, state)) = queue.pop() {
            if distances[state as usize] < distance {
                continue;
            }
            let work = projection.for_each_predecessor(state, |predecessor, label| {
                // Each step counts a little, so that a plan does not wander where moves are free.
                let through = (distance + 4 * costs[label as usize] + 1).min(WholeCosts::GREATEST_SUM);
                if through < distances[predecessor as usize] {
                    distances[predecessor as usize] = through;
                    steps[predecessor as usize] = Some((label, state));
                    queue.push(through, predecessor);
                }
            });
            effort.spend(work + queue.work(distance))?;
        }
        Ok(Self(steps))
    }

    pub fn from(&self, state: u32) -> impl Iterator<Item = (u32, u32)> {
        std::iter::successors(self.0[state as usize], |&(_, next)| self.0[next as usize])
    }
}
