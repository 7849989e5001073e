//! Servers as Claude Code describes them, and where it keeps them.

use std::path::Path;

use anyhow::{Result, bail};
use serde::Deserialize;
use serde_json::Value;

use super::{Server, Texts, Transport, read_servers_file};
use crate::config::Table;
use crate::policy::tools::ToolFilter;
use crate::settings::{Environment, Settings};
use crate::setup::sources::{decode, entries, read_json};
use crate::setup::{Faults, Sources};

#[derive(Default, Deserialize)]
#[serde(default)]
struct ClaudeForm {
    r#type: Option<String>,
    command: Option<String>,
    args: Vec<String>,
    env: Texts,
    url: Option<String>,
    headers: Texts,
    #[serde(flatten)]
    rest: Table,
}

pub fn read(entry: &Value, settings: &Settings) -> Result<Server> {
    let form: ClaudeForm = decode(entry)?;
    let fill = |text: String| expand(&text, &settings.environment);
    let fill_all = |texts: Texts| texts.into_iter().map(|(name, text)| (name, fill(text))).collect();
    let transport = match (form.command, form.url) {
        (Some(command), _) => {
            let args = form.args.into_iter().map(fill).collect();
            Transport::Stdio { command: fill(command), args, env: fill_all(form.env), cwd: None }
        }
        (_, Some(url)) => {
            let r#type = form.r#type.unwrap_or_else(|| "http".into());
            Transport::Remote { r#type, url: fill(url), headers: fill_all(form.headers) }
        }
        _ => bail!("it needs a `command` or a `url`"),
    };
    Ok(Server { transport, enabled: true, filter: ToolFilter::default(), for_claude: form.rest, plugin: None })
}

/// Fills in `${NAME}` and `${NAME:-default}`. As in Claude Code, one that has no value stays.
fn expand(text: &str, environment: &Environment) -> String {
    let fill = |part: &str| {
        let (reference, rest) = part.split_once('}')?;
        let (name, default) = reference.split_once(":-").map_or((reference, None), |(name, or)| (name, Some(or)));
        Some(format!("{}{rest}", environment.get(name).and_then(|value| value.to_str()).or(default)?))
    };
    let mut parts = text.split("${");
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |filled, part| filled + &fill(part).unwrap_or_else(|| format!("${{{part}")))
}

/// The servers of the user, of a trusted project's `.mcp.json`, and of the user in that project.
pub fn scopes(folder: &Path, sources: &Sources, faults: &mut Faults) -> Vec<Value> {
    let home = sources.settings.environment.home();
    let state_file = if folder == home.join(".claude") { &home } else { folder }.join(".claude.json");
    let state: Value = faults.note(read_json(&state_file)).unwrap_or_default();
    let local = sources.project.folders.iter().rev().find_map(|folder| state["projects"].get(folder.to_str()?));
    let local = local.unwrap_or(&Value::Null);
    let files = sources.project_settings().chain([folder.join("settings.json")]);
    let choices: Vec<Value> = files.flat_map(|file| read_json(&file)).chain([local.clone()]).collect();
    let is_in = |list: &str, name: &str| {
        choices.iter().flat_map(|choice| choice[list].as_array()).flatten().any(|entry| entry == name)
    };
    let takes_all = choices.iter().any(|choice| choice["enableAllProjectMcpServers"] == true);
    let is_approved =
        |name: &str| (takes_all || is_in("enabledMcpjsonServers", name)) && !is_in("disabledMcpjsonServers", name);
    let pick = |table: &Value, is_wanted: &dyn Fn(&str) -> bool| {
        let wanted = entries(table).filter(|(name, _)| is_wanted(name) && !is_in("disabledMcpServers", name));
        wanted.map(|(name, entry)| (name.clone(), entry.clone())).collect()
    };
    let mut scopes = vec![pick(&state["mcpServers"], &|_| true)];
    for file in sources.project.trusted(".mcp.json") {
        scopes.extend(faults.note(read_servers_file(&file)).map(|table| pick(&table, &is_approved)));
    }
    scopes.push(pick(&local["mcpServers"], &|_| true));
    scopes
}
