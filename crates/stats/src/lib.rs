//! Counts, won-percentage tables and charts. A report comes from the tables' headers, so one
//! on the whole game takes milliseconds.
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
//!
//! A [`Breakdown`] reads the tables themselves, and gives the outcomes by any terms. It prints as a
//! [`Listing`], as [the openings](Listing::of_openings) do.

mod about;
mod breakdown;
mod chart;
mod comparison;
mod data;
mod diagram;
mod error;
mod figure;
mod gasser;
mod latex;
mod listing;
mod openings;
mod report;
mod sections;
mod table;
mod text;

pub use breakdown::Breakdown;
pub use chart::{ChartKind, Image};
pub use data::Fields;
pub use diagram::diagram_svg;
pub use error::Error;
pub use listing::Listing;
pub use report::{Count, Grid, Phase, Report, Row};
