//! Walks through what the clients sent, and makes a step of each request.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::draft::Draft;
use super::params::Rebuilder;
use super::recording::{Recording, Timeline, entries, is_client_request, is_error, text};
use super::{allowed, turn};
use crate::scenario::Scenario;
use crate::traffic::{Direction, Kind, Message};

/// Where replies give the ids and cursors that later requests name.
const HANDLES: [(&str, &str); 6] = [
    ("turn", "/turn/id"),
    ("cursor", "/nextCursor"),
    ("cursor", "/backwardsCursor"),
    ("cursor", "/turnsBackwardsCursor"),
    ("cursor", "/itemsBackwardsCursor"),
    ("cursor", "/initialTurnsPage/nextCursor"),
];

/// The notification that follows a request. Waiting for it keeps it apart from the next request.
const FOLLOW_UPS: [(&str, &str); 9] = [
    ("thread/start", "thread/started"),
    ("thread/fork", "thread/started"),
    ("thread/resume", "thread/goal/cleared"),
    ("thread/name/set", "thread/name/updated"),
    ("thread/settings/update", "thread/settings/updated"),
    ("thread/archive", "thread/archived"),
    ("thread/unarchive", "thread/unarchived"),
    ("thread/delete", "thread/deleted"),
    ("thread/revert", "thread/reverted"),
];

const OPENS_THREAD: [&str; 3] = ["thread/start", "thread/resume", "thread/fork"];

pub struct Derived {
    pub scenario: Scenario,
    pub yaml: String,
    /// What was left out, with the first line of the recording that has it.
    pub omissions: Vec<(usize, String)>,
}

/// Requests with a method in `skipped` are left out too.
pub fn derive(recording: &Recording, skipped: &[String]) -> Result<Derived> {
    let timeline = Timeline::new(&recording.entries);
    let mut session = Session {
        timeline: &timeline,
        skipped,
        draft: Draft::default(),
        played: HashSet::new(),
        open: vec![],
        permissions: HashMap::new(),
        has_steer: false,
    };
    (0..timeline.messages.len()).for_each(|place| session.play(place));
    let Session { mut draft, has_steer, .. } = session;
    ensure!(draft.steps.iter().any(|step| step.get("call").is_some()), "it has no request that can be replayed");
    // Codex would drop a reply that is steered and Claude Code finishes it, and one script must serve both.
    for step in draft.steps.iter_mut().filter(|step| has_steer && OPENS_THREAD.contains(&text(&step["call"]))) {
        if step["params"].is_object() && (step["params"]["config"].is_object() || step["params"]["config"].is_null()) {
            step["params"]["config"]["features.instant_interrupt"] = false.into();
        }
    }
    let yaml = draft.to_yaml(&recording.name)?;
    let scenario = Scenario::parse(&format!("recorded/{}", recording.name), &yaml)?;
    Ok(Derived { scenario, yaml, omissions: draft.omissions() })
}

pub(super) struct Session<'a> {
    pub timeline: &'a Timeline<'a>,
    skipped: &'a [String],
    pub draft: Draft<'a>,
    /// The places that have been dealt with, since a turn takes its messages ahead of the rest.
    pub played: HashSet<usize>,
    /// The last one is the current one.
    open: Vec<usize>,
    pub permissions: HashMap<&'a str, Permissions>,
    pub has_steer: bool,
}

/// What makes a thread ask by itself.
#[derive(Clone, Copy, Default)]
pub(super) struct Permissions {
    pub is_untrusted: bool,
    pub is_read_only: bool,
}

impl<'a> Session<'a> {
    fn play(&mut self, place: usize) {
        let message = self.timeline.messages[place];
        let (conn, line) = (message.entry.conn, message.entry.line);
        if message.is_from_server() || !self.played.insert(place) {
            return;
        }
        match message.kind {
            _ if message.entry.dir == Direction::End => {
                // A last disconnect would only keep the scenario off stdio.
                if self.open.contains(&conn) && self.timeline.after(place).any(|(_, later)| is_client_request(&later)) {
                    self.open.retain(|open| *open != conn);
                    self.draft.steps.push(json!({ "disconnect": name_of(conn) }));
                }
            }
            Kind::Request if turn::STARTERS.contains(&message.method) => turn::play(self, place),
            Kind::Request => drop(self.call(place)),
            Kind::Notification if message.method == "initialized" => {
                self.switch_to(conn, place);
                self.draft.steps.push(json!({ "send": { "method": "initialized" } }));
            }
            Kind::Notification => self.draft.leave_out(line, &format!("the notification {}", message.method)),
            Kind::Reply => self.draft.leave_out(line, "an answer that came late, or to a request that is not replayed"),
            Kind::Other => self.draft.leave_out(line, "a line that is not JSON-RPC"),
        }
    }

    /// Adds the step for a request. Returns the recorded reply, if the request is replayed and succeeded.
    pub fn call(&mut self, place: usize) -> Option<Message<'a>> {
        let request @ Message { method, params, .. } = self.timeline.messages[place];
        let line = request.entry.line;
        self.played.insert(place);
        let reply = match self.timeline.reply(place) {
            _ if self.skipped.iter().any(|skipped| skipped == method) => Err("it was skipped"),
            _ if !allowed::is_method(method) => Err("it is not among the methods that are replayed"),
            reply => reply.map(|(_, reply)| reply).ok_or("it got no reply"),
        };
        let rebuilt = reply.and_then(|reply| {
            self.switch_to(request.entry.conn, place);
            self.stand_in_for_earlier_thread(text(&params["threadId"]));
            let mut rebuilder = Rebuilder { draft: &mut self.draft, was_refused: is_error(&reply), dropped: vec![] };
            Ok((reply, rebuilder.params(params)?, rebuilder.dropped))
        });
        let left_out = |why: &&str| self.draft.leave_out(line, &format!("{method}, as {why}"));
        let (reply, rebuilt, dropped) = rebuilt.inspect_err(left_out).ok()?;
        dropped.iter().for_each(|field| self.draft.leave_out(line, &format!("the field {field} of {method}")));

