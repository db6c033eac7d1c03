//! Dijkstra's algorithm, backwards through a projection. The states at one distance are shared among threads.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::distances::least_costs;
use super::projection::Projection;
use super::surcharges::Surcharges;
use crate::effort::Effort;
use crate::limits::Limit;
use crate::search::derived::Threads;
use crate::search::derived::monotone_queue::MonotoneQueue;
use crate::search::derived::whole_costs::WholeCosts;
use crate::search::store::prefetch;

pub struct Dijkstra<'a> {
    pub projection: &'a Projection,
    /// That of each label.
    pub costs: &'a [u32],
    pub surcharges: &'a Surcharges,
    /// The distances, which are infinite at first.
    pub values: &'a [AtomicU32],
    pub threads: Threads,
}

/// Some states at one distance.
#[derive(Clone, Copy)]
struct Bucket<'a> {
    states: &'a [u32],
    distance: u32,
    /// A state that is nearer than this has its final distance, whatever the other threads are doing.
    settled_below: u32,
}

impl Dijkstra<'_> {
    /// So many states are worth a thread. The tests' tables are tiny.
    const CHUNK: usize = if cfg!(test) { 4 } else { 1 << 12 };

    /// Finds the distances, and gives for each label a cost that is enough to keep them. Neither those, nor the work that is
    /// counted, depend on the number of threads.
    pub fn run(&self, goals: &[u32], effort: &mut Effort) -> Result<Vec<i64>, Limit> {
        let least_cost = self.costs.iter().min().map_or(0, |&cost| cost.min(1));
        let mut saturated = least_costs(self.projection);
        let mut queue = MonotoneQueue::default();
        for &goal in goals {
            self.values[goal as usize].store(0, Relaxed);
            queue.push(0, goal);
        }
        let mut states = Vec::new();
        let mut marks = FixedBitSet::new();
        while let Some(distance) = queue.pop_all(&mut states) {
            self.sort(&mut states, &mut marks);
            states.retain(|&state| self.values[state as usize].load(Relaxed) == distance);
            effort.spend(states.len() * queue.work(distance))?;
            let bucket = Bucket { states: &states, distance, settled_below: distance + least_cost };
            if states.len() < 4 * Self::CHUNK || self.values.len() < 64 * Self::CHUNK {
                self.relax::<false>(bucket, &mut saturated, effort, |key, state| queue.push(key, state))?;
            } else {
                self.relax_in_chunks(bucket, &mut saturated, &mut queue, effort)?;
            }
        }
        Ok(saturated)
    }

    /// In order of rank, neighbours in the list have their predecessors in the same lines of the cache.
    fn sort(&self, states: &mut Vec<u32>, marks: &mut FixedBitSet) {
        const SPARSEST: usize = 512;
        match self.values.len() {
            size if size < 64 * Self::CHUNK => {}
            size if size > SPARSEST * states.len() => states.sort_unstable(),
            size => {
                marks.grow(size);
                states.drain(..).for_each(|state| marks.insert(state as usize));
                states.extend(marks.ones().map(|state| state as u32));
                marks.clear();
            }
        }
    }

    fn relax_in_chunks(
        &self,
        bucket: Bucket,
        saturated: &mut [i64],
        queue: &mut MonotoneQueue,
        effort: &mut Effort,
    ) -> Result<(), Limit> {
        const MOST_CHUNKS: usize = 128;
        let chunks = bucket.states.chunks(Self::CHUNK.max(bucket.states.len() / MOST_CHUNKS)).collect_vec();
        let results = self.threads.map(chunks, effort, |states, effort| {
            let mut own = saturated.to_vec();
            let mut reached = Vec::with_capacity(states.len());
            let (chunk, push) = (Bucket { states, ..bucket }, |key, state| reached.push((key, state)));
            match self.threads.are_several() {
                true => self.relax::<true>(chunk, &mut own, effort, push)?,
                false => self.relax::<false>(chunk, &mut own, effort, push)?,
            }
            Ok((own, reached))
        })?;
        for (own, reached) in results {
            saturated.iter_mut().zip(own).for_each(|(cost, own)| *cost = own.max(*cost));
            reached.into_iter().for_each(|(key, state)| queue.push(key, state));
        }
        Ok(())
    }

    /// Gives `push` each predecessor whose distance has fallen, with that distance.
    fn relax<const IS_SHARED: bool>(
        &self,
        Bucket { states, distance, settled_below }: Bucket,
        saturated: &mut [i64],
        effort: &mut Effort,
        mut push: impl FnMut(u32, u32),
    ) -> Result<(), Limit> {
        const AHEAD: usize = 8;
        let Self { projection, costs, surcharges, values, .. } = *self;
        for (position, &state) in states.iter().enumerate() {
            states.get(position + AHEAD).inspect(|&&later| prefetch(values, later as usize));
            let work = projection.for_each_predecessor(
                state,
                #[inline(always)]
                |predecessor, label| {
                    let surcharge = surcharges.of(label, predecessor);
                    let through = (distance + costs[label as usize] + surcharge).min(WholeCosts::GREATEST_SUM);
                    let value = &values[predecessor as usize];
                    let known = value.load(Relaxed);
                    if through < known && (!IS_SHARED || through < value.fetch_min(through, Relaxed)) {
                        if !IS_SHARED {
                            value.store(through, Relaxed);
                        }
                        push(through, predecessor);
                    }
                    let most = std::hint::select_unpredictable(known < settled_below, known, through);
                    let needed = &mut saturated[label as usize];
                    *needed = (i64::from(most) - i64::from(distance + surcharge)).max(*needed);
                },
            );
            effort.spend(surcharges.slowdown() * work)?;
        }
        Ok(())
    }
}
