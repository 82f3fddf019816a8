//! What the page shows about the end of a game. The page knows no rules: it draws this.
//!
//! The board needs no table, its values need some, and its traps many. So they are three answers,
//! and a slow one does not hold back the others.

use morris_board::{Game, Move, Point, Position, Rules, Side, Stones};
use morris_db::{Answer, Error, Tablebase};
use serde_json::{Value, json};

use crate::{Page, Problem, Traps, words};

fn side(side: Side) -> String {
    side.to_string().to_lowercase()
}

fn names(points: impl Iterator<Item = Point>) -> Vec<String> {
    points.map(|point| point.to_string()).collect()
}

fn step(turn: Move) -> Value {
    let name = |point: Option<Point>| point.map(|point| point.to_string());
    json!({ "move": turn.to_string(), "from": name(turn.from()), "to": name(turn.to()), "takes": names(turn.takes()) })
}

/// Why no game under these rules has a position, if its numbers of stones tell.
pub(crate) fn impossibility(position: &Position, rules: Rules) -> Option<String> {
    let total = |side| position.stones(side).len() + position.hand(side);
    let (mover, other) = (position.turn(), position.turn().other());
    if let Some(side) =
        [Side::White, Side::Black].into_iter().find(|&side| total(side) > rules.stones())
    {
        Some(format!(
            "{side} has {} stones on the board and in hand, and a side has at most {}",
            total(side),
            rules.stones()
        ))
    } else if let Some(side) =
        [(mover, 2), (other, 3)].into_iter().find(|&(side, least)| total(side) < least)
    {
        Some(format!(
            "{} has fewer than three stones, so the game would have ended earlier",
            side.0
        ))
    } else if !position.material().is_lost()
        && !rules.tables().contains(&position.material())
        && position.pending_takes() == 0
    {
        let [own, others] = [mover, other].map(|side| position.hand(side));
        Some(format!(
            "{mover} cannot be to move with {own} in hand against {others}: check the stones in hand and the side to move"
        ))
    } else {
        None
    }
}

pub fn board(game: &Game, tables: &Tablebase) -> Value {
    let (counted, position, rules) = (game.counted_position(), game.position(), tables.rules());
    let stones = |side| json!({ "points": names(position.stones(side).iter()), "hand": position.hand(side) });
    let ending = match impossibility(&game.start(), rules) {
        Some(reason) => Some(format!("No game has this position: {reason}")),
        None => words::ending(game),
    };
    // What one click can do: a placement, a slide, a flight or a capture.
    let mut steps = Vec::from_iter(position.moves(rules).into_iter().flat_map(Move::steps));
    steps.retain(|&first| ending.is_none() && position.play(rules, first).is_ok());
    steps.sort_by_key(|step| step.alphabetical());
    steps.dedup();
    let refusal = |point: Point| {
        let error = position.play(rules, Move::take(point)).err()?;
        Some((point.to_string(), Value::from(error.to_string())))
    };
    let victims = if position.pending_takes() > 0 {
        position.stones(position.turn().other())
    } else {
        Stones::NONE
    };
    json!({
        "fen": counted.to_string(),
        "counter": counted.counter,
        "limit": rules.limit(position.material()),
        "turn": side(position.turn()),
        "white": stones(Side::White),
        "black": stones(Side::Black),
        "pending": position.pending_takes(),
        "ending": ending,
        "steps": Vec::from_iter(steps.into_iter().map(step)),
        "protected": Value::from_iter(victims.iter().filter_map(refusal)),
        "last": game.turns_begun().last().map(|(_, turn)| step(turn)),
        "first_turn": side(game.start().turn()),
    })
}

fn answer(game: &Game, tables: &Tablebase) -> Result<Answer, Error> {
    Ok(tables.answer_counted(&game.counted_position())?.in_game(game))
}

/// The position's value, and each step's, best first.
pub fn values(game: &Game, page: &Page) -> Result<Value, Problem> {
    let (tables, counted) = (page.tables, game.counted_position());
    let verdict = |value| words::verdict(&counted, value, tables.rules());
    match answer(game, tables) {
        Ok(answer) => {
            let steps = answer.steps(tables.rules()).into_iter().map(|step| {
                let mut entry = json!(step);
                entry["repeats"] =
                    (game.occurrences(&answer.position.after(step.turn)) >= 2).into();
                entry
            });
            Ok(json!({ "verdict": verdict(answer.evaluation()), "steps": Vec::from_iter(steps) }))
        }
        // At the edge of the tables that were kept, the position's own value may still be known.
        Err(error @ Error::Missing { .. }) => {
            let own = tables.evaluate(&counted).map(verdict).ok();
            Ok(json!({ "verdict": own, "steps": [], "problem": (page.describe)(&error) }))
        }
        Err(error) => Err(error.into()),
    }
}

/// The drawing steps, best chances first. One that closes a mill stands for its best capture.
pub fn traps(game: &Game, tables: &Tablebase) -> Result<Value, Problem> {
    let answer = answer(game, tables)?;
    let (traps, mut steps) = (Traps::of(tables, game, &answer)?, Vec::<Value>::new());
    for prospect in traps.ranked(&answer).moves.iter().filter_map(|ranked| traps.after(ranked.turn))
    {
        let firsts = prospect.turn.steps().take(if prospect.turn.to().is_none() { 2 } else { 1 });
        for first in firsts.map(|first| first.to_string()) {
            if steps.iter().all(|step| step["move"] != first) {
                let (losing, replies) = (prospect.losing_replies, prospect.replies);
                steps.push(json!({ "move": first, "losing_replies": losing, "replies": replies, "words": words::traps(prospect) }));
            }
        }
    }
    Ok(steps.into())
}

/// The verdict on a game's last turn, with the reasons if it was a mistake.
pub fn judgement(mut game: Game, tables: &Tablebase) -> Result<Value, Problem> {
    let is_whole = game.begun_turn().is_none();
    let turn = game
        .undo()
        .filter(|_| is_whole)
        .ok_or_else(|| Problem::input("there is no whole move to judge"))?;
    let judgement = tables.judge_in_game(&game, turn)?;
    let explanation = match tables.explain(&judgement) {
        Err(Error::Missing { .. }) => None,
        explanation => explanation?,
    };
    let mut object = json!(judgement);
    let reasons =
        explanation.map(|why| words::explanation(&judgement, &why, |turn| turn.to_string()));
    object["reasons"] = json!(reasons.unwrap_or_default());
    Ok(object)
}
