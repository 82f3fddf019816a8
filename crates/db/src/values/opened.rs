//! A table's file in one metric, which is opened when it is first needed.

use std::ops::Deref;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use crate::format::TableFile;
use crate::{Error, Metric};

/// An open file.
pub struct Opened {
    pub file: TableFile,
    /// The address of its first code among the [recent](super::recent) ones.
    pub start: u64,
}

impl Opened {
    /// The address of the byte with a class's code.
    #[inline(always)]
    pub const fn address(&self, metric: Metric, index: u64) -> u64 {
        self.start + index * metric.bits() as u64 / 8
    }
}

/// A file that fails is opened afresh next time, since a solve may have rebuilt it by then. Until
/// it fails it is never replaced, so threads share it without a lock.
#[derive(Default)]
pub struct LazyFile {
    /// Whether it was there at the last look.
    pub is_there: AtomicBool,
    first: OnceLock<Box<Opened>>,
    has_failed: AtomicBool,
    later: RwLock<Option<Arc<Opened>>>,
}

/// A file in use.
pub enum Held<'a> {
    First(&'a Opened),
    Later(Arc<Opened>),
}

impl Deref for Held<'_> {
    type Target = Opened;

    #[inline]
    fn deref(&self) -> &Opened {
        match self {
            Held::First(opened) => opened,
            Held::Later(opened) => opened,
        }
    }
}

impl LazyFile {
    /// The file, if it is open and has never failed.
    #[inline]
    pub fn first(&self) -> Option<&Opened> {
        self.first.get().map(Box::as_ref).filter(|_| !self.has_failed.load(Relaxed))
    }

    #[inline]
    pub fn get(&self, open: impl FnOnce() -> Result<Opened, Error>) -> Result<Held<'_>, Error> {
        self.first().map_or_else(|| self.open(open), |opened| Ok(Held::First(opened)))
    }

    #[cold]
    fn open(&self, open: impl FnOnce() -> Result<Opened, Error>) -> Result<Held<'_>, Error> {
        if let Some(opened) = &*self.later.read().unwrap_or_else(PoisonError::into_inner) {
            return Ok(Held::Later(opened.clone()));
        }
        let opened = open();
        self.is_there.store(!matches!(opened, Err(Error::Missing { .. })), Relaxed);
        let opened = opened?;
        if !self.has_failed.load(Relaxed) {
            return Ok(Held::First(self.first.get_or_init(|| Box::new(opened))));
        }
        let opened = Arc::new(opened);
        *self.later.write().unwrap_or_else(PoisonError::into_inner) = Some(opened.clone());
        Ok(Held::Later(opened))
    }

    /// Notes an error in reading it.
    #[cold]
    pub fn note(&self, error: &Error) {
        if !error.is_awaited() {
            self.has_failed.store(true, Relaxed);
            *self.later.write().unwrap_or_else(PoisonError::into_inner) = None;
        }
    }
}
