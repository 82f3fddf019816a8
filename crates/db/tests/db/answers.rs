//! Ranked moves and judged games, and what they ask of a storage.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::common::{figure_9, fixture, in_memory, pack_bytes, tables};
use morris_board::{Game, Position};
use morris_db::storage::{Memory, ReadAt, Storage};
use morris_db::{Error, Folder, Tablebase};
use serde_json::json;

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
    let mut outcomes = Memory::new();
    let calls = Arc::new(AtomicUsize::new(0));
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
        tables.judge(&game).collect::<Vec<_>>()
    };
    assert!(matches!(judged(tables.rules())[..], [Ok(_)]));
    let refused = judged(tables.rules().with_flying(false));
    assert!(matches!(&refused[..], [Err(error)] if error.to_string().contains("no flying")));
}

#[test]
fn answers_and_judgements_have_the_released_fields() {
    let tables = tables();
    let position = figure_9();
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
