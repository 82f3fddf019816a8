//! A report for a reader: plain text and Markdown.

use morris_board::Material;

use crate::Report;
use crate::chart::palette;
use crate::sections::{Cell, Section};

impl Report {
    /// The whole report within 80 columns, with `colour` by a terminal's escape codes.
    pub fn to_text(&self, colour: bool) -> String {
        text(&self.sections(), colour)
    }

    /// The grid of won percentages alone.
    pub fn overview_text(&self, colour: bool) -> String {
        text(&self.overview_sections(), colour)
    }

    /// One table in detail, with its histogram of distances; `None` if the report lacks it.
    pub fn table_text(&self, table: Material, colour: bool) -> Option<String> {
        Some(text(&self.table_sections(self.tables.get(&table)?.as_ref()?), colour))
    }

    /// The whole report as LaTeX, to be put into a document. It needs no package.
    pub fn to_latex(&self) -> String {
        let section = |section: &Section| match section {
            Section::Paragraph(text) => {
                let line = |line: &str| match line.strip_prefix('`') {
                    Some(position) => {
                        format!("\\texttt{{{}}}", latex(position.trim_end_matches('`')))
                    }
                    None => latex(line),
                };
                Vec::from_iter(text.lines().map(line)).join("\n\n") + "\n"
            }
            Section::Table(title, rows) => {
                // The braces keep a first cell of `*` from being read as part of the line break.
                let line = |row: &Vec<Cell>| {
                    format!(
                        "{{}}{} \\\\\n",
                        Vec::from_iter(row.iter().map(|cell| latex(&cell.text))).join(" & ")
                    )
                };
                let (columns, body) =
                    ("r".repeat(rows[0].len()), String::from_iter(rows[1..].iter().map(line)));
                let table = format!(
                    "\\begin{{tabular}}{{{columns}}}\n\\hline\n{}\\hline\n{body}\\hline\n\\end{{tabular}}",
                    line(&rows[0])
                );
                format!(
                    "\\begin{{table}}[htbp]\n\\centering\n\\caption{{{}}}\n{table}\n\\end{{table}}\n",
                    latex(title)
                )
            }
        };
        Vec::from_iter(self.sections().iter().map(section)).join("\n")
    }

    /// The whole report as Markdown.
    pub fn to_markdown(&self) -> String {
        let section = |section: &Section| match section {
            Section::Paragraph(text) => {
                let escaped = |line: &str| {
                    if line.starts_with('-') { format!("\\{line}") } else { line.into() }
                };
                text.lines().map(escaped).collect::<Vec<_>>().join("\n\n") + "\n"
            }
            Section::Table(title, rows) => {
                let line = |row: &Vec<Cell>| {
                    row.iter().map(|cell| format!("| {} ", cell.text)).collect::<String>() + "|\n"
                };
                let rule = "|--:".repeat(rows[0].len()) + "|\n";
                format!(
                    "**{title}**\n\n{}{rule}{}",
                    line(&rows[0]),
                    rows[1..].iter().map(line).collect::<String>()
                )
            }
        };
        self.sections().iter().map(section).collect::<Vec<_>>().join("\n")
    }
}

/// Text that LaTeX prints as it stands.
fn latex(text: &str) -> String {
    let escaped = |character: char| match character {
        '\\' => "\\textbackslash{}".into(),
        '~' | '^' => format!("\\{character}{{}}"),
        '<' | '>' | '|' => format!("${character}$"),
        '%' | '&' | '#' | '_' | '$' | '{' | '}' => format!("\\{character}"),
        _ => character.to_string(),
    };
    text.chars().map(escaped).collect::<String>().replace("--", "-{}-")
}

fn text(sections: &[Section], colour: bool) -> String {
    let section = |section: &Section| match section {
        // A position stands on a line of its own, to be copied whole.
        Section::Paragraph(text) => {
            text.lines().map(|line| line.trim_matches('`').to_owned() + "\n").collect()
        }
        Section::Table(title, rows) => format!("{title}\n{}", aligned(rows, colour)),
    };
    sections.iter().map(section).collect::<Vec<_>>().join("\n")
}

fn aligned(rows: &[Vec<Cell>], colour: bool) -> String {
    let width =
        |column: usize| rows.iter().map(|row| row[column].text.len()).fold(4, usize::max) + 2;
    let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
    let cell = |(cell, &width): (&Cell, &usize)| {
        let padded = format!("{:>width$}", cell.text);
        match cell.shade.filter(|_| colour).map(palette::shade) {
            Some((fill, ink)) => format!(
                "\x1b[48;2;{};{};{};38;2;{};{};{}m{padded}\x1b[0m",
                fill.0, fill.1, fill.2, ink.0, ink.1, ink.2
            ),
            None => padded,
        }
    };
    rows.iter().map(|row| row.iter().zip(&widths).map(cell).collect::<String>() + "\n").collect()
}
