//! Every method that a client may call, and its standing here.

mod cancel;
mod chats;
mod host;
mod library;
mod models;
mod platform;
mod setup;

use std::sync::LazyLock;

use super::method::Method;
use crate::protocol::{RpcError, RpcResult};

static METHODS: LazyLock<Vec<Method>> = LazyLock::new(|| {
    [platform::methods, chats::methods, library::methods, models::methods, setup::methods, host::methods]
        .iter()
        .flat_map(|area| area())
        .collect()
});

pub fn find(name: &str) -> RpcResult<&'static Method> {
    METHODS.iter().find(|method| method.name == name).ok_or_else(|| {
        let known: Vec<_> = METHODS.iter().map(|method| format!("`{}`", method.name)).collect();
        RpcError::invalid(format!("Invalid request: unknown variant `{name}`, expected one of {}", known.join(", ")))
    })
}

const NO_ENTRIES: &str = r#"{"data":[],"nextCursor":null}"#;

/// `names` has spaces between its methods, and a star after each experimental one.
fn refuse(reason: &'static str, names: &'static str) -> impl Iterator<Item = Method> {
    names.split_whitespace().map(move |name| match name.strip_suffix('*') {
        Some(name) => Method::refused(name, reason).experimental(),
        None => Method::refused(name, reason),
    })
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use serde_json::Value;

    use super::super::method::Standing;
    use super::*;

    /// Clients call these, and the schema leaves them out.
    const OFF_SCHEMA: [&str; 5] =
        ["getAuthStatus", "getConversationSummary", "gitDiffToRemote", "thread/rollback", "thread/turns/items/list"];

    #[test]
    fn the_table_has_each_method_of_the_schema_once() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../harness/schemas/0.177.4.json");
        let schema: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
        let requests = schema["definitions"]["ClientRequest"]["oneOf"].as_array().unwrap();
        let in_schema = requests.iter().map(|request| request["properties"]["method"]["enum"][0].as_str().unwrap());
        let expected: BTreeSet<_> = in_schema.chain(OFF_SCHEMA).collect();
        assert_eq!(METHODS.iter().map(|method| method.name).collect::<BTreeSet<_>>(), expected);
        assert_eq!(METHODS.len(), expected.len());
    }

    #[test]
    fn the_coverage_page_is_current() {
        let mut by_standing = BTreeMap::<_, BTreeSet<_>>::new();
        for method in METHODS.iter() {
            by_standing.entry(method.standing).or_default().insert(method.name);
        }
        let mut table = String::from("| Standing | Count | Methods |\n|---|---|---|\n");
        for (standing, names) in by_standing {
            let title = match standing {
                Standing::Served => "Served".into(),
                Standing::Empty => "Empty".into(),
                Standing::Refused(reason) => format!("Refused: {reason}"),
            };
            table += &format!("| {title} | {} | `{}` |\n", names.len(), Vec::from_iter(names).join("`, `"));
        }
        crate::testing::generated_docs::assert_current("protocol.md", &table);
    }
}
