//! How soon an answer starts: through a server, and from Claude Code alone.

use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tokio::process::Command;

use super::{Measure, Sample, millis, repeat};
use crate::play::Options;
use crate::rig::{Rig, Session, say, text, within};
use crate::scenario::Chunks;
use crate::stack::{Link, Stack};

const WARM_TURNS: usize = 15;
const QUESTION: &str = "Say hello";
const ANSWER: &str = "Hello.";
const STREAMING: [&str; 4] =
    ["--input-format=stream-json", "--output-format=stream-json", "--verbose", "--include-partial-messages"];

/// A home for a number of chats, each of a first prompt and some warm turns.
pub(super) struct Chats<'a>(Rig<'a>);

impl<'a> Chats<'a> {
    pub async fn new(stack: &'a Stack, count: usize) -> Result<Self> {
        Rig::new(stack, vec![say(Chunks::Whole(ANSWER.into())); count * (1 + WARM_TURNS)]).await.map(Self)
    }

    pub async fn through_server(&mut self, options: Options, pause: Duration) -> Result<Sample> {
        let mut session = Session::open(&mut self.0, options).await?;
        let thread = [session.start_thread(&self.0).await?];
        tokio::time::sleep(pause).await;
        let first = session.turns(&thread, QUESTION, ANSWER).await?;
        let warm = repeat(WARM_TURNS, async || session.turns(&thread, QUESTION, ANSWER).await).await?;
        session.close().await?;
        Ok([(Measure::FirstPrompt, millis(first)), (Measure::WarmTurn, warm)].into())
    }

    /// The first prompt is timed from the spawn, since nothing starts a bare CLI ahead of it.
    pub async fn directly(&self, timeout: Duration) -> Result<Sample> {
        let Rig { stack, env, scratch, .. } = &self.0;
        let [(_, model), ..] = stack.target.names();
        let mut command = Command::new(stack.claude.as_ref().context("the stack has no Claude Code")?);
        command.args(STREAMING).args(["--model", model]).env_clear().envs(env).current_dir(scratch.workspace());
        let spawned = Instant::now();
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true).spawn()?;
        let (reader, writer) = child.stdout.take().zip(child.stdin.take()).context("it has no pipes")?;
        let mut link = Link::over_lines(reader, writer);
        let mut turn = async |since| within(timeout, "a result", bare_turn(&mut link, since)).await;
        let first = turn(spawned).await?;
        let warm = repeat(WARM_TURNS, async || turn(Instant::now()).await).await?;
        drop(link);
        within(timeout, "it to end", async { Ok(child.wait().await?) }).await?;
        Ok([(Measure::FirstPrompt, millis(first)), (Measure::WarmTurn, warm)].into())
    }
}

async fn bare_turn(link: &mut Link, since: Instant) -> Result<Duration> {
    link.send(json!({ "type": "user", "message": { "role": "user", "content": QUESTION } }).to_string()).await?;
    let (mut first_delta, mut streamed) = (None, String::new());
    loop {
        let message: Value = serde_json::from_str(&link.receive().await.context("it ended before its result")?)?;
        if message["event"]["delta"]["type"] == "text_delta" {
            first_delta.get_or_insert(*link.arrival().borrow() - since);
            streamed += text(&message["event"]["delta"]["text"]);
        } else if message["type"] == "result" {
            ensure!(streamed == ANSWER, "the output is not whole: it streamed {streamed:?}");
            return first_delta.context("no delta came");
        }
    }
}
