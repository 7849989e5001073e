//! Calls of MCP servers' tools, and of the tools that a client offers.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::ItemStatus;

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct McpToolCall {
    pub server: String,
    pub tool: String,
    pub status: ItemStatus,
    pub arguments: Value,
    pub result: Option<McpResult>,
    pub error: Option<McpError>,
    pub duration_ms: Option<i64>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct McpResult {
    pub content: Vec<McpContent>,
    pub structured_content: (),
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum McpContent {
    Text { text: String },
    Image { data: String, mime_type: String },
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct McpError {
    pub message: String,
}

#[derive(Clone, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ToolSpec {
    pub name: String,
    pub description: String,
    pub input_schema: Value,
}

/// One of a client's `dynamicTools`. It is also a stored format.
#[derive(Clone, Deserialize, Serialize)]
#[serde(untagged)]
pub enum ClientTool {
    Namespace { name: String, tools: Vec<ToolSpec> },
    Function(ToolSpec),
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ClientToolCall {
    pub namespace: Option<String>,
    pub tool: String,
    pub arguments: Value,
    pub status: ItemStatus,
    pub content_items: Option<Vec<ClientContent>>,
    pub success: Option<bool>,
    pub duration_ms: Option<i64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ClientToolAnswer {
    pub success: bool,
    #[serde(default)]
    pub content_items: Vec<ClientContent>,
    pub structured_content: Option<Value>,
    pub error_message: Option<String>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(tag = "type", rename_all_fields = "camelCase")]
pub enum ClientContent {
    #[serde(rename = "inputText")]
    Text { text: String },
    #[serde(rename = "inputImage")]
    Image { image_url: String },
    #[serde(rename = "inputAudio")]
    Audio { audio_url: String },
}

/// What a client's own tool gave, for the model to go on from.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct ToolOutput {
    pub name: String,
    pub namespace: Option<String>,
    pub output: Value,
}
