//! Asks the host's permission for a tool call as the real CLI does, and runs it.

use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, Result};
use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use crate::host::{CONTEXT_WINDOW, Host};
use crate::input::Permission;

#[derive(Deserialize)]
#[serde(tag = "name", content = "input")]
enum Tool {
    Bash { command: String },
    Read { file_path: PathBuf },
    Write { file_path: PathBuf, content: String },
    Edit { file_path: PathBuf, old_string: String, new_string: String },
    StructuredOutput {},
}

enum Outcome {
    /// What the model is told, and the tool's own account.
    Done(String, Value),
    Failed(String),
    Denied(String),
    /// Holds when it was stopped.
    Interrupted(&'static str),
}

/// Returns the `user` message with the call's result.
pub async fn run(host: &Host, call: &Value, interrupted: &CancellationToken) -> Result<Value> {
    let (text, detail, mut meta) = match attempt(host, call, interrupted).await? {
        Outcome::Done(text, detail) => (text, Some(detail), json!({})),
        Outcome::Failed(text) => (text, None, json!({})),
        Outcome::Denied(text) => (text, None, json!({ "non_execution_kind": "permission-rule" })),
        Outcome::Interrupted(when) => (
            "The user doesn't want to proceed with this tool use.".into(),
            None,
            json!({ "non_execution_kind": "user-rejected", "call_ended": when }),
        ),
    };
    meta["id"] = call["id"].clone();
    let block =
        json!({ "type": "tool_result", "tool_use_id": call["id"], "content": text, "is_error": detail.is_none() });
    Ok(json!({
        "type": "user", "message": { "role": "user", "content": [block] }, "parent_tool_use_id": null,
        "tool_use_result": detail.unwrap_or_else(|| format!("Error: {text}").into()), "tool_result_meta": [meta],
    }))
}

async fn attempt(host: &Host, call: &Value, interrupted: &CancellationToken) -> Result<Outcome> {
    let name = call["name"].as_str().unwrap_or_default();
    let is_listed = |tools: &Vec<String>| tools.iter().any(|tool| tool == name);
    let is_offered = name == "StructuredOutput"
        || (host.args.tools.as_ref().is_none_or(is_listed) && !is_listed(&host.args.disallowed_tools));
    let tool = match Tool::deserialize(call) {
        Ok(tool) if is_offered => tool,
        _ => return Ok(invalid(&format!("Error: No such tool available: {name}"))),
    };
    if let Tool::Edit { file_path, old_string, .. } = &tool
        && !read(file_path).is_some_and(|text| text.contains(old_string))
    {
        return Ok(invalid(&format!("String to replace not found in file.\nString: {old_string}")));
    }

    let changes_nothing = matches!(tool, Tool::Read { .. } | Tool::StructuredOutput {});
    let permission = permission(host, call, changes_nothing).await?;
    let tool = match permission {
        _ if interrupted.is_cancelled() => return Ok(Outcome::Interrupted("stopped_before_run")),
        Permission::Allow { updated_input: None } => tool,
        Permission::Allow { updated_input: Some(input) } => {
            Tool::deserialize(json!({ "name": name, "input": input })).context("updatedInput does not fit the tool")?
        }
        Permission::Deny { message, interrupt } => {
            if interrupt {
                interrupted.cancel();
            }
            return Ok(Outcome::Denied(message));
        }
    };
    let outcome = interrupted.run_until_cancelled(execute(tool)).await;
    Ok(outcome.map_or(Outcome::Interrupted("stopped_during_run"), |outcome| {
        outcome.unwrap_or_else(|error| Outcome::Failed(error.to_string()))
    }))
}

/// The host's hooks come first, and then its prompt unless they or the mode have settled it.
async fn permission(host: &Host, call: &Value, changes_nothing: bool) -> Result<Permission> {
    let (allow, deny) = (Permission::Allow { updated_input: None }, |message: &str| Permission::Deny {
        message: message.into(),
        interrupt: false,
    });
    let hooks = host.state.borrow().setup.hooks.clone().unwrap_or_default();
    let mut must_ask = !changes_nothing && host.args.permission_mode != "bypassPermissions";
    for callback in hooks.pre_tool_use.iter().flat_map(|hook| &hook.hook_callback_ids) {
        let input = json!({
            "hook_event_name": "PreToolUse", "session_id": host.session, "cwd": std::env::current_dir()?,
            "tool_name": call["name"], "tool_input": call["input"], "tool_use_id": call["id"],
            "context_window": { "context_window_size": CONTEXT_WINDOW },
        });
        let Some(answer) = host.ask(json!({ "subtype": "hook_callback", "callback_id": callback, "input": input, "tool_use_id": call["id"] })).await else {
            return Ok(deny("A hook failed."));
        };
        let output = &answer["hookSpecificOutput"];
        anyhow::ensure!(
            output.is_null() || output["hookEventName"] == "PreToolUse",
            "a hook's output must name its event"
        );
        match output["permissionDecision"].as_str() {
            Some("deny") => {
                return Ok(deny(output["permissionDecisionReason"].as_str().unwrap_or("A hook denied it.")));
            }
            Some("ask") => must_ask = true,
            Some("allow") => must_ask = false,
            Some(other) => anyhow::bail!("`{other}` is no permissionDecision"),
            None => {}
        }
    }
    if !must_ask {
        return Ok(allow);
    }
    let request = json!({ "subtype": "can_use_tool", "tool_name": call["name"], "input": call["input"], "tool_use_id": call["id"] });
    let answer = if host.args.permission_prompt_tool.is_some() { host.ask(request).await } else { None };
    answer.map_or_else(
        || Ok(deny("Permission was not granted.")),
        |answer| Permission::deserialize(answer).context("the answer to can_use_tool is invalid"),
    )
}

async fn execute(tool: Tool) -> Result<Outcome> {
    let change = |path: &Path, after: &dyn Fn(&str) -> String| {
        let before = read(path);
        std::fs::create_dir_all(path.parent().unwrap_or(path))?;
        std::fs::write(path, after(before.as_deref().unwrap_or_default()))?;
        Ok(Outcome::Done(
            format!("The file {} has been updated successfully.", path.display()),
            json!({ "filePath": path, "originalFile": before }),
        ))
    };
    match tool {
        Tool::Bash { command } => bash(&command).await,
        Tool::Read { file_path } => {
            let text = read(&file_path).context("File does not exist.")?;
            let numbered: Vec<_> =
                text.split('\n').zip(1..).map(|(line, number)| format!("{number}\t{line}")).collect();
            Ok(Outcome::Done(
                numbered.join("\n"),
                json!({ "type": "text", "file": { "filePath": file_path, "content": text } }),
            ))
        }
        Tool::Write { file_path, content } => change(&file_path, &|_| content.clone()),
        Tool::Edit { file_path, old_string, new_string } => {
            change(&file_path, &|text| text.replacen(&old_string, &new_string, 1))
        }
        Tool::StructuredOutput {} => Ok(Outcome::Done("Structured output provided successfully".into(), Value::Null)),
    }
}

async fn bash(command: &str) -> Result<Outcome> {
    /// Ends the command and all that it started, unless it is forgotten.
    struct Running(Pid);
    impl Drop for Running {
        fn drop(&mut self) {
            let _ = killpg(self.0, Signal::SIGKILL);
        }
    }

    let output = tempfile::NamedTempFile::new()?;
    let mut shell = tokio::process::Command::new("/bin/bash");
    shell
        .args(["-c", command])
        .stdin(Stdio::null())
        .stdout(output.as_file().try_clone()?)
        .stderr(output.as_file().try_clone()?);
    let mut child = shell.process_group(0).spawn()?;
    let running = Running(Pid::from_raw(child.id().context("bash has no process id")? as i32));
    let status = child.wait().await?;
    std::mem::forget(running);
    let text = String::from_utf8_lossy(&std::fs::read(output.path())?).trim_end().to_owned();
    Ok(match status.code().unwrap_or(137) {
        0 if text.is_empty() => {
            Outcome::Done("(Bash completed with no output)".into(), json!({ "stdout": "", "stderr": "" }))
        }
        0 => Outcome::Done(text.clone(), json!({ "stdout": text, "stderr": "" })),
        code => Outcome::Failed(format!("Exit code {code}\n{text}").trim_end().into()),
    })
}

fn read(path: &Path) -> Option<String> {
    std::fs::read_to_string(path).ok()
}

fn invalid(reason: &str) -> Outcome {
    Outcome::Failed(format!("<tool_use_error>{reason}</tool_use_error>"))
}
