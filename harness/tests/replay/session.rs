//! Writes a recording, with no more in it than a replay reads.

use assert_cmd::Command;
use serde_json::{Value, json};

use crate::project::Project;

pub struct Session {
    lines: Vec<Value>,
    /// The thread of the messages that follow. Its turn has the same id with `-turn`.
    pub thread: &'static str,
}

impl Session {
    /// A client that has started one thread.
    pub fn new(thread_params: Value) -> Self {
        let mut session = Self { lines: vec![], thread: "" };
        let params =
            json!({ "clientInfo": { "name": "test", "version": "1" }, "capabilities": { "experimentalApi": true } });
        session.call("initialize", params, json!({})).start_thread("a", thread_params);
        session
    }

    pub fn start_thread(&mut self, id: &'static str, params: Value) -> &mut Self {
        self.thread = id;
        let result = json!({ "thread": { "id": id }, "approvalPolicy": params["approvalPolicy"] });
        self.call("thread/start", params, result)
    }

    pub fn call(&mut self, method: &str, params: Value, result: Value) -> &mut Self {
        self.exchange(["in", "out"], method, params, result)
    }

    pub fn turn(&mut self, text: &str) -> &mut Self {
        self.turn_with(json!({ "input": [{ "type": "text", "text": text }] }))
    }

    pub fn turn_with(&mut self, mut params: Value) -> &mut Self {
        params["threadId"] = self.thread.into();
        self.call("turn/start", params, json!({ "turn": { "id": format!("{}-turn", self.thread) } }))
    }

    /// The item starts, is asked about if there is a decision, and completes.
    pub fn item(&mut self, mut item: Value, decision: Option<Value>) -> &mut Self {
        item["id"] = format!("item-{}", self.lines.len()).into();
        self.notify("item/started", json!({ "item": item }));
        if let Some(decision) = decision {
            let method = format!("item/{}/requestApproval", item["type"].as_str().unwrap());
            let params = self.scoped(json!({ "itemId": item["id"] }));
            self.exchange(["out", "in"], &method, params, json!({ "decision": decision }));
        }
        self.notify("item/completed", json!({ "item": item }))
    }

    pub fn say(&mut self, text: &str) -> &mut Self {
        self.item(json!({ "type": "agentMessage", "text": text }), None)
    }

    pub fn end_turn(&mut self, mut turn: Value) -> &mut Self {
        turn["id"] = format!("{}-turn", self.thread).into();
        self.notify("turn/completed", json!({ "turn": turn }))
    }

    pub fn complete(&mut self) -> &mut Self {
        self.end_turn(json!({ "status": "completed" }))
    }

    pub fn notify(&mut self, method: &str, params: Value) -> &mut Self {
        self.lines.push(json!({ "dir": "out", "msg": { "method": method, "params": self.scoped(params) } }));
        self
    }

    pub fn replay(&self, project: &Project) -> Command {
        project.write("session.jsonl", &self.lines.iter().map(|line| format!("{line}\n")).collect::<String>());
        project.conform(&["replay", "session.jsonl"])
    }

    /// The scenario, once it has passed on these targets.
    pub fn passes_on(&self, targets: &str) -> String {
        let project = Project::new(&[]);
        self.replay(&project).args(["--target", targets]).assert().success();
        self.replay(&project).args(["--save", "session.yaml"]).assert().success();
        project.read("session.yaml")
    }

    fn exchange(&mut self, [there, back]: [&str; 2], method: &str, params: Value, result: Value) -> &mut Self {
        let id = self.lines.len();
        self.lines.push(json!({ "dir": there, "msg": { "id": id, "method": method, "params": params } }));
        self.lines.push(json!({ "dir": back, "msg": { "id": id, "result": result } }));
        self
    }

    fn scoped(&self, mut params: Value) -> Value {
        (params["threadId"], params["turnId"]) = (self.thread.into(), format!("{}-turn", self.thread).into());
        params
    }
}
