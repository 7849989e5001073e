//! Harmless stand-ins for what the recorded model did.
//!
//! No recorded command is run, and no recorded path is used. Each stand-in gets a file of its own
//! with a name that we make, so it cannot be one that an agent or git reads settings from.

use serde_json::{Value, json};

use super::draft::Draft;
use super::params::inert;
use super::recording::{entries, plain_name, text};

/// Prints what the command printed, and exits as it did. `escalate` makes a sandboxed server ask.
pub fn command(draft: &mut Draft, item: &Value, escalate: Option<&str>) -> Value {
    let file = format!("{}.txt", draft.next_name("output"));
    let run = match exit_code(item) {
        0 => format!("cat {file}"),
        code => format!("cat {file}; exit {code}"),
    };
    draft.files.insert(file, text(&item["aggregatedOutput"]).into());
    match escalate {
        Some(reason) => json!({ "run": run, "escalate": inert(reason) }),
        None => json!({ "run": run }),
    }
}

pub fn exit_code(item: &Value) -> u8 {
    match item["exitCode"].as_i64() {
        Some(code) => code.try_into().unwrap_or(1),
        None => (item["status"] == "failed").into(),
    }
}

/// With `outside`, the file is in the scratch home, where a server that may write to the workspace asks too.
pub fn change(draft: &mut Draft, change: &Value, outside: bool) -> Value {
    let recorded_name = text(&change["path"]).rsplit('/').next().unwrap_or_default();
    let name = format!("{}-{}", draft.next_name("change"), plain_name(recorded_name));
    let diff = text(&change["diff"]);
    let side =
        |mark| diff.lines().filter_map(|line| line.strip_prefix([mark, ' '])).flat_map(|line| [line, "\n"]).collect();
    let (old, new): (String, String) = match text(&change["kind"]["type"]) {
        "update" => (side('-'), side('+')),
        // A script cannot delete a file, so it empties it.
        "delete" => (diff.lines().flat_map(|line| [line, "\n"]).collect(), String::new()),
        _ => (String::new(), diff.into()),
    };
    // Claude Code edits no file outside the workspace that it has not read.
    if outside || old.trim().is_empty() || old == new {
        let path = if outside { format!("../home/{name}") } else { name };
        return json!({ "write": path, "content": if new.is_empty() { "\n" } else { &new } });
    }
    draft.files.insert(name.clone(), old.clone());
    json!({ "edit": name, "old": old, "new": new })
}

pub fn question(params: &Value) -> Value {
    let question = &params["questions"][0];
    let mut options: Vec<_> =
        entries(&question["options"]).iter().map(|option| inert(text(&option["label"]))).collect();
    // Neither agent's tool asks without a choice.
    if options.len() < 2 {
        options = vec!["Yes".into(), "No".into()];
    }
    json!({ "ask": inert(text(&question["question"])), "options": options })
}

pub fn checklist(params: &Value) -> Value {
    let step = |step: &Value| {
        let status = text(&step["status"]).replace("inProgress", "in_progress");
        json!({ "step": text(&step["step"]), "status": status })
    };
    json!({ "tool": "update_plan", "input": { "plan": entries(&params["plan"]).iter().map(step).collect::<Value>() } })
}

pub fn plan(item: &Value) -> Value {
    json!({ "say": format!("<proposed_plan>\n{}\n</proposed_plan>", inert(text(&item["text"])).trim_end()) })
}

/// The answer that ends a review.
pub fn verdict(explanation: &str) -> Value {
    let verdict = json!({
        "findings": [], "overall_correctness": "patch is correct", "overall_explanation": inert(explanation),
        "overall_confidence_score": 1,
    });
    json!({ "say": verdict.to_string() })
}

/// The answer of the model's API that leads to a turn's error.
pub fn failure(error: &Value) -> Value {
    let info = &error["codexErrorInfo"];
    let reported = info.as_object().and_then(|kinds| kinds.values().next()?["httpStatusCode"].as_u64());
    let status = reported.filter(|status| matches!(status, 401 | 404 | 429 | 500..600)).unwrap_or(match text(info) {
        "unauthorized" => 401,
        "usageLimitExceeded" => 429,
        "internalServerError" => 500,
        "serverOverloaded" => 529,
        // Claude Code tries again after a 400, a 402, a 403 or a 422, however few retries it is allowed.
        _ => 409,
    });
    json!({ "fail": status })
}
