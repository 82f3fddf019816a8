use std::path::Path;

use morris_board::Material;
use morris_db::{Folder, Metric};
use morris_solver::{Coverage, Independent, Verification, VerifyOptions};

use crate::failure::{Cause, Failure, Result};
use crate::options::{Part, Threads};
use crate::progress::Meter;
use crate::{hints, show};

/// The most missing tables that are listed one by one.
const MISSING_SHOWN: usize = 10;

const PACK_LIMITS: &str = "The checksums cover every byte. The values outside the sample were not \
recomputed: `morris pack` compared the stored ones with its folder.
A pack does not store every value, so all the counts that a report shows are taken on trust: those of \
classes, raw and Gasser's, the histograms and the longest wins. `verify` on its folder counts them again.";

/// Check the tables, or a pack
///
/// Checks every checksum and every count, that no table is missing, and a random sample of each table against its
/// successors.
#[derive(clap::Args)]
pub struct Args {
    /// Also check every position of every table against its successors
    #[arg(long)]
    full: bool,
    /// Also check every position by a second program, which shares no moves or indexing with the solver
    #[arg(long, conflicts_with_all = ["sample", "seed"])]
    independent: bool,
    /// Only this table, as in 7-6 or 4-5-5-4, so that a long check can be split
    #[arg(long, value_name = "M-O[-MH-OH]", requires = "independent", conflicts_with_all = ["only_moving", "up_to", "full"])]
    table: Option<Material>,
    /// How many positions of each table to recompute with the ordinary move generator
    #[arg(long, value_name = "N", default_value_t = VerifyOptions::default().sample,
          value_parser = clap::value_parser!(u64).range(..=10_000_000))]
    sample: u64,
    /// Chooses the sample [default: a new one each time]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    #[command(flatten)]
    part: Part,
    #[command(flatten)]
    threads: Threads,
}

impl Args {
    pub fn run(self, folder: &Path) -> Result {
        let mut options = VerifyOptions::default();
        options.full = self.full;
        options.independent = self.independent;
        options.table = self.table;
        options.sample = self.sample;
        options.seed = self.seed.unwrap_or_else(|| fastrand::u32(..).into());
        options.only_moving = self.part.only_moving;
        options.up_to = self.part.up_to;
        options.threads = self.threads.get();
        let mut meter = Meter::bar();
        let result = Verification::run(folder, &options, |progress| meter.advance(progress))?;
        drop(meter);

        let seed =
            if self.independent { String::new() } else { format!(", with seed {}", options.seed) };
        show::print(format_args!("{}{seed}", result.rules))?;
        let is_pack = Folder::open(folder)?.is_pack();
        for (&metric, coverage) in result.coverage.iter().filter(|_| self.table.is_none()) {
            print_coverage(metric, coverage, self.full, is_pack)?;
        }
        if let Some(done) = result.independent.as_ref().filter(|_| result.failures.is_empty()) {
            return print_independent(done, &result);
        }
        if result.failures.is_empty() {
            let limits = if is_pack { PACK_LIMITS.into() } else { self.limits(&result) };
            return show::print(format_args!("\n{limits}\n\nPassed."));
        }
        Err(report_failures(&result, folder, &self.part))
    }

    /// What a pass does and does not establish.
    fn limits(&self, result: &Verification) -> String {
        let counts = counted(result);
        let has_distances = result.coverage.contains_key(&Metric::of_plies(result.rules));
        let is_whole =
            result.coverage.values().all(|own| own.counts_only + own.without_successors == 0);
        let mut limits = vec![counts.as_str()];
        if self.sample > 0 {
            limits.push("The sample shares no move generation with the solver.");
        }
        limits.push(if self.full {
            "The full pass uses the solver's tile kernel, and --independent does not."
        } else {
            "The values outside it were not recomputed: --full and --independent do that."
        });
        limits.push(if has_distances {
            "Every stored outcome matches its distance."
        } else {
            "Consistent outcomes do not rule out a cycle of false wins; distances would."
        });
        if has_distances && self.full && is_whole {
            limits.push("Consistent distances rule out a cycle of false wins.");
        }
        if !self.part.switches().is_empty() {
            limits.push("Only the tables that were asked for have been checked.");
        }
        if !is_whole {
            limits.push("Only the tables that were kept have been checked.");
        }
        limits.join("\n")
    }
}

/// Which of the counts that a report shows have been counted again.
fn counted(result: &Verification) -> String {
    let mut text = if result.trusted_counts.is_empty() {
        "Every count that a report shows has been counted again from the values.".to_owned()
    } else {
        format!(
            "The values of these tables are not stored, so their counts of classes, their raw and Gasser's \
             counts,\ntheir histograms and their longest wins are taken on trust:\n{}\n\
             Those of the other tables have been counted again from their values.",
            show::wrapped(&result.trusted_counts)
        )
    };
    if result.coverage.contains_key(&Metric::Reachable) {
        text += "\nWhich positions are reachable has not been worked out again.";
    }
    text
}

