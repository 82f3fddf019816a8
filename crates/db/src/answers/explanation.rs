//! Why a move wins or loses: the line that leads to its capture or its blockade.

use morris_board::{CountedPosition, Move, Outcome};
use serde::{Serialize, Serializer};

use crate::{Error, Judgement, Metric, Tablebase, promise};

/// Why a move was a mistake.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// The moves that would have kept the outcome, best first.
    #[serde(serialize_with = "as_words")]
    pub better_moves: Vec<Move>,
    /// If the move loses, the [line that decides](Tablebase::deciding_line) after it.
    #[serde(serialize_with = "as_words")]
    pub punishment: Vec<Move>,
    /// If it gave up a win, the line that would have decided in its place.
    #[serde(serialize_with = "as_words")]
    pub missed_win: Vec<Move>,
}

fn as_words<S: Serializer>(moves: &[Move], out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(moves.iter().map(Move::to_string))
}

impl Tablebase {
    /// Explains a judged move, if it was a mistake.
    ///
    /// # Errors
    /// As [`Tablebase::deciding_line`].
    pub fn explain(&self, judgement: &Judgement) -> Result<Option<Explanation>, Error> {
        let before = CountedPosition { position: judgement.position, counter: judgement.counter };
        let explain = |_| {
            Ok(Explanation {
                better_moves: judgement.sound_moves.clone(),
                punishment: self.deciding_line(&before.after(self.rules(), judgement.turn))?,
                missed_win: self.deciding_line(&before)?,
            })
        };
        judgement.mistake().map(explain).transpose()
    }

    /// Best play by both sides, up to the capture that puts the winner ahead, or to the end of the
    /// game. Empty for a draw. With outcomes alone it is only the first move, since nothing tells
    /// which of the others make progress.
    ///
    /// # Errors
    /// As [`Tablebase::outcome`], for any position near the line.
    pub fn deciding_line(&self, start: &CountedPosition) -> Result<Vec<Move>, Error> {
        self.deciding_line_within(start, usize::MAX)
    }

    /// [`Tablebase::deciding_line`], cut off after `most` moves.
    pub(crate) fn deciding_line_within(
        &self,
        start: &CountedPosition,
        most: usize,
    ) -> Result<Vec<Move>, Error> {
        let (rules, metric) = (self.rules(), self.best_metric(&start.position));
        let has_progress = metric == Metric::Distance || rules.draw_after().is_some();
        let (mut counted, mut line) = (*start, Vec::new());
        let mut value = self.evaluate_in(start, metric)?;
        while value.outcome != Outcome::Draw && line.len() < if has_progress { most } else { 1 } {
            // Of equal moves, the one that a player would think of.
            let mut moves = counted.position.moves(rules);
            moves.sort_by_cached_key(|&turn| -promise(&counted.position.after(turn), rules));
            let values = moves
                .into_iter()
                .map(|turn| Ok((turn, self.evaluate_move(&counted, turn, metric)?)));
            let is_best =
                |found: &Result<_, Error>| found.as_ref().map_or(true, |(_, own)| *own == value);
            let Some((best, _)) = values.into_iter().find(is_best).transpose()? else { break };
            line.push(best);
            counted = counted.after(rules, best);
            let left = counted.position.material();
            if value.outcome == Outcome::Win
                && best.takes().count() > 0
                && left.opponent_total() > left.mover_total()
            {
                break;
            }
            value = self.evaluate_in(&counted, metric)?;
        }
        Ok(line)
    }
}
