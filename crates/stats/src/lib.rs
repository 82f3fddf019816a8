//! Counts, won-percentage tables and charts. Everything comes from the tables' headers, so a
//! report on the whole game takes milliseconds.
//!
//! ```no_run
//! use morris_db::Tablebase;
//! use morris_stats::{ChartKind, Count, Phase, Report};
//!
//! let tables = Tablebase::open("databases")?;
//! let report = Report::new(&tables, Phase::Moving, Count::Gasser)?;
//! println!("{}", report.to_markdown());
//! std::fs::write("figure-11.svg", report.chart_svg(ChartKind::Bars)?)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Report`] covers one [`Phase`] in one [`Count`], and has a [`Row`] for each solved table. It
//! prints as text, Markdown, CSV, JSON or LaTeX, and draws each [`ChartKind`] as SVG, PNG or PDF.
//! [`diagram_svg`] draws a single position.

mod about;
mod chart;
mod comparison;
mod data;
mod diagram;
mod error;
mod figure;
mod gasser;
mod latex;
mod report;
mod sections;
mod table;
mod text;

pub use chart::ChartKind;
pub use data::Fields;
pub use diagram::diagram_svg;
pub use error::Error;
pub use report::{Count, Grid, Phase, Report, Row};