/// What a pass of the independent check has found, and what it has trusted.
fn print_independent(done: &Independent, result: &Verification) -> Result {
    if !done.figure_11.is_empty() {
        show::print("\nGasser's figure 11 as the second program counts it, in percent:")?;
        let bars: Vec<_> = done.figure_11.iter().collect();
        for row in bars.chunk_by(|(one, _), (next, _)| one.mover == next.mover) {
            let cells: Vec<_> =
                row.iter().map(|(table, bar)| format!("{table} {bar:7.4}")).collect();
            show::print(format_args!("  {}", cells.join("   ")))?;
        }
    }
    if let Some(value) = done.opening {
        show::print(format_args!(
            "\nThe second program finds the empty board to be a {value}, for White."
        ))?;
        if done.trusted.is_empty() {
            show::print("By its own moves, no game leaves the tables that it has checked.")?;
        }
    }
    show::print(
        "\nIt has counted each table again, and every header agrees. It trusts the rest of morris:",
    )?;
    show::print("  that a lookup finds the value that the reader has listed")?;
    match done.metric {
        Metric::Distance => {
            show::print("  that the outcomes match the distances, as checked above")?
        }
        Metric::ToCapture => {
            show::print(
                "  that a lookup adds the counter to the plies, since it checks them with the counter at 0",
            )?;
        }
        _ => {}
    }
    if result.coverage.contains_key(&Metric::Reachable) {
        show::print("  for which positions are reachable, and for their counts")?;
    }
    show::print(format_args!("\n{}", established(done)))
}

/// What a pass of the independent check establishes, in one line.
fn established(done: &Independent) -> String {
    let tables = match done.tables.iter().collect::<Vec<_>>()[..] {
        [table] => format!("table {table}"),
        ref all => format!("{} tables", show::number(all.len() as u64)),
    };
    let trusted = done.trusted.iter().map(Material::to_string).collect::<Vec<_>>().join(", ");
    let conclusion = match done.metric {
        Metric::Outcome => {
            "Outcomes alone do not rule out a cycle of false wins; distances would.".into()
        }
        _ if trusted.is_empty() => {
            "The plies fall along every winning line, so this proves every one of those values."
                .into()
        }
        _ => format!("That proves those values once these tables pass too: {trusted}."),
    };
    format!(
        "Passed: each of the {} classes of {tables} is stored once, with the value of its best move. {conclusion}",
        show::number(done.classes)
    )
}

fn print_coverage(metric: Metric, coverage: &Coverage, full: bool, is_pack: bool) -> Result {
    show::print(match metric {
        Metric::Outcome => "\nWin/draw/loss",
        Metric::Distance => "\nDistances",
        Metric::Reachable => "\nReachable positions",
        _ => "\nPlies to the next capture",
    })?;
    let line = |count: u64, what: &str| {
        show::print(format_args!("{:>16}  {what}", show::number(count).to_string()))
    };
    let sound = if is_pack {
        "stored tables match their checksums"
    } else {
        "files match their checksums and counts"
    };
    line(coverage.sound_files as u64, sound)?;
    if coverage.sampled > 0 {
        line(coverage.sampled, "positions recomputed with the ordinary move generator")?;
    }
    if full && metric != Metric::Reachable {
        line(coverage.fully_checked, "classes covered by the full pass")?;
    }
    if coverage.counts_only > 0 {
        line(coverage.counts_only as u64, "tables kept as counts only")?;
    }
    if coverage.without_successors > 0 {
        line(
            coverage.without_successors as u64,
            "tables not recomputed, for want of their successors",
        )?;
    }
    Ok(())
}

fn report_failures(result: &Verification, folder: &Path, part: &Part) -> Failure {
    use morris_db::Error;
    let mut missing = 0;
    let mut first_error = None;
    for failure in &result.failures {
        if let morris_solver::Failure::File(error) = failure {
            first_error.get_or_insert(error);
            missing += usize::from(matches!(error, Error::Missing { .. }));
            if missing > MISSING_SHOWN && matches!(error, Error::Missing { .. }) {
                continue;
            }
        }
        show::note(format_args!("failed: {failure}"));
    }
    if missing > MISSING_SHOWN {
        show::note(format_args!("failed: {} more tables are missing", missing - MISSING_SHOWN));
    }

    // One solve mends everything, if it is of the same tables as the one that made the folder.
    let has = |metric| result.coverage.contains_key(&metric);
    let metric = if has(Metric::Distance) { Metric::Distance } else { Metric::Outcome };
    let has_counts = result.coverage.values().any(|coverage| coverage.counts_only > 0);
    let is_of_reachable = |failure: &morris_solver::Failure| {
        matches!(
            failure,
            morris_solver::Failure::File(Error::Damaged { metric: Metric::Reachable, .. })
        )
    };
    let mut switches = part.switches();
    if result.failures.iter().any(is_of_reachable) {
        switches += " --reachable";
    } else if has_counts {
        switches += " --keep opening";
    }
    let solve = hints::solve_command(folder, result.rules, metric, &switches);
    let hint = match first_error {
        Some(Error::Missing { .. }) if part.switches().is_empty() => format!(
            "`{solve}` builds them; for a folder from --only-moving or --up-to, give verify the same"
        ),
        Some(Error::Missing { .. } | Error::Damaged { .. }) => format!("`{solve}` rebuilds them"),
        Some(other) => other.remedy().into(),
        None if folder.is_file() => {
            "check its folder with `morris verify --full`, and pack it again".into()
        }
        None => format!("delete the files of the tables named above, and `{solve}` rebuilds them"),
    };
    Failure::new(Cause::Other, format!("{} of the checks failed", result.failures.len())).hint(hint)
}
