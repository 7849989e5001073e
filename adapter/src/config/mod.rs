//! Codex's configuration as clients see it: what they saved, under the `-c` flags.
//!
//! It is a free-form tree, since clients keep their own settings in it. The user's
//! `config.toml` is never written.

mod agent;
pub mod project;
mod unsupported;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use serde::Deserialize;
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

use crate::protocol::*;
use crate::sandbox::Domains;
use crate::settings::Settings;
use crate::system::files;
use project::{CodexProject, Project, Trust};
pub use unsupported::remove_unsupported;

pub type Table = Map<String, Value>;

/// The keys of Codex's own `config.toml` that also hold for Claude.
const INHERITED: [&str; 6] = [
    "approval_policy",
    "approvals_reviewer",
    "sandbox_mode",
    "sandbox_workspace_write",
    "features.network_proxy",
    "projects",
];

pub struct Config {
    pub file: PathBuf,
    pub codex_file: PathBuf,
    claude_state: PathBuf,
    switches: agent::Switches,
    pub flags: Table,
    /// Folders of skills that a client has added. They hold until the server ends.
    pub skill_roots: parking_lot::Mutex<Vec<PathBuf>>,
}

/// The configuration as it holds in one folder.
#[derive(Clone)]
pub struct InFolder {
    pub project: Project,
    pub domains: Option<Domains>,
    table: Table,
}

/// The keys that give a thread its settings.
#[derive(Deserialize)]
struct ThreadKeys {
    model: Option<String>,
    model_reasoning_effort: Option<String>,
    model_reasoning_summary: Option<ReasoningSummary>,
    approval_policy: Option<ApprovalPolicy>,
    approvals_reviewer: Option<Reviewer>,
    sandbox_mode: Option<SandboxMode>,
    sandbox_workspace_write: Option<WorkspaceKeys>,
    developer_instructions: Option<String>,
    web_search: Option<agent::WebSearch>,
    model_auto_compact_token_limit: Option<Value>,
    #[serde(default)]
    memories: agent::MemoryKeys,
    #[serde(default)]
    features: Features,
    #[serde(default)]
    projects: HashMap<PathBuf, CodexProject>,
}

#[derive(Default, Deserialize)]
struct Features {
    memories: Option<bool>,
    network_proxy: Option<NetworkProxy>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected true, false, or a table with `enabled` and `domains`")]
enum NetworkProxy {
    Switch(bool),
    Rules {
        #[serde(default)]
        enabled: bool,
        #[serde(default)]
        domains: Domains,
    },
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct WorkspaceKeys {
    writable_roots: Vec<PathBuf>,
    network_access: bool,
    exclude_tmpdir_env_var: bool,
    exclude_slash_tmp: bool,
}

impl ThreadKeys {
    fn read(table: &Table) -> Result<Self> {
        serde_path_to_error::deserialize(table).map_err(|error| anyhow!("{error}"))
    }

    fn domains(&self) -> Option<Domains> {
        match self.features.network_proxy.as_ref()? {
            NetworkProxy::Switch(enabled) => enabled.then(Domains::new),
            NetworkProxy::Rules { enabled, domains } => enabled.then(|| domains.clone()),
        }
    }
}

impl Config {
    pub fn new(settings: &Settings, flags: &[String]) -> Result<Self> {
        Ok(Self {
            file: settings.home().join("config.json"),
            codex_file: settings.codex_home().join("config.toml"),
            claude_state: settings.claude_state_file(),
            switches: agent::Switches::of(settings),
            flags: parse_flags(flags)?,
            skill_roots: Default::default(),
        })
    }

    pub fn saved(&self) -> Result<Table> {
        read_table(&self.file, |text| Ok(serde_json::from_str(text)?))
    }

    /// What the user's `config.toml` says that also holds for Claude.
    pub fn inherited(&self) -> Result<Table> {
        inherited_from(&self.codex_file)
    }

