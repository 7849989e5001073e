//! The MCP servers that are set up, from each source in its order.

pub mod app_page;
mod claude_form;
mod codex_form;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use secrecy::ExposeSecret;
use serde::Serialize;
use serde_json::Value;

use super::sources::{entries, read_json};
use super::{Faults, Sources};
use crate::config::Table;
use crate::policy::tools::ToolFilter;
use crate::settings::{Settings, from_home};
pub use codex_form::CodexForm;

pub type Servers = BTreeMap<String, Server>;
type Texts = BTreeMap<String, String>;

/// Has no `Debug`: it holds credentials.
#[derive(Clone, PartialEq)]
pub struct Server {
    pub transport: Transport,
    pub enabled: bool,
    pub filter: ToolFilter,
    /// Fields that only Claude Code reads, such as `timeout` and `oauth`.
    pub for_claude: Table,
    /// The plugin that it belongs to.
    pub plugin: Option<String>,
}

/// Serialises to the form that Claude Code takes.
#[derive(Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Transport {
    Stdio {
        command: String,
        args: Vec<String>,
        env: Texts,
        #[serde(skip)]
        cwd: Option<PathBuf>,
    },
    Remote {
        r#type: String,
        url: String,
        headers: Texts,
    },
}

/// Each source wins a name from those before it.
pub fn configured(sources: &Sources, faults: &mut Faults) -> Servers {
    let (settings, mut servers) = (sources.settings, Servers::new());
    let mut add = |table: &Value, place: &str, read: fn(&Value, &Settings) -> Result<Server>, faults: &mut Faults| {
        for (name, entry) in entries(table) {
            let server =
                read(entry, settings).with_context(|| format!("cannot use the MCP server `{name}` of {place}"));
            servers.remove(name);
            servers.extend(faults.note(server).map(|server| (name.clone(), server)));
        }
    };
    if settings.codex_mcp_servers {
        add(&sources.codex["mcp_servers"], "Codex's configuration", codex_form::read, faults);
    }
    if let Some(folder) = sources.inherited_folder().filter(|_| settings.inherits_mcp_servers) {
        for table in claude_form::scopes(&folder, sources, faults) {
            add(&table, "Claude Code's configuration", claude_form::read, faults);
        }
    }
    if settings.app_mcp_servers {
        add(&sources.saved["mcp_servers"], "the App's settings", codex_form::read, faults);
    }
    let named = settings.mcp_servers.as_ref().map(|text| named_servers(text.expose_secret().trim()));
    let accepts = "CLAUDE_CODEX_MCP_SERVERS must be a JSON object of servers, or the path of a file that holds one";
    if let Some(table) = named.and_then(|named| faults.note(named.context(accepts))) {
        add(&table, "CLAUDE_CODEX_MCP_SERVERS", claude_form::read, faults);
    }
    servers
}

pub fn for_agent(sources: &Sources, faults: &mut Faults) -> Servers {
    configured(sources, faults).into_iter().filter(|(_, server)| server.enabled).collect()
}

fn named_servers(text: &str) -> Result<Value> {
    let file = from_home(text);
    let table = match text {
        _ if text.starts_with('{') => serde_json::from_str(text)?,
        _ if file.is_file() => return read_servers_file(&file),
        _ => bail!("there is no such file"),
    };
    Ok(unwrapped(table))
}

/// Reads a file like `.mcp.json`.
pub fn read_servers_file(file: &Path) -> Result<Value> {
    read_json(file).map(unwrapped)
}

fn unwrapped(mut table: Table) -> Value {
    table.remove("mcpServers").unwrap_or(table.into())
}
