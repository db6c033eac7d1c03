//! A queue of nodes for each cell.

use std::collections::{BTreeSet, VecDeque};

use foldhash::HashMap;

use crate::search::distributed::{Class, Serial};
use crate::search::store::StateId;

#[derive(Clone, Default)]
pub struct Queues {
    /// The cells that have entries.
    cells: BTreeSet<Class>,
    entries: HashMap<Class, VecDeque<Entry>>,
}

#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub struct Entry {
    pub serial: Serial,
    pub id: StateId,
}

impl Queues {
    pub fn least(&self) -> Option<(Class, &VecDeque<Entry>)> {
        self.cells.first().map(|cell| (*cell, &self.entries[cell]))
    }

    #[inline(always)]
    pub fn push(&mut self, cell: Class, entry: Entry) {
        match self.entries.get_mut(&cell) {
            Some(entries) => entries.push_back(entry),
            None => self.put(cell, [entry].into()),
        }
    }

    pub fn take(&mut self, cell: Class) -> VecDeque<Entry> {
        self.cells.remove(&cell);
        self.entries.remove(&cell).unwrap_or_default()
    }

    /// The cell must have no entries.
    pub fn put(&mut self, cell: Class, entries: VecDeque<Entry>) {
        if !entries.is_empty() {
            self.cells.insert(cell);
            self.entries.insert(cell, entries);
        }
    }
}
