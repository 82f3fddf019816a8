use std::hash::{Hash, Hasher};

use crate::{Blocked, DoubleMill, FullBoard, RulesError, Side, Switches, TakeFromMill, Variant};

/// The rules of a game: [`Switches`] that make sense together. The default is Nine Men's Morris as
/// Gasser solved it. A switch that has no effect makes no difference between two sets of rules.
#[derive(Clone, Copy, Debug, Eq)]
pub struct Rules(Switches);

impl Default for Rules {
    fn default() -> Rules {
        Rules::new(Variant::Nine)
    }
}

impl TryFrom<Switches> for Rules {
    type Error = RulesError;

    fn try_from(mut switches: Switches) -> Result<Rules, RulesError> {
        if let Some(&hand) =
            switches.hands.iter().find(|hand| !(3..=Rules::MAX_STONES).contains(hand))
        {
            return Err(RulesError::Stones(hand));
        } else if switches.all_hands {
            switches.hands = [switches.stones(); 2];
        }
        let Switches { rings, hands: [white, black], fly_at, .. } = switches;
        match rings {
            ..2 | 4.. => Err(RulesError::Rings(rings)),
            2 if switches.diagonals => Err(RulesError::Diagonals),
            _ if white + black > 8 * rings => Err(RulesError::Crowded(white, black)),
            _ if !(3..=4).contains(&fly_at) => Err(RulesError::FlyAt(fly_at)),
            _ if [switches.draw_after, switches.draw_after_three].contains(&Some(0)) => {
                Err(RulesError::Limit(0))
            }
            _ => match switches.draw_after_three {
                Some(lower) if Some(lower) > switches.draw_after => {
                    Err(RulesError::LimitWithThree(lower))
                }
                _ => Ok(Rules::tidied(switches)),
            },
        }
    }
}

impl PartialEq for Rules {
    fn eq(&self, other: &Rules) -> bool {
        self.as_played() == other.as_played()
    }
}

impl Hash for Rules {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_played().hash(state);
    }
}

impl Rules {
    /// The most stones that a side can have.
    pub const MAX_STONES: u8 = 12;

    /// The usual rules of a variant.
    pub const fn new(variant: Variant) -> Rules {
        Rules(variant.switches())
    }

    /// Sound switches, with those that have no effect turned off.
    fn tidied(mut own: Switches) -> Rules {
        own.fly_at = if own.flying { own.fly_at.min(own.stones()) } else { 3 };
        own.fly_with_empty_hand &= own.flying && own.move_while_placing;
        if own.flying && own.stones() <= own.fly_at {
            own.blocked = Blocked::Loses;
        }
        // With fewer stones a game keeps its name, even if the name stands for this switch alone.
        let named = own.nearest().switches();
        if !own.can_fill_board()
            && (named.full_board, named.move_while_placing)
                != (own.full_board, own.move_while_placing)
        {
            own.full_board = FullBoard::Draws;
        }
        own.draw_after_three = own.draw_after_three.filter(|&lower| Some(lower) < own.draw_after);
        Rules(own)
    }

    fn as_played(self) -> Switches {
        let full_board = if self.0.can_fill_board() { self.0.full_board } else { FullBoard::Draws };
        Switches { full_board, ..self.0 }
    }

    /// Every switch. For other rules, change some, and give them to [`Rules::try_from`].
    #[inline]
    pub const fn switches(self) -> Switches {
        self.0
    }

    /// These rules with another number of stones a side, from 3 to 12.
    ///
    /// # Errors
    /// For any other number, or one that does not fit on the board.
    pub fn with_stones(self, stones: u8) -> Result<Rules, RulesError> {
        self.with_hands(stones, stones)
    }

    /// These rules with a number of stones for each side. A side whose hand is empty moves while
    /// the other still places.
    ///
    /// # Errors
    /// As [`Rules::with_stones`].
    pub fn with_hands(self, white: u8, black: u8) -> Result<Rules, RulesError> {
        Switches { hands: [white, black], all_hands: false, ..self.0 }.try_into()
    }

    /// These rules with or without flying.
    pub fn with_flying(self, flying: bool) -> Rules {
        Rules::tidied(Switches { flying, ..self.0 })
    }

    /// These rules with another protection for stones in mills.
    pub const fn with_take_from_mill(self, take_from_mill: TakeFromMill) -> Rules {
        Rules(Switches { take_from_mill, ..self.0 })
    }

    /// These rules with another reward for a double mill.
    pub const fn with_double_mill(self, double_mill: DoubleMill) -> Rules {
        Rules(Switches { double_mill, ..self.0 })
    }

    /// These rules with a draw after so many plies without a capture or a placement, and sooner
    /// while either side has three stones on the board.
    ///
    /// # Errors
    /// Unless each number is from 1 to 255, and the second is no higher than the first.
    pub fn with_limit(self, plies: u32, with_three: Option<u32>) -> Result<Rules, RulesError> {
        let limit = |plies| u8::try_from(plies).map_err(|_| RulesError::Limit(plies));
        let draw_after = Some(limit(plies)?);
        let draw_after_three = with_three.map(limit).transpose()?;
        Switches { draw_after, draw_after_three, ..self.0 }.try_into()
    }

    /// These rules with no limit on plies without a capture.
    pub const fn without_limit(self) -> Rules {
        Rules(Switches { draw_after: None, draw_after_three: None, ..self.0 })
    }

    /// The plies without a capture or a placement that draw the game.
    #[inline]
    pub const fn draw_after(self) -> Option<u8> {
        self.0.draw_after
    }

    /// Whether so many plies without a capture or a placement draw the game.
    #[inline]
    pub const fn has_limit(self) -> bool {
        self.0.draw_after.is_some()
    }

    /// The lower limit while either side has three stones on the board.
    #[inline]
    pub const fn draw_after_three(self) -> Option<u8> {
        self.0.draw_after_three
    }

    /// The stones that each side starts with, or the larger of unequal hands.
    pub const fn stones(self) -> u8 {
        self.0.stones()
    }

    /// The stones that a side starts with.
    pub const fn hand(self, side: Side) -> u8 {
        self.0.hands[side as usize]
    }

    /// The most stones that one turn takes.
    #[inline]
    pub const fn most_takes(self) -> u8 {
        match self.0.double_mill {
            DoubleMill::One => 1,
            DoubleMill::Two => 2,
        }
    }
}
