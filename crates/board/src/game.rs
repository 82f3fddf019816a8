use crate::{CountedPosition, IllegalMove, Move, Outcome, Plies, Position, Rules, Side};

/// How a played game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// The other side has fewer than three stones, or no move.
    Won(Side),
    /// A position has occurred for the third time: a draw.
    Repetition,
    /// Every point is occupied: a draw.
    FullBoard,
    /// The rules' limit on plies without a capture has run out: a draw.
    OutOfPlies(u8),
}

impl std::fmt::Display for Ending {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Ending::Won(side) => write!(f, "{side} wins"),
            Ending::Repetition => f.write_str("Draw by threefold repetition"),
            Ending::FullBoard => f.write_str("Draw: the board is full"),
            Ending::OutOfPlies(limit) => {
                write!(f, "Draw: {} without a capture", Plies((*limit).into()))
            }
        }
    }
}

/// A game in progress: a starting position and the legal moves made since.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    rules: Rules,
    /// Each turn, and the position before it. The last may still lack a capture.
    history: Vec<(Position, Move)>,
    position: Position,
    /// The counter at the start.
    first_counter: u16,
}

impl Game {
    /// A game that starts at `position`.
    pub fn new(rules: Rules, position: Position) -> Game {
        Game::counted(rules, position.into())
    }

    /// A game that starts with its counter already running.
    pub fn counted(rules: Rules, start: CountedPosition) -> Game {
        Game { rules, history: Vec::new(), position: start.position, first_counter: start.counter }
    }

    /// The position after so many turns, or after all if there are fewer, with its counter.
    pub fn counted_after(&self, turns: usize) -> CountedPosition {
        let position = self.history.get(turns).map_or(self.position, |turn| turn.0);
        let counts = self.rules.draw_after().is_some() && position.pending_takes() == 0;
        CountedPosition {
            position,
            counter: if counts { self.quiet_plies_after(turns) } else { 0 },
        }
    }

    /// The position now, with its counter.
    pub fn counted_position(&self) -> CountedPosition {
        self.counted_after(usize::MAX)
    }

    /// The plies since the last capture or placement, whether or not the rules limit them.
    pub fn quiet_plies(&self) -> u16 {
        if self.position.pending_takes() > 0 { 0 } else { self.quiet_plies_after(usize::MAX) }
    }

    fn quiet_plies_after(&self, turns: usize) -> u16 {
        let played = &self.history[..turns.min(self.history.len())];
        let quiet = played.iter().rev().take_while(|(_, turn)| !turn.restarts_counter()).count();
        let earlier = if quiet == played.len() { self.first_counter } else { 0 };
        earlier.saturating_add(quiet.try_into().unwrap_or(u16::MAX))
    }

    /// The limit, if it has run out.
    fn spent_limit(&self) -> Option<u8> {
        let limit = self.rules.limit(self.position.material());
        limit.filter(|_| self.counted_position().is_out_of_plies(self.rules))
    }

    /// The rules of the game.
    pub const fn rules(&self) -> Rules {
        self.rules
    }

    /// The position that the game started at.
    pub fn start(&self) -> Position {
        self.history.first().map_or(self.position, |first| first.0)
    }

    /// The position now.
    pub const fn position(&self) -> Position {
        self.position
    }

    /// Plays a turn or a part of one. A capture on its own joins the move that closed the mill.
    ///
    /// Play may go on after a repetition, since not every site enforces that rule.
    ///
    /// # Errors
    /// The first rule that the move breaks. The game is then as it was.
    pub fn play(&mut self, turn: Move) -> Result<(), IllegalMove> {
        if let Some(limit) = self.spent_limit() {
            return Err(IllegalMove::OutOfPlies(limit));
        }
        let next = self.position.play(self.rules, turn)?;
        match self.history.last_mut().filter(|_| turn.to().is_none()) {
            Some((_, begun)) => {
                *begun = turn.takes().try_fold(*begun, Move::and_take).unwrap_or(*begun)
            }
            None => self.history.push((self.position, turn)),
        }
        self.position = next;
        Ok(())
    }

    /// Takes back the last turn, whole or begun, and returns it.
    pub fn undo(&mut self) -> Option<Move> {
        let (before, turn) = self.history.pop()?;
        self.position = before;
        Some(turn)
    }

    /// Each whole turn, with the position before it.
    pub fn turns(&self) -> impl ExactSizeIterator<Item = (Position, Move)> {
        let whole = self.history.len() - usize::from(self.begun_turn().is_some());
        self.history[..whole].iter().copied()
    }

    /// Each turn, with the position before it, and the last even if it still lacks a capture.
    pub fn turns_begun(&self) -> impl ExactSizeIterator<Item = (Position, Move)> {
        self.history.iter().copied()
    }

    /// A new game from the position after so many turns, or after all if there are fewer.
    pub(crate) fn branch(&self, turns: usize) -> Game {
        Game::counted(self.rules, self.counted_after(turns))
    }

    /// The last turn, if it still lacks a capture.
    pub fn begun_turn(&self) -> Option<Move> {
        self.history.last().filter(|_| self.position.pending_takes() > 0).map(|last| last.1)
    }

    /// How often a position has occurred before the present one. The third time is a draw.
    pub fn occurrences(&self, position: &Position) -> usize {
        self.history.iter().filter(|(earlier, _)| earlier == position).count()
    }

    /// How the game has ended, if it has.
    pub fn ending(&self) -> Option<Ending> {
        if let Some(limit) = self.spent_limit() {
            return Some(Ending::OutOfPlies(limit));
        }
        match self.position.ending(self.rules) {
            Some(Outcome::Win) => Some(Ending::Won(self.position.turn())),
            Some(Outcome::Loss) => Some(Ending::Won(self.position.turn().other())),
            Some(Outcome::Draw) => Some(Ending::FullBoard),
            None => (self.occurrences(&self.position) >= 2).then_some(Ending::Repetition),
        }
    }
}
