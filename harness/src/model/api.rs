//! A client of the mock Messages API.

use std::io;

use anyhow::{Context, Result};
use futures_util::stream::{BoxStream, StreamExt, TryStreamExt};
use http_body_util::{BodyExt, Full};
use hyper::HeaderMap;
use hyper::body::Bytes;
use hyper_util::rt::TokioIo;
use serde_json::Value;
use tokio::net::TcpStream;
use tokio_util::codec::{FramedRead, LinesCodec};
use tokio_util::io::StreamReader;

pub enum Answer {
    /// The events. It ends early if the stream is cut.
    Stream(BoxStream<'static, Value>),
    Refused {
        status: u16,
        message: String,
    },
}

pub fn address() -> Result<String> {
    let url = std::env::var("ANTHROPIC_BASE_URL").context("ANTHROPIC_BASE_URL must name the mock model")?;
    Ok(url.strip_prefix("http://").context("ANTHROPIC_BASE_URL must start with http://")?.trim_end_matches('/').into())
}

pub async fn call(address: &str, request: &Value) -> Result<(HeaderMap, Answer)> {
    let stream = TcpStream::connect(address).await?;
    stream.set_nodelay(true)?;
    let (mut sender, connection) = hyper::client::conn::http1::handshake(TokioIo::new(stream)).await?;
    tokio::spawn(connection);
    let request =
        hyper::Request::post("/v1/messages").header("host", address).body(Full::<Bytes>::from(request.to_string()))?;
    let (head, body) = sender.send_request(request).await?.into_parts();
    if !head.status.is_success() {
        let error: Value = serde_json::from_slice(&body.collect().await?.to_bytes())?;
        return Ok((
            head.headers,
            Answer::Refused {
                status: head.status.as_u16(),
                message: error["error"]["message"].as_str().unwrap_or_default().into(),
            },
        ));
    }
    let lines =
        FramedRead::new(StreamReader::new(body.into_data_stream().map_err(io::Error::other)), LinesCodec::new());
    Ok((
        head.headers,
        Answer::Stream(
            lines.filter_map(async |line| serde_json::from_str(line.ok()?.strip_prefix("data: ")?).ok()).boxed(),
        ),
    ))
}
