//! Everything that the page shows about a game. The page knows no rules: it draws this.

use morris_board::{Game, Move, Position, Rules, Side};
use morris_db::{Answer, Evaluation, Judgement, Tablebase};
use serde::Serialize;
use serde_json::json;

use crate::failure::Failure;
use crate::show;

/// A game's turns as text, with the last even if it still lacks a capture.
pub fn moves(game: &Game) -> Vec<String> {
    game.turns_begun().map(|(_, turn)| turn.to_string()).collect()
}

/// The whole game's moves, and the position after the first `at` of them.
pub fn describe(tables: &Tablebase, game: &Game, at: Option<usize>) -> serde_json::Value {
    let turns = Vec::from_iter(game.turns_begun());
    let mut judgements = tables.judge(game);
    let history = turns.iter().enumerate().map(|(index, (position, turn))| {
        let judgement = judgements.next().and_then(Result::ok);
        let mut entry = json!(Step::new(*turn, judgement.as_ref().map(Judgement::evaluation)));
        entry["number"] = game.move_number(index).into();
        entry["turn"] = side(position.turn()).into();
        entry["mistake"] = judgement.and_then(|judged| judged.mistake()).map(show::mistake).into();
        entry
    });

    let at = at.unwrap_or(usize::MAX).min(turns.len());
    let mut shown = game.clone();
    for _ in at..turns.len() {
        shown.undo();
    }
    let (counted, position, rules) = (shown.counted_position(), shown.position(), game.rules());
    let (value, answer, ending) =
        (tables.evaluate(&counted), tables.answer_counted(&counted), shown.ending());
    let stones = |side| {
        json!({
            "points": Vec::from_iter(position.stones(side).iter().map(|point| point.to_string())),
            "hand": position.hand(side),
        })
    };
    json!({
        "fen": counted.to_string(),
        "counter": show::counter(&counted, rules),
        "turn": side(position.turn()),
        "white": stones(Side::White),
        "black": stones(Side::Black),
        "verdict": match (ending, &value) {
            (Some(ending), _) => ending.to_string(),
            (None, Ok(value)) => show::verdict(&counted, *value, rules),
            (None, Err(_)) => format!("{} to move", position.turn()),
        },
        "over": ending.is_some(),
        "problem": answer.as_ref().err().map(|error| Failure::from(error).line()),
        "steps": if ending.is_some() { Vec::new() } else { steps(rules, &position, answer.as_ref().ok()) },
        "history": Vec::from_iter(history),
        "at": at,
    })
}

/// What one click can do, best first: a placement, a slide, a flight or a capture.
fn steps(rules: Rules, position: &Position, answer: Option<&Answer>) -> Vec<Step> {
    if let Some(answer) = answer {
        return answer
            .steps(rules)
            .iter()
            .map(|step| Step::new(step.turn, Some(step.evaluation())))
            .collect();
    }
    // Where the tables end, the game can still go on.
    let mut firsts = Vec::from_iter(position.moves(rules).into_iter().flat_map(Move::steps));
    firsts.retain(|&first| position.play(rules, first).is_ok());
    firsts.sort_by_cached_key(Move::to_string);
    firsts.dedup();
    firsts.into_iter().map(|first| Step::new(first, None)).collect()
}

#[derive(Serialize)]
struct Step {
    r#move: String,
    from: Option<String>,
    to: Option<String>,
    takes: Vec<String>,
    /// Absent where the tables lack it.
    #[serde(flatten)]
    value: Option<Evaluation>,
}

impl Step {
    fn new(turn: Move, value: Option<Evaluation>) -> Step {
        Step {
            r#move: turn.to_string(),
            from: turn.from().map(|point| point.to_string()),
            to: turn.to().map(|point| point.to_string()),
            takes: turn.takes().map(|point| point.to_string()).collect(),
            value,
        }
    }
}

fn side(side: Side) -> String {
    side.to_string().to_lowercase()
}
