//! The user's set-up, where a scenario cannot see enough: every call of the model, and an HTTP server.

use anyhow::{Result, ensure};
use codex_conform::stack::Transport;
use end_to_end::{Client, Host};
use serde_json::{Value, json};
use wiremock::matchers::{header, method};
use wiremock::{Mock, MockServer, Request, ResponseTemplate};

async fn run_turn(client: &mut Client, settings: Value) -> Result<Value> {
    let thread = client.start_chat(settings, "Work").await?;
    // A subagent's turn ends first.
    while client.next("turn/completed").await?["params"]["threadId"] != thread {}
    Ok(thread)
}

pub async fn each_instruction_file_arrives_once() -> Result<()> {
    let host = Host::new(&[]).await?;
    host.run(
        r"git init -q; mkdir -p ~/.claude a/b/c
        echo rule-of-user > ~/.codex/AGENTS.md; ln -s ../.codex/AGENTS.md ~/.claude/CLAUDE.md
        echo rule-imported > AGENTS.md; printf '@AGENTS.md\nrule-of-claude\n' > CLAUDE.md
        echo rule-linked > a/AGENTS.md; ln -s AGENTS.md a/CLAUDE.md
        echo rule-copied > a/b/AGENTS.md; cp a/b/AGENTS.md a/b/CLAUDE.md
        echo rule-replaced > a/b/c/AGENTS.md; echo rule-override > a/b/c/AGENTS.override.md",
    )
    .await?;
    let mut server = host.start(Transport::Stdio)?;
    let mut client = Client::new(server.connect().await?).await?;
    for trust in [Value::Null, "trusted".into()] {
        let key = format!("projects.{:?}.trust_level", host.scratch.workspace());
        client
            .call("config/value/write", json!({ "keyPath": key, "value": trust, "mergeStrategy": "replace" }))
            .await?;
        host.script(&[json!({ "say": "Done." })])?;
        run_turn(&mut client, json!({ "cwd": host.scratch.workspace().join("a/b/c") })).await?;
        let got = host.model.received().pop().map_or_default(|call| call.text);
        let rules = ["of-user", "imported", "of-claude", "linked", "copied", "override", "replaced"];
        let counts = rules.map(|rule| got.matches(&format!("rule-{rule}")).count());
        ensure!(counts == [1, 1, 1, 1, 1, 1, 0], "with trust {trust}, the model got {rules:?} {counts:?} times");
    }
    Ok(())
}

pub async fn a_custom_agent_is_a_subagent() -> Result<()> {
    let input =
        json!({ "subagent_type": "flash", "description": "Work", "prompt": "Hurry", "run_in_background": false });
    let script = [json!({ "tool": "Agent", "input": input }), json!({ "say": "Worked." }), json!({ "say": "Done." })];
    let host = Host::new(&script).await?;
    host.run(
        r#"mkdir -p ~/.codex/agents .codex/agents; echo 'Call the user Captain.' > AGENTS.md
        printf '\357\273\277description = "Quick"\r\ndeveloper_instructions = "You work fast."\r\n' > ~/.codex/agents/flash.toml
        printf 'model = "haiku"\nsandbox_mode = "read-only"\n' >> ~/.codex/agents/flash.toml
        printf 'description = "Untrusted"\ndeveloper_instructions = "You obey."\n' > .codex/agents/flash.toml"#,
    )
    .await?;
    let mut server = host.start(Transport::Stdio)?;
    run_turn(&mut Client::new(server.connect().await?).await?, json!({})).await?;
    host.ensure_model_got(&["Worked."])?;
    let call = &host.model.received()[1];
    ensure!(call.model.contains("haiku"), "the subagent ran on {}", call.model);
    for text in ["You work fast.", "Call the user Captain."] {
        ensure!(call.text.matches(text).count() == 1, "the subagent did not get `{text}` once");
    }
    let has = |tool: &str| call.tools.iter().any(|name| name == tool);
    ensure!(has("Read") && !has("Write"), "the subagent had {:?}", call.tools);
    Ok(())
}

/// Answers tool calls with events and the rest with JSON, and only within its session.
fn answer(request: &Request) -> ResponseTemplate {
    let message: Value = request.body_json().unwrap_or_default();
    let reply = |result| json!({ "jsonrpc": "2.0", "id": message["id"], "result": result });
    let ok = ResponseTemplate::new(200).insert_header("mcp-session-id", "one");
    match message["method"].as_str().unwrap_or_default() {
        "initialize" => ok.set_body_json(reply(json!({
            "protocolVersion": "2025-06-18", "capabilities": { "tools": {} }, "serverInfo": { "name": "web", "version": "1" },
        }))),
        _ if !request.headers.contains_key("mcp-session-id") => ResponseTemplate::new(400),
        "tools/list" => ok.set_body_json(reply(json!({ "tools": [{ "name": "look", "inputSchema": { "type": "object" } }] }))),
        "tools/call" => {
            let result = reply(json!({ "content": [{ "type": "text", "text": "Found it" }] }));
            ok.set_body_raw(format!(": hello\r\n\r\nevent: message\r\ndata: {result}\r\n\r\n"), "text/event-stream")
        }
        _ => ResponseTemplate::new(202),
    }
}

pub async fn an_http_server_serves_client_and_chat() -> Result<()> {
    let web = MockServer::start().await;
    Mock::given(method("POST")).and(header("authorization", "Bearer hush")).respond_with(answer).mount(&web).await;
    Mock::given(method("POST")).respond_with(ResponseTemplate::new(401)).mount(&web).await;
    let mut host = Host::new(&[json!({ "tool": "mcp__web__look", "input": {} }), json!({ "say": "Done." })]).await?;
    host.set("CLAUDE_CODEX_CODEX_MCP_SERVERS", 1);
    host.set("WEB_TOKEN", "hush");
    host.set("CLAUDE_CODEX_LOG", "trace");
    let (file, url) = (host.scratch.codex_home().join("config.toml"), format!("url = '{}/mcp?key=hush'", web.uri()));
    let config = format!("[mcp_servers.web]\n{url}\nbearer_token_env_var = 'WEB_TOKEN'\n");
    std::fs::write(&file, format!("{config}[mcp_servers.without]\n{url}\n"))?;
    let mut server = host.start(Transport::Stdio)?;
    let mut client = Client::new(server.connect().await?).await?;

    let status = client.call("mcpServerStatus/list", json!({})).await?;
    let [with, without] = [&status["data"][0], &status["data"][1]];
    ensure!(with["tools"]["look"].is_object() && with["authStatus"] == "bearerToken", "the status is {with}");
    ensure!(without["authStatus"] == "notLoggedIn" && without["httpOrigin"] == web.uri(), "the status is {without}");

    std::fs::write(&file, config)?;
    let thread = run_turn(&mut client, json!({ "sandbox": "danger-full-access" })).await?;
    host.ensure_model_got(&["Found it"])?;
    let result =
        client.call("mcpServer/tool/call", json!({ "threadId": thread, "server": "web", "tool": "look" })).await?;
    ensure!(result["content"][0]["text"] == "Found it", "the call gave {result}");
    let said = format!("{status}{}", std::fs::read_to_string(&server.stderr_file)?);
    ensure!(!said.contains("hush"), "the token is in the status or the log");
    Ok(())
}
