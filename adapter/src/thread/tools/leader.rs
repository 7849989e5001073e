//! The tools with which one chat starts and drives others.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::{FutureExt, join_all, select_all};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::super::{Hub, apply_change};
use super::{Chat, as_json, spec, verdict};
use crate::backend::ToolServer;
use crate::protocol::*;
use crate::store::{ThreadFilter, ThreadRecord, Window};

pub const SERVER: &str = "codex_leader";
const DEFAULT_WAIT_SECONDS: u64 = 300;
const MAX_WAIT_SECONDS: u64 = 3600;
const MAX_ANSWER_CHARS: usize = 2000;
const PAGE_CHARS: usize = 16_000;

#[derive(Deserialize)]
#[serde(rename_all_fields = "camelCase")]
pub enum Call {
    #[serde(rename = "thread_start")]
    Start { prompt: String, cwd: Option<PathBuf>, model: Option<String>, title: Option<String> },
    #[serde(rename = "thread_list")]
    List { scope: Option<String> },
    #[serde(rename = "thread_wait")]
    Wait { thread_ids: Vec<String>, until: Option<String>, timeout_sec: Option<u64> },
    #[serde(rename = "thread_prompt")]
    Prompt {
        thread_id: String,
        text: String,
        #[serde(default)]
        wait: bool,
    },
    #[serde(rename = "thread_read")]
    Read {
        thread_id: String,
        #[serde(default)]
        since_cursor: usize,
    },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Summary {
    thread_id: String,
    title: String,
    state: &'static str,
    last_message: Option<String>,
}

pub fn server() -> ToolServer {
    let (text, one_of) =
        (json!({ "type": "string" }), |choices: [&str; 2]| json!({ "type": "string", "enum": choices }));
    let tools = vec![
        spec(
            "thread_start",
            "Starts another chat, with this one's permissions, and returns at once. Repeat the line that it returns, on a line of its own, to show the user that chat.",
            json!({ "prompt": text, "cwd": text, "model": text, "title": text }),
            &["prompt"],
        ),
        spec(
            "thread_list",
            "Lists the chats that you started, or the newest of all, as working, blocked on the user, done-unread or idle.",
            json!({ "scope": one_of(["children", "all"]) }),
            &[],
        ),
        spec(
            "thread_wait",
            "Waits until any or all of these chats are done or blocked, and gives their last messages.",
            json!({ "threadIds": { "type": "array", "items": text }, "until": one_of(["any", "all"]), "timeoutSec": { "type": "integer" } }),
            &["threadIds"],
        ),
        spec(
            "thread_prompt",
            "Sends a message to a chat that you started.",
            json!({ "threadId": text, "text": text, "wait": { "type": "boolean" } }),
            &["threadId", "text"],
        ),
        spec(
            "thread_read",
            "Reads a page of a chat's messages, and gives the cursor of the next.",
            json!({ "threadId": text, "sinceCursor": { "type": "integer" } }),
            &["threadId"],
        ),
    ];
    ToolServer { name: SERVER.into(), tools, is_shown: true }
}

impl Chat {
    /// The work happens beside the thread's task, which a wait would otherwise hold up.
    pub(super) async fn call_leader_tool(&mut self, request: String, call: Call) {
        let (hub, led) = (self.hub.clone(), self.extras.led.clone());
        let work = match call {
            Call::Start { prompt, cwd, model, title } => match self.load_led(cwd, model, title, &prompt).await {
                Ok(id) => async move {
                    send(&hub, &id, prompt).await.map(|()| format!("::created-thread{{threadId=\"{id}\"}}"))
                }
                .boxed(),
                Err(error) => async { Err(error) }.boxed(),
            },
            Call::Prompt { thread_id, text, wait: waits } => {
                let allowed = self.may_prompt(&thread_id);
                async move {
                    allowed?;
                    hub.reload(&thread_id).await?;
                    send(&hub, &thread_id, text).await?;
                    wait(&hub, vec![thread_id], true, if waits { DEFAULT_WAIT_SECONDS } else { 0 }).await
                }
                .boxed()
            }
            Call::List { scope } => {
                async move { list(&hub, (scope.as_deref() != Some("all")).then_some(led)).await }.boxed()
            }
            Call::Wait { thread_ids, until, timeout_sec } => async move {
                wait(&hub, thread_ids, until.as_deref() != Some("any"), timeout_sec.unwrap_or(DEFAULT_WAIT_SECONDS))
                    .await
            }
            .boxed(),
            Call::Read { thread_id, since_cursor } => async move { read(&hub, &thread_id, since_cursor).await }.boxed(),
        };
        let (hub, id) = (self.hub.clone(), self.record.id.clone());
        tokio::spawn(async move {
            let verdict = verdict(work.await);
            hub.with_thread(&id, |chat| async move { chat.own_backend().decide(&request, verdict) }.boxed()).await
        });
    }

