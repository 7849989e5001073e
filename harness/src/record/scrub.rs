//! Takes credentials, and what names the user or the machine, out of messages.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

const SECRET: &str = "<secret>";
const HOME: &str = "/home/user";
/// A shorter value is likely to be a word or a number that also occurs by chance.
const MIN_SECRET_BYTES: usize = 8;

/// How the name of a field, a variable or a flag that holds a credential ends.
const SECRET_NAME: &str = r"(?:token|secret|passw(?:or)?d|passphrase|credentials?|authorization|cookie|[_-](?:key|pat|pass|pwd|auth)|(?:api|access|private|secret)key)";

static IS_SECRET_NAME: LazyLock<Regex> = LazyLock::new(|| Regex::new(&format!("(?i){SECRET_NAME}$")).unwrap());

/// Fields that are private whatever they hold, and maps whose every value may be a credential.
const PRIVATE_FIELDS: [&str; 13] = [
    "env",
    "headers",
    "http_headers",
    "httpHeaders",
    "query_params",
    "queryParams",
    "accountId",
    "chatgptAccountId",
    "installationId",
    "userCode",
    "authUrl",
    "authorizationUrl",
    "originUrl",
];

/// Their values are the protocol's own words, which a user or a host may happen to be named.
const VOCABULARY_FIELDS: [&str; 10] =
    ["method", "type", "kind", "status", "mode", "role", "source", "decision", "threadSource", "limitId"];

