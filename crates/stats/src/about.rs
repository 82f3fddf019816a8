//! What a report says about itself, so that it can be understood and checked far from its tables.

use morris_board::Outcome;

use crate::table::{FILTERED, MISSING, NOTHING, Table};
use crate::{Count, Phase, Report};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

impl Report {
    /// "Nine Men's Morris is a draw", if the empty board is among the tables.
    pub fn conclusion(&self) -> Option<String> {
        let value = self.opening?;
        let distance = value.plies().map(|plies| format!(", in {plies}")).unwrap_or_default();
        Some(match value.outcome() {
            Outcome::Draw => format!("{} is a draw.", self.rules),
            Outcome::Win => {
                format!("{} is a win for White, the first player{distance}.", self.rules)
            }
            Outcome::Loss => {
                format!("{} is a win for Black, the second player{distance}.", self.rules)
            }
        })
    }

    /// The rules and the value of the opening.
    fn game(&self) -> String {
        self.conclusion()
            .unwrap_or_else(|| format!("{}; the opening is not among these tables.", self.rules))
    }

    /// What is counted, and what a percentage is of.
    pub(crate) fn meaning(&self) -> String {
        let counted = self.count.in_words();
        if self.count == Count::Gasser {
            return format!(
                "{counted}, and shares are of both tables of a pair. With unequal stones, that is half \
                 the share that the side to move wins."
            );
        }
        let phase = match self.phase {
            Phase::Moving => "the moving phase",
            Phase::Placing => "the placing phase",
            Phase::All => "both phases",
        };
        let reach = if self.count == Count::Reachable { "" } else { ", reachable or not" };
        format!("{counted}, in {phase}{reach}. These are shares of positions, not of games.")
    }

    /// The sentences that stand above the report, and in each caption.
    pub(crate) fn heading(&self) -> Vec<String> {
        let mut heading = vec![self.game()];
        let mut checksums = format!("{:016x}", self.checksum);
        if let Some(other) = &self.other {
            heading.push(format!("The other game: {}", other.game()));
            checksums += &format!(", and the other's {:016x}", other.checksum);
        }
        heading.push(format!("Count: {}. {}", self.count.name(), self.meaning()));
        heading.push(format!("From morris {VERSION}. The outcomes have the checksum {checksums}."));
        heading
    }

    /// What the marks in some tables mean.
    pub(crate) fn keys(&self, tables: &[&Table]) -> Vec<String> {
        let missing = self.missing().count();
        let all = self.tables.len();
        let keys = [
            (NOTHING, "means none at all.".into()),
            (
                FILTERED,
                "means that the filter leaves out the longest win that is on record.".into(),
            ),
            (
                MISSING,
                format!("means missing. {missing} of {all} tables are missing: {}.", self.advice),
            ),
        ];
        let cells = || tables.iter().flat_map(|table| table.rows.iter().flatten());
        let used = keys.into_iter().filter(|(mark, _)| cells().any(|cell| cell.text == *mark));
        used.map(|(mark, meaning)| format!("The mark {mark} {meaning}")).collect()
    }
}
