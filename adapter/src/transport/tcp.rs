//! WebSocket on TCP, for clients such as `codex --remote`.

use std::sync::Arc;

use anyhow::{Context, Result};
use tokio::net::{TcpListener, TcpStream, lookup_host};

use super::access::{Access, AccessFlags};
use super::{announce, websocket};
use crate::dispatch::Server;

pub async fn serve(server: &Server, address: &str, flags: AccessFlags) -> Result<()> {
    let cannot_listen = || format!("cannot listen on ws://{address}");
    let found = lookup_host(address).await.with_context(cannot_listen)?;
    // `localhost` may also name ::1, and clients try IPv4 first.
    let socket_address = found.min_by_key(|found| found.is_ipv6()).with_context(cannot_listen)?;
    flags.ws_token_file.iter().for_each(|file| server.hub.sandbox.hide(file));
    let access = Arc::new(Access::new(flags, &server.hub.settings, socket_address)?);
    let listener = TcpListener::bind(socket_address).await.with_context(cannot_listen)?;
    announce(format!("listening on ws://{}", listener.local_addr()?));
    let serve = |stream| serve_one(server.clone(), access.clone(), stream);
    websocket::accept_forever(async || Ok(listener.accept().await?.0), serve).await;
    Ok(())
}

async fn serve_one(server: Server, access: Arc<Access>, stream: TcpStream) -> Result<()> {
    stream.set_nodelay(true)?;
    let (theirs, ours) = (stream.peer_addr()?, stream.local_addr()?);
    websocket::serve(server, stream, |request| access.decide(request, theirs, ours)).await
}
