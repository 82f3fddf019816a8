//! A move from one tile, packed so that it is found by adding.

use bytemuck::{Pod, Zeroable};

use super::crossings::{ENTRIES, SHIFTS};

/// Where the shuffle starts in a code. Below it is an index into the crossings.
const SHUFFLE: u32 = 16;
/// Where a code has the number of the tile that the link starts from, within its batch.
const OWNER: u32 = 25;
/// The tiles of a batch: as many as a code can tell apart.
pub const BATCH: usize = 64;
/// Set in a code if the tile that is reached is stored with its outer and inner rings exchanged.
const TRANSPOSED: u32 = 1 << 31;

/// What a move does to one ring.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Step {
    /// The rank of the ring's new shape.
    rank: u32,
    /// The ring's share of the link's code.
    code: u32,
}

impl Step {
    /// A step to a twist of a shape. The move exists where `lines` meet those of the other rings.
    pub(super) fn new(ring: usize, rank: usize, twist: usize, lines: u8, flags: u16) -> Step {
        let crossing = u32::from(lines) << SHIFTS[ring] | u32::from(flags);
        Step {
            rank: rank as u32,
            code: u32::from(twisted(ring, twist as u8)) << SHUFFLE | crossing,
        }
    }

    /// The step's share of [`Link::crossing`].
    #[inline(always)]
    pub fn crossing(self) -> usize {
        self.code as usize % ENTRIES
    }
}

/// A ring's twist, as its part of a shuffle.
#[inline(always)]
pub(super) fn twisted(ring: usize, twist: u8) -> u16 {
    u16::from(twist) << (6 - 3 * ring)
}

/// One move, in all the cells of a tile's view.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Link {
    tile: u32,
    code: u32,
}

impl Link {
    /// What the steps of a move are added to.
    pub(super) fn start(first_tile: u32, transposed: bool) -> Link {
        Link { tile: first_tile, code: if transposed { TRANSPOSED } else { 0 } }
    }

    #[inline(always)]
    pub(super) fn owned_by(self, owner: usize) -> Link {
        Link { code: self.code | (owner as u32) << OWNER, ..self }
    }

    /// The tile of its batch that it starts from.
    #[inline(always)]
    pub fn owner(self) -> usize {
        (self.code >> OWNER) as usize % BATCH
    }

    /// Adds the step of a ring whose ranks are `stride` tiles apart.
    #[inline(always)]
    pub fn with(self, step: Step, stride: u32) -> Link {
        Link {
            tile: self.tile.wrapping_add(step.rank.wrapping_mul(stride)),
            code: self.code.wrapping_add(step.code),
        }
    }

    /// The index of the tile that it leads to.
    #[inline(always)]
    pub fn tile(self) -> usize {
        self.tile as usize
    }

    #[inline(always)]
    pub fn shuffle(self) -> u16 {
        (self.code >> SHUFFLE) as u16 % crate::tile::SHUFFLES as u16
    }

    #[inline(always)]
    pub fn is_transposed(self) -> bool {
        self.code & TRANSPOSED != 0
    }

    /// The index into the crossings of the cells in which the move exists.
    #[inline(always)]
    pub fn crossing(self) -> usize {
        self.code as usize % ENTRIES
    }
}
