//! Answers as English sentences, as the command line and the page both say them.

use morris_board::{Ending, Game, Move, Outcome, Plies, Position, Rules, Value};

use crate::{Answer, Explanation, Judgement, Mistake, Puzzle, RankedMove};

/// What is said beside a value that is not [proved](Answer::proved).
pub const UNPROVED: &str = "not proved: a repetition may draw";

/// The most better moves that are named.
const BETTER_MOVES: usize = 8;

/// "Black to move loses in 26 plies".
pub fn verdict(game: &Game, value: Value) -> String {
    let position = game.position();
    let side = game.position().turn();
    let action = if position.pending_takes() > 0 { "take" } else { "move" };
    let distance = match (value.plies(), value.to_capture()) {
        (Some(plies), _) => format!(" in {plies}"),
        (_, Some(_)) if value.outcome() == Outcome::Win && wins_at_once(game) => {
            ": one move ends the game".into()
        }
        (_, Some(plies)) if plies.0 > 1 => {
            format!(", with {plies} to the next capture or blockade")
        }
        _ => String::new(),
    };
    match (position.ending(game.rules()), value.outcome()) {
        _ if position.is_out_of_plies(game.rules()) => {
            format!("The game is a draw: {} without a capture", Plies(position.counter()))
        }
        _ if game.ending() == Some(Ending::Repetition) => {
            "The game is a draw: the position has come for the third time".into()
        }
        (Some(_), _) if position.material().is_lost() => format!("{side} has lost: too few stones"),
        (Some(outcome), _) => {
            let is_full = position.material().fills_board(game.rules());
            let cause = if is_full { "the board is full" } else { "no legal move" };
            match outcome {
                Outcome::Win => format!("{side} has won: {cause}"),
                Outcome::Draw if is_full => "The board is full: the game is a draw".into(),
                Outcome::Draw => format!("The game is a draw: {side} has {cause}"),
                Outcome::Loss => format!("{side} has lost: {cause}"),
            }
        }
        (None, Outcome::Win) => format!("{side} to {action} wins{distance}"),
        (None, Outcome::Draw) => format!("{side} to {action} draws"),
        (None, Outcome::Loss) => format!("{side} to {action} loses{distance}"),
    }
}

/// The [`verdict`] of the answer for a game, with any doubt about it.
pub fn answer(game: &Game, answer: &Answer) -> String {
    let doubt = if answer.proved { "" } else { ", but that is not proved: a repetition may draw" };
    verdict(game, answer.value) + doubt
}

/// Whether a legal turn ends the game with a win for the side that makes it.
fn ends_game(position: &Position, rules: Rules, turn: Move) -> bool {
    position.after(rules, turn).ending(rules) == Some(Outcome::Loss)
}

fn wins_at_once(game: &Game) -> bool {
    let position = game.position();
    let rules = game.rules();
    position.moves(rules).into_iter().any(|turn| ends_game(&position, rules, turn))
}

/// A move's value. Under a limit, the plies of one that wins at once would count towards a capture
/// that never comes.
pub fn value(position: &Position, rules: Rules, ranked: &RankedMove) -> String {
    if ranked.value.to_capture().is_some() && ends_game(position, rules, ranked.turn) {
        "win, and the game ends".into()
    } else {
        ranked.value.to_string()
    }
}

/// "throws away the win".
pub fn mistake(mistake: Mistake) -> &'static str {
    match mistake {
        Mistake::GaveUpWin => "throws away the win",
        Mistake::GaveUpDraw => "throws away the draw",
    }
}

/// How a game has ended, and why: "Black wins: White has no legal move".
pub fn ending(game: &Game) -> Option<String> {
    let ending = game.ending()?;
    let position = game.position();
    let Ending::Won(winner) = ending else { return Some(ending.to_string()) };
    let loser = winner.other();
    Some(if position.stones(loser).len() + position.hand(loser) < 3 {
        format!("{ending}: {loser} has only two stones left")
    } else if position.material().fills_board(game.rules()) {
        format!("{ending}: the board is full, and {} cannot move", position.turn())
    } else {
        format!("{ending}: {loser} is blocked, with no legal move")
    })
}

