//! Zeroed memory for tables that are read at random.

use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;

use crate::limits::{Limit, Watch};

/// An array of zeros. A large one lies in huge pages, which spare the processor most address translations.
#[derive(Debug)]
pub enum Pages<T> {
    Small(Vec<T>),
    Huge(MmapMut),
}

const HUGE_PAGE: usize = 2 << 20;

impl<T: Pod> Pages<T> {
    pub fn zeroed(len: usize, watch: &Watch) -> Result<Self, Limit> {
        let bytes = len.checked_mul(size_of::<T>()).ok_or(Limit::Memory)?;
        if bytes < HUGE_PAGE {
            return Ok(Self::Small(vec![T::zeroed(); len]));
        }
        watch.reserve(bytes)?;
        let map = MmapMut::map_anon(bytes).map_err(|_| Limit::Memory)?;
        // This is only advice: a system without huge pages is slower, and no less right.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self::Huge(map))
    }
}

impl<T: Pod> Deref for Pages<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match self {
            Self::Small(items) => items,
            Self::Huge(map) => bytemuck::cast_slice(map),
        }
    }
}

impl<T: Pod> DerefMut for Pages<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        match self {
            Self::Small(items) => items,
            Self::Huge(map) => bytemuck::cast_slice_mut(map),
        }
    }
}

/// Starts to bring an item into the cache, so that the wait for it overlaps other work.
#[inline(always)]
pub fn prefetch<T>(item: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads and writes nothing, and every x86-64 processor has the instruction.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(item).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = item;
}
