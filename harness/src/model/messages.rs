//! The script as Anthropic's Messages API, with Claude Code's tools.

use std::time::{Duration, UNIX_EPOCH};

use hyper::Response;
use serde_json::{Value, json};

use super::*;

const LIMIT_RESETS_IN: Duration = Duration::from_mins(125);
/// A forked subagent has its parent's first message, and its own prompt after these words.
const DIRECTIVE: &str = "Your directive: ";

pub(super) fn read(body: &Value) -> Received {
    let (text, images) = gather(&[&body["system"], &body["messages"]], "image");
    let tools = tool_names(body);
    let opening = match text.split_once(DIRECTIVE) {
        Some((_, rest)) => rest.into(),
        None => gather(&[&body["messages"][0]], "image").0,
    };
    Received {
        model: body["model"].as_str().unwrap_or_default().into(),
        effort: body["output_config"]["effort"].as_str().map(Into::into),
        text,
        images,
        wants_json: tools.iter().any(|tool| tool == "StructuredOutput"),
        tools,
        opening,
    }
}

/// Claude Code tries a model that it does not know with a call for one token.
pub(super) fn unstreamed(body: &Value) -> Response<Body> {
    let Some(model) = body["model"].as_str().filter(|model| model.starts_with("claude-")) else {
        return failure(404, "no such model");
    };
    let mut whole = message(0, model, INPUT_TOKENS);
    (whole["content"], whole["stop_reason"]) = (json!([{ "type": "text", "text": "." }]), "end_turn".into());
    json_response(200, &whole)
}

/// What a reply says in its headers: about a usage limit, and when to try again.
pub(super) fn headers(part: &Part) -> Vec<(String, String)> {
    match part {
        Part::Fail { retry_after: Some(seconds), .. } => vec![("retry-after".into(), seconds.to_string())],
        Part::Limit { limit } => {
            let reset = (UNIX_EPOCH.elapsed().unwrap_or_default() + LIMIT_RESETS_IN).as_secs().to_string();
            let fields = [
                ("status", limit.as_str()),
                ("representative-claim", "five_hour"),
                ("reset", &reset),
                ("5h-reset", &reset),
                ("5h-utilization", "0.95"),
                ("5h-surpassed-threshold", "0.9"),
            ];
            fields.map(|(name, value)| (format!("anthropic-ratelimit-unified-{name}"), value.into())).into()
        }
        _ => vec![],
    }
}

pub(super) fn render(reply: &Reply, call: &Call) -> Vec<Beat> {
    let mut beats = vec![Beat::Event(
        json!({ "type": "message_start", "message": message(call.number, &call.model, call.input_tokens) }),
    )];
    let (mut index, mut stop_reason) = (0, "end_turn");
    // Claude Code shows the plan that is in its file.
    let plan_written = |part: &Part| match (part, &call.plan_file) {
        (Part::Plan { plan }, Some(file)) => {
            Some(Part::Write { write: file.clone(), content: plan.clone(), hold: false })
        }
        _ => None,
    };
    let parts: Vec<_> = reply.0.iter().flat_map(|part| plan_written(part).into_iter().chain([part.clone()])).collect();
    for part in &parts {
        let delta = |delta: Value| json!({ "type": "content_block_delta", "index": index, "delta": delta });
        let text = |chunks: &Chunks, stop| {
            let text = |text: &str| delta(json!({ "type": "text_delta", "text": text }));
            (json!({ "type": "text", "text": "" }), deltas(chunks, stop, text))
        };
        let (block, content) = match part {
            Part::Say { say, hold, cut } => text(say, stop_of(*hold, *cut)),
            Part::Summary { summary } => text(&Chunks::Whole(format!("<summary>{summary}</summary>")), None),
            Part::Think { think } => {
                let mut content =
                    deltas(think, None, |text| delta(json!({ "type": "thinking_delta", "thinking": text })));
                content.push(Beat::Event(delta(json!({ "type": "signature_delta", "signature": "c2lnbmVk" }))));
                (json!({ "type": "thinking", "thinking": "", "signature": "" }), content)
            }
            _ => {
                let Some((name, input)) = tool_call(part, call) else {
                    beats.extend(matches!(part, Part::Pause {}).then_some(Beat::Hold));
                    continue;
                };
                stop_reason = "tool_use";
                let input = input.to_string().replace("$led", call.led_chat.as_deref().unwrap_or("$led"));
                let holds = matches!(part, Part::Write { hold: true, .. });
                let pieces = if holds { input.split_inclusive("\\n").map(Into::into).collect() } else { vec![input] };
                let piece = |text: &str| delta(json!({ "type": "input_json_delta", "partial_json": text }));
                (
                    json!({ "type": "tool_use", "id": call_id(call, index), "name": name, "input": {} }),
                    deltas(&Chunks::Pieces(pieces), stop_of(holds, false), piece),
                )
            }
        };
        beats.push(Beat::Event(json!({ "type": "content_block_start", "index": index, "content_block": block })));
        beats.extend(content);
        beats.push(Beat::Event(json!({ "type": "content_block_stop", "index": index })));
        index += 1;
    }
    let mut ending = json!({ "type": "message_delta", "delta": { "stop_reason": stop_reason }, "usage": { "output_tokens": OUTPUT_TOKENS } });
    if let Some(verdict) = reply.verdict() {
        ending["delta"]["safeguard_results"] = safety_check(verdict, (0..index).map(|index| call_id(call, index)));
    }
    beats.extend([ending, json!({ "type": "message_stop" })].map(Beat::Event));
    beats
}

