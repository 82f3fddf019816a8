//! The game tree: a line of moves, with notes that may hold other lines.

use std::collections::BTreeMap;

use super::limits::MAX_TAGS;
use super::{RecordError, RecordFault};
use crate::{Game, IllegalMove, Move, Rules};

/// One game of a file, with all that was written about it. It prints as PGN.
///
/// ```
/// use morris_board::{Note, Record, Rules};
///
/// let text = "1. d6 $1 {solid} 1... f4 (1... b4 2. f4) 2. b4 *\n";
/// let record = &Record::read_all(text, Rules::default())[0];
/// assert!(matches!(record.notes(2), [Note::Variation(line)] if line.game.turns().len() == 2));
/// assert!(record.to_string().ends_with(text));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// The PGN tags, in order.
    pub tags: Vec<(String, String)>,
    /// The moves before the first fault.
    pub game: Game,
    /// The result that ends the moves: `1-0`, `0-1`, `1/2-1/2` or `*`.
    pub result: &'static str,
    /// The first fault, after which the game's moves were skipped. A variation has its own.
    pub error: Option<RecordError>,
    /// Other rules under which the game would have no fault. It may be a game of one of them.
    pub fitting_rules: Vec<Rules>,
    /// By the number of turns before them.
    notes: BTreeMap<usize, Vec<Note>>,
    /// The comments after the result.
    pub(super) closing_comments: Vec<String>,
    pub(super) first_number: usize,
    /// The text from the fault on, and for a game with any fault, all of its text.
    pub(super) unread: String,
    pub(super) source: String,
}

/// Something written after a move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Note {
    /// One of PGN's numeric glyphs, such as 2 for `?`.
    Glyph(u8),
    /// Words.
    Comment(String),
    /// Other moves that could have been played in place of the last, with their own notes.
    Variation(Box<Record>),
}

impl Record {
    /// A record of a game, with no tags or comments.
    pub fn new(game: Game) -> Record {
        Record {
            tags: Vec::new(),
            game,
            result: "*",
            error: None,
            notes: BTreeMap::new(),
            closing_comments: Vec::new(),
            fitting_rules: Vec::new(),
            first_number: 1,
            unread: String::new(),
            source: String::new(),
        }
    }

