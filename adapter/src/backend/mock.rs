//! Answers without a model, for trying a client. It runs nothing and reads no file.

use std::collections::VecDeque;

use async_trait::async_trait;
use serde_json::{Value, json};

use super::{Ability, Backend, Event, Outcome, Part, Prompt, TurnOptions, Verdict};
use crate::protocol::*;

pub const ABILITIES: &[Ability] =
    &[Ability::Steering, Ability::Images, Ability::Branching, Ability::OutputSchema, Ability::Sandbox];

/// It remembers nothing, so one name does for every conversation.
const SESSION: &str = "mock";
/// Bounds the events of one answer.
const MAX_DELTAS: usize = 64;

#[derive(Default)]
pub struct Mock {
    events: VecDeque<Event>,
    schema: Option<Value>,
}

impl Mock {
    fn answer(&mut self, prompt: Prompt) {
        let show = |part: &Part| match part {
            Part::Text(text) => text.clone(),
            Part::Image { media_type, .. } => format!("[{media_type}]"),
        };
        self.events.push_back(Event::PromptTaken(prompt.id));
        let outcome = match prompt.parts.last().map_or_default(show).trim() {
            "mock wait" => return self.say("Waiting for another message, or for Stop.".into(), Phase::Commentary),
            "mock fail" => Outcome::Failed(TurnError::other("The mock backend failed, as asked.")),
            _ => {
                let echo =
                    || format!("Mock answer to: {}", prompt.parts.iter().map(show).collect::<Vec<_>>().join("\n"));
                self.say(
                    self.schema.as_ref().map_or_else(echo, |schema| example(schema).to_string()),
                    Phase::FinalAnswer,
                );
                Outcome::Completed
            }
        };
        self.events.push_back(Event::Finished(outcome));
    }

    fn say(&mut self, text: String, phase: Phase) {
        let (id, words) = (new_id(), text.split_inclusive(' ').collect::<Vec<_>>());
        let deltas = words
            .chunks(words.len() / MAX_DELTAS + 1)
            .map(|words| Event::Delta { item: id.clone(), text: words.concat() });
        self.events.push_back(Event::ItemStarted(Item::agent_message(id.clone(), String::new(), Some(phase))));
        self.events.extend(deltas);
        self.events.push_back(Event::ItemCompleted(Item::agent_message(id, text, Some(phase))));
    }
}

/// A value of the schema's type. It does not follow references or meet bounds.
fn example(schema: &Value) -> Value {
    if let Some(fixed) = schema.get("const").or(schema["enum"].get(0)) {
        return fixed.clone();
    }
    match schema["type"].get(0).unwrap_or(&schema["type"]).as_str() {
        Some("object") => {
            let properties = schema["properties"].as_object().into_iter().flatten();
            Value::Object(properties.map(|(name, schema)| (name.clone(), example(schema))).collect())
        }
        Some("array") => json!([]),
        Some("string") => json!("Mock"),
        Some("number" | "integer") => json!(0),
        Some("boolean") => json!(false),
        _ => schema["anyOf"].get(0).map_or(Value::Null, example),
    }
}

#[async_trait]
impl Backend for Mock {
    fn start(&mut self, prompt: Prompt, options: &TurnOptions) {
        self.schema = options.output_schema.clone();
        self.events.push_back(Event::Session(SESSION.into()));
        self.answer(prompt);
    }

    fn steer(&mut self, prompt: Prompt) {
        self.answer(prompt);
    }

    fn interrupt(&mut self) {
        self.events.push_back(Event::Finished(Outcome::Interrupted));
    }

    fn stop_task(&mut self, _: &str) {}

    fn decide(&mut self, _: &str, _: Verdict) {}

    async fn wait(&mut self) {
        if self.events.is_empty() {
            std::future::pending().await
        }
    }

    fn next_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }
}
