//! Valid records are damaged, and the reader must never give a game that nobody wrote.
//!
//! The test keeps each game as a list of pieces, so it knows what a damage leaves without parsing.

use fastrand::Rng;
use morris_board::{Game, Move, Numbers, Position, Record, Rules, Side};

#[derive(Clone, Debug, PartialEq)]
enum Piece {
    Tag(String),
    Number(String),
    /// A move of the main line, and its index.
    Move(String, usize),
    /// A comment or a variation.
    Note(String),
    Result,
    Break,
}

impl Piece {
    fn text(&self) -> &str {
        match self {
            Piece::Tag(text) | Piece::Number(text) | Piece::Move(text, _) | Piece::Note(text) => {
                text
            }
            Piece::Result => "1-0",
            Piece::Break => "\n",
        }
    }
}

struct Sample {
    start: Position,
    moves: Vec<Move>,
    pieces: Vec<Piece>,
}

fn sample(random: &mut Rng) -> Sample {
    let rules = Rules::default();
    let (is_pgn, is_numbered, plies_a_line) = match random.u8(..4) {
        0 => (false, false, random.usize(1..4)),
        1 => (false, true, 2),
        _ => (true, true, random.usize(2..9)),
    };
    let mut start = Position::start(rules);
    let mut pieces = Vec::new();
    if is_pgn {
        pieces.extend([Piece::Tag("[White \"Ann\"]".into()), Piece::Break]);
        if random.bool() {
            for _ in 0..random.u8(1..6) {
                start = start.after(rules, random.choice(start.moves(rules)).unwrap())
            }
            pieces.extend([Piece::Tag(format!("[FEN \"{start}\"]")), Piece::Break]);
        }
        pieces.push(Piece::Break);
    }
    let mut game = Game::new(rules, start);
    let mut needs_number = true;
    for index in 0..random.usize(3..40) {
        let position = game.position();
        let Some(turn) = random.choice(position.moves(rules)) else { break };
        let dots = if position.turn() == Side::White { "." } else { "..." };
        let number = format!("{}{dots}", game.move_number(index));
        if is_numbered && (std::mem::take(&mut needs_number) || position.turn() == Side::White) {
            pieces.push(Piece::Number(number.clone()));
        }
        pieces.push(Piece::Move(turn.to_string(), index));
        if is_pgn && random.u8(..5) == 0 {
            let other = random.choice(position.moves(rules)).unwrap();
            pieces.push(Piece::Note(if random.bool() {
                "{a fine move}".into()
            } else {
                format!("({number} {other})")
            }));
            needs_number = true;
        }
        if (index + 1) % plies_a_line == 0 {
            pieces.push(Piece::Break);
        }
        game.play(turn).unwrap();
    }
    if is_pgn {
        pieces.push(Piece::Result);
    }
    Sample { start, moves: game.turns().map(|turn| turn.1).collect(), pieces }
}

fn join(pieces: &[String]) -> String {
    pieces.join(" ").replace(" \n", "\n").replace("\n ", "\n")
}

/// The damaged text, and the moves that it may be read as besides the original ones.
fn damage(sample: &Sample, random: &mut Rng) -> Option<(String, Option<Vec<Move>>)> {
    let mut texts: Vec<_> = sample.pieces.iter().map(|piece| piece.text().to_owned()).collect();
    let at = random.usize(..texts.len());
    let text = &mut texts[at];
    let mut predicted = None;
    let letter = random.usize(..text.len());
    match (random.u8(..4), &sample.pieces[at]) {
        (0, Piece::Move(..) | Piece::Number(_) | Piece::Result) => {
            text.insert(letter, text.as_bytes()[letter].into())
        }
        (1, Piece::Move(..) | Piece::Number(_) | Piece::Result) => {
            text.remove(letter);
            // At the very start, what is left of a1 is the move number 1.
            predicted = (at == 0 && text == "1").then(|| sample.moves[1..].to_vec());
        }
        (2, Piece::Move(_, index)) => {
            text.clear();
            // Only a later move number can show that a move is gone.
            let is_shown =
                sample.pieces[at..].iter().any(|piece| matches!(piece, Piece::Number(_)));
            predicted =
                (!is_shown).then(|| [&sample.moves[..*index], &sample.moves[index + 1..]].concat());
        }
        (_, Piece::Tag(_) | Piece::Note(_)) => {
            let marks: Vec<_> = text
                .match_indices(['[', ']', '"', '{', '}', '(', ')'])
                .map(|mark| mark.0)
                .collect();
            text.remove(random.choice(marks)?);
        }
        (3, Piece::Break) => {
            let joined =
                join(&texts[..at]) + if random.bool() { " " } else { "" } + &join(&texts[at + 1..]);
            return Some((joined, None));
        }
        _ => return None,
    }
    Some((join(&texts), predicted))
}

