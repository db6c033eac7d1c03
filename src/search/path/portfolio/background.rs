//! Work that goes on while the plain search does. Its result is the same with a thread for it and without.

use std::thread::JoinHandle;

use crate::search::derived::Threads;

type Job<T> = Box<dyn FnOnce() -> T + Send>;

pub enum Background<T> {
    /// It is done when its result is asked for, which may be never.
    Deferred(Job<T>),
    Running(JoinHandle<T>),
}

impl<T: Send + 'static> Background<T> {
    pub fn start(threads: Threads, job: impl FnOnce() -> T + Send + 'static) -> Self {
        // The job is sent only once the thread exists, since the system may refuse one.
        let (sender, receiver) = std::sync::mpsc::channel::<Job<T>>();
        let run = move || receiver.recv().expect("the job is sent")();
        match threads.are_several().then(|| std::thread::Builder::new().spawn(run).ok()).flatten() {
            Some(thread) => {
                sender.send(Box::new(job)).expect("the thread waits for it");
                Self::Running(thread)
            }
            None => Self::Deferred(Box::new(job)),
        }
    }

    pub fn finish(self) -> T {
        match self {
            Self::Deferred(job) => job(),
            Self::Running(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        }
    }

    /// Unparks its thread, and says whether that is still at work.
    pub fn wake(&self) -> bool {
        let Self::Running(handle) = self else { return false };
        handle.thread().unpark();
        !handle.is_finished()
    }

    /// Waits for its thread, if it has one. The job should have been told to stop.
    pub fn abandon(self) {
        if self.wake() {
            self.finish();
        }
    }
}
