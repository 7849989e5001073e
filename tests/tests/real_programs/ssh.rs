//! The App's remote sequence through a real sshd, as an ordinary user who has run `install`.

use std::net::{Ipv4Addr, TcpListener};

use anyhow::{Result, bail, ensure};
use codex_conform::stack::poll;
use codex_conform::stack::programs::CODEX_VERSION;
use end_to_end::{Host, patiently};
use tokio::process::{Child, Command};

/// Codex is where its installer puts it, and the adapter is a download.
const FURNISH_HOME: &str = r#"set -e; cd ~
    mkdir -p .local/bin .local/lib/codex/bin .claude-codex Downloads
    cp "$CODEX_REAL" .local/lib/codex/bin/ && cp -R "${CODEX_REAL%/bin/codex}/codex-resources" .local/lib/codex/
    ln -s ../lib/codex/bin/codex .local/bin/codex
    cp -L ../bin/codex Downloads/claude-codex && cp -L ../bin/claude .local/bin/claude
    env | grep -E '^(ANTHROPIC_|CLAUDE_CODE_|CLAUDE_CODEX_IDLE|TMPDIR)' > .claude-codex/runtime.env"#;

/// The user exists only in the server's mount namespace, and the server is that user's own.
const SERVE: &str = r#"set -e; cd ~/..
    for key in host_key user_key; do ssh-keygen -q -t ed25519 -N '' -f $key; done
    echo "scratch $(cat host_key.pub)" > known_hosts
    echo "ordinary:*:65534:65534::$HOME:/bin/bash" > passwd
    cp "$SSHD" sshd && chown -hR 65534:65534 .
    exec unshare --mount sh -c 'mount --bind passwd /etc/passwd && exec "$@"' - \
        setpriv --reuid=65534 --regid=65534 --clear-groups "$PWD/sshd" -D -e -f /dev/null -h "$PWD/host_key" \
        -o "ListenAddress 127.0.0.1:$PORT" -o "AuthorizedKeysFile $PWD/user_key.pub" -o 'PidFile none' \
        -o 'StrictModes no' -o 'AuthenticationMethods publickey'"#;

/// Runs `$0` as the App does: in an interactive login shell, with Codex's folder first on `PATH`.
const LOG_IN: &str = r#"cd ~/..
    payload='PATH="${CODEX_INSTALL_DIR:-$HOME/.local/bin}:$PATH"; '$0
    exec ssh -F /dev/null -i user_key -p "$PORT" -o BatchMode=yes -o IdentitiesOnly=yes -o HostKeyAlias=scratch \
        -o UserKnownHostsFile=known_hosts ordinary@127.0.0.1 "exec \$SHELL -l -i -c ${payload@Q}""#;

pub async fn the_app_finds_the_installed_adapter() -> Result<()> {
    let mut host = Host::new(&[]).await?;
    host.set("CLAUDE_CODEX_IDLE_EXIT_MS", 2000);
    host.run(FURNISH_HOME).await?;
    let _sshd = serve(&mut host).await?;
    let expect = async |line, text: &str| {
        let output = host.run(line).await?;
        ensure!(output.contains(text), "`{line}` printed {output}");
        Ok(())
    };
    let real_version = format!("codex-cli {CODEX_VERSION}\n");
    expect("id -un", "ordinary").await?;
    expect("codex --version", &real_version).await?;

    host.run("Downloads/claude-codex install --yes && rm -r Downloads").await?;
    expect("codex --version", "(claude-codex)").await?;
    expect("codex completion bash", "_codex()").await?;
    expect("claude-codex doctor >&2 && claude-codex doctor", real_version.trim()).await?;
    crate::app::remote_sequence(&host).await?;

    host.run("claude-codex uninstall --yes").await?;
    expect("codex --version", &real_version).await
}

/// From here on, the host's commands go through the server.
async fn serve(host: &mut Host) -> Result<Child> {
    host.set("PORT", TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?.port());
    host.set("SSHD", std::env::var("SSHD").unwrap_or("/usr/sbin/sshd".into()));
    let log = host.scratch.root().join("sshd.log");
    let mut sshd = Command::from(host.shell(SERVE)).stderr(std::fs::File::create(&log)?).kill_on_drop(true).spawn()?;
    let listening = poll(async || match (sshd.try_wait()?, std::fs::read_to_string(&log)?) {
        (Some(_), log) => bail!("it ended: {log}"),
        (None, log) => Ok(log.contains("Server listening").then_some(())),
    });
    patiently("sshd (install it, or set SSHD to its path)", listening).await?;
    host.interpreter = ["/bin/bash", "-c", LOG_IN].map(String::from).into();
    Ok(sshd)
}
