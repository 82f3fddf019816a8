use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use morris_board::{Move, Record, RecordFault, RecordReader, Side};
use morris_db::{Judgement, Tablebase};
use serde_json::json;

use crate::failure::{Failure, Failures, Result};
use crate::input::{self, Lines, MAX_LINE};
use crate::show;

/// PGN's glyphs for `?` and `??`.
const MISTAKE: u8 = 2;
const BLUNDER: u8 = 4;

/// Judge every move of the games in a file
///
/// Reads PGN, PlayOK numbers, GoldToken text and bare move lists, in UTF-8, UTF-16 or Latin-1. A
/// game with a fault is judged up to there, and the other games in full.
#[derive(clap::Args)]
pub struct Args {
    /// The games; - for stdin
    file: PathBuf,
    /// Print a line of JSON for each game
    #[arg(long)]
    json: bool,
    /// Also write the games as PGN, with a value after each move
    #[arg(long, value_name = "OUT")]
    pgn: Option<PathBuf>,
}

impl Args {
    pub fn run(self, folder: &Path) -> Result {
        let name = self.file.display().to_string();
        let mut lines = match name.as_str() {
            "-" => Lines::stdin()?,
            _ => Lines::new(&name, File::open(&self.file).map_err(input::unreadable(&name))?)?,
        };
        let tables = Tablebase::open(folder)?;
        let mut pgn = self.pgn.as_deref().map(|path| self.create(path)).transpose()?;
        let (mut reader, mut failures, mut games) =
            (RecordReader::new(tables.rules()), Failures::default(), 0);
        let mut judge = |record: Record| {
            games += 1;
            let analysis = Analysis::new(&tables, games, record);
            if self.json { show::print(analysis.json()) } else { analysis.print() }?;
            if let Some(failure) = &analysis.failure {
                failures.add(failure);
                show::note(format_args!("error: {}", failure.line()));
            }
            let Some((path, file)) = &mut pgn else { return Ok(()) };
            writeln!(file, "{}", analysis.annotated())
                .and_then(|()| file.flush())
                .map_err(Failure::writing(path))
        };
        while let Some(line) = lines.next()? {
            match line {
                Ok(line) => reader.read_line(&line).into_iter().try_for_each(&mut judge)?,
                Err(_) => reader.skip_line(RecordFault::LongLine(MAX_LINE)),
            }
        }
        reader.finish().into_iter().try_for_each(&mut judge)?;
        if games == 0 {
            let failure = Failure::bad_input(format!("there is no game in {name}"));
            return Err(failure.hint("give PGN, or moves such as `1. d6 f4 2. b4`"));
        }
        failures.finish(games, "games could not be judged to the end")
    }

    fn create<'a>(&self, path: &'a Path) -> Result<(&'a Path, BufWriter<File>)> {
        if path
            .canonicalize()
            .is_ok_and(|out| self.file.canonicalize().is_ok_and(|file| file == out))
        {
            let failure =
                Failure::bad_input(format!("--pgn would overwrite {}", self.file.display()));
            return Err(failure.hint("name another file"));
        }
        Ok((path, BufWriter::new(File::create(path).map_err(Failure::writing(path))?)))
    }
}

/// One game, judged as far as it can be.
struct Analysis {
    number: usize,
    record: Record,
    judgements: Vec<Judgement>,
    failure: Option<Failure>,
}

impl Analysis {
    fn new(tables: &Tablebase, number: usize, record: Record) -> Analysis {
        let (mut judgements, mut failure) =
            (Vec::new(), record.error.as_ref().map(Failure::bad_input));
        for judgement in tables.judge(&record.game) {
            match judgement {
                Ok(judgement) => judgements.push(judgement),
                Err(error) => {
                    failure = Some(error.into());
                    break;
                }
            }
        }
        let failure = failure.map(|failure| Failure {
            message: format!("game {number}: {}", failure.message),
            ..failure
        });
        Analysis { number, record, judgements, failure }
    }

    fn json(&self) -> serde_json::Value {
        let tags = self.record.tags.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let mut game = json!({
            "game": self.number,
            "tags": serde_json::Value::from_iter(tags),
            "fen": self.record.game.start().to_string(),
            "moves": self.judgements,
        });
        if let Some(failure) = &self.failure {
            game["error"] = failure.line().into();
        }
        game
    }

    fn print(&self) -> Result {
        let players = self.record.tag("White").zip(self.record.tag("Black"));
        let players = players
            .map(|(white, black)| format!(": {} - {}", show::tame(white), show::tame(black)));
        show::print(format_args!("Game {}{}", self.number, players.unwrap_or_default()))?;
        for (index, judgement) in self.judgements.iter().enumerate() {
            let remark =
                remark(judgement).map(|remark| format!("{} {remark}", judgement.position.turn()));
            let line = format!(
                "{:>7} {:<12} {:<18} {}",
                self.number_of(index),
                judgement.turn,
                judgement.value,
                remark.unwrap_or_default()
            );
            show::print(line.trim_end())?;
        }
        let last_mistake =
            self.judgements.iter().rposition(|judgement| judgement.mistake().is_some());
        let decisive = last_mistake.filter(|&index| is_losing(&self.judgements[index]));
        match (decisive, last_mistake) {
            (Some(index), _) => {
                let Judgement { position, turn, .. } = self.judgements[index];
                show::print(format_args!(
                    "The losing move was {}'s {} {turn}.\n",
                    position.turn(),
                    self.number_of(index)
                ))
            }
            (None, Some(_)) => show::print("After its mistakes, the game stands drawn.\n"),
            (None, None) => show::print("No move that was judged changed the outcome.\n"),
        }
    }

    /// `2.` for White's second move, and `2...` for Black's.
    fn number_of(&self, index: usize) -> String {
        let dots = if self.judgements[index].position.turn() == Side::White { "." } else { "..." };
        format!("{}{dots}", self.record.game.move_number(index))
    }

    fn annotated(&self) -> Record {
        let mut record = self.record.clone();
        let mut comment = |turns: usize, text: String| {
            let own = record.comments.entry(turns).or_default();
            *own = if own.is_empty() { text } else { format!("{own} | {text}") };
        };
        for (turns, judgement) in (1..).zip(&self.judgements) {
            let remark = remark(judgement).map(|remark| format!("; {remark}"));
            comment(turns, format!("{}{}", judgement.value, remark.unwrap_or_default()));
            if judgement.mistake().is_some() {
                record.glyphs.insert(turns, if is_losing(judgement) { BLUNDER } else { MISTAKE });
            }
        }
        if let Some(failure) = &self.failure {
            comment(self.judgements.len(), format!("not judged from here: {}", failure.message));
        }
        record
    }
}

fn is_losing(judgement: &Judgement) -> bool {
    judgement.value.outcome() == morris_board::Outcome::Loss
}

/// What a move threw away and what was best, unless it was among the best.
fn remark(judgement: &Judgement) -> Option<String> {
    let thrown = match judgement.mistake() {
        Some(mistake) => format!("{}; best was", show::mistake(mistake)),
        None if judgement.value == judgement.best_value => return None,
        None => "had".into(),
    };
    let best: Vec<String> = judgement.best_moves.iter().take(3).map(Move::to_string).collect();
    let more = if judgement.best_moves.len() > best.len() { ", ..." } else { "" };
    Some(format!("{thrown} {}{more} ({})", best.join(", "), judgement.best_value))
}
