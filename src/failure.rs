//! Why a command stops: what happened, what to do next, and the exit status.

use std::fmt::Display;
use std::path::Path;

pub type Result<T = ()> = std::result::Result<T, Failure>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    BadInput,
    MissingTable,
    /// A failed check, a damaged table, or a refusal by the system.
    Other,
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub cause: Cause,
    pub message: String,
    pub hint: Option<String>,
}

impl Failure {
    pub fn new(cause: Cause, message: impl Display) -> Failure {
        Failure { cause, message: message.to_string(), hint: None }
    }

    pub fn bad_input(message: impl Display) -> Failure {
        Failure::new(Cause::BadInput, message)
    }

    /// A file that the user named could not be written.
    pub fn writing(path: &Path) -> impl Fn(std::io::Error) -> Failure {
        move |error| {
            Failure::new(Cause::Other, format!("cannot write {}: {error}", path.display()))
                .hint("check that the folder exists, is writable and has room")
        }
    }

    pub fn hint(self, hint: impl Display) -> Failure {
        Failure { hint: Some(hint.to_string()), ..self }
    }

    /// The message and the hint on one line.
    pub fn line(&self) -> String {
        let hint = self.hint.as_ref().map(|hint| format!("; {hint}"));
        format!("{}{}", self.message, hint.unwrap_or_default())
    }
}

/// A failure, where JSON is expected.
#[derive(serde::Serialize)]
pub struct ErrorJson<'a> {
    pub error: &'a str,
}

/// Counts the items of a stream that failed, while the rest go on.
#[derive(Default)]
pub struct Failures {
    count: usize,
    worst: Option<Cause>,
}

impl Failures {
    pub fn add(&mut self, failure: &Failure) {
        self.count += 1;
        self.worst = self.worst.max(Some(failure.cause));
    }

    /// Fails with the gravest cause, if any item did.
    pub fn finish(self, total: usize, what_failed: &str) -> Result {
        match self.worst {
            Some(cause) => {
                Err(Failure::new(cause, format!("{} of {total} {what_failed}", self.count)))
            }
            None => Ok(()),
        }
    }
}
