//! Matching a user's search term, and showing a match with the text around it.

use serde::Serialize;

use crate::protocol::{RpcError, RpcResult};
use crate::store::fold;

const MAX_TERM_BYTES: usize = 64 << 10;
const CHARS_BEFORE: usize = 49;
const CHARS_AFTER: usize = 96;

/// Literal text, to be found in any case.
pub struct Term(String);

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Snippet {
    snippet: String,
    snippet_match_range: Utf16Range,
}

#[derive(Serialize)]
struct Utf16Range {
    start: usize,
    end: usize,
}

impl Term {
    pub fn new(method: &str, text: &str) -> RpcResult<Self> {
        match text.trim().len() {
            0 => Err(RpcError::invalid(format!("{method} requires a non-empty searchTerm"))),
            1..=MAX_TERM_BYTES => Ok(Self(fold(text))),
            _ => Err(RpcError::invalid(format!("{method} searchTerm must not exceed {MAX_TERM_BYTES} bytes"))),
        }
    }

    /// The first match, on one line.
    pub fn first_in(&self, text: &str) -> Option<String> {
        self.places_in(text).next().map(|place| one_line(&Snippet::around(text, place).snippet))
    }

    /// Where each match starts and ends, in bytes.
    pub fn places_in<'a>(&'a self, text: &'a str) -> impl Iterator<Item = (usize, usize)> + 'a {
        // Folding keeps the number of characters, but not their lengths.
        let (folded, length) = (fold(text), self.0.chars().count());
        let (mut in_folded, mut in_text) = (0, 0);
        std::iter::from_fn(move || {
            let skipped = folded[in_folded..].find(&self.0)?;
            let start = in_text + offset_of(&text[in_text..], folded[in_folded..][..skipped].chars().count());
            (in_folded, in_text) = (in_folded + skipped + self.0.len(), start + offset_of(&text[start..], length));
            Some((start, in_text))
        })
    }
}

impl Snippet {
    pub fn around(text: &str, (start, end): (usize, usize)) -> Self {
        let from = text[..start].char_indices().nth_back(CHARS_BEFORE - 1).map_or(0, |(at, _)| at);
        let to = end + offset_of(&text[end..], CHARS_AFTER);
        let (lead, tail) = (if from > 0 { "... " } else { "" }, if to < text.len() { " ..." } else { "" });
        let units = |until| lead.len() + text[from..until].encode_utf16().count();
        Self {
            snippet: format!("{lead}{}{tail}", &text[from..to]),
            snippet_match_range: Utf16Range { start: units(start), end: units(end) },
        }
    }
}

pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn offset_of(text: &str, chars: usize) -> usize {
    text.char_indices().nth(chars).map_or(text.len(), |(at, _)| at)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_match_keeps_its_place_when_folding_changes_lengths() {
        let (term, text) = (Term::new("", "ⱥς").unwrap(), "İİ ȺΣ and ⱥσ");
        let found: Vec<_> = term.places_in(text).map(|(start, end)| &text[start..end]).collect();
        assert_eq!(found, ["ȺΣ", "ⱥσ"]);
    }

    #[test]
    fn a_huge_term_is_refused() {
        assert!(Term::new("", &"x".repeat(MAX_TERM_BYTES)).is_ok());
        assert!(Term::new("", &"x".repeat(MAX_TERM_BYTES + 1)).is_err());
    }

    #[test]
    fn a_fuzzed_term_is_found_where_it_is() {
        for (text, sought) in
            crate::testing::fuzz::texts(&["İ", "ẞ", "ς", "a"]).zip(["i", "ß", "Σ", "😀", "A "].iter().cycle())
        {
            let term = Term::new("", sought).unwrap();
            for place in term.places_in(&text) {
                assert_eq!(fold(&text[place.0..place.1]), fold(sought));
                Snippet::around(&text, place);
            }
        }
    }
}
