//! Plain HTTP, one connection a request. Dropping a request closes it, which a blocking client could not do.

use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use http_body_util::{BodyExt, Full, Limited};
use hyper::body::{Bytes, Incoming};
use hyper::{Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use serde_json::Value;
use tokio::net::TcpStream;

use crate::protocol::MAX_MESSAGE_BYTES;
use crate::settings::HttpUrl;

/// A POST if there is a body, and otherwise a GET.
pub async fn open(url: &HttpUrl, path: &str, body: Option<Value>) -> Result<Response<Incoming>> {
    let stream = TcpStream::connect((url.host(), url.port())).await?;
    stream.set_nodelay(true)?;
    let (mut sender, connection) = hyper::client::conn::http1::handshake(TokioIo::new(stream)).await?;
    tokio::spawn(connection);
    let request = Request::builder().uri(format!("{}{path}", url.path())).header("host", url.authority());
    let request = match body {
        Some(body) => request.method("POST").header("content-type", "application/json").body(body.to_string().into()),
        None => request.body(Full::<Bytes>::default()),
    };
    Ok(sender.send_request(request?).await?)
}

pub async fn exchange(url: &HttpUrl, path: &str, body: Option<Value>, limit: Duration) -> Result<(StatusCode, Bytes)> {
    let whole = async {
        let (head, body) = open(url, path, body).await?.into_parts();
        let body = Limited::new(body, MAX_MESSAGE_BYTES).collect().await.map_err(|fault| anyhow!(fault))?;
        Ok((head.status, body.to_bytes()))
    };
    tokio::time::timeout(limit, whole).await.ok().context("it took too long")?
}
