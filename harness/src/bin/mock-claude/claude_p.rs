//! The two programs named `claude-p`: one prompt on standard input, and one result.
//!
//! It runs commands only where its flags allow that, each in a process group of its own, as Claude Code does.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail};
use clap::Parser;
use futures_util::StreamExt;
use serde_json::{Value, json};
use uuid::Uuid;

use crate::api::{self, Answer};

/// Names the dialect.
pub const VARIABLE: &str = "MOCK_CLAUDE_P";

#[derive(Parser)]
#[command(name = "claude-p")]
struct Args {
    #[arg(long, env = VARIABLE, value_parser = ["npm", "pypi"])]
    dialect: String,
    #[arg(long, value_parser = ["json"])]
    output_format: String,
    #[arg(long)]
    cwd: PathBuf,
    #[arg(long)]
    model: String,
    #[arg(long)]
    timeout: u64,
    #[arg(long)]
    effort: Option<String>,
    #[arg(long = "allowedTools")]
    allowed_tools: Option<String>,
    #[arg(long = "disallowedTools")]
    disallowed_tools: Option<String>,
    #[arg(long)]
    dangerously_skip_permissions: bool,
}

/// Returns the exit code.
pub async fn run() -> Result<i32> {
    let args = Args::parse();
    let prompt = std::io::read_to_string(std::io::stdin())?;
    let is_dialog = |screen: &str| screen.contains("permission") && screen.contains("allow");
    let gives_up = args.dialect == "pypi" && is_dialog(&prompt);
    let answer = async { if gives_up { bail!("") } else { converse(&args, prompt).await } };
    let outcome = tokio::time::timeout(Duration::from_secs(args.timeout), answer).await;
    let (is_late, is_finished) = (outcome.is_err(), matches!(outcome, Ok(Ok(_))));
    let text = outcome.map_or(String::new(), |outcome| outcome.unwrap_or_else(|fault| fault.to_string()));
    let mut result = json!({ "type": "result", "result": text, "session_id": Uuid::new_v4(), "num_turns": 1 });
    let code = if args.dialect == "npm" {
        if is_late {
            eprintln!("claude-p: StopTimeout");
            return Ok(124);
        }
        result["usage"] = json!({ "input_tokens": 80, "cache_read_input_tokens": 20, "output_tokens": 10 });
        i32::from(!is_finished)
    } else {
        let reason = match (is_late, is_finished) {
            _ if gives_up || is_dialog(&text) => "tool_approval_blocked",
            (true, _) => "assistant_output_timeout",
            (_, false) => "assistant_output_not_found",
            _ => "completed",
        };
        result["terminal_reason"] = reason.into();
        result["usage"] = json!({ "input_tokens": null, "output_tokens": text.split_whitespace().count() });
        result["interactive_tui_backend"] =
            json!({ "session_jsonl": is_finished.then_some("session.jsonl"), "timed_out": is_late });
        if reason == "completed" { 0 } else { 2 }
    };
    (result["is_error"], result["subtype"]) = ((code != 0).into(), if code == 0 { "success" } else { "error" }.into());
    println!("{result}");
    Ok(code)
}

/// Returns the last text of the model's last reply.
async fn converse(args: &Args, prompt: String) -> Result<String> {
    let tools = ["Bash", "WebSearch"].into_iter().filter(|tool| args.disallowed_tools.as_deref() != Some(tool));
    let request = json!({
        "model": args.model, "stream": true, "output_config": { "effort": args.effort },
        "tools": tools.map(|name| json!({ "name": name })).collect::<Value>(),
        "messages": [{ "role": "user", "content": prompt }],
    });
    loop {
        let mut events = match api::call(&api::address()?, &request).await?.1 {
            Answer::Stream(events) => events,
            Answer::Refused { status, message } => bail!("API Error: {status} {message}"),
        };
        let (mut text, mut input, mut is_whole) = (String::new(), String::new(), false);
        while let Some(event) = events.next().await {
            if event["type"] == "content_block_start" {
                text.clear();
            }
            text += event["delta"]["text"].as_str().unwrap_or_default();
            input += event["delta"]["partial_json"].as_str().unwrap_or_default();
            is_whole = event["type"] == "message_stop";
        }
        match serde_json::from_str::<Value>(&input).unwrap_or_default()["command"].as_str() {
            _ if !is_whole => bail!("API Error: the stream was cut"),
            Some(command) => run_command(args, command).await?,
            None => return Ok(text),
        }
    }
}

async fn run_command(args: &Args, script: &str) -> Result<()> {
    if !args.dangerously_skip_permissions && args.allowed_tools.as_deref() != Some("Bash") {
        bail!("Claude Code waits for a permission");
    }
    let mut command = tokio::process::Command::new("/bin/sh");
    command.args(["-c", script]).current_dir(&args.cwd).process_group(0).output().await?;
    Ok(())
}
