//! The TypeScript adapter's items, which follow the protocol of their day, more or less.

use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::protocol::*;

/// An item that fits none of our types shows as a tool call that holds it. Returns `None` for what is no item.
pub fn read(old: Value, cwd: &Path) -> Option<Item> {
    let kind = old["type"].as_str()?;
    let id = old["id"].as_str().filter(|id| !id.is_empty()).map_or_else(new_id, Into::into);
    let body = ItemBody::deserialize(mended(kind, &old, cwd)).ok().filter(|body| !matches!(body, ItemBody::Whole(_)));
    let body = body.unwrap_or_else(|| {
        ItemBody::McpToolCall(McpToolCall {
            server: PROVIDER.into(),
            tool: kind.into(),
            status: ItemStatus::Completed,
            arguments: old.clone(),
            result: None,
            error: None,
            duration_ms: None,
        })
    });
    let mut item = Item { id, body };
    item.set_status(ItemStatus::deserialize(ending(&old)).unwrap_or(ItemStatus::Failed));
    Some(item)
}

fn ending(old: &Value) -> Value {
    match old["status"].as_str() {
        Some(status @ ("completed" | "declined")) => status.into(),
        Some(_) => "failed".into(),
        None => "completed".into(),
    }
}

fn mended(kind: &str, old: &Value, cwd: &Path) -> Value {
    let path = |value: &Value| {
        cwd.join(value.as_str().unwrap_or_default()).components().as_path().to_string_lossy().into_owned()
    };
    let changes = match kind {
        "userMessage" => json!({ "content": list(&old["content"]).map(input).collect::<Vec<_>>() }),
        "agentMessage" => {
            return json!({ "type": kind, "text": old["text"], "phase": Phase::deserialize(&old["phase"]).ok() });
        }
        "reasoning" => {
            let parts = if list(&old["summary"]).next().is_some() { &old["summary"] } else { &old["content"] };
            json!({ "summary": [list(parts).map(text).collect::<Vec<_>>().join("\n\n")], "content": [] })
        }
        "commandExecution" => {
            let actions = <[CommandAction; 1]>::deserialize(&old["commandActions"]).ok();
            let actions = actions.unwrap_or_else(|| [CommandAction::Unknown { command: text(&old["command"]) }]);
            let source = CommandSource::deserialize(&old["source"]).unwrap_or(CommandSource::Agent);
            json!({ "cwd": path(&old["cwd"]), "processId": null, "source": source, "commandActions": actions })
        }
        "fileChange" => {
            let change = |change: &Value| {
                let is_new = change["kind"] == "add" || change["kind"]["type"] == "add";
                let kind = if is_new { ChangeKind::Add } else { ChangeKind::Update { move_path: () } };
                json!({ "path": path(&change["path"]), "kind": kind, "diff": text(&change["diff"]) })
            };
            json!({ "changes": list(&old["changes"]).map(change).collect::<Vec<_>>() })
        }
        "mcpToolCall" => {
            let part = |part| McpContent::deserialize(part).unwrap_or_else(|_| McpContent::Text { text: text(part) });
            let content = list(old["result"].get("content").unwrap_or(&old["result"])).map(part).collect();
            let result = (!old["result"].is_null()).then_some(McpResult { content, structured_content: () });
            let message = text(old["error"].get("message").unwrap_or(&old["error"]));
            json!({ "result": result, "error": (!message.is_empty()).then_some(McpError { message }), "arguments": old["arguments"] })
        }
        "webSearch" => {
            let search = || WebAction::Search { query: text(&old["query"]) };
            json!({ "action": WebAction::deserialize(&old["action"]).unwrap_or_else(|_| search()) })
        }
        "imageView" => json!({ "path": path(&old["path"]) }),
        "functionCallOutput" => json!({ "output": text(&old["output"]) }),
        _ => json!({}),
    };
    let mut fields = old.as_object().cloned().unwrap_or_default();
    fields.extend(changes.as_object().cloned().unwrap_or_default());
    fields.insert("status".into(), ending(old));
    fields.into()
}

fn input(part: &Value) -> UserInput {
    match UserInput::deserialize(part) {
        Ok(UserInput::Image { url, .. }) => UserInput::Image { url, detail: None },
        Ok(UserInput::LocalImage { path, .. }) => UserInput::LocalImage { path, detail: None },
        Ok(UserInput::Text { .. }) | Err(_) => UserInput::text(text(part)),
        Ok(other) => other,
    }
}

/// A lone value counts as a list of one.
fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter(|value| !value.is_null())
}

fn text(value: &Value) -> String {
    match value.get("text").unwrap_or(value) {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}
