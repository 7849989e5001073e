use super::*;

const RULES: &str = r#"
# A comment, and a constant.
READING = ["status", 'log']
prefix_rule(pattern = ["git", READING], match = ["git log -p", ["git", "status"]], not_match = ["git push"])
prefix_rule(["ls"], "allow")
prefix_rule(pattern = ["git", "log", "--all"], decision = "prompt")
prefix_rule(
    pattern = ["git", "push"],
    decision = "forbidden",
    justification = "Use the release script",
)
host_executable(name = "git", paths = ["/usr/bin/git"])
"#;

fn load(text: &str) -> Result<Rules> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.rules"), text).unwrap();
    Rules::load([folder.path().into()])
}

fn kind(judgement: Judgement) -> &'static str {
    match judgement {
        Judgement::Silent => "silent",
        Judgement::Allowed => "allowed",
        Judgement::Prompt(_) => "prompt",
        Judgement::Forbidden(_) => "forbidden",
    }
}

#[test]
fn the_strictest_rule_for_any_part_of_a_line_wins() {
    for text in [RULES.to_owned(), format!("\u{feff}{}", RULES.replace('\n', "\r\n"))] {
        let rules = load(&text).unwrap();
        for (line, expected) in [
            ("git status", "allowed"),
            ("git log | ls -l && ls", "allowed"),
            ("git log --all", "prompt"),
            ("git status && rm x", "silent"),
            ("git status > out", "silent"),
            ("PAGER=x git log", "silent"),
            ("ls $(touch x)", "silent"),
            ("./git status", "silent"),
            ("echo git push", "silent"),
            ("git status; git push origin", "forbidden"),
            ("/usr/bin/git 'push'", "forbidden"),
            ("echo $(git push)", "forbidden"),
            ("timeout 5 env A=1 git push", "forbidden"),
            ("bash -lc 'cd x && git push'", "forbidden"),
            ("eval git push", "forbidden"),
            ("git $verb", "prompt"),
            ("echo git push | sh", "prompt"),
            ("git status 'open", "prompt"),
        ] {
            assert_eq!(kind(rules.judge(line)), expected, "{line}");
        }
    }
}

#[test]
fn what_cannot_be_evaluated_is_an_error_with_its_place() {
    for (text, expected) in [
        ("\nfor x in ['a']:\n  prefix_rule([x])", "a.rules: line 2: claude-codex reads calls"),
        ("prefix_rule(['a'], decision='forbid')", "line 1: unknown variant `forbid`"),
        ("prefix_rule(['a'], decison='prompt')", "line 1: unknown field `decison`"),
        ("prefix_rule([])", "line 1: the pattern is empty"),
        ("prefix_rule([f'{a}'])", "but not this string"),
        ("prefix_rule(['a'], match=['b'])", "the rule fails its example `b`"),
        ("prefix_rule(['a'", "syntax error"),
        ("load('x')", "`load` is no kind of rule"),
    ] {
        let error = format!("{:#}", load(text).err().unwrap());
        assert!(error.contains(expected), "{text}: {error}");
    }
}

#[test]
fn a_saved_rule_allows_its_line_whatever_it_holds() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("default.rules");
    std::fs::write(&file, "# no final newline").unwrap();
    let line = "echo \"é\\\" '\u{1}' > out\n\"], decision=\"x\")";
    let words = Rules::default().proposal(line).unwrap();
    save_allowed(&file, &words).and_then(|()| save_allowed(&file, &words)).unwrap();
    let rules = Rules::load([folder.path().into()]).unwrap();
    assert_eq!((rules.0.len(), rules.judge(line), rules.judge("echo")), (1, Judgement::Allowed, Judgement::Silent));
}

#[test]
fn fuzzed_rules_and_commands_are_read_without_a_panic() {
    for text in crate::testing::fuzz::texts(&[
        "prefix_rule(",
        "pattern=",
        "[",
        "]",
        ")",
        ",",
        "\"ls\"",
        "X",
        "=",
        "r'",
        "\"\"\"",
        "#",
    ]) {
        let _ = Rules::default().add(&text);
    }
    let rules = load(RULES).unwrap();
    for line in crate::testing::fuzz::texts(&[
        "ls ", "git push", "bash -c ", "$(", ")", "`", "<<E", "E", ";", "&&", "|", ">", "{", "}", "$'",
    ]) {
        rules.judge(&line);
        rules.proposal(&line);
    }
}
