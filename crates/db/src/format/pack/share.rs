//! Which positions a pack stores. A short search finds the others.

use morris_board::{Material, Rules, Stones};

/// The board's points take two colours, so that every line joins unlike ones. These have one of
/// them: the corners of the inner and outer rings, and the spokes of the middle ring.
const DARK: Stones = Stones::from_bits(0xAA_55AA);

/// The most placements in a row that a search has to make.
const DEEPEST: u8 = 4;

/// How much of a table is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Share {
    /// No position.
    Nothing,
    /// The positions with an even number of stones on dark points. Any slide leads from one half
    /// into the other, and no symmetry does.
    Half,
    /// Every position.
    All,
}

impl Share {
    pub(super) const ALL: [Share; 3] = [Share::Nothing, Share::Half, Share::All];

    /// Whether a position with these points occupied is stored.
    #[inline]
    pub fn holds(self, occupied: Stones) -> bool {
        self == Share::All || (self == Share::Half && (occupied & DARK).len().is_multiple_of(2))
    }

    /// Whether every search from a table soon ends, given the share of the table with the sides
    /// exchanged.
    pub fn suffices(self, table: Material, rules: Rules, partner: Share) -> bool {
        let Material { mover_hand, opponent_hand, .. } = table;
        match self {
            Share::All => true,
            // Two rings have no such colours that their exchange keeps.
            Share::Half if rules.switches().rings == 2 => false,
            Share::Half => table.is_moving() && table == table.swapped() && !table.flies(rules),
            Share::Nothing if table.is_moving() => partner == Share::All,
            Share::Nothing => {
                !rules.switches().move_while_placing
                    && (opponent_hand..=opponent_hand + 1).contains(&mover_hand)
                    && !(mover_hand + opponent_hand).is_multiple_of(DEEPEST + 1)
            }
        }
    }
}

#[test]
fn every_slide_changes_the_half_and_no_symmetry_does() {
    use morris_board::{Point, Symmetry, Variant};

    for point in Point::all() {
        let neighbours = Rules::new(Variant::Morabaraba).neighbours(point);
        assert!(neighbours.iter().all(|next| DARK.contains(next) != DARK.contains(point)));
    }
    assert!(Symmetry::all().all(|symmetry| symmetry.stones(DARK) == DARK));
}
