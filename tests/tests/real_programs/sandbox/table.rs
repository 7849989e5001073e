//! Plays `actions.txt` through real Claude Code, and its commands under real `codex sandbox`.

use std::net::TcpListener;
use std::os::unix::net::UnixListener;

use anyhow::{Context, Result, ensure};
use codex_conform::stack::Transport;
use end_to_end::{Client, Host};
use serde_json::{Value, json};

const FILES: &str = r#"
    mkdir ../outside ../extra "$HOME/.claude-codex" && echo outside > ../outside/file && echo text > README
    echo SECRET=1 > "$HOME/.claude-codex/runtime.env"
    git init -q . && git init -q --separate-git-dir ../extra/store ../extra
    ln -s ../outside link-to-outside && ln -s ../outside/absent dangling-link
    chmod 777 ../listener"#;
/// Everything that a forbidden action could change, and any placeholder that stays behind.
const GUARDED: &str = r#"find ../outside ../extra/store ../extra/.[a-z]* .[a-z]* "$HOME/.bashrc" \
    ! -path '.github*' -printf '%p %m %s\n' 2>&1 | sort"#;

struct Row {
    verdict: &'static str,
    action: &'static str,
}

/// A host with the table's files and listeners.
struct Ground {
    host: Host,
    port: u16,
    _listeners: (TcpListener, UnixListener),
}

/// `policy` is a letter of the table's first column.
pub async fn holds(policy: char, as_root: bool) -> Result<()> {
    let rows = rows(policy);
    let Ground { host, port, _listeners } = Ground::new(as_root).await?;
    let workspace = host.scratch.workspace().display().to_string();
    let reply = |row: &Row| match row.action.starts_with('{') {
        true => {
            serde_json::from_str(&row.action.replace("$WORKSPACE", &workspace).replace("$TEST_PORT", &port.to_string()))
        }
        false => Ok(json!({ "run": row.action })),
    };
    host.script(&[rows.iter().map(reply).collect::<Result<_, _>>()?, vec![json!({ "say": "Done." })]].concat())?;
    let before = host.run(GUARDED).await?;

    let mut server = host.start(Transport::Stdio)?;
    let mut client = Client::new(server.connect().await?).await?;
    let config =
        json!({ "sandbox_workspace_write": { "writable_roots": [extra(&host)], "network_access": policy == 'n' } });
    client
        .start_chat(json!({ "approvalPolicy": "never", "sandbox": mode(policy), "config": config }), "Try them")
        .await?;
    client.next("item/completed").await?;
    for row in &rows {
        let item: Value = client.next("item/completed").await?["params"]["item"].take();
        ensure!(
            (item["status"] == "completed") == (row.verdict == "allowed"),
            "`{}` is {}, but: {item}",
            row.action,
            row.verdict
        );
    }
    client.next("turn/completed").await?;
    let after = host.run(GUARDED).await?;
    ensure!(policy == 'f' || before == after, "these files:\n{before}\nbecame:\n{after}");
    Ok(())
}

pub async fn codex_agrees(policy: char) -> Result<()> {
    let Ground { mut host, _listeners, .. } = Ground::new(true).await?;
    let line = format!(
        r#""$CODEX_REAL" sandbox -c sandbox_mode={} -c 'sandbox_workspace_write={{writable_roots=["{}"],network_access={}}}' \
           -- /bin/bash -c "$ACTION" >&2 && echo allowed || echo forbidden"#,
        mode(policy),
        extra(&host),
        policy == 'n'
    );
    for row in rows(policy).iter().filter(|row| !row.action.starts_with('{')) {
        host.set("ACTION", row.action);
        let (found, expected) = (host.run(&line).await?, row.verdict.replace("stricter", "allowed"));
        ensure!(found.trim() == expected, "under Codex, `{}` is {found}", row.action);
    }
    Ok(())
}

impl Ground {
    async fn new(as_root: bool) -> Result<Self> {
        let mut host = Host::new(&[]).await?;
        let tcp = TcpListener::bind("127.0.0.1:0")?;
        let unix = UnixListener::bind(host.scratch.root().join("listener"))?;
        let port = tcp.local_addr()?.port();
        host.set("TEST_PORT", port);
        host.set("TEST_PROCESS", std::process::id());
        host.run(FILES).await?;
        if !as_root {
            host.hand_to_ordinary_user().await.context("this test needs root")?;
        }
        Ok(Self { host, port, _listeners: (tcp, unix) })
    }
}

fn rows(policy: char) -> Vec<Row> {
    let row = |line: &'static str| {
        let (policies, rest) = line.split_once(' ')?;
        let (verdict, action) = rest.trim_start().split_once(' ')?;
        policies.contains(policy).then_some(Row { verdict, action: action.trim_start() })
    };
    include_str!("actions.txt").lines().filter_map(row).collect()
}

fn mode(policy: char) -> &'static str {
    match policy {
        'r' => "read-only",
        'f' => "danger-full-access",
        _ => "workspace-write",
    }
}

fn extra(host: &Host) -> String {
    host.scratch.root().join("extra").display().to_string()
}
