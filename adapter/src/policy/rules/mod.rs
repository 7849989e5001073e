//! Codex's `.rules` files, which allow, ask about or forbid commands by their first words.

mod starlark;
#[cfg(test)]
mod tests;

use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::shell::{Script, Words};
use crate::protocol::SHELL;
use crate::system::files;

/// These run the command that follows among their arguments.
const LAUNCHERS: [&str; 12] =
    ["env", "command", "builtin", "exec", "sudo", "doas", "nohup", "nice", "time", "timeout", "xargs", "setsid"];
const SHELLS: [&str; 5] = ["sh", "bash", "zsh", "dash", "eval"];
/// How many scripts within a line are looked into.
const MAX_INNER_SCRIPTS: usize = 16;
/// How far into a launcher's arguments its command may start.
const MAX_OPTIONS: usize = 32;

#[derive(Default)]
pub struct Rules(Vec<Rule>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Rule {
    pattern: Vec<OneOf>,
    #[serde(default)]
    decision: Decision,
    justification: Option<String>,
    #[serde(default, rename = "match")]
    examples: Vec<OneOf>,
    #[serde(default, rename = "not_match")]
    counterexamples: Vec<OneOf>,
}

/// In a pattern, a word or its alternatives. In an example, a line or its words.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a string or a list of strings")]
enum OneOf {
    One(String),
    Several(Vec<String>),
}

/// From the mildest to the strictest.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Decision {
    #[default]
    Allow,
    Prompt,
    Forbidden,
}

#[derive(Debug, PartialEq)]
pub enum Judgement {
    Silent,
    Allowed,
    Prompt(String),
    Forbidden(String),
}

impl Rules {
    /// Reads each folder's `*.rules`. The error names the file and the line.
    pub fn load(folders: impl IntoIterator<Item = PathBuf>) -> Result<Self> {
        let mut rules = Self::default();
        for folder in folders {
            for file in files::in_folder(&folder, "rules").with_context(|| folder.display().to_string())? {
                let add = |text: Option<String>| rules.add(&text.unwrap_or_default());
                files::read_text(&file)
                    .map_err(Into::into)
                    .and_then(add)
                    .with_context(|| file.display().to_string())?;
            }
        }
        Ok(rules)
    }

    pub(super) fn add(&mut self, text: &str) -> Result<()> {
        for call in starlark::calls(text)? {
            let read = || match call.function.as_str() {
                "prefix_rule" => Rule::deserialize(&call.arguments)?.checked().map(Some),
                // The first only widens what allow rules match, and the second is for Codex's own proxy.
                "host_executable" | "network_rule" => Ok(None),
                other => bail!("`{other}` is no kind of rule"),
            };
            self.0.extend(read().with_context(|| format!("line {}", call.line))?);
        }
        Ok(())
    }

    /// The strictest rule wins. A line is allowed only if all of it is.
    pub fn judge(&self, line: &str) -> Judgement {
        if self.0.is_empty() {
            return Judgement::Silent;
        }
        let commands = every_command(line);
        let strict = self.0.iter().filter(|rule| rule.decision != Decision::Allow);
        let met =
            strict.flat_map(|rule| commands.iter().filter_map(move |words| Some((rule.restriction(words)?, rule))));
        match met.max_by_key(|(decision, _)| *decision) {
            Some((Decision::Forbidden, rule)) => Judgement::Forbidden(rule.explain("forbids")),
            Some((_, rule)) if rule.decision == Decision::Forbidden => {
                Judgement::Prompt(rule.explain("that this line may break forbids"))
            }
            Some((_, rule)) => Judgement::Prompt(rule.explain("asks about")),
            None if self.proposal(line).is_none() => Judgement::Allowed,
            None => Judgement::Silent,
        }
    }

    /// The words of an allow rule for the first part of the line that has none.
    pub fn proposal(&self, line: &str) -> Option<Vec<String>> {
        let is_allowed =
            |words: &[String]| self.0.iter().any(|rule| rule.decision == Decision::Allow && rule.covers(words));
        let commands = Script::parse(line).plain().unwrap_or_else(|| vec![whole(line).into()]);
        commands.into_iter().find(|words| !is_allowed(words))
    }
}

