use std::fmt;

use crate::{Material, Move, Point, Rules, Stones, Symmetry};

/// One of the two players. White moves first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    /// The first player.
    White,
    /// The second player.
    Black,
}

impl Side {
    /// The other player.
    pub const fn other(self) -> Side {
        match self {
            Side::White => Side::Black,
            Side::Black => Side::White,
        }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Side::White => "White",
            Side::Black => "Black",
        })
    }
}

/// The stones on the board and in hand, the side to move, and any capture that it still owes.
///
/// A position prints as Sanmill FEN, and parses from that, from MFEN and from Malom's clipboard
/// text. No point holds two stones, and no side has more than twelve.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub(crate) mover: Stones,
    pub(crate) opponent: Stones,
    pub(crate) mover_hand: u8,
    pub(crate) opponent_hand: u8,
    pub(crate) side: Side,
    pub(crate) pending_takes: u8,
}

impl Position {
    /// The empty board, with White to place.
    pub fn start(rules: Rules) -> Position {
        Position::of(Material::start(rules), Stones::NONE, Stones::NONE).with_mover(Side::White)
    }

    /// The position with each side's stones on the board and in hand, unless two stones share a
    /// point or a side has more than twelve.
    pub fn new(white: (Stones, u8), black: (Stones, u8), side: Side) -> Option<Position> {
        let fits =
            |(stones, hand): (Stones, u8)| stones.len().saturating_add(hand) <= Rules::MAX_STONES;
        let ((mover, mover_hand), (opponent, opponent_hand)) = match side {
            Side::White => (white, black),
            Side::Black => (black, white),
        };
        let position =
            Position { mover, opponent, mover_hand, opponent_hand, side, pending_takes: 0 };
        (fits(white) && fits(black) && (mover & opponent).is_empty()).then_some(position)
    }

    /// A position of a table. Black is to move only when White has placed more stones.
    pub(crate) fn of(material: Material, mover: Stones, opponent: Stones) -> Position {
        let Material { mover_hand, opponent_hand, .. } = material;
        let side = if mover_hand > opponent_hand { Side::Black } else { Side::White };
        Position { mover, opponent, mover_hand, opponent_hand, side, pending_takes: 0 }
    }

    /// The side to move.
    pub const fn turn(&self) -> Side {
        self.side
    }

    /// A side's stones on the board.
    pub fn stones(&self, side: Side) -> Stones {
        if side == self.side { self.mover } else { self.opponent }
    }

    /// How many stones a side has yet to place.
    pub fn hand(&self, side: Side) -> u8 {
        if side == self.side { self.mover_hand } else { self.opponent_hand }
    }

    /// The points without a stone.
    pub fn empty(&self) -> Stones {
        !(self.mover | self.opponent)
    }

    /// The side whose stone is on `point`.
    pub fn at(&self, point: Point) -> Option<Side> {
        [Side::White, Side::Black].into_iter().find(|&side| self.stones(side).contains(point))
    }

    /// How many stones the side to move must take for the mill that it has just closed.
    pub const fn pending_takes(&self) -> u8 {
        self.pending_takes
    }

    /// How many stones each side has.
    pub const fn material(&self) -> Material {
        Material {
            mover: self.mover.len(),
            opponent: self.opponent.len(),
            mover_hand: self.mover_hand,
            opponent_hand: self.opponent_hand,
        }
    }

    /// The position after a whole turn that [`Position::for_each_move`] gave. For a move from
    /// anywhere else, use [`Position::play`], which checks it.
    #[inline]
    pub fn after(&self, turn: Move) -> Position {
        let mut next = self.with_stone_moved(turn);
        next.opponent = turn.takes().fold(next.opponent, Stones::without);
        next.passed()
    }

    /// The position with the stone placed or moved, before any capture and with the same mover.
    #[inline]
    pub(crate) fn with_stone_moved(mut self, turn: Move) -> Position {
        if let Some(to) = turn.to() {
            match turn.from() {
                Some(from) => self.mover = self.mover.without(from),
                None => self.mover_hand = self.mover_hand.saturating_sub(1),
            }
            self.mover = self.mover.with(to);
        }
        self
    }

    /// The same position with the colours exchanged, if need be, so that `side` is to move.
    pub const fn with_mover(&self, side: Side) -> Position {
        Position { side, ..*self }
    }

    /// The same stones with the other side to move.
    #[inline]
    pub fn passed(&self) -> Position {
        Position {
            mover: self.opponent,
            opponent: self.mover,
            mover_hand: self.opponent_hand,
            opponent_hand: self.mover_hand,
            side: self.side.other(),
            pending_takes: 0,
        }
    }

    /// The position seen through one of the board's symmetries.
    pub fn transformed(&self, symmetry: Symmetry) -> Position {
        let (mover, opponent) = (symmetry.stones(self.mover), symmetry.stones(self.opponent));
        Position { mover, opponent, ..*self }
    }

    /// The one position that stands for all 16 images of this one: the same for any two positions
    /// of a symmetry class, and different for any others.
    ///
    /// ```
    /// use morris_board::{Position, Rules};
    ///
    /// let rules = Rules::default();
    /// let start = Position::start(rules);
    /// let mut openings = Vec::from_iter(start.moves(rules).into_iter().map(|turn| start.after(turn).canonical()));
    /// openings.sort();
    /// openings.dedup();
    /// assert_eq!(openings.len(), 4);
    /// ```
    pub fn canonical(&self) -> Position {
        Symmetry::all().map(|symmetry| self.transformed(symmetry)).fold(*self, Position::min)
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
