//! Decoding a table's files in full, and comparing them with their headers and with each other.

use fearless_simd::dispatch;
use morris_board::{Material, PerfectHash};
use morris_db::format::{FileName, TableFile, code};
use morris_db::{Error, Folder, Metric, Tablebase};

use super::{Failure, Verification};
use crate::VectorPath;
use crate::engine::recount;
use crate::files::{Tally, codes};
use crate::parallel::Regions;

/// The values that one task decodes: whole blocks in either metric.
const STRETCH: usize = 4 * Metric::Outcome.block_len();

/// The metrics in which a table should have a file, outcomes first.
pub fn metrics_of(result: &Verification, table: Material) -> Vec<Metric> {
    let is_due = |&metric: &Metric| match metric {
        Metric::ToCapture => table.counts_plies(result.rules),
        _ => metric != Metric::Reachable,
    };
    result.coverage.keys().copied().filter(is_due).collect()
}

/// Checks a table's files, and returns the metrics in which its values can be read.
pub fn check(tables: &Tablebase, table: Material, result: &mut Verification) -> Vec<Metric> {
    let mut files = Vec::new();
    // A solve may have found the reachable positions of only some tables.
    if tables.folder().has(table, Metric::Reachable) {
        files = check_together(tables, table, vec![Metric::Reachable], result);
    }
    files.extend(check_together(tables, table, metrics_of(result, table), result));
    let outcomes = files.iter().find(|checked| checked.metric() == Metric::Outcome);
    match outcomes {
        Some(outcomes) => {
            let counted = check_counts(&outcomes.file, &files, result);
            result.failures.extend(counted.err().map(Failure::File));
        }
        None => result.trusted_counts.push(table),
    }
    files.iter().map(Checked::metric).collect()
}

/// A file whose every block can be read.
struct Checked {
    file: TableFile,
    /// Whether its header has the histogram, the longest win and the checksum of its values.
    has_right_tally: bool,
}

impl Checked {
    const fn metric(&self) -> Metric {
        self.file.summary().metric()
    }
}

/// Compares the raw and filtered counts of each of a table's files with those of its outcomes.
fn check_counts(
    outcomes: &TableFile,
    files: &[Checked],
    result: &mut Verification,
) -> Result<(), Error> {
    let of_all = recount(outcomes, None, result.rules)?;
    for Checked { file, .. } in files.iter().filter(|checked| checked.has_right_tally) {
        let header = file.summary();
        let counts = match header.metric() {
            Metric::Reachable => recount(outcomes, Some(file), result.rules)?,
            _ => of_all,
        };
        if counts == (header.raw(), header.filtered()) {
            result.covered(header.metric()).sound_files += 1;
        } else {
            let error = file.damaged("has counts that do not match its values");
            result.failures.push(Failure::File(error));
        }
    }
    Ok(())
}

/// Reads one file, or one of outcomes and one of their plies side by side.
fn check_together(
    tables: &Tablebase,
    table: Material,
    metrics: Vec<Metric>,
    result: &mut Verification,
) -> Vec<Checked> {
    let mut files = open(tables.folder(), table, metrics, result);
    // Plies to a capture are counted by their outcomes, and say nothing without them.
    let needs_outcomes = |file: &TableFile| file.summary().metric() == Metric::ToCapture;
    if files.first().is_some_and(needs_outcomes) {
        files.clear();
    }
    let Stretch { tallies, mismatch } = read_whole(&files);
    result.failures.extend(mismatch.and_then(|index| disagreement(tables, &files[1], index)));
    if tallies.first().is_some_and(Result::is_err) {
        files.retain(|file| !needs_outcomes(file));
    }

    let mut readable = Vec::new();
    for (file, tally) in files.into_iter().zip(tallies) {
        match tally {
            Ok(tally) => {
                let has_right_tally = tally.matches(file.summary());
                if !has_right_tally {
                    let error = file.damaged("has values that do not match its header");
                    result.failures.push(Failure::File(error));
                }
                readable.push(Checked { file, has_right_tally });
            }
            Err(error) => result.failures.push(Failure::File(error)),
        }
    }
    readable
}

/// The files that open. Each of the others is noted as a failure, or as kept as counts only.
fn open(
    folder: &Folder,
    table: Material,
    metrics: Vec<Metric>,
    result: &mut Verification,
) -> Vec<TableFile> {
    let mut files = Vec::new();
    for metric in metrics {
        // Counts with distances stand in for the outcomes too.
        let stand_ins = [metric, Metric::Distance].map(|own| FileName::counts(table, own));
        let counts = stand_ins.into_iter().find(|&name| folder.has_file(name));
        match (TableFile::open(folder, table, metric), counts) {
            (Ok(file), _) => files.push(file),
            (Err(Error::Missing { .. }), Some(counts)) => match folder.summary_of_file(counts) {
                Ok(_) => result.covered(metric).counts_only += 1,
                Err(error) if counts.metric == metric => result.failures.push(Failure::File(error)),
                // It is named under its own metric.
                Err(_) => {}
            },
            (Err(error), _) => result.failures.push(Failure::File(error)),
        }
    }
    files
}

