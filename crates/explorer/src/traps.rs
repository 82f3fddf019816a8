use morris_board::{Game, Move, Outcome};
use morris_db::{Answer, Error, Prospect, Tablebase};

/// The prospects of an answer's drawing moves, as far as the tables reach.
pub struct Traps(Vec<Prospect>);

impl Traps {
    /// Looks one reply ahead. Where those tables were not kept, no move has a prospect.
    ///
    /// # Errors
    /// If a table cannot be read.
    pub fn of(tables: &Tablebase, game: &Game, answer: &Answer) -> Result<Traps, Error> {
        match tables.prospects(game, answer) {
            Err(Error::Missing { .. }) => Ok(Traps(Vec::new())),
            prospects => prospects.map(Traps),
        }
    }

    /// The prospect of a move, if it draws.
    pub fn after(&self, turn: Move) -> Option<&Prospect> {
        self.0.iter().find(|prospect| prospect.turn == turn)
    }

    /// The answer with its drawing moves in the order of their chances.
    pub fn ranked(&self, answer: &Answer) -> Answer {
        let mut ranked = answer.clone();
        let runs = ranked.moves.chunk_by_mut(|a, b| a.value.outcome() == b.value.outcome());
        for draws in runs.filter(|run| run[0].value.outcome() == Outcome::Draw) {
            draws.sort_by_key(|draw| self.0.iter().position(|prospect| prospect.turn == draw.turn));
        }
        ranked
    }
}
