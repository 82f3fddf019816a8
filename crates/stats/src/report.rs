use std::collections::BTreeMap;

use morris_board::{Material, Outcome, Plies, Position, Rules};
use morris_db::{Counts, Metric, Summary, Tablebase};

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

    /// Whether it leaves some positions out.
    pub(crate) const fn filters(self) -> bool {
        matches!(self, Count::Gasser | Count::Reachable)
    }

    pub(crate) const fn meaning(self) -> &'static str {
        match self {
            Count::Classes => "symmetric positions count once",
            Count::Raw => "every arrangement of the stones counts",
            Count::Gasser => "his filter, and shares of both tables of a pair",
            Count::Reachable => "the classes that legal play leads to",
        }
    }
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
    /// Whether the count takes in the longest win, and the longest loss, that the header names.
    has_longest: [bool; 2],
    /// The wins that there would be without the limit, if the report has been told.
    pub(crate) wins_without_limit: Option<u64>,
}

impl Row {
    /// The percentage of positions that the side to move wins.
    pub fn won_percent(&self) -> f64 {
        percent(self.counts.wins, self.whole)
    }

    /// The longest win or loss in plies, 0 if there is none; `None` if it is not known.
    pub(crate) fn longest(&self, outcome: Outcome) -> Option<u16> {
        let has_distances = self.summary.metric() != Metric::Outcome;
        let is_known = has_distances && self.has_longest[usize::from(outcome == Outcome::Loss)];
        is_known.then(|| self.summary.longest(outcome).map_or(0, |plies| plies.0))
    }

    /// The wins that the limit turns into draws, after [`Report::against`].
    pub fn wins_drawn_by_limit(&self) -> Option<u64> {
        self.wins_without_limit.map(|wins| wins.saturating_sub(self.counts.wins))
    }

    /// What a chart shows, as a part and its whole.
    pub(crate) fn charted(&self) -> (u64, u64) {
        self.wins_drawn_by_limit()
            .zip(self.wins_without_limit)
            .unwrap_or((self.counts.wins, self.whole))
    }

    pub(crate) fn charted_percent(&self) -> f64 {
        percent(self.charted().0, self.charted().1)
    }

    /// A position with that win.
    pub(crate) fn longest_win(&self) -> Option<Position> {
        self.summary.longest_win().filter(|_| self.has_longest[0])
    }
}

pub(crate) fn percent(part: u64, whole: u64) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}

