//! What a schema allows, as a flat list, so that how it is written and named does not matter.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::check::Schema;

/// One form that a value can take.
#[derive(Clone)]
pub struct Shape<'a> {
    pub kind: Kind<'a>,
    /// The nearest definition, and the path from it.
    pub place: String,
    /// An array's entries count as the field `[]`, and a map's as `*`.
    pub fields: BTreeMap<&'a str, Field<'a>>,
    pub required: BTreeSet<&'a str>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind<'a> {
    Any,
    Type(&'a str),
    Exactly(&'a Value),
}

#[derive(Clone)]
pub struct Field<'a> {
    /// Where it is declared, so that a field which all variants share has one place.
    pub place: String,
    pub schema: &'a Value,
}

const OBJECT: Kind = Kind::Type("object");

pub fn shapes<'a>(document: &'a Schema, schema: &'a Value, place: &str) -> Vec<Shape<'a>> {
    let mut found: Vec<Shape> = Vec::new();
    for shape in expand(document, schema, place, &[]) {
        // An option of an option has null twice.
        if !found.iter().any(|other| other.kind == shape.kind && other.covers(&shape) && shape.covers(other)) {
            found.push(shape);
        }
    }
    found
}

/// `entered` holds the references on the way here, which a definition that takes itself in would repeat.
fn expand<'a>(document: &'a Schema, schema: &'a Value, place: &str, entered: &[&str]) -> Vec<Shape<'a>> {
    let mut found = own_shapes(schema, place);
    if let Some((target, pointer)) = document.target_of(schema).zip(schema["$ref"].as_str()) {
        if entered.contains(&pointer) {
            return vec![];
        }
        let name = pointer.rsplit('/').next().unwrap_or(pointer);
        found = intersect(&found, &expand(document, target, name, &[entered, &[pointer]].concat()));
    }
    for part in listed(&schema["allOf"]) {
        found = intersect(&found, &expand(document, part, place, entered));
    }
    // Where Codex has both, `oneOf` only says that the variants of `anyOf` exclude each other.
    if let Some(variants) = schema["anyOf"].as_array().or(schema["oneOf"].as_array()) {
        let union: Vec<_> = variants.iter().flat_map(|variant| expand(document, variant, place, entered)).collect();
        found = intersect(&found, &union);
    }
    found
}

/// What a schema says itself, without those that it takes in.
fn own_shapes<'a>(schema: &'a Value, place: &str) -> Vec<Shape<'a>> {
    let kinds = match (schema.get("enum").or(schema.get("const")), schema.get("type")) {
        _ if *schema == false => vec![],
        (Some(values), _) => listed(values).iter().map(Kind::Exactly).collect(),
        (None, Some(types)) => listed(types).iter().filter_map(Value::as_str).map(Kind::Type).collect(),
        (None, None) => vec![Kind::Any],
    };
    let named = schema["properties"].as_object().into_iter().flatten().map(|(name, field)| (name.as_str(), field));
    let entries = [("[]", "items"), ("*", "additionalProperties")]
        .into_iter()
        .filter_map(|(name, keyword)| Some((name, schema.get(keyword).filter(|inner| **inner != false)?)));
    let fields: BTreeMap<_, _> =
        named.chain(entries).map(|(name, schema)| (name, Field { place: String::new(), schema })).collect();
    let required = listed(&schema["required"]).iter().filter_map(Value::as_str).collect();
    let mut shape = Shape { kind: Kind::Any, place: place.into(), fields, required };

    // A message is named after its method already.
    let variant = shape.tag().filter(|tag| *tag != place).map_or_default(|tag| format!("({tag})"));
    for (name, field) in &mut shape.fields {
        field.place = format!("{place}{variant}{}{name}", if *name == "[]" { "" } else { "." });
    }
    let of_kind = |kind| match kind {
        Kind::Any | Kind::Type("object" | "array") => Shape { kind, ..shape.clone() },
        _ => Shape { kind, place: place.into(), fields: BTreeMap::new(), required: BTreeSet::new() },
    };
    kinds.into_iter().map(of_kind).collect()
}

