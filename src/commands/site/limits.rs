//! What a host takes, and which of a site's data fits into that.

use std::iter::{once, repeat};

use super::folder::Size;
use super::pieces::Source;
use crate::failure::{Failure, Result};
use crate::show;

/// What the free plans of common hosts take: GitHub Pages 1 GB, and Cloudflare Pages 20,000 files.
pub const USUAL: Size = Size { bytes: 1_000_000_000, files: 20_000 };
/// What is left for the publisher's own files.
const SPARE: Size = Size { bytes: 500_000, files: 10 };

/// Smaller pieces would only take more requests, and a larger one would be a long wait.
const LEAST_PIECE: u64 = 8 << 10;
const MOST_PIECE: u64 = 4 << 20;
/// A game asks a pack far more often than its helpers, so their pieces are so many times larger.
const HELPER_SCALE: u64 = 2;
/// The reader asks for bytes in multiples of this.
const STEP: u64 = 2 << 10;
/// The manifest's bytes for each piece.
const NAME: u64 = 16;

#[derive(clap::Args)]
pub struct Limits {
    /// The most files that the host takes [default: 20000]
    #[arg(long, value_name = "N")]
    max_files: Option<u64>,
    /// The most bytes that the host takes, such as 500MB [default: 1GB, or what the pack alone needs]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    max_size: Option<u64>,
}

/// A number with a unit of bytes. One without is refused, since it is seldom meant as bytes.
fn size(text: &str) -> std::result::Result<u64, &'static str> {
    const UNITS: [(&str, f64); 6] = [
        ("kb", 1e3),
        ("mb", 1e6),
        ("gb", 1e9),
        ("kib", 1024.0),
        ("mib", 1_048_576.0),
        ("gib", 1_073_741_824.0),
    ];
    let text = text.to_ascii_lowercase();
    let in_unit = |&(unit, bytes): &(&str, f64)| {
        let number: f64 = text.trim().strip_suffix(unit)?.trim().parse().ok()?;
        (number.is_finite() && number >= 0.0).then_some((number * bytes) as u64)
    };
    UNITS.iter().find_map(in_unit).ok_or("expected a size with its unit, such as 500MB or 1.5GB")
}

/// The room that a host has for a site's data.
pub struct Room {
    host: Size,
    /// Whether the user has given its bytes. If not, a larger pack may pass them.
    is_size_given: bool,
    /// What is not data.
    rest: Size,
}

impl Limits {
    /// The room beside a page of some size.
    pub fn beside(&self, page: Size) -> Room {
        let bytes = self.max_size.unwrap_or(USUAL.bytes);
        let files = self.max_files.unwrap_or(USUAL.files);
        Room {
            host: Size { bytes, files },
            is_size_given: self.max_size.is_some(),
            rest: Size { bytes: page.bytes + SPARE.bytes, files: page.files + SPARE.files },
        }
    }
}

impl Room {
    /// The least that a site with files of these sizes takes of a host.
    fn least_for(&self, sizes: &[u64]) -> Size {
        let names = NAME * pieces(sizes, LEAST_PIECE).min(self.host.files);
        let bytes = self.rest.bytes + sizes.iter().sum::<u64>() + names;
        Size { bytes, files: self.rest.files + pieces(sizes, MOST_PIECE) }
    }

    /// Refuses limits that no site with a pack of some size can meet. That size is exact, or `about`.
    pub fn check(&self, pack: u64, about: &str) -> Result {
        let least = self.least_for(&[pack]);
        let megabytes = least.bytes.div_ceil(1_000_000);
        let (needed, option) = if least.files > self.host.files {
            (format!("{} files", show::number(least.files)), format!("--max-files {}", least.files))
        } else if least.bytes > self.host.bytes && self.is_size_given {
            (format!("{megabytes} MB"), format!("--max-size {megabytes}MB"))
        } else {
            return Ok(());
        };
        Err(Failure::bad_input(format!(
            "no site fits these limits: the least takes {about}{needed}"
        ))
        .hint(format!("give {option} or more, or choose a game with fewer stones")))
    }

    /// The pack and as many of its helpers as fit, each with the size of its pieces. They are the
    /// smallest that leave few enough files.
    pub fn fill(&self, pack: Source, helpers: Vec<Source>) -> Result<Vec<(Source, u64)>> {
        self.check(pack.size, "")?;
        let mut sizes = vec![pack.size];
        let mut sources = vec![pack];
        for helper in helpers {
            let least = self.least_for(&[&sizes[..], &[helper.size]].concat());
            if least.bytes <= self.host.bytes && least.files <= self.host.files {
                sizes.push(helper.size);
                sources.push(helper);
            }
        }
        let (of_pack, of_helpers) = sizes.split_at(1);
        let scaled = |piece: u64| (piece * HELPER_SCALE).min(MOST_PIECE);
        let files = |piece: u64| pieces(of_pack, piece) + pieces(of_helpers, scaled(piece));
        let mut piece = LEAST_PIECE;
        while self.rest.files + files(piece) > self.host.files {
            piece += STEP;
        }
        let piece_sizes = once(piece).chain(repeat(scaled(piece)));
        Ok(sources.into_iter().zip(piece_sizes).collect())
    }
}

fn pieces(sizes: &[u64], piece: u64) -> u64 {
    sizes.iter().map(|size| size.div_ceil(piece)).sum()
}

#[test]
fn a_large_game_is_kept_within_what_hosts_take() {
    let page = Size { bytes: 2_000_000, files: 40 };
    let cases = [
        (None, None, vec![250_000_000, 100_000_000, 500_000_000, 5]),
        (Some(1000), Some(500_000_000), vec![250_000_000, 100_000_000, 5]),
        (Some(111), None, vec![250_000_000, 5]),
    ];
    for (max_files, max_size, expected) in cases {
        let helpers = [100_000_000, 700_000_000, 500_000_000, 5].map(Source::of_size).into();
        let room = Limits { max_files, max_size }.beside(page);
        let Ok(chosen) = room.fill(Source::of_size(250_000_000), helpers) else { panic!() };
        let sizes: Vec<_> = chosen.iter().map(|(source, _)| source.size).collect();
        assert_eq!(sizes, expected);
        let pieces = chosen.iter().map(|(source, piece)| source.size.div_ceil(*piece));
        let files = page.files + pieces.sum::<u64>();
        assert!((room.host.files * 9 / 10..room.host.files).contains(&files), "{files}");
    }
    let sizes = ["500MB", "0.5 gb", "2KiB", "500", "-1MB", "infGB"].map(|text| size(text).ok());
    assert_eq!(sizes, [Some(500_000_000), Some(500_000_000), Some(2048), None, None, None]);
}
