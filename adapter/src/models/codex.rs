//! Which models are Codex's, and whether it can run them.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;

use crate::config::{Config, Table, merge, read_toml};
use crate::protocol::PROVIDER;
use crate::settings::{Runtime, Settings, absolute};

pub const CATALOG_KEY: &str = "model_catalog_json";
/// The model of a thread that leaves the choice to Codex.
pub const CODEX_DEFAULT: &str = "default";
/// The providers that Codex has without being told, and that need no login.
const LOCAL_PROVIDERS: [&str; 3] = ["ollama", "lmstudio", "amazon-bedrock"];

/// An entry of a catalogue file. The aliases are the names in Codex's `model/list`.
#[derive(Default, Deserialize)]
pub struct CodexModel {
    #[serde(alias = "model")]
    pub slug: String,
    #[serde(alias = "displayName")]
    pub display_name: Option<String>,
    pub description: Option<String>,
    #[serde(alias = "defaultReasoningEffort")]
    pub default_reasoning_level: Option<String>,
    #[serde(default, alias = "supportedReasoningEfforts")]
    pub supported_reasoning_levels: Vec<Level>,
    #[serde(alias = "inputModalities")]
    pub input_modalities: Option<Vec<String>>,
    visibility: Option<String>,
}

#[derive(Deserialize)]
pub struct Level {
    #[serde(alias = "reasoningEffort")]
    pub effort: String,
    #[serde(default)]
    pub description: String,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected an object whose `models` lists entries with a `slug`")]
enum Catalog {
    Wrapped { models: Vec<CodexModel> },
    Bare(Vec<CodexModel>),
}

/// Read anew for each request, so that a login or an edit needs no restart.
pub struct CodexMenu<'a> {
    settings: &'a Settings,
    flags: &'a Table,
    /// Codex's `config.toml`, under the flags.
    config: Table,
    /// The model that is named together with a custom provider.
    custom_model: Option<String>,
}

impl CodexModel {
    pub fn named(slug: &str) -> Self {
        Self { slug: slug.into(), ..Self::default() }
    }
}

impl<'a> CodexMenu<'a> {
    /// A `config.toml` that cannot be read is reported where a thread's settings meet it.
    pub fn load(settings: &'a Settings, Config { flags, codex_file, .. }: &'a Config) -> Self {
        let mut config = read_toml(codex_file).unwrap_or_default();
        let custom_model =
            [flags, &config].into_iter().find_map(|layer| provider_in(layer).and(text_in(layer, "model")));
        let custom_model = custom_model.map(Into::into);
        merge(&mut config, flags.clone());
        Self { settings, flags, config, custom_model }
    }

    /// Whether Codex's models are on offer beside those of this route.
    pub fn is_open_beside(&self, route: Runtime) -> bool {
        let has_login = self.settings.codex_home().join("auth.json").exists()
            || text_in(&self.config, "cli_auth_credentials_store").is_some_and(|store| store != "file");
        let has_own_provider = provider_in(&self.config).is_some_and(|provider| provider != "openai");
        route != Runtime::Mock
            && !self.settings.refuses_openai_models
            && (has_login || has_own_provider || !self.settings.codex_models.is_empty())
            && self.settings.real_codex().is_some()
    }

    pub fn has(&self, model: &str) -> bool {
        is_openai_model(model) || self.entries().iter().any(|entry| entry.slug == model)
    }

    /// `overrides` is a thread's own configuration.
    pub fn has_provider(&self, id: &str, overrides: &Table) -> bool {
        let defines = |config: &Table| config.get("model_providers").is_some_and(|all| all.get(id).is_some());
        LOCAL_PROVIDERS.contains(&id) || defines(&self.config) || defines(overrides)
    }

    /// The model of new threads on the `codex-proxy` route.
    pub fn default_model(&self) -> String {
        let named = [self.settings.chosen_default_model(), text_in(&self.config, "model")];
        let named = named.into_iter().flatten().find(|model| !is_claude_model(model)).map(Into::into);
        named.or_else(|| self.entries().into_iter().next().map(|entry| entry.slug)).unwrap_or(CODEX_DEFAULT.into())
    }

    /// Codex's part of the picker. A broken catalogue must not cost the user Claude's part.
    pub fn entries(&self) -> Vec<CodexModel> {
        let mut catalog = self.catalog().inspect_err(|fault| tracing::warn!("{fault:#}")).unwrap_or_default();
        if !self.settings.codex_models.is_empty() {
            let take = |slug: &String| {
                catalog.extract_if(.., |entry| entry.slug == *slug).next().unwrap_or_else(|| CodexModel::named(slug))
            };
            return self.settings.codex_models.iter().map(take).collect();
        }
        catalog.retain(|entry| entry.visibility.as_ref().is_none_or(|visibility| visibility == "list"));
        let custom = self.custom_model.as_deref().filter(|model| catalog.iter().all(|entry| entry.slug != *model));
        catalog.extend(custom.map(CodexModel::named));
        catalog
    }

    fn catalog(&self) -> Result<Vec<CodexModel>> {
        let file: PathBuf = match text_in(self.flags, CATALOG_KEY) {
            Some(file) => absolute(file.as_ref()),
            None => self.settings.codex_home().join(text_in(&self.config, CATALOG_KEY).unwrap_or("model_catalog.json")),
        };
        let read = || {
            let Some(text) = crate::system::files::read_text(&file)? else { return anyhow::Ok(vec![]) };
            let (Catalog::Wrapped { models } | Catalog::Bare(models)) = serde_json::from_str(&text)?;
            Ok(models)
        };
        read().with_context(|| format!("cannot read Codex's models from {}", file.display()))
    }
}

/// The provider that a configuration selects for Codex.
pub fn provider_in(config: &Table) -> Option<&str> {
    text_in(config, "model_provider").filter(|provider| *provider != PROVIDER)
}

pub fn is_openai_model(model: &str) -> bool {
    ["gpt-", "codex-", "o1", "o3", "o4"].iter().any(|family| model.starts_with(family))
}

pub fn is_claude_model(model: &str) -> bool {
    ["claude", "sonnet", "opus", "haiku", "fable"].iter().any(|family| model.starts_with(family))
}

fn text_in<'a>(config: &'a Table, key: &str) -> Option<&'a str> {
    config.get(key).and_then(Value::as_str)
}
