use std::fmt;
use std::str::FromStr;

use crate::Side;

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
    /// The game being played.
    Variant {
        /// Nine Men's Morris: place every stone, then move.
        Nine = "nine",
        /// Lasker Morris: ten stones, and each turn either places or moves.
        Lasker = "lasker",
        /// Morabaraba under Gévay and Danner's rules: twelve stones, and the diagonals are lines.
        Morabaraba = "morabaraba",
        /// Twelve Men's Morris as Sanmill plays it: Morabaraba, but the first player loses a full board.
        Twelve = "twelve",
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

/// The rules of a game. The default is Nine Men's Morris as Gasser solved it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    variant: Variant,
    /// The stones that White and Black start with.
    hands: [u8; 2],
    /// Whether the tables also cover every start with smaller hands.
    has_all_hands: bool,
    flying: bool,
    take_from_mill: TakeFromMill,
    double_mill: DoubleMill,
    draw_after: Option<u8>,
    /// Only ever below `draw_after`, so that equal games have equal rules.
    draw_after_three: Option<u8>,
}

impl Default for Rules {
    fn default() -> Rules {
        Rules::new(Variant::Nine)
    }
}

impl Rules {
    /// The most stones that a side can have.
    pub const MAX_STONES: u8 = 12;

    /// The usual rules of a variant.
    pub const fn new(variant: Variant) -> Rules {
        Rules {
            variant,
            hands: [match variant {
                Variant::Nine => 9,
                Variant::Lasker => 10,
                Variant::Morabaraba | Variant::Twelve => 12,
            }; 2],
            has_all_hands: false,
            flying: true,
            take_from_mill: TakeFromMill::WhenForced,
            double_mill: DoubleMill::One,
            draw_after: None,
            draw_after_three: None,
        }
    }

    /// These rules with another number of stones a side, from 3 to 12.
    ///
    /// # Errors
    /// For any other number.
    pub fn with_stones(self, stones: u8) -> Result<Rules, RulesError> {
        self.with_hands(stones, stones)
    }

    /// These rules with a number of stones for each side. A side whose hand is empty moves while
    /// the other still places.
    ///
    /// # Errors
    /// Unless each is from 3 to 12.
    pub fn with_hands(self, white: u8, black: u8) -> Result<Rules, RulesError> {
        match [white, black].into_iter().find(|hand| !(3..=Rules::MAX_STONES).contains(hand)) {
            Some(hand) => Err(RulesError::Stones(hand)),
            None => Ok(Rules { hands: [white, black], has_all_hands: false, ..self }),
        }
    }

    /// These rules with the tables of every pair of hands from 3 to [`Rules::stones`]. The games
    /// share most of their tables, so one solve gives the value of each opening.
    pub const fn with_all_hands(self) -> Rules {
        Rules { hands: [self.stones(); 2], has_all_hands: true, ..self }
    }

    /// These rules with or without flying.
    pub const fn with_flying(self, flying: bool) -> Rules {
        Rules { flying, ..self }
    }

    /// These rules with another protection for stones in mills.
    pub const fn with_take_from_mill(self, take_from_mill: TakeFromMill) -> Rules {
        Rules { take_from_mill, ..self }
    }

    /// These rules with another reward for a double mill.
    pub const fn with_double_mill(self, double_mill: DoubleMill) -> Rules {
        Rules { double_mill, ..self }
    }

    /// These rules with a draw after so many plies without a capture or a placement, and sooner
    /// while either side has three stones on the board.
    ///
    /// # Errors
    /// Unless each number is from 1 to 255.
    pub fn with_limit(self, plies: u32, with_three: Option<u32>) -> Result<Rules, RulesError> {
        let limit = |plies| {
            u8::try_from(plies).ok().filter(|&limit| limit > 0).ok_or(RulesError::Limit(plies))
        };
        let (plies, with_three) = (limit(plies)?, with_three.map(limit).transpose()?);
        let draw_after_three = with_three.filter(|&with_three| with_three < plies);
        Ok(Rules { draw_after: Some(plies), draw_after_three, ..self })
    }

