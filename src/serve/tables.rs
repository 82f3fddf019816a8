use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use morris_db::Tablebase;

/// How long the server may take to notice that a solve has added distances.
const LOOK_EVERY: Duration = Duration::from_secs(1);

/// The tables of a server, which a solve may add to while it runs.
pub struct LiveTables {
    tables: Tablebase,
    last_look: Mutex<Instant>,
}

impl LiveTables {
    pub fn new(tables: Tablebase) -> LiveTables {
        LiveTables { tables, last_look: Mutex::new(Instant::now()) }
    }

    pub fn get(&self) -> &Tablebase {
        let mut last_look = self.last_look.lock().unwrap_or_else(PoisonError::into_inner);
        if last_look.elapsed() >= LOOK_EVERY {
            // If the folder cannot be listed, reading from it will say why.
            let _ = self.tables.refresh();
            *last_look = Instant::now();
        }
        &self.tables
    }
}
