//! The order in which the sheets of a table are worked through.
//!
//! No move changes the opponent's stones. So the sheets that agree in those, as far as a sheet can
//! tell, read the same few sheets and no others: they are a *clan*. A clan and all that it reads
//! fit in the cache, so clan by clan each tile comes from memory once, and not five times.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};

use morris_board::tiling::{Layout, Ring, Sheet};

use crate::parallel::{locked, task_size};

/// The sheets in which one side has an even number of stones on the middle ring's spokes, or an odd
/// number; or all the sheets.
///
/// About every other move of that side changes the number by one. So if the four halves of a pair
/// are swept in the right order, news travels up to four plies in a round, and not two.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Half {
    /// The places that count, for the mover and the opponent.
    counted: [u8; 2],
    pub parity: usize,
}

impl Half {
    pub const WHOLE: Half = Half { counted: [0; 2], parity: 0 };

    /// A round of sweeps through one or two tables, each as the table's index and its half.
    pub fn round(tables: usize) -> Vec<(usize, Half)> {
        const SPOKES: u8 = 0b0101_0101;
        // The stones that count are those of the stronger side, which moves in the first table. The
        // weaker side starts, since its losses are what the stronger side's wins follow from.
        let [moving, waiting] =
            [[SPOKES, 0], [0, SPOKES]].map(|counted| move |parity| Half { counted, parity });
        match tables {
            1 => vec![(0, Half::WHOLE)],
            _ => vec![(1, waiting(0)), (0, moving(1)), (1, waiting(1)), (0, moving(0))],
        }
    }

    fn has(self, sheet: &Sheet) -> bool {
        let ring = sheet.middle.ring();
        let counted = ring.mover & self.counted[0] | ring.opponent & self.counted[1];
        counted.count_ones() as usize % 2 == self.parity
    }
}

/// Some sheets by their indexes, after their number of tiles: the work of one task.
pub type Run = (usize, &'static [u16]);

/// Some of a table's sheets in some order, cut into runs.
pub struct Order {
    pub runs: Vec<Run>,
    /// Longer ones, for work that is light, or has no bands to fill.
    pub long_runs: Vec<Run>,
}

impl Order {
    /// Every sheet, as a file has them.
    pub fn stored(layout: &'static Layout) -> &'static Order {
        Order::of(layout, None)
    }

    /// The sheets of a half, clan by clan.
    pub fn by_clan(layout: &'static Layout, half: Half) -> &'static Order {
        Order::of(layout, Some(half))
    }

    /// There are few orders, and many tables share each, so they are kept.
    fn of(layout: &'static Layout, clans: Option<Half>) -> &'static Order {
        type Known = HashMap<(usize, Option<Half>), &'static Order>;
        static KNOWN: LazyLock<Mutex<Known>> = LazyLock::new(Mutex::default);
        locked(&KNOWN).entry((std::ptr::from_ref(layout).addr(), clans)).or_insert_with(|| {
            let keyed = (0..).zip(layout.sheets()).filter_map(|(index, sheet)| match clans {
                Some(half) => half.has(sheet).then(|| clan(sheet) << 16 | index),
                None => Some(index),
            });
            let mut keyed = Vec::from_iter(keyed);
            keyed.sort_unstable();
            let sheets = Vec::leak(keyed.into_iter().map(|key: u64| key as u16).collect());
            let size = task_size(layout.tiles()).clamp(1 << 10, 1 << 13);
            let [runs, long_runs] = [size, 4 * size].map(|size| cut(layout, sheets, size));
            Box::leak(Box::new(Order { runs, long_runs }))
        })
    }
}

/// The opponent's stones on the middle ring, and their numbers on the other two.
fn clan(sheet: &Sheet) -> u64 {
    let middle = Ring { mover: 0, ..sheet.middle.ring() }.shape().0;
    (middle.index() as u64) << 8 | u64::from(sheet.outer.opponent.min(sheet.inner.opponent))
}

fn cut(layout: &Layout, mut sheets: &'static [u16], size: usize) -> Vec<Run> {
    let next = || {
        let mut tiles = 0;
        let is_full = |&index: &u16| {
            tiles += layout.sheets()[usize::from(index)].tiles();
            tiles >= size
        };
        let len = sheets.iter().position(is_full).map_or(sheets.len(), |last| last + 1);
        sheets.split_off(..len).filter(|run| !run.is_empty()).map(|run| (tiles, run))
    };
    std::iter::from_fn(next).collect()
}
