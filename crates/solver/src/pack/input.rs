//! A table of the folder, as a pack holds it.

use std::array::from_fn;
use std::cmp::Reverse;
use std::ops::Range;

use morris_board::{Material, Rules, Value};
use morris_db::format::pack::{Alphabet, Blocking, Share};
use morris_db::format::{TableFile, code};
use morris_db::{Error, Folder, Metric};

/// In place of the rank of a value that the header does not have.
const NO_RANK: u16 = u16::MAX;
/// The classes that one task reads: whole blocks of the folder, and whole pages of the pack.
pub const STRETCH: u64 = 1 << 18;

pub struct Input {
    pub table: Material,
    pub rules: Rules,
    pub share: Share,
    outcomes: TableFile,
    plies: Option<TableFile>,
    /// The values that occur, and how often, in the order of [`Input::alphabet`].
    pub histogram: Vec<(Value, u64)>,
    /// By the code of an outcome and by plies, the rank in that order.
    rank_of: Box<[[u16; 256]; 4]>,
    /// The same for each byte of four outcomes without plies.
    ranks_of_byte: Box<[[u16; 4]; 256]>,
}

impl Input {
    pub fn open(folder: &Folder, table: Material) -> Result<Input, Error> {
        let outcomes = TableFile::open(folder, table, Metric::Outcome)?;
        let has_plies = table.counts_plies(folder.rules());
        let plies =
            has_plies.then(|| TableFile::open(folder, table, Metric::ToCapture)).transpose()?;

        // The commonest come first, outcomes and then plies, so that most values take few questions.
        let mut totals: Vec<_> = outcomes.summary().histogram().collect();
        totals.sort_by_key(|&(_, classes)| Reverse(classes));
        let mut histogram: Vec<_> =
            plies.as_ref().unwrap_or(&outcomes).summary().histogram().collect();
        histogram.sort_by_key(|&(value, classes)| {
            let place = totals.iter().position(|(total, _)| total.outcome() == value.outcome());
            (place, Reverse(classes))
        });
        let mut rank_of = Box::new([[NO_RANK; 256]; 4]);
        for (rank, (value, _)) in (0..).zip(&histogram) {
            let plies = value.to_capture().map_or(0, |plies| plies.0);
            rank_of[usize::from(code::of_outcome(value.outcome()))][usize::from(plies)] = rank;
        }
        let of_byte = |byte: usize| from_fn(|at| rank_of[byte >> (2 * at) & 3][0]);
        Ok(Input {
            table,
            rules: folder.rules(),
            share: Share::All,
            outcomes,
            plies,
            histogram,
            ranks_of_byte: Box::new(from_fn(of_byte)),
            rank_of,
        })
    }

    pub fn alphabet(&self) -> Alphabet {
        Alphabet::new(self.histogram.iter().map(|&(value, _)| value).collect())
    }

    pub fn classes(&self) -> u64 {
        self.outcomes.classes() as u64
    }

    /// An amount for the whole table, cut down to what is stored.
    pub fn stored(&self, whole: u64) -> u64 {
        whole * self.share as u64 / Share::All as u64
    }

    pub fn stored_classes(&self) -> u64 {
        self.stored(self.classes())
    }

    /// The bytes that the stored classes take in the folder: a measure of how much they have to say.
    pub fn stored_bytes(&self) -> u64 {
        self.stored(self.outcomes.size() + self.plies.as_ref().map_or(0, TableFile::size))
    }

    /// Each block has about 1,024 stored classes. Twice that saves 5% of the bytes, and doubles the
    /// time of every answer.
    pub fn blocking(&self) -> Blocking {
        let log = 10 + u8::from(self.share == Share::Half);
        Blocking::new(self.classes(), log).expect("the format allows these sizes")
    }

    pub fn stretches(&self) -> Vec<Range<u64>> {
        let classes = self.classes();
        (0..classes.div_ceil(STRETCH))
            .map(|at| at * STRETCH..classes.min((at + 1) * STRETCH))
            .collect()
    }

    /// The values of a stretch.
    pub fn values(&self, stretch: &Range<u64>) -> Result<Values<'_>, Error> {
        let plies = self.plies.as_ref().map(|file| decoded(file, stretch)).transpose()?;
        let outcomes = decoded(&self.outcomes, stretch)?;
        Ok(Values { input: self, start: stretch.start, outcomes, plies })
    }
}

/// The codes of a stretch.
pub struct Values<'a> {
    input: &'a Input,
    start: u64,
    outcomes: Vec<u8>,
    plies: Option<Vec<u8>>,
}

impl Values<'_> {
    /// The rank in the alphabet of the value of each class of a block.
    pub fn ranks(&self, classes: Range<u64>) -> Result<Vec<u16>, Error> {
        let first = (classes.start - self.start) as usize;
        let mut ranks = vec![0; (classes.end - classes.start) as usize];
        let (fours, _) =
            if self.plies.is_some() { Default::default() } else { ranks.as_chunks_mut() };
        // Outcomes alone are looked up a byte at a time.
        for (four, &byte) in fours.iter_mut().zip(&self.outcomes[first / 4..]) {
            *four = self.input.ranks_of_byte[usize::from(byte)];
        }
        let done = 4 * fours.len();
        for (place, rank) in (first + done..).zip(&mut ranks[done..]) {
            *rank = self.rank_or_none(place);
        }
        if ranks.contains(&NO_RANK) { Err(self.mismatch()) } else { Ok(ranks) }
    }

    /// That of the class at one place in the stretch.
    pub fn rank(&self, place: usize) -> Result<u16, Error> {
        Some(self.rank_or_none(place))
            .filter(|&rank| rank != NO_RANK)
            .ok_or_else(|| self.mismatch())
    }

    #[inline(always)]
    fn rank_or_none(&self, place: usize) -> u16 {
        let outcome = Metric::Outcome.code_at(&self.outcomes, place);
        let plies = self.plies.as_ref().map_or(0, |plies| plies[place]);
        self.input.rank_of[usize::from(outcome)][usize::from(plies)]
    }

    fn mismatch(&self) -> Error {
        self.input.outcomes.damaged("has values that do not match its header")
    }
}

fn decoded(file: &TableFile, stretch: &Range<u64>) -> Result<Vec<u8>, Error> {
    let metric = file.summary().metric();
    let mut packed = Vec::new();
    for block in metric.locate(stretch.start).0..=metric.locate(stretch.end - 1).0 {
        let start = packed.len();
        packed.resize(start + file.packed_len(block), 0);
        file.decode(block, &mut packed[start..])?;
    }
    Ok(packed)
}
