//! The reader on stored tables, from memory. These tests run with and without default features.

use crate::common::{THREES, figure_9, fixture, in_memory, pack_bytes, tables};
use morris_board::{Outcome, PerfectHash, Plies, Position, Value};
use morris_db::{Counts, Error, Metric, Tablebase};

#[test]
fn a_pack_of_format_3_opens_whole() {
    let pack = Tablebase::from_bytes(pack_bytes()).unwrap();
    let folder = Tablebase::from_storage(in_memory("format-2")).unwrap();
    for table in folder.rules().tables() {
        assert_eq!(pack.folder().summary(table).unwrap(), folder.folder().summary(table).unwrap());
        for position in PerfectHash::new(table).unwrap().positions_from(0) {
            assert_eq!(pack.value(&position).unwrap(), folder.value(&position).unwrap());
        }
    }
}

#[test]
fn a_folder_of_format_1_opens_whole() {
    let tables = tables();
    for table in tables.rules().tables() {
        let hash = PerfectHash::new(table).unwrap();
        let mut found = Vec::new();
        for (index, entry) in (0..).zip(tables.entries(table).unwrap()) {
            let (position, value) = entry.unwrap();
            assert_eq!(hash.index(&position), Some(index));
            assert_eq!(tables.value(&position).unwrap(), value);
            assert_eq!(tables.outcome(&position).unwrap(), value.outcome());
            found.push(value);
        }
        assert_eq!(found.len() as u64, hash.classes());
        for (value, classes) in tables.folder().summary(table).unwrap().unwrap().histogram() {
            assert_eq!(found.iter().filter(|&&other| other == value).count() as u64, classes);
        }
    }
    let threes = tables.folder().summary_in(THREES, Metric::Outcome).unwrap().unwrap();
    assert_eq!(threes.classes(), Counts { wins: 140_621, draws: 269, losses: 28_736 });
    assert_eq!(tables.value(&figure_9()).unwrap(), Value::after(Plies(26)));
    assert!(format!("{tables:?}").contains("memory"));
}

#[test]
fn a_folder_of_format_4_opens_whole() {
    let tables = Tablebase::from_storage(in_memory("format-4")).unwrap();
    let rules = tables.rules();
    assert_eq!(rules.to_string(), "Six Men's Morris (3 stones, a blockade draws)");
    for table in rules.tables() {
        assert_eq!(
            tables.entries(table).unwrap().len() as u64,
            PerfectHash::under(table, rules).unwrap().classes()
        );
        for (position, value) in tables.entries(table).unwrap().map(Result::unwrap) {
            let moves = position.moves(rules).into_iter();
            let best = moves
                .map(|turn| tables.move_value(&position, turn, Metric::Distance).unwrap())
                .max();
            assert_eq!(
                (value, value.outcome()),
                (best.unwrap_or(Value::DRAW), tables.outcome(&position).unwrap())
            );
        }
    }
    assert!(matches!(
        tables.value(&"OOO*****/@*******/@@****** w".parse().unwrap()),
        Err(Error::OffBoard { .. })
    ));
}

#[test]
fn a_folder_of_format_5_opens_whole() {
    let tables = Tablebase::from_storage(in_memory("format-5")).unwrap();
    let rules = tables.rules();
    assert_eq!(rules.draw_after(), Some(12));
    for table in rules.tables() {
        let mut reachable = 0;
        for (position, value) in tables.entries(table).unwrap().map(Result::unwrap) {
            let valued = tables.move_values(position, position.moves(rules), Metric::ToCapture);
            let best = valued.map(|(_, value)| value.unwrap()).max();
            assert_eq!(best.map_or(Outcome::Loss, Value::outcome), value.outcome());
            assert_eq!(tables.value(&position).unwrap(), value);
            reachable += u64::from(tables.is_reachable(&position).unwrap());
        }
        let header = tables.folder().summary_in(table, Metric::Reachable).unwrap().unwrap();
        assert_eq!(header.classes().total(), reachable);
    }
}

#[test]
fn a_folder_of_format_2_opens_whole() {
    let tables = Tablebase::from_storage(in_memory("format-2")).unwrap();
    assert_eq!(tables.rules().draw_after(), Some(12));
    // With three stones a side, the first capture ends the game.
    let unlimited = self::tables();
    for entry in unlimited.entries(THREES).unwrap() {
        let (position, value) = entry.unwrap();
        let found = tables.value(&position).unwrap();
        let plies = value.plies().filter(|plies| plies.0 <= 12);
        assert_eq!(found.to_capture().map(|plies| plies.0), plies.map(|plies| plies.0));
        assert_eq!(found.outcome(), plies.map_or(Outcome::Draw, |_| value.outcome()));
    }
    for table in tables.rules().tables() {
        let wins = tables
            .entries(table)
            .unwrap()
            .filter(|entry| entry.as_ref().unwrap().1.outcome() == Outcome::Win);
        assert_eq!(
            wins.count() as u64,
            tables.folder().summary(table).unwrap().unwrap().classes().wins
        );
    }
}

#[test]
fn the_bytes_of_one_file_are_one_table() {
    let tables =
        Tablebase::from_bytes(std::fs::read(fixture("format-1/3-3.wdl")).unwrap()).unwrap();
    assert_eq!(tables.value(&figure_9()).unwrap(), Outcome::Loss.into());
    assert!(matches!(tables.value(&Position::start(tables.rules())), Err(Error::Missing { .. })));
    assert!(matches!(Tablebase::from_bytes(b"a shopping list"), Err(Error::NoTables { .. })));
}
