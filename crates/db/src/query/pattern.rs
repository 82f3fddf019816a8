//! Patterns of stones, which a class matches if any of its orientations does.

use std::fmt;

use morris_board::{Point, Position, Rules, Stones, Symmetry};

use super::ParseQueryError;

const OWNERS: [&str; 3] = ["mover", "opponent", "empty"];

/// What must stand on some points, as in `mover b4 d6 opponent d7 empty g7`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    /// For each of its orientations, the points of each of the [`OWNERS`]. The first is as it was given.
    images: Vec<[Stones; 3]>,
}

impl Pattern {
    /// Reads a pattern on the board of some rules.
    ///
    /// # Errors
    /// If a word is no owner and no point of the board, or a point is named twice.
    pub fn parse(text: &str, rules: Rules) -> Result<Pattern, ParseQueryError> {
        let refuse = |cause: String| {
            let mut points: Vec<String> =
                rules.points().iter().map(|point| point.to_string()).collect();
            points.sort();
            let points = points.join(" ");
            Err(ParseQueryError(format!(
                "{cause}: a pattern has mover, opponent or empty, each before some of the points {points}"
            )))
        };
        let mut own = [Stones::NONE; 3];
        let mut owner = None;
        let text = text.to_lowercase();
        for word in text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()) {
            let point = Point::from_name(word).filter(|&point| rules.points().contains(point));
            match (OWNERS.iter().position(|&name| name == word), point, owner) {
                (Some(next), ..) => owner = Some(next),
                (_, Some(point), _) if own.iter().any(|points| points.contains(point)) => {
                    return refuse(format!("{point} is named twice"));
                }
                (_, Some(point), Some(owner)) => own[owner] = own[owner].with(point),
                _ => return refuse(format!("{:?} has no place here", format!("{word:.40}"))),
            }
        }
        if own == [Stones::NONE; 3] {
            return refuse("no point is named".into());
        }
        let images = Symmetry::all().map(|symmetry| own.map(|points| symmetry.stones(points)));
        Ok(Pattern { images: images.collect() })
    }

    #[inline]
    fn fits(&[mover, opponent, empty]: &[Stones; 3], position: &Position) -> bool {
        let lacking = (mover - position.stones(position.turn()))
            | (opponent - position.stones(position.turn().other()));
        (lacking | (empty & position.occupied())).is_empty()
    }

    /// Whether some orientation of a position has the pattern.
    pub fn matches(&self, position: &Position) -> bool {
        self.images.iter().fold(false, |any, image| any | Pattern::fits(image, position))
    }

    /// An orientation of a position that has the pattern as it was given. `lot` chooses among several.
    pub(super) fn orient(&self, position: Position, lot: u64) -> Position {
        let images = Symmetry::all().map(|symmetry| position.transformed(symmetry));
        let fitting: Vec<Position> =
            images.filter(|image| Pattern::fits(&self.images[0], image)).collect();
        fastrand::Rng::with_seed(lot).choice(fitting).unwrap_or(position)
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut words = Vec::new();
        for (owner, points) in
            OWNERS.iter().zip(self.images[0]).filter(|(_, points)| !points.is_empty())
        {
            words.push(owner.to_string());
            words.extend(points.iter().map(|point| point.to_string()));
        }
        f.write_str(&words.join(" "))
    }
}