    async fn load_led(
        &mut self,
        cwd: Option<PathBuf>,
        model: Option<String>,
        title: Option<String>,
        prompt: &str,
    ) -> RpcResult<String> {
        self.require_room()?;
        let (mut record, own) = (self.record.offspring(), &self.record.state.settings);
        // Another folder gives it no more places to write to.
        let change = SettingsChange {
            cwd: cwd.map(|cwd| own.cwd.join(cwd)),
            model,
            runtime_workspace_roots: Some(own.roots()),
            ..Default::default()
        };
        record.state.settings = apply_change(&record.state, change, &self.hub)?.0;
        (record.name, record.state.leader) = (title, Some(self.record.id.clone()));
        record.state.preview = super::super::messages::preview(prompt);
        let (id, subscribers) = (record.id.clone(), self.subscribers.members());
        self.change_extras(|extras| extras.led.push(id.clone())).await?;
        let introduce = move |chat: &mut Chat| {
            subscribers.iter().for_each(|client| chat.subscribers.add(client));
            chat.announce_thread();
            // It counts against the limit from now on.
            chat.set_status(ThreadStatus::Active { active_flags: vec![] });
        };
        self.hub.load(record, Default::default()).run(|chat| async move { introduce(chat) }.boxed()).await;
        Ok(id)
    }

    /// Any other chat may have permissions that this one lacks.
    fn may_prompt(&self, id: &String) -> RpcResult<()> {
        match self.hub.status(id) {
            _ if !self.extras.led.contains(id) => {
                Err(RpcError::invalid("You can send messages only to chats that you started."))
            }
            status if is_working(&status) => Ok(()),
            ThreadStatus::Active { .. } => Err(RpcError::invalid("That chat waits for the user.")),
            _ => self.require_room(),
        }
    }

    fn require_room(&self) -> RpcResult<()> {
        let limit = self.hub.settings.leader_max_running;
        match self.extras.led.iter().filter(|id| matches!(self.hub.status(id), ThreadStatus::Active { .. })).count()
            < limit
        {
            true => Ok(()),
            false => {
                Err(RpcError::invalid(format!("{limit} of your chats are at work already. Wait for one to finish.")))
            }
        }
    }
}

fn is_working(status: &ThreadStatus) -> bool {
    matches!(status, ThreadStatus::Active { active_flags } if active_flags.is_empty())
}

async fn send(hub: &Hub, id: &str, text: String) -> RpcResult<()> {
    let params = TurnStartParams {
        submission: Submission { input: vec![UserInput::text(text)], ..Default::default() },
        ..Default::default()
    };
    let sent = hub.with_thread(id, |chat| {
        async { chat.submit(params, |_| ()).await.inspect_err(|_| chat.show_activity()) }.boxed()
    });
    sent.await.unwrap_or_else(|| Err(RpcError::invalid("That chat has closed.")))
}

async fn list(hub: &Arc<Hub>, included: Option<Vec<String>>) -> RpcResult<String> {
    let filter = ThreadFilter { sort: SortKey::UpdatedAt, roots: true, included, ..ThreadFilter::default() };
    let window = Window::new(&PageQuery { limit: Some(50), ..PageQuery::default() }, Direction::Desc)?;
    let records = hub.store.run(move |database| database.threads(&filter, window)).await?.data;
    as_json(&Vec::from_iter(records.into_iter().map(|record| summary(hub, record, None))))
}

async fn wait(hub: &Arc<Hub>, ids: Vec<String>, for_all: bool, seconds: u64) -> RpcResult<String> {
    let rests = ids.iter().map(|id| hub.reaches(id, |status| !is_working(status)).boxed());
    let resting =
        if for_all || ids.is_empty() { join_all(rests).map(drop).boxed() } else { select_all(rests).map(drop).boxed() };
    // The summaries say who is still at work.
    let _ = tokio::time::timeout(Duration::from_secs(seconds.min(MAX_WAIT_SECONDS)), resting).await;
    let mut summaries = vec![];
    for id in &ids {
        let (key, record) = hub.stored(id).await?;
        let items = hub.store.run(move |database| database.last_turn(key)).await?.map_or(vec![], |(_, items)| items);
        let answer = items
            .into_iter()
            .find_map(|item| if let ItemBody::AgentMessage { text, .. } = item.body { Some(text) } else { None });
        summaries.push(summary(hub, record, answer.map(|text| text.chars().take(MAX_ANSWER_CHARS).collect())));
    }
    as_json(&summaries)
}

async fn read(hub: &Arc<Hub>, id: &str, cursor: usize) -> RpcResult<String> {
    let (key, _) = hub.stored(id).await?;
    let turns = hub.store.run(move |database| database.all_turns(key)).await?;
    let said = |item: Box<serde_json::value::RawValue>| match serde_json::from_str::<Item>(item.get()).ok()?.body {
        ItemBody::UserMessage { content, .. } => Some(format!("User: {}\n\n", UserInput::typed(&content))),
        ItemBody::AgentMessage { text, .. } | ItemBody::Plan { text } => Some(format!("Agent: {text}\n\n")),
        _ => None,
    };
    let whole: String = turns.into_iter().flat_map(|turn| turn.items).filter_map(said).collect();
    let page: String = whole.chars().skip(cursor).take(PAGE_CHARS).collect();
    Ok(format!("{page}Next cursor: {}", cursor + page.chars().count()))
}

fn summary(hub: &Hub, record: ThreadRecord, last_message: Option<String>) -> Summary {
    let state = match hub.status(&record.id) {
        status if is_working(&status) => "working",
        ThreadStatus::Active { .. } => "blocked",
        _ if record.read_state().is_some_and(|state| state.first_unread.is_some()) => "done-unread",
        _ => "idle",
    };
    Summary { thread_id: record.id, title: record.name.unwrap_or(record.state.preview), state, last_message }
}
