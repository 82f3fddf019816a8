//! The libraries' errors as failures, each with the command or the option that helps.

use std::io::ErrorKind;
use std::path::Path;

use morris_board::{Material, Rules, Wanted};
use morris_db::{Folder, Metric, Tablebase};

use crate::failure::{Cause, Failure};
use crate::switches;

/// The command that fills a folder, ready to paste into a shell. `more` are further switches.
pub fn solve_command(folder: &Path, rules: Rules, metric: Metric, more: &str) -> String {
    let distance = match metric {
        Metric::Distance if !rules.has_limit() => " --distance",
        Metric::Reachable => " --reachable",
        _ => "",
    };
    let path = folder.to_string_lossy();
    let place = match quoted(&path) {
        Some(_) if path == "databases" && std::env::var_os("MORRIS_DB").is_none() => String::new(),
        Some(quoted) if path.starts_with('-') => format!(" --db={quoted}"),
        Some(quoted) => format!(" --db {quoted}"),
        None => " --db DIR".into(),
    };
    format!("morris solve{}{distance}{more}{place}", switches::of(rules))
}

/// A folder as one word for the system's shells, if there is a way to write that.
fn quoted(folder: &str) -> Option<String> {
    if cfg!(unix) {
        return shlex::try_quote(folder).ok().map(Into::into);
    }
    // Double quotes are all that cmd and PowerShell share, and one or the other acts on these
    // within them. A backslash at the end would escape the last.
    let is_plain = |c: char| c.is_alphanumeric() || "\\/:._-".contains(c);
    match folder {
        _ if folder.chars().all(is_plain) => Some(folder.into()),
        _ if folder.contains(['$', '`', '%', '!', '"', '“', '”', '„']) => None,
        _ => Some(format!("\"{}\"", folder.trim_end_matches('\\'))),
    }
}

/// How the tables that a folder lacks are built.
pub fn builds(tables: &Tablebase) -> String {
    format!(
        "`{}` builds them",
        solve_command(tables.folder().path(), tables.rules(), Metric::Outcome, "")
    )
}

pub fn adds(tables: &Tablebase, metric: Metric) -> String {
    if tables.folder().is_pack() {
        return beyond_a_pack(tables.rules(), metric);
    }
    format!("`{}` adds them", solve_command(tables.folder().path(), tables.rules(), metric, ""))
}

/// How to get tables of the game that a record or a referee asks for, if it can be solved.
pub fn solves(wanted: &Wanted) -> Option<String> {
    let Wanted::Rules(rules) = wanted else { return None };
    Some(format!(
        "`{}` solves that game",
        solve_command(Path::new("DIR"), *rules, Metric::Outcome, "")
    ))
}

pub fn no_table(table: Material, rules: Rules) -> Failure {
    Failure::bad_input(format!("{rules} has no table {table}"))
        .hint(format!("each side has from 3 to {} stones, as in 4-3", rules.stones()))
}

/// Where to get what no pack of these rules holds.
fn beyond_a_pack(rules: Rules, metric: Metric) -> String {
    let folder =
        format!("give --db a folder from `{}`", solve_command(Path::new("DIR"), rules, metric, ""));
    match metric {
        Metric::Distance => format!("{folder}; for a pack that plays, {}", pack_for_play(rules)),
        _ => folder,
    }
}

fn pack_for_play(rules: Rules) -> String {
    let solve = solve_command(
        Path::new("DIR"),
        rules.with_limit(100, None).unwrap_or(rules),
        Metric::Outcome,
        "",
    );
    format!("run `{solve}`, and then `morris pack OUT --play --db DIR`")
}

fn advice(error: &morris_db::Error) -> String {
    use morris_db::Error;
    let command = |file: &Path, rules: &Rules, metric: &Metric, more| {
        solve_command(file.parent().unwrap_or(file), *rules, *metric, more)
    };
    match error {
        Error::NoTables { folder, .. } if folder.is_file() => {
            "give --db the folder that `morris solve` has filled, or a file from `morris pack`"
                .into()
        }
        Error::NoTables { folder, .. } => format!(
            "`{}` builds them, and --db names another folder",
            solve_command(folder, Rules::default(), Metric::Outcome, "")
        ),
        Error::Missing { path, rules, metric, .. }
            if path.parent().is_some_and(|file| Folder::open(file).is_ok_and(|t| t.is_pack())) =>
        {
            beyond_a_pack(*rules, *metric)
        }
        Error::Missing { path, .. } if path.parent().is_some_and(Path::is_file) => {
            "give --db the whole folder, and not one of its files".into()
        }
        Error::Missing { path, rules, metric, .. } => {
            format!("`{}` builds it", command(path, rules, metric, ""))
        }
        Error::Damaged { path, rules, metric, counts_only, .. } => {
            let keep = if *counts_only { " --keep opening" } else { "" };
            format!("`{}` rebuilds it", command(path, rules, metric, keep))
        }
        Error::OutsideTables { material, rules, .. }
            if material.on_board() == 0
                && let Ok(other) =
                    rules.with_hands(material.mover_hand, material.opponent_hand) =>
        {
            let solve = solve_command(Path::new("DIR"), other, Metric::Outcome, "");
            format!("`{solve}` solves the game that starts with those hands")
        }
        Error::Io { cause, .. } if cause.kind() != ErrorKind::StorageFull => {
            format!("{}, or name another folder with --db", error.remedy())
        }
        _ => error.remedy().into(),
    }
}

