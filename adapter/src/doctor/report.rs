//! What the checks found, as text and as JSON.

use std::fmt::{self, Display, Formatter};

use serde::Serialize;

use crate::settings::Environment;

#[derive(Serialize)]
pub struct Report {
    version: &'static str,
    pub ok: bool,
    checks: Vec<Finding>,
}

#[derive(Serialize)]
pub struct Finding {
    name: &'static str,
    status: Status,
    detail: String,
    fix: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Ok,
    /// Chats work, but something else may not.
    Warning,
    Failed,
}

/// A check, by its name.
#[derive(Clone, Copy)]
pub struct Check(pub &'static str);

impl Check {
    pub fn passes(self, detail: impl Display) -> Finding {
        self.finds(Status::Ok, detail, None)
    }

    pub fn warns(self, cause: impl Display, fix: impl Display) -> Finding {
        self.finds(Status::Warning, cause, Some(fix.to_string()))
    }

    pub fn fails(self, cause: impl Display, fix: impl Display) -> Finding {
        self.finds(Status::Failed, cause, Some(fix.to_string()))
    }

    fn finds(self, status: Status, detail: impl Display, fix: Option<String>) -> Finding {
        Finding { name: self.0, status, detail: format!("{detail:#}"), fix }
    }
}

impl Report {
    /// A finding may quote another program, so the credentials of `environment` are taken out.
    pub fn new(mut checks: Vec<Finding>, environment: &Environment) -> Self {
        checks.iter_mut().for_each(|finding| finding.detail = environment.redact(&finding.detail));
        let ok = checks.iter().all(|finding| finding.status != Status::Failed);
        Self { version: env!("CARGO_PKG_VERSION"), ok, checks }
    }
}

impl Display for Report {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        writeln!(out, "claude-codex {}\n", self.version)?;
        for Finding { name, status, detail, fix } in &self.checks {
            let status = match status {
                Status::Ok => "ok",
                Status::Warning => "warn",
                Status::Failed => "FAIL",
            };
            writeln!(out, "{status:6}{name:11}{detail}")?;
            fix.iter().try_for_each(|fix| writeln!(out, "{:17}Fix: {fix}", ""))?;
        }
        write!(out, "\n{}", if self.ok { "No check failed." } else { "Apply the fixes above, and check again." })
    }
}
