//! A second look at a game with a fault: it may be a sound game in another dialect.

use super::{Record, RecordFault};
use crate::{Dialect, DoubleMill, Numbers, Rules, Switches, TakeFromMill, Variant};

/// Notes the other rules that a game fits. If it proves to number its points in another way, its
/// first moves were misread too, and are dropped. `read` gives the games of a text.
pub fn review(record: &mut Record, dialect: Dialect, read: impl Fn(&str, Dialect) -> Vec<Record>) {
    let Some(error) = &mut record.error else { return };
    let fits = |dialect| match &read(&record.source, dialect)[..] {
        [again] => again.error.is_none() && again.game.turns().len() > 0,
        _ => false,
    };
    let other = dialect.numbering().other();
    let numbers = match &error.fault {
        RecordFault::NotAMove { text, .. } if let Some(numbers) = proved_by(text, other) => numbers,
        // A game that names its points by letter has the same fault either way.
        RecordFault::Illegal { .. } if fits(Dialect { numbers: other, ..dialect }) => Some(other),
        RecordFault::Illegal { .. } => {
            record.fitting_rules = relatives(dialect.rules);
            return record.fitting_rules.retain(|&rules| fits(Dialect { rules, ..dialect }));
        }
        _ => return,
    };
    error.fault = RecordFault::OtherNumbers(numbers);
    let (tags, error, source) = (record.tags.clone(), record.error.take(), record.source.clone());
    *record = record.branch(0);
    (record.tags, record.error, record.unread, record.source) =
        (tags, error, source.clone(), source);
}

/// The numbering that a move proves by a point that is not on the board: the `other`, or an unknown.
fn proved_by(text: &str, other: Numbers) -> Option<Option<Numbers>> {
    let numbers = text.split(['-', '>', 'x', ' ']).filter(|part| !part.is_empty());
    let numbers: Vec<usize> = numbers.map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let stray = numbers.into_iter().find(|&number| other.other().point(number).is_none())?;
    // Programs with a grid count up to 49, and a larger number is a slip.
    (stray < 50).then(|| other.point(stray).map(|_| other))
}

/// The named games, and these rules with one thing changed.
fn relatives(rules: Rules) -> Vec<Rules> {
    let mut all = Vec::from_iter(Variant::ALL.iter().map(|&variant| Rules::new(variant)));
    all.extend([rules.with_flying(true), rules.without_limit()]);
    all.extend(TakeFromMill::ALL.iter().map(|&rule| rules.with_take_from_mill(rule)));
    all.extend(DoubleMill::ALL.iter().map(|&rule| rules.with_double_mill(rule)));
    all.extend(
        [6, Rules::MAX_STONES].into_iter().filter_map(|stones| rules.with_stones(stones).ok()),
    );
    let own = rules.switches();
    let changed = [
        Switches { diagonals: true, ..own },
        Switches { move_while_placing: true, ..own },
        Switches { fly_with_empty_hand: false, ..own },
        Switches { flying: true, fly_at: 4, ..own },
    ];
    all.extend(changed.into_iter().filter_map(|switches| Rules::try_from(switches).ok()));
    let mut seen = std::collections::HashSet::from([rules]);
    all.retain(|&other| seen.insert(other));
    all
}
