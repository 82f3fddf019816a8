use crate::{IllegalMove, Move, Outcome, Plies, Position, Rules, Side};

/// How a played game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// The other side has fewer than three stones, or the rules give a blockade or a full board so.
    Won(Side),
    /// A position has occurred for the third time: a draw.
    Repetition,
    /// Every point is occupied: a draw.
    FullBoard,
    /// The side to move has no move, under rules that make that a draw.
    Blocked(Side),
    /// The rules' limit on plies without a capture has run out: a draw.
    OutOfPlies(u8),
}

impl Ending {
    /// The result as PGN writes it.
    pub const fn result(self) -> &'static str {
        match self {
            Ending::Won(Side::White) => "1-0",
            Ending::Won(Side::Black) => "0-1",
            _ => "1/2-1/2",
        }
    }
}

impl std::fmt::Display for Ending {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Ending::Won(side) => write!(f, "{side} wins"),
            Ending::Repetition => f.write_str("Draw by threefold repetition"),
            Ending::FullBoard => f.write_str("Draw: the board is full"),
            Ending::Blocked(side) => write!(f, "Draw: {side} is blocked, with no legal move"),
            Ending::OutOfPlies(limit) => {
                write!(f, "Draw: {} without a capture", Plies((*limit).into()))
            }
        }
    }
}

/// Which occurrences of a position count towards the three that draw a game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Repetition {
    /// All of them.
    #[default]
    Threefold,
    /// Those that a slide or a flight has led to, as Sanmill counts. That leaves out the start, and
    /// the position after a placement or a capture.
    AfterQuietMoves,
    /// None.
    Ignored,
}

/// A position that a game has reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Stage {
    position: Position,
    /// The plies since the last capture or placement, whether or not the rules limit them.
    quiet_plies: u16,
    /// How often the position has counted, this time included.
    occurrences: u8,
    /// Whether it or an earlier one is a third occurrence.
    has_repeated: bool,
}

/// A move, and what it was played from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Turn {
    before: Stage,
    played: Move,
}

/// A game in progress: a starting position and the legal moves made since.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    rules: Rules,
    repetition: Repetition,
    /// The last may still lack a capture.
    history: Vec<Turn>,
    now: Stage,
}

impl Game {
    /// A game that starts at `position`.
    pub fn new(rules: Rules, position: Position) -> Game {
        let now = Stage {
            position,
            quiet_plies: position.counter(),
            occurrences: 1,
            has_repeated: false,
        };
        Game { rules, repetition: Repetition::Threefold, history: Vec::new(), now }
    }

    /// The same game with another way of counting repetitions.
    pub fn with_repetition(&self, repetition: Repetition) -> Game {
        let mut game = Game { repetition, ..Game::new(self.rules, self.start()) };
        game.now.occurrences = (repetition == Repetition::Threefold).into();
        for (turns, turn) in self.history.iter().enumerate() {
            game.advance(turn.played, self.position_after(turns + 1));
        }
        game
    }

    /// The same game under other rules from here on, and with another counter.
    pub fn continued(mut self, rules: Rules, counter: u16) -> Game {
        self.rules = rules;
        self.now.position = self.now.position.with_counter(counter);
        self
    }

    /// The rules of the game.
    pub const fn rules(&self) -> Rules {
        self.rules
    }

    /// The position that the game started at.
    pub fn start(&self) -> Position {
        self.position_after(0)
    }

    /// The position now.
    pub const fn position(&self) -> Position {
        self.now.position
    }

    /// The position after so many turns, or after all if there are fewer.
    pub fn position_after(&self, turns: usize) -> Position {
        self.history.get(turns).map_or(self.now, |turn| turn.before).position
    }

    /// The game as it stood after so many turns.
    pub fn until(&self, turns: usize) -> Game {
        let now = self.history.get(turns).map_or(self.now, |turn| turn.before);
        Game { history: self.history[..turns.min(self.history.len())].to_vec(), now, ..*self }
    }

    /// The plies since the last capture or placement, whether or not the rules limit them.
    pub const fn quiet_plies(&self) -> u16 {
        self.now.quiet_plies
    }

