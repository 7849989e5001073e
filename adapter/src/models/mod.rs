//! Which models there are, and which Claude Code runs each. `docs/models.md` has the rules.

mod codex;
mod profiles;
mod route;
mod router;

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};

use crate::settings::{Environment, ModelEntry, Settings};
pub use codex::*;
use profiles::Profiles;
pub use profiles::{Footprint, Profile};
pub use route::{Route, SAVED_ROUTE_KEYS};

/// The TypeScript adapter's ids for models whose own names are awkward in a list.
const ALIASES: [(&str, &str); 2] = [("sonnet-1m", "sonnet[1m]"), ("opus-plan", "opusplan")];

/// The Claude Code that runs a model.
#[derive(Clone, PartialEq)]
pub enum Installation {
    Own,
    /// The user's program is a router, which runs the model from this config folder.
    Routed(PathBuf),
    Profile(Arc<Profile>),
}

/// The models on offer. Profiles are read anew for each, so that an edit needs no restart.
pub struct Menu<'a> {
    settings: &'a Settings,
    profiles: Option<Profiles<'a>>,
}

impl<'a> Menu<'a> {
    pub fn load(settings: &'a Settings) -> Result<Self> {
        Ok(Self { settings, profiles: Profiles::load(settings)? })
    }

    pub fn has_profiles(&self) -> bool {
        self.profiles.is_some()
    }

    /// Whether the user has given a model this id.
    pub fn has(&self, id: &str) -> bool {
        let is_alias = !self.has_profiles() && self.settings.model_aliases.contains_key(id);
        is_alias || self.listed(vec![]).iter().any(|entry| entry.id == id)
    }

    pub fn default_model(&self) -> String {
        let (chosen, listed) = (self.settings.chosen_default_model(), &self.settings.models);
        if let Some(profiles) = &self.profiles {
            return chosen.filter(|id| self.has(id)).unwrap_or(profiles.default_id()).into();
        }
        let marked = listed.iter().find(|entry| entry.is_default);
        let of_list = marked.or(listed.iter().find(|entry| entry.id == self.settings.default_model)).or(listed.first());
        chosen.or(of_list.map(|entry| entry.id.as_str())).unwrap_or(&self.settings.default_model).into()
    }

    /// The model of title and summary threads.
    pub fn helper_model(&self) -> &str {
        match &self.profiles {
            Some(profiles) => self.settings.chosen_helper_model().unwrap_or(profiles.default_id()),
            None => self.settings.helper_model(),
        }
    }

    /// The picker. `reported` is what Claude Code says it has.
    pub fn entries(&self, reported: Vec<ModelEntry>) -> Vec<ModelEntry> {
        let (mut entries, default, mut seen) = (self.listed(reported), self.default_model(), HashSet::new());
        entries.retain(|entry| seen.insert(entry.id.clone()));
        if !seen.contains(&default) {
            entries.insert(0, ModelEntry::named(&default));
        }
        entries.into_iter().map(|entry| ModelEntry { is_default: entry.id == default, ..entry }).collect()
    }

    /// The id that a thread keeps for the one that a client names.
    pub fn id_of<'b>(&'b self, named: &'b str) -> &'b str {
        match &self.profiles {
            Some(profiles) if named == "default" && !self.has(named) => profiles.default_id(),
            _ => named,
        }
    }

    /// What Claude Code calls a model.
    pub fn name_of(&self, id: &str) -> String {
        if let Some(profiles) = &self.profiles {
            return profiles
                .entries()
                .find(|entry| entry.id == id)
                .and_then(|entry| entry.sdk_model)
                .unwrap_or(id.into());
        }
        let listed =
            self.settings.models.iter().find(|entry| entry.id == id).and_then(|entry| entry.sdk_model.as_ref());
        let own = self.settings.model_aliases.get(id).or(listed).map(String::as_str);
        own.or(ALIASES.iter().find(|(alias, _)| *alias == id).map(|(_, name)| *name)).unwrap_or(id).into()
    }

    pub fn installation(&self, id: &str) -> Result<Installation> {
        let Some(profiles) = &self.profiles else {
            return Ok(
                router::folder_of(self.settings, &self.name_of(id)).map_or(Installation::Own, Installation::Routed)
            );
        };
        let profile = profiles.resolve(id)?.with_context(|| {
            let ids: Vec<_> = profiles.entries().map(|entry| entry.id).collect();
            format!("No model profile is named `{id}`. The profiles are: {}.", ids.join(", "))
        })?;
        Ok(Installation::Profile(Arc::new(profile)))
    }

    fn listed(&self, reported: Vec<ModelEntry>) -> Vec<ModelEntry> {
        if let Some(profiles) = &self.profiles {
            return profiles.entries().collect();
        }
        let own = if self.settings.models.is_empty() { reported } else { self.settings.models.clone() };
        let folders = router::folders(self.settings);
        let routed = folders.iter().filter_map(|folder| folder.file_name()?.to_str()).map(ModelEntry::named);
        own.into_iter().chain(routed).collect()
    }
}

impl Installation {
    pub fn program(&self, settings: &Settings) -> Option<PathBuf> {
        match self {
            Self::Profile(profile) => {
                profile.executable.clone().or_else(|| settings.environment.programs("claude").next())
            }
            Self::Own | Self::Routed(_) => settings.find_claude(),
        }
    }

    pub fn environment<'a>(&'a self, settings: &'a Settings) -> &'a Environment {
        match self {
            Self::Profile(profile) => &profile.environment,
            Self::Own | Self::Routed(_) => &settings.environment,
        }
    }

    pub fn config_folder(&self, settings: &Settings) -> PathBuf {
        match self {
            Self::Own => settings.claude_folder(),
            Self::Routed(folder) => folder.clone(),
            Self::Profile(profile) => profile.environment.claude_folder(),
        }
    }

    pub fn fingerprint(&self) -> Option<&str> {
        match self {
            Self::Profile(profile) => Some(&profile.fingerprint),
            Self::Own | Self::Routed(_) => None,
        }
    }
}

/// The model of new threads. Broken profiles fail the requests that need them, and not this.
pub fn default_model(settings: &Settings) -> String {
    Menu::load(settings).map_or_else(|_| "default".into(), |menu| menu.default_model())
}

/// The config folders that a chat without a profile may have run from.
pub fn shared_folders(settings: &Settings) -> Vec<PathBuf> {
    [vec![settings.claude_folder(), settings.environment.home().join(".claude")], router::folders(settings)].concat()
}

/// Every config folder that may hold a transcript, or a copy of one.
pub fn config_folders(settings: &Settings) -> BTreeSet<PathBuf> {
    profiles::footprint(settings).config_folders.into_iter().chain(shared_folders(settings)).collect()
}

/// Every file and folder that a model's Claude Code depends on.
pub fn footprint(settings: &Settings) -> Footprint {
    let mut footprint = profiles::footprint(settings);
    footprint.config_folders.extend(router::folders(settings));
    footprint
}