/// A percentage to one decimal, which is `0.0` or `100.0` only if it is exactly so.
pub(crate) fn percent_text(part: u64, whole: u64) -> String {
    match percent(part, whole) {
        ..0.1 if part > 0 => "<0.1".into(),
        percent if percent > 99.9 && part < whole => ">99.9".into(),
        percent => format!("{percent:.1}"),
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
        let row = |summary: Summary| -> Result<Row, Error> {
            let counts = match count {
                Count::Classes => summary.classes(),
                Count::Raw => summary.raw(),
                Count::Gasser => summary.gasser().ok_or(Error::NoGasserCount)?,
                Count::Reachable => {
                    match tables.summary_in(summary.material(), Metric::Reachable)? {
                        Some(reached) => reached.classes(),
                        None => return Err(Error::NoReachable),
                    }
                }
            };
            // The filter treats both sides alike, so the two tables of a pair are equal in size.
            let is_half =
                count == Count::Gasser && summary.material() != summary.material().swapped();
            let is_counted = |position: Position| match count {
                Count::Gasser => gasser::passes(&position),
                _ => tables.is_reachable(&position).unwrap_or(false),
            };
            let (is_all, all) = (!count.filters(), summary.classes());
            let has_longest = [
                is_all || counts.wins == all.wins || summary.longest_win().is_some_and(is_counted),
                is_all || counts.losses == all.losses,
            ];
            let whole = counts.total() * if is_half { 2 } else { 1 };
            Ok(Row { summary, counts, whole, has_longest, wins_without_limit: None })
        };
        let in_phase =
            |table: &Material| phase == Phase::All || table.is_moving() == (phase == Phase::Moving);
        let rows = rules
            .tables()
            .into_iter()
            .filter(in_phase)
            .map(|table| Ok((table, tables.summary(table)?.map(row).transpose()?)));
        Ok(Report {
            rules,
            phase,
            count,
            tables: rows.collect::<Result<_, Error>>()?,
            advice: "solving into the same folder builds them".into(),
            has_titles: true,
        })
    }

    /// The report with the wins that its limit turns into draws, which its charts then show.
    ///
    /// # Errors
    /// Unless this game has a limit and `unlimited` is the same game without, with the same tables.
    pub fn against(mut self, unlimited: &Tablebase) -> Result<Report, Error> {
        if self.rules.draw_after().is_none() || unlimited.rules() != self.rules.without_limit() {
            return Err(Error::NotComparable { limited: self.rules, other: unlimited.rules() });
        }
        let other = Report::new(unlimited, self.phase, self.count)?;
        for row in self.tables.values_mut().flatten() {
            match &other.tables[&row.summary.material()] {
                Some(other) => row.wins_without_limit = Some(other.counts.wins),
                None => unlimited.require(row.summary.material(), Metric::Outcome)?,
            }
        }
        Ok(self)
    }

    pub(crate) fn is_comparison(&self) -> bool {
        self.rows().any(|row| row.wins_without_limit.is_some())
    }

    /// What distances are counted up to.
    pub(crate) const fn goal(&self) -> &'static str {
        if self.rules.draw_after().is_some() { " to the next capture" } else { "" }
    }

    /// The report with charts that have no titles, for a page that gives them captions.
    pub fn without_titles(self) -> Report {
        Report { has_titles: false, ..self }
    }

    /// A warning, if the report covers placing tables and counts all of their positions. Most of
    /// the early ones occur in no game.
    pub fn unreachable_note(&self) -> Option<&'static str> {
        (self.count != Count::Reachable && self.tables.keys().any(|table| !table.is_moving()))
            .then_some("These counts include unreachable positions, which no game leads to.")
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

    /// A sentence about the missing tables, if there are any.
    pub(crate) fn about_missing(&self) -> Option<String> {
        let (missing, all) = (self.missing().count(), self.tables.len());
        (missing > 0).then(|| format!("{missing} of {all} tables are missing: {}.", self.advice))
    }

    /// The numbers of stones that a side can have in the moving phase.
    pub(crate) fn stone_counts(&self) -> std::ops::RangeInclusive<u8> {
        3..=self.rules.stones()
    }

    /// A moving table, unless it is missing.
    pub(crate) fn pair(&self, mover: u8, opponent: u8) -> Option<&Row> {
        self.tables.get(&Material::moving(mover, opponent))?.as_ref()
    }

    /// The tables that have distances.
    pub(crate) fn with_distances(&self) -> impl Iterator<Item = &Row> {
        self.rows().filter(|row| row.summary.metric() != Metric::Outcome)
    }

    /// The positions of the moving phase that pass Gasser's filter, with the three rings taken as
    /// interchangeable in 3-3, where both sides fly. `None` for other counts or missing tables.
    pub(crate) fn gasser_state_space(&self) -> Option<u64> {
        let flying = self.pair(3, 3).filter(|_| {
            self.count == Count::Gasser && self.rows().count() == self.stone_counts().count().pow(2)
        })?;
        let all: u64 = self.rows().map(|row| row.counts.total()).sum();
        Some(
            all - flying.counts.total()
                + gasser::classes_under_any_order_of_rings(Material::moving(3, 3))?,
        )
    }

    pub(crate) fn count_line(&self) -> String {
        format!("Count: {} ({})", self.count.name(), self.count.meaning())
    }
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
