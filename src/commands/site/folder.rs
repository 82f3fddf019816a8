//! The site's folder. `index.html` names a folder of `app` by the checksum of its manifest, and that
//! has the checksum of every other file. So no cache or update can mix two sites.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use morris_explorer::content_name;
use serde::{Deserialize, Serialize};

use super::pieces::{Cut, Source};
use crate::failure::{Failure, Result};
use crate::{output, page};

/// Tells us that a folder is a site, and which of its loose files are ours.
const MARKER: &str = "morris-site.json";
/// The files that keep their addresses. The last has GitHub Pages publish the others untouched.
const INDEX: &str = "index.html";
const LOOSE: [&str; 3] = [INDEX, "offline.js", ".nojekyll"];

#[derive(Default, Deserialize, Serialize)]
struct Marker {
    files: Vec<String>,
}

#[derive(Serialize)]
struct Manifest<'a> {
    /// The checksum of each of the page's files.
    files: BTreeMap<&'a str, String>,
    data: BTreeMap<&'a str, Cut>,
}

#[derive(Clone, Copy, Default)]
pub struct Size {
    pub bytes: u64,
    pub files: u64,
}

/// The files of the page, by name.
pub struct Page(BTreeMap<&'static str, Vec<u8>>);

impl Page {
    /// The page with the files of its WebAssembly.
    pub fn with(reader: Vec<(&'static str, Vec<u8>)>) -> Page {
        let texts = page::FILES.iter().chain(page::SITE_FILES);
        Page(texts.map(|file| (file.name, file.text.into())).chain(reader).collect())
    }

    /// Its share of a site, which also has a marker, a manifest and one empty file.
    pub fn size(&self) -> Size {
        let bytes = self.0.values().map(|bytes| bytes.len() as u64).sum();
        Size { bytes, files: self.0.len() as u64 + 3 }
    }
}

/// The index of a site, whose other files are in the folder `app`.
fn index_of(page: &[u8], app: &str, files: &BTreeMap<&str, Vec<u8>>) -> Vec<u8> {
    let sizes: BTreeMap<_, _> =
        files.iter().map(|(name, bytes)| (format!("{app}/{name}"), bytes.len())).collect();
    let sizes = String::from_utf8_lossy(&json(&sizes)).into_owned();
    let script = format!("<script data-sizes='{sizes}'>\n{}</script>\n</head>", page::RECOVERY);
    let index = String::from_utf8_lossy(page).replace("=\"./", &format!("=\"{app}/"));
    index.replacen("</head>", &script, 1).into()
}

pub struct Site {
    dir: PathBuf,
    /// The files of an earlier site that are not named by their content.
    earlier: Vec<String>,
}

impl Site {
    /// Refuses a folder with other things in it, and that of the tables. Nothing is written yet.
    pub fn at(dir: &Path, tables: &Path) -> Result<Site> {
        let is_used = fs::read_dir(dir).is_ok_and(|entries| {
            entries.flatten().any(|entry| !entry.file_name().to_string_lossy().starts_with('.'))
        });
        let marker = fs::read(dir.join(MARKER)).ok();
        let [whole_dir, whole_tables] =
            [dir, tables].map(|path| std::path::absolute(path).unwrap_or(path.into()));
        let fault = if is_used && marker.is_none() {
            "has other files in it"
        } else if whole_tables.starts_with(whole_dir) {
            "would hold the tables too"
        } else {
            let marker = marker.and_then(|bytes| serde_json::from_slice::<Marker>(&bytes).ok());
            return Ok(Site { dir: dir.into(), earlier: marker.unwrap_or_default().files });
        };
        Err(Failure::bad_input(format!("{} {fault}", dir.display()))
            .hint("name a new or empty folder"))
    }

    /// Makes the folder ours, so that a run that is stopped can be repeated.
    pub fn claim(&self) -> Result {
        fs::create_dir_all(&self.dir).map_err(Failure::writing(&self.dir))?;
        self.mark(self.earlier.clone())
    }

    fn mark(&self, files: Vec<String>) -> Result {
        output::write(&self.dir.join(MARKER), &json(&Marker { files }))
    }

    /// Where a folder's pack is until it has been cut up.
    pub fn draft_pack(&self) -> PathBuf {
        self.dir.join(".morris.pack")
    }

    /// Writes the site, with each source cut into pieces of its size. An earlier site works until
    /// the index is replaced, and is then removed.
    pub fn write(&self, data: &[(Source, u64)], Page(mut files): Page) -> Result<Size> {
        let [index, worker, no_jekyll] = LOOSE.map(|name| files.remove(name).unwrap_or_default());

        let mut written = Written { dir: &self.dir, paths: BTreeSet::new(), size: Size::default() };
        let mut manifest = Manifest {
            files: files.iter().map(|(&name, bytes)| (name, content_name(bytes))).collect(),
            data: BTreeMap::new(),
        };
        for (source, piece) in data {
            let cut = source.cut(*piece, |bytes| {
                let name = content_name(bytes);
                written.add(&format!("data/{name}.bin"), bytes).map(|()| name)
            })?;
            manifest.data.insert(&source.name, cut);
        }
        let manifest = json(&manifest);
        let app = format!("app/{}", content_name(&manifest));
        written.paths.insert(self.dir.join(&app));
        files.insert("manifest.json", manifest);
        for (name, bytes) in files.iter() {
            written.add(&format!("{app}/{name}"), bytes)?;
        }

        let index = index_of(&index, &app, &files);
        for (name, bytes) in LOOSE.into_iter().zip([index, worker, no_jekyll]).rev() {
            output::write(&self.dir.join(name), &bytes)?;
            written.count(self.dir.join(name), &bytes);
        }
        self.remove_all_but(&written.paths).map_err(Failure::writing(&self.dir))?;
        self.mark(LOOSE.map(String::from).into())?;
        written.size.files += 1;
        Ok(written.size)
    }

    /// Removes what earlier sites left, and nothing that the publisher has added.
    fn remove_all_but(&self, kept: &BTreeSet<PathBuf>) -> io::Result<()> {
        let is_within = |name: &&String| !name.contains("..") && !name.contains(':');
        let loose =
            self.earlier.iter().filter(is_within).filter(|name| !name.starts_with(['/', '\\']));
        let mut ours: Vec<_> =
            loose.map(|name| self.dir.join(name)).filter(|own| own.is_file()).collect();
        ours.extend(Some(self.draft_pack()).filter(|draft| draft.exists()));
        for folder in ["app", "data"] {
            for entry in fs::read_dir(self.dir.join(folder))? {
                let path = entry?.path();
                let stem = path.file_stem().unwrap_or_default().as_encoded_bytes();
                let is_checksum = stem.len() == 16 && stem.iter().all(u8::is_ascii_hexdigit);
                if is_checksum {
                    ours.push(path);
                }
            }
        }
        for path in ours.iter().filter(|path| !kept.contains(*path)) {
            if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }?;
        }
        Ok(())
    }
}

fn json(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("every key is text")
}

struct Written<'a> {
    dir: &'a Path,
    paths: BTreeSet<PathBuf>,
    size: Size,
}

impl Written<'_> {
    /// Writes a file whose name follows from its bytes. One that is there keeps its date, so that
    /// an upload can skip it. One that is cut short fails its checksum, so none is synced.
    fn add(&mut self, name: &str, bytes: &[u8]) -> Result {
        let path = self.dir.join(name);
        if !fs::read(&path).is_ok_and(|own| own == bytes) {
            let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
            folder.and_then(|()| fs::write(&path, bytes)).map_err(Failure::writing(&path))?;
        }
        self.count(path, bytes);
        Ok(())
    }

    fn count(&mut self, path: PathBuf, bytes: &[u8]) {
        if self.paths.insert(path) {
            self.size.bytes += bytes.len() as u64;
            self.size.files += 1;
        }
    }
}
