//! From the text of each game to its record: its titles, its tags and its start.

use std::sync::Arc;

use super::fault::Doubt;
use super::games::{GameText, Games};
use super::moves::Moves;
use super::scanner::Scanner;
use super::stated::Stated;
use super::token::{Kind, Naming, Token};
use super::tree::Source;
use super::{MAX_TAGS, Record, RecordError, RecordFault, hints, line, write};
use crate::{Dialect, Game, Numbers, Position};

/// Reads games a line at a time, holding only the game in hand.
///
/// Everything that looks like a move, a move number, a tag or a position is either used or
/// reported, with its line. A game is returned once the next one begins, since a comment after its
/// result still belongs to it.
///
/// ```
/// use morris_board::{RecordReader, Rules};
///
/// let mut reader = RecordReader::new(Rules::default());
/// for line in ["1. d6 f4", "2. b4", "3. d1 d3"] {
///     assert_eq!(reader.read_line(line).count(), 0);
/// }
/// let error = reader.finish().next().and_then(|record| record.error).unwrap();
/// assert_eq!(error.to_string(), "line 3: move 2: Black's move is missing");
/// ```
pub struct RecordReader {
    dialect: Dialect,
    games: Games,
    /// What titles have said about the rules, which holds for all later games.
    stated: Stated,
}

impl RecordReader {
    /// The longest line that a program need read, in bytes.
    pub const MAX_LINE: usize = 1 << 20;

    /// A reader of games under some rules, or in some dialect.
    pub fn new(dialect: impl Into<Dialect>) -> RecordReader {
        let dialect = dialect.into();
        RecordReader { dialect, games: Games::new(dialect), stated: Stated::default() }
    }

    /// Reads the next line, and gives the games that are now complete.
    pub fn read_line(&mut self, line: &str) -> impl Iterator<Item = Record> + use<'_> {
        self.games.read_line(line);
        std::iter::from_fn(|| self.next_game())
    }

    /// Skips a line that is longer than [`RecordReader::MAX_LINE`], as a fault of the game in hand.
    pub fn skip_long_line(&mut self) {
        self.games.skip_line(RecordFault::LongLine(RecordReader::MAX_LINE));
    }

    /// Ends the text, and gives its last games.
    pub fn finish(self) -> impl Iterator<Item = Record> {
        self.read_text("")
    }

    /// Gives the games of a text with any line ending, and reads only as far as is needed for each.
    pub fn read_text(mut self, text: &str) -> impl Iterator<Item = Record> {
        let mut lines = text.lines().flat_map(|line| line.split('\r'));
        let mut has_ended = false;
        std::iter::from_fn(move || {
            loop {
                if let record @ Some(_) = self.next_game() {
                    return record;
                }
                match lines.next() {
                    Some(line) => self.games.read_line(line),
                    None if std::mem::replace(&mut has_ended, true) => return None,
                    None => self.games.finish(),
                }
            }
        })
    }

    fn next_game(&mut self) -> Option<Record> {
        while let Some(GameText { text, first_line, loss }) = self.games.next() {
            let (mut record, has_start) =
                read_game(text, first_line, self.dialect, &mut self.stated);
            if loss.is_some() {
                record.error = loss;
                record.source = None;
            }
            hints::add(&mut record, self.dialect);
            let has_play = record.game.turns_begun().len() > 0 || record.error.is_some();
            if has_play || has_start || !record.tags.is_empty() {
                return Some(record);
            }
        }
        None
    }
}

/// The record of one game's text, and whether it names a starting position.
pub fn read_game(
    text: &str,
    first_line: usize,
    dialect: Dialect,
    stated: &mut Stated,
) -> (Record, bool) {
    let rules = dialect.rules;
    let numbers = dialect.numbering();
    let source = Arc::new(Source { text: text.into(), numbers });
    let moves = Moves::new(Record::new(Game::new(rules, Position::start(rules))), source);
    let mut header = Header {
        dialect,
        moves,
        tagged: Stated::default(),
        stated,
        own_tags: 0,
        numbered_title: None,
    };
    Scanner::of_games(numbers)
        .scan_all(text, 0..text.len(), first_line, &mut |token| header.read(&token));

    let Header { moves, tagged, numbered_title, .. } = header;
    let has_start = moves.has_position;
    // Among moves that are numbers, the number of a title may be one of them.
    let doubt = numbered_title.filter(|_| moves.naming == Some(Naming::Numbers));
    let mut record = moves.finish(text.len());
    if let Some(error) = stated.conflict(&tagged, dialect).or(doubt) {
        record.refuse(error);
    }
    if record.faults().next().is_none() {
        record.source = None;
    }
    (record, has_start)
}