fn intersect<'a>(outer: &[Shape<'a>], inner: &[Shape<'a>]) -> Vec<Shape<'a>> {
    let both = |outer: &Shape<'a>, inner: &Shape<'a>| {
        let mut shape = inner.clone();
        if !outer.kind.covers(inner.kind) {
            shape.kind = Some(outer.kind).filter(|kind| inner.kind.covers(*kind))?;
        }
        shape.fields = outer.fields.clone().into_iter().chain(shape.fields).collect();
        shape.required.extend(&outer.required);
        Some(shape)
    };
    outer.iter().flat_map(|outer| inner.iter().filter_map(|inner| both(outer, inner))).collect()
}

/// A keyword's list, or its one value.
fn listed(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Array(entries) => entries,
        one => std::slice::from_ref(one),
    }
}

impl Kind<'_> {
    fn covers(self, other: Self) -> bool {
        match (self, other) {
            (Self::Any, _) | (Self::Type("number"), Self::Type("integer")) => true,
            (Self::Type("string"), Self::Exactly(value)) => value.is_string(),
            (Self::Type("boolean"), Self::Exactly(value)) => value.is_boolean(),
            (Self::Type("integer" | "number"), Self::Exactly(value)) => value.is_number(),
            _ => self == other,
        }
    }
}

impl<'a> Shape<'a> {
    /// The value of the field that tells this variant from the others.
    fn tag(&self) -> Option<&'a str> {
        self.required.iter().find_map(|name| match listed(&self.fields.get(name)?.schema["enum"]) {
            [only] => only.as_str(),
            _ => None,
        })
    }

    /// Whether it takes every value of another shape, as `string` does for an enum's.
    pub fn covers(&self, other: &Self) -> bool {
        self.kind.covers(other.kind) && self.fields.is_empty() && self.required.is_empty()
    }

    /// Which of `others` is this shape in another version. `siblings` are the shapes of its own
    /// version, and `taken` the ones of `others` that they have been paired with.
    pub fn counterpart(&self, siblings: &[Self], others: &[Self], taken: &[usize]) -> Option<usize> {
        let alike = |shapes: &[Self]| shapes.iter().filter(|shape| shape.kind == self.kind).count();
        let is_only_choice = self.kind != OBJECT || (alike(siblings), alike(others)) == (1, 1);
        let shared = |other: &Self| self.fields.keys().filter(|name| other.fields.contains_key(*name)).count();
        let has_same_keys = |other: &Self| self.fields.keys().eq(other.fields.keys());
        let fits = |(_, other): &(usize, &Self)| {
            let is_same_variant = self.tag() == other.tag() && (shared(other) > 0 || has_same_keys(other));
            other.kind == self.kind && (is_only_choice || is_same_variant)
        };
        let likeness = |(index, other): &(usize, &Self)| {
            (self.required == other.required, has_same_keys(other), shared(other), !taken.contains(index))
        };
        others.iter().enumerate().rev().filter(fits).max_by_key(likeness).map(|(index, _)| index)
    }

    /// A variant's tag, or its required fields. If one of `others` has the tag too, what sets them apart.
    pub fn name(&self, others: &[Self]) -> String {
        let fields = |names: &BTreeSet<&str>| format!("{{{}}}", Vec::from_iter(names.clone()).join(", "));
        match (self.kind, self.tag()) {
            (_, Some(tag)) => match others.iter().find(|other| other.tag() == Some(tag)) {
                Some(other) => format!("({tag}) with {}", fields(&(&self.required - &other.required))),
                None => format!("({tag})"),
            },
            (Kind::Exactly(value), _) => value.to_string(),
            _ if !self.required.is_empty() => fields(&self.required),
            (Kind::Type(name), _) => name.into(),
            (Kind::Any, _) => "anything".into(),
        }
    }
}
