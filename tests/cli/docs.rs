//! The examples of the README and the docs, on a game that is small enough for a test.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::LazyLock;

use morris_board::tiling::Layout;
use morris_board::{Material, Move, Position, Rules, Side};

use crate::{command, feed, json_lines, run};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// What stands for the whole game's words.
const SMALLER: [(&str, &str); 7] = [
    ("7-6", "4-3"),
    ("7-4", "4-3"),
    ("9-8", "4-3"),
    ("7", "4"),
    ("9-9,9-8,8-8", "4-4,4-3"),
    ("100000", "100"),
    ("1000000", "1000"),
];

fn read(page: &str) -> String {
    fs::read_to_string(Path::new(ROOT).join(page)).unwrap()
}

/// The words after `morris` in each example of a page.
fn examples(page: &str) -> Vec<Vec<String>> {
    let example = |line: &str| {
        let line = line
            .strip_prefix("    morris ")
            .or(line.strip_prefix("cargo run --release -- "))
            .or(line.strip_prefix("morris ").filter(|line| line.contains("  # ")))?;
        shlex::split(line)
    };
    read(page).lines().filter_map(example).collect()
}

/// Runs an example in a folder, as a shell would.
fn follow(home: &Path, mut words: Vec<String>) {
    for word in &mut words {
        *word = SMALLER.iter().find(|pair| pair.0 == word).map_or(&**word, |pair| pair.1).into();
    }
    let mut redirect = |sign: &str| {
        let at = words.iter().position(|word| word == sign)?;
        Some(home.join(words.split_off(at).pop()?))
    };
    let input = redirect("<");
    let _ = redirect(">");
    let has = |word: &str| words.iter().any(|own| own == word);
    let more: &[&str] = match &*words[0] {
        "solve" if !has("--stones") => &["--stones", "4"],
        "serve" => &["--port", "0"],
        "site" => &["--wasm", "wasm", "--stones", "4"],
        _ => &[],
    };
    let words: Vec<_> = words.iter().map(String::as_str).chain(more.iter().copied()).collect();
    let mut example = command(Path::new("databases"), &words);
    example
        .current_dir(home)
        .stdin(input.map_or(Stdio::null(), |file| fs::File::open(file).unwrap().into()));
    if words[0] == "serve" {
        let mut server = example.spawn().unwrap();
        let address = BufReader::new(server.stdout.take().unwrap()).lines().next();
        server.kill().unwrap();
        server.wait().unwrap();
        return assert!(address.unwrap().unwrap().starts_with("http://"));
    }
    let output = example.output().unwrap();
    assert!(output.status.success(), "{words:?}: {}", String::from_utf8_lossy(&output.stderr));
}

/// A working folder with the files that a checkout has.
fn checkout() -> tempfile::TempDir {
    let home = tempfile::tempdir().unwrap();
    let files = [
        ("docs/games.pgn", read("docs/games.pgn")),
        ("docs/checksums.txt", read("docs/checksums.txt")),
        ("positions.txt", crate::FIGURE_9.into()),
        ("wasm/reader.js", String::new()),
        ("wasm/reader_bg.wasm", String::new()),
    ];
    for (name, text) in files {
        let path = home.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    home
}

#[test]
fn the_readmes_commands_work_in_their_order() {
    let home = checkout();
    let examples = examples("README.md");
    assert!(examples.len() > 8);
    for words in examples {
        follow(home.path(), words);
    }
}

#[test]
fn every_command_of_the_docs_works() {
    let home = checkout();
    let words = |line: &str| shlex::split(line).unwrap();
    let given = [
        "solve --distance",
        "solve --draw-after 100 --db limit-100",
        "pack nine-play.pack --play --db limit-100",
    ];
    for line in given {
        follow(home.path(), words(line));
    }
    let pages =
        fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|page| page.unwrap().file_name());
    let pages =
        pages.filter_map(|name| name.into_string().ok()).filter(|name| name.ends_with(".md"));
    let all: Vec<_> = pages
        .filter(|page| page != "method.md")
        .flat_map(|page| examples(&format!("docs/{page}")))
        .collect();
    assert!(all.len() > 30);
    for mut words in all {
        // Another game needs a folder of its own.
        let is_other = ["--stones", "--variant", "--draw-after"]
            .iter()
            .any(|rule| words.iter().any(|word| word == rule));
        let other = tempfile::tempdir().unwrap();
        if is_other && !words.iter().any(|word| word == "--db") {
            words.extend(["--db".into(), other.path().display().to_string()]);
        }
        // Gasser's count needs some tables of the standard game.
        if words.iter().any(|word| word == "gasser") {
            run(other.path(), &["solve", "--up-to", "3-3"]).ok();
            words.extend(["--db".into(), other.path().display().to_string()]);
        }
        // The portable path is the one that every processor has.
        if let Some(at) = words.iter().position(|word| word == "--vector-path") {
            words[at + 1] = "portable".into();
        }
        follow(home.path(), words);
    }
}

