//! The page's game tree, from pasted text and to PGN.

use morris_board::{Move, Note, Position, Record, RecordFault, Rules};
use morris_db::Tablebase;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::start::{self, Address};
use crate::{Problem, view, words};

/// The deepest that variations are written within each other. The reader takes no more.
const DEEPEST: usize = morris_board::RecordReader::MAX_NESTING;

/// A game with its variations. The first node is the start, and each other comes after its parent.
/// The first child of a node continues its line.
#[derive(Serialize, Deserialize)]
struct Tree {
    fen: Option<String>,
    tags: Vec<(String, String)>,
    /// The result that was read, which a resignation may have given.
    result: String,
    nodes: Vec<Node>,
}

#[derive(Default, Serialize, Deserialize)]
struct Node {
    parent: usize,
    r#move: String,
    comment: String,
    glyphs: Vec<u8>,
}

impl Tree {
    fn of(record: &Record) -> Tree {
        let (start, rules) = (record.game.counted_after(0), record.game.rules());
        let fen = (start != Position::start(rules).into()).then(|| start.to_string());
        let mut tree = Tree {
            fen,
            tags: record.tags.clone(),
            result: record.result.into(),
            nodes: vec![Node::default()],
        };
        tree.graft(record, 0);
        tree
    }

    /// Adds a line that starts at a node, and then its variations.
    fn graft(&mut self, record: &Record, start: usize) {
        let mut line = vec![start];
        for (at, (_, turn)) in record.game.turns().enumerate() {
            let (parent, text) = (line[at], turn.to_string());
            let known =
                self.nodes.iter().position(|node| node.parent == parent && node.r#move == text);
            line.push(known.unwrap_or(self.nodes.len()));
            self.nodes.extend(known.is_none().then(|| Node {
                parent,
                r#move: text,
                ..Node::default()
            }));
        }
        for (at, &node) in line.iter().enumerate() {
            for note in record.notes(at) {
                // What stands before a variation's first move is about that move.
                let owner = &mut self.nodes
                    [if at == 0 && start != 0 { *line.get(1).unwrap_or(&node) } else { node }];
                match note {
                    Note::Glyph(glyph) => owner.glyphs.push(glyph),
                    Note::Comment(text) => {
                        owner.comment = format!("{} {text}", owner.comment).trim().into()
                    }
                    Note::Variation(other) => {
                        // It replaces the last move or, in some files, continues from here.
                        let replaces = at > 0
                            && other.game.start() == record.game.counted_after(at - 1).position;
                        self.graft(&other, line[at - usize::from(replaces)]);
                    }
                    _ => {}
                }
            }
        }
    }

    /// Fills a record with the line that starts with a node's move, with its variations.
    fn record(
        &self,
        children: &[Vec<usize>],
        mut record: Record,
        first: Option<usize>,
        depth: usize,
    ) -> Result<Record, Problem> {
        if depth > DEEPEST {
            return Err(Problem::input(format!(
                "the variations are nested over {DEEPEST} deep, which PGN files cannot be"
            )));
        }
        for node in std::iter::successors(first, |&node| children[node].first().copied()) {
            let (before, siblings) =
                (record.game.turns().len(), &children[self.nodes[node].parent]);
            let turn: Move = self.nodes[node].r#move.parse().map_err(Problem::input)?;
            record.game.play(turn).map_err(Problem::input)?;
            let mut notes = self.nodes[node].notes();
            for &other in siblings.iter().skip(1).filter(|_| siblings[0] == node) {
                let line = record.branch(before);
                notes.push(Note::Variation(Box::new(self.record(
                    children,
                    line,
                    Some(other),
                    depth + 1,
                )?)));
            }
            record.set_notes(before + 1, notes);
        }
        Ok(record)
    }
}

impl Node {
    fn notes(&self) -> Vec<Note> {
        self.glyphs
            .iter()
            .copied()
            .map(Note::Glyph)
            .chain([Note::Comment(self.comment.clone())])
            .collect()
    }
}

/// A tree, given as JSON, as PGN.
pub fn write(text: &str, rules: Rules) -> Result<Value, Problem> {
    let tree: Tree = serde_json::from_str(text).map_err(Problem::input)?;
    let mut children = vec![Vec::new(); tree.nodes.len().max(1)];
    for (at, node) in tree.nodes.iter().enumerate().skip(1) {
        children[..at]
            .get_mut(node.parent)
            .ok_or_else(|| Problem::input("that is no game tree"))?
            .push(at);
    }
    let game = start::game(rules, tree.fen.as_deref(), None)?;
    let mut record = tree.record(&children, Record::new(game), children[0].first().copied(), 0)?;
    record.set_notes(0, tree.nodes.first().map(Node::notes).unwrap_or_default());
    let read = ["1-0", "0-1", "1/2-1/2"].into_iter().find(|&result| result == tree.result);
    record.result = read.unwrap_or(words::result(record.game.ending()));
    record.tags = tree.tags;
    record
        .tags
        .iter_mut()
        .filter(|tag| tag.0 == "Result")
        .for_each(|tag| tag.1 = record.result.into());
    Ok(json!({ "pgn": record.to_string() }))
}

/// A position, an address or the first game of a text, as far as it can be read.
pub fn read(text: &str, tables: &Tablebase) -> Result<Value, Problem> {
    let rules = tables.rules();
    let (record, games, fault, at) = match Address::of(text) {
        Some(address) => {
            let damaged = |_| Problem::input("the address is damaged: its position cannot be read");
            let mut game = address.start(rules).map_err(damaged)?;
            let (moves, at) = (address.field("moves").unwrap_or_default(), address.at());
            let fault = match (game.play_list(&moves), game.turns().len()) {
                (Err(_), 0) => {
                    Some("The address is damaged: its first move cannot be played.".into())
                }
                (Err(_), whole) => Some(format!("The address is damaged after its move {whole}.")),
                _ => at
                    .is_err()
                    .then(|| "The address is damaged: it does not say which move to show.".into()),
            };
            (Record::new(game), 1, fault, at.ok().flatten())
        }
        None => {
            let (record, games) = first_game(text, rules)?;
            let fault = record.faults().last().map(|error| format!("There is a fault on {error}."));
            (record, games, fault, None)
        }
    };
    if let Some(reason) = view::impossibility(&record.game.start(), rules) {
        return Err(Problem::input(format!("no game has this position: {reason}")));
    }
    let start = record.game.start();
    if start.pending_takes() > 0
        && (start.moves(rules).is_empty() || start.pending_takes() > rules.most_takes())
    {
        return Err(Problem::input("no game has this position: there is no such capture to make"));
    }
    let begun = record.game.begun_turn().map(|turn| turn.to_string());
    Ok(
        json!({ "tree": Tree::of(&record), "begun": begun, "games": games, "fault": fault, "at": at }),
    )
}

/// The first game of a text, and the number of games.
fn first_game(text: &str, rules: Rules) -> Result<(Record, usize), Problem> {
    let (one_line, records) = (text.trim().lines().count() == 1, Record::read_all(text, rules));
    let lacks_a_start = |record: &Record| {
        record.error.as_ref().is_some_and(|error| matches!(error.fault, RecordFault::Start(_)))
    };
    // A position over several lines is not in the grammar of games.
    let is_bare = |record: &Record| record.game.turns_begun().len() == 0 && record.tags.is_empty();
    match start::game(rules, Some(text), None) {
        Ok(game) if records.iter().all(is_bare) => return Ok((Record::new(game), 1)),
        Err(problem) if one_line && records.iter().any(lacks_a_start) => return Err(problem),
        _ => {}
    }
    let games = records.len();
    let record = records
        .into_iter()
        .next()
        .ok_or_else(|| Problem::input("that is neither a position nor a game"))?;
    match &record.error {
        Some(error) if error.fault.is_about_rules() => {
            Err(Problem::input(format!("{error}: the tables are for {rules}")))
        }
        _ => Ok((record, games)),
    }
}