/// Adds an allow rule to a file, as Codex does for "always allow".
pub fn save_allowed(file: &Path, words: &[String]) -> Result<()> {
    ensure!(!words.is_empty(), "a rule needs at least one word");
    let quoted: Vec<_> = words.iter().map(|word| serde_json::Value::from(word.as_str()).to_string()).collect();
    let rule = format!("prefix_rule(pattern=[{}], decision=\"allow\")", quoted.join(", "));
    let (mut file, mut text) = (files::open_private(file)?, String::new());
    file.lock()?;
    file.read_to_string(&mut text)?;
    if !text.lines().any(|line| line == rule) {
        let start = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
        file.write_all(format!("{start}{rule}\n").as_bytes())?;
    }
    Ok(())
}

impl Rule {
    fn checked(self) -> Result<Self> {
        let has_words = |part: &OneOf| !part.words().is_empty();
        ensure!(!self.pattern.is_empty() && self.pattern.iter().all(has_words), "the pattern is empty");
        for (examples, should_match) in [(&self.examples, true), (&self.counterexamples, false)] {
            for example in examples {
                let words = match example {
                    OneOf::One(line) => shlex::split(line).context("an example has an open quote")?,
                    OneOf::Several(words) => words.clone(),
                };
                ensure!(self.covers(&words) == should_match, "the rule fails its example `{}`", words.join(" "));
            }
        }
        Ok(self)
    }

    fn covers(&self, words: &[String]) -> bool {
        words.len() >= self.pattern.len()
            && self.pattern.iter().zip(words).all(|(part, word)| part.words().contains(word))
    }

    /// Wider than `covers`: a program also goes by its file's name, and a word that only the shell knows asks.
    fn restriction(&self, words: &Words) -> Option<Decision> {
        for (index, part) in self.pattern.iter().enumerate() {
            let Some(word) = words.get(index)? else { return Some(Decision::Prompt) };
            part.words().iter().find(|wanted| *wanted == word || (index == 0 && *wanted == program(word)))?;
        }
        Some(self.decision)
    }

    fn explain(&self, verb: &str) -> String {
        let pattern: Vec<_> = self.pattern.iter().map(|part| part.words().join("|")).collect();
        let reason = self.justification.as_ref().map_or_default(|text| format!(" ({text})"));
        format!("A command rule {verb} `{}`{reason}.", pattern.join(" "))
    }
}

impl OneOf {
    fn words(&self) -> &[String] {
        match self {
            Self::One(word) => std::slice::from_ref(word),
            Self::Several(words) => words,
        }
    }
}

/// How Codex names a line that is not plain.
fn whole(line: &str) -> [String; 3] {
    [SHELL, "-c", line].map(Into::into)
}

fn program(word: &str) -> &str {
    word.rsplit('/').next().unwrap_or(word)
}

/// A line's commands, and those that they are told to run.
fn every_command(line: &str) -> Vec<Words> {
    let starts_with =
        |words: &[Option<String>], names: &[&str]| matches!(words, [Some(word), ..] if names.contains(&program(word)));
    let (mut found, mut pending, mut inner_scripts) = (vec![], Script::parse(line).commands, 0);
    while let Some(words) = pending.pop() {
        let starts = if starts_with(&words, &LAUNCHERS) { words.len().min(MAX_OPTIONS) } else { 1 };
        for words in (0..starts).map(|start| &words[start..]) {
            found.push(words.to_vec());
            if starts_with(words, &SHELLS) {
                inner_scripts += 1;
                let is_option = |word: &Option<&str>| word.is_some_and(|word| word.starts_with('-'));
                match words[1..].iter().map(Option::as_deref).skip_while(is_option).collect::<Option<Vec<_>>>() {
                    Some(script) if inner_scripts <= MAX_INNER_SCRIPTS && !script.is_empty() => {
                        pending.extend(Script::parse(&script.join("\n")).commands);
                        pending.push(script.into_iter().map(|word| Some(word.into())).collect());
                    }
                    // It comes from a variable, or from standard input.
                    _ => found.push(vec![None]),
                }
            }
        }
    }
    found
}