/// Reads the tokens that are not about moves, and passes on the others.
struct Header<'a> {
    dialect: Dialect,
    moves: Moves,
    /// What this game's tags say about the rules, and what the text's titles do.
    tagged: Stated,
    stated: &'a mut Stated,
    /// The tags, apart from those that writing would add.
    own_tags: usize,
    /// A title with a number that no move number has shown to be no move.
    numbered_title: Option<RecordError>,
}

impl Header<'_> {
    fn read(&mut self, token: &Token) {
        match &token.kind {
            _ if token.depth > 0 => {}
            Kind::Tag(name, value) => {
                let read = self.read_tag(name, value, token.line);
                self.moves.check(read, token);
            }
            Kind::Position => {
                let read =
                    self.position(token.text).and_then(|position| self.moves.arrive_at(position));
                self.moves.check(read, token);
            }
            Kind::Title => self.read_title(token),
            Kind::Aside => self.stated.read_words(token.text, token.line),
            Kind::Number { .. } => self.numbered_title = None,
            _ => {}
        }
        self.moves.read(token);
    }

    fn read_title(&mut self, token: &Token) {
        self.stated.read_words(token.text, token.line);
        if !token.text.is_empty() {
            self.moves.record.titles.extend([token.text.trim_end(), "\n"]);
        }
        if !self.moves.has_result && line::has_loose_number(token.text) {
            let fault = Doubt::TitleOrMoves.about(token.text);
            self.numbered_title.get_or_insert(RecordError { line: token.line, fault });
        }
    }

    fn read_tag(&mut self, name: &str, value: &str, line: usize) -> Result<(), RecordFault> {
        if self.own_tags > MAX_TAGS {
            return Ok(());
        }
        let is_added = write::is_needed_tag(name) && self.moves.record.tag(name).is_none();
        self.own_tags += usize::from(!is_added);
        if self.own_tags > MAX_TAGS {
            return Err(RecordFault::TooLarge("tags", MAX_TAGS));
        }
        self.tagged.read_tag(name, value, line, self.dialect);
        self.moves.record.tags.push((name.into(), value.into()));
        if !name.eq_ignore_ascii_case("FEN") || value.trim().is_empty() {
            return Ok(());
        }
        let start = self.position(value)?;
        if self.moves.has_position && start != self.moves.record.game.position() {
            return Err(RecordFault::TwoStarts);
        }
        self.moves.arrive_at(start)
    }

    fn position(&self, text: &str) -> Result<Position, RecordFault> {
        Position::parse(text, self.dialect).map_err(RecordFault::Start)
    }
}

impl Record {
    /// The games in a text.
    pub fn read_all(text: &str, dialect: impl Into<Dialect>) -> Vec<Record> {
        RecordReader::new(dialect).read_text(text).collect()
    }
}

impl Game {
    /// Plays a list of moves such as `1. d6 f4 2. b4`, up to the first fault. Its numbers may
    /// start anywhere, and must then fit the moves. Numbered points count from 1.
    ///
    /// # Errors
    /// That fault.
    pub fn play_list(&mut self, list: &str) -> Result<(), RecordFault> {
        Numbers::FROM_ONE.play_list(self, list)
    }
}

impl Numbers {
    /// [`Game::play_list`], with numbered points counted in this way.
    ///
    /// # Errors
    /// The first fault.
    pub fn play_list(self, game: &mut Game, list: &str) -> Result<(), RecordFault> {
        let rules = game.rules();
        let numbers = self.on(rules);
        let source = Arc::new(Source { text: list.into(), numbers });
        let mut moves = Moves::new(Record::new(Game::new(rules, game.position())), source);
        moves.has_position = game.position() != Position::start(rules);
        moves.is_list = true;
        Scanner::of_list(numbers, false)
            .scan_all(list, 0..list.len(), 1, &mut |token| moves.read(&token));
        let record = moves.finish(list.len());
        if record.game.start() != game.position() {
            *game = Game::new(rules, record.game.start());
        }
        for (_, turn) in record.game.turns_begun() {
            game.play(turn).expect("the same move was legal in the same position");
        }
        record.faults().last().map_or(Ok(()), |error| Err(error.fault))
    }
}
