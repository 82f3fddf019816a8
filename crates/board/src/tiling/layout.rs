use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use super::pattern::{GROUPS, SAME_SHAPE};
use super::shape::{CATALOGUE, Catalogue};
use super::{Family, Pattern, Ring, Shape, Twist};
use crate::{Material, Rules, Stones};

/// The tiles of one middle shape and two families: a row for each outer shape, and a column for
/// each inner shape.
///
/// The outer family is never above the inner one. When the two are the same the sheet is a
/// *square*: it has every tile twice, and only those with outer ≤ inner count towards the hash.
#[derive(Clone, Copy, Debug)]
pub struct Sheet {
    /// The shape of the middle ring, which is never twisted.
    pub middle: Shape,
    /// The shapes of the rows.
    pub outer: Family,
    /// The shapes of the columns.
    pub inner: Family,
    /// The number of the table's tiles before this sheet.
    pub first_tile: u32,
    /// The number of the table's symmetry classes before it.
    pub first_class: u32,
}

impl Sheet {
    /// The number of tiles, copies included.
    pub const fn tiles(&self) -> usize {
        self.outer.size() * self.inner.size()
    }

    /// Whether its rows and its columns are of one family.
    pub fn is_square(&self) -> bool {
        self.outer == self.inner
    }

    /// The first column of a row that is not a copy of another tile.
    pub fn first_column(&self, row: usize) -> usize {
        if self.is_square() { row } else { 0 }
    }

    /// The index of a tile within its table.
    pub const fn tile(&self, row: usize, column: usize) -> usize {
        self.first_tile as usize + row * self.inner.size() + column
    }

    /// The columns of a row from [`Sheet::first_column`] on, each with its tile's pattern.
    #[inline(always)]
    pub fn patterns(&self, row: usize) -> impl Iterator<Item = (usize, &'static Pattern)> {
        let patterns = Pattern::along_row(self.middle, self.outer.shape(row));
        let diagonal = if self.is_square() { row } else { usize::MAX };
        let first = self.first_column(row);
        (first..self.inner.size()).zip(self.inner.stabilisers_from(first)).map(
            move |(column, group)| {
                (column, &patterns[if column == diagonal { SAME_SHAPE } else { group }])
            },
        )
    }

    fn kept_cells(&'static self, row: usize) -> impl Iterator<Item = KeptCells> {
        self.patterns(row).map(move |(column, pattern)| {
            let cells = &pattern.cell_of_rank[..pattern.classes as usize];
            KeptCells { sheet: self, row, column, cells }
        })
    }

    /// The pattern of one tile.
    #[inline]
    pub fn pattern(&self, row: usize, column: usize) -> &'static Pattern {
        Pattern::of(self.middle, self.outer.shape(row), self.inner.shape(column))
    }

    /// The mover's and the opponent's stones in one cell.
    #[inline]
    pub fn stones(&self, row: usize, column: usize, cell: usize) -> (Stones, Stones) {
        let (mover, opponent) = self.of_row(row, cell / 8);
        let (inner_mover, inner_opponent) = self.of_column(column, cell % 8);
        (mover | inner_mover, opponent | inner_opponent)
    }

    /// Those on the middle and the outer ring.
    #[inline]
    pub(super) fn of_row(&self, row: usize, twist: usize) -> (Stones, Stones) {
        let middle = self.middle.ring();
        let outer = self.outer.shape(row).ring().twisted(Twist::from_index(twist));
        let join = |middle, outer| Stones::from_bits(u32::from_le_bytes([0, middle, outer, 0]));
        (join(middle.mover, outer.mover), join(middle.opponent, outer.opponent))
    }

    /// Those on the inner ring.
    #[inline]
    pub(super) fn of_column(&self, column: usize, twist: usize) -> (Stones, Stones) {
        let inner = self.inner.shape(column).ring().twisted(Twist::from_index(twist));
        (Stones::from_bits(inner.mover.into()), Stones::from_bits(inner.opponent.into()))
    }

    /// The classes of the sheet that come before a row.
    fn classes_before_row(&self, row: usize) -> u32 {
        OFFSETS.rows[self.middle.stabiliser() * Family::COUNT + self.inner.index()]
            [offset_slot(self.outer, row)]
    }

    /// The classes of a row that come before a column.
    fn classes_before_column(&self, row: usize, column: usize) -> u32 {
        let middle = self.middle.stabiliser();
        let outer = self.outer.shape(row).stabiliser();
        let diagonal = self.is_square().then_some(row);
        classes_in_row(&OFFSETS.columns, middle, outer, self.inner, diagonal, column)
    }
}

