//! Results that are one list of rows, in each of the formats of a report.

use morris_db::Tablebase;
use serde_json::{Map, Value, json};

use crate::about::VERSION;
use crate::report::checksum;
use crate::table::{Section, Table};
use crate::{Error, latex, text};

/// Rows for other programs, and tables made from them for a reader.
pub struct Listing {
    /// What tells its LaTeX labels from others.
    pub(crate) subject: String,
    rules: String,
    checksum: String,
    /// What is counted, in whole sentences.
    meaning: String,
    pub(crate) columns: Vec<String>,
    pub(crate) rows: Vec<Vec<Value>>,
    pub(crate) sections: Vec<Section>,
}

impl Listing {
    /// One with no rows yet. Its checksum is that of all the outcomes that are there.
    pub(crate) fn new(
        tables: &Tablebase,
        subject: String,
        meaning: String,
    ) -> Result<Listing, Error> {
        let checksum = checksum(tables.folder(), tables.folder().tables().iter().copied())?;
        let mut listing = Listing {
            subject: format!("{subject} {}", tables.rules()),
            rules: tables.rules().to_string(),
            checksum: format!("{checksum:016x}"),
            meaning,
            columns: Vec::new(),
            rows: Vec::new(),
            sections: Vec::new(),
        };
        listing.sections.push(Section::Paragraph(listing.heading().join("\n")));
        Ok(listing)
    }

    pub(crate) fn show(&mut self, table: Table) {
        self.sections.push(Section::Table(table));
    }

    fn heading(&self) -> Vec<String> {
        let source =
            format!("From morris {VERSION}. The outcomes have the checksum {}.", self.checksum);
        vec![format!("{}.", self.rules), self.meaning.clone(), source]
    }

    fn source(&self) -> [(&str, &str); 4] {
        [
            ("rules", &self.rules),
            ("checksum", &self.checksum),
            ("version", VERSION),
            ("meaning", &self.meaning),
        ]
    }

    /// The tables as text, with `colour` by a terminal's escape codes.
    pub fn to_text(&self, colour: bool) -> String {
        text::as_text(&self.sections, colour)
    }

    /// The tables as Markdown.
    pub fn to_markdown(&self) -> String {
        text::as_markdown(&self.sections)
    }

    /// The tables as LaTeX, each with a caption that is true by itself.
    pub fn to_latex(&self) -> String {
        latex::as_latex(&self.sections, &self.subject, |_| self.heading())
    }

    /// The rows as CSV. The last columns say what the numbers are of.
    pub fn to_csv(&self) -> String {
        let cell = |value: &Value| match value {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            Value::Number(number)
                if let Some(share) = number.as_f64().filter(|_| number.is_f64()) =>
            {
                format!("{share:.6}")
            }
            other => other.to_string(),
        };
        let mut csv = csv::Writer::from_writer(Vec::new());
        let names =
            self.columns.iter().map(String::as_str).chain(self.source().map(|(name, _)| name));
        csv.write_record(names).expect("memory takes any text");
        for row in &self.rows {
            let cells = row.iter().map(cell).chain(self.source().map(|(_, text)| text.to_owned()));
            csv.write_record(cells).expect("the rows are alike");
        }
        String::from_utf8_lossy(&csv.into_inner().expect("memory takes any text")).into()
    }

    /// Each row, by the names of its columns.
    pub fn records(&self) -> Vec<Map<String, Value>> {
        let record =
            |row: &Vec<Value>| self.columns.iter().cloned().zip(row.iter().cloned()).collect();
        self.rows.iter().map(record).collect()
    }

    /// One object, with what the numbers are of and with the `rows`.
    pub fn to_json(&self) -> String {
        let mut whole = json!({ "rows": self.records() });
        for (name, text) in self.source() {
            whole[name] = text.into();
        }
        whole.to_string() + "\n"
    }
}
