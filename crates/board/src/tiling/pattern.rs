use std::sync::LazyLock;

use super::{Cells, Shape, Twist};

/// Which cells of a tile repeat a position. Of each symmetry class, the lowest cell is *kept*.
#[repr(C, align(64))]
pub struct Pattern {
    /// For each cell, the rank of its class among the kept cells.
    pub rank_of_cell: [u8; 64],
    /// The kept cells in order, padded with cell 0.
    pub cell_of_rank: [u8; 64],
    /// The same cells as a set.
    pub kept: Cells,
    /// The number of kept cells.
    pub classes: u32,
    /// How many positions, symmetric ones counted apart, a cell stands for, in 64ths.
    pub weight: u32,
    /// Its place in [`Pattern::all`].
    pub number: usize,
}

/// The subgroups of the square's symmetries.
pub(super) const GROUPS: usize = 10;
/// In place of the inner ring's group: the inner ring has the outer ring's shape.
pub(super) const SAME_SHAPE: usize = GROUPS;

static PATTERNS: LazyLock<Vec<Pattern>> = LazyLock::new(|| {
    let groups = Shape::stabilisers();
    let group = |index: usize| groups.get(index).map_or(&[Twist::IDENTITY][..], Vec::as_slice);
    let mut patterns = Vec::new();
    for middle in (0..GROUPS).map(group) {
        for outer in (0..GROUPS).map(group) {
            for inner in (0..GROUPS).map(group) {
                patterns.push(Pattern::new(middle, outer, inner, false));
            }
            patterns.push(Pattern::new(middle, outer, outer, true));
        }
    }
    for (number, pattern) in patterns.iter_mut().enumerate() {
        pattern.number = number;
    }
    patterns
});

impl Pattern {
    /// Every pattern, by its number.
    pub fn all() -> &'static [Pattern] {
        &PATTERNS
    }

    /// The pattern of the tile with these shapes.
    #[inline]
    pub fn of(middle: Shape, outer: Shape, inner: Shape) -> &'static Pattern {
        let inner = if inner == outer { SAME_SHAPE } else { inner.stabiliser() };
        Pattern::of_groups(middle.stabiliser(), outer.stabiliser(), inner)
    }

    /// The patterns of a row, by the inner ring's group.
    #[inline]
    pub(super) fn along_row(middle: Shape, outer: Shape) -> &'static [Pattern] {
        &PATTERNS[(middle.stabiliser() * GROUPS + outer.stabiliser()) * (GROUPS + 1)..]
    }

    #[inline]
    pub(super) fn of_groups(middle: usize, outer: usize, inner: usize) -> &'static Pattern {
        &PATTERNS[(middle * GROUPS + outer) * (GROUPS + 1) + inner]
    }

    /// The pattern for three shapes that the given twists leave unchanged.
    fn new(middle: &[Twist], outer: &[Twist], inner: &[Twist], same_shape: bool) -> Pattern {
        // The lowest twist that puts a shape's ring where each twist puts it.
        let lowest = |group: &[Twist]| -> [usize; 8] {
            std::array::from_fn(|twist| {
                let alike =
                    group.iter().map(|&still| Twist::from_index(twist).after(still).index());
                alike.fold(twist, usize::min)
            })
        };
        let lowest_outer = lowest(outer);
        let lowest_inner = lowest(inner);
        let weight: u32 =
            [middle, outer, inner].iter().map(|group| 8 / group.len() as u32).product();
        let weight = if same_shape { weight } else { 2 * weight };
        let mut pattern = Pattern {
            rank_of_cell: [0; 64],
            cell_of_rank: [0; 64],
            kept: 0,
            classes: 0,
            weight,
            number: 0,
        };
        for cell in 0..64 {
            let twins = middle.iter().map(|whole_board| {
                let a = lowest_outer[whole_board.after(Twist::from_index(cell / 8)).index()];
                let b = lowest_inner[whole_board.after(Twist::from_index(cell % 8)).index()];
                if same_shape { 8 * a.min(b) + a.max(b) } else { 8 * a + b }
            });
            let first = twins.fold(cell, usize::min);
            if first == cell {
                pattern.kept |= 1 << cell;
                pattern.cell_of_rank[pattern.classes as usize] = cell as u8;
                pattern.rank_of_cell[cell] = pattern.classes as u8;
                pattern.classes += 1;
            } else {
                pattern.rank_of_cell[cell] = pattern.rank_of_cell[first];
            }
        }
        pattern
    }
}
