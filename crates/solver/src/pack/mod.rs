//! Turning a folder into a pack: choosing what to store, training, encoding, and proving.

mod shares;
mod source;
mod train;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Mutex;

use morris_board::{Material, PerfectHash};
use morris_db::format::pack::{Block, Blocking, Model, PackFile, PackWriter, SectionImage, Share};
use morris_db::{Folder, Metric, Stop, Summary, Tablebase, parallel};

use self::source::Source;
use crate::files::WholeFile;
use crate::parallel::{locked, with_threads};
use crate::{Error, Needs, Progress};

/// How many classes can be coded while a model learns from one. For progress only.
const TRAINING_COST: u64 = 6;
/// The most models that are trained at once, since each holds its sample.
const TRAINERS: usize = 6;
/// The positions of each table that are searched for before a pack is trusted.
const TRIALS: usize = 16;

/// What to pack, and how.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PackOptions {
    /// Store the plies to the next capture too. A folder with a limit needs this, and no other
    /// can have it.
    pub play: bool,
    /// A table that takes fewer bytes than this in the folder is never left out.
    pub least_left_out: u64,
    /// The number of threads, if not one for each processor.
    pub threads: Option<usize>,
    /// Ends the job early, and leaves no file.
    pub stop: Stop,
}

impl Default for PackOptions {
    fn default() -> PackOptions {
        PackOptions { play: false, least_left_out: 128 << 10, threads: None, stop: Stop::default() }
    }
}

/// A folder that is ready to be packed.
///
/// ```
/// # use morris_board::{Position, Rules};
/// # use morris_db::Tablebase;
/// use morris_solver::{Pack, PackOptions, Solve, SolveOptions};
///
/// let (folder, rules) = (tempfile::tempdir()?, Rules::default().with_stones(3)?);
/// Solve::prepare(&folder, SolveOptions::new(rules))?.run(|_| ())?;
/// let file = folder.path().join("three.pack");
/// Pack::prepare(&folder, PackOptions::default())?.run(&file, |_| ())?;
///
/// let start = Position::start(rules);
/// assert_eq!(Tablebase::open(file)?.answer(&start)?, Tablebase::open(&folder)?.answer(&start)?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Pack {
    options: PackOptions,
    tables: Tablebase,
    /// The tables that are stored, largest first.
    sources: Vec<Source>,
    counts: Vec<Summary>,
}

impl Pack {
    /// Opens every table of a folder, and chooses which to store.
    ///
    /// # Errors
    /// If a table is missing or damaged, or [`PackOptions::play`] does not suit the folder.
    pub fn prepare(folder: impl AsRef<Path>, options: PackOptions) -> Result<Pack, Error> {
        let tables = Tablebase::open(&folder)?;
        let (rules, folder) = (tables.rules(), folder.as_ref().to_owned());
        if tables.folder().is_pack() {
            return Err(Error::NotAFolder { path: folder });
        } else if options.play != rules.draw_after().is_some() {
            return Err(Error::PlayAndLimit { folder, rules });
        }
        let (mut sources, mut counts) = (Vec::new(), Vec::new());
        for table in rules.tables() {
            sources.push(Source::open(tables.folder(), table)?);
            for metric in [Metric::Outcome, Metric::ToCapture, Metric::Reachable] {
                counts.extend(tables.folder().summary_in(table, metric)?);
            }
        }
        shares::choose(&mut sources, rules, options.least_left_out);
        sources.retain(|source| source.share != Share::Nothing);
        sources.sort_by_key(|source| std::cmp::Reverse(source.stored_bytes()));
        Ok(Pack { options, tables, sources, counts })
    }

    /// The tables that a pack leaves out, and that save most searching if they
    /// [stand beside it](Folder::from_pack). The most helpful come first. A folder has none.
    pub fn helpful_tables(pack: &Folder) -> Vec<Material> {
        pack.pack().map_or(Vec::new(), |file| shares::helpful_tables(file, pack.rules()))
    }

    /// The tables and classes that are stored, and the memory and disk that this takes.
    pub fn needs(&self) -> Needs {
        let threads = self.options.threads.unwrap_or_else(rayon::current_num_threads);
        let samples: u64 =
            self.sources.iter().take(threads.min(TRAINERS)).map(train::sample_size).sum();
        let percent = if self.options.play { 25 } else { 40 };
        let disk =
            self.sources.iter().map(|source| 500 + source.stored_bytes() * percent / 100).sum();
        Needs {
            tables: self.sources.len(),
            classes: self.sources.iter().map(Source::stored_classes).sum(),
            // A sample is gathered in parts, and then joined.
            memory: 3 * size_of::<train::Sample>() as u64 * samples + (400 << 20),
            disk,
            reachable: 0,
        }
    }

