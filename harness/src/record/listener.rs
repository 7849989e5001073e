//! The tap on a socket, in front of a server that is already running.

use std::fs::Permissions;
use std::io;
use std::net::{SocketAddr, SocketAddrV4};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream, UnixListener, UnixStream};
use tokio::signal::unix::{SignalKind, signal};
use tokio::task::JoinSet;

use super::{Framing, Journal, owner, relay};
use crate::traffic::Direction;

#[derive(Clone)]
pub enum Address {
    Unix(PathBuf),
    /// Only on loopback, where a server's own rules about who may connect still hold behind a tap.
    Ws(SocketAddr),
}

impl FromStr for Address {
    type Err = anyhow::Error;

    fn from_str(url: &str) -> Result<Self> {
        match url.split_once("://") {
            Some(("unix", path)) if !path.is_empty() => Ok(Self::Unix(path.into())),
            Some(("ws", address)) => {
                let address = address.trim_end_matches('/').replace("localhost", "127.0.0.1").parse::<SocketAddrV4>();
                let address = address.ok().filter(|address| address.ip().is_loopback());
                Ok(Self::Ws(address.context("expected a loopback address, such as ws://127.0.0.1:4500")?.into()))
            }
            _ => bail!("expected unix://PATH or ws://127.0.0.1:PORT"),
        }
    }
}

/// Serves until SIGINT or SIGTERM. `start` is called once the address is ours.
pub async fn listen(tap: Address, server: Address, start: impl FnOnce() -> Result<Journal>) -> Result<()> {
    match (tap, server) {
        (Address::Unix(path), Address::Unix(server)) => {
            let listener = UnixListener::bind(&path).with_context(|| format!("cannot listen on {}", path.display()))?;
            let _socket_file = tempfile::TempPath::try_from_path(&path)?;
            ensure!(
                !server.canonicalize().is_ok_and(|server| path.canonicalize().is_ok_and(|path| path == server)),
                LOOP
            );
            std::fs::set_permissions(&path, Permissions::from_mode(0o600))?;
            let open = |client: UnixStream| {
                let server = server.clone();
                async move {
                    ensure!(client.peer_cred()?.uid() == nix::unistd::geteuid().as_raw(), STRANGER);
                    Ok((client, UnixStream::connect(server).await.context(UNREACHABLE)?))
                }
            };
            serve(&format!("unix://{}", path.display()), start()?, async || Ok(listener.accept().await?.0), open).await
        }
        (Address::Ws(address), Address::Ws(server)) => {
            let listener = TcpListener::bind(address).await.with_context(|| format!("cannot listen on {address}"))?;
            let address = listener.local_addr()?;
            ensure!(address != server, LOOP);
            let open = |client: TcpStream| async move {
                ensure!(owner::may_pass(client.peer_addr()?, address), STRANGER);
                let server = TcpStream::connect(server).await.context(UNREACHABLE)?;
                client.set_nodelay(true).and(server.set_nodelay(true))?;
                Ok((client, server))
            };
            serve(&format!("ws://{address}"), start()?, async || Ok(listener.accept().await?.0), open).await
        }
        // A server on a Unix socket checks no Origin, so a port in front of it would let web pages in.
        _ => bail!("--listen and --connect must both be unix:// or both be ws://"),
    }
}

const LOOP: &str = "--listen and --connect name the same address";
const STRANGER: &str = "it is not from this user";
const UNREACHABLE: &str = "cannot reach the server";

/// `open` admits a client, and pairs it with a connection to the server.
async fn serve<S, F>(
    url: &str,
    journal: Journal,
    accept: impl AsyncFn() -> io::Result<S>,
    open: impl Fn(S) -> F,
) -> Result<()>
where
    S: AsyncRead + AsyncWrite + Send + 'static,
    F: Future<Output = Result<(S, S)>> + Send + 'static,
{
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    eprintln!("listening on {url}");
    let mut connections = JoinSet::new();
    loop {
        let client = tokio::select! {
            client = accept() => client.context("cannot accept a connection")?,
            Some(_) = connections.join_next() => continue,
            _ = terminate.recv() => break,
            _ = interrupt.recv() => break,
        };
        let (opening, connection) = (open(client), journal.connection());
        connections.spawn(async move {
            let (client, server) = match opening.await {
                Ok((client, server)) => (tokio::io::split(client), tokio::io::split(server)),
                Err(error) => return eprintln!("dropped a connection: {error:#}"),
            };
            tokio::join!(
                relay(client.0, server.1, Framing::WebSocket, Direction::In, &connection),
                relay(server.0, client.1, Framing::WebSocket, Direction::Out, &connection),
            );
        });
    }
    connections.shutdown().await;
    Ok(())
}
