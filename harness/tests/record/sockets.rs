use std::io::{BufRead, BufReader};
use std::net::TcpStream;
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command, Stdio};

use codex_conform::stack::programs;
use codex_conform::traffic::Direction;
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use predicates::str::contains;
use tokio_tungstenite::tungstenite::handshake::HandshakeError;
use tokio_tungstenite::tungstenite::{ClientRequestBuilder, Error, Message, WebSocket, client};

use crate::project::Project;
use crate::{TAP, recorded, recordings};

/// A program that has said where it listens. Dropping it stops it.
struct Listening {
    child: Child,
    url: String,
}

impl Listening {
    fn start(command: &mut Command) -> Self {
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stderr.as_mut().unwrap()).lines();
        let url = lines.find_map(|line| Some(line.unwrap().strip_prefix("listening on ")?.to_owned())).unwrap();
        Self { child, url }
    }

    fn tap(project: &Project, listen: &str, connect: &str) -> Self {
        Self::start(
            Command::new(TAP)
                .args(["record", "--listen", listen, "--connect", connect, "--out"])
                .arg(project.path("out")),
        )
    }

    /// Fails with the HTTP status.
    fn connect(&self, headers: &[(&str, &str)]) -> Result<WebSocket<TcpStream>, u16> {
        let request = ClientRequestBuilder::new(self.url.parse().unwrap());
        let request = headers.iter().fold(request, |request, (name, value)| request.with_header(*name, *value));
        match client(request, TcpStream::connect(&self.url["ws://".len()..]).unwrap()) {
            Ok((socket, _)) => Ok(socket),
            Err(HandshakeError::Failure(Error::Http(response))) => Err(response.status().as_u16()),
            Err(error) => panic!("{error}"),
        }
    }
}

impl Drop for Listening {
    fn drop(&mut self) {
        kill(Pid::from_raw(self.child.id() as i32), Signal::SIGTERM).unwrap();
        self.child.wait().unwrap();
    }
}

#[test]
fn the_server_still_decides_who_gets_in_and_the_token_is_not_recorded() {
    const TOKEN: &str = "only-in-the-header";
    let project = Project::new(&[]);
    let mut adapter = Command::new(programs::ours("claude-codex").unwrap());
    adapter.env_clear().env("HOME", project.path("home")).env("CLAUDE_CODEX_WS_TOKEN", TOKEN);
    let server = Listening::start(adapter.args(["app-server", "--listen", "ws://127.0.0.1:0"]));
    let tap = Listening::tap(&project, "ws://127.0.0.1:0", &server.url);

    let authorised = ("Authorization", &*format!("Bearer {TOKEN}"));
    assert_eq!(tap.connect(&[]).err(), Some(401));
    assert_eq!(tap.connect(&[authorised, ("Origin", "https://example.com")]).err(), Some(403));
    let mut clients = [(); 2].map(|()| tap.connect(&[authorised]).unwrap());
    for (index, id) in [(0, 1), (1, 2), (0, 3)] {
        clients[index].send(Message::text(format!(r#"{{"id":{id},"method":"thread/list","params":{{}}}}"#))).unwrap();
        assert!(clients[index].read().unwrap().to_text().unwrap().contains("Not initialized"));
    }
    drop(tap);

    let replies = recorded(&project).into_iter().filter(|entry| entry.dir == Direction::Out);
    assert_eq!(
        replies.map(|entry| (entry.conn, entry.msg["id"].as_u64().unwrap())).collect::<Vec<_>>(),
        [(1, 1), (2, 2), (1, 3)]
    );
    assert!(!std::fs::read_to_string(&recordings(&project)[0]).unwrap().contains(TOKEN));
}

#[test]
fn the_taps_socket_is_private_and_goes_with_it() {
    let project = Project::new(&[]);
    let socket = project.path("tap.sock");
    let tap = Listening::tap(&project, &format!("unix://{}", socket.display()), "unix://absent.sock");
    assert_eq!(socket.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    drop(tap);
    assert!(!socket.exists());
}

#[test]
fn addresses_that_would_widen_access_or_destroy_a_file_are_refused() {
    let project = Project::new(&[]);
    project.write("taken", "kept");
    for (listen, connect, expected) in [
        ("ws://0.0.0.0:0", "unix://server.sock", "expected a loopback address"),
        ("ws://127.0.0.1:0", "unix://server.sock", "must both be unix:// or both be ws://"),
        ("unix://same.sock", "unix://./same.sock", "name the same address"),
        ("unix://taken", "unix://server.sock", "cannot listen on taken"),
    ] {
        let mut run = project.conform(&["record", "--out", "out", "--listen", listen, "--connect", connect]);
        run.assert().code(2).stderr(contains(expected));
    }
    assert_eq!(project.read("taken"), "kept");
    assert_eq!(recordings(&project).len(), 0);
}
