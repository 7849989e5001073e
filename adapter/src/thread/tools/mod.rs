//! The tools that the adapter offers the agent, as in-process MCP servers.

mod client;
mod goal;
mod leader;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::Chat;
use super::requests::Asker;
use crate::backend::{ToolServer, Verdict};
use crate::protocol::*;
use crate::settings::Runtime;

impl Chat {
    pub(super) fn tool_servers(&self) -> Vec<ToolServer> {
        let (settings, state) = (&self.hub.settings, &self.record.state);
        let is_users_chat = !state.ephemeral && state.parent.is_none();
        let goal = (settings.goal_tools && is_users_chat).then(goal::server);
        let leader = (settings.leader_tools && is_users_chat && state.leader.is_none()).then(leader::server);
        let of_client = (settings.dynamic_tools || state.runtime == Runtime::CodexProxy)
            .then(|| client::servers(&self.extras.client_tools));
        goal.into_iter().chain(leader).chain(of_client.into_iter().flatten()).collect()
    }

    pub(super) async fn call_tool(&mut self, asker: Asker, server: &str, tool: String, arguments: Value) {
        let only_reads = ["get_goal", "thread_list", "thread_wait", "thread_read"].contains(&tool.as_str())
            && [goal::SERVER, leader::SERVER].contains(&server);
        let outcome = match server {
            _ if !self.tool_servers().iter().any(|offered| offered.name == server) => {
                Err(RpcError::invalid("Subagents cannot use this tool."))
            }
            _ if self.record.state.settings.mode == Mode::Plan && !only_reads => {
                Err(RpcError::invalid("This tool is not available in Plan mode."))
            }
            goal::SERVER => self.call_goal_tool(&tool, arguments).await,
            leader::SERVER => match parse_call(&tool, arguments) {
                Ok(call) => return self.call_leader_tool(asker.request, call).await,
                Err(error) => Err(error),
            },
            _ => return self.call_client_tool(asker, server, tool, arguments).await,
        };
        self.decide(&asker.request, verdict(outcome));
    }
}

fn verdict(outcome: RpcResult<String>) -> Verdict {
    outcome
        .map_or_else(|error| Verdict::Deny(error.message), |text| Verdict::ToolResult(vec![McpContent::Text { text }]))
}

/// Reads a call as the variant of an enum that is named after its tool.
fn parse_call<T: DeserializeOwned>(tool: &str, arguments: Value) -> RpcResult<T> {
    let arguments = if arguments.is_null() { json!({}) } else { arguments };
    serde_json::from_value(json!({ tool: arguments }))
        .map_err(|error| RpcError::invalid(format!("Invalid arguments: {error}")))
}

fn spec(name: &str, description: &str, properties: Value, required: &[&str]) -> ToolSpec {
    ToolSpec {
        name: name.into(),
        description: description.into(),
        input_schema: json!({ "type": "object", "properties": properties, "required": required }),
    }
}

fn as_json(value: &impl serde::Serialize) -> RpcResult<String> {
    Ok(serde_json::to_string(value).map_err(anyhow::Error::from)?)
}
