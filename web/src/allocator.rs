//! Counts the bytes in use. A module's memory never shrinks, so its size would hold one search's memory against the next.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

static ALLOCATED: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

pub fn allocated() -> usize {
    ALLOCATED.load(Relaxed)
}

pub fn take_peak() -> usize {
    PEAK.swap(allocated(), Relaxed)
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Notes that a block has taken the place of `old` bytes, unless it could not be had.
fn counted(block: *mut u8, old: usize, new: usize) -> *mut u8 {
    if !block.is_null() {
        ALLOCATED.fetch_sub(old, Relaxed);
        PEAK.fetch_max(ALLOCATED.fetch_add(new, Relaxed) + new, Relaxed);
    }
    block
}

// SAFETY: Every call goes unchanged to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: The caller keeps the contract of this method, which is that of the system's.
        counted(unsafe { System.alloc(layout) }, 0, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: The block came from the system's allocator, with this layout.
        counted(unsafe { System.realloc(block, layout, size) }, layout.size(), size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        ALLOCATED.fetch_sub(layout.size(), Relaxed);
        // SAFETY: The block came from the system's allocator, with this layout.
        unsafe { System.dealloc(block, layout) }
    }
}
