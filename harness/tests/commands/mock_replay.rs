//! `mock-claude` playing back recordings of the real CLI.

use assert_cmd::Command;
use predicates::str::contains;
use serde_json::{Value, json};

use crate::project::Project;
use crate::stdout;

const RECORDINGS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/recordings/claude-2.1.358");

struct Recording {
    path: String,
    header: Value,
    input: Vec<Value>,
    output: Vec<Value>,
}

impl Recording {
    fn named(name: &str) -> Self {
        let path = format!("{RECORDINGS}/{name}.jsonl");
        let lines = parse(&std::fs::read_to_string(&path).unwrap());
        let going =
            |dir: &str| lines.iter().filter(|line| line["dir"] == dir).map(|line| line["msg"].clone()).collect();
        Self { path, header: lines[0].clone(), input: going("in"), output: going("out") }
    }

    /// The mock, with the recorded arguments and this input, in the folder `/`.
    fn replay(&self, input: &[Value]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_mock-claude"));
        command.args(self.header["argv"].as_array().unwrap()[1..].iter().map(|word| word.as_str().unwrap()));
        command.env("MOCK_CLAUDE_REPLAY", &self.path).current_dir("/");
        command.write_stdin(input.iter().map(|message| format!("{message}\n")).collect::<String>());
        command
    }
}

fn parse(lines: &str) -> Vec<Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn replaced(messages: &[Value], pairs: &[(&str, &str)]) -> Vec<Value> {
    let text = pairs.iter().fold(json!(messages).to_string(), |text, (old, new)| text.replace(old, new));
    serde_json::from_str(&text).unwrap()
}

#[test]
fn every_recording_plays_to_its_end() {
    let files: Vec<_> = std::fs::read_dir(RECORDINGS).unwrap().map(|file| file.unwrap().path()).collect();
    assert!(!files.is_empty());
    for file in files {
        let recording = Recording::named(file.file_stem().unwrap().to_str().unwrap());
        let run =
            recording.replay(&recording.input).assert().code(recording.header["exit_code"].as_i64().unwrap() as i32);
        let expected = replaced(&recording.output, &[("/workspace", "/")]);
        assert!(parse(&stdout(run.stderr(""))) == expected, "{}", file.display());
    }
}

#[test]
fn ids_are_the_host_s_own() {
    let recording = Recording::named("text_turn");
    let session = recording.output.iter().find_map(|message| message["session_id"].as_str()).unwrap();
    let (own_prompt, own_session) = ("11111111-1111-4111-8111-111111111111", "22222222-2222-4222-8222-222222222222");
    let prompt = recording.input[1]["uuid"].as_str().unwrap();
    let pairs = [("req_1", "mine"), (prompt, own_prompt), (session, own_session), ("/workspace", "/")];
    let mut replay = recording.replay(&replaced(&recording.input, &pairs));
    let output = parse(&stdout(replay.args(["--session-id", own_session]).assert().success()));
    assert!(output == replaced(&recording.output, &pairs));
}

#[test]
fn it_waits_where_the_recording_has_input() {
    let recording = Recording::named("bash_approval");
    let run = recording.replay(&recording.input[..2]).assert().code(1).stderr(contains("ended before line 23"));
    let output = stdout(run);
    assert!(output.contains("can_use_tool") && !output.contains("tool_result"));
}

#[test]
fn a_request_that_was_not_recorded_gets_an_error() {
    let recording = Recording::named("text_turn");
    let request =
        |subtype| json!({ "type": "control_request", "request_id": subtype, "request": { "subtype": subtype } });
    let output = parse(&stdout(recording.replay(&[request("interrupt"), request("end_session")]).assert().success()));
    assert_eq!(output.iter().map(|reply| &reply["response"]["subtype"]).collect::<Vec<_>>(), ["error", "success"]);
}

#[test]
fn bad_input_fails() {
    let recording = Recording::named("bash_approval");
    let cases = [
        (r#""type":"user""#, r#""type":"human""#, "unknown variant `human`"),
        (r#""role":"user""#, r#""role":"assistant""#, "unknown variant `assistant`"),
        (r#""request_id":"req_1""#, r#""id":"req_1""#, "missing field `request_id`"),
        (r#""behavior":"allow""#, r#""behavior":"accept""#, "the answer to can_use_tool is invalid"),
        (r#""behavior":"deny""#, r#""behavior":"allow""#, r#"the host said "allow", not "deny""#),
    ];
    for (old, new, expected) in cases {
        recording.replay(&replaced(&recording.input, &[(old, new)])).assert().code(1).stderr(contains(expected));
    }
    recording.replay(&[]).write_stdin("not JSON\n").assert().code(1).stderr(contains("Error parsing streaming input"));
    recording.replay(&recording.input).arg("--no-such-flag").assert().code(1).stderr(contains("--no-such-flag"));
    let extra = json!({ "type": "user", "message": { "role": "user", "content": "More" } });
    let input = [&recording.input[..], &[extra]].concat();
    recording.replay(&input).assert().code(1).stderr(contains("no more prompts"));
}

#[test]
fn the_adapter_follows_what_the_real_cli_said() {
    let answer = |text| format!("expect: {{turn: {{status: completed, items: [{{text: {text}}}]}}}}");
    let approval = "until: item/commandExecution/requestApproval";
    let cases = [
        ("text_turn", format!("{{turn: Hello, {}}}, {{turn: Again, {}}}", answer("Hello there!"), answer("Second answer."))),
        ("stream_cut", format!("{{turn: One, {0}}}, {{turn: Two, {0}}}, {{turn: Three, {0}}}", answer("Whole answer."))),
        ("api_errors", format!("{{turn: One, {}}}, {{turn: Two, expect: {{turn: {{status: failed}}}}}}", answer("Done."))),
        (
            "bash_approval",
            format!(
                "{{turn: One, {approval}}}, {{answer: accept}}, {{await: turn/completed, {}}}, \
                 {{turn: Two, {approval}}}, {{answer: decline}}, {{await: turn/completed, {}}}",
                answer("Done."),
                answer("Declined.")
            ),
        ),
        (
            "interrupt",
            "{turn: One, until: item/agentMessage/delta}, {call: turn/interrupt, params: {threadId: $thread, turnId: $turn}}, \
             {await: turn/completed, expect: {turn: {status: interrupted}}}"
                .into(),
        ),
    ];
    for (name, steps) in cases {
        let env = json!({ "MOCK_CLAUDE_REPLAY": Recording::named(name).path });
        let scenario =
            format!("about: A replay.\nenv: {env}\nsteps: [{{thread: {{approvalPolicy: untrusted}}}}, {steps}]\n");
        // Blessing passes only if the steps, the schema and the invariants do.
        Project::blessed(&[(name, &scenario)]);
    }
}
