//! One line of play: its moves with their numbers, and the notes between them.

use std::sync::Arc;

use super::fault::{Doubt, excerpt};
use super::numbering::Numbering;
use super::token::{Kind, Naming, Token};
use super::tree::{Source, Variation};
use super::{MAX_TURNS, Note, Record, RecordError, RecordFault, lexer};
use crate::{Game, IllegalMove, Move, Position, Side};

type Read = Result<(), RecordFault>;

/// Where something starts in the text.
#[derive(Clone, Copy)]
struct Mark {
    line: usize,
    offset: usize,
}

impl Mark {
    const fn of(token: &Token) -> Mark {
        Mark { line: token.line, offset: token.span.start }
    }
}

/// A move number that waits for its move.
#[derive(Clone, Copy)]
struct Waiting {
    value: Option<usize>,
    mark: Mark,
    /// Whether it lacks its dot, and does not start a row of a table.
    is_stray: bool,
}

/// A round bracket that is open.
struct Bracket {
    mark: Mark,
    inside: usize,
    /// Whether it holds a variation, once its first word has told.
    is_variation: Option<bool>,
}

/// Builds the record of a game, or of a variation, from its tokens.
pub struct Moves {
    pub record: Record,
    source: Arc<Source>,
    /// Whether it starts from a position of its own, where any number may come first.
    pub has_position: bool,
    /// Whether it is a bare list, which has no result and no rows.
    pub is_list: bool,
    /// Whether it is a variation, in which words are remarks.
    pub is_variation: bool,
    pub has_result: bool,
    pub naming: Option<Naming>,
    pub numbering: Numbering,
    number: Option<Waiting>,
    /// Whether its move numbers lack their dots, so that none may be left out.
    has_bare_numbers: bool,
    /// Its first digits, until the next word tells whether they are a point or a move number.
    first_digits: Option<(usize, Mark)>,
    /// The line of its first move or number, and whether semicolons separate its moves.
    first_line: Option<usize>,
    has_separators: bool,
    /// A doubt that holds unless a move number comes next, and one that holds if nothing more does.
    unless_numbered: Option<RecordError>,
    unless_continued: Option<RecordError>,
    bracket: Option<Bracket>,
    comment: Option<(Mark, String)>,
    /// The first fault, and where the text that was not read starts.
    stop: Option<(RecordError, usize)>,
}

impl Moves {
    pub fn new(record: Record, source: Arc<Source>) -> Moves {
        Moves {
            numbering: Numbering::new(record.game.start().turn()),
            record,
            source,
            has_position: false,
            is_list: false,
            is_variation: false,
            has_result: false,
            naming: None,
            number: None,
            has_bare_numbers: false,
            first_digits: None,
            first_line: None,
            has_separators: false,
            unless_numbered: None,
            unless_continued: None,
            bracket: None,
            comment: None,
            stop: None,
        }
    }

    pub fn read(&mut self, token: &Token) {
        if self.stop.is_none() {
            let read =
                if token.depth > 0 { self.read_inside(token) } else { self.read_outside(token) };
            self.check(read, token);
        } else if let (Kind::Result(result), 0) = (&token.kind, token.depth) {
            self.record.result = result;
        }
    }

    /// Notes a token's fault, if it has one. Only the first counts.
    pub fn check(&mut self, read: Read, token: &Token) {
        if let Err(fault) = read {
            self.fail(Mark::of(token), fault);
        }
    }

    /// A fault within a bracket or a comment is one of the whole of that.
    fn fail(&mut self, at: Mark, fault: RecordFault) {
        let open = self
            .bracket
            .as_ref()
            .map(|open| open.mark)
            .or(self.comment.as_ref().map(|open| open.0));
        let at = open.unwrap_or(at);
        let unread = self.number.map_or(at.offset, |number| number.mark.offset);
        self.stop.get_or_insert((RecordError { line: at.line, fault }, unread));
    }

