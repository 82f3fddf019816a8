use std::path::Path;

use morris_board::Rules;
use morris_db::{Folder, Metric, Tablebase};
use morris_solver::{Solve, SolveOptions, Timings, VectorPath};
use morris_stats::{ChartKind, Count, Grid, Image, Phase, Report};

use crate::failure::Result;
use crate::options::{Part, Threads};
use crate::progress::Meter;
use crate::switches::RuleSwitches;
use crate::{hints, output, room, show};

/// How to need less memory, and less disk.
const LESS: [&str; 2] = [
    "close other programs, or solve less: without --distance, with --up-to, or with fewer --stones",
    "free some space, name another folder with --db, or add --keep opening",
];

/// Build the tables
///
/// Finished tables are skipped and damaged ones rebuilt, so a solve can be stopped and run again.
#[derive(clap::Args)]
pub struct Args {
    /// Store the distance to the end too, which perfect play needs
    #[arg(long)]
    distance: bool,
    /// Also find the positions that legal play from the empty board leads to
    #[arg(long)]
    reachable: bool,
    #[command(flatten)]
    part: Part,
    /// To save disk, keep only the counts of the new tables that have over six stones on the board
    #[arg(long, value_parser = ["opening"], value_name = "WHAT")]
    keep: Option<String>,
    #[command(flatten)]
    threads: Threads,
    /// avx512, avx2, sse4.2, sse2, neon or portable; all give the same bytes [default: the fastest]
    #[arg(long, value_name = "PATH")]
    vector_path: Option<VectorPath>,
    /// Start even if there seems to be too little memory or disk, or the file system has no locks
    #[arg(long)]
    force: bool,
    /// Say where the time went
    #[arg(long)]
    timings: bool,
    #[command(flatten)]
    rules: RuleSwitches,
}

impl Args {
    pub fn run(self, folder: &Path) -> Result {
        let mut options =
            SolveOptions::new(self.rules.rules(|| Some(Folder::open(folder).ok()?.rules()))?);
        options.metric = if self.distance { Metric::Distance } else { Metric::Outcome };
        options.only_moving = self.part.only_moving;
        options.up_to = self.part.up_to;
        options.keep_opening = self.keep.is_some();
        options.reachable = self.reachable;
        options.threads = self.threads.get();
        options.vector_path = self.vector_path.unwrap_or_default();

        let timings = fill(folder, &options, self.force)?;
        if self.timings {
            show_timings(&timings);
        }
        show_results(folder)
    }
}

/// Builds the tables that a folder lacks, and tells how that goes.
pub fn fill(folder: &Path, options: &SolveOptions, force: bool) -> Result<Timings> {
    let meter = Meter::spinner_saying("checking the folder");
    let mut forced = options.clone();
    forced.may_go_unlocked = force;
    let solve =
        Solve::prepare(folder, forced).map_err(|error| hints::solving(&error, options.metric))?;
    drop(meter);
    for damage in solve.damaged() {
        show::note(format_args!("rebuilding: {damage}"));
    }
    let needs = solve.needs();
    if needs.tables == 0 {
        show::note(format_args!("Every table is already in {}.", folder.display()));
    } else {
        show::note(format_args!(
            "Solving {} into {}: {} tables, {} classes, on the {} path.",
            options.rules,
            folder.display(),
            show::number(needs.tables as u64),
            show::number(needs.classes),
            options.vector_path,
        ));
    }
    if needs.reachable > 0 {
        show::note(format_args!(
            "Finding the reachable positions of {} tables.",
            show::number(needs.reachable as u64)
        ));
    }
    if needs.tables + needs.reachable > 0 {
        room::announce(needs, folder, force, LESS)?;
    }

    let mut meter = Meter::bar();
    let timings = solve.run(|progress| meter.advance(progress))?;
    drop(meter);
    if needs.tables + needs.reachable > 0 {
        show::note(format_args!("Solved in {}.", show::duration(timings.total)));
    }
    Ok(timings)
}

fn show_timings(timings: &Timings) {
    let Timings { total, reading, passes, sweeps, encoding, serial, work, critical_path, .. } =
        *timings;
    for (phase, time) in [
        ("reading", reading),
        ("passes", passes),
        ("sweeps", sweeps),
        ("encoding", encoding),
        ("serial", serial),
        ("total", total),
        ("work", work),
        ("critical path", critical_path),
    ] {
        let share = 100.0 * time.div_duration_f64(total);
        show::note(format_args!("{phase:<14}{:8.2} s {share:5.1}%", time.as_secs_f64()));
    }

    show::note(format_args!("evaluations   {}", show::number(timings.evaluations)));
    let [eight, sixteen, many] = [8, 16, 64].map(|cores| timings.speed_up(cores));
    show::note(format_args!(
        "By a model without the memory's bandwidth, 8, 16 and 64 cores would be \
         {eight:.1}, {sixteen:.1} and {many:.1} times as fast as one."
    ));
}

/// Prints the won percentages and the value of the empty board, and draws the chart.
fn show_results(folder: &Path) -> Result {
    let tables = Tablebase::open(folder)?;
    let rules = tables.rules();
    let overview = Report::new(&tables, Phase::Moving, Count::Classes)?;
    let grids = [Grid::Won].into_iter().chain(rules.switches().all_hands.then_some(Grid::Handicap));
    let overview =
        overview.with_advice(hints::builds(&tables)).showing(&grids.collect::<Vec<_>>())?;
    show::print(overview.to_text(show::has_colour()))?;

    let is_standard = rules == Rules::default();
    let count = if is_standard { Count::Gasser } else { Count::Classes };
    let report = Report::new(&tables, Phase::Moving, count)?;
    let name = folder.join(if is_standard { "figure-11" } else { "won-percentages" });
    let svg = name.with_extension("svg");
    let png = name.with_extension("png");
    for (path, bytes) in [
        (&svg, report.chart_svg(ChartKind::Bars)?.into_bytes()),
        (&png, report.chart(ChartKind::Bars, Image::Png)?),
    ] {
        if std::fs::read(path).ok().as_ref() != Some(&bytes) {
            output::write(path, &bytes)?;
        }
    }
    let what = if is_standard {
        "Gasser's figure 11, which halves the shares of unequal stones,"
    } else {
        "The chart"
    };
    show::note(format_args!("{what} is in {} and {}.", svg.display(), png.display()));

    show::print(report.conclusion().unwrap_or("The empty board is not among these tables.".into()))
}
