//! Perfect play, over UCI and in the terminal.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout};

use morris_board::{Ending, Game, Move, Outcome, Position, RuleOptions, Rules, Side};
use morris_db::Tablebase;

use crate::{FIGURE_9, FIVE, FOUR, command, feed, run};

struct Engine {
    child: Child,
    replies: BufReader<ChildStdout>,
}

impl Engine {
    fn start(folder: &Path) -> Engine {
        let mut child = command(folder, &["uci", "--seed", "1"]).spawn().unwrap();
        Engine { replies: BufReader::new(child.stdout.take().unwrap()), child }
    }

    fn best(&mut self, game: &Game) -> String {
        let turns = game.turns().map(|(_, turn)| turn).chain(game.begun_turn());
        let steps: Vec<String> = turns.flat_map(Move::steps).map(|step| step.to_string()).collect();
        writeln!(
            self.child.stdin.as_mut().unwrap(),
            "position fen {} moves {}\ngo movetime 1",
            game.start(),
            steps.join(" ")
        )
        .unwrap();
        let mut lines = (&mut self.replies).lines().map(Result::unwrap);
        lines.find_map(|line| Some(line.strip_prefix("bestmove ")?.to_owned())).unwrap()
    }

    /// Plays both sides to the end, and returns the number of plies.
    fn play_out(&mut self, folder: &Path, fen: &str) -> usize {
        let tables = Tablebase::open(folder).unwrap();
        let mut game = Game::new(tables.rules(), fen.parse().unwrap());
        while game.ending().is_none() {
            // The engine would defend for its chances, and the distance is of the longest defence.
            let answer = tables.answer(&game.position()).unwrap();
            let step = self.best(&game).parse::<Move>().unwrap();
            assert_eq!(step.steps().count(), 1);
            game.play(if answer.value.outcome() == Outcome::Loss {
                answer.moves[0].turn
            } else {
                step
            })
            .unwrap();
        }
        assert_eq!(self.best(&game), "none");
        game.turns().len()
    }

    /// Plays each colour in turn against a random mover, and returns the wins and the losses.
    fn play_random(&mut self, rules: Rules, games: usize) -> [usize; 2] {
        let mut random = fastrand::Rng::with_seed(2);
        let mut score = [0, 0];
        for side in [Side::White, Side::Black].into_iter().cycle().take(games) {
            let mut game = Game::new(rules, Position::start(rules));
            while game.ending().is_none() && game.turns().len() < 300 {
                let turn = if game.position().turn() == side {
                    self.best(&game).parse().unwrap()
                } else {
                    random.choice(game.position().moves(rules)).unwrap()
                };
                game.play(turn).unwrap();
            }
            if let Some(Ending::Won(winner)) = game.ending() {
                score[usize::from(winner != side)] += 1;
            }
        }
        score
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.child.wait().unwrap();
    }
}

#[test]
fn it_takes_exactly_the_stored_distance_and_never_loses() {
    let mut engine = Engine::start(&FIVE);
    let rules = Rules::default().with_stones(5).unwrap();
    assert_eq!(engine.play_out(&FIVE, FIGURE_9), 26);
    let [wins, losses] = engine.play_random(rules, 100);
    assert!(wins > 0 && losses == 0);
}

#[test]
#[ignore = "needs MORRIS_DB to name a folder from `morris solve --distance`"]
fn on_the_full_tables_it_wins_figure_10_in_203_plies_and_never_loses() {
    let folder = std::env::var_os("MORRIS_DB").unwrap();
    let mut engine = Engine::start(folder.as_ref());
    assert_eq!(engine.play_out(folder.as_ref(), "O**@OOO@/@@***@*O/O**@*O@O w"), 203);
    let [wins, losses] = engine.play_random(Rules::default(), 2000);
    println!("{wins} wins and {losses} losses in 2000 games");
    assert_eq!(losses, 0);
}

#[test]
fn options_are_ignored_unless_they_ask_for_other_rules() {
    let shuffle = "d5-c5 d7-b6 c5-d5 b6-d7";
    let script = format!(
        "uci\nsetoption name SkillLevel value 3\nsetoption name PiecesCount value 9\ngo\n\
         setoption name PiecesCount value 5\nisready\nposition fen {FIGURE_9} moves {shuffle} {shuffle} d5-c5\ngo\n\
         position startpos moves d6 d6\ngo\nquit\nisready\n"
    );
    let out = feed(&FIVE, &["uci"], script.as_bytes()).ok();
    let replies: Vec<&str> =
        out.lines().filter(|line| line.starts_with("bestmove") || line.ends_with("ok")).collect();
    assert_eq!(replies, ["uciok", "bestmove none", "readyok", "bestmove draw", "bestmove none"]);
    assert!(
        out.contains("PiecesCount is 9, which is Nine Men's Morris. That is refused")
            && out.contains("`morris solve --db DIR` solves that game")
            && out.contains("d6 is occupied")
            && !out.contains("SkillLevel")
    );
}

