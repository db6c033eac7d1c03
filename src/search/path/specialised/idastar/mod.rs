//! One round of IDA*, in parallel by tree splitting.
//!
//! A long round is split at a depth into subtrees, which any thread or rank may search and the problem may search by itself.
//! The answer and the counts are those of the first subtree with a goal and all before it, on any number of threads.

mod bounded_dfs;
mod subtree;
mod task;
mod work_list;

pub use task::SubtreeTask;

use crate::limits::{Halt, Limit};
use crate::search::distributed::{Order, Task};
use crate::search::path::cost_bound::CostBound;
use crate::search::path::replay::{Parallel, path_through};
use crate::search::{Cost, History, Repeats, Run, SuccessorGenerator, Word, WorkerPool};
use bounded_dfs::{BoundedDfs, Pause};
use subtree::{Counts, Report, Subtree};
use task::Exhausted;
use work_list::WorkList;

pub struct Rounds {
    root: Subtree,
    /// It is `Parent` or `Path`.
    repeats: Repeats,
    /// It is made when it is first needed.
    pool: Option<Option<WorkerPool>>,
}

/// The top of a tree, and the subtrees below it.
struct Split {
    /// Each comes with the work that it took to reach it from the one before.
    subtrees: Vec<(Counts, Subtree)>,
    rest: Counts,
    bound: CostBound,
}

impl Rounds {
    /// Until a search has expanded this many nodes, its rounds are not worth dividing.
    const LONG: u64 = 20_000;
    const SUBTREES: usize = 2_000;

    pub fn new(run: &mut Run) -> Result<Self, Halt> {
        let start = run.root()?;
        let root = Subtree {
            g: 0.0,
            h: run.estimate(&start)?,
            width: start.len(),
            line: start.into(),
            history: History::START,
        };
        Ok(Self { root, repeats: run.options.repeats.unwrap_or(Repeats::Path), pool: None })
    }

    pub fn search(&mut self, run: &mut Run, bound: CostBound) -> Result<CostBound, Halt> {
        if run.stats.expanded >= Self::LONG
            && run.options.node_limit.is_none()
            && run.problem.as_state_heap().is_none_or(|heap| heap.is_seldom_used())
            && let Some(split) = self.divide(run, bound)
        {
            let after = self.search_divided(run, split)?;
            // Subtrees do not tell whether they met a dead end, on which a proof that there is no path depends.
            if after.best.is_some() || after.least_refused.is_finite() || run.heuristic.is_blind() {
                return Ok(after);
            }
        }
        self.search_whole(run, &self.root, bound)
    }

    /// Goes on past each solution that is not known to be the cheapest.
    fn search_whole(&self, run: &mut Run, subtree: &Subtree, bound: CostBound) -> Result<CostBound, Halt> {
        let mut dfs = BoundedDfs::new(subtree, bound, self.repeats);
        dfs.backtracks = run.problem.as_state_heap().is_some();
        run.keep_states();
        while !dfs.bound.is_met() {
            run.watch.poll()?;
            let allowed = run.nodes_left().unwrap_or(u64::MAX);
            // With no expansion left, one more node is still tested for a goal.
            let pause = dfs.resume(&mut run.generator(), allowed.clamp(1, BoundedDfs::EXPANSIONS_PER_POLL));
            if dfs.counts.expanded > allowed {
                return Err(Limit::Nodes.into());
            }
            dfs.counts.take().record(run);
            match pause? {
                Pause::Goal(goal) => accept(run, &mut dfs.bound, &goal.line)?,
                Pause::Done => break,
                Pause::Poll | Pause::SplitDepth(_) => {}
            }
        }
        run.keep_states();
        Ok(dfs.bound)
    }

