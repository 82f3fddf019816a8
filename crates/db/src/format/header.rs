//! The header of a table file, to and from bytes.

use std::path::Path;

use morris_board::{Material, PerfectHash, Rules};

use super::codec::Codec;
use super::{Content, Counts, FileName, Metric, Summary, checksum, rules};
use crate::Error;

const MAGIC: &[u8; 8] = b"MORRISDB";
/// The latest version. A header has the first that can hold it, which the most programs can read.
const VERSION: u32 = 5;
/// The magic, the version and their checksum: the same in every version, so that damage is never
/// mistaken for a later format.
const PREAMBLE_LEN: usize = 16;
/// The offset of the histogram.
const FIXED_LEN: usize = 112;
const NO_POSITION: u64 = u64::MAX;
const FAILS_ITS_CHECKSUM: &str = "has a header that fails its checksum";

/// Whether a file starts as a table's does.
pub fn is_table(start: &[u8]) -> bool {
    start.starts_with(MAGIC)
}

/// Why bytes are not a header.
pub enum Fault {
    Damaged(String),
    TooNew(String),
}

fn damaged<T>(damage: &str) -> Result<T, Fault> {
    Err(Fault::Damaged(damage.to_owned()))
}

/// How a file is cut into pages.
#[derive(Clone, Copy)]
pub enum Pages {
    /// Before version 5, each is a whole block.
    Blocks { index_checksum: u64 },
    /// They have so many bytes in all.
    Small { stored: u64 },
}

impl Pages {
    /// The values in each.
    pub const fn len(self, metric: Metric) -> usize {
        match self {
            Pages::Blocks { .. } => metric.block_len(),
            Pages::Small { .. } => metric.page_len(),
        }
    }
}

#[derive(Clone)]
pub struct Header {
    pub rules: Rules,
    pub codec: Codec,
    pub summary: Summary,
    pub pages: Pages,
}

impl Header {
    pub const MAX_LEN: usize = Header::len(Metric::ToCapture);

    pub const fn len(metric: Metric) -> usize {
        FIXED_LEN + 8 * metric.codes() + 8
    }

    /// The name of the file that has this header.
    pub const fn name(&self) -> FileName {
        let Summary { material: table, metric, .. } = self.summary;
        let content =
            if matches!(self.codec, Codec::None) { Content::Counts } else { Content::Values };
        FileName { table, metric, content }
    }

    /// The first version that can hold it.
    fn version(&self) -> u32 {
        let of_pages = match self.pages {
            Pages::Small { .. } => 5,
            Pages::Blocks { .. } if self.codec == Codec::Thinned => 4,
            Pages::Blocks { .. } => 1,
        };
        of_pages.max(version_for(self.rules, self.summary.metric))
    }

    #[cfg(feature = "write")]
    pub fn to_bytes(&self) -> Vec<u8> {
        let Header { rules, summary, .. } = self;
        let Summary { material, metric, .. } = *summary;
        let mut bytes = preamble(MAGIC, self.version());
        bytes.extend(rules::to_bytes(*rules));
        bytes.push(summary.filtered.is_some().into());
        bytes.extend([material.mover, material.opponent]);
        bytes.extend([material.mover_hand, material.opponent_hand]);
        bytes.extend(metric_and_width(metric));
        bytes.extend([self.codec as u8, self.pages.len(metric).ilog2() as u8]);

        let (Pages::Blocks { index_checksum: of_pages } | Pages::Small { stored: of_pages }) =
            self.pages;
        let triple = |counts: Counts| [counts.wins, counts.draws, counts.losses];
        let words = [summary.histogram.iter().sum()]
            .into_iter()
            .chain(triple(summary.raw))
            .chain(triple(summary.filtered.unwrap_or_default()))
            .chain([summary.longest_win.unwrap_or(NO_POSITION), summary.checksum])
            .chain([of_pages])
            .chain(summary.histogram.iter().copied());
        bytes.extend(words.flat_map(u64::to_le_bytes));
        bytes.extend(checksum(&bytes).to_le_bytes());
        bytes
    }

    /// Reads the header at the start of `file`. Nothing in it is trusted before its checksum holds,
    /// and no size in it before it matches the table's.
    pub fn parse(file: &[u8]) -> Result<Header, Fault> {
        let version = check_preamble(file, MAGIC, VERSION)?;
        let Some(fixed) = file.first_chunk::<FIXED_LEN>() else { return damaged("is cut short") };
        let [mover, opponent, mover_hand, opponent_hand] = std::array::from_fn(|i| fixed[24 + i]);
        let material = Material { mover, opponent, mover_hand, opponent_hand };
        let is_named = |&metric: &Metric| {
            fixed[28..30] == metric_and_width(metric)
                && version_for(Rules::default(), metric) <= version
        };
        let Some(metric) = Metric::ALL.into_iter().find(is_named) else {
            return Err(unknown_metric(file, material));
        };
        let Some(header) = file.get(..Header::len(metric)) else { return damaged("is cut short") };
        if !holds_its_checksum(header) {
            return damaged(FAILS_ITS_CHECKSUM);
        }

        let rules = rules::parse(&fixed[16..23])
            .filter(|&rules| version_for(rules, metric) <= version)
            .ok_or(Fault::TooNew("a set of rules".into()))?;
        let word = |offset| word(header, offset);
        let unknown_encoding = || Fault::TooNew("an encoding".into());
        let (codec, pages) =
            encoding(metric, fixed[30], fixed[31], word(104)).ok_or_else(unknown_encoding)?;
        let counts = |at| Counts { wins: word(at), draws: word(at + 8), losses: word(at + 16) };
        let summary = Summary {
            material,
            metric,
            raw: counts(40),
            filtered: (fixed[23] != 0).then(|| counts(64)),
            longest_win: Some(word(88)).filter(|&index| index != NO_POSITION),
            checksum: word(96),
            histogram: (FIXED_LEN..header.len() - 8).step_by(8).map(word).collect(),
        };
        if !is_plausible(&summary, rules, word(32)) {
            return damaged("has counts that do not fit its table");
        }
        let header = Header { rules, codec, summary, pages };
        if header.version() <= version { Ok(header) } else { Err(unknown_encoding()) }
    }
}

