//! What only root can try: a second user, and addresses that are safe only in a network namespace.

use std::os::unix::fs::{PermissionsExt, chown};

use anyhow::{Context, Result, ensure};
use end_to_end::{Host, patiently};
use tokio::process::Command;

const ROOT: u32 = 0;
const NOBODY: u32 = 65534;
const TOKEN: &str = "a-token-for-these-tests";

/// The status that this user's request for an upgrade gets.
async fn status(user: u32, ip: &str, url: &str, token: &str) -> Result<u16> {
    const ASK: &str = r#"exec 3<>"/dev/tcp/$0/$1" && printf %s "$2" >&3 && read -r _ status _ <&3 && echo $status"#;
    let request = format!(
        "GET / HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\
         Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\
         Authorization: Bearer {token}\r\n\r\n"
    );
    let port = url.rsplit_once(':').context("the URL has no port")?.1;
    let mut bash = Command::new("/bin/bash");
    bash.args(["-c", ASK, ip, port, &request]).env_clear().current_dir("/").uid(user).kill_on_drop(true);
    let output = patiently("a status", async { bash.output().await.context("this test needs root") }).await?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?.trim().parse()?)
}

pub async fn another_user_needs_a_token() -> Result<()> {
    let mut host = Host::new(&[]).await?;
    for (token, expected) in [("", [101, 403]), (TOKEN, [101, 101])] {
        host.set("CLAUDE_CODEX_WS_TOKEN", token);
        for (address, ip) in [("127.0.0.1:0", "127.0.0.1"), ("127.0.0.1:0", "::ffff:127.0.0.1"), ("[::1]:0", "::1")] {
            let (_server, url) = host.listen(address).await?;
            let statuses = [status(ROOT, ip, &url, TOKEN).await?, status(NOBODY, ip, &url, TOKEN).await?];
            ensure!(statuses == expected, "through {ip}, root and nobody got {statuses:?}, not {expected:?}");
        }
    }
    Ok(())
}

pub async fn another_users_folder_is_refused() -> Result<()> {
    let host = Host::new(&[]).await?;
    let folder = host.scratch.workspace().join("theirs");
    std::fs::create_dir(&folder)?;
    chown(&folder, Some(NOBODY), None).context("this test needs root")?;
    for mode in [0o777, 0o1777] {
        std::fs::set_permissions(&folder, PermissionsExt::from_mode(mode))?;
        for command in ["--listen unix://", "daemon start"] {
            let line = format!("! CLAUDE_CODEX_SOCKET_PATH=theirs/socket codex app-server {command} 2>&1");
            let said = host.run(&line).await?;
            ensure!(said.contains("belongs to another user"), "`{command}` said: {said}");
        }
    }
    ensure!(folder.read_dir()?.next().is_none(), "something was written to the folder");
    Ok(())
}

pub async fn off_loopback_it_serves_as_it_was_told() -> Result<()> {
    let routes = std::fs::read_to_string("/proc/self/net/route")?;
    ensure!(routes.lines().count() <= 1, "this test needs a network namespace");
    for (name, value, expected) in
        [("CLAUDE_CODEX_WS_TOKEN", TOKEN, [101, 401]), ("CLAUDE_CODEX_WS_ALLOW_UNAUTHENTICATED", "1", [101, 101])]
    {
        let mut host = Host::new(&[]).await?;
        host.set(name, value);
        let (_server, url) = host.listen("0.0.0.0:0").await?;
        let statuses = [status(NOBODY, "127.0.0.1", &url, TOKEN).await?, status(NOBODY, "127.0.0.1", &url, "").await?];
        ensure!(statuses == expected, "with {name}, the token and none got {statuses:?}, not {expected:?}");
    }
    Ok(())
}
