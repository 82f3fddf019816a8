//! Which tables there are, and what their headers say.

use morris_board::Material;

use crate::format::pack::Share;
use crate::format::{FileName, checksum, rules};
use crate::{Error, Metric, Summary, Tablebase};

/// The stones in both hands of the placing tables that save most searching, for their bytes. With
/// these, no placing position is more than a ply from a stored one.
const HANDS_THAT_HELP: [u8; 4] = [1, 3, 6, 7];

impl Tablebase {
    /// The tables that a pack leaves out, and that save most searching if they
    /// [stand beside it](Tablebase::from_pack). The most helpful come first. A folder has none.
    pub fn helpful_tables(&self) -> Vec<Material> {
        let Some(packed) = &self.packed else { return Vec::new() };
        let left_out = |hands| {
            self.rules().tables().into_iter().filter(move |&table| {
                table.mover_hand + table.opponent_hand == hands
                    && !table.counts_plies(self.rules())
                    && packed.share(table) == Share::Nothing
            })
        };
        HANDS_THAT_HELP.into_iter().flat_map(left_out).collect()
    }

    /// Whether the values come from a pack.
    pub const fn is_pack(&self) -> bool {
        self.packed.is_some()
    }

    /// One checksum of the outcomes of some tables, as far as they are there. It is the same for a
    /// pack and its folder, with or without distances.
    ///
    /// # Errors
    /// If a header is damaged.
    pub fn checksum(&self, tables: impl Iterator<Item = Material>) -> Result<u64, Error> {
        let mut bytes = Vec::new();
        for table in tables {
            let summary = self.summary_in(table, Metric::Outcome)?;
            bytes.extend(summary.iter().flat_map(|own| own.checksum().to_le_bytes()));
        }
        Ok(checksum(&bytes))
    }

    /// A name for the rules under which to store things. It is made of the bytes that a table's
    /// header has for them, so no later release changes it.
    pub fn rules_key(&self) -> String {
        rules::to_bytes(self.rules()).iter().map(|byte| format!("{byte:02x}")).collect()
    }

    #[cfg(feature = "write")]
    #[doc(hidden)]
    pub fn pack_file(&self) -> Option<&crate::format::pack::PackFile> {
        self.packed.as_ref().map(|packed| &packed.file)
    }

    #[cfg(feature = "write")]
    #[doc(hidden)]
    pub const fn folder(&self) -> &crate::format::Folder {
        &self.blocks.folder
    }

    /// Whether a table's values are in the folder, in the given metric.
    pub fn has(&self, material: Material, metric: Metric) -> bool {
        self.blocks.table(material).is_ok_and(|table| {
            if self.search(metric).is_some() {
                return metric == Metric::Outcome || material.counts_plies(self.rules());
            }
            let name = FileName::values(material, metric);
            table.set_seen(metric, table.was_seen(metric) || self.blocks.folder.has(name));
            table.was_seen(metric)
        })
    }

    /// [`Tablebase::has`], as a result.
    ///
    /// # Errors
    /// [`Error::OutsideTables`] or [`Error::Missing`], unless the table is there.
    pub fn require(&self, material: Material, metric: Metric) -> Result<(), Error> {
        self.blocks.table(material)?;
        let missing = || self.blocks.folder.missing(FileName::values(material, metric));
        if self.has(material, metric) { Ok(()) } else { Err(missing()) }
    }

    /// A table's counts, with distances or plies to the next capture if the folder has them;
    /// `None` if it is not solved yet.
    ///
    /// # Errors
    /// If its header cannot be read.
    pub fn summary(&self, material: Material) -> Result<Option<Summary>, Error> {
        let rules = self.rules();
        if rules.draw_after().is_some() && !material.counts_plies(rules) {
            return Ok(self
                .summary_in(material, Metric::Outcome)?
                .map(Summary::with_one_ply_to_capture));
        }
        let metric =
            if rules.draw_after().is_some() { Metric::ToCapture } else { Metric::Distance };
        match self.summary_in(material, metric)? {
            None => self.summary_in(material, Metric::Outcome),
            found => Ok(found),
        }
    }

    /// A table's counts in one metric; `None` if it is not solved so.
    ///
    /// # Errors
    /// If its header cannot be read.
    pub fn summary_in(&self, material: Material, metric: Metric) -> Result<Option<Summary>, Error> {
        self.blocks.folder.find_summary(material, metric)
    }
}
