use serde_json::json;

use super::*;

fn scrubber() -> Scrubber {
    let mut scrubber = Scrubber::default();
    scrubber.add_path("/Users/ada", HOME);
    scrubber.add_name("ada", "user");
    scrubber.add_name("agent", "host");
    scrubber
}

fn scrubbed(scrubber: &mut Scrubber, mut message: Value) -> Value {
    scrubber.learn(&message);
    scrubber.scrub(&mut message);
    message
}

#[test]
fn secrets_are_known_by_their_shape() {
    let tail = "A1b2".repeat(5);
    for (text, expected) in [
        (format!("use sk-ant-{tail}."), "use <secret>."),
        (format!("ghp_{tail} AKIA{}", "A1".repeat(8)), "<secret> <secret>"),
        (format!("eyJ{tail}.{tail}.{tail}"), "<secret>"),
        (format!("-H 'X: Bearer {tail}'"), "-H 'X: Bearer <secret>'"),
        (format!("Authorization: Basic {tail}"), "Authorization: Basic <secret>"),
        ("https://me:pw@example.org/a".into(), "https://<secret>@example.org/a"),
        ("DB_PASSWORD=hunter22 make".into(), "DB_PASSWORD=<secret> make"),
        (r#"{"apiKey": "two words"}"#.into(), r#"{"apiKey": "<secret>"}"#),
        ("/x?access_token=abcdef&y=1".into(), "/x?access_token=<secret>&y=1"),
        ("login --password abc --quiet".into(), "login --password <secret> --quiet"),
        ("a\n-----BEGIN EC PRIVATE KEY-----\nAA\n-----END EC PRIVATE KEY-----\nb".into(), "a\n<secret>\nb"),
        ("-----BEGIN PRIVATE KEY-----\ncut off".into(), "<secret>"),
        ("mail a.b@corp.example.org".into(), "mail user@example.com"),
        ("a task-list of tokens: seventeen".into(), "a task-list of tokens: seventeen"),
    ] {
        assert_eq!(scrubber().text(&text), expected);
    }
}

#[test]
fn secrets_are_known_by_their_field_and_then_anywhere() {
    let mut scrubber = scrubber();
    let message = json!({
        "accessToken": "plain-words", "authToken": null, "totalTokens": 7, "sortKey": "updated_at",
        "config": { "mcp_servers.a.env.X": "1", "b": { "env": { "Y": "2" } } }, "dataBase64": "AAAA",
        "edits": [{ "keyPath": "p.http_headers.Z", "value": "3" }, { "keyPath": "model", "value": "m" }],
    });
    let expected = json!({
        "accessToken": SECRET, "authToken": null, "totalTokens": 7, "sortKey": "updated_at",
        "config": { "mcp_servers.a.env.X": SECRET, "b": { "env": { "Y": SECRET } } }, "dataBase64": "",
        "edits": [{ "keyPath": "p.http_headers.Z", "value": SECRET }, { "keyPath": "model", "value": "m" }],
    });
    assert_eq!(scrubbed(&mut scrubber, message), expected);
    assert_eq!(scrubber.text("it is plain-words!"), "it is <secret>!");
}

#[test]
fn the_answer_to_a_secret_question_goes() {
    let mut scrubber = scrubber();
    scrubber.learn(&json!({ "questions": [{ "id": "pin", "isSecret": true }, { "id": "hue", "isSecret": false }] }));
    let answers = |pin| json!({ "answers": { "pin": { "answers": [pin] }, "hue": { "answers": ["red"] } } });
    assert_eq!(scrubbed(&mut scrubber, answers("1234")), answers(SECRET));
}

#[test]
fn folders_and_names_go_but_longer_words_and_the_protocols_own_stay() {
    let message = json!({
        "cwd": "/Users/ada/shop", "cwds": ["/srv/other", "/Users/ada/shop/src", "/tmp"], "source": "agent",
        "projects": { "/Users/ada/shop": "/Users/ada/x /Users/adam" }, "text": "ada@agent adapts in Canada",
    });
    let expected = json!({
        "cwd": "/workspace", "cwds": ["/workspace2", "/workspace/src", "/tmp"], "source": "agent",
        "projects": { "/workspace": "/home/user/x /Users/adam" }, "text": "user@host adapts in Canada",
    });
    assert_eq!(scrubbed(&mut scrubber(), message), expected);
}
