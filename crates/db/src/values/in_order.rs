//! Very many values at once, on all cores.
//!
//! They are looked up in the order of their tables and pages. So one read fetches many outcomes,
//! and a page of distances is decoded once for all that it holds, as long as the cache keeps it.

use morris_board::{Outcome, Position, Value};

use super::cache::{key, table_in};
use crate::format::code;
use crate::{Error, Metric, Stop, Tablebase, parallel};

/// The most positions that one task looks up.
const TASK: usize = 1 << 12;

/// A position's class, and its place among those that are asked for.
#[derive(Clone, Copy)]
pub struct Lookup {
    /// The [`key`] of its class. A position outside the tables has the index 0, whose code goes unused.
    key: u64,
    pub place: usize,
}

impl Lookup {
    const fn slot(&self) -> usize {
        (self.key >> 32) as usize
    }

    const fn index(&self) -> u64 {
        self.key as u32 as u64
    }
}

/// Works out the value for a place, given its position's stored outcome if that has been read.
type Finish<'a> = &'a (dyn Fn(usize, Option<Outcome>) -> Result<Value, Error> + Sync);

impl Tablebase {
    /// The outcome of each position, on all cores. Unless the tables are in memory, they are looked
    /// up in the order of their tables and pages, so that a page is read once for all that it holds.
    ///
    /// # Errors
    /// As [`Tablebase::outcome`], for any of them.
    pub fn outcomes(&self, positions: &[Position], stop: &Stop) -> Result<Vec<Outcome>, Error> {
        if !positions.first().is_some_and(|first| self.reads_in_place(first)) {
            let values = self.values_in_order(positions, stop, &|place, stored| {
                self.value_given(&positions[place], Metric::Outcome, stored)
            })?;
            return Ok(values.into_iter().map(Value::outcome).collect());
        }
        let tasks: Vec<&[Position]> = positions.chunks(TASK).collect();
        let found = parallel::try_map::<_, Vec<Outcome>, Error>(&tasks, |task| {
            stop.check()?;
            let values = self.values_in(task.iter().copied(), Metric::Outcome);
            values.map(|value| Ok(value?.outcome())).collect()
        })?;
        Ok(found.concat())
    }

    /// What `finish` makes of each position.
    pub(crate) fn values_in_order(
        &self,
        positions: &[Position],
        stop: &Stop,
        finish: Finish,
    ) -> Result<Vec<Value>, Error> {
        let lookups = self.in_order(positions);
        // In a pack, even a few lookups are worth sharing out.
        let task = lookups.len().div_ceil(16 * rayon::current_num_threads()).clamp(1, TASK);
        let by_table = lookups.chunk_by(|one, next| one.slot() == next.slot());
        let tasks: Vec<&[Lookup]> = by_table.flat_map(|own| own.chunks(task)).collect();
        let found = parallel::try_map::<_, Vec<Value>, Error>(&tasks, |task| {
            let codes = self.codes_in_planes(task);
            let mut values = Vec::with_capacity(task.len());
            for (at, lookup) in task.iter().enumerate() {
                stop.check()?;
                let stored = codes.as_ref().and_then(|codes| code::outcome(codes[at]));
                values.push(finish(lookup.place, stored)?);
            }
            Ok(values)
        })?;
        let mut values = vec![Value::DRAW; positions.len()];
        for (lookup, value) in lookups.iter().zip(found.into_iter().flatten()) {
            values[lookup.place] = value;
        }
        Ok(values)
    }

    /// Some positions in the order of their tables and classes.
    pub(crate) fn in_order(&self, positions: &[Position]) -> Vec<Lookup> {
        let keys = parallel::map(positions, |position| {
            let index = self.blocks.table_of(position).map_or(0, |table| table.index(position));
            key(position.material(), index)
        });
        let lookup = |(place, key)| Lookup { key, place };
        let mut lookups: Vec<Lookup> = keys.into_iter().enumerate().map(lookup).collect();
        lookups.sort_unstable_by_key(|lookup| lookup.key);
        lookups
    }

    /// The codes of some outcomes of one table, if its pages need no decoding. Anything else, an
    /// error too, is left to the ordinary lookup.
    fn codes_in_planes(&self, lookups: &[Lookup]) -> Option<Vec<u8>> {
        let table = self.blocks.table(table_in(lookups[0].slot())).ok()?;
        let opened = self.blocks.planes(table)?;
        let indexes: Vec<u64> = lookups.iter().map(Lookup::index).collect();
        opened.file.codes_in_planes(&indexes).ok()
    }
}
