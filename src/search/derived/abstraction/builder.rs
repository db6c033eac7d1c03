//! Builds better and better tables, in rounds that each cost about four times the last of their kind.

use std::sync::Arc;

use itertools::Itertools;
use rand::SeedableRng;

use super::alternatives;
use super::cost_partitioning::CostPartition;
use super::database::Collection;
use super::factors::FactoredTask;
use super::large_patterns::Attempts;
use super::optimal::Optimiser;
use super::patterns::{CausalGraph, Clusters, Context, Guide, Scopes, Systematic};
use super::pool::Pool;
use super::race::Race;
use super::round::{Method, Report, Round};
use super::samples::{Experience, Samples, Slope, Starts, quality, raise};
use super::selection::{Selected, View, select};
use super::tables::Tables;
use crate::effort::{Effort, MILLISECOND, Work};
use crate::limits::Limit;
use crate::search::derived::{Rng, Threads};
use crate::task::analysis::Analysed;
use crate::task::symmetry::FactPermutation;

pub struct TableBuilder {
    factored: FactoredTask,
    graph: CausalGraph,
    pool: Pool,
    systematic: Systematic,
    clusters: Option<Clusters>,
    optimiser: Optimiser,
    guides: [Guide; 2],
    /// The optimal partition that has been best to add to, and any that has since been better by itself.
    bases: Vec<CostPartition>,
    /// The greatest quality that any of those has had by itself.
    base_quality: Option<f64>,
    scopes: Vec<Scopes>,
    race: Race,
    /// The samples on which the methods race. They are the first that were given.
    reference: Samples,
    slope: Slope,
    views: Vec<View>,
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
        let mut race = Race::new();
        race.enter(Method::Optimal, Optimiser::first_work(&context));
        // The ways to meet independent parts of a goal multiply.
        if (1..=2).contains(&Scopes::of_goal(&factored).count()) {
            race.enter(Method::Alternatives, 40 * MILLISECOND);
        }
        let scopes = Scopes::all(&factored);
        if !scopes.is_empty() {
            let patterns = scopes.iter().flat_map(|it| it.patterns(&factored, Round::FIRST_SCOPE));
            race.enter(Method::Scopes, 30 * patterns.map(|factors| context.size_of(factors) as Work).sum::<Work>());
        }
        pool.add(&factored, &projections_of(&partition), effort)?;
        let views = vec![View { collection: Arc::new(Collection::new(&[partition], effort.watch())?), symmetry: None }];
        let rng = Rng::seed_from_u64(0);
        Ok(Self {
            factored,
            graph,
            pool,
            systematic: Systematic::default(),
            clusters: None,
            optimiser: Optimiser::default(),
            guides: [Guide::Tests, Guide::Flaws],
            bases: Vec::new(),
            base_quality: None,
            scopes,
            race,
            reference,
            slope: Slope::default(),
            views,
            rng,
        })
    }

    pub fn tables(&self) -> Arc<Tables> {
        Arc::new(Tables::new(&self.factored, &self.views))
    }

    /// What the next round is expected to cost; None if there is none.
    pub fn next_work(&self) -> Option<Work> {
        self.race.next().filter(|_| !self.graph.goals.is_empty()).map(|round| round.work)
    }

    /// Makes one round, and says how many times it halves a search.
    pub fn improve(
        &mut self,
        experience: &Experience,
        symmetries: &[Arc<FactPermutation>],
        threads: Threads,
        effort: &mut Effort,
    ) -> Result<f64, Limit> {
        let Some(round) = self.race.next() else { return Ok(0.0) };
        self.slope.record(experience, self.factored.costs.scale);
        let [training, held_out] = experience.halves();
        let samples = Samples::new(&self.factored, &training);
        if samples.0.is_empty() || !fits_in_memory(round, effort) {
            self.race.retire(round.method);
            return Ok(0.0);
        }
        if self.reference.0.is_empty() {
            self.reference = Samples::new(&self.factored, &held_out);
        }
        let began = effort.spent();
        let allowance = 12 * round.work + 1000 * self.factored.analysed.task.size() as Work;
        let built = effort.within(allowance, |effort| match round.method {
            Method::Systematic => self.of_small_patterns(round.work, &samples, effort),
            Method::Optimal => self.of_optimal_partitions(round.work, &samples, effort),
            Method::Alternatives => self.of_alternatives(&samples, effort),
            Method::Clusters | Method::Causes | Method::Residual | Method::Scopes => {
                self.of_large_patterns(round, &samples, experience.starts, threads, effort)
            }
        })?;
        let built = built.unwrap_or_default();
        let estimates = self.reference.estimates(|values| greatest(&built, values));
        let largest = built.iter().flat_map(|it| &it.largest).max_by_key(|it| it.size);
        let work = effort.spent() - began;
        let quality = quality(&estimates);
        let largest = largest.cloned();
        let is_final = match round.method {
            Method::Alternatives => largest.is_some() || work < round.work,
            Method::Scopes => self.scopes.iter().all(|it| it.all_fit(&self.factored, round.largest_pattern)),
            _ => false,
        };
        let Selected { gain, halving, has_images } =
            select(&self.factored, &mut self.views, built, &held_out, &self.slope, symmetries, effort)?;
        self.race.record(round, &Report { work, quality, largest, halving, has_images, is_final });
        Ok(gain)
    }

    fn of_large_patterns(
        &mut self,
        round: Round,
        samples: &Samples,
        starts: Starts,
        threads: Threads,
        effort: &mut Effort,
    ) -> Result<Vec<Collection>, Limit> {
        let context = Context { factored: &self.factored, graph: &self.graph, pool: &self.pool, samples };
        let attempts = Attempts { context, base: &CostPartition::new(&self.factored.costs), round, threads };
        let Self { clusters, bases, scopes, guides, rng, .. } = self;
        match round.method {
            Method::Clusters => {
                attempts.of_clusters(clusters.get_or_insert_with(|| Clusters::new(&context)), starts, rng, effort)
            }
            Method::Scopes => attempts.of_scopes(scopes, rng, effort),
            Method::Residual if !bases.is_empty() => attempts.of_residuals(bases, guides, rng, effort),
            _ => attempts.of_causes(guides, rng, effort),
        }
    }

    fn of_alternatives(&self, samples: &Samples, effort: &mut Effort) -> Result<Vec<Collection>, Limit> {
        let context = Context { factored: &self.factored, graph: &self.graph, pool: &self.pool, samples };
        alternatives::collection(&context, effort).map(Vec::from_iter)
    }

    /// The pool gets the costs that they leave.
    fn of_optimal_partitions(
        &mut self,
        allowance: Work,
        samples: &Samples,
        effort: &mut Effort,
    ) -> Result<Vec<Collection>, Limit> {
        let context = Context { factored: &self.factored, graph: &self.graph, pool: &self.pool, samples };
        let mut partitions = self.optimiser.partitions(&context, allowance, effort)?;
        let rivals = quality(
            &self.reference.estimates(|values| greatest(self.views.iter().map(|view| &*view.collection), values)),
        );
        for partition in &mut partitions {
            let own = quality(&self.reference.estimates(|values| partition.estimate(values)));
            if own > self.base_quality.unwrap_or(0.7 * rivals) {
                self.bases.truncate(1);
                self.bases.push(partition.clone());
                if self.base_quality.replace(own).is_none() {
                    self.race.enter(Method::Residual, 0);
                }
            }
            let mut order = self.pool.order_for(&samples.0[0]);
            effort.within(allowance / 32, |effort| {
                order.try_for_each(|projection| partition.extend(projection, effort))
            })?;
        }
        Ok(vec![Collection::new(&partitions, effort.watch())?])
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
}