#[test]
fn the_rust_examples_run_and_heed_the_counter() {
    let example = |words: &[&str]| {
        let mut cargo = std::process::Command::new(env!("CARGO"));
        crate::finish(
            cargo.current_dir(ROOT).args(["run", "--quiet", "--example"]).args(words),
            b"",
        )
        .ok()
    };
    assert_eq!(example(&["from_memory"]), "loss in 26 plies\n");
    assert_eq!(example(&["from_masks", "crates/db/tests/data/format-1"]), "loss\n");
    let folder = crate::limit::LIMITED.to_str().unwrap();
    let won = |counter| {
        example(&[
            "best_move",
            folder,
            &format!("@@******/*****@**/OO*O**** w m s 3 0 3 0 0 0 {counter} 1"),
        ])
    };
    assert!(won(0).starts_with("White to move: win") && won(30) == "White to move: draw\n");

    // The page shows lines of those programs, and of the crate's docs, which run as tests.
    let run = [
        "src/lib.rs",
        "src/storage/mapped.rs",
        "examples/from_memory.rs",
        "examples/from_masks.rs",
    ];
    let run = run.map(|file| read(&format!("crates/db/{file}"))).concat();
    let page = read("docs/library.md");
    let blocks = page.split("```rust\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    assert_eq!(
        blocks
            .flat_map(str::lines)
            .filter(|line| !run.contains(&line.replace("\"databases\"", "folder")))
            .collect::<Vec<_>>(),
        [""; 0]
    );
}

/// The code in the cells of a page's table, from the row after its head.
fn quoted(page: &str, head: &str) -> Vec<String> {
    let page = read(page);
    let rows =
        page.lines().skip_while(|line| !line.starts_with(head)).take_while(|line| !line.is_empty());
    rows.flat_map(|row| row.split('`').skip(1).step_by(2)).map(str::to_owned).collect()
}

#[test]
fn every_move_and_position_of_the_notation_is_read() {
    let moves = quoted("docs/notation.md", "| Form | Examples |");
    assert!(moves.len() > 10 && moves.iter().all(|text| text.parse::<Move>().is_ok()), "{moves:?}");
    let positions = quoted("docs/notation.md", "| Form | Example |");
    let positions: Vec<_> =
        positions.iter().map(|text| Position::parse(text, Rules::default()).unwrap()).collect();
    assert_eq!(positions, [positions[0]; 4]);
}

#[test]
#[expect(clippy::too_many_lines, reason = "it follows the page from top to bottom")]
fn the_move_that_the_method_follows_is_as_it_says() {
    static TABLES: LazyLock<PathBuf> =
        LazyLock::new(|| crate::solved("six-four", &["--up-to", "6-4", "--distance"]));
    let page = read("docs/method.md");
    let examples = examples("docs/method.md");
    for words in &examples {
        assert!(
            run(&TABLES, &words.iter().map(String::as_str).collect::<Vec<_>>())
                .ok()
                .contains("loses in 126 plies")
        );
    }
    let cells = |head: &str| {
        page.lines()
            .find(|line| line.starts_with(head))
            .unwrap()
            .split('|')
            .skip(2)
            .take(8)
            .map(str::trim)
            .collect::<Vec<_>>()
    };
    let [rows, columns] = ["| Row, to", "| Column, to"]
        .map(|head| cells(head).iter().map(|cell| cell.parse().unwrap()).collect::<Vec<usize>>());

    // The stones in each cell of the tile that has a position in the given cell.
    let tile = |text: &str, cell: usize| {
        let position: Position = text.parse().unwrap();
        let stones = (position.stones(position.turn()), position.stones(position.turn().other()));
        let layout = Layout::of(position.material(), Rules::default());
        let at = layout.locate(layout.class(stones.0, stones.1)).0;
        let sheet = &layout.sheets()[at.sheet];
        assert_eq!(sheet.stones(at.row, at.column, cell), stones);
        move |cell| sheet.stones(at.row, at.column, cell)
    };
    let first = tile(&examples[0][1], 8 * 2 + 5);
    let second = tile(&examples[1][1], 8 * 3 + 2);
    let rules = Rules::default();
    let layout = Layout::of(Material::moving(4, 6), Rules::default());
    for cell in 0..64 {
        let (white, black) = first(cell);
        let (mover, opponent) = second(8 * rows[cell / 8] + columns[cell % 8]);
        let position = Position::new((white, 0), (black, 0), Side::White).unwrap();
        let leads_there = |&turn: &Move| {
            let next = position.after(rules, turn);
            turn.takes().count() == 0
                && layout.class(next.stones(Side::Black), next.stones(Side::White))
                    == layout.class(mover, opponent)
        };
        let turn = position.moves(rules).into_iter().find(leads_there).unwrap();
        if cell / 8 == 2 {
            let answer = json_lines(
                &feed(&TABLES, &["probe", "-", "--json"], position.to_string().as_bytes()).ok(),
            )
            .remove(0);
            let found = answer["moves"]
                .as_array()
                .unwrap()
                .iter()
                .find(|ranked| ranked["move"] == turn.to_string())
                .unwrap();
            assert_eq!(
                found["plies"].to_string().replace("null", "draw"),
                cells("| White wins in")[cell % 8]
            );
        }
    }
}
