//! A position as a picture, in black and white for print.

use morris_board::{Numbers, Point, Position, Rules, Side};

/// The distance between files and between ranks, and from the edge to the first of each.
const STEP: u32 = 50;
const MARGIN: u32 = 50;

fn spot(point: Point) -> (u32, u32) {
    let (file, rank) = point.coordinates();
    (MARGIN + STEP * u32::from(file), MARGIN - 20 + STEP * (6 - u32::from(rank)))
}

/// The text of an SVG file with the board, the side to move and the stones in hand. The points are
/// named by files and ranks at the edges, or by their `numbers`.
pub fn diagram_svg(position: &Position, rules: Rules, numbers: Option<Numbers>) -> String {
    let text = |x: u32, y: u32, size: u32, text: &str| {
        format!(r#"<text x="{x}" y="{y}" font-size="{size}">{text}</text>"#)
    };
    let mut parts = vec![
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="400" height="410" viewBox="0 0 400 410" font-family="sans-serif" text-anchor="middle">"#.to_owned(),
        format!("<title>{position}</title>"),
        r#"<rect width="400" height="410" fill="white"/>"#.into(),
    ];
    for [first, last] in rules.lines() {
        let (x1, y1) = spot(first);
        let (x2, y2) = spot(last);
        parts.push(format!(
            r#"<line x1="{x1}" y1="{y1}" x2="{x2}" y2="{y2}" stroke="black" stroke-width="2"/>"#
        ));
    }
    for point in rules.points().iter() {
        let (x, y) = spot(point);
        let stone = position.at(point);
        let radius = if stone.is_some() { 15 } else { 3 };
        let fill = if stone == Some(Side::White) { "white" } else { "black" };
        parts.push(format!(r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="{fill}" stroke="black" stroke-width="2"/>"#));
        parts.extend(
            numbers.map(|numbers| text(x + 23, y - 10, 12, &numbers.of(point).to_string())),
        );
    }
    for (step, file) in (0..).zip('a'..='g').filter(|_| numbers.is_none()) {
        parts.push(text(MARGIN + STEP * step, 366, 15, &file.to_string()));
        parts.push(text(18, MARGIN - 15 + STEP * step, 15, &(7 - step).to_string()));
    }
    let action = if position.pending_takes() > 0 { "take" } else { "move" };
    let mut caption = format!("{} to {action}", position.turn());
    if !position.material().is_moving() {
        caption += &format!(
            ". In hand: White {}, Black {}",
            position.hand(Side::White),
            position.hand(Side::Black)
        );
    }
    parts.extend([text(200, 396, 15, &caption), "</svg>\n".into()]);
    parts.join("\n")
}
