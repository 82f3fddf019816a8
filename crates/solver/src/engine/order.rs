//! The order in which the sheets of a table are worked through.
//!
//! No move changes the opponent's stones. So the sheets that agree in those, as far as a sheet can
//! tell, read the same few sheets and no others: they are a *clan*. A clan and all that it reads
//! fit in the cache, so clan by clan each tile comes from memory once, and not five times.

use morris_board::tiling::{Layout, Ring, Sheet};

use crate::memo::Memo;
use crate::parallel::task_size;

/// The sheets in which one side has an even number of stones on the middle ring's spokes, or an odd
/// number; or all the sheets.
///
/// About every other move of that side changes the number by one. So if the four halves of a pair
/// are swept in the right order, news travels up to four plies in a round, and not two.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Half {
    /// The places on which each side's stones count.
    counted: Ring,
    pub parity: usize,
}

impl Half {
    pub const WHOLE: Half = Half { counted: Ring { mover: 0, opponent: 0 }, parity: 0 };

    /// A round of sweeps through one or two tables, each as the table's index and its half.
    pub fn round(tables: usize) -> Vec<(usize, Half)> {
        const SPOKES: u8 = 0b0101_0101;
        // The stones that count are those of the stronger side, which moves in the first table. The
        // weaker side starts, since its losses are what the stronger side's wins follow from.
        let moving = |parity| Half { counted: Ring { mover: SPOKES, opponent: 0 }, parity };
        let waiting = |parity| Half { counted: Ring { mover: 0, opponent: SPOKES }, parity };
        match tables {
            1 => vec![(0, Half::WHOLE)],
            _ => vec![(1, waiting(0)), (0, moving(1)), (1, waiting(1)), (0, moving(0))],
        }
    }

    fn has(self, sheet: &Sheet) -> bool {
        let ring = sheet.middle.ring();
        let counted = ring.mover & self.counted.mover | ring.opponent & self.counted.opponent;
        counted.count_ones() as usize % 2 == self.parity
    }
}

/// Some sheets of a table: the work of one task.
#[derive(Clone, Copy)]
pub struct Run {
    /// Their indexes in the table's layout.
    pub sheets: &'static [u16],
    pub tiles: usize,
}

impl Run {
    pub fn sheets(self, layout: &'static Layout) -> impl Iterator<Item = &'static Sheet> {
        self.sheets.iter().map(|&index| &layout.sheets()[usize::from(index)])
    }
}

/// Some of a table's sheets in some order, cut into runs.
pub struct Order {
    pub tiles: usize,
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
        static KNOWN: Memo<(usize, Option<Half>), Order> = Memo::new();
        KNOWN.get((std::ptr::from_ref(layout).addr(), clans), || Order::new(layout, clans))
    }

    fn new(layout: &'static Layout, clans: Option<Half>) -> Order {
        let sheet = |index: &u16| &layout.sheets()[usize::from(*index)];
        let mut sheets: Vec<u16> = (0..layout.sheets().len()).map(|index| index as u16).collect();
        if let Some(half) = clans {
            sheets.retain(|index| half.has(sheet(index)));
            sheets.sort_by_cached_key(|index| clan(sheet(index)));
        }
        let tiles = sheets.iter().map(|index| sheet(index).tiles()).sum();
        let sheets = Vec::leak(sheets);
        let size = task_size(layout.tiles()).clamp(1 << 10, 1 << 13);
        Order { tiles, runs: cut(layout, sheets, size), long_runs: cut(layout, sheets, 4 * size) }
    }
}

/// The opponent's stones on the middle ring, and their numbers on the other two.
fn clan(sheet: &Sheet) -> u64 {
    let (middle, _) = Ring { mover: 0, ..sheet.middle.ring() }.shape();
    (middle.index() as u64) << 8 | u64::from(sheet.outer.opponent.min(sheet.inner.opponent))
}

/// Runs that each have at least so many tiles, but for the last.
fn cut(layout: &Layout, sheets: &'static [u16], size: usize) -> Vec<Run> {
    let mut runs = Vec::new();
    let mut start = 0;
    let mut tiles = 0;
    for (end, &index) in (1..).zip(sheets) {
        tiles += layout.sheets()[usize::from(index)].tiles();
        if tiles >= size || end == sheets.len() {
            runs.push(Run { sheets: &sheets[start..end], tiles });
            start = end;
            tiles = 0;
        }
    }
    runs
}
