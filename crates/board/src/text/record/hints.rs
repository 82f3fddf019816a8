//! A second look at a game with a fault: it may be a sound game in another dialect. That only adds
//! to the error, and never chooses a reading.

use super::reader::read_game;
use super::stated::Stated;
use super::{Record, RecordError, RecordFault};
use crate::{Dialect, DoubleMill, Numbers, Rules, Switches, TakeFromMill, Variant};

/// Notes the other rules that a game fits. If it proves to number its points in another way, its
/// first moves were misread too, and are dropped.
pub fn add(record: &mut Record, dialect: Dialect) {
    let (Some(error), Some(source)) = (&record.error, &record.source) else { return };
    let fits = |dialect| {
        let (again, _) = read_game(&source.text, 1, dialect, &mut Stated::default());
        again.error.is_none() && again.game.turns().len() > 0
    };
    let other = dialect.numbering().other();
    let numbers = match &error.fault {
        RecordFault::NotAMove { text, .. } if let Some(numbers) = proved_by(text, other) => numbers,
        // A game that names its points by letter has the same fault either way.
        RecordFault::Illegal { .. } if fits(Dialect { numbers: other, ..dialect }) => Some(other),
        RecordFault::Illegal { .. } => {
            let mut fitting = relatives(dialect.rules);
            fitting.retain(|&rules| fits(Dialect { rules, ..dialect }));
            return record.fitting_rules = fitting;
        }
        _ => return,
    };
    record.refuse(RecordError { line: error.line, fault: RecordFault::OtherNumbers(numbers) });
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
    let mut all: Vec<Rules> = Variant::ALL.iter().map(|&variant| Rules::new(variant)).collect();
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