/// Reads every stretch, on all threads, and joins what they find.
fn read_whole(files: &[TableFile]) -> Stretch {
    let level = VectorPath::default().level;
    let classes = files.first().map_or(0, TableFile::classes);
    let tasks: Vec<usize> = (0..classes.div_ceil(STRETCH)).collect();
    let stretches = Regions::default().run(
        classes,
        tasks,
        Default::default,
        |buffers, index| dispatch!(level, _ => read(files, index, buffers)),
    );
    let tallies = files.iter().map(|file| Ok(Tally::new(file.summary().metric()))).collect();
    let mut whole = Stretch { tallies, mismatch: None };
    for stretch in stretches {
        whole.mismatch = whole.mismatch.or(stretch.mismatch);
        for (total, part) in whole.tallies.iter_mut().zip(stretch.tallies) {
            match (&mut *total, part) {
                (Ok(total), Ok(part)) => total.append(&part),
                (Ok(_), Err(error)) => *total = Err(error),
                (Err(_), _) => {}
            }
        }
    }
    whole
}

/// What some consecutive classes hold.
struct Stretch {
    /// For each file.
    tallies: Vec<Result<Tally, Error>>,
    /// The first class whose outcome is not that of its distance.
    mismatch: Option<usize>,
}

#[inline(always)]
fn read(files: &[TableFile], index: usize, buffers: &mut [Vec<u8>; 3]) -> Stretch {
    let [first, second, scratch] = buffers;
    let mut tallies: Vec<Result<Tally, Error>> = Vec::new();
    for (at, file) in files.iter().enumerate() {
        if file.summary().metric() == Metric::ToCapture {
            scratch.resize(STRETCH, 0);
            codes::unpack_outcomes(first, scratch);
        }
        let packed = if at == 0 { &mut *first } else { &mut *second };
        tallies.push(decode(file, index, packed, scratch));
    }
    let mut mismatch = None;
    if let [Ok(_), Ok(_)] = tallies[..] {
        if files[1].summary().metric() == Metric::ToCapture {
            let differs = |(&plies, &outcome): (&u8, &u8)| (plies == 0) != (outcome == code::DRAW);
            if second.iter().zip(&*scratch).fold(false, |any, pair| any | differs(pair)) {
                mismatch = second.iter().zip(&*scratch).position(differs);
            }
        } else {
            for score in second.iter_mut() {
                *score = codes::outcome_of_score(*score);
            }
            codes::pack_outcomes(second, scratch);
            if scratch != first {
                mismatch =
                    (0..second.len()).find(|&at| Metric::Outcome.code_at(first, at) != second[at]);
            }
        }
    }
    Stretch { tallies, mismatch: mismatch.map(|at| index * STRETCH + at) }
}

/// For plies to the next capture, `outcomes` are the stretch's, one to a byte.
#[inline(always)]
fn decode(
    file: &TableFile,
    stretch: usize,
    packed: &mut Vec<u8>,
    outcomes: &[u8],
) -> Result<Tally, Error> {
    let metric = file.summary().metric();
    let per_stretch = STRETCH / metric.block_len();
    let blocks = stretch * per_stretch..file.blocks().min((stretch + 1) * per_stretch);
    packed.resize(blocks.clone().map(|block| file.packed_len(block)).sum(), 0);
    let mut tally = Tally::new(metric);
    for (block, packed) in blocks.zip(packed.chunks_mut(file.packed_len(0))) {
        file.decode(block, packed)?;
        match metric {
            Metric::ToCapture => {
                tally.add_plies(packed, &outcomes[block % per_stretch * metric.block_len()..])
            }
            _ => tally.add_block(packed, file.block_len(block)),
        }
    }
    Ok(tally)
}

fn disagreement(tables: &Tablebase, other: &TableFile, index: usize) -> Option<Failure> {
    let hash = PerfectHash::under(other.summary().material(), tables.rules())?;
    let position = hash.position(index as u64)?;
    if other.summary().metric() == Metric::ToCapture {
        let error = other.damaged(&format!("and the outcomes disagree on {position}"));
        return Some(Failure::File(error));
    }
    // A lookup takes a draw from the outcomes, but a walk reads every distance.
    let distance = tables.entries(position.material()).map(|mut walk| walk.nth(index));
    let distance = distance.transpose()?.flatten().map(|(_, value)| value);
    Some(match (tables.value_in(&position, Metric::Outcome), distance) {
        (Ok(stored), Ok(expected)) => {
            Failure::Value { position, metric: Metric::Outcome, stored, expected }
        }
        (Err(error), _) | (_, Err(error)) => Failure::File(error),
    })
}
