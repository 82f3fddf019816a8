//! The tables that a query looks through, and its filters on each.

use std::collections::BTreeMap;
use std::ops::Range;

use morris_board::{Material, Outcome, PerfectHash, Position, Side, Value};

use super::rows::Rows;
use super::term::NO_PLIES;
use super::{Condition, Query, Term};
use crate::{Error, Metric, Progress, Tablebase, parallel};

/// The classes that one task looks through: whole blocks in every metric.
const STRETCH: u64 = 1 << 16;

/// A table that a query looks through.
pub struct Scope<'a> {
    pub tables: &'a Tablebase,
    query: &'a Query,
    /// The query's filters as terms, the cheapest first, but for those that choose tables.
    pub conditions: Vec<Condition>,
    pub table: Material,
    pub hash: PerfectHash,
    /// The sides that can be the one to move in it.
    sides: Vec<Side>,
    /// That of the table's file that has its outcomes in the fewest bytes.
    metric: Metric,
}

/// Some classes of a table: the work of one task.
pub struct Stretch<'a> {
    pub scope: &'a Scope<'a>,
    classes: Range<u64>,
}

impl<'a> Stretch<'a> {
    /// The classes that match.
    pub fn matches(&self) -> Result<Rows<'a>, Error> {
        self.scope.matches(self.classes.clone().collect())
    }

    /// Some stretches in groups, with a report on the progress before each.
    pub fn groups<'s>(
        stretches: &'s [Stretch<'a>],
        for_each_thread: usize,
    ) -> impl Iterator<Item = &'s [Stretch<'a>]> {
        let len = for_each_thread * rayon::current_num_threads();
        stretches.chunks(len).enumerate().map(move |(earlier, group)| {
            let Scope { query, table, .. } = *group[0].scope;
            query.watcher.tell(Progress::new(
                table,
                (earlier * len) as u64,
                stretches.len() as u64,
            ));
            group
        })
    }

    /// Does some work for each stretch. They go in order, so that the threads share the pages that
    /// their moves lead to.
    pub fn each<T: Send>(
        stretches: &[Stretch],
        work: impl Fn(&Stretch) -> Result<T, Error> + Sync,
        mut take: impl FnMut(T),
    ) -> Result<(), Error> {
        for group in Stretch::groups(stretches, 64) {
            for result in parallel::try_map(group, &work)? {
                take(result);
            }
        }
        Ok(())
    }
}

impl<'a> Scope<'a> {
    /// The tables that are there, and whose headers allow a match.
    pub fn all(tables: &'a Tablebase, query: &'a Query) -> Result<Vec<Scope<'a>>, Error> {
        let folder = tables.folder();
        for &table in &query.tables {
            if !folder.has(table, Metric::Distance) {
                folder.require(table, Metric::Outcome)?;
            }
        }
        let missing = query.missing(tables);
        let mut sides: BTreeMap<Material, Vec<Side>> = BTreeMap::new();
        for (table, side) in tables.rules().tables_with_sides() {
            if query.covers(table) && missing.binary_search(&table).is_err() {
                sides.entry(table).or_default().push(side);
            }
        }
        if let Some(&table) = missing.first().filter(|_| sides.is_empty()) {
            folder.require(table, Metric::Outcome)?;
        }

        let mut conditions = query.all_conditions();
        conditions.retain(|condition| condition.term != Term::TABLE);
        let mut scopes = Vec::new();
        for (table, sides) in sides {
            let metric =
                if folder.has(table, Metric::Outcome) { Metric::Outcome } else { Metric::Distance };
            let hash = *tables.blocks.table(table)?.hash();
            let scope =
                Scope { tables, query, conditions: conditions.clone(), table, hash, sides, metric };
            if !scope.filters()
                || scope.values(false)?.iter().any(|&(value, _)| scope.allows(value))
            {
                scopes.push(scope);
            }
        }
        Ok(scopes)
    }

    /// Whether any class of the table can be left out.
    pub fn filters(&self) -> bool {
        !self.query.outcomes.is_empty()
            || !self.conditions.is_empty()
            || self.query.pattern.is_some()
    }

    /// The table's histogram, from its header. It has plies if they are `needed`, here or by a filter.
    pub fn values(&self, needed: bool) -> Result<Vec<(Value, u64)>, Error> {
        let folder = self.tables.folder();
        let needed =
            needed || self.conditions.iter().any(|condition| condition.term == Term::PLIES);
        if needed && (!folder.rules().has_limit() || self.table.counts_plies(folder.rules())) {
            folder.require(self.table, Metric::of_plies(folder.rules()))?;
        }
        Ok(folder.summary(self.table)?.map_or_else(Vec::new, |header| header.histogram().collect()))
    }

    /// Whether a class of this value may match.
    pub fn allows(&self, value: Value) -> bool {
        let plies = value.distance().map_or(NO_PLIES, |plies| plies.0);
        let mut on_plies = self.conditions.iter().filter(|condition| condition.term == Term::PLIES);
        self.query.allows(value.outcome(), self.tables.rules())
            && on_plies.all(|condition| condition.numbers.contains(&plies))
    }

    /// The classes of some scopes, in pieces for one task each.
    pub fn stretches(scopes: &'a [Scope<'a>]) -> Vec<Stretch<'a>> {
        let mut stretches = Vec::new();
        for scope in scopes {
            let end = scope.hash.classes();
            for start in (0..end).step_by(STRETCH as usize) {
                stretches.push(Stretch { scope, classes: start..end.min(start + STRETCH) });
            }
        }
        stretches
    }

    /// A position of a class, with the first side that can be to move or with the second.
    pub fn position(&self, index: u64, side: u8) -> Position {
        let position = self.hash.position(index).expect("the index is one of the table's");
        position.with_mover(self.sides[usize::from(side) % self.sides.len()])
    }

    /// Those of some indexes that match. They are in order, and may repeat.
    pub fn matches(&self, indexes: Vec<u64>) -> Result<Rows<'a>, Error> {
        let query = self.query;
        query.stop.check()?;
        let mut rows = Rows::new(self.tables, self.table, self.metric, indexes)?;
        let allowed = [Outcome::Loss, Outcome::Draw, Outcome::Win]
            .map(|outcome| query.allows(outcome, self.tables.rules()));
        if allowed.contains(&false) {
            let outcomes = rows.outcomes()?;
            rows.retain(&outcomes, |outcome| allowed[outcome as usize]);
        }
        if let Some(pattern) = &query.pattern {
            let matches = rows.each(|position, _| pattern.matches(position));
            rows.retain(&matches, |matches| matches == 1);
        }
        for Condition { term, numbers } in &self.conditions {
            let column = term.of(&mut rows, *numbers.end())?;
            rows.retain(&column, |number| numbers.contains(&number));
        }
        Ok(rows)
    }
}
