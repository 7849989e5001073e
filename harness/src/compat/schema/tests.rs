use serde_json::json;

use super::*;
use crate::scenario::parse_yaml;

/// A schema with these methods in one union, and these definitions in YAML.
fn schema(union: &str, methods: &[&str], definitions: &str) -> Schema {
    let mut definitions: Value =
        parse_yaml(&definitions.replace('@', "$ref: '#/definitions/").replace('!', "'")).unwrap();
    for name in ["ClientRequest", "ServerRequest", "ClientNotification", "ServerNotification"] {
        definitions[name] = json!({ "oneOf": [] });
    }
    let message = |method: &&str| {
        let properties = json!({ "method": { "enum": [method] }, "params": { "$ref": "#/definitions/AParams" } });
        json!({ "type": "object", "properties": properties, "required": ["method", "params"] })
    };
    definitions[union]["oneOf"] = methods.iter().map(message).collect();
    Schema::parse(&json!({ "definitions": definitions }).to_string()).unwrap()
}

/// A request whose params and result are both `T`. `@Name!` is a reference.
fn echo(union: &str, definitions: &str) -> Schema {
    schema(union, &["a"], &format!("{{AParams: {{@T!}}, AResponse: {{@T!}}, T: {definitions}}}"))
}

fn describe(changes: &[Change], flow: Flow) -> String {
    let describe = |Change { class, kind, place, value, .. }: &Change| {
        format!("{class:?} {kind:?} {place} {}", value.as_deref().unwrap_or_default()).trim_end().to_owned()
    };
    changes.iter().filter(|change| change.flow == flow).map(describe).collect::<Vec<_>>().join("; ")
}

const EMPTY: &str = "{type: object}";
const OPTIONAL: &str = "{type: object, properties: {x: {type: string}}}";
const REQUIRED: &str = "{type: object, properties: {x: {type: string}}, required: [x]}";
const CAT: &str = "{type: object, properties: {type: {enum: [cat]}}, required: [type]}";
const DOG: &str = "{type: object, properties: {type: {enum: [dog]}}, required: [type]}";
const NAMED_DOG: &str = "{type: object, properties: {type: {enum: [dog]}, name: {type: string}}, required: [type]}";

fn one_of(variants: &[&str]) -> String {
    format!("{{oneOf: [{}]}}", variants.join(", "))
}

