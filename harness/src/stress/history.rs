//! After a restart, the history must hold all that any client was told.

use std::collections::BTreeMap;

use serde_json::Value;

use super::Problem;
use crate::rig::{list, text};
use crate::traffic::{Kind, Message};

/// The turns of each thread, or why it cannot be read.
pub(super) type Saved = BTreeMap<String, anyhow::Result<Value>>;

/// Each loss once, with the step at which a client was first told of the thing.
pub(super) fn losses(messages: &[Message], saved: &Saved) -> Vec<Problem> {
    let mut losses = BTreeMap::new();
    for message in messages.iter().filter(|message| message.is_from_server()) {
        let thread = text(&message.params["threadId"]);
        let loss = match saved.get(thread) {
            Some(Ok(turns)) => loss(message, list(turns)),
            Some(Err(error)) => loss(message, &[]).map(|_| format!("it cannot be read: {error}")),
            None => None,
        };
        if let Some(loss) = loss {
            losses.entry(format!("after a restart, in thread {thread}: {loss}")).or_insert(message.entry.line);
        }
    }
    let problem = |(message, step)| Problem { check: "history".into(), step: Some(step), message };
    losses.into_iter().map(problem).collect()
}

fn loss(message: &Message, turns: &[Value]) -> Option<String> {
    let (params, mut items) = (message.params, turns.iter().flat_map(|turn| list(&turn["items"])));
    let saved_turn = |told: &Value| turns.iter().find(|turn| turn["id"] == told["id"]);
    let status_of = |told: &Value| saved_turn(told).map(|turn| text(&turn["status"]));
    match (message.kind, message.method) {
        (Kind::Reply, "turn/start" | "turn/steer") if !message.result().is_null() => {
            let said = &params["input"][0]["text"];
            let count = items.filter(|item| list(&item["content"]).iter().any(|part| part["text"] == *said)).count();
            // `turn/start` steers too, if it names a turn that another message began.
            let opening = saved_turn(&message.result()["turn"]).map(|turn| &turn["items"][0]["content"][0]["text"]);
            let is_steer =
                message.method == "turn/steer" || opening.is_some_and(|text| text.is_string() && text != said);
            let kind = if is_steer { "steer" } else { "prompt" };
            match count {
                0 => Some(format!("the acknowledged {kind} {said} is lost")),
                1 => None,
                _ => Some(format!("the {kind} {said} is there {count} times")),
            }
        }
        (Kind::Notification, "item/completed") => match items.find(|item| item["id"] == params["item"]["id"]) {
            Some(item) if *item == params["item"] => None,
            Some(item) => Some(format!("the completed item {} has become {item}", params["item"])),
            None if is_taken_back(&params["item"]) => None,
            None => Some(format!("the completed item {} is lost", params["item"])),
        },
        (Kind::Notification, "turn/started") => match status_of(&params["turn"]) {
            Some("inProgress") => Some(format!("turn {} is still in progress", params["turn"]["id"])),
            Some(_) => None,
            None => Some(format!("turn {} is lost", params["turn"]["id"])),
        },
        (Kind::Notification, "turn/completed") => {
            let (told, now) = (text(&params["turn"]["status"]), status_of(&params["turn"]).unwrap_or("lost"));
            (told != now).then(|| format!("turn {} ended as {told}, but is {now}", params["turn"]["id"]))
        }
        _ => None,
    }
}

/// A message that completes empty takes back its deltas, so there is nothing of it to keep.
fn is_taken_back(item: &Value) -> bool {
    item["text"] == "" || item["summary"].as_array().is_some_and(Vec::is_empty)
}
