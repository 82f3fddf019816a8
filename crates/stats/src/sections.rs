//! What a report says to a reader, apart from how it is laid out.

use std::collections::BTreeMap;

use morris_board::{Material, Outcome, Side};
use morris_db::Counts;

use crate::figure::Figure;
use crate::report::{Grid, distances};
use crate::table::{Cell, FILTERED, MISSING, NOTHING, Section, Table, grouped};
use crate::{Count, Phase, Report, Row};

fn share(part: u64, whole: u64) -> Cell {
    Cell::of(Figure::share(part, whole), true)
}

impl Report {
    pub(crate) fn sections(&self) -> Vec<Section> {
        let is_whole = self.grids.is_empty();
        let grids = if is_whole { &Grid::ALL[..] } else { &self.grids };
        let tables: Vec<_> = grids.iter().flat_map(|&grid| self.tables_of(grid)).collect();
        let state_space = self.gasser_state_space().map(|size| {
            format!("State space, with the rings interchangeable in 3-3: {}", grouped(size))
        });
        let longest = self.with_distances().max_by_key(|row| row.summary.longest(Outcome::Win));
        let longest = longest.and_then(|row| self.longest_win(row));
        self.framed(tables, state_space.into_iter().chain(longest).filter(|_| is_whole))
    }

    /// The heading, some tables, some sentences, and the key to the tables' marks.
    fn framed(&self, tables: Vec<Table>, notes: impl Iterator<Item = String>) -> Vec<Section> {
        let keys = self.keys(&tables.iter().collect::<Vec<_>>()).join("\n");
        let notes = notes.chain([keys]).filter(|note| !note.is_empty()).map(Section::Paragraph);
        let heading = Section::Paragraph(self.heading().join("\n"));
        [heading].into_iter().chain(tables.into_iter().map(Section::Table)).chain(notes).collect()
    }

    /// The tables of one kind, if the report has what they show.
    pub(crate) fn tables_of(&self, grid: Grid) -> Vec<Table> {
        let is_gasser = self.count == Count::Gasser;
        match grid {
            Grid::Handicap => self.handicap_grid().into_iter().collect(),
            // He drew only the wins, and the other shares make no sense in his count.
            _ if is_gasser && grid != Grid::Won => Vec::new(),
            Grid::Totals => self.totals(),
            _ if self.phase == Phase::Placing => Vec::new(),
            Grid::Won => {
                let title = if is_gasser {
                    "Wins as a share of both tables of their pair, in percent, as in Gasser's figure 11"
                } else {
                    "Won by the side to move, in percent"
                };
                let own = self.grid("won", title, |row| share(row.counts.wins, row.whole));
                [own].into_iter().chain(self.comparison(title)).collect()
            }
            Grid::Drawn => {
                let drawn = |row: &Row| share(row.counts.draws, row.whole);
                vec![self.grid("drawn", "Drawn, in percent", drawn)]
            }
            Grid::Lost => {
                let lost = |row: &Row| share(row.counts.losses, row.whole);
                vec![self.grid("lost", "Lost by the side to move, in percent", lost)]
            }
            Grid::Longest => self.longest_wins().into_iter().collect(),
        }
    }

    fn handicap_grid(&self) -> Option<Table> {
        self.handicaps.first_key_value()?;
        let head: Vec<String> = ["White's \\ Black's".into()]
            .into_iter()
            .chain(self.stone_counts().map(|hand| hand.to_string()))
            .collect();
        let row = |white: u8| {
            let winner = |black| {
                let outcome =
                    self.handicaps.get(&Material::empty_board(white, black)).copied().flatten();
                outcome
                    .map_or(MISSING, |outcome| ["Black", "draw", "White"][outcome as usize])
                    .into()
            };
            [white.into()].into_iter().chain(self.stone_counts().map(winner)).collect()
        };
        let title = "Who wins the empty board, by the stones in each hand";
        Some(Table::new("handicap", title.into(), &head, self.stone_counts().map(row)))
    }

    /// The grid of the longest wins, if any moving table has distances.
    fn longest_wins(&self) -> Option<Table> {
        self.with_distances().find(|row| row.summary.material().is_moving())?;
        let longest = |row: &Row| match row.longest(Outcome::Win) {
            Some(0) => NOTHING.into(),
            None if row.summary.longest(Outcome::Win).is_some() => FILTERED.into(),
            plies => plies.map_or(MISSING.into(), Cell::from),
        };
        Some(self.grid("longest", &format!("Longest win, in plies{}", self.goal()), longest))
    }

