//! Points out variables that look like ours and are not.

use super::Settings;

const PREFIX: &str = "CLAUDE_CODEX_";
/// How many slips of the finger still make a name worth suggesting.
const MAX_DISTANCE: usize = 4;

/// Variables of the TypeScript adapter that people may still have set.
pub const WITHOUT_EFFECT: [(&str, &str); 2] =
    [("CLAUDE_CODEX_ADAPTER", "there is no shim"), ("CLAUDE_CODEX_NODE", "there is no Node")];

/// These are read before the settings are, or by another copy of this program.
const READ_ELSEWHERE: [&str; 2] = ["CLAUDE_CODEX_RUNTIME_ENV", "CLAUDE_CODEX_HANDED_TO"];

impl Settings {
    /// One line for each such variable.
    pub fn unknown_variables(&self) -> Vec<String> {
        let known = || Self::NAMES.iter().copied().chain(READ_ELSEWHERE).chain(WITHOUT_EFFECT.map(|(name, _)| name));
        let names = self.environment.iter().map(|(name, _)| name.to_string_lossy());
        let unknown =
            names.filter(|name| name.to_uppercase().starts_with(PREFIX) && !known().any(|known| known == name));
        let describe = |name: &str| {
            let distances = known().map(|known| (strsim::damerau_levenshtein(known, &name.to_uppercase()), known));
            let nearest = distances.min().filter(|(distance, _)| *distance <= MAX_DISTANCE);
            let advice = nearest.map(|(_, known)| format!(" Did you mean {known}?")).unwrap_or_default();
            format!("{name} is not a setting, and has no effect.{advice}")
        };
        unknown.map(|name| describe(&name)).collect()
    }
}
