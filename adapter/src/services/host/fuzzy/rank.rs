//! Codex's scores and order.
//!
//! A query of one plain word is tried on names first, and a match there outranks any match in a
//! path. So when enough names match, no path needs a look.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use nucleo_matcher::pattern::{Atom, AtomKind, CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Config, Matcher, Utf32Str};
use serde::Serialize;

use super::index::{Batch, Entry, Index, Letters};

const MAX_MATCHES: usize = 50;
/// The matcher's 16-bit scores overflow on much longer ones.
pub const MAX_QUERY_BYTES: usize = 2048;

/// What each kind of match in a name adds to a score.
const IN_FILE_NAME: u32 = 1 << 16;
const WHOLE_FOLDER_NAME: u32 = 2 << 16;
const WHOLE_FILE_NAME: u32 = 3 << 16;

#[derive(PartialEq, Serialize)]
pub struct Match {
    root: String,
    path: String,
    match_type: &'static str,
    file_name: String,
    score: u32,
    /// The characters of `path` that matched.
    indices: Vec<u32>,
}

/// Orders from best to worst. Among equal scores, short paths make the cut.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate<'a> {
    score: Reverse<u32>,
    length: usize,
    path: &'a str,
    root: usize,
    name: &'a str,
    is_folder: bool,
}

#[derive(Default)]
struct Shortlist<'a>(BinaryHeap<Candidate<'a>>);

impl<'a> Shortlist<'a> {
    fn offer(&mut self, batch: &'a Batch, entry: &Entry, score: u32) {
        let (path, name, is_folder) = (batch.path(entry), batch.name(entry), entry.is_folder);
        let candidate =
            Candidate { score: Reverse(score), length: path.len(), path, root: batch.root, name, is_folder };
        if self.0.len() < MAX_MATCHES {
            self.0.push(candidate);
        } else if let Some(mut worst) = self.0.peek_mut().filter(|worst| candidate < **worst) {
            *worst = candidate;
        }
    }
}

struct Query {
    pattern: Pattern,
    /// The whole query, if it is one word without operators.
    word: Option<Atom>,
    letters: Letters,
    matcher: Matcher,
    buffer: Vec<char>,
}

impl Query {
    fn new(text: &str) -> Self {
        let pattern = Pattern::parse(text, CaseMatching::Ignore, Normalization::Smart);
        let is_plain = |atom: &&Atom| atom.kind == AtomKind::Fuzzy && !atom.negative;
        let word = pattern.atoms.first().filter(|_| text.split_whitespace().count() == 1).filter(is_plain).cloned();
        let wanted = pattern.atoms.iter().filter(|atom| !atom.negative).flat_map(|atom| atom.needle_text().chars());
        let letters = Letters::wanted_by(wanted.filter(char::is_ascii).map(|letter| letter as u8));
        Self { pattern, word, letters, matcher: Matcher::new(Config::DEFAULT.match_paths()), buffer: vec![] }
    }

    fn name_score(&mut self, batch: &Batch, entry: &Entry) -> Option<u32> {
        let word = self.word.as_ref().filter(|_| entry.name_letters.include(self.letters))?;
        let name = Utf32Str::new(batch.name(entry), &mut self.buffer);
        let kind = match (name.len() == word.needle_text().len(), entry.is_folder) {
            (true, false) => WHOLE_FILE_NAME,
            (true, true) => WHOLE_FOLDER_NAME,
            (false, false) => IN_FILE_NAME,
            (false, true) => return None,
        };
        Some(kind + u32::from(word.score(name, &mut self.matcher)?))
    }

    fn path_score(&mut self, batch: &Batch, entry: &Entry) -> Option<u32> {
        if !entry.path_letters.include(self.letters) || self.name_score(batch, entry).is_some() {
            return None;
        }
        self.pattern.score(Utf32Str::new(batch.path(entry), &mut self.buffer), &mut self.matcher)
    }

    fn describe(&mut self, found: &Candidate, roots: &[String]) -> Match {
        let Candidate { score: Reverse(score), path, name, .. } = *found;
        let matched = if score >= IN_FILE_NAME { name } else { path };
        let skipped = Utf32Str::new(&path[..path.len() - matched.len()], &mut self.buffer).len() as u32;
        let mut indices = vec![];
        self.pattern.indices(Utf32Str::new(matched, &mut self.buffer), &mut self.matcher, &mut indices);
        indices.iter_mut().for_each(|index| *index += skipped);
        indices.sort_unstable();
        indices.dedup();
        let match_type = if found.is_folder { "directory" } else { "file" };
        Match { root: roots[found.root].clone(), path: path.into(), match_type, file_name: name.into(), score, indices }
    }
}

pub fn best(index: &Index, query: &str) -> Vec<Match> {
    if query.is_empty() {
        return vec![];
    }
    let (mut query, batches) = (Query::new(query), index.batches());
    let mut shortlist = Shortlist::default();
    for score_of in [Query::name_score, Query::path_score] {
        if shortlist.0.len() == MAX_MATCHES {
            break;
        }
        for batch in &batches {
            for entry in &batch.entries {
                if let Some(score) = score_of(&mut query, batch, entry) {
                    shortlist.offer(batch, entry, score);
                }
            }
        }
    }
    let mut found = shortlist.0.into_vec();
    found.sort_unstable_by_key(|found| (found.score, found.path, found.root));
    found.iter().map(|found| query.describe(found, &index.roots)).collect()
}
