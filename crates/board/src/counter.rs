//! The limit on plies without a capture.

use std::fmt;

use crate::{Material, Move, Plies, Position, Rules};

/// The fewest plies that must be left under the limit for a win or a loss to hold, when the winner
/// hurries to the next capture or placement and the loser delays it.
///
/// Unlike a distance to the end, its parity does not tell who wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ToCapture(pub u16);

impl fmt::Display for ToCapture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Plies(self.0).fmt(f)
    }
}

/// A position with its *counter*: the plies since the last capture or placement. Under rules with
/// no limit, the counter stays at 0. It prints as Sanmill FEN.
///
/// ```
/// use morris_board::{CountedPosition, Rules};
///
/// let rules = Rules::default().with_limit(40, None)?;
/// let fen = "@*******/********/OO@O**@* b m s 3 0 3 0 0 0 -1 -1 -1 -1 0 39 1 ids:nodes";
/// let last = CountedPosition::parse(fen, rules)?;
/// assert_eq!(last.plies_left(rules), Some(1));
/// assert!(last.after(rules, "d5-a7".parse()?).is_out_of_plies(rules));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CountedPosition {
    /// The stones and the side to move.
    pub position: Position,
    /// The plies since the last capture or placement.
    pub counter: u16,
}

impl From<Position> for CountedPosition {
    fn from(position: Position) -> CountedPosition {
        CountedPosition { position, counter: 0 }
    }
}

impl CountedPosition {
    /// [`Position::after`], with the counter moved on.
    #[inline]
    pub fn after(&self, rules: Rules, turn: Move) -> CountedPosition {
        let counts = rules.draw_after().is_some() && !turn.restarts_counter();
        let counter = if counts { self.counter.saturating_add(1) } else { 0 };
        CountedPosition { position: self.position.after(turn), counter }
    }

    /// How many more plies may be played without a capture, if there is a limit.
    #[inline]
    pub fn plies_left(&self, rules: Rules) -> Option<u16> {
        let counter = if self.position.pending_takes() > 0 { 0 } else { self.counter };
        rules.limit(self.position.material()).map(|limit| u16::from(limit).saturating_sub(counter))
    }

    /// Whether the limit has drawn the game. A blockade on its last ply comes too late.
    #[inline]
    pub fn is_out_of_plies(&self, rules: Rules) -> bool {
        let material = self.position.material();
        self.plies_left(rules) == Some(0) && !material.is_lost() && !material.swapped().is_lost()
    }
}

impl Move {
    /// Whether the move places or takes a stone.
    pub fn restarts_counter(self) -> bool {
        self.from().is_none() || self.takes().next().is_some()
    }
}

impl Rules {
    /// The plies without a capture that draw a game with these stones.
    #[inline]
    pub fn limit(self, material: Material) -> Option<u8> {
        let has_three = material.mover == 3 || material.opponent == 3;
        self.draw_after_three().filter(|_| has_three).or(self.draw_after())
    }

    /// Whether a table's positions can differ in their [`ToCapture`]. In any other under a limit,
    /// every move places a stone.
    pub const fn counts_plies_in(self, material: Material) -> bool {
        self.draw_after().is_some() && material.may_move(self) && !material.fills_board()
    }
}
