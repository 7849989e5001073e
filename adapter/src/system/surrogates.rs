//! JavaScript writes half a surrogate pair into JSON when it cuts a string short, and Rust reads no such JSON.

use std::borrow::Cow;

use serde::de::DeserializeOwned;

const ESCAPE_BYTES: usize = 6;

/// Reads JSON that a JavaScript program may have written.
pub fn parse<T: DeserializeOwned>(json: &[u8]) -> serde_json::Result<T> {
    serde_json::from_slice(json).or_else(|_| serde_json::from_str(&mend(&String::from_utf8_lossy(json))))
}

/// Puts the replacement character in place of each lone half.
pub fn mend(json: &str) -> Cow<'_, str> {
    let unit = |at: usize| u16::from_str_radix(json.get(at..at + ESCAPE_BYTES)?.strip_prefix(r"\u")?, 16).ok();
    let (mut mended, mut next) = (Cow::Borrowed(json), 0);
    if !json.contains(r"\ud") {
        return mended;
    }
    for (at, _) in json.match_indices('\\') {
        if at < next {
            continue;
        }
        next = at + 2;
        match (unit(at), unit(at + ESCAPE_BYTES)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => next = at + 2 * ESCAPE_BYTES,
            (Some(0xd800..=0xdfff), _) => mended.to_mut().replace_range(at..at + ESCAPE_BYTES, r"\ufffd"),
            _ => {}
        }
    }
    mended
}

#[test]
fn only_lone_halves_are_replaced() {
    let cases = [
        (r#""a\ud83d""#, "a\u{fffd}"),
        (r#""\ude00\ud83d\ud83d\ude00""#, "\u{fffd}\u{fffd}😀"),
        (r#""\\ud83d\ud83d\n""#, "\\ud83d\u{fffd}\n"),
    ];
    for (json, text) in cases {
        assert_eq!(parse::<String>(json.as_bytes()).unwrap(), text);
    }
    for text in crate::testing::fuzz::texts(&[r"\ud83d", r"\ude00", r"\u", r"\ud"]) {
        assert_eq!(mend(&text).len(), text.len());
    }
}
