//! Reading a new pack back, before it gets its name.

use std::ops::Range;

use morris_board::{Material, PerfectHash};
use morris_db::format::pack::{PackFile, Section};
use morris_db::{Metric, Tablebase, parallel};

use super::input::{Input, Values};
use super::{Pack, pages_of};
use crate::Error;

/// The positions of each table that are searched for before a pack is trusted.
const TRIALS: usize = 16;

impl Pack {
    /// Reads every page as a reader does, and searches for a few of the values that are left out.
    pub(super) fn prove(&self, packed: &Tablebase) -> Result<(), Error> {
        let Some(file) = packed.folder().pack() else {
            return Err(Error::PackDiffers { table: self.inputs[0].table });
        };
        for input in &self.inputs {
            let section = file.section(input.table)?;
            self.by_stretch(input, |stretch, values| {
                compare(file, &section, input, stretch, values)
            })?;
        }
        let tables: Vec<Material> = self.tables.rules().tables().into_iter().collect();
        parallel::try_map(&tables, |&table| self.try_searches(packed, table))?;
        Ok(())
    }

    fn try_searches(&self, packed: &Tablebase, table: Material) -> Result<(), Error> {
        let hash =
            PerfectHash::under(table, self.tables.rules()).ok_or(Error::PackDiffers { table })?;
        let metric = if self.options.play { Metric::ToCapture } else { Metric::Outcome };
        let mut random = fastrand::Rng::with_seed(0);
        for position in (0..TRIALS).filter_map(|_| hash.position(random.u64(..hash.classes()))) {
            self.options.stop.check()?;
            if packed.value_in(&position, metric)? != self.tables.value_in(&position, metric)? {
                return Err(Error::PackDiffers { table });
            }
        }
        Ok(())
    }
}

/// Compares the last block of each page of a stretch with the folder's `values`. Every block was
/// decoded as it was made, and the last is found only by way of all the others' lengths.
fn compare(
    file: &PackFile,
    section: &Section,
    input: &Input,
    stretch: &Range<u64>,
    values: &Values,
) -> Result<(), Error> {
    let blocking = input.blocking();
    let alphabet = section.model().alphabet.values();
    for number in pages_of(blocking, stretch) {
        let page = file.page(section, number)?;
        let last = blocking.blocks_of(number).end - 1;
        let ranks = values.ranks(blocking.classes_of(last))?;
        let (block, decoded) = file.decode(section, &page, last, usize::MAX)?;
        let differs = |at: usize| {
            let (expected, _) = input.histogram[usize::from(ranks[at])];
            alphabet[usize::from(decoded[at])] != expected
        };
        if block.places().any(differs) {
            return Err(Error::PackDiffers { table: input.table });
        }
    }
    Ok(())
}
