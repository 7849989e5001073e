//! A thread's settings and prompts, as Codex takes them.

use serde_json::{Value, json};

use super::driver::Opened;
use crate::backend::{GOAL_SERVER, Part, Prompt, ToolServer, TurnOptions, UNNAMED_SERVER};
use crate::config::{Table, merge};
use crate::models::{CODEX_DEFAULT, provider_in};
use crate::protocol::{Mode, ToolSpec};
use crate::store::ChatSettings;

/// Where Codex's models know to find the goal tools.
pub const GOAL_NAMESPACE: &str = "goals";

#[derive(Clone, PartialEq)]
pub struct CodexOptions {
    /// Codex enforces these itself.
    pub settings: ChatSettings,
    pub is_ephemeral: bool,
    /// What clients have saved with the adapter, under its `-c` flags.
    pub config: Table,
}

pub fn config(own: &Table) -> Table {
    let mut config = own.clone();
    // Each thread names its own, and a saved one may be Claude's.
    config.shift_remove("model");
    if provider_in(own).is_none() {
        config.shift_remove("model_provider");
    }
    // The chat's goal is ours. With one of its own, Codex would start turns for it.
    overlay(&mut config, json!({ "features": { "goals": false } }));
    config
}

/// Those of a thread's settings that Codex takes only as it loads the thread.
pub fn terms(options: &TurnOptions, CodexOptions { settings, .. }: &CodexOptions) -> Value {
    let (mut config, model) = (settings.overrides.clone(), &options.model);
    let overrides = [
        (!model.web_search).then(|| json!({ "web_search": "disabled" })),
        model.compact_window.map(|limit| json!({ "model_auto_compact_token_limit": limit })),
        settings
            .domains
            .as_ref()
            .map(|domains| json!({ "features": { "network_proxy": { "enabled": true, "domains": domains } } })),
    ];
    overrides.into_iter().flatten().for_each(|more| overlay(&mut config, more));
    json!({
        "config": config,
        "modelProvider": settings.provider,
        "baseInstructions": settings.base_instructions,
        "developerInstructions": settings.developer_instructions,
    })
}

/// For `thread/start` and `thread/resume`.
pub fn opening(options: &TurnOptions, own: &CodexOptions, mut terms: Value) -> Value {
    let mut all = own.config.clone();
    overlay(&mut all, terms["config"].take());
    terms["config"] = config(&all).into();
    terms["cwd"] = json!(options.cwd);
    terms["model"] = json!(named_model(own));
    // Each turn brings the real one. Any other here would make Codex mark the folder as trusted.
    terms["sandbox"] = "read-only".into();
    terms["ephemeral"] = own.is_ephemeral.into();
    terms["dynamicTools"] = options.tools.iter().flat_map(dynamic_tools).collect();
    terms
}

pub fn turn(prompt: Prompt, options: &TurnOptions, own: &CodexOptions, opened: &Opened) -> Value {
    let settings = &own.settings;
    json!({
        "threadId": opened.thread.id,
        "clientUserMessageId": prompt.id,
        "input": input(prompt.parts),
        "outputSchema": options.output_schema,
        "cwd": options.cwd,
        "runtimeWorkspaceRoots": settings.roots(),
        "sandboxPolicy": settings.sandbox,
        "approvalPolicy": settings.approval_policy,
        "approvalsReviewer": settings.reviewer,
        "summary": settings.summary,
        "collaborationMode": {
            "mode": if options.is_planning { Mode::Plan } else { Mode::Default },
            "settings": {
                "model": named_model(own).unwrap_or(&opened.model),
                "reasoning_effort": settings.effort.as_ref().or(opened.reasoning_effort.as_ref()),
            },
        },
    })
}

pub fn steer(thread: &str, turn: &str, prompt: Prompt) -> Value {
    json!({ "threadId": thread, "expectedTurnId": turn, "clientUserMessageId": prompt.id, "input": input(prompt.parts) })
}

/// For `turn/settings/update`, without the ids.
pub fn adjustment(old: &ChatSettings, new: &ChatSettings) -> Value {
    json!({
        "model": (old.model != new.model).then_some(&new.model),
        "effort": (old.effort != new.effort).then_some(&new.effort),
        "summary": (old.summary != new.summary).then_some(new.summary),
        "approvalsReviewer": new.reviewer,
    })
}

pub fn whisper(thread: &str, text: &str) -> Value {
    let message =
        json!({ "type": "message", "role": "developer", "content": [{ "type": "input_text", "text": text }] });
    json!({ "threadId": thread, "items": [message] })
}

fn named_model(own: &CodexOptions) -> Option<&str> {
    Some(own.settings.model.as_str()).filter(|model| *model != CODEX_DEFAULT)
}

fn input(parts: Vec<Part>) -> Value {
    let convert = |part| match part {
        Part::Text(text) => json!({ "type": "text", "text": text }),
        Part::Image { media_type, base64 } => {
            json!({ "type": "image", "url": format!("data:{media_type};base64,{base64}") })
        }
    };
    parts.into_iter().map(convert).collect()
}

fn dynamic_tools(ToolServer { name, tools, .. }: &ToolServer) -> Vec<Value> {
    let function = |ToolSpec { name, description, input_schema }: &ToolSpec| json!({ "type": "function", "name": name, "description": description, "inputSchema": input_schema });
    let functions = tools.iter().map(function).collect();
    match name == UNNAMED_SERVER {
        true => functions,
        false => {
            let name = if name == GOAL_SERVER { GOAL_NAMESPACE } else { name };
            vec![json!({ "type": "namespace", "name": name, "description": name, "tools": functions })]
        }
    }
}

fn overlay(config: &mut Table, more: Value) {
    if let Value::Object(more) = more {
        merge(config, more);
    }
}
