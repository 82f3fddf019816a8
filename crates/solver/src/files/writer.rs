//! Puts finished tables on disk in the background, in order, while the next ones are solved.
//! The same thread fetches those that are about to be read back.

use std::collections::VecDeque;
use std::collections::btree_map::{BTreeMap, Entry};
use std::fs::File;
use std::io::{self, BufReader};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;

use morris_board::Material;
use morris_db::Metric;
use morris_db::format::FileName;

use super::locked::Unfinished;
use super::{LockedFolder, TableImage};
use crate::Error;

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

pub(crate) struct Writer {
    jobs: Option<Sender<Job>>,
    results: Receiver<Result<(), morris_db::Error>>,
    /// The table and the size of each job that has not reported yet.
    unfinished: VecDeque<(Material, usize)>,
    /// The sum of those sizes.
    backlog: usize,
    thread: Option<JoinHandle<()>>,
}

impl Writer {
    pub fn start(folder: Arc<LockedFolder>) -> Result<Writer, Error> {
        let ((jobs, queue), (report, results)) = (channel(), channel());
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
        let thread = Some(thread.map_err(Error::resources("a thread"))?);
        Ok(Writer { jobs: Some(jobs), results, unfinished: VecDeque::new(), backlog: 0, thread })
    }

    /// Queues a job, and fails if an earlier one has.
    pub fn submit(&mut self, job: Job) -> Result<(), Error> {
        while let Ok(result) = self.results.try_recv() {
            self.note_report();
            result?;
        }
        let entry = match &job {
            Job::Append(name, blocks) => (name.table, blocks.iter().map(Vec::capacity).sum()),
            Job::Publish(image) | Job::Lend(image) => (image.name().table, 0),
            Job::ReadAhead(name) => (name.table, 0),
            Job::Discard(table) => (*table, 0),
        };
        self.wait_while(|writer| writer.backlog + entry.1 > BACKLOG)?;
        self.backlog += entry.1;
        self.unfinished.push_back(entry);
        // The thread stops taking jobs only after a failure, which is then waiting to be read.
        if self.jobs.as_ref().is_some_and(|jobs| jobs.send(job).is_ok()) {
            Ok(())
        } else {
            self.finish()
        }
    }

    /// Waits until a table can be read back.
    pub fn wait_for(&mut self, table: Material) -> Result<(), Error> {
        self.wait_while(|writer| writer.unfinished.iter().any(|job| job.0 == table))
    }

    pub fn finish(&mut self) -> Result<(), Error> {
        self.wait_while(|_| true)
    }

    fn note_report(&mut self) {
        self.backlog -= self.unfinished.pop_front().map_or(0, |job| job.1);
    }

    fn wait_while(&mut self, busy: impl Fn(&Writer) -> bool) -> Result<(), Error> {
        while !self.unfinished.is_empty() && busy(self) {
            let result = self.results.recv().map_err(io::Error::other);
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
        Job::Append(name, blocks) => match begun.entry(name) {
            Entry::Occupied(file) => file.into_mut(),
            Entry::Vacant(room) => room.insert(folder.begin(name)?),
        }
        .append(&blocks),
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
            let _ = File::open(folder.path_of(name)).and_then(|file| {
                io::copy(&mut BufReader::with_capacity(1 << 17, file), &mut io::sink())
            });
            Ok(())
        }
        Job::Discard(table) => Metric::ALL.into_iter().try_for_each(|metric| {
            match folder.summary_of_file(FileName::counts(table, metric)) {
                Ok(_) => folder.remove(FileName::values(table, metric)),
                // Without sound counts, the values are all that is known of the table.
                Err(morris_db::Error::Missing { .. } | morris_db::Error::Damaged { .. }) => Ok(()),
                Err(error) => Err(error),
            }
        }),
    }
}
