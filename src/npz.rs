//! NumPy's npz format: a zip file of arrays, each with a short header.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};

use morris_db::{Column, Found};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::failure::{Failure, Result};
use crate::output::OutputFile;

/// Found positions as arrays, written a position at a time.
pub struct Npz {
    file: OutputFile,
    /// A header starts with the length, so each array's entries wait in a file of their own.
    arrays: Vec<(Column, BufWriter<File>)>,
    rows: u64,
}

impl Npz {
    pub fn new(file: OutputFile, columns: Vec<Column>) -> Result<Npz> {
        let arrays =
            columns.into_iter().map(|column| Ok((column, BufWriter::new(file.scratch()?))));
        Ok(Npz { arrays: arrays.collect::<Result<_>>()?, file, rows: 0 })
    }

    pub fn push(&mut self, found: &Found) -> Result {
        self.rows += 1;
        let mut arrays = self.arrays.iter_mut();
        let written = arrays.try_for_each(|(column, out)| {
            column.entry(found).try_for_each(|byte| out.write_all(&[byte]))
        });
        written.map_err(Failure::writing(self.file.name()))
    }

    pub fn finish(mut self) -> Result {
        let name = self.file.name().to_owned();
        zip(self.arrays, self.rows, self.file.writer()).map_err(Failure::writing(&name))?;
        self.file.finish()
    }
}

fn zip(arrays: Vec<(Column, BufWriter<File>)>, rows: u64, out: impl Write) -> io::Result<()> {
    /// The magic, version 1.0, and the length that brings the header to 128 bytes.
    const START: &[u8] = b"\x93NUMPY\x01\x00\x76\x00";
    let mut zip = ZipWriter::new_stream(out);
    for (column, entries) in arrays {
        let (name, dtype) = (column.name(), column.dtype());
        let header =
            format!("{{'descr': '{dtype}', 'fortran_order': False, 'shape': ({rows},), }}");
        let options = SimpleFileOptions::default().large_file(rows >= 1 << 29);
        zip.start_file(format!("{name}.npy"), options)?;
        zip.write_all(&[START, format!("{header:<117}\n").as_bytes()].concat())?;
        let mut entries = entries.into_inner()?;
        entries.rewind()?;
        io::copy(&mut entries, &mut zip)?;
    }
    Ok(zip.finish().map(drop)?)
}
