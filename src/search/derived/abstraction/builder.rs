//! Builds better and better tables, in rounds that each cost about four times the last of their kind.

use std::sync::Arc;

use itertools::Itertools;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::cost_partitioning::CostPartition;
use super::database::Collection;
use super::factors::FactoredTask;
use super::lookup::Tables;
use super::patterns::{CausalGraph, Clusters, Context, Systematic, causes};
use super::pool::Pool;
use super::race::{Method, Race, Round};
use super::samples::{Samples, quality, raise};
use crate::effort::{Effort, MILLISECOND, Work};
use crate::limits::Limit;
use crate::search::State;
use crate::search::derived::{Rng, Threads};
use crate::task::analysis::Analysed;

pub struct TableBuilder {
    factored: FactoredTask,
    graph: CausalGraph,
    pool: Pool,
    systematic: Systematic,
    clusters: Option<Clusters>,
    race: Race,
    /// The samples on which the methods race. They are the first that were given.
    reference: Samples,
    collections: Vec<Collection>,
    rng: Rng,
}

impl TableBuilder {
    /// It begins with a table for each goal factor.
    pub fn new(analysed: &Arc<Analysed>, effort: &mut Effort) -> Result<Self, Limit> {
        let factored = FactoredTask::new(analysed, effort)?;
        effort.spend(50 * analysed.task.size() + factored.factors.len().pow(2))?;
        let graph = CausalGraph::new(&factored);
        let mut pool = Pool::default();
        let reference = Samples::default();
        let mut partition = CostPartition::new(&factored.costs);
        let context = Context { factored: &factored, graph: &graph, pool: &pool, samples: &reference };
        for &goal in graph.goals.iter().sorted_by_key(|&&goal| factored[goal].operators.len()) {
            context.extend(&mut partition, &[goal], effort)?;
        }
        pool.add(&factored, &projections_of(&partition), effort)?;
        let collections = vec![Collection::new(&[partition], effort.watch())?];
        let rng = Rng::seed_from_u64(0);
        Ok(Self {
            factored,
            graph,
            pool,
            systematic: Systematic::default(),
            clusters: None,
            race: Race::new(),
            reference,
            collections,
            rng,
        })
    }

    pub fn tables(&self) -> Arc<Tables> {
        Arc::new(Tables::new(&self.factored, &self.collections))
    }

    /// What the next round is expected to cost; None if there is none.
    pub fn next_work(&self) -> Option<Work> {
        self.race.next().filter(|_| !self.graph.goals.is_empty()).map(|round| round.work)
    }

    /// Makes one round for states like these, and gives its gain: from 0 for none to 1 for much.
    pub fn improve(&mut self, states: &[State], threads: Threads, effort: &mut Effort) -> Result<f64, Limit> {
        let Some(round) = self.race.next() else { return Ok(0.0) };
        let samples = Samples::new(&self.factored, states);
        if samples.0.is_empty() || !fits_in_memory(round, effort) {
            self.race.retire(round.method);
            return Ok(0.0);
        }
        if self.reference.0.is_empty() {
            self.reference = samples.clone();
        }
        let began = effort.spent();
        let allowance = 8 * round.work + 200 * self.factored.analysed.task.size() as Work;
        let built = effort.within(allowance, |effort| match round.method {
            Method::Systematic => self.of_small_patterns(round.work, &samples, effort),
            Method::Clusters | Method::Causes => self.of_large_patterns(round, &samples, threads, effort),
        })?;
        let built = built.unwrap_or_default();
        let estimates =
            self.reference.estimates(|values| built.iter().map(|it| it.estimate(values)).max().unwrap_or(0));
        let largest = built.iter().flat_map(|it| &it.largest).max_by_key(|it| it.size);
        self.race.record(round, effort.spent() - began, quality(&estimates), largest);
        self.select(built, &samples, effort)
    }

    /// A few random partitions into large patterns. The pool gets the costs that they leave.
    fn of_large_patterns(
        &mut self,
        round: Round,
        samples: &Samples,
        threads: Threads,
        effort: &mut Effort,
    ) -> Result<Vec<Collection>, Limit> {
        let Round { method, work, largest_pattern: largest, attempts } = round;
        let context = Context { factored: &self.factored, graph: &self.graph, pool: &self.pool, samples };
        let clusters = self.clusters.get_or_insert_with(|| Clusters::new(&context));
        if method == Method::Clusters {
            effort.within(4 * work, |effort| clusters.measure(&context, effort))?;
        }
        let seeds = (0..attempts).map(|_| self.rng.random()).collect_vec();
        threads.unless(work < MILLISECOND).map(seeds, effort, |seed, effort| {
            let rng = &mut Rng::seed_from_u64(seed);
            let mut partition = match method {
                Method::Clusters => clusters.partition(&context, largest, rng, effort)?,
                _ => causes::partition(&context, largest, rng, effort)?,
            };
            let mut order = context.pool.order_for(samples.0.choose(rng).expect("there are samples"));
            effort.within(work / 16, |effort| order.try_for_each(|projection| partition.extend(projection, effort)))?;
            Collection::new(&[partition], effort.watch())
        })
    }

