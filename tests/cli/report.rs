use crate::{FIVE, FOUR, json_lines, run};

#[test]
fn csv_has_the_promised_columns_in_each_count() {
    let csv = run(&FIVE, &["report", "--format", "csv", "--phase", "all"]).ok();
    assert!(csv.starts_with("mover,opponent,mover_hand,opponent_hand,wins,draws,losses,won_percent,longest_win,longest_loss,"));
    assert_eq!(csv.lines().count(), 1 + 68);
    assert!(csv.contains("\n3,3,0,0,140621,269,28736,82.900617,25,26,classes,"), "{csv}");
    let raw = run(&FOUR, &["report", "--format", "csv", "--count", "raw"]).ok();
    assert!(raw.contains("\n3,3,0,0,2232160,4112,455648,82.920741,,,raw,,Nine"), "{raw}");
    run(&FIVE, &["report", "--count", "gasser"]).fails(2, "standard game");
}

#[test]
fn text_fits_a_terminal_and_a_longest_win_can_be_probed() {
    let text = run(&FIVE, &["report", "--phase", "all"]).ok();
    assert!(
        text.lines().all(|line| line.len() <= 80)
            && !text.contains('\x1b')
            && text.contains("Count: classes")
    );
    assert!(
        run(&FIVE, &["report", "--format", "markdown"]).ok().contains("| 3 | 82.9 | 13.5 | 0.2 |")
    );
    let detail = run(&FIVE, &["report", "--table", "5-5"]).ok();
    let fen = detail.lines().find(|line| line.ends_with("ids:nodes")).unwrap();
    assert!(run(&FIVE, &["probe", fen]).ok().contains("to move wins in 57 plies"));
}

#[test]
fn a_partly_solved_folder_marks_the_rest_as_missing() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    run(folder, &["report"]).fails(1, "`morris solve");
    run(folder, &["solve", "--up-to", "7-3"]).ok();
    assert!(run(folder, &["report"]).ok().contains("40 of 49 tables are missing"));
    let report =
        &json_lines(&run(folder, &["report", "--format", "json", "--count", "gasser"]).ok())[0];
    assert_eq!(report["missing"].as_array().unwrap().len(), 40);
    // Bars measured from figure 11 of Gasser's paper.
    for (mover, opponent, bar) in
        [(3, 3, 83.0), (3, 4, 6.7), (5, 3, 11.3), (7, 3, 45.6), (3, 7, 0.0)]
    {
        let mut tables = report["tables"].as_array().unwrap().iter();
        let table =
            tables.find(|table| table["mover"] == mover && table["opponent"] == opponent).unwrap();
        assert!((table["won_percent"].as_f64().unwrap() - bar).abs() < 0.35, "{table}");
    }
    let latex = run(folder, &["report", "--format", "latex", "--count", "gasser"]).ok();
    assert!(latex.matches("\\caption").count() == 1 && latex.contains("half the share"), "{latex}");
    assert!(
        !latex.contains("Won by") && report["meaning"].as_str().unwrap().contains("half the share")
    );
    run(folder, &["report", "--count", "gasser", "--show", "drawn"]).fails(2, "only won");
    run(folder, &["probe"]).fails(1, "table 0-0-9-9 is missing");
}

#[test]
fn charts_take_their_format_from_their_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    for (kind, text) in [("bars", "82.9"), ("heat", "82.9"), ("distances", "plies")] {
        for name in ["chart.svg", "chart.PNG", "chart.pdf"] {
            run(&FIVE, &["report", "--chart", &path(name), "--chart-kind", kind]).ok();
        }
        assert!(std::fs::read_to_string(path("chart.svg")).unwrap().contains(text));
        assert!(std::fs::read(path("chart.PNG")).unwrap().starts_with(b"\x89PNG"));
        assert!(std::fs::read(path("chart.pdf")).unwrap().starts_with(b"%PDF"));
    }
    run(&FIVE, &["report", "--chart", &path("chart.eps")]).fails(2, ".png or .pdf");
    run(&FOUR, &["report", "--chart", &path("none.svg"), "--chart-kind", "distances"])
        .fails(1, "--distance");
}

