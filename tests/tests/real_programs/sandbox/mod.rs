//! The sandbox, through real Claude Code, on the tests' own files and listeners.

pub mod cost;
pub mod table;

use anyhow::{Result, ensure};
use codex_conform::stack::{Link, Transport, poll};
use end_to_end::{Client, Host, patiently};
use serde_json::{Value, json};

/// Runs these replies of the model in one turn, and returns what its commands printed.
async fn outputs(host: &Host, link: Link, config: Value, script: &[Value]) -> Result<Vec<String>> {
    host.script(&[script, &[json!({ "say": "Done." })]].concat())?;
    let mut client = Client::new(link).await?;
    client.start_chat(json!({ "approvalPolicy": "never", "config": config }), "Go").await?;
    let mut printed = vec![];
    loop {
        let item = client.next("item/completed").await?["params"]["item"].take();
        if item["text"] == "Done." {
            return Ok(printed);
        }
        printed.extend(item["aggregatedOutput"].as_str().map(|output| output.trim().to_owned()));
    }
}

pub async fn it_covers_every_way_to_run_a_command() -> Result<()> {
    let host = Host::new(&[]).await?;
    let attempt = |name: &str| format!("touch ../{name} 2> {name}.tmp; mv {name}.tmp {name}");
    let script = [
        json!({ "tool": "Agent", "input": { "description": "Try", "prompt": "Try it", "run_in_background": false } }),
        json!({ "run": attempt("subagent") }),
        json!({ "say": "Tried." }),
        json!({ "tool": "Bash", "input": { "command": attempt("background") + "; sleep 600", "run_in_background": true } }),
        json!({ "tool": "Monitor", "input": { "command": attempt("monitor") + "; sleep 600", "description": "Try", "timeout_ms": 600_000 } }),
        json!({ "run": "until test -e background -a -e monitor; do sleep 0.01; done" }),
    ];
    let mut server = host.start(Transport::Stdio)?;
    outputs(&host, server.connect().await?, json!({}), &script).await?;
    for name in ["subagent", "background", "monitor"] {
        let said = host.file(name);
        ensure!(
            said.as_ref().is_some_and(|said| said.contains("Read-only file system")),
            "the {name} command said {said:?}"
        );
    }
    server.stop().await?;
    placeholders_go(&host).await
}

pub async fn stop_ends_a_command_gently_and_cleans_up() -> Result<()> {
    let host =
        Host::new(&[json!({ "run": "trap 'echo yes > trapped; exit' TERM; echo yes > started; sleep 600 & wait" })])
            .await?;
    let mut server = host.start(Transport::Stdio)?;
    let mut client = Client::new(server.connect().await?).await?;
    let thread = client.start_chat(json!({}), "Wait").await?;
    patiently("the command", poll(async || Ok(host.file("started")))).await?;
    client.call("turn/interrupt", json!({ "threadId": thread, "turnId": "" })).await?;
    placeholders_go(&host).await?;
    ensure!(host.file("trapped").is_some(), "the command got no SIGTERM");
    Ok(())
}

async fn placeholders_go(host: &Host) -> Result<()> {
    patiently("the placeholders to go", poll(async || Ok((!host.run("ls -A").await?.contains('.')).then_some(()))))
        .await
}

pub async fn a_networked_command_cannot_drive_the_adapter() -> Result<()> {
    let networked = || json!({ "sandbox_workspace_write.network_access": true });
    let host = Host::new(&[]).await?;
    let (_server, url) = host.listen("127.0.0.1:0").await?;
    let address = url.trim_start_matches("ws://");
    let upgrade = format!(
        r"exec 3<>/dev/tcp/{} && printf 'GET / HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n%b' \
        'Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n' >&3 && read -r _ status _ <&3 && echo $status",
        address.replace(':', "/")
    );
    let connect = async || Link::over_websocket(&url, tokio::net::TcpStream::connect(address).await?).await;
    let script = [json!({ "run": format!("{upgrade}; touch tried; until test -e joined; do sleep 0.01; done") })];
    let user_joins = async {
        patiently("the command", poll(async || Ok(host.file("tried")))).await?;
        Client::new(connect().await?).await?;
        host.run("touch joined").await
    };
    let (printed, _) = tokio::try_join!(outputs(&host, connect().await?, networked(), &script), user_joins)?;
    ensure!(printed == ["403"], "over TCP the command got {printed:?}");

    let mut server = host.start(Transport::Unix)?;
    let knock = r#"perl -MIO::Socket::UNIX -e 'print IO::Socket::UNIX->new("../run/1.sock") ? "open" : "closed"'"#;
    let link = server.connect().await?;
    ensure!(host.run(knock).await? == "open", "the test does not find the socket");
    let printed = outputs(&host, link, networked(), &[json!({ "run": knock })]).await?;
    ensure!(printed == ["closed"], "on the socket the command got {printed:?}");
    Ok(())
}

pub async fn domain_rules_need_real_codex() -> Result<()> {
    let mut host = Host::new(&[]).await?;
    let config = json!({
        "sandbox_workspace_write.network_access": true,
        "features.network_proxy": { "enabled": true, "domains": { "127.0.0.1": "allow", "localhost": "deny" } },
    });
    // The mock model answers 404 here.
    let fetch = |options: &str, name| json!({ "run": format!("curl -s -o /dev/null -w '%{{http_code}}' {options} {}", host.model.url.replace("127.0.0.1", name)) });
    let script = [
        fetch("--noproxy ''", "127.0.0.1"),
        fetch("--noproxy ''", "localhost"),
        fetch("--noproxy '*'", "127.0.0.1"),
        json!({ "run": "touch .claude/x ../x 2>&1 | wc -l" }),
    ];
    let mut server = host.start(Transport::Stdio)?;
    let printed = outputs(&host, server.connect().await?, config.clone(), &script).await?;
    ensure!(printed == ["404", "403", "000", "2"], "with Codex's proxy the commands got {printed:?}");

    let codex = host.env.insert("CODEX_REAL".into(), "/no/codex".into()).unwrap_or_default();
    host.set("CLAUDE_CODEX_BWRAP", codex.replace("bin/codex", "codex-resources/bwrap"));
    let mut server = host.start(Transport::Stdio)?;
    host.script(&[script[0].clone(), json!({ "say": "Done." })])?;
    let mut client = Client::new(server.connect().await?).await?;
    client.start_chat(json!({ "config": config }), "Go").await?;
    let warning = client.next("warning").await?;
    ensure!(warning.to_string().contains("The network stays off"), "the user was told {warning}");
    let item = client.next("item/completed").await?;
    ensure!(item["params"]["item"]["aggregatedOutput"] == "000\n", "without Codex the command got {item}");
    Ok(())
}
