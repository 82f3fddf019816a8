use std::io::Write;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use morris_board::Material;
use morris_db::{Metric, Tablebase, Term};
use morris_stats::{Breakdown, ChartKind, Count, Grid, Image, Listing, Phase, Report};

use super::{find, open_for_queries};
use crate::failure::{Cause, Failure, Result};
use crate::filters::{WithinTables, check_terms};
use crate::output::OutputFile;
use crate::progress::Meter;
use crate::{hints, show};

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
    /// Show one table, with its longest win and its histogram of distances; with --by, cover just these
    #[arg(long, value_name = "M-O", value_delimiter = ',', conflicts_with = "phase")]
    table: Vec<Material>,
    /// The outcomes by one term or two: mills, opponent-slides, crossroads, table and so on
    #[arg(long, value_name = "TERM", value_delimiter = ',', conflicts_with_all = ["show", "against", "chart_kind"])]
    by: Vec<Term>,
    /// The positions after up to N plies of legal play, and the best traps
    #[arg(long, value_name = "N", conflicts_with_all = ["by", "table", "phase", "count", "show", "against", "chart"])]
    openings: Option<usize>,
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
    #[command(flatten)]
    filters: WithinTables,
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
    Handicap,
}

#[derive(Clone, Copy, ValueEnum)]
enum KindArg {
    Bars,
    Heat,
    Distances,
}

impl Args {
    pub fn run(self, folder: &Path) -> Result {
        let tables = open_for_queries(folder)?;
        let image = self.chart.as_deref().map(image_for).transpose()?;
        if !self.by.is_empty() {
            return self.break_down(&tables, image);
        }
        if self.filters != WithinTables::default() {
            return Err(
                Failure::bad_input("a report has filters only with --by").hint("add --by table")
            );
        }
        if let Some(plies) = self.openings {
            let meter = Meter::spinner_saying("playing the openings");
            let listing = Listing::of_openings(&tables, plies)?;
            drop(meter);
            return self.print(&listing);
        }
        if self.table.len() > 1 || (self.table.len() == 1 && self.format != Format::Text) {
            return Err(Failure::bad_input("--table shows one table, as text")
                .hint("add --by table for several, or for another format"));
        }
        self.sum_up(&tables, image)
    }

    fn count(&self) -> Count {
        [Count::Classes, Count::Raw, Count::Gasser, Count::Reachable][self.count as usize]
    }

    fn print(&self, listing: &Listing) -> Result {
        let text = match self.format {
            Format::Text => listing.to_text(show::has_colour()),
            Format::Markdown => listing.to_markdown(),
            Format::Csv => listing.to_csv(),
            Format::Json => listing.to_json(),
            Format::Latex => listing.to_latex(),
        };
        show::print(text.trim_end())
    }

    fn break_down(&self, tables: &Tablebase, image: Option<Image>) -> Result {
        check_terms(&self.by)?;
        let moving =
            [Some(true), Some(false), None][self.phase as usize].filter(|_| self.table.is_empty());
        let mut query = self.filters.query(tables.rules(), &self.table, moving)?;
        // A chart that cannot be written must not cost the count.
        let file = self.chart.as_deref().map(OutputFile::create).transpose()?;
        let meter = Meter::watching(&mut query);
        let breakdown = Breakdown::new(tables, &query, &self.by, self.count()).map_err(
            |error| match error {
                morris_stats::Error::Tables(error) => find::uncountable(tables, &query, &error),
                other => other.into(),
            },
        )?;
        drop(meter);
        if let Some((file, image)) = file.zip(image) {
            self.save(file, &breakdown.chart(image, !self.no_title)?)?;
        }
        self.print(&breakdown.listing)
    }

    fn save(&self, mut file: OutputFile, chart: &[u8]) -> Result {
        file.write(|out| out.write_all(chart))?;
        file.finish()?;
        if let Some(path) = &self.chart {
            show::note(format_args!("The chart is in {}.", path.display()));
        }
        Ok(())
    }

    /// The report that the headers give.
    fn sum_up(&self, tables: &Tablebase, image: Option<Image>) -> Result {
        let table = self.table.first().copied();
        let report = self.report(tables)?;
        let text = match (table, self.format) {
            (Some(table), _) => table_text(tables, &report, table)?,
            (_, Format::Text) => report.to_text(show::has_colour()),
            (_, Format::Markdown) => report.to_markdown(),
            (_, Format::Csv) => report.to_csv(),
            (_, Format::Json) => report.to_json(),
            (_, Format::Latex) => report.to_latex(),
        };
        if let Some((path, image)) = self.chart.as_ref().zip(image) {
            let charted = table.map_or(report.clone(), |table| report.clone().only(table));
            let chart = self.draw(tables, &charted, image)?;
            self.save(OutputFile::create(path)?, &chart)?;
        }
        if self.format == Format::Csv && report.missing().count() > 0 {
            let builds = hints::builds(tables);
            let missing = show::wrapped(report.missing());
            show::note(format_args!(
                "These tables are missing, and have no row; {builds}:\n{missing}"
            ));
        }
        show::print(text.trim_end())
    }

    fn report(&self, tables: &Tablebase) -> Result<Report> {
        let phase = match (self.table.first(), self.phase) {
            (Some(table), _) if !table.is_moving() => Phase::Placing,
            (_, PhaseArg::Moving) => Phase::Moving,
            (_, PhaseArg::Placing) => Phase::Placing,
            (_, PhaseArg::All) => Phase::All,
        };
        let mut report = match Report::new(tables, phase, self.count()) {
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
        let all = [Grid::Won, Grid::Drawn, Grid::Lost, Grid::Longest, Grid::Totals, Grid::Handicap];
        let shown: Vec<Grid> = self.show.iter().map(|&grid| all[grid as usize]).collect();
        Ok(report.showing(&shown)?)
    }

    fn draw(&self, tables: &Tablebase, report: &Report, image: Image) -> Result<Vec<u8>> {
        let kind = match self.chart_kind {
            None if self.against.is_some() => ChartKind::Heat,
            None | Some(KindArg::Bars) => ChartKind::Bars,
            Some(KindArg::Heat) => ChartKind::Heat,
            Some(KindArg::Distances) => ChartKind::Distances,
        };
        report.chart(kind, image).map_err(|error| match error {
            morris_stats::Error::NoDistances => {
                Failure::from(error).hint(hints::adds(tables, Metric::Distance))
            }
            other => other.into(),
        })
    }
}

/// The format that a file's ending asks for.
fn image_for(path: &Path) -> Result<Image> {
    let images = [("svg", Image::Svg), ("png", Image::Png), ("pdf", Image::Pdf)];
    let is_ending = |ending| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending));
    let image = images.into_iter().find(|&(ending, _)| is_ending(ending));
    image.map(|(_, image)| image).ok_or_else(|| {
        Failure::bad_input(format!("cannot tell the format of {}", path.display()))
            .hint("end the name with .svg, .png or .pdf")
    })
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
