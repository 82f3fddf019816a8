use super::*;

/// No stored table can lack a position, since the hash lists them. So the faults are made here.
#[test]
fn a_class_without_an_entry_is_named_and_so_is_an_entry_too_many() {
    let tables =
        Tablebase::open(concat!(env!("CARGO_MANIFEST_DIR"), "/../db/tests/data/format-1")).unwrap();
    let mut slabs =
        Slabs::read(&tables, Material::moving(3, 3), Metric::Outcome, By::Mover).unwrap();
    assert!(slabs.flaw().is_none() && slabs.classes == 169_626);
    slabs.entries += 1;
    assert_eq!(
        slabs.flaw().unwrap().to_string(),
        "table 3-3 lists 169627 positions for 169626 classes"
    );

    let is_asymmetric = |&fixed: &u32| {
        slabs.index.symmetries[1..].iter().all(|symmetry| symmetry.of(fixed) != fixed)
    };
    let slab = slabs.fixed.iter().position(is_asymmetric).unwrap();
    slabs.slots(slab)[7].store(Score::NONE.0, Relaxed);
    slabs.entries = slabs.classes;
    slabs.gap = slabs.complete(slab).1;
    let lost = slabs.position(slabs.fixed[slab], slabs.sets[7]);
    assert!(slabs.flaw().unwrap().to_string().ends_with(&format!("and lacks {lost}")));
}
