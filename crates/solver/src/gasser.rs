//! The positions that Gasser counted. He left out those whose mills imply more captures than the
//! other side has suffered.

use std::sync::{LazyLock, OnceLock};

use morris_board::tiling::{Cells, Shape, Sheet};
use morris_board::{Material, Rules, Stones};

/// Nine stones make at most three separate mills, so three captures explain any position.
const ENOUGH_CAPTURES: usize = 3;
/// Each side of a ring has no stone on its spoke, a stone there, or a mill. Nothing else about a
/// ring matters to the mills of the board.
const SIGNATURES: usize = 3usize.pow(4);

/// By the signatures of three rings and by a number of captures, the cells that it explains.
static EXPLAINED: LazyLock<Vec<OnceLock<[Cells; ENOUGH_CAPTURES]>>> =
    LazyLock::new(|| vec![OnceLock::new(); SIGNATURES.pow(3)]);

pub(crate) struct GasserFilter {
    /// The captures that the mover and the opponent have made.
    captures: [usize; 2],
    /// By shape, the signatures of the mover's and the opponent's stones.
    signatures: Vec<[u8; 2]>,
    explained: &'static [OnceLock<[Cells; ENOUGH_CAPTURES]>],
}

impl GasserFilter {
    /// The filter, for the tables that Gasser built.
    pub fn of(material: Material, rules: Rules) -> Option<GasserFilter> {
        if rules != Rules::default() || !material.is_moving() {
            return None;
        }
        let taken = |left: u8| usize::from(rules.stones() - left);
        let signatures =
            |shape: Shape| [signature(shape.ring().mover), signature(shape.ring().opponent)];
        Some(GasserFilter {
            captures: [taken(material.opponent), taken(material.mover)],
            signatures: Shape::all().map(signatures).collect(),
            explained: &EXPLAINED,
        })
    }

    /// The filter along one row of a sheet.
    #[inline(always)]
    pub fn row<'a>(&'a self, sheet: &'a Sheet, row: usize) -> RowFilter<'a> {
        let of = |shape: Shape| self.signatures[shape.index()];
        let middle = of(sheet.middle);
        let outer = of(sheet.outer.shape(row));
        let key = |side: usize| {
            (usize::from(middle[side]) * SIGNATURES + usize::from(outer[side])) * SIGNATURES
        };
        let columns = &self.signatures[sheet.inner.shape(0).index()..];
        RowFilter { filter: self, sheet, row, columns, keys: [key(0), key(1)] }
    }
}

pub(crate) struct RowFilter<'a> {
    filter: &'a GasserFilter,
    sheet: &'a Sheet,
    row: usize,
    /// The signatures of each column.
    columns: &'a [[u8; 2]],
    /// For each side, where the row's part of [`EXPLAINED`] starts.
    keys: [usize; 2],
}

impl RowFilter<'_> {
    /// The cells of a tile that pass.
    #[inline(always)]
    pub fn cells(&self, column: usize) -> Cells {
        let mut cells = !0;
        for side in 0..2 {
            let captures = self.filter.captures[side];
            if captures < ENOUGH_CAPTURES {
                let key = self.keys[side] + usize::from(self.columns[column][side]);
                let explained = &self.filter.explained[key];
                cells &=
                    explained.get_or_init(|| explain(self.sheet, self.row, column, side))[captures];
            }
        }
        cells
    }
}

fn signature(stones: u8) -> u8 {
    let side = |spoke| stones.rotate_right(spoke) & 0b1000_0011;
    [0, 2, 4, 6]
        .map(side)
        .into_iter()
        .fold(0, |sum, side| 3 * sum + (side & 1) + u8::from(side == 0b1000_0011))
}

#[cold]
fn explain(sheet: &Sheet, row: usize, column: usize, side: usize) -> [Cells; ENOUGH_CAPTURES] {
    let needed: [usize; 64] = std::array::from_fn(|cell| {
        let stones: [Stones; 2] = sheet.stones(row, column, cell).into();
        Rules::default().captures_implied(stones[side])
    });
    std::array::from_fn(|captures| {
        (0..64).filter(|&cell| needed[cell] <= captures).map(|cell| 1 << cell).sum()
    })
}
