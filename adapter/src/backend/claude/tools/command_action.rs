//! Clients fold reads, listings and searches away, so only a command that can do nothing else counts as one.

use std::path::Path;

use crate::policy::shell::Script;
use crate::protocol::CommandAction;

pub fn of(line: &str, cwd: &Path) -> CommandAction {
    harmless(line, cwd).unwrap_or_else(|| CommandAction::Unknown { command: line.into() })
}

fn harmless(line: &str, cwd: &Path) -> Option<CommandAction> {
    ["cat ", "ls", "rg ", "grep "].iter().find(|start| line.starts_with(**start))?;
    let [words] = Script::parse(line).plain()?.try_into().ok()?;
    let (options, operands): (Vec<_>, Vec<_>) =
        words.iter().map(String::as_str).partition(|word| word.starts_with('-'));
    // These take no value, and start no other program.
    let are_simple = options.iter().all(|option| option[1..].chars().all(|letter| "1FRSahilnrw".contains(letter)));
    let (command, text) = (line.to_owned(), |word: Option<&&str>| word.map(|word| word.to_string()));
    match operands[..] {
        _ if !are_simple => None,
        ["cat", file] => Some(CommandAction::read(command, cwd.join(file))),
        ["ls"] | ["ls", _] => Some(CommandAction::ListFiles { command, path: text(operands.get(1)) }),
        ["rg" | "grep", _, ..] => {
            Some(CommandAction::Search { command, query: text(operands.get(1)), path: text(operands.get(2)) })
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_cannot_write_or_launch_is_folded() {
        for line in ["cat a", "ls -la", "rg -n x src"] {
            assert!(harmless(line, Path::new("/")).is_some(), "{line}");
        }
        for line in ["cat a > b", "cat a; rm a", "rg --pre sh x", "rg -z x", "lsof", "cat $(x)"] {
            assert!(harmless(line, Path::new("/")).is_none(), "{line}");
        }
    }
}
