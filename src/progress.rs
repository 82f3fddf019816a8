//! Progress on stderr: a bar on a terminal, and a plain line now and then anywhere else.

use std::io::IsTerminal;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use morris_db::{Progress, Query, Watcher};

use crate::show;

/// Plain lines come ever more rarely, between these two intervals.
const FIRST_LINE: Duration = Duration::from_secs(5);
const LONGEST_SILENCE: Duration = Duration::from_secs(300);

pub struct Meter {
    bar: Option<ProgressBar>,
    start: Instant,
    last_line: Instant,
}

impl Meter {
    /// For work whose end is known.
    pub fn bar() -> Meter {
        Meter::new("{spinner} [{bar:30}] {wide_msg}")
    }

    /// A bar that follows a query, until it is dropped.
    pub fn watching(query: &mut Query) -> Arc<Mutex<Meter>> {
        let meter = Arc::new(Mutex::new(Meter::bar()));
        let watched = Arc::downgrade(&meter);
        query.watcher = Watcher::new(move |progress| {
            if let Some(meter) = watched.upgrade() {
                meter.lock().unwrap_or_else(PoisonError::into_inner).advance(progress);
            }
        });
        meter
    }

    pub fn spinner() -> Meter {
        Meter::new("{spinner} {elapsed} {wide_msg}")
    }

    /// For work that has nothing to report until it is done.
    pub fn spinner_saying(message: &str) -> Meter {
        let mut meter = Meter::spinner();
        meter.say(message.into());
        meter
    }

    fn new(template: &str) -> Meter {
        let bar = std::io::stderr().is_terminal().then(|| {
            let style = ProgressStyle::with_template(template)
                .unwrap_or_else(|_| ProgressStyle::default_bar());
            let bar = ProgressBar::new(1000).with_style(style.progress_chars("=> "));
            bar.enable_steady_tick(Duration::from_millis(200));
            bar
        });
        Meter { bar, start: Instant::now(), last_line: Instant::now() }
    }

    pub fn advance(&mut self, progress: Progress) {
        if progress.done == 0 {
            self.start = Instant::now();
        }
        let share = progress.done as f64 / progress.total.max(1) as f64;
        let mut message = format!("{:3.0}%  table {}", 100.0 * share, progress.table);
        if share > 0.02 {
            let left = self.start.elapsed().mul_f64(1.0 / share - 1.0);
            message += &format!(", about {} left", show::duration(left));
        }
        if let Some(bar) = &self.bar {
            bar.set_position((1000.0 * share) as u64);
        }
        self.say(message);
    }

    pub fn say(&mut self, message: String) {
        if let Some(bar) = &self.bar {
            bar.set_message(message);
        } else if self.last_line.elapsed()
            >= (self.start.elapsed() / 3).clamp(FIRST_LINE, LONGEST_SILENCE)
        {
            self.last_line = Instant::now();
            show::note(message);
        }
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}
