//! Compares two paired messages field by field.

use std::collections::BTreeSet;

use serde_json::Value;

use super::align::pair_up;
use crate::transcript::{Line, role_of};

/// Past this many differences, a field of a message counts as one.
const MAX_DIFFERENCES_IN_A_FIELD: usize = 8;

/// Null stands for an absent field.
#[derive(Clone, Debug)]
pub struct Field {
    /// A path from the nearest thread, turn or item, such as `thread.path` or
    /// `commandExecution.exitCode`, or else from the method. `[]` is any index.
    pub place: String,
    pub left: Value,
    pub right: Value,
    /// If two ids are mixed up, the pair in which one of them was first met.
    pub met_as: Option<(String, String)>,
}

#[derive(Default)]
pub(super) struct Comparer {
    /// The placeholders that name the same thing. An extra item on one side shifts their numbers.
    same_ids: Vec<(String, String)>,
}

impl Comparer {
    pub fn compare(&mut self, left: &Line, right: &Line) -> Vec<Field> {
        let (method, left, right) = (&left.method, &left.body, &right.body);
        let mut fields = self.values(method, left, right);
        for key in keys(left, right) {
            let place = format!("{method}.{key}");
            let is_within =
                |field: &Field| field.place.strip_prefix(&place).is_some_and(|rest| rest.starts_with(['.', '[']));
            if fields.iter().filter(|field| is_within(field)).count() > MAX_DIFFERENCES_IN_A_FIELD {
                fields.retain(|field| !is_within(field));
                fields.push(Field { place, left: left[key].clone(), right: right[key].clone(), met_as: None });
            }
        }
        fields
    }

    fn values(&mut self, place: &str, left: &Value, right: &Value) -> Vec<Field> {
        let differ = |place: &str, left: &Value, right: &Value| {
            vec![Field { place: place.into(), left: left.clone(), right: right.clone(), met_as: None }]
        };
        match (left, right) {
            (Value::Object(_), Value::Object(_)) if left["type"] == right["type"] => {
                let place = entity_of(left).unwrap_or(place);
                let field = |key| self.values(&format!("{place}.{key}"), &left[key], &right[key]);
                keys(left, right).into_iter().flat_map(field).collect()
            }
            (Value::Array(lefts), Value::Array(rights)) if lefts.iter().chain(rights).all(Value::is_object) => {
                let (place, kind) = (format!("{place}[]"), |entry: Option<&Value>| entry.map(outline).into());
                let pairs = pair_up(lefts, rights, |entry| entity_of(entry).map(String::from));
                let entry = |pair| match pair {
                    (Some(left), Some(right)) => self.values(&place, left, right),
                    (left, right) => differ(&place, &kind(left), &kind(right)),
                };
                pairs.into_iter().flat_map(entry).collect()
            }
            (Value::String(a), Value::String(b)) if role_of(a).is_some() && role_of(a) == role_of(b) => {
                let met_as = self.other_pairing(a, b);
                Vec::from_iter(met_as.is_some().then(|| Field {
                    place: place.into(),
                    left: left.clone(),
                    right: right.clone(),
                    met_as,
                }))
            }
            _ if left == right => vec![],
            _ => differ(place, left, right),
        }
    }

    /// Two ids name the same thing if they are first met together.
    fn other_pairing(&mut self, left: &str, right: &str) -> Option<(String, String)> {
        let met = self.same_ids.iter().find(|(a, b)| a == left || b == right).cloned();
        if met.is_none() {
            self.same_ids.push((left.into(), right.into()));
        }
        met.filter(|(a, b)| a != left || b != right)
    }
}

fn keys<'a>(left: &'a Value, right: &'a Value) -> BTreeSet<&'a str> {
    [left, right]
        .into_iter()
        .filter_map(Value::as_object)
        .flat_map(|fields| fields.keys().map(String::as_str))
        .collect()
}

/// `thread`, `turn`, or an item's type.
fn entity_of(value: &Value) -> Option<&str> {
    let role = role_of(value["id"].as_str()?)?;
    Some(value["type"].as_str().unwrap_or(role))
}

/// A thread, turn or item that only one side has is named by its kind.
fn outline(value: &Value) -> Value {
    entity_of(value).map_or_else(|| value.clone(), Into::into)
}