/// What gives a secret away in any text, with what stands for it.
static SHAPES: LazyLock<[(Regex, &str); 9]> = LazyLock::new(|| {
    let assignment =
        format!(r#"(?i)({SECRET_NAME}\\?["']?[ \t]*[=:][ \t]*)(?:(\\?")[^"\\\n]+|(')[^'\n]+|[^\s"'\\&,;{{\[]{{6,}})"#);
    [
        (r"(?s)-----BEGIN [A-Z ]*PRIVATE KEY.*?(-----END [A-Z ]*-----|\z)", SECRET),
        (r"\b(sk-|[sr]k_live_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|npm_|hf_|AIza|ya29\.)[A-Za-z0-9_-]{16,}", SECRET),
        (r"\b(AKIA|ASIA)[A-Z0-9]{16}\b", SECRET),
        (r"\beyJ[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]+\.[A-Za-z0-9_-]*", SECRET),
        (r"\b((?i:bearer)|(?i:authorization): \w+) [A-Za-z0-9._~+/=-]{8,}", "$1 <secret>"),
        (r"(://)[^/\s@]+@", "$1<secret>@"),
        (&assignment, "$1$2$3<secret>"),
        (&format!(r"(?i)(\s--[a-z-]*{SECRET_NAME} )[^\s-]\S*"), "$1<secret>"),
        (r"[A-Za-z0-9._+-]+@([A-Za-z0-9-]+\.)+[A-Za-z]{2,}", "user@example.com"),
    ]
    .map(|(pattern, mask)| (Regex::new(pattern).unwrap(), mask))
});

#[derive(Default)]
pub struct Scrubber {
    secrets: Replacements,
    paths: Replacements,
    names: Replacements,
    workspaces: usize,
    /// The ids of the questions whose answers the server has marked as secret.
    secret_questions: HashSet<String>,
}

/// Backwards, a text comes before those that it starts with.
#[derive(Default)]
struct Replacements(BTreeMap<String, String>);

impl Scrubber {
    /// Knows this process's user, host, folders and secret variables.
    pub fn for_this_machine() -> Self {
        let mut scrubber = Self::default();
        let account = nix::unistd::User::from_uid(nix::unistd::geteuid()).ok().flatten();
        for (name, value) in std::env::vars_os() {
            match (&*name.to_string_lossy(), &*value.to_string_lossy()) {
                ("PWD", _) => {}
                ("HOME", home) => scrubber.add_path(home, HOME),
                ("CODEX_HOME", home) => scrubber.add_path(home, "/home/user/.codex"),
                ("USER" | "LOGNAME", user) => scrubber.add_name(user, "user"),
                (name, value) if has_secret_word(name) => scrubber.add_secret(value),
                _ => {}
            }
        }
        if let Some(account) = account {
            scrubber.add_path(&account.dir.to_string_lossy(), HOME);
            scrubber.add_name(&account.name, "user");
        }
        let host = nix::unistd::gethostname().unwrap_or_default();
        let host = host.to_string_lossy();
        [&host, host.split('.').next().unwrap_or_default()].iter().for_each(|name| scrubber.add_name(name, "host"));
        scrubber.add_workspace(&std::env::current_dir().unwrap_or_default().to_string_lossy());
        scrubber
    }

    /// Remembers the message's workspaces and credentials, to know them wherever else they turn up.
    pub fn learn(&mut self, value: &Value) {
        match value {
            Value::Array(entries) => entries.iter().for_each(|entry| self.learn(entry)),
            Value::Object(fields) => {
                if value["isSecret"] == true {
                    self.secret_questions.extend(value["id"].as_str().map(Into::into));
                }
                for (key, field) in fields {
                    match (key.as_str(), field) {
                        ("cwd", Value::String(path)) => self.add_workspace(path),
                        ("cwds", Value::Array(paths)) => {
                            paths.iter().filter_map(Value::as_str).for_each(|path| self.add_workspace(path));
                        }
                        ("serverName", Value::String(host)) if fields.contains_key("installationId") => {
                            self.add_name(host, "host")
                        }
                        ("codexHome", Value::String(path)) => self.add_path(path, "/home/user/.codex"),
                        (_, Value::String(text)) if IS_SECRET_NAME.is_match(key) => self.add_secret(text),
                        _ => self.learn(field),
                    }
                }
            }
            _ => {}
        }
    }

    pub fn scrub(&self, message: &mut Value) {
        self.scrub_field("", message, false);
    }

    pub fn text(&self, text: &str) -> String {
        self.names.apply(self.without_secrets_or_paths(text), true)
    }

    fn scrub_field(&self, key: &str, value: &mut Value, is_in_private: bool) {
        let is_private = is_in_private || self.is_private(key);
        match value {
            Value::String(text) if is_private => *text = SECRET.into(),
            // Files, process output and pictures: what they hold cannot be told.
            Value::String(text) if key.ends_with("Base64") || (key == "url" && text.starts_with("data:")) => {
                text.clear()
            }
            Value::String(text) if VOCABULARY_FIELDS.contains(&key) => *text = self.without_secrets_or_paths(text),
            Value::String(text) => *text = self.text(text),
            Value::Array(entries) => entries.iter_mut().for_each(|entry| self.scrub_field(key, entry, is_private)),
            Value::Object(fields) => {
                // A write to the configuration names its field beside the value.
                let path = fields.get("keyPath").and_then(Value::as_str).unwrap_or_default();
                let writes_private = path.split('.').any(|key| self.is_private(key));
                for (key, mut field) in std::mem::take(fields) {
                    let is_dotted_private = key.split('.').any(|key| self.is_private(key));
                    self.scrub_field(
                        &key,
                        &mut field,
                        is_private || is_dotted_private || (writes_private && key == "value"),
                    );
                    fields.insert(self.without_secrets_or_paths(&key), field);
                }
            }
            _ => {}
        }
    }

    fn is_private(&self, key: &str) -> bool {
        IS_SECRET_NAME.is_match(key) || PRIVATE_FIELDS.contains(&key) || self.secret_questions.contains(key)
    }

    fn without_secrets_or_paths(&self, text: &str) -> String {
        let known = self.secrets.apply(text.into(), false);
        let shaped = SHAPES.iter().fold(known, |text, (shape, mask)| shape.replace_all(&text, *mask).into_owned());
        self.paths.apply(shaped, true)
    }

    fn add_secret(&mut self, value: &str) {
        for line in value.lines().map(str::trim).filter(|line| line.len() >= MIN_SECRET_BYTES) {
            self.secrets.0.insert(line.into(), SECRET.into());
        }
    }

    /// A folder at the top, such as /tmp, says nothing about anyone, unless it is a home.
    fn add_workspace(&mut self, path: &str) {
        let is_inside = |(known, mask): (&String, &String)| {
            Path::new(path) == Path::new(known) || (Path::new(path).starts_with(known) && !mask.starts_with(HOME))
        };
        if Path::new(path).is_absolute()
            && Path::new(path).components().count() > 2
            && !self.paths.0.iter().any(is_inside)
        {
            self.workspaces += 1;
            let number = if self.workspaces == 1 { String::new() } else { self.workspaces.to_string() };
            self.add_path(path, &format!("/workspace{number}"));
        }
    }

    fn add_path(&mut self, path: &str, mask: &str) {
        let path = path.trim_end_matches('/');
        if path.starts_with('/') {
            self.paths.0.entry(path.into()).or_insert(mask.into());
        }
    }

    fn add_name(&mut self, name: &str, mask: &str) {
        if name.len() > 1 && !["root", "localhost"].contains(&name) {
            self.names.0.insert(name.into(), mask.into());
        }
    }
}

/// A variable's name can go on after the word that gives it away, as in `SECRET_KEY_BASE`.
fn has_secret_word(name: &str) -> bool {
    name.split('_').any(|word| IS_SECRET_NAME.is_match(&format!("_{word}")))
}

impl Replacements {
    /// With `whole`, a text that is only part of a longer word stays.
    fn apply(&self, mut text: String, whole: bool) -> String {
        for (private, mask) in self.0.iter().rev() {
            let (mut result, mut copied) = (String::new(), 0);
            for (start, _) in text.match_indices(private) {
                let end = start + private.len();
                let runs_in = !private.starts_with('/') && text[..start].ends_with(char::is_alphanumeric);
                if !(whole && (runs_in || text[end..].starts_with(char::is_alphanumeric))) {
                    result.extend([&text[copied..start], mask]);
                    copied = end;
                }
            }
            if copied > 0 {
                text = result + &text[copied..];
            }
        }
        text
    }
}

#[cfg(test)]
mod tests;
