//! Everything that the page shows about a game. The page knows no rules: it draws this.

use morris_board::{Game, Move, Position, Side, Value};
use morris_db::{Mistake, Tablebase};
use serde_json::json;

use crate::failure::Failure;
use crate::show;

/// A game's turns as text, with the last even if it still lacks a capture.
pub fn moves(game: &Game) -> Vec<String> {
    game.turns()
        .map(|(_, turn)| turn)
        .chain(game.begun_turn())
        .map(|turn| turn.to_string())
        .collect()
}

/// The whole game's moves, and the position after the first `at` of them.
pub fn describe(tables: &Tablebase, game: &Game, at: Option<usize>) -> serde_json::Value {
    let begun = game.begun_turn().map(|turn| {
        let mut before = game.clone();
        before.undo();
        (before.position(), turn)
    });
    let turns: Vec<(Position, Move)> = game.turns().chain(begun).collect();
    let history = turns.iter().enumerate().map(|(index, (position, turn))| {
        let (best, value) = (tables.value(position).ok(), value_of(tables, position, *turn));
        let mut entry = step(*turn, value);
        entry["number"] = game.move_number(index).into();
        entry["turn"] = side(position.turn()).into();
        let mistake = best.zip(value).and_then(|(best, value)| Mistake::of(best, value));
        entry["mistake"] = mistake.map(show::mistake).into();
        entry
    });

    let at = at.unwrap_or(usize::MAX).min(turns.len());
    let mut shown = game.clone();
    for _ in at..turns.len() {
        shown.undo();
    }
    let (position, rules) = (shown.position(), game.rules());
    let (value, ending) = (tables.value(&position), shown.ending());
    let stones = |side| {
        json!({
            "points": Vec::from_iter(position.stones(side).iter().map(|point| point.to_string())),
            "hand": position.hand(side),
        })
    };
    json!({
        "fen": position.to_string(),
        "turn": side(position.turn()),
        "white": stones(Side::White),
        "black": stones(Side::Black),
        "verdict": match (ending, &value) {
            (Some(ending), _) => ending.to_string(),
            (None, Ok(value)) => show::verdict(&position, *value, rules),
            (None, Err(_)) => format!("{} to move", position.turn()),
        },
        "over": ending.is_some(),
        "problem": tables.answer(&position).err().map(|error| Failure::from(error).line()),
        "steps": if ending.is_some() { Vec::new() } else { steps(tables, &position) },
        "history": Vec::from_iter(history),
        "at": at,
    })
}

/// What one click can do, best first: a placement, a slide, a flight or a capture.
fn steps(tables: &Tablebase, position: &Position) -> Vec<serde_json::Value> {
    let mut firsts = Vec::new();
    for turn in position.moves(tables.rules()) {
        // Two captures are listed in one order, and either may be the first click.
        let is_capture = turn.to().is_none();
        firsts.extend(turn.steps().take(if is_capture { 2 } else { 1 }));
    }
    firsts.retain(|&first| position.play(tables.rules(), first).is_ok());
    firsts.sort_by_cached_key(Move::to_string);
    firsts.dedup();
    let mut valued: Vec<_> =
        firsts.into_iter().map(|first| (first, value_of(tables, position, first))).collect();
    valued.sort_by_key(|&(_, value)| std::cmp::Reverse(value));
    valued.into_iter().map(|(first, value)| step(first, value)).collect()
}

/// The value of a turn or a part of one for the side that makes it, if the tables have it.
fn value_of(tables: &Tablebase, position: &Position, turn: Move) -> Option<Value> {
    let next = position.play(tables.rules(), turn).ok()?;
    // The next position may have a distance, or be the end, while this one's table has none.
    let has_distances = tables.best_metric(position) == morris_db::Metric::Distance;
    let value =
        if has_distances { tables.value(&next).ok()? } else { tables.outcome(&next).ok()?.into() };
    Some(if next.pending_takes() > 0 { value } else { value.before_move() })
}

fn step(turn: Move, value: Option<Value>) -> serde_json::Value {
    json!({
        "move": turn.to_string(),
        "from": turn.from().map(|point| point.to_string()),
        "to": turn.to().map(|point| point.to_string()),
        "takes": Vec::from_iter(turn.takes().map(|point| point.to_string())),
        "outcome": value.map(|value| value.outcome().to_string()),
        "plies": value.and_then(Value::plies).map(|plies| plies.0),
    })
}

fn side(side: Side) -> String {
    side.to_string().to_lowercase()
}
