//! The threads of one search, each with its own copies of the problem, the heuristic and the pruning method.

use std::num::NonZeroUsize;

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{Estimator, Heuristic, Problem, PruningMethod, Run, SuccessorGenerator};

pub struct WorkerPool {
    threads: ThreadPool,
    workers: Vec<Worker>,
}

struct Worker {
    problem: Box<dyn Problem + Send>,
    heuristic: ForkedHeuristic,
    pruning: Option<Box<dyn PruningMethod + Send>>,
}

enum ForkedHeuristic {
    Blind,
    Own,
    Given(Box<dyn Heuristic + Send>),
}

impl WorkerPool {
    const STACK_BYTES: usize = 16 << 20;
    const MOST_THREADS: usize = 256;

    /// Workers to help the thread that calls, if the options, the search and the system allow any.
    pub fn new<P: Problem + ?Sized>(run: &Run<P>) -> Option<Self> {
        let threads = run.options.thread_count();
        let count = NonZeroUsize::new(threads.get().min(Self::MOST_THREADS) - 1)?.get();
        let workers = (0..count).map(|_| Worker::fork(run)).collect::<Option<_>>()?;
        let threads = ThreadPoolBuilder::new().num_threads(count).stack_size(Self::STACK_BYTES).build().ok()?;
        Some(Self { threads, workers })
    }

    /// The thread that calls is counted too.
    pub fn threads(&self) -> usize {
        self.workers.len() + 1
    }

    /// Sets every worker to `work` while this thread does its `own`, and waits for them all.
    pub fn run_alongside<T>(&mut self, work: &(dyn Fn(SuccessorGenerator) + Sync), own: impl FnOnce() -> T) -> T {
        self.threads.in_place_scope(|scope| {
            self.workers.iter_mut().for_each(|worker| scope.spawn(|_| work(worker.generator())));
            own()
        })
    }
}

impl Worker {
    fn fork<P: Problem + ?Sized>(run: &Run<P>) -> Option<Self> {
        let heuristic = match &run.heuristic {
            Estimator::Blind => ForkedHeuristic::Blind,
            Estimator::Own => ForkedHeuristic::Own,
            Estimator::Given(heuristic) => ForkedHeuristic::Given(heuristic.fork()?),
        };
        let pruning = match &run.pruning {
            Some(method) => Some(method.fork()?),
            None => None,
        };
        Some(Self { problem: run.problem.fork()?, heuristic, pruning })
    }

    fn generator(&mut self) -> SuccessorGenerator<'_> {
        let heuristic = match &mut self.heuristic {
            ForkedHeuristic::Blind => Estimator::Blind,
            ForkedHeuristic::Own => Estimator::Own,
            ForkedHeuristic::Given(heuristic) => Estimator::Given(&mut **heuristic),
        };
        let pruning = self.pruning.as_mut().map(|method| &mut **method as &mut dyn PruningMethod);
        SuccessorGenerator { problem: &mut *self.problem, heuristic, pruning }
    }
}
