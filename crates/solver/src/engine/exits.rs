//! The rules of the game, as routes between tables.
//!
//! Captures are factored out. The *after-mill* table gives, for each position just after a mill
//! has closed, the best result of taking a stone, and a move that closes a mill reads that table
//! in place of the ordinary one.

use morris_board::{Material, Outcome, Rules, TakeFromMill};

use super::TileEngine;
use super::pass::Pass;
use super::pool::Table;
use crate::Error;
use crate::moves::{Mills, Motion, Route};
use crate::plan::Unit;
use crate::tile::Tile;

/// The moves of a table that place or do not, and that take the same number of stones.
#[derive(Clone, Copy)]
pub struct Way {
    pub route: Route,
    pub takes: u8,
    /// The material after the move, before any stone is taken.
    pub into: Material,
}

impl Way {
    /// Whether the move leads to the table's partner.
    pub fn stays_in_pair(&self) -> bool {
        self.route.motion != Motion::Place && self.takes == 0
    }
}

/// Every move of a table, each on exactly one way.
pub fn ways(material: Material, rules: Rules) -> Vec<Way> {
    let most_takes = material.transitions(rules).map(|next| next.takes).max().unwrap_or(0);
    let mut ways = Vec::new();
    for quiet in material.transitions(rules).filter(|transition| transition.takes == 0) {
        let motion = if quiet.places { Motion::Place } else { Motion::on_board(material, rules) };
        // A slide leaves one of its point's lines open, and a flying side has too few stones for two mills.
        let may_close_two = quiet.places || (motion == Motion::Slide && rules.switches().diagonals);
        let most = most_takes.min(if may_close_two { 2 } else { 1 });
        for takes in 0..=most {
            let mills =
                if takes == most { Mills::within(takes..) } else { Mills::within(takes..=takes) };
            let mut route = Route::new(motion, mills);
            if takes == 0 && most > 0 && rules.switches().take_from_mill == TakeFromMill::Never {
                route = route.or_if_shielded(Mills::within(1..));
            }
            ways.push(Way { route, takes, into: quiet.to });
        }
    }
    ways
}

/// The captures of one stone.
pub fn taking(rules: Rules) -> Route {
    let loose = Route::new(Motion::Take, Mills::within(..1));
    match rules.switches().take_from_mill {
        TakeFromMill::Always => Route::new(Motion::Take, Mills::ANY),
        TakeFromMill::Never => loose,
        _ => loose.or_if_shielded(Mills::within(1..)),
    }
}

/// The skipping of a second capture, if the rules can leave nothing to take.
pub fn skipping(rules: Rules) -> Option<Route> {
    let skip = Route::new(Motion::Skip, Mills::NEVER).or_if_shielded(Mills::ANY);
    (rules.switches().take_from_mill == TakeFromMill::Never).then_some(skip)
}

/// The moves of a table that lead to its partner.
pub fn route_in_pair(material: Material, rules: Rules) -> Route {
    let inside = ways(material, rules).into_iter().find(Way::stays_in_pair);
    inside.expect("a table whose stones move has moves that take nothing").route
}

impl<T: Tile> TileEngine<T> {
    /// The values of a table, from the finished tables that its moves lead to.
    pub(super) fn values_from_successors(&mut self, material: Material) -> Result<Table<T>, Error> {
        if material.fills_board(self.rules) {
            let tile = match material.without_a_move(self.rules) {
                Outcome::Win => T::WON,
                Outcome::Draw => T::DRAW,
                Outcome::Loss => T::LOST,
            };
            return self.filled(material, tile);
        }
        self.best_of(material, &ways(material, self.rules), true)
    }

    /// For each table of a unit and each of its positions, the best of the moves that leave the pair.
    pub(super) fn exits_of(&mut self, unit: &Unit) -> Result<Vec<Table<T>>, Error> {
        let mut exits = Vec::new();
        for &table in &unit.tables {
            let mut ways = ways(table, self.rules);
            ways.retain(|way| !way.stays_in_pair());
            exits.push(self.best_of(table, &ways, false)?);
        }
        Ok(exits)
    }

    /// For each position, the best move of any of the ways; or with `negate`, its value.
    pub(super) fn best_of(
        &mut self,
        material: Material,
        ways: &[Way],
        negate: bool,
    ) -> Result<Table<T>, Error> {
        let mut best = self.drawn_blockades(material)?;
        // A pass takes two ways at once, which keeps to three tables in memory.
        for (index, together) in ways.chunks(2).enumerate() {
            // The table that the quiet moves lead to was solved last, and must not be pushed out.
            let mut sources = Vec::new();
            for way in together {
                sources.push(self.after_taking(way.into, way.takes)?);
            }
            let is_first = best.is_none();
            let best = match &mut best {
                Some(best) => best,
                None => best.insert(self.pool.blank(material)?),
            };
            let routes: Vec<_> = together.iter().map(|way| way.route).zip(&sources).collect();
            let negate = negate && 2 * index + 2 >= ways.len();
            self.pass(best, &routes, Pass { is_first, negate });
            for (way, source) in together.iter().zip(sources) {
                self.put_back(source, way.takes);
            }
        }
        best.map_or_else(|| self.filled(material, T::NO_MOVE), Ok)
    }

    /// If a blockade draws, a table that gives each blocked position a drawing move, and the others none.
    fn drawn_blockades(&mut self, material: Material) -> Result<Option<Table<T>>, Error> {
        if material.mover_hand > 0 || material.without_a_move(self.rules) != Outcome::Draw {
            return Ok(None);
        }
        // If every move were to win, only those who have none would lose.
        let lost = self.filled(material.swapped(), T::LOST)?;
        let mut table = self.pool.blank(material)?;
        let any_move = Route::new(Motion::on_board(material, self.rules), Mills::ANY);
        self.pass(&mut table, &[(any_move, &lost)], Pass { is_first: true, negate: true });
        self.pool.release(lost);
        self.turn_losses_into_drawing_moves(&mut table);
        Ok(Some(table))
    }

    /// For each position, the best result of taking `takes` stones from the side to move. Where
    /// not even one can be taken, there is no move.
    fn after_taking(&mut self, material: Material, takes: u8) -> Result<Table<T>, Error> {
        if takes == 0 {
            return self.fetch(material);
        }
        let smaller = Material { mover: material.mover - 1, ..material };
        let mut source = self.after_taking(smaller, takes - 1)?;
        if let Some(route) = skipping(self.rules).filter(|_| takes > 1) {
            let untaken = self.fetch(smaller)?;
            self.pass(&mut source, &[(route, &untaken)], Pass { is_first: false, negate: false });
            self.pool.keep(untaken);
        }

        let route = taking(self.rules);
        let mut after = self.pool.blank(material)?;
        self.pass(&mut after, &[(route, &source)], Pass { is_first: true, negate: false });
        self.put_back(source, takes - 1);
        Ok(after)
    }

    /// Returns a result of [`TileEngine::after_taking`] to the pool.
    fn put_back(&mut self, table: Table<T>, takes: u8) {
        if takes == 0 { self.pool.keep(table) } else { self.pool.release(table) }
    }
}
