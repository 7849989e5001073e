//! `install` and `uninstall`.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use assert_cmd::assert::Assert;
use predicates::str::contains;

use crate::support::*;

const CODEX: &str = ".local/bin/codex";

/// The adapter is on `PATH`, as after `cargo install`.
fn home() -> Home {
    let home = Home::new().with("PATH", "~/.local/bin:~/bin");
    home.link_adapter("bin/claude-codex");
    home
}

/// Each entry below a folder, with its link's target or its mode and content.
fn tree(folder: &Path) -> BTreeMap<PathBuf, String> {
    let describe = |path: PathBuf| match path.read_link() {
        Ok(target) => BTreeMap::from([(path, format!("-> {}", target.display()))]),
        Err(_) if path.is_dir() => tree(&path).into_iter().chain([(path, "folder".into())]).collect(),
        Err(_) => BTreeMap::from([(path.clone(), format!("{:o} {:?}", mode(&path), fs::read_to_string(path).ok()))]),
    };
    folder.read_dir().unwrap().flat_map(|entry| describe(entry.unwrap().path())).collect()
}

fn codex(home: &Home, line: &str) -> Assert {
    run(home.command_of(home.path(CODEX), line))
}

fn answer(home: &Home, line: &str, typed: &str) -> Assert {
    assert_cmd::Command::from_std(home.command(line)).write_stdin(typed).assert()
}

#[test]
fn a_real_codex_in_any_form_stays_reachable_and_is_put_back() {
    let forms: [fn(&Home); 4] = [
        |home| home.script(CODEX, r#"echo "real $1""#),
        |home| {
            home.script(".local/lib/node_modules/codex.js", r#"echo "real $1""#);
            symlink("../lib/node_modules/codex.js", home.place(CODEX)).unwrap();
        },
        |home| {
            home.script(".local/bin/node", r#"echo "real $1""#);
            home.script(CODEX, r#"exec "${0%/*}/node" "$@""#);
        },
        |home| home.script("bin/codex", r#"echo "real $1""#),
    ];
    for put_codex in forms {
        let home = home();
        put_codex(&home);
        home.script(".local/bin/claude-codex-mode", "echo older");
        home.write(".claude-codex/runtime.env", "\u{feff}# mine\r\nA=1", 0o600);
        let before = tree(&home.path(""));

        home.run("install --yes").success();
        codex(&home, "--version").stdout(contains("(claude-codex)"));
        codex(&home, "login").stdout("real login\n");
        assert_eq!(home.path(".local/bin/claude-codex-mode").read_link().unwrap(), home.path("bin/claude-codex"));
        let installed = tree(&home.path(""));
        home.run("install").success().stdout(contains("nothing to change"));
        assert_eq!(tree(&home.path("")), installed);

        home.run("uninstall --yes").success();
        assert_eq!(tree(&home.path("")), before);
        home.run("uninstall").success().stdout(contains("nothing to change"));
    }
}

#[test]
fn it_shows_its_plan_and_changes_nothing_without_consent() {
    let home = home().with("CLAUDE_CODEX_IDLE_EXIT_MS", "invalid");
    home.script(CODEX, "echo real");
    for command in ["install", "uninstall"] {
        let before = tree(&home.path(""));
        home.run(&format!("{command} --dry-run --yes"))
            .success()
            .stdout(contains(home.expand("rename ~/.local/bin/codex")));
        answer(&home, command, "n\n").code(1).stderr(contains("nothing was changed"));
        answer(&home, command, "").code(1).stderr(contains("--yes"));
        assert_eq!(tree(&home.path("")), before);
        answer(&home, command, "Y\r\n").success().stdout(contains("CODEX_CLI_PATH"));
        assert_ne!(tree(&home.path("")), before);
    }
}

#[test]
fn a_program_that_is_not_on_path_is_copied_and_leaves_nothing_behind() {
    let home = Home::new().with("CODEX_INSTALL_DIR", "~/my tools/bin");
    home.run("install --yes").success().stdout(contains(home.expand("export PATH='~/my tools/bin':")));
    let link = home.path("my tools/bin/codex");
    assert_eq!(link.canonicalize().unwrap(), home.path("my tools/bin/claude-codex").canonicalize().unwrap());
    home.run("install").success().stdout(contains("nothing to change"));

    home.script("my tools/bin/claude-codex", "echo an older release");
    home.run("install --yes").success();
    run(home.command_of(link, "--version")).stdout(contains("(claude-codex)"));
    run(home.command_of(home.path("my tools/bin/claude-codex"), "uninstall --yes")).success();
    assert!(home.is_empty());
}

#[test]
fn the_real_codex_is_found_off_path_and_by_its_old_name() {
    for home in [home().with("PATH", "~/bin"), home().with("CODEX_REAL", "~/.local/bin/codex")] {
        home.script(CODEX, "echo real");
        home.run("install --yes").success();
        codex(&home, "login").stdout("real\n");
    }
}

#[test]
fn a_codex_that_updates_itself_over_the_link_is_never_lost() {
    for installs_again in [false, true] {
        let home = home();
        home.script(CODEX, "echo old");
        home.run("install --yes").success();
        fs::remove_file(home.path(CODEX)).unwrap();
        home.script(CODEX, "echo new");
        if installs_again {
            home.run("install --yes").success();
            codex(&home, "--version").stdout(contains("(claude-codex)"));
            codex(&home, "login").stdout("new\n");
        }
        home.run("uninstall --yes").success();
        codex(&home, "--version").stdout("new\n");
        assert!(tree(&home.path(".local")).values().any(|file| file.contains("echo old")));
    }
}

#[test]
fn what_the_user_made_before_or_since_stays() {
    let home = home();
    symlink(home.path("bin/claude-codex"), home.place(CODEX)).unwrap();
    symlink("nowhere", home.place(".local/bin/claude-codex-mode")).unwrap();
    let before = tree(&home.path(".local"));
    home.run("install --yes").success();
    home.write(".claude-codex/runtime.env", "A=1", 0o600);
    home.run("uninstall --yes").success();
    assert_eq!(tree(&home.path(".local")), before);
    assert_eq!(fs::read_to_string(home.path(".claude-codex/runtime.env")).unwrap(), "A=1");
}

#[test]
fn a_file_in_the_way_is_named() {
    for (file, reason) in [(".local/bin", "bin is not a folder"), (".claude-codex/install.json", "mend or delete it")] {
        let home = home();
        home.write(file, "text", 0o644);
        home.run("install --yes").code(1).stderr(contains(reason));
    }
}
