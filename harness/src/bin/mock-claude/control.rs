//! Answers the host's control requests.

use std::rc::Rc;

use serde_json::{Value, json};

use crate::host::{Host, emit};
use crate::input::{Request, Setup};
use crate::{mcp, models, tasks};

pub fn handle(host: &Rc<Host>, id: String, request: Request) {
    let has_servers = matches!(&request, Request::Initialize(setup) if !setup.sdk_mcp_servers.is_empty() || !host.config.mcp_servers.is_empty());
    let response = match answer(host, request) {
        Ok(response) => json!({ "subtype": "success", "request_id": id, "response": response }),
        Err(error) => json!({ "subtype": "error", "request_id": id, "error": error }),
    };
    let reply = move || emit(json!({ "type": "control_response", "response": response }));
    if !has_servers {
        return reply();
    }
    // The real CLI greets the host's MCP servers before it replies.
    host.state.borrow_mut().is_connecting = true;
    let host = host.clone();
    tokio::task::spawn_local(async move {
        mcp::connect(&host).await;
        reply();
        host.state.borrow_mut().is_connecting = false;
        host.wake();
    });
}

fn answer(host: &Host, request: Request) -> Result<Value, String> {
    match request {
        Request::Initialize(setup) => initialize(host, setup),
        Request::Interrupt { cancel_queued } => {
            let mut state = host.state.borrow_mut();
            if cancel_queued {
                state.queue.drain(..).for_each(|prompt| host.lifecycle(prompt.id, "cancelled"));
            }
            state.interrupted.cancel();
            Ok(json!({ "still_queued": state.queue.iter().filter_map(|prompt| prompt.id).collect::<Vec<_>>() }))
        }
        Request::SetModel { model } => match models::resolve(model.as_deref().unwrap_or("default")) {
            model if model.starts_with("claude-") => {
                host.state.borrow_mut().model.clone_from(&model);
                Ok(json!({ "model": model }))
            }
            model => Err(format!("Model '{model}' not found")),
        },
        Request::SetPermissionMode { mode }
            if mode == "auto" && host.config.settings["permissions"]["disableAutoMode"] == "disable" =>
        {
            Err("Cannot set permission mode to auto: auto mode disabled by settings".into())
        }
        Request::SetPermissionMode { mode } => {
            host.state.borrow_mut().permission_mode.clone_from(&mode);
            host.say_system("status", json!({ "status": null, "permissionMode": mode }));
            Ok(json!({ "mode": mode }))
        }
        Request::ApplyFlagSettings { settings } => {
            if let Some(effort) = settings.get("effortLevel") {
                host.state.borrow_mut().effort = effort.as_str().map(Into::into);
            }
            Ok(Value::Null)
        }
        Request::GetTaskOutput { task_id } => Ok(tasks::output(host, &task_id)),
        Request::StopTask { task_id } => tasks::stop(host, &task_id).map(|_| json!({})),
        Request::EndSession => Ok(Value::Null),
        Request::Unsupported => Err("Unsupported control request subtype".into()),
    }
}

fn initialize(host: &Host, setup: Setup) -> Result<Value, String> {
    let draft = setup.json_schema.as_ref().and_then(|schema| schema["$schema"].as_str());
    if draft.is_some_and(|draft| draft.contains("2020-12")) {
        return Err("jsonSchema names an unknown draft".into());
    }
    host.state.borrow_mut().setup = setup;
    let commands: Value = host.config.commands.iter().map(|(name, _)| json!({ "name": name })).collect();
    Ok(json!({
        "models": models::list(), "commands": commands, "agents": [], "account": {}, "claude_code_version": "2.1.358",
        "settings_applied": host.args.initialize_fields.iter().any(|field| field == "settings"),
        "mcp_servers_applied": host.args.await_initialize,
    }))
}
