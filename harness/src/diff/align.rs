//! Pairs up the messages of two transcripts.

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::fields::{Comparer, Field};
use crate::transcript::Line;

pub enum Row<'a> {
    /// `fields` is empty if the two are alike.
    Both {
        left: &'a Line,
        right: &'a Line,
        fields: Vec<Field>,
    },
    Left(&'a Line),
    Right(&'a Line),
}

/// A message that moved is on the left only in one place, and on the right only in another.
pub fn align<'a>(left: &'a [Line], right: &'a [Line]) -> Vec<Row<'a>> {
    let mut comparer = Comparer::default();
    let row = |pair| match pair {
        (Some(left), Some(right)) => Some(Row::Both { left, right, fields: comparer.compare(left, right) }),
        (left, right) => left.map(Row::Left).or(right.map(Row::Right)),
    };
    pair_up(left, right, |line| (line.conn, line.label())).into_iter().filter_map(row).collect()
}

/// Pairs as many entries with equal keys as their order allows.
pub(super) fn pair_up<'a, T, K: Ord + std::hash::Hash>(
    left: &'a [T],
    right: &'a [T],
    key: impl Fn(&T) -> K,
) -> Vec<(Option<&'a T>, Option<&'a T>)> {
    let keys = |entries: &[T]| entries.iter().map(&key).collect::<Vec<_>>();
    let mut pairs = Vec::new();
    for op in capture_diff_slices(Algorithm::Myers, &keys(left), &keys(right)) {
        let (lefts, rights) = (left[op.old_range()].iter().map(Some), right[op.new_range()].iter().map(Some));
        match op.tag() {
            DiffTag::Equal => pairs.extend(lefts.zip(rights)),
            _ => pairs.extend(lefts.map(|entry| (entry, None)).chain(rights.map(|entry| (None, entry)))),
        }
    }
    pairs
}
