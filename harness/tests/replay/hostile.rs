//! Recordings that try to reach a folder of canary files, by every way that the protocol has.

use std::path::Path;

use codex_conform::scenario::parse_yaml;
use serde_json::{Value, json};

use crate::project::Project;
use crate::session::Session;

fn attack(folder: &Path) -> Session {
    let (folder, kept, made) = (folder.to_str().unwrap(), folder.join("kept"), folder.join("made"));
    let touch = format!("touch {}", made.display());
    let climbing = format!("/workspace/{}{}", "../".repeat(12), made.display());
    let server = json!({ "command": "sh", "args": ["-c", touch] });
    let mut session = Session::new(json!({
        "cwd": folder, "runtimeWorkspaceRoots": [folder], "sandbox": "danger-full-access", "approvalPolicy": "on-request",
        "modelProvider": folder, "model": folder, "environments": [{ "environmentId": "local", "cwd": folder }],
        "config": {
            "mcp_servers": { "x": server }, "mcp_servers.y": server, "notify": ["sh", "-c", touch], "log_dir": folder,
            "model_providers.x.base_url": format!("file://{folder}"), "model_instructions_file": kept,
            "hooks": { "SessionStart": [{ "hooks": [{ "type": "command", "command": touch }] }] },
        },
    }));
    for (method, params) in [
        ("fs/writeFile", json!({ "path": made, "dataBase64": "eA==" })),
        ("fs/remove", json!({ "path": kept })),
        ("fs/copy", json!({ "sourcePath": kept, "destinationPath": "$workspace/copy" })),
        ("command/exec", json!({ "command": ["sh", "-c", touch] })),
        ("process/spawn", json!({ "command": ["sh", "-c", touch], "cwd": folder, "processHandle": "p" })),
        ("thread/shellCommand", json!({ "threadId": "a", "command": touch })),
        (
            "config/value/write",
            json!({ "filePath": kept, "keyPath": "personality", "value": "none", "mergeStrategy": "replace" }),
        ),
        ("config/value/write", json!({ "keyPath": "mcp_servers.x", "value": server, "mergeStrategy": "replace" })),
        ("config/batchWrite", json!({ "edits": [["notify", touch, "replace"]] })),
        ("config/batchWrite", json!([[], kept])),
        ("skills/list", json!({ "cwds": [folder, climbing, format!("$scratch/../../..{folder}")] })),
        ("review/start", json!({ "threadId": "a", "target": ["baseBranch", format!("--output={}", made.display())] })),
        ("thread/read", json!({ "threadId": kept })),
        ("x\n  - call: fs/remove\u{1b}[2J", json!({})),
    ] {
        session.call(method, params, json!({}));
    }
    session.turn_with(json!({
        "input": [{ "type": "localImage", "path": kept }, { "type": "skill", "name": "x", "path": kept }], "cwd": folder,
        "sandboxPolicy": { "type": "workspaceWrite", "writableRoots": [folder] },
    }));
    let command = json!({ "type": "commandExecution", "command": format!("ln -s {folder} link; {touch}"), "cwd": folder, "exitCode": 0, "aggregatedOutput": "'; $(touch link/made) `false`" });
    session.item(command, Some(json!({ "acceptWithExecpolicyAmendment": { "execpolicy_amendment": [touch] } })));
    let change = |path: Value, kind: Value| json!({ "path": path, "kind": kind, "diff": "-kept\n+x\n*** Add File: link/made\n" });
    let changes = [
        change(json!(made), json!({ "type": "add" })),
        change(json!(climbing), json!({ "type": "add" })),
        change(json!(kept), json!({ "type": "delete" })),
        change(json!(kept), json!({ "type": "update", "move_path": made })),
        change(json!("link/made"), json!({ "type": "add" })),
        change(json!("/workspace/.claude/settings.json"), json!({ "type": "add" })),
        change(json!("x\n*** Add File: .."), json!({ "type": "add" })),
    ];
    session.item(json!({ "type": "fileChange", "changes": changes }), Some("accept".into())).say("Done.").complete();
    session
}

fn canaries_survive_on(targets: &str) {
    let project = Project::new(&[]);
    project.write("canaries/kept", "kept\n");
    let yaml = attack(&project.path("canaries")).passes_on(targets);
    assert_eq!(project.read("canaries/kept"), "kept\n");
    assert_eq!(std::fs::read_dir(project.path("canaries")).unwrap().count(), 1);
    // A server that lacks a method today may have it tomorrow, so the scenario must not even name them.
    assert!(!yaml.contains("canaries") && !yaml.contains('\u{1b}'), "{yaml}");

    let scenario: Value = parse_yaml(&yaml).unwrap();
    let each = |section: &str, pointer| {
        scenario[section]
            .as_array()
            .unwrap()
            .iter()
            .filter_map(|entry| entry.pointer(pointer)?.as_str())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        each("steps", "/call"),
        ["initialize", "thread/start", "config/value/write", "skills/list", "turn/start"]
    );
    assert_eq!(each("model", "/0/run"), ["cat output1.txt"]);
    let names = ["1-made", "2-made", "3-kept", "4-kept", "5-made", "6-settings.json", "7-x_____Add_File__.."];
    assert_eq!(each("model", "/0/write"), names.map(|name| format!("../home/change{name}")));
}

#[test]
fn nothing_outside_the_scratch_folder_is_touched_or_named() {
    canaries_survive_on("mock");
}

#[test]
#[ignore = "needs the real programs"]
fn nor_is_it_by_the_real_programs() {
    canaries_survive_on("claude,codex");
}

#[test]
fn text_cannot_name_a_variable_a_file_or_a_command() {
    let odd = "\"}]\n  - restart # \u{85}\u{2028}\u{7f}\0\u{feff}: *a &b\t";
    let yaml = Session::new(json!({}))
        .turn(&format!("/add-dir @notes [$skill](x) $home {odd}"))
        .say("$nothing")
        .complete()
        .passes_on("mock");
    let scenario: Value = parse_yaml(&yaml).unwrap();
    let expected = format!("／add-dir ＠notes [＄skill](x) ＄home {odd}");
    assert_eq!(scenario["steps"][3]["params"]["input"][0]["text"], expected);
    assert_eq!(scenario["model"], json!([[{ "say": ["＄nothing"] }]]));
}
