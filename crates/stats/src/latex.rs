//! A report for a paper.

use crate::Report;
use crate::table::{Cell, Section, Table};

impl Report {
    /// The report's tables as LaTeX, to be put into a document. It needs no package. Each caption is
    /// true by itself, and the other sentences are comments.
    pub fn to_latex(&self) -> String {
        let section = |section: &Section| match section {
            Section::Paragraph(text) => {
                text.lines().map(|line| format!("% {}\n", line.trim_matches('`'))).collect()
            }
            Section::Table(table) => self.float(table),
        };
        self.sections().iter().map(section).collect::<Vec<_>>().join("\n")
    }

    fn float(&self, table: &Table) -> String {
        let head = line(&table.rows[0]);
        let body: String = table.rows[1..].iter().map(|row| line(row)).collect();
        let columns = "r".repeat(table.rows[0].len());
        let about = [self.heading(), self.keys(&[table])].concat().join(" ");
        let title = escaped(&table.title);
        let caption = escaped(&format!("{}. {about}", table.title));
        let label = self.label(table);
        format!(
            "\\begin{{table}}[htbp]\n\\centering\n\\caption[{title}]{{{caption}}}\n\\label{{tab:{label}}}\n\\medskip\n\
             \\begin{{tabular}}{{{columns}}}\n\\hline\n{head}\\hline\n{body}\\hline\n\\end{{tabular}}\n\\end{{table}}\n",
        )
    }

    /// Reports on other rules or counts can stand in the same document, so a label names those.
    fn label(&self, table: &Table) -> String {
        let mut label = format!("{} {} {}", table.name, self.count.name(), self.rules);
        if let Some(other) = &self.other {
            label += &format!(" against {}", other.rules);
        }
        let label = label.to_lowercase().replace('\'', "");
        let words = label.split(|c: char| !c.is_alphanumeric());
        words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
    }
}

fn line(row: &[Cell]) -> String {
    let cells: Vec<String> = row.iter().map(|cell| escaped(&cell.text)).collect();
    // The braces keep a first cell of `*` from being read as part of the line break.
    format!("{{}}{} \\\\\n", cells.join(" & "))
}

/// Text that LaTeX prints as it stands.
fn escaped(text: &str) -> String {
    let escaped = |character: char| match character {
        '\\' => "\\textbackslash{}".into(),
        '~' | '^' => format!("\\{character}{{}}"),
        '<' | '>' | '|' => format!("${character}$"),
        '%' | '&' | '#' | '_' | '$' | '{' | '}' => format!("\\{character}"),
        _ => character.to_string(),
    };
    text.chars().map(escaped).collect::<String>().replace("--", "-{}-")
}
