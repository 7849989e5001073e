//! A running Claude Code, with what it has been set up to do.

use std::time::Duration;

use tokio::time::Instant;

use super::callbacks::Callbacks;
use super::conversation::Conversation;
use super::features;
use super::process::Process;
use super::review::Reviewer;
use super::wire::{Request, SlashCommand};
use crate::backend::TurnOptions;
use crate::settings::Settings;

pub struct Live {
    pub process: Process,
    pub options: TurnOptions,
    pub callbacks: Callbacks,
    pub commands: Vec<SlashCommand>,
    /// Our unanswered requests about its set-up.
    pub unconfirmed: Vec<String>,
    /// Our request for auto mode, whose refusal is no failure.
    pub auto_mode_request: Option<String>,
    pub background: Background,
    /// When it last said something, or was given something to do.
    pub since: Instant,
    pub polled: Instant,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Background {
    Nothing,
    Running,
    /// The last task has ended, and Claude may yet start a turn about it.
    Settling,
}

/// What it means if Claude Code says nothing for too long.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Alarm {
    StuckInSetUp,
    StuckAgent,
    Poll,
    Settled,
    Idle,
}

impl Live {
    pub fn new(mut process: Process, options: TurnOptions, settings: &Settings) -> Self {
        let mut live = Self {
            unconfirmed: vec![process.request(Request::Initialize(features::initialize(&options)))],
            process,
            // It starts in its default mode.
            options: TurnOptions { auto_review: false, is_planning: false, ..options.clone() },
            callbacks: Callbacks::default(),
            commands: vec![],
            auto_mode_request: None,
            background: Background::Nothing,
            since: Instant::now(),
            polled: Instant::now(),
        };
        live.change(options, settings);
        live
    }

    pub fn change(&mut self, options: TurnOptions, settings: &Settings) {
        if options.model.name != self.options.model.name {
            self.unconfirmed.push(self.process.request(Request::SetModel { model: &options.model.name }));
        }
        let flags = features::flag_settings(&options);
        if flags != features::flag_settings(&self.options) {
            self.unconfirmed.push(self.process.request(Request::ApplyFlagSettings { settings: flags }));
        }
        let mode = mode_for(&options);
        if mode != mode_for(&self.options) {
            let request = self.process.request(Request::SetPermissionMode { mode });
            self.auto_mode_request = (mode == AUTO).then(|| request.clone());
            self.unconfirmed.push(request);
        }
        self.callbacks.reviewer = (mode == AUTO).then(|| Reviewer::new(features::settings_files(settings, &options)));
        (self.options, self.since) = (options, Instant::now());
    }

    pub fn next_alarm(&self, conversation: &Conversation, settings: &Settings) -> Option<(Instant, Alarm)> {
        let after =
            |start: Instant, wait: Duration, alarm| (!wait.is_zero()).then_some((start.checked_add(wait)?, alarm));
        let silence = match self.background {
            _ if !self.unconfirmed.is_empty() => after(self.since, settings.start_timeout, Alarm::StuckInSetUp),
            _ if self.callbacks.is_waiting() => None,
            _ if conversation.waits_for_agent() => after(self.since, settings.subagent_timeout, Alarm::StuckAgent),
            // Without a transcript, the process is the only memory of the conversation.
            _ if conversation.turn.is_some() || self.options.answer_only => None,
            Background::Running => after(self.since, settings.background_idle, Alarm::Idle),
            Background::Settling => {
                after(self.since, settings.session_settle.max(Duration::from_millis(1)), Alarm::Settled)
            }
            Background::Nothing => after(self.since, settings.claude_idle, Alarm::Idle),
        };
        let poll = after(self.polled, settings.output_poll, Alarm::Poll).filter(|_| !conversation.shells.is_empty());
        silence.into_iter().chain(poll).min()
    }
}

const AUTO: &str = "auto";

fn mode_for(options: &TurnOptions) -> &'static str {
    match options {
        TurnOptions { is_planning: true, .. } => "plan",
        TurnOptions { auto_review: true, .. } => AUTO,
        _ => "default",
    }
}
