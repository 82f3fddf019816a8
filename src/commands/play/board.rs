//! One game between the user and the program.

use std::path::{Path, PathBuf};

use morris_board::{Ending, Game, Move, Record, Side};
use morris_db::words;
use morris_db::{Answer, Level, Player, Tablebase};

use crate::commands::probe;
use crate::failure::{Failure, Result};
use crate::{diagram, output, points, show};

pub struct Board<'a> {
    pub tables: &'a Tablebase,
    pub game: Game,
    pub human: Side,
    player: Player,
    level: Level,
    has_resigned: bool,
    /// The files that this game has been saved in, and so may be again.
    saved: Vec<PathBuf>,
}

impl<'a> Board<'a> {
    pub fn new(tables: &'a Tablebase, game: Game, player: Player, level: Level) -> Board<'a> {
        let human = game.position().turn();
        Board { tables, game, human, player, level, has_resigned: false, saved: Vec::new() }
    }

    /// Starts another game, with the user to move.
    pub fn set_up(&mut self, game: Game) {
        self.human = game.position().turn();
        self.game = game;
        self.has_resigned = false;
        self.saved.clear();
    }

    /// Plays what the user has typed, and says why if it cannot. True once the turn is whole.
    pub fn enter(&mut self, text: &str) -> Result<bool> {
        let played = match Move::parse(text, points::numbers(self.game.rules())) {
            _ if self.ending().is_some() => Err("the game is over".to_owned()),
            Err(error) => Err(error.to_string()),
            Ok(turn) => {
                // When a capture is due, a bare point can only mean that.
                let is_due = self.game.position().pending_takes() > 0
                    && turn.from().is_none()
                    && turn.takes().count() == 0;
                let turn = turn.to().filter(|_| is_due).map_or(turn, Move::take);
                self.game.play(turn).map_err(|error| error.to_string())
            }
        };
        match played {
            Ok(()) if self.game.position().turn() != self.human => return Ok(true),
            Ok(()) => self.show()?,
            Err(reason) => show::print(format_args!("Cannot play that: {reason}."))?,
        }
        Ok(false)
    }

    /// Moves if it is the program's turn, and shows where the game stands.
    pub fn reply(&mut self) -> Result {
        let side = self.game.position().turn();
        if side != self.human
            && let Some(turn) = self.player.play(self.tables, &self.game)?
        {
            self.game.play(turn).map_err(Failure::bad_input)?;
            show::print(format_args!("\n{side} plays {}.", points::turn(turn)))?;
        }
        self.show()
    }

    pub fn show(&self) -> Result {
        let position = self.game.position();
        let rules = self.game.rules();
        show::print(format_args!("\n{}\n", diagram::board(&position, rules)))?;
        if let Some(counter) = diagram::counter(&position, rules) {
            show::print(counter + ".")?;
        }
        show::print(match self.ending() {
            Some(ending) => format!("{ending}. Type undo or quit."),
            None if position.pending_takes() > 0 => "You have closed a mill. Take a stone:".into(),
            None => format!("Your move, {}:", self.human),
        })
    }

    pub fn ending(&self) -> Option<Ending> {
        self.game.ending().or(self.has_resigned.then_some(Ending::Won(self.human.other())))
    }

    pub fn hint(&self) -> Result {
        let answer = Answer::in_game(self.tables, &self.game)?;
        let verdict = words::answer(&self.game, &answer);
        // A copy, so that asking does not change the choices that a seed makes.
        let mut adviser = self.player.clone();
        adviser.set_level(Level::BEST);
        let best = adviser.play(self.tables, &self.game)?;
        let advice = best.map(|best| format!(" Try {}.", points::turn(best)));
        show::print(format_args!("{verdict}.{}", advice.unwrap_or_default()))
    }

    pub fn moves(&self) -> Result {
        probe::print_moves(self.tables, &self.game, Answer::in_game(self.tables, &self.game)?)
    }

    /// Goes back to before the user's last move, or takes back a resignation.
    pub fn undo(&mut self) -> Result {
        if std::mem::take(&mut self.has_resigned) {
            return self.show();
        }
        let mut earlier = self.game.clone();
        while earlier.undo().is_some() {
            if earlier.position().turn() == self.human {
                self.game = earlier;
                return self.show();
            }
        }
        show::print("You have made no move to take back.")
    }

    pub fn resign(&mut self) -> Result {
        if self.ending().is_some() {
            return show::print("The game is already over.");
        }
        self.has_resigned = true;
        show::print(format_args!(
            "You resign: {} wins. Type undo, save FILE or quit.",
            self.human.other()
        ))
    }

    /// A failure to save must not end the game, so it is only reported.
    pub fn save(&mut self, name: &str) -> Result {
        let path = Path::new(name);
        if name.is_empty() {
            return show::print("Name a file, as in: save game.pgn");
        } else if path.exists() && !self.saved.iter().any(|saved| saved == path) {
            return show::print(format_args!(
                "{} is already there. Name another file.",
                show::tame(name)
            ));
        }
        match output::write(path, self.record().to_string().as_bytes()) {
            Ok(()) => self.saved.push(path.to_owned()),
            Err(failure) => return show::print(format_args!("Not saved: {}.", failure.line())),
        }
        show::print(format_args!("Saved in {}.", show::tame(name)))
    }

    fn record(&self) -> Record {
        let mut record = Record::new(self.game.clone());
        record.result = self.ending().map_or("*", Ending::result);
        let name = |side| {
            if side == self.human {
                "Human".into()
            } else {
                format!("morris, level {}", self.level)
            }
        };
        record.tags = Vec::from(Side::BOTH.map(|side| (side.to_string(), name(side))));
        if self.has_resigned {
            record.tags.push(("Termination".into(), "resignation".into()));
        }
        record
    }
}
