//! The mock model: one script, served as Anthropic's Messages API and OpenAI's Responses API.
//!
//! It is written on hyper because scenarios hold streams open and cut them, which a mock
//! server of whole responses cannot do.

pub mod api;
mod messages;
mod responses;
mod script;

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use anyhow::Result;
use futures_util::{StreamExt, stream};
use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, Full, StreamBody};
use hyper::body::{Bytes, Frame, Incoming};
use hyper::header::{HeaderName, HeaderValue};
use hyper::{Request, Response};
use hyper_util::rt::TokioIo;
use parking_lot::Mutex;
use regex::Regex;
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio::task::JoinSet;

use crate::scenario::{Chunks, Part, Reply};
use script::Script;

/// What every reply reports that it used. The input includes the cached part.
const INPUT_TOKENS: u32 = 100;
const CACHED_TOKENS: u32 = 20;
const OUTPUT_TOKENS: u32 = 10;

static SUBAGENT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#"(?:agentId: |"agent_id":")([\w-]+)"#).unwrap());
static PLAN_FILE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r" (/\S+/plans/[\w-]+\.md)").unwrap());
static LED_CHAT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#"::created-thread\{threadId="([\w-]+)""#).unwrap());

pub struct MockModel {
    pub url: String,
    state: Arc<State>,
    _server: JoinSet<()>,
}

struct State {
    workspace: PathBuf,
    script: Mutex<Script>,
    releases: Semaphore,
    credentials: Mutex<BTreeSet<String>>,
}

/// One call of the model, in neutral terms.
#[derive(Clone, Debug)]
pub struct Received {
    pub model: String,
    pub effort: Option<String>,
    /// Every string of the instructions and the conversation, in order.
    pub text: String,
    pub images: usize,
    /// The names of the tools on offer.
    pub tools: Vec<String>,
    pub wants_json: bool,
    /// The prompt, which tells a subagent's conversation from its parent's.
    opening: String,
}

/// What a reply is rendered for.
struct Call<'a> {
    /// Counts from 1, and keeps ids apart.
    number: usize,
    model: String,
    input_tokens: u32,
    /// The id of the latest subagent that the conversation has started.
    subagent: Option<String>,
    /// Where Claude Code has told the model to write its plan.
    plan_file: Option<String>,
    /// The latest chat that the conversation has started with its leader tools.
    led_chat: Option<String>,
    workspace: &'a Path,
}

/// A step of a response's stream.
enum Beat {
    Event(Value),
    Hold,
    Cut,
}

type Body = UnsyncBoxBody<Bytes, io::Error>;

impl MockModel {
    /// Paths in the script are taken from `workspace`.
    pub async fn start(replies: Vec<Reply>, workspace: &Path) -> Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let url = format!("http://{}", listener.local_addr()?);
        let script = Mutex::<Script>::default();
        script.lock().extend(replies);
        let state = Arc::new(State {
            workspace: workspace.into(),
            script,
            releases: Semaphore::new(0),
            credentials: Mutex::default(),
        });
        let mut server = JoinSet::new();
        server.spawn(serve(listener, state.clone()));
        Ok(Self { url, state, _server: server })
    }

    pub fn extend(&self, replies: Vec<Reply>) {
        self.state.script.lock().extend(replies);
    }

    pub fn release(&self) {
        self.state.releases.add_permits(1);
    }

    pub fn note_new_turn(&self) {
        self.state.script.lock().is_refusing = false;
    }

    pub fn received(&self) -> Vec<Received> {
        self.state.script.lock().received.clone()
    }

    /// Each `x-api-key` and `authorization` header that any request has carried.
    pub fn credentials(&self) -> Vec<String> {
        self.state.credentials.lock().iter().cloned().collect()
    }

    /// Says how the calls fell short of the script or went past it.
    pub fn mismatch(&self) -> Option<String> {
        self.state.script.lock().mismatch()
    }
}

async fn serve(listener: TcpListener, state: Arc<State>) {
    let mut connections = JoinSet::new();
    while let Ok((stream, _)) = listener.accept().await {
        let _ = stream.set_nodelay(true);
        let state = state.clone();
        let service = hyper::service::service_fn(move |request| respond(state.clone(), request));
        connections.spawn(hyper::server::conn::http1::Builder::new().serve_connection(TokioIo::new(stream), service));
    }
}

