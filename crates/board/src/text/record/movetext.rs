//! The grammar of one line of play: moves with their numbers, notes and variations.

use super::limits::{MAX_BYTES, MAX_NESTING, MAX_TURNS};
use super::numbering::Numbering;
use super::token::{Kind, Naming, Token, text_of};
use super::{Note, Record, RecordError, RecordFault, line};
use crate::{Game, IllegalMove, Move, Numbers, Position, Side};

/// Builds the record of a game, or of a variation, from its tokens.
pub struct Movetext {
    pub record: Record,
    /// Whether anything like a move has come.
    pub has_moves: bool,
    /// Whether a move or a move number has come, so that a fault is not in the header.
    pub has_begun: bool,
    /// Whether the game starts from a position of its own, where any number may come first.
    pub has_position: bool,
    /// The line of that position.
    pub line: usize,
    pub naming: Option<Naming>,
    numbers: Numbers,
    /// The titles with a number that may be a point.
    doubtful_titles: Vec<Token>,
    /// The last move and its line, if it is spelt as a result is.
    like_a_result: Option<(usize, &'static str)>,
    numbering: Numbering,
    /// Whether the numbers lack their dots, so that none may be left out.
    has_bare_numbers: bool,
    /// The move number that waits for its move, and where its text starts.
    number: Option<(Token, Option<usize>)>,
    has_result: bool,
    is_main_line: bool,
    text: String,
    /// The first fault, and where in the text it starts.
    stop: Option<(RecordError, usize)>,
    /// The tokens from an open round bracket on, and how many brackets are open.
    bracket: Vec<Token>,
    depth: usize,
}

impl Movetext {
    pub fn new(game: Game, numbers: Numbers) -> Movetext {
        Movetext {
            numbering: Numbering::new(game.start().turn() == Side::Black),
            record: Record::new(game),
            has_moves: false,
            has_begun: false,
            has_position: false,
            line: 0,
            naming: None,
            numbers,
            doubtful_titles: Vec::new(),
            like_a_result: None,
            has_bare_numbers: false,
            number: None,
            has_result: false,
            is_main_line: true,
            text: String::new(),
            stop: None,
            bracket: Vec::new(),
            depth: 0,
        }
    }

    pub fn start_at(&mut self, game: Game) {
        self.numbering = Numbering::new(game.start().turn() == Side::Black);
        self.record.game = game;
    }

    pub const fn is_in_bracket(&self) -> bool {
        self.depth > 0
    }

    pub const fn is_numbered(&self) -> bool {
        self.numbering.is_numbered()
    }

    pub const fn has_failed(&self) -> bool {
        self.stop.is_some()
    }

    pub fn turns(&self) -> usize {
        self.record.game.turns().len()
    }

    /// Whether this is the number of the next turn.
    pub fn expects(&self, number: usize, is_blacks: bool) -> bool {
        let starts_turn = is_blacks || self.record.game.position().turn() == Side::White;
        self.is_numbered()
            && starts_turn
            && self.numbering.with(number, is_blacks, self.turns()).is_some()
    }

    /// Whether the last move number has had both its moves.
    pub fn is_row_full(&self) -> bool {
        self.is_numbered()
            && self.number.is_none()
            && self.record.game.position().turn() == Side::White
    }

    pub fn read(&mut self, token: Token) {
        if self.text.len() > MAX_BYTES {
            self.depth = 0;
            return self.fail(token.line, RecordFault::TooLarge("bytes", MAX_BYTES));
        }
        let text = token.text.clone();
        self.has_moves |=
            self.depth == 0 && matches!(token.kind, Kind::Move(..) | Kind::Digits(_) | Kind::Word);
        self.has_begun |= matches!(token.kind, Kind::Move(..) | Kind::Number { .. });
        match token.kind {
            Kind::Broken(_) if self.depth > 0 => {
                self.close_unclosed();
            }
            Kind::Open if self.depth == MAX_NESTING => {
                self.abandon_bracket(RecordFault::TooLarge(
                    "variations within each other",
                    self.depth,
                ));
            }
            Kind::Open => {
                self.depth += 1;
                self.bracket.push(token);
            }
            Kind::Close if self.depth == 1 => self.close_bracket(),
            _ if self.depth > 0 => {
                self.depth -= usize::from(token.kind == Kind::Close);
                self.bracket.push(token);
            }
            _ => self.take(token),
        }
        self.text += &text;
    }

    /// Notes a fault at the text that comes next. Only the first counts.
    pub fn fail(&mut self, line: usize, fault: RecordFault) {
        let text = self.number.as_ref().and_then(|number| number.1).unwrap_or(self.text.len());
        self.stop.get_or_insert((RecordError { line, fault }, text));
    }

