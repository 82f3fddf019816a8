//! The questions that the page asks. `web/api.js` has the types of their answers.

use std::num::NonZeroUsize;

use morris_board::{Dialect, Game, Move, Outcome, Plies, Point, Position};
use morris_db::{Answer, Error, Level, Player, Puzzle, Tablebase, format, words};
use serde::{Deserialize, Serialize};

use crate::{POSITION_FORMS, Problem, outline, paste, primer, start, view};

/// Over a network, the program looks for traps after so many of its moves, and a puzzle is chosen
/// from as many.
const REMOTE_BREADTH: NonZeroUsize = NonZeroUsize::new(2).unwrap();

/// What a question may come with.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Question {
    /// The start, if it is not the empty board.
    pub fen: Option<String>,
    /// The moves from there.
    pub moves: Option<String>,
    /// What was pasted, or the record in hand.
    pub text: String,
    /// The players of a new record.
    white: Option<String>,
    black: Option<String>,
    level: Option<u8>,
    seed: u64,
    /// The least distance of a puzzle.
    least: usize,
    /// Whether a game is read although it names other rules, if it can be.
    any_variant: bool,
}

/// The answer to any question. It serialises as its fields alone.
#[derive(Serialize)]
#[serde(untagged)]
#[allow(missing_docs, reason = "only the page reads them")]
pub enum Reply {
    Problem {
        error: String,
    },
    Rules {
        name: String,
        /// What games are stored under: a header's bytes for the rules, which no release changes.
        key: String,
        stones: u8,
        limit: Option<u8>,
        most_takes: u8,
        points: Vec<Point>,
        lines: Vec<[Point; 2]>,
        /// The rules in a few sentences.
        summary: Vec<String>,
        is_pack: bool,
        /// How to get distances, if there are none.
        distances_advice: Option<String>,
    },
    Probe(Answer),
    Board(view::Board),
    Values(view::Values),
    Judged(view::Judged),
    Played {
        r#move: Option<Move>,
    },
    Line {
        moves: Vec<Move>,
    },
    Puzzle {
        fen: Position,
        task: String,
        distance: usize,
    },
    Read(paste::Read),
    Extended(outline::Extended),
    Migrated(outline::Outline),
    Report {
        tables: Vec<Table>,
    },
}

/// A moving table's share of wins.
#[derive(Serialize)]
pub struct Table {
    mover: u8,
    opponent: u8,
    wins: u64,
    won_percent: f64,
    longest_win: Option<Plies>,
    longest_win_fen: Option<Position>,
}

/// The tables, and what only their host knows.
pub struct Page<'a> {
    /// The tables.
    pub tables: &'a Tablebase,
    /// How the user's texts are written.
    pub dialect: Dialect,
    /// An error in words, with what the user can do about it.
    pub describe: fn(&Error) -> String,
    /// How the user gets tables that can be played from.
    pub distances_advice: String,
    /// Whether a lookup may be a request over a network, so that few must do.
    pub is_remote: bool,
}

