use std::sync::Arc;

use morris_board::{Material, Value};

use super::blocks::{Blocks, Table};
use super::search::Search;
use crate::format::code;
use crate::{Error, Metric, Tablebase};

/// Reads one file by index, and keeps the block in hand for indexes that are near each other.
pub struct Cursor<'a> {
    blocks: &'a Blocks,
    table: &'a Table,
    metric: Metric,
    is_walk: bool,
    block: Option<(usize, Arc<[u8]>)>,
    /// Unless it walks, the blocks that it has had, by their number. Those take no lock to find.
    held: Vec<Option<Arc<[u8]>>>,
    /// A pack has no such file, and finds each value by its position.
    search: Option<Search<'a>>,
}

impl<'a> Cursor<'a> {
    /// A cursor for indexes in any order, whose blocks go through the cache.
    pub fn new(
        tables: &'a Tablebase,
        table: Material,
        metric: Metric,
    ) -> Result<Cursor<'a>, Error> {
        let blocks = &tables.blocks;
        let table = blocks.table(table)?;
        let search = tables.search(metric);
        if search.is_none() {
            blocks.file(table, metric)?;
        }
        Ok(Cursor { blocks, table, metric, is_walk: false, block: None, held: Vec::new(), search })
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
        let (block, within) = self.metric.locate(index);
        match &self.block {
            Some((held, packed)) if *held == block => Ok(self.metric.code_at(packed, within)),
            _ if let Some(Some(packed)) = self.held.get(block) => {
                Ok(self.metric.code_at(packed, within))
            }
            _ if let Some(search) = &self.search => self.code_by_search(search, index),
            _ => self.code_of_another_block(block, within),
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

    #[cold]
    fn code_of_another_block(&mut self, block: usize, within: usize) -> Result<u8, Error> {
        let read = if self.is_walk { Blocks::decode } else { Blocks::cached };
        let packed = read(self.blocks, self.table, self.metric, block)?;
        let code = self.metric.code_at(&packed, within);
        if self.is_walk {
            self.block = Some((block, packed));
        } else {
            self.held.resize(self.held.len().max(block + 1), None);
            self.held[block] = Some(packed);
        }
        Ok(code)
    }
}
