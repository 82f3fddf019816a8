//! Puzzles and drills: games that the program sets, and whose moves it judges.

use fastrand::Rng;
use morris_board::{Ending, Game, Outcome};
use morris_db::words;
use morris_db::{Explanation, Judgement, Puzzle, Query};

use super::board::Board;
use super::tasks;
use crate::failure::Result;
use crate::{points, show};

/// A draw is held once the user has kept it for so many moves.
const HOLD: usize = 10;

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
        filters: Query,
        random: Rng,
        set: usize,
        passed: usize,
    },
}

impl Practice {
    pub const fn drill(filters: Query, random: Rng) -> Practice {
        Practice::Drill { filters, random, set: 0, passed: 0 }
    }

    pub const fn puzzles(set: Vec<Puzzle>) -> Practice {
        Practice::Puzzles { set, answered: 0, solved: 0, is_helped: false }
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
        let rules = board.tables.rules();
        let help = self.help().unwrap_or_default();
        let (number, task) = match self {
            Practice::Puzzles { set, answered, is_helped, .. } if *answered < set.len() => {
                let puzzle = &set[*answered];
                *is_helped = false;
                board.set_up(Game::new(rules, puzzle.position));
                let number = *answered + 1;
                (number, format!("Puzzle {number} of {}. {}", set.len(), words::task(puzzle)))
            }
            Practice::Drill { filters, random, set, passed } => {
                *set += 1;
                let position = tasks::drill(board.tables, filters, *set, *passed, random)?;
                board.set_up(Game::new(rules, position));
                let value = board.tables.value(&board.game.position())?;
                let goal = if value.outcome() == Outcome::Draw {
                    format!("Hold the draw for {HOLD} moves")
                } else {
                    "Win it".into()
                };
                (*set, format!("Drill {set}. {}. {goal}.", words::verdict(&board.game, value)))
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
        let reasons = explanation.map(|why| {
            show::indented("", &words::explanation(&judgement, &why, points::turn).join("\n"))
        });
        match (&mut *self, reasons) {
            (Practice::Puzzles { answered, solved, is_helped, .. }, reasons) => {
                *answered += 1;
                *solved += usize::from(reasons.is_none() && !*is_helped);
                show::print(
                    reasons.map_or("Right.".into(), |reasons| format!("Wrong. {reasons}")),
                )?;
            }
            (Practice::Drill { passed, .. }, None) => {
                if !is_passed(board, &judgement)? {
                    board.reply()?;
                    // The program's move may end a held draw, by repetition or by the limit.
                    if board.ending().is_none() || !is_passed(board, &judgement)? {
                        return Ok(());
                    }
                }
                *passed += 1;
                show::print(if judgement.value.outcome() == Outcome::Win {
                    "You have won it."
                } else {
                    "You have held it."
                })?;
            }
            (_, reasons) => {
                show::print(format_args!(
                    "{}\nType undo to try again, or next.",
                    reasons.unwrap_or_default()
                ))?;
                return board.reply();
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
            Practice::Drill { passed, .. } => {
                show::print(format_args!("\nYou won or held {passed}."))
            }
        }
    }
}

/// Whether the user's last move, which kept the outcome, has won the game or held its draw for long enough.
fn is_passed(board: &Board, judgement: &Judgement) -> Result<bool> {
    let was_drawn = board.tables.outcome(&board.game.start())? == Outcome::Draw;
    let is_held = board.ending().is_some() || board.game.turns().len() + 1 >= 2 * HOLD;
    Ok(board.ending() == Some(Ending::Won(board.human))
        || (was_drawn && is_held && judgement.value.outcome() == Outcome::Draw))
}
