//! The positions that legal play from the empty board leads to.
//!
//! This is the solve run forwards. The tables come in the opposite order, and along the same links
//! each tile *pushes* its reached cells, through the inverse shuffle, where a solve pulls values.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x64};
use morris_board::tiling::{Cells, Layout, Pattern, Sheet};
use morris_board::{Material, Rules};
use morris_db::format::TableFile;
use morris_db::prefetch::prefetch_at;
use morris_db::{Folder, Metric, Stop};

use super::census::Census;
use super::exits::{route_in_pair, skipping, taking, ways};
use super::order::{Half, Order};
use super::pool::SheetsMut;
use super::{TileEngine, largest_table};
use crate::files::{Job, TableImage, Writer};
use crate::moves::{BATCH, Batch, Links, Motion, Route};
use crate::plan::{self, Unit};
use crate::tile::{Planes, SHUFFLES, Tile, inverse};
use crate::{Error, Progress, VectorPath};

/// A set of cells for each tile of a table, which any thread can add to. A cell that is missed by
/// a reader while it is added is found by the next sweep, so the additions need no ordering.
struct Reached {
    table: Material,
    layout: &'static Layout,
    tiles: Vec<AtomicU64>,
}

impl Reached {
    fn new(table: Material, rules: Rules) -> Reached {
        let layout = Layout::of(table, rules);
        Reached { table, layout, tiles: (0..layout.tiles()).map(|_| AtomicU64::new(0)).collect() }
    }
}

/// The units of a game, each before those that it leads to.
fn forwards(rules: Rules) -> impl Iterator<Item = Unit> {
    plan::stages(rules, rules.tables(), |_| false).into_iter().rev().map(|stage| stage.unit)
}

/// The bytes that [`reachable`] uses.
pub(crate) fn reachable_memory(rules: Rules) -> u64 {
    let mut waiting = BTreeSet::new();
    let mut most = 0;
    for unit in forwards(rules) {
        waiting.extend(unit.inputs(rules).into_iter().chain(unit.tables.iter().copied()));
        most = most.max(waiting.iter().map(|&table| Layout::of(table, rules).tiles()).sum());
        waiting.retain(|table| !unit.tables.contains(table));
    }
    // Beside the sets that wait, there are two scratch sets and two tables of outcomes.
    let largest = largest_table(rules, rules.tables());
    let scratch = 2 * (size_of::<Cells>() + size_of::<Planes>()) * largest;
    (size_of::<Cells>() * most + scratch + (100 << 20)) as u64
}

/// The tables whose sets must be computed: the wanted ones with their partners, and those before
/// them that have no sound file to read them from.
fn to_compute(folder: &Folder, wanted: &BTreeSet<Material>) -> BTreeSet<Material> {
    let rules = folder.rules();
    let mut computed = BTreeSet::new();
    for unit in plan::stages(rules, rules.tables(), |_| false).into_iter().map(|stage| stage.unit) {
        let is_stored =
            |&table: &Material| TableFile::open(folder, table, Metric::Reachable).is_ok();
        let is_needed =
            !unit.inputs(rules).is_disjoint(&computed) && !unit.tables.iter().all(is_stored);
        if is_needed || unit.tables.iter().any(|table| wanted.contains(table)) {
            computed.extend(unit.tables);
        }
    }
    computed
}

/// Finds the reachable positions of a game, and submits the file of each wanted table.
pub(crate) fn reachable(
    path: VectorPath,
    folder: &Folder,
    wanted: &BTreeSet<Material>,
    stop: &Stop,
    report: &mut dyn FnMut(Progress),
    writer: &Writer,
) -> Result<(), Error> {
    let rules = folder.rules();
    let computed = to_compute(folder, wanted);
    let is_computed = |unit: &Unit| computed.contains(&unit.tables[0]);
    let total = forwards(rules).filter(is_computed).map(|unit| unit.work(rules)).sum();
    let mut done = 0;
    // The sets that have been pushed into, and whose turn is still to come.
    let mut sets = BTreeMap::new();
    for start in rules.starts() {
        let empty_board = Reached::new(start, rules);
        empty_board.tiles[0].store(!0, Relaxed);
        sets.insert(start, empty_board);
    }
    let mut engine = TileEngine::<Planes>::new(path, folder, largest_table(rules, rules.tables()));
    engine.regions.stop = stop.clone();
    for unit in forwards(rules) {
        stop.check()?;
        if !is_computed(&unit) {
            for &table in &unit.tables {
                sets.remove(&table);
                if !unit.inputs(rules).is_disjoint(&computed) {
                    let stored = engine.stored(table)?;
                    engine.push_exits(&unit, &stored, &mut sets);
                }
            }
            continue;
        }
        report(Progress::new(unit.tables[0], done, total));
        for reached in engine.spread(&unit, &mut sets) {
            if wanted.contains(&reached.table) {
                let image = engine.image(&reached, writer)?;
                stop.check()?;
                writer.submit(Job::Publish(image))?;
            }
        }
        done += unit.work(rules);
    }
    Ok(())
}

