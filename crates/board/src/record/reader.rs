//! Finds where each game of a stream of tokens ends, and the next begins.

use super::doubt::Doubt;
use super::header::{self, Settings};
use super::lexer::{Kind, Token};
use super::movetext::Movetext;
use super::scanner::Scanner;
use super::{Record, RecordFault};
use crate::Rules;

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
/// let error = reader.finish().unwrap().error.unwrap();
/// assert_eq!(error.to_string(), "line 3: move 2: Black's move is missing");
/// ```
pub struct RecordReader {
    rules: Rules,
    any_variant: bool,
    scanner: Scanner,
    settings: Settings,
    game: Option<Movetext>,
    /// The line on which the game in hand had its result.
    ended_on: Option<usize>,
    /// What has come since that game's last move, and may begin the next.
    waiting: Vec<Token>,
    waiting_bytes: usize,
    doubt: Option<Doubt>,
    /// Whether the game is a table whose rows start with their numbers.
    has_rows: bool,
    finished: Vec<Record>,
}

impl RecordReader {
    /// The most turns in a game.
    pub const MAX_TURNS: usize = 10_000;
    /// The most tags of a game.
    pub const MAX_TAGS: usize = 100;
    /// The most variations within each other.
    pub const MAX_NESTING: usize = 64;
    /// The most text of a game, in bytes.
    pub const MAX_BYTES: usize = 4 << 20;
    /// Tags and comments of up to this many bytes are kept whole.
    #[deprecated = "so are longer ones: the limit is `MAX_BYTES`, on the whole game"]
    pub const MAX_TEXT: usize = 1_000;

    /// A reader of games under these rules.
    pub fn new(rules: Rules) -> RecordReader {
        RecordReader {
            rules,
            any_variant: false,
            scanner: Scanner::default(),
            settings: Settings::default(),
            game: None,
            ended_on: None,
            waiting: Vec::new(),
            waiting_bytes: 0,
            doubt: None,
            has_rows: false,
            finished: Vec::new(),
        }
    }

    /// Whether a game of an [unknown variant](RecordFault::UnknownVariant) is read regardless.
    pub fn with_any_variant(self, any_variant: bool) -> RecordReader {
        RecordReader { any_variant, ..self }
    }

    /// Reads the next line, and returns the games that are now complete.
    pub fn read_line(&mut self, line: &str) -> Vec<Record> {
        let has_moves =
            self.doubt.is_some() || self.game_in_play().is_some_and(|game| game.has_moves);
        let tokens = self.scanner.scan(line, has_moves);
        if !tokens.is_empty() {
            self.resolve_doubt(&tokens);
        }
        if self.starts_placing_again(&tokens) {
            self.end_game();
        }
        self.read_tokens(tokens);
        std::mem::take(&mut self.finished)
    }

    /// Skips a line that could not be read, as a fault of the game in hand.
    pub fn skip_line(&mut self, fault: RecordFault) {
        self.resolve_doubt(&[]);
        self.scanner.skip(fault).into_iter().for_each(|token| self.read_into_game(token));
        self.ended_on = None;
        if let Some(game) = &mut self.game {
            (game.has_moves, game.has_begun, game.record.is_whole) = (true, true, false);
        }
    }

    /// Ends the text, and returns its last game.
    pub fn finish(mut self) -> Option<Record> {
        self.resolve_doubt(&[]);
        self.scanner.finish().into_iter().for_each(|token| self.read_into_game(token));
        // With no game to come, a last line of words is a remark on this one.
        let is_after_game = self.game.is_some();
        for mut token in std::mem::take(&mut self.waiting) {
            if let (Kind::Title(text), true) = (&token.kind, is_after_game) {
                token.kind = Kind::Comment(text.clone());
            }
            match &mut self.game {
                Some(game) => game.read(token),
                None => self.waiting.push(token),
            }
        }
        self.game();
        self.end_game();
        self.finished.pop()
    }