    /// A trusted project's `.codex/config.toml` files go on top of the user's own settings.
    pub fn in_folder(&self, cwd: &Path) -> Result<InFolder> {
        let with_flags = |mut table| {
            merge(&mut table, self.flags.clone());
            table
        };
        let mut table = self.inherited()?;
        merge(&mut table, self.saved()?);
        let project = Project::of(cwd, &ThreadKeys::read(&with_flags(table.clone()))?.projects, &self.claude_state);
        for file in project.trusted(".codex/config.toml").filter(|file| *file != self.codex_file) {
            merge(&mut table, inherited_from(&file)?);
        }
        let table = with_flags(table);
        Ok(InFolder { project, domains: ThreadKeys::read(&table)?.domains(), table })
    }

    /// Completes a request's settings. A new thread takes them from the configuration, and one
    /// that is resumed in `resumed_in` keeps its own. The request's `overrides` go on top.
    pub fn fill_in(
        &self,
        change: &mut SettingsChange,
        overrides: Option<Table>,
        resumed_in: Option<&Path>,
    ) -> RpcResult<()> {
        if change.permissions.is_some() && change.sandbox.is_some() {
            return Err(RpcError::invalid("`permissions` cannot be combined with `sandbox`"));
        }
        let cwd = crate::settings::absolute(change.cwd.as_deref().or(resumed_in).unwrap_or(".".as_ref()));
        let read = || {
            let (InFolder { mut table, project, .. }, mut own) = (self.in_folder(&cwd)?, Table::new());
            for (key, value) in overrides.into_iter().flatten() {
                set(&mut own, &key_path(&key)?, value, false);
            }
            merge(&mut table, own.clone());
            anyhow::Ok((ThreadKeys::read(&table)?, ThreadKeys::read(&own)?, project.trust, own))
        };
        let (all, own, trust, overrides) =
            read().map_err(|error| RpcError::invalid(format!("failed to load configuration: {error:#}")))?;
        let is_new = resumed_in.is_none();
        change.overrides = overrides;
        let keys = if is_new { &all } else { &own };
        change.model = change.model.take().or(keys.model.clone());
        change.effort = change.effort.take().or(keys.model_reasoning_effort.clone());
        change.summary = change.summary.or(keys.model_reasoning_summary);
        let distrust = (is_new && trust == Some(Trust::Untrusted)).then_some(ApprovalPolicy::Untrusted);
        change.approval_policy = change.approval_policy.or(keys.approval_policy).or(distrust);
        change.approvals_reviewer = change.approvals_reviewer.or(keys.approvals_reviewer);
        change.developer_instructions = change.developer_instructions.take().or(keys.developer_instructions.clone());
        (change.agent, change.is_reopening) = (own.agent_settings(), !is_new);
        change.domains = own.features.network_proxy.as_ref().and(all.domains());
        let implied = (is_new && all.sandbox_workspace_write.is_some()).then_some(SandboxMode::WorkspaceWrite);
        let mode = change.sandbox.or(keys.sandbox_mode).or(implied).filter(|_| change.permissions.is_none());
        change.sandbox_policy = mode.map(|mode| match (mode, all.sandbox_workspace_write) {
            (SandboxMode::WorkspaceWrite, Some(keys)) => SandboxPolicy::WorkspaceWrite(WorkspaceWrite {
                writable_roots: keys.writable_roots,
                network_access: keys.network_access,
                exclude_tmpdir_env_var: keys.exclude_tmpdir_env_var,
                exclude_slash_tmp: keys.exclude_slash_tmp,
            }),
            _ => mode.policy(),
        });
        Ok(())
    }

