//! A scenario: what the clients do, and what the model says. `docs/scenarios.md` has the format.

mod library;
mod script;
mod step;

use std::collections::BTreeMap;
use std::path::{Component, Path};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;
use serde_saphyr::Spanned;

use crate::check::Invariant;
use crate::stack::Target;
pub use library::Library;
pub use script::{Backend, Chunks, Part, Reply};
pub use step::{Action, Ending, MAIN_SERVER, ModelCheck, Saves, Step};

#[derive(Clone)]
pub struct Scenario {
    /// Its path under `scenarios/`, without the extension.
    pub id: String,
    pub header: Header,
    pub model: Vec<Reply>,
    pub steps: Vec<Step>,
}

#[derive(Clone)]
pub struct Header {
    pub about: String,
    /// Why the scenario means nothing for real Codex.
    pub adapter_only: Option<String>,
    /// Why the scenario cannot be played on the mock. The adapter then gets real Codex, and with it a sandbox.
    pub real_programs: Option<String>,
    /// The invariants that real Codex is known to break here, with how.
    pub codex_breaks: BTreeMap<Invariant, String>,
    pub files: BTreeMap<String, FileContent>,
    pub env: BTreeMap<String, String>,
    /// How often a failed model call is tried again.
    pub retries: u32,
}

#[derive(Clone, Deserialize)]
#[serde(untagged)]
pub enum FileContent {
    Text(String),
    Binary { base64: String },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    about: String,
    adapter_only: Option<String>,
    real_programs: Option<String>,
    #[serde(default)]
    codex_breaks: BTreeMap<Invariant, String>,
    #[serde(default)]
    files: BTreeMap<String, FileContent>,
    #[serde(default)]
    env: BTreeMap<String, String>,
    #[serde(default)]
    retries: u32,
    #[serde(default)]
    model: Vec<Spanned<Value>>,
    steps: Vec<Spanned<Value>>,
}

impl Scenario {
    pub fn parse(id: &str, text: &str) -> Result<Self> {
        let file = file_of(id);
        let Document { about, adapter_only, real_programs, codex_breaks, files, env, retries, model, steps } =
            parse_yaml(text).with_context(|| file.clone())?;
        ensure!(!steps.is_empty(), "{file}: it has no steps");
        for path in files.keys() {
            let stays_inside = Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
            ensure!(stays_inside, "{file}: the file `{path}` is not inside the workspace");
        }
        let line_of = |entry: &Spanned<Value>| entry.referenced.line() as usize;
        let at = |line| format!("{file}:{line}");
        let reply = |entry: &Spanned<Value>| Reply::parse(&entry.value).with_context(|| at(line_of(entry)));
        let step =
            |entry: &Spanned<Value>| Step::parse(line_of(entry), &entry.value).with_context(|| at(line_of(entry)));
        Ok(Self {
            id: id.into(),
            header: Header { about, adapter_only, real_programs, codex_breaks, files, env, retries },
            model: model.iter().map(reply).collect::<Result<_>>()?,
            steps: steps.iter().map(step).collect::<Result<_>>()?,
        })
    }

    /// Why the scenario is not for this target, if it is not.
    pub fn skipped_on(&self, target: Target) -> Option<&str> {
        match target {
            Target::Mock => self.header.real_programs.as_deref(),
            Target::Claude => None,
            Target::Codex => self.header.adapter_only.as_deref(),
        }
    }

    pub fn file(&self) -> String {
        file_of(&self.id)
    }

    /// Whether a server has to take more than the one connection that stdio gives.
    pub fn needs_socket(&self) -> bool {
        let mut connected = Vec::new();
        self.steps.iter().enumerate().any(|(index, step)| {
            match &step.action {
                Action::Connect { server, .. } if connected.contains(&server.as_str()) => return true,
                Action::Connect { server, .. } => connected.push(server),
                Action::Disconnect { .. } => return true,
                Action::Restart { .. } => connected.clear(),
                _ if index == 0 || connected.is_empty() => connected.push(MAIN_SERVER),
                _ => {}
            }
            false
        })
    }
}

fn file_of(id: &str) -> String {
    format!("scenarios/{id}.yaml")
}

/// Only `true` and `false` are booleans, so that `no` and `y` stay text.
pub fn parse_yaml<T: serde::de::DeserializeOwned>(text: &str) -> Result<T> {
    Ok(serde_saphyr::from_str_with_options(text, serde_saphyr::options! { strict_booleans: true })?)
}

/// Reads a map whose first key names its kind, or a bare name, as an enum tagged by `do`.
fn parse_by_first_key<T: serde::de::DeserializeOwned>(entry: &Value) -> Result<T> {
    let (kind, mut fields) = match entry {
        Value::String(name) => (name, serde_json::Map::new()),
        Value::Object(fields) => (fields.keys().next().context("an empty entry")?, fields.clone()),
        _ => anyhow::bail!("expected a name or a map"),
    };
    fields.insert("do".into(), kind.as_str().into());
    Ok(serde_json::from_value(fields.into())?)
}
