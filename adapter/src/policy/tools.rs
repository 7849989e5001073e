//! The tools that the user has approved beforehand, and those that they have taken away.

use super::Action;
use super::shell::Script;

#[derive(Default)]
pub struct Tools {
    /// Named as in Claude Code's permission rules.
    pub approved: Vec<String>,
    /// By the name of their MCP server.
    pub filters: Vec<(String, ToolFilter)>,
}

#[derive(Clone, Default, PartialEq)]
pub struct ToolFilter {
    pub only: Option<Vec<String>>,
    pub without: Vec<String>,
}

impl ToolFilter {
    pub fn passes(&self, tool: &str) -> bool {
        let is_in = |list: &Vec<String>| list.iter().any(|entry| spelled(entry) == spelled(tool));
        self.only.as_ref().is_none_or(is_in) && !is_in(&self.without)
    }
}

/// What Claude Code calls a server's tool.
pub fn mcp_name(server: &str, tool: &str) -> String {
    format!("mcp__{}__{}", spelled(server), spelled(tool))
}

fn spelled(name: &str) -> String {
    name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_")
}

impl Tools {
    pub fn withholds(&self, action: &Action) -> bool {
        let Action::Mcp { server, tool } = action else { return false };
        let name = mcp_name(server, tool);
        let is_filtered = |(server, filter): &(String, ToolFilter)| {
            name.strip_prefix(&mcp_name(server, "")).is_some_and(|tool| !filter.passes(tool))
        };
        self.filters.iter().any(is_filtered)
    }

    /// A rule with a pattern that is not understood approves nothing.
    pub fn approves(&self, action: &Action) -> bool {
        if let Action::Command { line, .. } = action {
            let is_named = |words: &Vec<String>| self.approved.iter().any(|rule| names_command(rule, words));
            let are_all_named = || Script::parse(line).plain().is_some_and(|commands| commands.iter().all(is_named));
            return !self.approved.is_empty() && (self.approved.iter().any(|rule| rule == "Bash") || are_all_named());
        }
        self.approved.iter().map(String::as_str).any(|rule| match action {
            Action::Harmless | Action::Read { .. } | Action::Command { .. } => false,
            Action::Edit { .. } => rule == "Edit" || rule == "Write",
            Action::Fetch { url } => rule == "WebFetch" || names_site(rule, url),
            Action::Tool { call } => call.split(' ').next() == Some(rule),
            Action::Mcp { server, tool } => {
                let name = mcp_name(server, tool);
                let start = rule.strip_suffix('*').filter(|start| start.starts_with(&mcp_name(server, "")));
                rule == name || rule == format!("mcp__{server}") || start.is_some_and(|start| name.starts_with(start))
            }
        })
    }
}

/// `Bash(git status)` names one command. `Bash(git log:*)` and `Bash(git log *)` name all that start so.
fn names_command(rule: &str, words: &[String]) -> bool {
    let Some(pattern) = rule.strip_circumfix("Bash(", ')') else { return false };
    match pattern.strip_suffix(":*").or(pattern.strip_suffix(" *")) {
        Some(start) => shlex::split(start).is_some_and(|start| words.starts_with(&start)),
        None => shlex::split(pattern).is_some_and(|whole| whole == words),
    }
}

fn names_site(rule: &str, url: &str) -> bool {
    let domain = rule.strip_circumfix("WebFetch(domain:", ')');
    let address = url.strip_prefix("https://").or(url.strip_prefix("http://"));
    domain.is_some() && domain == address.and_then(|address| address.split(['/', '?', '#']).next())
}
