use crate::{IllegalMove, Move, Outcome, Position, Rules, Side};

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
}

impl std::fmt::Display for Ending {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Ending::Won(side) => write!(f, "{side} wins"),
            Ending::Repetition => f.write_str("Draw by threefold repetition"),
            Ending::FullBoard => f.write_str("Draw: the board is full"),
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
}

impl Game {
    /// A game that starts at `position`.
    pub fn new(rules: Rules, position: Position) -> Game {
        Game { rules, history: Vec::new(), position }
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
        Game::new(self.rules, self.history.get(turns).map_or(self.position, |turn| turn.0))
    }

    /// The last turn, if it still lacks a capture.
    pub fn begun_turn(&self) -> Option<Move> {
        self.history.last().filter(|_| self.position.pending_takes() > 0).map(|last| last.1)
    }

    /// How the game has ended, if it has.
    pub fn ending(&self) -> Option<Ending> {
        let earlier = self.history.iter().filter(|(position, _)| *position == self.position);
        match self.position.ending(self.rules) {
            Some(Outcome::Win) => Some(Ending::Won(self.position.turn())),
            Some(Outcome::Loss) => Some(Ending::Won(self.position.turn().other())),
            Some(Outcome::Draw) => Some(Ending::FullBoard),
            None => (earlier.count() >= 2).then_some(Ending::Repetition),
        }
    }
}
