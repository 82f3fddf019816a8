//! What a kind of move does to one ring, listed once for every shape.

use std::ops::Range;

use morris_board::tiling::{Family, Ring, Shape};

use super::crossings::{ALL_LINES, COMPLEMENT, DIAGONALS, lines_of};
use super::link::Step;
use super::masks::MaskCache;
use super::route::Mills;

/// A change to the acting side's stones on a ring.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    Stay,
    /// A stone goes to an adjacent place.
    Slide,
    /// A stone goes to any place.
    Jump,
    /// A stone leaves the ring.
    Lift,
    /// A stone arrives on the ring.
    Drop,
}

/// The set of lines that a ring contributes to a move's [crossing](super::crossings). The move
/// exists in the cells where the three rings' sets have a line in common.
#[derive(Clone, Copy)]
pub enum Role {
    /// Nothing: it has every line.
    Aside,
    /// Its stones after the edit, which may complete a mill across the rings.
    Support,
    /// The line that a stone slides along between two rings, if it has these mills on the ring.
    /// It leaves that line, so it closes no mill across the rings.
    Passage(Mills),
    /// The line of the stone that arrives or is taken, which must have these mills in all.
    Focus(Mills),
}

/// One ring's part in a kind of move.
#[derive(Clone, Copy)]
pub struct Part {
    pub edit: Edit,
    pub role: Role,
    /// The places that the stone may arrive on, or be lifted from.
    pub places: u8,
    /// Whether that stone is the opponent's, in a tile's view.
    pub by_opponent: bool,
    /// Whether the lines across the rings that matter to the move are spokes, 0, or diagonals, 1.
    pub parity: usize,
}

/// The steps of every shape, for one part.
pub struct Steps {
    pub ring: usize,
    pub part: Part,
    /// Padded, so that a whole vector can be read from any step on.
    pub(super) steps: Vec<Step>,
    /// For each step, the rank of the shape that makes it.
    pub(super) ranks: Vec<u8>,
    /// By shape, where its steps start. The next entry is where they end.
    pub(super) starts: Box<[u16; SLOTS + RANKS + 1]>,
    pub(super) masks: MaskCache,
}

/// The steps that are read at once. A list of steps has this many more at its end.
pub(super) const LANES: usize = 8;
/// A power of two, so that an index needs no check.
const SLOTS: usize = Shape::COUNT.next_power_of_two();
/// Likewise, any byte can be a rank.
pub(super) const RANKS: usize = 256;

fn places(set: u8) -> impl Iterator<Item = u8> {
    (0..8).filter(move |place| set >> place & 1 == 1)
}

/// The sides of the ring that `stones` fill.
pub fn ring_mills(stones: u8) -> impl Iterator<Item = u8> {
    let sides = [0, 2, 4, 6].map(|spoke| 0b1000_0011u8.rotate_left(spoke));
    sides.into_iter().filter(move |side| stones & side == *side)
}

impl Edit {
    /// Each way to make the edit: the stones afterwards, and the place of the one that it is about.
    fn results(self, own: u8, empty: u8) -> Vec<(u8, u8)> {
        let moved = |reach: fn(u8) -> u8| {
            let from_each = |from: u8| {
                places(reach(from) & empty).map(move |to| (own ^ 1 << from | 1 << to, to))
            };
            places(own).flat_map(from_each).collect()
        };
        match self {
            Edit::Stay => vec![(own, 0)],
            Edit::Slide => moved(|from| 0b1000_0010u8.rotate_left(from.into())),
            Edit::Jump => moved(|_| !0),
            Edit::Lift => places(own).map(|from| (own ^ 1 << from, from)).collect(),
            Edit::Drop => places(empty).map(|to| (own | 1 << to, to)).collect(),
        }
    }
}

impl Part {
    /// The lines and the flags of a step from `own` to `after`, unless it exists in no cell.
    fn lines(self, own: u8, after: u8, place: u8) -> Option<(u8, u16)> {
        let line = lines_of(1 << place, self.parity);
        let diagonal = self.parity as u16 * DIAGONALS;
        let with_stone = if self.edit == Edit::Lift { own } else { after };
        let mills = ring_mills(with_stone).filter(|mill| mill >> place & 1 == 1).count() as u8;
        match self.role {
            Role::Aside => Some((ALL_LINES, 0)),
            Role::Support => Some((lines_of(after, self.parity), 0)),
            Role::Passage(wanted) => {
                // Of a slide's two passages, only one tells whether the line is a diagonal.
                let flags = if self.edit == Edit::Lift { 0 } else { diagonal };
                wanted.allows(mills).then_some((line, flags))
            }
            Role::Focus(wanted) => {
                let without_crossing = wanted.allows(mills);
                let with_crossing = wanted.allows(mills + u8::from(line != 0));
                match (without_crossing, with_crossing) {
                    // Without a line the rings never meet, so the complement is every cell.
                    (true, true) => Some((0, COMPLEMENT)),
                    (true, false) => Some((line, diagonal + COMPLEMENT)),
                    (false, true) => Some((line, diagonal)),
                    (false, false) => None,
                }
            }
        }
    }
}

impl Steps {
    pub fn new(ring: usize, part: Part) -> Steps {
        let actor_as_mover = |ring: Ring| if part.by_opponent { ring.swapped() } else { ring };
        let mut steps = Vec::new();
        let mut ranks = Vec::new();
        let mut starts = Box::new([0; _]);
        for shape in Shape::all() {
            let before = actor_as_mover(shape.ring());
            for (mover, place) in part.edit.results(before.mover, before.empty()) {
                let lines = part.lines(before.mover, mover, place);
                let Some((lines, flags)) = lines.filter(|_| part.places >> place & 1 == 1) else {
                    continue;
                };
                let (after, twist) = actor_as_mover(Ring { mover, ..before }).shape();
                steps.push(Step::new(ring, after.rank(), twist.index(), lines, flags));
                ranks.push(shape.rank() as u8);
            }
            starts[shape.index() + 1] = steps.len() as u16;
        }
        steps.extend([Step::default(); LANES]);
        Steps { ring, part, steps, ranks, starts, masks: MaskCache::default() }
    }

    /// Where the steps of some shapes are, given the first one's index.
    #[inline(always)]
    pub(super) fn span(&self, first: usize, shapes: usize) -> Range<usize> {
        self.starts[first % SLOTS].into()..self.starts[first % SLOTS + shapes].into()
    }

    /// The family that the steps lead to, unless the family has none.
    pub fn family_after(&self, family: Family) -> Option<Family> {
        let mut counts = [family.mover, family.opponent];
        let actor = &mut counts[usize::from(self.part.by_opponent)];
        *actor = match self.part.edit {
            Edit::Lift => actor.checked_sub(1)?,
            Edit::Drop => *actor + 1,
            _ => *actor,
        };
        let has_steps = !self.span(family.shape(0).index(), family.size()).is_empty();
        Family::of(counts[0], counts[1]).filter(|_| has_steps)
    }
}
