use crate::tiling::{KeptCells, Layout};
use crate::{Material, Position, Rules, Stones};

/// A minimal perfect hash of the positions of one table, up to the 16 symmetries: every index
/// below [`PerfectHash::classes`] belongs to exactly one symmetry class.
///
/// ```
/// use morris_board::{Material, PerfectHash};
///
/// let hash = PerfectHash::new(Material::moving(3, 3)).unwrap();
/// assert_eq!(hash.classes(), 169_626);
/// let position = hash.position(1_000).unwrap();
/// assert_eq!(hash.index(&position), Some(1_000));
/// ```
#[derive(Clone, Copy)]
pub struct PerfectHash {
    material: Material,
    rules: Rules,
    layout: &'static Layout,
}

impl PerfectHash {
    /// [`PerfectHash::under`] rules with three rings.
    pub fn new(material: Material) -> Option<PerfectHash> {
        PerfectHash::under(material, Rules::default())
    }

    /// The hash of a table on the rules' board, unless a side has more than twelve stones, or the
    /// board too few points. A position has the same index on both boards.
    pub fn under(material: Material, rules: Rules) -> Option<PerfectHash> {
        let fits = material.mover_total().max(material.opponent_total()) <= Rules::MAX_STONES;
        let fits = fits && material.on_board() <= rules.points().len();
        fits.then(|| PerfectHash { material, rules, layout: Layout::of(material, rules) })
    }

    /// The number of symmetry classes.
    pub fn classes(&self) -> u64 {
        self.layout.classes()
    }

    /// The index of a position's class, if the position has this table's material and board.
    #[inline(always)]
    pub fn index(&self, position: &Position) -> Option<u64> {
        let belongs =
            position.material() == self.material && self.rules.points().covers(position.occupied());
        belongs.then(|| self.layout.class(position.mover, position.opponent))
    }

    /// [`PerfectHash::position`] for each index from `start` on, without the search for each.
    pub fn positions_from(&self, start: u64) -> Positions {
        let tiles = Box::new(self.layout.tiles_from(start));
        let none = [(Stones::NONE, Stones::NONE); 8];
        Positions { material: self.material, tiles, rows: none, columns: none, cells: &[] }
    }

    /// For each index from `start` on, the index of its position [passed](Position::passed), in the
    /// hash of the [swapped](Material::swapped) material.
    pub fn passed_from(&self, start: u64) -> impl Iterator<Item = u64> + use<> {
        let other = Layout::of(self.material.swapped(), self.rules);
        self.layout.tiles_from(start).flat_map(move |tile| {
            let class = other.classes_of_swapped(tile);
            tile.cells.iter().map(move |&cell| class(cell.into()))
        })
    }

    /// A position of the class with this index, if there is such a class.
    pub fn position(&self, index: u64) -> Option<Position> {
        (index < self.classes()).then(|| {
            let (at, rank) = self.layout.locate(index);
            let sheet = &self.layout.sheets()[at.sheet];
            let cell = sheet.pattern(at.row, at.column).cell_of_rank[rank];
            let (mover, opponent) = sheet.stones(at.row, at.column, usize::from(cell));
            Position::of(self.material, mover, opponent)
        })
    }
}

/// A position of each class of a table, in order.
pub struct Positions {
    material: Material,
    tiles: Box<dyn Iterator<Item = KeptCells> + Send + Sync>,
    /// The stones of each row and column of the tile in hand, and its cells that are still to come.
    rows: [(Stones, Stones); 8],
    columns: [(Stones, Stones); 8],
    cells: &'static [u8],
}

impl Positions {
    fn next_tile(&mut self) -> Option<()> {
        let KeptCells { sheet, row, column, cells } = self.tiles.next()?;
        self.rows = std::array::from_fn(|twist| sheet.of_row(row, twist));
        self.columns = std::array::from_fn(|twist| sheet.of_column(column, twist));
        self.cells = cells;
        Some(())
    }
}

impl Iterator for Positions {
    type Item = Position;

    #[inline(always)]
    fn next(&mut self) -> Option<Position> {
        if self.cells.is_empty() {
            self.next_tile()?;
        }
        let cell = usize::from(*self.cells.split_off_first()?);
        let (mover, opponent) = self.rows[cell / 8 % 8];
        let (inner_mover, inner_opponent) = self.columns[cell % 8];
        Some(Position::of(self.material, mover | inner_mover, opponent | inner_opponent))
    }
}
