mod board;
mod practice;
mod tasks;

use std::path::Path;

use morris_board::{Material, Side};
use morris_db::{Level, Player, Tablebase};

use self::board::Board;
use self::practice::Practice;
use super::open_for_play;
use crate::failure::{Failure, Result};
use crate::filters::Filters;
use crate::input::Lines;
use crate::options::{Seed, Start};
use crate::show;

const HELP: &str =
    "Type a move (d6, d6-d5, g7xb6), or hint, moves, undo, resign, save FILE, help or quit.";

/// Play against the program in the terminal, or practise
///
/// Needs `solve --distance`, `solve --draw-after` or `pack --play`. The third occurrence of a
/// position is a draw.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    start: Start,
    /// Your colour [default: the side to move]
    #[arg(long, value_parser = ["white", "black"], ignore_case = true)]
    side: Option<String>,
    /// From 1, a beginner, to 10, which never errs
    #[arg(long, value_name = "N", default_value_t)]
    level: Level,
    /// Find the one move that wins or saves, in ten positions of rising depth
    #[arg(long, conflicts_with_all = ["position", "moves", "side", "level", "drill"])]
    puzzle: bool,
    /// Convert wins and hold draws, of any moving table or as in 7-4 with your seven stones against four
    #[arg(long, value_name = "M-O", conflicts_with_all = ["position", "moves", "side"])]
    drill: Option<Option<Material>>,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    filters: Filters,
}

impl Args {
    pub fn run(mut self, folder: &Path) -> Result {
        let tables = open_for_play(folder)?;
        let seed = self.seed.get();
        let mut practice = self.practice(&tables, seed)?;
        let mut player = Player::new(seed);
        player.set_level(self.level);
        let mut board = Board::new(&tables, self.start.game(tables.rules())?, player, self.level);
        if let Practice::None = practice {
            // A table that is missing shows before the game starts.
            Player::new(seed).play(&tables, &board.game)?;
            if let Some(side) = self.side {
                board.human =
                    if side.eq_ignore_ascii_case("white") { Side::White } else { Side::Black };
            }
            show::print(format_args!(
                "{}. You are {}.
{HELP}",
                tables.rules(),
                board.human
            ))?;
            board.reply()?;
        } else {
            practice.next(&mut board)?;
        }
        converse(board, practice)
    }

    /// The puzzles or the drills that are asked for, if any.
    fn practice(&mut self, tables: &Tablebase, seed: u64) -> Result<Practice> {
        self.filters.table.extend(self.drill.flatten());
        let has_filters = self.filters != Filters::default();
        let mut random = fastrand::Rng::with_seed(seed);
        let mut query = self.filters.query(tables.rules())?;
        // Most placing positions occur in no game, so they are set only on request.
        if query.moving.is_none() && query.tables.is_empty() {
            query.moving = Some(true);
        }
        if self.drill.is_some() {
            Ok(Practice::drill(query, random))
        } else if self.puzzle {
            let filters = has_filters.then_some(&query);
            Ok(Practice::puzzles(tasks::puzzles(tables, filters, &mut random)?))
        } else if has_filters {
            Err(Failure::bad_input("filters choose positions to practise")
                .hint("add --puzzle or --drill"))
        } else {
            Ok(Practice::None)
        }
    }
}

/// Carries out each line that the user types.
fn converse(mut board: Board, mut practice: Practice) -> Result {
    let mut lines = Lines::stdin()?;
    while !show::is_closed()
        && !practice.is_over()
        && let Some(line) = lines.next()?
    {
        let line = line.map_err(Failure::from)?;
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((&line, ""));
        match word.to_lowercase().as_str() {
            "quit" | "exit" | "q" => break,
            "" => {}
            "help" | "?" => show::print(practice.help().unwrap_or(HELP))?,
            "hint" => practice.hint(&mut board)?,
            "moves" => practice.moves(&mut board)?,
            "undo" => board.undo()?,
            "save" => board.save(rest.trim().trim_matches(['"', '\'']))?,
            "next" | "skip" if practice.help().is_some() => practice.give_up(&mut board)?,
            "resign" => practice.give_up(&mut board)?,
            _ => practice.play(&mut board, &line)?,
        }
    }
    practice.finish()
}
