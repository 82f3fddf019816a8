//! Text as people save and paste it.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;
use morris_board::{Game, Rules};
use same_file::Handle;

use crate::failure::{Failure, Result};

/// The longest line that is read, in bytes.
pub const MAX_LINE: usize = 1 << 20;

/// The game that starts at a position, or else at the empty board, after a list of moves.
pub fn game(rules: Rules, position: Option<&str>, moves: Option<&str>) -> Result<Game> {
    Ok(morris_explorer::start::game(rules, position, moves)?)
}

/// Refuses an input that the results are appended to, since it would never end.
pub fn refuse_own_output(input: &Handle, name: &str) -> Result {
    let is_file = input.as_file().metadata().is_ok_and(|file| file.is_file());
    if is_file && Handle::stdout().is_ok_and(|out| out == *input) {
        let failure =
            Failure::bad_input(format!("the output goes into {name}, which is being read"));
        return Err(failure.hint("send it to another file"));
    }
    Ok(())
}

/// A line of more than [`MAX_LINE`] bytes.
pub struct LongLine;

impl From<LongLine> for Failure {
    fn from(_: LongLine) -> Failure {
        Failure::bad_input(format!("the line is longer than {MAX_LINE} bytes"))
    }
}

/// The lines of UTF-8, UTF-16 or Latin-1 text with any line ending, in bounded memory.
pub struct Lines<'a> {
    name: String,
    reader: BufReader<Box<dyn Read + 'a>>,
    /// Whether the last line ended in a carriage return, which a line feed may yet follow.
    after_return: bool,
    /// Whether the rest of a long line, which has been reported, is still to be skipped.
    is_skipping: bool,
}

impl<'a> Lines<'a> {
    pub fn stdin() -> Result<Lines<'static>> {
        Handle::stdin().map_or(Ok(()), |input| refuse_own_output(&input, "standard input"))?;
        Lines::new("standard input", io::stdin().lock())
    }

    pub fn new(name: &str, source: impl Read + 'a) -> Result<Lines<'a>> {
        let mut source = BufReader::new(source);
        // Without a byte-order mark, UTF-16 shows in the zero halves of its first characters.
        let encoding = match source.fill_buf().map_err(unreadable(name))? {
            [1..=255, 0, 1..=255, 0, ..] => Some(UTF_16LE),
            [0, 1..=255, 0, 1..=255, ..] => Some(UTF_16BE),
            _ => None,
        };
        let mut decoder = DecodeReaderBytesBuilder::new();
        let reader: Box<dyn Read> = match (encoding, source.buffer()) {
            (Some(_), _) | (_, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]) => {
                Box::new(decoder.encoding(encoding).strip_bom(true).build(source))
            }
            _ => Box::new(source),
        };
        Ok(Lines {
            name: name.to_owned(),
            reader: BufReader::new(reader),
            after_return: false,
            is_skipping: false,
        })
    }

    /// Whether the start of another line can be had without waiting.
    pub fn has_more(&self) -> bool {
        !self.reader.buffer().trim_ascii_start().is_empty()
    }

    /// The next line, or `None` at the end. It waits for no input beyond the line's end.
    pub fn next(&mut self) -> Result<Option<std::result::Result<String, LongLine>>> {
        let mut line = Vec::new();
        loop {
            let buffer = self.reader.fill_buf().map_err(unreadable(&self.name))?;
            let Some(&first) = buffer.first() else {
                return Ok((!line.is_empty()).then(|| Ok(decode(line))));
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
                return Ok(Some(Ok(decode(line))));
            }
        }
    }
}

fn decode(line: Vec<u8>) -> String {
    let line = String::from_utf8(line).unwrap_or_else(|error| {
        WINDOWS_1252.decode_without_bom_handling(error.as_bytes()).0.into_owned()
    });
    line.trim_matches(|c: char| c.is_whitespace() || "\u{feff}\u{1a}".contains(c)).to_owned()
}

pub fn unreadable(name: &str) -> impl Fn(io::Error) -> Failure {
    move |error| Failure::bad_input(format!("cannot read {name}: {error}")).hint("check the path")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8]) -> Vec<Option<String>> {
        let mut lines = Lines::new("test", bytes).unwrap();
        std::iter::from_fn(|| lines.next().unwrap().map(|line| line.ok())).collect()
    }

    #[test]
    fn every_encoding_and_ending_gives_the_same_lines() {
        let expected = ["g7×b6", "", "é"].map(|line| Some(line.to_owned()));
        for text in ["g7×b6\n\né", "g7×b6\r\n\r\né\r\n", "g7×b6\r\ré\r", "\u{feff}g7×b6\n\né\n"]
        {
            assert_eq!(read(text.as_bytes()), expected);
            assert_eq!(
                read(&Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes))),
                expected
            );
            assert_eq!(
                read(&Vec::from_iter(text.encode_utf16().flat_map(u16::to_be_bytes))),
                expected
            );
        }
        assert_eq!(read(b"g7\xD7b6\n\n\xE9"), expected);
    }

    #[test]
    fn a_long_line_is_reported_once_and_the_next_is_read() {
        let text = format!("a\n{}\r\nb", "x".repeat(3 * MAX_LINE));
        assert_eq!(read(text.as_bytes()), [Some("a".into()), None, Some("b".into())]);
    }
}
