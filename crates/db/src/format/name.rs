use std::fmt;

use morris_board::Material;

use super::Metric;

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Content {
    /// A whole table.
    Values,
    /// The header of a table that was not kept.
    Counts,
}

/// The name of a table's file, such as `7-6.wdl` or `7-6.dist-counts`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FileName {
    /// The table.
    pub table: Material,
    /// What is said of its positions.
    pub metric: Metric,
    /// Whether the values themselves are there.
    pub content: Content,
}

impl FileName {
    /// The file with a table's values.
    pub const fn values(table: Material, metric: Metric) -> FileName {
        FileName { table, metric, content: Content::Values }
    }

    /// The file that stands in for that one.
    pub const fn counts(table: Material, metric: Metric) -> FileName {
        FileName { table, metric, content: Content::Counts }
    }

    /// The parts of a name, if it is a table's.
    pub fn parse(name: &str) -> Option<FileName> {
        let (stem, ending) = name.split_once('.')?;
        let (ending, content) = match ending.strip_suffix("-counts") {
            Some(ending) => (ending, Content::Counts),
            None => (ending, Content::Values),
        };
        let metric = Metric::ALL.into_iter().find(|metric| metric.extension() == ending)?;
        Some(FileName { table: stem.parse().ok()?, metric, content })
    }
}

impl fmt::Display for FileName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts = if self.content == Content::Counts { "-counts" } else { "" };
        write!(f, "{}.{}{counts}", self.table, self.metric.extension())
    }
}