/// What there is to say of a move beside its value: "chances 31%; 3 of 20 replies lose", or how it
/// repeats.
pub fn remark(ranked: &RankedMove) -> Option<String> {
    if !ranked.proved {
        return Some(UNPROVED.into());
    }
    if ranked.forces_repetition {
        return Some("forces a repetition".into());
    }
    if ranked.repetition {
        return Some("by repetition".into());
    }
    if ranked.allows_repetition {
        return Some("lets the opponent repeat".into());
    }
    let replies = ranked.replies?;
    let losing = match (replies.losing, replies.all) {
        (_, 0) => return Some("ends the game".into()),
        (losing, 1) => format!("{losing} of 1 reply loses"),
        (1, replies) => format!("1 of {replies} replies loses"),
        (losing, replies) => format!("{losing} of {replies} replies lose"),
    };
    Some(match replies.chances {
        Some(percent) => format!("chances {percent}%; {losing}"),
        None => losing,
    })
}

/// That a game with a fault may be of other rules, if its moves fit any.
pub fn other_rules(fitting: &[Rules]) -> Option<String> {
    let names: Vec<String> = fitting.iter().map(ToString::to_string).collect();
    let names = names.join("; ");
    (!names.is_empty())
        .then(|| format!("This may be a game of other rules. Its moves are legal in: {names}."))
}

/// The better moves and the deciding lines, a sentence each. `name` writes a move.
pub fn reasons(judgement: &Judgement, why: &Explanation, name: fn(Move) -> String) -> Vec<String> {
    let mut reasons = Vec::new();
    if judgement.repetition {
        reasons.push("It repeats the position for the third time.".into());
    } else if judgement.allows_repetition {
        reasons.push("The opponent can now force a draw by repetition.".into());
    }
    match (&why.better_moves[..], &why.missed_win[..]) {
        (all, [first, rest @ ..]) if !rest.is_empty() => {
            reasons.push(format!("Better: {}, and then {}.", name(*first), list(rest, " ", name)));
            let others: Vec<Move> = all.iter().copied().filter(|turn| turn != first).collect();
            if !others.is_empty() {
                reasons.push(format!("Also winning: {}.", few(&others, name)));
            }
        }
        (all, _) => reasons.push(format!("Better: {}.", few(all, name))),
    }
    if !why.punishment.is_empty() {
        reasons.push(format!("Punished by: {}.", list(&why.punishment, " ", name)));
    }
    reasons
}

fn list(moves: &[Move], joint: &str, name: fn(Move) -> String) -> String {
    let names: Vec<String> = moves.iter().copied().map(name).collect();
    names.join(joint)
}

/// The first moves by name, and the number of any others.
fn few(moves: &[Move], name: fn(Move) -> String) -> String {
    match moves.split_at_checked(BETTER_MOVES) {
        Some((named, others @ [_, ..])) => {
            format!("{} and {} more", list(named, ", ", name), others.len())
        }
        _ => list(moves, ", ", name),
    }
}

/// What a move threw away, and then its [`reasons`].
pub fn explanation(
    judgement: &Judgement,
    why: &Explanation,
    name: fn(Move) -> String,
) -> Vec<String> {
    let thrown = judgement.mistake.map(|thrown| {
        format!("{} {}: {}.", name(judgement.turn), mistake(thrown), judgement.value)
    });
    thrown.into_iter().chain(reasons(judgement, why, name)).collect()
}

/// What a hint says of the best moves of an answer, which are marked ★.
pub fn hint(answer: &Answer) -> &'static str {
    match (answer.value.outcome(), answer.proved) {
        (Outcome::Win, true) => "You can force a win, with a move marked ★.",
        (Outcome::Win, false) => "The moves marked ★ win, unless a repetition draws the game.",
        (Outcome::Draw, _) => "The moves marked ★ are safe.",
        (Outcome::Loss, false) => "Only a repetition can save you now. Try a move marked ★.",
        (Outcome::Loss, true) if answer.value.plies().is_some() => {
            "Perfect play beats you now. The moves marked ★ hold out longest."
        }
        (Outcome::Loss, true) => {
            "Perfect play beats you now. The moves marked ★ look the most stubborn."
        }
    }
}

/// What a puzzle asks for.
pub fn task(puzzle: &Puzzle) -> String {
    let goal = if puzzle.goal == Outcome::Win { "wins" } else { "saves the draw" };
    let side = puzzle.position.turn();
    let depth = Plies(puzzle.distance as u16);
    format!("{side} to move: one move {goal}. The reason lies {depth} deep.")
}
