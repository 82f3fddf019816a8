//! A report for other programs: CSV and JSON.

use morris_board::{Material, Outcome};
use morris_db::Metric;
use serde_json::{Value, json};

use crate::report::distances;
use crate::{Report, Row};

fn material_fields(table: Material) -> [(&'static str, Value); 4] {
    [
        ("mover", table.mover.into()),
        ("opponent", table.opponent.into()),
        ("mover_hand", table.mover_hand.into()),
        ("opponent_hand", table.opponent_hand.into()),
    ]
}

impl Report {
    const COLUMNS: &str = "mover,opponent,mover_hand,opponent_hand,wins,draws,losses,won_percent,\
                           longest_win,longest_loss,count,longest_win_fen";

    /// A row for each solved table. A missing table has no row, so that no number is made up.
    pub fn to_csv(&self) -> String {
        let cell = |(_, value): (&str, Value)| match value {
            Value::Null => String::new(),
            Value::String(text) => text,
            Value::Number(number) if number.is_f64() => {
                format!("{:.6}", number.as_f64().unwrap_or_default())
            }
            other => other.to_string(),
        };
        let more = if self.is_comparison() { ",wins_drawn_by_limit" } else { "" };
        let rows = self.rows().map(|row| self.fields(row).map(cell).collect::<Vec<_>>().join(","));
        [Report::COLUMNS.to_owned() + more]
            .into_iter()
            .chain(rows)
            .map(|line| line + "\n")
            .collect()
    }

    /// One object: the solved tables, each with its histogram of distances, and the missing ones.
    pub fn to_json(&self) -> String {
        let table = |row: &Row| {
            let at = |((plies, outcome), classes): ((morris_board::Plies, Outcome), u64)| match self
                .rules
                .draw_after()
            {
                None => json!({ "plies": plies.0, "classes": classes }),
                Some(_) => {
                    json!({ "to_capture": plies.0, "outcome": outcome.to_string(), "classes": classes })
                }
            };
            let histogram = (row.summary.metric() != Metric::Outcome)
                .then(|| Value::from_iter(distances([row]).into_iter().map(at)));
            Value::from_iter(self.fields(row).chain([("distances", histogram.into())]))
        };
        let report = json!({
            "rules": self.rules.to_string(),
            "count": self.count.name(),
            "tables": Value::from_iter(self.rows().map(table)),
            "missing": Value::from_iter(self.missing().map(|table| Value::from_iter(material_fields(table)))),
        });
        format!("{report}\n")
    }

    /// The values of [`Report::COLUMNS`].
    fn fields(&self, row: &Row) -> impl Iterator<Item = (&'static str, Value)> {
        material_fields(row.summary.material())
            .into_iter()
            .chain([
                ("wins", row.counts.wins.into()),
                ("draws", row.counts.draws.into()),
                ("losses", row.counts.losses.into()),
                ("won_percent", row.won_percent().into()),
                ("longest_win", row.longest(Outcome::Win).into()),
                ("longest_loss", row.longest(Outcome::Loss).into()),
                ("count", self.count.name().into()),
                ("longest_win_fen", row.longest_win().map(|position| position.to_string()).into()),
            ])
            .chain(row.wins_drawn_by_limit().map(|wins| ("wins_drawn_by_limit", wins.into())))
    }
}
