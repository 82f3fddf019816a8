//! Turning a folder into a pack: choosing what to store, training, encoding, and proving.

mod input;
mod proof;
mod shares;
mod train;

use std::io;
use std::ops::Range;
use std::path::Path;
use std::sync::Mutex;

use morris_board::Material;
use morris_db::format::pack::{Block, Blocking, Model, PackWriter, SectionImage, Share};
use morris_db::{Folder, Metric, Stop, Summary, Tablebase, parallel};

use self::input::{Input, Values};
use crate::files::WholeFile;
use crate::parallel::{locked, with_threads};
use crate::{Error, Needs, Progress};

/// How many classes can be coded while a model learns from one. For progress only.
const TRAINING_COST: u64 = 4;
/// The most models that are trained at once, since each holds its sample.
const TRAINERS: usize = 6;

/// Reports that work on a table starts, and how much of it.
type Advance<'a> = &'a (dyn Fn(Material, u64) + Sync);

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
/// let folder = tempfile::tempdir()?;
/// let rules = Rules::default().with_stones(3)?;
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
    inputs: Vec<Input>,
    counts: Vec<Summary>,
}

impl Pack {
    /// Opens every table of a folder, and chooses which to store.
    ///
    /// # Errors
    /// If a table is missing or damaged, or [`PackOptions::play`] does not suit the folder.
    pub fn prepare(folder: impl AsRef<Path>, options: PackOptions) -> Result<Pack, Error> {
        let tables = Tablebase::open(&folder)?;
        let rules = tables.rules();
        let folder = folder.as_ref().to_owned();
        if tables.folder().is_pack() {
            return Err(Error::NotAFolder { path: folder });
        }
        if options.play != rules.has_limit() {
            return Err(Error::PlayAndLimit { folder, rules });
        }
        let mut inputs = Vec::new();
        let mut counts = Vec::new();
        for table in rules.tables() {
            inputs.push(Input::open(tables.folder(), table)?);
            for metric in [Metric::Outcome, Metric::ToCapture, Metric::Reachable] {
                counts.extend(tables.folder().summary_in(table, metric)?);
            }
        }
        shares::choose(&mut inputs, rules, options.least_left_out);
        inputs.retain(|input| input.share != Share::Nothing);
        inputs.sort_by_key(|input| std::cmp::Reverse(input.stored_bytes()));
        Ok(Pack { options, tables, inputs, counts })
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
            self.inputs.iter().take(threads.min(TRAINERS)).map(train::sample_size).sum();
        let percent = if self.options.play { 25 } else { 40 };
        let disk = self.inputs.iter().map(|input| 500 + input.stored_bytes() * percent / 100).sum();
        Needs {
            tables: self.inputs.len(),
            classes: self.inputs.iter().map(Input::stored_classes).sum(),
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

        let work =
            |input: &Input| TRAINING_COST * train::sample_size(input) + input.stored_classes();
        let total = self.inputs.iter().map(work).sum();
        let meter = Mutex::new((0, report));
        let advance = |table: Material, more: u64| {
            let (done, report) = &mut *locked(&meter);
            report(Progress::new(table, *done, total));
            *done += more;
        };
        with_threads(self.options.threads, || {
            let models = self.train(&advance)?;
            self.write(&models, &mut file, &advance, &failed)?;
            self.prove(&Tablebase::open(file.draft())?)
        })?;
        file.finish().map_err(failed)?;
        Ok(out.metadata().map_err(failed)?.len())
    }

    /// Each stored table's model. The longest trainings start first.
    fn train(&self, advance: Advance) -> Result<Vec<Model>, Error> {
        let queue = Mutex::new(self.inputs.iter().enumerate());
        let next = || locked(&queue).next();
        let by_trainer = parallel::try_map::<_, _, Error>(&[(); TRAINERS], |()| {
            let mut trained = Vec::new();
            while let Some((at, input)) = next() {
                advance(input.table, TRAINING_COST * train::sample_size(input));
                trained.push((at, train::train(input, &self.options.stop)?));
            }
            Ok(trained)
        })?;
        let mut trained: Vec<_> = by_trainer.into_iter().flatten().collect();
        trained.sort_by_key(|&(at, _)| at);
        Ok(trained.into_iter().map(|(_, model)| model).collect())
    }

    fn write(
        &self,
        models: &[Model],
        file: &mut WholeFile,
        advance: Advance,
        failed: &dyn Fn(io::Error) -> Error,
    ) -> Result<(), Error> {
        let mut writer = PackWriter::new(&mut file.out).map_err(failed)?;
        for (input, model) in self.inputs.iter().zip(models) {
            let pages = self.by_stretch(input, |stretch, values| {
                advance(input.table, input.stored(stretch.end - stretch.start));
                encode(input, model, stretch, values)
            })?;
            let section = SectionImage::new(
                input.table,
                input.share,
                input.blocking(),
                model,
                pages.concat(),
            );
            writer.add(section.map_err(failed)?).map_err(failed)?;
        }
        writer.finish(self.tables.rules(), self.counts.clone()).map_err(failed)?;
        Ok(())
    }

    /// Works through a table on all threads. `work` gets each stretch and its values.
    fn by_stretch<R: Send>(
        &self,
        input: &Input,
        work: impl Fn(&Range<u64>, &Values) -> Result<R, Error> + Sync,
    ) -> Result<Vec<R>, Error> {
        parallel::try_map(&input.stretches(), |stretch| {
            self.options.stop.check()?;
            work(stretch, &input.values(stretch)?)
        })
    }
}

fn pages_of(blocking: Blocking, stretch: &Range<u64>) -> std::ops::RangeInclusive<usize> {
    let page = |class| Blocking::page_of(blocking.locate(class).0);
    page(stretch.start)..=page(stretch.end - 1)
}

/// The pages of a stretch. Each block is decoded again as it is made.
fn encode(
    input: &Input,
    model: &Model,
    stretch: &Range<u64>,
    values: &Values,
) -> Result<Vec<Vec<u8>>, Error> {
    let blocking = input.blocking();
    let table = input.table;
    let encode = |block| {
        let classes = blocking.classes_of(block);
        let mut ranks = values.ranks(classes.clone())?;
        let bytes = Block::new(table, input.share, classes).encode(model, &mut ranks);
        bytes.ok_or(Error::PackDiffers { table })
    };
    let page = |number| {
        let blocks = blocking.blocks_of(number).map(encode).collect::<Result<Vec<_>, _>>()?;
        Ok(SectionImage::page(number, blocks.into_iter()))
    };
    pages_of(blocking, stretch).map(page).collect()
}
