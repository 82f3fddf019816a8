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
        Vec::from_iter(self.sections().iter().map(section)).join("\n")
    }

    fn float(&self, table: &Table) -> String {
        // The braces keep a first cell of `*` from being read as part of the line break.
        let line = |row: &Vec<Cell>| {
            format!(
                "{{}}{} \\\\\n",
                Vec::from_iter(row.iter().map(|cell| escaped(&cell.text))).join(" & ")
            )
        };
        let (head, body) =
            (line(&table.rows[0]), String::from_iter(table.rows[1..].iter().map(line)));
        let columns = "r".repeat(table.rows[0].len());
        let about = self.heading().into_iter().chain(self.keys(&[table]));
        let caption = escaped(&format!("{}. {}", table.title, Vec::from_iter(about).join(" ")));
        // Reports on other rules or counts can stand in the same document.
        let other = self.other.iter().map(|other| format!("against {}", other.rules));
        let label = format!(
            "{} {} {} {}",
            table.name,
            self.count.name(),
            self.rules,
            String::from_iter(other)
        );
        let label = label.to_lowercase().replace('\'', "");
        let label = Vec::from_iter(
            label.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()),
        )
        .join("-");
        format!(
            "\\begin{{table}}[htbp]\n\\centering\n\\caption[{}]{{{caption}}}\n\\label{{tab:{label}}}\n\\medskip\n\
             \\begin{{tabular}}{{{columns}}}\n\\hline\n{head}\\hline\n{body}\\hline\n\\end{{tabular}}\n\\end{{table}}\n",
            escaped(&table.title)
        )
    }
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
