//! The chance that a fallible opponent gives something away: a draw, or the win that it holds.
//!
//! This is an expectimax search. We make only moves that keep the outcome. The opponent takes each
//! reply with a probability that falls with its apparent cost, so a reply that loses a stone at once
//! is no trap, and a natural one that loses in forty plies is.

use std::rc::Rc;
use std::time::Instant;

use foldhash::{HashMap, HashMapExt};
use morris_board::{Game, Material, Move, Outcome, Position, Rules, guess};

use crate::values::gather;
use crate::{Error, Metric, Tablebase};
use morris_board::guess::{BEYOND, STONE, sight};

/// The opponent is a mix of a hasty player and a careful one: how many plies each looks beyond its
/// reply, and how often it is the one to choose.
const OPPONENTS: [(u8, f32); 2] = [(0, 0.2), (2, 0.8)];
/// A reply that looks worse by this many slides is chosen `e` times less often.
const DOUBT: f32 = 1.5;
/// A reply that is less likely than this is left out, and a line is not followed further.
const RARE_REPLY: f32 = 0.01;
const RARE_LINE: f32 = 0.02;
/// Below the first ply, so many of our moves get a first look, and so many a deeper one.
const FIRST_LOOKS: usize = 6;
const DEEPER_LOOKS: usize = 2;
/// The share of a game's chances that is still to come after one more reply.
const REST: f32 = 0.85;
/// What the opponent has got right once, it is likely to get right again.
const SECOND_VISIT: f32 = 0.5;
/// Most sites draw a game after so many plies without a capture, whatever the tables say.
const USUAL_LIMIT: u16 = 100;
/// With fewer plies than this left before the limit, chances fade.
const ROOM_TO_PLAY: f32 = 40.0;

/// The opponent's likely replies to one of our moves.
struct Likely {
    /// The chance that it gives something away at once.
    slip: f32,
    /// The others, each with its chance.
    sound: Vec<(Move, f32)>,
}

pub struct Chances<'a> {
    tables: &'a Tablebase,
    /// The game, and after it the line in hand.
    game: Game,
    /// What we hold at least.
    outcome: Outcome,
    replies: HashMap<Position, Rc<Likely>>,
    richness: HashMap<Material, f32>,
    /// How many more moves may be looked at, and until when. After that, it is [`Error::Stopped`].
    pub effort: usize,
    pub deadline: Option<Instant>,
}

impl<'a> Chances<'a> {
    /// A search from the end of a game, in which the side to move has this outcome.
    pub fn new(tables: &'a Tablebase, game: &Game, outcome: Outcome) -> Chances<'a> {
        Chances {
            tables,
            game: game.clone(),
            outcome,
            replies: HashMap::new(),
            richness: HashMap::new(),
            effort: usize::MAX,
            deadline: None,
        }
    }

    /// The chance after one of our first moves, with `depth` of the opponent's replies looked at.
    pub fn of(&mut self, turn: Move, depth: u8) -> Result<f32, Error> {
        self.after(turn, |this| this.their_turn(depth, 1.0, 1.0))
    }

    /// Plays a move, and goes on unless it ends the game.
    fn after(
        &mut self,
        turn: Move,
        go_on: impl FnOnce(&mut Self) -> Result<f32, Error>,
    ) -> Result<f32, Error> {
        self.game.push(turn);
        let position = self.game.position();
        let chance = match self.game.occurrences(&position) {
            visits if visits >= 3 || position.is_out_of_plies(self.game.rules()) => {
                Ok(f32::from(self.outcome == Outcome::Loss))
            }
            2 => go_on(self).map(|chance| chance * SECOND_VISIT),
            _ => go_on(self),
        };
        self.game.undo();
        chance
    }

    /// `weight` is how likely the line is, and `rest` the share of the game's chances that lie ahead.
    fn their_turn(&mut self, depth: u8, weight: f32, rest: f32) -> Result<f32, Error> {
        if depth == 0 {
            return self.estimate(true, rest);
        }
        let replies = self.replies()?;
        let rest = rest * REST;
        let mut chance = replies.slip;
        for &(reply, likelihood) in &replies.sound {
            let weight = weight * likelihood;
            let later = if depth > 1 && weight > RARE_LINE {
                self.after(reply, |this| this.our_turn(depth - 1, weight, rest))?
            } else {
                self.after(reply, |this| this.estimate(false, rest))?
            };
            chance += likelihood * later;
        }
        Ok(chance)
    }

    fn our_turn(&mut self, depth: u8, weight: f32, rest: f32) -> Result<f32, Error> {
        let mut tried = Vec::new();
        for turn in guess::promising_moves(&self.game.position(), self.game.rules()) {
            if tried.len() < FIRST_LOOKS && self.outcome_of(turn)? >= self.outcome {
                let chance = self.after(turn, |this| this.their_turn(1, weight, rest))?;
                tried.push((turn, chance));
            }
        }
        tried.sort_by(|(_, one), (_, other)| other.total_cmp(one));
        let mut best: f32 = 0.0;
        for (turn, mut chance) in tried.into_iter().take(DEEPER_LOOKS) {
            if depth > 1 {
                chance = self.after(turn, |this| this.their_turn(depth, weight, rest))?;
            }
            best = best.max(chance);
        }
        Ok(best)
    }

    fn replies(&mut self) -> Result<Rc<Likely>, Error> {
        let position = self.game.position();
        if let Some(replies) = self.replies.get(&position) {
            return Ok(replies.clone());
        }
        let likely = likely_replies(&position, self.tables.rules());
        let outcomes = gather::all(likely.iter().map(|&(reply, _)| self.outcome_of(reply)))?;
        let mut replies = Likely { slip: 0.0, sound: Vec::new() };
        for ((reply, likelihood), outcome) in likely.into_iter().zip(outcomes) {
            if outcome.reversed() > self.outcome {
                replies.slip += likelihood;
            } else {
                replies.sound.push((reply, likelihood));
            }
        }
        let replies = Rc::new(replies);
        self.replies.insert(position, replies.clone());
        Ok(replies)
    }

    fn outcome_of(&mut self, turn: Move) -> Result<Outcome, Error> {
        self.effort = self.effort.checked_sub(1).ok_or(Error::Stopped)?;
        if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            return Err(Error::Stopped);
        }
        Ok(self.tables.move_value(&self.game.position(), turn, Metric::Outcome)?.outcome())
    }

