//! A scenario: what the clients do, and what the model says. `docs/scenarios.md` has the format.

mod library;
mod needs;
mod script;
mod step;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;
use serde_saphyr::Spanned;

use crate::check::Invariant;
use crate::stack::Target;
pub use library::Library;
pub use needs::Need;
pub use script::{Backend, Chunks, Part, Reply};
pub use step::{Action, Ending, MAIN_SERVER, ModelCheck, Saves, Step};

#[derive(Clone)]
pub struct Scenario {
    /// Its path under `scenarios/`, without the extension.
    pub id: String,
    pub header: Header,
    pub model: Vec<Reply>,
    pub steps: Vec<Step>,
    needs: BTreeSet<Need>,
}

#[derive(Clone)]
pub struct Header {
    pub about: String,
    /// Why the scenario means nothing for real Codex.
    pub adapter_only: Option<String>,
    /// Why the scenario cannot be played on the mock. The adapter then gets real Codex, and with it a sandbox.
    pub real_programs: Option<String>,
    /// The one target that it is written for. Its golden file is that target's.
    pub only_on: Option<Target>,
    /// Why a backend skips it, where its script and steps do not show that.
    pub not_on: BTreeMap<Target, String>,
    /// The invariants that real Codex is known to break here, with how.
    pub codex_breaks: BTreeMap<Invariant, String>,
    pub files: BTreeMap<String, FileContent>,
    pub env: BTreeMap<String, String>,
    /// What the server is given before `app-server`.
    pub arguments: Vec<String>,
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
    only_on: Option<Target>,
    #[serde(default)]
    not_on: BTreeMap<Target, String>,
    #[serde(default)]
    codex_breaks: BTreeMap<Invariant, String>,
    #[serde(default)]
    files: BTreeMap<String, FileContent>,
    #[serde(default)]
    env: BTreeMap<String, String>,
    #[serde(default)]
    arguments: Vec<String>,
    #[serde(default)]
    retries: u32,
    #[serde(default)]
    model: Vec<Spanned<Value>>,
    steps: Vec<Spanned<Value>>,
}

impl Scenario {
    pub fn parse(id: &str, text: &str) -> Result<Self> {
        let file = file_of(id);
        let Document {
            about,
            adapter_only,
            real_programs,
            only_on,
            not_on,
            codex_breaks,
            files,
            env,
            arguments,
            retries,
            model,
            steps,
        } = parse_yaml(text).with_context(|| file.clone())?;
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
        let written: Vec<_> = steps.iter().map(|entry| &entry.value).collect();
        let model: Vec<_> = model.iter().map(reply).collect::<Result<_>>()?;
        let steps: Vec<_> = steps.iter().map(step).collect::<Result<_>>()?;
        Ok(Self {
            id: id.into(),
            header: Header {
                about,
                adapter_only,
                real_programs,
                only_on,
                not_on,
                codex_breaks,
                files,
                env,
                arguments,
                retries,
            },
            needs: Need::all_of(&model, &steps, &written),
            model,
            steps,
        })
    }

    /// Why the scenario is not for this target, if it is not.
    pub fn skipped_on(&self, target: Target) -> Option<&str> {
        let Header { adapter_only, real_programs, only_on, not_on, .. } = &self.header;
        if let Some(own) = only_on {
            return (*own != target).then_some("It is written for another backend.");
        }
        let unfit = match target.route() {
            None => adapter_only.as_deref().filter(|_| target == Target::Codex),
            Some(_) if self.model.is_empty() => Some("It runs no turn, so the backend has no part in it."),
            Some(_) if adapter_only.is_some() => Some("It is written for the adapter on Claude Code."),
            Some(route) => route.lacks.iter().find(|need| self.needs.contains(need)).map(|need| need.lack()),
        };
        unfit.or(real_programs.as_deref().filter(|_| !target.is_real())).or(not_on.get(&target).map(String::as_str))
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
