//! What users set up for their agent: instructions, skills, subagents, hooks and MCP servers.

/// A backend starts its agent again when this changes.
#[derive(Clone, PartialEq)]
pub struct Setup {
    pub base_instructions: Option<String>,
    pub instructions: Option<String>,
}
