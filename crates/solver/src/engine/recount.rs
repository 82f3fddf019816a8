//! Counting a table's raw and filtered positions again, from its files.

use fearless_simd::{Simd, dispatch};
use morris_board::Rules;
use morris_board::tiling::{Layout, Sheet};
use morris_db::format::TableFile;
use morris_db::{Counts, Error, Metric};

use super::census::Census;
use super::load::{Window, classes_of};
use crate::VectorPath;
use crate::gasser::GasserFilter;
use crate::parallel::Regions;
use crate::tile::{Planes, Tile};

/// A task has the sheets that start among so many classes.
const TASK_CLASSES: u32 = 1 << 21;

/// The raw and the filtered counts that belong in the headers of a table with these outcomes. Given
/// the file of its `reachable` positions, they are the counts for the header of that.
pub fn recount(
    outcomes: &TableFile,
    reachable: Option<&TableFile>,
    rules: Rules,
) -> Result<(Counts, Option<Counts>), Error> {
    let level = VectorPath::default().level;
    let table = outcomes.summary().material();
    let layout = Layout::of(table, rules);
    let gasser = GasserFilter::of(table, rules).filter(|_| reachable.is_none());
    let task_of = |sheet: &Sheet| sheet.first_class / TASK_CLASSES;
    let tasks = layout.sheets().chunk_by(|one, next| task_of(one) == task_of(next)).collect();
    let rooms = || [Metric::Outcome, Metric::Reachable].map(Window::room);
    let count = |[room, other_room]: &mut [Vec<u8>; 2], sheets: &[Sheet]| {
        let classes = classes_of(layout, &sheets[0], &sheets[sheets.len() - 1]);
        let outcomes = Window::new(outcomes, classes.clone(), room);
        let reachable = reachable.map(|file| Window::new(file, classes, other_room));
        dispatch!(level, simd => count_sheets(simd, sheets, outcomes, reachable, gasser.as_ref()))
    };
    let mut total = Census::default();
    for census in Regions::default().run(layout.tiles(), tasks, rooms, count) {
        total += census?;
    }
    let is_filtered = gasser.is_some() || reachable.is_some();
    Ok((total.raw(), is_filtered.then(|| total.filtered())))
}

#[inline(always)]
fn count_sheets<S: Simd>(
    simd: S,
    sheets: &[Sheet],
    mut outcomes: Window,
    mut reachable: Option<Window>,
    gasser: Option<&GasserFilter>,
) -> Result<Census, Error> {
    let widest = sheets.iter().map(|sheet| sheet.inner.size()).max().unwrap_or(0);
    let mut values = vec![Planes::LOST; widest];
    // A reachable class has the code of a win. Without that file, every class counts.
    let mut counted = vec![Planes::winning(!0); widest];
    let mut census = Census::default();
    for sheet in sheets {
        for row in 0..sheet.outer.size() {
            outcomes.read_row(simd, sheet, row, &mut values)?;
            if let Some(reachable) = &mut reachable {
                reachable.read_row(simd, sheet, row, &mut counted)?;
            }
            let gasser = gasser.map(|filter| filter.row(sheet, row));
            for (column, pattern) in sheet.patterns(row) {
                let outcomes = values[column].wins_and_losses(simd);
                let cells = counted[column].wins();
                let passing = gasser.as_ref().map_or(cells, |filter| filter.cells(column));
                census.add_raw(outcomes, cells, pattern);
                census.add_filtered(outcomes, passing, pattern);
            }
        }
    }
    Ok(census)
}
