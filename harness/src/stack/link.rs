//! One connection to a server, whatever carries it.

use std::pin::Pin;
use std::time::Instant;

use anyhow::Result;
use futures_util::{FutureExt, Sink, SinkExt, Stream, StreamExt};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::{mpsc, watch};
use tokio::task::JoinSet;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_util::codec::{FramedRead, FramedWrite, LinesCodec};

/// Dropping it cuts the connection without a goodbye.
pub struct Link {
    sink: Pin<Box<dyn Sink<String, Error = anyhow::Error> + Send>>,
    inbox: mpsc::Receiver<(String, Instant)>,
    arrival: watch::Sender<Instant>,
    _reader: JoinSet<()>,
}

const INBOX_SIZE: usize = 1 << 16;

impl Link {
    pub fn over_lines(reader: impl AsyncRead + Send + 'static, writer: impl AsyncWrite + Send + 'static) -> Self {
        let sink = SinkExt::<String>::sink_err_into(FramedWrite::new(writer, LinesCodec::new()));
        Self::new(sink, FramedRead::new(reader, LinesCodec::new()).filter_map(async |line| line.ok()))
    }

    pub async fn over_websocket(
        url: &str,
        stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
    ) -> Result<Self> {
        let config = WebSocketConfig::default().max_frame_size(None).max_message_size(None);
        let (sink, frames) = tokio_tungstenite::client_async_with_config(url, stream, Some(config)).await?.0.split();
        let texts = frames.filter_map(async |frame| match frame {
            Ok(Message::Text(text)) => Some(text.as_str().to_owned()),
            _ => None,
        });
        Ok(Self::new(sink.with(async |text: String| anyhow::Ok(Message::text(text))), texts))
    }

    fn new(
        sink: impl Sink<String, Error = anyhow::Error> + Send + 'static,
        texts: impl Stream<Item = String> + Send + 'static,
    ) -> Self {
        let (forward, inbox) = mpsc::channel(INBOX_SIZE);
        let mut reader = JoinSet::new();
        // Reading goes on while a step attends to another connection.
        reader.spawn(
            texts
                .fold(forward, async |forward, text| {
                    let _ = forward.send((text, Instant::now())).await;
                    forward
                })
                .map(drop),
        );
        Self { sink: Box::pin(sink), inbox, arrival: watch::Sender::new(Instant::now()), _reader: reader }
    }

    pub async fn send(&mut self, text: String) -> Result<()> {
        self.sink.send(text).await
    }

    /// Returns `None` once the server has closed the connection.
    pub async fn receive(&mut self) -> Option<String> {
        let (text, arrival) = self.inbox.recv().await?;
        self.arrival.send_replace(arrival);
        Some(text)
    }

    /// When the message that was last received came in, so that timings leave out our parsing of it.
    pub fn arrival(&self) -> watch::Receiver<Instant> {
        self.arrival.subscribe()
    }
}
