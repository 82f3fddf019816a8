//! A report for a reader: plain text and Markdown.

use morris_board::Material;

use crate::Report;
use crate::chart::palette;
use crate::table::{Cell, Section, Table};

const WIDTH: usize = 80;

impl Report {
    /// The whole report within 80 columns, with `colour` by a terminal's escape codes.
    pub fn to_text(&self, colour: bool) -> String {
        as_text(&self.sections(), colour)
    }

    /// One table in detail, with its histogram of distances; `None` if the report lacks it.
    pub fn table_text(&self, table: Material, colour: bool) -> Option<String> {
        Some(as_text(&self.table_sections(self.row(table)?), colour))
    }

    /// The whole report as Markdown.
    pub fn to_markdown(&self) -> String {
        as_markdown(&self.sections())
    }
}

pub fn as_markdown(sections: &[Section]) -> String {
    let section = |section: &Section| match section {
        Section::Paragraph(text) => text.replace('\n', "\n\n") + "\n",
        Section::Table(table) => markdown(table),
    };
    sections.iter().map(section).collect::<Vec<_>>().join("\n")
}

fn markdown(Table { title, rows, .. }: &Table) -> String {
    let line = |row: &Vec<Cell>| {
        row.iter().map(|cell| format!("| {} ", cell.text)).collect::<String>() + "|\n"
    };
    let head = line(&rows[0]);
    let rule = "|--:".repeat(rows[0].len());
    let body: String = rows[1..].iter().map(line).collect();
    format!("**{title}**\n\n{head}{rule}|\n{body}")
}

pub fn as_text(sections: &[Section], colour: bool) -> String {
    let section = |section: &Section| match section {
        Section::Paragraph(text) => text.lines().map(|line| wrapped(line) + "\n").collect(),
        Section::Table(table) => {
            format!("{}\n{}", textwrap::fill(&table.title, WIDTH), aligned(&table.rows, colour))
        }
    };
    sections.iter().map(section).collect::<Vec<_>>().join("\n")
}

/// A position or a command is not wrapped, so that it can be copied whole.
fn wrapped(line: &str) -> String {
    if line.contains('`') { line.trim_matches('`').to_owned() } else { textwrap::fill(line, WIDTH) }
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
