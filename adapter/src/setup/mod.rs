//! What users set up for their agent: instructions, skills, subagents, hooks and MCP servers.

pub mod agents;
mod front_matter;
pub mod hooks;
pub mod inherited;
pub mod instructions;
pub mod mcp;
pub mod notify;
pub mod plugins;
pub mod skills;
mod sources;

use std::path::PathBuf;

use anyhow::Result;

use crate::config::Table;
use inherited::Inherited;
pub use sources::Sources;

/// A backend starts its agent again when this changes.
#[derive(Clone, Default, PartialEq)]
pub struct Setup {
    pub base_instructions: Option<String>,
    pub instructions: Option<String>,
    /// The part of the instructions that comes from the user's files, which subagents get too.
    pub from_files: Option<String>,
    /// Instruction files that the agent must not also read by itself.
    pub withheld_files: Vec<PathBuf>,
    /// From the project's root down to the working folder.
    pub project_folders: Vec<PathBuf>,
    pub added_folders: Vec<PathBuf>,
    /// Skills of the agent's own that the user has switched off.
    pub disabled_skills: Vec<String>,
    pub agents: agents::Agents,
    pub mcp_servers: mcp::Servers,
    pub permissions: inherited::Permissions,
    pub hooks: Table,
}

impl Setup {
    /// Leaves out what cannot be read, and returns the reasons with the rest.
    pub fn read(sources: &Sources) -> (Self, Vec<String>) {
        let mut faults = Faults::default();
        let Inherited { mut documents, mut agents, permissions, hooks } =
            inherited::read(sources, &mut faults).unwrap_or_default();
        documents.extend(instructions::read(sources, &mut faults));
        agents.extend(agents::of_codex(sources, &mut faults));
        let skills = skills::find(sources).skills;
        let from_files = paragraphs(instructions::for_model(&documents).chain(skills::for_model(&skills)));
        let is_off = |skill: &&skills::Skill| skill.origin == skills::Origin::Claude && !skill.enabled;
        let setup = Self {
            base_instructions: None,
            instructions: from_files.clone(),
            from_files,
            withheld_files: instructions::withheld(&documents, sources),
            project_folders: sources.project.folders.clone(),
            added_folders: sources.settings.added_folders(),
            disabled_skills: skills.iter().filter(is_off).map(|skill| skill.name.clone()).collect(),
            agents,
            mcp_servers: mcp::for_agent(sources, &mut faults),
            permissions,
            hooks,
        };
        (setup, faults.0)
    }
}

/// What is wrong with the user's files. One bad file or entry does not cost them the others.
#[derive(Default)]
pub struct Faults(pub Vec<String>);

impl Faults {
    fn note<T>(&mut self, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|fault| self.0.push(format!("{fault:#}"))).ok()
    }
}

pub fn paragraphs(texts: impl IntoIterator<Item = String>) -> Option<String> {
    Some(Vec::from_iter(texts).join("\n\n")).filter(|text| !text.is_empty())
}
