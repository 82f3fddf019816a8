//! `probe -`: a line of output for each position of the standard input.

use crate::failure::{ErrorJson, Failure, Failures, Result};
use crate::input::{Lines, LongLine};
use crate::show;
use morris_board::LineKind;
use morris_db::parallel;

/// The most lines that may stand above a header.
const MOST_TITLES: usize = 20;

/// Answers each line that is not blank or a header with one line. Lines that have arrived together
/// share the cores, but no answer waits for a line that is still to come.
pub fn run(answer: impl Fn(&str) -> Result<String> + Sync) -> Result {
    let mut lines = Lines::stdin()?;
    let mut questions = Questions::default();
    let mut failures = Failures::default();
    let mut total = 0;
    let mut has_more = true;
    while has_more && !show::is_closed() {
        let read = questions.read(&mut lines);
        let ready = std::mem::take(&mut questions.ready);
        total += ready.len();
        let answers = parallel::map(&ready, |question| match question {
            Ok(position) => answer(position),
            Err(LongLine) => Err(Failure::from(LongLine)),
        });
        let mut text = String::new();
        for answer in answers {
            text += &answer.or_else(|failure| {
                failures.add(&failure);
                show::as_json(&ErrorJson { error: &failure.line() })
            })?;
            text.push('\n');
        }
        show::stream(|out| out.write_all(text.as_bytes()))?;
        has_more = read?;
    }
    failures.finish(total, "positions have no answer").map_err(|failure| lines.explain(failure))
}

/// Picks the positions from some lines.
#[derive(Default)]
struct Questions {
    ready: Vec<std::result::Result<String, LongLine>>,
    /// The first lines of words are titles if a header follows them, so they wait for the next line.
    titles: Vec<String>,
    is_past_the_top: bool,
    header: Option<Header>,
}

impl Questions {
    /// Reads a line, and all that have come with it. Returns whether there may be more.
    fn read(&mut self, lines: &mut Lines) -> Result<bool> {
        while let Some(line) = lines.next()? {
            self.add(line);
            if !lines.has_one_ready() {
                return Ok(true);
            }
        }
        self.ready.extend(self.titles.drain(..).map(Ok));
        Ok(false)
    }

    fn add(&mut self, line: std::result::Result<String, LongLine>) {
        let (kind, text) = line.as_deref().map_or((LineKind::Play, ""), LineKind::of);
        match kind {
            LineKind::Blank | LineKind::Fence | LineKind::Comment => {}
            _ if let Some(header) = Header::of(text) => {
                self.header = Some(header);
                self.titles.clear();
            }
            LineKind::Title if !self.is_past_the_top && self.titles.len() < MOST_TITLES => {
                self.titles.push(text.to_owned())
            }
            _ => {
                self.is_past_the_top = true;
                self.ready.extend(self.titles.drain(..).map(Ok));
                let cell = self.header.as_ref().and_then(|header| header.position(text));
                let text = cell.unwrap_or_else(|| text.to_owned());
                self.ready.push(line.map(|_| text));
            }
        }
    }
}

fn cells(row: &str) -> impl Iterator<Item = &str> {
    row.split([',', ';', '\t']).map(|cell| cell.trim_matches(['"', ' ']))
}

/// A row that names columns, as the first that `sample` prints does.
struct Header {
    columns: usize,
    /// The one that has the positions.
    position: usize,
}

impl Header {
    fn of(row: &str) -> Option<Header> {
        let is_name = |cell: &str| cell.chars().all(|c| c.is_alphabetic() || "_ ".contains(c));
        let position =
            cells(row).position(|cell| ["fen", "position"].contains(&&*cell.to_lowercase()))?;
        cells(row).all(is_name).then(|| Header { columns: cells(row).count(), position })
    }

    /// The position in a row that has these columns.
    fn position(&self, row: &str) -> Option<String> {
        cells(row)
            .nth(self.position)
            .filter(|_| cells(row).count() == self.columns)
            .map(str::to_owned)
    }
}
