//! A record as the page shows it. The page keeps only the PGN, and asks for this again after each
//! change.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use morris_board::{Dialect, Game, Move, Note, Position, Record, Side};
use serde::{Deserialize, Serialize};

use crate::{Problem, start};

#[derive(Serialize)]
pub struct Outline {
    pgn: String,
    /// The start, unless it is the empty board.
    fen: Option<Position>,
    /// The players, as far as they are known.
    names: String,
    /// The same start in words.
    setting: Option<String>,
    /// Each is known by the moves that lead to it, so it keeps its key as the record grows. The key
    /// of the start is empty.
    nodes: BTreeMap<String, Node>,
}

#[derive(Default, Serialize)]
struct Node {
    parent: String,
    /// The first continues the line.
    children: Vec<String>,
    /// `2.` or `2…`.
    number: String,
    r#move: String,
    comment: String,
}

/// A record that has been given a line, and the node at the end of that.
#[derive(Serialize)]
pub struct Extended {
    outline: Outline,
    at: String,
}

/// The key of a node's child, by its position: two captures are one move in either order.
fn key(parent: &str, position: Position) -> String {
    let mut hasher = DefaultHasher::new();
    (parent, position).hash(&mut hasher);
    format!("{:x}", hasher.finish())
}

/// "White a7 d7, Black b6 with 7 in hand; Black to move".
fn setting(position: Position) -> String {
    let [white, black] = Side::BOTH.map(|side| {
        let points: String =
            position.stones(side).iter().map(|point| format!(" {point}")).collect();
        match position.hand(side) {
            0 => format!("{side}{points}"),
            hand => format!("{side}{points} with {hand} in hand"),
        }
    });
    format!("{white}, {black}; {} to move", position.turn())
}

impl Outline {
    pub fn of(record: &Record) -> Outline {
        let start = record.game.start();
        let names = ["White", "Black"].into_iter().filter_map(|side| record.tag(side));
        let fen = (start != Position::start(record.game.rules())).then_some(start);
        let mut outline = Outline {
            pgn: record.to_string(),
            fen,
            setting: fen.map(setting),
            names: names.filter(|name| !["", "?"].contains(name)).collect::<Vec<_>>().join(" – "),
            nodes: BTreeMap::from([Default::default()]),
        };
        outline.add(record, "", false);
        outline
    }

    /// Adds a line that starts at a node, and then its variations.
    fn add(&mut self, record: &Record, start: &str, is_variation: bool) {
        let mut line = vec![start.to_owned()];
        for (turns, (before, turn)) in record.game.turns().enumerate() {
            let parent = line[turns].clone();
            let own = key(&line[turns], record.game.position_after(turns + 1));
            if !self.nodes.contains_key(&own) {
                self.nodes.entry(parent.clone()).or_default().children.push(own.clone());
                let dots = if before.turn() == Side::White { "." } else { "…" };
                let number = format!("{}{dots}", record.move_number(turns));
                let node = Node { parent, number, r#move: turn.to_string(), ..Node::default() };
                self.nodes.insert(own.clone(), node);
            }
            line.push(own);
        }
        for turns in 0..line.len() {
            // What stands before a variation's first move is about that move.
            let owner = &line[turns.max(is_variation.into()).min(line.len() - 1)];
            for note in record.notes(turns) {
                match note {
                    Note::Comment(text) => {
                        let comment = &mut self.nodes.entry(owner.clone()).or_default().comment;
                        *comment = format!("{comment} {text}").trim().into();
                    }
                    Note::Variation(other) => {
                        self.add(
                            &record.variation(turns, other),
                            &line[turns.saturating_sub(1)],
                            true,
                        );
                    }
                    _ => {}
                }
            }
        }
    }
}

/// The record of some PGN, or else a new one between White and Black as they are `named`, with a
/// line of moves added to it.
pub fn extend(pgn: &str, line: &Game, named: [Option<&str>; 2]) -> Result<Extended, Problem> {
    let read =
        |pgn: &str| Record::read_all(pgn, Dialect::from(line.rules()).of_any_variant()).pop();
    let mut record = read(pgn).unwrap_or_else(|| {
        let mut record = Record::new(line.until(0));
        let names = Side::BOTH.into_iter().zip(named);
        record.tags.extend(names.filter_map(|(side, name)| Some((side.to_string(), name?.into()))));
        record
    });
    let moves: Vec<Move> = line.turns().map(|(_, turn)| turn).collect();
    record.add_line(&moves, Vec::new()).map_err(Problem::input)?;
    record.note_ending();
    let outline = Outline::of(&record);
    if let Some(error) = read(&outline.pgn).and_then(|again| again.faults().next()) {
        return Err(Problem::input(&error.fault));
    }
    let at = (1..=line.turns().len())
        .fold(String::new(), |at, turns| key(&at, line.position_after(turns)));
    Ok(Extended { outline, at })
}

/// A game as the first form of the page's archive has it: each node after its parent.
#[derive(Deserialize)]
struct Archived {
    fen: Option<String>,
    tags: Vec<(String, String)>,
    result: String,
    nodes: Vec<ArchivedNode>,
}

#[derive(Deserialize)]
struct ArchivedNode {
    parent: usize,
    r#move: String,
    comment: String,
    glyphs: Vec<u8>,
}

/// The record of such a game, given as JSON.
pub fn migrate(dialect: Dialect, json: &str) -> Result<Outline, Problem> {
    let Archived { fen, tags, result, nodes } =
        serde_json::from_str(json).map_err(Problem::input)?;
    let mut record = Record::new(start::game(dialect, fen.as_deref(), None)?);
    let mut lines = Vec::new();
    for node in nodes {
        let mut line: Vec<Move> = lines.get(node.parent).cloned().unwrap_or_default();
        if !lines.is_empty() {
            line.push(node.r#move.parse().map_err(Problem::input)?);
        }
        let notes = node.glyphs.into_iter().map(Note::Glyph).chain([Note::Comment(node.comment)]);
        record.add_line(&line, notes.collect()).map_err(Problem::input)?;
        lines.push(line);
    }
    record.tags = tags;
    record.result = ["1-0", "0-1", "1/2-1/2"].into_iter().find(|&own| own == result).unwrap_or("*");
    record.note_ending();
    Ok(Outline::of(&record))
}
