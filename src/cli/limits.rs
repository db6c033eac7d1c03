//! What every run obeys, whatever its strategy: the limits, the threads and the seed.

use std::num::NonZeroUsize;
use std::sync::LazyLock;
use std::time::Duration;

use super::interrupt::{Caller, Interruptible};
use super::memory::{allowed_memory, allowed_threads, most_of_free_memory, most_of_recently_free_memory};
use super::ranks::NEIGHBOURS;
use super::settings::{count, positive};
use crate::limits::Watch;
use crate::platform::{available_threads, resident_bytes};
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
        // The other cores have ranks of their own.
        let threads = self.threads.or(NEIGHBOURS.get().map(|_| NonZeroUsize::MIN));
        let wanted = threads.unwrap_or_else(available_threads);
        let threads = allowed_threads().filter(|&allowed| allowed < wanted).or(threads);
        Options { node_limit: self.node_limit, threads, seed: self.seed, ..Options::default() }
    }

    /// Starts the clock.
    pub fn watch(&self) -> Interruptible {
        self.watch_for(Caller::Shell)
    }

    pub fn watch_for(&self, caller: Caller) -> Interruptible {
        static AT_FIRST: LazyLock<Option<usize>> =
            LazyLock::new(|| Some(most_of_free_memory()? / NEIGHBOURS.get().map_or(1, |ranks| ranks.get())));
        let (held, free): (_, fn() -> _) = match caller {
            Caller::Shell => (0, || *AT_FIRST),
            Caller::Program(_) => (resident_bytes(), most_of_recently_free_memory),
        };
        let memory = self.memory_limit.or_else(free).into_iter().chain(allowed_memory()).min();
        caller.guard(Watch::new(self.time_limit, memory.map(|more| more.saturating_add(held))))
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
