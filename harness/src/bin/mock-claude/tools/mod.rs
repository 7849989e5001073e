//! Runs a tool call as the real CLI does: hooks, permission, the tool, and its result.

mod files;
mod permission;
mod shell;
mod subagent;
mod workflow;

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::agent::Agent;
use crate::host::Host;
use crate::input::Permission;
use crate::{hooks, mcp, tasks};

const BUILT_IN: [&str; 13] = [
    "Agent",
    "AskUserQuestion",
    "Bash",
    "CronList",
    "Edit",
    "ExitPlanMode",
    "Read",
    "SendMessage",
    "TaskStop",
    "WebFetch",
    "WebSearch",
    "Workflow",
    "Write",
];

#[derive(Deserialize)]
#[serde(tag = "name", content = "input")]
enum Tool {
    Agent(subagent::Input),
    AskUserQuestion {
        questions: Value,
        answers: Option<Value>,
    },
    Bash(shell::Input),
    CronList {},
    Edit {
        file_path: PathBuf,
        old_string: String,
        new_string: String,
    },
    ExitPlanMode {
        plan: Option<String>,
    },
    Read {
        file_path: PathBuf,
    },
    SendMessage {
        to: String,
        message: String,
    },
    StructuredOutput {},
    TaskStop {
        task_id: String,
    },
    TodoWrite {
        todos: Value,
    },
    WebFetch {
        url: String,
    },
    WebSearch {
        query: String,
    },
    Workflow {
        script: String,
    },
    Write {
        file_path: PathBuf,
        content: String,
    },
    #[serde(skip)]
    Mcp,
}