    /// Ends the line of play, whose text ends at an offset.
    pub fn finish(mut self, end: usize) -> Record {
        if let Some((value, mark)) = self.first_digits.take()
            && let Err(fault) = self.read_point(value)
        {
            self.fail(mark, fault);
        }
        if self.bracket.is_some() || self.comment.is_some() {
            self.fail(Mark { line: 0, offset: end }, RecordFault::Unclosed);
        }
        if let Some(Waiting { value: Some(value), mark, is_stray: true }) = self.number {
            self.fail(mark, self.not_a_move(&value.to_string()));
        }
        let (error, unread) = self.stop.unzip();
        self.record.error = error;
        self.record.unread = unread.unwrap_or(end)..end;
        self.record.source = Some(self.source);
        if let Some(doubt) = self.unless_continued.filter(|_| self.record.error.is_none()) {
            self.record.refuse(doubt);
        }
        self.record
    }

    /// Starts at a position, or makes the move that leads to it.
    pub fn arrive_at(&mut self, position: Position) -> Read {
        let rules = self.record.game.rules();
        if !std::mem::replace(&mut self.has_position, true) {
            self.start_at(position);
        }
        let now = self.record.game.position();
        let is_it = |other: Position| other.with_counter(0) == position.with_counter(0);
        if is_it(now) || self.stop.is_some() {
            return Ok(());
        }
        let mut steps = now
            .moves(rules)
            .into_iter()
            .flat_map(|turn| now.first_steps(rules, turn).chain([turn]));
        let step = steps.find(|&step| now.play(rules, step).is_ok_and(is_it));
        self.play(step.ok_or(RecordFault::Disconnected)?)
    }

    fn start_at(&mut self, position: Position) {
        self.numbering = Numbering::new(position.turn());
        self.record.game = Game::new(self.record.game.rules(), position);
    }

    fn turns(&self) -> usize {
        self.record.game.turns().len()
    }

    /// A bracket is read only as far as its first word. It is a variation if that is a move.
    fn read_inside(&mut self, token: &Token) -> Read {
        let is_numbered = self.naming != Some(Naming::Letters);
        let is_move = match &token.kind {
            Kind::Broken(fault) => return Err(fault.clone()),
            Kind::Move(_, naming) => *naming == Naming::Letters || is_numbered,
            Kind::Digits(value) => is_numbered && *value <= 24,
            Kind::Word => lexer::words(token.text).any(lexer::is_like_a_move),
            Kind::Open | Kind::Result(_) => false,
            _ => return Ok(()),
        };
        if let Some(bracket) = &mut self.bracket {
            bracket.is_variation.get_or_insert(is_move);
        }
        Ok(())
    }

    fn read_outside(&mut self, token: &Token) -> Read {
        if !matches!(token.kind, Kind::Separator | Kind::Blank)
            && let Some((value, mark)) = self.first_digits.take()
        {
            let is_number = matches!(token.kind, Kind::Move(_, Naming::Letters));
            let read = if is_number {
                self.read_bare_number(value, mark, true)
            } else {
                self.read_point(value)
            };
            if let Err(fault) = read {
                self.fail(mark, fault);
                return Ok(());
            }
        }
        match &token.kind {
            Kind::Move(..)
            | Kind::Digits(_)
            | Kind::FirstRow
            | Kind::Number { .. }
            | Kind::Result(_) => return self.read_play(token),
            Kind::Separator | Kind::CommentOnMove => return self.read_semicolon(token),
            Kind::Title => return self.read_title(token),
            Kind::Word => return self.read_word(token),
            Kind::Broken(fault) => return Err(fault.clone()),
            Kind::Glyph(glyph) => self.note(Note::Glyph(*glyph)),
            Kind::CommentLine => {
                let (_, text) = self.comment.get_or_insert((Mark::of(token), String::new()));
                text.extend([token.text, "\n"]);
            }
            Kind::Comment | Kind::Aside | Kind::Farewell => {
                let (_, earlier) = self.comment.take().unzip();
                self.add_comment(&(earlier.unwrap_or_default() + token.text));
            }
            Kind::Open => {
                self.bracket = Some(Bracket {
                    mark: Mark::of(token),
                    inside: token.span.end,
                    is_variation: None,
                })
            }
            Kind::Close => self.close_bracket(token.span.start),
            Kind::Tag(..) | Kind::Position | Kind::Blank => {}
        }
        Ok(())
    }

