use std::path::Path;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use morris_board::{
    DoubleMill, Material, Outcome, Position, Rules, RulesError, TakeFromMill, Value, Variant,
};
use morris_db::{Metric, Tablebase};
use morris_solver::{Needs, Solve, SolveOptions, Timings, VectorPath};
use morris_stats::{ChartKind, Count, Phase, Report};

use crate::cli::Threads;
use crate::failure::{Cause, Failure, Result};
use crate::progress::Meter;
use crate::show;

/// Build the tables
///
/// Finished tables are skipped and damaged ones rebuilt, so a solve can be stopped and run again.
#[derive(clap::Args)]
pub struct Args {
    /// Store the distance to the end too, which perfect play needs
    #[arg(long)]
    distance: bool,
    /// Leave out the placing phase
    #[arg(long)]
    only_moving: bool,
    /// Build only this pair of tables and what it needs, as in 6-5
    #[arg(long, value_name = "M-O")]
    up_to: Option<Material>,
    /// To save disk, keep only the tables with up to six stones on the board, and the others' counts
    #[arg(long, value_parser = ["opening"], value_name = "WHAT")]
    keep: Option<String>,
    #[command(flatten)]
    threads: Threads,
    /// avx512, avx2, neon or portable; all give the same bytes [default: the fastest]
    #[arg(long, value_name = "PATH")]
    vector_path: Option<VectorPath>,
    /// Start even if there seems to be too little memory or disk
    #[arg(long)]
    force: bool,
    /// Say where the time went
    #[arg(long)]
    timings: bool,
    #[command(flatten)]
    rules: RuleSwitches,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Rules")]
struct RuleSwitches {
    /// The game
    #[arg(long, default_value = "nine", value_parser = choice::<Variant>(Variant::NAMES))]
    variant: Variant,
    /// Stones a side, from 3 to 12 [default: the variant's]
    #[arg(long, value_name = "N")]
    stones: Option<u8>,
    /// A side with three stones slides like any other
    #[arg(long)]
    no_flying: bool,
    /// When a stone in a mill can be taken
    #[arg(long, value_name = "WHEN", default_value = "when-forced", value_parser = choice::<TakeFromMill>(TakeFromMill::NAMES))]
    take_from_mill: TakeFromMill,
    /// How many stones a move takes when it closes two mills
    #[arg(long, value_name = "TAKES", default_value = "one", value_parser = choice::<DoubleMill>(DoubleMill::NAMES))]
    double_mill: DoubleMill,
}

fn choice<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: std::str::FromStr<Err = RulesError> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| name.parse())
}

impl RuleSwitches {
    fn rules(&self) -> Result<Rules> {
        let rules = Rules::new(self.variant)
            .with_flying(!self.no_flying)
            .with_take_from_mill(self.take_from_mill)
            .with_double_mill(self.double_mill);
        rules.with_stones(self.stones.unwrap_or(rules.stones())).map_err(Failure::bad_input)
    }
}

impl Args {
    pub fn run(self, folder: &Path) -> Result {
        let mut options = SolveOptions::new(self.rules.rules()?);
        options.metric = if self.distance { Metric::Distance } else { Metric::Outcome };
        options.only_moving = self.only_moving;
        options.up_to = self.up_to;
        options.keep_opening = self.keep.is_some();
        options.threads = self.threads.get();
        options.vector_path = self.vector_path.unwrap_or_default();

        let mut meter = Meter::spinner();
        meter.say("checking the folder".into());
        let solve = Solve::prepare(folder, options.clone())?;
        drop(meter);
        for damage in solve.damaged() {
            show::note(format_args!("rebuilding: {damage}"));
        }
        let needs = solve.needs();
        if needs.tables == 0 {
            show::note(format_args!("Every table is already in {}.", folder.display()));
        } else {
            show::note(format_args!(
                "Solving {} into {}: {} tables, {} classes, on the {} path.\nThis needs up to {} of memory and about {} of disk.",
                options.rules,
                folder.display(),
                show::number(needs.tables as u64),
                show::number(needs.classes),
                options.vector_path,
                show::bytes(needs.memory),
                show::bytes(needs.disk),
            ));
            if !self.force {
                check_room(needs, available_memory(), fs4::available_space(folder).ok())?;
            }
        }

        let mut meter = Meter::bar();
        let timings = solve.run(|progress| meter.advance(progress))?;
        drop(meter);
        if needs.tables > 0 {
            show::note(format_args!("Solved in {}.", show::duration(timings.total)));
        }
        if self.timings {
            show_timings(&timings);
        }
        show_results(folder)
    }
}

