//! The command lines that clients send.

use predicates::str::contains;
use serde_json::json;

use crate::support::*;

/// What the App runs on its own machine.
const APP: &str = "-c features.code_mode_host=true app-server --analytics-default-enabled \
                   -c plugins.code-review@openai-bundled.mcp_servers.code-review.enabled=true";

#[test]
fn the_version_has_codexs_form() {
    let home = Home::new();
    let expected = format!("codex-cli {VERSION} (claude-codex)\n");
    home.run("--version").success().stdout(expected.clone()).stderr("");
    run(home.command_of(home.link_adapter("bin/codex"), "-V")).success().stdout(expected);
}

#[test]
fn the_version_and_its_suffix_can_be_set() {
    let home = Home::new().with("CLAUDE_CODEX_COMPAT_VERSION", "0.177.4").with("CLAUDE_CODEX_VERSION_SUFFIX", "");
    home.run("--version").success().stdout("codex-cli 0.177.4\n");
    let agent = home.spawn("app-server").initialize()["userAgent"].take();
    assert!(agent.as_str().unwrap().starts_with("test/0.177.4 ("), "{agent}");
}

#[test]
fn help() {
    let home = Home::new().with("CLAUDE_CODEX_IDLE_EXIT_MS", "invalid");
    let commands = [
        "",
        "app-server ",
        "app-server proxy ",
        "app-server daemon ",
        "install ",
        "uninstall ",
        "doctor ",
        "import ",
        "sessions ",
        "mode ",
        "completion ",
    ];
    let pages = commands.map(|command| format!("{command}--help")).map(|line| {
        format!("$ claude-codex {line}\n{}", String::from_utf8_lossy(&home.run(&line).success().get_output().stdout))
    });
    insta::assert_snapshot!(pages.join("\n"));
}

#[test]
fn bash_completes_commands_and_flags() {
    let home = Home::new();
    home.link_adapter("bin/claude-codex");
    let complete = r#"eval "$(claude-codex completion bash)"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        registered=($(complete -p claude-codex)); ${registered[-2]} "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[*]}""#;
    home.write("complete", complete, 0o644);
    for (typed, expected) in [("doc", "doctor\n"), ("install --dr", "--dry-run\n")] {
        run(home.command_of("/bin/bash", &format!("complete claude-codex {typed}"))).stdout(expected);
    }
}

#[test]
fn each_clients_command_line_is_served() {
    for line in [
        APP,
        "--config model=opus app-server --listen stdio://",
        "--strict-config app-server --stdio --code-mode-host ws://127.0.0.1:1 --cloud-skills-snapshot skills.json",
    ] {
        let home = Home::new();
        let mut server = Running::new(home.command_of(home.link_adapter("bin/codex"), line));
        assert_eq!(server.initialize()["codexHome"], home.expand("~/.codex"), "{line}");
        assert_eq!((server.finish(), &*server.log), (Some(0), ""), "{line}");
    }
}

#[test]
fn the_launch_probe_prints_one_line_and_opens_no_state() {
    let home = Home::new();
    let probe = r#"--print-startup-config --startup-client-info '{"name":"codex_desktop","version":"1"}'"#;
    for line in [format!("{APP} {probe}"), format!("{APP} {probe} --startup-sign-out")] {
        let expected = json!({ "appServerVersion": VERSION, "configRequirements": { "requirements": null } });
        assert_eq!(printed(home.run(&line)), expected);
    }
    assert!(home.is_empty());
}

#[test]
fn overrides_count_on_both_sides_of_the_command_and_the_later_one_wins() {
    let home = Home::new();
    let mut server = home.spawn(
        "-c mine.a=1 --config mine.b=early -cmine.c=[1] --enable one --enable two \
         app-server --config=mine.b=late -c 'mine.d=two words' --disable two --enable=three",
    );
    server.initialize();
    let config = server.call("config/read", json!({}))["config"].take();
    assert_eq!(config["mine"], json!({ "a": 1, "b": "late", "c": [1], "d": "two words" }));
    assert_eq!(["one", "two", "three"].map(|name| config["features"][name].clone()), [true, false, true]);
}

#[test]
fn a_wrong_command_line_says_what_is_wrong() {
    for (line, code, reason) in [
        ("app-server --listen http://localhost", 2, "expected stdio://, unix://, unix://PATH or ws://HOST:PORT"),
        ("app-server --listen ws://127.0.0.1", 1, "cannot listen on ws://127.0.0.1"),
        ("app-server --stdio --listen unix://", 2, "cannot be used with"),
        ("app-server --no-such-flag", 2, "--no-such-flag"),
        ("app-server daemon update", 2, "version, start, stop, restart"),
        ("-c model app-server", 1, "must have the form key=value"),
        ("app-server proxy -c model", 1, "must have the form key=value"),
        ("app-server daemon start -c model", 1, "must have the form key=value"),
    ] {
        Home::new().run(line).code(code).stdout("").stderr(contains(reason));
    }
}

#[test]
fn a_closed_output_is_no_crash() {
    for line in ["--version", "app-server --print-startup-config", "app-server daemon stop", "completion zsh"] {
        let output = Home::new().command(line).stdout(closed_pipe()).output().unwrap();
        assert!(matches!(output.status.code(), Some(0 | 1)), "{line}: {output:?}");
    }
}

#[test]
fn without_claude_code_the_server_starts_and_a_turn_says_what_to_do() {
    for home in [Home::new(), Home::new().with("CLAUDE_CODEX_CLI", "~/missing/claude")] {
        let mut server = home.spawn("app-server");
        server.initialize();
        let turn = server.run_turn();
        assert_eq!(turn["status"], "failed");
        assert!(turn["error"]["message"].as_str().unwrap().contains("set CLAUDE_CODEX_CLI to its path"), "{turn}");
    }
}

#[test]
fn claude_code_is_the_named_program_or_else_the_one_on_path() {
    for (home, expected) in [(Home::new(), "on-path"), (Home::new().with("CLAUDE_CODEX_CLI", "~/own/cli"), "named")] {
        home.script("bin/claude", "echo on-path >&2; exit 1");
        home.script("own/cli", "echo named >&2; exit 1");
        let mut server = home.spawn("app-server");
        server.initialize();
        let turn = server.run_turn();
        assert!(turn["error"]["message"].as_str().unwrap().contains(expected), "{turn}");
    }
}
