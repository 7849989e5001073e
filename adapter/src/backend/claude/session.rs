//! One thread's conversation with Claude Code, across as many processes as it takes.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use async_trait::async_trait;
use tokio::task::JoinHandle;
use tokio::time::{Instant, timeout_at};

use super::callbacks::{Callbacks, Context};
use super::process::Process;
use super::review::Reviewer;
use super::translate::Translator;
use super::wire::*;
use super::{ClaudeCode, failure, features, launch};
use crate::backend::{Backend, Event, Outcome, Part, Prompt, TurnOptions, Verdict};
use crate::files;
use crate::protocol::TurnError;
use crate::settings::Settings;

const SETUP_TIMEOUT: Duration = Duration::from_secs(60);
const IDLE_TIMEOUT: Duration = Duration::from_secs(600);
const MAX_DIFFED_BYTES: u64 = 4 << 20;

pub struct Session {
    claude: Arc<ClaudeCode>,
    id: Option<String>,
    live: Option<Live>,
    /// The last process, which must have written its transcript before the next one reads it.
    ending: Option<JoinHandle<()>>,
    /// Set while a process is still to be started. Starting one may be cancelled, and is then begun again.
    to_launch: Option<TurnOptions>,
    turn: Option<Translator>,
    /// Prompts that wait for the process to confirm its set-up, without which nothing may run.
    held: Vec<Prompt>,
    events: VecDeque<Event>,
}

struct Live {
    process: Process,
    options: TurnOptions,
    /// Our unanswered requests about its set-up.
    unconfirmed: Vec<String>,
    /// Our unanswered request for auto mode, whose refusal is no failure.
    auto_mode_request: Option<String>,
    callbacks: Callbacks,
    has_background_work: bool,
    /// When it began to be set up, or to be idle.
    since: Instant,
}

#[async_trait]
impl Backend for Session {
    async fn prepare(&mut self, options: &TurnOptions) {
        if self.live.is_none() {
            // The turn will meet the same failure, and report it.
            let _ = self.set_up(options).await;
        }
    }

    async fn start(&mut self, prompt: Prompt, options: &TurnOptions) {
        self.turn = Some(translator(options));
        match self.set_up(options).await {
            Ok(()) => self.steer(prompt),
            Err(error) => self.fail(TurnError::other(format!("{error:#}"))),
        }
    }

    fn steer(&mut self, prompt: Prompt) {
        self.held.push(prompt);
        self.release_prompts();
    }

    fn interrupt(&mut self) {
        if !self.held.is_empty() {
            self.finish(Outcome::Interrupted);
        } else if let Some(live) = &mut self.live {
            live.process.request(Request::Interrupt { cancel_queued: true });
        }
    }

    fn decide(&mut self, request: &str, verdict: Verdict) {
        if let Some(live) = &mut self.live {
            live.callbacks.decide(request, verdict, &mut live.process);
        }
    }

    async fn wait(&mut self) {
        while self.events.is_empty() {
            if let Some(options) = self.to_launch.clone() {
                let outcome = self.launch(options).await;
                outcome.unwrap_or_else(|error| self.fail(TurnError::other(format!("{error:#}"))));
                continue;
            }
            let Some(live) = &mut self.live else { return std::future::pending().await };
            let output = match live.deadline(self.turn.is_some()) {
                Some(deadline) => timeout_at(deadline, live.process.next()).await,
                None => Ok(live.process.next().await),
            };
            match output {
                Ok(Some(output)) => self.handle(output),
                Ok(None) => {
                    let obituary = live.process.obituary().await;
                    self.fail(TurnError::other(obituary));
                }
                Err(_) => self.fail(TurnError::other(format!("Claude Code did not start within {SETUP_TIMEOUT:?}."))),
            }
        }
    }

    fn next_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    fn has_background_work(&self) -> bool {
        self.live.as_ref().is_some_and(|live| live.has_background_work)
    }

