//! A record with the tables' verdicts.

use morris_board::{Position, Record, RecordError, RecordFault, Rules, Side};
use morris_db::{Accuracy, Explanation, Judgement, Tablebase};

use super::annotate;
use crate::failure::Failure;
use crate::hints;

const ONE_BY_ONE: &str = "`morris probe -` gives the value of each position of a list";

/// A game or a variation, judged as far as it can be.
pub struct Analysis {
    pub record: Record,
    pub judgements: Vec<Judgement>,
    /// For each of those, why it was a mistake, if it was and the tables that tell are there.
    pub explanations: Vec<Option<Explanation>>,
    /// Why the next move could not be judged, though it has no fault.
    failure: Option<Failure>,
    /// Each variation, with the number of turns before it.
    pub variations: Vec<(usize, Analysis)>,
}

impl Analysis {
    pub fn new(tables: &Tablebase, record: Record) -> Analysis {
        let mut analysis = Analysis::of_line(tables, record);
        let Record { game, error, tags, .. } = &analysis.record;
        let is_bare = tags.is_empty() || game.start() != Position::start(game.rules());
        if is_bare && error.is_none() && game.turns().len() == 0 {
            analysis.failure =
                Some(Failure::bad_input("a position has no move to judge").hint(ONE_BY_ONE));
        }
        analysis
    }

    fn of_line(tables: &Tablebase, record: Record) -> Analysis {
        let mut failure = None;
        let explained = tables.judge(&record.game).map(|judged| {
            judged.and_then(|judged| Ok((Explanation::of(tables, &record.game, &judged)?, judged)))
        });
        let (explanations, judgements) = explained
            .map_while(|judged| judged.map_err(|error| failure = Some(error.into())).ok())
            .unzip();
        // A mill without its capture is a move that was written and cannot be judged.
        let begun = record.game.begun_turn().filter(|_| record.error.is_none());
        let failure = failure.or(begun
            .map(|turn| Failure::bad_input(format!("the last move, {turn}, lacks its capture"))));
        let variations =
            record.variations().map(|(at, line)| (at, Analysis::of_line(tables, line.clone())));
        Analysis { variations: variations.collect(), record, judgements, explanations, failure }
    }

    /// Whether every move was judged.
    pub const fn is_whole(&self) -> bool {
        self.record.error.is_none() && self.failure.is_none()
    }

    /// White's accuracy and Black's, unless the game may be of other rules.
    pub fn accuracy(&self) -> Option<[Accuracy; 2]> {
        self.record
            .fitting_rules
            .is_empty()
            .then(|| Side::BOTH.map(|side| Accuracy::of(side, &self.judgements)))
    }

    /// What went wrong in this line, and then in its variations.
    pub fn failures(&self) -> Vec<Failure> {
        let fault =
            self.record.error.as_ref().map(|error| unreadable(error, self.record.game.rules()));
        let others = self.variations.iter().flat_map(|(_, variation)| variation.failures());
        let others = others.map(|failure| Failure {
            message: format!("in a variation, {}", failure.message),
            ..failure
        });
        self.failure.clone().into_iter().chain(fault).chain(others).collect()
    }

    pub fn variations_after(&self, turns: usize) -> impl Iterator<Item = &Analysis> {
        let start = self.variations.partition_point(|(at, _)| *at < turns);
        self.variations[start..].iter().take_while(move |own| own.0 == turns).map(|own| &own.1)
    }

    pub fn annotated(&self) -> Record {
        let mut record = self.record.clone();
        for (place, (_, variation)) in record.variations_mut().zip(&self.variations) {
            *place = variation.annotated();
        }
        // Without its line, which is another one in the file that is written.
        let fault = self.record.error.as_ref().map(|error| error.fault.to_string());
        let failure = self.failure.as_ref().map(|failure| failure.message.clone()).or(fault);
        annotate::line(&mut record, &self.judgements, failure.as_deref());
        record
    }
}

fn unreadable(error: &RecordError, rules: Rules) -> Failure {
    let of_rules = || Failure::bad_input(format!("{error}: the tables are for {rules}"));
    match &error.fault {
        fault if fault.is_about_rules() => {
            let solve = fault.wanted().and_then(hints::solves);
            let waive =
                fault.is_waivable().then(|| "--any-variant judges it by the tables' rules".into());
            let ways = Vec::from_iter(solve.into_iter().chain(waive));
            if ways.is_empty() { of_rules() } else { of_rules().hint(ways.join("; ")) }
        }
        RecordFault::OtherNumbers(Some(numbers)) => Failure::bad_input(error)
            .hint(format!("--numbers-from {} reads it", numbers.range().start())),
        RecordFault::Disconnected => Failure::bad_input(error).hint(ONE_BY_ONE),
        _ => Failure::bad_input(error),
    }
}
