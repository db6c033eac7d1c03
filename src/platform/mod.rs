//! All that the library asks of an operating system, apart from files: a clock, threads and memory.
//!
//! A browser has no threads and no memory maps, so each function here says what it does there.

mod allocator;
mod footprint;
mod zeroed;

use std::num::NonZeroUsize;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

pub use allocator::CountingAllocator;
pub use web_time::Instant;
pub use zeroed::{ZeroedMemory, zeroed_memory};

/// Without threads nothing can watch the limits from outside, so the work itself must look at them.
pub const HAS_THREADS: bool = !cfg!(target_family = "wasm");

/// Asking reads several files, so it is done once.
pub fn available_threads() -> NonZeroUsize {
    static THREADS: OnceLock<NonZeroUsize> = OnceLock::new();
    *THREADS.get_or_init(|| std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN))
}

/// Starts a thread that nobody waits for, and says whether it could.
pub fn spawn(work: impl FnOnce() + Send + 'static) -> bool {
    HAS_THREADS && std::thread::Builder::new().spawn(work).is_ok()
}

/// Locks a mutex even if a thread has panicked while holding it. That panic is reported by its own thread.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The bytes that count against the memory limit: those that a [`Host`] has counted, or else all that the process holds.
pub fn resident_bytes() -> usize {
    HOST.get().map_or_else(footprint::footprint, |host| (host.allocated)())
}

/// The most bytes held since this was last asked, for where no thread can take samples.
pub fn take_peak_bytes() -> usize {
    HOST.get().map_or_else(resident_bytes, |host| (host.take_peak)())
}

/// What a program that embeds the library tells it, in the place of the operating system.
#[derive(Debug)]
pub struct Host {
    /// The bytes that are allocated now.
    pub allocated: fn() -> usize,
    /// The most that were allocated since the last call.
    pub take_peak: fn() -> usize,
    /// Where there are no threads, long work calls this often, since nothing else could cancel it.
    pub poll: fn(),
}

pub static HOST: OnceLock<Host> = OnceLock::new();

pub fn poll_host() {
    HOST.get().inspect(|host| (host.poll)());
}

/// Hands freed memory back to the system, so that it no longer counts as resident. Only glibc needs to be told.
pub fn release_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        unsafe extern "C" {
            safe fn malloc_trim(kept: usize) -> std::ffi::c_int;
        }
        malloc_trim(0);
    }
}

/// Lets the allocator reserve address space for only this many threads; the others share theirs. Only glibc reserves
/// much. No thread may have been started yet.
#[cfg(all(feature = "cli", target_os = "linux", target_env = "gnu"))]
pub fn limit_arenas(threads: NonZeroUsize) {
    const M_ARENA_MAX: std::ffi::c_int = -8;
    unsafe extern "C" {
        safe fn mallopt(option: std::ffi::c_int, value: std::ffi::c_int) -> std::ffi::c_int;
    }
    mallopt(M_ARENA_MAX, threads.get().try_into().unwrap_or(std::ffi::c_int::MAX));
}
