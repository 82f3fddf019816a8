//! `morris serve`: the explorer's page, built into the program, and the API behind it.

mod api;
mod connections;
mod routes;
mod tables;

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::Path;
use std::sync::Arc;

use morris_db::Tablebase;

use self::tables::LiveTables;
use crate::failure::{Cause, Failure, Result};
use crate::show;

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
        let mut builder = tokio::runtime::Builder::new_current_thread();
        let runtime =
            builder.enable_all().max_blocking_threads(READERS).build().map_err(refused)?;
        runtime.block_on(async {
            let listener = tokio::net::TcpListener::bind(address).await.map_err(refused)?;
            show::print(format_args!("http://{}", listener.local_addr().map_err(refused)?))?;
            show::note(format_args!("Serving {}. Ctrl-C stops it.", tables.get().rules()));
            connections::serve(listener, tables).await
        })
    }
}
