use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// A way to end a long job early, from another thread. Clones share one request.
#[derive(Clone, Debug, Default)]
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    /// Asks the jobs that hold a clone to end with [`Error::Stopped`](crate::Error::Stopped).
    pub fn request(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether a job may go on.
    ///
    /// # Errors
    /// [`Error::Stopped`](crate::Error::Stopped), once that has been requested.
    pub fn check(&self) -> Result<(), crate::Error> {
        if self.0.load(Relaxed) { Err(crate::Error::Stopped) } else { Ok(()) }
    }
}