impl FileName {
    /// The name that a file's header gives it. `path` is for the error.
    pub(crate) fn in_header(file: &[u8], path: &Path) -> Result<FileName, Error> {
        Header::parse(file).map(|header| header.name()).map_err(|fault| match fault {
            Fault::TooNew(feature) => Error::TooNew { path: path.to_owned(), feature },
            Fault::Damaged(_) => Error::NoTables { folder: path.to_owned() },
        })
    }
}

fn word(bytes: &[u8], offset: usize) -> u64 {
    u64::from_le_bytes(std::array::from_fn(|i| bytes[offset + i]))
}

const fn metric_and_width(metric: Metric) -> [u8; 2] {
    [metric as u8, metric.bits() as u8]
}

fn holds_its_checksum(header: &[u8]) -> bool {
    let end = header.len() - 8;
    checksum(&header[..end]) == word(header, end)
}

/// A header of an unknown metric or width has an unknown length, so its checksum cannot be found.
/// A later release's table must never be overwritten, and so it counts as damaged only on evidence:
/// its size is not its table's, or it is a sound header but for those two bytes.
fn unknown_metric(file: &[u8], material: Material) -> Fault {
    let is_sound_as = |metric| {
        file.get(..Header::len(metric)).is_some_and(|header| {
            holds_its_checksum(&[&header[..28], &metric_and_width(metric), &header[30..]].concat())
        })
    };
    let hash = PerfectHash::under(material, rules::parse(&file[16..23]).unwrap_or_default());
    let has_its_size = hash.is_some_and(|hash| hash.classes() == word(file, 32));
    if !has_its_size || Metric::ALL.into_iter().any(is_sound_as) {
        return Fault::Damaged(FAILS_ITS_CHECKSUM.into());
    }
    Fault::TooNew(format!("metric {} with {} bits to a value", file[28], file[29]))
}

/// The first version that has these rules and this metric.
fn version_for(rules: Rules, metric: Metric) -> u32 {
    let of_metric = if metric > Metric::Distance { 2 } else { 1 };
    rules::version(rules).max(of_metric)
}

/// The codec and the pages that a header's fields stand for, if some release writes them.
fn encoding(metric: Metric, codec: u8, len_log2: u8, of_pages: u64) -> Option<(Codec, Pages)> {
    let codec = *Codec::ALL.get(usize::from(codec))?;
    let len = 1_usize.checked_shl(len_log2.into())?;
    if len == metric.block_len() && codec != Codec::Planes {
        return Some((codec, Pages::Blocks { index_checksum: of_pages }));
    }
    let is_ours = len == metric.page_len() && codec == Codec::of(metric);
    is_ours.then_some((codec, Pages::Small { stored: of_pages }))
}

#[cfg(feature = "write")]
pub fn preamble(magic: &[u8; 8], version: u32) -> Vec<u8> {
    let mut bytes = [&magic[..], &version.to_le_bytes()].concat();
    bytes.extend((checksum(&bytes) as u32).to_le_bytes());
    bytes
}

/// Returns the version.
pub fn check_preamble(file: &[u8], magic: &[u8; 8], latest: u32) -> Result<u32, Fault> {
    let Some(preamble) = file.first_chunk::<PREAMBLE_LEN>() else {
        return damaged("is cut short");
    };
    let [version, expected] =
        [8, 12].map(|at| u32::from_le_bytes(std::array::from_fn(|i| preamble[at + i])));
    if !preamble.starts_with(magic) {
        damaged("is not a table file")
    } else if expected != checksum(&preamble[..12]) as u32 || version == 0 {
        damaged(&format!("has a format version ({version}) that fails its checksum"))
    } else if version > latest {
        Err(Fault::TooNew(format!("format version {version}")))
    } else {
        Ok(version)
    }
}

/// Whether the counts are within the table's size, so that sums of them cannot overflow.
fn is_plausible(summary: &Summary, rules: Rules, classes: u64) -> bool {
    let within = |counts: Counts, most| counts.wins.max(counts.draws).max(counts.losses) <= most;
    PerfectHash::under(summary.material, rules).is_some_and(|hash| hash.classes() == classes)
        && summary.histogram.iter().all(|&count| count <= classes)
        && summary.histogram.iter().sum::<u64>() == classes
        && (summary.metric == Metric::Reachable || summary.classes().total() == classes)
        && within(summary.raw, 16 * classes)
        && within(summary.filtered.unwrap_or_default(), classes)
        && summary.longest_win.is_none_or(|index| index < classes)
}
