//! Seeded random texts for the tests of our own parsers.

/// What trips any parser up.
const AWKWARD: [&str; 12] = [" ", "\t", "\n", "\r\n", "\"", "'", "\\", "\0", "\u{feff}", "é", "😀", "-"];

/// Runs of these words and of awkward characters. `FUZZ_RUNS` sets how many.
pub fn texts(words: &[&'static str]) -> impl Iterator<Item = String> {
    let runs = std::env::var("FUZZ_RUNS").map_or(2000, |runs| runs.parse().unwrap());
    let (words, mut random) = ([words, words, &AWKWARD].concat(), fastrand::Rng::with_seed(1));
    (0..runs).map(move |_| (0..random.usize(..16)).map(|_| words[random.usize(..words.len())]).collect())
}
