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
    /// The paths of this processor, fastest first. The last is `portable`, which uses only what
    /// every processor of its kind has: on x86-64 it is `sse2`, and on Arm `neon`.
    pub fn available() -> Vec<VectorPath> {
        let paths = [
            #[cfg(target_arch = "x86_64")]
            ("avx512", Level::new().as_avx512().map(Level::Avx512)),
            #[cfg(target_arch = "x86_64")]
            ("avx2", Level::new().as_avx2().map(Level::Avx2)),
            #[cfg(target_arch = "x86_64")]
            ("sse4.2", Level::new().as_sse4_2().map(Level::Sse4_2)),
            #[cfg(target_arch = "x86_64")]
            ("sse2", Level::new().as_sse2().map(Level::Sse2)),
            #[cfg(target_arch = "aarch64")]
            ("neon", Level::new().as_neon().map(Level::Neon)),
            ("portable", Some(Level::baseline())),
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
