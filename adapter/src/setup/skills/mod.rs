//! Skills in Codex's and Claude Code's folders, and Claude Code's commands.

mod card;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::sources::{files_under, is_markdown, stem};
use super::{Sources, front_matter};
use crate::system::files::{self, folder_of};

const FILE: &str = "SKILL.md";
/// As in Codex.
const MAX_DESCRIPTION_CHARS: usize = 1024;
const HOW_TO_USE: &str = "# More skills\n\nThe Skill tool does not know these. When a task fits one, or the user \
    names one as $name or links to its file, read that file and follow it. Its relative paths start at its folder.\n";

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Skill {
    pub name: String,
    description: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    short_description: Option<String>,
    #[serde(flatten)]
    card: card::Card,
    pub path: PathBuf,
    scope: Scope,
    pub enabled: bool,
    plugin_id: (),
    #[serde(skip)]
    pub origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
enum Scope {
    Repo,
    User,
    Admin,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Codex,
    /// Claude Code finds it by itself.
    Claude,
    /// It is in the inherited folder, which Claude Code does not run from.
    Inherited,
}

pub struct Root {
    pub folder: PathBuf,
    scope: Scope,
    origin: Origin,
    holds_commands: bool,
}

#[derive(Default, Serialize)]
pub struct Found {
    pub skills: Vec<Skill>,
    errors: Vec<Unreadable>,
}

#[derive(Serialize)]
struct Unreadable {
    path: PathBuf,
    message: String,
}

/// An entry of `skills.config`. The last one that names a skill decides.
#[derive(Deserialize, Serialize)]
pub struct Switch {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<PathBuf>,
    pub enabled: bool,
}

impl Switch {
    pub fn all_in(config: &Value) -> impl Iterator<Item = Self> {
        config["skills"]["config"].as_array().into_iter().flatten().flat_map(Self::deserialize)
    }
}

/// Claude Code's skills can hold hooks and commands, so only a trusted project's count.
pub fn roots(sources: &Sources) -> Vec<Root> {
    let Sources { settings, project, .. } = sources;
    let skills = |origin, scope| move |folder| Root { folder, scope, origin, holds_commands: false };
    let of_claude = |scope, folder: PathBuf| {
        let root = skills(Origin::Claude, scope);
        [root(folder.join("skills")), Root { holds_commands: true, ..root(folder.join("commands")) }]
    };
    let own = [settings.codex_home().join("skills"), settings.environment.home().join(".agents/skills")];
    let in_project = |folder: &PathBuf| [".codex/skills", ".agents/skills"].map(|path| folder.join(path));
    let mut roots: Vec<_> =
        own.into_iter().chain(sources.skill_roots.clone()).map(skills(Origin::Codex, Scope::User)).collect();
    roots.extend(of_claude(Scope::User, sources.claude_folder.clone()));
    roots.extend(project.trusted(".claude").flat_map(|folder| of_claude(Scope::Repo, folder)));
    roots.extend(project.folders.iter().flat_map(in_project).map(skills(Origin::Codex, Scope::Repo)));
    roots.push(skills(Origin::Codex, Scope::Admin)("/etc/codex/skills".into()));
    roots.extend(sources.foreign_folder().map(|folder| skills(Origin::Inherited, Scope::User)(folder.join("skills"))));
    // A skill that is linked into both agents' folders is Claude Code's.
    roots.sort_by_key(|root| root.origin != Origin::Claude);
    roots
}

pub fn find(sources: &Sources) -> Found {
    let switches: Vec<_> = Switch::all_in(&sources.user).chain(Switch::all_in(&sources.saved)).collect();
    let (mut found, mut seen) = (Found::default(), HashSet::new());
    for root in roots(sources) {
        for file in root.files().into_iter().filter(|file| seen.insert(files::resolve(file))) {
            match Skill::read(&file, &root, &switches) {
                Ok(skill) => found.skills.push(skill),
                Err(fault) => found.errors.push(Unreadable { path: file, message: format!("{fault:#}") }),
            }
        }
    }
    found.skills.sort_by(|one, other| (one.scope, &one.name).cmp(&(other.scope, &other.name)));
    found
}

/// Tells the model of the skills that Claude Code does not find, as Codex does: it reads one when it needs it.
pub fn for_model(skills: &[Skill]) -> Option<String> {
    let offered =
        skills.iter().filter(|skill| skill.origin != Origin::Claude && skill.enabled && !skill.card.is_by_name);
    let entry = |skill: &Skill| format!("\n- {}: {} ({})", skill.name, skill.description, skill.path.display());
    let list: String = offered.map(entry).collect();
    (!list.is_empty()).then(|| format!("{HOW_TO_USE}{list}"))
}

impl Root {
    fn files(&self) -> Vec<PathBuf> {
        files_under(&self.folder, |file| match self.origin {
            _ if self.holds_commands => is_markdown(file),
            Origin::Codex => file.ends_with(FILE),
            _ => file.ends_with(FILE) && folder_of(folder_of(file)) == self.folder,
        })
    }

    /// Claude Code names a skill after its folder, and a command after its path.
    fn name_of(&self, file: &Path) -> String {
        match folder_of(file).strip_prefix(&self.folder) {
            Ok(group) if self.holds_commands => group.join(stem(file)).to_string_lossy().replace('/', ":"),
            _ => folder_of(file).file_name().unwrap_or_default().to_string_lossy().into_owned(),
        }
    }
}

impl Skill {
    fn read(file: &Path, root: &Root, switches: &[Switch]) -> Result<Self> {
        let text = files::read_text(file)?.unwrap_or_default();
        let (fields, body) = front_matter::split(&text)?;
        let is_codex = root.origin == Origin::Codex;
        let fields = fields.or((!is_codex).then_some(Value::Null));
        let fields = fields.context("missing YAML frontmatter delimited by ---")?;
        let first_line = || body.lines().next().filter(|_| !is_codex).map(|line| line.trim_matches(['#', ' ']).into());
        let description = front_matter::line(&fields["description"]).or_else(first_line);
        let name = front_matter::line(&fields["name"]).filter(|_| is_codex).unwrap_or_else(|| root.name_of(file));
        let path = files::resolve(file);
        let names_it = |switch: &&Switch| {
            let named = switch.path.as_deref().map(files::resolve);
            switch.name.as_ref() == Some(&name) || named.is_some_and(|named| named == path || named.join(FILE) == path)
        };
        let mut card = card::Card::read(folder_of(&path));
        card.is_by_name |= fields["disable-model-invocation"] == true;
        Ok(Self {
            description: description
                .context("missing field `description`")?
                .chars()
                .take(MAX_DESCRIPTION_CHARS)
                .collect(),
            short_description: front_matter::line(&fields["metadata"]["short-description"]),
            card,
            enabled: switches.iter().rfind(names_it).is_none_or(|switch| switch.enabled),
            name,
            path,
            scope: root.scope,
            plugin_id: (),
            origin: root.origin,
        })
    }
}
