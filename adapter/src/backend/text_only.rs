//! What the backends share whose agent runs outside the adapter, takes text and answers in text.
//!
//! Each turn is a task of its own, so that it can clean up after a thread that no longer waits.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use async_trait::async_trait;
use tokio::sync::{mpsc, watch};
use tokio::task::JoinHandle;

use super::{Backend, Event, Outcome, Part, Prompt, TurnOptions, Verdict};
use crate::protocol::{Item, Phase, TurnError, new_id};
use crate::settings::Settings;

const MAX_WAITING_EVENTS: usize = 64;
/// How long a turn may clean up before its thread closes without it.
const CLEAN_UP: Duration = Duration::from_secs(3);

#[async_trait]
pub trait TextAgent: Send + Sync {
    async fn run(&self, turn: &Turn) -> Result<Outcome>;
}

pub struct Turn {
    pub settings: Arc<Settings>,
    pub options: TurnOptions,
    /// Without control characters, which a terminal would take for keys.
    pub text: String,
    /// Names the conversation. The thread keeps it once it gets an [`Event::Session`].
    pub session: String,
    pub is_first: bool,
    events: mpsc::Sender<Event>,
    stop: watch::Receiver<()>,
}

impl Turn {
    pub async fn emit(&self, event: Event) {
        // It fails only if the thread has gone.
        let _ = self.events.send(event).await;
    }

    /// Opens a message, and returns its id.
    pub async fn open_message(&self) -> String {
        let id = new_id();
        self.emit(Event::ItemStarted(Item::agent_message(id.clone(), String::new(), None))).await;
        id
    }

    pub async fn close_message(&self, id: String, text: String, phase: Phase) {
        self.emit(Event::ItemCompleted(Item::agent_message(id, text, Some(phase)))).await;
    }

    pub async fn stopped(&self) {
        let _ = self.stop.clone().changed().await;
    }

    /// The text behind the chat's instructions and this context. It never starts with the user's
    /// own words, which Claude Code could take for a flag or a command.
    pub fn framed(&self, context: Option<String>) -> String {
        let setup = &self.options.setup;
        let instructions = [&setup.base_instructions, &setup.instructions].into_iter().flatten();
        let instructions = instructions.map(|text| format!("Instructions for this chat:\n{}", printable(text)));
        let message = format!("The user says:\n{}", self.text);
        instructions.chain(context.as_deref().map(printable)).chain([message]).collect::<Vec<_>>().join("\n\n")
    }
}

fn printable(text: &str) -> String {
    text.replace("\r\n", "\n").replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "").trim().into()
}

pub struct TextOnly {
    agent: Arc<dyn TextAgent>,
    settings: Arc<Settings>,
    session: Option<String>,
    running: Option<Running>,
    next: Option<Event>,
}

struct Running {
    events: mpsc::Receiver<Event>,
    /// Dropping it stops the turn.
    alive: Option<watch::Sender<()>>,
    task: JoinHandle<()>,
}

impl TextOnly {
    pub fn open(agent: impl TextAgent + 'static, settings: Arc<Settings>, session: Option<String>) -> Box<Self> {
        Box::new(Self { agent: Arc::new(agent), settings, session, running: None, next: None })
    }
}

#[async_trait]
impl Backend for TextOnly {
    fn start(&mut self, prompt: Prompt, options: &TurnOptions) {
        let texts = prompt.parts.iter().filter_map(|part| if let Part::Text(text) = part { Some(text) } else { None });
        let ((sender, events), (alive, stop)) = (mpsc::channel(MAX_WAITING_EVENTS), watch::channel(()));
        let turn = Turn {
            settings: self.settings.clone(),
            options: options.clone(),
            text: texts.map(|text| printable(text)).collect::<Vec<_>>().join("\n\n"),
            session: self.session.clone().unwrap_or_else(new_id),
            is_first: self.session.is_none(),
            events: sender,
            stop,
        };
        let agent = self.agent.clone();
        let task = tokio::spawn(async move {
            let failed =
                |fault| Outcome::Failed(TurnError::other(turn.settings.environment.redact(&format!("{fault:#}"))));
            let outcome = agent.run(&turn).await.unwrap_or_else(failed);
            turn.emit(Event::Finished(outcome)).await;
        });
        self.running = Some(Running { events, alive: Some(alive), task });
    }

    fn interrupt(&mut self) {
        self.running.iter_mut().for_each(|running| running.alive = None);
    }

    fn stop_task(&mut self, _: &str) {}

    fn decide(&mut self, _: &str, _: Verdict) {}

    async fn wait(&mut self) {
        match &mut self.running {
            _ if self.next.is_some() => {}
            Some(running) => {
                let lost = || Event::Finished(Outcome::Failed(TurnError::other("The backend ended unexpectedly.")));
                self.next = Some(running.events.recv().await.unwrap_or_else(lost));
            }
            None => std::future::pending().await,
        }
    }

    fn next_event(&mut self) -> Option<Event> {
        let event = self.next.take().or_else(|| self.running.as_mut()?.events.try_recv().ok())?;
        match &event {
            Event::Session(session) => self.session = Some(session.clone()),
            Event::Finished(_) => self.running = None,
            _ => {}
        }
        Some(event)
    }

    async fn stop(&mut self) {
        self.next = None;
        if let Some(task) = self.running.take().map(|running| running.task) {
            let _ = tokio::time::timeout(CLEAN_UP, task).await;
        }
    }
}
