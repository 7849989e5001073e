//! Whether a call may run.

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Tool, hook_input};
use crate::agent::Agent;
use crate::hooks;
use crate::input::Permission;

/// The host's hooks come first, and then its prompt unless they or the mode have settled it.
pub async fn ask(agent: &Agent, call: &Value, tool: &Tool) -> Result<Permission> {
    let args = &agent.host.args;
    let deny = |message: &str| Ok(Permission::Deny { message: message.into(), interrupt: false });
    let is_harmless = matches!(
        tool,
        Tool::Agent(_) | Tool::Read { .. } | Tool::StructuredOutput {} | Tool::TaskStop { .. } | Tool::TodoWrite { .. }
    );
    let mut must_ask = !is_harmless && agent.host.state.borrow().permission_mode != "bypassPermissions";
    for output in hooks::call(agent, "PreToolUse", hook_input(call)).await? {
        let Some(output) = output else { return deny("A hook failed.") };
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
    let answer = match args.permission_prompt_tool {
        Some(_) => agent.host.ask(request, &agent.interrupted).await,
        None => None,
    };
    answer.map_or_else(
        || deny("Permission was not granted."),
        |answer| Permission::deserialize(answer).context("the answer to can_use_tool is invalid"),
    )
}
