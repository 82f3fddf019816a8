use std::path::Path;
use std::sync::Mutex;
use std::time::Instant;

use morris_board::{Game, Material, Move, Outcome, Position, Side};
use morris_db::Tablebase;
use morris_db::words;
use morris_solver::{Bounds, Proof};
use serde::Serialize;

use crate::failure::{Cause, Failure, Result};
use crate::options::{Start, Threads};
use crate::progress::Meter;
use crate::{points, show};

/// Find the value of the opening a second way, by Gasser's search
///
/// An alpha-beta search of the placing phase that reads only the moving tables, so it works after
/// `solve --only-moving`. If the folder has placing tables too, they must agree with it.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    start: Start,
    /// Read only these moving tables and their partners, as Gasser did with 9-9,9-8,8-8
    #[arg(long, value_name = "M-O", value_delimiter = ',', conflicts_with = "json")]
    tables: Vec<Material>,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    threads: Threads,
}

#[derive(Serialize)]
struct Json {
    fen: Position,
    turn: Side,
    outcome: Outcome,
    at_least_draw: bool,
    at_most_draw: bool,
    moves: Vec<Proved>,
    nodes: u64,
    probes: u64,
    placing_tables_agree: Option<bool>,
}

#[derive(Serialize)]
struct Proved {
    r#move: Move,
    outcome: Outcome,
}

impl Args {
    pub fn run(self, folder: &Path) -> Result {
        let tables = Tablebase::open_with_cache(folder, Proof::CACHE)?;
        let position = self.start.game(tables.rules())?.position();
        let start = Instant::now();
        let meter = Mutex::new(Meter::spinner());
        let report = |nodes| {
            if let Ok(mut meter) = meter.try_lock() {
                meter.say(format!("searched {} nodes", show::number(nodes)));
            }
        };
        if !self.tables.is_empty() {
            let bounds =
                Bounds::search(&tables, &position, &self.tables, self.threads.get(), report)?;
            drop(meter);
            return print_bounds(position.turn(), bounds);
        }
        let proof = Proof::search(&tables, &position, self.threads.get(), report)?;
        drop(meter);
        show::note(format_args!("Searched in {}.", show::duration(start.elapsed())));

        let agrees = proof.agrees_with(&tables, &position)?;
        if self.json {
            let Proof { outcome, nodes, probes, .. } = proof;
            show::json(&Json {
                fen: position,
                turn: position.turn(),
                outcome,
                at_least_draw: outcome >= Outcome::Draw,
                at_most_draw: outcome <= Outcome::Draw,
                moves: proof
                    .moves
                    .iter()
                    .map(|&(r#move, outcome)| Proved { r#move, outcome })
                    .collect(),
                nodes,
                probes,
                placing_tables_agree: agrees,
            })?;
        } else {
            print_proof(&Game::new(tables.rules(), position), &proof, agrees)?;
        }
        match agrees {
            Some(false) => {
                Err(Failure::new(Cause::Other, "the placing tables disagree with the search")
                    .hint("`morris verify --full` looks for the wrong table"))
            }
            _ => Ok(()),
        }
    }
}

fn print_bounds(
    side: Side,
    Bounds { at_least_draw, at_most_draw, nodes, probes, .. }: Bounds,
) -> Result {
    for (bound, holds) in [("least", at_least_draw), ("most", at_most_draw)] {
        show::print(format_args!(
            "{side} at {bound} draws: {}",
            if holds { "proved" } else { "not proved by these tables" }
        ))?;
    }
    show::print(format_args!(
        "{} nodes, {} probes of the moving tables.",
        show::number(nodes),
        show::number(probes)
    ))
}

fn print_proof(game: &Game, proof: &Proof, agrees: Option<bool>) -> Result {
    let side = game.position().turn();
    let finding = |holds| if holds { "proved" } else { "refuted" };
    show::print(format_args!(
        "{side} at least draws: {}",
        finding(proof.outcome >= Outcome::Draw)
    ))?;
    show::print(format_args!(
        "{side} at most draws:  {}",
        finding(proof.outcome <= Outcome::Draw)
    ))?;
    show::print(format_args!("\nEach distinct move, for {side}:"))?;
    for (turn, outcome) in &proof.moves {
        show::print(format_args!("  {:<10} {outcome}", points::turn(*turn)))?;
    }
    let nodes = show::number(proof.nodes);
    let probes = show::number(proof.probes);
    show::print(format_args!("\n{nodes} nodes, {probes} probes of the moving tables."))?;
    show::print(match agrees {
        Some(true) => "The placing tables agree.",
        Some(false) => "The placing tables DISAGREE.",
        None => "There are no placing tables to compare with.",
    })?;
    show::print(format_args!("{}.", words::verdict(game, proof.outcome.into())))
}
