//! Numbered tasks on several threads. Results are merged in the order of the numbers, so threads change no answer.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::OptimisationRun;
use super::candidates;
use crate::limits::Halt;
use crate::search::{Optimisation, Run, SuccessorGenerator, WorkerPool};

pub type Task<'a, T> = &'a (dyn Fn(&mut OptimisationRun, u64) -> Result<T, Halt> + Sync);

/// The calling thread, and perhaps helpers.
pub struct TaskRunner(Option<WorkerPool>);

impl TaskRunner {
    pub fn new(run: &OptimisationRun, tasks: u64) -> Self {
        // A trace and a node limit both follow one sequence of steps.
        let can_share = tasks > 1 && run.observer.is_none() && run.nodes_left().is_none();
        Self(can_share.then(|| WorkerPool::new(run)).flatten())
    }

    pub fn threads(&self) -> u64 {
        self.0.as_ref().map_or(1, WorkerPool::threads) as u64
    }

    /// Runs the tasks from 0 up to `count`, which may be more than time allows, or up to one that cannot be beaten.
    pub fn repeat(&mut self, run: &mut OptimisationRun, count: u64, task: Task<()>) -> Result<(), Halt> {
        let wave = 256 * self.threads();
        let end = AtomicU64::new(count);
        let task = |run: &mut OptimisationRun, number: u64| {
            if number < end.load(Relaxed) {
                task(run, number)?;
                if candidates::is_unbeatable(run, candidates::best_loss(run)) {
                    end.fetch_min(number, Relaxed);
                }
            }
            Ok(())
        };
        let mut firsts = (0..).step_by(wave as usize).take_while(|&first| first < end.load(Relaxed));
        firsts.try_for_each(|first: u64| self.map(run, first..count.min(first.saturating_add(wave)), &task).map(drop))
    }

    pub fn map<T: Send>(
        &mut self,
        run: &mut OptimisationRun,
        numbers: Range<u64>,
        task: Task<T>,
    ) -> Result<Vec<T>, Halt> {
        let Some(pool) = &mut self.0 else { return numbers.map(|number| task(run, number)).collect() };
        let OptimisationRun { options, watch, strategy, ref solutions, .. } = *run;
        let next = AtomicU64::new(numbers.start);
        let reports = Mutex::new(Vec::new());
        let work = |problem: &mut dyn Optimisation| {
            while let Some(number) = Some(next.fetch_add(1, Relaxed)).filter(|number| numbers.contains(number)) {
                let mut own =
                    OptimisationRun { solutions: solutions.clone(), ..Run::blind(problem, options, watch, strategy) };
                let result = task(&mut own, number);
                if result.is_err() {
                    next.store(numbers.end, Relaxed);
                }
                let best = candidates::best(&own).map(|(state, loss)| (state.to_vec(), loss));
                reports.lock().expect("no task panics").push((number, result, best, own.stats));
            }
        };
        let on_worker = |generator: SuccessorGenerator| {
            work(generator.problem.as_optimisation().expect("the fork of an optimisation is an optimisation"));
        };
        pool.run_alongside(&on_worker, || work(run.problem));
        let mut reports = reports.into_inner().expect("no task panics");
        reports.sort_unstable_by_key(|&(number, ..)| number);
        for (_, _, best, stats) in &reports {
            best.iter().for_each(|(state, loss)| _ = candidates::keep(run, state, *loss));
            run.stats.include(stats);
        }
        reports.into_iter().map(|(_, result, ..)| result).collect()
    }
}

/// The number of attempts that `--restarts` asks for.
pub fn attempts(run: &OptimisationRun) -> Option<u64> {
    run.options.restarts.map(|restarts| (restarts as u64).saturating_add(1))
}

/// As [`attempts`], for a search that otherwise fills the time given.
pub fn attempts_in_time(run: &OptimisationRun) -> u64 {
    attempts(run).unwrap_or(if run.watch.time_left().is_some() { u64::MAX } else { 1 })
}
