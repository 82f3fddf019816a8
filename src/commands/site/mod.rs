//! `morris site`: from whatever there is, by way of a solve and a pack, to a folder to publish.

mod folder;
mod limits;
mod pieces;
mod wasm;

use std::path::{Path, PathBuf};

use morris_board::{Material, PerfectHash, Rules};
use morris_db::{Metric, Player, Tablebase};
use morris_solver::{Pack, PackOptions, SolveOptions, Verification, VerifyOptions};

use self::folder::{Page, Site, Size};
use self::limits::{Limits, Room};
use self::pieces::Source;
use super::{pack, solve};
use crate::failure::{Failure, Result};
use crate::options::Threads;
use crate::progress::Meter;
use crate::switches::RuleSwitches;
use crate::{hints, show};

/// The limit of a game that is solved for a site. A pack can only play under one.
const USUAL_LIMIT: u32 = 100;

/// Write the explorer as a static site, for any host of plain files
///
/// --db names a pack, or a folder, which is packed. Tables that the folder lacks are solved first;
/// in a new folder with --draw-after 100, so that the site can play.
#[derive(clap::Args)]
pub struct Args {
    /// The folder to write: a new or empty one, or an earlier site
    dir: PathBuf,
    /// The folder that the pack in --db was made from. Some of its tables make the site quick
    #[arg(long, value_name = "DIR")]
    tables: Option<PathBuf>,
    /// The folder with the site's WebAssembly [default: `wasm` beside the program, or built from its source]
    #[arg(long, value_name = "DIR", env = "MORRIS_WASM")]
    wasm: Option<PathBuf>,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    threads: Threads,
    /// Start even if there seems to be too little memory or disk, or too little room on the host
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    rules: RuleSwitches,
}

impl Args {
    pub fn run(self, db: &Path) -> Result {
        // All that can be refused is, before the long work starts.
        let site = Site::at(&self.dir, db)?;
        let found = open_if_there(db)?;
        let rules = self.rules(found.as_ref())?;
        let given = found.filter(|_| db.is_file());
        let mut helpers = self.given_helpers(db, given.as_ref())?;
        let page = Page::with(wasm::files(self.wasm.as_deref())?);
        let room = self.limits.beside(page.size());
        self.check_room(&room, rules, given.as_ref().map(|_| db))?;

        site.claim()?;
        let pack = if let Some(pack) = given {
            check(db, None)?;
            pack
        } else {
            let pack = self.solve_and_pack(db, rules, &site.draft_pack())?;
            helpers = helpers_in(db, &pack)?;
            pack
        };
        let meter = Meter::spinner_saying("writing the site");
        let can_play = Player::can_play(&pack);
        let has_helpers = !Pack::helpful_tables(pack.folder()).is_empty();
        let source = Source::at("pack", pack.folder().path())?;
        drop(pack);
        let data = room.fill(source, helpers)?;
        let size = site.write(&data, page)?;
        drop(meter);
        self.tell(&size, can_play, has_helpers && db.is_file() && self.tables.is_none())
    }

    /// The files that `--tables` adds to the pack that was given, if one was.
    fn given_helpers(&self, db: &Path, given: Option<&Tablebase>) -> Result<Vec<Source>> {
        let refusal = |fault| Failure::bad_input(format!("{} {fault}", db.display()));
        match (given, &self.tables) {
            (Some(pack), _) if !pack.folder().is_pack() => {
                Err(refusal("is a single table").hint("give --db the whole folder, or a pack"))
            }
            (Some(pack), Some(folder)) => helpers_in(folder, pack),
            (None, Some(_)) => {
                Err(refusal("is not a pack").hint("leave out --tables: a folder brings its own"))
            }
            (_, None) => Ok(Vec::new()),
        }
    }

    /// Refuses limits that are too low for the given pack, or for the one that is likely to be made.
    fn check_room(&self, room: &Room, rules: Rules, pack: Option<&Path>) -> Result {
        if let Some(pack) = pack {
            return room.check(Source::at("pack", pack)?.size, "");
        }
        let hashes =
            rules.tables().into_iter().filter_map(|table| PerfectHash::under(table, rules));
        let classes: u64 = hashes.map(|hash| hash.classes()).sum();
        // The standard game's packs have a byte for 110 classes with a limit, and for 200 without.
        let classes_to_a_byte = if rules.has_limit() { 110 } else { 200 };
        room.check(if self.force { 1 } else { classes / classes_to_a_byte }, "about ")
    }

