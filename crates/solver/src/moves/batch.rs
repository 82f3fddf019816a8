//! Listing the links of scattered tiles, many tiles at a time.
//!
//! How many steps a ring has is anyone's guess, and a processor pays for each wrong guess. So links
//! are built ring by ring in flat loops over a whole batch, and each writes a full vector of steps,
//! of which only the real ones are kept.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x16, u64x8};
use morris_board::tiling::Cells;

use super::link::{BATCH, Link};
use super::links::{Axis, Stack, Target};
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
    /// The links of every cell, and those that need a shielded one.
    lists: [List; 2],
    /// Links that lack the steps of one or two rings.
    partial: [List; 2],
}

impl Default for Batch {
    fn default() -> Batch {
        let (lists, partial) = Default::default();
        Batch { len: 0, ranks: [[0; BATCH]; 3], shielded: [0; BATCH], lists, partial }
    }
}

impl Batch {
    #[inline(always)]
    pub fn clear(&mut self) {
        (self.len, self.lists[0].len, self.lists[1].len) = (0, 0, 0);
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
    pub fn list(&mut self, level: Level, stack: &Stack) {
        let all = ((1u128 << self.len) - 1) as u64;
        self.list_targets(level, &stack.targets, all, 0);
        self.list_shielded(level, stack);
    }

    /// Lists only the links that need a shielded cell.
    pub fn list_shielded(&mut self, level: Level, stack: &Stack) {
        if stack.targets_if_shielded.is_empty() {
            return;
        }
        let mut owners = 0;
        for owner in 0..self.len {
            self.shielded[owner] =
                stack.shielded(std::array::from_fn(|ring| self.ranks[ring][owner].into()));
            owners |= u64::from(self.shielded[owner] != 0) << owner;
        }
        if owners != 0 {
            self.list_targets(level, &stack.targets_if_shielded, owners, 1);
        }
    }

    /// The links that need no shielded cell.
    #[inline(always)]
    pub fn links(&self) -> &[Link] {
        self.lists[0].links()
    }

    /// The other links, each with its tile's shielded cells.
    #[inline(always)]
    pub fn shielded_links(&self) -> impl Iterator<Item = (Link, Cells)> {
        self.lists[1].links().iter().map(|&link| (link, self.shielded[link.owner()]))
    }

    /// Adds to one of the lists the links of a set of tiles.
    fn list_targets(&mut self, level: Level, targets: &[Target], owners: u64, list: usize) {
        dispatch!(level, simd => {
            for target in targets {
                self.list_target(simd, target, owners, list);
            }
        });
    }

    #[inline(always)]
    fn list_target<S: Simd>(&mut self, simd: S, target: &Target, mut owners: u64, list: usize) {
        let ring =
            |place: usize| (&target.axes[target.order[place]], &self.ranks[target.order[place]]);
        let (lead, second, still) = (ring(0), ring(1), ring(2));
        let [starts, halfway] = &mut self.partial;
        (starts.len, halfway.len) = (0, 0);
        let room = &mut starts.room_for(BATCH)[..owners.count_ones() as usize];
        let (start, stays, stride) = (target.start, still.0.stays_by_rank(), still.0.stride);
        for link in &mut *room {
            let owner = owners.trailing_zeros() as usize % BATCH;
            *link = start.owned_by(owner).with(stays[usize::from(still.1[owner])], stride);
            owners &= owners - 1;
        }
        let from = if second.0.stays() {
            let (stays, stride) = (second.0.stays_by_rank(), second.0.stride);
            for link in &mut *room {
                *link = link.with(stays[usize::from(second.1[link.owner()])], stride);
            }
            &*room
        } else {
            halfway.extend(simd, room, second);
            halfway.links()
        };
        self.lists[list].extend(simd, from, lead);
    }
}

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
    fn extend<S: Simd>(&mut self, simd: S, links: &[Link], (axis, ranks): (&Axis, &[u8; BATCH])) {
        let factors = pairs(simd, 1 << 32 | u64::from(axis.stride));
        let (room, mut len) = (self.room_for(MOST_STEPS * links.len()), 0);
        let (steps, starts) = axis.by_rank();
        for &link in links {
            let rank = usize::from(ranks[link.owner()]);
            let (first, end) = (usize::from(starts[rank]), usize::from(starts[rank + 1]));
            let (sums, mut done) = (pairs(simd, bytemuck::cast(link)), 0);
            loop {
                let read = u32x16::from_slice(
                    simd,
                    bytemuck::cast_slice(&steps[first + done..first + done + LANES]),
                );
                (read * factors + sums).store_slice(bytemuck::cast_slice_mut(
                    &mut room[len + done..len + done + LANES],
                ));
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
