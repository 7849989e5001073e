//! Rewrites a command of Claude's shell so that it runs in the sandbox and still feels like that shell.

use crate::protocol::shell_words;

/// Claude Code's shell has the user's aliases and functions, and defines `rg` as one.
const DEFINITIONS: &str = "typeset -f; alias -L 2>/dev/null || { shopt -p; alias; }";
/// Takes the definitions on descriptor 3, and gives its last folder on 4. As in Claude Code's own
/// shell, a `cd` lasts only if the command succeeds.
const INSIDE: &str =
    r#"{ shopt -s extglob; . /dev/fd/3; } >/dev/null 2>&1; exec 3<&-; eval "shift; $1" 4>&- && builtin pwd -P >&4"#;

/// The result is valid in bash and zsh. Outside the sandbox it runs only the launcher and builtins.
pub fn line(launcher: &[String], command: &str) -> String {
    let launcher = shell_words(&launcher.iter().map(String::as_str).collect::<Vec<_>>());
    let (shell, inside, command) = (r#""${BASH:-zsh}""#, shell_words(&[INSIDE]), shell_words(&[command]));
    format!(
        "{{ __folder=$({launcher} {shell} -c {inside} {shell} {command} 3< <({DEFINITIONS}) 4>&1 >&5 5>&-); __code=$?; }} 5>&1; \
         unset -f chpwd 2>/dev/null; builtin cd -- \"${{__folder:-.}}\" 2>/dev/null; (exit $__code)"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_behaves_as_in_the_shell_itself() {
        let shell = |line: &str| {
            let script = format!(
                "shopt -s expand_aliases\nalias hi='echo alias'\nf() {{ echo function; }}\neval {} && pwd",
                shell_words(&[line])
            );
            let output =
                std::process::Command::new("/bin/bash").args(["-c", &script]).current_dir("/").output().unwrap();
            (output.status.code(), String::from_utf8(output.stdout).unwrap())
        };
        for command in [
            "cd /usr && echo \"it's $#\" '$HOME' \\\\ ! # comment",
            "hi; f",
            "cat <<'E'\n$(a) `b` '\"\nE",
            "echo out; exit 3",
            "cd /usr; false",
            "echo 'open",
        ] {
            assert_eq!(shell(&line(&["env".into()], command)), shell(command), "{command}");
        }
    }
}
