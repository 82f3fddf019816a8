use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use crate::{Outcome, Rules, Side, Switches};

/// How many stones each side has. One table holds every position of one material.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Material {
    /// Stones on the board of the side to move.
    pub mover: u8,
    /// Stones on the board of the other side.
    pub opponent: u8,
    /// Stones that the side to move has yet to place.
    pub mover_hand: u8,
    /// Stones that the other side has yet to place.
    pub opponent_hand: u8,
}

/// One way in which a turn changes the material.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Transition {
    /// Whether the turn places a stone, and does not move one.
    pub places: bool,
    /// How many stones it takes.
    pub takes: u8,
    /// The material afterwards, seen by the next side to move.
    pub to: Material,
}

impl Material {
    /// The material with these stones on the board and none in hand.
    pub const fn moving(mover: u8, opponent: u8) -> Material {
        Material { mover, opponent, mover_hand: 0, opponent_hand: 0 }
    }

    /// The material of the empty board.
    pub const fn start(rules: Rules) -> Material {
        Material::empty_board(rules.hand(Side::White), rules.hand(Side::Black))
    }

    /// That of the empty board with so many stones in White's hand and in Black's.
    pub const fn empty_board(mover_hand: u8, opponent_hand: u8) -> Material {
        Material { mover: 0, opponent: 0, mover_hand, opponent_hand }
    }

    /// The same stones with the other side to move.
    pub const fn swapped(self) -> Material {
        Material {
            mover: self.opponent,
            opponent: self.mover,
            mover_hand: self.opponent_hand,
            opponent_hand: self.mover_hand,
        }
    }

    /// Whether both hands are empty.
    pub const fn is_moving(self) -> bool {
        self.mover_hand == 0 && self.opponent_hand == 0
    }

    /// The stones of both sides on the board.
    pub const fn on_board(self) -> u8 {
        self.mover.saturating_add(self.opponent)
    }

    /// The stones of the side to move, board and hand together.
    pub const fn mover_total(self) -> u8 {
        self.mover.saturating_add(self.mover_hand)
    }

    /// The stones of the other side, board and hand together.
    pub const fn opponent_total(self) -> u8 {
        self.swapped().mover_total()
    }

    /// Whether the side to move has lost by having fewer than three stones.
    pub const fn is_lost(self) -> bool {
        self.mover_total() < 3
    }

    /// Whether every point is occupied, which ends the game.
    pub const fn fills_board(self, rules: Rules) -> bool {
        self.on_board() == 8 * rules.switches().rings
    }

    /// Whether the rules let the side to move slide or fly a stone.
    pub const fn may_move(self, rules: Rules) -> bool {
        self.mover > 0 && (self.mover_hand == 0 || rules.switches().move_while_placing)
    }

    /// Whether the side to move flies when it moves.
    pub const fn flies(self, rules: Rules) -> bool {
        let Switches { flying, fly_at, fly_with_empty_hand, .. } = rules.switches();
        flying && self.mover_total() <= fly_at && !(fly_with_empty_hand && self.mover_hand > 0)
    }

    /// The result for the side to move if it has stones enough, and no move.
    pub fn without_a_move(self, rules: Rules) -> Outcome {
        let Switches { blocked, full_board, .. } = rules.switches();
        if self.fills_board(rules) { full_board.into() } else { blocked.into() }
    }

    /// The plies without a capture that draw a game with these stones.
    #[inline]
    pub fn limit(self, rules: Rules) -> Option<u8> {
        let has_three = self.mover == 3 || self.opponent == 3;
        rules.draw_after_three().filter(|_| has_three).or(rules.draw_after())
    }

    /// Whether the table's positions can differ in their plies to the next capture. In any other
    /// table under a limit, every move places a stone.
    pub const fn counts_plies(self, rules: Rules) -> bool {
        rules.has_limit() && self.may_move(rules) && !self.fills_board(rules)
    }

    /// Every way in which a turn could change the material, were it able to close any mill.
    pub fn transitions(self, rules: Rules) -> impl Iterator<Item = Transition> {
        let goes_on = !self.is_lost() && !self.fills_board(rules);
        // The game ends with the capture that leaves two stones.
        let most = rules.most_takes().min(self.opponent);
        let most = most.min(self.opponent_total().saturating_sub(2));
        [(true, self.mover_hand > 0), (false, self.may_move(rules))]
            .into_iter()
            .filter(move |&(_, allowed)| allowed && goes_on)
            .flat_map(move |(places, _)| {
                (0..=most).map(move |takes| {
                    let to = Material {
                        mover: self.opponent - takes,
                        opponent: self.mover + u8::from(places),
                        mover_hand: self.opponent_hand,
                        opponent_hand: self.mover_hand - u8::from(places),
                    };
                    Transition { places, takes, to }
                })
            })
    }

    /// This table and every table that play from it can reach.
    pub fn reachable(self, rules: Rules) -> BTreeSet<Material> {
        rules.tables_from(vec![self]).into_iter().map(|(table, _)| table).collect()
    }
}

impl Rules {
    /// The tables of the game: those reached from the empty board when any turn may capture.
    pub fn tables(self) -> BTreeSet<Material> {
        self.tables_with_sides().into_iter().map(|(table, _)| table).collect()
    }

    /// Each of those tables with each side that can be the one to move in it.
    pub fn tables_with_sides(self) -> BTreeSet<(Material, Side)> {
        self.tables_from(self.starts())
    }

    /// The materials of the empty board: one, unless the rules have [all hands](Switches::all_hands).
    pub fn starts(self) -> Vec<Material> {
        let hands = || {
            (3..=self.stones()).flat_map(|white| {
                (3..=self.stones()).map(move |black| Material::empty_board(white, black))
            })
        };
        if self.switches().all_hands { hands().collect() } else { vec![Material::start(self)] }
    }

    fn tables_from(self, starts: Vec<Material>) -> BTreeSet<(Material, Side)> {
        let mut found = BTreeSet::new();
        let mut waiting: Vec<_> = starts.into_iter().map(|start| (start, Side::White)).collect();
        while let Some((material, side)) = waiting.pop() {
            if !material.is_lost() && found.insert((material, side)) {
                waiting.extend(material.transitions(self).map(|next| (next.to, side.other())));
            }
        }
        found
    }
}

/// `7-6` for stones on the board alone, and `4-5-5-4` with the two hands after them.
impl fmt::Display for Material {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Material { mover, opponent, mover_hand, opponent_hand } = self;
        if self.is_moving() {
            f.pad(&format!("{mover}-{opponent}"))
        } else {
            f.pad(&format!("{mover}-{opponent}-{mover_hand}-{opponent_hand}"))
        }
    }
}

/// Text that names no table.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected stone counts up to 12, such as 7-6, or 4-5-5-4 with the stones in hand")]
#[non_exhaustive]
pub struct ParseMaterialError;

impl FromStr for Material {
    type Err = ParseMaterialError;

    fn from_str(text: &str) -> Result<Material, ParseMaterialError> {
        let count = |part: &str| part.parse().ok().filter(|&count| count <= Rules::MAX_STONES);
        match text.split('-').map(count).collect::<Option<Vec<u8>>>().as_deref() {
            Some(&[mover, opponent]) => Ok(Material::moving(mover, opponent)),
            Some(&[mover, opponent, mover_hand, opponent_hand]) => {
                Ok(Material { mover, opponent, mover_hand, opponent_hand })
            }
            _ => Err(ParseMaterialError),
        }
    }
}