/// Where a tile is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TileAt {
    /// An index into [`Layout::sheets`].
    pub sheet: usize,
    /// The rank of its outer shape.
    pub row: usize,
    /// The rank of its inner shape.
    pub column: usize,
}

/// A tile, with those of its cells that stand for symmetry classes.
#[derive(Clone, Copy, Debug)]
pub struct KeptCells {
    /// The tile's sheet.
    pub sheet: &'static Sheet,
    /// Its row there.
    pub row: usize,
    /// Its column.
    pub column: usize,
    /// The cells, in the order of their classes.
    pub cells: &'static [u8],
}

/// The order of the tiles, and of the symmetry classes, for given numbers of stones on the board.
pub struct Layout {
    sheets: Vec<Sheet>,
    /// By middle and outer family, the first of their sheets, which differ in middle shape only.
    stacks: Vec<[u32; Family::COUNT]>,
    /// In the same way, that sheet's first class.
    first_classes: Vec<[u32; Family::COUNT]>,
    tiles: usize,
    classes: u32,
}

impl Layout {
    /// The layout of a table. That of two rings has the sheets whose middle ring is empty. They come
    /// first on three rings, so a position has the same index on both boards.
    ///
    /// # Panics
    /// If a side has more than twelve stones on the board.
    #[inline]
    pub fn of(material: Material, rules: Rules) -> &'static Layout {
        const SIDES: usize = Rules::MAX_STONES as usize + 1;
        static LAYOUTS: [[[OnceLock<Layout>; 2]; SIDES]; SIDES] =
            [const { [const { [const { OnceLock::new() }; 2] }; SIDES] }; SIDES];
        let Material { mover, opponent, .. } = material;
        let has_middle = rules.switches().rings == 3;
        LAYOUTS[usize::from(mover)][usize::from(opponent)][usize::from(has_middle)]
            .get_or_init(|| Layout::new(mover, opponent, has_middle))
    }

    fn new(mover: u8, opponent: u8, has_middle: bool) -> Layout {
        let stacks = vec![[0; Family::COUNT]; Family::COUNT];
        let first_classes = stacks.clone();
        let mut layout = Layout { sheets: Vec::new(), stacks, first_classes, tiles: 0, classes: 0 };
        // The inner ring has the stones that the other two leave.
        let rest = |middles: Family, outer: Family| {
            let mover = mover.checked_sub(middles.mover + outer.mover)?;
            Family::of(mover, opponent.checked_sub(middles.opponent + outer.opponent)?)
        };
        for middles in Family::all().take(if has_middle { Family::COUNT } else { 1 }) {
            for outer in Family::all() {
                if let Some(inner) = rest(middles, outer).filter(|&inner| outer <= inner) {
                    layout.add_stack(middles, outer, inner);
                }
            }
        }
        layout
    }

    fn add_stack(&mut self, middles: Family, outer: Family, inner: Family) {
        self.stacks[middles.index()][outer.index()] = self.sheets.len() as u32;
        self.first_classes[middles.index()][outer.index()] = self.classes;
        for middle in middles.shapes() {
            let first_tile = self.tiles as u32;
            let sheet = Sheet { middle, outer, inner, first_tile, first_class: self.classes };
            self.tiles += sheet.tiles();
            self.classes += sheet.classes_before_row(outer.size());
            self.sheets.push(sheet);
        }
    }

    /// The sheets, in the order of the table's file.
    pub fn sheets(&self) -> &[Sheet] {
        &self.sheets
    }

    /// The number of tiles.
    pub const fn tiles(&self) -> usize {
        self.tiles
    }

    /// The number of symmetry classes.
    pub const fn classes(&self) -> u64 {
        self.classes as u64
    }

    /// The sheet of a middle shape and the lower of the other two rings' families.
    #[inline]
    pub fn sheet(&self, middle: Shape, outer: Family) -> &Sheet {
        &self.sheets[self.stacks[middle.family().index()][outer.index()] as usize + middle.rank()]
    }

    /// The index of the symmetry class of a position with this layout's numbers of stones.
    #[inline]
    pub fn class(&self, mover: Stones, opponent: Stones) -> u64 {
        let mover = mover.bits().to_le_bytes();
        let opponent = opponent.bits().to_le_bytes();
        let ring = |index: usize| Ring { mover: mover[index], opponent: opponent[index] };
        // Each use of a lazy table checks that it is ready, so the catalogue is fetched once.
        let catalogue = &*CATALOGUE;
        let (middle, board_twist) = catalogue.shape_of(ring(1));
        let rings = [ring(0), ring(2)].map(|ring| ring.twisted(board_twist.inverse()));
        let [(outer, a), (inner, b)] = catalogue.shapes_in_order(rings);
        let (first, pattern) = self.first_class(catalogue, middle, outer, inner);
        u64::from(first + u32::from(pattern.rank_of_cell[8 * a.index() + b.index()]))
    }

    /// The first class of a tile, and its pattern. The tile's sheet is not read: a game has too
    /// many for the processor's cache, and waiting for one takes longer than all the rest.
    #[inline(always)]
    fn first_class(
        &self,
        catalogue: &Catalogue,
        middle: Shape,
        outer: Shape,
        inner: Shape,
    ) -> (u32, &'static Pattern) {
        let of_middle = catalogue.entry(middle);
        let of_outer = catalogue.entry(outer);
        let of_inner = catalogue.entry(inner);
        let offsets = &*OFFSETS;
        let row = of_outer.rank(outer);
        let column = of_inner.rank(inner);
        let middle_group = usize::from(of_middle.stabiliser);
        let outer_group = usize::from(of_outer.stabiliser);
        let outer_family = of_outer.family;
        let inner_family = of_inner.family;
        let stacks = self.first_classes[of_middle.family.index()][outer_family.index()];
        let sheets = offsets.classes_in_stack(middle, outer_family, inner_family);
        let rows = offsets.rows[middle_group * Family::COUNT + inner_family.index()]
            [offset_slot(outer_family, row)];
        let diagonal = (outer_family.index() == inner_family.index()).then_some(row);
        let columns = classes_in_row(
            &offsets.columns,
            middle_group,
            outer_group,
            inner_family,
            diagonal,
            column,
        );
        let inner_group = if inner == outer { SAME_SHAPE } else { of_inner.stabiliser.into() };
        (
            stacks + sheets + rows + columns,
            Pattern::of_groups(middle_group, outer_group, inner_group),
        )
    }

    /// For a tile of the layout with the colours exchanged, the class here of each of its cells.
    /// That is [`Layout::class`], with all but the last step taken once for the whole tile.
    #[inline]
    pub(super) fn classes_of_swapped(&self, tile: KeptCells) -> impl Fn(usize) -> u64 + use<> {
        let swapped = |shape: Shape| shape.ring().swapped().shape();
        let (middle, board_twist) = swapped(tile.sheet.middle);
        let (of_row, row_twist) = swapped(tile.sheet.outer.shape(tile.row));
        let (of_column, column_twist) = swapped(tile.sheet.inner.shape(tile.column));
        let (first, pattern) =
            self.first_class(&CATALOGUE, middle, of_row.min(of_column), of_row.max(of_column));
        let axis = |own: Twist, step: usize| -> [usize; 8] {
            std::array::from_fn(|at| {
                step * board_twist.inverse().after(Twist::from_index(at)).after(own).index()
            })
        };
        let is_transposed = of_row > of_column;
        let rows = axis(row_twist, if is_transposed { 1 } else { 8 });
        let columns = axis(column_twist, if is_transposed { 8 } else { 1 });
        move |cell| {
            let rank = pattern.rank_of_cell[rows[cell / 8 % 8] + columns[cell % 8]];
            u64::from(first + u32::from(rank))
        }
    }

    /// The kept cells of each tile, from a class on.
    pub fn tiles_from(&'static self, class: u64) -> impl Iterator<Item = KeptCells> + Send + Sync {
        let first = (class < self.classes()).then(|| self.locate(class));
        first.into_iter().flat_map(move |(at, mut skipped)| {
            let sheets = &self.sheets[at.sheet..];
            let rows = sheets
                .iter()
                .flat_map(|sheet| (0..sheet.outer.size()).map(move |row| (sheet, row)));
            let tiles = rows.skip(at.row).flat_map(|(sheet, row)| sheet.kept_cells(row));
            tiles.skip(at.column - sheets[0].first_column(at.row)).map(move |tile| {
                // Only the first tile may start within its cells.
                KeptCells { cells: &tile.cells[std::mem::take(&mut skipped)..], ..tile }
            })
        })
    }

    /// The tile of a class below [`Layout::classes`], and its rank among that tile's kept cells.
    pub fn locate(&self, class: u64) -> (TileAt, usize) {
        let index = self.sheets.partition_point(|sheet| u64::from(sheet.first_class) <= class) - 1;
        let sheet = &self.sheets[index];
        let rest = class as u32 - sheet.first_class;
        let row = last_of(0..sheet.outer.size(), |row| sheet.classes_before_row(row) <= rest);
        let rest = rest - sheet.classes_before_row(row);
        let columns = sheet.first_column(row)..sheet.inner.size();
        let column = last_of(columns, |column| sheet.classes_before_column(row, column) <= rest);
        let rank = rest - sheet.classes_before_column(row, column);
        (TileAt { sheet: index, row, column }, rank as usize)
    }
}

