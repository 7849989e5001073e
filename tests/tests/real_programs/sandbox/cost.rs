//! Prints what the sandbox adds to a command of Claude's, beside what `codex sandbox` adds to one. It judges no time.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use codex_conform::stack::Transport;
use end_to_end::{Client, Host};
use serde_json::json;

const ROUNDS: usize = 3;
const COMMANDS: usize = 8;

pub async fn print() -> Result<()> {
    let host = Host::new(&[]).await?;
    let mut server = host.start(Transport::Stdio)?;
    let mut client = Client::new(server.connect().await?).await?;
    let mut times = [const { Vec::new() }; 4];
    for _ in 0..ROUNDS {
        times[0].extend(through_claude(&host, &mut client, "workspace-write").await?);
        times[1].extend(through_claude(&host, &mut client, "danger-full-access").await?);
        times[2].extend(directly(&host, r#""$CODEX_REAL" sandbox -c sandbox_mode=workspace-write --"#).await?);
        times[3].extend(directly(&host, "").await?);
    }
    let [confined, free, under_codex, bare] = times.map(|mut times| {
        times.sort();
        times[times.len() / 2].as_secs_f64() * 1e3
    });
    let (ours, theirs) = (confined - free, under_codex - bare);
    println!("\nclaude-codex adds {ours:.1} ms a command ({confined:.1} confined, {free:.1} free)");
    println!("codex sandbox adds {theirs:.1} ms a command ({under_codex:.1} confined, {bare:.1} free)");
    println!("ratio {:.2}, from medians of {}", ours / theirs, ROUNDS * COMMANDS);
    Ok(())
}

/// From each command's start to its end, as the client sees them. The first also starts Claude Code's shell.
async fn through_claude(host: &Host, client: &mut Client, sandbox: &str) -> Result<Vec<Duration>> {
    host.script(&[vec![json!({ "run": "/bin/true" }); COMMANDS + 1], vec![json!({ "say": "Done." })]].concat())?;
    client.start_chat(json!({ "approvalPolicy": "never", "sandbox": sandbox }), "Go").await?;
    client.next("item/completed").await?;
    let mut times = vec![];
    for _ in 0..=COMMANDS {
        client.next("item/started").await?;
        let start = Instant::now();
        let ended = client.next("item/completed").await?;
        times.push(start.elapsed());
        ensure!(ended["params"]["item"]["exitCode"] == 0, "the command failed: {ended}");
    }
    client.next("turn/completed").await?;
    Ok(times.split_off(1))
}

async fn directly(host: &Host, launcher: &str) -> Result<Vec<Duration>> {
    let mut times = vec![];
    for _ in 0..COMMANDS {
        let start = Instant::now();
        host.run(&format!("exec {launcher} /bin/true")).await?;
        times.push(start.elapsed());
    }
    Ok(times)
}
