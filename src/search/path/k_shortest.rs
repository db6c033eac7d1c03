//! The K shortest loop-free paths, for `--solutions`, by the method of Yen (1971) and Lawler (1972).
//!
//! Every path not yet found follows a found one for some steps and then leaves it. Each such detour is a search of its
//! own. One that falls behind the others is put off, so none can run on for ever while another holds the next answer.
//! Whenever they have doubled the work done, the backward estimates that they share are extended.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::backward_estimates::{BackwardEstimates, BackwardHeuristic};
use super::best_first::config;
use super::general::{BestFirstOpenList, Node, Order, Search, sort_key};
use crate::limits::{Halt, Limit};
use crate::search::store::StateRegistry;
use crate::search::{Action, Choice, Cost, Options, Path, Run, Solution, Word, is_cheaper};

/// Adds to the cheapest path, which the run holds, as many more as `--solutions` asks for.
pub fn add_next_cheapest(run: &mut Run, order: Order) -> Result<(), Halt> {
    let (Some(count), Some(Solution::Path(first))) = (run.options.solutions, run.solutions.first().cloned()) else {
        return Ok(());
    };
    let mut estimates = BackwardEstimates::new(run, &first.start, order)?;
    let mut extended_at = run.stats.expanded;
    let mut detours = Detours::default();
    detours.branch_from(run, first, 0, Vec::new())?;
    while run.solutions.len() < count.most()
        && let Some((_, mut detour)) = detours.waiting.pop_first()
    {
        if let Some(path) = detour.cheapest.take() {
            let is_no_dearer =
                |found: &Solution| matches!(found, Solution::Path(found) if !is_cheaper(path.cost(), found.cost()));
            run.solutions.insert(run.solutions.partition_point(is_no_dearer), Solution::Path(path.clone()));
            detours.branch_from(run, path, detour.fork, detour.taken)?;
        } else {
            if run.stats.expanded > 2 * extended_at {
                estimates.extend(run, run.stats.expanded)?;
                extended_at = run.stats.expanded;
            }
            let rival = detours.waiting.values().next().map_or(Cost::INFINITY, |rival| rival.floor);
            if detour.advance(run, &estimates, rival)? {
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
    states: StateRegistry,
}

impl Detours {
    fn add(&mut self, detour: Detour) {
        self.added += 1;
        self.waiting.insert((sort_key(detour.floor), detour.cheapest.is_none(), Reverse(self.added)), detour);
    }

    /// Divides what is left of a detour, once `path` has been taken from it.
    fn branch_from(&mut self, run: &Run, path: Path, first_fork: usize, mut taken: Vec<Choice>) -> Result<(), Limit> {
        let mut states = StateRegistry::new(path.start.len(), run.watch);
        path.states().try_for_each(|state| states.intern(state).map(drop))?;
        let floor = path.cost();
        let route = Rc::new(Route { path, states });
        let mut g = 0.0;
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
    fn advance(&mut self, run: &mut Run, estimates: &BackwardEstimates, rival: Cost) -> Result<bool, Halt> {
        // A trace shows the search for the first path alone. Each search drops all repeats, so that no path has a loop.
        let options = Options { ties: run.options.ties, ..Options::default() };
        let watch = run.child_watch(None);
        let mut heuristic = BackwardHeuristic { estimates, beyond: run.heuristic.reborrow() };
        let mut child = Run::new(run.problem, &options, &watch, run.strategy).with_heuristic(&mut heuristic);
        let outcome = self.search(&mut child, rival);
        run.stats.include(&child.stats);
        outcome
    }

    fn search(&mut self, run: &mut Run, rival: Cost) -> Result<bool, Halt> {
        let Route { path, states } = &*self.route;
        let is_banned = |from: &Node, by: Choice, to: &[Word]| {
            from.depth == 0 && self.taken.contains(&by) || states.find(to).is_some_and(|id| id.index() <= self.fork)
        };
        let mut search = Search::new(run, config(Order::TOTAL));
        let mut open_list = BestFirstOpenList::default();
        search.ban = Some(&is_banned);
        let fork = self.fork.checked_sub(1).map_or(&path.start, |last| &path.steps[last].state);
        search.add_root(run, fork, self.g, &mut open_list)?;
        let mut steps = 0;
        while let Some(id) = search.take(&mut open_list) {
            let floor = search.tree[id].f();
            if steps > 2 * self.effort && is_cheaper(rival, floor) {
                (self.floor, self.effort) = (floor, steps);
                return Ok(true);
            }
            steps += 1;
            if search.visit(run, id, &mut open_list)? == Action::Goal {
                let steps =
                    path.steps[..self.fork].iter().cloned().chain(search.tree.path(id, run.watch)?.steps).collect();
                (self.floor, self.cheapest) = (search.tree[id].g, Some(Path { start: path.start.clone(), steps }));
                return Ok(true);
            }
        }
        Ok(false)
    }
}
