use super::*;
use crate::protocol::GranularPolicy;

/// Words that name a chat's settings. Left out, it is on-request in a workspace at /w, with a sandbox.
/// `=` starts a tool that is approved beforehand.
fn limits(words: &str) -> Limits {
    let has = |word| words.split(' ').any(|found| found == word);
    let granular = GranularPolicy {
        sandbox_approval: has("+sandbox"),
        rules: has("+rules"),
        mcp_elicitations: has("+mcp"),
        ..Default::default()
    };
    let approval = match () {
        () if has("never") => ApprovalPolicy::Never,
        () if has("untrusted") => ApprovalPolicy::Untrusted,
        () if has("granular") => ApprovalPolicy::Granular(granular),
        () => ApprovalPolicy::OnRequest,
    };
    let own = if has("read-only") || has("plan") { Access::Read } else { Access::Write };
    let paths = [("/w", own), ("/w/.git", Access::Read), ("/h/token", Access::Hidden)]
        .map(|(path, access)| (path.into(), access));
    let network = if has("network") { Network::On } else { Network::Off };
    let mut rules = Rules::default();
    rules
        .add("prefix_rule(['allowed'])\nprefix_rule(['prompted'], 'prompt')\nprefix_rule(['banned'], 'forbidden')")
        .unwrap();
    Limits {
        approval,
        is_planning: has("plan"),
        bounds: (!has("full")).then(|| Bounds { paths: paths.into(), network, writable: vec![] }),
        no_sandbox: has("no-sandbox").then(|| "none".into()),
        rules: if has("bad-rules") { Err("line 1".into()) } else { Ok(rules) },
        tools: tools::Tools {
            approved: words.split(' ').filter_map(|word| word.strip_prefix('=')).map(Into::into).collect(),
            filters: vec![(
                "s".into(),
                tools::ToolFilter { only: has("only-a").then(|| vec!["a".into()]), without: vec![] },
            )],
        },
    }
}

fn action(text: &str) -> Action {
    match text.split_once(' ').unwrap_or((text, "")) {
        ("read", path) => Action::Read { path: path.into() },
        ("edit", path) => Action::Edit { path: path.into() },
        (kind @ ("run" | "escalate"), line) => {
            Action::Command { line: line.into(), cwd: "/w".into(), escalates: kind == "escalate" }
        }
        ("fetch", url) => Action::Fetch { url: url.into() },
        ("mcp", tool) => Action::Mcp { server: "s".into(), tool: tool.into() },
        ("harmless", _) => Action::Harmless,
        _ => Action::Tool { call: text.into() },
    }
}

/// Each row: the settings, the action, and the ruling.
const TABLE: &str = "
                        | run ls           | confined
    read-only           | run ls           | confined
    never               | run ls           | confined
    plan                | run ls           | confined
    full                | run ls           | free
    untrusted           | run ls           | ask, then confined
    untrusted full      | run ls           | ask, then free
    ask-rule            | run ls           | ask, then confined
    ask-rule never      | run ls           | refuse
    no-sandbox          | run ls           | ask, then free
    no-sandbox never    | run ls           | refuse
    no-sandbox plan     | run ls           | refuse
    no-sandbox full     | run ls           | free
                        | escalate ls      | ask, then free
    never               | escalate ls      | refuse
    plan                | escalate ls      | refuse
    full never          | escalate ls      | free
    granular            | escalate ls      | refuse
    granular +sandbox   | escalate ls      | ask, then free
    never               | run allowed      | free
    untrusted           | run allowed      | free
    plan                | run allowed      | confined
    ask-rule            | run allowed      | ask, then free
                        | run prompted     | ask, then confined
    full                | run prompted     | ask, then free
    full never          | run prompted     | refuse
    granular +sandbox   | run prompted     | refuse
    granular +rules     | run prompted     | ask, then confined
    granular +rules     | escalate prompted | refuse
    full                | run banned       | refuse
                        | escalate banned  | refuse
    bad-rules           | run allowed      | ask, then confined
    bad-rules full never | run ls          | refuse
                        | edit /w/a        | free
    no-sandbox          | edit /w/a        | free
    untrusted           | edit /w/a        | ask, then free
    read-only           | edit /w/a        | ask, then free
    plan                | edit /w/a        | refuse
                        | edit /w/.git/a   | ask, then free
                        | edit /x          | ask, then free
    never               | edit /x          | refuse
    full never          | edit /x          | free
    untrusted read-only | read /x          | free
                        | read /h/token    | ask, then free
    never               | read /h          | refuse
    never               | read /proc       | refuse
                        | fetch u          | ask, then free
    plan                | fetch u          | ask, then free
    network never       | fetch u          | free
                        | mcp t            | ask, then free
    granular +sandbox   | mcp t            | refuse
    granular +mcp       | mcp t            | ask, then free
    network             | Unknown          | ask, then free
    never               | Unknown          | refuse
    full                | Unknown          | free
    never =mcp__s__t    | mcp t            | free
    =mcp__s             | mcp t            | free
    =mcp__s__*          | mcp t            | free
    =mcp__s__u =mcp__*  | mcp t            | ask, then free
    =mcp__s ask-rule    | mcp t            | ask, then free
    =mcp__s plan        | mcp t            | refuse
    =mcp__s only-a full | mcp t            | refuse
    only-a full         | mcp a            | free
    =Unknown            | Unknown          | ask, then free
    =Unknown full untrusted | Unknown      | free
    =WebFetch           | fetch u          | ask, then free
    =WebFetch(domain:a) network untrusted | fetch http://a/x | free
    =WebFetch(domain:a) network untrusted | fetch http://a@b | ask, then free
    =Bash(ls:*) untrusted | run ls -l; ls  | confined
    =Bash(ls:*) untrusted | run ls; rm a   | ask, then confined
    =Bash(ls:*) untrusted | run ls $(rm a) | ask, then confined
    =Bash(ls:*) untrusted | run lsof       | ask, then confined
    =Bash(ls) untrusted | run ls -l        | ask, then confined
    =Bash untrusted     | run ls           | confined
    =Bash               | escalate ls      | ask, then free
    =Bash no-sandbox    | run ls           | ask, then free
    =Bash               | run prompted     | ask, then confined
    =Edit untrusted     | edit /w/a        | free
    =Edit               | edit /x          | ask, then free
    =Read               | read /h/token    | ask, then free
    plan never          | harmless         | free";

#[test]
fn the_table_holds() {
    for row in TABLE.lines().skip(1) {
        let [settings, what, expected] = row.split('|').map(str::trim).collect::<Vec<_>>()[..] else { panic!("{row}") };
        let ruling = match rule(&action(what), settings.contains("ask-rule"), &limits(settings)) {
            Ruling::Run(place) => format!("{place:?}"),
            Ruling::Ask(place, _) => format!("ask, then {place:?}"),
            Ruling::Refuse(_) => "refuse".into(),
        };
        assert_eq!(ruling.to_lowercase(), expected, "{row}");
    }
}

#[test]
fn fetches_are_alike_only_on_one_site() {
    let kind = |url: &str| Action::Fetch { url: url.into() }.kind();
    assert_eq!(kind("https://example.com/a"), kind("https://example.com?b"));
    for other in ["http://example.com/a", "https://example.com.example/a", "https://example.com@example.org/a"] {
        assert_ne!(kind("https://example.com/a"), kind(other));
    }
}
