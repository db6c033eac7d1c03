//! Takes nodes from the open list, shares them among the expanders, and merges what those find. A batch is a small part
//! of the search so far, so little is expanded in vain. Its size does not depend on the number of threads.
//!
//! Unlike `specialised/astar/divided`, it keeps one open list and one registry, and shares out only the estimates and
//! the moves, which are most of its work.

use itertools::Itertools;

use super::LazyAstar;
use super::expander::{Batch, Expander, Job, Outcome};
use super::search_space::{Node, Status};
use crate::effort::{MILLISECOND, Work};
use crate::limits::Halt;
use crate::search::derived::ResourceDominance;
use crate::search::path::portfolio::engine::Shared;
use crate::search::store::StateId;
use crate::search::{Cost, Successors};

/// The searches of the tests are too small to reach the real sizes.
const GROWTH: u64 = if cfg!(test) { 2 } else { 256 };
const LEAST_SHARE: Work = if cfg!(test) { 500 } else { MILLISECOND / 3 };
const MOST_EXPANDERS: usize = 8;

/// The jobs so far, and their work.
#[derive(Default)]
pub struct JobCosts {
    jobs: u64,
    work: Work,
}

impl JobCosts {
    fn work_of_job(&self) -> Work {
        (self.work / self.jobs.max(1)).max(1)
    }

    fn batch_size(&self) -> usize {
        (self.jobs / GROWTH).min(MOST_EXPANDERS as Work * LEAST_SHARE / self.work_of_job()) as usize + 1
    }
}

impl LazyAstar {
    /// Says whether there was a node that may lead to a better path.
    pub(super) fn step(&mut self, shared: &mut Shared) -> Result<bool, Halt> {
        self.take_jobs(shared)?;
        let jobs = std::mem::take(&mut self.jobs);
        let shares = (jobs.len() as Work * self.job_costs.work_of_job() / LEAST_SHARE) as usize;
        let shares = jobs.chunks(jobs.len().div_ceil(shares.clamp(1, MOST_EXPANDERS)).max(1));
        while self.expanders.len() < shares.len() {
            self.expanders.push(self.expanders[0].fork(&self.space));
        }
        self.expand(shares.clone(), shared)?;
        shares.enumerate().try_for_each(|(expander, jobs)| self.merge(expander, jobs, shared))?;
        self.jobs = jobs;
        Ok(!self.jobs.is_empty())
    }

    fn take_jobs(&mut self, shared: &mut Shared) -> Result<(), Halt> {
        self.jobs.clear();
        let size = self.job_costs.batch_size();
        while self.jobs.len() < size
            && let Some((key, bucket)) = self.open_list.least()
            && shared.would_improve(key.first() / self.weight)
        {
            // The newest comes first: it is deepest, and its tables are still in the cache.
            let id = bucket.pop_back().expect("the least bucket has an item");
            bucket.iter().nth_back(2).or(bucket.front()).inspect(|&&later| self.space.prefetch_node(later));
            // The successors of the earlier jobs may yet have lower keys.
            if self.jobs.is_empty() {
                self.level = self.level.max(key.first());
            }
            let node = self.space.nodes[id.index()];
            shared.effort.spend(20 + self.dominance.as_ref().map_or(0, |_| ResourceDominance::WORK))?;
            if matches!(node.status, Status::Open | Status::Refined) {
                self.space.nodes[id.index()].status = Status::Closed;
                if !self.dominance.as_mut().is_some_and(|it| it.is_dominated(self.space.state(id), node.g)) {
                    self.jobs.push(Job { id, node, level: self.level.max(key.first()) });
                }
            }
        }
        Ok(())
    }

    fn expand(&mut self, shares: std::slice::Chunks<Job>, shared: &mut Shared) -> Result<(), Halt> {
        let batch = Batch { space: &self.space, weight: self.weight, best_cost: shared.best_cost() };
        let began = shared.effort.spent();
        self.job_costs.jobs += shares.clone().map(|jobs| jobs.len() as u64).sum::<u64>();
        match self.expanders.iter_mut().zip(shares).exactly_one() {
            Ok((expander, jobs)) => expander.run(jobs, batch, &mut shared.effort)?,
            Err(several) => {
                let run = |(expander, jobs): (&mut Expander, _), effort: &mut _| Ok(expander.run(jobs, batch, effort));
                shared.threads.map(several.collect(), &mut shared.effort, run)?.into_iter().try_collect()?
            }
        }
        self.job_costs.work += shared.effort.spent() - began;
        Ok(())
    }

    fn merge(&mut self, expander: usize, jobs: &[Job], shared: &mut Shared) -> Result<(), Halt> {
        let children = std::mem::replace(&mut self.expanders[expander].buffers.children, Successors::new(0));
        self.space.expect(children.len())?;
        let mut next = 0;
        for (position, &Job { id, node, .. }) in jobs.iter().enumerate() {
            // A node that has meanwhile been reached more cheaply is on the open list again.
            let is_current = self.space.nodes[id.index()].status == Status::Closed;
            match self.expanders[expander].buffers.outcomes[position] {
                Outcome::PutBack { estimate, status } if is_current => {
                    self.space.nodes[id.index()].status = status;
                    self.enqueue(id, estimate, shared);
                }
                Outcome::PutBack { .. } => {}
                Outcome::Expanded { generated, kept } => {
                    next += kept;
                    if is_current && self.admit(id, node.g)? {
                        shared.count_expansion()?;
                        shared.stats.generated += generated as u64;
                        (next - kept..next).try_for_each(|child| self.add(&children, child, id, shared))?;
                    }
                }
            }
        }
        let work = next * (70 + self.dominance.as_ref().map_or(0, |_| ResourceDominance::WORK));
        self.expanders[expander].buffers.children = children;
        Ok(shared.effort.spend(work)?)
    }

    fn admit(&mut self, id: StateId, g: Cost) -> Result<bool, Halt> {
        Ok(self.dominance.as_mut().map_or(Ok(true), |it| it.admit(self.space.state(id), g))?)
    }

    #[inline]
    fn add(
        &mut self,
        children: &Successors,
        position: usize,
        parent: StateId,
        shared: &mut Shared,
    ) -> Result<(), Halt> {
        const AHEAD: usize = 6;
        if position + AHEAD < children.len() {
            self.space.prefetch_slot(children.get(position + AHEAD).state);
        }
        let child = children.get(position);
        if self.dominance.as_mut().is_some_and(|it| it.is_dominated(child.state, child.cost)) {
            return Ok(());
        }
        let reached = self.space.reach(child.state, Node { g: child.cost, parent, status: Status::Open });
        reached.map_or(Ok(()), |id| self.open(id, child.measure, shared))
    }
}
