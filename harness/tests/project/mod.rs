//! A folder of scenarios and golden files that belongs to one test.

use std::path::PathBuf;

use assert_cmd::Command;
use tempfile::TempDir;

pub struct Project(TempDir);

impl Project {
    /// Takes each scenario's id and text.
    pub fn new(scenarios: &[(&str, &str)]) -> Self {
        let project = Self(TempDir::new().unwrap());
        std::fs::create_dir(project.path("golden")).unwrap();
        scenarios.iter().for_each(|(id, text)| project.write(&format!("scenarios/{id}.yaml"), text));
        project
    }

    /// With golden files from the adapter as it is now.
    pub fn blessed(scenarios: &[(&str, &str)]) -> Self {
        let project = Self::new(scenarios);
        project.conform(&["run", "--bless"]).assert().success();
        project
    }

    pub fn conform(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_codex-conform"));
        command.args(args).current_dir(self.0.path()).env("TMPDIR", self.0.path()).env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), text).unwrap();
    }
}
