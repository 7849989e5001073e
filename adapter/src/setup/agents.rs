//! Custom subagents: Codex's `agents/*.toml`, and an inherited folder's `agents/*.md`.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::front_matter::{self, line};
use super::sources::{decode, files_under, is_markdown, read_text, stem};
use super::{Faults, Sources};
use crate::config::{self, Table};
use crate::settings::Effort;

const CLAUDE_MODELS: [&str; 5] = ["claude", "opus", "sonnet", "haiku", "fable"];
const EDITING_TOOLS: [&str; 3] = ["Edit", "Write", "NotebookEdit"];
/// The other fields would give a subagent permissions, hooks or servers of its own.
const INHERITED_FIELDS: [&str; 4] = ["maxTurns", "background", "memory", "autoCompactWindow"];

pub type Agents = BTreeMap<String, Agent>;

/// In the form that Claude Code takes.
#[derive(Clone, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Agent {
    description: String,
    prompt: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    model: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    effort: Option<Effort>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tools: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    disallowed_tools: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    skills: Option<Vec<String>>,
    #[serde(flatten)]
    more: Table,
}

#[derive(Deserialize)]
struct CodexAgent {
    name: Option<String>,
    description: String,
    developer_instructions: String,
    model: Option<String>,
    model_reasoning_effort: Option<String>,
    sandbox_mode: Option<String>,
}

/// A trusted project's agent wins its name.
pub fn of_codex(sources: &Sources, faults: &mut Faults) -> Agents {
    let folders =
        [sources.settings.codex_home().join("agents")].into_iter().chain(sources.project.trusted(".codex/agents"));
    let is_toml = |file: &Path| file.extension().is_some_and(|extension| extension == "toml");
    folders.flat_map(|folder| files_under(&folder, is_toml)).filter_map(|file| faults.note(from_toml(&file))).collect()
}

pub fn of_claude(folder: &Path, faults: &mut Faults) -> Agents {
    let read = |file: &Path| from_markdown(file).with_context(|| format!("cannot use the subagent {}", file.display()));
    files_under(folder, is_markdown).iter().filter_map(|file| faults.note(read(file))?).collect()
}

fn from_toml(file: &Path) -> Result<(String, Agent)> {
    let found: CodexAgent = decode(&config::read_toml(file)?.into())
        .with_context(|| format!("cannot use the subagent {}", file.display()))?;
    let agent = Agent {
        description: found.description,
        prompt: found.developer_instructions,
        // With another maker's model, it runs on the chat's.
        model: found.model.filter(|model| CLAUDE_MODELS.iter().any(|family| model.starts_with(family))),
        effort: found.model_reasoning_effort.as_deref().and_then(Effort::named),
        disallowed_tools: found
            .sandbox_mode
            .filter(|mode| mode == "read-only")
            .map(|_| EDITING_TOOLS.map(Into::into).into()),
        ..Default::default()
    };
    Ok((found.name.unwrap_or_else(|| stem(file)), agent))
}

/// As in Claude Code, a file that gives no name is a note, not an agent.
fn from_markdown(file: &Path) -> Result<Option<(String, Agent)>> {
    let text = read_text(file)?.unwrap_or_default();
    let (Some(fields), prompt) = front_matter::split(&text)? else { return Ok(None) };
    let Some(name) = line(&fields["name"]) else { return Ok(None) };
    let list = |name| match &fields[name] {
        Value::String(text) => Some(text.split(',').map(|entry| entry.trim().into()).collect()),
        other => Vec::deserialize(other).ok(),
    };
    let agent = Agent {
        description: line(&fields["description"]).context("missing field `description`")?,
        prompt: prompt.into(),
        model: line(&fields["model"]),
        effort: fields["effort"].as_str().and_then(Effort::named),
        tools: list("tools"),
        disallowed_tools: list("disallowedTools"),
        skills: list("skills"),
        more: INHERITED_FIELDS.into_iter().filter_map(|name| Some((name.into(), fields.get(name)?.clone()))).collect(),
    };
    Ok(Some((name, agent)))
}
