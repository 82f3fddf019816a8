//! NumPy's npz format: a zip file of arrays.

use std::io::{self, BufReader, Seek, Write};
use std::path::Path;

use morris_db::Arrays;
use rawzip::ZipArchiveWriter;

use super::Row;

/// The bytes of an array that wait in memory.
const BUFFER: usize = 1 << 16;

/// Writes the positions that `rows` gives. A zip file takes one array after another, so each waits
/// in a nameless file in the folder `scratch`.
pub fn write(
    out: impl Write,
    mut arrays: Arrays,
    scratch: &Path,
    rows: impl FnOnce(Row) -> io::Result<()>,
) -> io::Result<()> {
    let files = arrays.each.iter().map(|_| tempfile::tempfile_in(scratch));
    let mut files = files.collect::<io::Result<Vec<_>>>()?;
    rows(&mut |found| {
        arrays.push(&found);
        for (array, file) in arrays.each.iter_mut().zip(&mut files) {
            if array.bytes.len() >= BUFFER {
                file.write_all(&array.bytes)?;
                array.bytes.clear();
            }
        }
        Ok(())
    })?;
    let mut zip = ZipArchiveWriter::new(out);
    for (array, mut file) in arrays.each.into_iter().zip(files) {
        file.write_all(&array.bytes)?;
        let len = file.stream_position()? / array.width as u64;
        let name = format!("{}.npy", array.name);
        let (mut entry, checked) = zip.new_file(name.as_str()).start().map_err(cause)?;
        let mut npy = checked.wrap(&mut entry);
        npy.write_all(&header(array.kind, len))?;
        file.rewind()?;
        io::copy(&mut BufReader::with_capacity(BUFFER, file), &mut npy)?;
        let written = npy.finish().map_err(cause)?.1;
        entry.finish(written).map_err(cause)?;
    }
    zip.finish().map(drop).map_err(cause)
}

/// The 128 bytes before an array of one dimension. The crates that write them bring a parser of
/// Python with them, and more than a dozen other crates.
fn header(kind: &str, len: u64) -> Vec<u8> {
    let fields = format!("{{'descr': '{kind}', 'fortran_order': False, 'shape': ({len},)}}");
    [b"\x93NUMPY\x01\x00\x76\x00", format!("{fields:<117}\n").as_bytes()].concat()
}

fn cause(error: rawzip::Error) -> io::Error {
    match error.into_kind() {
        rawzip::ErrorKind::IO(cause) => cause,
        other => io::Error::other(other.to_string()),
    }
}
