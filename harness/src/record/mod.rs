//! A tap between clients and a server. It passes every byte on, and writes down a scrubbed copy.

mod child;
mod deltas;
mod framing;
mod journal;
mod listener;
mod owner;
mod scrub;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};

use crate::traffic::Direction;
pub use child::{run_tapped, serves_on_stdio};
use framing::{Decoder, Framing};
use journal::Connection;
pub use journal::Journal;
pub use listener::{Address, listen};
pub use scrub::Scrubber;

/// Copies one direction of a connection until it ends or breaks, and passes the end on.
async fn relay(
    mut from: impl AsyncRead + Unpin,
    mut to: impl AsyncWrite + Unpin,
    framing: Framing,
    dir: Direction,
    connection: &Connection,
) {
    let (mut decoder, mut buffer) = (Decoder::new(framing, dir), vec![0; 64 << 10]);
    loop {
        let length = from.read(&mut buffer).await.unwrap_or(0);
        // Noting comes first, so that no reply is in the file before its request.
        decoder.feed(&buffer[..length]).into_iter().for_each(|text| connection.note(dir, &text));
        if length == 0 || to.write_all(&buffer[..length]).await.is_err() || to.flush().await.is_err() {
            let _ = to.shutdown().await;
            return;
        }
    }
}
