use std::collections::BTreeMap;

use morris_board::{Material, Outcome, Plies, Position, Rules, Value};
use morris_db::{Counts, Folder, Metric, Summary, Tablebase, format};

use crate::figure::percent;
use crate::{Error, gasser};

/// Which tables a report covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// Those with no stone in hand.
    Moving,
    /// The others.
    Placing,
    /// Both.
    All,
}

impl Phase {
    const fn covers(self, table: Material) -> bool {
        match self {
            Phase::Moving => table.is_moving(),
            Phase::Placing => !table.is_moving(),
            Phase::All => true,
        }
    }
}

/// What counts as one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Count {
    /// A symmetry class.
    Classes,
    /// An arrangement of stones.
    Raw,
    /// A class that passes Gasser's filter. Percentages are of both tables of a pair.
    Gasser,
    /// A class that legal play from the empty board leads to.
    Reachable,
}

impl Count {
    pub(crate) const fn name(self) -> &'static str {
        match self {
            Count::Classes => "classes",
            Count::Raw => "raw",
            Count::Gasser => "gasser",
            Count::Reachable => "reachable",
        }
    }

    pub(crate) const fn in_words(self) -> &'static str {
        match self {
            Count::Classes => "Symmetric positions count once",
            Count::Raw => "Every arrangement of the stones counts",
            Count::Reachable => "Only the symmetry classes that legal play leads to count",
            Count::Gasser => "Only the classes that pass Gasser's filter count",
        }
    }

    /// Whether it leaves some positions out.
    pub(crate) const fn filters(self) -> bool {
        matches!(self, Count::Gasser | Count::Reachable)
    }
}

/// The kinds of table in a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Grid {
    /// The won percentages of the moving tables.
    Won,
    /// Their drawn percentages.
    Drawn,
    /// Their lost percentages.
    Lost,
    /// Their longest wins.
    Longest,
    /// The sums of each phase.
    Totals,
    /// Who wins the empty board, by both sides' stones. Only a game with all hands has it.
    Handicap,
}

impl Grid {
    pub(crate) const ALL: [Grid; 6] =
        [Grid::Won, Grid::Drawn, Grid::Lost, Grid::Longest, Grid::Totals, Grid::Handicap];
}

/// One solved table.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Row {
    /// The table's header.
    pub summary: Summary,
    /// Its positions, in the report's count.
    pub counts: Counts,
    /// The number that its percentages are of.
    pub whole: u64,
    /// Whether the count takes in the longest win that the header names.
    has_longest_win: bool,
    /// The same for the longest loss.
    has_longest_loss: bool,
}

impl Row {
    fn new(tables: &Tablebase, summary: Summary, count: Count) -> Result<Row, Error> {
        let table = summary.material();
        let all = summary.classes();
        let counts = match count {
            Count::Classes => all,
            Count::Raw => summary.raw(),
            Count::Gasser => summary.gasser().ok_or(Error::NoGasserCount)?,
            Count::Reachable => {
                let reached = tables.folder().summary_in(table, Metric::Reachable)?;
                reached.ok_or(Error::NoReachable)?.classes()
            }
        };
        // The filter treats both sides alike, so the two tables of a pair are equal in size.
        let is_half = count == Count::Gasser && table != table.swapped();
        let whole = counts.total() * if is_half { 2 } else { 1 };
        let has_longest_win = match summary.longest_win() {
            _ if !count.filters() || counts.wins == all.wins => true,
            None => false,
            Some(position) if count == Count::Gasser => {
                position.has_captures_for_its_mills(tables.rules())
            }
            Some(position) => tables.is_reachable(&position)?,
        };
        let has_longest_loss = !count.filters() || counts.losses == all.losses;
        Ok(Row { summary, counts, whole, has_longest_win, has_longest_loss })
    }

    /// The wins of the side to move, as a percentage of [`Row::whole`].
    pub fn won_percent(&self) -> f64 {
        percent(self.counts.wins, self.whole)
    }

    /// The longest win or loss in plies, 0 if there is none; `None` if it is not known.
    pub(crate) fn longest(&self, outcome: Outcome) -> Option<u16> {
        let has_distances = self.summary.metric() != Metric::Outcome;
        let is_counted =
            if outcome == Outcome::Loss { self.has_longest_loss } else { self.has_longest_win };
        let is_known = has_distances && is_counted;
        is_known.then(|| self.summary.longest(outcome).map_or(0, |plies| plies.0))
    }

    /// A position with that win.
    pub(crate) fn longest_win(&self) -> Option<Position> {
        self.summary.longest_win().filter(|_| self.has_longest_win)
    }
}

/// The counts of a folder's tables, ready to print or to draw.
#[derive(Clone, Debug)]
pub struct Report {
    pub(crate) rules: Rules,
    pub(crate) phase: Phase,
    pub(crate) count: Count,
    /// Every table of the phase; `None` where it is not solved.
    pub(crate) tables: BTreeMap<Material, Option<Row>>,
    /// How the missing tables can be built.
    pub(crate) advice: String,
    pub(crate) has_titles: bool,
    /// The kinds of table that are shown, if not all.
    pub(crate) grids: Vec<Grid>,
    /// The value of the empty board, if it is known.
    pub(crate) opening: Option<Value>,
    /// In a game with all hands, White's outcome on each empty board, if it is known.
    pub(crate) handicaps: BTreeMap<Material, Option<Outcome>>,
    /// That of the outcomes of its solved tables.
    pub(crate) checksum: u64,
    /// What it is held against.
    pub(crate) other: Option<Box<Report>>,
}

