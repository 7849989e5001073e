//! What the agent and its MCP servers ask the user.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct UserQuestion {
    pub id: String,
    pub header: String,
    pub question: String,
    pub options: Vec<QuestionOption>,
    /// Whether the user may type an answer of their own.
    pub is_other: bool,
    pub is_secret: bool,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct QuestionOption {
    label: String,
    description: String,
}

#[derive(Deserialize)]
pub struct UserAnswers {
    /// By the id of each question.
    pub answers: HashMap<String, Chosen>,
}

#[derive(Deserialize)]
pub struct Chosen {
    pub answers: Vec<String>,
}

#[derive(Debug, Serialize)]
#[serde(tag = "mode", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum ElicitationForm {
    Form { message: String, requested_schema: Value },
    Url { message: String, url: String, elicitation_id: String },
}

impl ElicitationForm {
    /// Without a schema, the user can only accept or decline.
    pub fn new(message: String, schema: Option<Value>) -> Self {
        Self::Form {
            message,
            requested_schema: schema.unwrap_or_else(|| json!({ "type": "object", "properties": {} })),
        }
    }
}

#[derive(Deserialize, Serialize)]
pub struct ElicitationAnswer {
    pub action: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub content: Option<Value>,
}
