//! `--listen ws://`, and who may use it.

use std::io::{Read, Write};
use std::net::TcpStream;

use nix::sys::signal::Signal;
use predicates::prelude::*;
use predicates::str::contains;
use tokio_tungstenite::tungstenite::handshake::client::Response;
use tokio_tungstenite::tungstenite::{self, ClientRequestBuilder, Error, HandshakeError};

use crate::support::*;

const LISTEN: &str = "app-server --listen ws://127.0.0.1:0";
const TOKEN: &str = "a-token-for-these-tests";
const DIGEST: &str = "2fe8cc89793c04519e5c4a5f549a1df518cee136f44d80e20fa680b28117bb67";

fn stream(address: &str) -> TcpStream {
    let stream = TcpStream::connect(address).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    stream
}

/// Asks for an upgrade. If it is granted, the protocol must work over it.
fn upgrade(address: &str, headers: &[(&str, &str)]) -> Response {
    let request = ClientRequestBuilder::new(format!("ws://{address}/any/path").parse().unwrap());
    let request = headers.iter().fold(request, |request, (name, value)| request.with_header(*name, *value));
    match tungstenite::client(request, stream(address)) {
        Ok((mut client, response)) => {
            client.initialize();
            client.assert_served();
            response
        }
        Err(HandshakeError::Failure(Error::Http(response))) => *response,
        Err(error) => panic!("{error}"),
    }
}

fn status_with_token(address: &str, token: &str) -> u16 {
    upgrade(address, &[("Authorization", &format!("Bearer {token}"))]).status().as_u16()
}

fn status_of(address: &str, request: &str) -> u16 {
    let (mut stream, mut start) = (stream(address), [0; "HTTP/1.1 200".len()]);
    stream.write_all(request.as_bytes()).unwrap();
    stream.read_exact(&mut start).unwrap();
    str::from_utf8(&start).unwrap().strip_prefix("HTTP/1.1 ").unwrap().parse().unwrap()
}

#[test]
#[cfg(target_os = "linux")]
fn on_loopback_its_own_user_needs_no_token() {
    for line in [LISTEN, "app-server --listen ws://localhost:0/ --ws-auth none"] {
        let home = Home::new();
        let (_server, address) = home.listen(line);
        assert!(address.starts_with("127.0.0.1:"), "{address}");
        assert_eq!(upgrade(&address, &[]).status(), 101);
    }
}

#[test]
fn each_source_of_a_token_turns_it_on_and_it_is_never_logged() {
    const OTHER: &str = "another-token-altogether";
    for (variable, value, flags) in [
        ("CLAUDE_CODEX_WS_TOKEN", TOKEN, String::new()),
        ("CLAUDE_CODEX_WS_TOKEN_FILE", "~/token", String::new()),
        ("CLAUDE_CODEX_WS_TOKEN_SHA256", &DIGEST.to_uppercase(), String::new()),
        ("CLAUDE_CODEX_WS_TOKEN", OTHER, "--ws-token-file ~/token".into()),
        ("CLAUDE_CODEX_WS_TOKEN", OTHER, format!("--ws-auth capability-token --ws-token-sha256 {DIGEST}")),
    ] {
        let home = Home::new().with("CLAUDE_CODEX_LOG", "trace").with(variable, value);
        home.write("token", format!("{TOKEN}\r\n"), 0o600);
        let (mut server, address) = home.listen(&format!("{LISTEN} {flags}"));
        assert_eq!(upgrade(&address, &[]).status(), 401, "{variable} {flags}");
        let statuses = [TOKEN, OTHER, DIGEST, &TOKEN[1..], ""].map(|token| status_with_token(&address, token));
        assert_eq!(statuses, [101, 401, 401, 401, 401], "{variable} {flags}");
        assert_eq!(server.signal(Signal::SIGTERM), Some(0));
        assert!(server.log.contains("401") && !server.log.contains(TOKEN) && !server.log.contains(OTHER));
    }
}

#[test]
fn without_a_source_it_makes_a_private_token_and_keeps_it() {
    let homes = [
        (Home::new().with("CLAUDE_CODEX_WS_AUTH", "capability-token"), "", ".codex/claude-codex-adapter/ws-token"),
        (Home::new().with("CLAUDE_CODEX_HOME", "~/own"), "--ws-auth capability-token", "own/ws-token"),
    ];
    let [first, second] = homes.map(|(home, flags, file)| {
        let (line, file) = (format!("{LISTEN} {flags}"), home.path(file));
        let (server, address) = home.listen(&line);
        let token = std::fs::read_to_string(&file).unwrap().trim().to_owned();
        assert_eq!(mode(&file), 0o600);
        assert!(server.log.contains(file.to_str().unwrap()) && !server.log.contains(&token), "{}", server.log);
        assert_eq!([TOKEN, &token].map(|token| status_with_token(&address, token)), [401, 101]);
        let (_later, address) = home.listen(&line);
        assert_eq!(status_with_token(&address, &token), 101);
        token
    });
    assert_ne!(first, second);
}

