//! The models and efforts that Claude Code says it has.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::launch;
use super::process::Process;
use super::wire::{Initialize, Output, Request};
use crate::files;
use crate::settings::{Effort, Settings};

const PROBE_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Clone, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ModelReport {
    pub value: String,
    pub resolved_model: Option<String>,
    pub display_name: String,
    pub description: String,
    #[serde(default)]
    supported_effort_levels: Vec<String>,
}

impl ModelReport {
    /// An entry for a model that Claude Code does not list under this name.
    pub fn standing_in(model: &str, known: Option<&Self>) -> Self {
        let assumed = || ["low", "medium", "high", "xhigh"].map(Into::into).into();
        Self {
            value: model.into(),
            resolved_model: None,
            display_name: model.into(),
            description: "Served by Claude Code".into(),
            supported_effort_levels: known.map_or_else(assumed, |known| known.supported_effort_levels.clone()),
        }
    }

    pub fn is_named(&self, model: &str) -> bool {
        self.value == model || self.resolved_model.as_deref() == Some(model)
    }

    pub fn efforts(&self) -> impl Iterator<Item = Effort> {
        self.supported_effort_levels.iter().filter_map(|level| Effort::named(level))
    }

    /// The wanted level or the closest below it. `None` if the model has no levels.
    pub fn closest_effort(&self, wanted: Effort) -> Option<Effort> {
        self.efforts().filter(|effort| *effort <= wanted).max().or_else(|| self.efforts().min())
    }
}

#[derive(Deserialize, Serialize)]
struct Report {
    models: Vec<ModelReport>,
}

/// The last report, kept in a file so that the picker is right at once after a restart.
pub struct Catalog {
    file: PathBuf,
    models: Mutex<Option<Vec<ModelReport>>>,
    probing: tokio::sync::Mutex<()>,
}

impl Catalog {
    pub fn new(file: PathBuf) -> Self {
        Self { file, models: Mutex::default(), probing: Default::default() }
    }

    pub async fn known_or_ask(&self, settings: &Settings) -> Vec<ModelReport> {
        let _one_at_a_time = self.probing.lock().await;
        let unknown = self.known().is_empty();
        if unknown && let Err(error) = self.ask(settings).await {
            tracing::warn!("cannot list Claude's models: {error:#}");
        }
        self.known().clone()
    }

    pub fn effort_for(&self, model: &str, wanted: Effort) -> Option<Effort> {
        self.known()
            .iter()
            .find(|report| report.is_named(model))
            .map_or(Some(wanted), |report| report.closest_effort(wanted))
    }

    /// Takes note of a reply to `initialize`.
    pub fn learn(&self, reply: &Value) {
        let Ok(report) = Report::deserialize(reply) else { return };
        let mut known = self.known();
        if *known != report.models {
            let text = serde_json::to_vec(&report).expect("a report is plain JSON");
            if let Err(error) = files::replace(&self.file, &text) {
                tracing::warn!(%error, "cannot save {}", self.file.display());
            }
            *known = report.models;
        }
    }

    fn known(&self) -> MappedMutexGuard<'_, Vec<ModelReport>> {
        let saved = || serde_json::from_slice::<Report>(&std::fs::read(&self.file).ok()?).ok();
        MutexGuard::map(self.models.lock(), |models| {
            models.get_or_insert_with(|| saved().map(|report| report.models).unwrap_or_default())
        })
    }

    async fn ask(&self, settings: &Settings) -> Result<()> {
        let mut process = Process::spawn(launch::probe(settings)?)?;
        process.request(Request::Initialize(Initialize::default()));
        let reply = tokio::time::timeout(PROBE_TIMEOUT, async {
            loop {
                if let Output::ControlResponse { response } = process.next().await? {
                    return Some(response.response);
                }
            }
        })
        .await;
        tokio::spawn(process.stop());
        self.learn(&reply.ok().flatten().context("Claude Code did not answer")?);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_effort_falls_to_the_closest_level_below() {
        let with = |levels: &[&str]| ModelReport {
            supported_effort_levels: levels.iter().map(|level| level.to_string()).collect(),
            ..ModelReport::standing_in("m", None)
        };
        assert_eq!(with(&["low", "high", "new"]).closest_effort(Effort::Max), Some(Effort::High));
        assert_eq!(with(&["medium", "high"]).closest_effort(Effort::Low), Some(Effort::Medium));
        assert_eq!(with(&[]).closest_effort(Effort::Low), None);
    }
}
