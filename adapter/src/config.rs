//! Codex's configuration as clients see it: what they saved, under the `-c` flags.
//!
//! It is a free-form tree, since clients keep their own settings in it. The user's
//! `config.toml` is never written.

use std::io::ErrorKind;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

use crate::files;
use crate::protocol::*;

pub type Table = Map<String, Value>;

pub struct Config {
    pub file: PathBuf,
    pub flags: Table,
}

/// The keys that give a thread its settings.
#[derive(Deserialize)]
struct ThreadKeys {
    model: Option<String>,
    model_reasoning_effort: Option<String>,
    model_reasoning_summary: Option<ReasoningSummary>,
    approval_policy: Option<ApprovalPolicy>,
    sandbox_mode: Option<SandboxMode>,
    sandbox_workspace_write: Option<WorkspaceKeys>,
    developer_instructions: Option<String>,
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
    fn read(table: &Table) -> Result<Self, String> {
        serde_path_to_error::deserialize(table).map_err(|error| error.to_string())
    }
}

impl Config {
    /// Each flag is `key=value`. The value is TOML, or else taken as it is.
    pub fn new(file: PathBuf, flags: &[String]) -> Result<Self> {
        let mut table = Table::new();
        for flag in flags {
            let Some((key, text)) = flag.split_once('=') else { bail!("a -c override must have the form key=value") };
            let parsed = text.trim().parse::<toml::Value>().ok().and_then(|value| serde_json::to_value(value).ok());
            set(
                &mut table,
                &key_path(key)?,
                parsed.unwrap_or_else(|| text.trim().trim_matches(['"', '\'']).into()),
                false,
            );
        }
        Ok(Self { file, flags: table })
    }

    pub fn saved(&self) -> Result<Table> {
        let text = match std::fs::read_to_string(&self.file) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Table::new()),
            text => text.map_err(anyhow::Error::from),
        };
        let parse = |text: String| match text.trim_start_matches('\u{feff}').trim() {
            "" => Ok(Table::new()),
            text => Ok(serde_json::from_str(text)?),
        };
        text.and_then(parse).with_context(|| format!("cannot read {}", self.file.display()))
    }

    pub fn effective(&self) -> Result<Table> {
        let mut table = self.saved()?;
        merge(&mut table, self.flags.clone());
        Ok(table)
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

/// Completes a request's settings from a configuration, with the request's own `config` on top.
pub fn fill_in(change: &mut SettingsChange, mut table: Table, overrides: Option<Table>) -> RpcResult<()> {
    let invalid = |error: &dyn std::fmt::Display| RpcError::invalid(format!("failed to load configuration: {error}"));
    for (key, value) in overrides.into_iter().flatten() {
        set(&mut table, &key_path(&key).map_err(|error| invalid(&error))?, value, false);
    }
    let keys = ThreadKeys::read(&table).map_err(|error| invalid(&error))?;
    change.model = change.model.take().or(keys.model);
    change.effort = change.effort.take().or(keys.model_reasoning_effort);
    change.summary = change.summary.or(keys.model_reasoning_summary);
    change.approval_policy = change.approval_policy.or(keys.approval_policy);
    change.developer_instructions = change.developer_instructions.take().or(keys.developer_instructions);
    if change.permissions.is_some() && change.sandbox.is_some() {
        return Err(RpcError::invalid("`permissions` cannot be combined with `sandbox`"));
    }
    let mode = change.sandbox.or(keys.sandbox_mode).filter(|_| change.permissions.is_none());
    change.sandbox_policy = mode.map(|mode| match (mode, keys.sandbox_workspace_write) {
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

/// Says why threads could not start with this configuration.
pub fn validate(table: &Table) -> Result<(), String> {
    ThreadKeys::read(table).map(drop)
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
        let config = Config::new(PathBuf::new(), &flags).unwrap();
        let expected = r#"{"a":{"b":true,"c":[1,2]},"model":"opus","p":{"x.y":{"on":"1"},"q@r":{"on":"a=b"}}}"#;
        assert_eq!(serde_json::to_string(&config.flags).unwrap(), expected);
    }
}
