//! One game's report held against another's.

use morris_board::Material;
use morris_db::{Metric, Tablebase};

use crate::figure::Figure;
use crate::{Error, Report, Row};

impl Report {
    /// The report beside that of other tables, with the difference between their shares of wins,
    /// which its charts then show. Where this game is the other with a limit, they show the wins
    /// that the limit turns into draws.
    ///
    /// # Errors
    /// If the other tables lack the count, or a table of their game that this report has.
    pub fn against(mut self, tables: &Tablebase) -> Result<Report, Error> {
        let other = Report::new(tables, self.phase, self.count)?;
        for table in other.missing().filter(|&table| self.row(table).is_some()) {
            tables.folder().require(table, Metric::Outcome)?;
        }
        self.other = Some(Box::new(other));
        Ok(self)
    }

    /// The other report's row for the table of one of these.
    pub(crate) fn beside(&self, row: &Row) -> Option<&Row> {
        self.other.as_ref()?.row(row.summary.material())
    }

    /// Whether the report is held against the same game without its limit.
    pub(crate) fn shows_a_limit(&self) -> bool {
        let unlimited = self.rules.draw_after().map(|_| self.rules.without_limit());
        self.other.as_ref().is_some_and(|other| Some(other.rules) == unlimited)
    }

    /// The wins that the limit turns into draws, and all that there would be without it.
    pub(crate) fn drawn_by_limit(&self, row: &Row) -> Option<(u64, u64)> {
        let wins = self.beside(row).filter(|_| self.shows_a_limit())?.counts.wins;
        Some((wins.saturating_sub(row.counts.wins), wins))
    }

    /// What a chart shows of a moving table, unless one of the two games lacks it.
    pub(crate) fn figure(&self, mover: u8, opponent: u8) -> Option<Figure> {
        let row = self.row(Material::moving(mover, opponent))?;
        Some(match (&self.other, self.drawn_by_limit(row)) {
            (_, Some((drawn, wins))) => Figure::share(drawn, wins),
            (Some(_), None) => {
                Figure::difference(row.won_percent(), self.beside(row)?.won_percent())
            }
            (None, None) => Figure::share(row.counts.wins, row.whole),
        })
    }

    /// The ends of a chart's scale. For a comparison they are the least round numbers that fit.
    pub(crate) fn scale(&self) -> (f64, f64) {
        if self.other.is_none() {
            return (0.0, 100.0);
        }
        let mut values = Vec::new();
        for mover in self.stone_counts() {
            for opponent in self.stone_counts() {
                values.extend(self.figure(mover, opponent).map(|figure| figure.value));
            }
        }
        let mut ends =
            (-3..=2).flat_map(|power| [1.0, 2.0, 4.0].map(|digit| digit * 10f64.powi(power)));
        let fits = |end: &f64| values.iter().all(|value| value.abs() <= *end);
        let end = ends.find(fits).unwrap_or(100.0);
        let start = if values.iter().any(|&value| value < 0.0) { -end } else { 0.0 };
        (start, end)
    }
}
