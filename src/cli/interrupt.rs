//! Ctrl-C, which cancels the work in hand so that it can be reported, and then ends the program.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::output::Exit;
use crate::limits::{Limit, Watch};

/// A watch that Ctrl-C cancels for as long as this lives.
pub struct Interruptible(Watch);

impl Interruptible {
    pub fn new(watch: Watch) -> Self {
        #[cfg(not(target_family = "wasm"))]
        {
            static HANDLER: std::sync::Once = std::sync::Once::new();
            // Without the handler Ctrl-C still ends the program, only with no report.
            HANDLER.call_once(|| drop(ctrlc::set_handler(interrupt)));
        }
        let mut running = running();
        if running.is_interrupted {
            watch.cancel();
        }
        running.watches.push(watch.clone());
        Self(watch)
    }
}

impl std::ops::Deref for Interruptible {
    type Target = Watch;

    fn deref(&self) -> &Watch {
        &self.0
    }
}

impl Drop for Interruptible {
    fn drop(&mut self) {
        running().watches.retain(|watch| !std::ptr::eq(watch.flag(), self.0.flag()));
    }
}

/// Lets work that goes on from one watch to the next notice Ctrl-C.
pub fn poll_interrupt() -> Result<(), Limit> {
    if running().is_interrupted { Err(Limit::Cancelled) } else { Ok(()) }
}

/// Waits for another thread for as long as the limits allow. It gives `None` once that has nothing more to send.
pub fn receive<T>(receiver: &Receiver<T>, watch: &Watch) -> Result<Option<T>, Limit> {
    loop {
        match receiver.recv_timeout(Duration::from_millis(50)) {
            Err(RecvTimeoutError::Timeout) => watch.poll()?,
            sent => return Ok(sent.ok()),
        }
    }
}

/// A shell leaves a loop or a script only if its command died of the signal, whatever the exit code.
pub fn die_if_interrupted() {
    if poll_interrupt().is_err() {
        die();
    }
}

/// Lets the next command of the same process run.
pub fn forget_interrupt() {
    running().is_interrupted = false;
}

fn die() -> ! {
    #[cfg(unix)]
    let _ = signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGINT);
    std::process::exit(Exit::Limit as i32)
}

struct Running {
    watches: Vec<Watch>,
    is_interrupted: bool,
}

fn running() -> MutexGuard<'static, Running> {
    static RUNNING: Mutex<Running> = Mutex::new(Running { watches: Vec::new(), is_interrupted: false });
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The first Ctrl-C asks for what has been found; the second does not wait.
pub fn interrupt() {
    let mut running = running();
    if std::mem::replace(&mut running.is_interrupted, true) {
        die();
    }
    running.watches.iter().for_each(Watch::cancel);
}
