//! A server as Codex's `[mcp_servers.<name>]` describes it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::Value;

use super::{Server, Texts, Transport};
use crate::policy::tools::ToolFilter;
use crate::settings::{Environment, Settings};
use crate::setup::sources::decode;

/// Clients send null for what a form leaves empty.
#[derive(Deserialize)]
pub struct CodexForm {
    command: Option<String>,
    args: Option<Vec<String>>,
    env: Option<Texts>,
    env_vars: Option<Vec<Variable>>,
    cwd: Option<PathBuf>,
    url: Option<String>,
    bearer_token_env_var: Option<String>,
    http_headers: Option<Texts>,
    env_http_headers: Option<Texts>,
    enabled: Option<bool>,
    enabled_tools: Option<Vec<String>>,
    disabled_tools: Option<Vec<String>>,
    tool_timeout_sec: Option<f64>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "wrong type, expected a variable's name")]
enum Variable {
    Plain(String),
    Described { name: String },
}

pub fn read(entry: &Value, settings: &Settings) -> Result<Server> {
    CodexForm::of(entry)?.server(&settings.codex_home(), &settings.environment)
}

impl CodexForm {
    pub fn of(entry: &Value) -> Result<Self> {
        let mut form: Self = decode(entry)?;
        form.command.take_if(|command| command.trim().is_empty());
        form.url.take_if(|url| url.trim().is_empty());
        match (&form.command, &form.url) {
            (None, None) => bail!("it needs a `command` or a `url`"),
            (Some(_), Some(_)) => bail!("it cannot have both a `command` and a `url`"),
            (_, Some(url)) if !url.starts_with("http://") && !url.starts_with("https://") => {
                bail!("its `url` must start with http:// or https://")
            }
            _ => Ok(form),
        }
    }

    /// A relative `cwd` starts at `base`. The variables that it names come from `environment`.
    pub fn server(self, base: &Path, environment: &Environment) -> Result<Server> {
        let variable = |name: &str| Some(environment.get(name)?.to_string_lossy().into_owned());
        let enabled = self.enabled.unwrap_or(true);
        let transport = if let Some(url) = self.url {
            let mut headers = self.http_headers.unwrap_or_default();
            let named = self.env_http_headers.into_iter().flatten();
            headers.extend(named.filter_map(|(header, name)| Some((header, variable(&name)?))));
            if let Some(name) = self.bearer_token_env_var.filter(|name| enabled && !name.is_empty()) {
                // People paste the token itself here, so the name is not quoted.
                let token = variable(&name).context("the variable that `bearer_token_env_var` names is not set")?;
                headers.insert("Authorization".into(), format!("Bearer {token}"));
            }
            Transport::Remote { r#type: "http".into(), url, headers }
        } else {
            let passed_on =
                |(Variable::Plain(name) | Variable::Described { name })| Some((name.clone(), variable(&name)?));
            let env = self.env_vars.into_iter().flatten().filter_map(passed_on);
            Transport::Stdio {
                command: self.command.unwrap_or_default(),
                args: self.args.unwrap_or_default(),
                env: env.chain(self.env.into_iter().flatten()).collect(),
                cwd: self.cwd.filter(|cwd| !cwd.is_empty()).map(|cwd| base.join(cwd)),
            }
        };
        let timeout = self.tool_timeout_sec.map(|seconds| ("timeout".into(), ((seconds * 1000.0) as u64).into()));
        let filter = ToolFilter { only: self.enabled_tools, without: self.disabled_tools.unwrap_or_default() };
        Ok(Server { transport, enabled, filter, for_claude: timeout.into_iter().collect(), plugin: None })
    }
}
