//! One thread's conversation with Claude Code, across as many processes as it takes.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use async_trait::async_trait;
use serde::Deserialize;
use tokio::task::{JoinHandle, spawn_blocking};
use tokio::time::{Instant, timeout_at};

use super::callbacks::Context;
use super::conversation::Conversation;
use super::live::{Alarm, Background, Live};
use super::translate::{Style, Translator};
use super::wire::*;
use super::{ClaudeCode, failure, features, launch, message, transcript};
use crate::backend::{Backend, Event, Outcome, Prompt, TurnOptions, Verdict};
use crate::protocol::TurnError;

/// How long a running Claude Code may take to write down what it has said.
const FLUSH_TIMEOUT: Duration = Duration::from_secs(1);
const RESTARTED: &str = "Claude Code started again to take this chat's new settings, which ended its background work.";
const TIME_TO_STOP: Duration = Duration::from_mins(1);

pub struct Session {
    claude: Arc<ClaudeCode>,
    id: Option<String>,
    live: Option<Live>,
    /// The last process, which must have written its transcript before the next one reads it.
    ending: Option<JoinHandle<()>>,
    /// Set while a process is still to be started. That happens in `wait`, so it holds up no request.
    to_launch: Option<TurnOptions>,
    conversation: Conversation,
    /// Prompts that wait for the process to confirm its set-up, without which nothing may run.
    held: Vec<Prompt>,
    /// What a process from before this turn has been sent, until it shows that it is still alive.
    unheard: Option<Vec<Prompt>>,
    /// Why we interrupted the turn, if it was not the user's wish.
    gave_up: Option<TurnError>,
}

#[async_trait]
impl Backend for Session {
    fn prepare(&mut self, options: &TurnOptions) {
        if self.live.is_none() {
            self.set_up(options);
        }
    }

    fn start(&mut self, prompt: Prompt, options: &TurnOptions) {
        self.set_up(options);
        self.unheard = self.live.as_ref().map(|_| vec![]);
        self.begin_turn();
        self.steer(prompt);
    }

    fn steer(&mut self, prompt: Prompt) {
        self.held.push(prompt);
        self.release_prompts();
    }

    fn whisper(&mut self, text: String) {
        if let Some(live) = &mut self.live {
            live.callbacks.whispers.push(text);
        }
    }

    fn adjust(&mut self, options: &TurnOptions) -> bool {
        // Claude Code takes its effort at the start of a turn.
        let effort =
            options.model.effort.and_then(|effort| self.claude.catalog.effort_for(&options.model.name, effort));
        let can = self.live.as_ref().is_some_and(|live| {
            features::can_change_live(&live.options, options) && live.options.model.effort == effort
        });
        if can {
            self.set_up(options);
        }
        can
    }

    fn interrupt(&mut self) {
        self.unheard = None;
        if !self.held.is_empty() {
            // It may be stuck in its start, and would hold up the next turn too.
            if !self.has_background_work() {
                self.retire();
            }
            self.finish(Outcome::Interrupted);
        } else if let Some(live) = &mut self.live {
            live.process.request(Request::Interrupt { cancel_queued: true });
        }
    }

    fn stop_task(&mut self, id: &str) {
        if let Some(live) = &mut self.live {
            live.process.request(Request::StopTask { task_id: self.conversation.task_for(id) });
        }
    }

    fn decide(&mut self, request: &str, verdict: Verdict) {
        if let Some(live) = &mut self.live {
            live.callbacks.decide(request, verdict, &mut live.process);
            live.since = Instant::now();
        }
    }

    async fn wait(&mut self) {
        while self.conversation.events.is_empty() {
            let Some(live) = &mut self.live else {
                // Boxed, since this future is allocated for each delta and a launch's is large.
                let launched = Box::pin(self.launch()).await;
                launched.unwrap_or_else(|error| self.fail(TurnError::other(format!("{error:#}"))));
                continue;
            };
            let output = match live.next_alarm(&self.conversation, &self.claude.settings) {
                Some((time, alarm)) => timeout_at(time, live.process.next()).await.map_err(|_| alarm),
                None => Ok(live.process.next().await),
            };
            match output {
                Ok(Some(output)) => self.handle(output),
                Ok(None) if self.unheard.is_some() => self.start_over(),
                Ok(None) => {
                    let obituary = live.process.obituary().await;
                    self.fail(TurnError::other(obituary));
                }
                Err(alarm) => self.ring(alarm),
            }
        }
    }

    fn next_event(&mut self) -> Option<Event> {
        self.conversation.events.pop_front()
    }

    fn has_background_work(&self) -> bool {
        self.live.as_ref().is_some_and(|live| live.background != Background::Nothing)
    }

    async fn stop(&mut self) {
        self.retire();
        self.conversation = Conversation::default();
        (self.held, self.unheard) = (vec![], None);
        self.await_ending().await;
    }

