//! The bar chart. Rows recede up and to the right as the mover gains stones, so a bar only ever
//! stands in front of tables where the mover is better off, and whose bars are taller.

use plotters::prelude::DrawingBackend;
use plotters::style::text_anchor::HPos;

use super::palette::{DARK, FAINT_INK, FLOOR, INK, PAPER, RULE, mix, shade};
use super::{Canvas, Spot, label, subject};
use crate::{Error, Report};

/// The front left corner of the floor, and the floor's two edges from there.
const ORIGIN: Spot = (84.0, 596.0);
const ACROSS: f64 = 546.0;
const BACK: Spot = (290.0, -336.0);
/// The height of a bar of 100%.
const FULL_HEIGHT: f64 = 170.0;
/// Where a bar starts and ends within its square of the floor, across and backwards.
const FOOT: [(f64, f64); 2] = [(0.25, 0.65), (0.25, 0.5)];

pub fn draw<B: DrawingBackend>(report: &Report, canvas: &Canvas<B>) -> Result<(), Error> {
    canvas.won_titles(report)?;
    let counts: Vec<u8> = report.stone_counts().collect();
    let squares = counts.len() as f64;
    let at = |across: f64, back: f64, percent: f64| {
        let (across, back) = (across / squares, back / squares);
        (
            ORIGIN.0 + across * ACROSS + back * BACK.0,
            ORIGIN.1 + back * BACK.1 - percent / 100.0 * FULL_HEIGHT,
        )
    };

    canvas.face(
        [
            at(0.0, 0.0, 0.0),
            at(squares, 0.0, 0.0),
            at(squares, squares, 0.0),
            at(0.0, squares, 0.0),
        ],
        FLOOR,
        RULE,
    )?;
    // A bar is as tall as its number is large, and its colour and its label give the sign.
    let most = report.scale().1;
    for percent in [0.0, 25.0, 50.0, 75.0, 100.0] {
        canvas.line(
            &[at(0.0, 0.0, percent), at(0.0, squares, percent), at(squares, squares, percent)],
            RULE,
        )?;
        let (x, y) = at(0.0, 0.0, percent);
        canvas.text(
            &((percent * most / 100.0) as f32).to_string(),
            (x - 8.0, y),
            HPos::Right,
            16.0,
            FAINT_INK,
        )?;
    }
    canvas.line(&[at(0.0, 0.0, 0.0), at(0.0, 0.0, 100.0)], FAINT_INK)?;
    canvas.upright_text(subject(report)[1], (28.0, ORIGIN.1 - FULL_HEIGHT / 2.0))?;
    for (step, stones) in counts.iter().enumerate().map(|(step, n)| (step as f64, n.to_string())) {
        canvas.line(&[at(step, 0.0, 0.0), at(step, squares, 0.0)], RULE)?;
        canvas.line(&[at(0.0, step, 0.0), at(squares, step, 0.0)], RULE)?;
        let (front, side) = (at(step + 0.5, 0.0, 0.0), at(squares, step + 0.5, 0.0));
        canvas.text(&stones, (front.0, front.1 + 16.0), HPos::Center, 19.0, INK)?;
        canvas.text(&stones, (side.0 + 16.0, side.1 + 4.0), HPos::Left, 19.0, INK)?;
    }
    canvas.text(
        "opponent's stones",
        (ORIGIN.0 + ACROSS / 2.0, ORIGIN.1 + 42.0),
        HPos::Center,
        19.0,
        INK,
    )?;
    let side = at(squares, squares / 2.0, 0.0);
    canvas.text("mover's stones", (side.0 + 26.0, side.1 + 32.0), HPos::Left, 19.0, INK)?;

    // From the back to the front, and the numbers last, so that nothing covers one.
    let mut labels = Vec::new();
    for (back, &mover) in counts.iter().enumerate().rev() {
        for (across, &opponent) in counts.iter().enumerate() {
            let figure = report.figure(mover, opponent).filter(|figure| !figure.text.is_empty());
            let (left, right) = (across as f64 + FOOT[0].0, across as f64 + FOOT[0].1);
            let (near, far) = (back as f64 + FOOT[1].0, back as f64 + FOOT[1].1);
            let height = figure.as_ref().map(|figure| 100.0 * figure.value.abs() / most);
            if let Some((top, figure)) = height.zip(figure) {
                let fill = shade((15.0 + 0.45 * top).copysign(figure.value)).0;
                canvas.face(
                    [
                        at(left, near, 0.0),
                        at(right, near, 0.0),
                        at(right, near, top),
                        at(left, near, top),
                    ],
                    fill,
                    DARK,
                )?;
                let side = [
                    at(right, near, 0.0),
                    at(right, far, 0.0),
                    at(right, far, top),
                    at(right, near, top),
                ];
                canvas.face(side, mix(fill, DARK, 0.4), DARK)?;
                canvas.face(
                    [
                        at(left, near, top),
                        at(right, near, top),
                        at(right, far, top),
                        at(left, far, top),
                    ],
                    PAPER,
                    DARK,
                )?;
            }
            labels.push((
                label(report, mover, opponent),
                at((left + right) / 2.0, far, height.map_or(-3.0, |top| top + 5.0)),
            ));
        }
    }
    let size = (112.0 / squares).min(17.0);
    labels.into_iter().filter(|label| !label.0.is_empty()).try_for_each(|(text, (x, y))| {
        // A plate keeps the number legible in front of a taller bar.
        let (across, up) = (size * (0.1 + 0.22 * text.chars().count() as f64), size * 0.42);
        let plate = [(-across, -up), (across, -up), (across, up), (-across, up)];
        canvas.face(plate.map(|(right, down)| (x + right, y + down - 1.0)), PAPER, PAPER)?;
        canvas.text(&text, (x, y), HPos::Center, size, INK)
    })
}
