//! The positions that legal play from the empty board leads to.
//!
//! This is the solve run forwards. The tables come in the opposite order, and along the same links
//! each tile *pushes* its reached cells, through the inverse shuffle, where a solve pulls values.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x64};
use morris_board::tiling::{Cells, Layout, Pattern};
use morris_board::{Material, Rules};
use morris_db::format::TableFile;
use morris_db::{Counts, Folder, Metric, Stop};

use super::exits::{route_in_pair, skipping, taking, ways};
use super::order::{Half, Order};
use super::pool::Part;
use super::save::Counter;
use super::{Keep, Sink, Tiles, largest_table};
use crate::files::{Job, TableImage};
use crate::moves::{BATCH, Batch, Links, Route};
use crate::plan::{self, Unit};
use crate::tile::{Planes, SHUFFLES, Tile, inverse};
use crate::vector::prefetch_at;
use crate::{Error, Progress, VectorPath};

/// A set of cells for each tile of a table, which any thread can add to. A cell that is missed by
/// a reader while it is added is found by the next sweep, so the additions need no ordering.
struct Reached {
    layout: &'static Layout,
    tiles: Vec<AtomicU64>,
}

impl Reached {
    fn new(table: Material, rules: Rules) -> Reached {
        let layout = Layout::of(table, rules);
        Reached { layout, tiles: (0..layout.tiles()).map(|_| AtomicU64::new(0)).collect() }
    }
}

/// The units of a game, each before those that it leads to.
fn forwards(rules: Rules) -> impl Iterator<Item = Unit> {
    plan::stages(rules, rules.tables(), |_| false).into_iter().rev().map(|stage| stage.unit)
}

/// The bytes that [`reachable`] uses.
pub(crate) fn reachable_memory(rules: Rules) -> u64 {
    let (mut waiting, mut most) = (BTreeSet::new(), 0);
    for unit in forwards(rules) {
        waiting.extend(unit.inputs(rules).into_iter().chain(unit.tables.iter().copied()));
        most = most.max(waiting.iter().map(|&table| Layout::of(table, rules).tiles()).sum());
        waiting.retain(|table| !unit.tables.contains(table));
    }
    // Beside the sets that wait, there are two scratch sets and two tables of outcomes.
    let scratch = 2
        * (size_of::<Cells>() + size_of::<Planes>())
        * largest_table(rules, rules.tables().into_iter());
    (size_of::<Cells>() * most + scratch + (100 << 20)) as u64
}

/// The tables whose sets must be computed: the wanted ones with their partners, and those before
/// them that have no sound file to read them from.
fn to_compute(folder: &Folder, wanted: &BTreeSet<Material>) -> BTreeSet<Material> {
    let (rules, mut computed) = (folder.rules(), BTreeSet::new());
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
    submit: Sink,
) -> Result<(), Error> {
    let rules = folder.rules();
    let (computed, mut done) = (to_compute(folder, wanted), 0);
    let is_computed = |unit: &Unit| computed.contains(&unit.tables[0]);
    let total = forwards(rules).filter(is_computed).map(|unit| unit.work(rules)).sum();
    let mut sets = BTreeMap::from_iter(
        rules.starts().into_iter().map(|start| (start, Reached::new(start, rules))),
    );
    sets.values().for_each(|start| start.tiles[0].store(!0, Relaxed));
    let mut engine = Tiles::<Planes>::new(
        path,
        folder,
        largest_table(rules, rules.tables().into_iter()),
        Keep::Latest,
    );
    engine.regions.stop = stop.clone();
    for unit in forwards(rules) {
        stop.check()?;
        if !is_computed(&unit) {
            for &table in &unit.tables {
                sets.remove(&table);
                if !unit.inputs(rules).is_disjoint(&computed) {
                    let stored = engine.stored(table)?;
                    engine.push_exits(&unit, table, &stored, &mut sets);
                }
            }
            continue;
        }
        report(Progress { table: unit.tables[0], done, total });
        for (table, reached) in
            engine.spread(&unit, &mut sets).into_iter().filter(|(table, _)| wanted.contains(table))
        {
            let image = engine.image(table, &reached, submit)?;
            submit(Job::Publish(image))?;
        }
        done += unit.work(rules);
    }
    Ok(())
}

type Sets = BTreeMap<Material, Reached>;

impl Tiles<Planes> {
    /// Completes the sets of a unit, and pushes them on to the tables that it leads to.
    fn spread(&mut self, unit: &Unit, sets: &mut Sets) -> Vec<(Material, Reached)> {
        let own = Vec::from_iter(unit.tables.iter().map(|&table| {
            (table, sets.remove(&table).unwrap_or_else(|| Reached::new(table, self.rules)))
        }));
        if unit.is_cyclic {
            let pushed =
                Vec::from_iter(unit.tables.iter().map(|&table| Reached::new(table, self.rules)));
            let mut is_growing = true;
            while std::mem::take(&mut is_growing) {
                for (((table, from), (_, into)), pushed) in
                    own.iter().zip(own.iter().rev()).zip(&pushed)
                {
                    is_growing |=
                        self.push(from, Some(pushed), route_in_pair(*table, self.rules), into);
                }
            }
        }
        own.iter().for_each(|(table, from)| self.push_exits(unit, *table, from, sets));
        own
    }

