//! Random matches of a query.
//!
//! A probe costs a hundred times less if its block is already decoded. So a whole batch of classes
//! is drawn first, looked up in order, and only then given out in the order of the draws.

use std::ops::{ControlFlow, Range};

use fastrand::Rng;
use morris_board::{Outcome, Symmetry};

use super::filter::Scope;
use super::find::count_each;
use super::{Found, Query};
use crate::{Error, Tablebase, parallel};

/// The most draws in a batch, which take about 50 bytes each. That is all the memory that a sample
/// of any size needs.
const BATCH: u64 = 2 << 20;
/// The draws that show whether matches are common enough to be found by drawing.
const TRIAL: u64 = 1 << 14;
/// With fewer matches than this among those, all the matches are counted, and drawn by their rank.
const COMMON: u64 = 16;
/// The draws that one task looks up.
const TASK: usize = 1 << 10;

/// A class, with its place among the draws and the way it is to be shown.
#[derive(Clone, Copy)]
struct Draw {
    /// Counted through all the query's tables; or the rank among the matches, until it is located.
    index: u64,
    place: u32,
    symmetry: u8,
    side: u8,
}

struct Sampler<'a> {
    query: &'a Query,
    scopes: &'a [Scope<'a>],
    /// The classes before each scope, and last all of them.
    starts: Vec<u64>,
    classes: Rng,
    sides: Rng,
}

fn running_totals(counts: impl Iterator<Item = u64>) -> Vec<u64> {
    let totals = counts.scan(0, |total, count| {
        *total += count;
        Some(*total)
    });
    [0].into_iter().chain(totals).collect()
}

/// Which of the runs that start at `starts` has `index`.
fn run_of(starts: &[u64], index: u64) -> usize {
    starts.partition_point(|&start| start <= index) - 1
}

impl Tablebase {
    /// Calls `visit` with `count` random matches, or until it breaks off, and with none if there are
    /// none. Each class is equally likely every time, and is shown in a random orientation, with
    /// either side to move that can be. The same seed gives the same positions. A balanced query
    /// takes an equal share from each table or outcome that has a match.
    ///
    /// # Errors
    /// As [`Tablebase::count`].
    pub fn sample(
        &self,
        query: &Query,
        count: u64,
        seed: u64,
        mut visit: impl FnMut(Found) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        if query.balances_tables || query.balances_outcomes {
            return self.balanced_sample(query, count, seed, &mut visit);
        }
        let scopes = Scope::all(self, query)?;
        let starts = running_totals(scopes.iter().map(|scope| scope.hash.classes()));
        let (all, [classes, sides]) = (starts[scopes.len()], [seed, !seed].map(Rng::with_seed));
        let mut sampler = Sampler { query, scopes: &scopes, starts, classes, sides };
        if all == 0 {
            return Ok(());
        }
        let hits = match query.filters_classes() {
            true => {
                let trial = sampler.draw(TRIAL, all);
                sampler.matching(trial)?.len() as u64
            }
            false => TRIAL,
        };
        let stretches = Scope::stretches(&scopes);
        let ranks = (hits < COMMON).then(|| count_each(&stretches)).transpose()?;
        let ranks = ranks.map(|counts| running_totals(counts.into_iter()));

        // A stream too long for one batch starts with small ones, so that it shows at once.
        let (mut left, mut most) = (count, if count > BATCH { TRIAL } else { BATCH });
        while left > 0 {
            let draws = match &ranks {
                Some(ranks) if ranks[stretches.len()] == 0 => break,
                Some(ranks) => {
                    let draws = sampler.draw(left.min(most), ranks[stretches.len()]);
                    sampler.located(draws, &stretches, ranks)?
                }
                None => {
                    let draws =
                        sampler.draw((left.min(most) * TRIAL).div_ceil(hits).min(most), all);
                    sampler.matching(draws)?
                }
            };
            for found in sampler
                .labelled(&draws)?
                .into_iter()
                .flatten()
                .take(left.try_into().unwrap_or(usize::MAX))
            {
                left -= 1;
                if visit(found).is_break() {
                    return Ok(());
                }
            }
            most = BATCH.min(8 * most);
        }
        Ok(())
    }
}

impl Tablebase {
    fn balanced_sample(
        &self,
        query: &Query,
        count: u64,
        seed: u64,
        visit: &mut dyn FnMut(Found) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let (mut parts, mut random, mut left) = (query.parts(self)?, Rng::with_seed(seed), count);
        while left > 0 && !parts.is_empty() {
            // Those that come first get the remainder. One that proves empty leaves its share to the next round.
            random.shuffle(&mut parts);
            let (round, many, mut batch, mut kept) =
                (left.min(BATCH), parts.len() as u64, Vec::new(), Vec::new());
            for (place, part) in (0..).zip(parts) {
                let (share, before) = ((round + many - 1 - place) / many, batch.len());
                if share > 0 {
                    self.sample(&part, share, random.u64(..), |found| {
                        batch.push(found);
                        ControlFlow::Continue(())
                    })?;
                }
                kept.extend((share == 0 || batch.len() > before).then_some(part));
            }
            (parts, left) = (kept, left - batch.len() as u64);
            random.shuffle(&mut batch);
            if batch.into_iter().try_for_each(&mut *visit).is_break() {
                break;
            }
        }
        Ok(())
    }
}

