//! Plays back a recording of the real CLI, in step with the host's input.

use std::collections::{HashMap, VecDeque};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use codex_conform::traffic::{Direction, Entry};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::args::Args;
use crate::host::emit;
use crate::input::{Input, Permission};

/// Names the recording to play.
pub const VARIABLE: &str = "MOCK_CLAUDE_REPLAY";
/// The working directory in recordings.
const WORKSPACE: &str = "/workspace";

#[derive(Deserialize)]
struct Header {
    exit_code: i32,
}

struct Replay {
    /// What is still to be played.
    script: VecDeque<Entry>,
    /// Input that came before its place in the recording.
    early: Vec<Value>,
    /// What this host calls each recorded id.
    ids: HashMap<String, String>,
    workspace: String,
}

/// Returns the exit code.
pub fn run(file: &Path, args: &Args) -> Result<i32> {
    let (header, script) = load(file).with_context(|| format!("cannot replay {}", file.display()))?;
    let recorded_session = script.iter().find_map(|entry| entry.msg["session_id"].as_str().map(String::from));
    let session = args.session_id.map(|id| id.to_string()).or(args.resume.clone());
    let ids = recorded_session.zip(session).into_iter().collect();
    let workspace = std::env::current_dir()?.display().to_string();
    let mut replay = Replay { script, early: vec![], ids, workspace };

    // A CLI that fails to start answers nothing, and waits for nothing.
    if !replay.script.iter().any(|entry| entry.dir == Direction::Out && entry.msg["type"] == "control_response") {
        replay.script.retain(|entry| entry.dir == Direction::Out);
        replay.advance()?;
        return Ok(header.exit_code);
    }
    for line in std::io::stdin().lines() {
        let line = line?;
        if line.trim().is_empty() {
            continue;
        }
        serde_json::from_str::<Input>(&line).context("Error parsing streaming input line")?;
        let message: Value = serde_json::from_str(&line)?;
        if cue(&message) == Some("end_session") {
            respond(json!({ "subtype": "success", "request_id": message["request_id"] }));
            return Ok(0);
        }
        replay.take(message)?;
        replay.advance()?;
    }
    match replay.script.front() {
        Some(awaited) => bail!("the input ended before line {} of the recording", awaited.line),
        None => Ok(header.exit_code),
    }
}

fn load(file: &Path) -> Result<(Header, VecDeque<Entry>)> {
    let text = std::fs::read_to_string(file)?;
    let mut lines = text.lines().zip(1..).filter(|(text, _)| !text.trim().is_empty());
    let header = serde_json::from_str(lines.next().context("it is empty")?.0).context("its header")?;
    let entry =
        |(text, line)| Ok(Entry { line, ..serde_json::from_str(text).with_context(|| format!("line {line}"))? });
    let mut script: VecDeque<_> = lines.map(entry).collect::<Result<_>>()?;
    // The recorded host may have sent its prompt without waiting for a reply, but this one need not.
    for index in 1..script.len() {
        let (prompt, reply) = (&script[index - 1], &script[index]);
        let is_prompt = prompt.dir == Direction::In && prompt.msg["type"] == "user";
        if is_prompt && reply.dir == Direction::Out && reply.msg["type"] == "control_response" {
            script.swap(index - 1, index);
        }
    }
    Ok((header, script))
}

/// What the host's input shares with the recorded input that it stands for.
fn cue(input: &Value) -> Option<&str> {
    match input["type"].as_str()? {
        "user" => Some("user"),
        "control_request" => input["request"]["subtype"].as_str(),
        "control_response" => input["response"]["request_id"].as_str(),
        _ => None,
    }
}

fn respond(response: Value) {
    emit(json!({ "type": "control_response", "response": response }));
}

impl Replay {
    /// Keeps input that the rest of the recording has a place for.
    fn take(&mut self, input: Value) -> Result<()> {
        // The real CLI drops a prompt whose id it has seen.
        if input["uuid"].as_str().is_some_and(|id| self.ids.values().any(|seen| seen == id)) {
            return Ok(());
        }
        let places = self.script.iter().filter(|entry| entry.dir == Direction::In && cue(&entry.msg) == cue(&input));
        let has_place = places.count() > self.early.iter().filter(|early| cue(early) == cue(&input)).count();
        match input["type"].as_str() {
            _ if has_place => self.early.push(input),
            Some("user") => bail!("the recording has no more prompts"),
            Some("control_request") => {
                let error = format!("the recording has no {} request left", input["request"]["subtype"]);
                respond(json!({ "subtype": "error", "request_id": input["request_id"], "error": error }));
            }
            _ => {}
        }
        Ok(())
    }

    /// Plays on until the recording has input that the host has not sent yet.
    fn advance(&mut self) -> Result<()> {
        while let Some(Entry { dir, msg, line, .. }) = self.script.front().cloned() {
            if dir == Direction::In {
                let Some(index) = self.early.iter().position(|input| cue(input) == cue(&msg)) else { break };
                let input = self.early.remove(index);
                self.bind(&msg, &input).with_context(|| format!("at line {line} of the recording"))?;
            } else {
                emit(self.rebound(msg));
            }
            self.script.pop_front();
        }
        Ok(())
    }

    fn bind(&mut self, recorded: &Value, input: &Value) -> Result<()> {
        let [expected, answer] = [recorded, input].map(|message| &message["response"]["response"]);
        if let Some(behavior) = expected.get("behavior") {
            Permission::deserialize(answer).context("the answer to can_use_tool is invalid")?;
            // What follows would tell of a tool that ran against the host's word, or the reverse.
            ensure!(answer["behavior"] == *behavior, "the host said {}, not {behavior}", answer["behavior"]);
        }
        for key in ["request_id", "uuid"] {
            let ids = recorded[key].as_str().zip(input[key].as_str());
            self.ids.extend(ids.map(|(recorded, live)| (recorded.into(), live.into())));
        }
        Ok(())
    }

    fn rebound(&self, value: Value) -> Value {
        match value {
            Value::String(text) => {
                self.ids.get(&text).cloned().unwrap_or_else(|| text.replace(WORKSPACE, &self.workspace)).into()
            }
            Value::Array(entries) => entries.into_iter().map(|entry| self.rebound(entry)).collect(),
            Value::Object(fields) => fields.into_iter().map(|(name, field)| (name, self.rebound(field))).collect(),
            other => other,
        }
    }
}
