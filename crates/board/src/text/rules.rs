//! The rules in words.

use std::fmt;

use crate::{Blocked, DoubleMill, Plies, Rules, Switches, TakeFromMill};

/// The game's name, and in brackets whatever differs from its usual rules.
impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let variant = self.switches().nearest();
        f.write_str(variant.title())?;
        let changes = changes(self.switches(), variant.switches());
        if changes.is_empty() { Ok(()) } else { write!(f, " ({})", changes.join(", ")) }
    }
}

/// A few words for each way in which some switches differ from the usual ones.
fn changes(own: Switches, usual: Switches) -> Vec<String> {
    let stones = format!("{} stones", own.hands_text());
    let full_board = format!("the side to move {} on a full board", own.full_board);
    let plies = Plies(own.draw_after.unwrap_or(0).into());
    let limit = format!("drawn after {plies} without a capture");
    let with_three = format!("or {} with three stones", own.draw_after_three.unwrap_or(0));
    let all = [
        (own.hands != usual.hands, stones.as_str()),
        (own.all_hands, "and all smaller hands"),
        (own.move_while_placing != usual.move_while_placing, "moving while placing"),
        (own.flying != usual.flying, if own.flying { "flying" } else { "no flying" }),
        (own.fly_at == 4, "four stones fly"),
        (own.fly_with_empty_hand, "flying only with an empty hand"),
        (own.take_from_mill == TakeFromMill::Always, "mills never protect"),
        (own.take_from_mill == TakeFromMill::Never, "mills always protect"),
        (own.double_mill == DoubleMill::Two, "a double mill takes two"),
        (own.blocked == Blocked::Draws, "a blockade draws"),
        (own.full_board != usual.full_board, &full_board),
        (own.draw_after.is_some(), &limit),
        (own.draw_after_three.is_some(), &with_three),
    ];
    all.into_iter().filter(|&(differs, _)| differs).map(|(_, words)| words.to_owned()).collect()
}
