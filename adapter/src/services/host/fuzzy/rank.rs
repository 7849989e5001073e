//! Codex's scores and order.
//!
//! A query of one plain word is tried on names first, and a match there outranks any match in a
//! path. Most entries never reach the matcher: they lack a letter of the query, or could not make
//! the shortlist even with a perfect score.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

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

impl<'a> Candidate<'a> {
    fn new(batch: &'a Batch, entry: &Entry, score: u32) -> Self {
        let (path, name, is_folder) = (batch.path(entry), batch.name(entry), entry.is_folder);
        Self { score: Reverse(score), length: path.len(), path, root: batch.root, name, is_folder }
    }
}

#[derive(Default)]
struct Shortlist<'a>(BinaryHeap<Candidate<'a>>);

impl<'a> Shortlist<'a> {
    /// Whether a path of this length would get in with this score.
    fn has_room_for(&self, score: u32, length: usize) -> bool {
        self.0.len() < MAX_MATCHES
            || self.0.peek().is_some_and(|worst| (Reverse(score), length) <= (worst.score, worst.length))
    }

    fn offer(&mut self, candidate: Candidate<'a>) {
        if self.0.len() < MAX_MATCHES {
            self.0.push(candidate);
        } else if let Some(mut worst) = self.0.peek_mut().filter(|worst| candidate < **worst) {
            *worst = candidate;
        }
    }
}

struct Query {
    pattern: Pattern,
    /// The length of the query, if it is one word without operators.
    word_length: Option<usize>,
    letters: Letters,
    /// No text scores higher.
    ceiling: u32,
    matcher: Matcher,
    buffer: Vec<char>,
}

impl Query {
    fn new(text: &str) -> Self {
        let pattern = Pattern::parse(text, CaseMatching::Ignore, Normalization::Smart);
        let mut matcher = Matcher::new(Config::DEFAULT.match_paths());
        let wanted = || pattern.atoms.iter().filter(|atom| !atom.negative);
        let word = wanted().find(|atom| atom.kind == AtomKind::Fuzzy && text.split_whitespace().count() == 1);
        let letters = wanted().flat_map(|atom| atom.needle_text().chars()).filter(char::is_ascii);
        // The best that a word can do is to start a name and run on unbroken.
        let ideal_score = |atom: &Atom| {
            let ideal = vec![b'a'; atom.needle_text().len()];
            matcher.exact_match(Utf32Str::Ascii(&ideal), Utf32Str::Ascii(&ideal)).map_or(0, u32::from)
        };
        Self {
            word_length: word.map(|word| word.needle_text().len()),
            letters: Letters::wanted_by(letters.map(|letter| letter as u8)),
            ceiling: wanted().map(ideal_score).sum(),
            pattern,
            matcher,
            buffer: vec![],
        }
    }

    fn score(&mut self, text: &str) -> Option<u32> {
        self.pattern.score(Utf32Str::new(text, &mut self.buffer), &mut self.matcher)
    }

    /// Offers the matches in names. Returns the one folder among them, if there is one.
    fn search_names<'a>(&mut self, batches: &'a [Arc<Batch>], shortlist: &mut Shortlist<'a>) -> Option<&'a Entry> {
        let (word_length, letters, mut folders) = (self.word_length?, self.letters, vec![]);
        for (batch, entry) in entries(batches).filter(|(_, entry)| entry.name_letters.include(letters)) {
            let name = batch.name(entry);
            let kind = match (Utf32Str::new(name, &mut self.buffer).len() == word_length, entry.is_folder) {
                (true, false) => WHOLE_FILE_NAME,
                (true, true) => WHOLE_FOLDER_NAME,
                (false, false) => IN_FILE_NAME,
                (false, true) => continue,
            };
            if shortlist.has_room_for(kind + self.ceiling, entry.length())
                && let Some(score) = self.score(name)
            {
                match Candidate::new(batch, entry, kind + score) {
                    folder if folder.is_folder => folders.push((folder, entry)),
                    file => shortlist.offer(file),
                }
            }
        }
        // Only one folder is ranked by its name, so that a common name does not crowd out the files.
        let (folder, entry) = folders.into_iter().min_by(|a, b| a.0.cmp(&b.0))?;
        shortlist.offer(folder);
        Some(entry)
    }

    fn search<'a>(&mut self, batches: &'a [Arc<Batch>]) -> Vec<Candidate<'a>> {
        let mut shortlist = Shortlist::default();
        let folder = self.search_names(batches, &mut shortlist);
        for (batch, entry) in entries(batches) {
            if entry.path_letters.include(self.letters)
                && shortlist.has_room_for(self.ceiling, entry.length())
                && let Some(score) = self.score(batch.path(entry))
            {
                let matched_by_name = match entry.is_folder {
                    true => folder.is_some_and(|folder| std::ptr::eq(folder, entry)),
                    false => self.word_length.is_some() && self.score(batch.name(entry)).is_some(),
                };
                if !matched_by_name {
                    shortlist.offer(Candidate::new(batch, entry, score));
                }
            }
        }
        shortlist.0.into_vec()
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

fn entries(batches: &[Arc<Batch>]) -> impl Iterator<Item = (&Batch, &Entry)> {
    batches.iter().flat_map(|batch| batch.entries.iter().map(move |entry| (&**batch, entry)))
}

pub fn best(index: &Index, query: &str) -> Vec<Match> {
    if query.is_empty() {
        return vec![];
    }
    let (mut query, batches) = (Query::new(query), index.batches());
    let mut found = query.search(&batches);
    found.sort_unstable_by_key(|found| (found.score, found.path, found.root));
    found.iter().map(|found| query.describe(found, &index.roots)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_and_shortest_matches_make_the_cut() {
        let root = tempfile::tempdir().unwrap();
        let names = (100..200).flat_map(|n| [format!("ab{n}"), format!("ab{n}.long"), format!("a{n}b")]);
        names.for_each(|name| std::fs::write(root.path().join(name), "").unwrap());
        let index = Index::new(vec![root.path().display().to_string()]);
        index.fill(&|| true);
        for query in ["ab", "ab 1"] {
            let found: Vec<_> = best(&index, query).into_iter().map(|found| found.path).collect();
            assert_eq!(found, (100..150).map(|n| format!("ab{n}")).collect::<Vec<_>>(), "{query}");
        }
    }
}
