//! Puts finished tables on disk in the background, in order, while the next ones are solved.
//! The same thread fetches those that are about to be read back.

use std::collections::VecDeque;
use std::collections::btree_map::{BTreeMap, Entry};
use std::fs::File;
use std::io::{self, BufReader};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use morris_board::Material;
use morris_db::Metric;
use morris_db::format::FileName;

use super::locked::Unfinished;
use super::{LockedFolder, TableImage};
use crate::Error;
use crate::parallel::locked;

/// The bytes that may wait for a slow disk before the solve waits too.
pub(crate) const BACKLOG: usize = 128 << 20;

pub(crate) enum Job {
    /// Adds blocks to a file.
    Append(FileName, Vec<Vec<u8>>),
    /// Finishes a file whose blocks have all been added.
    Publish(TableImage),
    /// The same for a file that is only needed for a while. Its counts mark it as such.
    Lend(TableImage),
    /// Reads a file that will soon be wanted, so that by then the system has it in its cache.
    ReadAhead(FileName),
    /// Deletes the files of a table that were lent.
    Discard(Material),
}

impl Job {
    fn table(&self) -> Material {
        match self {
            Job::Append(name, _) | Job::ReadAhead(name) => name.table,
            Job::Publish(image) | Job::Lend(image) => image.name().table,
            Job::Discard(table) => *table,
        }
    }

    /// The memory that it holds.
    fn bytes(&self) -> usize {
        match self {
            Job::Append(_, blocks) => blocks.iter().map(Vec::capacity).sum(),
            _ => 0,
        }
    }
}

/// The solve gives it jobs, and the engine waits for it before it reads a table back.
pub(crate) struct Writer {
    jobs: Option<Sender<Job>>,
    backlog: Mutex<Backlog>,
    thread: Option<JoinHandle<()>>,
}

/// The jobs that have not reported yet.
struct Backlog {
    reports: Receiver<Result<(), morris_db::Error>>,
    /// The table and the bytes of each.
    jobs: VecDeque<(Material, usize)>,
    /// The sum of those bytes.
    bytes: usize,
}

impl Writer {
    pub fn start(folder: Arc<LockedFolder>) -> Result<Writer, Error> {
        let (jobs, queue) = channel();
        let (report, reports) = channel();
        let thread = std::thread::Builder::new().spawn(move || {
            let mut begun = BTreeMap::new();
            for job in queue {
                let result = carry_out(&folder, &mut begun, job);
                // After a failure, a later job could discard what the lost table is rebuilt from.
                let failed = result.is_err();
                if report.send(result).is_err() || failed {
                    break;
                }
            }
        });
        Ok(Writer {
            jobs: Some(jobs),
            backlog: Mutex::new(Backlog { reports, jobs: VecDeque::new(), bytes: 0 }),
            thread: Some(thread.map_err(Error::resources("a thread"))?),
        })
    }

    /// Queues a job, and fails if an earlier one has.
    pub fn submit(&self, job: Job) -> Result<(), Error> {
        let mut backlog = locked(&self.backlog);
        while let Ok(result) = backlog.reports.try_recv() {
            backlog.note_report();
            result?;
        }
        let bytes = job.bytes();
        backlog.wait_while(|backlog| backlog.bytes + bytes > BACKLOG)?;
        backlog.bytes += bytes;
        backlog.jobs.push_back((job.table(), bytes));
        // The thread stops taking jobs only after a failure, which is then waiting to be read.
        let is_taken = self.jobs.as_ref().is_some_and(|jobs| jobs.send(job).is_ok());
        backlog.wait_while(|_| !is_taken)
    }

    /// Waits until a table can be read back.
    pub fn wait_for(&self, table: Material) -> Result<(), Error> {
        locked(&self.backlog)
            .wait_while(|backlog| backlog.jobs.iter().any(|&(own, _)| own == table))
    }

    /// Waits until every job is done.
    pub fn finish(&self) -> Result<(), Error> {
        locked(&self.backlog).wait_while(|_| true)
    }
}

impl Backlog {
    fn note_report(&mut self) {
        if let Some((_, bytes)) = self.jobs.pop_front() {
            self.bytes -= bytes;
        }
    }

    fn wait_while(&mut self, is_busy: impl Fn(&Backlog) -> bool) -> Result<(), Error> {
        while !self.jobs.is_empty() && is_busy(self) {
            let result = self.reports.recv().map_err(io::Error::other);
            self.note_report();
            result.map_err(Error::resources("an answer from the writing thread"))??;
        }
        Ok(())
    }
}

/// Even when the solve fails, the tables that it finished reach the disk before the lock goes.
impl Drop for Writer {
    fn drop(&mut self) {
        self.jobs = None;
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}

fn carry_out(
    folder: &LockedFolder,
    begun: &mut BTreeMap<FileName, Unfinished>,
    job: Job,
) -> Result<(), morris_db::Error> {
    match job {
        Job::Append(name, blocks) => {
            let file = match begun.entry(name) {
                Entry::Occupied(file) => file.into_mut(),
                Entry::Vacant(room) => room.insert(folder.begin(name)?),
            };
            file.append(&blocks)
        }
        Job::Publish(image) => {
            folder.remove(FileName::counts(image.name().table, image.name().metric))?;
            begun.remove(&image.name()).expect("every table has a block").finish(&image)
        }
        Job::Lend(image) => {
            folder.publish(&image.counts_only())?;
            begun.remove(&image.name()).expect("every table has a block").finish(&image)
        }
        Job::ReadAhead(name) => {
            // Any fault is met again, and reported, when the file is wanted.
            if let Ok(file) = File::open(folder.path_of(name)) {
                let _ = io::copy(&mut BufReader::with_capacity(1 << 17, file), &mut io::sink());
            }
            Ok(())
        }
        Job::Discard(table) => discard(folder, table),
    }
}

fn discard(folder: &LockedFolder, table: Material) -> Result<(), morris_db::Error> {
    for metric in Metric::ALL {
        match folder.summary_of_file(FileName::counts(table, metric)) {
            Ok(_) => folder.remove(FileName::values(table, metric))?,
            // Without sound counts, the values are all that is known of the table.
            Err(morris_db::Error::Missing { .. } | morris_db::Error::Damaged { .. }) => {}
            Err(error) => return Err(error),
        }
    }
    Ok(())
}
