//! The names that a `Variant` tag may have, and the games that they stand for.

use super::RecordFault;
use crate::{RuleOptions, Rules, Switches, Variant, Wanted};

type Options = &'static [(&'static str, &'static str)];

/// Each game's names, without "Men's Morris"; our variant of that name, if there is one; and the
/// options in which Sanmill's game differs from that. Of those that cannot be solved, one is enough.
const GAMES: [(&str, Option<Variant>, Options); 10] = [
    (
        "nine 9 9mm nmm standard standard9mm normal mill mills mühle muehle merels",
        Some(Variant::Nine),
        &[],
    ),
    ("lasker ten 10", Some(Variant::Lasker), &[("MayMoveInPlacingPhase", "true")]),
    ("twelve 12 12mm", Some(Variant::Twelve), &[]),
    ("six 6 6mm", Some(Variant::Six), &[]),
    ("five 5 5mm", Some(Variant::Five), &[]),
    ("morabaraba", Some(Variant::Morabaraba), &[("RestrictRepeatedMillsFormation", "true")]),
    ("russianmill", None, &[("OneTimeUseMill", "true")]),
    (
        "dooz chamgonu zhiqi dasanqi chengsanqi elfilja",
        None,
        &[("MillFormationActionInPlacingPhase", "1")],
    ),
    ("mulmulan", None, &[("InterventionCaptureEnabled", "true")]),
    ("nerenchi", None, &[("IsDefenderMoveFirst", "true")]),
];

fn letters(name: &str) -> String {
    name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
}

/// The game of a name, and our variant of that name.
pub fn game(name: &str) -> Option<(Wanted, Option<Variant>)> {
    let plain = letters(name);
    let stem = plain.trim_end_matches("morris").trim_end_matches("mens").trim_end_matches("men");
    let (_, variant, differences) =
        GAMES.iter().find(|game| game.0.split(' ').any(|own| own == stem))?;
    let mut options = RuleOptions::new(variant.map_or_else(Rules::default, Rules::new));
    for (option, value) in *differences {
        options.set(option, value);
    }
    Some((options.wanted(|_| true), *variant))
}

/// What a `Variant` tag says of a game under these rules. Where Sanmill has another game of the
/// same name, ours gets its source.
pub fn name(rules: Rules) -> String {
    let own = rules.without_limit();
    let title = rules.switches().nearest().title();
    match game(title) {
        Some((Wanted::Rules(theirs), _)) if theirs == own => title.into(),
        _ if own.to_string() == title => format!("{title}, as in Malom"),
        _ => own.to_string(),
    }
}

/// What keeps a game with this tag from being read under the rules.
pub fn fault(tag: &str, rules: Rules) -> Option<RecordFault> {
    let plain = letters(tag);
    let excerpt = tag.chars().take(80).collect();
    // An empty name, or PGN's `?`, says nothing.
    if plain.is_empty()
        || plain == letters(&name(rules))
        || (tag.contains('(') && plain == letters(&rules.to_string()))
    {
        return None;
    }
    let Some((wanted, near)) = game(tag) else { return Some(RecordFault::UnknownVariant(excerpt)) };
    let own = Switches { all_hands: false, ..rules.without_limit().switches() };
    let lines = |game: Switches| (game.rings, game.diagonals, game.move_while_placing);
    match wanted {
        Wanted::Rules(theirs) if Ok(theirs) == own.try_into() => None,
        _ if near.is_none_or(|near| lines(near.switches()) == lines(own)) => {
            Some(RecordFault::NearVariant(excerpt, wanted))
        }
        _ => Some(RecordFault::OtherVariant(excerpt, wanted)),
    }
}
