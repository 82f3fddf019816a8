use std::path::Path;

use morris_board::{Game, Move, Side};
use morris_db::{Player, Tablebase};

use super::{probe, require_distances};
use crate::failure::{Failure, Result};
use crate::input::Lines;
use crate::options::{Seed, Start};
use crate::{diagram, show};

const HELP: &str = "Type a move (d6, d6-d5, g7xb6), or hint, moves, undo, help or quit.";

/// Play against perfect play in the terminal
///
/// Needs `solve --distance` or `solve --draw-after`. The third occurrence of a position is a draw.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    start: Start,
    /// Your colour [default: the side to move]
    #[arg(long, value_parser = ["white", "black"])]
    side: Option<String>,
    #[command(flatten)]
    seed: Seed,
}

impl Args {
    pub fn run(self, folder: &Path) -> Result {
        let tables = Tablebase::open(folder)?;
        require_distances(&tables)?;
        let game = self.start.game(tables.rules())?;
        Player::answer(&tables, &game.counted_position())?;
        let human = match self.side.as_deref() {
            None => game.position().turn(),
            Some("white") => Side::White,
            Some(_) => Side::Black,
        };
        show::print(format_args!("{}. You are {human}.\n{HELP}", tables.rules()))?;
        let player = self.seed.player();
        let mut table = Table { tables, game, human, player };
        table.reply()?;
        let mut lines = Lines::stdin()?;
        while !show::is_closed()
            && let Some(line) = lines.next()?
        {
            match line.map_err(Failure::from)?.to_lowercase().as_str() {
                "quit" | "exit" | "q" => break,
                "" => {}
                "help" | "?" => show::print(HELP)?,
                "hint" => table.hint()?,
                "moves" => probe::print_moves(
                    &table.tables.answer_counted(&table.game.counted_position())?,
                )?,
                "undo" => table.undo()?,
                text => table.play(text)?,
            }
        }
        Ok(())
    }
}

struct Table {
    tables: Tablebase,
    game: Game,
    human: Side,
    player: Player,
}

impl Table {
    fn play(&mut self, text: &str) -> Result {
        let played = match (self.game.ending(), text.parse::<Move>()) {
            (Some(_), _) => Err("the game is over".to_owned()),
            (_, Err(error)) => Err(error.to_string()),
            (_, Ok(turn)) => {
                // When a capture is due, a bare point can only mean that.
                let is_due = self.game.position().pending_takes() > 0
                    && turn.from().is_none()
                    && turn.takes().count() == 0;
                let turn = turn.to().filter(|_| is_due).map_or(turn, Move::take);
                self.game.play(turn).map_err(|error| error.to_string())
            }
        };
        match played {
            Ok(()) => self.reply(),
            Err(reason) => show::print(format_args!("Cannot play that: {reason}.")),
        }
    }

    /// Moves if it is the program's turn, and shows where the game stands.
    fn reply(&mut self) -> Result {
        let position = self.game.position();
        if position.turn() != self.human
            && self.game.ending().is_none()
            && let Some(turn) = self.player.choose_from(
                &self.tables,
                &Player::answer(&self.tables, &self.game.counted_position())?,
            )?
        {
            self.game.play(turn).map_err(Failure::bad_input)?;
            show::print(format_args!("\n{} plays {}.", position.turn(), show::turn(turn)))?;
        }
        let position = self.game.position();
        show::print(format_args!("\n{}\n", diagram::board(&position, self.game.rules())))?;
        show::counter(&self.game.counted_position(), self.game.rules())
            .map_or(Ok(()), |counter| show::print(counter + "."))?;
        show::print(match self.game.ending() {
            Some(ending) => format!("{ending}. Type undo or quit."),
            None if position.pending_takes() > 0 => "You have closed a mill. Take a stone:".into(),
            None => format!("Your move, {}:", self.human),
        })
    }

    fn hint(&mut self) -> Result {
        let answer = Player::answer(&self.tables, &self.game.counted_position())?;
        let verdict = show::verdict(&answer.counted(), answer.evaluation(), self.game.rules());
        // A copy, so that asking does not change the choices that a seed makes.
        let best = self.player.clone().choose_from(&self.tables, &answer)?;
        show::print(format_args!(
            "{verdict}.{}",
            best.map(|best| format!(" Try {}.", show::turn(best))).unwrap_or_default()
        ))
    }

    /// Goes back to before the human's last move.
    fn undo(&mut self) -> Result {
        let mut earlier = self.game.clone();
        while earlier.undo().is_some() {
            if earlier.position().turn() == self.human {
                self.game = earlier;
                return self.reply();
            }
        }
        show::print("You have made no move to take back.")
    }
}