        let mut step = json!({ "call": method });
        if request.entry.msg.get("params").is_some() {
            step["params"] = rebuilt;
        }
        if is_error(&reply) {
            step["error"] = json!({ "code": reply.entry.msg["error"]["code"].as_i64() });
            self.draft.steps.push(step);
            return None;
        }
        if let Some(notification) = self.follow_up(place) {
            step["then"] = json!([notification]);
        }
        self.draft.steps.push(step);
        self.learn(&reply);
        Some(reply)
    }

    fn learn(&mut self, reply: &Message<'a>) {
        let result = reply.result();
        for (role, pointer) in HANDLES {
            result.pointer(pointer).and_then(Value::as_str).inspect(|handle| self.draft.bind(handle, role, pointer));
        }
        let (mut thread, mut settings) = (text(&reply.params["threadId"]), reply.params);
        if OPENS_THREAD.contains(&reply.method) {
            (thread, settings) = (text(&result["thread"]["id"]), result);
            self.draft.bind(thread, "thread", "/thread/id");
            result["model"].as_str().map(|model| self.draft.model(model));
        }
        let permissions = self.permissions.entry(thread).or_default();
        if !settings["approvalPolicy"].is_null() {
            permissions.is_untrusted = settings["approvalPolicy"] == "untrusted";
        }
        let sandboxes = [&settings["sandbox"]["type"], &settings["sandboxPolicy"]["type"], &settings["permissions"]];
        if let Some(sandbox) = sandboxes.into_iter().find_map(Value::as_str) {
            permissions.is_read_only = matches!(sandbox, "readOnly" | ":read-only");
        }
    }

    /// The notification that this request led to, if its client got it.
    fn follow_up(&self, place: usize) -> Option<&'static str> {
        let request = self.timeline.messages[place];
        let (_, notification) = FOLLOW_UPS.iter().find(|(method, _)| *method == request.method)?;
        let mine =
            self.timeline.after(place).map(|(_, later)| later).filter(|later| later.entry.conn == request.entry.conn);
        let mut until_next = mine.take_while(|later| !(is_client_request(later) && later.method == request.method));
        until_next.any(|later| later.method == *notification).then_some(notification)
    }

    /// Makes a connection the current one. `place` is where it is needed.
    pub fn switch_to(&mut self, conn: usize, place: usize) {
        let was_open = self.open.contains(&conn);
        if self.open.last() == Some(&conn) {
            return;
        }
        if !was_open && self.server_restarted(conn, place) {
            self.open.clear();
            self.draft.steps.push("restart".into());
        }
        self.open.retain(|open| *open != conn);
        self.open.push(conn);
        if was_open {
            return self.draft.steps.push(json!({ "use": name_of(conn) }));
        }
        let own = || self.timeline.messages.iter().enumerate().filter(|(_, message)| message.entry.conn == conn);
        let has_handshake = own().any(|(_, message)| message.method == "initialize");
        // A turn can need a connection before the walk has come to its handshake.
        let handshake = own().filter(|(earlier, message)| *earlier < place && message.method.starts_with("initialize"));
        let handshake: Vec<_> = handshake.map(|(earlier, _)| earlier).collect();
        self.draft.steps.push(json!({ "connect": name_of(conn), "handshake": !has_handshake }));
        handshake.into_iter().for_each(|earlier| self.play(earlier));
    }

    /// A recording does not say so. It shows in a new client, alone, that finds a known thread not loaded.
    fn server_restarted(&self, conn: usize, place: usize) -> bool {
        let later = || self.timeline.after(place).map(|(_, later)| later);
        let finds_unloaded = |message: Message| {
            let thread = &message.result()["thread"];
            message.entry.conn == conn
                && thread["status"]["type"] == "notLoaded"
                && self.draft.knows(text(&thread["id"]))
        };
        !later().any(|message| self.open.contains(&message.entry.conn)) && later().any(finds_unloaded)
    }

    /// Makes a thread that the recorded server already had, with one turn if it had any.
    fn stand_in_for_earlier_thread(&mut self, id: &'a str) {
        let Some(thread) = self.timeline.threads.get(id).filter(|_| !self.draft.knows(id)) else { return };
        let mut step = json!({ "call": "thread/start", "params": { "cwd": "$workspace", "ephemeral": thread["ephemeral"] == true } });
        let opts_out = |message: &Message| {
            entries(&message.params["capabilities"]["optOutNotificationMethods"]).contains(&"thread/started".into())
        };
        if !self.timeline.messages.iter().any(opts_out) {
            step["then"] = json!(["thread/started"]);
        }
        self.draft.steps.push(step);
        self.draft.bind(id, "thread", "/thread/id");
        if !text(&thread["preview"]).is_empty() {
            self.draft.replies.push(vec![json!({ "say": "An earlier answer." })]);
            self.draft.steps.push(json!({ "turn": "An earlier question" }));
        }
    }
}

fn name_of(conn: usize) -> String {
    format!("client{conn}")
}
