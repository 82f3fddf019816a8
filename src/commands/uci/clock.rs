//! How long a move may take.

use std::time::Duration;

use morris_board::Side;

/// Without `movestogo`, a clock is shared among so many moves.
const MOVES_AHEAD: u64 = 30;

/// The time to search, from the words of `go` or else from the options; `None` if it is open.
pub fn allowance(words: &[&str], side: Side, by_option: Option<Duration>) -> Option<Duration> {
    let number = |name: &str| {
        let value = words.iter().skip_while(|&&word| word != name).nth(1)?;
        // A clock that has run out may be sent as a negative time.
        value.parse::<i64>().ok().map(|value| value.max(0).unsigned_abs())
    };
    let [clock, increment] =
        if side == Side::White { ["wtime", "winc"] } else { ["btime", "binc"] };
    let share = number(clock).map(|left| {
        let share = left / number("movestogo").unwrap_or(MOVES_AHEAD).max(1);
        share.saturating_add(number(increment).unwrap_or(0)).min(left / 2)
    });
    let given = number("movetime").into_iter().chain(share).min().map(Duration::from_millis);
    // The rest is for the lookup in hand, and for the pipe.
    given.or(by_option).map(|time| time / 4 * 3)
}

#[test]
fn the_tightest_limit_of_the_side_to_move_holds() {
    let time = |text: &str, side| {
        allowance(&text.split(' ').collect::<Vec<_>>(), side, Some(Duration::from_millis(40)))
            .map(|time| time.as_millis())
    };
    assert_eq!(time("movetime 200", Side::White), Some(150));
    assert_eq!(time("wtime 60000 btime 1200 binc 40", Side::Black), Some(60));
    assert_eq!(time("wtime 400 movestogo 1 movetime 900", Side::White), Some(150));
    assert_eq!(time("wtime -5", Side::White), Some(0));
    assert_eq!(time("depth 3", Side::White), Some(30));
    assert_eq!(allowance(&["infinite"], Side::White, None), None);
}
