//! Reads the assignments of a shell file, without a shell.
//!
//! Errors name a line and never quote it, since it may hold a credential.

use std::iter::Peekable;
use std::str::Chars;

use anyhow::{Context, Result, bail, ensure};

const UNQUOTED: &str = "expected NAME=value, with quotes around a value that has spaces";

/// The variables that a file reads and sets.
pub trait Scope {
    fn read(&mut self, name: &str) -> Option<String>;

    /// What a variable that is not set stands for.
    fn missing(&self, name: &str, is_braced: bool) -> Result<String>;

    /// `None` unsets it.
    fn assign(&mut self, name: &str, value: Option<String>);
}

/// Applies each `NAME=value` in turn, so that later lines can use earlier ones.
pub fn apply(text: &str, scope: &mut dyn Scope) -> Result<()> {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let mut reader = Reader { chars: text.chars().peekable(), line: 1 };
    while reader.chars.peek().is_some() {
        let line = reader.line;
        reader.statement(scope).with_context(|| format!("line {line}"))?;
    }
    Ok(())
}

struct Reader<'a> {
    chars: Peekable<Chars<'a>>,
    line: usize,
}

impl Reader<'_> {
    fn statement(&mut self, scope: &mut dyn Scope) -> Result<()> {
        let mut name = self.word();
        let is_keyword = matches!(name.as_str(), "export" | "unset" | "set") && self.chars.peek() != Some(&'=');
        let keyword = is_keyword.then(|| std::mem::replace(&mut name, self.word()));
        let mut has_assigned = false;
        while !name.is_empty() {
            self.skip_blanks();
            if keyword.as_deref() == Some("unset") {
                scope.assign(&name, None);
            } else if self.eat('=') {
                let value = self.value(scope)?;
                scope.assign(&name, Some(value));
                has_assigned = true;
            } else {
                ensure!(!has_assigned, UNQUOTED);
                ensure!(keyword.is_some(), "expected NAME=value");
            }
            name = self.word();
        }
        // `set -a` has a shell export what follows, as happens here anyway.
        if keyword.as_deref() == Some("set") && (self.eat('-') || self.eat('+')) {
            self.word();
        }
        self.skip_blanks();
        if self.eat('#') {
            self.take_while(|c| c != '\n');
        }
        ensure!(matches!(self.next(), None | Some('\n' | ';')), UNQUOTED);
        Ok(())
    }

    fn value(&mut self, scope: &mut dyn Scope) -> Result<String> {
        let mut value = String::new();
        if !self.take_while(is_blank).is_empty() && self.chars.peek() == Some(&'#') {
            return Ok(value);
        }
        let mut quote = None;
        while let Some(c) = self.next_if(|c| quote.is_some() || !(c.is_whitespace() || c == ';')) {
            match (c, quote) {
                (_, Some(open)) if c == open => quote = None,
                (_, Some('\'')) => value.push(c),
                ('\'' | '"', None) => quote = Some(c),
                ('\\', _) => match self.next_if(|c| quote.is_none() || "\"\\$`\n".contains(c)) {
                    Some('\n') => {}
                    escaped => value.push(escaped.unwrap_or('\\')),
                },
                ('~', None) if (value.is_empty() || value.ends_with(':')) && self.is_at_end_of_name() => {
                    value += &scope.read("HOME").unwrap_or_else(|| "~".into());
                }
                ('$', _) => value += &self.expansion(scope)?,
                ('`', _) => bail!("commands are not run here; write the value out"),
                _ => value.push(c),
            }
        }
        ensure!(quote.is_none(), "a quote is never closed");
        Ok(value)
    }

    /// What follows a `$`.
    fn expansion(&mut self, scope: &mut dyn Scope) -> Result<String> {
        ensure!(!self.eat('('), "commands are not run here; write the value out");
        let braced = self.eat('{');
        let name = self.take_while(is_name);
        let value = scope.read(&name);
        if !braced {
            return if name.is_empty() {
                Ok("$".into())
            } else {
                value.map_or_else(|| scope.missing(&name, false), Ok)
            };
        }
        let (mut fallback, has_fallback) = (String::new(), self.eat(':') && self.eat('-'));
        if has_fallback {
            while let Some(c) = self.next_if(|c| c != '}') {
                match c {
                    '$' => fallback += &self.expansion(scope)?,
                    '"' | '\'' | '`' | '\\' => bail!("a default may hold only plain text and variables"),
                    _ => fallback.push(c),
                }
            }
        }
        ensure!(self.eat('}'), "only ${{NAME}} and ${{NAME:-default}} are understood");
        match value {
            _ if has_fallback => Ok(value.filter(|value| !value.is_empty()).unwrap_or(fallback)),
            Some(value) => Ok(value),
            None => scope.missing(&name, true),
        }
    }

    fn is_at_end_of_name(&mut self) -> bool {
        self.chars.peek().is_none_or(|&c| "/:;".contains(c) || c.is_whitespace())
    }

    fn word(&mut self) -> String {
        self.skip_blanks();
        self.take_while(is_name)
    }

    fn skip_blanks(&mut self) {
        self.take_while(is_blank);
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> String {
        std::iter::from_fn(|| self.next_if(&wanted)).collect()
    }

    fn eat(&mut self, wanted: char) -> bool {
        self.next_if(|c| c == wanted).is_some()
    }

    fn next(&mut self) -> Option<char> {
        self.next_if(|_| true)
    }

    fn next_if(&mut self, wanted: impl Fn(char) -> bool) -> Option<char> {
        let c = self.chars.next_if(|&c| wanted(c))?;
        self.line += usize::from(c == '\n');
        Some(c)
    }
}

