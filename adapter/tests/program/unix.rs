//! `--listen unix://`, and `proxy` in front of it.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::Path;
use std::process::Child;

use nix::sys::signal::Signal;
use predicates::str::contains;
use serde_json::json;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;

use crate::support::*;

const LISTEN: &str = "-c features.code_mode_host=true app-server --listen unix://";

/// Returns the proxy, and the other end of its input and output.
fn proxy(home: &Home, flags: &str) -> (Child, UnixStream) {
    let (ours, theirs) = UnixStream::pair().unwrap();
    let theirs = OwnedFd::from(theirs);
    let mut command = home.command(&format!("app-server proxy {flags}"));
    (command.stdin(theirs.try_clone().unwrap()).stdout(theirs).spawn().unwrap(), ours)
}

fn assert_served_through_proxy(home: &Home, flags: &str) {
    let (mut proxy, stream) = proxy(home, flags);
    client_over(stream).assert_served();
    assert!(proxy.wait().unwrap().success());
}

#[test]
fn the_socket_is_private_has_a_pid_file_and_is_cleared_away() {
    let home = Home::new();
    home.write(".codex/app-server-control/app-server.log", "the App made this folder", 0o644);
    let (mut server, address) = home.listen(LISTEN);
    let (socket, pid_file) = (home.socket(), home.socket().with_extension("sock.pid"));
    connect(&socket).assert_served();
    assert_eq!(Path::new(&address), socket);
    assert_eq!([socket.parent().unwrap(), &socket, &pid_file].map(mode), [0o700, 0o600, 0o600]);
    assert_eq!(fs::read_to_string(&pid_file).unwrap(), format!("{}\n", server.pid()));

    assert_eq!(server.signal(Signal::SIGTERM), Some(0));
    assert!(!socket.exists() && !pid_file.exists());
    assert_eq!(server.next_text(), None);
}

#[test]
fn several_clients_are_served_at_once() {
    let home = Home::new();
    let _server = home.listen_on_default_socket();
    let _silent = UnixStream::connect(home.socket()).unwrap();
    let (mut first, mut second) = (connect(home.socket()), connect(home.socket()));
    let thread = first.call("thread/start", json!({}))["thread"]["id"].take();
    assert_eq!(second.find(|message| message["method"] == "thread/started")["params"]["thread"]["id"], thread);
    drop(first);
    second.assert_served();
}

#[test]
fn the_socket_of_a_killed_server_is_taken_over() {
    let home = Home::new();
    home.listen_on_default_socket().signal(Signal::SIGKILL);
    assert!(home.socket().exists());
    let _server = home.listen_on_default_socket();
    connect(home.socket()).assert_served();
}

#[test]
fn the_link_that_real_codex_leaves_is_replaced_but_a_file_is_not() {
    let home = Home::new();
    std::os::unix::fs::symlink("gone", home.place("run/link")).unwrap();
    let (_server, socket) = home.listen("app-server --listen unix://~/run/link");
    connect(socket).assert_served();

    home.write("run/notes", "mine", 0o600);
    home.run("app-server --listen unix://~/run/notes").code(1).stderr(contains("is not a socket"));
    assert_eq!(fs::read_to_string(home.path("run/notes")).unwrap(), "mine");
    assert!(!home.path("run/notes.pid").exists());
}

#[test]
fn a_second_server_exits_0_and_leaves_the_first_alone() {
    let home = Home::new();
    let _first = home.listen_on_default_socket();
    let mut client = connect(home.socket());
    home.run(LISTEN).success().stderr(contains("already listening"));
    client.assert_served();
    connect(home.socket()).assert_served();
}

#[test]
fn of_servers_that_start_together_one_stays() {
    let home = Home::new();
    let mut servers: Vec<_> = (0..8).map(|_| home.spawn(LISTEN)).collect();
    servers.retain_mut(|server| {
        server.log_after("listening on ");
        !(server.log.contains("already") && server.finish() == Some(0))
    });
    assert_eq!(servers.len(), 1);
    connect(home.socket()).assert_served();
}

#[test]
fn a_server_takes_over_from_one_that_is_leaving() {
    let home = Home::new().with("CLAUDE_CODEX_LOG", "debug");
    let pid_file = home.place("run/socket.pid");
    let leaving = File::create(&pid_file).unwrap();
    leaving.lock().unwrap();
    let mut server = home.spawn("app-server --listen unix://~/run/socket");
    server.log_after("the pid file is locked");
    fs::remove_file(&pid_file).unwrap();
    server.log_after("listening on ");
    assert_eq!(fs::read_to_string(&pid_file).unwrap(), format!("{}\n", server.pid()));
}

#[test]
fn an_idle_server_exits_but_not_while_it_has_a_client() {
    let idle_home = || Home::new().with("CLAUDE_CODEX_IDLE_EXIT_MS", "2000");
    let (used, unused) = (idle_home(), idle_home());
    let mut with_client = used.listen_on_default_socket();
    let mut client = connect(used.socket());
    // The later server's exit shows that the period has passed for the earlier one too.
    assert_eq!(unused.listen_on_default_socket().finish(), Some(0));
    client.assert_served();
    drop(client);
    assert_eq!(with_client.finish(), Some(0));
    assert!(!used.socket().exists());
}

