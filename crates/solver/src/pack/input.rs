//! A table of the folder, as a pack holds it.

use std::cmp::Reverse;
use std::ops::Range;

use morris_board::{Material, Rules, Value};
use morris_db::format::pack::{Alphabet, Blocking, Share};
use morris_db::format::{TableFile, code};
use morris_db::{Error, Folder, Metric};

use crate::files::codes;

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
        Ok(Input { table, rules: folder.rules(), share: Share::All, outcomes, plies, histogram })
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

    /// The rank in the alphabet of each value of a stretch.
    pub fn ranks(&self, stretch: Range<u64>) -> Result<Vec<u16>, Error> {
        let mut rank_of = [[u16::MAX; 256]; 4];
        for (rank, (value, _)) in self.histogram.iter().enumerate() {
            let plies = value.to_capture().map_or(0, |plies| plies.0);
            rank_of[usize::from(code::of_outcome(value.outcome()))][usize::from(plies)] =
                rank as u16;
        }
        let len = (stretch.end - stretch.start) as usize;
        let mut outcomes = vec![0; len.next_multiple_of(4)];
        codes::unpack_outcomes(&decoded(&self.outcomes, &stretch)?, &mut outcomes);
        let plies = match &self.plies {
            Some(file) => decoded(file, &stretch)?,
            None => vec![0; len],
        };
        let rank =
            |(outcome, plies): (u8, u8)| rank_of[usize::from(outcome % 4)][usize::from(plies)];
        let ranks: Vec<_> = outcomes.into_iter().zip(plies).map(rank).collect();
        if ranks.contains(&u16::MAX) {
            Err(self.outcomes.damaged("has values that do not match its header"))
        } else {
            Ok(ranks)
        }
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