    async fn branch(&mut self, checkpoints: Vec<String>) -> Result<Option<String>> {
        let Some(session) = self.id.clone().filter(|_| !checkpoints.is_empty()) else { return Ok(None) };
        let folders = crate::models::config_folders(&self.claude.settings);
        let patience = std::time::Instant::now() + FLUSH_TIMEOUT;
        let copy = move || loop {
            let file = transcript::latest(&folders, &session);
            let found = file.as_ref().map(|file| transcript::last_of(file, &checkpoints)).transpose()?.flatten();
            if found.is_some_and(|(place, _)| place + 1 == checkpoints.len()) || std::time::Instant::now() >= patience {
                return file
                    .zip(found)
                    .map(|(file, (_, line))| transcript::copy_through(&file, line, &session))
                    .transpose();
            }
            std::thread::sleep(FLUSH_TIMEOUT / 50);
        };
        spawn_blocking(copy).await?
    }
}

impl Session {
    pub fn new(claude: Arc<ClaudeCode>, id: Option<String>) -> Self {
        Self {
            claude,
            id,
            live: None,
            ending: None,
            to_launch: None,
            conversation: Conversation::default(),
            held: vec![],
            unheard: None,
            gave_up: None,
        }
    }

    /// Sees to it that a process with these options will be running.
    fn set_up(&mut self, options: &TurnOptions) {
        let mut options = options.clone();
        options.model.effort =
            options.model.effort.and_then(|effort| self.claude.catalog.effort_for(&options.model.name, effort));
        self.conversation.style = Style::new(&options, &self.claude.settings);
        match &mut self.live {
            Some(live) if features::can_change_live(&live.options, &options) => {
                live.change(options, &self.claude.settings)
            }
            _ => {
                if self.live.as_ref().is_some_and(|live| live.background == Background::Running) {
                    self.conversation.events.push_back(Event::Notice(RESTARTED.into()));
                }
                self.retire();
                self.to_launch = Some(options);
            }
        }
    }

    /// Never returns if no process is wanted. Cancelling it loses nothing.
    async fn launch(&mut self) -> Result<()> {
        let Some(options) = self.to_launch.clone() else { return std::future::pending().await };
        self.await_ending().await;
        let process = launch::chat(&self.claude, &options, self.id.as_deref()).await?;
        (self.live, self.to_launch) = (Some(Live::new(process, options, &self.claude.settings)), None);
        Ok(())
    }

    /// Lets the process go, and returns what it ran with.
    fn retire(&mut self) -> Option<TurnOptions> {
        self.to_launch = None;
        let live = self.live.take()?;
        self.ending = Some(tokio::spawn(live.process.stop()));
        self.conversation.lose_background_work();
        Some(live.options)
    }

    async fn await_ending(&mut self) {
        if let Some(ending) = &mut self.ending {
            let _ = ending.await;
            self.ending = None;
        }
    }

    fn begin_turn(&mut self) {
        if let Some(live) = &mut self.live {
            live.callbacks.whispers.clear();
        }
        self.conversation.turn = Some(Translator::new(self.conversation.style.clone()));
    }

    fn release_prompts(&mut self) {
        let (Some(live), Some(turn)) = (&mut self.live, &mut self.conversation.turn) else { return };
        if live.unconfirmed.is_empty() {
            for prompt in self.held.drain(..) {
                live.process.send(&message::of(&prompt, &live.commands));
                turn.sent(prompt.id.clone(), prompt.is_compaction);
                if let Some(unheard) = &mut self.unheard {
                    unheard.push(prompt);
                }
            }
        }
    }

    /// The process died before it had read the turn's prompts, so they have had no effect.
    fn start_over(&mut self) {
        self.held.splice(..0, self.unheard.take().unwrap_or_default());
        self.to_launch = self.retire();
        self.begin_turn();
    }

    /// Gives up on the process, and fails the turn if there is one.
    fn fail(&mut self, error: TurnError) {
        self.retire();
        self.finish(Outcome::Failed(error));
    }

    fn finish(&mut self, outcome: Outcome) {
        self.unheard = None;
        self.held.clear();
        let mut outcome = self.gave_up.take().map_or(outcome, Outcome::Failed);
        let Some(turn) = &self.conversation.turn else { return };
        if turn.needs_login() {
            // The next turn's process will see a new login.
            self.retire();
        }
        if let Outcome::Failed(error) = &mut outcome {
            error.message = self.claude.settings.environment.redact(&error.message);
        }
        self.conversation.finish(outcome);
    }

