//! Settings that would look as if they worked, and would not.

use serde_json::Value;

use super::{Config, Table, key_path, set};
use crate::protocol::RpcResult;

const OWN_INSTRUCTIONS: &str = "Claude takes its instructions from AGENTS.md and CLAUDE.md";
const NO_COUNTERPART: [(&str, &str); 4] = [
    ("model_verbosity", "Claude's models have no verbosity setting"),
    ("instructions", OWN_INSTRUCTIONS),
    ("developer_instructions", OWN_INSTRUCTIONS),
    ("compact_prompt", "Claude Code compacts with its own prompt"),
];

/// Takes them out, and returns why. The default tier goes without a word, since it is what Claude has.
pub fn remove_unsupported(table: &mut Table) -> Vec<&'static str> {
    let mut reasons: Vec<_> =
        NO_COUNTERPART.iter().filter_map(|(key, reason)| table.shift_remove(*key).and(Some(*reason))).collect();
    let mut tiers = vec![table.shift_remove("service_tier")];
    if let Some(Value::Object(profiles)) = table.get_mut("profiles") {
        tiers.extend(profiles.values_mut().map(|profile| profile.as_object_mut()?.shift_remove("service_tier")));
        profiles.retain(|_, profile| profile.as_object().is_none_or(|keys| !keys.is_empty()));
        if profiles.is_empty() {
            table.shift_remove("profiles");
        }
    }
    if tiers.iter().flatten().any(|tier| !tier.is_null() && tier != "default") {
        reasons.push("Claude's models have no service tiers");
    }
    reasons
}

impl Config {
    /// Removes what was saved before writes were checked.
    pub fn tidy(&self) -> RpcResult<()> {
        let saved = self.saved()?;
        let mut tidied = saved.clone();
        tidy(&mut tidied);
        if tidied != saved {
            self.edit(|table| {
                tidy(table);
                Ok(())
            })?;
        }
        Ok(())
    }
}

fn tidy(table: &mut Table) {
    let is_flat_server = |key: &str| key.starts_with("mcp_servers.");
    // The TypeScript adapter keeps most settings here, by their dotted keys.
    if let Some(Value::Object(overrides)) = table.get("overrides").cloned() {
        table.shift_remove("overrides");
        for (key, value) in overrides.into_iter().filter(|(key, _)| !is_flat_server(key)) {
            set(table, &key_path(&key).unwrap_or_default(), value, true);
        }
    }
    table.retain(|key, _| !is_flat_server(key));
    remove_unsupported(table);
}
