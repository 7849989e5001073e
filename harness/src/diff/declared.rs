//! `golden/differences.yaml`: how the adapter differs from real Codex on purpose.
//!
//! A declaration has no wildcard. It repeats a difference word for word, with both values.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::{Difference, differences, only};
use crate::scenario::{Library, parse_yaml};
use crate::transcript::Line;

const FILE: &str = "differences.yaml";
const SIDES: [&str; 2] = ["Codex", "the adapter"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Declaration {
    reason: String,
    /// These hold in any scenario, any number of times.
    #[serde(default)]
    everywhere: Vec<String>,
    /// These hold in their scenario, once for each time that they are listed.
    #[serde(default)]
    r#in: BTreeMap<String, Vec<String>>,
}

/// Takes in the runs one by one, and keeps what is wrong.
#[derive(Default)]
pub struct Declarations {
    everywhere: BTreeSet<String>,
    used: BTreeSet<String>,
    scoped: BTreeMap<String, Vec<String>>,
    /// Declarations that would excuse the loss of a message which both sides send.
    too_wide: BTreeSet<String>,
    pub matched: usize,
    findings: Vec<Finding>,
}

#[derive(Debug)]
pub enum Finding {
    Undeclared { scenario: String, difference: Difference },
    Stale { scenario: Option<String>, text: String },
    TooWide { text: String },
}

impl Declarations {
    pub fn load(library: &Library) -> Result<Self> {
        library.golden(FILE)?.map_or(Ok(Self::default()), |text| Self::parse(&text).context(format!("golden/{FILE}")))
    }

    fn parse(text: &str) -> Result<Self> {
        let mut all = Self::default();
        for Declaration { reason, everywhere, r#in } in parse_yaml::<Vec<Declaration>>(text)? {
            ensure!(!reason.trim().is_empty(), "a declaration has no reason");
            ensure!(!everywhere.is_empty() || !r#in.is_empty(), "nothing is declared for the reason `{reason}`");
            all.everywhere.extend(everywhere);
            r#in.into_iter().for_each(|(scenario, texts)| all.scoped.entry(scenario).or_default().extend(texts));
        }
        Ok(all)
    }

    pub fn judge(&mut self, scenario: &str, codex: &[Line], adapter: &[Line]) {
        let mut scoped = self.scoped.remove(scenario).unwrap_or_default();
        for difference in differences(codex, adapter, SIDES) {
            if let Some(index) = scoped.iter().position(|text| *text == difference.text) {
                scoped.remove(index);
            } else if self.everywhere.contains(&difference.text) {
                self.used.insert(difference.text);
            } else {
                self.findings.push(Finding::Undeclared { scenario: scenario.into(), difference });
                continue;
            }
            self.matched += 1;
        }
        self.findings.extend(stale_in(scenario.into(), scoped));
        let disproved = |lines: &[Line], other| lines.iter().map(|line| only(other, line)).collect::<Vec<_>>();
        let disproved = [disproved(codex, SIDES[1]), disproved(adapter, SIDES[0])].concat();
        self.too_wide.extend(disproved.into_iter().filter(|text| self.everywhere.contains(text)));
    }

    /// Only a run of every scenario can show that nothing needs a declaration.
    pub fn finish(mut self, ran_everything: bool) -> Vec<Finding> {
        self.findings.extend(self.too_wide.into_iter().map(|text| Finding::TooWide { text }));
        if ran_everything {
            let unused = self.everywhere.difference(&self.used);
            self.findings.extend(unused.map(|text| Finding::Stale { scenario: None, text: text.clone() }));
            self.findings.extend(self.scoped.into_iter().flat_map(|(scenario, texts)| stale_in(scenario, texts)));
        }
        self.findings
    }
}

fn stale_in(scenario: String, texts: Vec<String>) -> impl Iterator<Item = Finding> {
    texts.into_iter().map(move |text| Finding::Stale { scenario: Some(scenario.clone()), text })
}

impl std::fmt::Display for Finding {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Undeclared { scenario, difference: Difference { text, scenario_line, .. } } => {
                write!(out, "scenarios/{scenario}.yaml:{scenario_line}: undeclared: {text}")
            }
            Self::Stale { scenario, text } => {
                let place = scenario.as_ref().map_or("anywhere".into(), |scenario| format!("in {scenario}"));
                write!(out, "golden/{FILE}: no longer applies {place}: {text}")
            }
            Self::TooWide { text } => {
                write!(out, "golden/{FILE}: both sides send this, so declare it for each scenario: {text}")
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::traffic::{Direction, Kind};

    fn line(method: &str, body: Value) -> Line {
        let (dir, kind) = (Direction::Out, Kind::Notification);
        Line { conn: 1, dir, kind, method: method.into(), is_error: false, body, scenario_line: 3 }
    }

    fn findings(declarations: &str, codex: &[Line], adapter: &[Line]) -> Vec<String> {
        let mut declarations = Declarations::parse(declarations).unwrap();
        declarations.judge("s", codex, adapter);
        declarations.finish(true).iter().map(ToString::to_string).collect()
    }

    #[test]
    fn a_declared_field_is_excused_only_with_its_two_values() {
        let thread = |source| [line("thread/started", json!({ "thread": { "id": "thread1", "source": source } }))];
        let declared = "[{reason: r, everywhere: ['thread.source is a in Codex, b in the adapter']}]";
        assert_eq!(findings(declared, &thread("a"), &thread("b")), [""; 0]);
        assert_eq!(
            findings(declared, &thread("a"), &thread("c")),
            [
                "scenarios/s.yaml:3: undeclared: thread.source is a in Codex, c in the adapter",
                "golden/differences.yaml: no longer applies anywhere: thread.source is a in Codex, b in the adapter"
            ]
        );
    }

    #[test]
    fn a_scoped_declaration_counts() {
        let warnings = |count| vec![line("warning", json!({})); count];
        let declared = "[{reason: r, in: {s: [only Codex has < warning]}}]";
        assert_eq!(findings(declared, &warnings(2), &warnings(1)), [""; 0]);
        assert_eq!(
            findings(declared, &warnings(3), &warnings(1)),
            ["scenarios/s.yaml:3: undeclared: only Codex has < warning"]
        );
        assert_eq!(
            findings(declared, &warnings(1), &warnings(1)),
            ["golden/differences.yaml: no longer applies in s: only Codex has < warning"]
        );
    }

    #[test]
    fn a_message_that_both_send_cannot_be_excused_everywhere() {
        let warnings = |count| vec![line("warning", json!({})); count];
        let declared = "[{reason: r, everywhere: [only Codex has < warning]}]";
        assert_eq!(findings(declared, &warnings(2), &[]), [""; 0]);
        assert_eq!(
            findings(declared, &warnings(2), &warnings(1)),
            [
                "golden/differences.yaml: both sides send this, so declare it for each scenario: only Codex has < warning"
            ]
        );
    }

    #[test]
    fn ids_may_be_numbered_differently_but_not_mixed_up() {
        let deltas = |ids: [&str; 3]| ids.map(|id| line("delta", json!({ "itemId": id })));
        let codex = deltas(["item1", "item2", "item1"]);
        assert_eq!(findings("[]", &codex, &deltas(["item2", "item3", "item2"])), [""; 0]);
        assert_eq!(
            findings("[]", &codex, &deltas(["item2", "item3", "item3"])),
            ["scenarios/s.yaml:3: undeclared: delta.itemId is item1 in Codex, item3 in the adapter, \
                 but item1 in Codex was item2 in the adapter"]
        );
    }
}
