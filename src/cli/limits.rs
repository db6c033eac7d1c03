//! What every run obeys, whatever its strategy: the limits, the seed, and Ctrl-C.

use std::num::NonZeroUsize;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::time::Duration;

use super::output::Exit;
use super::settings::{count, positive};
use crate::limits::{Limit, Watch};
use crate::search::Options;

#[derive(clap::Args, Clone, Copy)]
#[command(next_help_heading = "Any run")]
pub struct LimitArgs {
    /// Stop after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time_limit: Option<Duration>,
    /// Stop at this much memory, such as 500M or 2G; left out, most of what is free
    #[arg(long, value_name = "SIZE", value_parser = size)]
    memory_limit: Option<usize>,
    /// Stop after this many expansions
    #[arg(long, value_name = "N", value_parser = count::<u64>)]
    node_limit: Option<u64>,
    /// Use at most this many; left out, long searches use every core
    #[arg(long, value_name = "N", value_parser = positive)]
    threads: Option<NonZeroUsize>,
    /// Where chance starts, if any is used
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = count::<u64>)]
    seed: u64,
}

impl LimitArgs {
    pub fn options(&self) -> Options {
        Options { node_limit: self.node_limit, threads: self.threads, seed: self.seed, ..Options::default() }
    }

    /// Starts the clock.
    pub fn watch(&self) -> Interruptible {
        static DEFAULT_MEMORY: std::sync::LazyLock<Option<usize>> = std::sync::LazyLock::new(most_of_free_memory);
        let memory = self.memory_limit.or_else(|| *DEFAULT_MEMORY).into_iter().chain(allowed_memory()).min();
        Interruptible::new(Watch::new(self.time_limit, memory))
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.trim_end_matches('s').parse().ok().filter(|&seconds: &f64| seconds > 0.0);
    seconds
        .map(|seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
        .ok_or("give seconds, such as 10 or 0.5")
}

fn size(text: &str) -> Result<usize, &'static str> {
    let text = text.to_uppercase();
    let text = text.trim_end_matches('B').trim_end_matches('I');
    let bytes = ["K", "M", "G", "T"]
        .into_iter()
        .zip(1..)
        .find_map(|(unit, power)| Some(text.strip_suffix(unit)?.trim().parse::<f64>().ok()? * 1024_f64.powi(power)));
    // A small bare number is far likelier to lack its unit than to mean bytes.
    let bytes = bytes.or_else(|| text.parse().ok()).filter(|&bytes| bytes >= (1 << 20) as f64);
    bytes.map(|bytes| bytes as usize).ok_or("give a size of at least 1M, such as 500M or 2G")
}

fn most_of_free_memory() -> Option<usize> {
    let mut system = sysinfo::System::new().ok()?;
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    let in_container = system.cgroup_limits().map(|group| group.total_memory.saturating_sub(group.rss));
    let free = in_container.into_iter().chain([system.available_memory()]).filter(|&free| free > 0).min()?;
    usize::try_from(free / 4 * 3).ok()
}

/// Half of what `ulimit` allows: that counts memory which is only reserved, as a growing list's is.
fn allowed_memory() -> Option<usize> {
    #[cfg(unix)]
    let limits = [rlimit::Resource::AS, rlimit::Resource::DATA].map(|resource| resource.get_soft().ok());
    #[cfg(not(unix))]
    let limits: [Option<u64>; 0] = [];
    usize::try_from(limits.into_iter().flatten().min()? / 2).ok()
}

/// A watch that Ctrl-C cancels for as long as this lives.
pub struct Interruptible(Watch);

impl Interruptible {
    fn new(watch: Watch) -> Self {
        static HANDLER: Once = Once::new();
        // Without the handler Ctrl-C still ends the program, only with no report.
        HANDLER.call_once(|| drop(ctrlc::set_handler(interrupt)));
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

/// For work that goes on from one watch to the next.
pub fn poll_interrupt() -> Result<(), Limit> {
    if running().is_interrupted { Err(Limit::Cancelled) } else { Ok(()) }
}

/// Waits for another thread for as long as the limits allow. None once that has nothing more to send.
pub fn receive<T>(receiver: &Receiver<T>, watch: &Watch) -> Result<Option<T>, Limit> {
    loop {
        match receiver.recv_timeout(Duration::from_millis(50)) {
            Err(RecvTimeoutError::Timeout) => watch.poll()?,
            sent => return Ok(sent.ok()),
        }
    }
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
fn interrupt() {
    let mut running = running();
    if std::mem::replace(&mut running.is_interrupted, true) {
        std::process::exit(Exit::Limit as i32);
    }
    running.watches.iter().for_each(Watch::cancel);
}
