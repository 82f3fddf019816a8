//! Files that change while they are open.

#![cfg(feature = "fs")]

use std::fs;

use crate::common::{THREES, figure_9, files, fixture};
use morris_board::Plies;
use morris_db::{Error, Tablebase};

#[test]
fn a_file_cut_or_overwritten_while_open_is_named_and_is_read_again_once_rebuilt() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("3-3.wdl");
    let sound = fs::read(fixture("format-1/3-3.wdl")).unwrap();
    for spoiled in [Vec::new(), sound[..200].to_vec(), vec![0x55; sound.len()]] {
        fs::write(&path, &sound).unwrap();
        let tables = Tablebase::open_with_cache(&folder, 0).unwrap();
        let outcome = tables.outcome(&figure_9()).unwrap();
        let mut walk = tables.entries(THREES).unwrap();

        fs::write(&path, spoiled).unwrap();
        let error = tables.outcome(&figure_9()).unwrap_err();
        assert!(matches!(&error, Error::Damaged { path: named, .. } if *named == path), "{error}");
        assert!(walk.next().unwrap().is_err() && walk.next().is_none());

        fs::remove_file(&path).unwrap();
        fs::write(&path, &sound).unwrap();
        assert_eq!(tables.outcome(&figure_9()).unwrap(), outcome);
    }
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