    /// Changes what is saved, all at once or not at all, and returns its new version.
    pub fn edit(&self, change: impl FnOnce(&mut Table) -> RpcResult<()>) -> RpcResult<String> {
        let cannot_write = || format!("cannot write {}", self.file.display());
        let other_servers_wait = files::open_private(&self.file.with_extension("lock")).with_context(cannot_write)?;
        other_servers_wait.lock().with_context(cannot_write)?;
        let mut table = self.saved()?;
        change(&mut table)?;
        files::replace(&self.file, format!("{:#}\n", Value::Object(table.clone())).as_bytes())
            .with_context(cannot_write)?;
        Ok(version(&table))
    }
}

/// Each flag is `key=value`. The value is TOML, or else taken as it is.
fn parse_flags(flags: &[String]) -> Result<Table> {
    let mut table = Table::new();
    for flag in flags {
        let Some((key, text)) = flag.split_once('=') else { bail!("a -c override must have the form key=value") };
        let line = toml::from_str::<Table>(&format!("value = {}", text.trim()));
        let parsed = line.ok().and_then(|mut line| line.shift_remove("value"));
        set(&mut table, &key_path(key)?, parsed.unwrap_or_else(|| text.trim().trim_matches(['"', '\'']).into()), false);
    }
    Ok(table)
}

fn read_table(file: &Path, parse: impl FnOnce(&str) -> Result<Table>) -> Result<Table> {
    let read =
        || files::read_text(file)?.filter(|text| !text.trim().is_empty()).map_or(Ok(Table::new()), |text| parse(&text));
    read().with_context(|| format!("cannot read {}", file.display()))
}

/// Reads a TOML file that a user edits. One that does not exist is empty.
pub fn read_toml(file: &Path) -> Result<Table> {
    read_table(file, |text| {
        // The error's own text quotes the line, which may hold a secret.
        let line_of = |error: &toml::de::Error| {
            error.span().map_or(1, |at| text.bytes().take(at.start).filter(|byte| *byte == b'\n').count() + 1)
        };
        toml::from_str(text).map_err(|error| anyhow!("line {}: {}", line_of(&error), error.message()))
    })
}

fn inherited_from(file: &Path) -> Result<Table> {
    let (all, mut kept) = (Value::Object(read_toml(file)?), Table::new());
    for key in INHERITED {
        set(&mut kept, &key_path(key)?, key.split('.').fold(&all, |value, name| &value[name]).clone(), false);
    }
    ThreadKeys::read(&kept).with_context(|| format!("cannot read {}", file.display()))?;
    Ok(kept)
}

/// Says why threads could not start with this configuration.
pub fn validate(table: &Table) -> Result<(), String> {
    ThreadKeys::read(table).map(drop).map_err(|error| error.to_string())
}

pub fn version(table: &Table) -> String {
    format!("sha256:{}", hex::encode(Sha256::digest(serde_json::to_vec(table).expect("a table is plain JSON"))))
}

/// Splits a dotted key. Dots within double quotes are part of a name.
pub fn key_path(key: &str) -> Result<Vec<String>> {
    const MAX_DEPTH: usize = 32;
    let mut quoted = false;
    let is_separator = |c| {
        quoted ^= c == '"';
        c == '.' && !quoted
    };
    let path: Vec<String> = key.trim().split(is_separator).map(|name| name.trim_matches('"').into()).collect();
    if path.len() > MAX_DEPTH || path.iter().any(String::is_empty) {
        bail!("a key must be 1 to {MAX_DEPTH} names joined by dots");
    }
    Ok(path)
}

/// Sets a value, or removes it if it is null. With `upsert`, a table is merged into the one there.
pub fn set(table: &mut Table, path: &[String], value: Value, upsert: bool) {
    let [name, rest @ ..] = path else { return };
    match (table.get_mut(name), value) {
        (Some(Value::Object(inner)), value) if !rest.is_empty() => set(inner, rest, value, upsert),
        (_, Value::Null) if !rest.is_empty() => {}
        (_, Value::Null) => drop(table.shift_remove(name)),
        (Some(Value::Object(inner)), Value::Object(more)) if upsert => merge(inner, more),
        (_, value) => {
            let nested = rest.iter().rfold(value, |value, name| Table::from_iter([(name.clone(), value)]).into());
            table.insert(name.clone(), nested);
        }
    }
}

pub fn merge(table: &mut Table, more: Table) {
    more.into_iter().for_each(|(name, value)| set(table, &[name], value, true));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flags_are_toml_or_text() {
        let flags = ["a.b=true", "a.c = [1, 2]", "model=opus", r#"p."x.y".on="1""#, "p.q@r.on=a=b"].map(String::from);
        let expected = r#"{"a":{"b":true,"c":[1,2]},"model":"opus","p":{"x.y":{"on":"1"},"q@r":{"on":"a=b"}}}"#;
        assert_eq!(serde_json::to_string(&parse_flags(&flags).unwrap()).unwrap(), expected);
        for (text, expected) in
            [("1 # note", "1"), ("{b = 'c'}", r#"{"b":"c"}"#), ("'open", r#""open""#), ("", r#""""#)]
        {
            assert_eq!(parse_flags(&[format!(" a = {text}")]).unwrap()["a"].to_string(), expected);
        }
    }
}