    /// Says where the site is, and what it lacks.
    fn tell(&self, size: &Size, can_play: bool, is_slow: bool) -> Result {
        show::print(format_args!(
            "The site is in {}: {} in {} files. Put it on a web host.",
            self.dir.display(),
            show::bytes(size.bytes),
            show::number(size.files),
        ))?;
        if size.bytes > limits::USUAL.bytes {
            show::note("That is more than the free plans of most hosts take.");
        }
        if !can_play {
            show::note(
                "It only analyses: to play and to set puzzles, it needs a game with a limit. Give --db a new folder, and `morris site` solves that game.",
            );
        }
        if is_slow {
            show::note(
                "From a pack alone, the last placements are slow: --tables makes them quick.",
            );
        }
        Ok(())
    }

    /// The rules of the tables that are there. Switches need not repeat the limit of an earlier run.
    fn rules(&self, found: Option<&Tablebase>) -> Result<Rules> {
        let asked = self.rules.rules(|| found.map(Tablebase::rules))?;
        let limited = match asked.draw_after() {
            None => asked.with_limit(USUAL_LIMIT, None).map_err(Failure::bad_input)?,
            Some(_) => asked,
        };
        match found {
            None => Ok(limited),
            Some(tables) if [asked, limited].contains(&tables.rules()) => Ok(tables.rules()),
            Some(tables) => Err(Failure::bad_input(format!(
                "{} holds {}, and not {asked}",
                tables.folder().path().display(),
                tables.rules()
            ))
            .hint("leave out the rules, or name a new folder with --db")),
        }
    }

    fn solve_and_pack(&self, folder: &Path, rules: Rules, out: &Path) -> Result<Tablebase> {
        let mut options = PackOptions::default();
        options.play = rules.has_limit();
        options.threads = self.threads.get();
        // A whole folder is only read, so it may be one that cannot be written to.
        let pack = match Pack::prepare(folder, options.clone()) {
            Ok(pack) => pack,
            Err(_) => {
                let mut solving = SolveOptions::new(rules);
                solving.threads = options.threads;
                solve::fill(folder, &solving, self.force)?;
                Pack::prepare(folder, options)?
            }
        };
        pack::write(pack, out, self.force)?;
        Ok(Tablebase::open(out)?)
    }
}

/// The tables, unless they are still to be solved. A mistyped pack must not start a solve.
fn open_if_there(db: &Path) -> Result<Option<Tablebase>> {
    let is_named_as_pack = db.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("pack"));
    match Tablebase::open(db) {
        Err(morris_db::Error::NoTables { .. }) if !db.is_file() && !is_named_as_pack => Ok(None),
        found => Ok(Some(found?)),
    }
}

/// A site of damaged files would fail only in front of its visitors.
fn check(tables: &Path, only: Option<Material>) -> Result {
    let mut options = VerifyOptions::default();
    options.sample = 0;
    options.table = only;
    match Verification::run(tables, &options, |_| ())?.failures.first() {
        Some(morris_solver::Failure::File(error)) => Err(error.into()),
        _ => Ok(()),
    }
}

/// The files of a folder that save a pack most searching, if it has the pack's values.
fn helpers_in(folder: &Path, pack: &Tablebase) -> Result<Vec<Source>> {
    let _meter = Meter::spinner_saying("checking the tables");
    let tables = Tablebase::open(folder)?;
    let wanted = Pack::helpful_tables(pack.folder());
    let mut is_its_folder = !tables.folder().is_pack() && tables.rules() == pack.rules();
    for &table in &wanted {
        if is_its_folder && let Some(own) = tables.folder().summary_in(table, Metric::Outcome)? {
            is_its_folder = pack.folder().summary_in(table, Metric::Outcome)? == Some(own);
        }
    }
    if !is_its_folder {
        let solve = hints::solve_command(Path::new("DIR"), pack.rules(), Metric::Outcome, "");
        return Err(Failure::bad_input(format!(
            "{} is not the folder of this pack",
            folder.display()
        ))
        .hint(format!("give --tables a folder from `{solve}`")));
    }
    let file = |&table: &Material| {
        let path = tables.folder().require(table, Metric::Outcome)?;
        check(folder, Some(table))?;
        Source::named(&path)
    };
    wanted.iter().map(file).collect()
}
