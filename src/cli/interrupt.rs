//! Ctrl-C, which cancels the work in hand so that it can be reported, and then ends the program.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard};
use std::time::Duration;

use super::output::Exit;
use crate::limits::{Limit, Watch};
use crate::platform::lock;

/// Who a command works for, which decides what interrupts it and what its memory limit counts.
#[derive(Clone, Copy)]
pub enum Caller<'a> {
    /// The command is the whole process.
    Shell,
    /// A program that has signal handlers and memory of its own.
    Program(&'a Interrupts),
}

impl Caller<'_> {
    pub fn guard(self, watch: Watch) -> Interruptible {
        #[cfg(not(target_family = "wasm"))]
        if let Self::Shell = self {
            static HANDLER: std::sync::Once = std::sync::Once::new();
            // Without the handler Ctrl-C still ends the program, only with no report.
            HANDLER.call_once(|| drop(ctrlc::set_handler(interrupt)));
        }
        self.interrupts().guard(watch)
    }

    /// Lets work that goes on from one watch to the next notice an interrupt.
    pub fn poll(self) -> Result<(), Limit> {
        if self.interrupts().running().is_interrupted { Err(Limit::Cancelled) } else { Ok(()) }
    }

    fn interrupts(&self) -> &Interrupts {
        if let Self::Program(interrupts) = self { interrupts } else { &CTRL_C }
    }
}

/// Cancels the watches of some work, also those that it makes later.
#[derive(Clone, Default)]
pub struct Interrupts(Arc<Mutex<Running>>);

#[derive(Default)]
struct Running {
    watches: Vec<Watch>,
    is_interrupted: bool,
}

static CTRL_C: LazyLock<Interrupts> = LazyLock::new(Interrupts::default);

impl Interrupts {
    pub fn interrupt(&self) {
        let mut running = self.running();
        running.is_interrupted = true;
        running.watches.iter().for_each(Watch::cancel);
    }

    pub(super) fn guard(&self, watch: Watch) -> Interruptible {
        let mut running = self.running();
        if running.is_interrupted {
            watch.cancel();
        }
        running.watches.push(watch.clone());
        Interruptible { watch, interrupts: self.clone() }
    }

    fn running(&self) -> MutexGuard<'_, Running> {
        lock(&self.0)
    }
}

/// A watch that an interrupt cancels for as long as this lives.
pub struct Interruptible {
    watch: Watch,
    interrupts: Interrupts,
}

impl std::ops::Deref for Interruptible {
    type Target = Watch;

    fn deref(&self) -> &Watch {
        &self.watch
    }
}

impl Drop for Interruptible {
    fn drop(&mut self) {
        self.interrupts.running().watches.retain(|watch| !std::ptr::eq(watch.flag(), self.watch.flag()));
    }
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
    if Caller::Shell.poll().is_err() {
        die();
    }
}

/// Lets the next command of the same process run.
pub fn forget_interrupt() {
    CTRL_C.running().is_interrupted = false;
}

/// Takes an interrupt that another rank, or the launcher, has had. It does not count as a second one.
#[cfg(feature = "mpi")]
pub fn pass_on_interrupt() {
    CTRL_C.interrupt();
}

fn die() -> ! {
    #[cfg(unix)]
    let _ = signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGINT);
    std::process::exit(Exit::Limit as i32)
}

/// The first Ctrl-C asks for what has been found; the second does not wait.
pub fn interrupt() {
    die_if_interrupted();
    CTRL_C.interrupt();
}
