//! A command's standard input. Writes are queued, so a command that does not read holds up nobody.

use std::io;
use std::sync::Arc;

use futures_util::future::{BoxFuture, FutureExt};
use tokio::io::{AsyncWrite, AsyncWriteExt};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};

use crate::protocol::MAX_MESSAGE_BYTES;

/// A terminal cannot be half closed. Its reader sees the end at a Ctrl-D on a line of its own.
pub const END_OF_TYPING: &[u8] = b"\n\x04";

/// What a queued write costs besides its bytes.
const OVERHEAD_BYTES: usize = 64;

pub struct Input {
    queue: Option<mpsc::UnboundedSender<(Vec<u8>, OwnedSemaphorePermit)>>,
    /// Bounds the queue, in bytes.
    room: Arc<Semaphore>,
}

impl Input {
    /// The future does the writing. `ending` is written when the input is closed.
    pub(super) fn feeding(
        mut writer: impl AsyncWrite + Send + Unpin + 'static,
        ending: &'static [u8],
    ) -> (Self, BoxFuture<'static, ()>) {
        let (queue, mut queued) = mpsc::unbounded_channel::<(Vec<u8>, _)>();
        let feeding = async move {
            while let Some((bytes, _room)) = queued.recv().await {
                writer.write_all(&bytes).await?;
            }
            writer.write_all(ending).await
        };
        (Self { queue: Some(queue), room: Arc::new(Semaphore::new(MAX_MESSAGE_BYTES)) }, feeding.map(drop).boxed())
    }

    pub fn write(&self, bytes: Vec<u8>) -> io::Result<()> {
        if bytes.is_empty() {
            return Ok(());
        }
        let cost = u32::try_from(bytes.len() + OVERHEAD_BYTES).unwrap_or(u32::MAX);
        let room = self.room.clone().try_acquire_many_owned(cost).map_err(|_| {
            io::Error::other(format!("stdin is full: at most {} MiB may wait to be read", MAX_MESSAGE_BYTES >> 20))
        })?;
        let sent = self.queue.as_ref().and_then(|queue| queue.send((bytes, room)).ok());
        sent.ok_or_else(|| io::Error::other("stdin is already closed"))
    }

    /// What is queued is still written.
    pub fn close(&mut self) {
        self.queue = None;
    }
}
