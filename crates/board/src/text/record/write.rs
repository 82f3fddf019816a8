//! A record as PGN.

use std::fmt;

use super::tag::{self, ROSTER};
use super::{Note, Record, RecordFault, RecordReader, line, variants};
use crate::{Dialect, Position, Side};

const LINE_WIDTH: usize = 79;

/// Whether writing adds a tag of this name to a game that needs it.
pub fn is_needed_tag(name: &str) -> bool {
    ROSTER.iter().chain(&["Variant", "SetUp", "FEN"]).any(|own| own.eq_ignore_ascii_case(name))
}

/// Words on lines of a limited width.
#[derive(Default)]
struct Paragraph {
    text: String,
    width: usize,
}

impl Paragraph {
    fn push(&mut self, word: &str) {
        if self.width > 0 && !self.text.ends_with('(') {
            let wraps = self.width + 1 + word.len() > LINE_WIDTH;
            self.glue(if wraps { "\n" } else { " " });
        }
        self.glue(word);
    }

    fn glue(&mut self, text: &str) {
        self.text += text;
        self.width = text.rfind('\n').map_or(self.width + text.len(), |at| text.len() - at - 1);
    }

    /// Braces cannot hold braces, so such a comment has a line of its own, after a semicolon.
    fn push_comment(&mut self, text: &str) {
        if !text.contains(['{', '}']) {
            // A space keeps it from looking like the start of JSON or RTF.
            let gap = if line::other_format(&format!("{{{text}")).is_some() { " " } else { "" };
            return self.push(&format!("{{{gap}{text}}}"));
        }
        if self.width > 0 {
            self.glue("\n");
        }
        self.glue(&format!("; {text}\n"));
    }
}

impl Record {
    fn write_moves(&self, out: &mut Paragraph) {
        let mut needs_number = true;
        let mut turns = self.game.turns_begun();
        for index in 0.. {
            for note in self.notes(index) {
                match note {
                    Note::Glyph(glyph) => out.push(&format!("${glyph}")),
                    Note::Comment(text) => out.push_comment(text),
                    Note::Variation(variation) => {
                        out.push("(");
                        self.variation(index, variation).write_variation(out);
                        out.glue(")");
                    }
                }
                needs_number |= !matches!(note, Note::Glyph(_));
            }
            let Some((position, turn)) = turns.next() else { break };
            let number = self.move_number(index);
            out.push(&match position.turn() {
                Side::White => format!("{number}. {turn}"),
                Side::Black if needs_number => format!("{number}... {turn}"),
                Side::Black => turn.to_string(),
            });
            needs_number = false;
        }
        if let Some(source) = self.source.as_ref().filter(|_| self.error.is_some()) {
            out.push(source.text[self.unread.clone()].trim());
        }
    }

    fn write_variation(&self, out: &mut Paragraph) {
        self.write_moves(out);
        if self.error.is_none() && self.result != "*" {
            out.push(self.result);
        }
    }

    pub(super) fn as_variation(&self) -> String {
        let mut out = Paragraph::default();
        self.write_variation(&mut out);
        out.text
    }

    /// The record's own tags, and those that other programs need to read the game.
    fn all_tags(&self) -> Vec<(String, String)> {
        let rules = self.game.rules();
        let start = self.game.start();
        let usual = |name| match name {
            "Date" => (name, "????.??.??".to_owned()),
            "Result" => (name, self.result.into()),
            _ => (name, "?".into()),
        };
        let mut needed = Vec::from(ROSTER.map(usual));
        needed.push(("Variant", variants::name(rules)));
        // Only a FEN with all its fields is read everywhere.
        let mut tags = self.tags.clone();
        tags.retain(|(name, fen)| !name.eq_ignore_ascii_case("FEN") || fen.contains("ids:"));
        if start != Position::start(rules) || self.first_number != 1 || self.tag("FEN").is_some() {
            needed.extend([("SetUp", "1".into()), ("FEN", start.to_string())]);
        }
        for (name, value) in needed {
            match tags.iter_mut().find(|(own, _)| own.eq_ignore_ascii_case(name)) {
                Some((own, _)) => *own = name.into(),
                None => tags.push((name.into(), value)),
            }
        }
        tags.sort_by_key(|(own, _)| ROSTER.iter().take_while(|&name| name != own).count());
        tags
    }

    fn rewritten(&self) -> String {
        let tags: String =
            self.all_tags().iter().map(|(name, value)| tag::write(name, value) + "\n").collect();
        let mut moves = Paragraph::default();
        self.write_moves(&mut moves);
        if self.error.is_none() {
            moves.push(self.result);
            for comment in &self.closing_comments {
                // On the result's line, it cannot be taken for the next game's.
                moves.width = moves.width.min(1);
                moves.push_comment(comment);
            }
        }
        format!("{tags}\n{}\n", moves.text.trim_end())
    }

    /// Checks that `pgn` is read as this game with these faults, and leaves the next game alone.
    fn check_reading(&self, pgn: &str) -> Result<(), RecordFault> {
        if pgn.lines().any(|line| line.len() > RecordReader::MAX_LINE) {
            return Err(RecordFault::LongLine(RecordReader::MAX_LINE));
        }
        let dialect = Dialect::from(self.game.rules()).of_any_variant();
        let faults = |record: &Record| record.faults().map(|error| error.fault).collect::<Vec<_>>();
        match &Record::read_all(&format!("{pgn}\n[Next \"\"]"), dialect)[..] {
            [again, _]
                if again.game == self.game
                    && faults(again) == faults(self)
                    && again.rewritten() == pgn =>
            {
                Ok(())
            }
            [again, ..] if let Some(limit) = again.loss() => Err(limit.clone()),
            _ => Err(RecordFault::Unwritable),
        }
    }

    /// The PGN that it prints as, if that has all of its text and is sure to be read again.
    ///
    /// # Errors
    /// The limit that the game is over, or would be with its notes.
    pub fn to_pgn(&self) -> Result<String, RecordFault> {
        if let Some(limit) = self.loss() {
            return Err(limit.clone());
        }
        let pgn = self.to_string();
        if self.source.is_none() {
            self.check_reading(&pgn)?;
        }
        Ok(pgn)
    }
}

/// PGN, with all that was read. The text after a fault stands as it was, so the fault remains.
impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pgn = self.rewritten();
        match &self.source {
            // Some faults lie in the layout, and rewriting what comes before them would hide them.
            Some(source) if self.unread.start == 0 || self.check_reading(&pgn).is_err() => {
                writeln!(f, "{}", source.text.trim())
            }
            _ => f.write_str(&pgn),
        }
    }
}
