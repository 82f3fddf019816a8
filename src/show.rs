//! Writing for people: results to stdout, messages to stderr, and times and sizes in words.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use crate::failure::{Cause, Failure, Result};

static IS_CLOSED: AtomicBool = AtomicBool::new(false);

/// Writes a result and a line break.
///
/// A closed pipe is no failure, and no reason to stop: the command goes on to finish its files and
/// its checks, and its exit status is theirs. One with nothing else to do asks [`is_closed`].
pub fn print(text: impl Display) -> Result {
    stream(|out| writeln!(out, "{text}"))
}

/// Writes any results, as [`print()`] does.
pub fn stream(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result {
    if is_closed() {
        return Ok(());
    }
    match write(&mut io::stdout().lock()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => IS_CLOSED.store(true, Relaxed),
        Err(error) => {
            return Err(Failure::new(Cause::Other, format!("cannot write the output: {error}")));
        }
        Ok(()) => {}
    }
    Ok(())
}

/// Writes a result as a line of JSON.
pub fn json(result: &impl serde::Serialize) -> Result {
    print(as_json(result)?)
}

pub fn as_json(result: &impl serde::Serialize) -> Result<String> {
    serde_json::to_string(result).map_err(|error| Failure::new(Cause::Other, error))
}

/// Whether whoever was reading the results has had enough, as `head` does.
pub fn is_closed() -> bool {
    IS_CLOSED.load(Relaxed)
}

/// Writes a message. If even that fails, there is nowhere left to say so.
pub fn note(text: impl Display) {
    let _ = writeln!(io::stderr().lock(), "{text}");
}

/// On Windows, asking also turns the console's colours on.
pub fn has_colour() -> bool {
    console::Term::stdout().features().colors_supported()
}

/// A user's text without the control characters that would command a terminal.
pub fn tame(text: &str) -> String {
    text.replace(char::is_control, " ")
}

pub fn duration(time: Duration) -> String {
    match time.as_secs() {
        ..10 => format!("{:.1} s", time.as_secs_f64()),
        seconds @ ..120 => format!("{seconds} s"),
        seconds => format!("{} min {} s", seconds / 60, seconds % 60),
    }
}

/// A size in whole megabytes, or tenths of a gigabyte.
pub fn bytes(bytes: u64) -> String {
    match bytes as f64 / 1e6 {
        ..1.0 => "1 MB".into(),
        megabytes @ ..995.0 => format!("{megabytes:.0} MB"),
        megabytes => format!("{:.1} GB", megabytes / 1e3),
    }
}

pub fn number(count: u64) -> indicatif::HumanCount {
    indicatif::HumanCount(count)
}

/// Words within 80 columns, on indented lines.
pub fn wrapped(words: impl IntoIterator<Item = impl Display>) -> String {
    let mut lines = vec![String::from(" ")];
    for word in words.into_iter().map(|word| format!(" {word}")) {
        match lines.last_mut().filter(|line| line.len() + word.len() < 80) {
            Some(line) => *line += &word,
            None => lines.push(format!(" {word}")),
        }
    }
    lines.join("\n")
}

/// A sentence within 80 columns, on lines that start with a margin.
pub fn indented(margin: &str, sentence: &str) -> String {
    let options = textwrap::Options::new(80.max(margin.len() + 40))
        .initial_indent(margin)
        .subsequent_indent(margin);
    textwrap::fill(sentence, options.word_splitter(textwrap::WordSplitter::NoHyphenation))
}
