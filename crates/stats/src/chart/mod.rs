//! Charts, drawn the same for SVG, PNG and PDF. They bring their own white paper, so that they read on
//! a dark page, and only the SVG needs a font.

mod bars;
mod breakdown;
mod distances;
mod heat;
pub(crate) mod palette;
mod pdf;

use morris_board::Material;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use self::palette::{FAINT_INK, INK, PAPER};
use crate::{Breakdown, Count, Error, Phase, Report};

const WIDTH: f64 = 960.0;
const HEIGHT: f64 = 660.0;
/// The height of the titles.
const TITLES: f64 = 80.0;
const FONT: &str = "sans-serif";
/// A PNG has this many pixels to a unit, for print and for dense screens.
const PNG_SCALE: f64 = 2.0;

/// The kinds of chart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ChartKind {
    /// Won percentages as bars on a grid of stone counts, in the manner of Gasser's figure 11.
    Bars,
    /// The same numbers as an annotated heat map.
    Heat,
    /// The number of classes at each distance.
    Distances,
}

/// The formats of a chart's file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Image {
    Svg,
    Png,
    Pdf,
}

/// What a chart shows.
#[derive(Clone, Copy)]
enum Subject<'a> {
    Report(&'a Report, ChartKind),
    Breakdown(&'a Breakdown),
}

struct Chart<'a> {
    subject: Subject<'a>,
    has_titles: bool,
}

impl Report {
    /// A chart as the bytes of a file.
    ///
    /// # Errors
    /// If the report lacks what that kind of chart shows.
    pub fn chart(&self, kind: ChartKind, image: Image) -> Result<Vec<u8>, Error> {
        if kind != ChartKind::Distances && self.phase == Phase::Placing {
            return Err(Error::NoMovingPhase);
        }
        Chart { subject: Subject::Report(self, kind), has_titles: self.has_titles }.bytes(image)
    }

    /// A chart as the text of an SVG file.
    ///
    /// # Errors
    /// As [`Report::chart`].
    pub fn chart_svg(&self, kind: ChartKind) -> Result<String, Error> {
        String::from_utf8(self.chart(kind, Image::Svg)?).map_err(drawing)
    }
}

impl Breakdown {
    /// A chart as the bytes of a file: bars for one term, and a heat map for two.
    ///
    /// # Errors
    /// If the plotting library fails.
    pub fn chart(&self, image: Image, has_titles: bool) -> Result<Vec<u8>, Error> {
        Chart { subject: Subject::Breakdown(self), has_titles }.bytes(image)
    }
}

impl Chart<'_> {
    fn bytes(&self, image: Image) -> Result<Vec<u8>, Error> {
        match image {
            Image::Svg => {
                let mut svg = String::new();
                self.draw(SVGBackend::with_string(&mut svg, self.size(1.0)), 1.0)?;
                Ok(svg.into_bytes())
            }
            Image::Png => self.png(),
            Image::Pdf => {
                let font =
                    ab_glyph::FontRef::try_from_slice(dejavu::sans::regular()).map_err(drawing)?;
                let mut page = pdf::Page::new(self.size(1.0), font);
                self.draw(&mut page, 1.0)?;
                Ok(page.finish())
            }
        }
    }

    fn png(&self) -> Result<Vec<u8>, Error> {
        let (width, height) = self.size(PNG_SCALE);
        let mut pixels = vec![0; (3 * width * height) as usize];
        self.draw(BitMapBackend::with_buffer(&mut pixels, (width, height)), PNG_SCALE)?;
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, width, height);
        encoder.set_color(png::ColorType::Rgb);
        // Flat colours compress as well without a filter, and choosing one takes most of the time.
        encoder.set_filter(png::Filter::NoFilter);
        encoder
            .write_header()
            .and_then(|mut png| png.write_image_data(&pixels))
            .map_err(drawing)?;
        Ok(file)
    }

    fn draw<B: DrawingBackend>(&self, backend: B, scale: f64) -> Result<(), Error> {
        plotters::style::register_font(FONT, FontStyle::Normal, dejavu::sans::regular())
            .map_err(|_| drawing("the built-in font is unreadable"))?;
        let canvas = Canvas { area: backend.into_drawing_area(), scale, cut: self.cut() };
        canvas.area.fill(&PAPER).map_err(drawing)?;
        match self.subject {
            Subject::Report(report, ChartKind::Bars) => bars::draw(report, &canvas)?,
            Subject::Report(report, ChartKind::Heat) => heat::draw(report, &canvas)?,
            Subject::Report(report, ChartKind::Distances) => distances::draw(report, &canvas)?,
            Subject::Breakdown(own) => breakdown::draw(own, &canvas)?,
        }
        canvas.area.present().map_err(drawing)
    }

    /// How much of the top of the page is left off.
    const fn cut(&self) -> f64 {
        if self.has_titles { 0.0 } else { TITLES }
    }

    fn size(&self, scale: f64) -> (u32, u32) {
        ((WIDTH * scale) as u32, ((HEIGHT - self.cut()) * scale) as u32)
    }
}

