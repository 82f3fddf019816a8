//! Connections: how many there may be, how long each may take, and the answer to a request that is
//! not HTTP.

use std::io;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt, ReadBuf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

use crate::failure::Result;

/// How long a connection may be idle, and how long a request's head or its body may take.
pub const PATIENCE: Duration = Duration::from_secs(5);
/// After this long a connection takes no more requests, and after twice as long it is closed
/// whatever it does. That ends those whose answers are never read.
const LIFETIME: Duration = Duration::from_secs(30);
/// Further clients wait, which leaves descriptors for the tables.
const MOST_CONNECTIONS: usize = 512;

pub async fn serve(listener: TcpListener, router: Router) -> Result {
    let places = Arc::new(Semaphore::new(MOST_CONNECTIONS));
    while let Ok(place) = places.clone().acquire_owned().await {
        match listener.accept().await {
            Ok((stream, _)) => {
                let talk = timeout(2 * LIFETIME, talk(stream, router.clone()));
                tokio::spawn(async move { (talk.await, drop(place)) });
            }
            // Most likely no descriptor is left, until an idle connection is closed.
            Err(_) => sleep(Duration::from_millis(50)).await,
        }
    }
    Ok(())
}

async fn talk(stream: TcpStream, router: Router) -> io::Result<()> {
    let mut socket = Socket { stream, refusal: None };
    {
        let mut builder = http1::Builder::new();
        builder.timer(TokioTimer::new()).header_read_timeout(PATIENCE);
        let service = TowerToHyperService::new(router);
        let mut connection = pin!(builder.serve_connection(TokioIo::new(&mut socket), service));
        if timeout(LIFETIME, connection.as_mut()).await.is_err() {
            connection.as_mut().graceful_shutdown();
            let _ = connection.await;
        }
    }
    let Socket { mut stream, refusal: Some(status) } = socket else { return Ok(()) };
    let body =
        serde_json::json!({ "error": format!("the request cannot be read: {status}") }).to_string();
    let head = format!("HTTP/1.1 {status}\r\ncontent-type: application/json\r\nconnection: close");
    stream
        .write_all(format!("{head}\r\ncontent-length: {}\r\n\r\n{body}", body.len()).as_bytes())
        .await?;
    stream.shutdown().await?;
    // Closing with the rest of the request unread would reset the connection, and lose the answer.
    timeout(PATIENCE, tokio::io::copy(&mut stream, &mut tokio::io::sink())).await?.map(drop)
}

/// hyper answers a request that it cannot parse by itself, with no body and no way to add one.
/// This holds that answer back, so that it can be given with an `error`.
struct Socket {
    stream: TcpStream,
    /// The status of the answer that was held back.
    refusal: Option<String>,
}

impl AsyncRead for Socket {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_read(context, buffer)
    }
}

impl AsyncWrite for Socket {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        let head = bytes.strip_prefix(b"HTTP/1.1 ").and_then(|head| str::from_utf8(head).ok());
        match head.filter(|head| head.starts_with('4') && !head.contains("content-type")) {
            Some(head) => {
                self.refusal = head.lines().next().map(str::to_owned);
                Poll::Ready(Ok(bytes.len()))
            }
            None => Pin::new(&mut self.stream).poll_write(context, bytes),
        }
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        match self.refusal {
            Some(_) => Poll::Ready(Ok(())),
            None => Pin::new(&mut self.stream).poll_shutdown(context),
        }
    }
}
