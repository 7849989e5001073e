//! Takes a command line apart, so that rules can see each command in it.

use tree_sitter::{Node, Parser};

/// A longer line is not taken apart.
const MAX_BYTES: usize = 1 << 20;
/// What joins plain commands without doing anything itself.
const PLAIN_NODES: [&str; 9] = ["program", "list", "pipeline", "comment", "&&", "||", ";", "|", "command"];

/// `None` is a word whose value only the shell knows. It may become several.
pub type Words = Vec<Option<String>>;

pub struct Script {
    /// Every command, also those in loops, functions and substitutions.
    pub commands: Vec<Words>,
    /// Whether the commands' words are all that it does: it has no variables, patterns or redirections.
    is_plain: bool,
}

impl Script {
    pub fn parse(line: &str) -> Self {
        let mut parser = Parser::new();
        parser.set_language(&tree_sitter_bash::LANGUAGE.into()).expect("the grammar fits its library");
        // The shell joins a word that is continued on the next line, and the grammar splits it.
        let joined = line.replace("\\\n", "");
        let Some(tree) = (line.len() <= MAX_BYTES).then(|| parser.parse(&joined, None)).flatten() else {
            return Self { commands: vec![vec![None]], is_plain: false };
        };
        let is_understood = !tree.root_node().has_error();
        let has_odd_space = line.contains(|c: char| (c.is_control() || c.is_whitespace()) && !" \n\t".contains(c));
        let mut script = Self {
            commands: Vec::from_iter((!is_understood).then(|| vec![None])),
            is_plain: is_understood && joined == line && !has_odd_space && !line.contains("\\ "),
        };
        let mut pending = vec![(tree.root_node(), false)];
        while let Some((node, is_in_command)) = pending.pop() {
            let is_command = node.kind() == "command";
            let children: Vec<_> = node.children(&mut node.walk()).collect();
            script.is_plain &= is_in_command || PLAIN_NODES.contains(&node.kind());
            if is_command {
                let words = words_of(node, &joined);
                script.is_plain &= words.len() == children.len() && words.iter().all(Option::is_some);
                script.commands.push(words);
            } else if hides_commands(node, &joined) {
                script.commands.push(vec![None]);
            }
            pending.extend(children.into_iter().rev().map(|child| (child, is_in_command || is_command)));
        }
        script
    }

    /// The commands of a plain script.
    pub fn plain(self) -> Option<Vec<Vec<String>>> {
        let is_plain = self.is_plain && !self.commands.is_empty();
        is_plain.then(|| self.commands.into_iter().map(|words| words.into_iter().flatten().collect()).collect())
    }
}

/// The grammar does not look into the backquotes of a heredoc.
fn hides_commands(node: Node, line: &str) -> bool {
    let has = |kind, marks: &[char]| {
        let is_it =
            |part: Node| part.kind() == kind && line.get(part.byte_range()).is_none_or(|text| text.contains(marks));
        node.children(&mut node.walk()).any(is_it)
    };
    node.kind() == "heredoc_redirect" && has("heredoc_body", &['`']) && !has("heredoc_start", &['\'', '"', '\\'])
}

fn words_of(command: Node, line: &str) -> Words {
    let mut nodes = Vec::from_iter(command.child_by_field_name("name"));
    nodes.extend(command.children_by_field_name("argument", &mut command.walk()));
    // The grammar gives the words after a redirection to the redirection, and that to the whole list.
    let mut around = std::iter::successors(command.parent(), Node::parent);
    let statement = around.find(|node| node.end_byte() > command.end_byte());
    if let Some(statement) = statement.filter(|node| node.kind() == "redirected_statement") {
        for redirect in statement.children_by_field_name("redirect", &mut statement.walk()) {
            nodes.extend(redirect.children_by_field_name("destination", &mut redirect.walk()).skip(1));
            nodes.extend(redirect.children_by_field_name("argument", &mut redirect.walk()));
        }
    }
    nodes.into_iter().map(|node| literal(node, line)).collect()
}

fn literal(node: Node, line: &str) -> Option<String> {
    let is_fixed = |part: Node| match (part.kind(), line.get(part.byte_range()).unwrap_or("$")) {
        ("raw_string", _) => true,
        ("string", text) => !text.contains(['$', '`']),
        ("word" | "number", text) => !text.contains(['$', '`', '*', '?', '[', '{']) && !text.starts_with(['~', '=']),
        _ => false,
    };
    let word = if node.kind() == "command_name" { node.child(0)? } else { node };
    let is_fixed = match word.kind() {
        "concatenation" => word.children(&mut word.walk()).all(is_fixed),
        _ => is_fixed(word),
    };
    let [value] = shlex::split(line.get(node.byte_range())?).filter(|_| is_fixed)?.try_into().ok()?;
    Some(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_come_apart() {
        for (line, commands, is_plain) in [
            ("git status && ls -l 'a b' | wc; echo \"x\"y # note", "git status/ls -l a b/wc/echo xy", true),
            ("\\rm -r\"f\" x", "rm -rf x", true),
            ("r\\\nm x", "rm x", false),
            ("echo $(rm x) *.rs ~", "echo ? ? ?/rm x", false),
            ("A=1 git push", "git push", false),
            ("true && git >log push", "true/git push", false),
            ("sleep 1 & ls", "sleep 1/ls", false),
            ("for f in a; do (rm $f); done", "rm ?", false),
            ("cat <<E\n`rm x`\nE", "cat/?", false),
            ("cat <<'E'\n`rm x`\nE", "cat", false),
            ("echo 'open", "?/echo", false),
        ] {
            let script = Script::parse(line);
            let show =
                |words: &Words| words.iter().map(|word| word.as_deref().unwrap_or("?")).collect::<Vec<_>>().join(" ");
            let found = script.commands.iter().map(show).collect::<Vec<_>>().join("/");
            assert_eq!((found.as_str(), script.is_plain), (commands, is_plain), "{line}");
        }
    }
}
