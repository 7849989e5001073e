//! `fetch` with the real npm, against a registry on loopback.

use assert_cmd::Command;
use predicates::str::contains;
use serde_json::json;
use wiremock::matchers::{path, path_regex};
use wiremock::{Mock, MockServer, ResponseTemplate};

use crate::project::Project;

const SYSTEM: (&str, &str) =
    if cfg!(target_os = "macos") { ("darwin", "apple-darwin") } else { ("linux", "unknown-linux-musl") };

/// Publishes Codex 9.0.0 with an install script, and 9.0.1 with a checksum that does not fit.
async fn registry(project: &Project) -> MockServer {
    let version =
        |number| format!("{number}-{}-{}", SYSTEM.0, if cfg!(target_arch = "aarch64") { "arm64" } else { "x64" });
    let script = format!("touch '{}'", project.path("script-ran").display());
    let scripts = json!({ "prepare": script, "prepack": script, "postinstall": script });
    let manifest = json!({ "name": "@openai/codex", "version": version("9.0.0"), "scripts": scripts });
    project.write("package/package.json", &manifest.to_string());
    project.write(&format!("package/vendor/{}-{}/bin/codex", std::env::consts::ARCH, SYSTEM.1), "the program");
    let archive = Command::new("tar").args(["-czf", "-", "package"]).current_dir(project.path("")).unwrap().stdout;

    let server = MockServer::start().await;
    let tarball = format!("{}/codex.tgz", server.uri());
    let release = |number, dist| json!({ "name": "@openai/codex", "version": version(number), "dist": dist });
    let versions = json!({
        version("9.0.0"): release("9.0.0", json!({ "tarball": tarball })),
        version("9.0.1"): release("9.0.1", json!({ "tarball": tarball, "shasum": "0".repeat(40) })),
    });
    let listing = ResponseTemplate::new(200).set_body_json(json!({ "name": "@openai/codex", "versions": versions }));
    Mock::given(path_regex("^/@openai.*codex$")).respond_with(listing).mount(&server).await;
    Mock::given(path("/codex.tgz"))
        .respond_with(ResponseTemplate::new(200).set_body_bytes(archive))
        .mount(&server)
        .await;
    server
}

fn fetch(project: &Project, registry: &MockServer, version: &str) -> Command {
    let mut command = project.conform(&["fetch", version]);
    command.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("HOME", project.path("home"));
    command.env("npm_config_registry", registry.uri()).env("npm_config_update_notifier", "false");
    command.env("npm_config_fetch_retries", "0").env("CODEX_CONFORM_CACHE", "cache");
    command
}

#[tokio::test]
#[ignore = "needs npm"]
async fn it_installs_once_and_runs_no_script() {
    let project = Project::new(&[]);
    let registry = registry(&project).await;
    let output = String::from_utf8(fetch(&project, &registry, "9.0.0").unwrap().stdout).unwrap();
    let program = output.trim_end().strip_prefix("codex-9.0.0\t").unwrap();
    assert_eq!(std::fs::read_to_string(program).unwrap(), "the program");
    assert!(!project.path("script-ran").exists());

    registry.reset().await;
    fetch(&project, &registry, "9.0.0").assert().success().stdout(output);
    assert!(registry.received_requests().await.unwrap().is_empty());
}

#[tokio::test]
#[ignore = "needs npm"]
async fn a_failed_download_leaves_nothing_in_the_cache() {
    let project = Project::new(&[]);
    let registry = registry(&project).await;
    for (version, expected) in [("9.0.1", "EINTEGRITY"), ("9.0.2", "No matching version")] {
        fetch(&project, &registry, version).assert().code(2).stderr(contains(expected));
        assert_eq!(std::fs::read_dir(project.path("cache")).unwrap().count(), 0);
    }
}

#[test]
fn only_a_version_is_passed_to_npm() {
    let project = Project::new(&[]);
    for text in ["latest", "1/../../x", "1 --force"] {
        let mut fetch = project.conform(&["fetch", text]);
        fetch.env("PATH", "").assert().code(2).stderr(contains("is neither a Codex version nor"));
    }
}
