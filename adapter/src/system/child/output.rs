//! A command's two output streams, each read up to its cap.

use futures_util::future::pending;
use serde::Serialize;
use tokio::io::{AsyncRead, AsyncReadExt};

const CHUNK_BYTES: usize = 64 << 10;

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Stream {
    Stdout,
    Stderr,
}

/// The bytes may end within a character.
pub struct Output<'a> {
    pub stream: Stream,
    pub bytes: &'a [u8],
    /// If so, this is the stream's last output.
    pub cap_reached: bool,
}

pub struct Taps([Tap; 2]);

struct Tap {
    /// `None` once the stream has ended.
    reader: Option<Box<dyn AsyncRead + Send + Unpin>>,
    /// `None` once the cap is reached.
    room: Option<usize>,
    buffer: Vec<u8>,
}

impl Taps {
    pub fn new(cap: Option<usize>) -> Self {
        let tap =
            |_| Tap { reader: None, room: Some(cap.unwrap_or(usize::MAX)), buffer: Vec::with_capacity(CHUNK_BYTES) };
        Self(std::array::from_fn(tap))
    }

    pub fn connect(&mut self, stream: Stream, reader: Option<impl AsyncRead + Send + Unpin + 'static>) {
        self.0[stream as usize].reader = reader.map(|reader| Box::new(reader) as _);
    }

    pub fn have_more(&self) -> bool {
        self.0.iter().any(|tap| tap.reader.is_some() && tap.room.is_some())
    }

    /// Makes one read. Cancelling it loses nothing.
    pub async fn relay(&mut self, on_output: &mut impl FnMut(Output)) {
        let [stdout, stderr] = &mut self.0;
        let (stream, tap) = tokio::select! {
            () = stdout.read() => (Stream::Stdout, stdout),
            () = stderr.read() => (Stream::Stderr, stderr),
        };
        if let Some(room) = tap.room.filter(|_| !tap.buffer.is_empty()) {
            let bytes = &tap.buffer[..room.min(tap.buffer.len())];
            tap.room = Some(room - bytes.len()).filter(|room| *room > 0);
            on_output(Output { stream, bytes, cap_reached: tap.room.is_none() });
        }
        // A command that writes without pause must not keep the one async thread to itself.
        tokio::task::yield_now().await;
    }
}

impl Tap {
    async fn read(&mut self) {
        let Some(reader) = &mut self.reader else { return pending().await };
        self.buffer.clear();
        // A terminal ends with an error.
        if reader.read_buf(&mut self.buffer).await.unwrap_or(0) == 0 {
            self.reader = None;
        }
    }
}
