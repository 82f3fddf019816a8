//! A record as PGN.

use std::fmt;

use super::{Note, Record, RecordReader, tag};
use crate::{Position, Side};

const LINE_WIDTH: usize = 79;

/// Words on lines of a limited width.
#[derive(Default)]
struct Paragraph {
    text: String,
    width: usize,
    /// Whether the next word follows without a space.
    is_glued: bool,
}

impl Paragraph {
    fn push(&mut self, word: &str) {
        if self.width > 0 && !std::mem::take(&mut self.is_glued) {
            let wraps = self.width + 1 + word.len() > LINE_WIDTH;
            self.glue(if wraps { "\n" } else { " " });
        }
        self.glue(word);
    }

    fn glue(&mut self, text: &str) {
        self.text += text;
        self.width = text.rfind('\n').map_or(self.width + text.len(), |at| text.len() - at - 1);
    }

    /// Whatever a comment holds, it must not end early and be read as moves.
    fn comment(&mut self, text: &str) {
        let text = text.replace(char::is_control, " ");
        if text.contains(['{', '}']) {
            self.glue(&format!("{}; {text}\n", if self.width > 0 { " " } else { "" }));
            self.is_glued = false;
        } else {
            self.push(&format!("{{{text}}}"));
        }
    }
}

impl Record {
    fn write_moves(&self, out: &mut Paragraph) {
        let mut needs_number = true;
        let mut turns = self.game.turns_begun();
        for index in 0.. {
            for note in &self.notes(index) {
                match note {
                    Note::Glyph(glyph) => out.push(&format!("${glyph}")),
                    Note::Comment(text) => out.comment(text),
                    Note::Variation(variation) => {
                        out.push("(");
                        out.is_glued = true;
                        variation.write_moves(out);
                        if variation.error.is_none() && variation.result != "*" {
                            out.push(variation.result);
                        }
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
        if !self.unread.is_empty() {
            let is_apart =
                out.width == 0 || out.is_glued || self.unread.starts_with(char::is_whitespace);
            out.glue(if is_apart { "" } else { " " });
            out.glue(if out.width == 0 || out.is_glued {
                self.unread.trim_start()
            } else {
                &self.unread
            });
            out.is_glued = false;
        }
    }

    fn to_pgn(&self) -> String {
        let mut text = String::new();
        for title in &self.titles {
            let title = title.replace(char::is_control, " ");
            text += &format!("% {}\n", title.strip_prefix('%').unwrap_or(&title).trim());
        }
        let (rules, start) = (self.game.rules(), self.game.start());
        // From the empty board, `1...` says that Black opens.
        let is_implied = self.first_number == 1
            && (start == Position::start(rules)
                || (start.passed() == Position::start(rules) && self.turns_begun() > 0));
        let has_fen = self
            .tags
            .iter()
            .any(|(name, value)| name.eq_ignore_ascii_case("FEN") && !value.trim().is_empty());
        let fen = (!has_fen && (!is_implied || (self.turns_begun() == 0 && self.tags.is_empty())))
            .then(|| ("FEN".to_owned(), self.game.counted_after(0).to_string()));
        for (index, (name, value)) in self.tags.iter().chain(&fen).enumerate() {
            let is_unchanged = |source: &&String| {
                tag::read(source).is_some_and(|read| (&read.0, &read.1) == (name, value))
            };
            text += &self
                .tag_sources
                .get(index)
                .filter(is_unchanged)
                .cloned()
                .unwrap_or_else(|| tag::write(name, value));
            text += "\n";
        }
        if !self.tags.is_empty() || fen.is_some() {
            text += "\n";
        }

        let mut moves = Paragraph::default();
        self.write_moves(&mut moves);
        if self.unread.is_empty() {
            moves.push(self.result);
            for comment in &self.closing_comments {
                // On the result's line, it cannot be taken for the next game's.
                moves.glue(&format!(
                    " {{{}}}",
                    comment.replace(char::is_control, " ").replace('{', "(").replace('}', ")")
                ));
            }
        }
        text + &moves.text
    }

    /// Whether `pgn` is read as this game with these faults, and leaves the next game alone.
    fn is_read_from(&self, pgn: &str) -> bool {
        let reader = RecordReader::new(self.game.rules()).with_any_variant(true);
        let faults =
            |record: &Record| Vec::from_iter(record.faults().map(|error| error.fault.clone()));
        matches!(&reader.read_text(&format!("{pgn}\n\n[Next \"\"]"))[..], [again, _]
            if again.game == self.game && faults(again) == faults(self) && again.to_pgn() == pgn)
    }
}

/// PGN, with all that was read. The text after a fault stands as it was, so the fault remains.
impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pgn = self.to_pgn();
        // Some faults lie in the layout, and rewriting what comes before them would hide them.
        let is_faithful = self.source.is_empty()
            || (self.unread.trim() != self.source && self.is_read_from(&pgn));
        writeln!(f, "{}", if is_faithful { &pgn } else { &self.source })
    }
}
