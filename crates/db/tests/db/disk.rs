//! Files that change while they are open.

#![cfg(feature = "fs")]

use std::fs;

use crate::common::{THREES, figure_9, files, fixture};
use morris_board::{Outcome, PerfectHash, Plies};
use morris_db::storage::Mapped;
use morris_db::{Error, Metric, Tablebase};

#[test]
fn a_file_cut_or_overwritten_while_open_is_named_and_is_read_again_once_rebuilt() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("3-3.wdl");
    let position = "O*@*****/********/OO@***@* w".parse().unwrap();
    for format in ["format-1", "format-5"] {
        let sound = fs::read(fixture(format).join("3-3.wdl")).unwrap();
        for spoiled in [Vec::new(), sound[..200].to_vec(), vec![0x55; sound.len()]] {
            fs::write(&path, &sound).unwrap();
            let tables = Tablebase::open_with_cache(&path, 0).unwrap();
            let outcome = tables.outcome(&position).unwrap();

            fs::write(&path, spoiled).unwrap();
            let error = tables.outcome(&position).unwrap_err();
            assert!(
                matches!(&error, Error::Damaged { path: named, .. } if *named == path),
                "{error}"
            );

            fs::remove_file(&path).unwrap();
            fs::write(&path, &sound).unwrap();
            assert_eq!(tables.outcome(&position).unwrap(), outcome);
        }
    }
}

/// Of several threads, one may meet the cut in the open file while another opens it afresh.
#[test]
fn a_cut_is_told_in_the_same_words_whether_the_file_was_open_or_not() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("3-3.wdl");
    for format in ["format-1", "format-5"] {
        let sound = fs::read(fixture(format).join("3-3.wdl")).unwrap();
        for len in [0, 1, 16, 120, 200] {
            fs::write(&path, &sound).unwrap();
            let tables = Tablebase::open_with_cache(&path, 0).unwrap();
            tables.outcome(&figure_9()).unwrap();

            fs::write(&path, &sound[..len]).unwrap();
            let while_open = tables.outcome(&figure_9()).unwrap_err().to_string();
            let opened_afresh = tables.outcome(&figure_9()).unwrap_err().to_string();
            assert!(while_open.contains("3-3.wdl is cut short"), "{while_open}");
            assert_eq!(opened_afresh, while_open);
        }
    }
}

#[test]
fn a_walk_ends_after_its_file_is_cut() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("3-3.wdl");
    fs::copy(fixture("format-1/3-3.wdl"), &path).unwrap();
    let tables = Tablebase::open(&folder).unwrap();
    let mut walk = tables.entries(THREES).unwrap();
    fs::write(&path, []).unwrap();
    assert!(walk.next().unwrap().is_err() && walk.next().is_none());
}

#[test]
fn every_storage_and_cache_gives_the_values_of_a_walk_one_by_one_and_in_batches() {
    for format in ["format-1", "format-2", "format-4", "format-5"] {
        let path = fixture(format);
        let plain = Tablebase::open(&path).unwrap();
        let mut entries = Vec::new();
        for table in plain.rules().tables() {
            entries.extend(plain.entries(table).unwrap().map(Result::unwrap));
        }
        let mut random = fastrand::Rng::with_seed(1);
        random.shuffle(&mut entries);
        entries.truncate(2000);
        let mut expected = Vec::new();
        for (position, value) in &mut entries {
            *position = position.with_counter(random.u16(..12) * u16::from(random.bool()));
            let left = position.plies_left(plain.rules());
            let is_late = value.to_capture().is_some_and(|plies| Some(plies.0) > left);
            expected.push(if is_late { Outcome::Draw } else { value.outcome() });
        }
        let uncached = Tablebase::open_with_cache(&path, 0).unwrap();
        let mapped = Tablebase::from_storage(Mapped::new(&path)).unwrap();
        for tables in [plain, uncached, mapped] {
            let positions = entries.iter().map(|&(position, _)| position);
            let batch = tables.values_in(positions.clone(), Metric::Outcome);
            assert!(batch.map(|value| value.unwrap().outcome()).eq(expected.clone()));
            assert!(positions.map(|own| tables.outcome(&own).unwrap()).eq(expected.clone()));
        }
    }
}