enum Outcome {
    /// What the model is told, and the tool's own account.
    Done(Value, Value),
    Failed(String),
    Denied(String),
    NoSuchTool,
    /// Holds when it was stopped.
    Interrupted(&'static str),
}

pub fn offered(host: &Host) -> Vec<String> {
    let is_set = |name, value| std::env::var(name).is_ok_and(|found| found == value);
    let has_checklist = is_set("CLAUDE_CODE_ENABLE_TODO_TOOLS", "1") && is_set("CLAUDE_CODE_ENABLE_TASKS", "0");
    let state = host.state.borrow();
    let built_in = BUILT_IN.into_iter().chain(has_checklist.then_some("TodoWrite")).map(String::from);
    built_in
        .filter(|name| host.args.tools.as_ref().is_none_or(|tools| tools.contains(name)))
        .chain(state.mcp_tools.iter().cloned())
        .filter(|name| !host.args.disallowed_tools.contains(name))
        .chain(state.setup.json_schema.as_ref().map(|_| "StructuredOutput".into()))
        .collect()
}

/// Says the call's result, and returns whether it succeeded.
pub async fn run(agent: &mut Agent, call: &Value) -> Result<bool> {
    let (content, detail, mut meta) = match attempt(agent, call).await? {
        Outcome::Done(content, detail) => (content, Some(detail), json!({})),
        Outcome::Failed(text) => (text.into(), None, json!({})),
        Outcome::NoSuchTool => {
            let text = tagged(&format!("Error: No such tool available: {}", call["name"].as_str().unwrap_or_default()));
            (text.into(), None, json!({ "call_ended": "target_unavailable" }))
        }
        Outcome::Denied(text) => (text.into(), None, json!({ "non_execution_kind": "permission-rule" })),
        Outcome::Interrupted(when) => (
            "The user doesn't want to proceed with this tool use.".into(),
            None,
            json!({ "non_execution_kind": "user-rejected", "call_ended": when }),
        ),
    };
    meta["id"] = call["id"].clone();
    let is_error = detail.is_none();
    let detail = detail.unwrap_or_else(|| format!("Error: {}", content.as_str().unwrap_or_default()).into());
    let block = json!({ "type": "tool_result", "tool_use_id": call["id"], "content": content, "is_error": is_error });
    let message = json!({ "role": "user", "content": [block] });
    agent.say(json!({ "message": message, "tool_use_result": detail, "tool_result_meta": [meta] }))?;
    Ok(!is_error)
}

async fn attempt(agent: &mut Agent, call: &Value) -> Result<Outcome> {
    let name = call["name"].as_str().unwrap_or_default();
    let tool = match parse(call) {
        Ok(tool) if offered(&agent.host).iter().any(|tool| tool == name) => tool,
        _ => return Ok(Outcome::NoSuchTool),
    };
    if let Tool::Edit { file_path, old_string, .. } = &tool
        && !files::text(file_path).is_some_and(|text| text.contains(old_string))
    {
        return Ok(Outcome::Failed(tagged(&format!("String to replace not found in file.\nString: {old_string}"))));
    }

    let mut call = call.clone();
    match permission::ask(agent, &call, &tool).await? {
        _ if agent.interrupted.is_cancelled() => return Ok(Outcome::Interrupted("stopped_before_run")),
        Permission::Allow { updated_input: None } => {}
        Permission::Allow { updated_input: Some(input) } => call["input"] = input.into(),
        Permission::Deny { message, interrupt } => {
            if interrupt {
                agent.interrupted.cancel();
            }
            return Ok(Outcome::Denied(message));
        }
    }
    let tool = parse(&call).context("updatedInput does not fit the tool")?;
    let outcome = execute(agent, tool, &call).await.unwrap_or_else(|error| Outcome::Failed(error.to_string()));
    let mut input = hook_input(&call);
    let (event, field, result) = match &outcome {
        _ if agent.interrupted.is_cancelled() => return Ok(Outcome::Interrupted("stopped_during_run")),
        Outcome::Done(_, detail) => ("PostToolUse", "tool_response", detail.clone()),
        Outcome::Failed(text) => ("PostToolUseFailure", "error", text.as_str().into()),
        _ => return Ok(outcome),
    };
    input[field] = result;
    let outputs = hooks::call(agent, event, input).await?;
    agent.add_context(outputs)?;
    Ok(outcome)
}

async fn execute(agent: &Agent, tool: Tool, call: &Value) -> Result<Outcome> {
    let done = |text: &str, detail| Ok(Outcome::Done(text.into(), detail));
    match tool {
        Tool::Agent(input) => subagent::run(agent, input, call).await,
        Tool::AskUserQuestion { questions, answers } => {
            let text = format!("Your questions have been answered: {}", json!(answers));
            done(&text, json!({ "questions": questions, "answers": answers }))
        }
        Tool::Bash(input) => shell::run(agent, input, call).await,
        Tool::CronList {} => done("No scheduled jobs.", json!({ "jobs": [] })),
        Tool::Edit { file_path, old_string, new_string } => {
            files::change(&agent.host, &file_path, |text| text.replacen(&old_string, &new_string, 1))
        }
        Tool::ExitPlanMode { plan } => done("User has approved your plan.", json!({ "plan": plan })),
        Tool::Mcp => {
            let result = mcp::call(&agent.host, call, &agent.interrupted).await;
            Ok(result.map_or_else(Outcome::Failed, |content| Outcome::Done(content.clone(), content)))
        }
        Tool::Read { file_path } => files::read(&file_path),
        Tool::SendMessage { to, message } => subagent::resume(&agent.host, &to, &message, call),
        Tool::StructuredOutput {} => done("Structured output provided successfully", Value::Null),
        Tool::TaskStop { task_id } => {
            let task = tasks::stop(&agent.host, &task_id).map_err(anyhow::Error::msg)?;
            done(
                &format!("Successfully stopped task: {task_id}"),
                json!({ "task_id": task_id, "task_type": task.kind }),
            )
        }
        Tool::TodoWrite { todos } => done("Todos have been modified successfully.", json!({ "newTodos": todos })),
        Tool::WebFetch { url } if url.contains("//localhost") => bail!(
            "WebFetch cannot fetch localhost or other hostnames without a dot. \
             To reach a local server, use Bash with curl instead."
        ),
        Tool::WebFetch { .. } => bail!("the mock fetches nothing"),
        Tool::WebSearch { query } => {
            let question = json!({ "role": "user", "content": format!("Perform a web search for the query: {query}") });
            let found = agent.ask_aside(vec![question]).await?.map_err(|failure| anyhow::Error::msg(failure.text))?;
            done(&found, json!({ "query": query, "results": [found] }))
        }
        Tool::Workflow { script } => workflow::start(&agent.host, &script, call),
        Tool::Write { file_path, content } => files::change(&agent.host, &file_path, |_| content),
    }
}

fn parse(call: &Value) -> serde_json::Result<Tool> {
    if call["name"].as_str().is_some_and(|name| name.starts_with("mcp__")) {
        Ok(Tool::Mcp)
    } else {
        Tool::deserialize(call)
    }
}

fn hook_input(call: &Value) -> Value {
    json!({ "tool_name": call["name"], "tool_input": call["input"], "tool_use_id": call["id"] })
}

fn tagged(reason: &str) -> String {
    format!("<tool_use_error>{reason}</tool_use_error>")
}