#[test]
fn a_change_is_classed_by_its_direction() {
    let shared_field = format!("{{properties: {{age: {{type: integer}}}}, oneOf: [{CAT}, {DOG}]}}");
    let wrapped = |name| format!("{{type: object, properties: {{{name}: true}}, required: [{name}]}}");
    // Old, new, the changes in what clients send, and those in what they receive.
    #[rustfmt::skip]
    let cases: &[(&str, &str, &str, &str)] = &[
        (EMPTY, OPTIONAL, "Additive OptionalFieldAdded T.x", "Additive OptionalFieldAdded T.x"),
        (EMPTY, REQUIRED, "Breaking RequiredFieldAdded T.x", "Additive RequiredFieldAdded T.x"),
        (OPTIONAL, EMPTY, "Breaking FieldRemoved T.x", "Breaking FieldRemoved T.x"),
        (OPTIONAL, REQUIRED, "Breaking FieldNowRequired T.x", "Additive FieldNowRequired T.x"),
        (REQUIRED, OPTIONAL, "Additive FieldNowOptional T.x", "Breaking FieldNowOptional T.x"),
        ("{enum: [a]}", "{enum: [a, b]}", r#"Additive ValueAdded T "b""#, r#"Breaking ValueAdded T "b""#),
        ("{enum: [a, b]}", "{enum: [a]}", r#"Breaking ValueRemoved T "b""#, r#"Additive ValueRemoved T "b""#),
        ("{type: string}", "{type: [string, 'null']}", "Additive ValueAdded T null", "Breaking ValueAdded T null"),
        ("{type: string}", "{type: integer}",
            "Breaking ValueRemoved T string; Additive ValueAdded T integer",
            "Breaking ValueAdded T integer; Additive ValueRemoved T string"),
        ("{type: integer}", "{type: number}",
            "Additive ValueRemoved T integer; Additive ValueAdded T number",
            "Breaking ValueAdded T number; Additive ValueRemoved T integer"),
        ("{anyOf: [{enum: [a]}, {type: string}]}", "{anyOf: [{enum: [a, b]}, {type: string}]}",
            r#"Additive ValueAdded T "b""#, r#"Additive ValueAdded T "b""#),
        (&one_of(&[CAT]), &one_of(&[DOG, CAT]), "Additive ValueAdded T (dog)", "Breaking ValueAdded T (dog)"),
        (&one_of(&[DOG, CAT]), &one_of(&[CAT]), "Breaking ValueRemoved T (dog)", "Additive ValueRemoved T (dog)"),
        (&one_of(&[&wrapped("a")]), &one_of(&[&wrapped("a"), &wrapped("b")]),
            "Additive ValueAdded T {b}", "Breaking ValueAdded T {b}"),
        (&one_of(&[CAT, NAMED_DOG]), &one_of(&[DOG, CAT]),
            "Breaking FieldRemoved T(dog).name", "Breaking FieldRemoved T(dog).name"),
        (CAT, &one_of(&[&CAT.replace("[type]", "[type, name]"), CAT]),
            "Additive ValueAdded T (cat) with {name}", "Breaking ValueAdded T (cat) with {name}"),
        (&one_of(&[CAT, DOG]), &shared_field, "Additive OptionalFieldAdded T.age", "Additive OptionalFieldAdded T.age"),
        ("{type: array, items: {enum: [a]}}", "{type: array, items: {enum: [a, b]}}",
            r#"Additive ValueAdded T[] "b""#, r#"Breaking ValueAdded T[] "b""#),
        (&format!("{{type: object, additionalProperties: {OPTIONAL}}}"),
            &format!("{{type: object, additionalProperties: {REQUIRED}}}"),
            "Breaking FieldNowRequired T.*.x", "Additive FieldNowRequired T.*.x"),
        ("{type: object, properties: {next: {@T!}}}", "{type: object, properties: {next: {@T!}, x: true}}",
            "Additive OptionalFieldAdded T.x", "Additive OptionalFieldAdded T.x"),
    ];
    for (old, new, sent, received) in cases {
        for union in ["ClientRequest", "ServerRequest"] {
            let found = changes(&echo(union, old), &echo(union, new));
            assert_eq!(
                [describe(&found, ClientSends), describe(&found, ClientReceives)],
                [*sent, *received],
                "{old} to {new}"
            );
        }
    }
}

#[test]
fn params_and_results_flow_opposite_ways() {
    for (union, params, result) in
        [("ClientRequest", ClientSends, ClientReceives), ("ServerRequest", ClientReceives, ClientSends)]
    {
        let with = |params, result| schema(union, &["a"], &format!("{{AParams: {params}, AResponse: {result}}}"));
        let found = changes(&with(OPTIONAL, EMPTY), &with(EMPTY, OPTIONAL));
        assert_eq!(describe(&found, params), "Breaking FieldRemoved AParams.x");
        assert_eq!(describe(&found, result), "Additive OptionalFieldAdded AResponse.x");
    }
}

#[test]
fn methods_come_and_go() {
    let cases = [
        ("ClientRequest", ClientSends, "Breaking RequestRemoved a; Additive RequestAdded b"),
        ("ServerRequest", ClientReceives, "Breaking RequestRemoved a; Breaking RequestAdded b"),
        ("ClientNotification", ClientSends, "Breaking NotificationRemoved a; Additive NotificationAdded b"),
        ("ServerNotification", ClientReceives, "Breaking NotificationRemoved a; Additive NotificationAdded b"),
    ];
    for (union, flow, expected) in cases {
        let [old, new] = ["a", "b"].map(|method| schema(union, &[method], "{AParams: {}}"));
        assert_eq!(describe(&changes(&old, &new), flow), expected);
    }
}

#[test]
fn a_result_that_cannot_be_found_is_not_passed_over() {
    let [old, new] =
        ["AResponse", "Other"].map(|name| schema("ClientRequest", &["a"], &format!("{{AParams: {{}}, {name}: {{}}}}")));
    assert_eq!(describe(&changes(&old, &new), ClientReceives), "Breaking ResultNotFound a");
}

#[test]
fn names_and_ways_of_writing_are_no_change() {
    let cases: &[(&str, &str)] = &[
        (&format!("{{@Old!}}, Old: {REQUIRED}"), &format!("{{@New!}}, New: {REQUIRED}")),
        (REQUIRED, &format!("{{allOf: [{{@Inner!}}], description: Moved.}}, Inner: {REQUIRED}")),
        (EMPTY, &format!("{EMPTY}, Unused: {REQUIRED}")),
        ("{enum: [a, b], type: string}", "{oneOf: [{enum: [b]}, {const: a}]}"),
        ("{type: [string, 'null']}", "{anyOf: [{@Text!}, {type: 'null'}]}, Text: {type: string}"),
        (&one_of(&[CAT, DOG]), &one_of(&[DOG, CAT])),
        ("{type: 'null'}", "{anyOf: [{type: 'null'}, {type: 'null'}]}"),
        ("{type: string}", "{anyOf: [{@T!}, {type: string}]}"),
    ];
    for (old, new) in cases {
        assert_eq!(changes(&echo("ClientRequest", old), &echo("ClientRequest", new)), [], "{old} to {new}");
    }
}

#[test]
fn a_real_schema_does_not_differ_from_itself() {
    let [old, new] = [(); 2].map(|()| Schema::of(crate::stack::programs::CODEX_VERSION).unwrap());
    assert_eq!(changes(&old, &new), []);
}
