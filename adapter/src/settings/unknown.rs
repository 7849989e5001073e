//! Points out variables that look like ours and are not.

use super::Settings;

const PREFIX: &str = "CLAUDE_CODEX_";
/// How many slips of the finger still make a name worth suggesting.
const MAX_DISTANCE: usize = 4;

/// Variables of the TypeScript adapter that people may still have set.
pub const WITHOUT_EFFECT: &[(&str, &str)] = &[
    ("CLAUDE_CODEX_ADAPTER", "there is no shim"),
    ("CLAUDE_CODEX_NODE", "there is no Node"),
    ("CLAUDE_CODEX_ROUTE", "`CLAUDE_CODEX_RUNTIME_TYPE` selects every route"),
    ("CLAUDE_CODEX_STATE_DIR", "`CLAUDE_CODEX_HOME` and `CLAUDE_CODEX_RUNTIME_ENV` say where files are"),
    ("CLAUDE_CODEX_MODE_COMMAND", "`mode` is built in"),
    ("CLAUDE_CODEX_HTTP_MANAGE_BRIDGE", "a bridge has no authentication, so only `mode start` starts one"),
    ("CLAUDE_CODEX_HTTP_INTERRUPT_RAW", "Stop always sends agentapi the Escape key"),
    ("CLAUDE_CODEX_BRIDGE_PORT_START", "`mode start` takes the port of the bridge's address"),
    ("CLAUDE_CODEX_BRIDGE_PORT_END", "`mode start` takes the port of the bridge's address"),
    ("CLAUDE_CODEX_BRIDGE_MODEL", "`mode start` takes a model"),
    ("CLAUDE_CODEX_BRIDGE_CWD", "`mode start` uses the current folder"),
    ("CLAUDE_CODEX_CLAUDE_P_RESUME", "the earlier turns always go before the message"),
    ("CLAUDE_CODEX_CLAUDE_P_STOP_TIMEOUT_RETRIES", "a message that may have had effects is never run again"),
    ("CLAUDE_CODEX_EFFORT", "`CLAUDE_CODEX_DEFAULT_EFFORT` is the fallback"),
    ("CLAUDE_CODEX_PERMISSION_MODE", "a chat's sandbox and approval policy decide"),
    ("CLAUDE_CODEX_DEBUG_LOG", "the log goes to standard error, as `CLAUDE_CODEX_LOG` says"),
    ("CLAUDE_CODEX_DEBUG_LOG_MAX_BYTES", "the log goes to standard error, as `CLAUDE_CODEX_LOG` says"),
    ("CLAUDE_CODEX_DEBUG_LOG_KEEP", "the log goes to standard error, as `CLAUDE_CODEX_LOG` says"),
    ("CLAUDE_CODEX_RUN_LOG", "the log goes to standard error, as `CLAUDE_CODEX_LOG` says"),
];

/// These are read before the settings are, or by another copy of this program.
const READ_ELSEWHERE: [&str; 2] = ["CLAUDE_CODEX_RUNTIME_ENV", "CLAUDE_CODEX_HANDED_TO"];

impl Settings {
    /// One line for each such variable.
    pub fn unknown_variables(&self) -> Vec<String> {
        let known =
            || Self::NAMES.iter().copied().chain(READ_ELSEWHERE).chain(WITHOUT_EFFECT.iter().map(|(name, _)| *name));
        let names = self.environment.iter().map(|(name, _)| name.to_string_lossy());
        let unknown =
            names.filter(|name| name.to_uppercase().starts_with(PREFIX) && !known().any(|known| known == name));
        let describe = |name: &str| {
            let distances = known().map(|known| (strsim::damerau_levenshtein(known, &name.to_uppercase()), known));
            let nearest = distances.min().filter(|(distance, _)| *distance <= MAX_DISTANCE);
            let advice = nearest.map_or_default(|(_, known)| format!(" Did you mean {known}?"));
            format!("{name} is not a setting, and has no effect.{advice}")
        };
        unknown.map(|name| describe(&name)).collect()
    }
}
