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
        let first = (start < self.classes()).then(|| layout.locate(start));
        first.into_iter().flat_map(move |(at, rank)| {
            let rows = layout.sheets()[at.sheet..]
                .iter()
                .flat_map(|sheet| (0..sheet.outer.size()).map(move |row| (sheet, row)));
            let tiles = rows
                .skip(at.row)
                .flat_map(|(sheet, row)| sheet.patterns(row).map(move |tile| (sheet, row, tile)));
            let cells = tiles
                .skip(at.column - layout.sheets()[at.sheet].first_column(at.row))
                .flat_map(|(sheet, row, (column, pattern))| {
                    let kept = &pattern.cell_of_rank[..pattern.classes as usize];
                    kept.iter().map(move |&cell| sheet.stones(row, column, cell.into()))
                });
            cells.skip(rank).map(move |(mover, opponent)| Position::of(material, mover, opponent))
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
