//! The questions that the page asks. `web/api.js` has the types of their answers.

use morris_board::{Game, Outcome, Point};
use morris_db::{Error, Level, Player, Tablebase};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{POSITION_FORMS, Problem, start, tree, view, words};

/// What a question may come with.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Question {
    /// The start, if it is not the empty board.
    pub fen: Option<String>,
    /// The moves from there.
    pub moves: Option<String>,
    /// What was pasted, or a game tree to be written.
    pub text: String,
    level: Option<u8>,
    seed: u64,
    /// The least distance of a puzzle.
    least: usize,
}

/// The tables, and what only their host knows.
pub struct Page<'a> {
    /// The tables.
    pub tables: &'a Tablebase,
    /// An error in words, with what the user can do about it.
    pub describe: fn(&Error) -> String,
    /// How the user gets tables that can be played from.
    pub distances_advice: String,
    /// The [effort](Player::set_effort) of the program's moves.
    pub effort: usize,
}

impl Page<'_> {
    /// Answers a question. To the page a problem is something to show, so it is an answer too.
    ///
    /// # Errors
    /// Only if the tables [await](Error::is_awaited) bytes.
    pub fn answer(&self, topic: &str, question: &Question) -> Result<Value, Error> {
        let message = match self.try_answer(topic, question) {
            Ok(answer) => return Ok(answer),
            Err(Problem::Tables(error)) if error.is_awaited() => return Err(error),
            Err(Problem::Tables(error)) => (self.describe)(&error),
            Err(problem @ Problem::Position { .. }) => format!("{problem}; {POSITION_FORMS}"),
            Err(problem) => problem.to_string(),
        };
        Ok(json!({ "error": message }))
    }

    fn try_answer(&self, topic: &str, question: &Question) -> Result<Value, Problem> {
        let (tables, rules) = (self.tables, self.tables.rules());
        let game = || start::game(rules, question.fen.as_deref(), question.moves.as_deref());
        match topic {
            "rules" => Ok(self.rules()),
            "probe" => Ok(json!(tables.answer_counted(&game()?.counted_position())?)),
            "board" => Ok(view::board(&game()?, tables)),
            "values" => view::values(&game()?, self),
            "traps" => view::traps(&game()?, tables),
            "judge" => view::judgement(game()?, tables),
            "reply" => self.reply(&game()?, question),
            "puzzle" => self.puzzle(question),
            "read" => tree::read(&question.text, tables),
            "write" => tree::write(&question.text, rules),
            "report" => self.report(),
            _ => Err(Problem::input(format!("there is no question {topic:.40}"))),
        }
    }

    fn rules(&self) -> Value {
        let rules = self.tables.rules();
        let lines = rules.lines().iter().map(|line| line.map(|point| point.to_string()));
        json!({
            "name": rules.to_string(),
            "stones": rules.stones(),
            "limit": rules.draw_after(),
            "most_takes": rules.most_takes(),
            "points": Vec::from_iter(Point::all().map(|point| point.to_string())),
            "lines": Vec::from_iter(lines),
            "distances_advice": (!self.tables.can_play()).then_some(&self.distances_advice),
        })
    }

    /// The moving tables that are solved, by their share of wins.
    fn report(&self) -> Result<Value, Problem> {
        let mut rows = Vec::new();
        for table in self.tables.rules().tables().into_iter().filter(|table| table.is_moving()) {
            let Some(summary) = self.tables.summary(table)? else { continue };
            let classes = summary.classes();
            rows.push(json!({
                "mover": table.mover,
                "opponent": table.opponent,
                "wins": classes.wins,
                "won_percent": 100.0 * classes.wins as f64 / classes.total() as f64,
                "longest_win": summary.longest(Outcome::Win).map(|plies| plies.0),
                "longest_win_fen": summary.longest_win().map(|position| position.to_string()),
            }));
        }
        Ok(json!({ "tables": rows }))
    }

    fn require_play(&self) -> Result<(), Problem> {
        let lack = || {
            format!(
                "the program needs distances, and these tables have none; {}",
                self.distances_advice
            )
        };
        self.tables.can_play().then_some(()).ok_or_else(|| Problem::Input(lack()))
    }

    /// The program's move at the end of a game.
    fn reply(&self, game: &Game, question: &Question) -> Result<Value, Problem> {
        self.require_play()?;
        let mut player = Player::new(question.seed);
        player.set_level(question.level.and_then(Level::new).unwrap_or_default());
        player.set_effort(self.effort);
        Ok(json!({ "move": player.play(self.tables, game)?.map(|turn| turn.to_string()) }))
    }

    fn puzzle(&self, question: &Question) -> Result<Value, Problem> {
        self.require_play()?;
        let puzzle = self.tables.puzzle(question.seed, question.least.min(usize::from(u8::MAX)))?;
        let puzzle = puzzle.ok_or_else(|| Problem::input("no puzzle was found this time"))?;
        Ok(
            json!({ "fen": puzzle.position.to_string(), "task": words::task(&puzzle), "distance": puzzle.distance }),
        )
    }
}
