//! The handlers of client methods: plain functions from typed params to a result.

pub mod account;
pub mod catalog;
pub mod config;
pub mod handshake;
pub mod history;
pub mod host;
pub mod import;
pub mod library;
pub mod lifecycle;
pub mod mcp;
pub mod memories;
pub mod models;
pub mod platform;
pub mod plugins;
pub mod skills;
pub mod turns;

use std::sync::Arc;

use uuid::Uuid;

use crate::client::Client;
use crate::protocol::{RpcError, RpcResult};
use crate::thread::Hub;

/// What a handler has to work with.
#[derive(Clone)]
pub struct Call {
    pub hub: Arc<Hub>,
    pub client: Arc<Client>,
    pub host: Arc<host::Host>,
}

/// Checks a thread's id and gives it its one spelling.
fn thread_id(text: &str) -> RpcResult<String> {
    id_of("thread", text)
}

fn id_of(what: &str, text: &str) -> RpcResult<String> {
    let id = Uuid::parse_str(text).map_err(|error| RpcError::invalid(format!("invalid {what} id: {error}")))?;
    Ok(id.to_string())
}

fn thread_not_found(id: &str) -> RpcError {
    RpcError::invalid(format!("thread not found: {id}"))
}
