//! Checks a body against agentapi's own API description.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use jsonschema::Validator;
use serde_json::{Value, json};

static VALIDATORS: LazyLock<BTreeMap<String, Validator>> = LazyLock::new(|| {
    let api: Value = serde_json::from_str(include_str!("../../schemas/agentapi/openapi.json")).expect("it is JSON");
    let schemas = api["components"]["schemas"].to_string().replace("#/components/schemas/", "#/definitions/");
    let schemas: serde_json::Map<_, _> = serde_json::from_str(&schemas).expect("it has schemas");
    let validator = |name: &String| {
        let schema = json!({ "allOf": [{ "$ref": format!("#/definitions/{name}") }], "definitions": schemas });
        (name.clone(), jsonschema::draft7::new(&schema).expect("its schemas are valid"))
    };
    schemas.keys().map(validator).collect()
});

pub fn check(schema: &str, body: &Value) -> Result<(), String> {
    VALIDATORS[schema].validate(body).map_err(|fault| format!("a body is no {schema} of agentapi's: {fault}"))
}

#[test]
fn another_shape_fails() {
    assert_eq!(check("MessageRequestBody", &json!({ "content": "Hi", "type": "user" })), Ok(()));
    for body in [
        json!({ "content": "Hi" }),
        json!({ "content": "Hi", "type": "assistant" }),
        json!({ "content": "Hi", "type": "user", "chat_id": "1" }),
    ] {
        assert!(check("MessageRequestBody", &body).is_err(), "{body}");
    }
}