    /// Plays a turn or a part of one. A capture on its own joins the move that closed the mill.
    ///
    /// Play may go on after a repetition, since not every site enforces that rule. No later one then
    /// ends the game.
    ///
    /// # Errors
    /// The first rule that the move breaks. The game is then as it was.
    pub fn play(&mut self, turn: Move) -> Result<(), IllegalMove> {
        let next = self.position().play(self.rules, turn)?;
        let begun = if turn.to().is_none() { self.undo() } else { None };
        let whole = begun.and_then(|begun| turn.takes().try_fold(begun, Move::and_take));
        self.advance(whole.unwrap_or(turn), next);
        Ok(())
    }

    /// Plays one of the position's own [moves](Position::moves) unchecked, as a search does. It is
    /// a turn by itself, so [`Game::undo`] takes back just that.
    pub fn push(&mut self, turn: Move) {
        self.advance(turn, self.position().after(self.rules, turn));
    }

    fn advance(&mut self, turn: Move, position: Position) {
        let is_quiet = !turn.restarts_counter() && position.pending_takes() == 0;
        let occurrences = match self.repetition {
            Repetition::Ignored => 0,
            _ if is_quiet => self.occurrences(&position).saturating_add(1),
            repetition => (repetition == Repetition::Threefold).into(),
        };
        let quiet_plies = if is_quiet { self.now.quiet_plies.saturating_add(1) } else { 0 };
        let has_repeated = self.now.has_repeated || occurrences >= 3;
        self.history.push(Turn { before: self.now, played: turn });
        self.now = Stage { position, quiet_plies, occurrences, has_repeated };
    }

    /// Takes back the last turn, whole or begun, and returns it.
    pub fn undo(&mut self) -> Option<Move> {
        let last = self.history.pop()?;
        self.now = last.before;
        Some(last.played)
    }

    /// Each whole turn, with the position before it.
    pub fn turns(&self) -> impl ExactSizeIterator<Item = (Position, Move)> {
        self.turns_begun().take(self.history.len() - usize::from(self.begun_turn().is_some()))
    }

    /// Each turn, with the position before it, and the last even if it still lacks a capture.
    pub fn turns_begun(&self) -> impl ExactSizeIterator<Item = (Position, Move)> {
        self.history.iter().map(|turn| (turn.before.position, turn.played))
    }

    /// The last turn, if it still lacks a capture.
    pub fn begun_turn(&self) -> Option<Move> {
        self.history.last().filter(|_| self.position().pending_takes() > 0).map(|last| last.played)
    }

    /// The number that PGN gives the turn after `turns` others.
    pub fn move_number(&self, turns: usize) -> usize {
        (turns + usize::from(self.start().turn() == Side::Black)) / 2 + 1
    }

    /// The positions that can still come again, the latest first.
    fn recent(&self) -> impl Iterator<Item = &Stage> {
        let earlier = self.history.iter().rev().map(|turn| &turn.before);
        [&self.now].into_iter().chain(earlier.take(self.now.quiet_plies.into()))
    }

    /// How often a position has counted since the last capture or placement, whatever its counter.
    pub fn occurrences(&self, position: &Position) -> u8 {
        let is_it =
            |stage: &&Stage| stage.position == position.with_counter(stage.position.counter());
        self.recent().find(is_it).map_or(0, |stage| stage.occurrences)
    }

    /// The positions that would draw the game if they came again, each with its counter at 0. There
    /// are none in a game that has gone on after a third occurrence: its players do not heed the rule.
    pub fn spent(&self) -> impl Iterator<Item = Position> {
        let is_spent = |stage: &&Stage| stage.occurrences == 2 && !self.now.has_repeated;
        self.recent().filter(is_spent).map(|stage| stage.position.with_counter(0))
    }

    /// How the game has ended, if it has.
    pub fn ending(&self) -> Option<Ending> {
        let position = self.position();
        let rules = self.rules;
        match position.ending(rules) {
            Some(Outcome::Win) => Some(Ending::Won(position.turn())),
            Some(Outcome::Loss) => Some(Ending::Won(position.turn().other())),
            Some(Outcome::Draw) if position.is_out_of_plies(rules) => {
                position.material().limit(rules).map(Ending::OutOfPlies)
            }
            Some(Outcome::Draw) if position.material().fills_board(rules) => {
                Some(Ending::FullBoard)
            }
            Some(Outcome::Draw) => Some(Ending::Blocked(position.turn())),
            None => {
                let had_repeated = self.history.last().is_some_and(|last| last.before.has_repeated);
                (self.now.has_repeated && !had_repeated).then_some(Ending::Repetition)
            }
        }
    }
}
