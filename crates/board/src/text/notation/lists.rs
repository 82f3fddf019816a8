//! A position in words: `white 3,6,8 black g7 f6 b2, white to move`.

use super::draft::{Draft, MAX_LENGTH, Parsed, count, refuse};
use crate::{Numbers, Point, Rules, Side};

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

fn side(word: &str) -> Option<Side> {
    Side::BOTH.into_iter().find(|side| side.to_string().eq_ignore_ascii_case(word))
}

fn point(word: &str, numbers: Numbers) -> Option<Point> {
    word.parse().ok().map_or_else(|| Point::from_name(word), |number| numbers.point(number))
}

/// Where such a position starts, if both sides' names are followed by points.
pub fn start(line: &str) -> Option<usize> {
    let text = line[..line.floor_char_boundary(MAX_LENGTH)].to_ascii_lowercase();
    let words: Vec<_> = words(&text).filter(|word| !FILLERS.contains(word)).collect();
    let points_of = |owner| {
        let lists = words.split(|word| side(word) == Some(owner)).skip(1);
        lists.map(leading_points).max().unwrap_or(0)
    };
    // `White 3, Black 2` is a score, and `White: d6 Black: f4` is moves.
    let counts = Side::BOTH.map(points_of);
    let says_who_moves = words.windows(2).any(|two| matches!(two, ["to", "move" | "play"]));
    let is_position =
        counts.iter().all(|&count| count >= 2) || (says_who_moves && counts != [0, 0]);
    ["white", "black", "to move"]
        .iter()
        .filter_map(|name| text.find(name))
        .min()
        .filter(|_| is_position)
}

/// How many of the first words are points, however those are counted.
fn leading_points(words: &[&str]) -> usize {
    let any_point = |word| point(word, Numbers::FROM_ONE).or(point(word, Numbers::FROM_ZERO));
    words.iter().map_while(|word| any_point(word)).count()
}

const FILLERS: [&str; 7] = ["on", "at", "has", "and", "with", "is", "s"];

pub fn read(text: &str, numbers: Numbers) -> Parsed<Draft> {
    let text = text.to_ascii_lowercase();
    let words: Vec<_> = words(&text).filter(|word| !FILLERS.contains(word)).collect();
    let mut draft = Draft::default();
    let mut owner = None;
    let mut rest = &words[..];
    while let [word, after @ ..] = rest {
        rest = match (rest, side(word), owner) {
            (
                [_, "to", "move" | "play", after @ ..] | [_, "move" | "moves" | "turn", after @ ..],
                Some(mover),
                _,
            ) => {
                draft.set_side(mover)?;
                after
            }
            (["to", "move" | "play", name, after @ ..], ..) if let Some(mover) = side(name) => {
                draft.set_side(mover)?;
                after
            }
            (_, Some(side), _) => {
                owner = Some(side as usize);
                after.strip_prefix(&["stones"]).unwrap_or(after)
            }
            ([number, "in", "hand", after @ ..], _, Some(owner)) => {
                draft.hands[owner] = count(number, "the stones in hand", Rules::MAX_STONES)?;
                after
            }
            (_, _, Some(owner)) if let Some(point) = point(word, numbers) => {
                if draft.stones.iter().any(|stones| stones.contains(point)) {
                    return refuse(format!("the point {word} is listed twice"));
                }
                draft.stones[owner] = draft.stones[owner].with(point);
                after
            }
            _ => {
                return refuse(format!(
                    "{word:.20} is not a point: those are a1 to g7, or {} to {}",
                    numbers.range().start(),
                    numbers.range().end()
                ));
            }
        };
    }
    match draft.side {
        Some(_) => Ok(draft),
        None => refuse("the lists of points must say who is next, as in \"white to move\""),
    }
}

impl Draft {
    fn set_side(&mut self, side: Side) -> Parsed<()> {
        match self.side.replace(side) {
            Some(other) if other != side => refuse("both sides are said to be the one to move"),
            _ => Ok(()),
        }
    }
}
