//! The part of Starlark that rules are written in: calls, with strings, lists and named constants.
//! Anything more is an error, since a rule that is skipped could be one that forbids.

use std::collections::HashMap;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::{Map, Value};
use tree_sitter::{Node, Parser};

/// The arguments of `prefix_rule`, in the order in which they may be given without names.
const POSITIONS: [&str; 2] = ["pattern", "decision"];
/// A pattern is a list that may hold lists.
const MAX_DEPTH: usize = 2;

pub struct Call {
    pub line: usize,
    pub function: String,
    pub arguments: Value,
}

struct Reader<'a> {
    text: &'a str,
    constants: HashMap<&'a str, Node<'a>>,
}

pub fn calls(text: &str) -> Result<Vec<Call>> {
    let mut parser = Parser::new();
    // Starlark's syntax is a subset of Python's.
    parser.set_language(&tree_sitter_python::LANGUAGE.into())?;
    let tree = parser.parse(text, None).context("it cannot be parsed")?;
    let mut reader = Reader { text, constants: HashMap::new() };
    let read = |node| reader.statement(node).with_context(|| format!("line {}", line_of(node))).transpose();
    let calls = parts(tree.root_node()).into_iter().filter_map(read).collect::<Result<_>>()?;
    ensure!(!tree.root_node().has_error(), "it has a syntax error");
    Ok(calls)
}

impl<'a> Reader<'a> {
    fn statement(&mut self, statement: Node<'a>) -> Result<Option<Call>> {
        let node = match parts(statement)[..] {
            _ if statement.has_error() => bail!("it has a syntax error"),
            [node] if statement.kind() == "expression_statement" => node,
            _ => statement,
        };
        match (node.kind(), &parts(node)[..]) {
            ("string", _) => Ok(None),
            ("assignment", &[name, value]) if name.kind() == "identifier" && value.kind() != "identifier" => {
                self.value(value, MAX_DEPTH)?;
                ensure!(self.constants.insert(self.source(name), value).is_none(), "a constant is set twice");
                Ok(None)
            }
            ("call", &[function, arguments]) => {
                let argument = |(index, node): (usize, Node<'a>)| {
                    let (name, value) = match parts(node)[..] {
                        [name, value] if node.kind() == "keyword_argument" => (self.source(name), value),
                        _ => (*POSITIONS.get(index).context("an argument needs its name")?, node),
                    };
                    Ok((name.to_owned(), self.value(value, MAX_DEPTH)?))
                };
                let arguments: Map<_, _> =
                    parts(arguments).into_iter().enumerate().map(argument).collect::<Result<_>>()?;
                Ok(Some(Call {
                    line: line_of(node),
                    function: self.source(function).into(),
                    arguments: arguments.into(),
                }))
            }
            _ => Err(unsupported(node)),
        }
    }

    fn value(&self, node: Node<'a>, depth: usize) -> Result<Value> {
        match node.kind() {
            "string" => Ok(string(self.source(node)).ok_or_else(|| unsupported(node))?.into()),
            "identifier" => self.value(*self.constants.get(self.source(node)).context("a name has no value")?, depth),
            "list" if depth > 0 => parts(node).into_iter().map(|entry| self.value(entry, depth - 1)).collect(),
            _ => Err(unsupported(node)),
        }
    }

    fn source(&self, node: Node) -> &'a str {
        &self.text[node.byte_range()]
    }
}

fn parts(node: Node) -> Vec<Node> {
    let means_something = |child: &Node| !matches!(child.kind(), "comment" | "line_continuation");
    node.named_children(&mut node.walk()).filter(means_something).collect()
}

fn line_of(node: Node) -> usize {
    node.start_position().row + 1
}

fn unsupported(node: Node) -> anyhow::Error {
    anyhow!(
        "claude-codex reads calls with strings, lists and constants, but not this {}",
        node.kind().replace('_', " ")
    )
}

/// A literal's text. It takes JSON's escapes, which are the ones that Codex writes.
fn string(literal: &str) -> Option<String> {
    let (is_raw, quoted) = literal.strip_prefix('r').map_or((false, literal), |rest| (true, rest));
    let inside = |quote| quoted.strip_circumfix(quote, quote);
    let mut chars = ["\"\"\"", "'''", "\"", "'"].into_iter().find_map(inside)?.chars();
    let mut text = String::new();
    while let Some(next) = chars.next() {
        match next {
            '\\' if !is_raw => match chars.next()? {
                '\'' => text.push('\''),
                '\n' => {}
                letter => {
                    let digits: String = chars.by_ref().take(if letter == 'u' { 4 } else { 0 }).collect();
                    text.push(serde_json::from_str(&format!("\"\\{letter}{digits}\"")).ok()?);
                }
            },
            _ => text.push(next),
        }
    }
    Some(text)
}