    /// Pushes the whole set of one of a unit's tables along the moves that leave the unit.
    fn push_exits(&mut self, unit: &Unit, table: Material, from: &Reached, sets: &mut Sets) {
        for way in ways(table, self.rules) {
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
        let reached = Reached { layout: table.layout, tiles };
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
        sets: &mut Sets,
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
        self.push_and_take(
            &after,
            taking(self.rules),
            Material { mover: into.mover - 1, ..into },
            takes - 1,
            sets,
        );
        // After one capture, the second may find nothing to take.
        if let Some(skip) =
            skipping(self.rules).filter(|_| route.motion == taking(self.rules).motion)
        {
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
        let (level, rules) = (self.level, self.rules);
        let links = Links::new(route, rules, into.layout);
        let found = self.regions.run(
            Order::by_clan(from.layout, Half::WHOLE).long_runs.clone(),
            || (Batch::default(), Vec::new()),
            |(batch, news), sheets| {
                dispatch!(level, simd => {
                    let mut is_any = false;
                    for sheet in
                        sheets.iter().map(|&index| &from.layout.sheets()[usize::from(index)])
                    {
                        news.clear();
                        for row in 0..sheet.outer.size() {
                            for column in 0..sheet.inner.size() {
                                let tile = sheet.tile(row, column);
                                let all = from.tiles[tile].load(Relaxed);
                                let new = pushed
                                    .map_or(all, |pushed| all & !pushed.tiles[tile].load(Relaxed));
                                if new != 0 {
                                    pushed.inspect(|pushed| pushed.tiles[tile].store(all, Relaxed));
                                    let view = links.views.of(sheet, row, column);
                                    news.push((
                                        view.ranks,
                                        unshuffled(simd, new, view.shuffle, false),
                                    ));
                                }
                            }
                        }
                        for news in news.chunks(BATCH) {
                            is_any = true;
                            batch.clear();
                            news.iter().for_each(|new| _ = batch.push(new.0));
                            batch.list(level, links.of(sheet));
                            batch
                                .links()
                                .iter()
                                .for_each(|link| prefetch_at(&into.tiles, link.tile()));
                            let plain = batch.links().iter().map(|&link| (link, !0));
                            for (link, cells) in plain.chain(batch.shielded_links()) {
                                let own =
                                    cells & links.crossings[link.crossing()] & news[link.owner()].1;
                                let cells =
                                    unshuffled(simd, own, link.shuffle(), link.is_transposed());
                                let target = &into.tiles[link.tile()];
                                if cells & !target.load(Relaxed) != 0 {
                                    target.fetch_or(cells, Relaxed);
                                }
                            }
                        }
                    }
                    is_any
                })
            },
        );
        found.contains(&true)
    }

    /// The file of a finished set, with the outcomes of its positions counted.
    fn image(
        &mut self,
        material: Material,
        reached: &Reached,
        sink: Sink,
    ) -> Result<TableImage, Error> {
        let (level, mut table) = (self.level, self.pool.blank(material)?);
        self.load(&mut table, Metric::Outcome)?;
        let count = |(): &mut (), part: Part<Planes>| dispatch!(level, simd => count_and_replace(simd, part, reached));
        let counts = self.regions.run(table.tasks(), || (), count);
        let Counts { wins, draws, losses } = counts.iter().map(|counts| counts.0).sum();
        let raw = Counts { wins: wins / 64, draws: draws / 64, losses: losses / 64 };
        let image = self.save(&table, &[Metric::Reachable], sink)?.remove(0);
        self.pool.release(table);
        Ok(image.with_counts(raw, counts.iter().map(|counts| counts.1).sum()))
    }
}

/// Counts the outcomes of the reached positions, raw and as classes, and puts the set in their place.
#[inline(always)]
fn count_and_replace<S: Simd>(simd: S, part: Part<Planes>, reached: &Reached) -> (Counts, Counts) {
    let (mut raw, mut classes) = (Counter::default(), Counter::default());
    for (sheet, tiles) in part {
        let cells_of = |row, column| reached.tiles[sheet.tile(row, column)].load(Relaxed);
        for (row, tiles) in tiles.chunks_mut(sheet.inner.size()).enumerate() {
            for (column, pattern) in sheet.patterns(row) {
                let mut cells = cells_of(row, column);
                if sheet.is_square() {
                    cells |= Planes::winning(cells_of(column, row)).transposed(simd).wins();
                }
                let (cells, outcomes) =
                    (whole_classes(simd, cells, pattern), tiles[column].wins_and_losses(simd));
                raw.add(outcomes, cells, pattern.weight);
                classes.add(outcomes, cells & pattern.kept, 1);
                tiles[column] = Planes::winning(cells);
            }
        }
    }
    (raw.counts(), classes.counts())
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
