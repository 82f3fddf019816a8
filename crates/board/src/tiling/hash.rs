use crate::tiling::Layout;
use crate::{Material, Position, Rules};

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
    layout: &'static Layout,
}

impl PerfectHash {
    /// The hash of a table, unless a side has more than twelve stones.
    pub fn new(material: Material) -> Option<PerfectHash> {
        let fits = material.mover_total().max(material.opponent_total()) <= Rules::MAX_STONES;
        fits.then(|| PerfectHash { material, layout: Layout::of(material) })
    }

    /// The number of symmetry classes.
    pub fn classes(&self) -> u64 {
        self.layout.classes()
    }

    /// The index of a position's class, if the position has this table's material.
    #[inline]
    pub fn index(&self, position: &Position) -> Option<u64> {
        let belongs = position.material() == self.material;
        belongs.then(|| self.layout.class(position.mover, position.opponent))
    }

    /// [`PerfectHash::position`] for each index from `start` on, without the search for each.
    pub fn positions_from(
        &self,
        start: u64,
    ) -> impl Iterator<Item = Position> + Send + Sync + use<> {
        let PerfectHash { material, layout } = *self;
        let cells = layout.tiles_from(start).flat_map(|(sheet, row, column, cells)| {
            cells.iter().map(move |&cell| sheet.stones(row, column, cell.into()))
        });
        cells.map(move |(mover, opponent)| Position::of(material, mover, opponent))
    }

    /// For each index from `start` on, the index of its position [passed](Position::passed), in the
    /// hash of the [swapped](Material::swapped) material.
    pub fn passed_from(&self, start: u64) -> impl Iterator<Item = u64> + use<> {
        let other = Layout::of(self.material.swapped());
        self.layout.tiles_from(start).flat_map(move |(sheet, row, column, cells)| {
            let class = other.classes_of_swapped(sheet, row, column);
            cells.iter().map(move |&cell| class(cell.into()))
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
