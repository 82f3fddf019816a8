//! The reader on stored tables, from memory. These tests run with and without default features.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::common::{THREES, figure_9, fixture, in_memory};
use morris_board::{Game, Outcome, PerfectHash, Plies, Position, Value};
use morris_db::storage::{Memory, ReadAt, Storage};
use morris_db::{Counts, Error, Folder, Metric, Tablebase};
use serde_json::json;

fn tables() -> Tablebase {
    Tablebase::from_storage(in_memory("format-1")).unwrap()
}

fn pack_bytes() -> Vec<u8> {
    std::fs::read(fixture("format-3").join("three.pack")).unwrap()
}

#[test]
fn a_pack_of_format_3_opens_whole() {
    let (pack, folder) = (
        Tablebase::from_bytes(pack_bytes()).unwrap(),
        Tablebase::from_storage(in_memory("format-2")).unwrap(),
    );
    for table in folder.rules().tables() {
        assert_eq!(pack.folder().summary(table).unwrap(), folder.folder().summary(table).unwrap());
        for position in PerfectHash::new(table).unwrap().positions_from(0) {
            assert_eq!(pack.value(&position).unwrap(), folder.value(&position).unwrap());
        }
    }
}

/// Refuses each read the first time that it is asked for in a round.
struct Fetching(Vec<u8>, Arc<std::sync::Mutex<[std::collections::BTreeSet<u64>; 2]>>);

impl ReadAt for Fetching {
    fn size(&self) -> u64 {
        self.0.len() as u64
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let [fetched, wanted] = &mut *self.1.lock().unwrap();
        if !fetched.contains(&offset) {
            wanted.insert(offset);
            return Err(io::ErrorKind::WouldBlock.into());
        }
        buffer.copy_from_slice(&self.0[offset as usize..][..buffer.len()]);
        Ok(())
    }
}

#[test]
fn a_storage_that_must_fetch_is_asked_for_several_pieces_at_once() {
    let reads = Arc::new(std::sync::Mutex::<[std::collections::BTreeSet<u64>; 2]>::default());
    let mut most = 0;
    let mut fetch = |error: Error| {
        let [fetched, wanted] = &mut *reads.lock().unwrap();
        assert!(error.is_awaited() && !wanted.is_empty(), "{error}");
        most = most.max(wanted.len());
        fetched.append(wanted);
    };
    let open = || {
        let pack = Box::new(Fetching(pack_bytes(), reads.clone()));
        Tablebase::try_from(Folder::from_pack(pack, Path::new("far"), Memory::new())?)
    };
    let pack =
        std::iter::repeat_with(open).find_map(|result| result.map_err(&mut fetch).ok()).unwrap();
    let position: Position = "O@******/O@******/O*@***** w".parse().unwrap();
    let ask = || pack.answer(&position);
    let answer =
        std::iter::repeat_with(ask).find_map(|result| result.map_err(&mut fetch).ok()).unwrap();
    assert_eq!(
        answer,
        Tablebase::from_storage(in_memory("format-2")).unwrap().answer(&position).unwrap()
    );
    assert!(most > 1);
}

#[test]
fn a_folder_of_format_1_opens_whole() {
    let tables = tables();
    for table in tables.rules().tables() {
        let (hash, mut found) = (PerfectHash::new(table).unwrap(), Vec::new());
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
fn a_folder_of_format_2_opens_whole() {
    let tables = Tablebase::from_storage(in_memory("format-2")).unwrap();
    assert_eq!(tables.rules().draw_after(), Some(12));
    // With three stones a side, the first capture ends the game.
    let unlimited = self::tables();
    for entry in unlimited.entries(THREES).unwrap() {
        let (position, value) = entry.unwrap();
        let (found, plies) =
            (tables.value(&position).unwrap(), value.plies().filter(|plies| plies.0 <= 12));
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

/// Counts how often it is asked anything.
struct Watched(Memory, Arc<AtomicUsize>);

impl Storage for Watched {
    fn path(&self) -> &Path {
        self.0.path()
    }

    fn names(&self) -> io::Result<Vec<String>> {
        self.1.fetch_add(1, Relaxed);
        self.0.names()
    }

    fn open(&self, name: &str) -> io::Result<Box<dyn ReadAt>> {
        self.1.fetch_add(1, Relaxed);
        self.0.open(name)
    }
}

#[test]
fn the_storage_is_not_asked_about_distances_on_every_call() {
    let (mut outcomes, calls) = (Memory::new(), Arc::new(AtomicUsize::new(0)));
    outcomes.insert("3-3.wdl", std::fs::read(fixture("format-1/3-3.wdl")).unwrap());
    let tables = Tablebase::from_storage(Watched(outcomes, calls.clone())).unwrap();
    tables.value(&figure_9()).unwrap();
    let before = calls.load(Relaxed);
    tables.value(&figure_9()).unwrap();
    tables.answer(&figure_9()).unwrap();
    assert!(before > 0 && calls.load(Relaxed) == before);
}

#[test]
fn a_game_under_other_rules_is_not_judged() {
    let tables = tables();
    let judged = |rules| {
        let mut game = Game::new(rules, figure_9());
        game.play_list("d5-c5").unwrap();
        Vec::from_iter(tables.judge(&game))
    };
    assert!(matches!(judged(tables.rules())[..], [Ok(_)]));
    let refused = judged(tables.rules().with_flying(false));
    assert!(matches!(&refused[..], [Err(error)] if error.to_string().contains("no flying")));
}

#[test]
fn answers_and_judgements_have_the_released_fields() {
    let (tables, position) = (tables(), figure_9());
    let mut game = Game::new(tables.rules(), position);
    game.play_list("d5-a7").unwrap();
    let cases = [
        (
            json!(tables.answer(&position).unwrap()),
            json!({ "fen": position.to_string(), "turn": "black", "outcome": "loss", "plies": 26 }),
        ),
        (
            json!(tables.judge(&game).next().unwrap().unwrap()),
            json!({
                "move": "d5-a7", "turn": "black", "outcome": "loss", "plies": 26, "mistake": null,
                "best_outcome": "loss", "best_plies": 26, "best_moves": ["d5-a7"],
            }),
        ),
    ];
    for (found, expected) in cases {
        for (field, value) in expected.as_object().unwrap() {
            assert_eq!(found.get(field), Some(value), "{field}");
        }
    }
}
