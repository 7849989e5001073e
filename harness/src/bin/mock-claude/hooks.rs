//! Calls the hooks that the host registered, and runs those in the user's settings.

use std::process::Stdio;

use anyhow::{Result, ensure};
use regex::Regex;
use serde_json::{Value, json};
use tokio::io::AsyncWriteExt;
use tokio::process::Command;
use uuid::Uuid;

use crate::agent::Agent;
use crate::host::Host;
use crate::models;

/// The field of an output that holds why a hook of the user's blocks the action.
pub const OBJECTION: &str = "objection";

/// Returns each hook's output, or `None` for one of the host's that failed.
pub async fn call(agent: &Agent, event: &str, mut input: Value) -> Result<Vec<Option<Value>>> {
    let host = &agent.host;
    let hooks = host.state.borrow().setup.hooks.as_ref().and_then(|hooks| hooks.get(event).cloned());
    let window = json!({ "context_window_size": models::context_window(&host.state.borrow().model) });
    (input["hook_event_name"], input["session_id"]) = (event.into(), host.session.as_str().into());
    (input["cwd"], input["context_window"]) = (json!(std::env::current_dir()?), window);
    agent.sign(&mut input);

    let mut commands = vec![];
    for group in host.config.settings["hooks"][event].as_array().into_iter().flatten() {
        if applies(group["matcher"].as_str(), &input)? {
            let lines = group["hooks"].as_array().into_iter().flatten().filter_map(|hook| hook["command"].as_str());
            commands.extend(lines.map(|line| (line, json!({ "hook_id": Uuid::new_v4(), "hook_event": event }))));
        }
    }
    commands.iter().for_each(|(_, run)| report(host, "hook_started", run.clone()));
    let mut outputs = vec![];
    for hook in hooks.unwrap_or_default() {
        if !applies(hook.matcher.as_deref(), &input)? {
            continue;
        }
        for id in hook.hook_callback_ids {
            let request = json!({ "subtype": "hook_callback", "callback_id": id, "input": input, "tool_use_id": input["tool_use_id"] });
            let output = host.ask(request, &agent.interrupted).await.map(|answer| answer["hookSpecificOutput"].clone());
            let names_event = |output: &Value| output.is_null() || output["hookEventName"] == event;
            ensure!(output.as_ref().is_none_or(names_event), "a hook's output must name its event");
            outputs.push(output);
        }
    }
    for (line, run) in commands {
        outputs.push(Some(json!({ OBJECTION: run_command(host, line, run, &input).await? })));
    }
    Ok(outputs)
}

fn applies(matcher: Option<&str>, input: &Value) -> Result<bool> {
    Ok(match (matcher, input["tool_name"].as_str()) {
        (None | Some("" | "*"), _) | (_, None) => true,
        (Some(names), Some(tool)) => Regex::new(&format!("^({names})$"))?.is_match(tool),
    })
}

/// Returns its objection, which is exit code 2.
async fn run_command(host: &Host, line: &str, mut run: Value, input: &Value) -> Result<Option<String>> {
    let mut shell = Command::new("/bin/sh");
    let mut child =
        shell.args(["-c", line]).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
    if let Some(stdin) = &mut child.stdin {
        // A hook need not read it.
        let _ = stdin.write_all(input.to_string().as_bytes()).await;
    }
    let output = child.wait_with_output().await?;
    let (code, stderr) = (output.status.code(), String::from_utf8_lossy(&output.stderr));
    (run["exit_code"], run["stderr"]) = (code.into(), stderr.as_ref().into());
    run["outcome"] = if code == Some(0) { "success" } else { "error" }.into();
    report(host, "hook_response", run);
    if input["hook_event_name"] == "Stop" && code != Some(0) {
        let text = "stop hook problem · ctrl+o to see";
        host.say_system("notification", json!({ "key": "stop-hook-error", "text": text, "priority": "immediate" }));
    }
    Ok((code == Some(2)).then(|| format!("[{line}]: {stderr}")))
}

fn report(host: &Host, subtype: &str, run: Value) {
    if host.args.include_hook_events {
        host.say_system(subtype, run);
    }
}