    pub fn finish(mut self) -> Record {
        self.close_unclosed();
        // Last digits are what is left of a move, unless they number a table's empty row.
        if let Some((number, _)) = &self.number
            && matches!(number.kind, Kind::Number { is_bare: true, .. })
            && (number.line_breaks() == 0 || !self.has_bare_numbers)
        {
            self.fail(number.line, self.not_a_move(number));
        }
        if self.naming.is_none() && self.doubtful_titles.len() > 1 {
            self.refuse_doubtful_title();
        }
        if let Some((line, result)) = self.like_a_result.filter(|_| !self.has_result) {
            self.record.game.undo();
            self.fail(line, RecordFault::MoveOrResult(result));
        }
        self.record.settle_variations();
        if let Some((error, text)) = self.stop {
            self.record.error = Some(error);
            self.record.unread = self.text[text..].trim_end().to_owned();
        }
        if self.record.faults().next().is_some() {
            self.record.source = self.text.trim().to_owned();
        }
        self.record
    }

    fn take(&mut self, token: Token) {
        let read = match token.kind.clone() {
            Kind::Result(result) if let Some(turn) = self.as_slide(&token) => {
                let read = self.read_move(turn, Naming::Numbers, &token);
                self.like_a_result = Some((token.line, result));
                read
            }
            Kind::Result(result) => {
                (self.record.result, self.has_result) = (result, true);
                Ok(())
            }
            Kind::Tag(name, value) => self.record.add_tag(name, value),
            _ if self.stop.is_some() => Ok(()),
            Kind::Title { text, has_point } if !self.has_result => {
                self.doubtful_titles.extend(has_point.then(|| token.clone()));
                if self.naming == Some(Naming::Numbers) {
                    self.refuse_doubtful_title();
                }
                self.note(Note::Comment(text))
            }
            Kind::Move(turn, naming) => self.read_move(turn, naming, &token),
            Kind::Digits(value) if self.naming == Some(Naming::Letters) => {
                let kind = Kind::Number { value: Some(value), is_blacks: false, is_bare: true };
                self.read_number(Token { kind, ..token.clone() })
            }
            Kind::Digits(value) => match self.numbers.point(value) {
                Some(point) => self.read_move(Move::place(point), Naming::Numbers, &token),
                None => Err(self.not_a_move(&token)),
            },
            Kind::Number { .. } => self.read_number(token.clone()),
            Kind::Glyph(glyph) => self.note(Note::Glyph(glyph)),
            Kind::Comment(text) | Kind::Aside(text) | Kind::Title { text, .. }
                if self.has_result && self.is_main_line =>
            {
                self.record.add_closing_comment(&text);
                Ok(())
            }
            Kind::Comment(text)
            | Kind::Farewell(text)
            | Kind::Aside(text)
            | Kind::Title { text, .. } => self.note(Note::Comment(text)),
            Kind::Broken(fault) => Err(fault),
            Kind::Word | Kind::Close => Err(self.not_a_move(&token)),
            Kind::Position(_) | Kind::Semicolon { .. } | Kind::Nothing | Kind::Open => Ok(()),
        };
        read.unwrap_or_else(|fault| self.fail(token.line, fault));
    }

    /// The slide that `1-0` or `0-1` stands for, where points count from 0 and it is legal.
    pub fn as_slide(&self, token: &Token) -> Option<Move> {
        let is_numbered =
            matches!(token.kind, Kind::Result(_)) && self.naming != Some(Naming::Letters);
        let turn = Move::parse(token.word(), self.numbers).ok().filter(|_| is_numbered)?;
        let game = &self.record.game;
        game.position().play(game.rules(), turn).ok().filter(|_| !self.has_failed()).map(|_| turn)
    }

    /// Among moves that are numbers, a title with a number may be one of them.
    fn refuse_doubtful_title(&mut self) {
        if let Some(title) = self.doubtful_titles.first() {
            self.fail(title.line, self.not_a_move(title));
        }
    }

    fn note(&mut self, note: Note) -> Result<(), RecordFault> {
        let turns = self.record.game.turns_begun().len();
        self.record.add_note(turns, note);
        // The note is kept now, so a fault no longer takes the text from the number before it.
        self.number.iter_mut().for_each(|number| number.1 = None);
        Ok(())
    }

    pub fn not_a_move(&self, token: &Token) -> RecordFault {
        RecordFault::NotAMove {
            number: self.record.move_number(self.turns()),
            text: token.excerpt(),
        }
    }

    fn missing(&self) -> RecordFault {
        let (number, side) =
            (self.record.move_number(self.turns()), self.record.game.position().turn());
        RecordFault::Missing { number, side }
    }