impl Query {
    /// A query for each table or outcome that is to have a share, and whose headers allow a match.
    fn parts(&self, tables: &Tablebase) -> Result<Vec<Query>, Error> {
        let whole = Query { balances_tables: false, balances_outcomes: false, ..self.clone() };
        let outcomes = [Outcome::Win, Outcome::Draw, Outcome::Loss]
            .into_iter()
            .filter(|&own| self.allows(own, tables.rules()));
        let by_outcome = match self.balances_outcomes {
            true => {
                outcomes.map(|outcome| Query { outcomes: vec![outcome], ..whole.clone() }).collect()
            }
            false => vec![whole],
        };
        let mut parts = Vec::new();
        for query in by_outcome {
            let own = Vec::from_iter(Scope::all(tables, &query)?.iter().map(|scope| scope.table));
            let groups = own.chunks(if self.balances_tables { 1 } else { usize::MAX });
            parts.extend(groups.map(|group| Query { tables: group.into(), ..query.clone() }));
        }
        Ok(parts)
    }
}

impl Sampler<'_> {
    /// So many numbers below `end`, sorted.
    fn draw(&mut self, count: u64, end: u64) -> Vec<Draw> {
        let draw = |place| Draw {
            index: self.classes.u64(..end),
            place,
            symmetry: self.classes.u8(..16),
            side: self.sides.u8(..2),
        };
        let mut draws = Vec::from_iter((0..count as u32).map(draw));
        draws.sort_unstable_by_key(|draw| draw.index);
        draws
    }

    /// The draws that match.
    fn matching(&self, draws: Vec<Draw>) -> Result<Vec<Draw>, Error> {
        if !self.query.filters_classes() {
            return Ok(draws);
        }
        let tables =
            draws.chunk_by(|a, b| run_of(&self.starts, a.index) == run_of(&self.starts, b.index));
        let kept = parallel::try_map::<_, _, Error>(
            &Vec::from_iter(tables.flat_map(|draws| draws.chunks(TASK))),
            |draws| {
                let at = run_of(&self.starts, draws[0].index);
                let within = |draw: &Draw| draw.index - self.starts[at];
                let matches = self.scopes[at].matches(draws.iter().map(within).collect())?;
                Ok(Vec::from_iter(
                    draws
                        .iter()
                        .filter(|draw| matches.binary_search(&within(draw)).is_ok())
                        .copied(),
                ))
            },
        );
        Ok(kept?.concat())
    }

    /// The classes of draws that are ranks among the matches, of which `ranks` come before each stretch.
    fn located(
        &self,
        draws: Vec<Draw>,
        stretches: &[(&Scope, Range<u64>)],
        ranks: &[u64],
    ) -> Result<Vec<Draw>, Error> {
        let by_stretch = draws.chunk_by(|a, b| run_of(ranks, a.index) == run_of(ranks, b.index));
        let located = parallel::try_map::<_, _, Error>(&Vec::from_iter(by_stretch), |draws| {
            let at = run_of(ranks, draws[0].index);
            let (scope, classes) = stretches[at].clone();
            let start = self.starts[self.scopes.partition_point(|other| other.table < scope.table)];
            let matches = scope.matches(classes.collect())?;
            let class = |draw: &Draw| start + matches[(draw.index - ranks[at]) as usize];
            Ok(Vec::from_iter(draws.iter().map(|draw| Draw { index: class(draw), ..*draw })))
        });
        Ok(located?.concat())
    }

    /// The position and the value of each draw, at its place.
    fn labelled(&self, draws: &[Draw]) -> Result<Vec<Option<Found>>, Error> {
        let symmetries = Vec::from_iter(Symmetry::all());
        let mut placed =
            vec![None; draws.iter().map(|draw| draw.place as usize + 1).max().unwrap_or(0)];
        // The threads keep close together, so that they share the blocks that moves lead to.
        for group in draws.chunks(4 * TASK * rayon::current_num_threads()) {
            let found = parallel::try_map(group, |draw| {
                let at = run_of(&self.starts, draw.index);
                let scope = &self.scopes[at];
                let position = scope.position(draw.index - self.starts[at], draw.side);
                scope.label(
                    position.transformed(symmetries[usize::from(draw.symmetry)]),
                    draw.index << 24 ^ u64::from(draw.place),
                )
            });
            for (draw, found) in group.iter().zip(found?) {
                placed[draw.place as usize] = Some(found);
            }
        }
        Ok(placed)
    }
}
