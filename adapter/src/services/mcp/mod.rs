//! MCP servers as clients reach them: their status, tools and resources.

mod http;
mod pool;
mod session;
mod shapes;
mod stdio;

use std::path::PathBuf;

use futures_util::FutureExt;
use futures_util::future::join_all;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::catalog::ListParams;
use super::skills::in_folder;
use super::{Call, thread_id, thread_not_found};
use crate::client::{Replied, Reply};
use crate::config::Table;
use crate::protocol::{Empty, List, RpcError, RpcResult};
use crate::settings::absolute;
use crate::setup::mcp::{self, Servers};
use crate::setup::{Faults, plugins};
pub use pool::Pool;
use pool::Target;
use session::Session;
use shapes::{Contents, Inventory, Status, ToolResult};

/// The servers of a thread's folder, or of the adapter's.
struct Known {
    servers: Servers,
    faults: Faults,
    cwd: PathBuf,
}

impl Known {
    async fn to(call: &Call, thread: Option<&str>) -> RpcResult<Self> {
        let cwd = match thread.map(thread_id).transpose()? {
            Some(id) => {
                let cwd = call.hub.with_thread(&id, |chat| async { chat.record().state.settings.cwd.clone() }.boxed());
                cwd.await.ok_or_else(|| thread_not_found(&id))?
            }
            None => absolute(".".as_ref()),
        };
        in_folder(call, cwd, |sources| {
            let mut faults = Faults::default();
            let mut servers = plugins::servers(sources, &mut faults);
            servers.extend(mcp::configured(sources, &mut faults));
            Self { servers, faults, cwd: sources.cwd.clone() }
        })
        .await
    }

    fn target(mut self, name: &str) -> RpcResult<Target> {
        let server = self.servers.remove(name).filter(|server| server.enabled);
        let fault = self.faults.0.into_iter().find(|fault| fault.contains(&format!("`{name}`")));
        let server =
            server.ok_or_else(|| RpcError::internal(fault.unwrap_or(format!("unknown MCP server '{name}'"))))?;
        Ok(Target::new(name.into(), server, &self.cwd))
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StatusParams {
    #[serde(flatten)]
    page: ListParams,
    detail: Option<Detail>,
    server_name: Option<String>,
    thread_id: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Detail {
    Full,
    ToolsAndAuthOnly,
}

/// These three answer later, so that a slow server does not hold up its thread's other requests.
pub async fn status(call: Call, params: StatusParams, reply: Reply<List<Status>>) -> RpcResult<Replied> {
    let Known { mut servers, faults, cwd } = Known::to(&call, params.thread_id.as_deref()).await?;
    faults.0.iter().for_each(|fault| tracing::warn!("{fault}"));
    servers.retain(|name, _| params.server_name.as_ref().is_none_or(|wanted| wanted == name));
    let List { data, next_cursor } = params.page.page(servers.into_iter().collect())?;
    let (with_resources, in_thread) = (params.detail != Some(Detail::ToolsAndAuthOnly), params.thread_id.is_some());
    Ok(reply.send_later(async move {
        let describe = |(name, server)| async {
            let target = Target::new(name, server, &cwd);
            let mut inventory = None;
            if target.server.enabled {
                let keep = target.server.plugin.is_some();
                let take =
                    |session: std::sync::Arc<Session>| async move { Inventory::of(&session, with_resources).await };
                inventory = Some(call.host.mcp.reach(&target, &call.hub.settings, keep, take).await);
            }
            Status::of(target, inventory, in_thread)
        };
        Ok(List { data: join_all(data.into_iter().map(describe)).await, next_cursor })
    }))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CallParams {
    thread_id: String,
    server: String,
    tool: String,
    arguments: Option<Table>,
    #[serde(rename = "_meta")]
    meta: Option<Table>,
}

pub async fn call_tool(call: Call, params: CallParams, reply: Reply<ToolResult>) -> RpcResult<Replied> {
    let CallParams { thread_id, server, tool, arguments, meta } = params;
    let target = Known::to(&call, Some(&thread_id)).await?.target(&server)?;
    if !target.server.filter.passes(&tool) {
        return Err(RpcError::internal(format!("tool '{tool}' is disabled for MCP server '{server}'")));
    }
    let mut meta = meta.unwrap_or_default();
    meta.insert("threadId".into(), thread_id.into());
    let request = json!({ "name": tool, "arguments": arguments.unwrap_or_default(), "_meta": meta });
    Ok(reply.send_later(relay(call, target, "tools/call", request)))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ReadParams {
    thread_id: Option<String>,
    server: String,
    uri: String,
    origin_call_id: Option<String>,
    #[serde(rename = "_meta")]
    meta: Option<Table>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Read {
    #[serde(flatten)]
    contents: Contents,
    origin_call_id: Option<String>,
}

pub async fn read_resource(call: Call, params: ReadParams, reply: Reply<Read>) -> RpcResult<Replied> {
    let target = Known::to(&call, params.thread_id.as_deref()).await?.target(&params.server)?;
    let request = json!({ "uri": params.uri, "_meta": params.meta.unwrap_or_default() });
    Ok(reply.send_later(async move {
        let contents = relay(call, target, "resources/read", request).await?;
        Ok(Read { contents, origin_call_id: params.origin_call_id })
    }))
}

async fn relay<T: serde::de::DeserializeOwned>(
    call: Call,
    target: Target,
    method: &str,
    params: Value,
) -> RpcResult<T> {
    Ok(call
        .host
        .mcp
        .reach(&target, &call.hub.settings, true, |session| async move { session.request(method, params).await })
        .await?)
}

/// Chats read their servers anew at each turn, so only the adapter's own connections are stale.
pub async fn reload(call: Call, _: serde::de::IgnoredAny) -> RpcResult<Empty> {
    let faults = Known::to(&call, None).await?.faults.0;
    call.host.mcp.clear();
    if faults.is_empty() { Ok(Empty {}) } else { Err(RpcError::invalid(faults.join("; "))) }
}