impl Report {
    /// Reads the headers of a phase's tables. Those that are not solved yet are marked as missing.
    ///
    /// # Errors
    /// If a header is damaged, or the tables do not have the count.
    pub fn new(tables: &Tablebase, phase: Phase, count: Count) -> Result<Report, Error> {
        let rules = tables.rules();
        if count == Count::Gasser && (rules != Rules::default() || phase != Phase::Moving) {
            return Err(Error::NoGasserCount);
        }
        let opening = match tables.value(&Position::start(rules)) {
            Err(morris_db::Error::Missing { .. }) => None,
            value => Some(value?),
        };
        let covered = || rules.tables().into_iter().filter(|&table| phase.covers(table));
        let checksum = checksum(tables.folder(), covered())?;
        let mut rows = BTreeMap::new();
        for table in covered() {
            let summary = tables.folder().summary(table)?;
            let row = summary.map(|summary| Row::new(tables, summary, count));
            rows.insert(table, row.transpose()?);
        }
        Ok(Report {
            rules,
            phase,
            count,
            tables: rows,
            advice: "solving into the same folder builds them".into(),
            has_titles: true,
            grids: Vec::new(),
            opening,
            handicaps: handicaps(tables.folder())?,
            checksum,
            other: None,
        })
    }

    /// The report with only some kinds of table, in their order, as text, Markdown or LaTeX.
    ///
    /// # Errors
    /// If it has no table of one of those kinds.
    pub fn showing(self, grids: &[Grid]) -> Result<Report, Error> {
        match grids.iter().find(|&&grid| self.tables_of(grid).is_empty()) {
            Some(_) => Err(Error::NoSuchGrid),
            None => Ok(Report { grids: grids.into(), ..self }),
        }
    }

    /// What distances are counted up to.
    pub(crate) const fn goal(&self) -> &'static str {
        if self.rules.has_limit() { " to the next capture" } else { "" }
    }

    /// The report with charts that have no titles, for a page that gives them captions.
    pub fn without_titles(self) -> Report {
        Report { has_titles: false, ..self }
    }

    /// The report on one of its tables alone.
    pub fn only(mut self, table: Material) -> Report {
        self.tables.retain(|&other, _| other == table);
        self
    }

    /// The solved tables, in the order of their materials.
    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.tables.values().flatten()
    }

    /// The tables that are not solved yet.
    pub fn missing(&self) -> impl Iterator<Item = Material> {
        self.tables.iter().filter(|(_, row)| row.is_none()).map(|(&table, _)| table)
    }

    /// The report with other words on how its missing tables can be built.
    pub fn with_advice(self, advice: impl Into<String>) -> Report {
        Report { advice: advice.into(), ..self }
    }

    /// The numbers of stones that a side can have in the moving phase.
    pub(crate) fn stone_counts(&self) -> std::ops::RangeInclusive<u8> {
        3..=self.rules.stones()
    }

    /// A table, unless it is missing.
    pub(crate) fn row(&self, table: Material) -> Option<&Row> {
        self.tables.get(&table)?.as_ref()
    }

    /// The tables that have distances.
    pub(crate) fn with_distances(&self) -> impl Iterator<Item = &Row> {
        self.rows().filter(|row| row.summary.metric() != Metric::Outcome)
    }

    /// The positions of the moving phase that pass Gasser's filter, with the three rings taken as
    /// interchangeable in 3-3, where both sides fly. `None` for other counts or missing tables.
    pub(crate) fn gasser_state_space(&self) -> Option<u64> {
        let is_whole = self.rows().count() == self.stone_counts().count().pow(2);
        if self.count != Count::Gasser || !is_whole {
            return None;
        }
        let flying = Material::moving(3, 3);
        let all: u64 = self.rows().map(|row| row.counts.total()).sum();
        let others = all - self.row(flying)?.counts.total();
        Some(others + gasser::classes_under_any_order_of_rings(flying)?)
    }
}

/// An empty board is the one class of its table, so the header tells its outcome.
fn handicaps(folder: &Folder) -> Result<BTreeMap<Material, Option<Outcome>>, Error> {
    let mut handicaps = BTreeMap::new();
    if folder.rules().switches().all_hands {
        for start in folder.rules().starts() {
            let value = folder.summary(start)?.and_then(|header| header.histogram().next());
            handicaps.insert(start, value.map(|(value, _)| value.outcome()));
        }
    }
    Ok(handicaps)
}

/// One checksum of the outcomes of some tables, as far as they are there. It is the same for a pack
/// and its folder, with or without distances.
pub(crate) fn checksum(
    folder: &Folder,
    tables: impl Iterator<Item = Material>,
) -> Result<u64, Error> {
    let mut bytes = Vec::new();
    for table in tables {
        if let Some(summary) = folder.summary_in(table, Metric::Outcome)? {
            bytes.extend(summary.checksum().to_le_bytes());
        }
    }
    Ok(format::checksum(&bytes))
}

/// The classes won and lost at each distance in some tables.
pub(crate) fn distances<'a>(
    rows: impl IntoIterator<Item = &'a Row>,
) -> BTreeMap<(Plies, Outcome), u64> {
    let mut distances = BTreeMap::new();
    for Row { summary, .. } in rows {
        for (value, classes) in summary.histogram() {
            if let Some(plies) = value.distance() {
                *distances.entry((plies, value.outcome())).or_default() += classes;
            }
        }
    }
    distances
}
