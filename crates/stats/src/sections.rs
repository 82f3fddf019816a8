//! What a report says to a reader, apart from how it is laid out.

use std::collections::BTreeMap;

use morris_board::{Material, Outcome, Side};
use morris_db::Counts;

use crate::report::{distances, percent, percent_text};
use crate::{Phase, Report, Row};

const MISSING: &str = "?";
const FILTERED: &str = "*";

pub enum Section {
    Paragraph(String),
    /// A title, and rows of which the first names the columns.
    Table(String, Vec<Vec<Cell>>),
}

pub struct Cell {
    pub text: String,
    /// A percentage that a terminal may show as a colour.
    pub shade: Option<f64>,
}

impl<T: ToString> From<T> for Cell {
    fn from(value: T) -> Cell {
        Cell { text: value.to_string(), shade: None }
    }
}

/// A share that is exactly nothing is a dash.
fn share(part: u64, whole: u64) -> Cell {
    let text = if part == 0 { "-".into() } else { percent_text(part, whole) };
    Cell { text, shade: Some(percent(part, whole)) }
}

/// `1234567` as `1,234,567`.
pub fn grouped(number: u64) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

impl Report {
    pub(crate) fn sections(&self) -> Vec<Section> {
        let mut sections = self.heading();
        if self.phase != Phase::Placing {
            sections.extend([
                self.won_grid(),
                self.grid("Drawn, in percent", |row| share(row.counts.draws, row.whole)),
                self.grid("Lost, in percent", |row| share(row.counts.losses, row.whole)),
            ]);
            if self.with_distances().any(|row| row.summary.material().is_moving()) {
                let longest = |row: &Row| match row.longest(Outcome::Win) {
                    Some(0) => "-".into(),
                    None if row.summary.longest(Outcome::Win).is_some() => FILTERED.into(),
                    plies => plies.map_or(MISSING.into(), Cell::from),
                };
                sections.push(self.grid(&format!("Longest win, in plies{}", self.goal()), longest));
            }
            let stones = |table: Material| table.is_moving().then_some(table.on_board());
            sections.push(self.totals("Moving phase, by stones on the board", "stones", stones));
        }
        if self.phase != Phase::Moving {
            let all = self.rules.hand(Side::White) + self.rules.hand(Side::Black);
            let placed =
                |t: Material| (!t.is_moving()).then_some(all - t.mover_hand - t.opponent_hand);
            sections.push(
                match self
                    .tables
                    .keys()
                    .any(|table| !table.is_moving() && table.may_move(self.rules))
                {
                    true => self.totals("Placing phase, by stones placed", "placed", placed),
                    false => self.totals("Placing phase, by plies played", "plies", placed),
                },
            );
        }
        sections.extend(self.is_comparison().then(|| self.drawn_by_limit()));
        let state_space = self.gasser_state_space().map(|size| {
            format!("State space, with the rings interchangeable in 3-3: {}", grouped(size))
        });
        sections.extend(state_space.map(Section::Paragraph));
        sections.extend(
            self.with_distances()
                .max_by_key(|row| row.summary.longest(Outcome::Win))
                .and_then(|row| self.longest_win(row)),
        );
        sections.push(self.legend());
        sections
    }

    pub(crate) fn overview_sections(&self) -> Vec<Section> {
        self.heading().into_iter().chain([self.won_grid(), self.legend()]).collect()
    }

    /// One table's counts, longest win and histogram.
    pub(crate) fn table_sections(&self, row: &Row) -> Vec<Section> {
        let Counts { wins, draws, losses } = row.counts;
        let counts = [("won", wins), ("drawn", draws), ("lost", losses)]
            .map(|(name, part)| vec![name.into(), grouped(part).into(), share(part, row.whole)]);
        let title = format!("Table {}, for the side to move", row.summary.material());
        let mut sections = self.heading();
        sections.push(table(title, ["outcome", "positions", "percent"], counts));
        sections.extend(self.longest_win(row));
        let histogram = distances([row]).into_iter().map(|((plies, outcome), classes)| {
            vec![plies.0.into(), outcome.into(), grouped(classes).into()]
        });
        if row.longest(Outcome::Win).is_some() && !self.count.filters() {
            sections.push(table(
                format!("Distances{}", self.goal()),
                ["plies", "outcome", "classes"],
                histogram,
            ));
        }
        let unreachable = self.unreachable_note().filter(|_| !row.summary.material().is_moving());
        sections.extend(unreachable.map(|note| Section::Paragraph(note.into())));
        sections
    }

