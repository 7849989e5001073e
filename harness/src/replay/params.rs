//! Rebuilds a request's params from the fields that are allowed.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::{Map, Value, json};

use super::allowed::{self, Rule};
use super::draft::Draft;
use super::recording::{plain_name, text};

/// `$name` is a scenario's variable or a skill, `@path` attaches a file, and a leading `/` or `!` is a command.
static ACTIVE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\$[A-Za-z]|@|\A\s*[/!]").unwrap());

/// Text in which each character that a server or the harness acts on is its full-width twin.
pub fn inert(text: &str) -> String {
    let twins = [('$', "＄"), ('@', "＠"), ('/', "／"), ('!', "！")];
    let swap = |found: &Captures| twins.iter().fold(found[0].to_owned(), |text, (from, to)| text.replace(*from, to));
    ACTIVE.replace_all(text, swap).into_owned()
}

/// The same for each text and key of a value, except that a JSON Schema keeps its own words.
pub fn inert_data(value: &Value) -> Value {
    let key = |key: &str| if ["$schema", "$ref", "$defs"].contains(&key) { key.into() } else { inert(key) };
    match value {
        Value::String(text) => inert(text).replace("#/＄defs/", "#/$defs/").into(),
        Value::Array(entries) => entries.iter().map(inert_data).collect(),
        Value::Object(fields) => fields.iter().map(|(name, field)| (key(name), inert_data(field))).collect(),
        other => other.clone(),
    }
}

pub struct Rebuilder<'d, 'a> {
    pub draft: &'d mut Draft<'a>,
    /// Whether the recorded server refused the request. What it refused must then be kept.
    pub was_refused: bool,
    pub dropped: Vec<String>,
}

/// Why a whole request is left out.
type Unfit = &'static str;

const CAUSE_IS_GONE: Unfit = "its error may come from a field that is not replayed";

impl Rebuilder<'_, '_> {
    pub fn params(&mut self, params: &Value) -> Result<Value, Unfit> {
        let params = self.value(Rule::Keep, params)?;
        if self.was_refused && !self.dropped.is_empty() { Err(CAUSE_IS_GONE) } else { Ok(params) }
    }

    fn value(&mut self, rule: Rule, value: &Value) -> Result<Value, Unfit> {
        Ok(match (rule, value) {
            (_, Value::Null | Value::Bool(_) | Value::Number(_)) => value.clone(),
            (Rule::Data, _) => inert_data(value),
            (Rule::Input, Value::Array(entries)) => entries.iter().map(|entry| self.input(entry)).collect(),
            (Rule::Config, Value::Object(fields)) => self.config(fields)?,
            (Rule::List | Rule::Folder | Rule::Provider, Value::Array(entries)) => {
                let rule = if rule == Rule::List { Rule::Keep } else { rule };
                entries.iter().map(|entry| self.value(rule, entry)).collect::<Result<_, _>>()?
            }
            (Rule::Keep, Value::Object(fields)) => self.map(fields)?,
            (Rule::Keep, Value::String(text)) => inert(text).into(),
            (Rule::Folder, Value::String(_)) => "$workspace".into(),
            (Rule::Model, Value::String(name)) => self.draft.model(name).into(),
            (Rule::Provider, Value::String(_)) if self.was_refused => return Err(CAUSE_IS_GONE),
            (Rule::Provider, Value::String(_)) => "$provider".into(),
            (Rule::Handle, Value::String(handle)) => match self.draft.variable(handle) {
                Some(variable) => variable.into(),
                None if self.was_refused => plain_name(handle).into(),
                None => return Err("it names an id or a cursor that no replayed request gave"),
            },
            _ => return Err("a field has a form that is not replayed"),
        })
    }

    fn map(&mut self, fields: &Map<String, Value>) -> Result<Value, Unfit> {
        let written_key = fields.get("keyPath").map(text);
        if written_key.is_some_and(|key| !allowed::is_config_key(key)) {
            return Err("it writes a configuration key that is not replayed");
        }
        // A review of a branch or a commit hands its name to git.
        if matches!(fields.get("type").map(text), Some("baseBranch" | "commit")) {
            self.dropped.push("target".into());
            return Ok(json!({ "type": "uncommittedChanges" }));
        }
        let mut kept = Map::new();
        for (key, field) in fields {
            match allowed::rule_of(key) {
                Some(_) if key == "value" && written_key == Some("model") => {
                    kept.insert(key.clone(), self.value(Rule::Model, field)?);
                }
                Some(rule) => drop(kept.insert(key.clone(), self.value(rule, field)?)),
                None if field.is_null() || *field == false => {}
                None => self.dropped.push(key.clone()),
            }
        }
        Ok(kept.into())
    }

    fn config(&mut self, fields: &Map<String, Value>) -> Result<Value, Unfit> {
        let (kept, dropped): (Vec<_>, Vec<_>) = fields.iter().partition(|(key, _)| allowed::is_config_key(key));
        self.dropped.extend(dropped.iter().map(|(key, _)| format!("config.{}", key.split('.').next().unwrap_or(key))));
        let rule = |key: &str| if key == "model" { Rule::Model } else { Rule::Keep };
        kept.into_iter().map(|(key, field)| Ok((key, self.value(rule(key), field)?))).collect()
    }

    fn input(&mut self, entry: &Value) -> Value {
        if let Some(said) = entry["text"].as_str().filter(|_| entry["type"] == "text") {
            return json!({ "type": "text", "text": inert(said) });
        }
        self.dropped.push(format!("input.{}", text(&entry["type"])));
        json!({ "type": "text", "text": "(an attachment)" })
    }
}