    fn ring(&mut self, alarm: Alarm) {
        let Some(live) = &mut self.live else { return };
        match alarm {
            Alarm::StuckInSetUp => self.fail(TurnError::other(format!(
                "Claude Code did not start within {:?} (CLAUDE_CODEX_START_TIMEOUT_MS).",
                self.claude.settings.start_timeout
            ))),
            Alarm::StuckAgent => {
                let limit = self.claude.settings.subagent_timeout;
                let error = TurnError::other(format!(
                    "A subagent showed no sign of life for {limit:?} (CLAUDE_CODEX_SUBAGENT_TIMEOUT_MS)."
                ));
                // It gets a while to stop, however short the limit.
                live.since = Instant::now() + TIME_TO_STOP;
                match self.gave_up.replace(error.clone()) {
                    None => self.interrupt(),
                    Some(_) => self.fail(error),
                }
            }
            Alarm::Poll => {
                live.polled = Instant::now();
                self.conversation.shells.poll(|task_id| live.process.request(Request::GetTaskOutput { task_id }));
            }
            Alarm::Settled => {
                live.background = Background::Nothing;
                self.conversation.events.push_back(Event::BackgroundWorkChanged);
            }
            Alarm::Idle => {
                if live.background == Background::Running {
                    let limit = self.claude.settings.background_idle;
                    self.conversation.events.push_back(Event::Notice(format!(
                        "This chat's background work was ended after {limit:?} without a message (CLAUDE_CODEX_BACKGROUND_IDLE_MS)."
                    )));
                }
                self.retire();
            }
        }
    }

    fn handle(&mut self, output: Output) {
        self.unheard = None;
        let Some(live) = &mut self.live else { return };
        let conversation = &mut self.conversation;
        if !matches!(output, Output::ControlResponse { .. }) {
            live.since = live.since.max(Instant::now());
        }
        match output {
            Output::ControlResponse { response } => return self.confirm(response),
            Output::ControlRequest { request_id: request, request: callback } => {
                return live.callbacks.handle(
                    *callback,
                    Context { request, process: &mut live.process, options: &live.options, conversation },
                );
            }
            Output::ControlCancelRequest { request_id } => return live.callbacks.withdraw(request_id, conversation),
            Output::Result(result) if result.is_error && !live.unconfirmed.is_empty() => {
                return self.failed_to_start(&result);
            }
            Output::System(System::CommandsChanged { commands }) => return live.commands = commands,
            Output::System(System::CompactBoundary { .. }) => live.callbacks.note_compaction(),
            Output::System(System::BackgroundTasksChanged { ref tasks }) => {
                live.background = match live.background {
                    _ if tasks.iter().any(|task| !task.ambient) => Background::Running,
                    Background::Nothing => Background::Nothing,
                    _ => Background::Settling,
                };
                conversation.events.push_back(Event::BackgroundWorkChanged);
            }
            Output::System(System::Init { ref session_id }) => {
                if live.background == Background::Settling {
                    live.background = Background::Nothing;
                }
                if conversation.turn.is_none() {
                    conversation.events.push_back(Event::Woke);
                    self.begin_turn();
                }
                if self.id.as_ref() != Some(session_id) {
                    self.id = Some(session_id.clone());
                    self.conversation.events.push_back(Event::Session(session_id.clone()));
                }
            }
            _ => {}
        }
        self.conversation.take_in(output);
        if let Some(outcome) =
            self.conversation.turn.as_mut().filter(|_| self.held.is_empty()).and_then(Translator::ending)
        {
            self.finish(outcome);
        }
    }

    fn confirm(&mut self, response: ControlResponse) {
        if let Some((caller, event)) = self.conversation.shells.new_output(&response) {
            return self.conversation.emit(caller.as_deref(), event);
        }
        let Some(live) = self.live.as_mut().filter(|live| live.unconfirmed.contains(&response.request_id)) else {
            return;
        };
        live.unconfirmed.retain(|request| *request != response.request_id);
        match response.error {
            Some(_) if live.auto_mode_request == Some(response.request_id) => {
                live.callbacks.reviewer = None;
                self.conversation.events.push_back(Event::ReviewUnavailable);
            }
            Some(reason) => {
                return self.fail(TurnError::other(format!("Claude Code refused this chat's settings: {reason}")));
            }
            None => {
                if let Ok(commands) = Vec::deserialize(&response.response["commands"]) {
                    live.commands = commands;
                }
                self.claude.catalog.learn(&response.response);
            }
        }
        self.release_prompts();
    }

    /// A chat whose transcript is gone goes on in a new one, and the user is told.
    fn failed_to_start(&mut self, result: &TurnResult) {
        if !result.errors.iter().any(|error| error.starts_with("No conversation found")) || self.id.take().is_none() {
            return self.fail(failure::of_result(result, None));
        }
        self.conversation.events.push_back(Event::Notice(crate::backend::FORGOTTEN.into()));
        self.to_launch = self.retire();
    }
}
