//! The distribution of distances, on a logarithmic scale.

use morris_board::Outcome;
use plotters::prelude::*;

use super::palette::{DARK, FAINT_INK, INK, PAPER, RULE, WARM};
use super::{Canvas, drawing};
use crate::report::distances;
use crate::table::grouped;
use crate::{Error, Phase, Report};

pub fn draw<B: DrawingBackend>(report: &Report, canvas: &Canvas<B>) -> Result<(), Error> {
    let distances = distances(report.with_distances());
    let (longest, _) = distances.keys().max().ok_or(Error::NoDistances)?;
    let most = *distances.values().max().ok_or(Error::NoDistances)?;
    draw_titles(report, canvas)?;

    let units = |units: f64| (units * canvas.scale) as u32;
    let mut chart = ChartBuilder::on(&canvas.area)
        .margin(units(20.0))
        .margin_top(units(100.0 - canvas.cut))
        .x_label_area_size(units(56.0))
        .y_label_area_size(units(150.0))
        .build_cartesian_2d(0..u32::from(longest.0) + 2, (0.7..2.0 * most as f64).log_scale())
        .map_err(drawing)?;
    chart
        .configure_mesh()
        .x_desc("plies")
        .y_desc("symmetry classes")
        .y_label_formatter(&|&classes| grouped(classes.round() as u64))
        .y_labels(12)
        .light_line_style(TRANSPARENT)
        .bold_line_style(RULE)
        .label_style(canvas.style(16.0, FAINT_INK))
        .axis_desc_style(canvas.style(19.0, INK))
        .draw()
        .map_err(drawing)?;

    // Filled dark dots and light rings differ in grey too.
    let series = [
        (Outcome::Win, "the side to move wins", DARK.filled()),
        (Outcome::Loss, "the side to move loses", WARM.stroke_width(units(1.5))),
    ];
    for (outcome, name, style) in series {
        let points = distances.iter().filter(|((_, own), _)| *own == outcome);
        let dots = points.map(|((plies, _), &classes)| {
            Circle::new((plies.0.into(), classes as f64), units(3.0), style)
        });
        let radius = units(4.0);
        chart
            .draw_series(dots)
            .map_err(drawing)?
            .label(name)
            .legend(move |spot| Circle::new(spot, radius, style));
    }
    chart
        .configure_series_labels()
        .position(SeriesLabelPosition::UpperRight)
        .margin(units(14.0))
        .legend_area_size(units(14.0))
        .background_style(PAPER)
        .border_style(RULE)
        .label_font(canvas.style(18.0, INK))
        .draw()
        .map_err(drawing)
}

fn draw_titles<B: DrawingBackend>(report: &Report, canvas: &Canvas<B>) -> Result<(), Error> {
    let phase = match report.phase {
        Phase::Moving => "moving phase",
        Phase::Placing => "placing phase",
        Phase::All => "both phases",
    };
    let charted = report.with_distances().count();
    let all = report.tables.len();
    let scope = match report.rows().next() {
        Some(row) if all == 1 => format!("Count: classes;  table {}", row.summary.material()),
        _ => format!("Count: classes;  {phase}, {charted} of {all} tables"),
    };
    let goal = if report.goal().is_empty() { " to the end of the game" } else { report.goal() };
    canvas.titles(&format!("Positions by distance{goal}"), [&report.rules.to_string(), &scope])
}
