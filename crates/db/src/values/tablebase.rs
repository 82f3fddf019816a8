use std::fmt;

use fearless_simd::Level;
use morris_board::{Move, Outcome, Plies, Position, Rules, Value};

use super::blocks::Blocks;
use super::packed::Packed;
use super::search::Search;
use crate::format::code::REACHED;
use crate::{Error, Folder, Metric};

/// The tables of one game, from a folder or a pack. Files open when they are first needed, their
/// pages are cached within a bound, and any number of threads can ask at once.
pub struct Tablebase {
    pub(crate) blocks: Blocks,
    /// For a pack, `blocks` has only its counts and any tables beside it.
    pub(super) packed: Option<Box<Packed>>,
    /// The instructions that the processor has.
    pub(super) level: Level,
}

// A panic in a storage leaves nothing half done here: a file or a block is either kept or not.
impl std::panic::UnwindSafe for Tablebase {}

impl fmt::Debug for Tablebase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Tablebase");
        fields
            .field("path", &self.folder().path())
            .field("rules", &self.rules())
            .finish_non_exhaustive()
    }
}

impl Tablebase {
    /// The rules that the tables were built for.
    pub const fn rules(&self) -> Rules {
        self.blocks.folder.rules()
    }

    /// Which tables there are, where they are, and what their headers say.
    pub const fn folder(&self) -> &Folder {
        &self.blocks.folder
    }

    /// Who wins, for the side to move. Under a limit, a win or a loss that needs more plies than
    /// the position's counter leaves is a draw.
    ///
    /// # Errors
    /// If the position is [not one of the game's](Error::is_bad_position), or its table is missing
    /// or damaged.
    #[inline]
    pub fn outcome(&self, position: &Position) -> Result<Outcome, Error> {
        match self.outcome_at_hand(position) {
            Some(outcome) => Ok(outcome),
            None => Ok(self.value_in(position, Metric::Outcome)?.outcome()),
        }
    }

    /// [`Tablebase::outcome`] with whichever distance the tables have.
    ///
    /// # Errors
    /// As [`Tablebase::outcome`].
    pub fn value(&self, position: &Position) -> Result<Value, Error> {
        self.value_in(position, self.best_metric(position))
    }

    /// The value for the side to move, with no other distance than that of `metric`.
    ///
    /// # Errors
    /// As [`Tablebase::outcome`].
    pub fn value_in(&self, position: &Position, metric: Metric) -> Result<Value, Error> {
        self.value_given(position, metric, None)
    }

    /// The same, given what the table of outcomes holds for the position, if that has been read.
    pub(crate) fn value_given(
        &self,
        position: &Position,
        metric: Metric,
        outcome: Option<Outcome>,
    ) -> Result<Value, Error> {
        if position.pending_takes() > 0 {
            let mut best = Value::from(Outcome::Loss);
            for turn in self.captures(position)? {
                best = best.max(self.move_value(position, turn, metric)?);
            }
            return Ok(best);
        }
        let stored = self.stored(&position.with_counter(0), metric == Metric::Distance, outcome)?;
        let needs_plies = metric == Metric::ToCapture || position.counter() > 0;
        let left = position.plies_left(self.rules());
        let Some(left) = left.filter(|_| needs_plies && stored != Value::DRAW) else {
            return Ok(stored);
        };
        Ok(match self.plies_to_capture(&position.with_counter(0))? {
            needed if needed.0 > left => Value::DRAW,
            needed if metric == Metric::ToCapture => Value::capturing(stored.outcome(), needed),
            _ => stored,
        })
    }

    /// The value of one of a position's own moves, for the side that makes it. Its plies count the
    /// move itself, so the best move repeats the position's value.
    ///
    /// # Errors
    /// As [`Tablebase::outcome`], for the position that it leads to.
    pub fn move_value(
        &self,
        position: &Position,
        turn: Move,
        metric: Metric,
    ) -> Result<Value, Error> {
        self.move_value_given(turn, &position.after(self.rules(), turn), metric, None)
    }