fn drawing(error: impl ToString) -> Error {
    Error::Drawing(error.to_string())
}

/// A pair's number: `?` for a missing table, a dash where there is no win at all, and nothing for
/// a table that the report leaves out.
fn label(report: &Report, mover: u8, opponent: u8) -> String {
    match report.figure(mover, opponent) {
        Some(figure) if figure.text.is_empty() => "–".into(),
        Some(figure) => figure.text.replace('-', "−"),
        None if report.missing().any(|table| table == Material::moving(mover, opponent)) => {
            "?".into()
        }
        None => String::new(),
    }
}

/// A chart's title, and the name of its scale.
fn subject(report: &Report) -> [&'static str; 2] {
    match (&report.other, report.count) {
        _ if report.shows_a_limit() => {
            ["Wins that the limit turns into draws, in percent", "drawn, %"]
        }
        (Some(_), _) => ["The difference in won positions, in percentage points", "difference"],
        (None, Count::Gasser) => [
            "Wins as a share of both tables of a pair, as in Gasser's figure 11",
            "share of the pair, %",
        ],
        (None, _) => ["Positions won by the side to move, in percent", "won, %"],
    }
}

type Spot = (f64, f64);

/// A drawing area in units that do not depend on the resolution.
struct Canvas<B: DrawingBackend> {
    area: DrawingArea<B, Shift>,
    scale: f64,
    /// How much of the top is left off, and with it the titles.
    cut: f64,
}

impl<B: DrawingBackend> Canvas<B> {
    fn pixel(&self, (x, y): Spot) -> (i32, i32) {
        ((x * self.scale).round() as i32, ((y - self.cut) * self.scale).round() as i32)
    }

    fn style(&self, size: f64, ink: RGBColor) -> TextStyle<'static> {
        (FONT, size * self.scale).into_font().color(&ink)
    }

    fn text(
        &self,
        text: &str,
        at: Spot,
        align: HPos,
        size: f64,
        ink: RGBColor,
    ) -> Result<(), Error> {
        let style = self.style(size, ink).pos(Pos::new(align, VPos::Center));
        self.area.draw_text(text, &style, self.pixel(at)).map_err(drawing)
    }

    /// Text that reads upwards.
    fn upright_text(&self, text: &str, at: Spot) -> Result<(), Error> {
        let style = self.style(19.0, INK).transform(FontTransform::Rotate270);
        self.area
            .draw_text(text, &style.pos(Pos::new(HPos::Center, VPos::Center)), self.pixel(at))
            .map_err(drawing)
    }

    fn line(&self, spots: &[Spot], colour: RGBColor) -> Result<(), Error> {
        let pixels: Vec<_> = spots.iter().map(|&spot| self.pixel(spot)).collect();
        self.area
            .draw(&PathElement::new(pixels, colour.stroke_width(self.scale as u32)))
            .map_err(drawing)
    }

    fn face(&self, corners: [Spot; 4], fill: RGBColor, edge: RGBColor) -> Result<(), Error> {
        self.area
            .draw(&Polygon::new(corners.map(|spot| self.pixel(spot)), fill))
            .map_err(drawing)?;
        for side in 0..4 {
            self.line(&[corners[side], corners[(side + 1) % 4]], edge)?;
        }
        Ok(())
    }

    fn titles(&self, title: &str, lines: [&str; 2]) -> Result<(), Error> {
        if self.cut > 0.0 {
            return Ok(());
        }
        // Many switches, filters or terms make a long line.
        let fitting = |line: &str, size: f64| (1900.0 / line.len() as f64).min(size);
        self.text(title, (WIDTH / 2.0, 28.0), HPos::Center, fitting(title, 26.0), INK)?;
        for (line, height) in lines.into_iter().zip([56.0, 76.0]) {
            self.text(line, (WIDTH / 2.0, height), HPos::Center, fitting(line, 17.0), FAINT_INK)?;
        }
        Ok(())
    }

    /// The titles of a chart of won percentages.
    fn won_titles(&self, report: &Report) -> Result<(), Error> {
        let missing =
            if report.missing().any(|table| table.is_moving()) { ", ? missing" } else { "" };
        let game = match report.other.as_ref().filter(|_| !report.shows_a_limit()) {
            Some(other) => format!("{}, less {}", report.rules, other.rules),
            None => report.rules.to_string(),
        };
        let count = match report.count {
            Count::Gasser => {
                "With unequal stones, a bar is half the share that the side to move wins".into()
            }
            count => format!("Count: {}", count.name()),
        };
        self.titles(subject(report)[0], [&game, &format!("{count};  – none{missing}")])
    }
}
