//! A reviewer's findings, in the layout that Codex's clients know.

use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
struct Report {
    findings: Vec<Finding>,
    overall_explanation: String,
}

#[derive(Deserialize)]
struct Finding {
    title: String,
    body: String,
    code_location: Location,
}

#[derive(Deserialize)]
struct Location {
    absolute_file_path: String,
    line_range: Lines,
}

#[derive(Deserialize)]
struct Lines {
    start: u64,
    end: u64,
}

/// OpenAI's API takes only closed objects. Claude would have to answer again for a field too many.
pub fn schema(is_closed: bool) -> Value {
    let object = |fields: Value| {
        let required: Vec<_> = fields.as_object().into_iter().flat_map(|fields| fields.keys()).collect();
        json!({ "type": "object", "required": required, "properties": fields, "additionalProperties": !is_closed })
    };
    let (text, line) = (json!({ "type": "string" }), json!({ "type": "integer", "minimum": 0 }));
    let location =
        object(json!({ "absolute_file_path": text, "line_range": object(json!({ "start": line, "end": line })) }));
    let finding = object(json!({ "title": text, "body": text, "code_location": location }));
    object(json!({ "findings": { "type": "array", "items": finding }, "overall_explanation": text }))
}

/// An answer in any other form is shown as it is.
pub fn render(answer: &str) -> String {
    let Ok(Report { findings, overall_explanation }) = serde_json::from_str(answer) else { return answer.into() };
    let mut text = overall_explanation.trim().to_owned();
    text += match findings.len() {
        0 => "",
        1 => "\n\nReview comment:",
        _ => "\n\nFull review comments:",
    };
    for Finding {
        title,
        body,
        code_location: Location { absolute_file_path: path, line_range: Lines { start, end } },
    } in findings
    {
        text += &format!("\n\n- {title} — {path}:{start}-{end}");
        text.extend(body.lines().map(|line| format!("\n  {line}")));
    }
    text.trim_start().into()
}
