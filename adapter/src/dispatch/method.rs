//! One row of the method table. Decoding params and sending the reply are written once, here.

use futures_util::future::{BoxFuture, FutureExt};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::client::{Replied, Reply};
use crate::protocol::{RequestId, RpcError, RpcResult};
use crate::services::Call;

/// A decoded request, which does nothing until it is polled.
pub type Work = BoxFuture<'static, RpcResult<Replied>>;
type Decode = Box<dyn Fn(Call, RequestId, Option<Value>) -> RpcResult<Work> + Send + Sync>;

pub struct Method {
    pub name: &'static str,
    #[cfg_attr(not(test), expect(dead_code, reason = "only the coverage page reads it"))]
    pub standing: Standing,
    pub is_experimental: bool,
    pub experimental_fields: &'static [&'static str],
    pub decode: Decode,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Served,
    /// Answered truthfully with nothing, because a client needs an answer.
    Empty,
    Refused(&'static str),
}

impl Method {
    /// For a handler that sends its own reply, to order it among its notifications.
    pub fn replying<P: DeserializeOwned, R: Serialize, F: Future<Output = RpcResult<Replied>> + Send + 'static>(
        name: &'static str,
        handler: impl Fn(Call, P, Reply<R>) -> F + Send + Sync + 'static,
    ) -> Self {
        let decode = move |call: Call, id, params: Option<Value>| {
            let params = match params {
                Some(params) => serde_json::from_value(params).map_err(|error| error.to_string()),
                None => serde_json::from_value(Value::Null).map_err(|_| "missing field `params`".to_owned()),
            };
            let params = params.map_err(|reason| RpcError::invalid(format!("Invalid request: {reason}")))?;
            let reply = Reply::new(call.client.clone(), id);
            Ok(handler(call, params, reply).boxed())
        };
        Self {
            name,
            standing: Standing::Served,
            is_experimental: false,
            experimental_fields: &[],
            decode: Box::new(decode),
        }
    }

    pub fn served<P: DeserializeOwned, R: Serialize + 'static, F: Future<Output = RpcResult<R>> + Send + 'static>(
        name: &'static str,
        handler: impl Fn(Call, P) -> F + Send + Sync + 'static,
    ) -> Self {
        Self::replying(name, move |call, params, reply: Reply<R>| {
            handler(call, params).map(|result| Ok(reply.send(&result?)))
        })
    }

    /// For a method whose answer never changes. `json` is that answer.
    pub fn constant(name: &'static str, json: &'static str) -> Self {
        Self::served(name, move |_, _: serde::de::IgnoredAny| async move {
            Ok(serde_json::from_str::<&serde_json::value::RawValue>(json).map_err(anyhow::Error::from)?)
        })
    }

    pub fn refused(name: &'static str, reason: &'static str) -> Self {
        let refuse = move |_, _: serde::de::IgnoredAny| async move {
            Err::<(), _>(RpcError::unsupported(format!("{name} is not available: {reason}")))
        };
        Self { standing: Standing::Refused(reason), ..Self::served(name, refuse) }
    }

    pub fn empty(self) -> Self {
        Self { standing: Standing::Empty, ..self }
    }

    pub fn experimental(self) -> Self {
        Self { is_experimental: true, ..self }
    }

    pub fn experimental_fields(self, experimental_fields: &'static [&'static str]) -> Self {
        Self { experimental_fields, ..self }
    }

    /// What a request uses that needs the `experimentalApi` capability, in Codex's words.
    pub fn experimental_use(&self, params: Option<&Value>) -> Option<String> {
        if self.is_experimental {
            return Some(self.name.into());
        }
        let params = params?;
        let is_used = |field: &&&str| !matches!(params[**field], Value::Null | Value::Bool(false));
        let field = self.experimental_fields.iter().find(is_used).map(|field| format!("{}.{field}", self.name));
        field.or_else(|| params["approvalPolicy"].get("granular").map(|_| "askForApproval.granular".into()))
    }
}
