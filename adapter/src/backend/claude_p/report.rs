//! What either program's output and exit code say.

use serde::Deserialize;

use super::Exit;
use crate::protocol::Tokens;
use crate::system::surrogates;

const QUOTED_LINES: usize = 5;
const MAX_QUOTED_CHARS: usize = 2000;
const TIMED_OUT: &str = "it gave no answer within CLAUDE_CODEX_CLAUDE_P_TIMEOUT_MS.";

#[derive(Default)]
pub struct Report {
    pub answer: Option<String>,
    pub usage: Option<Tokens>,
    pub fault: Option<String>,
    pub is_from_pypi: bool,
}

#[derive(Deserialize)]
struct Printed {
    is_error: bool,
    result: Option<String>,
    usage: Option<Usage>,
    terminal_reason: Option<String>,
    /// Only PyPI's program has it.
    interactive_tui_backend: Option<Provenance>,
}

#[derive(Deserialize)]
struct Usage {
    input_tokens: Option<u32>,
    output_tokens: Option<u32>,
    cache_read_input_tokens: Option<u32>,
    cache_creation_input_tokens: Option<u32>,
}

#[derive(Deserialize)]
struct Provenance {
    /// Set if the answer is a finished one from Claude Code's transcript, and not from its screen.
    session_jsonl: Option<String>,
    #[serde(default)]
    timed_out: bool,
}

impl Report {
    pub(super) fn read(Exit { code, stdout, stderr }: &Exit) -> Self {
        let mut candidates = [stdout.as_slice()].into_iter().chain(stdout.rsplit(|byte| *byte == b'\n'));
        let Some(printed) = candidates.find_map(|text| surrogates::parse::<Printed>(text).ok()) else {
            return Self { fault: Some(without_result(*code, &String::from_utf8_lossy(stderr))), ..Self::default() };
        };
        let Printed { is_error, result, usage, terminal_reason, interactive_tui_backend: pypi } = printed;
        let said = result.filter(|text| !text.trim().is_empty());
        let is_finished = pypi.as_ref().is_some_and(|pypi| pypi.session_jsonl.is_some());
        let fault = match terminal_reason.as_deref() {
            // It takes any answer with the words "permission" and "allow" for a dialog.
            Some("tool_approval_blocked") if is_finished => None,
            // It passes half an answer off as a whole one.
            _ if !is_finished && pypi.as_ref().is_some_and(|pypi| pypi.timed_out) => Some(TIMED_OUT.into()),
            _ if !is_error && *code == 0 => None,
            reason => {
                let words: Vec<_> = reason.map(explain).into_iter().chain(said.as_deref()).collect();
                Some(if words.is_empty() { without_result(*code, "") } else { words.join(" ") })
            }
        };
        Self {
            is_from_pypi: pypi.is_some(),
            answer: said.filter(|_| fault.is_none()),
            // PyPI's counts words.
            usage: usage.filter(|_| pypi.is_none()).map(Usage::tokens),
            fault: fault.map(|fault| format!("{fault:.MAX_QUOTED_CHARS$}")),
        }
    }
}

fn explain(reason: &str) -> &str {
    match reason {
        "auth_blocked" => {
            "Claude Code is not logged in. An API key needs CLAUDE_CODEX_CLAUDE_P_ARGS=--preserve-provider-env."
        }
        "rate_limit" => "Claude has reached a usage limit.",
        "workspace_trust_blocked" => "Claude Code asks whether you trust this folder. Run `claude` there once.",
        "tool_approval_blocked" => {
            "Claude Code asks for a permission, which CLAUDE_CODEX_ALLOWED_TOOLS can grant. Or the message or the \
             instructions have the words \"permission\" and \"allow\" or \"deny\", which claude-p takes for a dialog."
        }
        "assistant_output_timeout" => TIMED_OUT,
        "assistant_output_not_found" => "Claude Code ended without an answer.",
        other => other,
    }
}

fn without_result(code: i32, stderr: &str) -> String {
    if code == 124 || ["StopTimeout", "SessionStartTimeout"].iter().any(|name| stderr.contains(name)) {
        return TIMED_OUT.into();
    }
    let lines: Vec<_> = stderr.trim().lines().collect();
    let last = lines[lines.len().saturating_sub(QUOTED_LINES)..].join("\n");
    format!("it exited with code {code} and no result. {last:.MAX_QUOTED_CHARS$}").trim_end().into()
}

impl Usage {
    fn tokens(self) -> Tokens {
        let [fresh, output_tokens, cached_input_tokens, cache_write_input_tokens] =
            [self.input_tokens, self.output_tokens, self.cache_read_input_tokens, self.cache_creation_input_tokens]
                .map(|count| u64::from(count.unwrap_or(0)));
        let input_tokens = fresh + cached_input_tokens + cache_write_input_tokens;
        Tokens {
            total_tokens: input_tokens + output_tokens,
            input_tokens,
            cached_input_tokens,
            cache_write_input_tokens,
            output_tokens,
            reasoning_output_tokens: 0,
        }
    }
}
