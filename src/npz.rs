//! NumPy's npz format: a zip file of arrays.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;

use morris_db::{Column, Found};
use npyz::{AutoSerialize, NpyWriter, WriteOptions, WriterBuilder};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// Writes one position.
pub type Row<'a> = &'a mut dyn FnMut(&Found) -> io::Result<()>;

/// An array of any type.
trait Array {
    fn push(&mut self, found: &Found) -> io::Result<()>;
    fn finish(self: Box<Self>) -> io::Result<()>;
}

impl<T: AutoSerialize> Array for (fn(&Found) -> T, NpyWriter<T, BufWriter<File>>) {
    fn push(&mut self, found: &Found) -> io::Result<()> {
        self.1.push(&self.0(found))
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        self.1.finish()
    }
}

fn array<T: AutoSerialize + 'static>(
    entry: fn(&Found) -> T,
    file: &File,
) -> io::Result<Box<dyn Array>> {
    let out = BufWriter::new(file.try_clone()?);
    Ok(Box::new((entry, WriteOptions::new().default_dtype().writer(out).begin_1d()?)))
}

/// Writes the positions that `rows` gives. A zip file takes one array after another, so each waits
/// in a nameless file in the folder `scratch`.
pub fn write(
    out: impl Write,
    columns: &[Column],
    scratch: &Path,
    rows: impl FnOnce(Row) -> io::Result<()>,
) -> io::Result<()> {
    let mut arrays = Vec::new();
    for &column in columns {
        let file = tempfile::tempfile_in(scratch)?;
        arrays.push(match column {
            Column::U32(name, entry) => (name, array(entry, &file)?, file),
            Column::U8(name, entry) => (name, array(entry, &file)?, file),
            Column::I8(name, entry) => (name, array(entry, &file)?, file),
            Column::I16(name, entry) => (name, array(entry, &file)?, file),
        });
    }
    rows(&mut |found| arrays.iter_mut().try_for_each(|array| array.1.push(found)))?;
    let mut zip = ZipWriter::new_stream(out);
    for (name, array, mut file) in arrays {
        array.finish()?;
        let options = SimpleFileOptions::default().large_file(file.metadata()?.len() >= 1 << 31);
        zip.start_file(format!("{name}.npy"), options)?;
        file.rewind()?;
        io::copy(&mut file, &mut zip)?;
    }
    Ok(zip.finish().map(drop)?)
}
