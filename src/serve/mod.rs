//! `morris serve`: the explorer's page, built into the program, and the API behind it.

mod api;
mod connections;
mod tables;

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::Path;
use std::sync::Arc;

use axum::Router;
use axum::body::to_bytes;
use axum::extract::Request;
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::Response;
use axum::routing::get;
use morris_db::Tablebase;
use tokio::time::timeout;

use self::tables::LiveTables;
use crate::failure::{Cause, Failure, Result};
use crate::{page, show};

/// The longest address and the largest body of a request, in bytes.
const MAX_ADDRESS: usize = 16 << 10;
const MAX_BODY: usize = 256 << 10;
/// How many requests read tables at once. The others wait, so memory stays bounded.
const READERS: usize = 8;

/// Explore the solved game in a browser
#[derive(clap::Args)]
pub struct Args {
    /// The port; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 8080)]
    port: u16,
    /// The address to listen on; 0.0.0.0 opens the server to the network
    #[arg(long, value_name = "IP", default_value_t = Ipv4Addr::LOCALHOST.into())]
    host: IpAddr,
}

impl Args {
    pub fn run(self, folder: &Path) -> Result {
        let tables = Arc::new(LiveTables::new(Tablebase::open(folder)?));
        let address = SocketAddr::new(self.host, self.port);
        let refused = |error| {
            Failure::new(Cause::Other, format!("cannot serve on {address}: {error}"))
                .hint("choose another --port")
        };
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        runtime.enable_all().max_blocking_threads(READERS).build().map_err(refused)?.block_on(
            async {
                let listener = tokio::net::TcpListener::bind(address).await.map_err(refused)?;
                show::print(format_args!("http://{}", listener.local_addr().map_err(refused)?))?;
                show::note(format_args!("Serving {}. Ctrl-C stops it.", tables.get().rules()));
                connections::serve(listener, router(tables)).await
            },
        )
    }
}

fn router(tables: Arc<LiveTables>) -> Router {
    let page = page::FILES.iter().fold(Router::new(), |router, file| {
        let path = format!("/{}", file.name.strip_suffix("index.html").unwrap_or(file.name));
        router.route(
            &path,
            get(move || async move { ([(header::CONTENT_TYPE, file.kind())], file.text) }),
        )
    });
    page.route("/api/probe", get(api::probe))
        .route("/page/{topic}", get(api::page).post(api::page))
        .route("/page/chart.svg", get(api::chart))
        .fallback(|| async { api::error(StatusCode::NOT_FOUND, "there is no such page") })
        .method_not_allowed_fallback(|| async {
            api::error(StatusCode::METHOD_NOT_ALLOWED, "this page does not take that method")
        })
        .layer(middleware::from_fn(guard))
        .with_state(tables)
}

/// Refuses long addresses and slow bodies, and tells the browser to load nothing from elsewhere.
async fn guard(request: Request, next: Next) -> Response {
    if request.uri().path_and_query().is_some_and(|address| address.as_str().len() > MAX_ADDRESS) {
        return api::error(
            StatusCode::URI_TOO_LONG,
            &format!("an address has at most {MAX_ADDRESS} bytes"),
        );
    }
    let (head, body) = request.into_parts();
    let mut response = match timeout(connections::PATIENCE, to_bytes(body, MAX_BODY)).await {
        Ok(Ok(body)) => next.run(Request::from_parts(head, body.into())).await,
        Ok(Err(_)) => api::error(
            StatusCode::PAYLOAD_TOO_LARGE,
            &format!("paste text of at most {MAX_BODY} bytes"),
        ),
        Err(_) => api::error(StatusCode::REQUEST_TIMEOUT, "the request came too slowly"),
    };
    response.headers_mut().extend([
        (header::CONTENT_SECURITY_POLICY, HeaderValue::from_static("default-src 'self'")),
        (header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff")),
    ]);
    response
}
