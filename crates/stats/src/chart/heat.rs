//! The heat map, laid out as the text report's grid is.

use plotters::prelude::DrawingBackend;
use plotters::style::text_anchor::HPos;

use super::palette::{FAINT_INK, FLOOR, INK, PAPER, shade};
use super::{Canvas, Spot, label};
use crate::{Error, Report};

/// The top left corner of the grid, and its size.
const CORNER: Spot = (130.0, 156.0);
const SIZE: Spot = (686.0, 476.0);

pub fn draw<B: DrawingBackend>(report: &Report, canvas: &Canvas<B>) -> Result<(), Error> {
    canvas.won_titles(report)?;
    let (least, most) = report.scale();
    let squares = report.stone_counts().count() as f64;
    let at = |across: f64, down: f64| {
        (CORNER.0 + across / squares * SIZE.0, CORNER.1 + down / squares * SIZE.1)
    };
    let size = (190.0 / squares).min(21.0);
    let steps = || report.stone_counts().enumerate().map(|(step, stones)| (step as f64, stones));

    canvas.text(
        "opponent's stones",
        (CORNER.0 + SIZE.0 / 2.0, CORNER.1 - 42.0),
        HPos::Center,
        19.0,
        INK,
    )?;
    canvas.upright_text("mover's stones", (CORNER.0 - 58.0, CORNER.1 + SIZE.1 / 2.0))?;
    for (down, mover) in steps() {
        let middle = at(down + 0.5, down + 0.5);
        canvas.text(&mover.to_string(), (middle.0, CORNER.1 - 15.0), HPos::Center, 19.0, INK)?;
        canvas.text(&mover.to_string(), (CORNER.0 - 14.0, middle.1), HPos::Right, 19.0, INK)?;
        for (across, opponent) in steps() {
            let figure = report.figure(mover, opponent);
            let (fill, ink) =
                figure.map_or((FLOOR, FAINT_INK), |own| shade(100.0 * own.value / most));
            let corners = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)];
            canvas.face(corners.map(|(x, y)| at(across + x, down + y)), fill, PAPER)?;
            canvas.text(
                &label(report, mover, opponent),
                at(across + 0.5, down + 0.5),
                HPos::Center,
                size,
                ink,
            )?;
        }
    }
    draw_key(canvas, least, most)
}

/// The colours from the `least` number to the `most`, beside the grid.
fn draw_key<B: DrawingBackend>(canvas: &Canvas<B>, least: f64, most: f64) -> Result<(), Error> {
    let left = CORNER.0 + SIZE.0 + 30.0;
    let right = CORNER.0 + SIZE.0 + 50.0;
    let level = |percent: f64| CORNER.1 + SIZE.1 * (1.0 - percent / 100.0);
    for percent in (0..100).step_by(2).map(f64::from) {
        let (fill, _) = shade((100.0 * least + (percent + 1.0) * (most - least)) / most);
        let low = level(percent);
        let high = level(percent + 2.0);
        canvas.face([(left, low), (right, low), (right, high), (left, high)], fill, fill)?;
    }
    for share in [0.0, 0.25, 0.5, 0.75, 1.0] {
        let number = ((least + share * (most - least)) as f32).to_string().replace('-', "−");
        canvas.text(&number, (right + 8.0, level(100.0 * share)), HPos::Left, 16.0, FAINT_INK)?;
    }
    Ok(())
}
