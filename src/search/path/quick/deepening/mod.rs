//! One round of IDA*.
//!
//! A long round is cut at a depth into branches, which any thread may search and the problem may search by itself.
//! The answer and the counts are those of the first branch with a goal and all before it, on any number of threads.

mod branch;
mod descent;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::limits::{Halt, Limit};
use crate::search::path::bound::Bound;
use crate::search::path::replay::{Parallel, path_through};
use crate::search::{Cost, Crew, Problem, Repeats, Run, Word};
use branch::{Branch, Effort, Report};
use descent::{Descent, Pause};

pub struct Rounds {
    root: Branch,
    /// `Parent` or `Path`.
    repeats: Repeats,
    /// Hired when first needed.
    crew: Option<Option<Crew>>,
}

/// The top of a tree, and the branches below it.
struct Division {
    /// Each with what it took to reach it from the one before.
    branches: Vec<(Effort, Branch)>,
    rest: Effort,
    bound: Bound,
}

impl Rounds {
    /// Until a search has expanded this many nodes, its rounds are not worth dividing.
    const LONG: u64 = 20_000;
    const BRANCHES: usize = 2_000;

    pub fn new(run: &mut Run) -> Result<Self, Halt> {
        let start = run.start()?;
        let root = Branch { g: 0.0, h: run.problem.estimate(&start)?, width: start.len(), line: start.into() };
        Ok(Self { root, repeats: run.options.repeats.unwrap_or(Repeats::Path), crew: None })
    }

    pub fn search(&mut self, run: &mut Run, bound: Bound) -> Result<Bound, Halt> {
        if run.stats.expanded >= Self::LONG
            && run.options.node_limit.is_none()
            && !run.problem.facts().holds_parts
            && let Some(division) = self.divide(run, bound)
        {
            let after = self.search_divided(run, division)?;
            // Branches do not tell whether they met a dead end, on which a proof that there is no path depends.
            if after.best.is_some() || after.least_refused.is_finite() || !run.problem.facts().has_heuristic {
                return Ok(after);
            }
        }
        self.search_whole(run, &self.root, bound)
    }

    /// Goes on past each solution that is not known to be the cheapest.
    fn search_whole(&self, run: &mut Run, branch: &Branch, bound: Bound) -> Result<Bound, Halt> {
        let mut descent = Descent::new(branch, bound, self.repeats);
        descent.backtracks = run.problem.facts().holds_parts;
        run.problem.keep_states();
        while !descent.bound.is_met() {
            run.watch.poll()?;
            let allowed = run.options.node_limit.map_or(u64::MAX, |limit| limit.saturating_sub(run.stats.expanded));
            // With no expansion left, one more node is still tested for a goal.
            let pause = descent.resume(run.problem, allowed.clamp(1, Descent::FUEL));
            if descent.effort.expanded > allowed {
                return Err(Limit::Nodes.into());
            }
            descent.effort.take().record(run);
            match pause? {
                Pause::Goal(goal) => accept(run, &mut descent.bound, &goal.line)?,
                Pause::Done => break,
                Pause::OutOfFuel | Pause::Horizon(_) => {}
            }
        }
        run.problem.keep_states();
        Ok(descent.bound)
    }

    /// Cuts the tree at the first depth that has enough branches. None, if a goal or a halt comes first.
    fn divide(&self, run: &mut Run, bound: Bound) -> Option<Division> {
        const DEEPEST_CUT: usize = 64;
        let most_branches = (1 << 22) / (DEEPEST_CUT * self.root.width);
        let mut deepest = None;
        for horizon in 1..=DEEPEST_CUT {
            let (mut descent, mut branches) = (Descent::new(&self.root, bound, self.repeats), Vec::new());
            descent.horizon = horizon;
            loop {
                run.watch.poll().ok()?;
                match descent.resume(run.problem, Descent::FUEL).ok()? {
                    Pause::Horizon(_) if branches.len() == most_branches => return deepest,
                    Pause::Horizon(branch) => branches.push((descent.effort.take(), branch)),
                    Pause::Goal(_) => return None,
                    Pause::OutOfFuel => {}
                    Pause::Done => break,
                }
            }
            // Past its widest, a tree only narrows.
            if deepest.as_ref().is_some_and(|above: &Division| above.branches.len() > 2 * branches.len().max(32)) {
                break;
            }
            let is_enough = branches.len() >= Self::BRANCHES;
            deepest = Some(Division { branches, rest: descent.effort, bound: descent.bound });
            if is_enough {
                break;
            }
        }
        deepest
    }

    fn search_divided(
        &mut self,
        run: &mut Run,
        Division { branches, rest, mut bound }: Division,
    ) -> Result<Bound, Halt> {
        let mut left = branches.as_slice();
        while !left.is_empty() {
            for Report { effort, least_refused, goal } in self.reports(run, left, bound) {
                let Some((approach, branch)) = left.split_off_first() else { break };
                approach.record(run);
                effort.record(run);
                bound.least_refused = Cost::min(bound.least_refused, least_refused);
                let Some(goal) = goal? else { continue };
                accept(run, &mut bound, &goal)?;
                if !bound.is_met() {
                    bound = self.search_whole(run, branch, bound)?;
                }
                if bound.is_met() {
                    return Ok(bound);
                }
            }
        }
        rest.record(run);
        Ok(bound)
    }

    /// Searches the branches, as far as the first that has a goal or halts.
    fn reports(&mut self, run: &mut Run, branches: &[(Effort, Branch)], bound: Bound) -> Vec<Report> {
        let reports: Vec<_> = branches.iter().map(|_| OnceLock::new()).collect();
        let (next, needed, watch) = (AtomicUsize::new(0), AtomicUsize::new(branches.len()), run.watch);
        let work = |problem: &mut dyn Problem| {
            let is_needed = |index| index < needed.load(Relaxed);
            for index in std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&index| is_needed(index)) {
                let goes_on = || watch.poll().map(|()| is_needed(index));
                let report = branches[index].1.search(problem, bound, self.repeats, &goes_on);
                if !matches!(report.goal, Ok(None)) {
                    needed.fetch_min(index + 1, Relaxed);
                }
                reports[index].get_or_init(|| report);
            }
        };
        match self.crew.get_or_insert_with(|| Crew::hire(run)) {
            Some(crew) => crew.alongside(&work, || work(run.problem)),
            None => work(run.problem),
        }
        reports.into_iter().take(needed.into_inner()).map_while(OnceLock::into_inner).collect()
    }
}

fn accept(run: &mut Run, bound: &mut Bound, line: &[Word]) -> Result<(), Halt> {
    run.problem.keep_states();
    let (start, rest) = line.split_at(run.problem.facts().width);
    let path = path_through(run, start.into(), rest.chunks(start.len()).map(Into::into).collect(), Parallel::Cheapest)?;
    bound.improve(run, path);
    Ok(())
}
