//! `agent-http` and `agentapi`: HTTP servers in front of one Claude Code that runs in a terminal.
//!
//! The bridge's history is the truth, and its events only say when to read it. So a replayed, lost
//! or dropped event changes nothing.

mod answer;
mod claim;
mod dialect;
mod events;
mod http;

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use async_trait::async_trait;
use tokio::time::{Instant, timeout};

use super::text_only::{TextAgent, Turn};
use super::{Event, Outcome};
use crate::protocol::Phase;
use answer::Answer;
use claim::Claim;
pub use dialect::{Bridge, Status};
use dialect::{Delivery, Endpoint, Entry, Role};
use events::Events;

const SHORTEST_POLL: Duration = Duration::from_millis(10);
/// How many reads in a row may fail in a running turn.
const MAX_FAILED_READS: usize = 5;
const ESCAPE_TIMEOUT: Duration = Duration::from_secs(2);
const ITS_OWN: &str = "The bridge's Claude Code keeps its own folder and model, whichever this chat names.";
const RESTARTED: &str = "The bridge was restarted, so Claude does not remember the earlier turns.";
const BUSY: &str = "The bridge was busy, so this message had to wait.";
const NO_ANSWER: &str = "The bridge finished without an answer.";
const GOES_ON: &str = "agent-http cannot stop Claude, which may go on working.";

#[async_trait]
impl TextAgent for Bridge {
    async fn run(&self, turn: &Turn) -> Result<Outcome> {
        ensure!(!turn.options.answer_only, "A title or summary thread cannot use the {self} bridge's conversation.");
        let endpoint = self.endpoint(&turn.settings);
        let poll = turn.settings.bridge_poll.max(SHORTEST_POLL);
        let claim = tokio::select! {
            claim = Claim::take(turn, &endpoint, poll) => claim?,
            () = turn.stopped() => return Ok(Outcome::Interrupted),
        };
        let events = Events::follow(&endpoint, poll, turn.settings.bridge_events);
        Exchange { turn, endpoint, claim, events, answer: Answer::new(turn, *self) }.run().await
    }
}

struct Exchange<'a> {
    turn: &'a Turn,
    endpoint: Endpoint,
    claim: Claim,
    events: Events,
    answer: Answer<'a>,
}

/// A message, and how many of the user's came before it.
struct Message {
    text: String,
    place: usize,
}

