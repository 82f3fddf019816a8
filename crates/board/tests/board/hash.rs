//! The perfect hash is a bijection between symmetry classes and indexes.

use std::collections::HashSet;

use morris_board::{Material, PerfectHash, Position, Rules, Side, Stones, Symmetry, Variant};

fn subsets(size: u32) -> Vec<Stones> {
    (0..1u32 << 24).filter(|bits| bits.count_ones() == size).map(Stones::from_bits).collect()
}

#[test]
fn small_tables_have_one_index_for_each_class() {
    for (mover, opponent) in [(0, 0), (0, 1), (2, 1), (2, 3), (3, 3)] {
        let hash = PerfectHash::new(Material::moving(mover, opponent)).unwrap();
        let mut classes = HashSet::new();
        let mut indexes = HashSet::new();
        let blacks = subsets(opponent.into());
        for white in subsets(mover.into()) {
            for position in
                blacks.iter().filter_map(|&b| Position::new((white, 0), (b, 0), Side::White))
            {
                let class = Symmetry::all().map(|symmetry| position.transformed(symmetry)).min();
                classes.insert((class, hash.index(&position)));
                indexes.insert(hash.index(&position).unwrap());
            }
        }
        assert_eq!(classes.len() as u64, hash.classes());
        assert_eq!(indexes, (0..hash.classes()).collect());
    }
}

#[test]
fn every_table_inverts_under_every_symmetry() {
    let mut random = fastrand::Rng::with_seed(1);
    for (mover, opponent) in (0..=12).flat_map(|m| (0..=12).map(move |o| (m, o))) {
        let hash = PerfectHash::new(Material::moving(mover, opponent)).unwrap();
        let ends = [0, hash.classes() - 1];
        for index in (0..500).map(|_| random.u64(..hash.classes())).chain(ends) {
            let position = hash.position(index).unwrap();
            for symmetry in Symmetry::all() {
                assert_eq!(hash.index(&position.transformed(symmetry)), Some(index), "{position}");
            }
        }
        for start in [0, random.u64(..hash.classes()), hash.classes().saturating_sub(900)] {
            let one_by_one = (start..start + 2000).map_while(|index| hash.position(index));
            assert!(hash.positions_from(start).take(2000).eq(one_by_one.clone()));
            let other = PerfectHash::new(Material::moving(opponent, mover)).unwrap();
            assert!(
                hash.passed_from(start)
                    .take(2000)
                    .eq(one_by_one.filter_map(|position| other.index(&position.passed())))
            );
        }
        assert_eq!(hash.position(hash.classes()), None);
    }
}

#[test]
fn symmetries_are_distinct_and_keep_the_lines() {
    let rules = Rules::new(Variant::Morabaraba);
    let images = |symmetry: Symmetry| -> Vec<Stones> {
        rules.mills().iter().map(|&mill| symmetry.stones(mill)).collect()
    };
    assert!(Symmetry::all().flat_map(images).all(|mill| rules.mills().contains(&mill)));
    assert_eq!(Symmetry::all().map(images).collect::<HashSet<_>>().len(), 16);
    for (symmetry, &mill) in Symmetry::all().zip(rules.mills()) {
        assert_eq!(symmetry.stones(mill), mill.iter().map(|point| symmetry.point(point)).collect());
    }
}

#[test]
fn the_games_have_their_known_sizes() {
    let standard = Rules::default().tables();
    let classes = standard.iter().map(|&table| PerfectHash::new(table).unwrap().classes());
    assert_eq!((standard.len(), classes.sum::<u64>()), (498, 26_761_334_939));
    assert_eq!(standard.iter().filter(|table| table.is_moving()).count(), 49);
    assert_eq!(Rules::new(Variant::Lasker).tables().len(), 3_070);
    assert_eq!(Rules::new(Variant::Morabaraba).tables().len(), 1_216);
}
