//! The tables' verdicts, written into a record beside the user's own notes.

use morris_board::{Move, Note, Outcome, Record};
use morris_db::Judgement;
use morris_db::words;

/// PGN's glyphs for `?` and `??`.
const MISTAKE: u8 = 2;
const BLUNDER: u8 = 4;
/// Between a user's comment and ours.
const JOINT: &str = " | ";
const NOT_JUDGED: &str = "not judged from here: ";

/// What a move threw away and what was best, unless it was among the best.
pub fn remark(judgement: &Judgement, name: fn(Move) -> String) -> Option<String> {
    let thrown = match judgement.mistake {
        None if !judgement.proved => return Some(format!("is not judged ({})", words::UNPROVED)),
        Some(mistake) => format!("{}; best was", words::mistake(mistake)),
        None if judgement.value == judgement.best_value => return None,
        None => "had".into(),
    };
    let best: Vec<_> = judgement.best_moves.iter().copied().take(3).map(name).collect();
    let more = if judgement.best_moves.len() > best.len() { ", ..." } else { "" };
    Some(format!("{thrown} {}{more} ({})", best.join(", "), judgement.best_value))
}

pub fn is_losing(judgement: &Judgement) -> bool {
    judgement.value.outcome() == Outcome::Loss
}

/// Adds each move's value, and why the rest was not judged. What an earlier run added is replaced.
pub fn line(record: &mut Record, judgements: &[Judgement], failure: Option<&str>) {
    for turns in 0..=judgements.len() {
        let judgement = turns.checked_sub(1).map(|at| &judgements[at]);
        let mut ours: Vec<String> = judgement.into_iter().map(verdict).collect();
        if let Some(why) = failure.filter(|_| turns == judgements.len()) {
            ours.push(format!("{NOT_JUDGED}{}", why.replace(['{', '}', '|'], "?")));
        }
        let mut notes = record.notes(turns).to_vec();
        add_comment(&mut notes, ours);
        if let Some(mistake) = judgement.filter(|judgement| judgement.mistake.is_some()) {
            add_glyph(&mut notes, if is_losing(mistake) { BLUNDER } else { MISTAKE });
        }
        record.set_notes(turns, notes);
    }
}

fn verdict(judgement: &Judgement) -> String {
    match remark(judgement, |turn| turn.to_string()) {
        Some(remark) => format!("{}; {remark}", judgement.value),
        None => judgement.value.to_string(),
    }
}

/// Our glyph goes after the user's own, unless it is among them.
fn add_glyph(notes: &mut Vec<Note>, glyph: u8) {
    if !notes.contains(&Note::Glyph(glyph)) {
        let at = notes.iter().take_while(|note| matches!(note, Note::Glyph(_))).count();
        notes.insert(at, Note::Glyph(glyph));
    }
}

/// Our words go at the end of the last comment before any variation.
fn add_comment(notes: &mut Vec<Note>, ours: Vec<String>) {
    let end = notes.iter().take_while(|note| !matches!(note, Note::Variation(_))).count();
    let own = notes[..end].iter_mut().rev().find_map(|note| match note {
        Note::Comment(text) => Some(text),
        _ => None,
    });
    let Some(text) = own else { return notes.insert(end, Note::Comment(ours.join(JOINT))) };
    let mut parts: Vec<_> = text.split(JOINT).collect();
    while parts.pop_if(|part| is_ours(part) || ours.iter().any(|new| new == part)).is_some() {}
    *text =
        parts.into_iter().chain(ours.iter().map(String::as_str)).collect::<Vec<_>>().join(JOINT);
}

/// Whether a part of a comment is worded as only this program would. A bare `draw` may be anyone's.
fn is_ours(part: &str) -> bool {
    let (value, remark) = part.split_once("; ").unwrap_or((part, ""));
    let is_remark = ["throws away the ", "had ", "is not judged "]
        .iter()
        .any(|start| remark.starts_with(start))
        && remark.ends_with(')');
    match value.split(' ').collect::<Vec<_>>()[..] {
        ["win" | "loss", "in", plies, "ply" | "plies"]
        | ["win," | "loss,", plies, "to", "capture"] => {
            plies.parse::<u16>().is_ok() && (remark.is_empty() || is_remark)
        }
        ["win" | "draw" | "loss", ..] => is_remark,
        _ => part.starts_with(NOT_JUDGED),
    }
}
