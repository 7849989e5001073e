//! Finds keys that a schema does not name. Codex's schema accepts any extra key, so a misspelt
//! optional field would pass it.

use serde_json::Value;

use super::Schema;

/// The path of each undeclared key in `value`, with `[]` for any index.
pub fn undeclared_keys(document: &Schema, schema: &Value, value: &Value) -> Vec<String> {
    let mut found = Vec::new();
    visit(document, &[schema], value, "", &mut found);
    found
}

fn visit(document: &Schema, schemas: &[&Value], value: &Value, path: &str, found: &mut Vec<String>) {
    if !value.is_object() && !value.is_array() {
        return;
    }
    let mut applying = Vec::new();
    schemas.iter().for_each(|schema| unfold(document, schema, value, &mut applying));
    let under = |keyword: &str| -> Vec<&Value> {
        applying.iter().filter_map(|schema| schema.get(keyword)).filter(|inner| **inner != false).collect()
    };
    for entry in value.as_array().into_iter().flatten() {
        visit(document, &under("items"), entry, &format!("{path}[]"), found);
    }
    // Where no schema describes an object, any JSON may stand.
    let is_described =
        applying.iter().any(|schema| allows_type(schema, "object") || schema.get("properties").is_some());
    for (name, field) in value.as_object().into_iter().flatten().filter(|_| is_described) {
        let named: Vec<_> = under("properties").into_iter().filter_map(|fields| fields.get(name)).collect();
        match if named.is_empty() { under("additionalProperties") } else { named } {
            schemas if schemas.is_empty() => found.push(format!("{path}.{name}")),
            schemas => visit(document, &schemas, field, &format!("{path}.{name}"), found),
        }
    }
}

/// Collects a schema and all that it takes in. Of a union it takes the variants that the value can be.
fn unfold<'a>(document: &'a Schema, schema: &'a Value, value: &Value, applying: &mut Vec<&'a Value>) {
    applying.push(schema);
    let listed = |keyword| schema[keyword].as_array().into_iter().flatten();
    let variants = listed("oneOf")
        .chain(listed("anyOf"))
        .filter(|variant| could_be(document.target_of(variant).unwrap_or(variant), value));
    for inner in document.target_of(schema).into_iter().chain(listed("allOf")).chain(variants) {
        unfold(document, inner, value, applying);
    }
}

/// Goes by a variant's required keys and its tags.
fn could_be(variant: &Value, value: &Value) -> bool {
    let required = || variant["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
    required().all(|name| {
        let tags = variant["properties"][name]["enum"].as_array();
        value.get(name).is_some_and(|field| tags.is_none_or(|tags| tags.contains(field)))
    })
}

fn allows_type(schema: &Value, name: &str) -> bool {
    schema["type"] == name || schema["type"].as_array().is_some_and(|types| types.iter().any(|other| other == name))
}