#[test]
fn the_terminal_game_has_hints_and_undo_and_repeats_with_a_seed() {
    let play = || {
        feed(
            &FIVE,
            &["play", FIGURE_9, "--seed", "4"],
            b"undo\nhint\nd5-d7\nD5 - A7\nundo\nhint\nquit\n",
        )
        .ok()
    };
    let out = play();
    assert_eq!(out.matches("Black to move loses in 26 plies. Try d5-a7.").count(), 2);
    assert!(
        out.contains("no move to take back")
            && out.contains("d7 is occupied")
            && out.contains("White plays")
    );
    assert_eq!(play(), out);
    assert!(run(&FIVE, &["play", "--side", "black"]).ok().contains("White plays"));
    for command in ["play", "uci"] {
        run(&FOUR, &[command]).fails(1, "solve --distance");
    }
}

/// The lines that a script gets, and that start so.
fn replies(script: &str, start: &str) -> Vec<String> {
    let out = feed(&FIVE, &["uci", "--seed", "1"], script.as_bytes()).ok();
    out.lines().filter(|line| line.starts_with(start)).map(str::to_owned).collect()
}

#[test]
fn an_option_is_refused_only_if_it_changes_the_game() {
    let plays = |option: &str| {
        replies(&format!("setoption name {option}\ngo"), "bestmove") != ["bestmove none"]
    };
    let harmless = [
        "MayFly value ON",
        "HasDiagonalLines value 0",
        "BoardFullAction value 3",
        "NMoveRule value 50",
        "ThreefoldRepetitionRule value no",
        "flyPieceCount value 3 x",
    ];
    let harmful = [
        "MayFly value false",
        "May Fly value false",
        "PieceCount value 9",
        "N Move Rule value many",
        "flyPieceCount value 4",
        "PiecesAtLeastCount value 4",
        "StalemateAction value 1",
        "OneTimeUseMill value yes",
        "LeapCaptureEnabled value 1",
        "MayFly value maybe",
    ];
    assert_eq!(harmless.map(plays), [true; 6]);
    assert_eq!(harmful.map(plays), [false; 10]);

    let mut grounded = RuleOptions::new(Rules::default().with_flying(false));
    for (name, value, conflicts) in
        [("flyPieceCount", "3", 0), ("MayFly", "true", 1), ("flyPieceCount", "0", 0)]
    {
        grounded.set(name, value);
        assert_eq!(grounded.conflicts().count(), conflicts);
    }
}

#[test]
fn a_repetition_is_claimed_no_sooner_than_sanmills_referee_would() {
    let game = |cycles, more| {
        let moves = "a1-d1 g7-g4 d1-a1 g4-g7 ".repeat(cycles);
        format!("position startpos moves d5 d6 e5 f6 d3 d2 c4 b4 a1 g7 {moves}{more}\ngo")
    };
    assert!(replies(&game(2, ""), "bestmove")[0].contains('-'));
    assert_eq!(replies(&game(2, "a1-d1"), "bestmove"), ["bestmove draw"]);
    // Sanmill does not count the position that a list of moves starts from.
    let from =
        |moves: &str| replies(&format!("position fen {FIGURE_9} moves {moves}\ngo"), "bestmove");
    let cycles = "d5-c5 d7-b6 c5-d5 b6-d7 ".repeat(2);
    assert!(from(&cycles)[0].contains('-') && from(&format!("{cycles}d5-c5")) == ["bestmove draw"]);
    let without = format!("setoption name ThreefoldRepetitionRule value false\n{}", game(4, ""));
    assert!(replies(&without, "bestmove")[0].contains('-'));
}

#[test]
fn moves_are_ranked_on_request_and_an_infinite_search_waits_for_stop() {
    let position = format!("position fen {FIGURE_9}\n");
    let top = replies(&format!("{position}go topn 3"), "info topn");
    assert!(top.len() == 3 && top[0] == "info topn rank 1 move d5-a7 score mate 13", "{top:?}");
    let lines = replies(&format!("{position}setoption name MultiPV value 2\ngo"), "info");
    assert!(
        lines.len() == 2 && lines[1].starts_with("info depth 1 multipv 2 score mate -10 pv a4-a7"),
        "{lines:?}"
    );
    let chosen = replies(
        &format!("{position}go searchmoves a4-a1 movetime 5\ngo searchmoves d7-d6"),
        "bestmove",
    );
    assert_eq!(chosen, ["bestmove a4-a1", "bestmove none"]);
    let mut order = replies(&format!("{position}go infinite\nisready x\nstop\nstop"), "");
    assert_eq!(order.split_off(1), ["readyok", "bestmove d5-a7"]);
}
