//! Judging the moves of a game.

use morris_board::{Game, Move, Outcome, Position, Side, ToCapture, Value};
use serde::{Serialize, Serializer};

use super::evaluation::as_word;
use crate::{Answer, Error, Evaluation, Tablebase};

/// What a move threw away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mistake {
    /// A won position is now drawn or lost.
    GaveUpWin,
    /// A drawn position is now lost.
    GaveUpDraw,
}

/// One move of a game, beside the best that there was. Values are for the side that made it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Judgement {
    /// The position before the move.
    pub position: Position,
    /// The move that was played.
    pub turn: Move,
    /// Its value.
    pub value: Value,
    /// The value of the position, and so of its best moves.
    pub best_value: Value,
    /// Those moves.
    pub best_moves: Vec<Move>,
    /// Under a limit, the move's plies to the next capture, unless it draws.
    pub to_capture: Option<ToCapture>,
    /// Those of the best moves.
    pub best_to_capture: Option<ToCapture>,
    /// The moves that keep the position's outcome, best first.
    pub sound_moves: Vec<Move>,
    /// Whether some legal move has a worse outcome than the best.
    pub is_critical: bool,
    /// Under a limit, the plies since the last capture before the move.
    pub counter: u16,
}

/// How one side did in its critical positions: those in which some move would have been a mistake.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Accuracy {
    /// Its critical positions.
    pub critical: usize,
    /// Those in which it made no mistake.
    pub right: usize,
}

impl Accuracy {
    /// The accuracy of one side over some judged moves.
    pub fn of<'a>(side: Side, judgements: impl IntoIterator<Item = &'a Judgement>) -> Accuracy {
        let own = judgements
            .into_iter()
            .filter(|judged| judged.position.turn() == side && judged.is_critical);
        own.fold(Accuracy::default(), |sum, judged| Accuracy {
            critical: sum.critical + 1,
            right: sum.right + usize::from(judged.mistake().is_none()),
        })
    }
}

impl Judgement {
    /// Judges one of an answer's moves, which has this value.
    fn new(answer: &Answer, turn: Move, played: Evaluation) -> Judgement {
        let sound_moves = Vec::from_iter(answer.sound_moves());
        Judgement {
            position: answer.position,
            turn,
            value: played.value(),
            to_capture: played.to_capture,
            best_value: answer.value,
            best_to_capture: answer.to_capture,
            best_moves: answer.best_moves().collect(),
            is_critical: sound_moves.len() < answer.moves.len(),
            sound_moves,
            counter: answer.counter,
        }
    }

    /// The move's value, with whichever distance there is.
    pub fn evaluation(&self) -> Evaluation {
        Evaluation::of(self.value, self.to_capture)
    }

    /// That of the best moves.
    pub fn best_evaluation(&self) -> Evaluation {
        Evaluation::of(self.best_value, self.best_to_capture)
    }

    /// What the move threw away, if it changed the outcome.
    pub fn mistake(&self) -> Option<Mistake> {
        match self.best_value.outcome() {
            best if best == self.value.outcome() => None,
            Outcome::Win => Some(Mistake::GaveUpWin),
            _ => Some(Mistake::GaveUpDraw),
        }
    }
}

impl Tablebase {
    /// Judges a legal turn at the end of a game, by the answer [as it stands there](Answer::in_game).
    ///
    /// # Errors
    /// As [`Tablebase::answer`].
    pub fn judge_in_game(&self, game: &Game, turn: Move) -> Result<Judgement, Error> {
        let (counted, metric) = (game.counted_position(), self.best_metric(&game.position()));
        let answer = self.answer_counted_in(&counted, metric)?.in_game(game);
        let played = match game.occurrences(&counted.position.after(turn)) {
            2.. => Value::DRAW.into(),
            _ => self.evaluate_move(&counted, turn, metric)?,
        };
        Ok(Judgement::new(&answer, turn, played))
    }

    /// Judges each whole turn of a game in order.
    ///
    /// # Errors
    /// A game under other rules than the tables' gives [`Error::OtherGame`] and nothing else. Any
    /// move can fail as [`Tablebase::answer`] does.
    pub fn judge<'a>(
        &'a self,
        game: &'a Game,
    ) -> impl Iterator<Item = Result<Judgement, Error>> + 'a {
        let refusal = (game.rules() != self.rules())
            .then(|| Error::OtherGame { game: game.rules(), tables: self.rules() });
        let turns = game.turns().take(if refusal.is_some() { 0 } else { usize::MAX });
        refusal.map(Err).into_iter().chain(turns.enumerate().map(|(index, (position, turn))| {
            let (counted, metric) = (game.counted_after(index), self.best_metric(&position));
            let best = self.answer_counted_in(&counted, metric)?;
            Ok(Judgement::new(&best, turn, self.evaluate_move(&counted, turn, metric)?))
        }))
    }
}

impl Serialize for Judgement {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serde_with::with_prefix!(best "best_");
        #[derive(Serialize)]
        struct Fields {
            #[serde(serialize_with = "as_word")]
            r#move: Move,
            #[serde(serialize_with = "as_word")]
            turn: Side,
            #[serde(flatten)]
            value: Evaluation,
            #[serde(flatten, with = "best")]
            best_value: Evaluation,
            best_moves: Vec<String>,
            mistake: Option<Mistake>,
            critical: bool,
        }
        let fields = Fields {
            r#move: self.turn,
            turn: self.position.turn(),
            value: self.evaluation(),
            best_value: self.best_evaluation(),
            best_moves: self.best_moves.iter().map(Move::to_string).collect(),
            mistake: self.mistake(),
            critical: self.is_critical,
        };
        fields.serialize(serializer)
    }
}