    /// These rules with no limit on plies without a capture.
    pub const fn without_limit(self) -> Rules {
        Rules { draw_after: None, draw_after_three: None, ..self }
    }

    /// The plies without a capture or a placement that draw the game.
    pub const fn draw_after(self) -> Option<u8> {
        self.draw_after
    }

    /// The lower limit while either side has three stones on the board.
    pub const fn draw_after_three(self) -> Option<u8> {
        self.draw_after_three
    }

    /// The game being played.
    pub const fn variant(self) -> Variant {
        self.variant
    }

    /// The stones that each side starts with, or the larger of unequal hands.
    pub const fn stones(self) -> u8 {
        if self.hands[0] > self.hands[1] { self.hands[0] } else { self.hands[1] }
    }

    /// The stones that a side starts with.
    pub const fn hand(self, side: Side) -> u8 {
        self.hands[side as usize]
    }

    /// Whether the tables also cover every start with smaller hands.
    pub const fn has_all_hands(self) -> bool {
        self.has_all_hands
    }

    /// Whether a full board is a draw. Otherwise the side to move, which placed first, has lost.
    pub const fn full_board_draws(self) -> bool {
        !matches!(self.variant, Variant::Twelve)
    }

    /// The hands as `9`, or as `9-8` with White's first.
    pub fn hands(self) -> String {
        let [white, black] = self.hands;
        if white == black { white.to_string() } else { format!("{white}-{black}") }
    }

    /// Whether a side with three stones left may move to any empty point.
    pub const fn flying(self) -> bool {
        self.flying
    }

    /// When a stone in a mill can be taken.
    pub const fn take_from_mill(self) -> TakeFromMill {
        self.take_from_mill
    }

    /// How many stones a double mill takes.
    pub const fn double_mill(self) -> DoubleMill {
        self.double_mill
    }

    /// Whether the four diagonals are lines.
    pub const fn has_diagonals(self) -> bool {
        matches!(self.variant, Variant::Morabaraba | Variant::Twelve)
    }

    /// Whether a side may move a stone while it has others in hand.
    pub const fn moves_while_placing(self) -> bool {
        matches!(self.variant, Variant::Lasker)
    }

    /// The most stones that one turn takes.
    pub const fn most_takes(self) -> u8 {
        match self.double_mill {
            DoubleMill::One => 1,
            DoubleMill::Two => 2,
        }
    }
}

/// The game's name, and in brackets whatever differs from its usual rules.
impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.variant {
            Variant::Nine => "Nine Men's Morris",
            Variant::Lasker => "Lasker Morris",
            Variant::Morabaraba => "Morabaraba",
            Variant::Twelve => "Twelve Men's Morris",
        })?;
        let stones = format!("{} stones", self.hands());
        let plies = crate::Plies(self.draw_after.unwrap_or(0).into());
        let limit = format!("drawn after {plies} without a capture");
        let with_three = format!("or {} with three stones", self.draw_after_three.unwrap_or(0));
        let changes = [
            (self.hands != Rules::new(self.variant).hands, stones.as_str()),
            (self.has_all_hands, "and all smaller hands"),
            (!self.flying, "no flying"),
            (self.take_from_mill == TakeFromMill::Always, "mills never protect"),
            (self.take_from_mill == TakeFromMill::Never, "mills always protect"),
            (self.double_mill == DoubleMill::Two, "a double mill takes two"),
            (self.draw_after.is_some(), &limit),
            (self.draw_after_three.is_some(), &with_three),
        ];
        let changes: Vec<_> = changes.iter().filter(|change| change.0).map(|c| c.1).collect();
        if changes.is_empty() { Ok(()) } else { write!(f, " ({})", changes.join(", ")) }
    }
}
