//! What a folder already has of the tables that a solve is asked for.

use std::collections::BTreeSet;

use morris_board::Material;
use morris_db::format::{Content, FileName, TableFile};
use morris_db::{Error, Folder, Metric, parallel};

use super::SolveOptions;
use crate::files::LockedFolder;

#[derive(Default)]
pub struct Survey {
    /// The files that are there and whole, be they values or counts.
    sound: BTreeSet<FileName>,
    /// What is wrong with the others that are there.
    pub damaged: Vec<Error>,
    /// The tables that an earlier solve made to be dropped, and did not get to drop.
    pub leftovers: BTreeSet<Material>,
    /// The tables whose reachable positions are still to be found.
    pub unreached: BTreeSet<Material>,
}

impl Survey {
    /// Checks every checksum of some tables' files.
    pub fn of(
        folder: &LockedFolder,
        tables: &BTreeSet<Material>,
        options: &SolveOptions,
    ) -> Result<Survey, Error> {
        let mut survey = Survey::default();
        for &table in tables {
            if options.reachable
                && !survey.check(folder, FileName::values(table, Metric::Reachable))?
            {
                survey.unreached.insert(table);
            }
            for metric in options.metrics(table) {
                if !survey.check(folder, FileName::values(table, metric))? && !options.keeps(table)
                {
                    survey.check(folder, FileName::counts(table, metric))?;
                }
            }
        }
        survey.sort_out_lent_files(folder, tables, options)?;
        Ok(survey)
    }

    /// Whether a table's values are there and whole.
    pub fn has_values(&self, table: Material, metric: Metric) -> bool {
        self.sound.contains(&FileName::values(table, metric))
    }

    /// Whether they are, or else the counts that are all that is wanted of it.
    pub fn is_done(&self, table: Material, metric: Metric) -> bool {
        self.has_values(table, metric) || self.sound.contains(&FileName::counts(table, metric))
    }

    /// Notes whether a file is sound, and says so.
    fn check(&mut self, folder: &Folder, name: FileName) -> Result<bool, Error> {
        let checked = match name.content {
            Content::Values => check_blocks(folder, name),
            Content::Counts => folder.summary_of_file(name).map(drop),
        };
        match checked {
            Ok(()) => _ = self.sound.insert(name),
            Err(Error::Missing { .. }) => {}
            Err(error @ Error::Damaged { .. }) => self.damaged.push(error),
            Err(error) => return Err(error),
        }
        Ok(self.sound.contains(&name))
    }

    /// Values with their counts beside them were only lent. Each is now a leftover, or else stays.
    fn sort_out_lent_files(
        &mut self,
        folder: &LockedFolder,
        tables: &BTreeSet<Material>,
        options: &SolveOptions,
    ) -> Result<(), Error> {
        for FileName { table, metric, content } in folder.files()? {
            if content != Content::Values || !tables.contains(&table) {
                continue;
            }
            let counts = FileName::counts(table, metric);
            if !options.keeps(table) && folder.has_file(counts) {
                self.leftovers.insert(table);
            } else if self.has_values(table, metric) {
                // Whoever has made it, it is now wanted.
                folder.remove(counts)?;
            }
        }
        Ok(())
    }
}

fn check_blocks(folder: &Folder, name: FileName) -> Result<(), Error> {
    let file = TableFile::open(folder, name.table, name.metric)?;
    let blocks: Vec<usize> = (0..file.blocks()).collect();
    parallel::try_map(&blocks, |&block| file.check(block))?;
    Ok(())
}
