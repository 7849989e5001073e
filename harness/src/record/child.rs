//! The tap on the standard input and output of a server that it starts.

use std::ffi::OsString;
use std::pin::pin;
use std::process::{ExitStatus, Stdio};

use anyhow::{Context, Result};
use futures_util::{StreamExt, stream};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use tokio::process::Command;
use tokio::signal::unix::{SignalKind, signal};

use super::{Framing, Journal, relay};
use crate::traffic::Direction;

const PASSED_ON: [Signal; 4] = [Signal::SIGTERM, Signal::SIGINT, Signal::SIGHUP, Signal::SIGQUIT];

/// Whether Codex, given these arguments, speaks the protocol on its standard input and output.
pub fn serves_on_stdio(arguments: &[OsString]) -> bool {
    let words = words_after_app_server(arguments);
    let does_something_else = |word: &str| {
        let url = word.trim_start_matches("--listen=");
        ["daemon", "--print-startup-config", "--help", "-h"].contains(&word)
            || ["generate-", "unix://", "ws://"].iter().any(|start| url.starts_with(start))
    };
    words.is_some_and(|mut words| !words.any(does_something_else))
}

fn words_after_app_server(arguments: &[OsString]) -> Option<impl Iterator<Item = &str>> {
    let start = arguments.iter().position(|word| word == "app-server")?;
    Some(arguments[start + 1..].iter().filter_map(|word| word.to_str()))
}

/// Returns once the server has ended and its output is closed.
pub async fn run_tapped(program: &OsString, arguments: &[OsString], journal: Journal) -> Result<ExitStatus> {
    let is_proxy = words_after_app_server(arguments).is_some_and(|mut words| words.any(|word| word == "proxy"));
    let framing = if is_proxy { Framing::WebSocket } else { Framing::Lines };
    let mut signals = stream::SelectAll::new();
    for kind in PASSED_ON {
        let mut source = signal(SignalKind::from_raw(kind as i32))?;
        signals.push(stream::poll_fn(move |context| source.poll_recv(context)).map(move |()| kind));
    }
    let started = Command::new(program).args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
    let mut child = started.with_context(|| format!("cannot start {}", program.display()))?;
    let (input, output) = child.stdin.take().zip(child.stdout.take()).context("the server has no pipes")?;

    let connection = journal.connection();
    let mut inward = pin!(relay(tokio::io::stdin(), input, framing, Direction::In, &connection));
    let mut outward = pin!(relay(output, tokio::io::stdout(), framing, Direction::Out, &connection));
    let (mut input_is_open, mut output_is_open, mut status) = (true, true, None);
    loop {
        tokio::select! {
            () = &mut inward, if input_is_open => input_is_open = false,
            () = &mut outward, if output_is_open => output_is_open = false,
            ended = child.wait(), if status.is_none() => status = Some(ended?),
            Some(kind) = signals.next() => match child.id() {
                Some(id) => drop(kill(Pid::from_raw(id as i32), kind)),
                // Something that the server left behind is holding its output open.
                None => output_is_open = false,
            },
        }
        if let Some(status) = status.filter(|_| !output_is_open) {
            return Ok(status);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_command_lines_that_serve_on_stdio_are_tapped() {
        for (line, expected) in [
            ("-c a=1 app-server --analytics-default-enabled -c b=2", true),
            ("app-server --listen stdio://", true),
            ("app-server proxy", true),
            ("--version", false),
            ("exec hello", false),
            ("app-server --print-startup-config --startup-client-info {}", false),
            ("app-server daemon version", false),
            ("app-server --listen unix://", false),
            ("app-server --listen=ws://127.0.0.1:1", false),
        ] {
            assert_eq!(serves_on_stdio(&line.split(' ').map(Into::into).collect::<Vec<_>>()), expected, "{line}");
        }
    }
}
