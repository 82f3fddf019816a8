//! Links against the ordinary move generator, cell by cell.

use fastrand::Rng;
use fearless_simd::{Level, dispatch};
use morris_board::tiling::{Layout, Sheet};
use morris_board::{
    DoubleMill, Material, Move, Position, Rules, Side, Stones, TakeFromMill, Variant,
};

use super::exits::{taking, ways};
use crate::moves::{Batch, Links, Route};
use crate::tile::{Scores, Tile};

/// A tile: its sheet, row and column.
type Spot = (&'static Sheet, usize, usize);

fn place_of(layout: &'static Layout, tile: usize) -> Spot {
    let sheet = layout.sheets().iter().rfind(|sheet| sheet.first_tile as usize <= tile).unwrap();
    let within = tile - sheet.first_tile as usize;
    (sheet, within / sheet.inner.size(), within % sheet.inner.size())
}

/// For each cell of a tile, the classes that a route's links lead to, in order.
fn linked(route: Route, rules: Rules, (sheet, row, column): Spot, into: Material) -> Vec<Vec<u64>> {
    let level = Level::new();
    let layout = Layout::of(into, rules);
    let links = Links::new(route, rules, layout);
    let mut batch = Batch::default();

    let view = links.views.of(sheet, row, column);
    batch.push(view.ranks);
    batch.list(level, links.of(sheet));

    // A tile whose cells hold their own numbers shows where a shuffle reads.
    let read = |shuffle: u16, transposed| -> [u8; 64] {
        let numbered: Scores = bytemuck::cast(std::array::from_fn::<u8, 64, _>(|cell| cell as u8));
        let shuffle = &Scores::shuffles()[usize::from(shuffle)];
        dispatch!(level, simd => {
            bytemuck::cast(Scores::store(numbered.shuffled(simd, shuffle, transposed)))
        })
    };
    let mut classes = vec![Vec::new(); 64];
    for (link, cells) in batch.links().iter().map(|&link| (link, !0)).chain(batch.shielded_links())
    {
        let (sheet, row, column) = place_of(layout, link.tile());
        let reached = read(link.shuffle(), link.is_transposed());
        for (classes, seen) in classes.iter_mut().zip(read(view.shuffle, false)) {
            if (cells & links.crossings[link.crossing()]) >> seen & 1 == 1 {
                let (mover, opponent) =
                    sheet.stones(row, column, reached[usize::from(seen)].into());
                classes.push(layout.class(mover, opponent));
            }
        }
    }
    for classes in classes.iter_mut() {
        classes.sort();
    }
    classes
}

/// The class after a move's motion, with its captures still to be made.
fn class_after(position: &Position, turn: Move, into: Material) -> u64 {
    let moved: Stones = turn.from().into_iter().chain(turn.to()).collect();
    let white = Stones::from_bits(position.stones(Side::White).bits() ^ moved.bits());
    Layout::of(into, Rules::default()).class(position.stones(Side::Black), white)
}

#[test]
#[expect(clippy::too_many_lines, reason = "moves and captures share each random tile")]
fn the_links_of_a_tile_are_the_moves_of_each_of_its_cells() {
    let mut random = Rng::with_seed(26);
    let mut by_takes = [0; 3];
    let mut captures = 0;
    for _ in 0..1500 {
        let mut switches = random.choice(Variant::ALL).unwrap().switches();
        switches.flying = random.bool();
        switches.fly_at = random.u8(3..=4);
        switches.move_while_placing = random.bool();
        switches.fly_with_empty_hand = random.bool();
        let rules = Rules::try_from(switches)
            .unwrap()
            .with_take_from_mill(*random.choice(TakeFromMill::ALL).unwrap())
            .with_double_mill(*random.choice(DoubleMill::ALL).unwrap());
        let table = random.choice(rules.tables()).unwrap();
        let layout = Layout::of(table, rules);
        let place @ (sheet, row, column) = place_of(layout, random.usize(..layout.tiles()));
        let positions: Vec<_> = (0..64)
            .map(|cell| {
                let (white, black) = sheet.stones(row, column, cell);
                Position::new((white, table.mover_hand), (black, table.opponent_hand), Side::White)
                    .unwrap()
            })
            .collect();
        let ways = ways(table, rules);
        for way in ways.iter().filter(|_| !table.fills_board(rules)) {
            let places = way.into.opponent > table.mover;
            for (position, linked) in
                positions.iter().zip(linked(way.route, rules, place, way.into))
            {
                let mut moves = position.moves(rules);
                moves.retain(|turn| turn.from().is_none() == places);
                // A turn is listed once for each choice of captures, and its motion is linked once.
                moves.dedup_by_key(|turn| (turn.from(), turn.to()));
                // Where mills always protect, a way's link is there even if its captures are not.
                let takes = |turn: &Move| match turn.takes().count() {
                    _ if rules.switches().take_from_mill == TakeFromMill::Never
                        && way.takes > 0 =>
                    {
                        let white = position.after(rules, *turn).stones(Side::White);
                        let closed = rules.mills().iter().filter(|&&mill| {
                            mill & white == mill && mill.contains(turn.to().unwrap())
                        });
                        closed.count().min(ways.iter().map(|way| way.takes.into()).max().unwrap())
                    }
                    takes => takes,
                };
                moves.retain(|turn| takes(turn) == usize::from(way.takes));
                let mut legal: Vec<_> =
                    moves.iter().map(|&turn| class_after(position, turn, way.into)).collect();
                legal.sort();
                assert_eq!(linked, legal, "{rules}: {position}, taking {}", way.takes);
                by_takes[usize::from(way.takes)] += legal.len();
            }
        }

        // The side to move is the one that loses a stone.
        let Some(mover) = table.mover.checked_sub(1) else { continue };
        let smaller = Material { mover, ..table };
        for (position, linked) in positions.iter().zip(linked(taking(rules), rules, place, smaller))
        {
            let [own, others] = Side::BOTH.map(|side| position.stones(side));
            let left = |point| own.iter().filter(|&other| other != point).collect::<Stones>();
            let loose: Vec<_> =
                own.iter().filter(|&point| !rules.in_mills(own).contains(point)).collect();
            let takes_any = match rules.switches().take_from_mill {
                TakeFromMill::Always => true,
                TakeFromMill::Never => false,
                _ => loose.is_empty(),
            };
            let victims = own.iter().filter(|point| takes_any || loose.contains(point));
            let mut legal: Vec<_> = victims
                .map(|point| Layout::of(smaller, rules).class(left(point), others))
                .collect();
            legal.sort();
            assert_eq!(linked, legal, "{rules}: {position}, losing a stone");
            captures += legal.len();
        }
    }
    assert!(by_takes.iter().all(|&moves| moves > 100) && captures > 100, "{by_takes:?}");
}
