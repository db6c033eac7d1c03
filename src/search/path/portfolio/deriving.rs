//! Derives beside the plain search. The result is handed over once the work that it took has been allowed, however soon it
//! was ready, so the search is the same on any number of threads.

use std::sync::Arc;
use std::time::Duration;

use super::background::Background;
use super::launch::{Derived, Launch};
use crate::effort::{Effort, Meter, Work};
use crate::limits::Limit;
use crate::search::derived::Threads;

pub struct Deriving {
    pub launch: Launch,
    pub uses_file: bool,
    job: Job,
}

enum Job {
    /// Each attempt begins anew.
    Unstarted,
    Running(Worker),
    Finished(Derived, Effort),
}

/// It waits whenever it has done the work that it is allowed.
struct Worker {
    thread: Option<Background<Result<(Derived, Effort), Limit>>>,
    meter: Arc<Meter>,
}

impl Deriving {
    pub fn new(launch: Launch, uses_file: bool) -> Self {
        Self { launch, uses_file, job: Job::Unstarted }
    }

    /// Gives the work a thread, if there are any, so that none of it is done twice.
    pub fn start(&mut self) {
        let meter = Arc::new(Meter::default());
        let mut effort = self.launch.effort.metered(meter.clone());
        let derive = self.launch.deriver();
        let thread = Background::start(Threads::of_system(), move || {
            derive(&mut effort).map(|derived| (derived, effort.unmetered()))
        });
        if let Background::Running(_) = thread {
            self.job = Job::Running(Worker { thread: Some(thread), meter });
        }
    }

    /// Lets it go on meanwhile, up to some work in all, if there is a thread to spare.
    pub fn run_ahead(&self, allowance: Work) {
        if let (Job::Running(Worker { thread: Some(thread), meter }), true) =
            (&self.job, self.launch.threads.are_several())
        {
            meter.allow(allowance);
            thread.wake();
        }
    }

    /// None if it takes more work in all than the allowance.
    pub fn finish(&mut self, allowance: Work) -> Result<Option<Derived>, Limit> {
        self.launch.effort.watch().report("deriving".into());
        let (derived, effort) = match std::mem::replace(&mut self.job, Job::Unstarted) {
            Job::Unstarted => {
                let mut effort = self.launch.effort.clone();
                let Some(derived) = effort.within(allowance, self.launch.deriver())? else { return Ok(None) };
                (derived, effort)
            }
            Job::Running(mut worker) => match worker.wait(allowance) {
                Some(result) => result?,
                None => {
                    self.job = Job::Running(worker);
                    return Ok(None);
                }
            },
            Job::Finished(derived, effort) => (derived, effort),
        };
        if effort.spent() > allowance {
            self.job = Job::Finished(derived, effort);
            return Ok(None);
        }
        self.launch.effort = effort;
        Ok(Some(derived))
    }
}

impl Worker {
    /// None once it has passed the allowance.
    fn wait(&mut self, allowance: Work) -> Option<Result<(Derived, Effort), Limit>> {
        self.meter.allow(allowance);
        while self.thread.as_ref()?.wake() {
            (self.meter.spent() <= allowance).then_some(())?;
            std::thread::sleep(Duration::from_micros(100));
        }
        self.thread.take().map(Background::finish)
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.meter.close();
        self.thread.take().into_iter().for_each(Background::abandon);
    }
}