    fn read_move(&mut self, turn: Move, naming: Naming, token: &Token) -> Result<(), RecordFault> {
        let (turns, side) = (self.turns(), self.record.game.position().turn());
        if *self.naming.get_or_insert(naming) != naming {
            return Err(RecordFault::MixedNames(token.excerpt()));
        }
        if naming == Naming::Numbers && !self.doubtful_titles.is_empty() {
            self.refuse_doubtful_title();
            return Ok(());
        }
        self.like_a_result = None;
        if turns >= MAX_TURNS {
            return Err(RecordFault::TooLarge("turns", MAX_TURNS));
        }
        if self.number.is_none() && turn.to().is_some() && self.has_bare_numbers && turns % 2 == 0 {
            return Err(RecordFault::Unnumbered(token.excerpt()));
        }
        let (number, begun) = (self.record.move_number(turns), self.record.game.begun_turn());
        self.record.game.play(turn).map_err(|reason| {
            let (turn, reason) = match (begun, reason) {
                (Some(begun), IllegalMove::MustTake(_)) => (begun, IllegalMove::LacksCapture),
                _ => (turn, reason),
            };
            RecordFault::Illegal { number, side, turn, reason }
        })?;
        self.number = None;
        Ok(())
    }

    fn read_number(&mut self, token: Token) -> Result<(), RecordFault> {
        let Kind::Number { value, is_blacks, is_bare } = token.kind else { return Ok(()) };
        let (turns, game) = (self.turns(), &self.record.game);
        let (rules, is_whites_turn) = (game.rules(), game.position().turn() == Side::White);
        if is_bare {
            let has_place = token.line_breaks() > 0 || turns % 2 == 0;
            if self.number.is_some() || !has_place || (turns > 0 && !self.is_numbered()) {
                return Err(self.not_a_move(&token));
            }
            self.has_bare_numbers |= !self.is_numbered();
        }
        if self.number.is_some() && value.is_some() {
            return Err(self.missing());
        }
        if is_blacks && is_whites_turn {
            if self.has_moves || self.has_position {
                return Err(self.missing());
            }
            self.start_at(Game::new(rules, Position::start(rules).passed()));
        }

        let repeated = self.number.as_ref().and_then(|(number, _)| match number.kind {
            Kind::Number { value, .. } => value,
            _ => None,
        });
        if let Some(value) = value.or(repeated) {
            let fits = |numbering: &Numbering| self.has_position || numbering.first() == Some(1);
            let Some(numbering) = self.numbering.with(value, is_blacks, turns).filter(fits) else {
                let due = self.record.move_number(turns);
                return Err(match value {
                    _ if turns == 0 && !self.is_numbered() => RecordFault::LateStart(value),
                    _ if value == due + 1 => self.missing(),
                    found => RecordFault::Misnumbered { found, due },
                });
            };
            if !self.is_numbered() {
                self.record.first_number = numbering.first().unwrap_or(1);
            }
            self.numbering = numbering;
        }
        self.number.get_or_insert((token, Some(self.text.len())));
        Ok(())
    }

    fn close_unclosed(&mut self) {
        if self.depth > 0 {
            self.abandon_bracket(RecordFault::Unclosed);
        }
    }

    fn abandon_bracket(&mut self, fault: RecordFault) {
        let tokens = std::mem::take(&mut self.bracket);
        let (error, text) = (RecordError { line: tokens[0].line, fault }, self.text.len());
        let text = text.saturating_sub(text_of(&tokens).len());
        self.stop.get_or_insert((error, text));
        self.depth = 0;
    }

    fn close_bracket(&mut self) {
        self.depth = 0;
        let inside = std::mem::take(&mut self.bracket).split_off(1);
        if self.stop.is_none() {
            let note = match line::is_variation(&inside, self.naming) {
                true => Note::Variation(Box::new(self.variation(&inside))),
                false => Note::Comment(text_of(&inside)),
            };
            let _ = self.note(note);
        }
    }

    /// A variation replaces the last move, unless its number says that it goes on from there.
    fn variation(&self, tokens: &[Token]) -> Record {
        let goes_on = tokens.iter().find(|token| !matches!(token.kind, Kind::Comment(_))).is_some_and(|first| {
            matches!(first.kind, Kind::Number { value: Some(value), is_blacks, .. } if self.expects(value, is_blacks))
        });
        let turns = if goes_on {
            self.turns()
        } else {
            self.record.game.turns_begun().len().saturating_sub(1)
        };
        let mut variation = Movetext::new(self.record.branch(turns).game, self.numbers);
        (variation.is_main_line, variation.has_position, variation.naming) =
            (false, true, self.naming);
        variation.numbering = self.numbering.after(turns);
        variation.record.first_number = self.record.move_number(turns);
        line::words_as_comments(tokens).into_iter().for_each(|token| variation.read(token));
        variation.finish()
    }
}
