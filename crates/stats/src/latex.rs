//! A report for a paper.

use crate::Report;
use crate::table::{Cell, Section, Table};

impl Report {
    /// The report's tables as LaTeX, to be put into a document. It needs no package. Each caption is
    /// true by itself, and the other sentences are comments.
    pub fn to_latex(&self) -> String {
        let mut subject = format!("{} {}", self.count.name(), self.rules);
        if let Some(other) = &self.other {
            subject += &format!(" against {}", other.rules);
        }
        as_latex(&self.sections(), &subject, |table| [self.heading(), self.keys(&[table])].concat())
    }
}

/// Tables on other subjects can stand in the same document, so a label names the `subject`. `about`
/// gives the sentences of a table's caption.
pub fn as_latex(
    sections: &[Section],
    subject: &str,
    about: impl Fn(&Table) -> Vec<String>,
) -> String {
    let section = |section: &Section| match section {
        Section::Paragraph(text) => {
            text.lines().map(|line| format!("% {}\n", line.trim_matches('`'))).collect()
        }
        Section::Table(table) => float(table, subject, &about(table).join(" ")),
    };
    sections.iter().map(section).collect::<Vec<_>>().join("\n")
}

fn float(table: &Table, subject: &str, about: &str) -> String {
    let head = line(&table.rows[0]);
    let body: String = table.rows[1..].iter().map(|row| line(row)).collect();
    let columns = "r".repeat(table.rows[0].len());
    let title = escaped(&table.title);
    let caption = escaped(&format!("{}. {about}", table.title));
    let label = format!("{} {subject}", table.name).to_lowercase().replace('\'', "");
    let words = label.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let label = words.collect::<Vec<_>>().join("-");
    format!(
        "\\begin{{table}}[htbp]\n\\centering\n\\caption[{title}]{{{caption}}}\n\\label{{tab:{label}}}\n\\medskip\n\
         \\begin{{tabular}}{{{columns}}}\n\\hline\n{head}\\hline\n{body}\\hline\n\\end{{tabular}}\n\\end{{table}}\n",
    )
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
