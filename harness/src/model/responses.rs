//! The script as OpenAI's Responses API, with Codex's tools.

use serde_json::{Value, json};

use super::*;

const AGENTS: Option<&str> = Some("multi_agent_v1");

pub(super) fn read(body: &Value) -> Received {
    let (text, images) = gather(&[&body["instructions"], &body["input"]], "input_image");
    let prompts = body["input"].as_array().into_iter().flatten().filter(|item| item["role"] == "user");
    Received {
        model: body["model"].as_str().unwrap_or_default().into(),
        effort: body["reasoning"]["effort"].as_str().map(Into::into),
        text,
        images,
        wants_json: body["text"]["format"]["schema"].is_object(),
        tools: tool_names(body),
        opening: gather(&prompts.collect::<Vec<_>>(), "input_image").0,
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
        let within = |namespace: Option<&str>, name: &str, arguments| {
            let mut item = function(name, arguments);
            item["namespace"] = namespace.into();
            item
        };
        let mut say_whole = |text| say_text(&mut beats, &id, phase, &Chunks::Whole(text), None);
        let item = match part {
            Part::Say { say, hold, cut } => say_text(&mut beats, &id, phase, say, stop_of(*hold, *cut)),
            Part::Json { json } | Part::Review { review: json } => say_whole(json.to_string()),
            Part::Plan { plan } => say_whole(format!("<proposed_plan>\n{plan}</proposed_plan>")),
            Part::Summary { summary } => say_whole(summary.clone()),
            Part::Checklist { checklist } => {
                let plan = checklist.iter().map(|chore| json!({ "step": chore.step, "status": chore.status }));
                function("update_plan", json!({ "plan": plan.collect::<Value>() }))
            }
            Part::View { view } => function("view_image", json!({ "path": call.workspace.join(view) })),
            Part::Think { think } => {
                let item = |summary| json!({ "type": "reasoning", "id": format!("rs_{id}"), "summary": summary });
                beats.push(event("output_item.added", json!({ "item": item(json!([])) })));
                beats.push(event("reasoning_summary_part.added", json!({ "summary_index": 0 })));
                let delta = |text: &str| json!({ "type": "response.reasoning_summary_text.delta", "summary_index": 0, "delta": text });
                beats.extend(deltas(think, None, delta));
                item(json!([{ "type": "summary_text", "text": think.pieces().concat() }]))
            }
            Part::Run { run, escalate, background } => {
                let mut input = json!({ "cmd": run, "login": false });
                if let Some(reason) = escalate {
                    (input["sandbox_permissions"], input["justification"]) =
                        ("require_escalated".into(), reason.as_str().into());
                }
                if *background {
                    input["yield_time_ms"] = 250.into();
                }
                function("exec_command", input)
            }
            Part::Write { write, content, .. } => patch(format!("*** Add File: {write}\n{}", marked('+', content))),
            Part::Edit { edit, old, new } => {
                patch(format!("*** Update File: {edit}\n@@\n{}{}", marked('-', old), marked('+', new)))
            }
            Part::Ask { ask, options } => {
                let options: Vec<_> =
                    options.iter().map(|label| json!({ "label": label, "description": label })).collect();
                let question = json!({ "id": "question", "header": "Question", "question": ask, "options": options });
                within(Some("message_user"), "request_user_input", json!({ "questions": [question] }))
            }
            Part::Agent { agent, .. } => within(AGENTS, "spawn_agent", json!({ "message": agent })),
            Part::WaitForAgent {} => within(AGENTS, "wait_agent", json!({ "targets": [call.subagent] })),
            Part::TellAgent { tell_agent } => {
                within(AGENTS, "send_input", json!({ "target": call.subagent, "message": tell_agent }))
            }
            Part::StopAgent {} => within(AGENTS, "close_agent", json!({ "target": call.subagent })),
            Part::Tool { tool, namespace, input, .. } => within(namespace.as_deref(), tool, input.clone()),
            Part::Fail { .. }
            | Part::Verdict { .. }
            | Part::Limit { .. }
            | Part::Tokens { .. }
            | Part::To { .. }
            | Part::Only { .. } => {
                continue;
            }
            Part::Pause {} => {
                beats.push(Beat::Hold);
                continue;
            }
        };
        beats.push(event("output_item.done", json!({ "item": item })));
    }
    let usage = json!({
        "input_tokens": call.input_tokens, "input_tokens_details": { "cached_tokens": CACHED_TOKENS },
        "output_tokens": OUTPUT_TOKENS, "total_tokens": call.input_tokens + OUTPUT_TOKENS,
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
