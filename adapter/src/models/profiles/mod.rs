//! Profiles give each model a Claude Code of its own: its program, provider and config folder.
//!
//! No error quotes a file, since someone may have pasted a credential into it.

mod document;
mod expansion;
mod guarded_file;
mod inheritance;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use secrecy::ExposeSecret;
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::settings::{Environment, ModelEntry, Settings, absolute, env_file};
use crate::system::files::folder_of;
use document::{Definition, Document};
use expansion::{Expansion, Secrets};
use guarded_file::Privacy;

const CONFIG_FOLDER: &str = "CLAUDE_CONFIG_DIR";
const INLINE: &str = "CLAUDE_CODEX_MODEL_PROFILES";

/// A profile's process, ready to start.
#[derive(PartialEq)]
pub struct Profile {
    pub id: String,
    pub executable: Option<PathBuf>,
    pub environment: Environment,
    /// Changes with everything but a credential.
    pub fingerprint: String,
}

/// What a sandbox must keep from commands.
#[derive(Clone, Default)]
pub struct Footprint {
    pub config_folders: BTreeSet<PathBuf>,
    /// These are run, or decide what is.
    pub files: BTreeSet<PathBuf>,
    pub env_files: BTreeSet<PathBuf>,
}

impl Footprint {
    pub fn add(&mut self, more: Self) {
        self.config_folders.extend(more.config_folders);
        self.files.extend(more.files);
        self.env_files.extend(more.env_files);
    }
}

pub struct Profiles<'a> {
    adapter: &'a Environment,
    document: Document,
    /// What errors call them.
    source: String,
    /// Where relative paths start.
    folder: PathBuf,
}

impl<'a> Profiles<'a> {
    /// Returns `None` if the user has set up none.
    pub fn load(settings: &'a Settings) -> Result<Option<Self>> {
        let (source, folder, text) = match (settings.profiles_file.as_deref().map(absolute), &settings.inline_profiles)
        {
            (None, None) => return Ok(None),
            (Some(_), Some(_)) => bail!("Set only one of {INLINE}_FILE and {INLINE}."),
            (Some(file), None) => {
                (file.display().to_string(), folder_of(&file).into(), guarded_file::read(&file, Privacy::OwnerWrites))
            }
            (None, Some(text)) => (INLINE.into(), absolute(".".as_ref()), Ok(text.expose_secret().into())),
        };
        let document = text.and_then(|text| Document::parse(&text)).map_err(|fault| one_line(&source, &fault))?;
        Ok(Some(Self { adapter: &settings.environment, document, source, folder }))
    }

    pub fn default_id(&self) -> &str {
        &self.document.default_id
    }

    pub fn entries(&self) -> impl Iterator<Item = ModelEntry> {
        self.document.definitions.iter().map(Definition::entry)
    }

    /// Returns `None` if there is no such profile.
    pub fn resolve(&self, id: &str) -> Result<Option<Profile>> {
        let definition = self.document.definitions.iter().find(|definition| definition.id == id);
        let profile = definition.map(|definition| self.build(definition)).transpose();
        profile.with_context(|| format!("profile {id}")).map_err(|fault| one_line(&self.source, &fault))
    }

    fn build(&self, definition: &Definition) -> Result<Profile> {
        let executable = self.path(definition.executable.as_deref()).context("executable")?;
        let env_file = self.path(definition.env_file.as_deref()).context("envFile")?;
        let text = env_file.as_deref().map(|file| guarded_file::read(file, Privacy::OwnerOnly)).transpose();
        let text = text.context("envFile")?.unwrap_or_default();
        let expand = |secrets| {
            let mut expansion = Expansion::new(self.adapter, secrets);
            env_file::apply(&text, &mut expansion).context("envFile")?;
            expansion.apply(&definition.env).context("env")?;
            anyhow::Ok(expansion)
        };
        let (real, masked) = (expand(Secrets::Real)?, expand(Secrets::Masked)?);

        let mut withheld = real.secrets_read.clone();
        if definition.inherits_all() {
            withheld.extend(self.document.definitions.iter().flat_map(|other| expansion::secrets_read_by(&other.env)));
        }
        let mut environment = inheritance::inherited(self.adapter, definition.inherit_env.as_ref(), &withheld);
        real.assigned.iter().for_each(|(name, value)| env_file::Scope::assign(&mut environment, name, value.clone()));
        // Claude Code would take a relative folder, or a `~`, from each chat's own folder.
        if let Some(folder) = environment.get(CONFIG_FOLDER).map(|folder| self.place(folder.as_ref())) {
            environment.set(CONFIG_FOLDER, folder);
        }
        environment.note_handed_out();

        let shown = |path: &Option<PathBuf>| path.as_ref().map(|path| path.to_string_lossy().into_owned());
        let model = definition.sdk_model.as_ref().unwrap_or(&definition.id);
        let pinned = json!([
            definition.id,
            model,
            shown(&executable),
            shown(&env_file),
            definition.inherit_env,
            masked.assigned
        ]);
        let fingerprint = hex::encode(Sha256::digest(pinned.to_string()));
        Ok(Profile { id: definition.id.clone(), executable, environment, fingerprint })
    }

    fn path(&self, written: Option<&str>) -> Result<Option<PathBuf>> {
        let expanded = written.map(|text| Expansion::new(self.adapter, Secrets::Real).expand(text)).transpose()?;
        Ok(expanded.map(|path| self.place(path.as_ref())))
    }

    fn place(&self, path: &Path) -> PathBuf {
        absolute(&path.strip_prefix("~").map_or_else(|_| self.folder.join(path), |rest| self.adapter.home().join(rest)))
    }
}

/// As much of it as can be told: one broken profile leaves the others guarded.
pub fn footprint(settings: &Settings) -> Footprint {
    let mut footprint = Footprint::default();
    footprint.files.extend(settings.profiles_file.as_deref().map(absolute));
    let Ok(Some(profiles)) = Profiles::load(settings) else { return footprint };
    footprint.files.extend(settings.environment.programs("claude").next());
    for definition in &profiles.document.definitions {
        let path = |written: Option<&String>| profiles.path(written.map(String::as_str)).ok().flatten();
        let running_from = profiles.build(definition).ok().map(|profile| profile.environment.claude_folder());
        footprint.config_folders.extend(running_from.or_else(|| path(definition.env.get(CONFIG_FOLDER))));
        footprint.files.extend(path(definition.executable.as_ref()));
        footprint.env_files.extend(path(definition.env_file.as_ref()));
    }
    footprint
}

/// Short enough for a client's toast. A long path gives way to the reason.
fn one_line(source: &str, fault: &anyhow::Error) -> anyhow::Error {
    const MAX_CHARS: usize = 300;
    let line: Vec<_> = format!("{source}: {fault:#}").chars().map(|c| if c.is_control() { ' ' } else { c }).collect();
    match line.len().saturating_sub(MAX_CHARS) {
        0 => anyhow!(String::from_iter(line)),
        excess => anyhow!("…{}", String::from_iter(&line[excess + 1..])),
    }
}