/// The last number for which something holds that holds for the first, and for all between.
fn last_of(numbers: Range<usize>, holds: impl Fn(usize) -> bool) -> usize {
    let mut last = numbers.start;
    let mut len = numbers.len();
    while len > 1 {
        last = select_unpredictable(holds(last + len / 2), last + len / 2, last);
        len -= len / 2;
    }
    last
}

/// Running totals of kept cells, family by family. They depend on the fixed rings only through
/// their stabilisers, so all tables share them.
struct Offsets {
    /// By middle and outer stabiliser, along the inner shapes.
    columns: Vec<Totals>,
    /// By middle stabiliser and inner family, along the outer shapes.
    rows: Vec<Totals>,
    /// By outer and inner family, the classes of a sheet for each middle stabiliser.
    sheets: Vec<[u32; GROUPS]>,
    /// By shape, how many before it in its family have each stabiliser.
    earlier: Vec<[u8; GROUPS]>,
}

impl Offsets {
    /// The classes of a stack that come before the sheet of a middle shape.
    #[inline(always)]
    fn classes_in_stack(&self, middle: Shape, outer: Family, inner: Family) -> u32 {
        let sizes = &self.sheets[outer.index() * Family::COUNT + inner.index()];
        let counts = &self.earlier[middle.index()];
        sizes.iter().zip(counts).map(|(&size, &count)| size * u32::from(count)).sum()
    }
}