    fn read_play(&mut self, token: &Token) -> Read {
        let mark = Mark::of(token);
        let is_first = self.first_line.is_none();
        self.first_line.get_or_insert(token.line);
        let slide =
            token.as_slide(self.source.numbers).filter(|_| self.naming == Some(Naming::Numbers));
        let is_row = self.has_bare_numbers && token.starts_line;
        let digits = if token.kind == Kind::FirstRow { &Kind::Digits(1) } else { &token.kind };
        match *digits {
            Kind::Number { value, is_blacks } => {
                self.read_number(Waiting { value, mark, is_stray: false }, is_blacks)
            }
            _ if token.kind == Kind::FirstRow && is_first && !self.is_list => {
                self.read_bare_number(1, mark, true)?;
                self.unless_continued = Some(Doubt::RowOrPoint.at(token));
                Ok(())
            }
            Kind::Digits(value) if is_row || self.naming == Some(Naming::Letters) => {
                self.read_bare_number(value, mark, token.starts_line)
            }
            Kind::Digits(value) if is_first => {
                self.first_digits = Some((value, mark));
                Ok(())
            }
            Kind::Digits(value) => self.read_point(value),
            Kind::Move(turn, naming) => self.read_move(turn, naming, token.text),
            _ if let Some(slide) = slide => {
                let doubt = Doubt::SlideOrResult.at(token);
                self.read_move(slide, Naming::Numbers, token.text)
                    .map_err(|_| doubt.fault.clone())?;
                self.unless_continued = Some(doubt).filter(|_| !self.is_list && !self.is_variation);
                Ok(())
            }
            Kind::Result(result) => {
                self.record.result = result;
                self.has_result = true;
                self.unless_continued.take_if(|_| !self.has_bare_numbers);
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// Semicolons separate moves in a game whose first line of moves has one, and in no other.
    fn read_semicolon(&mut self, token: &Token) -> Read {
        self.has_separators |= token.kind == Kind::Separator && self.first_line == Some(token.line);
        if self.has_separators != (token.kind == Kind::Separator) {
            return Err(Doubt::Semicolon.about(self.source.rest_of_line(token.span.start)));
        }
        if token.kind == Kind::CommentOnMove {
            self.add_comment(token.text);
        } else if self.numbering.is_numbered()
            && self.number.is_none()
            && self.turns().is_multiple_of(2)
        {
            let fault = Doubt::Semicolon.about(self.source.rest_of_line(token.span.start));
            self.unless_numbered = Some(RecordError { line: token.line, fault });
        }
        Ok(())
    }

    /// A title among the moves is a comment, if the next move number shows that it hides none.
    fn read_title(&mut self, token: &Token) -> Read {
        if self.first_line.is_some() && !self.has_result {
            if token.text.starts_with(char::is_numeric) && self.numbering.is_numbered() {
                return Err(Doubt::TitleOrMoves.about(token.text));
            }
            self.unless_numbered = Some(Doubt::TitleWithin.at(token));
        }
        self.add_comment(token.text);
        Ok(())
    }

    /// Within a variation, words are remarks.
    fn read_word(&mut self, token: &Token) -> Read {
        if !self.is_variation || lexer::words(token.text).any(lexer::is_like_a_move) {
            return Err(self.not_a_move(token.text));
        }
        let turns = self.record.game.turns_begun().len();
        match self.record.last_comment(turns) {
            Some(comment) => comment.extend([" ", token.text]),
            None => self.add_comment(token.text),
        }
        Ok(())
    }

    fn close_bracket(&mut self, end: usize) {
        let Some(Bracket { mark, inside, is_variation }) = self.bracket.take() else { return };
        let source = self.source.clone();
        if is_variation == Some(true) {
            self.note(Note::Variation(Variation::within(source, inside..end, mark.line)));
        } else {
            self.add_comment(&source.text[inside..end]);
        }
    }

    fn add_comment(&mut self, text: &str) {
        if self.has_result && !self.is_variation {
            self.record.add_closing_comment(text);
        } else {
            self.note(Note::Comment(text.into()));
        }
    }

    fn note(&mut self, note: Note) {
        let turns = self.record.game.turns_begun().len();
        self.record.add_note(turns, note);
    }

    fn not_a_move(&self, text: &str) -> RecordFault {
        RecordFault::NotAMove { number: self.record.move_number(self.turns()), text: excerpt(text) }
    }

    fn missing(&self) -> RecordFault {
        let number = self.record.move_number(self.turns());
        RecordFault::Missing { number, side: self.record.game.position().turn() }
    }

    fn read_point(&mut self, value: usize) -> Read {
        let text = value.to_string();
        let point = self.source.numbers.point(value).ok_or_else(|| self.not_a_move(&text))?;
        self.read_move(Move::place(point), Naming::Numbers, &text)
    }

    fn read_move(&mut self, turn: Move, naming: Naming, text: &str) -> Read {
        if let Some(RecordError { line, fault }) = self.unless_numbered.take() {
            self.fail(Mark { line, offset: 0 }, fault);
            return Ok(());
        }
        if *self.naming.get_or_insert(naming) != naming {
            return Err(RecordFault::MixedNames(excerpt(text)));
        }
        if self.has_bare_numbers
            && self.number.is_none()
            && turn.to().is_some()
            && self.turns().is_multiple_of(2)
        {
            return Err(RecordFault::Unnumbered(excerpt(text)));
        }
        self.play(turn)?;
        self.number = None;
        let is_first_row = self.has_bare_numbers && self.turns() <= 2;
        self.unless_continued.take_if(|_| !is_first_row);
        Ok(())
    }

    fn play(&mut self, turn: Move) -> Read {
        if self.turns() >= MAX_TURNS {
            return Err(RecordFault::TooLarge("turns", MAX_TURNS));
        }
        let number = self.record.move_number(self.turns());
        let side = self.record.game.position().turn();
        let begun = self.record.game.begun_turn();
        self.record.game.play(turn).map_err(|reason| match (begun, reason) {
            (Some(turn), IllegalMove::MustTake(_)) => {
                RecordFault::Illegal { number, side, turn, reason: IllegalMove::LacksCapture }
            }
            _ => RecordFault::Illegal { number, side, turn, reason },
        })
    }

    /// Digits are a move number only where one is due, in a game that has numbers from its start.
    fn read_bare_number(&mut self, value: usize, mark: Mark, starts_row: bool) -> Read {
        let has_place = starts_row || self.turns().is_multiple_of(2);
        let is_numbered = self.numbering.is_numbered();
        if self.number.is_some() || !has_place || (self.turns() > 0 && !is_numbered) {
            return Err(self.not_a_move(&value.to_string()));
        }
        self.has_bare_numbers |= !is_numbered;
        let is_stray = !(starts_row && self.has_bare_numbers);
        self.read_number(Waiting { value: Some(value), mark, is_stray }, false)
    }

    fn read_number(&mut self, number: Waiting, is_blacks: bool) -> Read {
        self.unless_numbered = None;
        if self.number.is_some() && number.value.is_some() {
            return Err(self.missing());
        }
        let turns = self.turns();
        if is_blacks && self.record.game.position().turn() == Side::White {
            if turns > 0 || self.has_position {
                return Err(self.missing());
            }
            self.start_at(self.record.game.position().passed());
        }
        if let Some(found) = number.value.or(self.number.and_then(|earlier| earlier.value)) {
            let fits = |numbering: &Numbering| self.has_position || numbering.first() == Some(1);
            let due = self.record.move_number(turns);
            let is_first = !self.numbering.is_numbered();
            self.numbering = match self.numbering.with(found, is_blacks, turns).filter(fits) {
                Some(numbering) => numbering,
                None if turns == 0 && is_first => return Err(RecordFault::LateStart(found)),
                None if found == due + 1 => return Err(self.missing()),
                None => return Err(RecordFault::Misnumbered { found, due }),
            };
            if is_first {
                self.record.first_number = self.numbering.first().unwrap_or(1);
            }
        }
        self.number.get_or_insert(number);
        Ok(())
    }
}
