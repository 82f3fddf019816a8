//! Percentages, and how they are rounded.

/// One number of a grid or a chart.
#[derive(Clone, Debug, Default)]
pub struct Figure {
    /// A percentage, or a difference of two.
    pub value: f64,
    /// Empty if the value is exactly nothing.
    pub text: String,
}

impl Figure {
    pub fn share(part: u64, whole: u64) -> Figure {
        let text = if part == 0 { String::new() } else { percent_text(part, whole) };
        Figure { value: percent(part, whole), text }
    }

    pub fn difference(own: f64, other: f64) -> Figure {
        let value = own - other;
        let sign = if value < 0.0 { '-' } else { '+' };
        let text = match value.abs() {
            0.0 => String::new(),
            ..0.01 => format!("{sign}<0.01"),
            size => format!("{sign}{size:.2}"),
        };
        Figure { value, text }
    }
}

pub fn percent(part: u64, whole: u64) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}

/// A percentage to one decimal, which is `0.0` or `100.0` only if it is exactly so.
fn percent_text(part: u64, whole: u64) -> String {
    match percent(part, whole) {
        ..0.1 if part > 0 => "<0.1".into(),
        percent if percent > 99.9 && part < whole => ">99.9".into(),
        percent => format!("{percent:.1}"),
    }
}
