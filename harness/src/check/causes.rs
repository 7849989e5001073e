//! Narrows "fits no variant of this union" down to the field that is wrong.

use jsonschema::ValidationError;
use jsonschema::error::ValidationErrorKind::{AnyOf, Enum, OneOfNotValid, Type};

/// The errors of the one variant that the value was meant to be, or else the error itself.
pub fn causes<'a>(error: &'a ValidationError<'a>) -> Vec<&'a ValidationError<'a>> {
    let (AnyOf { context } | OneOfNotValid { context }) = error.kind() else { return vec![error] };
    let depth = |error: &ValidationError| error.instance_path().as_str().matches('/').count();
    let rules_out = |inner: &ValidationError| match inner.kind() {
        Type { .. } => depth(inner) == depth(error),
        Enum { options } => depth(inner) == depth(error) + 1 && options.as_array().is_some_and(|tags| tags.len() == 1),
        _ => false,
    };
    match context.iter().filter(|errors| !errors.iter().any(rules_out)).collect::<Vec<_>>()[..] {
        [meant] => meant.iter().flat_map(causes).collect(),
        _ => vec![error],
    }
}
