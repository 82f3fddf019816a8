use std::path::{Path, PathBuf};

use clap::ValueEnum;
use morris_board::Material;
use morris_db::{Metric, Tablebase};
use morris_stats::{ChartKind, Count, Grid, Phase, Report};

use crate::failure::{Cause, Failure, Result};
use crate::{hints, output, show};

/// Print counts and won percentages, and draw charts
#[derive(clap::Args)]
pub struct Args {
    /// The form of the output
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Which tables to cover
    #[arg(long, value_enum, default_value_t)]
    phase: PhaseArg,
    /// What counts as one position
    #[arg(long, value_enum, default_value_t)]
    count: CountArg,
    /// Show one table, with its longest win and its histogram of distances
    #[arg(long, value_name = "M-O", conflicts_with_all = ["format", "phase"])]
    table: Option<Material>,
    /// Only these tables, as in won,lost [default: all that there are]
    #[arg(long, value_enum, value_delimiter = ',', value_name = "WHAT", conflicts_with = "table")]
    show: Vec<GridArg>,
    /// Hold the wins against those of another folder or pack, and chart the difference
    #[arg(long, value_name = "DIR", conflicts_with = "table")]
    against: Option<PathBuf>,
    /// Also draw a chart, into a file that ends in .svg, .png or .pdf
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// Which chart to draw [default: bars, or heat with --against]
    #[arg(long, value_enum, requires = "chart", value_name = "KIND")]
    chart_kind: Option<KindArg>,
    /// Leave the titles off the chart, for a page that gives it a caption
    #[arg(long, requires = "chart")]
    no_title: bool,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum Format {
    #[default]
    Text,
    Markdown,
    Csv,
    Json,
    Latex,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum PhaseArg {
    #[default]
    Moving,
    Placing,
    All,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum CountArg {
    /// Symmetric positions count once
    #[default]
    Classes,
    /// Every arrangement of the stones counts
    Raw,
    /// As in figure 11 of Gasser's paper; the standard game only
    Gasser,
    /// The classes that legal play leads to; needs `solve --reachable`
    Reachable,
}

#[derive(Clone, Copy, ValueEnum)]
enum GridArg {
    Won,
    Drawn,
    Lost,
    Longest,
    Totals,
}

#[derive(Clone, Copy, ValueEnum)]
enum KindArg {
    Bars,
    Heat,
    Distances,
}

impl Args {
    pub fn run(self, folder: &Path) -> Result {
        let tables = Tablebase::open(folder)?;
        let report = self.report(&tables)?;
        let text = match (self.table, self.format) {
            (Some(table), _) => table_text(&tables, &report, table)?,
            (_, Format::Text) => report.to_text(show::has_colour()),
            (_, Format::Markdown) => report.to_markdown(),
            (_, Format::Csv) => report.to_csv(),
            (_, Format::Json) => report.to_json(),
            (_, Format::Latex) => report.to_latex(),
        };
        if let Some(path) = &self.chart {
            let charted = self.table.map_or(report.clone(), |table| report.clone().only(table));
            self.draw(&tables, &charted, path)?;
        }
        if self.format == Format::Csv && report.missing().count() > 0 {
            let builds = hints::builds(&tables);
            let missing = show::wrapped(report.missing());
            show::note(format_args!(
                "These tables are missing, and have no row; {builds}:\n{missing}"
            ));
        }
        show::print(text.trim_end())
    }

    fn report(&self, tables: &Tablebase) -> Result<Report> {
        let phase = match (self.table, self.phase) {
            (Some(table), _) if !table.is_moving() => Phase::Placing,
            (_, PhaseArg::Moving) => Phase::Moving,
            (_, PhaseArg::Placing) => Phase::Placing,
            (_, PhaseArg::All) => Phase::All,
        };
        let count = match self.count {
            CountArg::Classes => Count::Classes,
            CountArg::Raw => Count::Raw,
            CountArg::Gasser => Count::Gasser,
            CountArg::Reachable => Count::Reachable,
        };
        let mut report = match Report::new(tables, phase, count) {
            Err(error @ morris_stats::Error::NoReachable) => {
                return Err(Failure::from(error).hint(hints::adds(tables, Metric::Reachable)));
            }
            report => report?.with_advice(hints::builds(tables)),
        };
        if self.no_title {
            report = report.without_titles();
        }
        if let Some(other) = &self.against {
            report = report.against(&Tablebase::open(other)?)?;
        }
        if !self.show.is_empty() && matches!(self.format, Format::Csv | Format::Json) {
            return Err(
                Failure::bad_input("CSV and JSON always have every field").hint("leave out --show")
            );
        }
        let all = [Grid::Won, Grid::Drawn, Grid::Lost, Grid::Longest, Grid::Totals];
        let shown: Vec<Grid> = self.show.iter().map(|&grid| all[grid as usize]).collect();
        Ok(report.showing(&shown)?)
    }

    fn draw(&self, tables: &Tablebase, report: &Report, path: &Path) -> Result {
        let kind = match self.chart_kind {
            None if self.against.is_some() => ChartKind::Heat,
            None | Some(KindArg::Bars) => ChartKind::Bars,
            Some(KindArg::Heat) => ChartKind::Heat,
            Some(KindArg::Distances) => ChartKind::Distances,
        };
        let bytes = match path.extension().map(|ending| ending.to_ascii_lowercase()) {
            Some(ending) if ending == "svg" => report.chart_svg(kind).map(String::into_bytes),
            Some(ending) if ending == "png" => report.chart_png(kind),
            Some(ending) if ending == "pdf" => report.chart_pdf(kind),
            _ => {
                let failure =
                    Failure::bad_input(format!("cannot tell the format of {}", path.display()));
                return Err(failure.hint("end the name with .svg, .png or .pdf"));
            }
        };
        let bytes = bytes.map_err(|error| match error {
            morris_stats::Error::NoDistances => {
                Failure::from(error).hint(hints::adds(tables, Metric::Distance))
            }
            other => other.into(),
        })?;
        output::write(path, &bytes)?;
        show::note(format_args!("The chart is in {}.", path.display()));
        Ok(())
    }
}

fn table_text(tables: &Tablebase, report: &Report, table: Material) -> Result<String> {
    if report.missing().any(|missing| missing == table) {
        let failure = Failure::new(Cause::MissingTable, format!("table {table} is missing"));
        return Err(failure.hint(hints::builds(tables)));
    }
    report
        .table_text(table, show::has_colour())
        .ok_or_else(|| hints::no_table(table, tables.rules()))
}
