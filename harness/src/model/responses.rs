//! The script as OpenAI's Responses API, with Codex's tools.

use serde_json::{Value, json};

use super::*;

pub(super) fn read(body: &Value) -> Received {
    let (text, images) = gather(&[&body["instructions"], &body["input"]], "input_image");
    Received {
        model: body["model"].as_str().unwrap_or_default().into(),
        effort: body["reasoning"]["effort"].as_str().map(Into::into),
        text,
        images,
        wants_json: body["text"]["format"]["schema"].is_object(),
    }
}

pub(super) fn render(reply: &Reply, call: &Call) -> Vec<Beat> {
    let response = format!("resp_{}", call.number);
    let mut beats = vec![event("created", json!({ "response": { "id": response } }))];
    for (index, part) in reply.0.iter().enumerate() {
        let id = format!("{}_{index}", call.number);
        let phase = if index + 1 == reply.0.len() { "final_answer" } else { "commentary" };
        let function = |name: &str, arguments: Value| json!({ "type": "function_call", "call_id": format!("call_{id}"), "name": name, "arguments": arguments.to_string() });
        let patch = |body: String| {
            let input = format!("*** Begin Patch\n{body}*** End Patch\n");
            json!({ "type": "custom_tool_call", "call_id": format!("call_{id}"), "name": "apply_patch", "input": input })
        };
        let item = match part {
            Part::Say { say, hold, cut } => say_text(&mut beats, &id, phase, say, stop_of(*hold, *cut)),
            Part::Json { json } => say_text(&mut beats, &id, phase, &Chunks::Whole(json.to_string()), None),
            Part::Think { think } => {
                let item = |summary| json!({ "type": "reasoning", "id": format!("rs_{id}"), "summary": summary });
                beats.push(event("output_item.added", json!({ "item": item(json!([])) })));
                beats.push(event("reasoning_summary_part.added", json!({ "summary_index": 0 })));
                let delta = |text: &str| json!({ "type": "response.reasoning_summary_text.delta", "summary_index": 0, "delta": text });
                beats.extend(deltas(think, None, delta));
                item(json!([{ "type": "summary_text", "text": think.pieces().concat() }]))
            }
            Part::Run { run, escalate: None } => function("exec_command", json!({ "cmd": run, "login": false })),
            Part::Run { run, escalate: Some(reason) } => function(
                "exec_command",
                json!({ "cmd": run, "login": false, "sandbox_permissions": "require_escalated", "justification": reason }),
            ),
            Part::Write { write, content } => patch(format!("*** Add File: {write}\n{}", marked('+', content))),
            Part::Edit { edit, old, new } => {
                patch(format!("*** Update File: {edit}\n@@\n{}{}", marked('-', old), marked('+', new)))
            }
            Part::Ask { ask, options } => {
                let options: Vec<_> =
                    options.iter().map(|label| json!({ "label": label, "description": label })).collect();
                let question = json!({ "id": "question", "header": "Question", "question": ask, "options": options });
                let mut item = function("request_user_input", json!({ "questions": [question] }));
                item["namespace"] = "message_user".into();
                item
            }
            Part::Tool { tool, input } => function(tool, input.clone()),
            Part::Fail { .. } | Part::Pause {} => {
                beats.push(Beat::Hold);
                continue;
            }
        };
        beats.push(event("output_item.done", json!({ "item": item })));
    }
    let usage = json!({
        "input_tokens": INPUT_TOKENS, "input_tokens_details": { "cached_tokens": CACHED_TOKENS },
        "output_tokens": OUTPUT_TOKENS, "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
    });
    beats.push(event("completed", json!({ "response": { "id": response, "usage": usage } })));
    beats
}

/// Streams a message, and returns it whole.
fn say_text(beats: &mut Vec<Beat>, id: &str, phase: &str, chunks: &Chunks, stop: Option<Beat>) -> Value {
    let mut item = json!({ "type": "message", "role": "assistant", "id": format!("msg_{id}"), "content": [] });
    beats.push(event("output_item.added", json!({ "item": item })));
    beats.extend(deltas(chunks, stop, |text| json!({ "type": "response.output_text.delta", "delta": text })));
    item["content"] = json!([{ "type": "output_text", "text": chunks.pieces().concat() }]);
    item["phase"] = phase.into();
    item
}

fn event(kind: &str, mut fields: Value) -> Beat {
    fields["type"] = format!("response.{kind}").into();
    Beat::Event(fields)
}

fn marked(mark: char, text: &str) -> String {
    text.lines().map(|line| format!("{mark}{line}\n")).collect()
}
