//! The rules as plain data: independent switches, and the names that some of their settings have.

use std::fmt;
use std::str::FromStr;

use crate::Outcome;

/// A set of rules that cannot be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RulesError {
    /// Too few or too many stones.
    #[error("a side has from 3 to 12 stones, not {0}")]
    Stones(u8),
    /// A word that names no choice of a rule.
    #[error("expected one of: {}", .0.join(", "))]
    UnknownChoice(&'static [&'static str]),
    /// A limit on plies without a capture that is 0, or too high.
    #[error("a limit is from 1 to 255 plies, not {0}")]
    Limit(u32),
    /// A limit for three stones that could never apply.
    #[error("the limit with three stones, {0}, needs a general limit that is at least as high")]
    LimitWithThree(u8),
    /// No such board.
    #[error("a board has 2 or 3 rings, not {0}")]
    Rings(u8),
    /// More stones than points, which only two rings can have.
    #[error("{0} and {1} stones do not fit on the 16 points of two rings")]
    Crowded(u8, u8),
    /// Diagonals on two rings.
    #[error("diagonals need three rings, since a line has three points")]
    Diagonals,
    /// Flying that starts too early or too late.
    #[error("a side flies at 3 or 4 stones, not at {0}")]
    FlyAt(u8),
}

/// Declares a rule's choices together with their names on the command line.
macro_rules! choices {
    ($(#[$doc:meta])* $rule:ident { $($(#[$about:meta])* $choice:ident = $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $rule { $($(#[$about])* $choice,)* }

        impl $rule {
            /// Every choice. Table files store an index into this list, so it only grows.
            pub const ALL: &[$rule] = &[$($rule::$choice),*];
            /// The name of each choice.
            pub const NAMES: &[&str] = &[$($name),*];
        }

        impl fmt::Display for $rule {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str($rule::NAMES[*self as usize])
            }
        }

        impl FromStr for $rule {
            type Err = RulesError;
            fn from_str(name: &str) -> Result<$rule, RulesError> {
                match name {
                    $($name => Ok($rule::$choice),)*
                    _ => Err(RulesError::UnknownChoice($rule::NAMES)),
                }
            }
        }
    };
}

choices! {
    /// A name for a setting of the [`Switches`].
    Variant {
        /// Nine Men's Morris: place every stone, then move.
        Nine = "nine",
        /// Lasker Morris: ten stones, and each turn either places or moves.
        Lasker = "lasker",
        /// Morabaraba under Gévay and Danner's rules: twelve stones, and the diagonals are lines.
        Morabaraba = "morabaraba",
        /// Twelve Men's Morris as Sanmill plays it: Morabaraba, but the first player loses a full board.
        Twelve = "twelve",
        /// Six Men's Morris: two rings, and no flying.
        Six = "six",
        /// Five Men's Morris: the same with five stones.
        Five = "five",
    }
}

choices! {
    /// When a stone that stands in a mill can be taken.
    TakeFromMill {
        /// Only when all its side's stones on the board are in mills.
        WhenForced = "when-forced",
        /// At any time.
        Always = "always",
        /// Never: a mill with nothing to take is an ordinary move.
        Never = "never",
    }
}

choices! {
    /// How many stones a move takes when it closes more than one mill.
    DoubleMill {
        /// One.
        One = "one",
        /// Two, the second chosen after the first is gone.
        Two = "two",
    }
}

choices! {
    /// The result for a side that has three stones or more, and no move.
    Blocked {
        /// It loses.
        Loses = "loses",
        /// The game is a draw.
        Draws = "draws",
    }
}

choices! {
    /// The result for the side to move when every point is occupied.
    FullBoard {
        /// The game is a draw.
        Draws = "draws",
        /// It loses.
        Loses = "loses",
        /// It wins.
        Wins = "wins",
    }
}

impl From<Blocked> for Outcome {
    fn from(rule: Blocked) -> Outcome {
        [Outcome::Loss, Outcome::Draw][rule as usize]
    }
}

impl From<FullBoard> for Outcome {
    fn from(rule: FullBoard) -> Outcome {
        [Outcome::Draw, Outcome::Loss, Outcome::Win][rule as usize]
    }
}

