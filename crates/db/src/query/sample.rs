//! Random matches of a query.
//!
//! A lookup costs far less if its page has just been read. So a whole batch of classes is drawn
//! first, looked up in order, and only then given out in the order of the draws.

use std::ops::ControlFlow;

use fastrand::Rng;
use morris_board::{Material, Symmetry};

use super::labels::GROUP;
use super::scope::{Scope, Stretch};
use super::{Found, Query, balance, games};
use crate::{Error, Progress, Tablebase, parallel};

/// The most draws in a batch, which take about 100 bytes each. That is all the memory that a
/// sample of any size needs.
pub const BATCH: u64 = 2 << 20;
/// With all their moves they take about 300. Any batch then reads most of the tables, so fewer
/// batches repay their memory.
const BATCH_WITH_MOVES: u64 = 2 * BATCH;
/// The draws that show whether matches are common enough to be found by drawing.
const TRIAL: u64 = 1 << 14;
/// With fewer matches than this among those, all the matches are counted, and drawn by their rank.
const COMMON: u64 = 16;
/// The games that are played at a time, and the most that are played for a first match.
const GAMES: u64 = 32;
const MOST_FRUITLESS: u64 = 64 * GAMES;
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
    tables: &'a Tablebase,
    query: &'a Query,
    scopes: &'a [Scope<'a>],
    /// Of the scopes' classes.
    totals: Totals,
    classes: Rng,
    sides: Rng,
}

/// How matches are found.
enum Method<'a> {
    /// By drawing any classes, of which so many in a [`TRIAL`] match.
    Trying { hits: u64 },
    /// By playing games with this chance of a slip.
    Playing { error_rate: f64 },
    /// By drawing their ranks, given how many each stretch has.
    Ranking { stretches: Vec<Stretch<'a>>, ranks: Totals },
}

/// For things that are counted through several runs, how many come before each run, and last all.
struct Totals(Vec<u64>);

impl Totals {
    fn of(counts: impl IntoIterator<Item = u64>) -> Totals {
        let mut totals = Totals(vec![0]);
        for count in counts {
            totals.0.push(totals.all() + count);
        }
        totals
    }

    fn all(&self) -> u64 {
        self.before(self.0.len() - 1)
    }

    fn before(&self, run: usize) -> u64 {
        self.0[run]
    }

    /// The run that has an index.
    fn run_of(&self, index: u64) -> usize {
        self.0.partition_point(|&start| start <= index) - 1
    }

    /// Sorted draws, run by run.
    fn split<'d>(&self, mut draws: &'d [Draw]) -> impl Iterator<Item = &'d [Draw]> {
        std::iter::from_fn(move || {
            let end = self.before(self.run_of(draws.first()?.index) + 1);
            draws.split_off(..draws.partition_point(|draw| draw.index < end))
        })
    }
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
            return balance::sample(self, query, count, seed, &mut visit);
        }
        let scopes = Scope::all(self, query)?;
        let mut sampler = Sampler::new(self, query, &scopes, seed);
        let Some(method) = sampler.choose_method()? else { return Ok(()) };

        // A stream too long for one batch starts with a small one, so that it shows at once.
        let batch = if query.all_moves { BATCH_WITH_MOVES } else { BATCH };
        let mut most = if count > batch { TRIAL } else { batch };
        let mut left = count;
        while left > 0 {
            let draws = sampler.batch(&method, left.min(most), most)?;
            let report = |table, labelled: u64| {
                query.watcher.tell(Progress::new(table, count - left + labelled.min(left), count));
            };
            for found in sampler.labelled(&draws, report)?.into_iter().flatten() {
                left -= 1;
                if visit(found).is_break() || left == 0 {
                    return Ok(());
                }
            }
            most = batch;
        }
        Ok(())
    }
}

