//! Codex's own terminal client, `codex --remote`.

use anyhow::{Context, Result, ensure};
use codex_conform::stack::programs::{self, CODEX_VERSION};
use end_to_end::{Host, Terminal};
use serde_json::{Value, json};

const EMPTY_PROMPT: &str = "› Ask Codex to do anything";
/// Each turn leaves this on the screen when it ends.
const TURN_ENDED: &str = "Worked for";
const ERROR_MARK: char = '■';
const WARNING_MARK: char = '⚠';

pub async fn chats_approves_and_resumes(version: &str) -> Result<()> {
    let script = [
        json!({ "json": { "title": "Naming a colour" } }),
        json!({ "say": ["The colour ", "is teal."] }),
        json!({ "run": "echo made > made.txt; echo out$((1+1))", "escalate": "It must leave the sandbox" }),
        json!({ "say": "The file is made." }),
        json!({ "say": "I remember all of it." }),
    ];
    let host = host_with_client(version, &script).await?;
    let (_server, url) = host.listen("127.0.0.1:0").await?;

    let mut user = User::starts(&host, &url).await?;
    user.dismisses_the_version_warning().await?;
    user.enters("Name a colour").await?;
    user.sees_turn_end(1, "The colour is teal.").await?;
    user.enters("Make a file").await?;
    user.sees(&["Would you like to run", "echo made > made.txt", "Yes, proceed (y)"]).await?;
    ensure!(host.file("made.txt").is_none(), "the command ran before it was approved");
    user.0.press("y")?;
    user.sees_turn_end(2, "The file is made.").await?;
    ensure!(host.file("made.txt").as_deref() == Some("made\n"), "the command did not run");
    user.sees(&["Naming a colour"]).await?;
    user.quits().await?;

    let mut user = User::starts(&host, &url).await?;
    user.dismisses_the_version_warning().await?;
    user.enters("/resume").await?;
    user.sees(&["Resume a previous session", "Naming a colour"]).await?;
    user.0.press("\r")?;
    user.sees(&["› Name a colour", "The colour is teal.", "The file is made."]).await?;
    user.enters("What do you remember?").await?;
    user.sees_turn_end(3, "I remember all of it.").await?;
    user.quits().await?;
    host.ensure_model_got(&["Name a colour", "is teal.", "Make a file", "out2", "is made.", "What do you remember?"])
}

/// Works through what a chat can do, as its user would.
pub async fn shows_each_feature() -> Result<()> {
    let finding = json!({
        "title": "[P1] Paint twice", "body": "One coat is thin.",
        "code_location": { "absolute_file_path": "/project/wall.txt", "line_range": { "start": 1, "end": 1 } },
    });
    let script = [
        json!({ "json": { "title": "Painting" } }),
        json!({ "ask": "Which colour?", "options": ["Red", "Blue"] }),
        json!({ "plan": "1. Paint the wall red.\n" }),
        json!({ "say": "That is the plan." }),
        json!({ "checklist": [{ "step": "Sand it", "status": "completed" }, { "step": "Paint it", "status": "in_progress" }] }),
        json!({ "write": "wall.txt", "content": "red\n" }),
        json!({ "agent": "Count the walls" }),
        json!([{ "to": "Count the walls" }, { "say": "Four walls." }]),
        json!({ "run": "sleep 600", "background": true }),
        json!({ "say": "It is painted." }),
        json!({ "review": { "findings": [finding], "overall_explanation": "One fault." } }),
        json!({ "summary": "A wall was painted." }),
        json!({ "tool": "update_goal", "server": "codex_goal", "input": { "status": "complete" } }),
        json!({ "say": "It is dry." }),
        json!({ "say": "The fork remembers." }),
    ];
    let mut host = host_with_client(CODEX_VERSION, &script).await?;
    host.set("CLAUDE_CODEX_COMPAT_VERSION", CODEX_VERSION);
    let (_server, url) = host.listen("127.0.0.1:0").await?;
    let mut user = User::starts(&host, &format!("{url} --sandbox workspace-write")).await?;
    user.enters("/plan").await?;
    user.sees(&["Plan mode"]).await?;
    user.enters("Paint the wall").await?;
    user.sees(&["Which colour?", "1. Red", "2. Blue"]).await?;
    user.0.press("\r")?;
    user.sees(&["Proposed Plan", "Paint the wall red.", "Implement this plan?"]).await?;
    user.0.press("\r")?;
    user.sees(&["It is painted.", "1 background terminal"]).await?;
    user.enters("/stop").await?;
    let is_over = |screen: &str| screen.contains("▸ Worked for") && !screen.contains("1 background terminal");
    user.0.wait_until("the terminal and the turn to end", is_over).await?;
    user.enters("/review Look at the paint").await?;
    user.sees(&["Code review finished", "[P1] Paint twice", "One coat is thin."]).await?;
    user.sees_turn_end_after("One coat is thin.").await?;
    user.0.pose(&host)?;
    user.enters("/compact").await?;
    user.sees_turn_end_after("Context compacted").await?;
    user.enters("/goal Let it dry").await?;
    user.sees(&["It is dry.", "Goal achieved"]).await?;
    user.sees_turn_end_after("It is dry.").await?;
    user.enters("/fork").await?;
    user.sees(&["Thread forked from"]).await?;
    user.enters("What happened?").await?;
    user.sees_turn_end_after("The fork remembers.").await?;
    user.quits().await?;
    host.ensure_model_got(&["A wall was painted.", "One coat is thin.", "It is dry.", "What happened?"])
}