impl Page<'_> {
    /// Answers a question. To the page a problem is something to show, so it is an answer too.
    ///
    /// # Errors
    /// Only if the tables [await](Error::is_awaited) bytes.
    pub fn answer(&self, topic: &str, question: &Question) -> Result<Reply, Error> {
        let problem = match self.try_answer(topic, question) {
            Ok(answer) => return Ok(answer),
            Err(Problem::Tables(error)) if error.is_awaited() => return Err(error),
            Err(problem) => problem,
        };
        let error = match &problem {
            Problem::Tables(error) => (self.describe)(error),
            Problem::Position { .. } => format!("{problem}; {POSITION_FORMS}"),
            _ => problem.to_string(),
        };
        Ok(Reply::Problem { error })
    }

    fn try_answer(&self, topic: &str, question: &Question) -> Result<Reply, Problem> {
        let Page { tables, mut dialect, .. } = *self;
        let Question { fen, moves, text, .. } = question;
        dialect.any_variant = question.any_variant;
        let fen = fen.as_deref();
        let moves = moves.as_deref().unwrap_or_default();
        let game = || start::game(dialect, fen, Some(moves));
        Ok(match topic {
            "rules" => self.rules(),
            "probe" => Reply::Probe(Answer::in_game(tables, &game()?)?),
            "board" => Reply::Board(view::board(&game()?)),
            "values" | "traps" => {
                Reply::Values(view::values(&game()?, tables, topic == "traps", self.describe)?)
            }
            "judge" => Reply::Judged(view::judgement(&game()?, tables)?),
            "line" => Reply::Line { moves: tables.best_line(&game()?)? },
            "reply" => self.reply(&game()?, question)?,
            "puzzle" => self.puzzle(fen.map(|_| game()).transpose()?, question)?,
            "read" => Reply::Read(paste::read(text, dialect)?),
            "extend" => {
                let names = [&question.white, &question.black].map(Option::as_deref);
                Reply::Extended(outline::extend(text, &game()?, names)?)
            }
            "migrate" => Reply::Migrated(outline::migrate(dialect, text)?),
            "report" => self.report()?,
            _ => return Err(Problem::input(format!("there is no question {topic:.40}"))),
        })
    }

    fn rules(&self) -> Reply {
        let rules = self.tables.rules();
        let can_play = Player::can_play(self.tables);
        Reply::Rules {
            name: rules.to_string(),
            key: format::rules_bytes(rules).map(|byte| format!("{byte:02x}")).concat(),
            stones: rules.stones(),
            limit: rules.draw_after(),
            most_takes: rules.most_takes(),
            points: rules.points().iter().collect(),
            lines: rules.lines().collect(),
            is_pack: self.tables.folder().is_pack(),
            summary: primer::sentences(rules),
            distances_advice: (!can_play).then(|| self.distances_advice.clone()),
        }
    }

    /// The moving tables that are solved.
    fn report(&self) -> Result<Reply, Problem> {
        let mut tables = Vec::new();
        for table in self.tables.rules().tables().into_iter().filter(|table| table.is_moving()) {
            let Some(summary) = self.tables.folder().summary(table)? else { continue };
            let classes = summary.classes();
            tables.push(Table {
                mover: table.mover,
                opponent: table.opponent,
                wins: classes.wins,
                won_percent: 100.0 * classes.wins as f64 / classes.total() as f64,
                longest_win: summary.longest(Outcome::Win),
                longest_win_fen: summary.longest_win(),
            });
        }
        Ok(Reply::Report { tables })
    }

    fn require_play(&self) -> Result<(), Problem> {
        if Player::can_play(self.tables) {
            return Ok(());
        }
        let advice = &self.distances_advice;
        Err(Problem::Input(format!(
            "the program needs distances, and these tables have none; {advice}"
        )))
    }

    /// The program's move at the end of a game.
    fn reply(&self, game: &Game, question: &Question) -> Result<Reply, Problem> {
        self.require_play()?;
        let mut player = Player::new(question.seed);
        player.set_level(question.level.and_then(Level::new).unwrap_or_default());
        if self.is_remote {
            player.set_effort(0);
            player.set_breadth(REMOTE_BREADTH);
        }
        Ok(Reply::Played { r#move: player.play(self.tables, game)? })
    }

    /// The puzzle of a position, or else a new one.
    fn puzzle(&self, given: Option<Game>, question: &Question) -> Result<Reply, Problem> {
        self.require_play()?;
        let least = question.least.min(usize::from(u8::MAX));
        let choice = if self.is_remote { REMOTE_BREADTH.get() } else { usize::MAX };
        let puzzle = match given {
            Some(game) => {
                Puzzle::at(self.tables, game.position())?.ok_or("this position is no puzzle")
            }
            None => Puzzle::find_among(self.tables, question.seed, least, choice)?
                .ok_or("no puzzle was found this time"),
        };
        let puzzle = puzzle.map_err(Problem::input)?;
        Ok(Reply::Puzzle {
            fen: puzzle.position,
            task: words::task(&puzzle),
            distance: puzzle.distance,
        })
    }
}