    /// The chance beyond the search: slips come at a rate that grows with the share of such
    /// positions that we win, and with our lead in slides.
    fn estimate(&mut self, is_their_turn: bool, rest: f32) -> Result<f32, Error> {
        let rules = self.tables.rules();
        let position = self.game.position();
        let [mut ours, mut theirs] = guess::means(&position, rules);
        if is_their_turn {
            std::mem::swap(&mut ours, &mut theirs);
        }
        // A mill that can be closed now is as good as a stone.
        let (threats, loser) =
            if is_their_turn { (theirs.threats, &mut ours) } else { (ours.threats, &mut theirs) };
        loser.stones -= i32::from(threats > 0 && loser.stones > 3);
        let richness = self.richness(Material::moving(ours.stones as u8, theirs.stones as u8))?;
        let left = position
            .plies_left(rules)
            .unwrap_or(USUAL_LIMIT.saturating_sub(self.game.quiet_plies()));
        let room = (f32::from(left) / ROOM_TO_PLAY).clamp(0.1, 1.0);
        let lead = ((ours.slides - theirs.slides) as f32 / STONE as f32).exp();
        Ok(1.0 - (-2.0 * richness.powf(0.8) * lead * room * rest).exp())
    }

    /// The share of a pair of tables in which the side with `table`'s mover's stones does better
    /// than we stand. This is Gévay and Danner's rank of a pair.
    fn richness(&mut self, table: Material) -> Result<f32, Error> {
        if let Some(&richness) = self.richness.get(&table) {
            return Ok(richness);
        }
        let header = |table| self.tables.folder().summary_in(table, Metric::Outcome);
        // A pair that is not solved only gives no guidance.
        let mut richness = 0.001;
        if let Some((ours, theirs)) = header(table)?.zip(header(table.swapped())?) {
            let ours = ours.classes();
            let theirs = theirs.classes();
            let draws = if self.outcome == Outcome::Loss { ours.draws + theirs.draws } else { 0 };
            let better = ours.wins + theirs.losses + draws;
            richness += better as f32 / (ours.total() + theirs.total()) as f32;
        }
        self.richness.insert(table, richness);
        Ok(richness)
    }
}

/// The replies that an opponent may well choose, each with its probability.
fn likely_replies(position: &Position, rules: Rules) -> Vec<(Move, f32)> {
    let moves = guess::promising_moves(position, rules);
    let mut replies: Vec<(Move, f32)> = moves.iter().map(|&turn| (turn, 0.0)).collect();
    for (depth, share) in OPPONENTS {
        let weights = appeal(position, rules, &moves, depth);
        let total: f32 = weights.iter().sum();
        for ((_, likelihood), weight) in replies.iter_mut().zip(weights) {
            *likelihood += share * weight / total;
        }
    }
    replies.retain(|&(_, likelihood)| likelihood > RARE_REPLY);
    let total: f32 = replies.iter().map(|&(_, likelihood)| likelihood).sum();
    for (_, likelihood) in &mut replies {
        *likelihood /= total;
    }
    replies
}

/// How often a player who looks so deep takes each move, for each time that it takes its favourite.
fn appeal(position: &Position, rules: Rules, moves: &[Move], depth: u8) -> Vec<f32> {
    let mut best = -BEYOND;
    let mut looks = Vec::new();
    for &turn in moves {
        let look = -sight(&position.after(rules, turn), rules, depth, -BEYOND, STONE - best);
        best = best.max(look);
        looks.push(look);
    }
    looks.into_iter().map(|look| ((look - best) as f32 / DOUBT).exp()).collect()
}
