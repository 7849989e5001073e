//! `codex-conform record`, on each transport.

#[path = "../project/mod.rs"]
mod project;
mod sockets;
mod stdio;

use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use codex_conform::replay::Recording;
use codex_conform::stack::programs;
use codex_conform::traffic::Entry;
use predicates::str::contains;
use project::Project;

const TAP: &str = env!("CARGO_BIN_EXE_codex-conform");

const CHAT: &str = "
about: A chat with an approval, a steer and an interrupt.
model:
  - [{think: Planning.}, {run: echo made; exit 3}]
  - say: [It, ' failed.']
  - {say: [Working, ' on.'], hold: true}
  - {say: [Steered, ' now.'], hold: true}
steps:
  - thread: {approvalPolicy: untrusted}
  - turn: Run it
    until: item/commandExecution/requestApproval
  - answer: accept
  - await: turn/completed
  - turn: Work
    until: item/agentMessage/delta
  - call: turn/steer
    params: {threadId: $thread, expectedTurnId: $turn, input: [{type: text, text: Turn left}]}
  - release
  - await: item/agentMessage/delta
    where: {delta: Steered}
  - call: turn/interrupt
    params: {threadId: $thread, turnId: $turn}
  - await: turn/completed
";

/// Takes a server's command line, and runs the adapter with the tap before it.
const TAPPED_ADAPTER: &str = r#"
tap=$1 adapter=$2 out=$3 outer=$6
[ -n "$outer" ] || exec "$tap" record --out "$out" -- "$adapter" app-server
case $outer in unix:*) inner=$outer.inner ;; *) inner=$outer ;; esac
mkfifo "$TMPDIR/said"
"$adapter" app-server --listen "$inner" 2>"$TMPDIR/said" & server=$!
exec 3<"$TMPDIR/said"
read -r _ _ inner <&3
"$tap" record --out "$out" --listen "$outer" --connect "$inner" & front=$!
trap 'kill $front $server; wait' TERM
wait
"#;

fn recordings(project: &Project) -> Vec<PathBuf> {
    let files = std::fs::read_dir(project.path("out")).into_iter().flatten();
    files.map(|file| file.unwrap().path()).collect()
}

/// The entries of the one recording that there is.
fn recorded(project: &Project) -> Vec<Entry> {
    let [file] = &recordings(project)[..] else { panic!("expected one recording") };
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    Recording::read(file).unwrap().entries
}

#[test]
fn a_chat_is_the_same_through_the_tap_and_replays_from_its_recording() {
    for transport in ["stdio", "unix", "ws"] {
        let project = Project::blessed(&[("chat", CHAT)]);
        project.write("tapped.sh", TAPPED_ADAPTER);
        let (adapter, out) = (programs::ours("claude-codex").unwrap(), project.path("out"));
        let command = shlex::try_join(["sh", "tapped.sh", TAP, adapter.to_str().unwrap(), out.to_str().unwrap()]);
        project.conform(&["run", "--transport", transport, "--command", &command.unwrap()]).assert().success();

        let start = recorded(&project).into_iter().find(|entry| entry.msg["method"] == "thread/start").unwrap();
        assert_eq!(start.msg["params"]["cwd"], "/workspace", "{transport}");
        let file = recordings(&project).remove(0);
        let replay = ["replay", file.to_str().unwrap()];
        project.conform(&replay).args(["--transport", transport]).assert().success().stdout(contains("PASS"));
        project.conform(&replay).args(["--save", "chat.yaml"]).assert().success();
        let script = "model:
  - [{think: [Planning.]}, {run: cat output1.txt; exit 3}]
  - [{say: [It, \" failed.\"]}]
  - [{say: [Working, \" on.\"], hold: true}]
  - [{say: [Steered], hold: true}]
";
        assert!(project.read("chat.yaml").contains(script), "{transport}: {}", project.read("chat.yaml"));
    }
}
