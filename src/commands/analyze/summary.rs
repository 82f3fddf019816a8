//! What the games of one run add up to.

use std::collections::BTreeMap;

use morris_board::Side;
use morris_db::{Accuracy, Mistake};

use super::analysis::Analysis;
use super::text;
use crate::failure::Result;
use crate::show;

/// The most players that are told apart, so that any number of games fits the memory.
const MOST_PLAYERS: usize = 1000;

#[derive(Default)]
pub struct Summary {
    pub games: usize,
    /// Those that were judged to their end. Only they count below.
    whole: usize,
    moves: usize,
    wins_thrown: usize,
    draws_thrown: usize,
    /// By name, or else by colour.
    players: BTreeMap<String, Accuracy>,
}

impl Summary {
    pub fn add(&mut self, analysis: &Analysis) {
        self.games += 1;
        let Some(accuracy) = analysis.accuracy().filter(|_| analysis.is_whole()) else { return };
        let thrown =
            |kind| analysis.judgements.iter().filter(|one| one.mistake == Some(kind)).count();
        self.whole += 1;
        self.moves += analysis.judgements.len();
        self.wins_thrown += thrown(Mistake::GaveUpWin);
        self.draws_thrown += thrown(Mistake::GaveUpDraw);
        for (side, own) in Side::BOTH.into_iter().zip(accuracy) {
            let name =
                analysis.record.tag(&side.to_string()).filter(|name| !["", "?"].contains(name));
            let name = match name.map(|name| format!("{:.60}", show::tame(name))) {
                Some(name)
                    if self.players.len() < MOST_PLAYERS || self.players.contains_key(&name) =>
                {
                    name
                }
                Some(_) => "The other players".into(),
                None => side.to_string(),
            };
            let sum = self.players.entry(name).or_default();
            sum.critical += own.critical;
            sum.right += own.right;
        }
    }

    pub fn print(&self) -> Result {
        let Summary { games, whole, moves, wins_thrown, draws_thrown, .. } = self;
        show::print(format_args!(
            "Games judged to their end: {whole} of {games}. Their moves: {moves}."
        ))?;
        show::print(format_args!(
            "Wins thrown away: {wins_thrown}. Draws thrown away: {draws_thrown}."
        ))?;
        for (name, &sum) in self.players.iter() {
            show::print(text::accuracy(name, sum))?;
        }
        Ok(())
    }
}
