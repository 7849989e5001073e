//! The HTTP upgrade and the framing that the Unix and TCP listeners share.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use futures_util::{SinkExt, StreamExt};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::handshake::machine::TryParse;
use tokio_tungstenite::tungstenite::handshake::server::{Request, Response, create_response, write_response};
use tokio_tungstenite::tungstenite::http::StatusCode;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message};

use crate::dispatch::Server;
use crate::protocol::MAX_MESSAGE_BYTES;

const MAX_CONNECTIONS: usize = 256;
const MAX_HEAD_BYTES: usize = 16 << 10;
const HEAD_TIMEOUT: Duration = Duration::from_secs(10);
const GOODBYE_TIMEOUT: Duration = Duration::from_secs(10);

/// Serves each connection that `accept` gives on a task of its own.
pub async fn accept_forever<S, F>(accept: impl AsyncFn() -> std::io::Result<S>, serve: impl Fn(S) -> F)
where
    F: Future<Output = Result<()>> + Send + 'static,
{
    let places = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    loop {
        match (accept().await, places.clone().try_acquire_owned()) {
            (Ok(stream), Ok(place)) => {
                let serving = serve(stream);
                tokio::spawn(async move {
                    serving.await.unwrap_or_else(|error| tracing::debug!("a connection ended: {error}"));
                    drop(place);
                });
            }
            (Ok(_), Err(_)) => tracing::warn!("refused a connection: {MAX_CONNECTIONS} are open"),
            (Err(error), _) => {
                tracing::warn!(%error, "cannot accept a connection");
                // Running out of descriptors fails at once, and would spin.
                sleep(Duration::from_millis(100)).await;
            }
        }
    }
}

/// Answers one HTTP request with what `decide` makes of it, and serves the socket if that is an upgrade.
pub async fn serve<S: AsyncRead + AsyncWrite + Unpin>(
    server: Server,
    mut stream: S,
    decide: impl FnOnce(&Request) -> Response,
) -> Result<()> {
    let (response, early_bytes) = match timeout(HEAD_TIMEOUT, read_head(&mut stream)).await? {
        Ok((request, early_bytes)) => (decide(&request), early_bytes),
        Err(_) => (plain(StatusCode::BAD_REQUEST), vec![]),
    };
    let mut head = Vec::new();
    write_response(&mut head, &response)?;
    stream.write_all(&head).await?;
    ensure!(response.status() == StatusCode::SWITCHING_PROTOCOLS, "answered {}", response.status());
    let limit = Some(MAX_MESSAGE_BYTES);
    let config = WebSocketConfig::default().max_message_size(limit).max_frame_size(limit).read_buffer_size(16 << 10);
    converse(server, WebSocketStream::from_partially_read(stream, early_bytes, Role::Server, Some(config)).await).await
}

pub fn upgrade(request: &Request) -> Response {
    create_response(request).unwrap_or_else(|_| plain(StatusCode::BAD_REQUEST))
}

pub fn plain(status: StatusCode) -> Response {
    let response = Response::builder().status(status).header("content-length", "0").header("connection", "close");
    response.body(()).expect("the headers are valid")
}

async fn read_head(stream: &mut (impl AsyncRead + Unpin)) -> Result<(Request, Vec<u8>)> {
    let mut bytes = Vec::with_capacity(1024);
    while bytes.len() < MAX_HEAD_BYTES && stream.read_buf(&mut bytes).await? > 0 {
        if let Some((length, request)) = Request::try_parse(&bytes)? {
            return Ok((request, bytes.split_off(length)));
        }
    }
    bail!("no HTTP request")
}

async fn converse<S: AsyncRead + AsyncWrite + Unpin>(server: Server, socket: WebSocketStream<S>) -> Result<()> {
    let (connection, mut outbox) = server.connect();
    let (mut sink, mut frames) = socket.split();
    let reading = async {
        while let Some(frame) = frames.next().await {
            if let Message::Text(message) = frame? {
                connection.receive(message.as_bytes()).await;
            }
        }
        Ok(())
    };
    let writing = async {
        loop {
            for message in outbox.next_batch().await {
                sink.feed(Message::text(message)).await?;
            }
            sink.flush().await?;
        }
    };
    let outcome = tokio::select! {
        outcome = reading => outcome,
        outcome = writing => outcome,
        () = connection.overrun() => Ok(()),
    };
    if let Err(Error::Capacity(_)) = outcome {
        timeout(GOODBYE_TIMEOUT, refuse_oversized(sink.reunite(frames).expect("they are one socket's halves")))
            .await??;
    }
    Ok(outcome?)
}

async fn refuse_oversized<S: AsyncRead + AsyncWrite + Unpin>(mut socket: WebSocketStream<S>) -> Result<()> {
    let reason = format!("a message may be at most {} MiB", MAX_MESSAGE_BYTES >> 20).into();
    socket.close(Some(CloseFrame { code: CloseCode::Size, reason })).await?;
    socket.get_mut().shutdown().await?;
    // A client that is cut off while it writes sees a broken pipe, and never reads the reason.
    tokio::io::copy(socket.get_mut(), &mut tokio::io::sink()).await?;
    Ok(())
}
