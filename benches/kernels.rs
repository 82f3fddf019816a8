//! The parts that a solve and a probe spend their time in. Run with `cargo bench --bench kernels`.

use std::hint::black_box;
use std::path::Path;
use std::time::Duration;

use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use morris_board::tiling::Layout;
use morris_board::{Material, PerfectHash, Position, Rules};
use morris_db::format::TableFile;
use morris_db::{Folder, Metric, Tablebase};
use morris_solver::files::Encoder;
use morris_solver::{Kernels, Solve, SolveOptions, VectorPath};

/// The largest table of the six-stone game, and the placing table that leads to it.
const MOVING: Material = Material::moving(6, 6);
const PLACING: Material = Material { mover: 5, opponent: 6, mover_hand: 1, opponent_hand: 0 };

fn positions(table: Material, count: usize) -> Vec<Position> {
    let hash = PerfectHash::new(table).unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    (0..count).map(|_| hash.position(random.u64(..hash.classes())).unwrap()).collect()
}

fn hashing(criterion: &mut Criterion) {
    let table = Material::moving(8, 8);
    let mut random = fastrand::Rng::with_seed(1);
    let hash = PerfectHash::new(table).unwrap();
    let positions = positions(table, 1000);
    let mut next = positions.iter().cycle();
    criterion.bench_function("hash/index", |b| b.iter(|| hash.index(next.next().unwrap())));
    criterion.bench_function("hash/position", |b| {
        b.iter(|| hash.position(random.u64(..hash.classes())))
    });
}

fn kernels(criterion: &mut Criterion, folder: &Folder) {
    for (name, table) in [("dense sweep", MOVING), ("placing pass", PLACING)] {
        let mut group = criterion.benchmark_group(name);
        group
            .sample_size(10)
            .throughput(Throughput::Elements(Layout::of(table, folder.rules()).tiles() as u64));
        for (path, metric) in VectorPath::available()
            .into_iter()
            .flat_map(|path| [Metric::Outcome, Metric::Distance].map(|m| (path, m)))
        {
            let mut kernels = Kernels::new(path, metric, folder);
            group.bench_function(format!("{path}/{metric:?}"), |b| {
                b.iter(|| kernels.quiet_pass(table).unwrap())
            });
        }
    }
}

fn block_coding(criterion: &mut Criterion, folder: &Folder) {
    for metric in [Metric::Outcome, Metric::Distance] {
        let file = TableFile::open(folder, MOVING, metric).unwrap();
        let block = file.blocks() / 2;
        let mut packed = vec![0; metric.block_len()];
        file.decode(block, &mut packed).unwrap();
        let codes = packed[..file.packed_len(block)].to_vec();
        let mut group = criterion.benchmark_group("block");
        let mut encoder = Encoder::new().unwrap();
        group.throughput(Throughput::Elements(metric.block_len() as u64));
        group.bench_function(format!("decode/{metric:?}"), |b| {
            b.iter(|| file.decode(block, &mut packed).unwrap())
        });
        group.bench_function(format!("encode/{metric:?}"), |b| {
            b.iter(|| encoder.encode_packed(metric, &codes, metric.block_len()).unwrap())
        });
    }
}

/// Probes 8-8 of the folder in `MORRIS_DB`, if that is set.
fn probing(criterion: &mut Criterion, own: &Path) {
    let (folder, table) = match std::env::var_os("MORRIS_DB") {
        Some(folder) => (folder.into(), Material::moving(8, 8)),
        None => (own.to_owned(), MOVING),
    };
    let positions = positions(table, 1000);
    let mut next = positions.iter().cycle();
    // A cache of no bytes keeps nothing, so every probe reads its page.
    for (name, cache) in [("probe/cached", 64 << 20), ("probe/reading", 0)] {
        let tables = Tablebase::open_with_cache(&folder, cache).unwrap();
        criterion
            .bench_function(name, |b| b.iter(|| tables.outcome(next.next().unwrap()).unwrap()));
    }
    // A new process, as the lookup tables of the hash are built only once in each.
    let open = |position: String| {
        let mut probe = std::process::Command::new(env!("CARGO_BIN_EXE_morris"));
        assert!(
            black_box(
                probe.args(["probe", "--json", &position, "--db"]).arg(&folder).output().unwrap()
            )
            .status
            .success()
        );
    };
    criterion.bench_function("probe/start, open and answer", |b| {
        b.iter_batched(|| next.next().unwrap().to_string(), open, BatchSize::SmallInput);
    });
}

fn all(criterion: &mut Criterion) {
    let directory = tempfile::tempdir().unwrap();
    let mut options = SolveOptions::new(Rules::default());
    options.metric = Metric::Distance;
    options.up_to = Some(MOVING);
    Solve::prepare(&directory, options).unwrap().run(|_| ()).unwrap();
    let folder = Folder::open(&directory).unwrap();
    hashing(criterion);
    kernels(criterion, &folder);
    block_coding(criterion, &folder);
    probing(criterion, directory.path());
}

criterion_group! {
    name = benches;
    config = Criterion::default().warm_up_time(Duration::from_millis(500)).measurement_time(Duration::from_secs(2));
    targets = all
}
criterion_main!(benches);
