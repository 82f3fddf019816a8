//! A quick, seeded run of the fuzz targets' checks.

mod checks;

use fastrand::Rng;

/// Changes, removes and repeats a few bytes of a sample.
fn mutated(sample: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut bytes = sample.to_vec();
    for _ in 0..random.usize(1..5) {
        let at = random.usize(..bytes.len());
        let other = *random.choice(sample).unwrap();
        match random.u8(..4) {
            0 => bytes[at] = random.u8(..),
            1 => bytes[at] = other,
            2 => bytes.insert(at, other),
            _ => drop(bytes.drain(at..=at)),
        }
    }
    bytes
}

fn run(samples: &str, check: fn(&[u8])) {
    for entry in
        std::fs::read_dir(format!("{}/tests/fuzz/seeds/{samples}", env!("CARGO_MANIFEST_DIR")))
            .unwrap()
    {
        let sample = std::fs::read(entry.unwrap().path()).unwrap();
        let mut random = Rng::with_seed(11);
        for _ in 0..3000 {
            check(&mutated(&sample, &mut random));
        }
    }
}

#[test]
fn positions() {
    run("position", checks::position);
}

#[test]
fn games() {
    run("game", checks::game);
}

fn run_edits(count: usize, check: fn(&[u8])) {
    let mut random = Rng::with_seed(11);
    for _ in 0..count {
        check(&(0..1 + 4 * random.usize(..4)).map(|_| random.u8(..)).collect::<Vec<_>>());
    }
}

#[test]
fn tables() {
    run_edits(3000, checks::table);
}

#[test]
fn packs() {
    run_edits(1000, checks::pack);
}
