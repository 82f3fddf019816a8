//! Won percentages by terms, the openings, the handicaps, and samples with all their moves.

use crate::{FIVE, FOUR, feed, json_lines, run};

fn cells(csv: &str, columns: usize) -> Vec<Vec<&str>> {
    csv.lines().map(|row| row.split(',').take(columns).collect()).collect()
}

#[test]
fn a_report_by_terms_comes_in_every_format_and_adds_up_to_the_headers() {
    let report = |more: &[&str]| run(&FOUR, &[&["report", "--by"], more].concat()).ok();
    for count in ["classes", "raw"] {
        let csv = report(&["mills,table", "--count", count, "--format", "csv"]);
        let rows = cells(&csv, 6);
        assert_eq!(rows[0], ["mills", "table", "wins", "draws", "losses", "won_percent"]);
        let wins = |rows: &[Vec<&str>], at: usize| {
            rows[1..].iter().map(|row| row[at].parse::<u64>().unwrap()).sum::<u64>()
        };
        let whole = run(&FOUR, &["report", "--count", count, "--format", "csv"]).ok();
        assert_eq!(wins(&rows, 2), wins(&cells(&whole, 5), 4));
    }
    let json = json_lines(&report(&["crossroads", "--table", "3-3", "--format", "json"])).remove(0);
    assert_eq!(json["rows"].as_array().unwrap().len(), 4);
    let latex = report(&[
        "threats",
        "--table",
        "4-3",
        "--where",
        "opponent-slides>=5",
        "--format",
        "latex",
    ]);
    let caption = latex.lines().find(|line| line.starts_with("\\caption")).unwrap();
    for part in
        ["by threats", "(4 stones)", "table 4-3, with opponent-slides at least 5", "count once"]
    {
        assert!(caption.contains(part), "{caption}");
    }
    let zugzwangs = run(&FOUR, &["find", "--zugzwang", "--count", "--by", "table"]).ok();
    assert_eq!(zugzwangs, "table,count\n3-3,3\n3-4,4\n4-3,4\n4-4,44\n");
    assert!(report(&["table", "--zugzwang", "--format", "markdown"]).contains("| 4 | 4 | 44 |"));

    let folder = tempfile::tempdir().unwrap();
    for (by, name, start) in [("threats", "a.svg", "<svg"), ("mills,threats", "b.pdf", "%PDF")] {
        let path = folder.path().join(name);
        report(&[by, "--chart", path.to_str().unwrap()]);
        assert!(std::fs::read(path).unwrap().starts_with(start.as_bytes()));
    }
}

#[test]
fn a_wrong_term_value_or_point_gets_the_right_ones() {
    let find = |more: &[&str]| run(&FOUR, &[&["find", "--count"], more].concat());
    find(&["--by", "mils"]).fails(2, "mills, opponent-mills, threats");
    find(&["--where", "mills=>1"]).fails(2, "mills>=1");
    find(&["--where", "table=7"]).fails(2, "table=7-6");
    find(&["--pattern", "mover b5"]).fails(2, "a1 a4 a7 b2");
    find(&["--pattern", "mover b4 empty b4"]).fails(2, "named twice");
    find(&["--by", "mills,slides,threats"]).fails(2, "two different ones");
    find(&["--by", "plies"]).fails(1, "--distance");
    run(&FOUR, &["report", "--where", "mills=1"]).fails(2, "--by");
    run(&FOUR, &["report", "--openings", "30"]).fails(2, "1 to 7");
    run(&FOUR, &["report", "--show", "handicap"]).fails(2, "--all-hands");
    run(&FOUR, &["sample", "1", "--from-games", "--error-rate", "10"]).fails(2, "from 0 to 1");
    run(&FOUR, &["sample", "1", "--from-games", "--where", "mills=3"])
        .fails(2, "no position passes");
}

#[test]
fn each_opening_is_listed_once_with_what_probe_says_of_it() {
    let csv = run(&FIVE, &["report", "--openings", "3", "--format", "csv"]).ok();
    let rows = &cells(&csv, 5)[1..];
    let with_plies = |plies| rows.iter().filter(|row| row[0] == plies).count();
    assert_eq!(["1", "2", "3"].map(with_plies), [4, 46, 428]);
    let lines: String = rows.iter().map(|row| format!("{}\n", row[1])).collect();
    for (row, answer) in
        rows.iter().zip(json_lines(&feed(&FIVE, &["probe", "-", "--json"], lines.as_bytes()).ok()))
    {
        let moves = answer["moves"].as_array().unwrap();
        let losing = moves.iter().filter(|ranked| ranked["outcome"] == "loss").count();
        assert_eq!(answer["outcome"], row[2]);
        assert_eq!([losing, moves.len()].map(|count| count.to_string()), row[3..]);
    }
}

#[test]
fn a_solve_of_all_hands_ends_with_the_handicaps() {
    let folder = tempfile::tempdir().unwrap();
    let solved = run(folder.path(), &["solve", "--stones", "4", "--all-hands"]).ok();
    assert!(solved.contains("Who wins the empty board"));
    let grid = run(folder.path(), &["report", "--show", "handicap", "--format", "markdown"]).ok();
    assert!(grid.ends_with("| 3 | White | draw |\n| 4 | draw | draw |\n"), "{grid}");
}

#[test]
fn rows_have_their_class_and_the_moves_that_probe_gives() {
    let sample = ["sample", "50", "--all-moves", "--from-games"];
    let rows = json_lines(&run(&FIVE, &[&sample[..], &["--format", "json"]].concat()).ok());
    let csv = run(&FIVE, &sample).ok();
    let answers = json_lines(&feed(&FIVE, &["probe", "-", "--json"], csv.as_bytes()).ok());
    let moves = |row: &serde_json::Value| {
        let all = row["moves"].as_array().unwrap().iter();
        all.map(|own| ["move", "outcome", "plies"].map(|field| own[field].clone()))
            .collect::<Vec<_>>()
    };
    assert_eq!(answers.len(), 50);
    for ((row, answer), cells) in rows.iter().zip(&answers).zip(&cells(&csv, 5)[1..]) {
        assert_eq!(moves(row), moves(answer));
        assert!(
            row["class"] == cells[3] && cells[4].split_whitespace().count() == moves(row).len()
        );
    }
}
