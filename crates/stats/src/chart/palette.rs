//! Colours that differ in lightness, so that they survive being printed in grey.

use plotters::style::RGBColor;

pub const PAPER: RGBColor = RGBColor(255, 255, 255);
pub const INK: RGBColor = RGBColor(24, 28, 36);
pub const FAINT_INK: RGBColor = RGBColor(90, 96, 108);
pub const RULE: RGBColor = RGBColor(205, 209, 216);
pub const FLOOR: RGBColor = RGBColor(243, 244, 246);
pub const DARK: RGBColor = RGBColor(14, 58, 112);
pub const WARM: RGBColor = RGBColor(232, 145, 45);

/// `from`, with a share of `to` mixed in.
pub fn mix(from: RGBColor, to: RGBColor, share: f64) -> RGBColor {
    let channel =
        |from: u8, to: u8| (f64::from(from) + share * (f64::from(to) - f64::from(from))) as u8;
    RGBColor(channel(from.0, to.0), channel(from.1, to.1), channel(from.2, to.2))
}

/// The fill for a percentage, which is warm below zero, and an ink that can be read on it.
pub fn shade(percent: f64) -> (RGBColor, RGBColor) {
    let share = percent.abs() / 100.0;
    let [light, dark] = if percent < 0.0 {
        [RGBColor(252, 235, 216), RGBColor(104, 39, 0)]
    } else {
        [RGBColor(226, 239, 251), DARK]
    };
    // At this share, pure black and pure white have the same contrast.
    (mix(light, dark, share), if share > 0.652 { PAPER } else { RGBColor(0, 0, 0) })
}

#[test]
fn every_shade_has_the_contrast_that_small_text_needs() {
    let luminance = |RGBColor(red, green, blue)| {
        let linear = |channel: u8| ((f64::from(channel) / 255.0 + 0.055) / 1.055).powf(2.4);
        0.05 + 0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue)
    };
    for tenths in -1000..=1000 {
        let [fill, ink] = <[RGBColor; 2]>::from(shade(f64::from(tenths) / 10.0)).map(luminance);
        assert!(fill.max(ink) / fill.min(ink) >= 4.5, "{tenths}");
    }
}
