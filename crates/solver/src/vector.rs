//! The choice of vector instructions, made at run time.

use std::fmt;
use std::str::FromStr;

use fearless_simd::Level;

/// A set of vector instructions that this processor has. Every path gives the same bytes.
#[derive(Clone, Copy, Debug)]
pub struct VectorPath {
    name: &'static str,
    pub(crate) level: Level,
}

impl VectorPath {
    /// The paths of this processor, fastest first. The last is `portable`, which is plain Rust.
    pub fn available() -> Vec<VectorPath> {
        let paths = [
            #[cfg(target_arch = "x86_64")]
            ("avx512", Level::new().as_avx512().map(Level::Avx512)),
            #[cfg(target_arch = "x86_64")]
            ("avx2", Level::new().as_avx2().map(Level::Avx2)),
            #[cfg(target_arch = "aarch64")]
            ("neon", Level::new().as_neon().map(Level::Neon)),
            ("portable", Some(Level::fallback())),
        ];
        paths
            .into_iter()
            .filter_map(|(name, level)| Some(VectorPath { name, level: level? }))
            .collect()
    }
}

/// The fastest path.
impl Default for VectorPath {
    fn default() -> VectorPath {
        VectorPath::available()[0]
    }
}

impl fmt::Display for VectorPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

/// A name of no vector path of this processor.
#[derive(Clone, Debug, thiserror::Error)]
#[error("this processor has: {0}")]
pub struct UnknownVectorPath(String);

impl FromStr for VectorPath {
    type Err = UnknownVectorPath;

    fn from_str(name: &str) -> Result<VectorPath, UnknownVectorPath> {
        let paths = VectorPath::available();
        let names: Vec<_> = paths.iter().map(|path| path.name).collect();
        paths.into_iter().find(|path| path.name == name).ok_or(UnknownVectorPath(names.join(", ")))
    }
}

/// Evaluates an expression that is generic over `Simd` with the token of a [`VectorPath`].
macro_rules! on_path {
    ($path:expr, $simd:ident => $body:expr) => {
        match $path.level {
            #[cfg(target_arch = "x86_64")]
            fearless_simd::Level::Avx512($simd) => $body,
            #[cfg(target_arch = "x86_64")]
            fearless_simd::Level::Avx2($simd) => $body,
            #[cfg(target_arch = "aarch64")]
            fearless_simd::Level::Neon($simd) => $body,
            _ => {
                let $simd = fearless_simd::Fallback::new();
                $body
            }
        }
    };
}
pub(crate) use on_path;

/// Asks for the cache line of `items[index]`, without waiting for it.
#[inline(always)]
#[allow(unsafe_code, unused_variables)]
pub(crate) fn prefetch<T>(items: &[T], index: usize) {
    let address = items.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has SSE, and a prefetch is only a hint, valid for any address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch is only a hint, valid for any address, and changes no register.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
}
