//! Checks a move that came from outside, and says what is wrong with it.

use crate::{Move, Point, Position, Rules, Side};

/// Why a move cannot be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalMove {
    /// The game has ended.
    #[error("the game is over")]
    GameOver,
    /// A mill has been closed, and the move is not its capture.
    #[error("{0} has closed a mill and must take a stone first")]
    MustTake(Side),
    /// In a game's text, a move closes a mill and the next follows with no capture between them.
    #[error("it closes a mill, but lacks its capture")]
    LacksCapture,
    /// A placement with an empty hand.
    #[error("{0} has no stone left to place")]
    EmptyHand(Side),
    /// A slide before the last stone is placed.
    #[error("{0} must place every stone before moving one")]
    MustPlace(Side),
    /// The side has no stone on the point.
    #[error("{0} has no stone on {1}")]
    NoStone(Side, Point),
    /// A slide of a stone of the side that is not to move.
    #[error("the stone on {1} is {0}'s: a move is missing, or {0} slides first")]
    OthersStone(Side, Point),
    /// A point of the middle ring, on a board of two.
    #[error("a board of two rings has no point {0}")]
    OffBoard(Point),
    /// The stone would land on another.
    #[error("{0} is occupied")]
    Occupied(Point),
    /// A flight by a side that can only slide.
    #[error("{0} and {1} are not adjacent")]
    NotAdjacent(Point, Point),
    /// A capture that no mill has earned.
    #[error("no mill allows {0} to be taken")]
    NoMill(Point),
    /// A capture of a stone that its mill protects.
    #[error("the stone on {0} is protected by its mill")]
    Protected(Point),
    /// The limit on plies without a capture has ended the game.
    #[error("the game was drawn before it, by {} without a capture", crate::Plies((*.0).into()))]
    OutOfPlies(u8),
}

impl Position {
    /// The position after a move, if it is legal. A move may stop short of its captures, which
    /// are then [pending](Position::pending_takes) with the same side to move.
    ///
    /// # Errors
    /// The first rule that the move breaks.
    pub fn play(&self, rules: Rules, turn: Move) -> Result<Position, IllegalMove> {
        if let Some(limit) = self.material().limit(rules).filter(|_| self.is_out_of_plies(rules)) {
            return Err(IllegalMove::OutOfPlies(limit));
        } else if self.ending(rules).is_some() {
            return Err(IllegalMove::GameOver);
        }
        let mut next = self.with_counter(self.counter_after(rules, turn));
        if let Some(to) = turn.to() {
            self.check_motion(rules, turn.from(), to)?;
            next = next.with_stone_moved(turn);
            next.pending_takes = rules.mills_through(to, next.mover).min(rules.most_takes());
        }
        for point in turn.takes() {
            next.check_capture(rules, point)?;
            next.opponent = next.opponent.without(point);
            next.pending_takes -= 1;
        }
        let owes = next.pending_takes > 0 && !next.takeable(rules).is_empty();
        Ok(if owes { next.with_counter(0) } else { next.passed() })
    }

    /// The steps that one of the position's moves may start with: its placement, slide or flight,
    /// or else its captures, of which either may be the first.
    pub fn first_steps(&self, rules: Rules, turn: Move) -> impl Iterator<Item = Move> {
        turn.steps().filter(move |&step| self.play(rules, step).is_ok())
    }

    fn check_motion(
        &self,
        rules: Rules,
        from: Option<Point>,
        to: Point,
    ) -> Result<(), IllegalMove> {
        let side = self.side;
        match from {
            _ if self.pending_takes > 0 => Err(IllegalMove::MustTake(side)),
            None if self.mover_hand == 0 => Err(IllegalMove::EmptyHand(side)),
            Some(from) if self.opponent.contains(from) => {
                Err(IllegalMove::OthersStone(side.other(), from))
            }
            Some(from) if !self.mover.contains(from) => Err(IllegalMove::NoStone(side, from)),
            Some(_) if !self.material().may_move(rules) => Err(IllegalMove::MustPlace(side)),
            _ if !rules.points().contains(to) => Err(IllegalMove::OffBoard(to)),
            _ if self.occupied().contains(to) => Err(IllegalMove::Occupied(to)),
            Some(from) if !self.reach(rules, from).contains(to) => {
                Err(IllegalMove::NotAdjacent(from, to))
            }
            _ => Ok(()),
        }
    }

    fn check_capture(&self, rules: Rules, point: Point) -> Result<(), IllegalMove> {
        if self.pending_takes == 0 {
            Err(IllegalMove::NoMill(point))
        } else if self.passed().material().is_lost() {
            Err(IllegalMove::GameOver)
        } else if !self.opponent.contains(point) {
            Err(IllegalMove::NoStone(self.side.other(), point))
        } else if !self.takeable(rules).contains(point) {
            Err(IllegalMove::Protected(point))
        } else {
            Ok(())
        }
    }
}
