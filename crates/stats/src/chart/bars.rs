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
/// Where a bar's foot is within its square of the floor.
const LEFT: f64 = 0.25;
const RIGHT: f64 = 0.65;
const NEAR: f64 = 0.25;
const FAR: f64 = 0.5;

/// The floor, with a square for each pair of stone counts.
struct Floor<'a, B: DrawingBackend> {
    canvas: &'a Canvas<B>,
    /// The squares along each edge.
    squares: f64,
}

pub fn draw<B: DrawingBackend>(report: &Report, canvas: &Canvas<B>) -> Result<(), Error> {
    canvas.won_titles(report)?;
    let counts: Vec<u8> = report.stone_counts().collect();
    let floor = Floor { canvas, squares: counts.len() as f64 };
    // A bar is as tall as its number is large, and its colour and its label give the sign.
    let (_, most) = report.scale();
    floor.draw_scale(most, subject(report)[1])?;
    floor.draw_grid(&counts)?;

    // From the back to the front, and the numbers last, so that nothing covers one.
    let mut labels = Vec::new();
    for (back, &mover) in counts.iter().enumerate().rev() {
        for (across, &opponent) in counts.iter().enumerate() {
            let square = (across as f64, back as f64);
            let mut label_height = -3.0;
            if let Some(figure) = report.figure(mover, opponent).filter(|own| !own.text.is_empty())
            {
                let top = 100.0 * figure.value.abs() / most;
                floor.draw_bar(square, top, figure.value)?;
                label_height = top + 5.0;
            }
            labels.push((label(report, mover, opponent), floor.above_bar(square, label_height)));
        }
    }
    for (text, spot) in labels {
        if !text.is_empty() {
            floor.draw_label(&text, spot)?;
        }
    }
    Ok(())
}

impl<B: DrawingBackend> Floor<'_, B> {
    /// The spot so many squares across and back, and so many percent above the floor.
    fn at(&self, across: f64, back: f64, percent: f64) -> Spot {
        let across = across / self.squares;
        let back = back / self.squares;
        let x = ORIGIN.0 + across * ACROSS + back * BACK.0;
        let y = ORIGIN.1 + back * BACK.1 - percent / 100.0 * FULL_HEIGHT;
        (x, y)
    }

    fn above_bar(&self, (across, back): (f64, f64), percent: f64) -> Spot {
        self.at(((across + LEFT) + (across + RIGHT)) / 2.0, back + FAR, percent)
    }

    /// The floor itself, and the heights along its two far walls, of which the greatest is `most`.
    fn draw_scale(&self, most: f64, name: &str) -> Result<(), Error> {
        let Floor { canvas, squares } = *self;
        let corners = [(0.0, 0.0), (squares, 0.0), (squares, squares), (0.0, squares)];
        canvas.face(corners.map(|(across, back)| self.at(across, back, 0.0)), FLOOR, RULE)?;
        for percent in [0.0, 25.0, 50.0, 75.0, 100.0] {
            let (x, y) = self.at(0.0, 0.0, percent);
            let corner = self.at(0.0, squares, percent);
            canvas.line(&[(x, y), corner, self.at(squares, squares, percent)], RULE)?;
            let number = ((percent * most / 100.0) as f32).to_string();
            canvas.text(&number, (x - 8.0, y), HPos::Right, 16.0, FAINT_INK)?;
        }
        canvas.line(&[self.at(0.0, 0.0, 0.0), self.at(0.0, 0.0, 100.0)], FAINT_INK)?;
        canvas.upright_text(name, (28.0, ORIGIN.1 - FULL_HEIGHT / 2.0))
    }

    /// The lines between the squares, and the stone counts along the front and the side.
    fn draw_grid(&self, counts: &[u8]) -> Result<(), Error> {
        let Floor { canvas, squares } = *self;
        for (step, stones) in counts.iter().enumerate() {
            let step = step as f64;
            canvas.line(&[self.at(step, 0.0, 0.0), self.at(step, squares, 0.0)], RULE)?;
            canvas.line(&[self.at(0.0, step, 0.0), self.at(squares, step, 0.0)], RULE)?;
            let (x, y) = self.at(step + 0.5, 0.0, 0.0);
            canvas.text(&stones.to_string(), (x, y + 16.0), HPos::Center, 19.0, INK)?;
            let (x, y) = self.at(squares, step + 0.5, 0.0);
            canvas.text(&stones.to_string(), (x + 16.0, y + 4.0), HPos::Left, 19.0, INK)?;
        }
        let front = (ORIGIN.0 + ACROSS / 2.0, ORIGIN.1 + 42.0);
        canvas.text("opponent's stones", front, HPos::Center, 19.0, INK)?;
        let (x, y) = self.at(squares, squares / 2.0, 0.0);
        canvas.text("mover's stones", (x + 26.0, y + 32.0), HPos::Left, 19.0, INK)
    }

    /// The three faces of a bar that can be seen. Its colour has the sign of `value`.
    fn draw_bar(&self, (across, back): (f64, f64), top: f64, value: f64) -> Result<(), Error> {
        let at = |right: f64, far: f64, percent| self.at(across + right, back + far, percent);
        let (fill, _) = shade((15.0 + 0.45 * top).copysign(value));
        let front =
            [at(LEFT, NEAR, 0.0), at(RIGHT, NEAR, 0.0), at(RIGHT, NEAR, top), at(LEFT, NEAR, top)];
        self.canvas.face(front, fill, DARK)?;
        let side =
            [at(RIGHT, NEAR, 0.0), at(RIGHT, FAR, 0.0), at(RIGHT, FAR, top), at(RIGHT, NEAR, top)];
        self.canvas.face(side, mix(fill, DARK, 0.4), DARK)?;
        let lid =
            [at(LEFT, NEAR, top), at(RIGHT, NEAR, top), at(RIGHT, FAR, top), at(LEFT, FAR, top)];
        self.canvas.face(lid, PAPER, DARK)
    }

    /// A number on a plate, which keeps it legible in front of a taller bar.
    fn draw_label(&self, text: &str, (x, y): Spot) -> Result<(), Error> {
        let size = (112.0 / self.squares).min(17.0);
        let across = size * (0.1 + 0.22 * text.chars().count() as f64);
        let up = size * 0.42;
        let plate = [(-across, -up), (across, -up), (across, up), (-across, up)];
        self.canvas.face(plate.map(|(right, down)| (x + right, y + down - 1.0)), PAPER, PAPER)?;
        self.canvas.text(text, (x, y), HPos::Center, size, INK)
    }
}
