//! Where a question starts: a position in any notation, an address of the explorer, or an engine's
//! command, and the moves after it.

use morris_board::{Dialect, Game, Position};

use crate::Problem;

/// The game that starts at a position, or else at the empty board, after a list of moves.
///
/// # Errors
/// If either cannot be read, or a move is illegal.
pub fn game(
    dialect: Dialect,
    position: Option<&str>,
    moves: Option<&str>,
) -> Result<Game, Problem> {
    let mut game = match position {
        Some(text) => pasted(text, dialect)?,
        None => empty(dialect),
    };
    if let Some(moves) = moves {
        dialect.numbers.play_list(&mut game, moves).map_err(Problem::input)?;
    }
    Ok(game)
}

fn empty(Dialect { rules, .. }: Dialect) -> Game {
    Game::new(rules, Position::start(rules))
}

/// The query of an address of the explorer.
pub(crate) struct Address<'a>(&'a str);

impl<'a> Address<'a> {
    pub fn of(text: &'a str) -> Option<Address<'a>> {
        // Links pick up the punctuation of the sentences that they stand in.
        let text = text.trim().trim_start_matches(['"', '<', '(']);
        let text = text.trim_end_matches(['"', '>', ')', '.', ',', ';', '!']);
        let (place, query) = text.split_once('?').unwrap_or((text, ""));
        let is_ours = ["fen=", "moves="].iter().any(|field| query.contains(field));
        let is_bare = place.contains("://") && place.ends_with('/') && query.is_empty();
        ((is_ours || is_bare) && !place.contains(char::is_whitespace))
            .then(|| Address(query.split('#').next().unwrap_or_default()))
    }

    pub fn field(&self, name: &str) -> Option<String> {
        let mut fields = form_urlencoded::parse(self.0.as_bytes());
        fields.find(|(own, _)| own == name).map(|(_, value)| value.into_owned())
    }

    pub fn start(&self, dialect: Dialect) -> Result<Game, Problem> {
        let start = self.field("fen").map(|fen| position(&fen, dialect)).transpose()?;
        Ok(start.unwrap_or(empty(dialect)))
    }

    /// How many of its moves lead to the position that it shows, if not all.
    pub fn at(&self) -> Result<Option<usize>, Problem> {
        let at = self.field("at").map(|at| at.parse()).transpose();
        at.map_err(|_| Problem::input("the address has no number after at="))
    }
}

fn pasted(text: &str, dialect: Dialect) -> Result<Game, Problem> {
    if let Some(address) = Address::of(text) {
        let mut game = address.start(dialect)?;
        let at = address.at()?;
        game.play_list(&address.field("moves").unwrap_or_default()).map_err(Problem::input)?;
        return Ok(game.until(at.unwrap_or(usize::MAX)));
    }
    match text.split_once(" moves ").unwrap_or((text, "")) {
        (start, moves) if ["startpos", "position startpos"].contains(&start.trim()) => {
            game(dialect, None, Some(moves))
        }
        (start, moves)
            if !moves.is_empty()
                && let Ok(mut game) = position(start, dialect) =>
        {
            dialect.numbers.play_list(&mut game, moves).map_err(Problem::input)?;
            Ok(game)
        }
        // Bare numbers are too likely to be something else than moves.
        _ => position(text, dialect).or_else(|problem| match problem {
            Problem::Position { is_moves: true, .. } if text.contains(char::is_alphabetic) => {
                game(dialect, None, Some(text))
            }
            _ => Err(problem),
        }),
    }
}

fn position(text: &str, dialect: Dialect) -> Result<Game, Problem> {
    Position::parse(text, dialect).map(|start| Game::new(dialect.rules, start)).map_err(|error| {
        let mut game = empty(dialect);
        Problem::Position {
            error,
            is_moves: dialect.numbers.play_list(&mut game, text).is_ok() && game.turns().len() > 0,
        }
    })
}
