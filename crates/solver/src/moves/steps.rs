//! What a move does to one ring, listed once for every shape.

use std::sync::LazyLock;

use morris_board::tiling::{Family, Ring, Shape};

use super::crossings::{self, kind_of, lines_of};

/// A change to one side's stones on a ring.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    /// A stone goes to an adjacent place.
    Slide,
    /// A stone goes to any place.
    Jump,
    /// A stone leaves the ring.
    Lift,
    /// A stone arrives on the ring.
    Drop,
    LiftFromSpoke,
    DropOnSpoke,
    LiftFromCorner,
    DropOnCorner,
}

const EDITS: [Edit; 8] = {
    use Edit::*;
    [Slide, Jump, Lift, Drop, LiftFromSpoke, DropOnSpoke, LiftFromCorner, DropOnCorner]
};

impl Edit {
    /// The change in the number of stones, and the places that a stone may leave or arrive on.
    const fn effect(self) -> (i8, u8) {
        match self {
            Edit::Slide | Edit::Jump => (0, 0xFF),
            Edit::Lift => (-1, 0xFF),
            Edit::Drop => (1, 0xFF),
            Edit::LiftFromSpoke => (-1, !crossings::CORNERS),
            Edit::DropOnSpoke => (1, !crossings::CORNERS),
            Edit::LiftFromCorner => (-1, crossings::CORNERS),
            Edit::DropOnCorner => (1, crossings::CORNERS),
        }
    }
}

/// One way to edit a shape's ring. The result is the shape of rank `rank`, twisted by `twist`.
#[derive(Clone, Copy)]
#[repr(align(8))]
pub struct Step {
    pub rank: u8,
    pub twist: u8,
    /// The kind of line across the rings, and the one line, that the stone arrives on or leaves.
    pub kind: u8,
    pub line: u8,
    /// How many mills on the ring pass through that stone.
    pub mills: u8,
    /// The acting side's stones afterwards, as lines of each kind.
    pub lines: [u8; 2],
}

/// Every step of every shape, for one acting side.
pub struct Steps {
    by_opponent: bool,
    steps: Vec<Step>,
    /// By shape and edit, where its steps start. The next entry is where they end.
    starts: Vec<u16>,
    /// By kind of line and by shape, the acting side's stones. Padded for reads of whole blocks.
    pub lines: [Vec<u8>; 2],
    /// By shape, the acting side's stones that are in no mill on the ring.
    pub loose: Vec<u8>,
}

pub static BY_MOVER: LazyLock<Steps> = LazyLock::new(|| Steps::new(false));
pub static BY_OPPONENT: LazyLock<Steps> = LazyLock::new(|| Steps::new(true));

fn places(set: u8) -> impl Iterator<Item = u8> {
    (0..8).filter(move |place| set >> place & 1 == 1)
}

/// The sides of the ring that `stones` fill.
fn ring_mills(stones: u8) -> impl Iterator<Item = u8> {
    let sides = [0, 2, 4, 6].map(|spoke| 0b1000_0011u8.rotate_left(spoke));
    sides.into_iter().filter(move |side| stones & side == *side)
}

impl Steps {
    fn new(by_opponent: bool) -> Steps {
        let (lines, loose) = Default::default();
        let mut table = Steps { by_opponent, steps: Vec::new(), starts: vec![0], lines, loose };
        for shape in Shape::all() {
            let ring = table.with_actor_as_mover(shape.ring());
            table.loose.push(ring_mills(ring.mover).fold(ring.mover, |loose, mill| loose & !mill));
            (0..2).for_each(|kind| table.lines[kind].push(lines_of(ring.mover, kind)));
            for edit in EDITS {
                table.add_steps(ring, edit);
                table.starts.push(table.steps.len() as u16);
            }
        }
        table.lines.iter_mut().for_each(|lines| lines.extend([0; 4]));
        table
    }

    fn with_actor_as_mover(&self, ring: Ring) -> Ring {
        if self.by_opponent { ring.swapped() } else { ring }
    }

    fn add_steps(&mut self, ring: Ring, edit: Edit) {
        let (own, empty, (change, allowed)) = (ring.mover, ring.empty(), edit.effect());
        let mut add = |mover: u8, place: u8| {
            let (shape, twist) = self.with_actor_as_mover(Ring { mover, ..ring }).shape();
            let with_stone = if change < 0 { own } else { mover };
            self.steps.push(Step {
                rank: shape.rank() as u8,
                twist: twist.index() as u8,
                kind: kind_of(place) as u8,
                line: 1 << (place / 2),
                mills: ring_mills(with_stone).filter(|mill| mill >> place & 1 == 1).count() as u8,
                lines: [0, 1].map(|kind| lines_of(mover, kind)),
            });
        };
        match change {
            ..0 => places(own & allowed).for_each(|from| add(own ^ 1 << from, from)),
            1.. => places(empty & allowed).for_each(|to| add(own | 1 << to, to)),
            0 => {
                for from in places(own) {
                    let adjacent = 0b1000_0010u8.rotate_left(from.into());
                    let reach = if edit == Edit::Slide { adjacent } else { allowed };
                    places(reach & empty).for_each(|to| add(own ^ 1 << from | 1 << to, to));
                }
            }
        }
    }

    #[inline(always)]
    pub fn of(&self, shape: Shape, edit: Edit) -> &[Step] {
        let list = shape.index() * EDITS.len() + edit as usize;
        &self.steps[self.starts[list].into()..self.starts[list + 1].into()]
    }

    /// The family that an edit leads to, unless the family has no such step.
    pub fn family_after(&self, family: Family, edit: Edit) -> Option<Family> {
        let mut counts = [family.mover, family.opponent];
        let actor = &mut counts[usize::from(self.by_opponent)];
        *actor = actor.checked_add_signed(edit.effect().0)?;
        Family::of(counts[0], counts[1])
    }
}
