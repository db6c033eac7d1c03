//! All that the library asks of an operating system, apart from files: a clock, threads and memory.
//!
//! A browser has no threads and no memory maps, so each function here says what it does there.

use std::io;
use std::num::NonZeroUsize;
use std::sync::OnceLock;

pub use web_time::Instant;

/// Without threads nothing can watch the limits from outside, so the work itself must look at them.
pub const HAS_THREADS: bool = !cfg!(target_family = "wasm");

pub fn available_threads() -> NonZeroUsize {
    std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN)
}

/// Starts a thread that nobody waits for, and says whether it could.
pub fn spawn(work: impl FnOnce() + Send + 'static) -> bool {
    HAS_THREADS && std::thread::Builder::new().spawn(work).is_ok()
}

/// The bytes that the process holds.
#[cfg(not(target_family = "wasm"))]
pub fn resident_bytes() -> usize {
    memory_stats::memory_stats().map_or(0, |usage| usage.physical_mem)
}

/// Without a [`Host`] it is the size of the module's memory, which never shrinks.
#[cfg(target_family = "wasm")]
pub fn resident_bytes() -> usize {
    const PAGE: usize = 1 << 16;
    HOST.get().map_or_else(|| core::arch::wasm32::memory_size(0).saturating_mul(PAGE), |host| (host.allocated)())
}

/// The most bytes held since this was last asked, for where no thread can take samples.
pub fn take_peak_bytes() -> usize {
    HOST.get().map_or_else(resident_bytes, |host| (host.take_peak)())
}

/// What a program in a browser can tell the library, in the place of an operating system.
#[derive(Debug)]
pub struct Host {
    /// The bytes that are allocated now.
    pub allocated: fn() -> usize,
    /// The most that were allocated since the last call.
    pub take_peak: fn() -> usize,
    /// Long work calls this often, since no other thread could cancel it.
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

/// Zeroed bytes, aligned for any word.
#[cfg(not(target_family = "wasm"))]
pub type ZeroedMemory = memmap2::MmapMut;

/// Asks for huge pages, which spare the processor most address translations.
#[cfg(not(target_family = "wasm"))]
pub fn zeroed_memory(bytes: usize) -> io::Result<ZeroedMemory> {
    let map = ZeroedMemory::map_anon(bytes)?;
    // This is only advice: a system without huge pages is slower, and no less right.
    #[cfg(target_os = "linux")]
    let _ = map.advise(memmap2::Advice::HugePage);
    Ok(map)
}

#[cfg(target_family = "wasm")]
pub type ZeroedMemory = Vec<u64>;

#[cfg(target_family = "wasm")]
pub fn zeroed_memory(bytes: usize) -> io::Result<ZeroedMemory> {
    let mut words = Vec::new();
    words.try_reserve_exact(bytes.div_ceil(8))?;
    words.resize(bytes.div_ceil(8), 0);
    Ok(words)
}
