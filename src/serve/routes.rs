//! From a request to its response: the limits, the routes, and the status of each failure.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use http_body_util::{BodyExt, Full, Limited};
use hyper::body::{Bytes, Incoming};
use hyper::header::{self, HeaderValue};
use hyper::{Method, Request, Response, StatusCode};
use tokio::time::timeout;

use super::api::{self, Content};
use super::tables::LiveTables;
use crate::failure::{Cause, ErrorJson};
use crate::page;

/// How long a connection may be idle, and how long a request's head or its body may take.
pub const PATIENCE: Duration = Duration::from_secs(5);
/// The longest address and the largest body of a request, in bytes.
const MAX_ADDRESS: usize = 16 << 10;
const MAX_BODY: usize = 256 << 10;

#[cfg(panic = "abort")]
compile_error!("the server answers a panic with status 500 and goes on, so panics must unwind");

type Refusal = (StatusCode, String);

pub async fn respond(
    request: Request<Incoming>,
    tables: Arc<LiveTables>,
) -> Result<Response<Full<Bytes>>, Infallible> {
    let (status, Content { kind, bytes }) = match content(request, tables).await {
        Ok(content) => (StatusCode::OK, content),
        Err((status, error)) => (status, Content::json(&ErrorJson { error: &error })),
    };
    let mut response = Response::new(Full::from(bytes));
    *response.status_mut() = status;
    let headers = [
        (header::CONTENT_TYPE, kind),
        // The browser is to load nothing from elsewhere.
        (header::CONTENT_SECURITY_POLICY, "default-src 'self'"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    let allowed = (status == StatusCode::METHOD_NOT_ALLOWED).then_some((header::ALLOW, "GET,HEAD"));
    for (name, value) in headers.into_iter().chain(allowed) {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    Ok(response)
}

async fn content(request: Request<Incoming>, tables: Arc<LiveTables>) -> Result<Content, Refusal> {
    let (head, body) = request.into_parts();
    let path = head.uri.path().get(1..).unwrap_or_default();
    let query = head.uri.query().unwrap_or_default().to_owned();
    if path.len() + query.len() > MAX_ADDRESS {
        return Err((
            StatusCode::URI_TOO_LONG,
            format!("an address has at most {MAX_ADDRESS} bytes"),
        ));
    }
    let text = text(body).await?;
    let topic = path.strip_prefix("page/").filter(|&topic| topic != "chart.svg");
    let is_allowed = [Method::GET, Method::HEAD].contains(&head.method)
        || (head.method == Method::POST && topic.is_some());
    let name = if path.is_empty() { "index.html" } else { path };
    let work: api::Work = match (path, topic, page::FILES.iter().find(|file| file.name == name)) {
        ("api/probe", ..) => Box::new(move |tables| api::probe(tables, &query)),
        ("page/chart.svg", ..) => Box::new(api::chart),
        (_, Some(topic), _) => {
            let topic = topic.to_owned();
            Box::new(move |tables| api::page(tables, &topic, &query, text))
        }
        (.., Some(file)) => {
            Box::new(|_| Ok(Content { kind: file.kind(), bytes: file.text.into() }))
        }
        _ => return Err((StatusCode::NOT_FOUND, "there is no such page".into())),
    };
    if !is_allowed {
        return Err((StatusCode::METHOD_NOT_ALLOWED, "this page does not take that method".into()));
    }
    off_loop(tables, work).await
}

async fn text(body: Incoming) -> Result<String, Refusal> {
    let too_slow = |_| (StatusCode::REQUEST_TIMEOUT, "the request came too slowly".into());
    let too_long =
        |_| (StatusCode::PAYLOAD_TOO_LARGE, format!("paste text of at most {MAX_BODY} bytes"));
    let body = timeout(PATIENCE, Limited::new(body, MAX_BODY).collect()).await.map_err(too_slow)?;
    String::from_utf8(body.map_err(too_long)?.to_bytes().into())
        .map_err(|_| (StatusCode::BAD_REQUEST, "paste text in UTF-8".into()))
}

/// Does work that reads tables away from the event loop.
async fn off_loop(tables: Arc<LiveTables>, work: api::Work) -> Result<Content, Refusal> {
    // When a client leaves, this future is dropped, and its work is never started.
    let mut task = tokio::task::JoinSet::new();
    task.spawn_blocking(move || work(tables.get()));
    let done = task.join_next().await.expect("there is one task");
    let answer = done.map_err(|cause| (StatusCode::INTERNAL_SERVER_ERROR, cause.to_string()))?;
    answer.map_err(|failure| (status_of(failure.cause), failure.line()))
}

const fn status_of(cause: Cause) -> StatusCode {
    match cause {
        Cause::BadInput => StatusCode::BAD_REQUEST,
        Cause::MissingTable => StatusCode::NOT_FOUND,
        Cause::Other => StatusCode::INTERNAL_SERVER_ERROR,
    }
}

#[test]
fn a_panic_gets_status_500_and_the_next_request_its_answer() {
    let bytes = include_bytes!("../../crates/db/tests/data/format-1/3-3.wdl");
    let tables = Arc::new(LiveTables::new(morris_db::Tablebase::from_bytes(bytes).unwrap()));
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    let status = |work: api::Work| match runtime.block_on(off_loop(tables.clone(), work)) {
        Ok(_) => StatusCode::OK,
        Err((status, _)) => status,
    };
    assert_eq!(status(Box::new(|_| panic!("a fault"))), StatusCode::INTERNAL_SERVER_ERROR);
    assert_eq!(status(Box::new(|_| Ok(Content::json(&1)))), StatusCode::OK);
}
