//! Long jobs: on other threads, while Python stays able to run callbacks and to see Ctrl-C.

use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::time::Duration;

use morris_db::Stop;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

const SIGNALS_EVERY: Duration = Duration::from_millis(50);

/// Runs `job` without the GIL, and `hear` here with each message that it sends. An exception from
/// `hear` or from a signal requests `stop`, and is raised once the job has ended.
pub fn run<Message: Send, T: Send>(
    py: Python<'_>,
    stop: &Stop,
    job: impl FnOnce(Sender<Message>) -> PyResult<T> + Send,
    mut hear: impl FnMut(Message) -> PyResult<()>,
) -> PyResult<T> {
    // Threads of its own, since a shared pool would be dead in a process that has been forked.
    let pool = rayon::ThreadPoolBuilder::new()
        .build()
        .map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
    let (sender, mut receiver) = channel();
    std::thread::scope(|scope| {
        let worker =
            std::thread::Builder::new().spawn_scoped(scope, || pool.install(|| job(sender)))?;
        let heard = loop {
            let receiver = &mut receiver;
            let heard = match py.detach(move || receiver.recv_timeout(SIGNALS_EVERY)) {
                Ok(message) => hear(message),
                Err(RecvTimeoutError::Timeout) => Ok(()),
                Err(RecvTimeoutError::Disconnected) => break Ok(()),
            };
            if let Err(exception) = heard.and_then(|()| py.check_signals()) {
                stop.request();
                break Err(exception);
            }
        };
        let result = py.detach(|| worker.join());
        heard.and(result.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// [`run`] for a job with nothing to say.
pub fn quietly<T: Send>(
    py: Python<'_>,
    stop: &Stop,
    job: impl FnOnce() -> PyResult<T> + Send,
) -> PyResult<T> {
    // The job ends when its sender goes, so that is held until then.
    run(py, stop, |_sender: Sender<()>| job(), |()| Ok(()))
}