impl Exchange<'_> {
    async fn run(mut self) -> Result<Outcome> {
        let turn = self.turn;
        let Some(message) = self.deliver().await? else { return Ok(Outcome::Interrupted) };
        let followed = tokio::select! {
            biased;
            () = turn.stopped() => Ok(Outcome::Interrupted),
            outcome = self.follow(&message) => outcome,
        };
        if matches!(followed, Ok(Outcome::Interrupted)) {
            self.stop_agent().await;
        }
        followed
    }

    /// Returns `None` if the turn is stopped first. It sends again only what the bridge has refused as busy.
    async fn deliver(&mut self) -> Result<Option<Message>> {
        let (turn, since) = (self.turn, Instant::now());
        loop {
            let message = tokio::select! {
                biased;
                () = turn.stopped() => return Ok(None),
                message = self.when_free(since) => message?,
            };
            // Stop waits for this, since the message may arrive anyway.
            if self.endpoint.send(&message.text).await? == Delivery::Taken {
                return Ok(Some(message));
            }
            self.wait_while_busy(since).await?;
        }
    }

    async fn when_free(&mut self, since: Instant) -> Result<Message> {
        let turn = self.turn;
        loop {
            let (status, history) = self.endpoint.read().await?;
            let asked: Vec<_> = history.iter().filter(|entry| entry.role == Role::User).collect();
            let opening = asked.first().map(|entry| entry.content.as_str());
            ensure!(opening.is_none_or(|text| self.claim.is_own(turn, text)), claim::refusal(&self.endpoint));
            if status == Status::Running && !self.claim.was_left_running() {
                self.wait_while_busy(since).await?;
                continue;
            }
            // In Claude Code's terminal, a first character such as `!` or `/` starts a command.
            let is_plain = turn.text.starts_with(char::is_alphanumeric);
            let text = if opening.is_some() && is_plain { turn.text.clone() } else { turn.framed(None) };
            if opening.is_none() {
                turn.emit(Event::Notice(if turn.is_first { ITS_OWN } else { RESTARTED }.into())).await;
            }
            self.claim.bind(turn, opening.unwrap_or(&text))?;
            turn.emit(Event::Session(turn.session.clone())).await;
            return Ok(Message { text, place: asked.len() });
        }
    }

    async fn wait_while_busy(&mut self, since: Instant) -> Result<()> {
        if since.elapsed() >= self.turn.settings.bridge_timeout {
            self.claim.give_up(self.endpoint.bridge)?;
            bail!("{} stayed busy for CLAUDE_CODEX_HTTP_TIMEOUT_MS, so the message was not sent.", self.endpoint);
        }
        self.turn.emit(Event::Notice(BUSY.into())).await;
        self.events.next().await;
        Ok(())
    }

    async fn follow(&mut self, message: &Message) -> Result<Outcome> {
        let (mut seen, mut changed, mut failed_reads) = (vec![], Instant::now(), 0);
        loop {
            match self.endpoint.read().await {
                Err(fault) if failed_reads == MAX_FAILED_READS => return Err(fault),
                Err(_) => failed_reads += 1,
                Ok((status, history)) => {
                    failed_reads = 0;
                    let (asked, replies) = self.replies_to(message, &history)?;
                    self.answer.show(replies).await;
                    for warning in self.events.warnings_since(&asked.time)? {
                        self.turn.emit(Event::Notice(warning)).await;
                    }
                    // agentapi is also stable before the screen shows an answer.
                    if status == Status::Stable && (!replies.is_empty() || self.endpoint.bridge == Bridge::AgentHttp) {
                        self.answer.finish(replies, Phase::FinalAnswer).await;
                        if replies.iter().all(|reply| reply.content.trim().is_empty()) {
                            self.turn.emit(Event::Notice(NO_ANSWER.into())).await;
                        }
                        return Ok(Outcome::Completed);
                    }
                    if seen != replies {
                        (seen, changed) = (replies.to_vec(), Instant::now());
                    }
                }
            }
            if changed.elapsed() >= self.turn.settings.bridge_timeout {
                self.answer.finish(&seen, Phase::Commentary).await;
                self.claim.give_up(self.endpoint.bridge)?;
                self.stop_agent().await;
                bail!(
                    "{} showed nothing new for CLAUDE_CODEX_HTTP_TIMEOUT_MS. The message was not sent again.",
                    self.endpoint
                );
            }
            self.events.next().await;
        }
    }

    /// Fails unless the message is still the history's last from a user.
    fn replies_to<'h>(&self, message: &Message, history: &'h [Entry]) -> Result<(&'h Entry, &'h [Entry])> {
        let asked = history.iter().enumerate().filter(|(_, entry)| entry.role == Role::User);
        let mut since = asked.skip(message.place);
        let (index, own) = since.next().with_context(|| format!("{} was restarted in this turn.", self.endpoint))?;
        ensure!(
            claim::digest(&own.content) == claim::digest(&message.text) && since.next().is_none(),
            "Someone else has written to {} in this turn, so its answer is not shown.",
            self.endpoint
        );
        Ok((own, &history[index + 1..]))
    }

    async fn stop_agent(&self) {
        let notice = match self.endpoint.bridge {
            Bridge::AgentHttp => GOES_ON,
            Bridge::Agentapi => match timeout(ESCAPE_TIMEOUT, self.endpoint.press_escape()).await {
                Ok(Ok(())) => return,
                _ => "agentapi did not take the Escape key, so Claude may go on working.",
            },
        };
        self.turn.emit(Event::Notice(notice.into())).await;
    }
}