    /// Reads a whole text.
    pub fn read_text(mut self, text: &str) -> Vec<Record> {
        let text = text.replace("\r\n", "\n");
        let mut records =
            Vec::from_iter(text.split(['\n', '\r']).flat_map(|line| self.read_line(line)));
        records.extend(self.finish());
        records
    }

    fn game_in_play(&self) -> Option<&Movetext> {
        self.game.as_ref().filter(|_| self.ended_on.is_none())
    }

    /// The game in hand, or else the one that the waiting tokens begin.
    fn game(&mut self) -> &mut Movetext {
        self.waiting_bytes = 0;
        let waiting = std::mem::take(&mut self.waiting);
        match self.game {
            Some(ref mut game) => {
                waiting.into_iter().for_each(|token| game.read(token));
                game
            }
            None => self.game.insert(header::begin(
                waiting,
                self.rules,
                &self.settings,
                self.any_variant,
            )),
        }
    }

    fn read_into_game(&mut self, token: Token) {
        self.game().read(token);
    }

    fn end_game(&mut self) {
        (self.ended_on, self.has_rows) = (None, false);
        let Some(game) = self.game.take() else { return };
        let is_a_game = game.has_moves || game.has_position;
        let record = game.finish();
        if is_a_game || !record.tags.is_empty() || record.error.is_some() {
            self.finished.push(record);
        }
    }

    fn read_tokens(&mut self, tokens: Vec<Token>) {
        let mut rest = &tokens[..];
        let mut may_doubt = true;
        while let Some((token, after)) = rest.split_first() {
            let game = self.game.as_ref().filter(|_| self.ended_on.is_none());
            let before = &tokens[..tokens.len() - rest.len()];
            if may_doubt && let Some(doubt) = Doubt::at(before, rest, game) {
                if doubt.can_wait() {
                    self.doubt = Some(doubt);
                    return;
                }
                may_doubt = false;
                if let Some(comment) = doubt.as_comment(&[], game) {
                    return self.read(comment);
                }
            }
            self.read(token.clone().numbered_if(self.has_rows && before.is_empty(), after));
            rest = after;
        }
    }

    fn resolve_doubt(&mut self, next_line: &[Token]) {
        let Some(doubt) = self.doubt.take() else { return };
        if let Some(comment) = doubt.as_comment(next_line, self.game_in_play()) {
            return self.read(comment);
        }
        let has_rows = doubt.starts_rows(next_line);
        for (index, token) in doubt.tokens.iter().enumerate() {
            self.read(
                token.clone().numbered_if(has_rows && index == 0, &doubt.tokens[index + 1..]),
            );
        }
        self.has_rows |= has_rows && doubt.tokens.len() > 1;
    }

    fn read(&mut self, token: Token) {
        if let Kind::Title(text) | Kind::Aside(text) = &token.kind {
            self.settings.read_title(text, token.line);
        }
        let is_header = matches!(
            token.kind,
            Kind::Tag(..) | Kind::Position(_) | Kind::Broken(RecordFault::Tag(_))
        );
        let is_here = self.waiting.is_empty()
            && self.game.is_some()
            && self.ended_on.is_none_or(|line| line == token.line);
        match token.kind {
            _ if is_header => self.read_header(token),
            _ if self.game.as_ref().is_some_and(Movetext::is_in_bracket) => {
                self.read_into_game(token)
            }
            Kind::Title(_) => self.wait(token),
            Kind::Aside(_) | Kind::Comment(_) | Kind::Semicolon { .. } | Kind::Nothing
                if !is_here =>
            {
                self.wait(token)
            }
            Kind::Aside(_)
            | Kind::Comment(_)
            | Kind::Semicolon { .. }
            | Kind::Nothing
            | Kind::Glyph(_)
            | Kind::Open
                if is_here =>
            {
                self.read_into_game(token)
            }
            _ => self.read_play(token),
        }
    }

