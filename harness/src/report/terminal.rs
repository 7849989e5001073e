//! Progress and failures on the terminal.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use console::style;
use indicatif::{ProgressBar, ProgressStyle};

use crate::suite::Outcome;
use crate::traffic;

const STDERR_LINES_SHOWN: usize = 5;

/// Shows only on a terminal.
pub fn progress_bar(scenarios: usize) -> ProgressBar {
    let look = ProgressStyle::with_template("{bar:40} {pos}/{len} {msg}").expect("the template is valid");
    ProgressBar::new(scenarios as u64).with_style(look)
}

pub fn summary_line(outcome: &Outcome) -> String {
    let verdict = match outcome {
        Outcome { was_blessed: true, .. } => style("BLESS").yellow(),
        _ if outcome.passed() => style(" PASS").green(),
        _ => style(" FAIL").red().bold(),
    };
    format!("{verdict} {} [{}] {} ms", outcome.scenario.id, outcome.target.name(), outcome.duration.as_millis())
}

/// Each failure with its place, and the end of what the server logged.
pub fn failure_details(outcome: &Outcome) -> String {
    let mut text = String::new();
    for failure in &outcome.failures {
        let line = failure.line.map_or_default(|line| format!(":{line}"));
        let place = format!("{}{line} [{}] {}:", outcome.scenario.file(), outcome.target.name(), failure.check);
        text += &format!("{}\n{}", style(place).bold(), coloured(&failure.message));
    }
    let logged: Vec<_> = outcome.played.stderr.lines().collect();
    for line in &logged[logged.len().saturating_sub(STDERR_LINES_SHOWN)..] {
        text += &format!("  {} {line}\n", style("stderr:").dim());
    }
    text
}

/// Indents text, and colours the lines of a diff.
pub fn coloured(text: &str) -> String {
    let paint = |line: &str| match line.chars().next() {
        Some('+') => format!("  {}\n", style(line).green()),
        Some('-') => format!("  {}\n", style(line).red()),
        Some('@') => format!("  {}\n", style(line).cyan()),
        _ => format!("  {line}\n"),
    };
    text.lines().map(paint).collect()
}

/// Writes the raw traffic, the transcript and the server's standard error, and returns where.
pub fn keep_evidence(outcome: &Outcome, under: &Path) -> Result<PathBuf> {
    let folder = under.join(outcome.target.name()).join(&outcome.scenario.id);
    let files = [
        ("traffic.jsonl", &traffic::to_json_lines(&outcome.played.traffic)),
        ("transcript.txt", &outcome.text),
        ("stderr.txt", &outcome.played.stderr),
    ];
    write_evidence(&folder, &files)?;
    Ok(folder)
}

/// Takes each file's name and text.
pub fn write_evidence(folder: &Path, files: &[(&str, &String)]) -> Result<()> {
    std::fs::create_dir_all(folder)
        .and_then(|()| files.iter().try_for_each(|(name, text)| std::fs::write(folder.join(name), text)))
        .with_context(|| format!("cannot write to {}", folder.display()))
}
