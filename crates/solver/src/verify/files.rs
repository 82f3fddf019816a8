//! Decoding a table's files in full, and comparing them with their headers and with each other.

use fearless_simd::Simd;
use morris_board::{Material, PerfectHash};
use morris_db::store::{FileName, TableFile, Tally, code};
use morris_db::{Error, Metric, Tablebase};
use rayon::prelude::*;

use super::{Failure, Verification};
use crate::VectorPath;
use crate::vector::on_path;

/// The values that one task decodes: whole blocks in either metric.
const STRETCH: usize = 4 * Metric::Outcome.block_len();

/// Checks a table's files, and returns the metrics in which its values can be read.
pub fn check(tables: &Tablebase, table: Material, result: &mut Verification) -> Vec<Metric> {
    let folder = tables.folder();
    let mut files = Vec::new();
    for metric in Vec::from_iter(result.coverage.keys().copied()) {
        // Counts with distances stand in for the outcomes too.
        let counted = [metric, Metric::Distance]
            .into_iter()
            .find(|&m| folder.has(FileName::counts(table, m)));
        match (TableFile::open(folder, table, metric), counted) {
            (Ok(file), _) => files.push(file),
            (Err(Error::Missing { .. }), Some(counted)) => {
                match folder.summary(FileName::counts(table, counted)) {
                    Ok(_) => result.covered(metric).counts_only += 1,
                    Err(error) => {
                        result.failures.extend((counted == metric).then_some(Failure::File(error)))
                    }
                }
            }
            (Err(error), _) => result.failures.push(Failure::File(error)),
        }
    }

    let classes = files.first().map_or(0, |file| file.summary().classes().total() as usize);
    let path = VectorPath::default();
    let stretches: Vec<Stretch> = (0..classes.div_ceil(STRETCH))
        .into_par_iter()
        .map_init(Default::default, |buffers, index| {
            on_path!(path, simd => simd.vectorize(#[inline(always)] || read(&files, index, buffers)))
        })
        .collect();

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
    result.failures.extend(mismatch.and_then(|index| disagreement(tables, table, index)));

    let mut readable = Vec::new();
    for (file, tally) in files.iter().zip(tallies) {
        let header = file.summary();
        readable.extend(tally.is_ok().then_some(header.metric()));
        match tally.map(|tally| tally.summary(table, header.raw(), header.gasser())) {
            Ok(found) if found == *header => result.covered(header.metric()).sound_files += 1,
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
    let mut tallies = Vec::new();
    for (file, packed) in files.iter().zip(&mut *buffers) {
        tallies.push(decode(file, index, packed));
    }
    let mut mismatch = None;
    if let [Ok(_), Ok(_)] = tallies[..] {
        let [outcomes, scores, implied] = buffers;
        for score in scores.iter_mut() {
            *score = code::outcome_of_score(*score);
        }
        code::pack_outcomes(scores, implied);
        if implied != outcomes {
            let differs = |&at: &usize| Metric::Outcome.code_at(outcomes, at) != scores[at];
            mismatch = (0..scores.len()).find(differs).map(|at| index * STRETCH + at);
        }
    }
    Stretch { tallies, mismatch }
}

#[inline(always)]
fn decode(file: &TableFile, stretch: usize, packed: &mut Vec<u8>) -> Result<Tally, Error> {
    let metric = file.summary().metric();
    let per_stretch = STRETCH / metric.block_len();
    let blocks = stretch * per_stretch..file.blocks().min((stretch + 1) * per_stretch);
    packed.resize(blocks.clone().map(|block| file.packed_len(block)).sum(), 0);
    let mut tally = Tally::new(metric);
    for (block, packed) in blocks.zip(packed.chunks_mut(file.packed_len(0))) {
        file.decode(block, packed)?;
        tally.add_block(packed, file.block_len(block));
    }
    Ok(tally)
}

fn disagreement(tables: &Tablebase, table: Material, index: usize) -> Option<Failure> {
    let position = PerfectHash::new(table)?.position(index as u64)?;
    Some(match Metric::ALL.map(|metric| tables.value_in(&position, metric)) {
        [Ok(stored), Ok(expected)] => {
            Failure::Value { position, metric: Metric::Outcome, stored, expected }
        }
        [Err(error), _] | [_, Err(error)] => Failure::File(error),
    })
}
