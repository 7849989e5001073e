use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::Value;
use tempfile::TempDir;

use super::*;

const ADAPTER: [(&str, &str); 11] = [
    ("HOME", "/home/user"),
    ("LC_ALL", "C"),
    ("EDITOR", "ed"),
    ("ANTHROPIC_API_KEY", "own-key"),
    ("ANTHROPIC_BASE_URL", "http://own"),
    ("ANTHROPIC_DEFAULT_OPUS_MODEL", "own-opus"),
    ("ANTHROPIC_FOUNDRY_RESOURCE", "own"),
    ("CLAUDE_CONFIG_DIR", "/own"),
    ("FIRST_TOKEN", "first"),
    ("SECOND", "second"),
    ("HOST", "example"),
];

struct Folder(TempDir);

impl Folder {
    fn with(profiles: &str, env_file: &str) -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("models.json", profiles, 0o644);
        folder.write("a.env", env_file, 0o600);
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str, mode: u32) {
        std::fs::write(self.path(name), text).unwrap();
        std::fs::set_permissions(self.path(name), PermissionsExt::from_mode(mode)).unwrap();
    }

    /// The profile `a`.
    fn profile(&self, more: &[(&str, &str)]) -> Result<Profile> {
        let mut environment: Environment = ADAPTER.iter().chain(more).copied().collect();
        environment.set("CLAUDE_CODEX_MODEL_PROFILES_FILE", self.path("models.json"));
        let settings = Settings::new(environment)?;
        Ok(Profiles::load(&settings)?.unwrap().resolve("a")?.unwrap())
    }

    fn variables(&self) -> String {
        let environment = self.profile(&[]).unwrap().environment;
        let lines = environment.iter().map(|(name, value)| format!("{}={}", name.display(), value.display()));
        lines.filter(|line| !line.starts_with(INLINE)).collect::<Vec<_>>().join(" ")
    }

    fn fault(&self) -> String {
        let fault = format!("{:#}", self.profile(&[]).err().unwrap());
        fault.strip_prefix(&format!("{}: ", self.path("models.json").display())).unwrap().into()
    }
}

#[test]
fn it_inherits_what_it_names_but_no_provider_and_no_secret_that_is_read() {
    let other = json!({ "id": "b", "env": { "ANTHROPIC_AUTH_TOKEN": "${SECOND}" } });
    for (names, expected) in [
        (Value::Null, "ANTHROPIC_API_KEY=first HOME=/home/user LC_ALL=C"),
        (json!(["EDITOR", "ANTHROPIC_BASE_URL", "FIRST_TOKEN"]), "ANTHROPIC_API_KEY=first EDITOR=ed"),
        (json!(["*"]), "ANTHROPIC_API_KEY=first EDITOR=ed HOME=/home/user HOST=example LC_ALL=C"),
    ] {
        let own = json!({ "id": "a", "inheritEnv": names, "env": { "ANTHROPIC_API_KEY": "${FIRST_TOKEN}" } });
        assert_eq!(Folder::with(&json!([own, other]).to_string(), "").variables(), expected);
    }
}

#[test]
fn env_reads_the_env_file_which_reads_its_earlier_lines() {
    let profiles = r#"[{"id": "a", "inheritEnv": [], "envFile": "a.env",
        "env": {"A": "new", "C": "${A} ${B} $B", "CLAUDE_CONFIG_DIR": "~/a", "MAX_OUTPUT_TOKENS": "9"}}]"#;
    let env_file = "\u{feff}# note\r\n\r\nexport A=\"${HOST}\"\r\nB=${A}/v1 # note\r\nKEY=pa$word";
    assert_eq!(
        Folder::with(&format!("\u{feff}{}", profiles.replace('\n', "\r\n")), env_file).variables(),
        "A=new B=example/v1 C=example example/v1 $B CLAUDE_CONFIG_DIR=/home/user/a KEY=pa$word MAX_OUTPUT_TOKENS=9"
    );
}

#[test]
fn paths_start_at_the_file_or_the_home() {
    for (written, expected) in [("bin/c", "bin/c"), ("~/c", "/home/user/c"), ("${HOME}/${HOST}", "/home/user/example")]
    {
        let folder = Folder::with(&json!([{ "id": "a", "executable": written }]).to_string(), "");
        assert_eq!(folder.profile(&[]).unwrap().executable, Some(folder.path(expected)));
    }
}

