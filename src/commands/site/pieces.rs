//! The pack and its tables, cut into small files that are named by their checksums.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::failure::{Cause, Failure, Result};

/// What the free plans of common hosts take: GitHub Pages 1 GB, and Cloudflare Pages 20,000 files.
pub const MOST_BYTES: u64 = 1_000_000_000;
const MOST_FILES: u64 = 20_000;
/// What is left of each for the page, and for the publisher's own files.
const SPARE_BYTES: u64 = 10_000_000;
const SPARE_FILES: u64 = 200;

/// Smaller pieces would only take more requests.
const LEAST_PIECE: u64 = 8 << 10;
/// The reader asks for bytes in multiples of this.
const STEP: u64 = 2 << 10;

/// A file that the page reads, under the name that it knows it by.
pub struct Source {
    pub name: String,
    path: PathBuf,
    size: u64,
}

/// What the page needs to know of one.
#[derive(Serialize)]
pub struct Cut {
    size: u64,
    piece: u64,
    /// The names of its pieces, with nothing between them.
    names: String,
}

impl Source {
    pub fn at(name: &str, path: &Path) -> Result<Source> {
        let size = path.metadata().map_err(unreadable(path))?.len();
        Ok(Source { name: name.into(), path: path.into(), size })
    }

    /// A file under its own name.
    pub fn named(path: &Path) -> Result<Source> {
        Source::at(&path.file_name().unwrap_or_default().to_string_lossy(), path)
    }

    /// Gives each piece to `store`, which returns its name.
    pub fn cut(&self, piece: u64, mut store: impl FnMut(&[u8]) -> Result<String>) -> Result<Cut> {
        let mut file = File::open(&self.path).map_err(unreadable(&self.path))?;
        let mut bytes = vec![0; piece as usize];
        let mut names = String::new();
        for start in (0..self.size).step_by(piece as usize) {
            let bytes = &mut bytes[..piece.min(self.size - start) as usize];
            file.read_exact(bytes).map_err(unreadable(&self.path))?;
            names += &store(bytes)?;
        }
        Ok(Cut { size: self.size, piece, names })
    }
}

fn unreadable(path: &Path) -> impl Fn(io::Error) -> Failure {
    move |error| Failure::new(Cause::Other, format!("cannot read {}: {error}", path.display()))
}

/// The pack and as many of its helpers as fit, and the smallest piece that leaves few enough files.
pub fn within_budget(pack: Source, helpers: Vec<Source>) -> (Vec<Source>, u64) {
    let mut left = (MOST_BYTES - SPARE_BYTES).saturating_sub(pack.size);
    let fits = |helper: &Source| left.checked_sub(helper.size).map(|rest| left = rest).is_some();
    let sources: Vec<_> = [pack].into_iter().chain(helpers.into_iter().filter(fits)).collect();
    let files = |piece| sources.iter().map(|source| source.size.div_ceil(piece)).sum::<u64>();
    let mut piece = LEAST_PIECE;
    while files(piece) > MOST_FILES - SPARE_FILES {
        piece += STEP;
    }
    (sources, piece)
}

#[test]
fn a_large_game_is_kept_within_what_hosts_take() {
    let source = |size| Source { name: String::new(), path: PathBuf::new(), size };
    let helpers = [100_000_000, 700_000_000, 500_000_000, 5].map(source).into();
    let (chosen, piece) = within_budget(source(250_000_000), helpers);
    let sizes: Vec<_> = chosen.iter().map(|source| source.size).collect();
    assert_eq!(sizes, [250_000_000, 100_000_000, 500_000_000, 5]);
    let files: u64 = sizes.iter().map(|size| size.div_ceil(piece)).sum();
    assert!((18_000..20_000).contains(&files), "{files}");
}
