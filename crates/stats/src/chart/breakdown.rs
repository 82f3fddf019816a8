//! A breakdown: stacked bars for one term, and a heat map for two.

use plotters::prelude::{DrawingBackend, RGBColor};
use plotters::style::text_anchor::HPos;

use super::palette::{DARK, FAINT_INK, INK, PAPER, RULE, WARM, shade};
use super::{Canvas, Spot};
use crate::breakdown::Axis;
use crate::figure::Figure;
use crate::{Breakdown, Error};

/// The top left corner of the plot, and its size.
const CORNER: Spot = (110.0, 136.0);
const SIZE: Spot = (810.0, 440.0);
/// The least room for a label, across and down.
const LABEL: Spot = (52.0, 36.0);
/// The outcomes, from the foot of a bar.
const OUTCOMES: [(&str, RGBColor); 3] = [("won", DARK), ("drawn", RULE), ("lost", WARM)];

pub fn draw<B: DrawingBackend>(breakdown: &Breakdown, canvas: &Canvas<B>) -> Result<(), Error> {
    let subject = if breakdown.axes.len() == 1 { "outcomes" } else { "wins in percent" };
    let title = format!("The mover's {subject}, by {}", breakdown.terms);
    canvas.titles(&title, [&breakdown.rules.to_string(), &breakdown.scope])?;
    let across = &breakdown.axes[breakdown.axes.len() - 1];
    canvas.text(
        &across.name,
        (CORNER.0 + SIZE.0 / 2.0, CORNER.1 + SIZE.1 + 56.0),
        HPos::Center,
        19.0,
        INK,
    )?;
    for (middle, mark) in marks(across, SIZE.0, LABEL.0) {
        canvas.text(
            mark,
            (CORNER.0 + middle, CORNER.1 + SIZE.1 + 18.0),
            HPos::Center,
            16.0,
            INK,
        )?;
    }
    match &breakdown.axes[..] {
        [down, across] => draw_map(breakdown, down, across, canvas),
        _ => draw_bars(breakdown, canvas),
    }
}

/// As many of an axis's marks as have room, each with how far along it is.
fn marks(axis: &Axis, length: f64, room: f64) -> impl Iterator<Item = (f64, &str)> {
    let step = length / axis.marks.len().max(1) as f64;
    let all = axis.marks.iter().enumerate().step_by((room / step).ceil() as usize);
    all.map(move |(place, mark)| ((place as f64 + 0.5) * step, mark.as_str()))
}

fn fill<B: DrawingBackend>(
    canvas: &Canvas<B>,
    (left, top): Spot,
    (width, height): Spot,
    colour: RGBColor,
) -> Result<(), Error> {
    let corners = [(0.0, 0.0), (width, 0.0), (width, height), (0.0, height)];
    canvas.face(corners.map(|(x, y)| (left + x, top + y)), colour, colour)
}

/// `1234567` as `1.2M`.
fn rounded(number: u64) -> String {
    let units = [(1e9, 'G'), (1e6, 'M'), (1e3, 'k')];
    let unit = units.into_iter().find(|&(unit, _)| number as f64 >= unit);
    unit.map_or(number.to_string(), |(unit, letter)| format!("{:.1}{letter}", number as f64 / unit))
}

fn draw_bars<B: DrawingBackend>(breakdown: &Breakdown, canvas: &Canvas<B>) -> Result<(), Error> {
    let step = SIZE.0 / breakdown.cells.len().max(1) as f64;
    for (place, &counts) in breakdown.cells.values().enumerate() {
        let middle = CORNER.0 + (place as f64 + 0.5) * step;
        let mut foot = CORNER.1 + SIZE.1;
        for (part, (_, colour)) in
            [counts.wins, counts.draws, counts.losses].into_iter().zip(OUTCOMES)
        {
            let share = Figure::share(part, counts.total());
            let height = SIZE.1 * share.value / 100.0;
            foot -= height;
            if part > 0 {
                fill(canvas, (middle - 0.4 * step, foot), (0.8 * step, height), colour)?;
            }
            if step >= LABEL.0 && height >= 18.0 {
                let ink = if colour == DARK { PAPER } else { INK };
                canvas.text(&share.text, (middle, foot + height / 2.0), HPos::Center, 15.0, ink)?;
            }
        }
        if step >= LABEL.0 {
            canvas.text(
                &rounded(counts.total()),
                (middle, CORNER.1 - 12.0),
                HPos::Center,
                14.0,
                FAINT_INK,
            )?;
        }
    }
    if step >= LABEL.0 {
        canvas.text(
            "positions",
            (CORNER.0 - 8.0, CORNER.1 - 12.0),
            HPos::Right,
            14.0,
            FAINT_INK,
        )?;
    }
    for percent in [0.0, 25.0, 50.0, 75.0] {
        let spot = (CORNER.0 - 8.0, CORNER.1 + SIZE.1 * (1.0 - percent / 100.0));
        canvas.text(&format!("{percent}%"), spot, HPos::Right, 16.0, FAINT_INK)?;
    }
    for (left, (name, colour)) in [660.0, 745.0, 850.0].into_iter().zip(OUTCOMES) {
        fill(canvas, (left, CORNER.1 + SIZE.1 + 48.0), (16.0, 16.0), colour)?;
        canvas.text(name, (left + 22.0, CORNER.1 + SIZE.1 + 56.0), HPos::Left, 16.0, INK)?;
    }
    Ok(())
}

fn draw_map<B: DrawingBackend>(
    breakdown: &Breakdown,
    down: &Axis,
    across: &Axis,
    canvas: &Canvas<B>,
) -> Result<(), Error> {
    canvas.upright_text(&down.name, (CORNER.0 - 80.0, CORNER.1 + SIZE.1 / 2.0))?;
    for (middle, mark) in marks(down, SIZE.1, LABEL.1 / 2.0) {
        canvas.text(mark, (CORNER.0 - 8.0, CORNER.1 + middle), HPos::Right, 16.0, INK)?;
    }
    let size = (SIZE.0 / across.marks.len() as f64, SIZE.1 / down.marks.len() as f64);
    let has_numbers = size.0 >= LABEL.0 && size.1 >= LABEL.1;
    let key = if has_numbers {
        "Below each share are the positions behind it"
    } else {
        "From pale to dark blue is from 0 to 100%"
    };
    canvas.text(key, (CORNER.0 + SIZE.0, CORNER.1 - 14.0), HPos::Right, 14.0, FAINT_INK)?;
    for (places, counts) in &breakdown.cells {
        let wins = counts.wins;
        let corner = (CORNER.0 + places[1] as f64 * size.0, CORNER.1 + places[0] as f64 * size.1);
        let share = Figure::share(wins, counts.total());
        let (colour, ink) = shade(share.value);
        fill(canvas, corner, (size.0 - 1.0, size.1 - 1.0), colour)?;
        if has_numbers {
            let line = |below: f64| (corner.0 + size.0 / 2.0, corner.1 + size.1 / 2.0 + below);
            canvas.text(
                if wins == 0 { "0" } else { &share.text },
                line(-7.0),
                HPos::Center,
                17.0,
                ink,
            )?;
            canvas.text(&rounded(counts.total()), line(10.0), HPos::Center, 12.0, ink)?;
        }
    }
    Ok(())
}
