//! Move ordering for searches.

use morris_board::{Position, Rules, Stones};

/// A guess at how good a position is for the side that has just moved. It only orders moves, so it
/// decides how long the search takes and never what it finds.
#[doc(hidden)]
pub fn promise(position: &Position, rules: Rules) -> i32 {
    let (theirs, ours) =
        (position.stones(position.turn()), position.stones(position.turn().other()));
    let empty = position.empty();
    let (mut our_threats, mut their_threats) = (Stones::NONE, Stones::NONE);
    for &mill in rules.mills() {
        let gap = mill & empty;
        if gap.len() == 1 && ours.covers(mill - gap) {
            our_threats = our_threats | gap;
        } else if gap.len() == 1 && theirs.covers(mill - gap) {
            their_threats = their_threats | gap;
        }
    }
    let freedom = |stones: Stones| -> i32 {
        stones.iter().map(|point| i32::from((rules.neighbours(point) & empty).len())).sum()
    };
    let threat = |threats: Stones, at_least: u8| i32::from(threats.len() >= at_least);
    // A capture counts most, then leaving no mill to close, then two threats at once.
    -100 * i32::from(theirs.len())
        - 60 * threat(their_threats, 1)
        - 10 * i32::from(their_threats.len())
        + 10 * threat(our_threats, 1)
        + 50 * threat(our_threats, 2)
        + 4 * (freedom(ours) - freedom(theirs))
}
