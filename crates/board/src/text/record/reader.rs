//! Reads a text line by line, and holds back what only the next line explains.

use super::doubt::Doubt;
use super::games::Games;
use super::movetext::Movetext;
use super::scanner::Scanner;
use super::token::Token;
use super::{Record, RecordFault, dialects};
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
/// assert!(reader.read_line("1. d6 f4").is_empty() && reader.read_line("2. b4").is_empty());
/// reader.read_line("3. d1 d3");
/// let error = reader.finish().remove(0).error.unwrap();
/// assert_eq!(error.to_string(), "line 3: move 2: Black's move is missing");
/// ```
pub struct RecordReader {
    scanner: Scanner,
    doubt: Option<Doubt>,
    games: Games,
    /// Whether a game with a fault is tried in other dialects.
    rereads: bool,
}

impl RecordReader {
    /// A reader of games under some rules, or in some dialect.
    pub fn new(dialect: impl Into<Dialect>) -> RecordReader {
        let mut games = Games::default();
        games.dialect = dialect.into();
        let scanner = Scanner::new(games.dialect.numbering(), false);
        RecordReader { scanner, doubt: None, games, rereads: true }
    }

    /// Reads the next line, and returns the games that are now complete.
    pub fn read_line(&mut self, line: &str) -> Vec<Record> {
        let has_moves =
            self.doubt.is_some() || self.games.game_in_play().is_some_and(|game| game.has_moves);
        let tokens = self.scanner.scan(line, has_moves);
        if !tokens.is_empty() {
            self.resolve_doubt(&tokens);
        }
        if self.games.starts_placing_again(&tokens) {
            self.games.end_game();
        }
        self.read_tokens(tokens);
        self.finished()
    }

    /// Skips a line that could not be read, as a fault of the game in hand.
    pub fn skip_line(&mut self, fault: RecordFault) {
        self.resolve_doubt(&[]);
        self.games.spoil(self.scanner.skip(fault));
    }

    /// Ends the text, and returns its last games.
    pub fn finish(mut self) -> Vec<Record> {
        self.resolve_doubt(&[]);
        self.games.finish(self.scanner.finish());
        self.finished()
    }

    /// Reads a whole text.
    pub fn read_text(mut self, text: &str) -> Vec<Record> {
        let text = text.replace("\r\n", "\n");
        let mut records =
            Vec::from_iter(text.split(['\n', '\r']).flat_map(|line| self.read_line(line)));
        records.extend(self.finish());
        records
    }

    fn finished(&mut self) -> Vec<Record> {
        let mut records = std::mem::take(&mut self.games.finished);
        for record in records.iter_mut().filter(|_| self.rereads) {
            dialects::review(record, self.games.dialect, |text, dialect| {
                RecordReader { rereads: false, ..RecordReader::new(dialect) }.read_text(text)
            });
        }
        records
    }

    fn read_tokens(&mut self, tokens: Vec<Token>) {
        let mut rest = &tokens[..];
        let mut may_doubt = true;
        while let Some((token, after)) = rest.split_first() {
            let game = self.games.game_in_play();
            let before = &tokens[..tokens.len() - rest.len()];
            if may_doubt && let Some(doubt) = Doubt::at(before, rest, game) {
                if doubt.can_wait() {
                    self.doubt = Some(doubt);
                    return;
                }
                may_doubt = false;
                if let Some(comment) = doubt.as_comment(&[], game) {
                    return self.games.read(comment);
                }
            }
            self.games
                .read(token.clone().numbered_if(self.games.has_rows && before.is_empty(), after));
            rest = after;
        }
    }

    fn resolve_doubt(&mut self, next_line: &[Token]) {
        let Some(doubt) = self.doubt.take() else { return };
        if let Some(comment) = doubt.as_comment(next_line, self.games.game_in_play()) {
            return self.games.read(comment);
        }
        let has_rows = doubt.starts_rows(next_line);
        for (index, token) in doubt.tokens.iter().enumerate() {
            self.games.read(
                token.clone().numbered_if(has_rows && index == 0, &doubt.tokens[index + 1..]),
            );
        }
        self.games.has_rows |= has_rows && doubt.tokens.len() > 1;
    }
}

impl Record {
    /// The games in a text.
    pub fn read_all(text: &str, dialect: impl Into<Dialect>) -> Vec<Record> {
        RecordReader::new(dialect).read_text(text)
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
        let (rules, numbers) = (game.rules(), self.on(game.rules()));
        let mut scanner = Scanner::new(numbers, true);
        let mut text = Movetext::new(Game::new(rules, game.position()), numbers);
        text.has_position = game.position() != Position::start(rules);
        let mut tokens = Vec::from_iter(list.lines().flat_map(|line| scanner.scan(line, true)));
        tokens.extend(scanner.finish());
        for (index, token) in tokens.iter().enumerate() {
            text.read(token.clone().numbered_if(false, &tokens[index + 1..]));
        }
        // A list has no result, so a last `1-0` that can be a slide is one.
        scanner.scan("*", true).into_iter().for_each(|token| text.read(token));
        let record = text.finish();
        if record.game.start() != game.position() {
            *game = Game::new(rules, record.game.start());
        }
        for (_, turn) in record.game.turns_begun() {
            game.play(turn).expect("the same move was legal in the same position");
        }
        record.faults().last().map_or(Ok(()), |error| Err(error.fault.clone()))
    }
}
