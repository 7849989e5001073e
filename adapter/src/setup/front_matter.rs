//! Markdown files that open with YAML between two `---` lines.

use anyhow::{Result, anyhow};
use serde_json::Value;

/// Returns the fields, if there are any, and the text after them.
pub fn split(text: &str) -> Result<(Option<Value>, &str)> {
    let text = text.trim_start();
    let mut lines = text.split_inclusive('\n');
    let Some(opening) = lines.next().filter(|line| line.trim() == "---") else { return Ok((None, text)) };
    let length: usize = lines.take_while(|line| line.trim_end() != "---").map(str::len).sum();
    let (head, rest) = text[opening.len()..].split_at(length);
    let Some(body) = rest.strip_prefix("---") else { return Ok((None, text)) };
    let fields = yaml(head).or_else(|fault| yaml(&quote_prose(head)).map_err(|_| fault))?;
    Ok((Some(fields), body.trim()))
}

pub fn yaml(text: &str) -> Result<Value> {
    serde_saphyr::from_str_with_options(text, serde_saphyr::options! { strict_booleans: true }).map_err(|error| {
        error.location().map_or(anyhow!("invalid YAML"), |at| anyhow!("invalid YAML at line {}", at.line()))
    })
}

/// People write `description: Use when: …` and `argument-hint: [a] [b]`, and both agents accept it.
fn quote_prose(head: &str) -> String {
    let quote = |line: &str| match line.split_once(": ") {
        Some((key, value)) if yaml(line.trim()).is_err() => format!("{key}: {}\n", Value::from(value.trim())),
        _ => format!("{line}\n"),
    };
    head.lines().map(quote).collect()
}

/// A field's text on one line, unless it is blank.
pub fn line(field: &Value) -> Option<String> {
    Some(field.as_str()?.split_whitespace().collect::<Vec<_>>().join(" ")).filter(|text| !text.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fuzzed_files_body_is_its_end() {
        for text in crate::testing::fuzz::texts(&["---", "---\n", "name: ", "- ", "&a ", "*a", "[", "|", ": "]) {
            assert!(split(&text).ok().is_none_or(|(_, body)| text.trim_end().ends_with(body.trim_end())), "{text:?}");
        }
    }
}
