//! A small client of the protocol.

use anyhow::{Context, Result, ensure};
use codex_conform::stack::Link;
use serde_json::{Value, json};

use crate::patiently;

pub struct Client(Link);

impl Client {
    /// Shakes hands as the App does: with a string id, and without `initialized`.
    pub async fn new(link: Link) -> Result<Self> {
        let mut client = Self(link);
        let params = json!({
            "clientInfo": { "name": "codex_desktop", "version": "1" }, "capabilities": { "experimentalApi": true },
        });
        client.call("initialize", params).await?;
        Ok(client)
    }

    /// Returns the result, and passes over what comes before it.
    pub async fn call(&mut self, method: &str, params: Value) -> Result<Value> {
        self.send(json!({ "id": method, "method": method, "params": params })).await?;
        let mut reply = self.next_with("id", method).await?;
        ensure!(reply.get("result").is_some(), "{method} failed: {reply}");
        Ok(reply["result"].take())
    }

    /// Starts a turn in a new thread, and returns the thread's id.
    pub async fn start_chat(&mut self, settings: Value, prompt: &str) -> Result<Value> {
        let thread = self.call("thread/start", settings).await?["thread"]["id"].take();
        self.call("turn/start", json!({ "threadId": thread, "input": [{ "type": "text", "text": prompt }] })).await?;
        Ok(thread)
    }

    pub async fn send(&mut self, message: Value) -> Result<()> {
        self.0.send(message.to_string()).await
    }

    /// Returns the next notification or request with this method.
    pub async fn next(&mut self, method: &str) -> Result<Value> {
        self.next_with("method", method).await
    }

    async fn next_with(&mut self, field: &str, value: &str) -> Result<Value> {
        patiently(value, async {
            loop {
                let message: Value = serde_json::from_str(&self.0.receive().await.context("the server hung up")?)?;
                if message[field] == value {
                    return Ok(message);
                }
            }
        })
        .await
    }
}
