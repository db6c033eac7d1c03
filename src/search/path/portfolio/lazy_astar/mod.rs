//! A* on pattern databases that grow while it searches. A state is estimated again when it leaves the open list, and put
//! back if its estimate has risen. A costly heuristic is used only then (lazy A*: Tolpin and others, 2013).

mod batches;
mod expander;
mod search_space;

use std::sync::Arc;

use batches::JobCosts;
use expander::{Buffers, Expander, Job};
use rand::SeedableRng;
use search_space::{Classes, SearchSpace, Status};

use super::engine::{Engine, Shared, Space};
use super::open_list::{Key, OpenList};
use crate::effort::Work;
use crate::limits::Halt;
use crate::search::derived::{LandmarkCut, Lookup, ResourceDominance, Rng, StatePruning, random_walks};
use crate::search::path::replay::fickle;
use crate::search::store::StateId;
use crate::search::{Cost, State, is_cheaper};

/// What it uses besides the pattern databases.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extra {
    Nothing,
    LandmarkCut,
    /// For as long as it says more than the databases do.
    FileHeuristic,
}

pub struct LazyAstar {
    /// There is at least one.
    expanders: Vec<Expander>,
    dominance: Option<ResourceDominance>,
    uses_file: bool,
    /// The least estimate of a state that is no goal.
    cheapest_move: Cost,
    space: SearchSpace,
    open_list: OpenList<StateId>,
    /// What an estimate is multiplied by in a key.
    weight: Cost,
    /// The greatest key that has left the open list.
    level: Cost,
    rng: Rng,
    jobs: Vec<Job>,
    job_costs: JobCosts,
}

impl LazyAstar {
    pub fn new(extra: Extra, shared: &mut Shared) -> Result<Self, Halt> {
        Self::weighted(extra, 1.0, shared)
    }

    pub fn weighted(extra: Extra, weight: Cost, shared: &mut Shared) -> Result<Self, Halt> {
        let knowledge = shared.knowledge.clone();
        let uses_file = extra == Extra::FileHeuristic;
        let Space { mut problem, start, step_work } = shared.space(uses_file)?;
        let mut lookup = Lookup::new(knowledge.tables.get(&mut shared.effort)?);
        let mut rng = Rng::seed_from_u64(0);
        let mut samples = vec![start.clone()];
        samples.extend(random_walks(&mut *problem, &mut lookup, &start, 32, &mut rng, &mut shared.effort)?);
        if uses_file && !file_says_more(shared, &mut lookup, &samples) {
            return Self::weighted(Extra::Nothing, weight, shared);
        }
        let own = shared.own_words(&start);
        let classes = knowledge.task().equivalence.clone().map(|equivalence| Classes::new(equivalence, own));
        let effort = &mut shared.effort;
        // The file's heuristic has not been promised to suit the states that symmetries make.
        let pruning = if uses_file { None } else { StatePruning::new(&knowledge, &samples, effort)? };
        let mut root = start;
        pruning.iter().for_each(|pruning| pruning.symmetries.canonicalise(&mut root));
        let resources = Some(&knowledge.analysed.resources).filter(|it| !it.is_empty() && !uses_file);
        let relaxed = (extra == Extra::LandmarkCut).then(|| knowledge.relaxed(effort)).transpose()?;
        let landmark_cut = relaxed.as_ref().map(LandmarkCut::new);
        let space = SearchSpace::new(&root, classes, effort.watch())?;
        let estimate = lookup.rebase(&root);
        let mut search = Self {
            expanders: vec![Expander {
                problem,
                step_work,
                pruning,
                lookup,
                landmark_cut,
                buffers: Buffers::new(&space),
            }],
            dominance: resources.map(|it| ResourceDominance::new(knowledge.task(), it, effort.watch())),
            cheapest_move: knowledge.cheapest_move(),
            open_list: OpenList::new(),
            level: 0.0,
            jobs: Vec::new(),
            job_costs: JobCosts::default(),
            space,
            weight,
            uses_file,
            rng,
        };
        search.open(SearchSpace::ROOT, estimate, shared)?;
        Ok(search)
    }

