//! Decoding a table's files in full, and comparing them with their headers and with each other.

use fearless_simd::dispatch;
use morris_board::{Material, PerfectHash};
use morris_db::format::{FileName, TableFile, code};
use morris_db::{Error, Metric, Tablebase};

use super::{Failure, Verification};
use crate::VectorPath;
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
    // A solve may have found the reachable positions of only some tables.
    if tables.folder().has(table, Metric::Reachable) {
        check_together(tables, table, vec![Metric::Reachable], result);
    }
    check_together(tables, table, metrics_of(result, table), result)
}

fn check_together(
    tables: &Tablebase,
    table: Material,
    metrics: Vec<Metric>,
    result: &mut Verification,
) -> Vec<Metric> {
    let folder = tables.folder();
    let mut files = Vec::new();
    for metric in metrics {
        // Counts with distances stand in for the outcomes too.
        let counted = [metric, Metric::Distance]
            .into_iter()
            .find(|&m| folder.has_file(FileName::counts(table, m)));
        match (TableFile::open(folder, table, metric), counted) {
            (Ok(file), _) => files.push(file),
            (Err(Error::Missing { .. }), Some(counted)) => {
                match folder.summary_of_file(FileName::counts(table, counted)) {
                    Ok(_) => result.covered(metric).counts_only += 1,
                    Err(error) => {
                        result.failures.extend((counted == metric).then_some(Failure::File(error)))
                    }
                }
            }
            (Err(error), _) => result.failures.push(Failure::File(error)),
        }
    }

    // Plies are counted by their outcomes, and say nothing without them.
    files.retain({
        let has_outcomes =
            files.first().is_some_and(|file| file.summary().metric() == Metric::Outcome);
        move |file| has_outcomes || file.summary().metric() != Metric::ToCapture
    });
    let classes = files.first().map_or(0, TableFile::classes);
    let path = VectorPath::default();
    let tasks: Vec<usize> = (0..classes.div_ceil(STRETCH)).collect();
    let stretches = Regions::default().run(
        tasks.len() * STRETCH,
        tasks,
        Default::default,
        |buffers, index| dispatch!(path.level, _ => read(&files, index, buffers)),
    );

    let mut tallies: Vec<_> =
        files.iter().map(|file| Ok(Tally::new(file.summary().metric()))).collect();
    let mut mismatch = None;
    for stretch in stretches {
        mismatch = mismatch.or(stretch.mismatch);
        for (total, part) in tallies.iter_mut().zip(stretch.tallies) {
            match (&mut *total, part) {
                (Ok(total), Ok(part)) => total.append(&part),
                (Ok(_), Err(error)) => *total = Err(error),
                (Err(_), _) => {}
            }
        }
    }
    result.failures.extend(mismatch.and_then(|index| disagreement(tables, &files[1], index)));

    let mut readable = Vec::new();
    if tallies.first().is_some_and(Result::is_err) {
        files.retain(|file| file.summary().metric() != Metric::ToCapture);
    }
    for (file, tally) in files.iter().zip(tallies) {
        let header = file.summary();
        readable.extend(tally.is_ok().then_some(header.metric()));
        match tally {
            Ok(tally) if tally.matches(header) => result.covered(header.metric()).sound_files += 1,
            Ok(_) => result
                .failures
                .push(Failure::File(file.damaged("has values that do not match its header"))),
            Err(error) => result.failures.push(Failure::File(error)),
        }
    }
    readable
}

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
        tallies.push(decode(
            file,
            index,
            if at == 0 { &mut *first } else { &mut *second },
            scratch,
        ));
    }
    let mut mismatch = None;
    if let [Ok(_), Ok(_)] = tallies[..] {
        if files[1].summary().metric() == Metric::ToCapture {
            let differs = |(&plies, &outcome): (&u8, &u8)| (plies == 0) != (outcome == code::DRAW);
            if second.iter().zip(&*scratch).fold(false, |any, pair| any | differs(pair)) {
                mismatch = second.iter().zip(&*scratch).position(differs);
            }
        } else {
            second.iter_mut().for_each(|score| *score = codes::outcome_of_score(*score));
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
    let position =
        PerfectHash::under(other.summary().material(), tables.rules())?.position(index as u64)?;
    if other.summary().metric() == Metric::ToCapture {
        return Some(Failure::File(
            other.damaged(&format!("and the outcomes disagree on {position}")),
        ));
    }
    Some(
        match [Metric::Outcome, Metric::Distance].map(|metric| tables.value_in(&position, metric)) {
            [Ok(stored), Ok(expected)] => {
                Failure::Value { position, metric: Metric::Outcome, stored, expected }
            }
            [Err(error), _] | [_, Err(error)] => Failure::File(error),
        },
    )
}
