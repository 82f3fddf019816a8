//! A report for other programs: CSV and JSON.

use morris_board::{Material, Outcome, Plies, Position, Value};
use morris_db::Metric;
use serde::Serialize;

use crate::about::VERSION;
use crate::report::distances;
use crate::{Report, Row};

const COLUMNS: &str = "mover,opponent,mover_hand,opponent_hand,wins,draws,losses,won_percent,\
                       longest_win,longest_loss,count,longest_win_fen";

/// A table's row, to be serialised. CSV has its percentage as text.
#[derive(Clone, Debug, Serialize)]
pub struct Fields<Percent = f64> {
    mover: u8,
    opponent: u8,
    mover_hand: u8,
    opponent_hand: u8,
    wins: u64,
    draws: u64,
    losses: u64,
    won_percent: Percent,
    longest_win: Option<u16>,
    longest_loss: Option<u16>,
    count: &'static str,
    longest_win_fen: Option<Position>,
    #[serde(skip_serializing_if = "Option::is_none")]
    wins_drawn_by_limit: Option<u64>,
    /// In a comparison: the other game's share if it has the table, and this game's less that.
    #[serde(skip_serializing_if = "Option::is_none")]
    against_won_percent: Option<Option<Percent>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    difference: Option<Option<Percent>>,
}

/// What the numbers are of. CSV repeats it in each row.
#[derive(Serialize)]
struct Source {
    rules: String,
    opening: Option<Outcome>,
    checksum: String,
}

#[derive(Serialize)]
struct Json {
    #[serde(flatten)]
    source: Source,
    version: &'static str,
    count: &'static str,
    meaning: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    against: Option<Source>,
    tables: Vec<Table>,
    missing: Vec<Material>,
}

#[derive(Serialize)]
struct Table {
    #[serde(flatten)]
    fields: Fields,
    distances: Option<Vec<Distance>>,
}

/// The classes at one distance.
#[derive(Serialize)]
#[serde(untagged)]
enum Distance {
    ToEnd { plies: Plies, classes: u64 },
    ToCapture { to_capture: Plies, outcome: Outcome, classes: u64 },
}

impl Report {
    /// The fields of each solved table.
    pub fn fields(&self) -> Vec<Fields> {
        self.rows().map(|row| self.fields_of(row, |percent| percent)).collect()
    }

    /// A row for each solved table. A missing table has no row, so that no number is made up.
    pub fn to_csv(&self) -> String {
        let mut csv = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
        csv.write_record(self.columns()).expect("memory takes any text");
        let against: Vec<Source> = self.other.iter().map(|other| other.source()).collect();
        let about = (self.source(), VERSION, self.meaning(), against);
        for row in self.rows() {
            let fields = self.fields_of(row, |percent| format!("{percent:.6}"));
            csv.serialize((fields, &about)).expect("the rows are alike");
        }
        String::from_utf8_lossy(&csv.into_inner().expect("memory takes any text")).into()
    }

    fn columns(&self) -> Vec<&'static str> {
        let mut columns: Vec<&str> = COLUMNS.split(',').collect();
        if self.shows_a_limit() {
            columns.push("wins_drawn_by_limit");
        }
        if self.other.is_some() {
            columns.extend(["against_won_percent", "difference"]);
        }
        columns.extend(["rules", "opening", "checksum", "version", "meaning"]);
        if self.other.is_some() {
            columns.extend(["against_rules", "against_opening", "against_checksum"]);
        }
        columns
    }

    /// One object: the solved tables, each with its histogram of distances, and the missing ones.
    pub fn to_json(&self) -> String {
        let distance = |((plies, outcome), classes)| match self.rules.draw_after() {
            None => Distance::ToEnd { plies, classes },
            Some(_) => Distance::ToCapture { to_capture: plies, outcome, classes },
        };
        let table = |(row, fields): (&Row, _)| {
            let histogram = || distances([row]).into_iter().map(distance).collect();
            Table { fields, distances: (row.summary.metric() != Metric::Outcome).then(histogram) }
        };
        let report = Json {
            source: self.source(),
            version: VERSION,
            meaning: self.meaning(),
            against: self.other.as_deref().map(Report::source),
            count: self.count.name(),
            tables: self.rows().zip(self.fields()).map(table).collect(),
            missing: self.missing().collect(),
        };
        serde_json::to_string(&report).expect("its keys are text") + "\n"
    }

    fn source(&self) -> Source {
        let rules = self.rules.to_string();
        let checksum = format!("{:016x}", self.checksum);
        Source { rules, opening: self.opening.map(Value::outcome), checksum }
    }

    fn fields_of<Percent>(&self, row: &Row, write: fn(f64) -> Percent) -> Fields<Percent> {
        let theirs = self.other.as_ref().map(|_| self.beside(row).map(Row::won_percent));
        let Material { mover, opponent, mover_hand, opponent_hand } = row.summary.material();
        Fields {
            mover,
            opponent,
            mover_hand,
            opponent_hand,
            wins: row.counts.wins,
            draws: row.counts.draws,
            losses: row.counts.losses,
            won_percent: write(row.won_percent()),
            longest_win: row.longest(Outcome::Win),
            longest_loss: row.longest(Outcome::Loss),
            count: self.count.name(),
            longest_win_fen: row.longest_win(),
            wins_drawn_by_limit: self.drawn_by_limit(row).map(|(drawn, _)| drawn),
            against_won_percent: theirs.map(|theirs| theirs.map(write)),
            difference: theirs.map(|theirs| Some(write(row.won_percent() - theirs?))),
        }
    }
}
