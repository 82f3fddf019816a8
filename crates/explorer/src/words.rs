//! Values and verdicts in words.

use morris_board::{CountedPosition, Ending, Game, Move, Outcome, Plies, Rules, Side};
use morris_db::{Accuracy, Evaluation, Explanation, Judgement, Mistake, Prospect, Puzzle};

/// The most better moves that are named.
const BETTER_MOVES: usize = 8;

/// "Black to move loses in 26 plies".
pub fn verdict(counted: &CountedPosition, value: Evaluation, rules: Rules) -> String {
    let (position, side) = (counted.position, counted.position.turn());
    let action = if position.pending_takes() > 0 { "take" } else { "move" };
    let distance = match (value.plies, value.to_capture) {
        (Some(plies), _) => format!(" in {plies}"),
        (_, Some(plies)) if plies.0 > 1 => format!(", with {plies} to the next capture"),
        _ => String::new(),
    };
    match (position.ending(rules), value.outcome) {
        _ if counted.is_out_of_plies(rules) => {
            format!("The game is a draw: {} without a capture", Plies(counted.counter))
        }
        (Some(Outcome::Draw), _) => "The board is full: the game is a draw".into(),
        (Some(_), _) if position.material().fills_board() => {
            format!("{side} has lost: the board is full")
        }
        (Some(_), _) if position.material().is_lost() => format!("{side} has lost: too few stones"),
        (Some(_), _) => format!("{side} has lost: no legal move"),
        (None, Outcome::Win) => format!("{side} to {action} wins{distance}"),
        (None, Outcome::Draw) => format!("{side} to {action} draws"),
        (None, Outcome::Loss) => format!("{side} to {action} loses{distance}"),
    }
}

/// "12 of 100 plies without a capture", while there is a limit and the counter runs.
pub fn counter(counted: &CountedPosition, rules: Rules) -> Option<String> {
    let limit = rules.limit(counted.position.material()).filter(|_| counted.counter > 0)?;
    let limit = Plies(limit.into());
    (!counted.is_out_of_plies(rules))
        .then(|| format!("{} of {limit} without a capture", counted.counter))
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
    let (ending, position) = (game.ending()?, game.position());
    let Ending::Won(winner) = ending else { return Some(ending.to_string()) };
    let loser = winner.other();
    Some(if position.stones(loser).len() + position.hand(loser) < 3 {
        format!("{ending}: {loser} has only two stones left")
    } else if position.material().fills_board() {
        format!("{ending}: the board is full, and {loser} cannot move")
    } else {
        format!("{ending}: {loser} is blocked, with no legal move")
    })
}

/// An ending as PGN gives it.
pub fn result(ending: Option<Ending>) -> &'static str {
    match ending {
        None => "*",
        Some(Ending::Won(Side::White)) => "1-0",
        Some(Ending::Won(Side::Black)) => "0-1",
        Some(_) => "1/2-1/2",
    }
}

/// "3 of 20 replies lose".
pub fn traps(prospect: &Prospect) -> String {
    match (prospect.losing_replies, prospect.replies) {
        (_, 0) => "ends the game".into(),
        (losing, 1) => format!("{losing} of 1 reply loses"),
        (1, replies) => format!("1 of {replies} replies loses"),
        (losing, replies) => format!("{losing} of {replies} replies lose"),
    }
}

/// The better moves and the deciding lines, a sentence each. `name` writes a move.
pub fn reasons(why: &Explanation, name: fn(Move) -> String) -> Vec<String> {
    let list = |moves: &[Move], joint| Vec::from_iter(moves.iter().copied().map(name)).join(joint);
    let (named, others) = why.better_moves.split_at(why.better_moves.len().min(BETTER_MOVES));
    let others =
        if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
    let lines = [("Punished by", &why.punishment), ("The win was", &why.missed_win)];
    let lines = lines.into_iter().filter(|line| !line.1.is_empty());
    let lines = lines.map(|(words, line)| format!("{words}: {}.", list(line, " ")));
    [format!("Better: {}{others}.", list(named, ", "))].into_iter().chain(lines).collect()
}

/// What a move threw away, and then its [`reasons`].
pub fn explanation(
    judgement: &Judgement,
    why: &Explanation,
    name: fn(Move) -> String,
) -> Vec<String> {
    let thrown = judgement.mistake().map(|thrown| {
        format!("{} {}: {}.", name(judgement.turn), mistake(thrown), judgement.evaluation())
    });
    thrown.into_iter().chain(reasons(why, name)).collect()
}

/// "White played 7 of 9 critical positions rightly (78%)."
pub fn accuracy(side: Side, accuracy: Accuracy) -> String {
    let Accuracy { critical, right, .. } = accuracy;
    let positions = if critical == 1 { "position" } else { "positions" };
    match (200 * right + critical).checked_div(2 * critical) {
        None => format!("{side} met no critical position."),
        Some(share) => {
            format!("{side} played {right} of {critical} critical {positions} rightly ({share}%).")
        }
    }
}

/// What a puzzle asks for.
pub fn task(puzzle: &Puzzle) -> String {
    let goal = if puzzle.goal == Outcome::Win { "wins" } else { "saves the draw" };
    let (side, depth) = (puzzle.position.turn(), Plies(puzzle.distance as u16));
    format!("{side} to move: one move {goal}. The reason lies {depth} deep.")
}