/// The memory that is free for this process, where the system says.
fn available_memory() -> Option<u64> {
    let mut system = sysinfo::System::new().ok()?;
    system.refresh_memory();
    // A container's own count of free memory leaves out the file cache, which it can reclaim.
    let limit = system
        .cgroup_limits()
        .map_or(u64::MAX, |limits| limits.total_memory.saturating_sub(limits.rss));
    Some(system.available_memory().min(limit)).filter(|&bytes| bytes > 0)
}

fn check_room(needs: Needs, memory: Option<u64>, disk: Option<u64>) -> Result {
    let checks = [
        (
            "memory",
            needs.memory,
            memory,
            "close other programs, or solve less: without --distance, with --up-to, or with fewer --stones",
        ),
        (
            "disk",
            needs.disk,
            disk,
            "free some space, name another folder with --db, or add --keep opening",
        ),
    ];
    for (what, needed, free, hint) in checks {
        if let Some(free) = free.filter(|&free| free < needed) {
            let message = format!(
                "not enough {what}: the solve needs {}, and {} is free",
                show::bytes(needed),
                show::bytes(free)
            );
            return Err(
                Failure::new(Cause::Other, message).hint(format!("{hint}; --force tries anyway"))
            );
        }
    }
    Ok(())
}

fn show_timings(timings: &Timings) {
    let Timings { total, reading, passes, sweeps, encoding, serial, .. } = *timings;
    for (phase, time) in [
        ("reading", reading),
        ("passes", passes),
        ("sweeps", sweeps),
        ("encoding", encoding),
        ("serial", serial),
        ("total", total),
    ] {
        let share = 100.0 * time.div_duration_f64(total);
        show::note(format_args!("{phase:<13}{:8.2} s {share:5.1}%", time.as_secs_f64()));
    }
    show::note(format_args!("largest task {:8.2}% of its region", 100.0 * timings.largest_task));
    show::note(format_args!("evaluations  {}", show::number(timings.evaluations)));
}

/// Prints the won percentages and the value of the empty board, and draws the chart.
fn show_results(folder: &Path) -> Result {
    let tables = Tablebase::open(folder)?;
    let rules = tables.rules();
    show::print(
        Report::new(&tables, Phase::Moving, Count::Classes)?.overview_text(show::has_colour()),
    )?;

    let is_standard = rules == Rules::default();
    let report = Report::new(
        &tables,
        Phase::Moving,
        if is_standard { Count::Gasser } else { Count::Classes },
    )?;
    let name = folder.join(if is_standard { "figure-11" } else { "won-percentages" });
    let (svg, png) = (name.with_extension("svg"), name.with_extension("png"));
    for (path, bytes) in [
        (&svg, report.chart_svg(ChartKind::Bars)?.into_bytes()),
        (&png, report.chart_png(ChartKind::Bars)?),
    ] {
        if std::fs::read(path).ok().as_ref() != Some(&bytes) {
            std::fs::write(path, bytes).map_err(Failure::writing(path))?;
        }
    }
    let what = if is_standard { "Gasser's figure 11" } else { "The chart" };
    show::note(format_args!("{what} is in {} and {}.", svg.display(), png.display()));

    match tables.value(&Position::start(rules)) {
        Err(morris_db::Error::Missing { .. }) => {
            show::print("The empty board is not among these tables.")
        }
        value => show::print(conclusion(rules, value?)),
    }
}

fn conclusion(rules: Rules, value: Value) -> String {
    let distance = value.plies().map(|plies| format!(", in {plies}")).unwrap_or_default();
    match value.outcome() {
        Outcome::Draw => format!("{rules} is a draw."),
        Outcome::Win => format!("{rules} is a win for White, the first player{distance}."),
        Outcome::Loss => format!("{rules} is a win for Black, the second player{distance}."),
    }
}

#[test]
fn too_little_memory_or_disk_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let needs = Solve::prepare(&folder, SolveOptions::new(Rules::default())).unwrap().needs();
    assert!(check_room(needs, Some(needs.memory), Some(needs.disk)).is_ok());
    assert!(
        check_room(needs, Some(needs.memory - 1), None).unwrap_err().message.contains("memory")
    );
    assert!(check_room(needs, None, Some(needs.disk - 1)).unwrap_err().message.contains("disk"));
}