fn call_id(call: &Call, block: usize) -> String {
    format!("toolu_{}_{block}", call.number)
}

fn safety_check(verdict: &str, calls: impl Iterator<Item = String>) -> Value {
    let finding = match verdict {
        "allow" => json!({ "type": "evaluated", "outcome": "not_flagged" }),
        reason => json!({ "type": "evaluated", "outcome": "flagged", "explanation": reason }),
    };
    let findings: Value = calls.map(|call| (call, finding.clone())).collect();
    json!([{ "type": "dangerous_tool_use", "status": { "type": "available", "tool_uses": findings } }])
}

fn tool_call(part: &Part, Call { workspace, subagent, .. }: &Call) -> Option<(String, Value)> {
    let (name, input) = match part {
        Part::Run { run, escalate, background } => {
            let mut input = json!({ "command": run });
            if let Some(reason) = escalate {
                (input["description"], input["dangerouslyDisableSandbox"]) = (reason.as_str().into(), true.into());
            }
            if *background {
                input["run_in_background"] = true.into();
            }
            ("Bash", input)
        }
        Part::Write { write, content, .. } => {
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
        Part::Json { json } | Part::Review { review: json } => ("StructuredOutput", json.clone()),
        Part::Plan { plan } => ("ExitPlanMode", json!({ "plan": plan })),
        Part::Checklist { checklist } => {
            let todos = checklist
                .iter()
                .map(|chore| json!({ "content": chore.step, "activeForm": chore.step, "status": chore.status }));
            ("TodoWrite", json!({ "todos": todos.collect::<Value>() }))
        }
        Part::Agent { agent, fork, background } => {
            let kind = if *fork { "fork" } else { "general-purpose" };
            (
                "Agent",
                json!({ "description": "A side job", "prompt": agent, "subagent_type": kind, "run_in_background": background }),
            )
        }
        Part::TellAgent { tell_agent } => {
            ("SendMessage", json!({ "to": subagent, "message": tell_agent, "summary": "More work" }))
        }
        Part::StopAgent {} => ("TaskStop", json!({ "task_id": subagent })),
        Part::View { view } => ("Read", json!({ "file_path": path_in(workspace, view) })),
        Part::Tool { tool, server: Some(server), input, .. } => {
            return Some((format!("mcp__{server}__{tool}"), input.clone()));
        }
        Part::Tool { tool, input, .. } => (tool.as_str(), input.clone()),
        _ => return None,
    };
    Some((name.into(), input))
}

/// Without the `..` that a model would leave out.
fn path_in(workspace: &Path, name: &str) -> PathBuf {
    match (name.strip_prefix("../"), workspace.parent()) {
        (Some(rest), Some(parent)) => path_in(parent, rest),
        _ => workspace.join(name),
    }
}

fn message(number: usize, model: &str, input_tokens: u32) -> Value {
    json!({
        "id": format!("msg_{number}"), "type": "message", "role": "assistant", "model": model, "content": [],
        "stop_reason": null, "stop_sequence": null,
        "usage": {
            "input_tokens": input_tokens.saturating_sub(CACHED_TOKENS), "cache_read_input_tokens": CACHED_TOKENS,
            "cache_creation_input_tokens": 0, "output_tokens": 1,
        },
    })
}