    async fn stop(&mut self) {
        self.turn = None;
        self.held.clear();
        self.events.clear();
        self.end_process().await;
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
            turn: None,
            held: vec![],
            events: VecDeque::new(),
        }
    }

    /// Has a process with these options running.
    async fn set_up(&mut self, options: &TurnOptions) -> Result<()> {
        let mut options = options.clone();
        options.model.effort =
            options.model.effort.and_then(|effort| self.claude.catalog.effort_for(&options.model.name, effort));
        match &mut self.live {
            Some(live) if features::can_change_live(&live.options, &options) => {
                live.change(options, &self.claude.settings)
            }
            _ => {
                self.end_process().await;
                self.launch(options).await?;
            }
        }
        Ok(())
    }

    async fn launch(&mut self, options: TurnOptions) -> Result<()> {
        let mut process = launch::chat(&self.claude, &options, self.id.as_deref()).await?;
        self.to_launch = None;
        let unconfirmed = vec![process.request(Request::Initialize(features::initialize(&options)))];
        let live = self.live.insert(Live {
            process,
            options: TurnOptions { auto_review: false, ..options.clone() },
            unconfirmed,
            auto_mode_request: None,
            callbacks: Callbacks::default(),
            has_background_work: false,
            since: Instant::now(),
        });
        live.change(options, &self.claude.settings);
        Ok(())
    }

    /// Lets the process go, and returns what it ran with.
    fn retire(&mut self) -> Option<TurnOptions> {
        self.to_launch = None;
        let live = self.live.take()?;
        self.ending = Some(tokio::spawn(live.process.stop()));
        self.events.extend(live.has_background_work.then_some(Event::BackgroundWorkChanged));
        Some(live.options)
    }

    async fn end_process(&mut self) {
        self.retire();
        if let Some(ending) = self.ending.take() {
            let _ = ending.await;
        }
    }

    fn release_prompts(&mut self) {
        let (Some(live), Some(turn)) = (&mut self.live, &mut self.turn) else { return };
        if live.unconfirmed.is_empty() {
            for prompt in self.held.drain(..) {
                live.process.send(&user_message(&prompt));
                turn.sent(prompt.id);
            }
        }
    }

    /// Gives up on the process, and fails the turn if there is one.
    fn fail(&mut self, error: TurnError) {
        self.retire();
        self.finish(Outcome::Failed(error));
    }

    fn finish(&mut self, mut outcome: Outcome) {
        self.held.clear();
        let Some(turn) = self.turn.take() else { return };
        if turn.needs_login() {
            // The next turn's process will see a new login.
            self.retire();
        }
        if let Some(live) = &mut self.live {
            live.since = Instant::now();
        }
        if let Outcome::Failed(error) = &mut outcome {
            error.message = self.claude.settings.environment.redact(&error.message);
        }
        self.events.push_back(Event::Finished(outcome));
    }

    fn handle(&mut self, output: Output) {
        let Some(live) = &mut self.live else { return };
        match output {
            Output::ControlResponse { response } => return self.confirm(response),
            Output::ControlRequest { request_id, request } => {
                let Live { process, options, callbacks, .. } = live;
                let context = Context { process, options, turn: self.turn.as_mut(), events: &mut self.events };
                return callbacks.handle(request_id, request, context);
            }
            Output::System(System::CompactBoundary) => live.callbacks.note_compaction(),
            Output::Result(result) if result.is_error && !live.unconfirmed.is_empty() => {
                return self.failed_to_start(&result);
            }
            Output::ControlCancelRequest { ref request_id } => {
                live.callbacks.withdraw(request_id);
                self.events.push_back(Event::PermissionWithdrawn(request_id.clone()));
            }
            Output::System(System::BackgroundTasksChanged { ref tasks }) => {
                live.has_background_work = !tasks.is_empty();
                live.since = Instant::now();
                self.events.push_back(Event::BackgroundWorkChanged);
            }
            Output::System(System::Init { ref session_id }) => {
                if self.turn.is_none() {
                    self.turn = Some(translator(&live.options));
                    self.events.push_back(Event::Woke);
                }
                if self.id.as_ref() != Some(session_id) {
                    self.id = Some(session_id.clone());
                    self.events.push_back(Event::Session(session_id.clone()));
                }
            }
            _ => {}
        }
        let Some(turn) = &mut self.turn else { return };
        turn.translate(output, &mut self.events);
        if self.held.is_empty()
            && let Some(outcome) = turn.ending()
        {
            self.finish(outcome);
        }
    }

    fn confirm(&mut self, response: ControlResponse) {
        let Some(live) = self.live.as_mut().filter(|live| live.unconfirmed.contains(&response.request_id)) else {
            return;
        };
        live.unconfirmed.retain(|request| *request != response.request_id);
        match response.error {
            Some(_) if live.auto_mode_request == Some(response.request_id) => {
                live.callbacks.reviewer = None;
                self.release_prompts();
            }
            Some(reason) => self.fail(TurnError::other(format!("Claude Code refused this chat's settings: {reason}"))),
            None => {
                self.claude.catalog.learn(&response.response);
                self.release_prompts();
            }
        }
    }

    /// A chat whose transcript is gone goes on in a new one, and the user is told.
    fn failed_to_start(&mut self, result: &TurnResult) {
        if !result.errors.iter().any(|error| error.starts_with("No conversation found")) || self.id.take().is_none() {
            return self.fail(failure::of_result(result, None));
        }
        let notice = "Claude Code's transcript of this chat is gone, so Claude does not remember the earlier turns.";
        self.events.push_back(Event::Notice(notice.into()));
        self.to_launch = self.retire();
    }
}

