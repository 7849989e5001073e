use predicates::str::contains;

use crate::PING;
use crate::project::Project;

const MARKUP: &str = "<script>alert(1)</script>";

/// Writes every report for a pass, a failure and a skip. The adapter stands in for Codex.
fn reported() -> Project {
    let wrong =
        format!("about: {MARKUP}\nsteps:\n  - call: thread/loaded/list\n    params: {{}}\n    expect: '{MARKUP}'\n");
    let project =
        Project::new(&[("own", &format!("adapter_only: Codex has no such thing.\n{PING}")), ("wrong", &wrong)]);
    let lines = "> thread/loaded/list {}\n< thread/loaded/list ok {data: []}\n";
    project.write("golden/own.txt", lines);
    project.write("golden/wrong.codex.txt", lines);
    project.write("golden/wrong.txt", &lines.replace("[]", "[thread1]"));
    let mut run = project.conform(&["run", "--target", "mock,codex", "--command", &adapter(), "--codex", "0.177.4"]);
    run.args(["--junit", "out/junit.xml", "--json", "report.json", "--html", "report.html"]).assert().code(1);
    project
}

fn adapter() -> String {
    let program = codex_conform::stack::programs::ours("claude-codex").unwrap();
    shlex::try_quote(program.to_str().unwrap()).unwrap().into()
}

#[test]
fn junit_and_json() {
    let project = reported();
    let filters = vec![(r#"time="[\d.]+""#, r#"time="…""#), (r#""duration_ms": \d+"#, r#""duration_ms": "…""#)];
    insta::with_settings!({ filters => filters }, {
        insta::assert_snapshot!("junit", project.read("out/junit.xml"));
        insta::assert_snapshot!("json", project.read("report.json"));
    });
}

#[test]
fn the_page_stands_alone_and_keeps_text_as_text() {
    let page = reported().read("report.html");
    assert!(page.contains("<title>codex-conform: 1 passed, 2 failed</title>"));
    assert!(page.contains("Codex has no such thing."));
    assert!(page.contains("&lt;script&gt;alert(1)"));
    for markup in ["<script", "<link", "src=", "url(", "@import", "://"] {
        assert!(!page.contains(markup), "{markup}");
    }
}

#[test]
fn the_page_sets_transcripts_side_by_side() {
    // As the codex target, the adapter is given no Claude Code, and a configuration that names Codex's model.
    let project = Project::new(&[("read", "about: Settings.\nsteps:\n  - call: config/read\n    params: {}\n")]);
    let mut run = project.conform(&["run", "--target", "mock,codex", "--command", &adapter()]);
    run.args(["--bless", "--html", "report.html"]).assert().success();
    let page = project.read("report.html");
    assert!(page.contains("<th>codex</th><th>mock</th>"));
    assert!(
        page.contains(
            r#"<tr class="alike"><th>3</th><td>&gt; config&#x2f;read {}</td><td>&gt; config&#x2f;read {}</td>"#
        )
    );
    assert!(page.lines().any(|row| row.starts_with(r#"<tr class="changed">"#) && row.contains("<mark>")));
}

#[test]
fn a_report_that_cannot_be_written_exits_with_2() {
    let project = Project::blessed(&[("ping", PING)]);
    project.conform(&["run", "--json", "golden"]).assert().code(2).stderr(contains("cannot write golden"));
}
