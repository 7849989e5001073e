//! Where two runs of one scenario differ.

mod align;
mod declared;
mod fields;

pub use align::{Row, align};
pub use declared::{Declarations, Finding};
pub use fields::Field;

use serde_json::Value;

use crate::transcript::{Line, brief};

/// One difference, in the words in which it is shown and declared.
#[derive(Clone, Debug)]
pub struct Difference {
    pub text: String,
    pub scenario_line: usize,
}

/// `names` says what stands on the left and on the right.
pub fn differences(left: &[Line], right: &[Line], names: [&str; 2]) -> Vec<Difference> {
    let at = |line: &Line, text| Difference { text, scenario_line: line.scenario_line };
    let describe = |row: Row| match row {
        Row::Left(line) => vec![at(line, only(names[0], line))],
        Row::Right(line) => vec![at(line, only(names[1], line))],
        Row::Both { left, fields, .. } => fields.iter().map(|field| at(left, unequal(field, names))).collect(),
    };
    align(left, right).into_iter().flat_map(describe).collect()
}

fn only(name: &str, line: &Line) -> String {
    format!("only {name} has {}", line.label())
}

fn unequal(field: &Field, [left, right]: [&str; 2]) -> String {
    let show = |value: &Value| if value.is_null() { "nothing".into() } else { brief(value) };
    format!("{} is {} in {left}, {} in {right}", field.place, show(&field.left), show(&field.right))
}
