//! NumPy's npz format: a zip file of arrays, each with a short header.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::failure::{Failure, Result};
use crate::output::OutputFile;

struct Array {
    name: &'static str,
    bytes: usize,
    is_signed: bool,
    /// A header starts with the length, so the entries wait in a file of their own.
    entries: BufWriter<File>,
}

/// Arrays of integers, all of one length, written a row at a time.
pub struct Npz {
    file: OutputFile,
    arrays: Vec<Array>,
    rows: u64,
}

impl Npz {
    /// Each array is given by its name, the bytes of its integers, and whether they are signed.
    pub fn new(
        file: OutputFile,
        arrays: impl Iterator<Item = (&'static str, usize, bool)>,
    ) -> Result<Npz> {
        let array = |(name, bytes, is_signed)| {
            Ok(Array { name, bytes, is_signed, entries: BufWriter::new(file.scratch()?) })
        };
        Ok(Npz { arrays: arrays.map(array).collect::<Result<_>>()?, file, rows: 0 })
    }

    pub fn push(&mut self, row: impl Iterator<Item = i64>) -> Result {
        self.rows += 1;
        let mut entries = self.arrays.iter_mut().zip(row);
        let written = entries.try_for_each(|(array, entry)| {
            array.entries.write_all(&entry.to_le_bytes()[..array.bytes])
        });
        written.map_err(Failure::writing(self.file.name()))
    }

    pub fn finish(mut self) -> Result {
        let name = self.file.name().to_owned();
        zip(self.arrays, self.rows, self.file.writer()).map_err(Failure::writing(&name))?;
        self.file.finish()
    }
}

fn zip(arrays: Vec<Array>, rows: u64, out: impl Write) -> io::Result<()> {
    /// The magic, version 1.0, and the length that brings the header to 128 bytes.
    const START: &[u8] = b"\x93NUMPY\x01\x00\x76\x00";
    let mut zip = ZipWriter::new_stream(out);
    for Array { name, bytes, is_signed, entries } in arrays {
        let kind = if is_signed { 'i' } else { 'u' };
        let header =
            format!("{{'descr': '<{kind}{bytes}', 'fortran_order': False, 'shape': ({rows},), }}");
        let options = SimpleFileOptions::default().large_file(rows * bytes as u64 >= 1 << 31);
        zip.start_file(format!("{name}.npy"), options)?;
        zip.write_all(&[START, format!("{header:<117}\n").as_bytes()].concat())?;
        let mut entries = entries.into_inner()?;
        entries.rewind()?;
        io::copy(&mut entries, &mut zip)?;
    }
    Ok(zip.finish().map(drop)?)
}
