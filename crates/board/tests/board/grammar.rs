//! Random games, written in every form of docs/notation.md, are read as just the moves that were written.

use fastrand::Rng;
use morris_board::{Game, Move, Note, Numbers, Position, Record, RecordReader, Rules, Side};

const TITLES: [&str; 6] = [
    "Round 3",
    "Club match, 4 May",
    "Zoë - Bob (rated) 2024-03-05",
    "# a remark",
    "White: Anna",
    "Nine Men's Morris",
];
const COMMENTS: [&str; 7] = [
    "{fine}",
    "{better is a1;\nor [b4]}",
    "(oops)",
    "$14",
    "!?",
    "; say {this}\n",
    "; b4 was better\n",
];

fn random_game(random: &mut Rng) -> Game {
    let rules = Rules::default();
    let mut game = Game::new(rules, Position::start(rules));
    let skipped = if random.u8(..3) == 0 { random.usize(1..24) } else { 0 };
    for turns in 0..skipped + random.usize(3..40) {
        if turns == skipped {
            game = Game::new(rules, game.position());
        }
        let Some(turn) = random.choice(game.position().moves(rules)) else { break };
        game.play(turn).unwrap();
    }
    if game.turns().len() < 3 { random_game(random) } else { game }
}

/// A move in one of the forms of the table of moves.
fn spelt(turn: Move, form: u8) -> String {
    let plain = turn.to_string();
    let numbered = turn.numbered(Numbers::FROM_ONE);
    let pair = |point: morris_board::Point| {
        format!("({},{})", point.index() / 8 + 1, point.index() % 8 + 1)
    };
    match form {
        0 => plain.to_uppercase().replace('X', "×").replace('-', "–"),
        1 => plain.replace('x', " x"),
        2 => numbered,
        3 => numbered.replace('-', " to ").replace('x', " pounds "),
        4 if turn.from().is_none() => format!("Place to {}", plain.replace('x', ", take ")),
        4 => plain.replace('-', " -> ").replace('x', ", take "),
        5 => {
            let from = turn.from().map(|from| pair(from) + "->");
            let takes = turn.takes().map(|taken| format!(" -{}", pair(taken)));
            from.into_iter().chain(turn.to().map(pair)).chain(takes).collect()
        }
        _ => plain,
    }
}

fn as_pgn(game: &Game, form: u8, random: &mut Rng) -> String {
    let mut text = String::new();
    let mut needs_number = true;
    for (turns, (position, turn)) in game.turns().enumerate() {
        let is_white = position.turn() == Side::White;
        let number = format!("{}{}", game.move_number(turns), if is_white { "." } else { "..." });
        if std::mem::take(&mut needs_number) || is_white {
            text += &number;
        }
        text += &format!(" {} ", spelt(turn, form));
        if random.u8(..4) == 0 {
            let other = random.choice(position.moves(game.rules())).unwrap();
            let variation = format!("({number} {})", spelt(other, form));
            text += if random.bool() { &variation } else { random.choice(COMMENTS).unwrap() };
            needs_number = true;
        }
        text += random.choice([" ", " ", "\n"]).unwrap();
    }
    text + random.choice(["1-0", "0-1 on time", "½-½", "*", "resigns"]).unwrap()
}

/// A table with a row for each number, or a list with none. Its moves are counted from the first.
fn as_rows(game: &Game, form: u8, random: &mut Rng) -> String {
    let separator = random.choice([" ", ",", ", ", ";", " ; ", "\t", " | "]).unwrap();
    let dot = random.choice([None, Some(""), Some(".")]).unwrap();
    let moves: Vec<String> = game.turns().map(|(_, turn)| spelt(turn, form)).collect();
    let mut text = String::new();
    for (number, row) in (1..).zip(moves.chunks(2)) {
        let mut cells: Vec<String> = dot.map(|dot| format!("{number}{dot}")).into_iter().collect();
        cells.extend_from_slice(row);
        if cells.len() == 3 && separator != " " && random.u8(..4) == 0 {
            cells.push("well played".into());
        }
        text += &(cells.join(separator) + random.choice(["\n", "\n", "\n\n"]).unwrap());
    }
    text + "*"
}

fn written(game: &Game, random: &mut Rng) -> String {
    let mut lines: Vec<String> =
        TITLES.iter().filter(|_| random.u8(..4) == 0).map(ToString::to_string).collect();
    let start = game.start();
    let form = random.u8(..9);
    let layout = random.u8(..7);
    if layout == 0 {
        lines.extend((0..=game.turns().len()).map(|turns| game.position_after(turns).to_string()));
        return lines.join("\n") + "\n*";
    }
    if start != Position::start(game.rules()) {
        lines.push(if random.bool() { format!("[FEN \"{start}\"]") } else { start.to_string() });
    }
    lines.push(if layout < 4 { as_pgn(game, form, random) } else { as_rows(game, form, random) });
    let text = lines.join("\n");
    match random.u8(..6) {
        0 => format!("> {}", text.replace('\n', "\n> ")),
        1 => format!("```\n{text}\n```"),
        _ => text,
    }
}

/// Everything that a record says, with its variations read.
fn contents(record: &Record) -> String {
    let mut text = format!("{:?} {}", record.game, record.result);
    for turns in 0..=record.game.turns().len() {
        for note in record.notes(turns) {
            text += &match note {
                Note::Variation(variation) => contents(&record.variation(turns, variation)),
                _ => format!("{turns} {note:?}"),
            };
        }
    }
    text
}

#[test]
fn every_form_is_read_as_its_moves_and_what_is_written_as_its_record() {
    let rules = Rules::default();
    let mut random = Rng::with_seed(40);
    for _ in 0..4000 {
        let games: Vec<Game> = (0..random.usize(1..4)).map(|_| random_game(&mut random)).collect();
        let texts: Vec<String> = games.iter().map(|game| written(game, &mut random)).collect();
        let text = texts.join("\n").replace('\n', random.choice(["\n", "\r\n", "\r"]).unwrap());
        let records = Record::read_all(&text, rules);
        assert_eq!(records.len(), games.len(), "{}", texts.join("\n"));

        let mut reader = RecordReader::new(rules);
        let mut by_line = Vec::new();
        for line in texts.join("\n").lines() {
            by_line.extend(reader.read_line(line));
        }
        by_line.extend(reader.finish());
        assert_eq!(by_line, records);

        for ((record, game), text) in records.iter().zip(&games).zip(&texts) {
            assert_eq!(record.faults().next(), None, "{text}");
            assert_eq!(record.game, *game, "{text}");
            let pgn = record.to_pgn().unwrap();
            let [again] = &Record::read_all(&pgn, rules)[..] else { panic!("{pgn}") };
            assert_eq!(contents(again), contents(record), "{text}");
            assert!(record.tags.iter().all(|tag| again.tags.contains(tag)));
        }
    }
}