impl<'a> Sampler<'a> {
    fn new(
        tables: &'a Tablebase,
        query: &'a Query,
        scopes: &'a [Scope<'a>],
        seed: u64,
    ) -> Sampler<'a> {
        Sampler {
            tables,
            query,
            scopes,
            totals: Totals::of(scopes.iter().map(|scope| scope.hash.classes())),
            classes: Rng::with_seed(seed),
            sides: Rng::with_seed(!seed),
        }
    }

    /// The quicker way to find matches, unless there are none.
    fn choose_method(&mut self) -> Result<Option<Method<'a>>, Error> {
        if self.totals.all() == 0 {
            return Ok(None);
        }
        if let Some(error_rate) = self.query.from_games {
            for _ in 0..MOST_FRUITLESS / GAMES {
                let trial = self.played(error_rate, 1)?;
                if !self.matching(trial)?.is_empty() {
                    return Ok(Some(Method::Playing { error_rate }));
                }
            }
            return Ok(None);
        }
        let mut hits = TRIAL;
        if self.scopes[0].filters() {
            let trial = self.draw(TRIAL, self.totals.all());
            hits = self.matching(trial)?.len() as u64;
        }
        if hits >= COMMON {
            return Ok(Some(Method::Trying { hits }));
        }
        let stretches = Scope::stretches(self.scopes);
        let mut counts = Vec::new();
        Stretch::each(
            &stretches,
            |stretch| Ok(stretch.matches()?.len() as u64),
            |count| counts.push(count),
        )?;
        let ranks = Totals::of(counts);
        Ok((ranks.all() > 0).then_some(Method::Ranking { stretches, ranks }))
    }

    /// About as many matches as are `wanted`, from no more than `most` draws.
    fn batch(&mut self, method: &Method, wanted: u64, most: u64) -> Result<Vec<Draw>, Error> {
        match method {
            Method::Trying { hits } => {
                let tries = (wanted * TRIAL).div_ceil(*hits).min(most);
                let draws = self.draw(tries, self.totals.all());
                self.matching(draws)
            }
            Method::Playing { error_rate } => {
                let draws = self.played(*error_rate, wanted)?;
                self.matching(draws)
            }
            Method::Ranking { stretches, ranks } => {
                let draws = self.draw(wanted, ranks.all());
                self.located(&draws, stretches, ranks)
            }
        }
    }

    /// So many numbers below `end`, sorted.
    fn draw(&mut self, count: u64, end: u64) -> Vec<Draw> {
        let draw = |place| Draw {
            index: self.classes.u64(..end),
            place,
            symmetry: self.classes.u8(..16),
            side: self.sides.u8(..2),
        };
        let mut draws: Vec<Draw> = (0..count as u32).map(draw).collect();
        draws.sort_unstable_by_key(|draw| draw.index);
        draws
    }

    /// The positions of whole games, sorted, until those have had at least so many. Their places are
    /// shuffled, so that the first draws are from any part of any game.
    fn played(&mut self, error_rate: f64, least: u64) -> Result<Vec<Draw>, Error> {
        let mut draws = Vec::new();
        let mut positions = 0;
        while positions < least {
            self.query.stop.check()?;
            let seeds: Vec<u64> = (0..GAMES).map(|_| self.classes.u64(..)).collect();
            let played =
                parallel::try_map(&seeds, |&seed| games::positions(self.tables, error_rate, seed))?;
            for position in played.into_iter().flatten() {
                positions += 1;
                let Ok(at) =
                    self.scopes.binary_search_by_key(&position.material(), |scope| scope.table)
                else {
                    continue;
                };
                let index =
                    self.scopes[at].hash.index(&position).expect("it is the position's own table");
                draws.push(Draw {
                    index: self.totals.before(at) + index,
                    place: 0,
                    symmetry: self.classes.u8(..16),
                    side: self.sides.u8(..2),
                });
            }
        }
        self.classes.shuffle(&mut draws);
        for (place, draw) in (0..).zip(&mut draws) {
            draw.place = place;
        }
        draws.sort_unstable_by_key(|draw| draw.index);
        Ok(draws)
    }

    /// The draws that match.
    fn matching(&self, draws: Vec<Draw>) -> Result<Vec<Draw>, Error> {
        if !self.scopes[0].filters() {
            return Ok(draws);
        }
        let tasks: Vec<_> =
            self.totals.split(&draws).flat_map(|draws| draws.chunks(TASK)).collect();
        let kept = parallel::try_map::<_, Vec<Draw>, Error>(&tasks, |draws| {
            let at = self.totals.run_of(draws[0].index);
            let within = |draw: &Draw| draw.index - self.totals.before(at);
            let matches = self.scopes[at].matches(draws.iter().map(within).collect())?.indexes;
            let is_match = |draw: &&Draw| matches.binary_search(&within(draw)).is_ok();
            Ok(draws.iter().filter(is_match).copied().collect())
        })?;
        Ok(kept.concat())
    }

    /// The classes of draws that are ranks among the matches.
    fn located(
        &self,
        draws: &[Draw],
        stretches: &[Stretch],
        ranks: &Totals,
    ) -> Result<Vec<Draw>, Error> {
        let tasks: Vec<_> = ranks.split(draws).collect();
        let located = parallel::try_map::<_, Vec<Draw>, Error>(&tasks, |draws| {
            let at = ranks.run_of(draws[0].index);
            let table = stretches[at].scope.table;
            let start =
                self.totals.before(self.scopes.partition_point(|other| other.table < table));
            let matches = stretches[at].matches()?.indexes;
            let class = |draw: &Draw| start + matches[(draw.index - ranks.before(at)) as usize];
            Ok(draws.iter().map(|draw| Draw { index: class(draw), ..*draw }).collect())
        })?;
        Ok(located.concat())
    }

    /// The position and the value of each draw, at its place. `report` hears how many are done.
    fn labelled(
        &self,
        draws: &[Draw],
        report: impl Fn(Material, u64),
    ) -> Result<Vec<Option<Found>>, Error> {
        let places = draws.iter().map(|draw| draw.place as usize + 1).max().unwrap_or(0);
        let mut placed = vec![None; places];
        let symmetries: Vec<Symmetry> = Symmetry::all().collect();
        let mut done = 0;
        for group in self.totals.split(draws).flat_map(|draws| draws.chunks(GROUP)) {
            let at = self.totals.run_of(group[0].index);
            let scope = &self.scopes[at];
            report(scope.table, done);
            done += group.len() as u64;
            let subjects = parallel::map(group, |draw| {
                let position = scope.position(draw.index - self.totals.before(at), draw.side);
                let shown = position.transformed(symmetries[usize::from(draw.symmetry)]);
                self.query.subject(self.tables, shown, draw.index << 24 ^ u64::from(draw.place))
            });
            for (draw, found) in group.iter().zip(self.query.found(self.tables, &subjects)?) {
                placed[draw.place as usize] = Some(found);
            }
        }
        Ok(placed)
    }
}
