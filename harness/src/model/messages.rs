//! The script as Anthropic's Messages API, with Claude Code's tools.

use hyper::Response;
use serde_json::{Value, json};

use super::*;

pub(super) fn read(body: &Value) -> Received {
    let (text, images) = gather(&[&body["system"], &body["messages"]], "image");
    Received {
        model: body["model"].as_str().unwrap_or_default().into(),
        effort: body["output_config"]["effort"].as_str().map(Into::into),
        text,
        images,
        wants_json: body["tools"]
            .as_array()
            .is_some_and(|tools| tools.iter().any(|tool| tool["name"] == "StructuredOutput")),
    }
}

/// Claude Code tries a model that it does not know with one unstreamed call.
pub(super) fn model_check(body: &Value) -> Response<Body> {
    match body["model"].as_str().filter(|model| model.starts_with("claude-")) {
        Some(model) => json_response(200, &message(0, model, json!([{ "type": "text", "text": "." }]))),
        None => failure(404, "no such model"),
    }
}

pub(super) fn render(reply: &Reply, call: &Call) -> Vec<Beat> {
    let mut beats =
        vec![Beat::Event(json!({ "type": "message_start", "message": message(call.number, &call.model, json!([])) }))];
    let (mut index, mut stop_reason) = (0, "end_turn");
    for part in &reply.0 {
        let delta = |delta: Value| json!({ "type": "content_block_delta", "index": index, "delta": delta });
        let (block, content) = match part {
            Part::Say { say, hold, cut } => {
                let text = |text: &str| delta(json!({ "type": "text_delta", "text": text }));
                (json!({ "type": "text", "text": "" }), deltas(say, stop_of(*hold, *cut), text))
            }
            Part::Think { think } => {
                let mut content =
                    deltas(think, None, |text| delta(json!({ "type": "thinking_delta", "thinking": text })));
                content.push(Beat::Event(delta(json!({ "type": "signature_delta", "signature": "c2lnbmVk" }))));
                (json!({ "type": "thinking", "thinking": "", "signature": "" }), content)
            }
            _ => {
                let Some((name, input)) = tool_call(part, call.workspace) else {
                    beats.push(Beat::Hold);
                    continue;
                };
                stop_reason = "tool_use";
                let input =
                    Beat::Event(delta(json!({ "type": "input_json_delta", "partial_json": input.to_string() })));
                (
                    json!({ "type": "tool_use", "id": format!("toolu_{}_{index}", call.number), "name": name, "input": {} }),
                    vec![input],
                )
            }
        };
        beats.push(Beat::Event(json!({ "type": "content_block_start", "index": index, "content_block": block })));
        beats.extend(content);
        beats.push(Beat::Event(json!({ "type": "content_block_stop", "index": index })));
        index += 1;
    }
    let ending = json!({ "type": "message_delta", "delta": { "stop_reason": stop_reason }, "usage": { "output_tokens": OUTPUT_TOKENS } });
    beats.extend([ending, json!({ "type": "message_stop" })].map(Beat::Event));
    beats
}

fn tool_call<'a>(part: &'a Part, workspace: &Path) -> Option<(&'a str, Value)> {
    Some(match part {
        Part::Run { run, escalate: None } => ("Bash", json!({ "command": run })),
        Part::Run { run, escalate: Some(reason) } => {
            ("Bash", json!({ "command": run, "description": reason, "dangerouslyDisableSandbox": true }))
        }
        Part::Write { write, content } => {
            ("Write", json!({ "file_path": path_in(workspace, write), "content": content }))
        }
        Part::Edit { edit, old, new } => {
            ("Edit", json!({ "file_path": path_in(workspace, edit), "old_string": old, "new_string": new }))
        }
        Part::Ask { ask, options } => {
            let options: Vec<_> = options.iter().map(|label| json!({ "label": label, "description": label })).collect();
            (
                "AskUserQuestion",
                json!({ "questions": [{ "question": ask, "header": "Question", "options": options, "multiSelect": false }] }),
            )
        }
        Part::Json { json } => ("StructuredOutput", json.clone()),
        Part::Tool { tool, input } => (tool, input.clone()),
        Part::Say { .. } | Part::Think { .. } | Part::Fail { .. } | Part::Pause {} => return None,
    })
}

/// Without the `..` that a model would leave out.
fn path_in(workspace: &Path, name: &str) -> PathBuf {
    match (name.strip_prefix("../"), workspace.parent()) {
        (Some(rest), Some(parent)) => path_in(parent, rest),
        _ => workspace.join(name),
    }
}

fn message(number: usize, model: &str, content: Value) -> Value {
    json!({
        "id": format!("msg_{number}"), "type": "message", "role": "assistant", "model": model, "content": content,
        "stop_reason": null, "stop_sequence": null,
        "usage": {
            "input_tokens": INPUT_TOKENS - CACHED_TOKENS, "cache_read_input_tokens": CACHED_TOKENS,
            "cache_creation_input_tokens": 0, "output_tokens": 1,
        },
    })
}