#[test]
fn a_browser_offers_its_token_as_a_subprotocol_and_does_not_get_it_back() {
    let home = Home::new().with("CLAUDE_CODEX_WS_TOKEN", TOKEN);
    let (_server, address) = home.listen(LISTEN);
    let offer = |token| {
        upgrade(&address, &[("Sec-WebSocket-Protocol", &format!("claude-codex.bearer.{token}, claude-codex.v1"))])
    };
    assert_eq!(Vec::from_iter(offer(TOKEN).headers().get_all("sec-websocket-protocol")), ["claude-codex.v1"]);
    assert_eq!(offer("wrong").status(), 401);
}

#[test]
fn only_listed_origins_may_connect_whatever_the_token() {
    const ORIGINS: [&str; 5] =
        ["https://example.com", "http://localhost:3000", "https://example.com.test", "http://example.com", "null"];
    for (listed, flags, expected) in [
        ("", "", [403; 5]),
        ("https://example.com, http://localhost:3000/", "", [101, 101, 403, 403, 403]),
        ("https://example.com", "--ws-allowed-origins http://localhost:3000", [403, 101, 403, 403, 403]),
    ] {
        let home = Home::new().with("CLAUDE_CODEX_WS_TOKEN", TOKEN).with("CLAUDE_CODEX_WS_ALLOWED_ORIGINS", listed);
        let (_server, address) = home.listen(&format!("{LISTEN} {flags}"));
        let bearer = format!("Bearer {TOKEN}");
        let status = |origin| upgrade(&address, &[("Origin", origin), ("Authorization", &bearer)]).status();
        assert_eq!(ORIGINS.map(status), expected, "{listed} {flags}");
    }
}

#[test]
fn the_health_paths_need_no_token_and_nothing_else_is_served_over_http() {
    let home = Home::new().with("CLAUDE_CODEX_WS_TOKEN", TOKEN);
    let (_server, address) = home.listen(LISTEN);
    for (request, expected) in [
        ("GET /readyz HTTP/1.1\r\nHost: localhost\r\n\r\n", 200),
        ("GET /healthz?full HTTP/1.1\r\nHost: localhost\r\n\r\n", 200),
        ("GET /healthz HTTP/1.1\r\nOrigin: https://example.com\r\n\r\n", 403),
        ("GET / HTTP/1.1\r\nHost: localhost\r\n\r\n", 400),
        ("{\"id\":1,\"method\":\"initialize\"}\n", 400),
    ] {
        assert_eq!(status_of(&address, request), expected, "{request}");
    }
}

#[test]
fn off_loopback_it_refuses_to_start_without_a_token() {
    for address in ["0.0.0.0:8788", "[::]:8788"] {
        let expected = format!(
            "refusing to start non-loopback websocket listener ws://{address} without auth. Pass --ws-auth \
             capability-token (CLAUDE_CODEX_WS_AUTH=capability-token) to require a token, or \
             --ws-allow-unauthenticated (CLAUDE_CODEX_WS_ALLOW_UNAUTHENTICATED=1) to accept any client that can \
             reach this address."
        );
        for flags in ["", "--ws-auth none"] {
            Home::new().run(&format!("app-server --listen ws://{address} {flags}")).code(1).stderr(contains(&expected));
        }
    }
}

#[test]
fn the_opt_out_warns_and_keeps_the_origin_check() {
    let by_variable = Home::new().with("CLAUDE_CODEX_WS_ALLOW_UNAUTHENTICATED", "1");
    for (home, flags) in [(by_variable, ""), (Home::new(), "--ws-allow-unauthenticated")] {
        let (server, address) = home.listen(&format!("{LISTEN} {flags}"));
        assert!(server.log.contains("has no authentication"), "{}", server.log);
        assert_eq!(upgrade(&address, &[]).status(), 101);
        assert_eq!(upgrade(&address, &[("Origin", "https://example.com")]).status(), 403);
    }
}

#[test]
fn unsafe_or_contradictory_settings_stop_the_start() {
    for (token, flags, reason) in [
        ("s3cret", "", "at least 16 printable characters"),
        ("s3cret with some spaces", "", "at least 16 printable characters"),
        (TOKEN, "--ws-allow-unauthenticated", "cannot be combined with a token"),
        (TOKEN, "--ws-auth none", "cannot be combined with a token"),
        ("", "--ws-auth capability-token --ws-allow-unauthenticated", "cannot be combined with a token"),
        ("", &format!("--ws-token-file ~/private --ws-token-sha256 {DIGEST}"), "set only one"),
        ("", "--ws-token-sha256 s3cret", "64 hex digits"),
        ("", "--ws-token-file private", "must be absolute"),
        ("", "--ws-token-file ~/open", "give it mode 0600"),
        ("", "--ws-token-file ~/empty", "at least 16 printable characters"),
        ("", "--ws-token-file ~/missing", "cannot use the token file"),
    ] {
        let home = Home::new().with("CLAUDE_CODEX_WS_TOKEN", token);
        home.write("private", TOKEN, 0o600);
        home.write("open", TOKEN, 0o640);
        home.write("empty", "", 0o600);
        let keeps_secrets = contains("s3cret").or(contains(TOKEN)).not();
        home.run(&format!("{LISTEN} {flags}")).code(1).stderr(contains(reason).and(keeps_secrets));
    }
}

#[test]
fn a_port_in_use_is_an_error() {
    let home = Home::new();
    let (_first, address) = home.listen(LISTEN);
    home.run(&format!("app-server --listen ws://{address}")).code(1).stderr(contains("cannot listen on"));
}
