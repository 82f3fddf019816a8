use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use morris_board::Material;
use morris_db::{Metric, Tablebase};
use morris_solver::{Verification, VerifyOptions};
use serde::Serialize;

use crate::failure::{Cause, Failure, Result};
use crate::output::{self, OutputFile};
use crate::progress::Meter;
use crate::{page, show};

/// The bytes in a part of a file. Some common hosts take no file over 25 MB.
const PART: u64 = 16 << 20;
/// The file that tells the page where the bytes are, and tells us that a folder is a site.
const MANIFEST: &str = "morris-site.json";
const WASM_FILES: [&str; 2] = ["reader.js", "reader_bg.wasm"];

#[derive(Serialize)]
struct Manifest<'a> {
    id: &'a str,
    part: u64,
    sizes: &'a BTreeMap<&'a String, u64>,
    files: Vec<&'a String>,
}

/// Write the explorer as a static site, which needs no server of ours
///
/// --db names a pack. The site reads it by range requests, from any host and under any path.
#[derive(clap::Args)]
pub struct Args {
    /// The folder to write: a new or empty one, or an earlier site
    dir: PathBuf,
    /// The pack's folder. The site then also carries the placing tables that save most searching
    #[arg(long, value_name = "DIR")]
    tables: Option<PathBuf>,
    /// Where scripts/build-wasm has put the WebAssembly [default: bindings/wasm/pkg of the source]
    #[arg(long, value_name = "DIR", env = "MORRIS_WASM")]
    wasm: Option<PathBuf>,
}

impl Args {
    pub fn run(self, path: &Path) -> Result {
        let tables = Tablebase::open(path)?;
        let pack = tables.pack().ok_or_else(|| {
            Failure::bad_input(format!("a site reads a pack, and {} is none", path.display()))
                .hint("`morris pack OUT` makes one, and --db names it")
        })?;
        let mut data = BTreeMap::from([("pack".to_owned(), path.to_owned())]);
        if let Some(folder) = &self.tables {
            data.extend(carried(folder, &tables, &pack.helpful_tables)?);
        }
        let mut files = self.wasm_files()?;
        let texts = page::FILES.iter().chain(page::SITE_FILES.into_iter().flatten());
        files.extend(texts.map(|file| (file.name.to_owned(), file.text.into())));
        self.claim_folder()?;

        let meter = Meter::spinner_saying("checking and copying the pack");
        check(path)?;
        // Each pack has its own address, so that no cache mixes it with an earlier one.
        let id = format!("{:016x}", pack.id);
        let mut sizes = BTreeMap::new();
        for (name, source) in &data {
            sizes.insert(name, split(source, &self.subfolder(&format!("data/{id}"))?, name)?);
        }
        self.subfolder("pkg")?;
        files.iter().try_for_each(|(name, bytes)| output::write(&self.dir.join(name), bytes))?;
        let manifest =
            Manifest { id: &id, part: PART, sizes: &sizes, files: files.keys().collect() };
        let mut file = OutputFile::create(&self.dir.join(MANIFEST))?;
        file.write(|out| Ok(serde_json::to_writer(out, &manifest)?))?;
        file.finish()?;
        self.remove_other_packs(&id).map_err(Failure::writing(&self.dir))?;
        drop(meter);

        let bytes =
            sizes.values().sum::<u64>() + files.values().map(|file| file.len() as u64).sum::<u64>();
        show::print(format_args!(
            "The site is in {}: {}. Put it on a web host.",
            self.dir.display(),
            show::bytes(bytes)
        ))?;
        if self.tables.is_none() && !pack.helpful_tables.is_empty() {
            show::note(
                "Over a slow network, the last placements take many requests: --tables saves them.",
            );
        }
        Ok(())
    }

