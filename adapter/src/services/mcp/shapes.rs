//! What MCP servers say, cut to the fields that Codex's protocol has.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::pool::Target;
use super::session::{Failure, Session};
use crate::setup::mcp::Transport;

/// Declares messages that are passed on. What follows the semicolon stays out if the server left it out.
macro_rules! passed_on {
    ($($name:ident { $($field:ident: $type:ty),*; $($optional:ident $(as $wire:literal)?: $inner:ty),* })*) => {$(
        #[derive(Clone, Deserialize, Serialize)]
        #[serde(rename_all = "camelCase")]
        pub struct $name {
            $($field: $type,)*
            $(#[serde($(rename = $wire,)? skip_serializing_if = "Option::is_none")] $optional: Option<$inner>,)*
        }
    )*};
}

passed_on! {
    ServerInfo { name: String, version: String; title: String, description: String, icons: Vec<Value>, website_url: String }
    Tool {
        name: String, input_schema: Value;
        title: String, description: String, output_schema: Value, annotations: Value, icons: Vec<Value>, meta as "_meta": Value
    }
    Resource {
        name: String, uri: String;
        title: String, description: String, mime_type: String, size: i64, annotations: Value, icons: Vec<Value>,
        meta as "_meta": Value
    }
    Template { name: String, uri_template: String; title: String, description: String, mime_type: String, annotations: Value }
    Content { uri: String; mime_type: String, text: String, blob: String, meta as "_meta": Value }
    Contents { contents: Vec<Content>; }
    ToolResult { content: Vec<Value>; structured_content: Value, is_error: bool, meta as "_meta": Value }
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Greeting {
    pub protocol_version: String,
    capabilities: Value,
    server_info: Option<ServerInfo>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Inventory {
    server_info: Option<ServerInfo>,
    server_capabilities: Value,
    tools: BTreeMap<String, Tool>,
    resources: Vec<Resource>,
    resource_templates: Vec<Template>,
}

impl Inventory {
    pub async fn of(session: &Session, with_resources: bool) -> Result<Self, Failure> {
        let Greeting { capabilities, server_info, .. } = &session.greeting;
        let mut all =
            Self { server_info: server_info.clone(), server_capabilities: capabilities.clone(), ..Self::default() };
        if capabilities.get("tools").is_some() {
            let tools = session.list::<Tool>("tools/list", "tools").await?;
            all.tools = tools.into_iter().map(|tool| (tool.name.clone(), tool)).collect();
        }
        // Many servers have only one of the two lists.
        if with_resources && capabilities.get("resources").is_some() {
            all.resources = session.list("resources/list", "resources").await.unwrap_or_default();
            all.resource_templates =
                session.list("resources/templates/list", "resourceTemplates").await.unwrap_or_default();
        }
        Ok(all)
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    name: String,
    runtime_status: Option<&'static str>,
    plugin_id: Option<String>,
    http_origin: Option<String>,
    #[serde(flatten)]
    inventory: Inventory,
    tools_error: Option<String>,
    auth_status: &'static str,
}

impl Status {
    /// A server that is switched off has no inventory. As in Codex, only a thread's has a running state.
    pub fn of(Target { name, server }: Target, inventory: Option<Result<Inventory, Failure>>, in_thread: bool) -> Self {
        let (http_origin, has_token) = match &server.transport {
            Transport::Remote { url, headers, .. } => {
                (origin(url), headers.keys().any(|name| name.eq_ignore_ascii_case("authorization")))
            }
            Transport::Stdio { .. } => (None, false),
        };
        let auth_status = match &inventory {
            _ if has_token => "bearerToken",
            Some(Err(Failure::Unauthorized)) => "notLoggedIn",
            _ => "unsupported",
        };
        let state = match &inventory {
            None => "disabled",
            Some(Ok(_)) => "connected",
            Some(Err(Failure::Unauthorized)) => "authenticationRequired",
            Some(Err(_)) => "failed",
        };
        let (mut inventory, tools_error) = match inventory.transpose() {
            Ok(inventory) => (inventory.unwrap_or_default(), None),
            Err(failure) => (Inventory::default(), Some(failure.reason())),
        };
        inventory.tools.retain(|name, _| server.filter.passes(name));
        let runtime_status = in_thread.then_some(state);
        Self { name, runtime_status, plugin_id: server.plugin, http_origin, inventory, tools_error, auth_status }
    }
}

/// The rest of a URL may hold a key.
fn origin(url: &str) -> Option<String> {
    let url: ureq::http::Uri = url.parse().ok()?;
    Some(format!("{}://{}", url.scheme()?, url.authority()?.as_str().rsplit('@').next()?))
}