impl TileEngine<Planes> {
    /// Completes the sets of a unit, and pushes them on to the tables that it leads to.
    fn spread(&mut self, unit: &Unit, sets: &mut BTreeMap<Material, Reached>) -> Vec<Reached> {
        let rules = self.rules;
        let empty = |&table: &Material| Reached::new(table, rules);
        let so_far = |table| sets.remove(table).unwrap_or_else(|| empty(table));
        let own: Vec<Reached> = unit.tables.iter().map(so_far).collect();
        if unit.is_cyclic {
            let pushed: Vec<Reached> = unit.tables.iter().map(empty).collect();
            let mut is_growing = true;
            while std::mem::take(&mut is_growing) {
                for ((from, into), pushed) in own.iter().zip(own.iter().rev()).zip(&pushed) {
                    is_growing |=
                        self.push(from, Some(pushed), route_in_pair(from.table, rules), into);
                }
            }
        }
        for from in &own {
            self.push_exits(unit, from, sets);
        }
        own
    }

    /// Pushes the whole set of one of a unit's tables along the moves that leave the unit.
    fn push_exits(&mut self, unit: &Unit, from: &Reached, sets: &mut BTreeMap<Material, Reached>) {
        for way in ways(from.table, self.rules) {
            if !(unit.is_cyclic && way.stays_in_pair()) {
                self.push_and_take(from, way.route, way.into, way.takes, sets);
            }
        }
    }

    /// The set that an earlier solve has stored.
    fn stored(&mut self, material: Material) -> Result<Reached, Error> {
        let mut table = self.pool.blank(material)?;
        self.load(&mut table, Metric::Reachable)?;
        let tiles = table.iter().map(|tile| tile.wins().into()).collect();
        let reached = Reached { table: material, layout: table.layout, tiles };
        self.pool.release(table);
        Ok(reached)
    }

    /// Pushes along a route, and then takes so many stones from the side to move.
    fn push_and_take(
        &mut self,
        from: &Reached,
        route: Route,
        into: Material,
        takes: u8,
        sets: &mut BTreeMap<Material, Reached>,
    ) {
        if takes == 0 {
            if !into.is_lost() {
                let set = sets.entry(into).or_insert_with(|| Reached::new(into, self.rules));
                self.push(from, None, route, set);
            }
            return;
        }
        let after = Reached::new(into, self.rules);
        self.push(from, None, route, &after);
        let smaller = Material { mover: into.mover - 1, ..into };
        self.push_and_take(&after, taking(self.rules), smaller, takes - 1, sets);
        // After one capture, the second may find nothing to take.
        if let Some(skip) = skipping(self.rules).filter(|_| route.motion == Motion::Take) {
            self.push_and_take(&after, skip, into, 0, sets);
        }
    }

    /// Adds to `into` what a route leads to from the cells that are not yet `pushed`, and says
    /// whether there were any.
    fn push(
        &mut self,
        from: &Reached,
        pushed: Option<&Reached>,
        route: Route,
        into: &Reached,
    ) -> bool {
        let level = self.level;
        let links = Links::new(route, self.rules, into.layout);
        let order = Order::by_clan(from.layout, Half::WHOLE);
        let scratch = || (Batch::default(), Vec::new());
        let found = self.regions.run(
            order.tiles,
            order.long_runs.clone(),
            scratch,
            |(batch, news), run| {
                let mut is_any = false;
                dispatch!(level, simd => {
                    for sheet in run.sheets(from.layout) {
                        list_news(simd, sheet, &links, from, pushed, news);
                        is_any |= !news.is_empty();
                        for news in news.chunks(BATCH) {
                            push_batch(simd, sheet, &links, news, batch, into);
                        }
                    }
                });
                is_any
            },
        );
        found.contains(&true)
    }

