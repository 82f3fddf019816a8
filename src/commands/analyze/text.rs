//! An analysis for people.

use std::fmt::Display;

use morris_board::{Ending, Side};
use morris_db::words;
use morris_db::{Accuracy, Judgement};

use super::analysis::Analysis;
use super::annotate;
use crate::failure::Result;
use crate::{points, show};

pub fn print(analysis: &Analysis, title: &str) -> Result {
    let Analysis { record, judgements, .. } = analysis;
    let name = |side| record.tag(side).filter(|&name| name != "?").map(show::tame);
    let players =
        name("White").zip(name("Black")).map(|(white, black)| format!(": {white} - {black}"));
    show::print(format_args!("{title}{}", players.unwrap_or_default()))?;
    show::print(show::indented("", &format!("Rules: {}", record.game.rules())))?;
    for title in record.titles() {
        show::print(show::indented("", &format!("Title: {}", show::tame(title))))?;
    }
    if let Some(warning) = words::other_rules(&record.fitting_rules) {
        show::print(warning)?;
    }
    print_moves(analysis, 0)?;
    if let Some(ending @ (Ending::OutOfPlies(_) | Ending::Repetition)) = record.game.ending() {
        show::print(format_args!("{ending}."))?;
    }
    for (side, own) in Side::BOTH.into_iter().zip(analysis.accuracy().into_iter().flatten()) {
        if !judgements.is_empty() {
            show::print(accuracy(side, own))?;
        }
    }
    // Only what follows the last mistake can have changed the result since.
    let mut since_last_mistake = judgements.iter().rev().take_while(|own| own.mistake.is_none());
    let is_in_doubt = since_last_mistake.any(|own| !own.proved);
    show::print(match judgements.iter().rfind(|judgement| judgement.mistake.is_some()) {
        // A mistake that decided the part before a fault may not have decided the game.
        _ if !analysis.is_whole() => "The game was not judged to its end.\n".into(),
        _ if judgements.is_empty() => "The game has no moves.\n".into(),
        _ if is_in_doubt => {
            "Some values could not be proved, so no move is blamed for the result.\n".into()
        }
        Some(last) if annotate::is_losing(last) => {
            let side = last.position.turn();
            let turn = points::turn(last.turn);
            format!("The losing move was {side}'s {} {turn}.\n", number_of(analysis, last))
        }
        Some(_) => "After its mistakes, the game stands drawn.\n".into(),
        None => "No move changed the outcome.\n".into(),
    })
}

fn print_moves(analysis: &Analysis, depth: usize) -> Result {
    let margin = "    |".repeat(depth);
    for index in 0..=analysis.judgements.len() {
        for variation in analysis.variations_after(index) {
            show::print(format_args!("{margin}    + Variation"))?;
            print_moves(variation, depth + 1)?;
        }
        let Some(judgement) = analysis.judgements.get(index) else { break };
        // The better moves of a mistake follow on a line of their own.
        let thrown = judgement.mistake.filter(|_| analysis.explanations[index].is_some());
        let thrown = thrown.map(|mistake| words::mistake(mistake).to_owned());
        let remark = thrown.or_else(|| annotate::remark(judgement, points::turn));
        let remark = remark.map(|remark| format!("{} {remark}", judgement.position.turn()));
        let number = number_of(analysis, judgement);
        let turn = points::turn(judgement.turn);
        let line = format!(
            "{margin}{number:>7} {turn:<12} {:<18} {}",
            judgement.value,
            remark.unwrap_or_default()
        );
        show::print(line.trim_end())?;
        let margin = format!("{margin}{:8}", "");
        if judgement.mistake.is_some() {
            show::print(format_args!("{margin}{}", judgement.position))?;
        }
        let why = analysis.explanations[index].iter();
        for reason in why.flat_map(|why| words::reasons(judgement, why, points::turn)) {
            show::print(show::indented(&margin, &reason))?;
        }
    }
    Ok(())
}

/// `2.` for White's second move, and `2...` for Black's.
fn number_of(analysis: &Analysis, judgement: &Judgement) -> String {
    let dots = if judgement.position.turn() == Side::White { "." } else { "..." };
    format!("{}{dots}", analysis.record.move_number(judgement.turns_before))
}

/// "White played 7 of 9 critical positions rightly (78%)."
pub fn accuracy(side: impl Display, accuracy: Accuracy) -> String {
    let Accuracy { critical, right, .. } = accuracy;
    let positions = if critical == 1 { "position" } else { "positions" };
    match (200 * right + critical).checked_div(2 * critical) {
        None => format!("{side} met no critical position."),
        Some(share) => {
            format!("{side} played {right} of {critical} critical {positions} rightly ({share}%).")
        }
    }
}
