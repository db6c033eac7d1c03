//! Zeroed memory for tables that are read at random.

use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;
use std::sync::atomic::AtomicU32;

use bytemuck::Pod;

use crate::limits::{Limit, Watch};
use crate::platform::{ZeroedMemory, zeroed_memory};

/// An array of zeros. A large one lies in huge pages, which spare the processor most address translations.
#[derive(Debug)]
pub struct ZeroedArray<T> {
    /// They lie in one of the owners, which a look-up need not then choose between.
    items: NonNull<[T]>,
    _owners: (Vec<T>, Option<ZeroedMemory>),
}

const HUGE_PAGE: usize = 2 << 20;

impl<T: Pod> ZeroedArray<T> {
    pub fn small(len: usize) -> Self {
        let mut items = vec![T::zeroed(); len];
        Self { items: NonNull::from(&mut items[..]), _owners: (items, None) }
    }

    pub fn zeroed(len: usize, watch: &Watch) -> Result<Self, Limit> {
        let bytes = len.checked_mul(size_of::<T>()).ok_or(Limit::Memory)?;
        if bytes < HUGE_PAGE {
            return Ok(Self::small(len));
        }
        watch.reserve(bytes)?;
        let mut map = zeroed_memory(bytes).map_err(|_| Limit::Memory)?;
        Ok(Self {
            items: NonNull::from(&mut bytemuck::cast_slice_mut(&mut map[..])[..len]),
            _owners: (Vec::new(), Some(map)),
        })
    }
}

impl ZeroedArray<u32> {
    pub fn as_atomics(&mut self) -> &[AtomicU32] {
        // SAFETY: an atomic has the size and the alignment of its number, and nothing else reaches these while they are lent.
        unsafe { std::slice::from_raw_parts(self.as_mut_ptr().cast(), self.len()) }
    }
}

impl<T> Deref for ZeroedArray<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the owners keep the items in place for as long as `self` lives, and nothing else reaches them.
        unsafe { self.items.as_ref() }
    }
}

impl<T> DerefMut for ZeroedArray<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as for `deref`.
        unsafe { self.items.as_mut() }
    }
}

// SAFETY: it owns its items, as a vector does.
unsafe impl<T: Send> Send for ZeroedArray<T> {}
// SAFETY: as for `Send`.
unsafe impl<T: Sync> Sync for ZeroedArray<T> {}

/// Starts to bring an item into the cache, so that the wait for it overlaps other work. It need not exist.
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads and writes nothing, at any address, and every x86-64 processor has the instruction.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(items.as_ptr().wrapping_add(index).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (items, index);
}