async fn respond(state: Arc<State>, request: Request<Incoming>) -> Result<Response<Body>, !> {
    let credentials = ["x-api-key", "authorization"].map(|name| request.headers().get(name)?.to_str().ok());
    state.credentials.lock().extend(credentials.into_iter().flatten().map(String::from));
    let path = request.uri().path().to_owned();
    let bytes = request.into_body().collect().await.map_or_default(|body| body.to_bytes());
    let body: Value = serde_json::from_slice(&bytes).unwrap_or_default();
    let (received, render): (_, fn(&Reply, &Call) -> Vec<Beat>) = match path.as_str() {
        "/v1/messages" if body["stream"] != true => return Ok(messages::unstreamed(&body)),
        "/v1/messages" => (messages::read(&body), messages::render),
        "/v1/responses" => (responses::read(&body), responses::render),
        _ => return Ok(failure(404, "no such endpoint")),
    };
    let model = received.model.clone();
    let latest = |pattern: &Regex| pattern.captures_iter(&received.text).last().map(|found| found[1].into());
    let (subagent, plan_file, led_chat) = (latest(&SUBAGENT), latest(&PLAN_FILE), latest(&LED_CHAT));
    let Some((reply, number)) = state.script.lock().take(received) else {
        return Ok(failure(400, "the script has no more replies"));
    };
    let mut answer = reply.failure().map(|status| failure(status, "scripted failure")).unwrap_or_else(|| {
        let input_tokens = reply.input_tokens().unwrap_or(INPUT_TOKENS);
        let beats = render(
            &reply,
            &Call { number, model, input_tokens, subagent, plan_file, led_chat, workspace: &state.workspace },
        );
        let frames = stream::iter(beats).then(move |beat| play(state.clone(), beat));
        response(200, "text/event-stream", StreamBody::new(frames).boxed_unsync())
    });
    let headers = reply.0.iter().flat_map(messages::headers);
    let parsed =
        |(name, value): (String, String)| Some((HeaderName::try_from(name).ok()?, HeaderValue::try_from(value).ok()?));
    answer.headers_mut().extend(headers.filter_map(parsed));
    Ok(answer)
}

async fn play(state: Arc<State>, beat: Beat) -> io::Result<Frame<Bytes>> {
    let text = match beat {
        Beat::Event(event) => format!("event: {}\ndata: {event}\n\n", event["type"].as_str().unwrap_or_default()),
        Beat::Hold | Beat::Cut => {
            state.releases.acquire().await.map_err(io::Error::other)?.forget();
            if matches!(beat, Beat::Cut) {
                return Err(io::Error::other("the script cuts the stream"));
            }
            ": released\n\n".into()
        }
    };
    Ok(Frame::data(text.into()))
}

/// The deltas of a text, with its hold or cut after the first.
fn deltas(chunks: &Chunks, stop: Option<Beat>, delta: impl Fn(&str) -> Value) -> Vec<Beat> {
    let mut beats: Vec<_> = chunks.pieces().iter().map(|piece| Beat::Event(delta(piece))).collect();
    beats.splice(beats.len().min(1)..beats.len().min(1), stop);
    beats
}

fn stop_of(hold: bool, cut: bool) -> Option<Beat> {
    if cut { Some(Beat::Cut) } else { hold.then_some(Beat::Hold) }
}

/// Gathers the strings under some values, and counts the images of the given type.
fn gather(values: &[&Value], image_type: &str) -> (String, usize) {
    let (mut text, mut images, mut pending) = (String::new(), 0, values.iter().rev().copied().collect::<Vec<_>>());
    while let Some(value) = pending.pop() {
        match value {
            Value::String(string) => text.extend([string, "\n"]),
            Value::Object(_) if value["type"] == image_type => images += 1,
            Value::Object(fields) => pending.extend(fields.values().rev()),
            Value::Array(entries) => pending.extend(entries.iter().rev()),
            _ => {}
        }
    }
    (text, images)
}

fn tool_names(body: &Value) -> Vec<String> {
    body["tools"].as_array().into_iter().flatten().filter_map(|tool| Some(tool["name"].as_str()?.into())).collect()
}

fn failure(status: u16, message: &str) -> Response<Body> {
    let kind = match status {
        400 => "invalid_request_error",
        401 => "authentication_error",
        404 => "not_found_error",
        429 => "rate_limit_error",
        529 => "overloaded_error",
        _ => "api_error",
    };
    json_response(status, &json!({ "type": "error", "error": { "type": kind, "message": message } }))
}

fn json_response(status: u16, body: &Value) -> Response<Body> {
    response(status, "application/json", Full::from(body.to_string()).map_err(|never| match never {}).boxed_unsync())
}

fn response(status: u16, content_type: &'static str, body: Body) -> Response<Body> {
    let mut response = Response::new(body);
    *response.status_mut() = status.try_into().unwrap_or(hyper::StatusCode::INTERNAL_SERVER_ERROR);
    response.headers_mut().insert("content-type", HeaderValue::from_static(content_type));
    response
}
