//! Charts as PDF, for print. Letters are drawn as outlines, so the file needs no font.

use std::convert::Infallible;

use ab_glyph::{Font, FontRef, OutlineCurve, Point};
use pdf_writer::{Content, Pdf, Rect, Ref};
use plotters_backend::text_anchor::{HPos, VPos};
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind,
};

/// The points in one unit of a chart, which makes it as wide as the text of a page.
const POINTS: f32 = 0.45;

type Drawn = Result<(), DrawingErrorKind<Infallible>>;

pub struct Page<'a> {
    content: Content,
    size: (u32, u32),
    font: FontRef<'a>,
}

impl<'a> Page<'a> {
    pub fn new(size: (u32, u32), font: FontRef<'a>) -> Page<'a> {
        let mut content = Content::new();
        // A chart's origin is at the top, and a page's at the bottom.
        content.transform([POINTS, 0.0, 0.0, -POINTS, 0.0, POINTS * size.1 as f32]);
        Page { content, size, font }
    }

    pub fn finish(self) -> Vec<u8> {
        let [catalog, pages, page, content] = [1, 2, 3, 4].map(Ref::new);
        let mut pdf = Pdf::new();
        let frame = Rect::new(0.0, 0.0, POINTS * self.size.0 as f32, POINTS * self.size.1 as f32);
        // pdflatex warns of later versions.
        pdf.set_version(1, 4);
        pdf.catalog(catalog).pages(pages);
        pdf.pages(pages).kids([page]).count(1);
        pdf.page(page).parent(pages).media_box(frame).contents(content).resources();
        pdf.stream(content, &self.content.finish());
        pdf.finish()
    }

    /// Fills or strokes a path, unless its colour is transparent.
    fn paint(
        &mut self,
        style: &impl BackendStyle,
        fill: bool,
        path: impl FnOnce(&mut Content),
    ) -> Drawn {
        let BackendColor { alpha, rgb } = style.color();
        let [red, green, blue] = <[u8; 3]>::from(rgb).map(|channel| f32::from(channel) / 255.0);
        if alpha > 0.0 && fill {
            path(self.content.set_fill_rgb(red, green, blue));
            self.content.fill_nonzero();
        } else if alpha > 0.0 {
            path(
                self.content
                    .set_stroke_rgb(red, green, blue)
                    .set_line_width(style.stroke_width() as f32),
            );
            self.content.stroke();
        }
        Ok(())
    }
}

fn through(corners: impl IntoIterator<Item = BackendCoord>) -> impl FnOnce(&mut Content) {
    |content| {
        for (index, (x, y)) in corners.into_iter().enumerate() {
            let step = if index == 0 { Content::move_to } else { Content::line_to };
            step(content, x as f32, y as f32);
        }
    }
}

/// A letter's outline, `left` units of the font along its line.
fn trace(content: &mut Content, curves: &[OutlineCurve], left: f32) {
    let towards = |from: Point, to: Point| {
        ab_glyph::point((from.x + 2.0 * to.x) / 3.0, (from.y + 2.0 * to.y) / 3.0)
    };
    let mut pen = None;
    for curve in curves {
        let [start, a, b, end] = match *curve {
            OutlineCurve::Line(start, end) => [start, start, end, end],
            OutlineCurve::Quad(start, by, end) => {
                [start, towards(start, by), towards(end, by), end]
            }
            OutlineCurve::Cubic(start, a, b, end) => [start, a, b, end],
        };
        if pen.replace(end) != Some(start) {
            content.move_to(left + start.x, start.y);
        }
        let [a, b] = [a, b].map(|by| (left + by.x.round(), by.y.round()));
        content.cubic_to(a.0, a.1, b.0, b.1, left + end.x, end.y);
    }
}

impl DrawingBackend for &mut Page<'_> {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        self.size
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, (x, y): BackendCoord, colour: BackendColor) -> Drawn {
        self.draw_rect((x, y), (x + 1, y + 1), &colour, true)
    }

    fn draw_line<S: BackendStyle>(
        &mut self,
        from: BackendCoord,
        to: BackendCoord,
        style: &S,
    ) -> Drawn {
        self.draw_path([from, to], style)
    }

    fn draw_rect<S: BackendStyle>(
        &mut self,
        a: BackendCoord,
        b: BackendCoord,
        style: &S,
        fill: bool,
    ) -> Drawn {
        self.paint(style, fill, through([a, (b.0, a.1), b, (a.0, b.1), a]))
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        path: I,
        style: &S,
    ) -> Drawn {
        self.paint(style, false, through(path))
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        corners: I,
        style: &S,
    ) -> Drawn {
        self.paint(style, true, through(corners))
    }

    fn draw_circle<S: BackendStyle>(
        &mut self,
        (x, y): BackendCoord,
        radius: u32,
        style: &S,
        fill: bool,
    ) -> Drawn {
        // Two curves make a ring that is round enough at this size.
        let x = x as f32;
        let y = y as f32;
        let across = radius as f32;
        let up = radius as f32 * 4.0 / 3.0;
        self.paint(style, fill, |content| {
            content.move_to(x - across, y).cubic_to(
                x - across,
                y - up,
                x + across,
                y - up,
                x + across,
                y,
            );
            content.cubic_to(x + across, y + up, x - across, y + up, x - across, y);
        })
    }

    fn draw_text<S: BackendTextStyle>(
        &mut self,
        text: &str,
        style: &S,
        (x, y): BackendCoord,
    ) -> Drawn {
        let font = self.font.clone();
        let letters = || text.chars().map(|letter| font.glyph_id(letter));
        let width: f32 = letters().map(|letter| font.h_advance_unscaled(letter)).sum();
        let anchor = style.anchor();
        let tall = 0.8 * font.ascent_unscaled();
        let mut left = match anchor.h_pos {
            HPos::Left => 0.0,
            HPos::Center => -width / 2.0,
            HPos::Right => -width,
        };
        let drop = match anchor.v_pos {
            VPos::Top => tall,
            VPos::Center => tall / 2.0,
            VPos::Bottom => 0.0,
        };
        let scale = style.size() as f32 / font.height_unscaled();
        let [along, up] = [(1, 0), (0, -1)].map(|(x, y)| style.transform().transform(x, y));
        let [a, b, c, d] = [along.0, along.1, up.0, up.1].map(|part| part as f32 * scale);
        self.content.save_state().transform([a, b, c, d, x as f32 - c * drop, y as f32 - d * drop]);
        for letter in letters() {
            if let Some(outline) = font.outline(letter) {
                self.paint(&style.color(), true, |content| trace(content, &outline.curves, left))?;
            }
            left += font.h_advance_unscaled(letter);
        }
        self.content.restore_state();
        Ok(())
    }
}