    /// The file of a finished set, with the outcomes of its positions counted.
    fn image(&mut self, reached: &Reached, writer: &Writer) -> Result<TableImage, Error> {
        let level = self.level;
        let mut table = self.pool.blank(reached.table)?;
        self.load(&mut table, Metric::Outcome)?;
        let count = |sheets| dispatch!(level, simd => count_and_replace(simd, sheets, reached));
        let mut total = Census::default();
        for census in self.regions.each(table.len(), table.tasks(), count) {
            total += census;
        }
        let image = self.save(&table, &[Metric::Reachable], writer)?.remove(0);
        self.pool.release(table);
        Ok(image.with_counts(total.raw(), total.filtered()))
    }
}

/// Lists the tiles of a sheet that have cells to push, each as the ranks of its view and those cells
/// in that view, and notes the cells as `pushed`.
#[inline(always)]
fn list_news<S: Simd>(
    simd: S,
    sheet: &Sheet,
    links: &Links,
    from: &Reached,
    pushed: Option<&Reached>,
    news: &mut Vec<([usize; 3], Cells)>,
) {
    news.clear();
    for row in 0..sheet.outer.size() {
        for column in 0..sheet.inner.size() {
            let tile = sheet.tile(row, column);
            let all = from.tiles[tile].load(Relaxed);
            let new = pushed.map_or(all, |pushed| all & !pushed.tiles[tile].load(Relaxed));
            if new == 0 {
                continue;
            }
            if let Some(pushed) = pushed {
                pushed.tiles[tile].store(all, Relaxed);
            }
            let view = links.views.of(sheet, row, column);
            news.push((view.ranks, unshuffled(simd, new, view.shuffle, false)));
        }
    }
}

/// Pushes the new cells of a batch of tiles along each of their links.
#[inline(always)]
fn push_batch<S: Simd>(
    simd: S,
    sheet: &Sheet,
    links: &Links,
    news: &[([usize; 3], Cells)],
    batch: &mut Batch,
    into: &Reached,
) {
    batch.clear();
    for &(ranks, _) in news {
        batch.push(ranks);
    }
    batch.list(simd.level(), links.of(sheet));
    for link in batch.links() {
        prefetch_at(&into.tiles, link.tile());
    }
    let plain = batch.links().iter().map(|&link| (link, !0));
    for (link, allowed) in plain.chain(batch.shielded_links()) {
        let (_, new) = news[link.owner()];
        let moving = new & allowed & links.crossings[link.crossing()];
        let cells = unshuffled(simd, moving, link.shuffle(), link.is_transposed());
        let target = &into.tiles[link.tile()];
        if cells & !target.load(Relaxed) != 0 {
            target.fetch_or(cells, Relaxed);
        }
    }
}

/// Counts the outcomes of the reached positions, and puts the set in their place.
#[inline(always)]
fn count_and_replace<S: Simd>(simd: S, sheets: SheetsMut<Planes>, reached: &Reached) -> Census {
    let mut census = Census::default();
    for (sheet, tiles) in sheets {
        let cells_of = |row, column| reached.tiles[sheet.tile(row, column)].load(Relaxed);
        for (row, tiles) in tiles.chunks_mut(sheet.inner.size()).enumerate() {
            for (column, pattern) in sheet.patterns(row) {
                let mut cells = cells_of(row, column);
                if sheet.is_square() {
                    cells |= Planes::winning(cells_of(column, row)).transposed(simd).wins();
                }
                let cells = whole_classes(simd, cells, pattern);
                let outcomes = tiles[column].wins_and_losses(simd);
                census.add_raw(outcomes, cells, pattern);
                census.add_filtered(outcomes, cells, pattern);
                tiles[column] = Planes::winning(cells);
            }
        }
    }
    census
}

/// The cells that a shuffle reads for these.
#[inline(always)]
fn unshuffled<S: Simd>(simd: S, cells: Cells, shuffle: u16, transposed: bool) -> Cells {
    let back = &Planes::shuffles()[usize::from(inverse(shuffle)) % SHUFFLES];
    let tile = Planes::store(Planes::winning(cells).shuffled(simd, back, false));
    if transposed { tile.transposed(simd) } else { tile }.wins()
}

/// Some cells, and all that repeat their positions: a push may reach just one cell of a class.
#[inline(always)]
fn whole_classes<S: Simd>(simd: S, mut cells: Cells, pattern: &Pattern) -> Cells {
    let ranks = u8x64::load_array_ref(simd, &pattern.rank_of_cell);
    let mut open = if pattern.classes == 64 || cells == 0 { 0 } else { !cells };
    while open != 0 {
        let class =
            ranks.simd_eq(pattern.rank_of_cell[open.trailing_zeros() as usize]).to_bitmask();
        cells |= if cells & class == 0 { 0 } else { class };
        open &= !class;
    }
    cells
}