#[test]
fn a_share_that_rounds_to_nothing_is_not_shown_as_nothing_and_a_chart_obeys_table() {
    let text = run(&FIVE, &["report"]).ok();
    assert!(text.contains(" <0.1") && text.contains(" >99.9") && !text.contains(" 0.0"), "{text}");
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("chart.svg");
    let chart = |kind| {
        run(
            &FIVE,
            &["report", "--table", "3-4", "--chart", path.to_str().unwrap(), "--chart-kind", kind],
        )
        .ok();
        std::fs::read_to_string(&path).unwrap()
    };
    assert!(
        ["bars", "heat"].map(chart).iter().all(|svg| svg.contains("13.5") && !svg.contains("82.9"))
    );
    assert!(chart("distances").contains("table 3-4"));
}

#[test]
fn every_format_says_what_it_is_of() {
    let report =
        |folder, more: &[&str]| run(folder, &[&["report", "--format"], more].concat()).ok();
    let json = json_lines(&report(&FIVE, &["json"])).remove(0);
    let checksum = json["checksum"].as_str().unwrap();
    assert!(
        json["opening"] == "draw"
            && checksum != json_lines(&report(&FOUR, &["json"]))[0]["checksum"]
    );
    for format in ["text", "markdown", "latex", "csv"] {
        let text = report(&FIVE, &[format]).replace('\n', " ");
        let parts =
            ["(5 stones)", "Symmetric positions count once", checksum, env!("CARGO_PKG_VERSION")];
        assert!(parts.iter().all(|part| text.contains(part)), "{text}");
        assert!(
            text.contains(if format == "csv" { "stones),draw," } else { "is a draw" }),
            "{text}"
        );
    }
    let outcomes = tempfile::tempdir().unwrap();
    run(outcomes.path(), &["solve", "--stones", "5", "--only-moving"]).ok();
    assert!(report(outcomes.path(), &["text"]).contains(checksum));

    let all = report(&FIVE, &["latex"]);
    let one = report(&FIVE, &["latex", "--show", "won"]);
    let labels: std::collections::BTreeSet<_> =
        all.lines().filter(|line| line.starts_with("\\label")).collect();
    assert!(
        labels.len() == 5
            && all.matches("\\caption").count() == 5
            && one.matches("\\caption").count() == 1
    );
    assert!(
        all.lines()
            .filter(|line| line.starts_with("\\caption"))
            .all(|line| line.contains("(5 stones)"))
    );
}

#[test]
fn any_two_games_can_be_compared_on_a_scale_that_fits() {
    let folder = tempfile::tempdir().unwrap();
    run(folder.path(), &["solve", "--stones", "4", "--take-from-mill", "never"]).ok();
    let chart = folder.path().join("difference.svg");
    let against = |more: &[&str]| {
        run(folder.path(), &[&["report", "--against", FIVE.to_str().unwrap()], more].concat()).ok()
    };
    let json =
        json_lines(&against(&["--format", "json", "--chart", chart.to_str().unwrap()])).remove(0);
    let theirs = json_lines(&run(&FIVE, &["report", "--format", "json"]).ok()).remove(0);
    let [own, other, difference] = ["won_percent", "against_won_percent", "difference"]
        .map(|field| json["tables"][2][field].as_f64().unwrap());
    assert!(
        theirs["tables"][3]["won_percent"] == other
            && (own - other - difference).abs() < 1e-9
            && difference != 0.0
    );
    assert_eq!(json["against"]["checksum"], theirs["checksum"]);
    let text = against(&["--show", "won"]);
    let svg = std::fs::read_to_string(chart).unwrap();
    assert!(
        text.matches("mover \\ opponent").count() == 3
            && text.contains(&format!("{difference:+.2}")),
        "{text}"
    );
    assert!(svg.contains(&format!("{:.2}", difference.abs())) && !svg.contains("\n100\n"));
    let csv = against(&["--format", "csv"]);
    assert!(
        csv.lines().next().unwrap().contains(",against_won_percent,difference,")
            && csv.contains(&format!("{difference:.6}"))
    );
}
