//! `app-server proxy`: a plain byte pipe. The client does the WebSocket upgrade through it.

use std::io::ErrorKind;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use tokio::io::{AsyncWriteExt, BufReader, copy_buf};
use tokio::net::UnixStream;
use tokio::time::{Instant, sleep};

use crate::transport::{standard_streams, unix};

/// The App runs the proxy right after it has put the daemon in the background.
const DAEMON_START_TIMEOUT: Duration = Duration::from_secs(3);
const BUFFER_BYTES: usize = 256 << 10;

pub async fn run(socket: &Path) -> Result<()> {
    let (from_server, mut to_server) = connect_when_up(socket).await?.into_split();
    let (input, mut output) = (standard_streams::input()?, standard_streams::output()?);
    tokio::spawn(async move {
        let _ = copy_buf(&mut BufReader::with_capacity(BUFFER_BYTES, input), &mut to_server).await;
        to_server.shutdown().await
    });
    match copy_buf(&mut BufReader::with_capacity(BUFFER_BYTES, from_server), &mut output).await {
        Err(error) if !matches!(error.kind(), ErrorKind::BrokenPipe | ErrorKind::ConnectionReset) => Err(error.into()),
        _ => Ok(()),
    }
}

pub async fn connect_when_up(socket: &Path) -> Result<UnixStream> {
    let deadline = Instant::now() + DAEMON_START_TIMEOUT;
    loop {
        match unix::connect(socket).await {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::ConnectionRefused)
                    && Instant::now() < deadline =>
            {
                sleep(Duration::from_millis(2)).await;
            }
            outcome => return outcome.with_context(|| format!("failed to connect to {}", socket.display())),
        }
    }
}