pub async fn sends_its_token(version: &str) -> Result<()> {
    let mut host = host_with_client(version, &[]).await?;
    host.set("CLAUDE_CODEX_WS_TOKEN", "a-token-for-these-tests");
    // This is how a user is rid of the version warning.
    host.set("CLAUDE_CODEX_COMPAT_VERSION", version);
    let (_server, url) = host.listen("127.0.0.1:0").await?;
    let mut without_token = Terminal::open(&host, &format!("codex --remote {url}"))?;
    without_token.wait_until("a refusal", |screen| screen.contains("401 Unauthorized")).await?;
    User::starts(&host, &format!("{url} --remote-auth-token-env CLAUDE_CODEX_WS_TOKEN")).await?.quits().await
}

/// The client is run through the adapter's link, as its user would run it.
async fn host_with_client(version: &str, script: &[Value]) -> Result<Host> {
    let (mut host, codex) = (Host::new(script).await?, programs::codex(version)?);
    // The client warns on a machine that has no bubblewrap of its own.
    let bubblewrap = programs::bundled_bubblewrap(&codex).context("Codex's package has no bubblewrap")?;
    std::os::unix::fs::symlink(bubblewrap, host.scratch.bin().join("bwrap"))?;
    host.set("CODEX_REAL", codex.display());
    Ok(host)
}

/// Looks before each key: on the login screen, Enter would start a real login.
struct User(Terminal);

impl User {
    async fn starts(host: &Host, remote: &str) -> Result<Self> {
        let mut terminal = Terminal::open(host, &format!("codex --remote {remote}"))?;
        let is_ready = |screen: &str| screen.contains(EMPTY_PROMPT) && screen.contains("Sonnet");
        terminal.wait_until("the prompt", is_ready).await?;
        Ok(Self(terminal))
    }

    /// The adapter reports an older version than these clients have. No other warning may come with that.
    async fn dismisses_the_version_warning(&mut self) -> Result<()> {
        const F2: &str = "\x1bOQ";
        const ESCAPE: &str = "\x1b";
        self.0.wait_until("one warning", |screen| screen.contains("1 warning ")).await?;
        self.0.press(F2)?;
        let is_open = |screen: &str| screen.contains("1 of 1") && screen.contains("older than your Codex CLI");
        self.0.wait_until("the version warning", is_open).await?;
        self.0.press(ESCAPE)?;
        let is_gone = |screen: &str| screen.contains(EMPTY_PROMPT) && !screen.contains(WARNING_MARK);
        self.0.wait_until("the warning to go", is_gone).await
    }

    async fn enters(&mut self, text: &str) -> Result<()> {
        self.sees(&[EMPTY_PROMPT]).await?;
        // As a paste: after fast typing, the client takes Enter for a line break.
        self.0.press(&format!("\x1b[200~{text}\x1b[201~"))?;
        self.sees(&[&format!("› {text}")]).await?;
        self.0.press("\r")
    }

    async fn quits(mut self) -> Result<()> {
        self.enters("/quit").await?;
        self.0.wait_for_success().await
    }

    async fn sees_turn_end(&mut self, number: usize, answer: &str) -> Result<()> {
        self.0.wait_until("the turn's end", |screen| screen.matches(TURN_ENDED).count() == number).await?;
        self.sees(&[answer]).await
    }

    async fn sees_turn_end_after(&mut self, text: &str) -> Result<()> {
        let has_ended = |screen: &str| screen.rsplit_once(text).is_some_and(|(_, rest)| rest.contains(TURN_ENDED));
        self.0.wait_until(&format!("the turn's end after {text:?}"), has_ended).await
    }

    async fn sees(&mut self, texts: &[&str]) -> Result<()> {
        self.0.wait_until(&format!("{texts:?}"), |screen| texts.iter().all(|text| screen.contains(text))).await?;
        let screen = self.0.screen();
        ensure!(!screen.contains([ERROR_MARK, WARNING_MARK]), "the client shows an error or a warning:\n{screen}");
        Ok(())
    }
}
