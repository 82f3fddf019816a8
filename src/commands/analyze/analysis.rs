//! A record with the tables' verdicts.

use morris_board::{Game, IllegalMove, Position, Record, RecordError, RecordFault, Rules, Side};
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
        let before = record.game.until(0);
        let mut analysis = Analysis::of_line(tables, record, before);
        let Record { game, error, tags, .. } = &analysis.record;
        let is_bare = tags.is_empty() || game.start() != Position::start(game.rules());
        if is_bare && error.is_none() && game.turns().len() == 0 {
            analysis.failure =
                Some(Failure::bad_input("a position has no move to judge").hint(ONE_BY_ONE));
        }
        analysis
    }

    /// `game` is the whole game before the line, whose repetitions count in it too.
    fn of_line(tables: &Tablebase, record: Record, mut game: Game) -> Analysis {
        let mut analysis = Analysis {
            record,
            judgements: Vec::new(),
            explanations: Vec::new(),
            failure: None,
            variations: Vec::new(),
        };
        let earlier = game.turns_begun().len();
        analysis.failure = analysis.judge_moves(tables, game.clone()).err();
        for (_, turn) in analysis.record.game.turns() {
            game.push(turn);
        }
        for (turns, line) in analysis.record.variations() {
            let before = game.until(earlier + turns.saturating_sub(1));
            analysis.variations.push((turns, Analysis::of_line(tables, line, before)));
        }
        analysis
    }

    fn judge_moves(&mut self, tables: &Tablebase, mut game: Game) -> Result<(), Failure> {
        for (turns, (_, turn)) in self.record.game.turns().enumerate() {
            game.push(turn);
            let Some(mut judgement) = Judgement::of_last(tables, &game)? else { break };
            self.explanations.push(Explanation::of(tables, &game, &judgement)?);
            judgement.turns_before = turns;
            self.judgements.push(judgement);
        }
        // A mill without its capture is a move that was written and cannot be judged.
        match self.record.game.begun_turn() {
            Some(turn) if self.record.error.is_none() => {
                Err(Failure::bad_input(format!("the last move, {turn}, lacks its capture")))
            }
            _ => Ok(()),
        }
    }

    /// Whether every move was judged.
    pub const fn is_whole(&self) -> bool {
        self.record.error.is_none() && self.failure.is_none()
    }

    /// White's accuracy and Black's, unless the game may be of other rules, or the sides mistaken.
    pub fn accuracy(&self) -> Option<[Accuracy; 2]> {
        let fault = self.record.error.as_ref().map(|error| &error.fault);
        let is_out_of_turn = matches!(
            fault,
            Some(RecordFault::Illegal { reason: IllegalMove::OthersStone(..), .. })
        );
        let is_sure = self.record.fitting_rules.is_empty() && !is_out_of_turn;
        is_sure.then(|| Side::BOTH.map(|side| Accuracy::of(side, &self.judgements)))
    }

    /// What went wrong in this line, and then in its variations.
    pub fn failures(&self) -> Vec<Failure> {
        let mut failures: Vec<Failure> = self.failure.iter().cloned().collect();
        if let Some(error) = &self.record.error {
            failures.push(unreadable(error, self.record.game.rules()));
        }
        for (_, variation) in &self.variations {
            for failure in variation.failures() {
                let message = format!("in a variation, {}", failure.message);
                failures.push(Failure { message, ..failure });
            }
        }
        failures
    }

    pub fn variations_after(&self, turns: usize) -> impl Iterator<Item = &Analysis> {
        let start = self.variations.partition_point(|(at, _)| *at < turns);
        let here = self.variations[start..].iter().take_while(move |(at, _)| *at == turns);
        here.map(|(_, variation)| variation)
    }

    pub fn annotated(&self) -> Record {
        let mut record = self.record.clone();
        record.replace_variations(
            self.variations.iter().map(|(_, variation)| Some(variation.annotated())),
        );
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
            let ways: Vec<_> = solve.into_iter().chain(waive).collect();
            if ways.is_empty() { of_rules() } else { of_rules().hint(ways.join("; ")) }
        }
        RecordFault::OtherNumbers(Some(numbers)) => Failure::bad_input(error)
            .hint(format!("--numbers-from {} reads it", numbers.range().start())),
        RecordFault::Disconnected => Failure::bad_input(error).hint(ONE_BY_ONE),
        _ => Failure::bad_input(error),
    }
}
