//! Advice that names the commands of the `morris` program. It has no place in a library, and is
//! here only because programs may rely on it. The program has its own, in `src/hints.rs`.

#![allow(deprecated)]

use std::io;
use std::path::{Path, PathBuf};

use morris_board::Rules;

use crate::format::{Content, FileName};
use crate::{Error, Metric, Tablebase};

fn solve_command(folder: &Path, rules: Rules, metric: Metric) -> String {
    let distance = match metric {
        Metric::Distance => " --distance",
        Metric::Reachable => " --reachable",
        _ => "",
    };
    let path = folder.display().to_string();
    let place = match path.as_str() {
        "databases" => String::new(),
        _ if path.contains(char::is_whitespace) => format!(" --db \"{path}\""),
        _ => format!(" --db {path}"),
    };
    format!("morris solve{}{distance}{place}", rules.switches())
}

impl Tablebase {
    /// For the deprecated items of the other crates.
    #[doc(hidden)]
    pub fn solve_command(&self, metric: Metric) -> String {
        solve_command(self.path(), self.rules(), metric)
    }
}

/// The errors that carry a command.
impl Error {
    pub(crate) fn no_tables(folder: &Path) -> Error {
        let command = solve_command(folder, Rules::default(), Metric::Outcome);
        Error::NoTables { folder: folder.to_owned(), command }
    }

    pub(crate) fn missing(path: PathBuf, name: FileName, rules: Rules) -> Error {
        let FileName { table, metric, .. } = name;
        let command = solve_command(path.parent().unwrap_or(&path), rules, metric);
        Error::Missing { table, path, metric, rules, command }
    }

    pub(crate) fn damaged(path: PathBuf, name: FileName, rules: Rules, damage: &str) -> Error {
        let (FileName { table, metric, content }, damage) = (name, damage.into());
        let counts_only = content == Content::Counts;
        let keep = if counts_only { " --keep opening" } else { "" };
        let command = solve_command(path.parent().unwrap_or(&path), rules, metric) + keep;
        Error::Damaged { table, path, damage, metric, rules, counts_only, command }
    }

    /// What a user of the `morris` program can do next.
    #[deprecated = "it names another program's commands: word your own from the error's fields"]
    pub fn hint(&self) -> String {
        match self {
            Error::NoTables { command, .. } => {
                format!("`{command}` builds them, and --db names another folder")
            }
            Error::Missing { command, .. } => format!("`{command}` builds it"),
            Error::Damaged { command, .. } => format!("`{command}` rebuilds it"),
            Error::Io { cause, .. } if cause.kind() != io::ErrorKind::StorageFull => {
                format!("{}, or name another folder with --db", self.remedy())
            }
            _ => self.remedy().into(),
        }
    }
}
