//! `--solutions`: the cheapest loop-free paths in turn, by Lawler's method.
//!
//! Every path not yet found follows a found one for some steps and then leaves it. Each such detour is a search of its
//! own. One that falls behind the others is put off, so none can run on for ever while another holds the next answer.
//! Whenever they have doubled the work done, a survey sharpens the estimates that they share.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::best_first::plan;
use super::plain::{Node, Order, Search, Sorted, sort_key};
use super::survey::{Survey, Surveyed};
use crate::limits::{Halt, Limit};
use crate::search::store::StateTable;
use crate::search::{Action, Choice, Cost, Options, Path, Run, Solution, SolutionCount, Stats, Word, is_cheaper};

/// Adds to the cheapest path, which the run holds, as many more as `--solutions` asks for.
pub fn add_runners_up(run: &mut Run, order: Order) -> Result<(), Halt> {
    let (Some(count), Some(Solution::Path(first))) = (run.options.solutions, run.solutions.first().cloned()) else {
        return Ok(());
    };
    let wanted = match count {
        SolutionCount::Cheapest(count) => count.get(),
        SolutionCount::All => usize::MAX,
    };
    let (mut survey, mut surveyed_at) = (Survey::new(run, &first.start, order)?, run.stats.expanded);
    let mut detours = Detours::default();
    detours.branch_from(run, first, 0, Vec::new())?;
    while run.solutions.len() < wanted
        && let Some((_, mut detour)) = detours.waiting.pop_first()
    {
        if let Some(path) = detour.cheapest.take() {
            let is_no_dearer =
                |found: &Solution| matches!(found, Solution::Path(found) if !is_cheaper(path.cost(), found.cost()));
            run.solutions.insert(run.solutions.partition_point(is_no_dearer), Solution::Path(path.clone()));
            detours.branch_from(run, path, detour.fork, detour.taken)?;
        } else {
            if run.stats.expanded > 2 * surveyed_at {
                survey.extend(run, run.stats.expanded)?;
                surveyed_at = run.stats.expanded;
            }
            let rival = detours.waiting.values().next().map_or(Cost::INFINITY, |rival| rival.floor);
            if detour.advance(run, &survey, rival)? {
                detours.add(detour);
            }
        }
    }
    Ok(())
}

#[derive(Default)]
struct Detours {
    /// The lowest floor first. Among equals, one that is solved, and then the newest, which has least far to go.
    waiting: BTreeMap<(i64, bool, Reverse<u64>), Detour>,
    added: u64,
}

/// The paths that follow a route for `fork` steps, and then make a move other than those `taken`.
struct Detour {
    route: Rc<Route>,
    fork: usize,
    /// The cost of the steps up to the fork.
    g: Cost,
    taken: Vec<Choice>,
    /// None of them costs less.
    floor: Cost,
    /// The steps that its last search made.
    effort: u64,
    cheapest: Option<Path>,
}

/// A path that has been found, and its states in order.
struct Route {
    path: Path,
    states: StateTable,
}

impl Detours {
    fn add(&mut self, detour: Detour) {
        self.added += 1;
        self.waiting.insert((sort_key(detour.floor), detour.cheapest.is_none(), Reverse(self.added)), detour);
    }

    /// Divides what is left of a detour, once `path` has been taken from it.
    fn branch_from(&mut self, run: &Run, path: Path, first_fork: usize, mut taken: Vec<Choice>) -> Result<(), Limit> {
        let mut states = StateTable::new(path.start.len(), run.watch);
        path.states().try_for_each(|state| states.intern(state).map(drop))?;
        let (floor, route, mut g) = (path.cost(), Rc::new(Route { path, states }), 0.0);
        for (fork, step) in route.path.steps.iter().enumerate() {
            if fork >= first_fork {
                taken.push(step.by);
                let taken = std::mem::take(&mut taken);
                self.add(Detour { route: route.clone(), fork, g, taken, floor, effort: 0, cheapest: None });
            }
            g += step.cost;
        }
        run.watch.poll()
    }
}

impl Detour {
    /// Searches afresh, for twice as long as before and at least until its floor passes `rival`. Says whether the
    /// detour may still hold a path.
    fn advance(&mut self, run: &mut Run, survey: &Survey, rival: Cost) -> Result<bool, Halt> {
        // A trace shows the search for the first path alone. Each search drops all repeats, so that no path has a loop.
        let node_limit = run.options.node_limit.map(|limit| limit.saturating_sub(run.stats.expanded));
        let options = Options { ties: run.options.ties, node_limit, ..Options::default() };
        let mut problem = Surveyed { problem: run.problem, survey };
        let mut aside = Run::new(&mut problem, &options, run.watch, run.strategy);
        let (outcome, Stats { expanded, generated, stored, .. }) = (self.search(&mut aside, rival), aside.stats);
        run.stats.expanded += expanded;
        run.stats.generated += generated;
        run.stats.stored = run.stats.stored.max(stored);
        outcome
    }

    fn search(&mut self, run: &mut Run, rival: Cost) -> Result<bool, Halt> {
        let Route { path, states } = &*self.route;
        let is_banned = |from: &Node, by: Choice, to: &[Word]| {
            from.depth == 0 && self.taken.contains(&by) || states.find(to).is_some_and(|id| id.index() <= self.fork)
        };
        let (mut search, mut frontier) = (Search::new(run, plan(Order::TOTAL)), Sorted::default());
        search.ban = Some(&is_banned);
        let fork = self.fork.checked_sub(1).map_or(&path.start, |last| &path.steps[last].state);
        search.plant(run, fork, self.g, &mut frontier)?;
        let mut steps = 0;
        while let Some(id) = search.take(&mut frontier) {
            let floor = search.tree[id].f();
            if steps > 2 * self.effort && is_cheaper(rival, floor) {
                (self.floor, self.effort) = (floor, steps);
                return Ok(true);
            }
            steps += 1;
            if search.visit(run, id, &mut frontier)? == Action::Goal {
                let steps = path.steps[..self.fork].iter().cloned().chain(search.tree.path(id).steps).collect();
                (self.floor, self.cheapest) = (search.tree[id].g, Some(Path { start: path.start.clone(), steps }));
                return Ok(true);
            }
        }
        Ok(false)
    }
}
