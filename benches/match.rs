//! A seeded match between two players, with colours alternating.
//!
//!     cargo bench --bench match -- TABLES GAMES level:10 depth:4 [SEED]
//!
//! `level:N` is the program, with 200 ms a move. `depth:N` is a plain alpha-beta search that counts
//! 10 for a stone and 1 for a slide, and breaks ties at random. A game is drawn at threefold
//! repetition and after 100 plies without a capture.

use std::error::Error;
use std::time::{Duration, Instant};

use fastrand::Rng;
use morris_board::{Ending, Game, Move, Outcome, Position, Rules, Side};
use morris_db::{Level, Player, Tablebase};
use rayon::prelude::*;

type Result<T = ()> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

const TIME: Duration = Duration::from_millis(200);
const LIMIT: u16 = 100;
const WON: i32 = 1000;

#[derive(Clone, Copy)]
enum Contender {
    Program(Level),
    AlphaBeta(u8),
}

impl Contender {
    fn parse(text: &str) -> Result<Contender> {
        match text.split_once(':') {
            Some(("level", level)) => Ok(Contender::Program(level.parse()?)),
            Some(("depth", depth)) => {
                Ok(Contender::AlphaBeta(depth.parse::<std::num::NonZeroU8>()?.get()))
            }
            _ => Err(format!("{text} is neither level:N nor depth:N").into()),
        }
    }

    fn choose(self, tables: &Tablebase, game: &Game, random: &mut Rng) -> Result<Move> {
        let rules = game.rules();
        let position = game.position();
        let chosen = match self {
            Contender::Program(level) => {
                let mut player = Player::new(random.u64(..));
                player.set_level(level);
                player.set_time(Some(TIME));
                player.play(tables, game)?
            }
            Contender::AlphaBeta(depth) => {
                // The first of the best, in a random order, is any of them with equal chance.
                let mut moves = position.moves(rules);
                let mut best = None;
                let mut best_score = -2 * WON;
                random.shuffle(&mut moves);
                for turn in moves {
                    let score = -search(
                        &position.after(rules, turn),
                        rules,
                        depth - 1,
                        -2 * WON,
                        -best_score,
                    );
                    if score > best_score {
                        best = Some(turn);
                        best_score = score;
                    }
                }
                best
            }
        };
        Ok(chosen.ok_or("no move in a game that goes on")?)
    }
}

fn score(position: &Position, rules: Rules) -> i32 {
    let worth = |side: Side| {
        let stones = position.stones(side);
        let empty = position.empty(rules);
        let slides: u8 = stones.iter().map(|point| (rules.neighbours(point) & empty).len()).sum();
        10 * i32::from(stones.len() + position.hand(side)) + i32::from(slides)
    };
    worth(position.turn()) - worth(position.turn().other())
}

fn search(position: &Position, rules: Rules, depth: u8, mut alpha: i32, beta: i32) -> i32 {
    match position.ending(rules) {
        Some(Outcome::Draw) => return 0,
        Some(_) => return -WON - i32::from(depth),
        None if depth == 0 => return score(position, rules),
        None => {}
    }
    let mut next: Vec<_> =
        position.moves(rules).into_iter().map(|turn| position.after(rules, turn)).collect();
    if depth > 1 {
        next.sort_by_cached_key(|next| morris_board::guess::promise(next, rules).wrapping_neg());
    }
    for next in next {
        alpha = alpha.max(-search(&next, rules, depth - 1, -beta, -alpha));
        if alpha >= beta {
            break;
        }
    }
    alpha
}

/// The first contender's result and the times of its moves.
fn play(
    tables: &Tablebase,
    contenders: [Contender; 2],
    first: Side,
    seed: u64,
) -> Result<(Outcome, Vec<Duration>)> {
    let rules = tables.rules();
    let mut random = Rng::with_seed(seed);
    let mut times = Vec::new();
    let mut game = Game::new(rules, Position::start(rules));
    while game.ending().is_none() && game.quiet_plies() < LIMIT {
        let is_first = game.position().turn() == first;
        let start = Instant::now();
        game.play(contenders[usize::from(!is_first)].choose(tables, &game, &mut random)?)?;
        if is_first {
            times.push(start.elapsed());
        }
    }
    let outcome = match game.ending() {
        Some(Ending::Won(side)) if side == first => Outcome::Win,
        Some(Ending::Won(_)) => Outcome::Loss,
        _ => Outcome::Draw,
    };
    Ok((outcome, times))
}

fn main() -> Result {
    let args: Vec<_> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    let [tables, games, one, other, seed @ ..] = &args[..] else {
        eprintln!("usage: cargo bench --bench match -- TABLES GAMES level:10 depth:4 [SEED]");
        return Ok(());
    };
    let tables = Tablebase::open(tables)?;
    let games = games.parse::<u64>()?;
    let contenders = [Contender::parse(one)?, Contender::parse(other)?];
    let seed: u64 = seed.first().map_or(Ok(1), |seed| seed.parse())?;
    let results = (0..games).into_par_iter().map(|game| {
        play(&tables, contenders, [Side::White, Side::Black][game as usize % 2], seed << 32 | game)
    });
    let (outcomes, times): (Vec<_>, Vec<_>) =
        results.collect::<Result<Vec<_>>>()?.into_iter().unzip();
    let [won, drawn, lost] = [Outcome::Win, Outcome::Draw, Outcome::Loss]
        .map(|wanted| outcomes.iter().filter(|&&outcome| outcome == wanted).count());
    let times = times.concat();
    println!(
        "{one} against {other}: won {won}, drew {drawn}, lost {lost}, scoring {:.1}%; a move took {:.1?} on average and {:.1?} at most",
        (2 * won + drawn) as f64 * 50.0 / games as f64,
        times.iter().sum::<Duration>() / times.len().max(1) as u32,
        times.iter().max().copied().unwrap_or_default(),
    );
    Ok(())
}
