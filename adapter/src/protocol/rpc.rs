//! The JSON-RPC envelope as Codex speaks it: no `jsonrpc` field and no batches.

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

/// The largest message that we take, from a client or from Claude Code.
pub const MAX_MESSAGE_BYTES: usize = 64 << 20;

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(untagged)]
pub enum RequestId {
    Number(i64),
    Text(String),
}

/// Any message from a client. Which fields it has says what it is.
#[derive(Deserialize)]
pub struct Incoming {
    pub id: Option<RequestId>,
    pub method: Option<String>,
    pub params: Option<Value>,
    #[serde(default, deserialize_with = "present")]
    pub result: Option<Value>,
    pub error: Option<Value>,
}

/// Keeps an explicit null apart from an absent field.
pub fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(field: D) -> Result<Option<T>, D::Error> {
    T::deserialize(field).map(Some)
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Response<'a, T> {
    Success { id: &'a RequestId, result: &'a T },
    Failure { id: Option<&'a RequestId>, error: &'a RpcError },
}

pub type RpcResult<T> = Result<T, RpcError>;

#[derive(Clone, Debug, Serialize)]
pub struct RpcError {
    pub code: i32,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data: Option<ErrorData>,
}

/// What clients read from an error besides its message.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum ErrorData {
    ConfigWrite { config_write_error_code: &'static str },
    Turn(Box<super::TurnError>),
}

impl RpcError {
    /// Something that the user can fix. The App shows the reason only for this code.
    pub fn invalid(message: impl Into<String>) -> Self {
        Self { code: -32600, message: message.into(), data: None }
    }

    /// Params that are well formed, but make no sense together.
    pub fn bad_params(message: impl Into<String>) -> Self {
        Self { code: -32602, ..Self::invalid(message) }
    }

    /// A fair request that the machine could not carry out.
    pub fn internal(message: impl Into<String>) -> Self {
        Self { code: -32603, ..Self::invalid(message) }
    }

    /// The App matches this message word for word.
    pub fn no_rollout(thread: &str) -> Self {
        Self::invalid(format!("no rollout found for thread id {thread}"))
    }

    /// A known method that we cannot honour. Clients take the feature as absent.
    pub fn unsupported(message: impl Into<String>) -> Self {
        Self { code: -32601, ..Self::invalid(message) }
    }
}

impl From<std::io::Error> for RpcError {
    fn from(error: std::io::Error) -> Self {
        Self::internal(error.to_string())
    }
}

/// Any other failure is our fault.
impl From<anyhow::Error> for RpcError {
    fn from(error: anyhow::Error) -> Self {
        Self { code: -32000, ..Self::invalid(format!("{error:#}")) }
    }
}

/// `{}`, as params that we do not read or as a result with nothing to say.
#[derive(Deserialize, Serialize)]
pub struct Empty {}
