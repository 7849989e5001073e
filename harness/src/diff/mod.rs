//! Where two runs of one scenario differ.

mod align;
mod declared;
mod fields;

pub use align::{Row, align};
pub use declared::{Declarations, Finding};
pub use fields::Field;

use serde_json::Value;

use crate::transcript::{Line, brief, flow};

/// One difference, in the words in which it is shown and declared.
#[derive(Clone, Debug)]
pub struct Difference {
    pub text: String,
    pub scenario_line: usize,
    pub subject: Subject,
}

/// What differs. A message that only one side has is known by its label.
#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    OnlyLeft(String),
    OnlyRight(String),
    Field,
}

/// `names` says what stands on the left and on the right.
pub fn differences(left: &[Line], right: &[Line], names: [&str; 2]) -> Vec<Difference> {
    let at = |line: &Line, subject, text| Difference { text, scenario_line: line.scenario_line, subject };
    let describe = |row: Row| match row {
        Row::Left(line) => vec![at(line, Subject::OnlyLeft(line.label()), only(names[0], line))],
        Row::Right(line) => vec![at(line, Subject::OnlyRight(line.label()), only(names[1], line))],
        Row::Both { left, fields, .. } => {
            fields.iter().map(|field| at(left, Subject::Field, unequal(field, names))).collect()
        }
    };
    align(left, right).into_iter().flat_map(describe).collect()
}

fn only(name: &str, line: &Line) -> String {
    format!("only {name} has {}", line.label())
}

fn unequal(field: &Field, [left, right]: [&str; 2]) -> String {
    let is_as = |show: fn(&Value) -> String| {
        format!("{} is {} in {left}, {} in {right}", field.place, show(&field.left), show(&field.right))
    };
    match &field.met_as {
        Some((a, b)) => format!("{}, but {a} in {left} was {b} in {right}", is_as(flow)),
        None => is_as(|value| if value.is_null() { "nothing".into() } else { brief(value) }),
    }
}
