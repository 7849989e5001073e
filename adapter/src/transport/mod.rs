//! Carries messages between clients and the dispatcher. Transports know no methods.

mod access;
pub mod daemon;
mod peer;
pub mod standard_streams;
mod stdio;
mod tcp;
pub mod unix;
mod websocket;

use std::io::Write;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::Result;

use crate::dispatch::Server;
pub use access::AccessFlags;

#[derive(Clone)]
pub enum Listen {
    Stdio,
    /// `None` is the default socket.
    Unix(Option<PathBuf>),
    /// A host and a port.
    WebSocket(String),
}

impl FromStr for Listen {
    type Err = &'static str;

    fn from_str(url: &str) -> Result<Self, Self::Err> {
        match url.split_once("://") {
            Some(("stdio", "")) => Ok(Self::Stdio),
            Some(("unix", path)) => Ok(Self::Unix((!path.is_empty()).then(|| path.into()))),
            Some(("ws", address)) => Ok(Self::WebSocket(address.trim_end_matches('/').into())),
            _ => Err("expected stdio://, unix://, unix://PATH or ws://HOST:PORT"),
        }
    }
}

/// Tells whoever started the program, at any log level. It is one write, so that a script never
/// reads half an address, and it may fail, since a daemon outlives the reader of its log.
pub fn announce(line: String) {
    let _ = std::io::stderr().write_all((line + "\n").as_bytes());
}

/// Returns when the transport has nobody left to serve.
pub async fn serve(server: &Server, listen: Listen, access: AccessFlags) -> Result<()> {
    match listen {
        Listen::Stdio => stdio::serve(server).await,
        Listen::Unix(path) => unix::serve(server, unix::socket_path(&server.hub.settings, path)).await,
        Listen::WebSocket(address) => tcp::serve(server, &address, access).await,
    }
}
