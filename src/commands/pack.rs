use std::path::{Path, PathBuf};
use std::time::Instant;

use morris_solver::files::FileKind;
use morris_solver::{Pack, PackOptions};

use crate::failure::{Failure, Result};
use crate::options::Threads;
use crate::progress::Meter;
use crate::{output, room, show};

/// How to need less memory, and less disk.
const LESS: [&str; 2] =
    ["close other programs, or use fewer --threads", "free some space, or write it elsewhere"];

/// Put every value of a folder into one small file
///
/// Any reading command takes the file as its --db. A short search finds what it leaves out, so its
/// answers are the folder's, and take milliseconds.
#[derive(clap::Args)]
pub struct Args {
    /// The file to write, as in nine.pack
    out: PathBuf,
    /// Add what perfect play needs. For a folder from `solve --draw-after`
    #[arg(long)]
    play: bool,
    #[command(flatten)]
    threads: Threads,
    /// Start even if there seems to be too little memory or disk, or OUT is another kind of file
    #[arg(long)]
    force: bool,
}

impl Args {
    pub fn run(self, folder: &Path) -> Result {
        let mut options = PackOptions::default();
        options.play = self.play;
        options.threads = self.threads.get();
        let pack = Pack::prepare(folder, options)?;
        output::guard(&self.out, Some(FileKind::Pack))?;
        let has_bytes = self.out.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
        if !self.force && has_bytes && FileKind::of(&self.out).is_none() {
            return Err(Failure::bad_input(format!(
                "{} is there, and is not a pack",
                self.out.display()
            ))
            .hint("name another file; --force replaces it"));
        }
        let bytes = write(pack, &self.out, self.force)?;
        show::print(format_args!(
            "{} has {} bytes. Every stored value decodes to the folder's.",
            self.out.display(),
            show::number(bytes)
        ))
    }
}

/// Writes a pack, tells how that goes, and returns its size.
pub fn write(pack: Pack, out: &Path, force: bool) -> Result<u64> {
    let start = Instant::now();
    let needs = pack.needs();
    show::note(format_args!(
        "Packing {} tables and {} classes.",
        show::number(needs.tables as u64),
        show::number(needs.classes),
    ));
    let place = out.parent().filter(|parent| *parent != Path::new(""));
    room::announce(needs, place.unwrap_or(Path::new(".")), force, LESS)?;

    let mut meter = Meter::bar();
    let bytes = pack.run(out, |progress| meter.advance(progress))?;
    drop(meter);
    show::note(format_args!("Packed in {}.", show::duration(start.elapsed())));
    Ok(bytes)
}
