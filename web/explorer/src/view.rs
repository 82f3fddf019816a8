//! What the page shows about the end of a game. The page knows no rules: it draws this.
//!
//! The board needs no table, its values need some, and its traps many. So they are three answers,
//! and a slow one does not hold back the others.

use std::collections::BTreeMap;

use morris_board::{Ending, Game, Move, Outcome, Point, Position, Rules, Side};
use morris_db::{Answer, Error, Explanation, Judgement, RankedMove, Tablebase, words};
use serde::Serialize;

use crate::Problem;

#[derive(Serialize)]
pub struct Board {
    fen: Position,
    counter: u16,
    limit: Option<u8>,
    turn: Side,
    white: Stones,
    black: Stones,
    /// The stones that must be taken.
    pending: u8,
    ending: Option<String>,
    winner: Option<Side>,
    /// What one click can do: a placement, a slide, a flight or a capture.
    steps: Vec<Step>,
    /// Why a stone cannot be taken.
    protected: BTreeMap<Point, String>,
    last: Option<Step>,
}

#[derive(Serialize)]
struct Stones {
    points: Vec<Point>,
    hand: u8,
}

#[derive(Serialize)]
struct Step {
    r#move: Move,
    from: Option<Point>,
    to: Option<Point>,
    takes: Vec<Point>,
}

impl From<Move> for Step {
    fn from(turn: Move) -> Step {
        Step { r#move: turn, from: turn.from(), to: turn.to(), takes: turn.takes().collect() }
    }
}

#[derive(Serialize)]
pub struct Values {
    verdict: Option<String>,
    /// What a hint says of the best steps.
    hint: Option<&'static str>,
    /// Best first.
    steps: Vec<Valued>,
    problem: Option<String>,
}

#[derive(Serialize)]
struct Valued {
    #[serde(flatten)]
    step: RankedMove,
    /// Whether it wins the game at once.
    ends: bool,
    /// Whether no other step ranks above it.
    best: bool,
    /// What there is to say beside its value.
    words: Option<String>,
}

#[derive(Serialize)]
pub struct Judged {
    #[serde(flatten)]
    judgement: Judgement,
    /// Whether it has won the game.
    ends: bool,
    /// Why it was a mistake, if it was.
    reasons: Vec<String>,
    /// The lines that those name, as [`Explanation`] has them.
    punishment: Vec<Move>,
    missed_win: Vec<Move>,
}

/// Why no game under these rules has a position, if its numbers of stones tell.
pub(crate) fn impossibility(position: &Position, rules: Rules) -> Option<String> {
    let total = |side| position.stones(side).len() + position.hand(side);
    let mover = position.turn();
    let most = rules.stones();
    if let Some(side) = Side::BOTH.into_iter().find(|&side| total(side) > most) {
        let stones = total(side);
        return Some(format!(
            "{side} has {stones} stones on the board and in hand, and a side has at most {most}"
        ));
    }
    // The side to move may have just lost its third stone.
    for (side, least) in [(mover, 2), (mover.other(), 3)] {
        if total(side) < least {
            return Some(format!(
                "{side} has fewer than three stones, so the game would have ended earlier"
            ));
        }
    }
    let material = position.material();
    if material.is_lost() || rules.tables().contains(&material) || position.pending_takes() > 0 {
        return None;
    }
    Some(format!(
        "{mover} cannot be to move with {} in hand against {}: check the stones in hand and the side to move",
        material.mover_hand, material.opponent_hand
    ))
}

pub fn board(game: &Game) -> Board {
    let position = game.position();
    let rules = game.rules();
    let stones =
        |side| Stones { points: position.stones(side).iter().collect(), hand: position.hand(side) };
    let ending = match impossibility(&game.start(), rules) {
        Some(reason) => Some(format!("No game has this position: {reason}")),
        None => words::ending(game),
    };
    let moves = position.moves(rules).into_iter().filter(|_| ending.is_none());
    let mut steps: Vec<_> = moves.flat_map(|turn| position.first_steps(rules, turn)).collect();
    steps.sort_by_key(|step| step.alphabetical());
    steps.dedup();
    let refusal = |point| Some((point, position.play(rules, Move::take(point)).err()?.to_string()));
    let victims = position.stones(position.turn().other()).iter();
    Board {
        fen: position,
        counter: position.counter(),
        limit: position.material().limit(rules),
        turn: position.turn(),
        white: stones(Side::White),
        black: stones(Side::Black),
        pending: position.pending_takes(),
        winner: match game.ending() {
            Some(Ending::Won(side)) => Some(side),
            _ => None,
        },
        ending,
        steps: steps.into_iter().map(Step::from).collect(),
        protected: victims.filter(|_| position.pending_takes() > 0).filter_map(refusal).collect(),
        last: game.turns_begun().last().map(|(_, turn)| turn.into()),
    }
}

/// The position's value and each step's. With `traps`, draws come in the order of their chances.
pub fn values(
    game: &Game,
    tables: &Tablebase,
    traps: bool,
    describe: fn(&Error) -> String,
) -> Result<Values, Problem> {
    let mut answer = match Answer::in_game(tables, game) {
        // At the edge of the tables that were kept, the position's own value may still be known.
        Err(error @ Error::Missing { .. }) => {
            let verdict = tables.value(&game.position()).ok().map(|own| words::verdict(game, own));
            let problem = Some(describe(&error));
            return Ok(Values { verdict, hint: None, steps: Vec::new(), problem });
        }
        answer => answer?,
    };
    if traps {
        answer.rank_draws(tables, game)?;
    }
    let position = game.position();
    let rules = game.rules();
    let valued = |step: RankedMove| {
        let next = position.play(rules, step.turn);
        let ends = next.is_ok_and(|next| next.ending(rules) == Some(Outcome::Loss));
        let best = step.ties_with(&answer.moves[0]);
        Valued { step, ends, best, words: words::remark(&step) }
    };
    let steps = answer.steps(rules).into_iter().map(valued).collect();
    let verdict = Some(words::answer(game, &answer));
    Ok(Values { verdict, hint: Some(words::hint(&answer)), steps, problem: None })
}

/// The verdict on a game's last turn.
pub fn judgement(game: &Game, tables: &Tablebase) -> Result<Judged, Problem> {
    let judgement = Judgement::of_last(tables, game)?;
    let judgement = judgement.ok_or_else(|| Problem::input("there is no whole move to judge"))?;
    let why = Explanation::of(tables, game, &judgement)?;
    let reasons =
        why.as_ref().map(|why| words::explanation(&judgement, why, |turn| turn.to_string()));
    let ends = game.ending() == Some(Ending::Won(judgement.position.turn()));
    let (punishment, missed_win) =
        why.map(|why| (why.punishment, why.missed_win)).unwrap_or_default();
    Ok(Judged { judgement, ends, reasons: reasons.unwrap_or_default(), punishment, missed_win })
}
