//! Both representations, on every vector path, against what their operations mean on the board.

use fastrand::Rng;
use fearless_simd::{Simd, dispatch};
use morris_board::tiling::{Cells, Layout, Ring, Twist};
use morris_board::{Material, Stones};

use super::{Planes, SHUFFLES, Scores, Tile, inverse};
use crate::VectorPath;

fn cells(has: impl Fn(usize) -> bool) -> Cells {
    (0..64).map(|cell| u64::from(has(cell)) << cell).sum()
}

fn winning<T: Tile, S: Simd>(simd: S, cells: Cells) -> T {
    let draws = T::improve(T::NO_MOVE.load(simd), T::DRAW.load(simd), !0);
    T::store(T::negate(T::improve(draws, T::LOST.load(simd), cells)))
}

/// A shuffle reads each position where it lies after each ring is twisted by its part of the shuffle.
fn check<T: Tile, S: Simd>(simd: S) {
    let mut random = Rng::with_seed(26);
    let layout = Layout::of(Material::moving(7, 6), Default::default());
    for shuffle in 0..SHUFFLES {
        let sheet = random.choice(layout.sheets()).unwrap();
        let row = random.usize(..sheet.outer.size());
        let column = random.usize(..sheet.inner.size());
        let salt = random.u64(..);
        let wins = |(mover, opponent)| Rng::with_seed(layout.class(mover, opponent) ^ salt).bool();
        let twisted = |cell: usize| {
            let twist = |index| Twist::from_index(index);
            let rings = [
                sheet
                    .inner
                    .shape(column)
                    .ring()
                    .twisted(twist(shuffle % 8))
                    .twisted(twist(cell % 8)),
                sheet.middle.ring().twisted(twist(shuffle / 64)),
                sheet
                    .outer
                    .shape(row)
                    .ring()
                    .twisted(twist(shuffle / 8 % 8))
                    .twisted(twist(cell / 8)),
            ];
            let join = |side: fn(Ring) -> u8| {
                let [inner, middle, outer] = rings.map(side);
                Stones::from_bits(u32::from_le_bytes([inner, middle, outer, 0]))
            };
            (join(|ring| ring.mover), join(|ring| ring.opponent))
        };
        let own = cells(|cell| wins(sheet.stones(row, column, cell)));
        let tile = winning::<T, S>(simd, own);
        let expected = (cells(|cell| wins(twisted(cell))), 0);
        let shuffled = |tile: T, shuffle: usize, transposed| {
            T::store(tile.shuffled(simd, &T::shuffles()[shuffle], transposed))
        };
        let moved = shuffled(tile, shuffle, false);
        assert_eq!(moved.wins_and_losses(simd), expected, "{shuffle:o}");
        assert_eq!(shuffled(tile.transposed(simd), shuffle, true).wins_and_losses(simd), expected);
        let back = shuffled(moved, inverse(shuffle as u16).into(), false);
        assert_eq!(back.wins_and_losses(simd), (own, 0));
        assert_eq!(tile.differences(simd, &moved), own ^ expected.0);
        // Whoever can only move into the opponent's wins has lost.
        assert_eq!(T::store(T::negate(tile.load(simd))).wins_and_losses(simd), (0, own));
    }
}

#[test]
fn a_shuffle_twists_the_rings_of_every_cell() {
    for path in VectorPath::available() {
        dispatch!(path.level, simd => check::<Scores, _>(simd));
        dispatch!(path.level, simd => check::<Planes, _>(simd));
    }
}
