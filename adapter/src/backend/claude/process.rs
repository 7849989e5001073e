//! One running Claude Code and its pipes.

use std::collections::VecDeque;
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result};
use futures_util::FutureExt;
use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;
use tokio::io::AsyncWriteExt;
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::sync::oneshot;
use tokio::time::timeout;

use super::wire::{Answer, AnswerBody, Input, Output, Request};
use crate::protocol::MAX_MESSAGE_BYTES;
use crate::settings::Settings;
use crate::system::lines::{Line, Lines};
use crate::system::orphans::Record;

/// How long each way of ending the process gets before the next, harsher one.
const GRACE: Duration = Duration::from_secs(2);
const MAX_COMPLAINT_BYTES: usize = 1000;

pub struct Process {
    child: Child,
    stdin: ChildStdin,
    stdout: Lines<ChildStdout>,
    stderr: Option<Lines<ChildStderr>>,
    /// Written while we read, so that neither side can block the other.
    unsent: VecDeque<u8>,
    last_complaint: String,
    requests: u64,
    /// Holds the next launch back until this process has spoken.
    launch_turn: Option<oneshot::Sender<()>>,
    _record: Option<Record>,
}

impl Process {
    pub fn spawn(mut command: Command, settings: &Settings, launch_turn: Option<oneshot::Sender<()>>) -> Result<Self> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).process_group(0);
        end_with_us(&mut command);
        let program = command.as_std().get_program().display().to_string();
        let mut child = command.spawn().with_context(|| format!("Claude Code at {program} could not be started"))?;
        Ok(Self {
            stdin: child.stdin.take().context("no standard input")?,
            stdout: Lines::new(child.stdout.take().context("no standard output")?, MAX_MESSAGE_BYTES),
            stderr: child.stderr.take().map(|stderr| Lines::new(stderr, MAX_COMPLAINT_BYTES)),
            _record: child.id().and_then(|id| Record::keep(settings, id)),
            launch_turn,
            child,
            unsent: VecDeque::new(),
            last_complaint: String::new(),
            requests: 0,
        })
    }

    pub fn send(&mut self, input: &Input) {
        serde_json::to_writer(&mut self.unsent, input).expect("inputs are plain JSON");
        self.unsent.push_back(b'\n');
        // Claude Code can begin while the thread is still busy. `next` writes the rest.
        if let Some(Ok(written)) = self.stdin.write(self.unsent.as_slices().0).now_or_never() {
            self.unsent.drain(..written);
        }
    }

    /// Returns the id that the response will carry.
    pub fn request(&mut self, request: Request) -> String {
        self.requests += 1;
        let request_id = format!("req_{}", self.requests);
        self.send(&Input::ControlRequest { request_id: &request_id, request });
        request_id
    }

    pub fn answer(&mut self, request_id: &str, response: AnswerBody) {
        self.send(&Input::ControlResponse { response: Answer::Success { request_id, response: &response } });
    }

    /// Returns `None` once the output has ended. Cancelling it loses nothing.
    pub async fn next(&mut self) -> Option<Output> {
        loop {
            tokio::select! {
                biased;
                written = self.stdin.write(self.unsent.as_slices().0), if !self.unsent.is_empty() => {
                    // A process that has stopped reading shows it by ending its output.
                    self.unsent.drain(..written.unwrap_or(self.unsent.len()));
                    self.unsent.shrink_to(self.unsent.len() * 2);
                }
                line = self.stdout.next() => match line.ok()?? {
                    Line::Whole(line) => match Output::parse(line) {
                        Some(output) => {
                            self.launch_turn = None;
                            return Some(output);
                        }
                        None => tracing::debug!("skipped a line from Claude Code"),
                    },
                    Line::TooLong => tracing::warn!("skipped an overlong line from Claude Code"),
                },
                () = read_complaint(&mut self.stderr, &mut self.last_complaint), if self.stderr.is_some() => {}
                // Something that it started may hold its output open.
                _ = self.child.wait() => return None,
            }
        }
    }

    /// Says how a process whose output has ended went. It may quote credentials.
    pub async fn obituary(&mut self) -> String {
        let last_words = async {
            while self.stderr.is_some() {
                read_complaint(&mut self.stderr, &mut self.last_complaint).await;
            }
            self.child.wait().await
        };
        let status = timeout(GRACE, last_words).await.ok().and_then(Result::ok);
        let status = status.map_or_default(|status| format!(" ({status})"));
        let separator = if self.last_complaint.is_empty() { "." } else { ": " };
        format!("Claude Code stopped unexpectedly{status}{separator}{}", self.last_complaint)
    }

    /// Closing its input is not enough: it would finish its turn unwatched.
    pub async fn stop(mut self) {
        self.request(Request::EndSession);
        let _ = timeout(GRACE, async { while self.next().await.is_some() {} }).await;
        for signal in [Signal::SIGTERM, Signal::SIGKILL] {
            // There is no id once it has been reaped, so the signal cannot reach a stranger.
            if let Some(id) = self.child.id() {
                let _ = killpg(Pid::from_raw(id as i32), signal);
                let _ = timeout(GRACE, self.child.wait()).await;
            }
        }
    }
}

async fn read_complaint(stderr: &mut Option<Lines<ChildStderr>>, last: &mut String) {
    let Some(lines) = stderr else { return };
    match lines.next().await {
        Ok(Some(Line::Whole(line))) if !line.is_empty() => *last = String::from_utf8_lossy(line).into_owned(),
        Ok(Some(_)) => {}
        Ok(None) | Err(_) => *stderr = None,
    }
}

/// Has the kernel end the child if the adapter is killed. The signal follows the thread that
/// spawns, which is the main one.
#[cfg(target_os = "linux")]
fn end_with_us(command: &mut Command) {
    // SAFETY: the closure makes one system call, and neither allocates nor locks.
    unsafe { command.pre_exec(|| Ok(nix::sys::prctl::set_pdeathsig(Signal::SIGTERM)?)) };
}

#[cfg(not(target_os = "linux"))]
fn end_with_us(_: &mut Command) {}
