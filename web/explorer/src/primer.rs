//! The rules of the tables' game, for someone who has never played it.

use morris_board::{Blocked, FullBoard, Rules, Side, TakeFromMill};

/// The rules, a few sentences to a topic.
pub fn sentences(rules: Rules) -> Vec<String> {
    vec![placing(rules), mills(rules), moving(rules), ending(rules)]
}

fn placing(rules: Rules) -> String {
    let stones = match Side::BOTH.map(|side| rules.hand(side)) {
        [white, black] if white == black => format!("Each side has {white} stones."),
        [white, black] => format!("White has {white} stones, and Black has {black}."),
    };
    format!("{stones} Take turns to place one on an empty point.")
}

fn mills(rules: Rules) -> String {
    let protection = match rules.switches().take_from_mill {
        TakeFromMill::WhenForced => " A stone in a mill is safe, unless there is no other.",
        TakeFromMill::Never => " A stone in a mill is safe.",
        _ => "",
    };
    let double = if rules.most_takes() > 1 { " Two mills at once take two." } else { "" };
    format!(
        "Three of your stones on a line are a mill. Each time that you close one, take a stone of the other side.{protection}{double}"
    )
}

fn moving(rules: Rules) -> String {
    let own = rules.switches();
    let when = if own.move_while_placing { "Instead of placing" } else { "Once all are placed" };
    let condition = if own.fly_with_empty_hand { " and none in hand" } else { "" };
    let flight = own.flying.then(|| {
        format!(" A side with only {} stones{condition} may jump to any empty point.", own.fly_at)
    });
    format!("{when}, slide a stone along a line to the next point.{}", flight.unwrap_or_default())
}

fn ending(rules: Rules) -> String {
    let own = rules.switches();
    let (wins, draws) = match own.blocked {
        Blocked::Loses => (", or with no move", ""),
        _ => ("", " A side with no move draws."),
    };
    let full = match own.full_board {
        _ if !own.can_fill_board() => "",
        FullBoard::Loses => " On a full board, the side to move loses.",
        FullBoard::Wins => " On a full board, the side to move wins.",
        _ => " A full board is a draw.",
    };
    let limit =
        rules.draw_after().map(|plies| format!(", or after {plies} turns without a capture"));
    let lower =
        rules.draw_after_three().map(|plies| format!(" ({plies} once a side has three stones)"));
    format!(
        "You win by leaving the other side with two stones{wins}.{draws}{full} The game is drawn when a position comes for the third time{}{}.",
        limit.unwrap_or_default(),
        lower.unwrap_or_default(),
    )
}
