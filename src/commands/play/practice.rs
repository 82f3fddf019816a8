//! Puzzles and drills: games that the program sets, and whose moves it judges.

use std::ops::ControlFlow;

use morris_board::{Ending, Game, Material, Outcome};
use morris_db::{Explanation, Judgement, Puzzle, Query, Tablebase};
use morris_explorer::words;

use super::board::Board;
use crate::failure::{Failure, Result};
use crate::progress::Meter;
use crate::{points, show};

/// The least distance of each puzzle of a set.
const DISTANCES: [usize; 10] = [1, 3, 4, 5, 7, 9, 11, 14, 18, 24];
/// A drill is the longest of so many won positions, since most are over at once.
const DRILL_CHOICES: u64 = 8;

pub enum Practice {
    /// An ordinary game.
    None,
    Puzzles {
        set: Vec<Puzzle>,
        answered: usize,
        solved: usize,
        is_helped: bool,
    },
    Drill {
        table: Material,
        seeds: fastrand::Rng,
        set: usize,
        won: usize,
    },
}

impl Practice {
    pub fn drill(table: Material, seed: u64) -> Practice {
        Practice::Drill { table, seeds: fastrand::Rng::with_seed(seed), set: 0, won: 0 }
    }

    pub fn puzzles(tables: &Tablebase, seed: u64) -> Result<Practice> {
        let (_meter, mut seeds) =
            (Meter::spinner_saying("playing games out"), fastrand::Rng::with_seed(seed));
        let mut set: Vec<Puzzle> = Vec::new();
        for least in DISTANCES {
            let is_new = |new: &Puzzle| {
                set.iter().all(|old| old.position.canonical() != new.position.canonical())
            };
            set.extend(Puzzle::find(tables, seeds.u64(..), least)?.filter(is_new));
        }
        if set.is_empty() {
            return Err(Failure::bad_input(format!("no puzzle was found in {}", tables.rules()))
                .hint("try another --seed, or a larger game"));
        }
        set.sort_by_key(|puzzle| puzzle.distance);
        Ok(Practice::Puzzles { set, answered: 0, solved: 0, is_helped: false })
    }

    pub const fn help(&self) -> Option<&'static str> {
        match self {
            Practice::None => None,
            Practice::Puzzles { .. } => {
                Some("Type a move (d6, d6-d5, g7xb6), or hint, skip, save FILE, help or quit.")
            }
            Practice::Drill { .. } => Some(
                "Type a move (d6-d5, g7-g4xb6), or hint, moves, undo, next, save FILE, help or quit.",
            ),
        }
    }

    pub fn is_over(&self) -> bool {
        matches!(self, Practice::Puzzles { set, answered, .. } if *answered == set.len())
    }

    /// Sets the next task, if there is one.
    pub fn next(&mut self, board: &mut Board) -> Result {
        let (rules, help) = (board.tables.rules(), self.help().unwrap_or_default());
        let (number, task) = match self {
            Practice::Puzzles { set, answered, is_helped, .. } if *answered < set.len() => {
                let puzzle = &set[*answered];
                *is_helped = false;
                board.set_up(Game::new(rules, puzzle.position));
                (
                    *answered + 1,
                    format!("Puzzle {} of {}. {}", *answered + 1, set.len(), words::task(puzzle)),
                )
            }
            Practice::Drill { table, seeds, set, .. } => {
                board.set_up(won_position(board.tables, *table, seeds.u64(..))?);
                *set += 1;
                let value = board.tables.value(&board.game.position())?;
                (*set, format!("Drill {set}. {}.", words::verdict(&board.game, value)))
            }
            _ => return Ok(()),
        };
        if number == 1 {
            show::print(format_args!("{rules}.\n{help}"))?;
        }
        show::print(format_args!("\n{task}\n{}", board.game.position()))?;
        board.show()
    }

    pub fn play(&mut self, board: &mut Board, text: &str) -> Result {
        if !board.enter(text)? {
            return Ok(());
        } else if let Practice::None = self {
            return board.reply();
        }
        let Some(judgement) = Judgement::of_last(board.tables, &board.game)? else { return Ok(()) };
        let explanation = Explanation::of(board.tables, &board.game, &judgement)?;
        let reasons =
            explanation.map(|why| words::explanation(&judgement, &why, points::turn).join("\n"));
        match (&mut *self, reasons) {
            (Practice::Puzzles { answered, solved, is_helped, .. }, reasons) => {
                (*answered, *solved) =
                    (*answered + 1, *solved + usize::from(reasons.is_none() && !*is_helped));
                show::print(
                    reasons.map_or("Right.".into(), |reasons| format!("Wrong. {reasons}")),
                )?;
            }
            (Practice::Drill { won, .. }, None)
                if board.ending() == Some(Ending::Won(board.human)) =>
            {
                *won += 1;
                show::print("You have won it.")?;
            }
            (_, None) => return board.reply(),
            (_, Some(reasons)) => {
                board.reply()?;
                return show::print(format_args!("{reasons}\nType undo to try again, or next."));
            }
        }
        self.next(board)
    }

    pub fn hint(&mut self, board: &mut Board) -> Result {
        self.note_help();
        board.hint()
    }

    pub fn moves(&mut self, board: &mut Board) -> Result {
        self.note_help();
        board.moves()
    }

    fn note_help(&mut self) {
        if let Practice::Puzzles { is_helped, .. } = self {
            *is_helped = true;
        }
    }

    pub fn give_up(&mut self, board: &mut Board) -> Result {
        match self {
            Practice::None => return board.resign(),
            Practice::Puzzles { set, answered, .. } => {
                show::print(format_args!(
                    "The move was {}.",
                    points::turn(set[*answered].solution)
                ))?;
                *answered += 1;
            }
            Practice::Drill { .. } => {}
        }
        self.next(board)
    }

    pub fn finish(self) -> Result {
        match self {
            Practice::None => Ok(()),
            Practice::Puzzles { answered, solved, .. } => {
                show::print(format_args!("\nYou solved {solved} of {answered} without help."))
            }
            Practice::Drill { won, .. } => show::print(format_args!("\nYou won {won}.")),
        }
    }
}

fn won_position(tables: &Tablebase, table: Material, seed: u64) -> Result<Game> {
    let (rules, mut query, mut found) = (tables.rules(), Query::default(), Vec::new());
    if !rules.tables().contains(&table) {
        return Err(Failure::bad_input(format!("{rules} has no table {table}"))
            .hint(format!("each side has from 3 to {} stones, as in 4-3", rules.stones())));
    }
    (query.table, query.outcome) = (Some(table), Some(Outcome::Win));
    tables.sample(&query, DRILL_CHOICES, seed, |one| {
        found.push(one);
        ControlFlow::Continue(())
    })?;
    let longest = found.into_iter().min_by_key(|found| found.value).ok_or_else(|| {
        Failure::bad_input(format!("the side to move wins no position of {table}"))
            .hint("name your own stones first, as in 7-4")
    })?;
    Ok(Game::new(rules, longest.position))
}
