//! The JSON of the profiles.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use serde_path_to_error::Segment;

use super::expansion::{is_one_reference, is_variable, shown};
use crate::settings::{ModelEntry, is_credential};

const MAX_ID_CHARS: usize = 128;

pub struct Document {
    pub definitions: Vec<Definition>,
    pub default_id: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields, expecting = "an array of profiles, or an object with `models`")]
struct Outline {
    default_model: Option<String>,
    models: Vec<Value>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields, expecting = "an object with an `id`")]
pub struct Definition {
    pub id: String,
    pub sdk_model: Option<String>,
    display_name: Option<String>,
    description: Option<String>,
    #[serde(default)]
    is_default: bool,
    pub executable: Option<String>,
    pub env_file: Option<String>,
    #[serde(default)]
    pub env: BTreeMap<String, String>,
    pub inherit_env: Option<BTreeSet<String>>,
}

impl Document {
    pub fn parse(text: &str) -> Result<Self> {
        // An error of syntax gives only a place.
        let value: Value = serde_json::from_str(text.trim_start_matches('\u{feff}')).context("it is not valid JSON")?;
        let outline: Outline = read(if value.is_array() { json!({ "models": value }) } else { value })?;
        let (mut definitions, mut ids) = (vec![], HashSet::new());
        for (number, value) in (1..).zip(outline.models) {
            let definition = read(value).and_then(Definition::checked).with_context(|| format!("profile {number}"))?;
            ensure!(ids.insert(definition.id.clone()), "profile {number} has the id of an earlier one");
            definitions.push(definition);
        }
        let first = definitions.first().context("it has no profiles")?;
        let marked = definitions.iter().filter(|definition| definition.is_default).map(|definition| &definition.id);
        let defaults: BTreeSet<_> = marked.chain(&outline.default_model).collect();
        ensure!(defaults.len() <= 1, "more than one profile is the default");
        let default_id = defaults.first().copied().unwrap_or(&first.id).clone();
        ensure!(ids.contains(&default_id), "defaultModel names no profile");
        Ok(Self { definitions, default_id })
    }
}

impl Definition {
    pub fn entry(&self) -> ModelEntry {
        ModelEntry {
            sdk_model: self.sdk_model.clone(),
            display_name: Some(self.display_name.as_ref().unwrap_or(&self.id).clone()),
            description: self.description.clone(),
            ..ModelEntry::named(&self.id)
        }
    }

    pub fn inherits_all(&self) -> bool {
        self.inherit_env.as_ref().is_some_and(|names| names.contains("*"))
    }

    fn checked(self) -> Result<Self> {
        let is_id = self.id.starts_with(|c: char| c.is_ascii_alphanumeric())
            && self.id.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
            && self.id.len() <= MAX_ID_CHARS;
        ensure!(
            is_id,
            "id must be 1 to {MAX_ID_CHARS} letters, digits, `.`, `_` or `-`, and start with a letter or digit"
        );
        for (field, text) in
            [("sdkModel", &self.sdk_model), ("executable", &self.executable), ("envFile", &self.env_file)]
        {
            ensure!(text.as_ref().is_none_or(|text| !text.trim().is_empty()), "{field} is empty");
        }
        for (name, value) in &self.env {
            ensure!(is_variable(name), "env has a key that is not a variable's name");
            if is_credential(name) && !is_one_reference(value) {
                bail!("env: {} looks like a secret, so its value must be a single ${{VAR}}", shown(name));
            }
        }
        let mut names = self.inherit_env.iter().flatten();
        let are_names = if self.inherits_all() { names.count() == 1 } else { names.all(|name| is_variable(name)) };
        ensure!(are_names, r#"inheritEnv must be variables' names, or ["*"] alone"#);
        Ok(self)
    }
}

/// Keeps what serde expected, and drops what it found.
fn read<T: DeserializeOwned>(value: Value) -> Result<T> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let text = error.inner().to_string();
        let expected = text.rsplit_once(", expected ").map_or("", |(_, expected)| expected);
        match error.path().iter().next() {
            _ if text.starts_with("missing field") => anyhow!(text),
            _ if text.starts_with("unknown field") => anyhow!("a field is unknown; expected {expected}"),
            Some(Segment::Map { key }) => anyhow!("{key} has a value of the wrong type; expected {expected}"),
            _ => anyhow!("expected {expected}"),
        }
    })
}