    /// The same for a move that leads to `next`, as [`Tablebase::value_given`].
    pub(crate) fn move_value_given(
        &self,
        turn: Move,
        next: &Position,
        metric: Metric,
        outcome: Option<Outcome>,
    ) -> Result<Value, Error> {
        Ok(if metric == Metric::ToCapture && turn.restarts_counter() {
            let value = self.value_given(next, Metric::Outcome, outcome)?;
            Value::capturing(value.outcome().reversed(), Plies(1))
        } else {
            self.value_given(next, metric, outcome)?.before_move()
        })
    }

    /// Whether legal play from the empty board leads to the position's class, with either colour to
    /// move. Repetition and limits play no part in it.
    ///
    /// # Errors
    /// As [`Tablebase::outcome`]; [`Error::Missing`] unless the solve was asked for this too.
    pub fn is_reachable(&self, position: &Position) -> Result<bool, Error> {
        let table = self.blocks.table_of(position)?;
        Ok(self.blocks.code(table, Metric::Reachable, table.index(position))? == REACHED)
    }

    /// The metric that says most about a position, and so about all that follow it.
    pub(crate) fn best_metric(&self, position: &Position) -> Metric {
        let metric = Metric::of_plies(self.rules());
        if metric == Metric::Distance && !self.has_distance(position) {
            Metric::Outcome
        } else {
            metric
        }
    }

    /// Whether the position's table has distances, or those that its pending captures lead to.
    fn has_distance(&self, position: &Position) -> bool {
        if position.pending_takes() > 0 {
            let leads_to_distance = |turn| self.has_distance(&position.after(self.rules(), turn));
            return self.captures(position).is_ok_and(|mut all| all.all(leads_to_distance));
        }
        let material = position.material();
        material.is_lost()
            || self.blocks.table(material).is_ok_and(|table| table.was_seen(Metric::Distance))
    }

    /// The search that finds values in this metric, if they come from a pack.
    pub(super) fn search(&self, metric: Metric) -> Option<Search<'_>> {
        let packed = self.packed.as_ref();
        let packed = packed.filter(|_| matches!(metric, Metric::Outcome | Metric::ToCapture))?;
        Some(Search::new(&self.blocks, packed))
    }

    /// What the table of outcomes, or that of distances, holds.
    #[inline]
    fn stored(
        &self,
        position: &Position,
        has_distance: bool,
        outcome: Option<Outcome>,
    ) -> Result<Value, Error> {
        let material = position.material();
        if material.is_lost() && !material.swapped().is_lost() {
            return Ok(if has_distance { Value::LOST } else { Outcome::Loss.into() });
        }
        let metric = if has_distance { Metric::Distance } else { Metric::Outcome };
        let table = self.blocks.table_of(position)?;
        if let Some(search) = self.search(metric) {
            return search.outcome(position).map(Value::from);
        }
        match outcome {
            Some(outcome) if !has_distance => return Ok(outcome.into()),
            Some(Outcome::Draw) if table.was_seen(metric) => return Ok(Value::DRAW),
            _ => {}
        }
        let index = table.index(position);
        let may_be_drawn = has_distance && outcome.is_none() && table.was_seen(metric);
        if may_be_drawn && self.blocks.is_plain_draw(table, index) {
            return Ok(Value::DRAW);
        }
        self.blocks.value(table, metric, index)
    }

    /// The plies to the next capture of a position that is not drawn, under a limit.
    fn plies_to_capture(&self, position: &Position) -> Result<Plies, Error> {
        let material = position.material();
        if material.is_lost() || !material.counts_plies(self.rules()) {
            return Ok(Plies((!material.is_lost()).into()));
        }
        if let Some(search) = self.search(Metric::ToCapture) {
            return search.plies(position);
        }
        let table = self.blocks.table_of(position)?;
        let index = table.index(position);
        match self.blocks.code(table, Metric::ToCapture, index)? {
            0 => Err(self.blocks.unknown_code(table, Metric::ToCapture, index)),
            plies => Ok(Plies(plies.into())),
        }
    }

    /// The ways to make a pending capture.
    fn captures(&self, position: &Position) -> Result<impl Iterator<Item = Move>, Error> {
        let rules = self.rules();
        let moves = position.moves(self.rules());
        if moves.is_empty() || position.pending_takes() > rules.most_takes() {
            return Err(Error::ImpossibleCapture { rules });
        }
        Ok(moves.into_iter())
    }
}
