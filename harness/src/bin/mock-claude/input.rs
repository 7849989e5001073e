//! What the real CLI takes on standard input. A line that does not fit ends the mock.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::Value;
use uuid::Uuid;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Input {
    User {
        uuid: Option<Uuid>,
        message: UserMessage,
        #[serde(default)]
        client_composed: bool,
    },
    ControlRequest {
        request_id: String,
        request: Request,
    },
    ControlResponse {
        response: Response,
    },
    ControlCancelRequest,
    KeepAlive,
}

#[derive(Deserialize)]
#[serde(tag = "role", rename_all = "snake_case")]
pub enum UserMessage {
    User { content: Value },
}

#[derive(Deserialize)]
#[serde(tag = "subtype", rename_all = "snake_case")]
pub enum Request {
    Initialize(Setup),
    Interrupt {
        #[serde(default)]
        cancel_queued: bool,
    },
    SetModel {
        model: Option<String>,
    },
    ApplyFlagSettings {
        settings: serde_json::Map<String, Value>,
    },
    SetPermissionMode {
        mode: String,
    },
    GetTaskOutput {
        task_id: String,
    },
    StopTask {
        task_id: String,
    },
    EndSession,
    #[serde(other)]
    Unsupported,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Setup {
    pub hooks: Option<HashMap<String, Vec<Hook>>>,
    pub sdk_mcp_servers: Vec<String>,
    pub forward_subagent_text: bool,
    pub json_schema: Option<Value>,
    pub system_prompt: Vec<String>,
    pub append_system_prompt: Option<String>,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Hook {
    pub matcher: Option<String>,
    pub hook_callback_ids: Vec<String>,
}

#[derive(Deserialize)]
#[serde(tag = "subtype", rename_all = "snake_case")]
pub enum Response {
    Success {
        request_id: String,
        #[serde(default)]
        response: Value,
    },
    Error {
        request_id: String,
    },
}

#[derive(Deserialize)]
#[serde(tag = "behavior", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Permission {
    Allow {
        updated_input: Option<serde_json::Map<String, Value>>,
    },
    Deny {
        message: String,
        #[serde(default)]
        interrupt: bool,
    },
}
