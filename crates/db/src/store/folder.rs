//! A folder of tables: the names of its files, its rules, and putting a file in place.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read};
use std::path::{Path, PathBuf};

use morris_board::{Material, Rules};

use super::TableImage;
use super::header::{Fault, Header};
use crate::{Error, Metric, Summary};

/// The ending of a file that is still being written.
const UNFINISHED: &str = ".part";
/// How many files have a say in the folder's rules, so that one stray file is outvoted.
const VOTERS: usize = 5;

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// A whole table.
    Values,
    /// The header of a table that was not kept.
    Counts,
}

#[derive(Clone, Debug)]
pub struct Folder {
    path: PathBuf,
    rules: Rules,
}

impl Folder {
    pub fn new(path: &Path, rules: Rules) -> Folder {
        Folder { path: path.to_owned(), rules }
    }

    /// The folder with the rules that its files were built for.
    pub fn open(path: &Path) -> Result<Folder, Error> {
        let unknown = Folder::new(path, Rules::default());
        let mut files: Vec<_> =
            unknown.names()?.iter().filter_map(|name| parse_name(name)).collect();
        files.sort_by_key(|&(material, metric, _)| (material, metric));
        let (mut votes, mut first_error) = (Vec::new(), None);
        for (material, metric, content) in files {
            let header = unknown.read_start(material, metric, content).and_then(|start| {
                Header::parse(&start)
                    .map_err(|fault| unknown.fault(material, metric, content, fault))
            });
            match header {
                Ok(header) => votes.push(header.rules),
                Err(error) => first_error = first_error.or(Some(error)),
            }
            if votes.len() == VOTERS {
                break;
            }
        }
        let support = |rules: &&Rules| votes.iter().filter(|vote| vote == rules).count();
        match votes.iter().max_by_key(support) {
            Some(&rules) => Ok(Folder::new(path, rules)),
            None => Err(first_error.unwrap_or_else(|| Error::NoTables {
                folder: path.to_owned(),
                command: unknown.solve_command(Metric::Outcome),
            })),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub const fn rules(&self) -> Rules {
        self.rules
    }

    pub fn file(&self, material: Material, metric: Metric, content: Content) -> PathBuf {
        self.path.join(format!("{material}.{}", extension(metric, content)))
    }

    pub fn has(&self, material: Material, metric: Metric, content: Content) -> bool {
        self.file(material, metric, content).exists()
    }

    /// The command that fills this folder.
    pub fn solve_command(&self, metric: Metric) -> String {
        let distance = if metric == Metric::Distance { " --distance" } else { "" };
        let path = self.path.display().to_string();
        let place = match path.as_str() {
            "databases" => String::new(),
            _ if path.contains(char::is_whitespace) => format!(" --db \"{path}\""),
            _ => format!(" --db {path}"),
        };
        format!("morris solve{}{distance}{place}", self.rules.switches())
    }

    /// Reads a file's header alone.
    pub fn summary(
        &self,
        table: Material,
        metric: Metric,
        content: Content,
    ) -> Result<Summary, Error> {
        let start = self.read_start(table, metric, content)?;
        let header = self.check_header(&start, table, metric, content)?;
        if content == Content::Counts && start.len() > Header::len(metric) {
            return Err(self.damaged(table, metric, content, "has bytes after its header"));
        }
        Ok(header.summary)
    }

    /// The header of a table, or of the counts that replaced it; `None` if neither is there.
    pub fn find_summary(&self, table: Material, metric: Metric) -> Result<Option<Summary>, Error> {
        for content in [Content::Values, Content::Counts] {
            match self.summary(table, metric, content) {
                Err(Error::Missing { .. }) => {}
                summary => return summary.map(Some),
            }
        }
        Ok(None)
    }

    /// Writes a file so that it appears whole, even after a power cut, or not at all.
    pub fn publish(&self, image: &TableImage) -> Result<(), Error> {
        let path = self.file(image.summary.material, image.summary.metric, image.content);
        let mut unfinished = path.clone().into_os_string();
        unfinished.push(UNFINISHED);
        let written = File::create(&unfinished).and_then(|file| {
            let mut out = BufWriter::with_capacity(1 << 16, file);
            image.write(self.rules, &mut out)?;
            out.into_inner()?.sync_all()?;
            fs::rename(&unfinished, &path)
        });
        if written.is_err() {
            // Best effort: the next solve removes it otherwise.
            let _ = fs::remove_file(&unfinished);
        }
        written.map_err(Error::io("write", &path))
    }

    /// Deletes a file, if it is there.
    pub fn remove(
        &self,
        material: Material,
        metric: Metric,
        content: Content,
    ) -> Result<(), Error> {
        let path = self.file(material, metric, content);
        match fs::remove_file(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
            removed => removed.map_err(Error::io("delete", &path)),
        }
    }

    /// Deletes what a killed solve was writing. Only the holder of the folder's lock may.
    pub fn remove_unfinished(&self) -> Result<(), Error> {
        let names = self.names()?;
        let ours = |name: &&String| name.strip_suffix(UNFINISHED).and_then(parse_name).is_some();
        names
            .iter()
            .filter(ours)
            .map(|name| self.path.join(name))
            .try_for_each(|path| fs::remove_file(&path).map_err(Error::io("delete", &path)))
    }

    /// The error for a table that is not there.
    pub fn missing(&self, table: Material, metric: Metric, content: Content) -> Error {
        let path = self.file(table, metric, content);
        Error::Missing { table, path, command: self.solve_command(metric) }
    }

    pub(super) fn damaged(
        &self,
        table: Material,
        metric: Metric,
        content: Content,
        damage: &str,
    ) -> Error {
        let (path, damage) = (self.file(table, metric, content), damage.to_owned());
        let keep = if content == Content::Counts { " --keep opening" } else { "" };
        Error::Damaged { table, path, damage, command: self.solve_command(metric) + keep }
    }

    pub(super) fn open_file(
        &self,
        table: Material,
        metric: Metric,
        content: Content,
    ) -> Result<File, Error> {
        let path = self.file(table, metric, content);
        File::open(&path).map_err(|cause| match cause.kind() {
            io::ErrorKind::NotFound => self.missing(table, metric, content),
            _ => Error::io("read", &path)(cause),
        })
    }

    /// The header at the start of `bytes`, if it is the one that its name and folder promise.
    pub(super) fn check_header(
        &self,
        bytes: &[u8],
        table: Material,
        metric: Metric,
        content: Content,
    ) -> Result<Header, Error> {
        let header =
            Header::parse(bytes).map_err(|fault| self.fault(table, metric, content, fault))?;
        let Summary { material: held, metric: held_metric, .. } = header.summary;
        if header.rules != self.rules {
            let path = self.file(table, metric, content);
            Err(Error::OtherRules { path, found: header.rules, expected: self.rules })
        } else if (held, held_metric, header.content) != (table, metric, content) {
            let damage = format!("holds {held}.{}", extension(held_metric, header.content));
            Err(self.damaged(table, metric, content, &damage))
        } else {
            Ok(header)
        }
    }

    fn fault(&self, table: Material, metric: Metric, content: Content, fault: Fault) -> Error {
        match fault {
            Fault::Damaged(damage) => self.damaged(table, metric, content, &damage),
            Fault::TooNew(feature) => {
                Error::TooNew { path: self.file(table, metric, content), feature }
            }
        }
    }

    /// Enough of a file for any header, and one byte more.
    fn read_start(
        &self,
        table: Material,
        metric: Metric,
        content: Content,
    ) -> Result<Vec<u8>, Error> {
        let mut start = Vec::new();
        let mut file = self.open_file(table, metric, content)?.take(Header::MAX_LEN as u64 + 1);
        file.read_to_end(&mut start)
            .map_err(Error::io("read", &self.file(table, metric, content)))?;
        Ok(start)
    }

    fn names(&self) -> Result<Vec<String>, Error> {
        match fs::read_dir(&self.path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
            entries => entries
                .and_then(|entries| {
                    entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into())).collect()
                })
                .map_err(Error::io("list", &self.path)),
        }
    }
}

const fn extension(metric: Metric, content: Content) -> &'static str {
    match (metric, content) {
        (Metric::Outcome, Content::Values) => "wdl",
        (Metric::Distance, Content::Values) => "dist",
        (Metric::Outcome, Content::Counts) => "wdl-counts",
        (Metric::Distance, Content::Counts) => "dist-counts",
    }
}

fn parse_name(name: &str) -> Option<(Material, Metric, Content)> {
    let (stem, ending) = name.split_once('.')?;
    let kinds = Metric::ALL.into_iter().flat_map(|m| [(m, Content::Values), (m, Content::Counts)]);
    let (metric, content) = kinds.into_iter().find(|&(m, c)| extension(m, c) == ending)?;
    Some((stem.parse().ok()?, metric, content))
}