impl Live {
    fn change(&mut self, options: TurnOptions, settings: &Settings) {
        if options.model.name != self.options.model.name {
            self.unconfirmed.push(self.process.request(Request::SetModel { model: &options.model.name }));
        }
        let flags = features::flag_settings(&options);
        if flags != features::flag_settings(&self.options) {
            self.unconfirmed.push(self.process.request(Request::ApplyFlagSettings { settings: flags }));
        }
        if options.auto_review != self.options.auto_review {
            let request = self
                .process
                .request(Request::SetPermissionMode { mode: if options.auto_review { "auto" } else { "default" } });
            self.auto_mode_request = options.auto_review.then(|| request.clone());
            self.unconfirmed.push(request);
        }
        self.callbacks.reviewer =
            options.auto_review.then(|| Reviewer::new(features::settings_files(settings, &options)));
        (self.options, self.since) = (options, Instant::now());
    }

    /// When to give the process up, for being stuck in its set-up or for being idle.
    fn deadline(&self, in_turn: bool) -> Option<Instant> {
        if !self.unconfirmed.is_empty() {
            return Some(self.since + SETUP_TIMEOUT);
        }
        // Without a transcript, the process is the only memory of the conversation.
        (!in_turn && !self.has_background_work && !self.options.answer_only).then(|| self.since + IDLE_TIMEOUT)
    }
}

fn translator(options: &TurnOptions) -> Translator {
    let read_file = |path: &Path| match files::read_bounded(path, MAX_DIFFED_BYTES) {
        Ok(bytes) => Some(String::from_utf8_lossy(&bytes).into_owned()),
        Err(_) => path.exists().then(String::new),
    };
    Translator::new(options.cwd.clone(), options.model.show_reasoning, options.output_schema.is_some(), read_file)
}

fn user_message(prompt: &Prompt) -> Input<'_> {
    let content = prompt.parts.iter().map(|part| match part {
        Part::Text(text) => InputBlock::Text { text },
        Part::Image { media_type, base64 } => InputBlock::Image { source: ImageSource { media_type, data: base64 } },
    });
    Input::User {
        uuid: &prompt.id,
        parent_tool_use_id: (),
        message: UserMessage { content: content.collect() },
        // Otherwise `/clear` would wipe Claude's memory behind the client's back.
        client_composed: prompt
            .parts
            .iter()
            .any(|part| matches!(part, Part::Text(text) if text.trim_start().starts_with('/'))),
    }
}
