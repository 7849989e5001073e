//! Sets variables in `runtime.env`, and leaves every other byte as it is.

use std::io::ErrorKind;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::settings::{Environment, env_file};
use crate::system::files;

pub fn assign(path: &Path, changes: impl Iterator<Item = (&'static str, String)>) -> Result<()> {
    let edit = || {
        let real = files::resolve(path);
        let mut text = match std::fs::read_to_string(&real) {
            Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
            text => text?,
        };
        variables(&text)?;
        for (name, value) in changes {
            text = with(&text, name, &value)?;
        }
        let draft = files::draft(&real, text.as_bytes())?;
        if let Ok(old) = real.metadata() {
            draft.as_file().set_permissions(old.permissions())?;
        }
        anyhow::Ok(draft.persist(real)?)
    };
    edit().map(drop).with_context(|| format!("cannot change {}", path.display()))
}

fn variables(text: &str) -> Result<Environment> {
    let mut environment = Environment::default();
    env_file::apply(text, &mut environment).map(|()| environment)
}

/// Changes the last plain assignment if that is enough, and otherwise adds a line.
fn with(text: &str, name: &str, value: &str) -> Result<String> {
    let quoted = shlex::try_quote(value)?;
    let holds = |text: &String| variables(text).is_ok_and(|set| set.get(name).is_some_and(|found| found == value));
    let changed = last_value(text, name).map(|old| [&text[..old.start], &quoted, &text[old.end..]].concat());
    let newline = ["\r\n", "\r"].into_iter().find(|ending| text.contains(ending)).unwrap_or("\n");
    let is_open = !text.trim_start_matches('\u{feff}').is_empty() && !text.ends_with(['\n', '\r']);
    let added = || format!("{text}{}export {name}={quoted}{newline}", if is_open { newline } else { "" });
    let text = changed.filter(holds).unwrap_or_else(added);
    ensure!(holds(&text), "its last line is not finished");
    Ok(text)
}

fn last_value(text: &str, name: &str) -> Option<Range<usize>> {
    text.rmatch_indices(&format!("{name}=")).find_map(|(at, assignment)| {
        let line = text[..at].rfind(['\n', '\r']).map_or(0, |index| index + 1);
        let start = at + assignment.len();
        let end = text[start..].find(|c: char| c.is_whitespace() || c == ';').map_or(text.len(), |index| start + index);
        let is_first = matches!(text[line..at].trim_start_matches('\u{feff}').trim(), "" | "export");
        // Within quotes, the text so far does not parse.
        let is_whole = variables(&text[..line]).is_ok() && variables(&text[at..end]).is_ok();
        (is_first && is_whole).then_some(start..end)
    })
}

#[test]
fn only_the_value_changes() {
    for (before, after) in [
        ("", "export A=new\n"),
        ("B=1", "B=1\nexport A=new\n"),
        ("\u{feff}A=old # mine\r\n\r\nB=1\r\n", "\u{feff}A=new # mine\r\n\r\nB=1\r\n"),
        ("# A=old\r\nBA=1\r\n", "# A=old\r\nBA=1\r\nexport A=new\r\n"),
        ("A=1\n  export A=\"old\"; B=$A\n", "A=1\n  export A=new; B=$A\n"),
        ("B='\nA=old\n'\n", "B='\nA=old\n'\nexport A=new\n"),
        ("A=\"two words\"\n", "A=\"two words\"\nexport A=new\n"),
        ("A=old\nunset A\n", "A=old\nunset A\nexport A=new\n"),
    ] {
        assert_eq!(with(before, "A", "new").unwrap(), after);
    }
}
