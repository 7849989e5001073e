//! The models that the real CLI offers.

use serde_json::{Value, json};

use crate::args::EFFORTS;

/// Each alias, with its name, its model and its description, as the real CLI reports them.
const MODELS: [[&str; 4]; 5] = [
    ["default", "Default (recommended)", "claude-opus-5-6", "Use the default model (currently Opus 5.6)"],
    ["opus", "Opus", "claude-opus-5-6", "Opus 5.6 · For complex work and everyday tasks · $4/$20 per Mtok"],
    ["fable", "Fable", "claude-fable-5-2", "Fable 5.2 · For your toughest challenges · $8/$40 per Mtok"],
    ["sonnet", "Sonnet", "claude-sonnet-5-6", "Sonnet 5.6 · Most efficient for simpler tasks · $2/$10 per Mtok"],
    [
        "haiku",
        "Haiku",
        "claude-haiku-5-5",
        "Haiku 5.5 · Fastest for quick answers · $0.10/$0.50 per Mtok ($0.50/$2.50 for prompts over 100k)",
    ],
];

pub fn context_window(model: &str) -> u64 {
    if model.starts_with("claude-haiku-4") { 200_000 } else { 1_000_000 }
}

pub fn resolve(model: &str) -> String {
    let model = model.trim_end_matches("[1m]");
    MODELS.iter().find(|[alias, ..]| *alias == model).map_or(model, |[_, _, resolved, _]| resolved).into()
}

pub fn list() -> Value {
    MODELS.map(describe).into_iter().collect()
}

fn describe([value, name, model, description]: [&str; 4]) -> Value {
    json!({ "value": value, "resolvedModel": model, "displayName": name, "description": description, "supportsEffort": true, "supportedEffortLevels": EFFORTS })
}
