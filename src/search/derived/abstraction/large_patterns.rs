//! Makes a few random cost partitions over large patterns, side by side.

use itertools::Itertools;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::cost_partitioning::CostPartition;
use super::database::Collection;
use super::patterns::{Causes, Clusters, Context, Guide, Scopes};
use super::round::Round;
use super::samples::{Samples, Starts, quality};
use crate::effort::{Effort, MILLISECOND, Work};
use crate::limits::Limit;
use crate::search::derived::{Rng, Threads};

#[derive(Clone, Copy)]
pub struct Attempts<'a> {
    pub context: Context<'a>,
    /// What each partition begins as.
    pub base: &'a CostPartition,
    pub round: Round,
    pub threads: Threads,
}

impl Attempts<'_> {
    pub fn of_clusters(
        &self,
        clusters: &mut Clusters,
        starts: Starts,
        rng: &mut Rng,
        effort: &mut Effort,
    ) -> Result<Vec<Collection>, Limit> {
        let Self { context, round: Round { work, largest_pattern: largest, .. }, .. } = *self;
        // A few states from all over would only add noise to what all the abstract states show.
        let samples = if starts == Starts::Many { &Samples::default() } else { context.samples };
        effort.within(4 * work, |effort| clusters.measure(&Context { samples, ..context }, effort))?;
        self.make((0..self.round.attempts).collect(), rng, effort, |attempt, partition, rng, effort| {
            // The other attempts are left as they have grown, since they would all become much the same.
            let members = match attempt {
                0 => clusters.best(&context, largest, work / 100, rng, effort)?,
                _ => clusters.grown(&context, largest, rng, effort)?,
            };
            members.iter().try_for_each(|members| clusters.extend(&context, partition, members, largest, effort))
        })
    }

    /// There is nothing random in these, so one attempt for each division will do.
    pub fn of_scopes(&self, all: &[Scopes], rng: &mut Rng, effort: &mut Effort) -> Result<Vec<Collection>, Limit> {
        self.make(all.iter().collect(), rng, effort, |scopes, partition, _, effort| {
            let patterns = scopes.patterns(self.context.factored, self.round.largest_pattern);
            patterns.into_iter().try_for_each(|factors| self.context.extend(partition, factors, effort))
        })
    }

    /// Shares the attempts among some bases, and keeps the one that does best. The better a base is by itself, the less
    /// it may leave for larger patterns.
    pub fn of_residuals(
        &self,
        bases: &mut Vec<CostPartition>,
        guides: &mut [Guide; 2],
        rng: &mut Rng,
        effort: &mut Effort,
    ) -> Result<Vec<Collection>, Limit> {
        let attempts = self.round.attempts.div_ceil(bases.len());
        let round =
            Round { attempts, work: self.round.work / self.round.attempts as Work * attempts as Work, ..self.round };
        let made: Vec<_> =
            bases.iter().map(|base| Attempts { base, round, ..*self }.of_causes(guides, rng, effort)).try_collect()?;
        let qualities = made.iter().map(|own| own.iter().map(|it| self.quality(it)).fold(0.0, f64::max));
        *bases = qualities.position_max_by(f64::total_cmp).map(|best| bases.swap_remove(best)).into_iter().collect();
        Ok(made.into_iter().flatten().collect())
    }

    fn quality(&self, collection: &Collection) -> f64 {
        quality(&self.context.samples.estimates(|values| collection.estimate(values)))
    }

    /// The guide that does better is put first. The other gets a chance only while there are several attempts.
    pub fn of_causes(
        &self,
        guides: &mut [Guide; 2],
        rng: &mut Rng,
        effort: &mut Effort,
    ) -> Result<Vec<Collection>, Limit> {
        let Self { context, base, round: Round { largest_pattern: largest, attempts, .. }, .. } = *self;
        let used = (0..attempts).map(|attempt| guides[attempt / 2 % 2]).collect_vec();
        let made = self.make(used.clone(), rng, effort, |guide, partition, rng, effort| {
            Causes { context, base, guide, largest }.extend(partition, rng, effort)
        })?;
        let qualities = made.iter().map(|it| self.quality(it));
        let best = used.into_iter().zip(qualities).rev().max_by(|a, b| a.1.total_cmp(&b.1));
        if best.is_some_and(|(guide, _)| guide != guides[0]) {
            guides.reverse();
        }
        Ok(made)
    }

    /// A collection for each plan. The pool gets the costs that it leaves.
    fn make<P: Send>(
        &self,
        plans: Vec<P>,
        rng: &mut Rng,
        effort: &mut Effort,
        extend: impl Fn(P, &mut CostPartition, &mut Rng, &mut Effort) -> Result<(), Limit> + Sync,
    ) -> Result<Vec<Collection>, Limit> {
        let Self { context, base, round: Round { work, .. }, threads } = *self;
        let allowance = 6 * work / plans.len().max(1) as Work + 500 * context.factored.analysed.task.size() as Work;
        let jobs = plans.into_iter().map(|plan| (plan, Rng::seed_from_u64(rng.random()))).collect_vec();
        let each = threads.share(jobs.len());
        threads.unless(work < MILLISECOND).map(jobs, effort, |(plan, mut rng), effort| {
            let mut partition = CostPartition { threads: each, ..base.clone() };
            // What has been added stays if the allowance runs out.
            effort.within(allowance, |effort| extend(plan, &mut partition, &mut rng, effort))?;
            let mut order = context.pool.order_for(context.samples.0.choose(&mut rng).expect("there are samples"));
            effort.within(work / 16, |effort| order.try_for_each(|projection| partition.extend(projection, effort)))?;
            Collection::new(&[partition], effort.watch())
        })
    }
}
