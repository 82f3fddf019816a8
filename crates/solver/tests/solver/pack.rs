//! A pack against the folder that it was made from.

use std::path::PathBuf;

use crate::common::{options, solved, stones};
use morris_board::{DoubleMill, Material, PerfectHash, Rules, TakeFromMill, Variant};
use morris_db::{Metric, Query, Tablebase};
use morris_solver::{Error, Failure, Pack, PackOptions, Verification, VerifyOptions};
use rayon::prelude::*;
use tempfile::TempDir;

/// A folder, and in it a pack that leaves out all that it can.
fn packed(rules: Rules) -> (TempDir, PathBuf) {
    let folder = solved(options(rules, Metric::Outcome));
    let mut wanted = PackOptions::default();
    wanted.play = rules.has_limit();
    wanted.least_left_out = 0;
    let file = folder.path().join("game.pack");
    let size = Pack::prepare(&folder, wanted).unwrap().run(&file, |_| ()).unwrap();
    assert_eq!(size, file.metadata().unwrap().len());
    (folder, file)
}

/// Whole answers, for random positions of every table and with any counter.
fn answers_as_its_folder(rules: Rules) {
    let (folder, file) = packed(rules);
    let folder = Tablebase::open(&folder).unwrap();
    let pack = Tablebase::open(file).unwrap();
    assert!(pack.folder().is_pack() && !folder.folder().is_pack() && pack.rules() == rules);
    rules.tables().into_par_iter().for_each(|table| {
        assert_eq!(pack.folder().summary(table).unwrap(), folder.folder().summary(table).unwrap());
        let hash = PerfectHash::under(table, rules).unwrap();
        let mut random = fastrand::Rng::with_seed(5);
        for trial in 0..if table.is_moving() { 400 } else { 12 } {
            let position = hash.position(random.u64(..hash.classes())).unwrap();
            let counter =
                table.limit(rules).map_or(0, |limit| trial % 2 * random.u16(..=u16::from(limit)));
            let counted = position.with_counter(counter);
            assert_eq!(pack.answer(&counted).unwrap(), folder.answer(&counted).unwrap());
        }
    });
}

#[test]
fn four_stones() {
    answers_as_its_folder(stones(4));
}

#[test]
fn a_limit_that_cuts_many_wins_short() {
    answers_as_its_folder(stones(4).with_flying(false).with_limit(7, Some(4)).unwrap());
}

#[test]
fn other_rules() {
    let three = |variant| Rules::new(variant).with_stones(3).unwrap();
    answers_as_its_folder(three(Variant::Lasker).with_limit(9, None).unwrap());
    answers_as_its_folder(three(Variant::Morabaraba).with_flying(false));
    let uneven = three(Variant::Twelve).with_hands(3, 4).unwrap().with_double_mill(DoubleMill::Two);
    answers_as_its_folder(
        uneven.with_take_from_mill(TakeFromMill::Never).with_limit(5, None).unwrap(),
    );
}

#[test]
fn two_rings() {
    answers_as_its_folder(Rules::new(Variant::Five));
    let mut random = fastrand::Rng::with_seed(2);
    for limit in 5..9 {
        answers_as_its_folder(
            crate::common::random_rules(&mut random, 2, 4).with_limit(limit, None).unwrap(),
        );
    }
}

#[test]
fn queries_find_the_same_in_a_half_that_is_stored_and_one_that_is_not() {
    let (folder, file) = packed(stones(3).with_flying(false).with_limit(6, None).unwrap());
    let mut query = Query::default();
    query.tables = vec![Material::moving(3, 3)];
    query.plies = Some(4..=6);
    let [found, expected] =
        [&*file, folder.path()].map(|path| Tablebase::open(path).unwrap().count(&query).unwrap());
    assert!(found == expected && found > 0);
}

#[test]
fn verify_names_damage_to_any_byte() {
    let (_folder, file) = packed(stones(3).with_flying(false));
    let mut checks = VerifyOptions::default();
    checks.sample = 5;
    checks.threads = Some(1);
    assert!(Verification::run(&file, &checks, |_| ()).unwrap().failures.is_empty());
    let sound = std::fs::read(&file).unwrap();
    let flipped =
        (0..sound.len()).map(|at| [&sound[..at], &[sound[at] ^ 4], &sound[at + 1..]].concat());
    for damaged in flipped.chain([
        sound[..sound.len() - 1].to_vec(),
        sound[..20].to_vec(),
        [&sound[..], b"\n"].concat(),
    ]) {
        std::fs::write(&file, damaged).unwrap();
        let error = match Verification::run(&file, &checks, |_| ())
            .map(|mut result| result.failures.pop())
        {
            Err(Error::Tables(error)) | Ok(Some(Failure::File(error))) => error,
            other => panic!("{other:?}"),
        };
        assert!(matches!(error, morris_db::Error::DamagedPack { .. }), "{error}");
    }
}

#[test]
fn a_folder_whose_values_contradict_each_other_leaves_the_old_file() {
    let (folder, file) = packed(stones(3));
    let before = std::fs::read(&file).unwrap();
    let left_out = Material { mover: 2, opponent: 3, mover_hand: 1, opponent_hand: 0 };
    crate::common::rewrite(folder.path(), left_out, Metric::Outcome, |codes| {
        for code in codes {
            *code = (*code + 1) % 3;
        }
    });
    let mut wanted = PackOptions::default();
    wanted.least_left_out = 0;
    let error = Pack::prepare(&folder, wanted).unwrap().run(&file, |_| ()).unwrap_err();
    assert!(matches!(error, Error::PackDiffers { table, .. } if table == left_out), "{error}");
    assert!(
        std::fs::read(&file).unwrap() == before
            && crate::common::files(folder.path(), ".part").is_empty()
    );
}