#[test]
fn a_damaged_record_is_an_error_or_its_own_game_or_what_the_damage_leaves() {
    let mut random = Rng::with_seed(13);
    let mut seen = [0; 3];
    for _ in 0..60_000 {
        let sample = sample(&mut random);
        let Some((text, predicted)) = damage(&sample, &mut random) else { continue };
        let records = Record::read_all(&text, Rules::default());
        if let Some(error) = records.iter().flat_map(Record::faults).next() {
            assert!((1..=text.lines().count() + 1).contains(&error.line), "{error}\n{text}");
            seen[0] += 1;
            continue;
        }
        let [record] = &records[..] else { panic!("{} games in\n{text}", records.len()) };
        let moves: Vec<_> = record.game.turns_begun().map(|turn| turn.1).collect();
        let is_original = moves == sample.moves;
        assert!(is_original || Some(moves) == predicted, "{text}");
        assert_eq!(record.game.start(), sample.start, "{text}");
        seen[if is_original { 1 } else { 2 }] += 1;
    }
    assert!(seen.iter().all(|&count| count > 500), "{seen:?}");
}

/// The same lines as another program or a forum would give them, or with one of them lost.
fn reshape(sample: &Sample, random: &mut Rng) -> (String, Option<Vec<Move>>) {
    let write = |name: &dyn Fn(Move) -> String| {
        let text = |piece: &Piece| match piece {
            Piece::Move(_, index) => name(sample.moves[*index]),
            other => other.text().into(),
        };
        join(&sample.pieces.iter().map(text).collect::<Vec<_>>())
    };
    let plain = write(&|turn| turn.to_string());
    let mut lines: Vec<_> = plain.lines().map(str::to_owned).collect();
    let at = random.usize(..lines.len());
    let prefix = *random
        .choice(&["> ", ">> ", "- ", "* ", "Move ", "W: ", "Point ", "then ", "| "])
        .unwrap();
    match random.u8(..8) {
        0 => {
            lines.remove(at);
            let kept = sample.pieces.split(|piece| *piece == Piece::Break).enumerate();
            let left =
                kept.filter(|line| line.0 != at).flat_map(|line| line.1).filter_map(|piece| {
                    match piece {
                        Piece::Move(_, index) => Some(sample.moves[*index]),
                        _ => None,
                    }
                });
            return (lines.join("\n"), Some(left.collect()));
        }
        1 => {
            let space = random
                .choice(lines[at].match_indices(' ').map(|space| space.0).collect::<Vec<_>>());
            if let Some(space) = space {
                lines[at].replace_range(space..=space, "\n");
            }
        }
        2 if !lines[at].is_empty() => lines[at].insert_str(0, prefix),
        3 => lines
            .iter_mut()
            .filter(|line| !line.is_empty())
            .for_each(|line| line.insert_str(0, prefix)),
        4 => lines = vec!["My game:".into(), "```".into(), plain, "```".into()],
        5 => lines = vec![write(&|turn| turn.numbered(Numbers::FROM_ONE).to_string())],
        6 => {
            lines =
                vec![write(&|turn| format!("place point {}", turn.numbered(Numbers::FROM_ZERO)))]
        }
        _ => {
            let rules = Rules::default();
            let mut position = sample.start;
            lines = vec![position.to_string()];
            for &turn in &sample.moves {
                position = position.after(rules, turn);
                lines.push(position.to_string());
            }
        }
    }
    (lines.join("\n"), None)
}

#[test]
fn a_reshaped_record_is_its_own_game_or_is_refused_with_its_line() {
    let mut random = Rng::with_seed(27);
    let mut seen = [0; 3];
    for _ in 0..30_000 {
        let sample = sample(&mut random);
        let (text, left) = reshape(&sample, &mut random);
        let records = Record::read_all(&text, Rules::default());
        if let Some(error) = records.iter().flat_map(Record::faults).next() {
            assert!((1..=text.lines().count() + 1).contains(&error.line), "{error}\n{text}");
            seen[0] += 1;
            continue;
        }
        let moves: Vec<_> = records
            .iter()
            .flat_map(|record| record.game.turns_begun())
            .map(|turn| turn.1)
            .collect();
        let is_original = moves == sample.moves;
        assert!(records.len() <= 1 && (is_original || Some(moves) == left), "{text}");
        seen[if is_original { 1 } else { 2 }] += 1;
    }
    assert!(seen.iter().all(|&count| count > 200), "{seen:?}");
}
