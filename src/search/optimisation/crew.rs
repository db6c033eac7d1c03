//! Numbered tasks on several threads. Results are merged in the order of the numbers, so threads change no answer.

use std::ops::Range;
use std::sync::Mutex;

use rayon::prelude::*;

use super::space;
use crate::limits::Halt;
use crate::search::{Problem, Run, Stats};

pub type Task<'a, T> = &'a (dyn Fn(&mut Run, u64) -> Result<T, Halt> + Sync);

/// A copy of the problem for each thread; none where the work stays on one.
pub struct Crew(Vec<Box<dyn Problem + Send>>);

impl Crew {
    pub fn new(run: &Run, tasks: u64) -> Self {
        let threads = run.options.threads.map_or_else(rayon::current_num_threads, usize::from);
        let threads = threads.min(rayon::current_num_threads()).min(tasks.try_into().unwrap_or(usize::MAX));
        // A trace and a node limit both follow one sequence of steps.
        let is_shared = threads > 1 && run.observer.is_none() && run.options.node_limit.is_none();
        Self((0..threads).filter(|_| is_shared).map_while(|_| run.problem.fork()).collect())
    }

    pub fn threads(&self) -> u64 {
        self.0.len().max(1) as u64
    }

    /// Runs the tasks from 0 up to `count`, which may be more than time allows.
    pub fn repeat(&mut self, run: &mut Run, count: u64, task: Task<()>) -> Result<(), Halt> {
        let wave = 256 * self.threads();
        let mut firsts = (0..count).step_by(wave as usize);
        firsts.try_for_each(|first| self.map(run, first..count.min(first.saturating_add(wave)), task).map(drop))
    }

    pub fn map<T: Send>(&mut self, run: &mut Run, numbers: Range<u64>, task: Task<T>) -> Result<Vec<T>, Halt> {
        if self.0.is_empty() {
            return numbers.map(|number| task(run, number)).collect();
        }
        let (options, watch, strategy, best) = (run.options, run.watch, run.strategy, &run.solutions);
        let numbers = Mutex::new(numbers);
        let work = |problem: &mut Box<dyn Problem + Send>| {
            let mut reports = Vec::new();
            while let Some(number) = numbers.lock().ok().and_then(|mut numbers| numbers.next()) {
                let (problem, solutions, (notes, stats)) = (&mut **problem, best.clone(), Default::default());
                let mut own =
                    Run { problem, options, watch, observer: None, strategy, solutions, bound: None, notes, stats };
                let result = task(&mut own, number);
                if let (Err(_), Ok(mut numbers)) = (&result, numbers.lock()) {
                    numbers.start = numbers.end;
                }
                reports.push((
                    number,
                    result,
                    space::best(&own).map(|(state, loss)| (state.to_vec(), loss)),
                    own.stats,
                ));
            }
            reports
        };
        let mut reports: Vec<_> = self.0.par_iter_mut().flat_map_iter(work).collect();
        reports.sort_unstable_by_key(|&(number, ..)| number);
        for (_, _, best, Stats { expanded, generated, stored, .. }) in &reports {
            best.iter().for_each(|(state, loss)| _ = space::keep(run, state, *loss));
            run.stats.expanded += expanded;
            run.stats.generated += generated;
            run.stats.stored = run.stats.stored.max(*stored);
        }
        reports.into_iter().map(|(_, result, ..)| result).collect()
    }
}

/// The number of attempts that `--restarts` asks for.
pub fn attempts(run: &Run) -> Option<u64> {
    run.options.restarts.map(|restarts| (restarts as u64).saturating_add(1))
}

/// As [`attempts`], for a search that otherwise fills the time given.
pub fn attempts_in_time(run: &Run) -> u64 {
    attempts(run).unwrap_or(if run.watch.time_left().is_some() { u64::MAX } else { 1 })
}
