//! Which of the adapter's variables a profile's process starts from.

use std::collections::BTreeSet;

use crate::settings::Environment;

/// What a shell needs to feel like the user's. A `*` stands for any text.
const USUAL: &str = "HOME PATH SHELL USER LOGNAME LANG LANGUAGE LC_* TZ TERM TERM_* COLORTERM NO_COLOR FORCE_COLOR \
    CLICOLOR* TMPDIR TMP TEMP XDG_* SSH_AUTH_SOCK GIT_CONFIG_GLOBAL GIT_CONFIG_SYSTEM";

/// What makes Claude Code use the adapter's own provider, account or models.
const PROVIDER: &str = "ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN ANTHROPIC_BASE_URL ANTHROPIC_CUSTOM_HEADERS \
    ANTHROPIC_MODEL ANTHROPIC_SMALL_FAST_MODEL ANTHROPIC_DEFAULT_*_MODEL ANTHROPIC_BEDROCK_BASE_URL \
    ANTHROPIC_VERTEX_BASE_URL ANTHROPIC_VERTEX_PROJECT_ID ANTHROPIC_FOUNDRY_* AWS_BEARER_TOKEN_BEDROCK \
    CLAUDE_CODE_USE_BEDROCK CLAUDE_CODE_USE_VERTEX CLAUDE_CODE_USE_FOUNDRY CLAUDE_CODE_OAUTH_TOKEN \
    CLAUDE_CODE_SUBAGENT_MODEL CLAUDE_CODE_EFFORT_LEVEL CLAUDE_CONFIG_DIR";

pub fn inherited(adapter: &Environment, names: Option<&BTreeSet<String>>, withheld: &BTreeSet<String>) -> Environment {
    let is_inherited = |name: &str| {
        let is_asked_for = names.map_or_else(|| is_usual(name), |names| names.contains("*") || names.contains(name));
        is_asked_for && !is_among(PROVIDER, name) && !withheld.contains(name)
    };
    adapter.iter().filter(|(name, _)| is_inherited(&name.to_string_lossy())).collect()
}

pub fn is_usual(name: &str) -> bool {
    is_among(USUAL, name)
}

fn is_among(patterns: &str, name: &str) -> bool {
    patterns.split_whitespace().any(|pattern| match pattern.split_once('*') {
        Some((start, end)) => name.starts_with(start) && name.ends_with(end),
        None => name == pattern,
    })
}
