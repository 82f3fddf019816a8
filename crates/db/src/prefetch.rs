//! Asking for memory before it is needed, so that several waits for it overlap.

/// The bytes that arrive together.
pub const CACHE_LINE: usize = 64;

/// Asks for the cache line of an item, without waiting for it.
#[inline(always)]
pub fn prefetch<T>(item: &T) {
    hint::<true>(std::ptr::from_ref(item).addr());
}

/// [`prefetch`] for an item of a slice. A hint needs no check of its bounds.
#[inline(always)]
pub fn prefetch_at<T>(items: &[T], index: usize) {
    hint::<true>(items.as_ptr().wrapping_add(index).addr());
}

/// Asks for the cache line at an address, but not as far as the nearest cache.
#[inline(always)]
pub fn prefetch_far(address: usize) {
    hint::<false>(address);
}

#[inline(always)]
#[allow(unsafe_code, unused_variables)]
fn hint<const NEAR: bool>(address: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has SSE, and a prefetch is only a hint, valid for any address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _MM_HINT_T1, _mm_prefetch};
        let address = std::ptr::without_provenance(address);
        if NEAR {
            _mm_prefetch::<_MM_HINT_T0>(address)
        } else {
            _mm_prefetch::<_MM_HINT_T1>(address)
        }
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch is only a hint, valid for any address, and changes no register.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
}
