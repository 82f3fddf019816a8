//! From codes to the bytes of a table file. Stretches of a table are encoded apart, on any thread.

use std::io::{self, Write};

use fearless_simd::Level;
use morris_board::{Material, Rules};
use morris_db::format::{self, BlockEncoder, FileName, StoredPage};
use morris_db::{Counts, Metric, Summary};

use super::{Tally, codes};

/// Some consecutive blocks of a table, counted and compressed.
pub struct Encoded {
    tally: Tally,
    bytes: Vec<u8>,
    pages: Vec<StoredPage>,
}

impl Encoded {
    /// With room for what most stretches make of their `packed` bytes, so that they are never moved.
    fn new(metric: Metric, packed: usize) -> Encoded {
        let bytes = Vec::with_capacity(packed * 5 / 8);
        Encoded { tally: Tally::new(metric), bytes, pages: Vec::new() }
    }

    /// Takes the blocks out, to be written ahead of their [`TableImage`].
    pub(crate) fn take_bytes(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.bytes)
    }
}

/// One thread's means to count and compress. Only a table's last stretch may end within a block.
pub struct Encoder(BlockEncoder);

impl Encoder {
    /// An encoder for every metric.
    ///
    /// # Errors
    /// If zstd gets no memory.
    pub fn new() -> io::Result<Encoder> {
        Encoder::on(Level::new())
    }

    /// One that keeps to a vector path.
    pub(crate) fn on(level: Level) -> io::Result<Encoder> {
        BlockEncoder::new(level).map(Encoder)
    }

    /// Encodes outcomes or scores, given one to a byte.
    ///
    /// # Errors
    /// As [`Encoder::new`].
    pub fn encode(&mut self, metric: Metric, codes: &[u8]) -> io::Result<Encoded> {
        if metric.bits() == 8 {
            return self.encode_packed(metric, codes, codes.len());
        }
        let mut packed = Vec::new();
        codes::pack_outcomes(codes, &mut packed);
        self.encode_packed(metric, &packed, codes.len())
    }

    /// [`Encoder::encode`] for `len` codes that are packed as in a block.
    ///
    /// # Errors
    /// As [`Encoder::new`].
    #[inline(always)]
    pub fn encode_packed(
        &mut self,
        metric: Metric,
        packed: &[u8],
        len: usize,
    ) -> io::Result<Encoded> {
        let mut encoded = Encoded::new(metric, packed.len());
        let full = metric.block_len();
        for (index, block) in packed.chunks(full * metric.bits() / 8).enumerate() {
            encoded.tally.add_block(block, full.min(len - index * full));
            self.0.encode(metric, block, &mut encoded.bytes, &mut encoded.pages)?;
        }
        Ok(encoded)
    }

    /// [`Encoder::encode`] for the plies to the next capture, which are counted by their outcomes.
    ///
    /// # Errors
    /// As [`Encoder::new`].
    #[inline(always)]
    pub fn encode_plies(&mut self, plies: &[u8], outcomes: &[u8]) -> io::Result<Encoded> {
        let metric = Metric::ToCapture;
        let mut encoded = Encoded::new(metric, plies.len());
        let full = metric.block_len();
        for (plies, outcomes) in plies.chunks(full).zip(outcomes.chunks(full)) {
            encoded.tally.add_plies(plies, outcomes);
            self.0.encode(metric, plies, &mut encoded.bytes, &mut encoded.pages)?;
        }
        Ok(encoded)
    }
}

/// A table file in memory, but for any blocks that have gone to the disk ahead of it.
pub struct TableImage {
    summary: Summary,
    is_saturated: bool,
    /// None, if only the counts are kept.
    stretches: Vec<Encoded>,
}

impl TableImage {
    /// The file of a whole table, with the counts that its codes do not give.
    pub fn new(
        material: Material,
        metric: Metric,
        stretches: Vec<Encoded>,
        raw: Counts,
        filtered: Option<Counts>,
    ) -> TableImage {
        let mut tally = Tally::new(metric);
        for stretch in &stretches {
            tally.append(&stretch.tally);
        }
        let summary = tally.summary(material).with_counts(raw, filtered);
        TableImage { summary, is_saturated: tally.is_saturated(), stretches }
    }

    /// The same file with other counts in its header.
    pub(crate) fn with_counts(self, raw: Counts, filtered: Counts) -> TableImage {
        TableImage { summary: self.summary.with_counts(raw, Some(filtered)), ..self }
    }

    /// The file that stands in for this one if its values are not kept.
    pub(crate) fn counts_only(&self) -> TableImage {
        TableImage { summary: self.summary.clone(), is_saturated: false, stretches: Vec::new() }
    }

    /// Whether a distance was too long for its score, so that the table must not be stored.
    pub(crate) const fn is_saturated(&self) -> bool {
        self.is_saturated
    }

    pub(crate) const fn name(&self) -> FileName {
        let table = self.summary.material();
        let metric = self.summary.metric();
        if self.stretches.is_empty() {
            FileName::counts(table, metric)
        } else {
            FileName::values(table, metric)
        }
    }

    /// Writes the header, the index, and the blocks that are still here.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write(&self, rules: Rules, out: &mut impl Write) -> io::Result<()> {
        let pages: Vec<_> = self.stretches.iter().flat_map(|own| &own.pages).copied().collect();
        out.write_all(&format::front(rules, self.summary.clone(), &pages))?;
        for stretch in &self.stretches {
            out.write_all(&stretch.bytes)?;
        }
        Ok(())
    }
}
