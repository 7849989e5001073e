//! The models and efforts that Claude Code says it has.

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::launch;
use super::wire::{Initialize, Output, Request};
use crate::models::{Installation, Menu};
use crate::settings::{Effort, Settings};
use crate::system::files;

const PROBE_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_MODELS: usize = 200;
/// How many models one `model/list` asks about, since each takes a process.
const MAX_PROBES: usize = 8;

#[derive(Clone, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ModelReport {
    pub value: String,
    pub resolved_model: Option<String>,
    pub display_name: String,
    pub description: String,
    #[serde(default)]
    supported_effort_levels: Vec<String>,
    /// Whether Claude Code offers it unasked. It also reports whichever model it was started with.
    #[serde(default)]
    is_offered: bool,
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
            is_offered: false,
        }
    }

    /// A longer context does not change a model's efforts.
    fn find<'a>(name: &str, reports: &'a [Self]) -> Option<&'a Self> {
        let named = |name| {
            let matching =
                reports.iter().filter(|report| report.value == name || report.resolved_model.as_deref() == Some(name));
            matching.min_by_key(|report| (!report.is_offered, report.value == "default"))
        };
        named(name).or_else(|| named(name.strip_suffix("[1m]")?))
    }

    /// `default` repeats another entry.
    pub fn is_in_picker(&self) -> bool {
        self.is_offered && self.value != "default"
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

#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
struct Report {
    models: Vec<ModelReport>,
    /// Whether what is offered can be trusted without asking again.
    #[serde(default)]
    is_current: bool,
}

impl Report {
    fn of(reply: &Value) -> Option<Self> {
        let mut report = Self::deserialize(reply).ok().filter(|report| !report.models.is_empty())?;
        // An old Claude Code reports no efforts at all.
        if report.models.iter().all(|model| model.supported_effort_levels.is_empty()) {
            report.models.iter_mut().for_each(|model| model.supported_effort_levels = assumed_efforts());
        }
        Some(report)
    }

    fn has(&self, model: &ModelReport) -> bool {
        self.models.iter().any(|own| own.value == model.value)
    }

    /// Takes what a report says of each model, and leaves the offer as it is.
    fn add(&mut self, report: Self) {
        for model in report.models {
            match self.models.iter_mut().find(|own| own.value == model.value) {
                Some(own) => *own = ModelReport { is_offered: own.is_offered, ..model },
                None => self.models.push(model),
            }
        }
        self.models.truncate(MAX_MODELS);
    }

    /// Takes a report as the whole offer.
    fn offer(&mut self, mut report: Self) {
        report.models.iter_mut().for_each(|model| model.is_offered = true);
        self.models.retain(|model| !report.has(model));
        report.models.extend(self.models.drain(..).map(|model| ModelReport { is_offered: false, ..model }));
        *self = Self { is_current: true, ..report };
    }
}

/// What has been reported, kept in a file so that the picker is right at once after a restart.
pub struct Catalog {
    file: PathBuf,
    report: Mutex<Option<Report>>,
    /// The names that have been asked about, which a Claude Code may never report.
    asked: tokio::sync::Mutex<HashSet<String>>,
}

impl Catalog {
    pub fn new(file: PathBuf) -> Self {
        Self { file, report: Mutex::default(), asked: Default::default() }
    }

    /// Asks Claude Code for its offer, and about the user's own models, as far as those are unknown.
    pub async fn known_or_ask(&self, settings: &Settings, menu: &Menu<'_>) -> Vec<ModelReport> {
        let mut asked = self.asked.lock().await;
        let ask_all = async {
            if !self.known().is_current {
                let report = ask(settings, &menu.installation(&menu.default_model())?, None).await?;
                self.change(|known| known.offer(report));
            }
            let named = menu.entries(vec![]).into_iter().map(|entry| (menu.name_of(&entry.id), entry.id));
            let unknown = named.filter(|(name, _)| ModelReport::find(name, &self.known().models).is_none());
            for (name, id) in unknown.filter(|(name, _)| asked.insert(name.clone())).take(MAX_PROBES) {
                // A router may load the model, and a broken profile says so when it is used.
                if let Ok(installation @ (Installation::Own | Installation::Profile(_))) = menu.installation(&id) {
                    let report = ask(settings, &installation, Some(&name)).await?;
                    self.change(|known| known.add(report));
                }
            }
            anyhow::Ok(())
        };
        if let Err(error) = ask_all.await {
            tracing::warn!("cannot list Claude's models: {error:#}");
        }
        self.known().models.clone()
    }

    pub fn effort_for(&self, model: &str, wanted: Effort) -> Option<Effort> {
        ModelReport::find(model, &self.known().models).map_or(Some(wanted), |report| report.closest_effort(wanted))
    }

    /// Takes note of a chat's reply to `initialize`.
    pub fn learn(&self, reply: &Value) {
        let Some(report) = Report::of(reply) else { return };
        self.change(|known| {
            let has_lost = known.models.iter().any(|model| model.is_offered && !report.has(model));
            known.is_current &= !has_lost && report.models.iter().all(|model| known.has(model));
            known.add(report);
        });
    }

    fn change(&self, change: impl FnOnce(&mut Report)) {
        let mut known = self.known();
        let before = known.clone();
        change(&mut known);
        if *known != before {
            let text = serde_json::to_vec(&*known).expect("a report is plain JSON");
            if let Err(error) = files::replace(&self.file, &text) {
                tracing::warn!(%error, "cannot save {}", self.file.display());
            }
        }
    }

    fn known(&self) -> MappedMutexGuard<'_, Report> {
        let saved = || serde_json::from_slice(&std::fs::read(&self.file).ok()?).ok();
        MutexGuard::map(self.report.lock(), |report| report.get_or_insert_with(|| saved().unwrap_or_default()))
    }
}

async fn ask(settings: &Settings, installation: &Installation, model: Option<&str>) -> Result<Report> {
    let mut process = launch::probe(settings, installation, model).await?;
    process.request(Request::Initialize(Initialize::default()));
    let reply = tokio::time::timeout(PROBE_TIMEOUT, async {
        loop {
            if let Output::ControlResponse { response } = process.next().await? {
                return Report::of(&response.response);
            }
        }
    })
    .await;
    tokio::spawn(process.stop());
    reply.ok().flatten().context("Claude Code did not answer")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_chats_report_outlasts_a_restart_and_puts_a_changed_offer_in_doubt() {
        let folder = tempfile::tempdir().unwrap();
        let catalog = || Catalog::new(folder.path().join("claude-models.json"));
        let model = |value: &str, levels: &[&str]| {
            let full = format!("full-{value}");
            json!({ "value": value, "resolvedModel": full, "displayName": "", "description": "", "supportedEffortLevels": levels })
        };
        let usual = json!({ "models": [model("a", &["low"]), model("plain", &[])] });
        catalog().change(|known| known.offer(Report::of(&usual).unwrap()));
        catalog().learn(&usual);
        assert!(catalog().known().is_current);
        assert_eq!(catalog().effort_for("plain", Effort::Max), None);
        // An old Claude Code.
        catalog().learn(&json!({ "models": [model("b", &[])] }));
        let efforts = ["full-a[1m]", "b", "unknown"].map(|name| catalog().effort_for(name, Effort::Max).unwrap());
        assert_eq!(efforts, [Effort::Low, Effort::Xhigh, Effort::Max]);
        let known = catalog().known().clone();
        assert!(!known.is_current);
        assert_eq!(Vec::from_iter(known.models.iter().map(ModelReport::is_in_picker)), [true, true, false]);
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