impl From<&morris_db::Error> for Failure {
    fn from(error: &morris_db::Error) -> Failure {
        use morris_db::Error;
        let cause = match error {
            Error::Missing { .. } | Error::NoTables { .. } => Cause::MissingTable,
            _ if error.is_bad_position() => Cause::BadInput,
            _ => Cause::Other,
        };
        Failure::new(cause, error).hint(advice(error))
    }
}

impl From<morris_db::Error> for Failure {
    fn from(error: morris_db::Error) -> Failure {
        Failure::from(&error)
    }
}

/// The failure of a solve that was asked for in `metric`.
pub fn solving(error: &morris_solver::Error, metric: Metric) -> Failure {
    use morris_solver::Error;
    let cause = if error.is_bad_request() { Cause::BadInput } else { Cause::Other };
    let failure = Failure::new(cause, error);
    match error {
        Error::Tables(error) => error.into(),
        Error::OtherRules { folder, found, .. } => failure.hint(format!(
            "name another folder with --db, or go on with this one: `{}`",
            solve_command(folder, *found, metric, "")
        )),
        Error::Busy { .. } => failure.hint("wait for it to end, or name another folder with --db"),
        Error::NoLocks { .. } => failure.hint(
    "make sure that no other solve uses the folder, and add --force; or name a folder on another disk with --db",
),
Error::NoSuchTable { table, rules, .. } => no_table(*table, *rules),
        Error::DistanceTooLong { .. } => {
            failure.hint("solve for win/draw/loss, without --distance: finished tables are kept")
        }
        Error::CyclicOpening { .. } => failure.hint("`morris verify --full` checks its tables"),
        Error::DistanceWithLimit => {
            failure.hint("leave out --distance: perfect play under a limit needs none")
        }
        Error::ReachableWithoutTables => failure.hint("leave out --keep"),
        Error::NotAFolder { .. } => failure.hint("name a folder with --db"),
        Error::PlayAndLimit { rules, .. } => failure.hint(match rules.draw_after() {
            None => pack_for_play(*rules),
            Some(_) => "add --play".into(),
        }),
        Error::Writing { .. } => {
            failure.hint("check that the folder exists, is writable and has room")
        }
        Error::PackDiffers { .. } => failure.hint("`morris verify --full` checks the folder"),
        Error::Resources { .. } => {
            failure.hint("close other programs or use fewer --threads: finished tables are kept")
        }
        _ => failure,
    }
}

impl From<morris_solver::Error> for Failure {
    fn from(error: morris_solver::Error) -> Failure {
        solving(&error, Metric::Outcome)
    }
}

impl From<morris_explorer::Problem> for Failure {
    fn from(problem: morris_explorer::Problem) -> Failure {
        use morris_explorer::Problem;
        match problem {
            Problem::Tables(error) => error.into(),
            Problem::Input(message) => Failure::bad_input(message),
            Problem::Position { is_moves: true, .. } => Failure::bad_input(problem)
                .hint("these are moves: on the command line, put --moves before them"),
            Problem::Position { .. } => {
                Failure::bad_input(problem).hint(morris_explorer::POSITION_FORMS)
            }
        }
    }
}

impl From<morris_stats::Error> for Failure {
    fn from(error: morris_stats::Error) -> Failure {
        use morris_stats::Error;
        let cause = if error.is_bad_request() { Cause::BadInput } else { Cause::Other };
        let failure = Failure::new(cause, &error);
        match error {
            Error::Tables(error) => error.into(),
            Error::NoGasserCount => failure.hint("use --count classes or --count raw"),
            Error::NoMovingPhase => failure.hint("use --phase moving, or --chart-kind distances"),
            Error::NoSuchGrid => failure.hint(
                "the placing phase has only totals, Gasser's count only won, longest needs distances, and handicap a folder from `solve --all-hands`",
            ),
            Error::Drawing(_) => failure.hint("try another image format"),
            _ => failure,
        }
    }
}