    /// Cuts the tree at the first depth that has enough subtrees. Gives `None` if a goal or a halt comes first.
    fn divide(&self, run: &mut Run, bound: CostBound) -> Option<Split> {
        const DEEPEST_CUT: usize = 64;
        let most_subtrees = (1 << 22) / (DEEPEST_CUT * self.root.width);
        let mut deepest = None;
        for split_depth in 1..=DEEPEST_CUT {
            let mut dfs = BoundedDfs::new(&self.root, bound, self.repeats);
            let mut subtrees = Vec::new();
            dfs.split_depth = split_depth;
            loop {
                run.watch.poll().ok()?;
                match dfs.resume(&mut run.generator(), BoundedDfs::EXPANSIONS_PER_POLL).ok()? {
                    Pause::SplitDepth(_) if subtrees.len() == most_subtrees => return deepest,
                    Pause::SplitDepth(subtree) => subtrees.push((dfs.counts.take(), subtree)),
                    Pause::Goal(_) => return None,
                    Pause::Poll => {}
                    Pause::Done => break,
                }
            }
            // Past its widest, a tree only narrows.
            if deepest.as_ref().is_some_and(|above: &Split| above.subtrees.len() > 2 * subtrees.len().max(32)) {
                break;
            }
            let is_enough = subtrees.len() >= Self::SUBTREES;
            deepest = Some(Split { subtrees, rest: dfs.counts, bound: dfs.bound });
            if is_enough {
                break;
            }
        }
        deepest
    }

    fn search_divided(&mut self, run: &mut Run, Split { subtrees, rest, mut bound }: Split) -> Result<CostBound, Halt> {
        let mut left = subtrees.as_slice();
        while !left.is_empty() {
            for Report { counts, least_refused, goal } in self.reports(run, left, bound) {
                if run.nodes_left() == Some(0) {
                    return Err(Limit::Nodes.into());
                }
                let (approach, subtree) = left.split_off_first().expect("each report is of a subtree");
                approach.record(run);
                counts.record(run);
                bound.least_refused = Cost::min(bound.least_refused, least_refused);
                let Some(goal) = goal? else { continue };
                accept(run, &mut bound, &goal)?;
                if !bound.is_met() {
                    bound = self.search_whole(run, subtree, bound)?;
                }
                if bound.is_met() {
                    return Ok(bound);
                }
            }
        }
        rest.record(run);
        Ok(bound)
    }

    /// Searches the subtrees, as far as the first that has a goal or halts.
    fn reports(&mut self, run: &mut Run, subtrees: &[(Counts, Subtree)], bound: CostBound) -> Vec<Report> {
        let list = WorkList::new(subtrees.len(), run.nodes_left());
        let watch = run.watch;
        let repeats = self.repeats;
        let search = |generator: &mut SuccessorGenerator, index: usize| {
            subtrees[index].1.search(generator, bound, repeats, &|| watch.poll().map(|()| list.is_needed(index)))
        };
        let work = |mut generator: SuccessorGenerator| {
            list.claims().for_each(|index| list.record(index, Some(search(&mut generator, index))));
        };
        let mut work_here = |run: &mut Run| match self.pool.get_or_insert_with(|| WorkerPool::new(run)) {
            Some(pool) => pool.run_alongside(&work, || work(run.generator())),
            None => work(run.generator()),
        };
        match run.ranks() {
            Some(cluster) => {
                let is_blind = run.heuristic.is_blind();
                let tasks = subtrees.iter().map(|(_, subtree)| SubtreeTask::new(run.problem, subtree, bound, repeats));
                let orders: Vec<_> = tasks.map(|task| Order { is_blind, task: Task::Subtree(task) }).collect();
                let record = |index, reply: Option<Exhausted>| list.record(index, reply.map(Report::from));
                std::thread::scope(|scope| {
                    scope.spawn(|| cluster.hand_out(list.claims().map(|index| (index, &orders[index])), record));
                    work_here(run);
                });
            }
            None => work_here(run),
        }
        let report = |index| list.take_report(index).unwrap_or_else(|| search(&mut run.generator(), index));
        (0..subtrees.len()).take_while(|&index| list.is_needed(index)).map(report).collect()
    }
}

fn accept(run: &mut Run, bound: &mut CostBound, line: &[Word]) -> Result<(), Halt> {
    run.keep_states();
    let states = line.chunks(run.problem.facts().width).skip(1).map(Into::into);
    let path = path_through(run, states, Parallel::Cheapest)?;
    bound.improve(run, path);
    Ok(())
}
