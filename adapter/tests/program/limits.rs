//! Big messages, big chats, and clients that ask too much.

use std::io::Read;
use std::os::unix::net::UnixStream;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::support::*;

fn image(bytes: usize) -> Value {
    let png = [b"\x89PNG\r\n\x1a\n".as_slice(), &vec![0; bytes]].concat();
    json!({ "type": "image", "url": format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png)) })
}

fn chat_of(server: &mut Running, inputs: impl IntoIterator<Item = Value>) -> Value {
    server.initialize();
    let thread = server.call("thread/start", json!({}))["thread"]["id"].take();
    for input in inputs {
        server.call("turn/start", json!({ "threadId": thread, "input": [input] }));
        assert_eq!(
            server.find(|message| message["method"] == "turn/completed")["params"]["turn"]["status"],
            "completed"
        );
    }
    thread
}

#[test]
fn a_request_of_33_mb_is_kept_whole() {
    let (home, image) = (Home::new().with("CLAUDE_CODEX_MOCK", "1"), image(25_000_000));
    let mut server = home.spawn("app-server");
    let thread = chat_of(&mut server, [image.clone()]);
    assert!(server.call("thread/items/list", json!({ "threadId": thread }))["data"][0]["item"]["content"][0] == image);
}

#[test]
fn a_long_chat_with_images_opens_in_bounded_pages() {
    let home = Home::new().with("CLAUDE_CODEX_MOCK", "1");
    let mut server = home.spawn("app-server");
    let input =
        |number| if (1000..1010).contains(&number) { image(2 << 20) } else { json!({ "type": "text", "text": "Hi" }) };
    let thread = chat_of(&mut server, (0..2000).map(input));
    for (method, expected) in [("thread/turns/list", 2000), ("thread/items/list", 4000)] {
        let (mut cursor, mut entries) = (Value::Null, std::collections::HashSet::new());
        loop {
            let mut page = server.call(method, json!({ "threadId": thread, "limit": 100, "cursor": cursor }));
            assert!(page.to_string().len() < 12 << 20);
            for entry in page["data"].as_array().unwrap() {
                assert!(entries.insert(entry.get("item").unwrap_or(entry)["id"].clone()));
            }
            cursor = page["nextCursor"].take();
            if cursor.is_null() {
                break;
            }
        }
        assert_eq!(entries.len(), expected);
    }
}

#[test]
fn a_request_that_cannot_be_read_is_refused_by_its_id() {
    let home = Home::new();
    let mut server = home.spawn("app-server");
    server.initialize();
    for (params, reason) in
        [("[".repeat(100_000) + &"]".repeat(100_000), "recursion limit"), (r#""\ud83d""#.into(), "escape")]
    {
        server.send_text(&format!(r#"{{"id":7,"method":"thread/list","params":{params}}}"#));
        let error = server.find(|message| message["id"] == 7)["error"].take();
        assert!(error["code"] == -32600 && error["message"].as_str().unwrap().contains(reason), "{error}");
    }
    server.assert_served();
}

#[test]
fn a_client_that_stops_reading_is_cut_off_while_others_go_on() {
    let home = Home::new();
    home.write("big", vec![0; 3 << 20], 0o600);
    let mut server = home.listen_on_default_socket();
    let (mut stalled, mut other) = (connect(home.socket()), connect(home.socket()));
    for id in 0..80 {
        // It may have been cut off by now.
        let _ = stalled.send(
            json!({ "id": id, "method": "fs/readFile", "params": { "path": home.path("big") } }).to_string().into(),
        );
        other.assert_served();
    }
    server.log_after("disconnecting a client that stopped reading");
    other.assert_served();
}

#[test]
fn a_connection_past_the_limit_is_closed() {
    let home = Home::new();
    let _server = home.listen_on_default_socket();
    let mut clients: Vec<_> = (0..256).map(|_| connect(home.socket())).collect();
    let mut one_more = UnixStream::connect(home.socket()).unwrap();
    one_more.set_read_timeout(Some(PATIENCE)).unwrap();
    assert_eq!(one_more.read(&mut [0]).unwrap(), 0);
    clients[0].assert_served();
}
