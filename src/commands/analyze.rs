use std::fs::File;
use std::path::{Path, PathBuf};

use morris_board::{Ending, Note, Record, RecordError, RecordFault, RecordReader, Rules, Side};
use morris_db::{Accuracy, Explanation, Judgement, Tablebase};
use morris_explorer::words;
use same_file::Handle;
use serde_json::json;

use crate::failure::{Failure, Failures, Result};
use crate::input::{self, Lines, MAX_LINE};
use crate::output::{self, OutputFile};
use crate::{annotate, show};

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
    /// Judge a game of an unknown variant regardless, by the tables' rules
    #[arg(long)]
    any_variant: bool,
}

impl Args {
    pub fn run(self, folder: &Path) -> Result {
        let (name, mut lines) = self.open()?;
        let tables = Tablebase::open(folder)?;
        let mut pgn = self.pgn.as_deref().map(OutputFile::create).transpose()?;
        let mut reader = RecordReader::new(tables.rules()).with_any_variant(self.any_variant);
        let (mut failures, mut games) = (Failures::default(), 0);
        let mut judge = |record: Record| {
            games += 1;
            let analysis = Analysis::new(&tables, record);
            if self.json { show::print(analysis.json(games)) } else { analysis.print(games) }?;
            let faults = analysis.failures();
            faults
                .iter()
                .max_by_key(|failure| failure.cause)
                .into_iter()
                .for_each(|worst| failures.add(worst));
            for failure in faults {
                show::note(format_args!("error: game {games}: {}", show::tame(&failure.line())));
            }
            pgn.as_mut()
                .map_or(Ok(()), |file| file.write(format!("{}\n", analysis.annotated()).as_bytes()))
        };
        while let Some(line) = lines.next()? {
            match line {
                Ok(line) => reader.read_line(&line).into_iter().try_for_each(&mut judge)?,
                Err(_) => reader.skip_line(RecordFault::LongLine(MAX_LINE)),
            }
            if show::is_closed() && self.pgn.is_none() {
                return failures.finish(games, "games could not be judged to the end");
            }
        }
        reader.finish().into_iter().try_for_each(&mut judge)?;
        if games == 0 {
            let failure = Failure::bad_input(format!("there is no game in {name}"));
            return Err(failure.hint("give PGN, or moves such as `1. d6 f4 2. b4`"));
        }
        pgn.map_or(Ok(()), OutputFile::finish)?;
        failures.finish(games, "games could not be judged to the end")
    }

    /// The name and the lines of the input, unless an output would go into it.
    fn open(&self) -> Result<(String, Lines<'static>)> {
        let is_stdin = self.file.as_os_str() == "-";
        let name = if is_stdin { "standard input".into() } else { self.file.display().to_string() };
        let file = (!is_stdin)
            .then(|| File::open(&self.file))
            .transpose()
            .map_err(input::unreadable(&name))?;
        if let Ok(handle) =
            file.as_ref().map_or_else(Handle::stdin, |file| Handle::from_file(file.try_clone()?))
        {
            input::refuse_own_output(&handle, &name)?;
            if self.pgn.as_ref().is_some_and(|out| output::is_file(&handle, out)) {
                let failure = Failure::bad_input(format!(
                    "--pgn would overwrite {name}, which is being read"
                ));
                return Err(failure.hint("name another file"));
            }
        }
        let lines = file.map_or_else(Lines::stdin, |file| Lines::new(&name, file))?;
        Ok((name, lines))
    }
}

fn unreadable(error: &RecordError, rules: Rules) -> Failure {
    match &error.fault {
        RecordFault::UnknownVariant(_) => {
            Failure::bad_input(error).hint(format!("--any-variant judges it as {rules}"))
        }
        fault if fault.is_about_rules() => {
            Failure::bad_input(format!("{error}: the tables are for {rules}"))
                .hint("name tables of the game's own rules with --db")
        }
        _ => Failure::bad_input(error),
    }
}

/// A game or a variation, judged as far as it can be.
struct Analysis {
    record: Record,
    judgements: Vec<Judgement>,
    /// For each of those, why it was a mistake, if it was and the tables that tell are there.
    explanations: Vec<Option<Explanation>>,
    /// Why the tables could not judge the next move.
    failure: Option<Failure>,
    /// Each variation, with the number of turns before it.
    variations: Vec<(usize, Analysis)>,
}

impl Analysis {
    fn new(tables: &Tablebase, record: Record) -> Analysis {
        let mut failure = None;
        let explained = tables.judge(&record.game).map(|judged| {
            let judged = judged?;
            match tables.explain(&judged) {
                Err(morris_db::Error::Missing { .. }) => Ok((judged, None)),
                explanation => Ok((judged, explanation?)),
            }
        });
        let (judgements, explanations) = explained
            .map_while(|judged| {
                judged.map_err(|error: morris_db::Error| failure = Some(error.into())).ok()
            })
            .unzip();
        let notes = (0..=record.game.turns_begun().len())
            .flat_map(|at| record.notes(at).into_iter().map(move |note| (at, note)));
        let variations = notes.filter_map(|(at, note)| match note {
            Note::Variation(variation) => Some((at, Analysis::new(tables, *variation))),
            _ => None,
        });
        Analysis { variations: variations.collect(), record, judgements, explanations, failure }
    }