#[test]
fn no_changed_byte_of_a_paged_file_goes_unseen_by_either_storage() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("3-3.wdl");
    let sound = fs::read(fixture("format-5/3-3.wdl")).unwrap();
    let rules = Tablebase::from_bytes(sound.clone()).unwrap().rules();
    let hash = PerfectHash::under(THREES, rules).unwrap();
    let one_of_each_page = || hash.positions_from(0).step_by(Metric::Outcome.page_len());
    for at in 0..sound.len() {
        let mut spoiled = sound.clone();
        spoiled[at] ^= 1 << (at % 8);
        fs::write(&path, spoiled).unwrap();
        for opened in [Tablebase::open(&path), Tablebase::from_storage(Mapped::new(&path))] {
            let values = opened.and_then(|tables| {
                tables.values_in(one_of_each_page(), Metric::Outcome).collect::<Result<Vec<_>, _>>()
            });
            assert!(matches!(values, Err(Error::Damaged { .. })), "byte {at}: {values:?}");
        }
        #[cfg(feature = "query")]
        {
            let positions: Vec<_> = one_of_each_page().collect();
            let outcomes = Tablebase::open(&path)
                .and_then(|tables| tables.outcomes(&positions, &morris_db::Stop::default()));
            assert!(matches!(outcomes, Err(Error::Damaged { .. })), "byte {at}: {outcomes:?}");
        }
    }
}

#[test]
fn a_pack_and_an_empty_folder_can_be_mapped() {
    let pack = Tablebase::from_storage(Mapped::new(fixture("format-3/three.pack"))).unwrap();
    assert!(pack.folder().is_pack());
    let folder = Tablebase::open(fixture("format-2")).unwrap();
    assert_eq!(pack.value(&figure_9()).unwrap(), folder.value(&figure_9()).unwrap());
    let missing = Tablebase::from_storage(Mapped::new(fixture("no such folder")));
    assert!(matches!(missing, Err(Error::NoTables { .. })));
}

#[test]
fn distances_that_are_added_later_are_found_by_a_refresh() {
    let folder = tempfile::tempdir().unwrap();
    let copy = |ending| {
        let wanted = files("format-1").filter(|(name, _)| name.ends_with(ending));
        for (name, bytes) in wanted {
            fs::write(folder.path().join(name), bytes).unwrap();
        }
    };
    copy(".wdl");
    let tables = Tablebase::open(&folder).unwrap();
    assert_eq!(tables.value(&figure_9()).unwrap().plies(), None);
    copy(".dist");
    tables.refresh().unwrap();
    assert_eq!(tables.value(&figure_9()).unwrap().plies(), Some(Plies(26)));
}

#[test]
fn a_single_file_opens_as_its_table() {
    let tables = Tablebase::open(fixture("format-1/3-3.dist")).unwrap();
    assert_eq!(tables.value(&figure_9()).unwrap().plies(), Some(Plies(26)));
    assert!(matches!(Tablebase::open(fixture("README.md")), Err(Error::NoTables { .. })));
}

#[cfg(target_os = "linux")]
#[test]
fn thousands_of_open_files_hold_few_descriptors() {
    use morris_db::storage::{Directory, Storage};

    let folder = Directory::new(fixture("format-1"));
    let open: Vec<_> = (0..5000).map(|_| folder.open("3-3.wdl").unwrap()).collect();
    for file in &open {
        let mut magic = [0; 8];
        file.read_at(0, &mut magic).unwrap();
        assert_eq!(&magic, b"MORRISDB");
    }
    assert!(fs::read_dir("/proc/self/fd").unwrap().count() < 200);
}