    /// The value of a tag, whatever the case of its name.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|tag| tag.0.eq_ignore_ascii_case(name)).map(|tag| tag.1.as_str())
    }

    /// Gives a game that has ended its result, unless it has one already.
    pub fn note_ending(&mut self) {
        if let Some(ending) = self.game.ending().filter(|_| self.result == "*") {
            self.result = ending.result();
            let tags = self.tags.iter_mut().filter(|tag| tag.0 == "Result");
            tags.for_each(|tag| tag.1 = self.result.into());
        }
    }

    /// The number of the turn after `turns` others, counted on from the text's first number.
    pub fn move_number(&self, turns: usize) -> usize {
        self.game.move_number(turns) + self.first_number - 1
    }

    /// An empty line in place of the turn after `turns` others, for a [`Note::Variation`].
    pub fn branch(&self, turns: usize) -> Record {
        let game = Game::new(self.game.rules(), self.game.position_after(turns));
        Record { first_number: self.move_number(turns), ..Record::new(game) }
    }

    /// What stands after so many turns, in order.
    pub fn notes(&self, turns: usize) -> &[Note] {
        self.notes.get(&turns).map_or(&[], Vec::as_slice)
    }

    /// Replaces what stands after so many turns.
    pub fn set_notes(&mut self, turns: usize, notes: Vec<Note>) {
        self.notes.remove(&turns);
        notes.into_iter().for_each(|note| self.add_note(turns, note));
    }

    /// Adds to what stands after so many turns.
    pub fn add_note(&mut self, turns: usize, mut note: Note) {
        if let Note::Comment(text) = &mut note {
            *text = on_one_line(text);
            if text.is_empty() {
                return;
            }
        }
        self.notes.entry(turns).or_default().push(note);
    }

    /// Each variation, with the number of turns that it stands after. It replaces the last of them.
    pub fn variations(&self) -> impl Iterator<Item = (usize, &Record)> {
        self.notes.iter().flat_map(|(&turns, notes)| {
            notes.iter().filter_map(move |note| match note {
                Note::Variation(variation) => Some((turns, &**variation)),
                _ => None,
            })
        })
    }

    /// The same variations, to be changed.
    pub fn variations_mut(&mut self) -> impl Iterator<Item = &mut Record> {
        self.notes.values_mut().flatten().filter_map(|note| match note {
            Note::Variation(variation) => Some(&mut **variation),
            _ => None,
        })
    }

    /// In PGN a variation replaces the move before it, but people also write ones that go on from
    /// that move. Each of those is put after the next move or, at the end, starts with the last.
    pub(super) fn settle_variations(&mut self) {
        let (end, last) = (self.game.turns_begun().len(), self.game.turns_begun().last());
        for turns in Vec::from_iter(self.notes.keys().copied()).into_iter().rev() {
            let (start, before) =
                (self.game.position_after(turns), self.branch(turns.saturating_sub(1)));
            let goes_on = |note: &mut Note| matches!(note, Note::Variation(line) if line.game.start() == start);
            for mut note in
                Vec::from_iter(self.notes.entry(turns).or_default().extract_if(.., goes_on))
            {
                if let (Note::Variation(line), Some((_, last)), true) =
                    (&mut note, last, turns == end)
                {
                    let mut game = before.game.clone();
                    let turns = line.game.turns_begun().map(|turn| turn.1);
                    [last].into_iter().chain(turns).for_each(|turn| _ = game.play(turn));
                    let notes = std::mem::take(&mut line.notes).into_iter();
                    line.notes = notes.map(|(turns, notes)| (turns + 1, notes)).collect();
                    (line.game, line.first_number) = (game, before.first_number);
                }
                self.add_note(end.min(turns + 1), note);
            }
        }
        self.notes.retain(|_, notes| !notes.is_empty());
    }

    /// Makes sure that the tree has a line of whole turns from its start. What is new goes on from
    /// the end of a line, or else opens a variation. Returns the line that has the last turn, and
    /// the number of its own turns up to there.
    ///
    /// # Errors
    /// If a turn is illegal.
    pub fn add_line(&mut self, line: &[Move]) -> Result<(&mut Record, usize), IllegalMove> {
        let (known, mut variation) = self.find_line(line);
        if variation.is_none() && known < line.len().min(self.game.turns().len()) {
            let later = self.variations().take_while(|&(turns, _)| turns <= known + 1).count();
            self.add_note(known + 1, Note::Variation(Box::new(self.branch(known))));
            variation = Some((later, known));
        }
        if let Some((index, fork)) = variation {
            let variation = self.variations_mut().nth(index).expect("it has just been counted");
            return variation.add_line(&line[fork..]);
        }
        line[known..].iter().try_for_each(|&turn| self.game.play(turn))?;
        Ok((self, line.len()))
    }

    /// How many turns of a line the tree has, and if a variation has most, its index and its fork.
    fn find_line(&self, line: &[Move]) -> (usize, Option<(usize, usize)>) {
        let is_own = |&(turns, &turn): &(usize, &Move)| {
            let next = self.game.position_after(turns).play(self.game.rules(), turn);
            next == Ok(self.game.position_after(turns + 1))
        };
        let own = line.iter().enumerate().take_while(is_own).count();
        let mut best = (own, None);
        for (index, (turns, variation)) in self.variations().enumerate() {
            let fork = turns.saturating_sub(1);
            if fork <= own {
                let known = fork + variation.find_line(&line[fork..]).0;
                best = if known > best.0 { (known, Some((index, fork))) } else { best };
            }
        }
        best
    }

    /// Every fault: those of the variations in order, and then the game's own.
    pub fn faults(&self) -> impl Iterator<Item = &RecordError> {
        let others =
            self.variations().flat_map(|(_, variation)| Vec::from_iter(variation.faults()));
        others.chain(&self.error)
    }

    /// Drops every fault with the text after it, and any last turn that lacks its capture.
    pub fn keep_sound_part(&mut self) {
        (self.error, self.unread, self.source) = Default::default();
        let turns = self.game.turns().len();
        self.game = self.game.until(turns);
        self.notes.split_off(&(turns + 1));
        self.variations_mut().for_each(Record::keep_sound_part);
    }

    pub(super) fn add_closing_comment(&mut self, text: &str) {
        self.closing_comments.extend(Some(on_one_line(text)).filter(|text| !text.is_empty()));
    }

    pub(super) fn add_tag(&mut self, name: String, value: String) -> Result<(), RecordFault> {
        if self.tags.len() == MAX_TAGS {
            return Err(RecordFault::TooLarge("tags", MAX_TAGS));
        }
        self.tags.push((name, value));
        Ok(())
    }
}

fn on_one_line(text: &str) -> String {
    // Whatever a comment holds, it must not end early and be read as moves.
    let text = text.replace('{', "(").replace('}', ")");
    let lines = text.split(char::is_control).map(str::trim).filter(|line| !line.is_empty());
    Vec::from_iter(lines).join(" ")
}
