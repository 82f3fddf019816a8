//! Finds where each game of a stream of tokens ends, and the next begins.

use super::header::{self, Settings};
use super::limits::{MAX_BYTES, MAX_TAGS, MAX_TURNS};
use super::movetext::Movetext;
use super::token::{Kind, Token};
use super::{Record, RecordError, RecordFault};
use crate::{Dialect, Position};

#[derive(Default)]
pub struct Games {
    pub dialect: Dialect,
    settings: Settings,
    game: Option<Movetext>,
    /// The line on which the game in hand had its result.
    ended_on: Option<usize>,
    /// What has come since that game's last move, and may begin the next.
    waiting: Vec<Token>,
    waiting_bytes: usize,
    /// Whether the game is a table whose rows start with their numbers.
    pub has_rows: bool,
    /// A game that is a list of positions so far, which the next may continue.
    positions: Option<Record>,
    pub finished: Vec<Record>,
}

impl Games {
    /// Takes the tokens that stand for a line that could not be read.
    pub fn spoil(&mut self, tokens: Vec<Token>) {
        tokens.into_iter().for_each(|token| self.read_into_game(token));
        self.ended_on = None;
        if let Some(game) = &mut self.game {
            (game.has_moves, game.has_begun) = (true, true);
        }
    }

    /// Ends the text with what was still open in it.
    pub fn finish(&mut self, open: Vec<Token>) {
        open.into_iter().for_each(|token| self.read_into_game(token));
        // With no game to come, the last lines of words are remarks on this one.
        self.game();
        self.end_game();
        self.finished.extend(self.positions.take());
    }

    pub fn game_in_play(&self) -> Option<&Movetext> {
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
            None => self.game.insert(header::begin(waiting, self.dialect, &self.settings)),
        }
    }

    fn read_into_game(&mut self, token: Token) {
        self.game().read(token);
    }

    pub fn end_game(&mut self) {
        (self.ended_on, self.has_rows) = (None, false);
        let Some(game) = self.game.take() else { return };
        let (is_a_game, line) = (game.has_moves || game.has_position, game.line);
        let is_position = game.has_position && !game.has_moves && !game.has_failed();
        let record = game.finish();
        if is_position && record.tags.is_empty() {
            self.add_position(record, line);
        } else if is_a_game || !record.tags.is_empty() || record.error.is_some() {
            self.finished.extend(self.positions.take().into_iter().chain([record]));
        }
    }

    /// Positions one to a line are a game, if a move leads from each to the next.
    fn add_position(&mut self, next: Record, line: usize) {
        let (rules, position) = (self.dialect.rules, next.game.start());
        let Some(list) = &mut self.positions else { return self.positions = Some(next) };
        let (now, turns) = (list.game.position(), list.game.turns_begun().len());
        let moves = now.moves(rules).into_iter();
        let mut moves = moves.flat_map(|turn| now.first_steps(rules, turn).chain([turn]));
        let leads_there = |&turn: &_| {
            now.play(rules, turn)
                .is_ok_and(|after| after.with_counter(0) == position.with_counter(0))
        };
        match moves.find(leads_there).filter(|_| list.error.is_none() && turns < MAX_TURNS) {
            Some(turn) => {
                let _ = list.game.play(turn);
                let turns = list.game.turns_begun().len();
                next.notes(0).iter().for_each(|note| list.add_note(turns, note.clone()));
            }
            None if position == Position::start(rules) || !next.notes(0).is_empty() => {
                self.finished.extend(self.positions.replace(next))
            }
            None if list.unread.len() < MAX_BYTES => {
                if list.error.is_none() {
                    list.error = Some(RecordError { line, fault: RecordFault::Disconnected });
                    let earlier = list.game.turns_begun().map(|(before, _)| format!("{before}\n"));
                    list.source = String::from_iter(earlier) + &now.to_string();
                }
                list.unread += &format!("\n{position}");
                list.source += &format!("\n{position}");
            }
            None => {}
        }
    }

    pub fn read(&mut self, token: Token) {
        if let Kind::Title { text, .. } | Kind::Aside(text) = &token.kind {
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
            Kind::Title { .. } => self.wait(token),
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
        if self.waiting_bytes > MAX_BYTES {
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
                .take_while(|token| !matches!(token.kind, Kind::Title { .. } | Kind::Aside(_)));
            self.begin_next_game(comments.count());
        }
        // A name that comes again after a blank line belongs to another game.
        let name = |token: &Token| match &token.kind {
            Kind::Tag(name, _) => Some(name.to_lowercase()),
            Kind::Position(_) => Some("fen".to_owned()),
            _ => None,
        };
        self.wait(token);
        let recent = self.waiting.len().saturating_sub(2 * MAX_TAGS);
        let (new, earlier) =
            (self.waiting.last().and_then(name), &self.waiting[recent..self.waiting.len() - 1]);
        let Some(same) = earlier.iter().rposition(|token| new.is_some() && name(token) == new)
        else {
            return;
        };
        let starts_game = |token: &Token| {
            token.line_breaks() > 1 || matches!(token.kind, Kind::Position(_) | Kind::Title { .. })
        };
        if let Some(start) = self.waiting[recent + same + 1..].iter().rposition(starts_game) {
            self.begin_next_game(recent + same + 1 + start);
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
        let title = self.waiting.iter().find(|token| matches!(token.kind, Kind::Title { .. }));
        let is_slide = self.game_in_play().is_some_and(|game| game.as_slide(&token).is_some());
        let ends = matches!(token.kind, Kind::Result(_) | Kind::Farewell(_)) && !is_slide;
        // A fence alone may stand within a game.
        let is_words =
            |token: &&Token| matches!(&token.kind, Kind::Title { text, .. } if !text.is_empty());
        let words = self.waiting.iter().find(is_words);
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
            } else if let Some(title) = words.filter(|_| !ends) {
                game.fail(title.line, game.not_a_move(title));
            }
        }
        let line = token.line;
        self.read_into_game(token);
        self.ended_on = ends.then_some(line);
    }

    /// Whether a line of a list without move numbers can only be the start of another game.
    pub fn starts_placing_again(&self, line: &[Token]) -> bool {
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