    /// One table's counts, longest win and histogram.
    pub(crate) fn table_sections(&self, row: &Row) -> Vec<Section> {
        let Counts { wins, draws, losses } = row.counts;
        let counts = [("won", wins), ("drawn", draws), ("lost", losses)].map(|(name, part)| {
            vec![name.into(), grouped(part).into(), share(part, row.counts.total())]
        });
        let title = format!(
            "Table {}, for the side to move, in shares of this table alone",
            row.summary.material()
        );
        let mut tables =
            vec![Table::new("table", title, &["outcome", "positions", "percent"], counts)];
        let histogram = distances([row]).into_iter().map(|((plies, outcome), classes)| {
            vec![plies.0.into(), outcome.into(), grouped(classes).into()]
        });
        if row.longest(Outcome::Win).is_some() && !self.count.filters() {
            let title = format!("Distances{}", self.goal());
            tables.push(Table::new(
                "distances",
                title,
                &["plies", "outcome", "classes"],
                histogram,
            ));
        }
        self.framed(tables, self.longest_win(row).into_iter())
    }

    fn longest_win(&self, row: &Row) -> Option<String> {
        let (plies, position) = row.summary.longest(Outcome::Win).zip(row.longest_win())?;
        let goal = self.goal();
        let table = position.material();
        Some(format!("Longest win: {plies}{goal}, in table {table}\n`{position}`"))
    }

    /// The other game's wins, and the difference.
    fn comparison(&self, title: &str) -> Vec<Table> {
        if self.other.is_none() {
            return Vec::new();
        }
        let theirs = |row: &Row| match self.beside(row) {
            Some(other) => share(other.counts.wins, other.whole),
            None => "".into(),
        };
        let difference = |row: &Row| match self.beside(row) {
            Some(other) => {
                Cell::of(Figure::difference(row.won_percent(), other.won_percent()), false)
            }
            None => "".into(),
        };
        vec![
            self.grid("other", &format!("The other game: {title}"), theirs),
            self.grid(
                "difference",
                "Won, less the other game's share, in percentage points",
                difference,
            ),
        ]
    }

    fn drawn_by_the_limit(&self) -> Table {
        let line = |name: String, drawn: u64, wins: u64| {
            vec![name.into(), grouped(wins).into(), grouped(drawn).into(), share(drawn, wins)]
        };
        let mut lines = Vec::new();
        let mut all_drawn = 0;
        let mut all_wins = 0;
        for row in self.rows() {
            let Some((drawn, wins)) = self.drawn_by_limit(row) else { continue };
            all_drawn += drawn;
            all_wins += wins;
            if drawn > 0 {
                lines.push(line(row.summary.material().to_string(), drawn, wins));
            }
        }
        lines.push(line("all".into(), all_drawn, all_wins));
        let head = ["table", "wins without it", "drawn", "percent"];
        Table::new("limit", "Wins that the limit turns into draws".into(), &head, lines)
    }

    fn grid(&self, name: &'static str, title: &str, cell: impl Fn(&Row) -> Cell) -> Table {
        let head = ["mover \\ opponent".into()]
            .into_iter()
            .chain(self.stone_counts().map(|stones| stones.to_string()));
        let rows = self.stone_counts().map(|mover| {
            let cells = self.stone_counts().map(|opponent| {
                match self.tables.get(&Material::moving(mover, opponent)) {
                    Some(row) => row.as_ref().map_or(MISSING.into(), &cell),
                    None => "".into(),
                }
            });
            [mover.into()].into_iter().chain(cells).collect()
        });
        Table::new(
            name,
            format!("{title}, by stones on the board"),
            &head.collect::<Vec<_>>(),
            rows,
        )
    }

    fn totals(&self) -> Vec<Table> {
        let mut tables = Vec::new();
        if self.phase != Phase::Placing {
            let stones = |table: Material| table.is_moving().then_some(table.on_board());
            tables.push(self.sums(
                "moving",
                "Moving phase, by stones on the board",
                "stones",
                stones,
            ));
        }
        if self.phase != Phase::Moving {
            let all = self.rules.hand(Side::White) + self.rules.hand(Side::Black);
            let placed =
                |t: Material| (!t.is_moving()).then_some(all - t.mover_hand - t.opponent_hand);
            // Only positions that play leads to can be said to come after so many plies.
            let slides_early = |table: &Material| !table.is_moving() && table.may_move(self.rules);
            let (title, key) = match self.count {
                Count::Reachable if !self.tables.keys().any(slides_early) => {
                    ("Placing phase, by plies played", "plies")
                }
                Count::Reachable => ("Placing phase, by stones placed", "placed"),
                _ => ("Placing phase, reachable or not, by stones out of hand", "out of hand"),
            };
            tables.push(self.sums("placing", title, key, placed));
        }
        if self.shows_a_limit() {
            tables.push(self.drawn_by_the_limit());
        }
        tables
    }

    /// Sums over groups of tables. A group that lacks a table has no sum.
    fn sums(
        &self,
        name: &'static str,
        title: &str,
        key: &str,
        group_of: impl Fn(Material) -> Option<u8>,
    ) -> Table {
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
        let head = [key, "tables", "positions", "won %", "drawn %", "lost %"];
        Table::new(name, format!("{title}, for the side to move"), &head, rows)
    }
}
