//! The tools that a client registers, and runs itself.

use std::collections::BTreeMap;

use serde_json::Value;

use super::super::requests::{Asker, Awaited};
use super::{Chat, goal, leader};
use crate::backend::{ToolServer, UNNAMED_SERVER, Verdict};
use crate::protocol::*;

/// The Messages API refuses a longer name, and with it the whole turn.
const MAX_NAME_BYTES: usize = 64;

pub fn servers(tools: &[ClientTool]) -> Vec<ToolServer> {
    let mut by_server = BTreeMap::<&str, Vec<ToolSpec>>::new();
    for tool in tools {
        let (server, tools) = match tool {
            ClientTool::Namespace { name, tools } => (name.as_str(), tools.as_slice()),
            ClientTool::Function(tool) => (UNNAMED_SERVER, std::slice::from_ref(tool)),
        };
        let fits = |tool: &&ToolSpec| format!("mcp__{server}__{}", tool.name).len() <= MAX_NAME_BYTES;
        by_server.entry(server).or_default().extend(tools.iter().filter(fits).cloned());
    }
    by_server.retain(|server, tools| !tools.is_empty() && ![goal::SERVER, leader::SERVER].contains(server));
    by_server.into_iter().map(|(name, tools)| ToolServer { name: name.into(), tools, is_shown: false }).collect()
}

impl Chat {
    pub(super) async fn call_client_tool(&mut self, asker: Asker, server: &str, tool: String, arguments: Value) {
        let Some(at) = self.in_turn() else {
            return self.deny(&asker, "This tool works only during a turn.", ItemStatus::Failed).await;
        };
        let namespace = (server != UNNAMED_SERVER).then(|| server.to_owned());
        let ask = Ask::Tool {
            thread_id: at.thread_id.into(),
            turn_id: at.turn_id.into(),
            call_id: asker.item.clone(),
            namespace: namespace.clone(),
            tool: tool.clone(),
            arguments: arguments.clone(),
        };
        let call = ClientToolCall {
            namespace,
            tool,
            arguments,
            status: ItemStatus::InProgress,
            content_items: None,
            success: None,
            duration_ms: None,
        };
        self.start_item(Item { id: asker.item.clone(), body: ItemBody::DynamicToolCall(call) });
        self.ask(ask, asker, Awaited::ToolResult).await;
    }

    pub(in crate::thread) async fn on_tool_result(&mut self, asker: &Asker, answer: Option<ClientToolAnswer>) {
        let (Some(answer), Some(mut item)) = (answer, self.open_item(&asker.item).cloned()) else {
            return self.deny(asker, "The user's client could not run this tool.", ItemStatus::Failed).await;
        };
        let ClientToolAnswer { success, mut content_items, structured_content, error_message } = answer;
        content_items.extend(
            structured_content
                .map(|json| json.to_string())
                .into_iter()
                .chain(error_message)
                .map(|text| ClientContent::Text { text }),
        );
        let content = content_items.iter().map(for_agent);
        let text_of = |content| if let McpContent::Text { text } = content { Some(text) } else { None };
        let verdict = match success {
            true => Verdict::ToolResult(content.collect()),
            false => Verdict::Deny(content.filter_map(text_of).collect::<Vec<_>>().join("\n")),
        };
        self.decide(&asker.request, verdict);
        if let ItemBody::DynamicToolCall(call) = &mut item.body {
            (call.content_items, call.success) = (Some(content_items), Some(success));
        }
        item.set_status(if success { ItemStatus::Completed } else { ItemStatus::Failed });
        self.complete_item(item).await;
    }
}

fn for_agent(content: &ClientContent) -> McpContent {
    let text = match content {
        ClientContent::Text { text } => text.clone(),
        ClientContent::Image { image_url } => {
            match image_url.strip_prefix("data:").and_then(|url| url.split_once(";base64,")) {
                Some((mime_type, data)) => return McpContent::Image { data: data.into(), mime_type: mime_type.into() },
                None => format!("[image at {image_url}]"),
            }
        }
        ClientContent::Audio { .. } => "[audio, which you cannot hear]".into(),
    };
    McpContent::Text { text }
}