pub fn is_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() && c != '\n'
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::Environment;

    fn read(text: &str) -> Result<Option<String>> {
        let mut environment = Environment::from_iter([("HOME", "/home/user"), ("A", "old")]);
        apply(text, &mut environment)?;
        Ok(environment.get_even_if_empty("A").map(|value| value.to_string_lossy().into_owned()))
    }

    #[test]
    fn reads_what_a_shell_would() {
        for (text, expected) in [
            ("A=plain", "plain"),
            ("\u{feff}# note\r\n\r\n  export A=\"two words\" # note\r\n", "two words"),
            ("A = spaced", "spaced"),
            ("A= # nothing", ""),
            ("A=x#y", "x#y"),
            (r#"A='{"k":"$v"}'"#, r#"{"k":"$v"}"#),
            (r#"A="a\"b\$c\d""#, r#"a"b$c\d"#),
            (r"A=two\ words", "two words"),
            ("A=\"one\r\ntwo\"", "one\ntwo"),
            ("# note\rA=one\rB=two\r", "one"),
            ("A=~/bin", "/home/user/bin"),
            ("A=$A:~/bin:~other:a~/b:'~/c'", "old:/home/user/bin:~other:a~/b:~/c"),
            ("B=1; A=$A:${B}:$MISSING:$", "old:1::$"),
            ("A=${MISSING:-$HOME/x}", "/home/user/x"),
            ("export A", "old"),
            ("set -a\nexport B=1 A=2 # note\nset +a", "2"),
        ] {
            assert_eq!(read(text).unwrap().as_deref(), Some(expected), "{text}");
        }
        assert_eq!(read("unset A").unwrap(), None);
    }

    #[test]
    fn errors_name_the_line_and_quote_nothing() {
        for (text, expected) in [
            ("\nA=\"s3cret", "line 2: a quote is never closed"),
            ("s3cret", "line 1: expected NAME=value"),
            ("A=$(cat s3cret)", "line 1: commands are not run here; write the value out"),
            ("A='x\ny'\nB=s3cret word", "line 3: expected NAME=value, with quotes around a value that has spaces"),
            ("A=${B:-'s3cret'}", "line 1: a default may hold only plain text and variables"),
            ("A=${B%s3cret}", "line 1: only ${NAME} and ${NAME:-default} are understood"),
        ] {
            assert_eq!(format!("{:#}", read(text).unwrap_err()), expected);
        }
    }

    #[test]
    fn fuzzed_files_read_alike_with_either_line_ending() {
        for text in crate::testing::fuzz::texts(&[
            "A=", "export ", "unset ", "$A", "${A:-", "${", "}", "~", "#", "$(", "`", ";",
        ]) {
            let clean = text.replace('\r', "");
            let _ = read(&text);
            assert_eq!(read(&clean).ok(), read(&clean.replace('\n', "\r\n")).ok(), "{clean:?}");
        }
    }
}
