//! The models and efforts that Claude Code says it has.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::launch;
use super::wire::{Initialize, Output, Request};
use crate::files;
use crate::settings::{Effort, Settings};

const PROBE_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_FORMER_MODELS: usize = 100;

#[derive(Clone, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ModelReport {
    pub value: String,
    pub resolved_model: Option<String>,
    pub display_name: String,
    pub description: String,
    #[serde(default)]
    supported_effort_levels: Vec<String>,
    /// Only an earlier report had it, such as another profile's.
    #[serde(default)]
    pub is_former: bool,
}

impl ModelReport {
    /// What can be said of the model that the picker calls `id`, and Claude Code `name`.
    pub fn about(id: &str, name: &str, reports: &[Self]) -> Self {
        if let Some(own) = reports.iter().find(|report| report.value == id && id == name) {
            return own.clone();
        }
        let known = Self::find(name, reports);
        Self {
            value: id.into(),
            resolved_model: None,
            display_name: id.into(),
            description: known.map_or("Served by Claude Code", |known| &known.description).into(),
            supported_effort_levels: known.map_or_else(assumed_efforts, |known| known.supported_effort_levels.clone()),
            is_former: false,
        }
    }

    /// A longer context does not change a model's efforts.
    fn find<'a>(name: &str, reports: &'a [Self]) -> Option<&'a Self> {
        let named = |name| {
            reports.iter().find(|report| report.value == name).or_else(|| {
                reports
                    .iter()
                    .find(|report| report.value != "default" && report.resolved_model.as_deref() == Some(name))
            })
        };
        named(name).or_else(|| named(name.strip_suffix("[1m]")?))
    }

    pub fn efforts(&self) -> impl Iterator<Item = Effort> {
        self.supported_effort_levels.iter().filter_map(|level| Effort::named(level))
    }

    /// The wanted level or the closest below it. `None` if the model has no levels.
    pub fn closest_effort(&self, wanted: Effort) -> Option<Effort> {
        self.efforts().filter(|effort| *effort <= wanted).max().or_else(|| self.efforts().min())
    }
}

fn assumed_efforts() -> Vec<String> {
    ["low", "medium", "high", "xhigh"].map(Into::into).into()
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
        ModelReport::find(model, &self.known()).map_or(Some(wanted), |report| report.closest_effort(wanted))
    }

    /// Takes note of a reply to `initialize`.
    pub fn learn(&self, reply: &Value) {
        let Ok(mut report) = Report::deserialize(reply) else { return };
        // An old Claude Code reports no efforts at all.
        if report.models.iter().all(|model| model.supported_effort_levels.is_empty()) {
            report.models.iter_mut().for_each(|model| model.supported_effort_levels = assumed_efforts());
        }
        let mut known = self.known();
        let is_gone = |old: &&ModelReport| report.models.iter().all(|model| model.value != old.value);
        let former: Vec<_> = known.iter().filter(is_gone).take(MAX_FORMER_MODELS).cloned().collect();
        report.models.extend(former.into_iter().map(|old| ModelReport { is_former: true, ..old }));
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
        let mut process = launch::probe(settings).await?;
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
    fn a_report_outlasts_a_restart_and_a_later_one_without_its_model() {
        let folder = tempfile::tempdir().unwrap();
        let catalog = || Catalog::new(folder.path().join("claude-models.json"));
        let model = |value, levels: &[&str]| serde_json::json!({ "value": value, "resolvedModel": format!("full-{value}"), "displayName": "", "description": "", "supportedEffortLevels": levels });
        catalog().learn(&serde_json::json!({ "models": [model("a", &["low"]), model("plain", &[])] }));
        assert_eq!(catalog().effort_for("plain", Effort::Max), None);
        // An old Claude Code.
        catalog().learn(&serde_json::json!({ "models": [model("b", &[])] }));
        let efforts = ["full-a[1m]", "b", "unknown"].map(|name| catalog().effort_for(name, Effort::Max).unwrap());
        assert_eq!(efforts, [Effort::Low, Effort::Xhigh, Effort::Max]);
        assert_eq!(Vec::from_iter(catalog().known().iter().map(|report| report.is_former)), [false, true, true]);
    }

    #[test]
    fn an_effort_falls_to_the_closest_level_below() {
        let with = |levels: &[&str]| ModelReport {
            supported_effort_levels: levels.iter().map(|level| level.to_string()).collect(),
            ..ModelReport::about("m", "m", &[])
        };
        assert_eq!(with(&["low", "high", "new"]).closest_effort(Effort::Max), Some(Effort::High));
        assert_eq!(with(&["medium", "high"]).closest_effort(Effort::Low), Some(Effort::Medium));
        assert_eq!(with(&[]).closest_effort(Effort::Low), None);
    }
}
