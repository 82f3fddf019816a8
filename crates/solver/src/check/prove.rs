//! The value of the opening by Gasser's method: an alpha-beta search of the placing phase, down to
//! the moving tables. It uses the ordinary move generator and reads no placing table.

use std::collections::{BTreeSet, HashSet};

use fearless_simd::Level;
use morris_board::{Material, Move, Outcome, Position};
use morris_db::{Metric, Tablebase};

use super::search::Prover;
use super::transpositions::Transpositions;
use crate::Error;
use crate::parallel::with_threads;

/// What a search established, for the side to move.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Proof {
    /// The value of the position.
    pub outcome: Outcome,
    /// Each move that is distinct under the symmetries, with its outcome for the side that makes
    /// it, best first.
    pub moves: Vec<(Move, Outcome)>,
    /// The placing positions that were visited.
    pub nodes: u64,
    /// The values that were read from the moving tables.
    pub probes: u64,
}

impl Proof {
    /// A cache for [`Tablebase::open_with_cache`] that holds the blocks that a proof comes back to.
    pub const CACHE: u64 = 600 << 20;

    /// Searches a position, and reports the number of nodes so far from time to time.
    ///
    /// # Errors
    /// [`Error::CyclicOpening`] for Lasker Morris, or if a moving table is missing or damaged.
    pub fn search(
        tables: &Tablebase,
        position: &Position,
        threads: Option<usize>,
        report: impl Fn(u64) + Sync,
    ) -> Result<Proof, Error> {
        let rules = tables.rules();
        let search = prepare(tables, position, &[], &report)?;
        let mut moves = position.moves(rules);
        let mut seen = HashSet::new();
        moves.retain(|&turn| seen.insert(position.after(rules, turn).canonical()));

        // Two yes-or-no questions for each move cut off far more than one three-valued search.
        let questions: Vec<_> =
            moves.iter().flat_map(|&turn| [(turn, Outcome::Draw), (turn, Outcome::Win)]).collect();
        let answer =
            |&(turn, goal): &(Move, Outcome)| search.reaches(&position.after(rules, turn), goal);
        let answers: Vec<bool> =
            with_threads(threads, || morris_db::parallel::try_map(&questions, answer))?;
        let outcomes = answers.chunks(2).map(|reply| match reply {
            [_, true] => Outcome::Loss,
            [true, _] => Outcome::Draw,
            _ => Outcome::Win,
        });
        let mut moves: Vec<_> = moves.into_iter().zip(outcomes).collect();
        moves.sort_by_key(|&(turn, outcome)| (outcome.reversed(), turn.to_string()));
        let best = moves.first().map(|&(_, outcome)| outcome);
        let outcome = best.or(position.ending(rules)).unwrap_or(Outcome::Draw);
        Ok(Proof {
            outcome,
            moves,
            nodes: search.nodes.into_inner(),
            probes: search.probes.into_inner(),
        })
    }

    /// Whether the placing tables give the same outcomes; `None` if the folder lacks them.
    ///
    /// # Errors
    /// If one of them is damaged.
    pub fn agrees_with(
        &self,
        tables: &Tablebase,
        position: &Position,
    ) -> Result<Option<bool>, Error> {
        let rules = tables.rules();
        let after = self
            .moves
            .iter()
            .map(|&(turn, outcome)| (position.after(rules, turn), outcome.reversed()));
        let mut agrees = None;
        for (position, outcome) in after.chain([(*position, self.outcome)]) {
            match tables.outcome(&position) {
                Err(morris_db::Error::Missing { .. }) => {}
                Ok(_) if position.material().is_moving() || position.material().is_lost() => {}
                stored => agrees = Some(agrees.unwrap_or(true) & (stored? == outcome)),
            }
        }
        Ok(agrees)
    }
}

/// What a search of only some moving tables proved, for the side to move. A bound that is not proved
/// may still hold.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Bounds {
    /// Whether it draws or wins, even if it loses in every other table.
    pub at_least_draw: bool,
    /// Whether it draws or loses, even if it wins in every other table.
    pub at_most_draw: bool,
    /// As [`Proof::nodes`].
    pub nodes: u64,
    /// As [`Proof::probes`].
    pub probes: u64,
}

impl Bounds {
    /// [`Proof::search`] that reads `only` some moving tables and their partners, as Gasser's did.
    ///
    /// # Errors
    /// As [`Proof::search`].
    pub fn search(
        tables: &Tablebase,
        position: &Position,
        only: &[Material],
        threads: Option<usize>,
        report: impl Fn(u64) + Sync,
    ) -> Result<Bounds, Error> {
        let search = prepare(tables, position, only, &report)?;
        let reaches = |goal| with_threads(threads, || search.reaches(position, goal));
        let at_least_draw = reaches(Outcome::Draw)?;
        let at_most_draw = !reaches(Outcome::Win)?;
        Ok(Bounds {
            at_least_draw,
            at_most_draw,
            nodes: search.nodes.into_inner(),
            probes: search.probes.into_inner(),
        })
    }
}

/// A search for a position. It refuses now what would stop it minutes later.
fn prepare<'a>(
    tables: &'a Tablebase,
    position: &Position,
    only: &'a [Material],
    report: &'a (dyn Fn(u64) + Sync),
) -> Result<Prover<'a>, Error> {
    let rules = tables.rules();
    if rules.switches().move_while_placing {
        return Err(Error::CyclicOpening { rules });
    }
    if let Some(error) = tables.outcome(position).err().filter(morris_db::Error::is_bad_position) {
        return Err(error.into());
    }
    if let Some(&table) =
        only.iter().find(|table| !table.is_moving() || !rules.tables().contains(table))
    {
        return Err(Error::NoSuchTable { table, rules });
    }
    let is_read = |table: &Material| {
        only.is_empty() || only.contains(table) || only.contains(&table.swapped())
    };
    let next: BTreeSet<Material> = position
        .moves(rules)
        .into_iter()
        .map(|turn| position.after(rules, turn).material())
        .collect();
    let needed = next.into_iter().flat_map(|material| material.reachable(rules));
    for table in needed.filter(|table| table.is_moving() && is_read(table)) {
        tables.folder().require(table, Metric::Outcome)?;
    }
    let known = Transpositions::for_plies(position.material().mover_hand * 2)?;
    Ok(Prover {
        tables,
        only,
        known,
        level: Level::new(),
        report,
        nodes: 0.into(),
        probes: 0.into(),
    })
}
