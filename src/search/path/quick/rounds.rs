//! One round of IDA*, on one thread or on several.
//!
//! For several, the tree is cut at a depth, and the branches below are taken in order. The answer and the counts are
//! those of the first branch with a goal and all before it, just as on one thread.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::descent::{Branch, Descent, Effort, Pause};
use crate::limits::{Halt, Limit, Watch};
use crate::search::path::bound::Bound;
use crate::search::path::replay::{Parallel, path_through};
use crate::search::{Cost, Crew, Problem, Repeats, Run, is_cheaper, slack};

/// The expansions between two looks at the watch.
const FUEL: u64 = 64;

pub struct Rounds {
    root: Branch,
    avoids_ancestors: bool,
    crew: Option<Option<Crew>>,
}

/// A branch, what it took to reach it from the one before, and what came of it.
struct Task {
    branch: Branch,
    approach: Effort,
    report: OnceLock<Report>,
}

struct Report {
    effort: Effort,
    bound: Bound,
    goal: Result<Option<Branch>, Halt>,
}

impl Rounds {
    /// A search that has expanded fewer nodes than this is not worth other threads.
    const LONG: u64 = 20_000;

    pub fn new(run: &mut Run) -> Result<Self, Halt> {
        let start = run.start()?;
        let root = Branch { g: 0.0, h: run.problem.estimate(&start)?, states: vec![start] };
        Ok(Self { root, avoids_ancestors: run.options.repeats != Some(Repeats::Parent), crew: None })
    }

    pub fn search(&mut self, run: &mut Run, bound: Bound) -> Result<Bound, Halt> {
        // In a round that overshoots, each solution changes the search of all the branches after it.
        let is_divisible = bound.limit <= bound.floor + slack(bound.floor) && run.options.node_limit.is_none();
        if is_divisible
            && run.stats.expanded >= Self::LONG
            && let Some(bound) = self.search_together(run, bound)?
        {
            return Ok(bound);
        }
        let mut descent = Descent::new(&self.root, bound, self.avoids_ancestors);
        let outcome = search_alone(run, &mut descent);
        record(run, descent.effort);
        outcome.map(|()| descent.bound)
    }

    /// None, if the round must be searched on one thread after all.
    fn search_together(&mut self, run: &mut Run, bound: Bound) -> Result<Option<Bound>, Halt> {
        let Some(crew) = self.crew.get_or_insert_with(|| Crew::hire(run)) else { return Ok(None) };
        let top = || Descent::new(&self.root, bound, self.avoids_ancestors);
        let Some((tasks, top)) = divide(run, &top, 1000 * crew.threads()) else { return Ok(None) };
        let (next, last_needed, watch) = (AtomicUsize::new(0), AtomicUsize::new(usize::MAX), run.watch);
        let work = |problem: &mut dyn Problem| {
            let claims = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            for index in claims.take_while(|&index| index < tasks.len() && index <= last_needed.load(Relaxed)) {
                let mut descent = Descent::new(&tasks[index].branch, top.bound, self.avoids_ancestors);
                let goal = first_goal(problem, &mut descent, watch, || index <= last_needed.load(Relaxed));
                if !matches!(goal, Ok(None)) {
                    last_needed.fetch_min(index, Relaxed);
                }
                tasks[index].report.get_or_init(|| Report { effort: descent.effort, bound: descent.bound, goal });
            }
        };
        crew.alongside(&work, || work(run.problem));
        gather(run, tasks, top)
    }
}

fn search_alone(run: &mut Run, descent: &mut Descent) -> Result<(), Halt> {
    let allowed = run.options.node_limit.map_or(u64::MAX, |limit| limit.saturating_sub(run.stats.expanded));
    while !descent.bound.is_met() {
        run.watch.poll()?;
        // With no expansion left, one more node is still tested for a goal.
        let pause = descent.resume(run.problem, (allowed - descent.effort.expanded).clamp(1, FUEL))?;
        if descent.effort.expanded > allowed {
            descent.effort.expanded = allowed;
            return Err(Limit::Nodes.into());
        }
        match pause {
            Pause::Goal(goal) => accept(run, &mut descent.bound, goal)?,
            Pause::Done => break,
            Pause::OutOfFuel | Pause::Horizon(_) => {}
        }
    }
    Ok(())
}

/// Cuts the tree at the first depth that has enough branches. None, if a goal or a halt comes first.
fn divide(run: &mut Run, top: &dyn Fn() -> Descent, wanted: usize) -> Option<(Vec<Task>, Descent)> {
    const DEEPEST_CUT: usize = 64;
    let mut horizon = 0;
    loop {
        horizon += 1;
        let (mut descent, mut tasks) = (top(), Vec::new());
        descent.horizon = horizon;
        while run.watch.poll().is_ok() {
            match descent.resume(run.problem, FUEL).ok()? {
                Pause::Horizon(_) if tasks.len() > 100 * wanted => return None,
                Pause::Horizon(branch) => {
                    tasks.push(Task { branch, approach: std::mem::take(&mut descent.effort), report: OnceLock::new() });
                }
                Pause::Goal(_) => return None,
                Pause::OutOfFuel => {}
                Pause::Done => break,
            }
        }
        run.watch.poll().ok()?;
        if tasks.is_empty() || tasks.len() >= wanted || horizon == DEEPEST_CUT {
            return Some((tasks, descent));
        }
    }
}

fn first_goal(
    problem: &mut dyn Problem,
    descent: &mut Descent,
    watch: &Watch,
    is_needed: impl Fn() -> bool,
) -> Result<Option<Branch>, Halt> {
    while is_needed() {
        watch.poll()?;
        match descent.resume(problem, FUEL)? {
            Pause::Goal(goal) => return Ok(Some(goal)),
            Pause::Done => break,
            Pause::OutOfFuel | Pause::Horizon(_) => {}
        }
    }
    Ok(None)
}

/// Adds up the tasks in order, as far as the first that ended the round.
fn gather(run: &mut Run, tasks: Vec<Task>, top: Descent) -> Result<Option<Bound>, Halt> {
    let (mut bound, mut effort) = (top.bound, Effort::default());
    for Task { approach, report, .. } in tasks {
        let Some(report) = report.into_inner() else { break };
        effort.include(approach);
        effort.include(report.effort);
        bound.least_refused = Cost::min(bound.least_refused, report.bound.least_refused);
        bound.met_dead_end |= report.bound.met_dead_end;
        match report.goal.transpose() {
            None => {}
            // Only an estimate below 0 lets in a goal above the bound.
            Some(Ok(goal)) if is_cheaper(bound.floor, goal.g) => return Ok(None),
            Some(ending) => {
                record(run, effort);
                accept(run, &mut bound, ending?)?;
                return Ok(Some(bound));
            }
        }
    }
    effort.include(top.effort);
    record(run, effort);
    Ok(Some(bound))
}

fn accept(run: &mut Run, bound: &mut Bound, Branch { mut states, .. }: Branch) -> Result<(), Halt> {
    let start = states.remove(0);
    let path = path_through(run, start, states, Parallel::Cheapest)?;
    bound.improve(run, path);
    Ok(())
}

fn record(run: &mut Run, effort: Effort) {
    run.stats.expanded += effort.expanded;
    run.stats.generated += effort.generated;
    run.stats.stored = run.stats.stored.max(effort.deepest as u64);
}
