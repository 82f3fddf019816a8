//! Outcomes that need no decoding, one at a time or in batches.
//!
//! A mapped outcome waits for memory twice, for an entry of the index and then for its page. A
//! batch asks for all its entries, then for all its pages, and so waits twice in all. From a file
//! that is not mapped, it reads pages that lie close together at once. Whatever is not at hand in
//! these ways, an error too, is left to the ordinary lookup.

use fearless_simd::dispatch;
use morris_board::{Move, Outcome, Position, Value};

use super::opened::Opened;
use crate::format::{InPlace, code};
use crate::{Error, Metric, Tablebase};

/// The positions whose memory is asked for together: about as many as a processor can wait for.
const BATCH: usize = 32;

/// Where a position's outcome is.
#[derive(Clone, Copy)]
struct Place<'a> {
    file: &'a Opened,
    in_place: Option<InPlace<'a>>,
    index: u64,
}

impl Tablebase {
    /// [`Tablebase::value_in`] for each of some positions, on the caller's thread. Outcomes come
    /// faster than one by one, above all from tables that are [mapped](crate::storage) or in memory.
    /// They are read up to 32 ahead, so a caller that mostly stops at the first gains nothing.
    ///
    /// ```
    /// # use morris_board::{Outcome, Position};
    /// # use morris_db::Metric;
    /// # let bytes = include_bytes!("../../tests/data/format-1/3-3.wdl");
    /// # let tables = morris_db::Tablebase::from_bytes(bytes)?;
    /// let positions: [Position; 1] = ["@*******/********/OO@O**@* b".parse()?];
    /// for value in tables.values_in(positions, Metric::Outcome) {
    ///     assert_eq!(value?.outcome(), Outcome::Loss);
    /// }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn values_in(
        &self,
        positions: impl IntoIterator<Item = Position>,
        metric: Metric,
    ) -> impl Iterator<Item = Result<Value, Error>> {
        let items = positions.into_iter().map(|position| (position, position));
        self.in_batches(items, metric).map(move |(position, outcome)| match outcome {
            Some(outcome) => Ok(outcome.into()),
            None => self.value_in(&position, metric),
        })
    }

    /// [`Tablebase::move_value`] for each of some moves of a position, as a batch.
    pub fn move_values(
        &self,
        position: Position,
        moves: impl IntoIterator<Item = Move>,
        metric: Metric,
    ) -> impl Iterator<Item = (Move, Result<Value, Error>)> {
        let items = moves.into_iter().map(move |turn| (turn, position.after(self.rules(), turn)));
        self.in_batches(items, metric).map(move |(turn, outcome)| match outcome {
            Some(outcome) => (turn, Ok(outcome.reversed().into())),
            None => (turn, self.move_value(&position, turn, metric)),
        })
    }

    /// Whether a position's outcome can be read where it lies.
    #[cfg(feature = "query")]
    pub(crate) fn reads_in_place(&self, position: &Position) -> bool {
        let table = self.blocks.table_of(position);
        let file = table.and_then(|table| self.blocks.file(table, Metric::Outcome));
        file.is_ok_and(|opened| opened.file.in_place().is_some())
    }

    /// Each item with the outcome of its position, if that is at hand and is all that is wanted.
    fn in_batches<T: Copy>(
        &self,
        items: impl Iterator<Item = (T, Position)>,
        metric: Metric,
    ) -> impl Iterator<Item = (T, Option<Outcome>)> {
        let looks_ahead = metric == Metric::Outcome && !self.folder().is_pack();
        let mut items = items.fuse();
        let mut batch = [None; BATCH];
        let mut outcomes = [None; BATCH];
        let mut ready = 0..0;
        std::iter::from_fn(move || {
            if !looks_ahead {
                return items.next().map(|(item, _)| (item, None));
            }
            if ready.is_empty() {
                let (first, position) = items.next()?;
                let mut positions = [position; BATCH];
                batch[0] = Some(first);
                ready = 0..1;
                for (item, position) in items.by_ref().take(BATCH - 1) {
                    batch[ready.end] = Some(item);
                    positions[ready.end] = position;
                    ready.end += 1;
                }
                self.outcomes_at_hand(&positions[ready.clone()], &mut outcomes);
            }
            let at = ready.next()?;
            Some((batch[at]?, outcomes[at]))
        })
    }

    /// A position's outcome, if it is at hand. Finding it is mostly counting bits, so this is
    /// compiled for the processor.
    pub(super) fn outcome_at_hand(&self, position: &Position) -> Option<Outcome> {
        dispatch!(self.level, _ => {
            let place = self.place_of(position)?;
            self.ask_for_entry(place);
            self.outcome_of(self.code_at(place)?, position)
        })
    }

    /// The same for a batch.
    fn outcomes_at_hand(&self, positions: &[Position], outcomes: &mut [Option<Outcome>; BATCH]) {
        let mut places = [None; BATCH];
        let mut codes = [None; BATCH];
        let mut missed = Vec::new();
        dispatch!(self.level, _ => {
            for (place, position) in places.iter_mut().zip(positions) {
                *place = self.place_of(position);
                if let Some(place) = *place {
                    self.ask_for_entry(place);
                }
            }
            for &place in places[..positions.len()].iter().flatten() {
                self.ask_for_page(place);
            }
            for (at, place) in places[..positions.len()].iter().enumerate() {
                let Some(place) = *place else { continue };
                codes[at] = self.code_at(place);
                if codes[at].is_none() {
                    missed.push((at, place));
                }
            }
        });
        self.read_together(missed, &mut codes);
        for ((outcome, code), position) in outcomes.iter_mut().zip(codes).zip(positions) {
            *outcome = code.and_then(|code| self.outcome_of(code, position));
        }
    }

    /// Fills in the codes of some places of a batch, but for those whose pages are due for the cache.
    fn read_together(&self, mut missed: Vec<(usize, Place)>, codes: &mut [Option<u8>; BATCH]) {
        missed.sort_unstable_by_key(|(_, place)| (place.file.start, place.index));
        for of_file in missed.chunk_by(|(_, one), (_, next)| one.file.start == next.file.start) {
            let opened = of_file[0].1.file;
            let page_of = |(_, place): &(usize, Place)| opened.file.locate(place.index).0;
            let mut wanted = Vec::with_capacity(of_file.len());
            let mut indexes = Vec::with_capacity(of_file.len());
            // A page is missed once, however many of the batch it holds.
            for of_page in of_file.chunk_by(|one, next| page_of(one) == page_of(next)) {
                if self.blocks.passes_cache_by(opened, Metric::Outcome, of_page[0].1.index) {
                    wanted.extend(of_page.iter().map(|&(at, _)| at));
                    indexes.extend(of_page.iter().map(|(_, place)| place.index));
                }
            }
            let read = opened.file.codes_in_planes(&indexes).unwrap_or_default();
            for (at, code) in wanted.into_iter().zip(read) {
                codes[at] = Some(code);
            }
        }
    }

    #[inline(always)]
    fn place_of(&self, position: &Position) -> Option<Place<'_>> {
        let table = self.blocks.table_of(position).ok()?;
        let file = table.open_file(Metric::Outcome).filter(|_| position.pending_takes() == 0)?;
        Some(Place { file, in_place: file.file.in_place(), index: table.index(position) })
    }

    /// Asks early for what a lookup reads first, whether or not it will find its page in the cache.
    #[inline(always)]
    fn ask_for_entry(&self, Place { file, in_place, index }: Place) {
        if let Some(in_place) = in_place {
            return in_place.ask_for_entry(index);
        }
        self.blocks.recent.ask_for_tag(file.address(Metric::Outcome, index));
        file.file.ask_for_entry(index);
    }

    /// Asks early for what it reads next, if that is in memory.
    #[inline(always)]
    fn ask_for_page(&self, Place { file, in_place, index }: Place) {
        match in_place {
            Some(in_place) => in_place.ask_for_page(index),
            None => self.blocks.recent.ask_for_byte(file.address(Metric::Outcome, index)),
        }
    }

    #[inline(always)]
    fn code_at(&self, place: Place) -> Option<u8> {
        match place.in_place {
            Some(file) => file.code(place.index),
            None => self.blocks.recent_code(place.file, Metric::Outcome, place.index),
        }
    }

    /// A position's outcome, if the code of its class tells it.
    #[inline(always)]
    fn outcome_of(&self, code: u8, position: &Position) -> Option<Outcome> {
        let outcome = code::outcome(code)?;
        // Once the counter runs, a win or a loss needs its plies too.
        let needs_plies = position.counter() > 0 && self.rules().has_limit();
        (!needs_plies || outcome == Outcome::Draw).then_some(outcome)
    }
}
