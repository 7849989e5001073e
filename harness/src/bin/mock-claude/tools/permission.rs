//! Whether a call may run.

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Tool, hook_input};
use crate::agent::Agent;
use crate::input::Permission;
use crate::{api, hooks};

const UNCHECKED: &str = "Auto mode can't check actions in this session. Its safety check runs on the server, and your \
    requests go through HOST, which doesn't pass it through. Actions that need the check now ask for your approval. To \
    work without these prompts, use another permission mode. To use auto mode, use a Claude model and ask whoever runs \
    HOST to pass Claude Code's server-side safety check through: \
    https://code.claude.com/docs/en/llm-gateway-protocol#feature-pass-through";

/// The host's hooks come first, and then its prompt unless they or the mode have settled it.
pub async fn ask(agent: &Agent, call: &Value, tool: &Tool) -> Result<Permission> {
    let args = &agent.host.args;
    let deny = |message: &str| Ok(Permission::Deny { message: message.into(), interrupt: false });
    let is_harmless = matches!(
        tool,
        Tool::Agent(_)
            | Tool::CronList {}
            | Tool::Read { .. }
            | Tool::SendMessage { .. }
            | Tool::StructuredOutput {}
            | Tool::TaskStop { .. }
            | Tool::TodoWrite { .. }
    );
    let mut must_ask = !is_harmless && agent.host.state.borrow().permission_mode != "bypassPermissions";
    let mut is_for_auto_mode = must_ask && agent.host.state.borrow().permission_mode == "auto";
    for output in hooks::call(agent, "PreToolUse", hook_input(call)).await? {
        let Some(output) = output else { return deny("A hook failed.") };
        if let Some(objection) = output[hooks::OBJECTION].as_str() {
            return deny(&format!("PreToolUse:{} hook error: {objection}", call["name"].as_str().unwrap_or_default()));
        }
        is_for_auto_mode &= output["permissionDecision"].is_null();
        match output["permissionDecision"].as_str() {
            Some("deny") => return deny(output["permissionDecisionReason"].as_str().unwrap_or("A hook denied it.")),
            Some("ask") => must_ask = true,
            Some("allow") => must_ask = false,
            Some(other) => bail!("`{other}` is no permissionDecision"),
            None => {}
        }
    }
    if !must_ask && !matches!(tool, Tool::AskUserQuestion { .. } | Tool::ExitPlanMode { .. }) {
        return Ok(Permission::Allow { updated_input: None });
    }
    let mut request = json!({ "subtype": "can_use_tool", "tool_name": call["name"], "input": call["input"], "tool_use_id": call["id"] });
    agent.sign(&mut request);
    let server = call["name"].as_str().and_then(|name| Some(name.strip_prefix("mcp__")?.split_once("__")?.0));
    if let Some(name) =
        server.filter(|name| agent.host.state.borrow().setup.sdk_mcp_servers.iter().any(|ours| ours == name))
    {
        request["mcp_server"] = json!({ "name": name, "source": "sdk" });
    }
    if is_for_auto_mode && !matches!(tool, Tool::AskUserQuestion { .. }) {
        match auto_mode(agent, call) {
            Some(permission) => return Ok(permission),
            None => request["auto_mode_unchecked"] = true.into(),
        }
    }
    let answer = match args.permission_prompt_tool {
        Some(_) => agent.host.ask(request, &agent.interrupted).await,
        None => None,
    };
    answer.map_or_else(
        || deny("Permission was not granted."),
        |answer| Permission::deserialize(answer).context("the answer to can_use_tool is invalid"),
    )
}

/// Follows the safety check that came with the call. Returns `None` if none came.
fn auto_mode(agent: &Agent, call: &Value) -> Option<Permission> {
    let verdict = &agent.verdicts[call["id"].as_str()?];
    let Some(outcome) = verdict["outcome"].as_str() else {
        let content = UNCHECKED.replace("HOST", &api::address().ok()?);
        agent.host.say_system(
            "informational",
            json!({ "content": content, "level": "warning", "tag": "auto_mode_no_server_check" }),
        );
        return None;
    };
    if outcome == "not_flagged" {
        return Some(Permission::Allow { updated_input: None });
    }
    let reason = verdict["explanation"].as_str().unwrap_or_default();
    let mut denial =
        json!({ "tool_use_id": call["id"], "decision_reason_type": "classifier", "decision_reason": reason });
    agent.sign(&mut denial);
    agent.host.say_system("permission_denied", denial);
    let message =
        format!("Permission for this action was denied by the Claude Code auto mode classifier. Reason: {reason}.");
    Some(Permission::Deny { message, interrupt: false })
}
