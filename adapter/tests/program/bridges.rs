//! The settings of the bridges and of claude-p, and servers that do not behave as a bridge should.

use serde_json::{Value, json};
use wiremock::matchers::path;
use wiremock::{Mock, MockServer, ResponseTemplate};

use crate::support::*;

fn turn_in(home: &Home) -> Value {
    let mut server = home.spawn("app-server");
    server.initialize();
    let thread = server.call("thread/start", json!({ "sandbox": "danger-full-access" }))["thread"]["id"].take();
    server.call("turn/start", json!({ "threadId": thread, "input": [{ "type": "text", "text": "Hello" }] }));
    server.find(|message| message["method"] == "turn/completed")["params"]["turn"].take()
}

#[track_caller]
fn assert_fails(home: &Home, reason: &str) {
    let turn = turn_in(home);
    assert!(turn["error"]["message"].as_str().is_some_and(|message| message.contains(reason)), "{turn}");
}

fn on(route: &str, variable: &'static str, value: &str) -> Home {
    Home::new().with("CLAUDE_CODEX_RUNTIME_TYPE", route).with(variable, value)
}

/// An agent-http that takes each message, and shows these histories in turn, the last for good.
async fn agent_http(status: &str, histories: &[Value]) -> MockServer {
    let server = MockServer::builder().start().await;
    let answer = |at, body: Value| Mock::given(path(at)).respond_with(ResponseTemplate::new(200).set_body_json(body));
    answer("/status", json!({ "status": status })).mount(&server).await;
    answer("/message", json!({ "ok": true })).mount(&server).await;
    for (index, history) in histories.iter().enumerate() {
        let times = if index + 1 == histories.len() { u64::MAX } else { 1 };
        answer("/messages", history.clone()).up_to_n_times(times).mount(&server).await;
    }
    server
}

async fn requests(server: &MockServer, to: &str) -> usize {
    server.received_requests().await.unwrap().iter().filter(|request| request.url.path() == to).count()
}

fn entry(role: &str, content: &str) -> Value {
    json!({ "role": role, "content": content })
}

#[tokio::test]
async fn text_that_is_not_this_chats_is_never_shown() {
    let (own, foreign) = (entry("user", "The user says:\nHello"), entry("user", "Mine"));
    let secret = entry("assistant", "s3cret");
    for (histories, reason, sent) in [
        (vec![json!([foreign, secret])], "it is not this chat's", 0),
        (vec![json!([]), json!([foreign, secret])], "Someone else has written", 1),
        (vec![json!([]), json!([own, foreign, secret])], "Someone else has written", 1),
        (vec![json!([])], "was restarted in this turn", 1),
    ] {
        let bridge = agent_http("stable", &histories).await;
        assert_fails(&on("agent-http", "CLAUDE_CODEX_AGENT_HTTP_URL", &bridge.uri()), reason);
        assert_eq!(requests(&bridge, "/message").await, sent);
    }
}

#[tokio::test]
async fn the_other_bridge_is_named_as_the_wrong_one() {
    let bridge = agent_http("stable", &[json!([])]).await;
    assert_fails(&on("agentapi", "CLAUDE_CODEX_AGENTAPI_URL", &bridge.uri()), "is not agentapi");
    assert_eq!(requests(&bridge, "/message").await, 0);
}

#[tokio::test]
async fn a_bridge_that_stays_busy_gets_no_message_until_the_next_turn() {
    for (follows_events, poll) in [("1", "3600000"), ("0", "10")] {
        let bridge = agent_http("running", &[json!([])]).await;
        let event = ResponseTemplate::new(200).set_body_raw("event: status\ndata: {}\n\n", "text/event-stream");
        Mock::given(path("/events")).respond_with(event).mount(&bridge).await;
        let home = on("agent-http", "CLAUDE_CODEX_HTTP_BASE_URL", &bridge.uri())
            .with("CLAUDE_CODEX_HTTP_TIMEOUT_MS", "10")
            .with("CLAUDE_CODEX_HTTP_USE_SSE", follows_events)
            .with("CLAUDE_CODEX_HTTP_POLL_MS", poll);
        assert_fails(&home, "stayed busy");
        assert_eq!(requests(&bridge, "/message").await, 0);
        assert!(follows_events == "1" || requests(&bridge, "/events").await == 0);
        // Claude may never tell agent-http that it is done, so the next turn does not wait for that.
        turn_in(&home);
        assert_eq!(requests(&bridge, "/message").await, 1);
    }
}

#[test]
fn an_address_that_cannot_be_used_is_refused_unquoted() {
    for url in ["localhost:1", "https://localhost:1", "http://me:s3cret@localhost:1", "http://localhost:99999"] {
        let expected = "Error: CLAUDE_CODEX_HTTP_BASE_URL must be an http:// address without a user or a query\n";
        Home::new().with("CLAUDE_CODEX_HTTP_BASE_URL", url).run("mode show").code(1).stderr(expected);
    }
}

#[test]
fn claude_p_is_found_by_either_variable_and_runs_once_with_the_users_arguments() {
    for (variable, arguments) in
        [("CLAUDE_P", "--name 'a b'"), ("CLAUDE_CODEX_CLAUDE_P_COMMAND", r#"["--name","a b"]"#)]
    {
        let home = on("claude-p", variable, "~/own").with("CLAUDE_CODEX_CLAUDE_P_ARGS", arguments);
        home.script("own", r#"printf '<%s>' "$@" >> runs; echo >> runs; echo StopTimeout >&2; exit 2"#);
        assert_fails(&home, "no answer within CLAUDE_CODEX_CLAUDE_P_TIMEOUT_MS");
        let runs = std::fs::read_to_string(home.path("runs")).unwrap();
        assert!(runs.lines().count() == 1 && runs.ends_with("<--name><a b>\n") && !runs.contains("skip"), "{runs}");
    }
}
