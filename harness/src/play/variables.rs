//! `$name` in a scenario, and partial matching of JSON.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use anyhow::{Context, Result};
use regex::{Captures, Regex};
use serde_json::Value;

use crate::scenario::Saves;

static NAME: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\$([a-z][a-z0-9_]*)").unwrap());

#[derive(Default)]
pub struct Variables(BTreeMap<String, Value>);

impl Variables {
    pub fn set(&mut self, name: &str, value: impl Into<Value>) {
        self.0.insert(name.into(), value.into());
    }

    pub fn save(&mut self, saves: &Saves, source: &Value) -> Result<()> {
        for (name, pointer) in saves {
            self.set(
                name,
                source
                    .pointer(pointer)
                    .with_context(|| format!("there is no {pointer} to save as ${name} in {source}"))?
                    .clone(),
            );
        }
        Ok(())
    }

    /// A string that is only a variable becomes its value, whatever its type.
    pub fn fill(&self, value: &Value) -> Result<Value> {
        Ok(match value {
            Value::String(text) => match NAME.captures(text).filter(|found| found[0] == *text) {
                Some(found) => self.0.get(&found[1]).with_context(|| format!("{text} has no value yet"))?.clone(),
                None => self.fill_text(text).into(),
            },
            Value::Array(entries) => entries.iter().map(|entry| self.fill(entry)).collect::<Result<_>>()?,
            Value::Object(fields) => {
                fields.iter().map(|(name, field)| Ok((name, self.fill(field)?))).collect::<Result<_>>()?
            }
            other => other.clone(),
        })
    }

    /// Within text, an unknown name stays as it is: it may be the shell's.
    pub fn fill_text(&self, text: &str) -> String {
        let value_of = |found: &Captures| match self.0.get(&found[1]) {
            Some(Value::String(value)) => value.clone(),
            Some(value) => value.to_string(),
            None => found[0].into(),
        };
        NAME.replace_all(text, value_of).into_owned()
    }
}

/// A map matches if the fields that it names do, and a list if all of its entries do.
pub fn matches(pattern: &Value, value: &Value) -> bool {
    match (pattern, value) {
        (Value::Object(fields), Value::Object(_)) => fields.iter().all(|(name, field)| matches(field, &value[name])),
        (Value::Array(wanted), Value::Array(found)) => {
            wanted.len() == found.len() && wanted.iter().zip(found).all(|(a, b)| matches(a, b))
        }
        _ => pattern == value,
    }
}