#[test]
fn an_idle_period_of_0_is_for_ever() {
    let [lasting, brief] = ["0", "100"].map(|period| Home::new().with("CLAUDE_CODEX_IDLE_EXIT_MS", period));
    let _server = lasting.listen_on_default_socket();
    assert_eq!(brief.listen_on_default_socket().finish(), Some(0));
    connect(lasting.socket()).assert_served();
}

#[test]
fn the_proxy_finds_the_socket_that_is_set_unless_it_is_given_another() {
    let home = Home::new().with("CLAUDE_CODEX_SOCKET_PATH", "~/set/socket");
    let (_named, _) = home.listen("app-server --listen unix://named/socket");
    assert_served_through_proxy(&home, "--sock named/socket");
    let (_set, address) = home.listen(LISTEN);
    assert_eq!(address, home.expand("~/set/socket"));
    assert_served_through_proxy(&home, "");
}

#[test]
fn a_home_too_long_for_a_socket_gets_a_short_one() {
    let home = Home::new().with("CODEX_HOME", &format!("~/{}", "long".repeat(30)));
    let (mut server, address) = home.listen(LISTEN);
    let folder = Path::new(&address).parent().unwrap();
    assert_eq!(mode(folder), 0o700);
    assert_served_through_proxy(&home, "");
    server.signal(Signal::SIGTERM);
    fs::remove_dir(folder).unwrap();
}

#[test]
fn a_named_path_too_long_for_a_socket_is_refused() {
    let line = format!("app-server --listen unix://~/{}", "long".repeat(30));
    Home::new().run(&line).code(1).stderr(contains("the path is too long for a socket"));
}

#[test]
fn a_shared_folder_keeps_its_mode() {
    let home = Home::new();
    let socket = home.place("shared/socket");
    fs::set_permissions(home.path("shared"), std::os::unix::fs::PermissionsExt::from_mode(0o1777)).unwrap();
    let _server = home.listen("app-server --listen unix://~/shared/socket");
    assert_eq!([mode(&home.path("shared")), mode(&socket)], [0o1777, 0o600]);
}

#[test]
fn the_proxy_passes_any_bytes_and_each_end_of_input() {
    let home = Home::new();
    let listener = UnixListener::bind(home.path("socket")).unwrap();
    let server = std::thread::spawn(move || {
        let (mut stream, mut bytes) = (listener.accept().unwrap().0, vec![]);
        stream.read_to_end(&mut bytes).unwrap();
        stream.write_all(&bytes).unwrap();
    });
    let bytes: Vec<u8> = (0..=250).cycle().take(3 << 20).collect();
    let mut command = assert_cmd::Command::from_std(home.command("app-server proxy --sock socket"));
    assert!(command.timeout(PATIENCE).write_stdin(bytes.clone()).assert().success().get_output().stdout == bytes);
    server.join().unwrap();
}

#[test]
fn the_proxy_waits_for_a_server_that_is_starting_and_ends_with_it() {
    let home = Home::new();
    let (mut proxy, stream) = proxy(&home, "");
    let mut server = home.spawn(LISTEN);
    let mut client = client_over(stream);
    client.assert_served();
    server.signal(Signal::SIGKILL);
    assert!(proxy.wait().unwrap().success());
}

#[test]
fn a_server_whose_log_is_closed_still_serves() {
    let home = Home::new().with("CLAUDE_CODEX_LOG", "debug");
    let mut server = home.command(LISTEN).stderr(closed_pipe()).spawn().unwrap();
    assert_served_through_proxy(&home, "");
    home.run("app-server daemon stop").success();
    assert!(server.wait().unwrap().success());
}

#[test]
fn the_proxy_fails_without_a_server() {
    let home = Home::new();
    let reason = format!("failed to connect to {}", home.socket().display());
    home.run("app-server proxy").code(1).stdout("").stderr(contains(reason));
}

#[test]
fn pings_and_goodbyes_are_answered_and_binary_frames_are_not() {
    let home = Home::new();
    let _server = home.listen_on_default_socket();
    let mut client = connect(home.socket());
    client.assert_served();
    client.send(Message::binary(padded_request(100))).unwrap();
    client.send(Message::Ping("there?".into())).unwrap();
    assert_eq!(client.read().unwrap(), Message::Pong("there?".into()));
    client.close(None).unwrap();
    assert_eq!(client.read().unwrap(), Message::Close(None));
}

#[test]
fn an_oversize_message_closes_its_connection_alone() {
    let home = Home::new();
    let _server = home.listen_on_default_socket();
    let (mut client, mut other) = (connect(home.socket()), connect(home.socket()));
    client.send_text(&padded_request(MAX_MESSAGE_BYTES));
    assert_eq!(client.find(|message| message["id"] == "padded")["result"], json!({ "requirements": null }));
    client.send_text(&padded_request(MAX_MESSAGE_BYTES + 1));
    let Message::Close(Some(goodbye)) = client.read().unwrap() else { panic!("expected a close frame") };
    assert_eq!((goodbye.code, &*goodbye.reason), (CloseCode::Size, "a message may be at most 64 MiB"));
    other.assert_served();
}
