use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use assert_cmd::Command;
use codex_conform::stack::programs;
use codex_conform::traffic::Direction;
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use predicates::str::contains;
use serde_json::{Value, json};

use crate::project::Project;
use crate::{TAP, recorded, recordings};

/// The tap before a shell script, which takes `app-server` as its name.
fn tap(project: &Project, script: &str) -> Command {
    project.conform(&["record", "--quiet", "--out", "out", "--", "sh", "-c", script, "app-server"])
}

fn sent(project: &Project, dir: Direction) -> Vec<Value> {
    recorded(project).into_iter().filter(|entry| entry.dir == dir).map(|entry| entry.msg).collect()
}

#[test]
fn bytes_and_the_exit_code_pass_unchanged() {
    let project = Project::new(&[]);
    let bytes = [b"{ \"id\" : 1.0 }\r\n\n\xff\x00\n", &vec![b'x'; 300_000][..]].concat();
    let run = tap(&project, "cat; echo oops >&2; exit 7").write_stdin(bytes.clone()).assert();
    run.code(7).stderr("oops\n").stdout(bytes);
    let expected = [json!({ "id": 1.0 }), "".into(), "\u{fffd}\0".into(), "x".repeat(300_000).into()];
    assert_eq!(sent(&project, Direction::In), expected);
    assert_eq!(sent(&project, Direction::Out), expected);
}

#[test]
fn a_signal_reaches_the_server_and_its_death_ends_the_tap_alike() {
    let project = Project::new(&[]);
    let mut tap = std::process::Command::new(TAP);
    tap.args(["record", "--quiet", "--out"]).arg(project.path("out"));
    tap.args(["--", "sh", "-c", "echo ready; exec cat", "app-server"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut tap = tap.spawn().unwrap();
    let _open_input = tap.stdin.take();
    BufReader::new(tap.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    kill(Pid::from_raw(tap.id() as i32), Signal::SIGTERM).unwrap();
    assert_eq!(tap.wait().unwrap().signal(), Some(Signal::SIGTERM as i32));
    assert_eq!(sent(&project, Direction::End), ["disconnected"]);
}

#[test]
fn secrets_reach_the_server_but_not_the_file() {
    let project = Project::new(&[]);
    let delta = |item: &str, delta: &str| json!({ "method": "item/agentMessage/delta", "params": { "itemId": item, "delta": delta } });
    let session = |key, [first, second]: [&str; 2], home| {
        vec![
            json!({ "method": "account/login/start", "params": { "apiKey": key } }),
            delta("a", first),
            delta("b", "Other"),
            delta("a", second),
            delta("b", " text."),
            json!({ "method": "item/completed", "params": { "item": { "id": "a", "text": format!("{first}{second}") } } }),
            json!({ "method": "note", "params": { "path": format!("{home}/notes") } }),
        ]
    };
    let input: String = session("k1", ["It is only-in-", "the-environment.\n"], "/srv/ada")
        .iter()
        .map(|message| format!("{message}\n"))
        .collect();
    let mut run = tap(&project, "cat");
    run.env("SHOP_SECRET_BASE", "only-in-the-environment").env("HOME", "/srv/ada");
    run.write_stdin(input.clone()).assert().success().stdout(input);
    for dir in [Direction::In, Direction::Out] {
        assert_eq!(sent(&project, dir), session("<secret>", ["It is <secret>.\n", ""], "/home/user"));
    }
}

#[test]
fn the_stand_in_takes_every_command_line_of_the_app_and_records_only_sessions() {
    let project = Project::new(&[]);
    let adapter = programs::ours("claude-codex").unwrap();
    let make = ["record", "--out", "out", "--stand-in", "the codex", "--", adapter.to_str().unwrap()];
    project.conform(&make).assert().success().stderr(contains("set CODEX_CLI_PATH to /"));
    project.conform(&make).assert().code(2).stderr(contains("cannot write the codex"));
    let command = |program: &std::path::Path, line: &str| {
        let mut command = Command::new(program);
        command.args(line.split(' ')).env_clear().env("HOME", project.path("home")).current_dir("/");
        command
    };
    let serve = "-c features.code_mode_host=true app-server --analytics-default-enabled";
    for line in [
        "--version",
        &format!("{serve} --print-startup-config --startup-client-info {{}}"),
        "app-server daemon version",
    ] {
        assert_eq!(
            command(&project.path("the codex"), line).output().unwrap(),
            command(&adapter, line).output().unwrap()
        );
    }
    assert_eq!(recordings(&project).len(), 0);

    let request = "{\"id\":1,\"method\":\"thread/list\",\"params\":{}}\n";
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| {
                command(&project.path("the codex"), serve).write_stdin(request).assert().success().stderr("")
            });
        }
    });
    let requests = |file| std::fs::read_to_string(file).unwrap().matches("thread/list").count();
    assert_eq!(recordings(&project).iter().map(requests).collect::<Vec<_>>(), [1, 1, 1]);
}

#[test]
fn the_proxy_is_read_as_a_websocket() {
    let project = Project::new(&[]);
    let upgrade = b"GET /rpc HTTP/1.1\r\nAuthorization: hush\r\n\r\n\x81\x88\0\0\0\0{\"id\":1}";
    tap(&project, "cat >/dev/null").arg("proxy").write_stdin(upgrade).assert().success();
    assert_eq!(sent(&project, Direction::In), [json!({ "id": 1 })]);
}