    fn longest_win(&self, row: &Row) -> Option<Section> {
        let (plies, position) = row.summary.longest(Outcome::Win).zip(row.longest_win())?;
        let (goal, table) = (self.goal(), position.material());
        Some(Section::Paragraph(format!(
            "Longest win: {plies}{goal}, in table {table}\n`{position}`"
        )))
    }

    fn drawn_by_limit(&self) -> Section {
        let line = |name: String, (drawn, wins): (u64, u64)| {
            vec![name.into(), grouped(wins).into(), grouped(drawn).into(), share(drawn, wins)]
        };
        let all =
            self.rows().map(Row::charted).fold((0, 0), |sum, row| (sum.0 + row.0, sum.1 + row.1));
        let rows = self
            .rows()
            .filter(|row| row.charted().0 > 0)
            .map(|row| line(row.summary.material().to_string(), row.charted()));
        let title = "Wins that the limit turns into draws".into();
        table(
            title,
            ["table", "wins without it", "drawn", "percent"],
            rows.chain([line("all".into(), all)]),
        )
    }

    fn heading(&self) -> Vec<Section> {
        vec![Section::Paragraph(format!("{}\n{}", self.rules, self.count_line()))]
    }

    fn legend(&self) -> Section {
        let missing = self.about_missing().map(|note| format!("\n{MISSING} is missing. {note}"));
        let is_filtered = self.with_distances().any(|row| row.longest(Outcome::Win).is_none());
        let filtered = is_filtered.then(|| {
            format!("\n{FILTERED} is not known: the filter leaves out the longest win that is on record.")
        });
        let unreachable = self.unreachable_note().map(|note| format!("\n{note}"));
        let keys = [filtered, unreachable, missing].into_iter().flatten();
        Section::Paragraph(format!("- is none at all.{}", String::from_iter(keys)))
    }

    fn won_grid(&self) -> Section {
        self.grid("Won by the side to move, in percent", |row| share(row.counts.wins, row.whole))
    }

    fn grid(&self, title: &str, cell: impl Fn(&Row) -> Cell) -> Section {
        let header =
            ["mover \\ opponent".into()].into_iter().chain(self.stone_counts().map(Cell::from));
        let rows = self.stone_counts().map(|mover| {
            let cells = self.stone_counts().map(|opponent| {
                match self.tables.get(&Material::moving(mover, opponent)) {
                    Some(row) => row.as_ref().map_or(MISSING.into(), &cell),
                    None => "".into(),
                }
            });
            [mover.into()].into_iter().chain(cells).collect()
        });
        Section::Table(title.to_owned(), [header.collect()].into_iter().chain(rows).collect())
    }

    /// Sums over groups of tables. A group that lacks a table has no sum.
    fn totals(&self, title: &str, key: &str, group_of: impl Fn(Material) -> Option<u8>) -> Section {
        let mut groups: BTreeMap<u8, Vec<Option<Counts>>> = BTreeMap::new();
        for (&table, row) in &self.tables {
            if let Some(group) = group_of(table) {
                groups.entry(group).or_default().push(row.as_ref().map(|row| row.counts));
            }
        }
        let all = ("all".to_owned(), groups.values().flatten().copied().collect());
        let groups =
            groups.into_iter().map(|(group, tables)| (group.to_string(), tables)).chain([all]);
        let rows = groups.map(|(name, tables): (String, Vec<_>)| {
            let mut cells = vec![name.into(), tables.len().into()];
            match tables.into_iter().sum::<Option<Counts>>() {
                Some(sum) => {
                    cells.push(grouped(sum.total()).into());
                    cells.extend(
                        [sum.wins, sum.draws, sum.losses].map(|part| share(part, sum.total())),
                    );
                }
                None => cells.extend([MISSING; 4].map(Cell::from)),
            }
            cells
        });
        table(title.to_owned(), [key, "tables", "positions", "won %", "drawn %", "lost %"], rows)
    }
}

fn table<const N: usize>(
    title: String,
    header: [&str; N],
    rows: impl IntoIterator<Item = Vec<Cell>>,
) -> Section {
    Section::Table(title, [header.map(Cell::from).into()].into_iter().chain(rows).collect())
}
