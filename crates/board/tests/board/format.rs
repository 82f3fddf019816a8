//! The order of the classes as `docs/file-format.md` gives it. Stored tables depend on it, so it
//! must never change.

use std::collections::HashSet;

use morris_board::{Material, PerfectHash, Position, Side, Stones, Symmetry};

type Ring = (u8, u8);

fn twisted(ring: Ring, twist: u8) -> Ring {
    let image = |place: u8| {
        (if twist & 4 == 0 { place } else { 8 - place } + (twist & 2) + 4 * (twist & 1)) % 8
    };
    let side = |bits: u8| (0..8).map(|place| (bits >> place & 1) << image(place)).sum();
    (side(ring.0), side(ring.1))
}

fn least(ring: Ring) -> Ring {
    (0..8).map(|twist| twisted(ring, twist)).min().unwrap()
}

fn family(ring: Ring) -> (u32, u32, u32) {
    let mover = ring.0.count_ones();
    let opponent = ring.1.count_ones();
    (mover + opponent, mover.abs_diff(opponent), mover)
}

#[test]
fn the_documented_order_is_the_hash() {
    let rings = (0..=255).flat_map(|mover| (0..=255).map(move |opponent| (mover, opponent)));
    let mut shapes: Vec<Ring> =
        rings.filter(|&ring| ring.0 & ring.1 == 0 && ring == least(ring)).collect();
    shapes.sort_by_key(|&ring| (family(ring), ring.min(least((ring.1, ring.0))), ring));
    shapes.retain(|ring| ring.0.count_ones() <= 4 && ring.1.count_ones() <= 3);

    let mut tiles = Vec::new();
    for (middle, outer) in (0..shapes.len()).flat_map(|m| (0..shapes.len()).map(move |o| (m, o))) {
        for inner in outer..shapes.len() {
            let stones = |side: fn(Ring) -> u8| {
                [middle, outer, inner].map(|s| side(shapes[s]).count_ones()).iter().sum::<u32>()
            };
            if (stones(|ring| ring.0), stones(|ring| ring.1)) == (4, 3) {
                tiles.push((family(shapes[middle]), family(shapes[outer]), [middle, outer, inner]));
            }
        }
    }
    tiles.sort();

    let hash = PerfectHash::new(Material::moving(4, 3)).unwrap();
    let mut classes = 0;
    for [middle, outer, inner] in tiles.into_iter().map(|tile| tile.2.map(|shape| shapes[shape])) {
        let mut seen = HashSet::new();
        for cell in 0..64 {
            let outer = twisted(outer, cell / 8);
            let inner = twisted(inner, cell % 8);
            let sides = [[inner.0, middle.0, outer.0, 0], [inner.1, middle.1, outer.1, 0]];
            let [mover, opponent] =
                sides.map(|rings| (Stones::from_bits(u32::from_le_bytes(rings)), 0));
            let position = Position::new(mover, opponent, Side::White).unwrap();
            if seen.insert(Symmetry::all().map(|symmetry| position.transformed(symmetry)).min()) {
                assert_eq!(hash.position(classes), Some(position));
                classes += 1;
            }
        }
    }
    assert_eq!(classes, hash.classes());
}
