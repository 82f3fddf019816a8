use crate::{Material, Move, Point, Rules, Side, Stones};

/// The stones on the board and in hand, the side to move, any capture that it still owes, and the
/// *counter*: the plies since the last capture or placement.
///
/// No point holds two stones, and no side has more than twelve. The counter runs only under rules
/// with a limit. A position prints as Sanmill FEN, and [parses](Position::parse) from several forms.
///
/// ```
/// use morris_board::{Outcome, Position, Rules};
///
/// let rules = Rules::default().with_limit(40, None)?;
/// let position: Position = "@*******/********/OO@O**@* b m s 3 0 3 0 0 39 1".parse()?;
/// assert_eq!(position.plies_left(rules), Some(1));
/// assert_eq!(position.after(rules, "d5-a7".parse()?).ending(rules), Some(Outcome::Draw));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub(crate) mover: Stones,
    pub(crate) opponent: Stones,
    pub(crate) mover_hand: u8,
    pub(crate) opponent_hand: u8,
    pub(crate) side: Side,
    pub(crate) pending_takes: u8,
    pub(crate) counter: u16,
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
        let position = Position {
            mover,
            opponent,
            mover_hand,
            opponent_hand,
            side,
            pending_takes: 0,
            counter: 0,
        };
        (fits(white) && fits(black) && (mover & opponent).is_empty()).then_some(position)
    }

    /// A position of a table. Black is to move only when White has placed more stones.
    #[inline]
    pub(crate) fn of(material: Material, mover: Stones, opponent: Stones) -> Position {
        let Material { mover_hand, opponent_hand, .. } = material;
        let side = if mover_hand > opponent_hand { Side::Black } else { Side::White };
        Position { mover, opponent, mover_hand, opponent_hand, side, pending_takes: 0, counter: 0 }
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

    /// The points with a stone.
    #[inline]
    pub fn occupied(&self) -> Stones {
        self.mover | self.opponent
    }

    /// The points of the rules' board without a stone.
    #[inline]
    pub fn empty(&self, rules: Rules) -> Stones {
        rules.points() - self.occupied()
    }

    /// The side whose stone is on `point`.
    pub fn at(&self, point: Point) -> Option<Side> {
        Side::BOTH.into_iter().find(|&side| self.stones(side).contains(point))
    }

    /// How many stones the side to move must take for the mill that it has just closed.
    pub const fn pending_takes(&self) -> u8 {
        self.pending_takes
    }

    /// The plies since the last capture or placement.
    pub const fn counter(&self) -> u16 {
        self.counter
    }

    /// The same position with another counter. While a capture is pending, the counter stays 0.
    #[inline]
    pub const fn with_counter(&self, counter: u16) -> Position {
        Position { counter: if self.pending_takes > 0 { 0 } else { counter }, ..*self }
    }

    /// How many more plies may be played without a capture, if there is a limit.
    #[inline]
    pub fn plies_left(&self, rules: Rules) -> Option<u16> {
        self.material().limit(rules).map(|limit| u16::from(limit).saturating_sub(self.counter))
    }

    /// Whether the limit has drawn the game. A blockade on its last ply comes too late.
    #[inline]
    pub fn is_out_of_plies(&self, rules: Rules) -> bool {
        self.counter > 0
            && self.plies_left(rules) == Some(0)
            && !self.material().is_lost()
            && !self.material().swapped().is_lost()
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
    pub fn after(&self, rules: Rules, turn: Move) -> Position {
        let mut next = self.with_stone_moved(turn);
        next.counter = self.counter_after(rules, turn);
        next.opponent = turn.takes().fold(next.opponent, Stones::without);
        next.passed()
    }

    #[inline]
    pub(crate) fn counter_after(&self, rules: Rules, turn: Move) -> u16 {
        let runs = rules.has_limit() && !turn.restarts_counter();
        if runs { self.counter.saturating_add(1) } else { 0 }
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
            counter: self.counter,
        }
    }

    /// Whether each side has taken enough stones to explain its mills, as Gasser's filter asks.
    pub fn has_captures_for_its_mills(&self, rules: Rules) -> bool {
        Side::BOTH.into_iter().all(|side| {
            let other = side.other();
            let taken = rules.stones().saturating_sub(self.stones(other).len() + self.hand(other));
            rules.captures_implied(rules.in_mills(self.stones(side))) <= usize::from(taken)
        })
    }
}