    /// What went wrong in this line, and then in its variations.
    fn failures(&self) -> Vec<Failure> {
        let fault =
            self.record.error.as_ref().map(|error| unreadable(error, self.record.game.rules()));
        let others = self.variations.iter().flat_map(|(_, variation)| variation.failures());
        let others = others.map(|failure| Failure {
            message: format!("in a variation, {}", failure.message),
            ..failure
        });
        self.failure.clone().into_iter().chain(fault).chain(others).collect()
    }

    fn variations_after(&self, turns: usize) -> impl Iterator<Item = &Analysis> {
        let start = self.variations.partition_point(|(at, _)| *at < turns);
        self.variations[start..]
            .iter()
            .take_while(move |(at, _)| *at == turns)
            .map(|(_, variation)| variation)
    }

    fn json(&self, number: usize) -> serde_json::Value {
        let tags = self.record.tags.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let mut game = json!({ "game": number, "tags": serde_json::Value::from_iter(tags) });
        self.add_line(&mut game);
        let [white, black] =
            [Side::White, Side::Black].map(|side| Accuracy::of(side, &self.judgements));
        game["accuracy"] = json!({ "white": white, "black": black });
        if let Some(failure) = self.failures().first() {
            game["error"] = format!("game {number}: {}", failure.line()).into();
        }
        game
    }

    fn add_line(&self, object: &mut serde_json::Value) {
        object["fen"] = self.record.game.counted_after(0).to_string().into();
        object["moves"] = json!(self.judgements);
        for (at, explanation) in self.explanations.iter().enumerate() {
            object["moves"][at]["explanation"] = json!(explanation);
        }
        for (turns, variation) in &self.variations {
            let mut line = json!({});
            variation.add_line(&mut line);
            let owner = match turns.checked_sub(1).filter(|&at| at < self.judgements.len()) {
                Some(at) => &mut object["moves"][at],
                None => &mut *object,
            };
            match &mut owner["variations"] {
                serde_json::Value::Array(lines) => lines.push(line),
                none => *none = json!([line]),
            }
        }
    }

    fn print(&self, number: usize) -> Result {
        let players = self.record.tag("White").zip(self.record.tag("Black"));
        let players = players
            .map(|(white, black)| format!(": {} - {}", show::tame(white), show::tame(black)));
        show::print(format_args!("Game {number}{}", players.unwrap_or_default()))?;
        self.print_moves(0)?;
        if let Some(ending @ Ending::OutOfPlies(_)) = self.record.game.ending() {
            show::print(format_args!("{ending}."))?;
        }
        for side in [Side::White, Side::Black] {
            show::print(words::accuracy(side, Accuracy::of(side, &self.judgements)))?;
        }
        let last_mistake =
            self.judgements.iter().rposition(|judgement| judgement.mistake().is_some());
        let decisive = last_mistake.filter(|&index| annotate::is_losing(&self.judgements[index]));
        match (decisive, last_mistake) {
            // A mistake that decided the part before a fault may not have decided the game.
            _ if self.record.error.is_some() || self.failure.is_some() => {
                show::print("The game was not judged to its end.\n")
            }
            (Some(index), _) => {
                let Judgement { position, turn, .. } = self.judgements[index];
                let (side, number, turn) =
                    (position.turn(), self.number_of(index), show::turn(turn));
                show::print(format_args!("The losing move was {side}'s {number} {turn}.\n"))
            }
            (None, Some(_)) => show::print("After its mistakes, the game stands drawn.\n"),
            (None, None) => show::print("No move that was judged changed the outcome.\n"),
        }
    }

    fn print_moves(&self, depth: usize) -> Result {
        let margin = "    |".repeat(depth);
        for index in 0..=self.judgements.len() {
            for variation in self.variations_after(index) {
                show::print(format_args!("{margin}    + Variation"))?;
                variation.print_moves(depth + 1)?;
            }
            let Some(judgement) = self.judgements.get(index) else { break };
            let remark = annotate::remark(judgement, show::turn)
                .map(|remark| format!("{} {remark}", judgement.position.turn()));
            let (number, turn) = (self.number_of(index), show::turn(judgement.turn));
            let line = format!(
                "{margin}{number:>7} {turn:<12} {:<18} {}",
                judgement.evaluation(),
                remark.unwrap_or_default()
            );
            show::print(line.trim_end())?;
            let reasons =
                self.explanations[index].iter().flat_map(|why| words::reasons(why, show::turn));
            reasons
                .into_iter()
                .try_for_each(|reason| show::print(format_args!("{margin}{:10}{reason}", "")))?;
        }
        Ok(())
    }

    /// `2.` for White's second move, and `2...` for Black's.
    fn number_of(&self, index: usize) -> String {
        let dots = if self.judgements[index].position.turn() == Side::White { "." } else { "..." };
        format!("{}{dots}", self.record.move_number(index))
    }

    fn annotated(&self) -> Record {
        let mut record = self.record.clone();
        for group in self.variations.chunk_by(|a, b| a.0 == b.0) {
            let mut notes = record.notes(group[0].0);
            let places = notes.iter_mut().filter(|note| matches!(note, Note::Variation(_)));
            for (note, (_, variation)) in places.zip(group) {
                *note = Note::Variation(Box::new(variation.annotated()));
            }
            record.set_notes(group[0].0, notes);
        }
        // Without its line, which is another one in the file that is written.
        let fault = self.record.error.as_ref().map(|error| error.fault.to_string());
        let failure = self.failure.as_ref().map(|failure| failure.message.clone()).or(fault);
        annotate::line(&mut record, &self.judgements, failure.as_deref());
        record
    }
}
