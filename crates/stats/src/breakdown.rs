//! Won percentages by anything: the outcomes of some positions, by one term or by two.

use std::collections::{BTreeMap, BTreeSet};

use morris_board::Rules;
use morris_db::{Counts, Groups, Query, Tablebase, Term, Weight};
use serde_json::{Value, json};

use crate::figure::{Figure, percent};
use crate::table::{Cell, Table, grouped};
use crate::{Count, Error, Listing};

/// The outcomes of a query's matches, for each number of its terms.
pub struct Breakdown {
    /// Its rows, and its tables.
    pub listing: Listing,
    pub(crate) rules: Rules,
    /// Which positions it takes, and how they count.
    pub(crate) scope: String,
    /// "mills and opponent-slides".
    pub(crate) terms: String,
    pub(crate) axes: Vec<Axis>,
    /// By their places on the axes.
    pub(crate) cells: BTreeMap<Vec<usize>, Counts>,
}

/// One side of a table or a chart.
pub(crate) struct Axis {
    pub name: String,
    pub marks: Vec<String>,
}

impl Breakdown {
    /// Counts the matches of a query. Unless the headers tell, that reads every one of its tables.
    ///
    /// # Errors
    /// If there are not one or two terms, the tables do not have the count, or one is missing or damaged.
    pub fn new(
        tables: &Tablebase,
        query: &Query,
        by: &[Term],
        count: Count,
    ) -> Result<Breakdown, Error> {
        let rules = tables.rules();
        if !(1..=2).contains(&by.len()) {
            return Err(Error::Terms);
        }
        let mut counted = query.clone();
        counted.reachable |= count == Count::Reachable;
        if count == Count::Gasser {
            let is_moving = query.moving == Some(true)
                || (!query.tables.is_empty() && query.tables.iter().all(|table| table.is_moving()));
            if rules != Rules::default() || !is_moving {
                return Err(Error::NoGasserCount);
            }
            counted.conditions.push("gasser=1".parse().expect("it is a condition"));
        }
        let weight = if count == Count::Raw { Weight::Positions } else { Weight::Class };
        let groups = counted.group(tables, by, weight)?;

        let terms = by.iter().map(ToString::to_string).collect::<Vec<_>>().join(" and ");
        let scope = query.in_words();
        let reach = if counted.reachable { "" } else { ", reachable or not" };
        let meaning = format!(
            "These are the positions of {scope}{reach}. {}. Each share is of the positions beside it, and not of games.",
            count.in_words()
        );
        let listing = Listing::new(tables, format!("{terms} {scope} {}", count.name()), meaning)?;
        let (axes, cells) = laid_out(by, &groups);
        let scope = format!("Count: {};  {scope}", count.name());
        let mut breakdown = Breakdown { listing, rules, scope, terms, axes, cells };
        breakdown.add_rows(by, &groups);
        breakdown.add_tables();
        Ok(breakdown)
    }

    fn add_rows(&mut self, by: &[Term], groups: &Groups) {
        let columns = ["wins", "draws", "losses", "won_percent"].map(String::from);
        self.listing.columns = by.iter().map(ToString::to_string).chain(columns).collect();
        for (numbers, &counts) in groups {
            let mark = |(term, &number): (&Term, &u16)| match term.text_of(number) {
                text if text.is_empty() => Value::Null,
                text if *term == Term::TABLE => json!(text),
                _ => json!(number),
            };
            let Counts { wins, draws, losses } = counts;
            let figures =
                [json!(wins), json!(draws), json!(losses), json!(percent(wins, counts.total()))];
            self.listing.rows.push(by.iter().zip(numbers).map(mark).chain(figures).collect());
        }
    }

    fn add_tables(&mut self) {
        let terms = &self.terms;
        let share = |part, counts: Counts| Cell::of(Figure::share(part, counts.total()), true);
        let tables = if let [axis] = &self.axes[..] {
            let row = |(places, &counts): (&Vec<usize>, &Counts)| {
                let shares =
                    [counts.wins, counts.draws, counts.losses].map(|part| share(part, counts));
                [(&axis.marks[places[0]]).into(), grouped(counts.total()).into()]
                    .into_iter()
                    .chain(shares)
                    .collect()
            };
            let head = [&axis.name, "positions", "won %", "drawn %", "lost %"];
            vec![Table::new(
                "by",
                format!("Outcomes for the side to move, by {terms}"),
                &head,
                self.cells.iter().map(row),
            )]
        } else {
            let won = |counts: Option<Counts>| {
                counts.map_or("".into(), |counts| share(counts.wins, counts))
            };
            let positions =
                |counts: Option<Counts>| grouped(counts.map_or(0, Counts::total)).into();
            vec![
                self.grid(
                    "won-by",
                    format!("Won by the side to move, in percent, by {terms}"),
                    won,
                ),
                self.grid(
                    "positions-by",
                    format!("The positions behind each share, by {terms}"),
                    positions,
                ),
            ]
        };
        for table in tables {
            self.listing.show(table);
        }
    }

    fn grid(
        &self,
        name: &'static str,
        title: String,
        cell: impl Fn(Option<Counts>) -> Cell,
    ) -> Table {
        let down = &self.axes[0];
        let across = &self.axes[1];
        let corner = format!("{} \\ {}", down.name, across.name);
        let head: Vec<&String> = [&corner].into_iter().chain(&across.marks).collect();
        let row = |(row, mark): (usize, &String)| {
            let cells = (0..across.marks.len())
                .map(|column| cell(self.cells.get(&vec![row, column]).copied()));
            [mark.into()].into_iter().chain(cells).collect()
        };
        Table::new(name, title, &head, down.marks.iter().enumerate().map(row))
    }
}

/// An axis for each term, with the numbers that occur. Moving tables alone get one for each side.
fn laid_out(by: &[Term], groups: &Groups) -> (Vec<Axis>, BTreeMap<Vec<usize>, Counts>) {
    let sides = |numbers: &Vec<u16>| {
        let table =
            by[0].table_of(numbers[0]).filter(|table| by.len() == 1 && table.is_moving())?;
        Some(vec![table.mover.into(), table.opponent.into()])
    };
    let of_sides: Option<Vec<Vec<u16>>> = groups.keys().map(sides).collect();
    let of_sides = of_sides.filter(|tables| tables.len() > 1);
    let is_by_sides = of_sides.is_some();
    let keys = of_sides.unwrap_or_else(|| groups.keys().cloned().collect());

    let mut axes = Vec::new();
    let mut places = vec![Vec::new(); keys.len()];
    for at in 0..if is_by_sides { 2 } else { by.len() } {
        let numbers: BTreeSet<u16> = keys.iter().map(|key| key[at]).collect();
        for (places, key) in places.iter_mut().zip(&keys) {
            places.push(numbers.range(..key[at]).count());
        }
        let mark =
            |&number: &u16| if is_by_sides { number.to_string() } else { by[at].text_of(number) };
        let marks =
            numbers.iter().map(mark).map(|mark| if mark.is_empty() { "none".into() } else { mark });
        let name = if is_by_sides { ["mover", "opponent"][at].into() } else { by[at].to_string() };
        axes.push(Axis { name, marks: marks.collect() });
    }
    (axes, places.into_iter().zip(groups.values().copied()).collect())
}