fn greatest<'c>(collections: impl IntoIterator<Item = &'c Collection>, values: &[u32]) -> u32 {
    collections.into_iter().map(|collection| collection.estimate(values)).max().unwrap_or(0)
}

fn fits_in_memory(round: Round, effort: &Effort) -> bool {
    const BYTES_PER_STATE: usize = 64;
    effort.watch().spare_memory().is_none_or(|spare| round.largest_pattern <= spare / BYTES_PER_STATE)
}

fn projections_of(partition: &CostPartition) -> Vec<Arc<super::projection::Projection>> {
    partition.parts.iter().map(|part| part.projection.clone()).collect()
}

#[cfg(test)]
impl TableBuilder {
    pub fn alternatives(&self) -> Option<Tables> {
        let effort = &mut Effort::new(&crate::limits::Watch::unlimited());
        self.of_alternatives(&Samples::default(), effort).unwrap().pop().map(|it| self.tables_of(it))
    }

    pub fn of_scopes(&mut self, state: &crate::search::State) -> Vec<Tables> {
        let effort = &mut Effort::new(&crate::limits::Watch::unlimited());
        let samples = Samples::new(&self.factored, std::slice::from_ref(state));
        let round = Round { method: Method::Scopes, work: MILLISECOND, largest_pattern: 64, attempts: 1 };
        let threads = Threads::of(&Default::default());
        let built = (!samples.0.is_empty())
            .then(|| self.of_large_patterns(round, &samples, Starts::Many, threads, effort).unwrap());
        built.into_iter().flatten().map(|it| self.tables_of(it)).collect()
    }

    fn tables_of(&self, collection: Collection) -> Tables {
        Tables::new(&self.factored, &[View { collection: Arc::new(collection), symmetry: None }])
    }

    /// The tables of each collection from two rounds of optimal partitions, and from one on the costs that they leave.
    pub fn optimal_and_residual(&mut self, states: &[crate::search::State], work: Work) -> Vec<Tables> {
        let effort = &mut Effort::new(&crate::limits::Watch::unlimited());
        let samples = Samples::new(&self.factored, states);
        self.reference = samples.clone();
        let mut built = Vec::new();
        if !samples.0.is_empty() {
            (0..2).for_each(|_| built.extend(self.of_optimal_partitions(work, &samples, effort).unwrap()));
            let round = Round { method: Method::Residual, work, largest_pattern: 64, attempts: 1 };
            built.extend(
                self.of_large_patterns(round, &samples, Starts::Many, Threads::of(&Default::default()), effort)
                    .unwrap(),
            );
        }
        built.into_iter().map(|it| self.tables_of(it)).collect()
    }
}
