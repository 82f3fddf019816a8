//! A record as PGN.

use std::fmt;

use super::{Note, Record, RecordReader, tag, variants};
use crate::{Dialect, Position, Side};

const LINE_WIDTH: usize = 79;
/// The tags that PGN asks of every game, in their order.
const ROSTER: [&str; 7] = ["Event", "Site", "Date", "Round", "White", "Black", "Result"];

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
}

impl Record {
    fn write_moves(&self, out: &mut Paragraph) {
        let mut needs_number = true;
        let mut turns = self.game.turns_begun();
        for index in 0.. {
            for note in self.notes(index) {
                match note {
                    Note::Glyph(glyph) => out.push(&format!("${glyph}")),
                    Note::Comment(text) => out.push(&format!("{{{text}}}")),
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

    /// The record's own tags, and those that other programs need to read the game.
    fn all_tags(&self) -> Vec<(String, String)> {
        let (rules, start, mut tags) = (self.game.rules(), self.game.start(), self.tags.clone());
        let mut needed = Vec::from_iter(ROSTER.map(|name| match name {
            "Date" => (name, "????.??.??".to_owned()),
            "Result" => (name, self.result.into()),
            _ => (name, "?".into()),
        }));
        needed.push(("Variant", variants::name(rules)));
        // Only a FEN with all its fields is read everywhere.
        let is_fen = |name: &str| name.eq_ignore_ascii_case("FEN");
        tags.retain(|(name, fen)| !is_fen(name) || fen.contains("ids:"));
        if start != Position::start(rules)
            || self.first_number != 1
            || tags.iter().any(|tag| is_fen(&tag.0))
        {
            needed.extend([("SetUp", "1".into()), ("FEN", start.to_string())]);
        }
        for (name, value) in needed {
            match tags.iter_mut().find(|own| own.0.eq_ignore_ascii_case(name)) {
                Some(own) => own.0 = name.into(),
                None => tags.push((name.into(), value)),
            }
        }
        tags.sort_by_key(|tag| ROSTER.iter().take_while(|&&name| name != tag.0).count());
        tags
    }

    fn to_pgn(&self) -> String {
        let tags =
            self.all_tags().into_iter().map(|(name, value)| tag::write(&name, &value) + "\n");
        let text = String::from_iter(tags) + "\n";
        let mut moves = Paragraph::default();
        self.write_moves(&mut moves);
        if self.unread.is_empty() {
            moves.push(self.result);
            for comment in &self.closing_comments {
                // On the result's line, it cannot be taken for the next game's.
                moves.glue(&format!(" {{{comment}}}"));
            }
        }
        text + &moves.text
    }

    /// Whether `pgn` is read as this game with these faults, and leaves the next game alone.
    fn is_read_from(&self, pgn: &str) -> bool {
        let reader = RecordReader::new(Dialect::from(self.game.rules()).of_any_variant());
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
