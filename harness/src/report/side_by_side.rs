//! The transcripts of one scenario in columns, with what differs marked.

use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::diff::{self, align};
use crate::stack::Target;
use crate::suite::Outcome;

/// A field with its value, or the punctuation between fields.
static PIECE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[^,{}\[\]]+|.").unwrap());

#[derive(Serialize)]
pub struct Table<'a> {
    /// The targets that each column stands for.
    columns: Vec<Vec<&'static str>>,
    rows: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct Row<'a> {
    kind: Kind,
    scenario_line: usize,
    cells: Vec<Cell<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Alike,
    Changed,
    /// Only one side has the message.
    Lone,
}

/// Runs of text, each with whether it is marked.
type Cell<'a> = Vec<(&'a str, bool)>;

/// Targets with the same transcript share a column. Real Codex, if it ran, is set beside each other one.
pub fn tables<'a>(outcomes: &[&'a Outcome]) -> Vec<Table<'a>> {
    let mut outcomes = outcomes.to_vec();
    outcomes.sort_by_key(|outcome| outcome.target != Target::Codex);
    let mut columns: Vec<(&Outcome, Vec<_>)> = Vec::new();
    for outcome in outcomes {
        match columns.iter_mut().find(|(first, _)| first.text == outcome.text) {
            Some((_, targets)) => targets.push(outcome.target.name()),
            None => columns.push((outcome, vec![outcome.target.name()])),
        }
    }
    match &columns[..] {
        [] => vec![],
        [(only, targets)] => vec![Table { columns: vec![targets.clone()], rows: alone(only) }],
        [(left, targets), others @ ..] => others
            .iter()
            .map(|(right, names)| Table { columns: vec![targets.clone(), names.clone()], rows: beside(left, right) })
            .collect(),
    }
}

fn alone(outcome: &Outcome) -> Vec<Row<'_>> {
    let lines = outcome.lines.iter().zip(outcome.text.lines());
    lines
        .map(|(line, text)| Row { kind: Kind::Alike, scenario_line: line.scenario_line, cells: vec![plain(text)] })
        .collect()
}

fn beside<'a>(left: &'a Outcome, right: &'a Outcome) -> Vec<Row<'a>> {
    let [mut next_left, mut next_right] = [left, right].map(|outcome| {
        let mut texts = outcome.text.lines();
        move || texts.next().unwrap_or_default()
    });
    let row = |row| {
        let (line, kind, cells) = match row {
            diff::Row::Left(line) => (line, Kind::Lone, [plain(next_left()), vec![]]),
            diff::Row::Right(line) => (line, Kind::Lone, [vec![], plain(next_right())]),
            diff::Row::Both { left, fields, .. } => match [next_left(), next_right()] {
                // Equal texts leave out a difference that an earlier line has shown.
                [a, b] if fields.is_empty() || a == b => (left, Kind::Alike, [plain(a), plain(b)]),
                texts => (left, Kind::Changed, marked(texts)),
            },
        };
        Row { kind, scenario_line: line.scenario_line, cells: cells.into() }
    };
    align(&left.lines, &right.lines).into_iter().map(row).collect()
}

fn plain(text: &str) -> Cell<'_> {
    vec![(text, false)]
}

fn marked(texts: [&str; 2]) -> [Cell<'_>; 2] {
    let pieces = texts.map(|text| PIECE.find_iter(text).map(|piece| piece.as_str()).collect::<Vec<_>>());
    let (mut rest, mut cells) = (texts, [vec![], vec![]]);
    for op in capture_diff_slices(Algorithm::Patience, &pieces[0], &pieces[1]) {
        for (side, range) in [op.old_range(), op.new_range()].into_iter().enumerate() {
            let run;
            (run, rest[side]) = rest[side].split_at(pieces[side][range].iter().map(|piece| piece.len()).sum());
            cells[side].extend((!run.is_empty()).then_some((run, op.tag() != DiffTag::Equal)));
        }
    }
    cells
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_fields_that_differ_are_marked() {
        let [left, right] = marked(["< x {a: 1, b: é, c: 3}", "< x {a: 1, b: ü, c: 3, d: 4}"]);
        assert_eq!(left, [("< x {a: 1,", false), (" b: é", true), (", c: 3", false), ("}", false)]);
        assert_eq!(right, [("< x {a: 1,", false), (" b: ü", true), (", c: 3", false), (", d: 4", true), ("}", false)]);
    }
}