/// Each family has a total before each of its shapes, and one after the last.
type Totals = [u32; Shape::COUNT + Family::COUNT];

const fn offset_slot(family: Family, rank: usize) -> usize {
    family.shape(rank).index() + family.index()
}

fn running_totals(classes: impl Fn(Shape) -> u32) -> Totals {
    let mut totals = [0; _];
    for family in Family::all() {
        for (rank, shape) in family.shapes().enumerate() {
            totals[offset_slot(family, rank + 1)] =
                totals[offset_slot(family, rank)] + classes(shape);
        }
    }
    totals
}

/// The classes of a row before column `end`. The rows of a square start at their `diagonal`.
#[inline(always)]
fn classes_in_row(
    columns: &[Totals],
    middle: usize,
    outer: usize,
    inner: Family,
    diagonal: Option<usize>,
    end: usize,
) -> u32 {
    let before = |column| columns[middle * GROUPS + outer][offset_slot(inner, column)];
    match diagonal {
        None => before(end),
        Some(start) if start == end => 0,
        Some(start) => {
            Pattern::of_groups(middle, outer, SAME_SHAPE).classes + before(end) - before(start + 1)
        }
    }
}

static OFFSETS: LazyLock<Offsets> = LazyLock::new(|| {
    let mut columns = Vec::new();
    for middle in 0..GROUPS {
        for outer in 0..GROUPS {
            let classes =
                |inner: Shape| Pattern::of_groups(middle, outer, inner.stabiliser()).classes;
            columns.push(running_totals(classes));
        }
    }
    let mut rows = Vec::new();
    for middle in 0..GROUPS {
        for inner in Family::all() {
            rows.push(running_totals(|outer| {
                let diagonal = (outer.family() == inner).then(|| outer.rank());
                classes_in_row(&columns, middle, outer.stabiliser(), inner, diagonal, inner.size())
            }));
        }
    }
    let mut sheets = Vec::new();
    for outer in Family::all() {
        for inner in Family::all() {
            let end = offset_slot(outer, outer.size());
            sheets.push(std::array::from_fn(|middle| {
                rows[middle * Family::COUNT + inner.index()][end]
            }));
        }
    }
    let mut earlier = Vec::new();
    for family in Family::all() {
        let mut counts = [0; GROUPS];
        for shape in family.shapes() {
            earlier.push(counts);
            counts[shape.stabiliser()] += 1;
        }
    }
    Offsets { columns, rows, sheets, earlier }
});