/// Every choice that makes a game. [`Rules`](crate::Rules) are switches that have been checked.
///
/// ```
/// use morris_board::{Rules, Variant};
///
/// let mut switches = Variant::Six.switches();
/// switches.flying = true;
/// assert_eq!(Rules::try_from(switches)?.to_string(), "Six Men's Morris (flying)");
/// switches.diagonals = true;
/// assert!(Rules::try_from(switches).is_err());
/// # Ok::<(), morris_board::RulesError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Switches {
    /// 3, or 2 for the board without the middle ring.
    pub rings: u8,
    /// Whether the four diagonals are lines.
    pub diagonals: bool,
    /// The stones that White and Black start with.
    pub hands: [u8; 2],
    /// Whether the tables also cover every start with smaller hands.
    pub all_hands: bool,
    /// Whether a side may move a stone while it has others in hand.
    pub move_while_placing: bool,
    /// Whether a side with few stones may move to any empty point.
    pub flying: bool,
    /// How few, board and hand together: 3 or 4.
    pub fly_at: u8,
    /// Whether it flies only once its hand is empty.
    pub fly_with_empty_hand: bool,
    /// When a stone in a mill can be taken.
    pub take_from_mill: TakeFromMill,
    /// How many stones a double mill takes.
    pub double_mill: DoubleMill,
    /// The result for a side that cannot move.
    pub blocked: Blocked,
    /// The result for the side to move on a full board.
    pub full_board: FullBoard,
    /// The plies without a capture or a placement that draw the game.
    pub draw_after: Option<u8>,
    /// A lower limit while either side has three stones on the board.
    pub draw_after_three: Option<u8>,
}

impl Variant {
    /// What the name stands for.
    pub const fn switches(self) -> Switches {
        let nine = Switches {
            rings: 3,
            diagonals: false,
            hands: [9; 2],
            all_hands: false,
            move_while_placing: false,
            flying: true,
            fly_at: 3,
            fly_with_empty_hand: false,
            take_from_mill: TakeFromMill::WhenForced,
            double_mill: DoubleMill::One,
            blocked: Blocked::Loses,
            full_board: FullBoard::Draws,
            draw_after: None,
            draw_after_three: None,
        };
        let morabaraba = Switches { hands: [12; 2], diagonals: true, ..nine };
        match self {
            Variant::Nine => nine,
            Variant::Lasker => Switches { hands: [10; 2], move_while_placing: true, ..nine },
            Variant::Morabaraba => morabaraba,
            Variant::Twelve => Switches { full_board: FullBoard::Loses, ..morabaraba },
            Variant::Six => Switches { rings: 2, hands: [6; 2], flying: false, ..nine },
            Variant::Five => Switches { rings: 2, hands: [5; 2], flying: false, ..nine },
        }
    }

    /// The name as people write it.
    pub const fn title(self) -> &'static str {
        match self {
            Variant::Nine => "Nine Men's Morris",
            Variant::Lasker => "Lasker Morris",
            Variant::Morabaraba => "Morabaraba",
            Variant::Twelve => "Twelve Men's Morris",
            Variant::Six => "Six Men's Morris",
            Variant::Five => "Five Men's Morris",
        }
    }
}

impl Switches {
    /// The name that fits best: the board counts first, and the number of stones last.
    pub fn nearest(self) -> Variant {
        let misfit = |variant: &&Variant| {
            let named = variant.switches();
            [
                named.rings != self.rings,
                named.diagonals != self.diagonals,
                named.move_while_placing != self.move_while_placing,
                named.full_board != self.full_board,
                named.hands != self.hands,
            ]
        };
        Variant::ALL.iter().min_by_key(misfit).copied().unwrap_or(Variant::Nine)
    }

    /// The larger hand.
    pub const fn stones(self) -> u8 {
        if self.hands[0] > self.hands[1] { self.hands[0] } else { self.hands[1] }
    }

    /// Whether there are as many stones as points.
    pub const fn can_fill_board(self) -> bool {
        self.hands[0] as u16 + self.hands[1] as u16 >= 8 * self.rings as u16
    }

    /// The hands as `9`, or as `9-8` with White's first.
    pub fn hands_text(self) -> String {
        let [white, black] = self.hands;
        if white == black { white.to_string() } else { format!("{white}-{black}") }
    }
}
