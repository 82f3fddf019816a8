//! The lines drawn on the board: which points are adjacent, and which three make a mill.

use crate::{Point, Rules, Stones};

/// Twelve sides of rings, four spokes, and last the four diagonals. The middle point is second.
const LINES: [[Point; 3]; 20] = {
    let mut lines = [[Point::on_ring(0, 0); 3]; 20];
    let mut side = 0;
    while side < 4 {
        let spoke = 2 * side as u8;
        let mut ring = 0;
        while ring < 3 {
            lines[ring as usize * 4 + side] = [
                Point::on_ring(ring, spoke + 7),
                Point::on_ring(ring, spoke),
                Point::on_ring(ring, spoke + 1),
            ];
            lines[12 + side][ring as usize] = Point::on_ring(ring, spoke);
            lines[16 + side][ring as usize] = Point::on_ring(ring, spoke + 1);
            ring += 1;
        }
        side += 1;
    }
    lines
};

/// Lookup tables for the first `count` of [`LINES`].
struct Board {
    count: usize,
    mills: [Stones; 20],
    neighbours: [Stones; 24],
    /// The mills through each point, as bits by index into `mills`.
    through: [u32; 24],
}

impl Board {
    const fn with_lines(count: usize) -> Board {
        let mut board = Board {
            count,
            mills: [Stones::NONE; 20],
            neighbours: [Stones::NONE; 24],
            through: [0; 24],
        };
        let mut line = 0;
        while line < count {
            let [first, middle, last] = LINES[line];
            board.mills[line] = Stones::NONE.with(first).with(middle).with(last);
            board.neighbours[first.index()] = board.neighbours[first.index()].with(middle);
            board.neighbours[last.index()] = board.neighbours[last.index()].with(middle);
            board.neighbours[middle.index()] =
                board.neighbours[middle.index()].with(first).with(last);
            board.through[first.index()] |= 1 << line;
            board.through[middle.index()] |= 1 << line;
            board.through[last.index()] |= 1 << line;
            line += 1;
        }
        board
    }
}

static PLAIN: Board = Board::with_lines(16);
static WITH_DIAGONALS: Board = Board::with_lines(20);

impl Rules {
    fn board(self) -> &'static Board {
        if self.has_diagonals() { &WITH_DIAGONALS } else { &PLAIN }
    }

    /// The lines of three, each from one end to the other.
    pub fn lines(self) -> &'static [[Point; 3]] {
        &LINES[..self.board().count]
    }

    /// The lines of three, as sets.
    pub fn mills(self) -> &'static [Stones] {
        &self.board().mills[..self.board().count]
    }

    /// The points that a stone on `point` can slide to.
    pub fn neighbours(self, point: Point) -> Stones {
        self.board().neighbours[point.index()]
    }

    /// Those of `stones` that stand in a mill.
    pub fn in_mills(self, stones: Stones) -> Stones {
        let closed = self.mills().iter().filter(|&&mill| stones.covers(mill));
        closed.fold(Stones::NONE, |all, &mill| all | mill)
    }

    /// The fewest moves that can have closed every mill of `stones`, and so the fewest captures
    /// that their side has made. One move closes every mill through its stone.
    #[doc(hidden)]
    pub fn captures_implied(self, stones: Stones) -> usize {
        let mill = self.mills().iter().find(|&&mill| stones.covers(mill));
        let choices = mill.into_iter().flat_map(|mill| mill.iter());
        choices.map(|point| 1 + self.captures_implied(stones.without(point))).min().unwrap_or(0)
    }

    /// How many mills of `stones` pass through `point`.
    pub(crate) fn mills_through(self, point: Point, stones: Stones) -> u8 {
        let board = self.board();
        let (mut lines, mut count) = (board.through[point.index()], 0);
        while lines != 0 {
            count += u8::from(stones.covers(board.mills[lines.trailing_zeros() as usize]));
            lines &= lines - 1;
        }
        count
    }
}
