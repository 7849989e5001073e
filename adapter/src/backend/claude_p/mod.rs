//! `claude-p`, from npm or from PyPI: one process for each turn, which is never run twice.

mod memory;
mod report;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use async_trait::async_trait;

use super::text_only::{TextAgent, Turn};
use super::{Event, Outcome};
use crate::protocol::{MAX_MESSAGE_BYTES, Phase};
use crate::settings::Settings;
use crate::system::child::{Launch, Stream, Wiring};
use crate::system::orphans::Identity;
pub use memory::Memory;
use report::Report;

/// How long after its own timeout it is ended.
const GRACE: Duration = Duration::from_secs(10);
const NOT_AGAIN: &str = "The message may have had effects, so it was not run again.";

pub struct ClaudeP;

struct Exit {
    code: i32,
    stdout: Vec<u8>,
    stderr: Vec<u8>,
}

#[async_trait]
impl TextAgent for ClaudeP {
    async fn run(&self, turn: &Turn) -> Result<Outcome> {
        let mut memory = Memory::of(&turn.settings, &turn.session);
        let launch = launch(turn)?;
        let prompt = turn.framed(memory.recall()?);
        turn.emit(Event::Session(turn.session.clone())).await;
        memory.add("User", &turn.text)?;
        let Some(exit) = finish(turn, launch, prompt).await? else { return Ok(Outcome::Interrupted) };
        let Report { answer, usage, fault, is_from_pypi } = Report::read(&exit);
        if let Some(text) = answer {
            let item = turn.open_message().await;
            turn.emit(Event::Delta { item: item.clone(), text: text.clone() }).await;
            turn.close_message(item, text.clone(), Phase::FinalAnswer).await;
            memory.add("You", &text)?;
        }
        if is_from_pypi {
            memory.disguise_dialogs()?;
        }
        if let Some(call) = usage {
            turn.emit(Event::Usage { call, context_window: None }).await;
        }
        fault.map_or(Ok(Outcome::Completed), |fault| bail!("claude-p failed: {fault}\n{NOT_AGAIN}"))
    }
}

impl ClaudeP {
    pub fn find(settings: &Settings) -> Result<PathBuf> {
        let name = settings.claude_p.as_ref().unwrap_or(&settings.usual_claude_p);
        settings.environment.find(name).next().with_context(|| {
            format!("{} was not found. Install it, or set CLAUDE_CODEX_CLAUDE_P_COMMAND to its path.", name.display())
        })
    }
}

/// Both programs take these flags. Those that npm's only passes on are one word each.
fn launch(Turn { settings, options, .. }: &Turn) -> Result<Launch> {
    let (cwd, model) = (&options.cwd, &options.model);
    ensure!(cwd.is_dir(), "This chat's folder, {}, does not exist.", cwd.display());
    let seconds = settings.claude_p_timeout.as_millis().div_ceil(1000).max(1).to_string();
    let (program, folder) = (ClaudeP::find(settings)?.display().to_string(), cwd.display().to_string());
    let fixed = [&program, "--output-format", "json", "--cwd", &folder, "--timeout", &seconds, "--model", &model.name];
    let mut argv = Vec::from(fixed.map(String::from));
    if !settings.allowed_tools.is_empty() {
        argv.extend(["--allowedTools".into(), settings.allowed_tools.join(",")]);
    }
    argv.extend(model.effort.map(|effort| format!("--effort={}", effort.name())));
    argv.extend((!model.web_search).then(|| "--disallowedTools=WebSearch".into()));
    argv.extend(settings.claude_p_skips_permissions.then(|| "--dangerously-skip-permissions".into()));
    argv.extend(settings.claude_p_arguments.0.iter().cloned());
    let launch = Launch::new(argv, cwd.clone(), settings.environment.clone());
    Ok(Launch { wiring: Wiring::Pipes, output_cap: Some(MAX_MESSAGE_BYTES), ..launch })
}

/// Returns `None` if the turn is stopped.
async fn finish(turn: &Turn, launch: Launch, prompt: String) -> Result<Option<Exit>> {
    let (mut controls, running) = launch.start().context("cannot start claude-p")?;
    let process = running.id().and_then(Identity::of);
    controls.input.take().map(|input| input.write(prompt.into())).transpose()?;
    let (mut stdout, mut stderr) = (vec![], vec![]);
    let mut finished = Box::pin(running.finish(|output| match output.stream {
        Stream::Stdout => stdout.extend(output.bytes),
        Stream::Stderr => stderr.extend(output.bytes),
    }));
    let is_late = tokio::select! {
        code = &mut finished => {
            drop(finished);
            return Ok(Some(Exit { code, stdout, stderr }));
        }
        () = turn.stopped() => false,
        () = tokio::time::sleep(turn.settings.claude_p_timeout.saturating_add(GRACE)) => true,
    };
    // Claude Code and its commands have process groups of their own.
    if let Some(process) = process {
        process.end_tree().await;
    }
    ensure!(!is_late, "claude-p outlasted CLAUDE_CODEX_CLAUDE_P_TIMEOUT_MS, and was ended.\n{NOT_AGAIN}");
    Ok(None)
}
