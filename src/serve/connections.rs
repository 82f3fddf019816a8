//! Connections: how many there may be, and how long each may take.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

use super::routes::{self, PATIENCE};
use super::tables::LiveTables;
use crate::failure::Result;

/// After this long a connection takes no more requests, and after twice as long it is closed
/// whatever it does. That ends those whose answers are never read.
const LIFETIME: Duration = Duration::from_secs(30);
/// Further clients wait.
const MOST_CONNECTIONS: u64 = 512;

/// As many connections as leave descriptors for the tables. macOS starts a program with only 256.
#[cfg(unix)]
fn most_connections() -> u64 {
    use rustix::process::{Resource::Nofile, getrlimit, setrlimit};
    /// The reader's 128 files, and some to spare.
    const RESERVE: u64 = 160;
    let mut limit = getrlimit(Nofile);
    let wanted = limit.maximum.unwrap_or(u64::MAX).min(MOST_CONNECTIONS + RESERVE);
    limit.current = limit.current.map(|current| current.max(wanted));
    let _ = setrlimit(Nofile, limit);
    getrlimit(Nofile).current.unwrap_or(u64::MAX).saturating_sub(RESERVE).clamp(4, MOST_CONNECTIONS)
}

#[cfg(not(unix))]
const fn most_connections() -> u64 {
    MOST_CONNECTIONS
}

pub async fn serve(listener: TcpListener, tables: Arc<LiveTables>) -> Result {
    let places = Arc::new(Semaphore::new(most_connections() as usize));
    while let Ok(place) = places.clone().acquire_owned().await {
        match listener.accept().await {
            Ok((stream, _)) => {
                let talk = timeout(2 * LIFETIME, talk(stream, tables.clone()));
                tokio::spawn(async move { (talk.await, drop(place)) });
            }
            // Most likely no descriptor is left, until an idle connection is closed.
            Err(_) => sleep(Duration::from_millis(50)).await,
        }
    }
    Ok(())
}

async fn talk(stream: TcpStream, tables: Arc<LiveTables>) {
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(PATIENCE);
    let service = service_fn(|request| routes::respond(request, tables.clone()));
    let mut connection = pin!(builder.serve_connection(TokioIo::new(stream), service));
    if timeout(LIFETIME, connection.as_mut()).await.is_err() {
        connection.as_mut().graceful_shutdown();
        let _ = connection.await;
    }
}
