use std::ops::Range;

use morris_board::{Material, Value};

use super::blocks::{Blocks, Table};
use super::opened::Held;
use super::search::Search;
use super::shelves::Line;
use crate::format::code;
use crate::{Error, Metric, Tablebase};

/// Reads many classes of one file by their indexes.
pub struct Cursor<'a> {
    blocks: &'a Blocks,
    table: &'a Table,
    metric: Metric,
    source: Source<'a>,
    is_walk: bool,
    /// If it walks, the classes that it has in hand, and their codes.
    classes: Range<usize>,
    packed: Vec<u8>,
    /// If it does not, the line of the cache that it has read last.
    line: Option<Line<'a>>,
}

enum Source<'a> {
    File(Held<'a>),
    /// A pack has no such file, and finds each value by its position.
    Search(Search<'a>),
}

impl<'a> Cursor<'a> {
    /// A cursor for indexes in any order, whose codes go through the cache.
    pub fn new(
        tables: &'a Tablebase,
        table: Material,
        metric: Metric,
    ) -> Result<Cursor<'a>, Error> {
        let blocks = &tables.blocks;
        let table = blocks.table(table)?;
        let source = match tables.search(metric) {
            Some(search) => Source::Search(search),
            None => Source::File(blocks.file(table, metric)?),
        };
        Ok(Cursor {
            blocks,
            table,
            metric,
            source,
            is_walk: false,
            classes: 0..0,
            packed: Vec::new(),
            line: None,
        })
    }

    /// A cursor for rising indexes. It passes the cache by, as it would push everything else out.
    pub fn walking(
        tables: &'a Tablebase,
        table: Material,
        metric: Metric,
    ) -> Result<Cursor<'a>, Error> {
        Ok(Cursor { is_walk: true, ..Cursor::new(tables, table, metric)? })
    }

    #[inline(always)]
    pub fn code(&mut self, index: u64) -> Result<u8, Error> {
        if self.classes.contains(&(index as usize)) {
            return Ok(self.code_in_hand(index));
        }
        match &self.source {
            Source::Search(search) => self.code_by_search(search, index),
            Source::File(_) if self.is_walk => self.code_further_on(index),
            Source::File(file) => {
                let address = file.address(self.metric, index);
                match self.line.and_then(|line| line.get(address)) {
                    Some(byte) => Ok(self.metric.code_in_byte(byte, index as usize)),
                    None => self.code_of_another_line(address, index),
                }
            }
        }
    }

    #[inline(always)]
    fn code_in_hand(&self, index: u64) -> u8 {
        self.metric.code_at(&self.packed, index as usize - self.classes.start)
    }

    #[inline]
    fn code_of_another_line(&mut self, address: u64, index: u64) -> Result<u8, Error> {
        self.line = self.blocks.recent.line(address);
        match self.line.and_then(|line| line.get(address)) {
            Some(byte) => Ok(self.metric.code_in_byte(byte, index as usize)),
            None => self.blocks.code(self.table, self.metric, index),
        }
    }

    #[inline(always)]
    pub fn value(&mut self, index: u64) -> Result<Value, Error> {
        let code = self.code(index)?;
        self.metric
            .value(code)
            .ok_or_else(|| self.blocks.unknown_code(self.table, self.metric, index))
    }

    #[cold]
    fn code_by_search(&self, search: &Search, index: u64) -> Result<u8, Error> {
        let position = self.table.hash().position(index).expect("the index is one of the table's");
        if self.metric == Metric::ToCapture {
            return Ok(search.plies(&position)?.0 as u8);
        }
        search.outcome(&position).map(code::of_outcome)
    }

    /// A walk that skips pages reads one at a time. One that does not reads twice as many each
    /// time, up to the end of their block.
    #[cold]
    fn code_further_on(&mut self, index: u64) -> Result<u8, Error> {
        let Source::File(opened) = &self.source else { unreachable!("a search does not walk") };
        let file = &opened.file;
        let (page, place) = file.locate(index);
        let follows_on = index as usize - place == self.classes.end;
        let more = if follows_on { file.locate(2 * self.classes.len() as u64).0 } else { 1 };
        let end_of_block = file.pages_of(self.metric.locate(index).0).end;
        let pages = page..end_of_block.min(page + more.max(1));
        self.packed = self.table.noting(self.metric, file.decoded(pages.clone()))?;
        self.classes = file.classes_in(pages);
        Ok(self.code_in_hand(index))
    }
}
