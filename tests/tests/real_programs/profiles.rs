//! Model process profiles, between two mock APIs.

use anyhow::{Result, ensure};
use codex_conform::model::MockModel;
use codex_conform::scenario::Reply;
use codex_conform::stack::Transport;
use end_to_end::{Client, Host, patiently};
use serde_json::json;

pub async fn each_gets_its_own_credential_and_never_the_adapters() -> Result<()> {
    let mut host = Host::new(&[json!({ "say": "From the first." })]).await?;
    let script = [json!({ "run": "env > seen.txt" }), json!({ "say": "From the second." })];
    let second =
        MockModel::start(script.iter().map(Reply::parse).collect::<Result<_>>()?, &host.scratch.workspace()).await?;
    let profiles = json!([
        { "id": "first", "sdkModel": "sonnet", "inheritEnv": ["*"],
          "env": { "ANTHROPIC_BASE_URL": host.model.url, "ANTHROPIC_API_KEY": "${FIRST_KEY}", "CLAUDE_CONFIG_DIR": "~/first" } },
        { "id": "second", "sdkModel": "vendor/model-1", "inheritEnv": ["*"], "envFile": "~/second.env",
          "env": { "CLAUDE_CONFIG_DIR": "~/second" } },
        { "id": "keyless", "sdkModel": "sonnet", "inheritEnv": ["*"], "env": { "ANTHROPIC_BASE_URL": second.url } },
    ]);
    host.set("CLAUDE_CODEX_MODEL_PROFILES", profiles);
    host.set("FIRST_KEY", "key-of-the-first");
    for name in ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"] {
        host.set(name, "key-of-the-adapter");
    }
    let env_file = format!("ANTHROPIC_BASE_URL={}\r\nANTHROPIC_AUTH_TOKEN=key-of-the-second\r\n", second.url);
    host.run(&format!("umask 077; printf %s '{env_file}' > ~/second.env")).await?;

    let mut server = host.start(Transport::Stdio)?;
    let mut client = Client::new(server.connect().await?).await?;
    for (model, status) in [("first", "completed"), ("second", "completed"), ("keyless", "failed")] {
        let settings = json!({ "model": model, "sandbox": "danger-full-access", "approvalPolicy": "never" });
        client.start_chat(settings, &format!("Hello, {model}")).await?;
        let turn = client.next("turn/completed").await?["params"]["turn"].take();
        ensure!(turn["status"] == status, "the turn on {model} ended as {turn}");
    }
    drop(client);
    patiently("the server to end", server.stop()).await?;

    let credentials = [host.model.credentials(), second.credentials()];
    ensure!(credentials == [["key-of-the-first"], ["Bearer key-of-the-second"]], "the APIs got {credentials:?}");
    host.ensure_model_got(&["Hello, first"])?;
    let models: Vec<_> = second.received().into_iter().map(|call| call.model).collect();
    ensure!(models == ["vendor/model-1"; 2], "the second API was called for {models:?}");
    let seen = host.file("seen.txt").unwrap_or_default();
    ensure!(seen.contains("/second\n"), "the command did not run in the second profile");
    ensure!(!seen.contains("key-of-the-adapter") && !seen.contains("key-of-the-first"), "a command saw another's key");
    host.run("ls ~/first/projects/*/*.jsonl ~/second/projects/*/*.jsonl").await.map(drop)
}