    fn wasm_files(&self) -> Result<BTreeMap<String, Vec<u8>>> {
        let usual =
            [".", env!("CARGO_MANIFEST_DIR")].map(|root| Path::new(root).join("bindings/wasm/pkg"));
        let folder =
            self.wasm.as_ref().or(usual.iter().find(|folder| folder.is_dir())).unwrap_or(&usual[0]);
        let read = |name| {
            let bytes = fs::read(folder.join(name)).map_err(|_| {
                Failure::new(Cause::Other, format!("the WebAssembly is not built: there is no {}", folder.join(name).display()))
                    .hint("run `scripts/build-wasm` in the source of morris; --wasm names the folder that it fills")
            });
            Ok((format!("pkg/{name}"), bytes?))
        };
        WASM_FILES.into_iter().map(read).collect()
    }

    /// Refuses a folder with other things in it. An empty manifest marks ours until it is whole.
    fn claim_folder(&self) -> Result {
        let is_used = fs::read_dir(&self.dir).is_ok_and(|entries| {
            entries.flatten().any(|entry| !entry.file_name().to_string_lossy().starts_with('.'))
        });
        match self.dir.join(MANIFEST) {
            manifest if manifest.exists() => Ok(()),
            _ if is_used => {
                Err(Failure::bad_input(format!("{} has other files in it", self.dir.display()))
                    .hint("name a new or empty folder"))
            }
            manifest => self.subfolder("").and_then(|_| output::write(&manifest, b"")),
        }
    }

    fn subfolder(&self, name: &str) -> Result<PathBuf> {
        let folder = self.dir.join(name);
        fs::create_dir_all(&folder).map_err(Failure::writing(&folder))?;
        Ok(folder)
    }

    fn remove_other_packs(&self, id: &str) -> io::Result<()> {
        for entry in fs::read_dir(self.dir.join("data"))? {
            let (entry, is_id) = (entry?, |name: &str| {
                name.len() == id.len() && u64::from_str_radix(name, 16).is_ok()
            });
            if entry.file_name().to_str().is_some_and(|name| is_id(name) && name != id) {
                fs::remove_dir_all(entry.path())?;
            }
        }
        Ok(())
    }
}

fn unreadable(path: &Path) -> impl Fn(io::Error) -> Failure {
    move |error| Failure::new(Cause::Other, format!("cannot read {}: {error}", path.display()))
}

/// A site of a damaged pack would fail only in front of its visitors.
fn check(pack: &Path) -> Result {
    let mut options = VerifyOptions::default();
    options.sample = 0;
    match Verification::run(pack, &options, |_| ())?.failures.first() {
        Some(morris_solver::Failure::File(error)) => Err(error.into()),
        _ => Ok(()),
    }
}

/// The name and the path of some tables of a folder, if it has the pack's values.
fn carried(folder: &Path, pack: &Tablebase, wanted: &[Material]) -> Result<Vec<(String, PathBuf)>> {
    let tables = Tablebase::open(folder)?;
    let differs = |&table: &Material| {
        let [own, packed] =
            [&tables, pack].map(|tables| tables.summary_in(table, Metric::Outcome).ok());
        own.flatten().is_some_and(|own| packed.flatten() != Some(own))
    };
    if tables.is_pack() || tables.rules() != pack.rules() || wanted.iter().any(differs) {
        return Err(Failure::bad_input(format!(
            "{} is not the folder of this pack",
            folder.display()
        ))
        .hint(format!("give --tables a folder for {}", pack.rules())));
    }
    let file = |&table: &Material| {
        tables.require(table, Metric::Outcome)?;
        let name = format!("{table}.{}", Metric::Outcome.extension());
        Ok((name.clone(), folder.join(name)))
    };
    wanted.iter().map(file).collect()
}

/// Copies a file in parts, and returns its size.
fn split(source: &Path, folder: &Path, name: &str) -> Result<u64> {
    let file = File::open(source).map_err(unreadable(source))?;
    let size = file.metadata().map_err(unreadable(source))?.len();
    for number in 0..size.div_ceil(PART) {
        // Hosts leave files of this ending uncompressed, as ranges need.
        let path = folder.join(format!("{name}-{number}.bin"));
        let mut part = OutputFile::of_kind(&path, output::kind_of(source))?;
        part.write(|out| io::copy(&mut (&file).take(PART), out))?;
        part.finish()?;
    }
    Ok(size)
}
