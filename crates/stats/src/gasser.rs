//! The size of the state space as Gasser counts it.

use morris_board::{Material, PerfectHash, Position, Side, Stones};

pub(crate) fn classes_under_any_order_of_rings(material: Material) -> Option<u64> {
    let hash = PerfectHash::new(material)?;
    // The hash already exchanges the outer and inner rings, so three rotations make all six orders.
    let rotated = |position: &Position, rings: u32| {
        let side = |side| {
            let bits = position.stones(side).bits();
            (Stones::from_bits(bits << (8 * rings) | bits >> (24 - 8 * rings)), 0)
        };
        hash.index(&Position::new(side(Side::White), side(Side::Black), position.turn())?)
    };
    let is_least = |&index: &u64| {
        hash.position(index).is_some_and(|position| {
            [1, 2].iter().all(|&rings| rotated(&position, rings) >= Some(index))
        })
    };
    Some((0..hash.classes()).filter(is_least).count() as u64)
}

#[test]
fn three_against_three_has_gassers_size() {
    assert_eq!(classes_under_any_order_of_rings(Material::moving(3, 3)), Some(56_922));
}

#[test]
fn the_filter_leaves_out_mills_that_no_capture_explains() {
    let longest: Position = "O**@OOO@/@@***@*O/O**@*O@O w".parse().unwrap();
    let two_mills: Position = "OO*OOO*O/@*@*@*@*/*@*@*@*@ w".parse().unwrap();
    let passes = |position: &Position| position.has_captures_for_its_mills(Default::default());
    assert!(passes(&longest) && !passes(&two_mills));
}