    fn wait(&mut self, token: Token) {
        self.waiting_bytes += token.text.len() + size_of::<Token>();
        self.waiting.push(token);
        // So that the memory stays bounded, the game's own limit takes over.
        if self.waiting_bytes > Self::MAX_BYTES {
            self.game();
        }
    }

    fn read_header(&mut self, token: Token) {
        // A fault among the tags spoils their game, and does not start another without them.
        if self.game_in_play().is_some_and(|game| game.has_failed() && !game.has_begun) {
            return self.read_into_game(token);
        }
        if self.game.is_some() {
            let comments = self
                .waiting
                .iter()
                .take_while(|token| !matches!(token.kind, Kind::Title(_) | Kind::Aside(_)));
            self.begin_next_game(comments.count());
        }
        // A name that comes again after a blank line belongs to another game.
        let name = |token: &Token| match &token.kind {
            Kind::Tag(name, _) => Some(name.to_lowercase()),
            Kind::Position(_) => Some("fen".to_owned()),
            _ => None,
        };
        self.wait(token);
        let recent = self.waiting.len().saturating_sub(2 * Self::MAX_TAGS);
        let (new, earlier) =
            (self.waiting.last().and_then(name), &self.waiting[recent..self.waiting.len() - 1]);
        let Some(same) = earlier.iter().rposition(|token| new.is_some() && name(token) == new)
        else {
            return;
        };
        let starts_game = |token: &Token| {
            token.line_breaks() > 1 || matches!(token.kind, Kind::Position(_) | Kind::Title(_))
        };
        if let Some(start) =
            self.waiting.iter().rposition(starts_game).filter(|&start| start > recent + same)
        {
            self.begin_next_game(start);
        }
    }

    /// Ends the game in hand with so many of the waiting tokens.
    fn begin_next_game(&mut self, own: usize) {
        let next = self.waiting.split_off(own);
        self.game();
        self.end_game();
        self.waiting = next;
    }

    fn read_play(&mut self, token: Token) {
        let title = self.waiting.iter().find(|token| matches!(token.kind, Kind::Title(_)));
        let ends = matches!(token.kind, Kind::Result(_) | Kind::Farewell(_));
        if let Some(game) =
            self.game.as_mut().filter(|game| game.has_moves || self.ended_on.is_some())
        {
            let restarts = match token.kind {
                // `1. d6 1. f4` repeats the number for Black, and is one game.
                Kind::Number { value: Some(1), is_blacks, is_bare }
                    if !is_bare
                        || title.is_some()
                        || (game.is_numbered() && token.line_breaks() > 0) =>
                {
                    title.is_some()
                        || game.turns() > 1
                        || (game.has_failed() && game.has_begun && !is_blacks)
                }
                _ => title.is_some() && !game.is_numbered() && !ends,
            };
            let repeats_end = ends && self.ended_on.is_some() && game.record.result == "*";
            if (restarts || self.ended_on.is_some()) && !repeats_end {
                self.end_game();
            } else if let Some(title) = title.filter(|_| !ends) {
                game.fail(title.line, game.not_a_move(title));
            }
        }
        let line = token.line;
        self.read_into_game(token);
        self.ended_on = ends.then_some(line);
    }

    /// Whether a line of a list without move numbers can only be the start of another game.
    fn starts_placing_again(&self, line: &[Token]) -> bool {
        let places = |token: &Token| match token.kind {
            Kind::Move(turn, _) => turn.from().is_none() && turn.to().is_some(),
            _ => matches!(token.kind, Kind::Digits(_)),
        };
        let mut moves = line.iter().filter(|token| !matches!(token.kind, Kind::Semicolon { .. }));
        self.game_in_play().is_some_and(|text| {
            let game = &text.record.game;
            let is_past_placing = game.position().material().is_moving()
                || game.position().ending(game.rules()).is_some();
            text.has_moves
                && !text.is_numbered()
                && !text.is_in_bracket()
                && is_past_placing
                && moves.next().is_some_and(places)
                && moves.next().is_some_and(places)
        })
    }
}