    pub fn weight(&self) -> Cost {
        self.weight
    }

    /// A goal is taken as soon as it is generated. The search ends when nothing on the open list can be cheaper.
    #[inline]
    fn open(&mut self, id: StateId, derived: Cost, shared: &mut Shared) -> Result<(), Halt> {
        let state = self.space.state(id);
        if derived == 0.0 && self.expanders[0].problem.is_goal(state)? {
            if shared.would_improve(self.space.nodes[id.index()].g) {
                let states = self.real_states_to(id, shared)?;
                shared.offer(states, if self.weight > 1.0 { "any" } else { "astar" })?;
            }
            return Ok(());
        }
        let own = if self.uses_file && derived < Cost::INFINITY { shared.file_estimate(state)? } else { 0.0 };
        self.enqueue(id, derived.max(own).max(self.cheapest_move), shared);
        Ok(())
    }

    #[inline]
    fn enqueue(&mut self, id: StateId, estimate: Cost, shared: &Shared) {
        let node = &mut self.space.nodes[id.index()];
        if estimate == Cost::INFINITY {
            node.status = Status::DeadEnd;
        } else if shared.would_improve(node.g + estimate) {
            self.open_list.push(Key::new(node.g + self.weight * estimate, estimate), id);
        }
    }

    /// The states after the start on the way to a node.
    fn real_states_to(&mut self, last: StateId, shared: &Shared) -> Result<Vec<State>, Halt> {
        let Expander { problem, pruning, .. } = &mut self.expanders[0];
        let stored = self.space.branch(last, &mut **problem)?.ok_or_else(fickle)?;
        let Some(pruning) = pruning else { return Ok(stored[1..].to_vec()) };
        super::real_states(&pruning.symmetries, &mut **problem, &stored, shared)?.ok_or_else(fickle)
    }

    /// Lets the tables grow, and takes the latest.
    fn update_tables(&mut self, shared: &mut Shared) -> Result<(), Halt> {
        let latest = match self.weight {
            1.0 => shared.grown_tables(self.level, || self.space.samples(&mut self.rng))?,
            _ => shared.knowledge.tables.get(&mut shared.effort)?,
        };
        if !Arc::ptr_eq(&latest, self.expanders[0].lookup.tables()) {
            let mut lookup = Lookup::new(latest);
            self.expanders.iter_mut().for_each(|expander| expander.lookup = lookup.clone());
            self.level = self.level.max(lookup.rebase(&shared.start));
            let samples = if self.uses_file { self.space.samples(&mut self.rng) } else { return Ok(()) };
            if !file_says_more(shared, &mut lookup, &samples) {
                *self = Self::weighted(Extra::Nothing, self.weight, shared)?;
            }
        }
        Ok(())
    }
}

impl Engine for LazyAstar {
    fn advance(&mut self, until: Work, shared: &mut Shared) -> Result<(), Halt> {
        let began = shared.effort.spent();
        self.update_tables(shared)?;
        let searching_since = shared.effort.spent();
        while shared.effort.spent() < until.max(searching_since + (until - began) / 8) {
            if !self.step(shared)? {
                self.level = Cost::INFINITY;
                return Ok(());
            }
        }
        shared.knowledge.tables.note_search(shared.effort.spent() - searching_since);
        Ok(())
    }

    fn bound(&self) -> Cost {
        self.level / self.weight
    }

    fn trusts_file(&self) -> bool {
        self.uses_file
    }

    fn stored(&self) -> usize {
        self.space.nodes.len()
    }
}

/// Whether the file's heuristic is the greater in more than a few states. An error in one is left for the search to meet.
fn file_says_more(shared: &mut Shared, lookup: &mut Lookup, samples: &[State]) -> bool {
    let greater = samples
        .iter()
        .filter(|state| shared.file_estimate(state).is_ok_and(|own| is_cheaper(lookup.rebase(state), own)));
    10 * greater.count() > samples.len()
}
