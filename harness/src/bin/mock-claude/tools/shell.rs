//! Bash, in the foreground and in the background.

use std::fs::File;
use std::io::Write;
use std::process::Stdio;
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, Result};
use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::process::{Child, Command};
use tokio::time::timeout;

use super::Outcome;
use crate::agent::Agent;
use crate::host::Host;
use crate::tasks::{self, Task};

/// When a foreground command becomes a task that can be watched. The real CLI takes 3 s.
const SLOW: Duration = Duration::from_millis(500);
/// How long a command has between SIGTERM and SIGKILL.
const GRACE: Duration = Duration::from_secs(1);

#[derive(Deserialize)]
pub struct Input {
    command: String,
    description: Option<String>,
    /// In milliseconds. After it the command goes on in the background.
    timeout: Option<u64>,
    #[serde(default)]
    run_in_background: bool,
}

/// A command and all that it starts.
struct Group(Child);

pub async fn run(agent: &Agent, input: Input, call: &Value) -> Result<Outcome> {
    let mut task = Task::new("local_bash", call, input.description.as_ref().unwrap_or(&input.command));
    let mut group = Group::start(&input.command, File::create(&task.output)?)?;
    let is_too_slow = match input.timeout {
        Some(limit) => {
            timeout(Duration::from_millis(limit), agent.interrupted.run_until_cancelled(group.0.wait())).await.is_err()
        }
        None => false,
    };
    if input.run_in_background || is_too_slow {
        task.is_background = true;
        tasks::start(&agent.host, &task, json!({}));
        let told = format!("Command running in background with ID: {}.", task.id);
        let detail =
            json!({ "stdout": "", "stderr": "", "backgroundTaskId": task.id, "backgroundOutputPath": task.output });
        tokio::task::spawn_local(see_through(agent.host.clone(), task, group));
        return Ok(Outcome::Done(told.into(), detail));
    }

    task.stop = agent.interrupted.child_token();
    if timeout(SLOW, task.stop.run_until_cancelled(group.0.wait())).await.is_err() {
        tasks::start(&agent.host, &task, json!({}));
    }
    let code = group.wait(&task).await;
    tasks::finish(&agent.host, &task.id, if code == 0 { "completed" } else { "failed" }, &task.description, None);
    let text = String::from_utf8_lossy(&std::fs::read(&task.output)?).trim_end().to_owned();
    std::fs::remove_file(&task.output)?;
    let told = if text.is_empty() { "(Bash completed with no output)" } else { &text };
    Ok(match code {
        0 => Outcome::Done(told.into(), json!({ "stdout": text, "stderr": "" })),
        1 if ["grep ", "rg "].iter().any(|search| input.command.starts_with(search)) => Outcome::Done(
            told.into(),
            json!({ "stdout": text, "stderr": "", "returnCodeInterpretation": "No matches found" }),
        ),
        code => Outcome::Failed(format!("Exit code {code}\n{text}").trim_end().into()),
    })
}

async fn see_through(host: Rc<Host>, task: Task, mut group: Group) {
    let code = group.wait(&task).await;
    // In one write, since the host of a stopped task may be reading the file.
    let epitaph = format!("\n[exited with code {code}]\n");
    let _ = File::options().append(true).open(&task.output).and_then(|mut file| file.write_all(epitaph.as_bytes()));
    let (status, how) = match code {
        0 => ("completed", "completed (exit code 0)".into()),
        code => ("failed", format!("failed with exit code {code}")),
    };
    let summary = format!("Background command \"{}\" {how}", task.description);
    tasks::finish(&host, &task.id, status, &summary, Some(&summary));
}

impl Group {
    fn start(command: &str, output: File) -> Result<Self> {
        let mut shell = Command::new("/bin/bash");
        shell.args(["-c", command]).stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output);
        shell.process_group(0).spawn().map(Self).context("cannot start bash")
    }

    /// Returns the exit code.
    async fn wait(&mut self, task: &Task) -> i32 {
        let status = task.stop.run_until_cancelled(self.0.wait()).await;
        if status.is_none() {
            self.signal(Signal::SIGTERM);
            let _ = timeout(GRACE, self.0.wait()).await;
        }
        status.and_then(|status| status.ok()?.code()).unwrap_or(137)
    }

    /// Does nothing once the shell has ended.
    fn signal(&self, signal: Signal) {
        if let Some(id) = self.0.id() {
            let _ = killpg(Pid::from_raw(id as i32), signal);
        }
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.signal(Signal::SIGKILL);
    }
}
