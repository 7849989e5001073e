//! Keeps the tables in `docs/` that come from the code up to date.

const START: &str = "<!-- generated: start -->\n";
const END: &str = "<!-- generated: end -->\n";

/// Fails if the generated part of a page differs, or rewrites it when `BLESS` is set.
pub fn assert_current(page: &str, generated: &str) {
    let path = format!("{}/../docs/{page}", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(&path).unwrap();
    let (before, rest) = text.split_once(START).unwrap();
    let (current, after) = rest.split_once(END).unwrap();
    if std::env::var_os("BLESS").is_some() {
        return std::fs::write(&path, [before, START, generated, END, after].concat()).unwrap();
    }
    let diff = similar::TextDiff::from_lines(current, generated);
    assert!(
        current == generated,
        "docs/{page} is stale; run `BLESS=1 cargo test -p claude-codex`\n{}",
        diff.unified_diff()
    );
}