#[test]
fn the_fingerprint_follows_everything_but_credentials_and_labels() {
    let profiles = r#"[{"id":"a","sdkModel":"m","displayName":"Old","executable":"c","envFile":"a.env",
        "inheritEnv":["HOME","PATH"],"env":{"KEY":"${SECOND}","HEADER":"Bearer ${FIRST_TOKEN}","URL":"${HOST}"}}]"#;
    let env_file = "MY_TOKEN=one\nCOPY=${MY_TOKEN}\nREGION=north";
    let folder = Folder::with(profiles, env_file);
    let before = folder.profile(&[]).unwrap().fingerprint;
    for (variable, is_kept) in [("SECOND", true), ("FIRST_TOKEN", true), ("EDITOR", true), ("HOST", false)] {
        assert_eq!(folder.profile(&[(variable, "new")]).unwrap().fingerprint == before, is_kept, "{variable}");
    }
    for (old, new, is_kept) in [
        ("=one", "=two", true),
        ("Old", "New", true),
        (r#""HOME","PATH""#, r#""PATH","HOME""#, true),
        (r#""HOME","#, "", false),
        (r#""m""#, r#""n""#, false),
        (r#""c""#, r#""d""#, false),
        ("north", "south", false),
        ("Bearer", "Basic", false),
    ] {
        folder.write("models.json", &profiles.replace(old, new), 0o644);
        folder.write("a.env", &env_file.replace(old, new), 0o600);
        assert_eq!(folder.profile(&[]).unwrap().fingerprint == before, is_kept, "{old}");
    }
}

#[test]
fn a_fault_is_named_and_nothing_is_quoted() {
    for (profiles, expected) in [
        ("[s3cret]", "it is not valid JSON: expected value at line 1 column 2"),
        (r#""s3cret""#, "expected an array of profiles, or an object with `models`"),
        ("[]", "it has no profiles"),
        (r#"["s3cret"]"#, "profile 1: expected an object with an `id`"),
        ("[{}]", "profile 1: missing field `id`"),
        (r#"[{"id":"s3cret!"}]"#, "profile 1: id must be 1 to 128 letters"),
        (r#"[{"id":"a","s3cret":1}]"#, "profile 1: a field is unknown; expected one of `id`, `sdkModel`"),
        (
            r#"[{"id":"a","env":"s3cret, expected s3cret"}]"#,
            "profile 1: env has a value of the wrong type; expected a map",
        ),
        (r#"[{"id":"a","env":{"s3cret":1}}]"#, "profile 1: env has a value of the wrong type; expected a string"),
        (r#"[{"id":"a","env":{"MY_KEY":"s3cret"}}]"#, "profile 1: env: MY_KEY looks like a secret"),
        (r#"[{"id":"a","env":{"KEY":"${s3cret}"}}]"#, "profile a: env: a variable is not set"),
        (r#"[{"id":"a","env":{"URL":"${ABSENT}"}}]"#, "profile a: env: ABSENT is not set"),
        (r#"[{"id":"a","executable":"${s3cret"}]"#, "profile a: executable: a ${ is never closed"),
        (r#"[{"id":"a","envFile":"a.env"}]"#, "profile a: envFile: line 2: ABSENT is not set"),
        (r#"[{"id":"a","envFile":"s3cret"}]"#, "profile a: envFile: it cannot be opened"),
        (r#"[{"id":"a","inheritEnv":["*","HOME"]}]"#, "profile 1: inheritEnv must be"),
        (r#"[{"id":"a"},{"id":"a"}]"#, "profile 2 has the id of an earlier one"),
        (r#"{"defaultModel":"s3cret","models":[{"id":"a"}]}"#, "defaultModel names no profile"),
        (r#"{"defaultModel":"a","models":[{"id":"a"},{"id":"b","isDefault":true}]}"#, "more than one profile is"),
    ] {
        let fault = Folder::with(profiles, "A=s3cret\nB=${ABSENT}").fault();
        assert!(fault.starts_with(expected) && !fault.contains("s3cret"), "{fault}");
    }
}

#[test]
fn a_file_that_others_could_change_or_read_is_refused() {
    let profiles = r#"[{"id":"a","envFile":"a.env"}]"#;
    let folder = Folder::with(profiles, "");
    folder.write("a.env", "", 0o640);
    assert_eq!(folder.fault(), "profile a: envFile: it must have mode 0600 (chmod 600)");
    std::fs::remove_file(folder.path("a.env")).unwrap();
    nix::unistd::mkfifo(&folder.path("a.env"), nix::sys::stat::Mode::S_IRWXU).unwrap();
    assert_eq!(folder.fault(), "profile a: envFile: it must be a regular file");
    folder.write("models.json", profiles, 0o664);
    assert_eq!(folder.fault(), "it must not be writable by others (chmod go-w)");
    std::fs::rename(folder.path("models.json"), folder.path("real.json")).unwrap();
    symlink("real.json", folder.path("models.json")).unwrap();
    assert_eq!(folder.fault(), "it must not be a symbolic link");
    let both = folder.profile(&[(INLINE, "[]")]).err().unwrap().to_string();
    assert!(both.starts_with("Set only one of"), "{both}");
}

#[test]
fn another_users_file_is_refused() {
    let folder = Folder::with("[]", "");
    // Only root can give a file away, and anyone else has one of root's at hand.
    let is_given = std::os::unix::fs::chown(folder.path("a.env"), Some(65534), None).is_ok();
    let file = if is_given { folder.path("a.env") } else { "/etc/passwd".into() };
    let fault = guarded_file::read(&file, Privacy::OwnerWrites).unwrap_err();
    assert_eq!(fault.to_string(), "it must be owned by the user who runs the adapter");
}

#[test]
fn a_long_path_gives_way_to_the_reason() {
    let line = one_line(&format!("/{}\n/models.json", "é".repeat(400)), &anyhow!("the reason")).to_string();
    assert!(line.ends_with("é /models.json: the reason") && line.chars().count() == 300, "{line}");
}
