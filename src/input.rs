//! Text as people save and paste it.

use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use morris_board::{Game, RecordReader, Rules};
use same_file::Handle;

use crate::failure::{Failure, Result};
use crate::output::Input;
use crate::{output, points};

const MAX_LINE: usize = RecordReader::MAX_LINE;
/// The bytes that are read at a time. The lines among them are what `probe -` shares out.
const BUFFER: usize = 1 << 16;

/// The game that starts at a position, or else at the empty board, after a list of moves.
pub fn game(rules: Rules, position: Option<&str>, moves: Option<&str>) -> Result<Game> {
    Ok(morris_explorer::start::game(points::dialect(rules), position, moves)?)
}

/// A line of more than [`MAX_LINE`] bytes.
pub struct LongLine;

impl From<LongLine> for Failure {
    fn from(_: LongLine) -> Failure {
        Failure::bad_input(format!("the line is longer than {MAX_LINE} bytes"))
    }
}

/// The lines of a text with any line ending, in bounded memory. It is read as UTF-8, or as UTF-16
/// if it has a byte-order mark.
pub struct Lines {
    pub name: String,
    reader: BufReader<Box<dyn Read>>,
    /// Whether the last line ended in a carriage return, which a line feed may yet follow.
    after_return: bool,
    /// Whether the rest of a long line, which has been reported, is still to be skipped.
    is_skipping: bool,
    /// Whether a line has had bytes that are not UTF-8.
    pub is_lossy: bool,
}

impl Lines {
    pub fn stdin() -> Result<Lines> {
        let name = "standard input";
        let input = io::stdin().lock();
        output::protect(Input::Text, name, Handle::stdin())?;
        // The decoder would wait for three bytes, and a person's first line may be shorter.
        Ok(Lines::new(name, if input.is_terminal() { Box::new(input) } else { decoded(input) }))
    }

    /// Checks that a file is there, and makes it the input that outputs are kept from. A pipe is not opened, as
    /// that would use it up.
    pub fn announce(path: &Path) -> Result {
        let name = path.display().to_string();
        if path == "-" || path.metadata().map_err(unreadable(&name))?.is_file() {
            Lines::open(path).map(drop)
        } else {
            Ok(())
        }
    }

    /// Opens a file, or for `-` the standard input.
    pub fn open(path: &Path) -> Result<Lines> {
        if path == "-" {
            return Lines::stdin();
        }
        let name = path.display().to_string();
        let file = File::open(path).map_err(unreadable(&name))?;
        output::protect(Input::Text, &name, file.try_clone().and_then(Handle::from_file))?;
        Ok(Lines::new(&name, decoded(file)))
    }

    fn new(name: &str, source: Box<dyn Read>) -> Lines {
        let name = name.to_owned();
        let reader = BufReader::with_capacity(BUFFER, source);
        Lines { name, reader, after_return: false, is_skipping: false, is_lossy: false }
    }

    /// A failure, with the likely cause if some text could not be decoded.
    pub fn explain(&self, failure: Failure) -> Failure {
        let hint = format!(
            "{} is not all UTF-8: save it as UTF-8, or convert it as with `iconv -f latin1 -t utf-8`",
            self.name
        );
        if self.is_lossy { failure.hint(hint) } else { failure }
    }

    /// Whether a whole line has already arrived.
    pub fn has_one_ready(&self) -> bool {
        // The first byte may be the second half of the last line's ending.
        let rest = self.reader.buffer().get(1..).unwrap_or_default();
        !self.is_skipping && rest.iter().any(|&byte| byte == b'\n' || byte == b'\r')
    }

    /// The next line, or `None` at the end. It waits for no input beyond the line's end.
    pub fn next(&mut self) -> Result<Option<std::result::Result<String, LongLine>>> {
        let mut line = Vec::new();
        loop {
            let buffer = self.reader.fill_buf().map_err(unreadable(&self.name))?;
            let Some(&first) = buffer.first() else {
                return (!line.is_empty()).then(|| self.text(&line).map(Ok)).transpose();
            };
            if std::mem::take(&mut self.after_return) && first == b'\n' {
                self.reader.consume(1);
                continue;
            }
            let end = buffer.iter().position(|&byte| byte == b'\n' || byte == b'\r');
            if !self.is_skipping {
                line.extend(&buffer[..end.unwrap_or(buffer.len())]);
            }
            self.after_return = end.is_some_and(|end| buffer[end] == b'\r');
            let used = end.map_or(buffer.len(), |end| end + 1);
            self.reader.consume(used);
            if line.len() > MAX_LINE {
                self.is_skipping = end.is_none();
                return Ok(Some(Err(LongLine)));
            }
            if end.is_some() && !std::mem::take(&mut self.is_skipping) {
                return Ok(Some(Ok(self.text(&line)?)));
            }
        }
    }

    fn text(&mut self, line: &[u8]) -> Result<String> {
        let line = String::from_utf8_lossy(line);
        let line = line.trim_matches(|c: char| c.is_whitespace() || "\u{feff}\u{1a}\0".contains(c));
        self.is_lossy |= line.contains(char::REPLACEMENT_CHARACTER);
        if line.contains('\0') {
            let cause = "it is UTF-16 without a byte-order mark, or no text at all";
            let failure = Failure::bad_input(format!("{} has zero bytes: {cause}", self.name));
            return Err(failure.hint("save it as UTF-8"));
        }
        Ok(line.to_owned())
    }
}

fn decoded(source: impl Read + 'static) -> Box<dyn Read> {
    Box::new(DecodeReaderBytesBuilder::new().strip_bom(true).build(source))
}

fn unreadable(name: &str) -> impl Fn(io::Error) -> Failure {
    move |error| Failure::bad_input(format!("cannot read {name}: {error}")).hint("check the path")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8]) -> Vec<Option<String>> {
        let mut lines = Lines::new("test", decoded(io::Cursor::new(bytes.to_vec())));
        std::iter::from_fn(|| lines.next().unwrap().map(|line| line.ok())).collect()
    }

    #[test]
    fn every_encoding_and_ending_gives_the_same_lines() {
        let expected = ["g7×b6", "", "é"].map(|line| Some(line.to_owned()));
        for text in ["g7×b6\n\né", "g7×b6\r\n\r\né\r\n", "g7×b6\r\ré\r", "\u{feff}g7×b6\n\né\n"]
        {
            assert_eq!(read(text.as_bytes()), expected);
            let text = format!("\u{feff}{text}");
            assert_eq!(
                read(&text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()),
                expected
            );
            assert_eq!(
                read(&text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>()),
                expected
            );
        }
    }

    #[test]
    fn a_long_line_is_reported_once_and_the_next_is_read() {
        let text = format!("a\n{}\r\nb", "x".repeat(3 * MAX_LINE));
        assert_eq!(read(text.as_bytes()), [Some("a".into()), None, Some("b".into())]);
    }
}
