//! Listing the links of scattered tiles, many tiles at a time.
//!
//! How many steps a ring has is anyone's guess, and a processor pays for each wrong guess. So links
//! are built ring by ring in flat loops over a whole batch, and each writes a full vector of steps,
//! of which only the real ones are kept.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x16, u64x8};
use morris_board::tiling::Cells;

use super::link::{BATCH, Link};
use super::links::{Axis, StackMoves, Target};
use super::steps::LANES;

/// The most steps that a shape has: the flights of four stones to four places.
const MOST_STEPS: usize = 16;

/// Tiles of sheets that differ in their middle shape only, and their links in no useful order.
pub struct Batch {
    len: usize,
    /// By ring and tile, the rank in the tile's view.
    ranks: [[u8; BATCH]; 3],
    /// The cells of each tile that are shielded.
    shielded: [Cells; BATCH],
    /// The links of every cell.
    plain: List,
    /// Those that need a shielded one.
    if_shielded: List,
    /// Links that have the step of one ring so far, and those that have two.
    begun: List,
    halfway: List,
}

impl Default for Batch {
    fn default() -> Batch {
        Batch {
            len: 0,
            ranks: [[0; BATCH]; 3],
            shielded: [0; BATCH],
            plain: List::default(),
            if_shielded: List::default(),
            begun: List::default(),
            halfway: List::default(),
        }
    }
}

impl Batch {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.len = 0;
        self.plain.len = 0;
        self.if_shielded.len = 0;
    }

    /// Adds a tile, given the ranks of its view, and returns the [`Link::owner`] of its links.
    #[inline(always)]
    pub fn push(&mut self, ranks: [usize; 3]) -> usize {
        for (all, rank) in self.ranks.iter_mut().zip(ranks) {
            all[self.len] = rank as u8;
        }
        self.len += 1;
        self.len - 1
    }

    /// Lists every link.
    pub fn list(&mut self, level: Level, moves: &StackMoves) {
        let all = ((1u128 << self.len) - 1) as u64;
        self.list_targets(level, &moves.targets, all, false);
        self.list_shielded(level, moves);
    }

    /// Lists only the links that need a shielded cell.
    pub fn list_shielded(&mut self, level: Level, moves: &StackMoves) {
        if moves.targets_if_shielded.is_empty() {
            return;
        }
        let mut owners = 0;
        for owner in 0..self.len {
            self.shielded[owner] =
                moves.shielded(std::array::from_fn(|ring| self.ranks[ring][owner].into()));
            owners |= u64::from(self.shielded[owner] != 0) << owner;
        }
        if owners != 0 {
            self.list_targets(level, &moves.targets_if_shielded, owners, true);
        }
    }

    /// The links that need no shielded cell.
    #[inline(always)]
    pub fn links(&self) -> &[Link] {
        self.plain.links()
    }

    /// The other links, each with its tile's shielded cells.
    #[inline(always)]
    pub fn shielded_links(&self) -> impl Iterator<Item = (Link, Cells)> {
        self.if_shielded.links().iter().map(|&link| (link, self.shielded[link.owner()]))
    }

    /// Adds to one of the lists the links of a set of tiles.
    fn list_targets(&mut self, level: Level, targets: &[Target], owners: u64, if_shielded: bool) {
        dispatch!(level, simd => {
            for target in targets {
                self.list_target(simd, target, owners, if_shielded);
            }
        });
    }

    #[inline(always)]
    fn list_target<S: Simd>(
        &mut self,
        simd: S,
        target: &Target,
        mut owners: u64,
        if_shielded: bool,
    ) {
        let [lead, second, still] = target.order;
        self.begun.len = 0;
        self.halfway.len = 0;

        // The ring that stays has one step for each tile, so each tile starts one link.
        let begun = &mut self.begun.room_for(BATCH)[..owners.count_ones() as usize];
        let start = target.start;
        let stays = target.axes[still].stays_by_rank();
        let stride = target.axes[still].stride;
        let ranks = &self.ranks[still];
        for link in &mut *begun {
            let owner = owners.trailing_zeros() as usize % BATCH;
            *link = start.owned_by(owner).with(stays[usize::from(ranks[owner])], stride);
            owners &= owners - 1;
        }

        let axis = &target.axes[second];
        let ranks = &self.ranks[second];
        let halfway = if axis.stays() {
            let stays = axis.stays_by_rank();
            let stride = axis.stride;
            for link in &mut *begun {
                *link = link.with(stays[usize::from(ranks[link.owner()])], stride);
            }
            &*begun
        } else {
            self.halfway.extend(simd, begun, axis, ranks);
            self.halfway.links()
        };
        let list = if if_shielded { &mut self.if_shielded } else { &mut self.plain };
        list.extend(simd, halfway, &target.axes[lead], &self.ranks[lead]);
    }
}

/// Links, of which more can be written than are kept.
#[derive(Default)]
struct List {
    /// The links, and then room that holds anything.
    room: Vec<Link>,
    len: usize,
}

impl List {
    #[inline(always)]
    fn links(&self) -> &[Link] {
        &self.room[..self.len]
    }

    #[inline(always)]
    fn room_for(&mut self, links: usize) -> &mut [Link] {
        if self.room.len() < self.len + links {
            self.room.resize(self.len + links, Link::default());
        }
        &mut self.room[self.len..]
    }

    /// Appends each link [with](Link::with) each step that its tile has on one ring.
    #[inline(always)]
    fn extend<S: Simd>(&mut self, simd: S, links: &[Link], axis: &Axis, ranks: &[u8; BATCH]) {
        let factors = pairs(simd, 1 << 32 | u64::from(axis.stride));
        let room = self.room_for(MOST_STEPS * links.len());
        let mut len = 0;
        let (steps, starts) = axis.by_rank();
        for &link in links {
            let rank = usize::from(ranks[link.owner()]);
            let first = usize::from(starts[rank]);
            let end = usize::from(starts[rank + 1]);
            let sums = pairs(simd, bytemuck::cast(link));
            let mut done = 0;
            loop {
                let read = bytemuck::cast_slice(&steps[first + done..first + done + LANES]);
                let written = bytemuck::cast_slice_mut(&mut room[len + done..len + done + LANES]);
                (u32x16::from_slice(simd, read) * factors + sums).store_slice(written);
                done += LANES;
                if first + done >= end {
                    break;
                }
            }
            len += end - first;
        }
        self.len += len;
    }
}

#[inline(always)]
fn pairs<S: Simd>(simd: S, pair: u64) -> u32x16<S> {
    u32x16::from_bytes(u64x8::splat(simd, pair).to_bytes())
}
