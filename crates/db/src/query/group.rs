//! Counting the matches of a query, by the numbers of some terms.

use std::collections::BTreeMap;

use morris_board::Outcome;

use super::rows::Rows;
use super::scope::{Scope, Stretch};
use super::term::NO_PLIES;
use super::{Query, Term};
use crate::values::slot;
use crate::{Counts, Error, Metric, Tablebase};

/// For each list of numbers that some terms have together, the positions that have them.
pub type Groups = BTreeMap<Vec<u16>, Counts>;

/// What a class counts for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weight {
    /// One.
    Class,
    /// The number of its positions.
    Positions,
}

fn add(counts: &mut Counts, outcome: Outcome, positions: u64) {
    *[&mut counts.losses, &mut counts.draws, &mut counts.wins][outcome as usize] += positions;
}

impl Query {
    /// The wins, draws and losses among the matches, by some terms.
    ///
    /// ```
    /// use morris_db::{Query, Weight};
    ///
    /// # let bytes = include_bytes!("../../tests/data/format-1/3-3.wdl");
    /// # let tables = morris_db::Tablebase::from_bytes(bytes)?;
    /// let mut query = Query::default();
    /// query.conditions = vec!["table=3-3".parse()?];
    /// let groups = query.group(&tables, &["threats".parse()?], Weight::Class)?;
    /// // With three stones, a threat is a win.
    /// assert_eq!(groups[&vec![1]].wins, groups[&vec![1]].total());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`Tablebase::count`].
    pub fn group(&self, tables: &Tablebase, by: &[Term], weight: Weight) -> Result<Groups, Error> {
        if let Some(&table) = self.missing(tables).first() {
            tables.folder().require(table, Metric::Outcome)?;
        }
        let mut groups = Groups::new();
        let mut scanned = Vec::new();
        for scope in Scope::all(tables, self)? {
            let terms = || {
                by.iter().copied().chain(scope.conditions.iter().map(|condition| condition.term))
            };
            let is_in_header = terms().all(|term| term == Term::TABLE || term == Term::PLIES);
            if is_in_header && self.pattern.is_none() && weight == Weight::Class {
                add_header(&mut groups, &scope, by)?;
            } else {
                scanned.push(scope);
            }
        }
        let tally = |stretch: &Stretch| tally(stretch.matches()?, by, weight);
        Stretch::each(&Scope::stretches(&scanned), tally, |own| {
            for (numbers, counts) in own {
                let sum = groups.entry(numbers).or_default();
                *sum = *sum + counts;
            }
        })?;
        Ok(groups)
    }
}

/// Adds a table from its histogram, with no need to read it.
fn add_header(groups: &mut Groups, scope: &Scope, by: &[Term]) -> Result<(), Error> {
    for (value, classes) in scope.values(by.contains(&Term::PLIES))? {
        if scope.allows(value) {
            let plies = value.distance().map_or(NO_PLIES, |plies| plies.0);
            let number =
                |&term: &Term| if term == Term::PLIES { plies } else { slot(scope.table) as u16 };
            add(
                groups.entry(by.iter().map(number).collect()).or_default(),
                value.outcome(),
                classes,
            );
        }
    }
    Ok(())
}

/// Counts some classes in an array, which has a place for each list of numbers.
fn tally(mut rows: Rows, by: &[Term], weight: Weight) -> Result<Vec<(Vec<u16>, Counts)>, Error> {
    if rows.len() == 0 {
        return Ok(Vec::new());
    }
    let mut places: Vec<u32> = vec![0; rows.len()];
    // The lists of numbers so far. Only those that occur go on, so that any terms fit.
    let mut lists = vec![Vec::new()];
    for term in by {
        let column = term.of(&mut rows, u16::MAX)?;
        let least = column.iter().copied().min().unwrap_or(0);
        let width = u32::from(column.iter().copied().max().unwrap_or(0) - least) + 1;
        let mut next = vec![u32::MAX; lists.len() * width as usize];
        let mut longer = Vec::new();
        for (place, number) in places.iter_mut().zip(column) {
            let next = &mut next[(*place * width + u32::from(number - least)) as usize];
            if *next == u32::MAX {
                *next = longer.len() as u32;
                longer.push([&lists[*place as usize][..], &[number]].concat());
            }
            *place = *next;
        }
        lists = longer;
    }
    let sizes = match weight {
        Weight::Class => vec![1; rows.len()],
        Weight::Positions => rows.each(|position, _| position.class_size()),
    };
    let mut counts = vec![[0; 3]; lists.len()];
    for ((place, outcome), size) in places.into_iter().zip(rows.outcomes()?).zip(sizes) {
        counts[place as usize][outcome as usize] += u64::from(size);
    }
    let counts = counts.into_iter().map(|[losses, draws, wins]| Counts { wins, draws, losses });
    Ok(lists.into_iter().zip(counts).collect())
}