    /// Adds small patterns to the pool, and partitions its costs in an order for each of some samples.
    fn of_small_patterns(
        &mut self,
        allowance: Work,
        samples: &Samples,
        effort: &mut Effort,
    ) -> Result<Vec<Collection>, Limit> {
        const LARGEST_POOL: usize = 1 << 22;
        const RESTARTS: Work = 2;
        let mut partitions = Vec::new();
        for _ in 0..RESTARTS {
            if self.pool.abstract_states() < LARGEST_POOL {
                let context = Context { factored: &self.factored, graph: &self.graph, pool: &self.pool, samples };
                let partition = self.systematic.partition(&context, allowance / 2 / RESTARTS, &mut self.rng, effort)?;
                self.pool.add(&self.factored, &projections_of(&partition), effort)?;
            }
        }
        let most_lanes = (4 * (allowance / MILLISECOND).max(1).ilog2() as usize).clamp(8, 40);
        let mut best = vec![0; samples.0.len()];
        let began = effort.spent();
        for values in &samples.0 {
            let mut partition = CostPartition::new(&self.factored.costs);
            self.pool.order_for(values).try_for_each(|projection| partition.extend(projection, effort))?;
            effort.spend(10 * partition.parts.len() * best.len())?;
            if raise(&mut best, &samples.estimates(|values| partition.estimate(values))) > 0 {
                partitions.push(partition);
            }
            if partitions.len() == most_lanes || effort.spent() - began > allowance / 2 {
                break;
            }
        }
        Ok(vec![Collection::new(&partitions, effort.watch())?])
    }

    /// Keeps the best of the old and the new collections, and each further one that is the best for some samples.
    fn select(&mut self, built: Vec<Collection>, samples: &Samples, effort: &mut Effort) -> Result<f64, Limit> {
        const MOST_KEPT: usize = 16;
        let all = self.collections.iter().chain(&built);
        effort.spend(20 * samples.0.len() * all.clone().map(|it| it.databases.len()).sum::<usize>())?;
        let mut candidates = all.map(|it| (it.clone(), samples.estimates(|values| it.estimate(values)))).collect_vec();
        let mut old = vec![0; samples.0.len()];
        candidates[..self.collections.len()].iter().for_each(|(_, estimates)| _ = raise(&mut old, estimates));
        let mut best = vec![0; samples.0.len()];
        self.collections.clear();
        while self.collections.len() < MOST_KEPT {
            let with = |estimates: &[u32]| quality(&best.iter().zip(estimates).map(|(&a, &b)| a.max(b)).collect_vec());
            let Some(next) = candidates.iter().map(|(_, estimates)| -with(estimates)).position_min_by(f64::total_cmp)
            else {
                break;
            };
            let (collection, estimates) = candidates.remove(next);
            let mut raised = best.clone();
            if 50 * raise(&mut raised, &estimates) >= best.len() || self.collections.is_empty() {
                self.collections.push(collection);
                best = raised;
            }
        }
        // A rise by the cost of a move mostly halves a search; so does one by a few hundredths, where paths are short.
        let costs = self.factored.costs.of_operators.iter().filter(|&&cost| cost > 0);
        let move_cost = costs.clone().map(|&cost| f64::from(cost)).sum::<f64>() / costs.count().max(1) as f64;
        let much = move_cost.min(quality(&best) / 30.0).max(f64::MIN_POSITIVE);
        Ok(((quality(&best) - quality(&old)) / much).clamp(0.0, 1.0))
    }
}

fn fits_in_memory(round: Round, effort: &Effort) -> bool {
    const BYTES_PER_STATE: usize = 64;
    effort.watch().spare_memory().is_none_or(|spare| round.largest_pattern <= spare / BYTES_PER_STATE)
}

fn projections_of(partition: &CostPartition) -> Vec<Arc<super::projection::Projection>> {
    partition.parts.iter().map(|part| part.projection.clone()).collect()
}
