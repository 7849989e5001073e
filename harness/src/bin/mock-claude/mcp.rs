//! A client of MCP servers: those that live in the host, and the user's own on standard streams.

use std::process::Stdio;

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{ChildStdin, ChildStdout, Command};
use tokio_util::sync::CancellationToken;

use crate::host::Host;

/// It ends when its input closes.
pub struct Server {
    input: ChildStdin,
    output: Lines<BufReader<ChildStdout>>,
}

pub async fn connect(host: &Host) {
    let (mut servers, never) = (host.state.borrow().setup.sdk_mcp_servers.clone(), CancellationToken::new());
    for (name, server) in host.config.mcp_servers.iter().filter_map(|(name, entry)| Some((name, Server::start(entry)?)))
    {
        host.servers.lock().await.insert(name.clone(), server);
        servers.push(name.clone());
    }
    for server in servers {
        let client = json!({ "name": "claude-code", "version": "2.1.358" });
        let hello = json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client });
        send(host, &server, json!({ "id": 0, "method": "initialize", "params": hello }), &never).await;
        send(host, &server, json!({ "method": "notifications/initialized" }), &never).await;
        let listed = send(host, &server, json!({ "id": 1, "method": "tools/list" }), &never).await;
        let names = listed["result"]["tools"].as_array().into_iter().flatten().filter_map(|tool| tool["name"].as_str());
        host.state.borrow_mut().mcp_tools.extend(names.map(|name| format!("mcp__{server}__{name}")));
    }
}

/// Returns the result's content as blocks for the model, or the text of its error.
pub async fn call(host: &Host, call: &Value, interrupted: &CancellationToken) -> Result<Value, String> {
    let name = call["name"].as_str().and_then(|name| name.strip_prefix("mcp__")?.split_once("__"));
    let (server, tool) = name.unwrap_or_default();
    let params = json!({ "name": tool, "arguments": call["input"], "_meta": { "claudecode/toolUseId": call["id"] } });
    let reply = send(host, server, json!({ "id": 2, "method": "tools/call", "params": params }), interrupted).await;
    let Some(content) = reply["result"]["content"].as_array() else {
        return Err(reply["error"]["message"].as_str().unwrap_or("The MCP server gave no answer.").into());
    };
    if reply["result"]["isError"] == true {
        return Err(content.iter().filter_map(|block| block["text"].as_str()).collect::<Vec<_>>().join("\n"));
    }
    let for_model = |block: &Value| match block["type"].as_str() {
        Some("image") => {
            json!({ "type": "image", "source": { "type": "base64", "media_type": block["mimeType"], "data": block["data"] } })
        }
        _ => block.clone(),
    };
    Ok(content.iter().map(for_model).collect())
}

async fn send(host: &Host, server: &str, mut message: Value, interrupted: &CancellationToken) -> Value {
    message["jsonrpc"] = "2.0".into();
    if let Some(own) = host.servers.lock().await.get_mut(server) {
        let exchange = own.exchange(host, server, message, interrupted);
        return interrupted.run_until_cancelled(exchange).await.flatten().unwrap_or_default();
    }
    let request = json!({ "subtype": "mcp_message", "server_name": server, "message": message });
    host.ask(request, interrupted).await.unwrap_or_default()["mcp_response"].clone()
}

impl Server {
    fn start(entry: &Value) -> Option<Self> {
        let mut command = Command::new(entry["command"].as_str()?);
        command.args(entry["args"].as_array().into_iter().flatten().filter_map(Value::as_str));
        let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().ok()?;
        Some(Self { input: child.stdin?, output: BufReader::new(child.stdout?).lines() })
    }

    /// Returns the reply to a request, and meanwhile passes the server's elicitations on to the host.
    async fn exchange(
        &mut self,
        host: &Host,
        name: &str,
        mut message: Value,
        interrupted: &CancellationToken,
    ) -> Option<Value> {
        loop {
            self.input.write_all(format!("{message}\n").as_bytes()).await.ok()?;
            message.get("id")?;
            let heard: Value = serde_json::from_str(&self.output.next_line().await.ok()??).ok()?;
            if heard["method"] != "elicitation/create" {
                return Some(heard);
            }
            let form = &heard["params"];
            let request = json!({
                "subtype": "elicitation", "mcp_server_name": name, "mode": "form",
                "message": form["message"], "requested_schema": form["requestedSchema"],
            });
            message = json!({ "jsonrpc": "2.0", "id": heard["id"], "result": host.ask(request, interrupted).await? });
        }
    }
}
