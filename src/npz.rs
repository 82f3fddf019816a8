//! NumPy's npz format: a zip file of arrays.

use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;

use morris_db::{Column, Found};
use rawzip::ZipArchiveWriter;

/// Writes one position.
pub type Row<'a> = &'a mut dyn FnMut(&Found) -> io::Result<()>;

/// The bytes that one position takes.
pub fn row_bytes(columns: &[Column]) -> usize {
    let bytes = |column: &Column| match column {
        Column::U32(..) => 4,
        Column::I16(..) => 2,
        Column::U8(..) | Column::I8(..) => 1,
    };
    columns.iter().map(bytes).sum()
}

/// Writes the positions that `rows` gives. A zip file takes one array after another, so each waits
/// in a nameless file in the folder `scratch`.
pub fn write(
    out: impl Write,
    columns: &[Column],
    scratch: &Path,
    rows: impl FnOnce(Row) -> io::Result<()>,
) -> io::Result<()> {
    let array = |&column| Ok((column, BufWriter::new(tempfile::tempfile_in(scratch)?)));
    let mut arrays = columns.iter().map(array).collect::<io::Result<Vec<_>>>()?;
    let mut len = 0;
    rows(&mut |found| {
        len += 1;
        for (column, file) in arrays.iter_mut() {
            match column {
                Column::U32(_, entry) => file.write_all(&entry(found).to_le_bytes()),
                Column::U8(_, entry) => file.write_all(&entry(found).to_le_bytes()),
                Column::I8(_, entry) => file.write_all(&entry(found).to_le_bytes()),
                Column::I16(_, entry) => file.write_all(&entry(found).to_le_bytes()),
            }?;
        }
        Ok(())
    })?;
    let mut zip = ZipArchiveWriter::new(out);
    for (column, mut file) in arrays {
        let (name, kind) = match column {
            Column::U32(name, _) => (name, "<u4"),
            Column::U8(name, _) => (name, "|u1"),
            Column::I8(name, _) => (name, "|i1"),
            Column::I16(name, _) => (name, "<i2"),
        };
        let name = format!("{name}.npy");
        let (mut entry, checked) = zip.new_file(name.as_str()).start().map_err(cause)?;
        let mut array = checked.wrap(&mut entry);
        array.write_all(&header(kind, len))?;
        file.rewind()?;
        io::copy(file.get_mut(), &mut array)?;
        let written = array.finish().map_err(cause)?.1;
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
