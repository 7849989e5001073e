//! The scenario while it is being built, and its YAML.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Result, ensure};
use serde_json::{Map, Value, json};
use serde_saphyr::FlowMap;

use crate::check::Invariant;
use crate::scenario::parse_yaml;

#[derive(Default)]
pub struct Draft<'a> {
    pub steps: Vec<Value>,
    /// Each reply of the model, as its parts.
    pub replies: Vec<Vec<Value>>,
    pub files: BTreeMap<String, String>,
    pub codex_breaks: BTreeMap<Invariant, &'static str>,
    /// What was left out, with the first line of the recording that has it.
    left_out: BTreeMap<String, usize>,
    /// Each recorded id or cursor, with the reply in which the target gives its own.
    handles: HashMap<&'a str, Handle>,
    counts: HashMap<&'static str, usize>,
    first_model: Option<String>,
}

struct Handle {
    step: usize,
    pointer: &'static str,
    name: String,
}

impl<'a> Draft<'a> {
    /// Counts from 1 for each role.
    pub fn next_name(&mut self, role: &'static str) -> String {
        format!("{role}{}", self.counts.entry(role).and_modify(|count| *count += 1).or_insert(1))
    }

    /// Says that the reply of the latest step has the target's own `handle` at `pointer`.
    pub fn bind(&mut self, handle: &'a str, role: &'static str, pointer: &'static str) {
        if !self.knows(handle) {
            let name = self.next_name(role);
            self.handles.insert(handle, Handle { step: self.steps.len() - 1, pointer, name });
        }
    }

    pub fn knows(&self, handle: &str) -> bool {
        self.handles.contains_key(handle)
    }

    /// Only a handle that is used gets saved, so that a target need not give the others.
    pub fn variable(&mut self, handle: &str) -> Option<String> {
        let Handle { step, pointer, name } = self.handles.get(handle)?;
        self.steps[*step]["save"][name] = (*pointer).into();
        Some(format!("${name}"))
    }

    /// A target has two models. The first that the recording names is the usual one.
    pub fn model(&mut self, name: &str) -> &'static str {
        if self.first_model.get_or_insert_with(|| name.into()) == name { "$model" } else { "$other_model" }
    }

    pub fn leave_out(&mut self, line: usize, what: &str) {
        // It may hold the recording's own words, and it ends up on a terminal and in a comment.
        let what = what.chars().take(160).map(|c| if c == ' ' || c.is_ascii_graphic() { c } else { '?' });
        self.left_out.entry(what.collect()).or_insert(line);
    }

    pub fn omissions(&self) -> Vec<(usize, String)> {
        let mut omissions: Vec<_> = self.left_out.iter().map(|(what, line)| (*line, what.clone())).collect();
        omissions.sort();
        omissions
    }

    pub fn to_yaml(&self, name: &str) -> Result<String> {
        let breaks: Map<_, _> = self.codex_breaks.iter().map(|(name, how)| (name.to_string(), (*how).into())).collect();
        let mut document = json!({
            "about": format!("Replays the recording {name}."),
            "codex_breaks": breaks, "files": self.files, "model": self.replies, "steps": self.steps,
        });
        let mut yaml = String::from("# Written by `codex-conform replay`.\n");
        yaml.extend(self.omissions().iter().map(|(_, what)| format!("# Left out: {what}\n")));
        if let Some(sections) = document.as_object_mut() {
            sections.retain(|_, section| *section != json!({}) && *section != json!([]));
            for (key, section) in sections {
                yaml += &match section {
                    Value::Array(entries) => {
                        let lines = entries.iter().map(|entry| Ok(format!("  - {}\n", one_line(entry)?)));
                        format!("{key}:\n{}", lines.collect::<Result<String>>()?)
                    }
                    other => format!("{key}: {}\n", one_line(other)?),
                };
            }
        }
        // The text is what gets played, so no recorded string may be able to change its structure.
        ensure!(parse_yaml::<Value>(&yaml)? == document, "it holds a value that a scenario cannot");
        Ok(yaml)
    }
}

fn one_line(value: &Value) -> Result<String> {
    let text = match value {
        Value::Array(_) => serde_saphyr::to_string(&serde_saphyr::FlowSeq(value))?,
        _ => serde_saphyr::to_string(&FlowMap(value))?,
    };
    Ok(text.trim_end().into())
}