    /// Writes the pack beside `out`, reads it back, and renames it if every stored value is the
    /// folder's. Returns its size in bytes.
    ///
    /// # Errors
    /// If a table is damaged, or the file cannot be written. Whatever was at `out` is then kept.
    pub fn run(
        self,
        out: impl AsRef<Path>,
        report: impl FnMut(Progress) + Send,
    ) -> Result<u64, Error> {
        let out = out.as_ref();
        let failed = |cause| Error::Writing { path: out.to_owned(), cause };
        let mut file = WholeFile::create(out).map_err(failed)?;
        file.clear_neighbours();

        let work = |source: &Source| {
            TRAINING_COST * train::sample_size(source) + 2 * source.stored_classes()
        };
        let (total, meter) = (self.sources.iter().map(work).sum(), Mutex::new((0, report)));
        let advance = |table: Material, more: u64| {
            let (done, report) = &mut *locked(&meter);
            report(Progress { table, done: *done, total });
            *done += more;
        };
        with_threads(self.options.threads, || {
            let models = self.train(&advance)?;
            let mut writer = PackWriter::new(&mut file.out).map_err(failed)?;
            for (source, model) in self.sources.iter().zip(models.values()) {
                let pages = self.by_stretch(source, &advance, |stretch, ranks| {
                    Ok(encode(source, model, stretch, ranks))
                })?;
                let section = SectionImage::new(
                    source.table,
                    source.share,
                    source.blocking(),
                    model,
                    pages.concat(),
                );
                section.and_then(|section| writer.add(section)).map_err(failed)?;
            }
            writer.finish(self.tables.rules(), self.counts.clone()).map_err(failed)?;
            self.prove(&Tablebase::open(file.draft())?, &advance)
        })?;
        file.finish().and_then(|()| out.metadata()).map(|file| file.len()).map_err(failed)
    }

    /// Each table's model, by its place. The longest trainings start first.
    fn train(
        &self,
        advance: &(impl Fn(Material, u64) + Sync),
    ) -> Result<BTreeMap<usize, Model>, Error> {
        let queue = Mutex::new(self.sources.iter().enumerate());
        let next = || locked(&queue).next();
        let train = |(at, source): (usize, &Source)| {
            advance(source.table, TRAINING_COST * train::sample_size(source));
            Ok((at, train::train(source, &self.options.stop)?))
        };
        let trainer = |_: &()| Vec::from_iter(std::iter::from_fn(next).map(train));
        parallel::map(&[(); TRAINERS], trainer).into_iter().flatten().collect()
    }

    /// Works through a table on all threads. `work` gets each stretch and the ranks of its values.
    fn by_stretch<R: Send>(
        &self,
        source: &Source,
        advance: &(impl Fn(Material, u64) + Sync),
        work: impl Fn(Range<u64>, &[u16]) -> Result<R, Error> + Sync,
    ) -> Result<Vec<R>, Error> {
        parallel::try_map(&source.stretches(), |stretch| {
            self.options.stop.check()?;
            advance(source.table, source.stored(stretch.end - stretch.start));
            work(stretch.clone(), &source.ranks(stretch.clone())?)
        })
    }

    /// Decodes every stored value as a reader does, and searches for a few of the others.
    fn prove(
        &self,
        packed: &Tablebase,
        advance: &(impl Fn(Material, u64) + Sync),
    ) -> Result<(), Error> {
        let differs = |table| Error::PackDiffers { table };
        let file: &PackFile = packed.folder().pack().ok_or(differs(self.sources[0].table))?;
        for source in &self.sources {
            let (section, blocking) = (file.section(source.table)?, source.blocking());
            self.by_stretch(source, advance, |stretch, ranks| {
                for number in pages_of(blocking, &stretch) {
                    let page = file.page(&section, number)?;
                    for block in blocking.blocks_of(number) {
                        let ranks =
                            &ranks[(blocking.classes_of(block).start - stretch.start) as usize..];
                        let (block, decoded) = file.decode(&section, &page, block, usize::MAX)?;
                        let values = section.model().alphabet.values();
                        let value = |at: usize| values[usize::from(decoded[at])];
                        if block
                            .places()
                            .any(|at| value(at) != source.histogram[usize::from(ranks[at])].0)
                        {
                            return Err(differs(source.table));
                        }
                    }
                }
                Ok(())
            })?;
        }
        let tried = parallel::try_map(&Vec::from_iter(self.tables.rules().tables()), |&table| {
            let (hash, mut random) = (
                PerfectHash::under(table, self.tables.rules()).ok_or(differs(table))?,
                fastrand::Rng::with_seed(0),
            );
            for position in (0..TRIALS).filter_map(|_| hash.position(random.u64(..hash.classes())))
            {
                self.options.stop.check()?;
                let metric = if self.options.play { Metric::ToCapture } else { Metric::Outcome };
                if packed.value_in(&position, metric)? != self.tables.value_in(&position, metric)? {
                    return Err(differs(table));
                }
            }
            Ok(())
        });
        tried.map(drop)
    }
}

fn pages_of(blocking: Blocking, stretch: &Range<u64>) -> std::ops::RangeInclusive<usize> {
    let page = |class| Blocking::page_of(blocking.locate(class).0);
    page(stretch.start)..=page(stretch.end - 1)
}

/// The pages of a stretch.
fn encode(source: &Source, model: &Model, stretch: Range<u64>, ranks: &[u16]) -> Vec<Vec<u8>> {
    let blocking = source.blocking();
    let encode = |block| {
        let classes = blocking.classes_of(block);
        let ranks = &ranks[(classes.start - stretch.start) as usize..];
        Block::new(source.table, source.share, classes).encode(model, ranks)
    };
    let page = |number| SectionImage::page(number, blocking.blocks_of(number).map(encode));
    pages_of(blocking, &stretch).map(page).collect()
}
