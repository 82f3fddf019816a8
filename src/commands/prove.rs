use std::path::Path;
use std::sync::Mutex;
use std::time::Instant;

use morris_board::{CountedPosition, Outcome, Value};
use morris_db::Tablebase;
use morris_explorer::words;
use morris_solver::Proof;
use serde_json::json;

use crate::failure::{Cause, Failure, Result};
use crate::options::{Start, Threads};
use crate::progress::Meter;
use crate::show;

/// Find the value of the opening a second way, by Gasser's search
///
/// An alpha-beta search of the placing phase that reads only the moving tables, so it works after
/// `solve --only-moving`. If the folder has placing tables too, they must agree with it.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    start: Start,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    threads: Threads,
}

impl Args {
    pub fn run(self, folder: &Path) -> Result {
        let tables = Tablebase::open_with_cache(folder, Proof::CACHE)?;
        let counted = self.start.game(tables.rules())?.counted_position();
        let position = counted.position;
        let (start, meter) = (Instant::now(), Mutex::new(Meter::spinner()));
        let proof = Proof::search_counted(&tables, &counted, self.threads.get(), |nodes| {
            if let Ok(mut meter) = meter.try_lock() {
                meter.say(format!("searched {} nodes", show::number(nodes)));
            }
        })?;
        drop(meter);
        show::note(format_args!("Searched in {}.", show::duration(start.elapsed())));

        let agrees = proof.agrees_with(&tables, &position)?;
        if self.json {
            let moves = proof.moves.iter().map(|(turn, outcome)| json!({ "move": turn.to_string(), "outcome": outcome.to_string() }));
            show::print(json!({
                "fen": counted.to_string(),
                "turn": position.turn().to_string().to_lowercase(),
                "outcome": proof.outcome.to_string(),
                "at_least_draw": proof.outcome >= Outcome::Draw,
                "at_most_draw": proof.outcome <= Outcome::Draw,
                "moves": Vec::from_iter(moves),
                "nodes": proof.nodes,
                "probes": proof.probes,
                "placing_tables_agree": agrees,
            }))?;
        } else {
            print_proof(&tables, &counted, &proof, agrees)?;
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

fn print_proof(
    tables: &Tablebase,
    counted: &CountedPosition,
    proof: &Proof,
    agrees: Option<bool>,
) -> Result {
    let side = counted.position.turn();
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
        show::print(format_args!("  {:<10} {outcome}", show::turn(*turn)))?;
    }
    let (nodes, probes) = (show::number(proof.nodes), show::number(proof.probes));
    show::print(format_args!("\n{nodes} nodes, {probes} probes of the moving tables."))?;
    show::print(match agrees {
        Some(true) => "The placing tables agree.",
        Some(false) => "The placing tables DISAGREE.",
        None => "There are no placing tables to compare with.",
    })?;
    show::print(format_args!(
        "{}.",
        words::verdict(counted, Value::from(proof.outcome).into(), tables.rules())
    ))
}
