//! The commands that the desktop App is reported to run on a remote host. The App itself is not run.

use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use codex_conform::stack::{Link, Transport, poll};
use end_to_end::{Client, Host, patiently};
use serde_json::json;
use tokio::process::{Child, Command};

const START_DAEMON: &str = "mkdir -p ~/.codex/app-server-control && \
    { nohup codex -c features.code_mode_host=true app-server --listen unix:// \
      >~/.codex/app-server-control/app-server.log 2>&1 </dev/null & }";
const APPROVAL: &str = "item/commandExecution/requestApproval";

pub async fn an_approval_outlives_a_dropped_link() -> Result<()> {
    let mut host = Host::new(&[]).await?;
    host.set("CLAUDE_CODEX_IDLE_EXIT_MS", 2000);
    remote_sequence(&host).await
}

/// The host needs a short CLAUDE_CODEX_IDLE_EXIT_MS.
pub async fn remote_sequence(host: &Host) -> Result<()> {
    host.script(&[json!({ "run": "echo made > made.txt; echo out$((1+1))" }), json!({ "say": "It is made." })])?;
    let outcome = drop_the_link_during_an_approval(host).await;
    // After a failure the daemon would wait for its answer for ever.
    outcome.and(host.run("codex app-server daemon stop").await.map(drop))
}

async fn drop_the_link_during_an_approval(host: &Host) -> Result<()> {
    let (mut proxy, mut client) = connect(host).await?;
    let settings = json!({ "cwd": host.scratch.workspace(), "approvalPolicy": "untrusted" });
    let thread = client.start_chat(settings, "Make a file").await?;
    let request = client.next(APPROVAL).await?;
    proxy.kill().await?;
    // Once a later server has left for idleness, the period has passed for the daemon too.
    host.run("codex app-server --listen unix://$HOME/clock/socket").await?;

    let (proxy, mut client) = connect(host).await?;
    let resumed = client.call("thread/resume", json!({ "threadId": thread })).await?;
    ensure!(resumed["thread"]["turns"][0]["status"] == "inProgress", "the turn did not go on: {resumed}");
    let again = client.next(APPROVAL).await?;
    ensure!(again == request, "expected {request} again, but got {again}");
    ensure!(host.file("made.txt").is_none(), "the command ran before it was approved");

    client.send(json!({ "id": again["id"], "result": { "decision": "accept" } })).await?;
    let turn = client.next("turn/completed").await?["params"]["turn"].take();
    ensure!(turn["status"] == "completed" && turn["items"][0]["text"] == "It is made.", "the turn ended as {turn}");
    ensure!(host.file("made.txt").as_deref() == Some("made\n"), "the command did not run");
    host.ensure_model_got(&["Make a file", "out2"])?;

    drop((proxy, client));
    let socket = host.scratch.codex_home().join("app-server-control/app-server-control.sock");
    patiently("the idle exit", poll(async || Ok((!socket.exists()).then_some(())))).await
}

/// The App goes through all of this for each connection.
async fn connect(host: &Host) -> Result<(Child, Client)> {
    let version = host.run("command -v codex >/dev/null && codex --version").await?;
    ensure!(version.starts_with("codex-cli 0."), "the version is {version}");
    host.run(START_DAEMON).await?;
    let mut command = Command::from(host.shell("exec codex app-server proxy"));
    let mut proxy = command.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true).spawn()?;
    let (output, input) = proxy.stdout.take().zip(proxy.stdin.take()).context("the proxy has no pipes")?;
    let upgrade = Link::over_websocket("ws://codex-app-server/rpc", tokio::io::join(output, input));
    Ok((proxy, Client::new(patiently("the upgrade", upgrade).await?).await?))
}

pub async fn a_logged_out_claude_code_says_what_to_do() -> Result<()> {
    let mut host = Host::new(&[]).await?;
    host.env.remove("ANTHROPIC_API_KEY");
    let mut server = host.start(Transport::Stdio)?;
    let mut client = Client::new(server.connect().await?).await?;
    client.start_chat(json!({}), "Hello").await?;
    let turn = client.next("turn/completed").await?["params"]["turn"].take();
    let advises = turn["error"]["message"].as_str().is_some_and(|message| message.contains("`claude auth login`"));
    ensure!(turn["status"] == "failed" && advises, "the turn ended as {turn}");
    drop(client);
    patiently("the server to end", server.stop()).await
}
