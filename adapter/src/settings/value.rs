//! The types that a setting can have.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use clap::ValueEnum;
use hyper::Uri;
use secrecy::SecretString;
use serde::{Deserialize, Serialize};
use tracing::level_filters::LevelFilter;

pub trait SettingValue: Sized {
    /// Completes "NAME must be …".
    const ACCEPTS: &str;
    /// Whether an empty variable is a value, rather than unset.
    const TAKES_EMPTY: bool = false;

    fn parse(text: &str) -> Option<Self>;

    fn parse_os(text: &OsStr) -> Option<Self> {
        Self::parse(text.to_str()?.trim())
    }
}

impl<T: SettingValue> SettingValue for Option<T> {
    const ACCEPTS: &str = T::ACCEPTS;

    fn parse(text: &str) -> Option<Self> {
        if text.is_empty() { Some(None) } else { T::parse(text).map(Some) }
    }
}

macro_rules! setting_values {
    ($($type:ty, $accepts:literal, $parse:expr;)*) => {
        $(impl SettingValue for $type {
            const ACCEPTS: &str = $accepts;

            fn parse(text: &str) -> Option<Self> {
                let parse: fn(&str) -> Option<Self> = $parse;
                parse(text)
            }
        })*
    };
}

setting_values! {
    String, "text", |text| Some(text.to_owned());
    SecretString, "text", |text| Some(text.into());
    PathBuf, "a path", |text| Some(from_home(text));
    Duration, "a whole number of milliseconds", |text| text.parse().ok().map(Duration::from_millis);
    HttpUrl, "an http:// address without a user or a query", HttpUrl::new;
    Words, "a JSON array of texts, or words as a shell splits them", |text| {
        if text.starts_with('[') { serde_json::from_str(text).ok() } else { shlex::split(text) }.map(Words)
    };
    usize, "a whole number", |text| text.parse().ok();
    LevelFilter, "off, error, warn, info, debug or trace", |text| text.parse().ok();
    Effort, "low, medium, high, xhigh or max", Effort::named;
    WsAuth, "capability-token or none", |text| WsAuth::from_str(text, true).ok();
    Vec<String>, "a comma-separated list", |text| {
        Some(text.split(',').map(str::trim).filter(|entry| !entry.is_empty()).map(Into::into).collect())
    };
    Runtime, "agent-sdk-sidecar, codex, codex-proxy, agent-http, agentapi, claude-p or mock", |text| {
        Runtime::from_str(text, true).ok()
    };
    Vec<ModelEntry>, "comma-separated ids, or a JSON array of ids or of objects with an `id`", ModelEntry::list;
    BTreeMap<String, String>, "a JSON object of texts", |text| serde_json::from_str(text).ok();
    BTreeMap<String, Effort>, "a JSON object whose values are low, medium, high, xhigh or max", |text| {
        serde_json::from_str(text).ok()
    };
    bool, "1 or 0", |text| match text.to_ascii_lowercase().as_str() {
        "1" | "true" | "yes" | "on" => Some(true),
        "0" | "false" | "no" | "off" => Some(false),
        _ => None,
    };
}

/// A shell leaves a quoted `~` alone, and nobody means a folder of that name.
pub fn from_home(path: &str) -> PathBuf {
    path.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest))).unwrap_or_else(|| path.into())
}

/// A program's arguments.
pub struct Words(pub Vec<String>);

/// It holds no credential, so errors may show it.
#[derive(Clone)]
pub struct HttpUrl(Uri);

impl HttpUrl {
    fn new(text: &str) -> Option<Self> {
        let url = Self(text.parse().ok().filter(|_| text.starts_with("http://") && !text.contains(['@', '?', '#']))?);
        let has_bad_port = url.0.port().is_none() && url.0.host() != Some(url.authority());
        (!url.host().is_empty() && !has_bad_port).then_some(url)
    }

    pub fn authority(&self) -> &str {
        self.0.authority().map_or("", |authority| authority.as_str())
    }

    pub fn host(&self) -> &str {
        self.0.host().unwrap_or_default().trim_matches(['[', ']'])
    }

    pub fn port(&self) -> u16 {
        self.0.port_u16().unwrap_or(80)
    }

    pub fn path(&self) -> &str {
        self.0.path().trim_end_matches('/')
    }
}

impl fmt::Display for HttpUrl {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "http://{}{}", self.authority(), self.path())
    }
}

/// Text that an empty variable clears.
pub struct Clearable(pub String);

impl SettingValue for Clearable {
    const ACCEPTS: &str = "text, or empty for none";
    const TAKES_EMPTY: bool = true;

    fn parse(text: &str) -> Option<Self> {
        Some(Self(text.to_owned()))
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum WsAuth {
    CapabilityToken,
    None,
}

/// What runs a turn. The aliases are the TypeScript adapter's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Runtime {
    #[default]
    #[value(aliases = ["sdk", "agent-sdk", "sidecar", "cloud-agent-sdk", "agent-sdk-socket", "socket", "runtime-socket"])]
    AgentSdkSidecar,
    #[value(aliases = ["native-codex", "real-codex", "native", "real"])]
    Codex,
    #[value(alias = "codex-exec")]
    CodexProxy,
    #[value(aliases = ["channels", "channel", "http-channel"])]
    AgentHttp,
    #[value(alias = "agent-api")]
    Agentapi,
    #[value(aliases = ["claudep", "pty-transcript"])]
    ClaudeP,
    Mock,
}

impl fmt::Display for Runtime {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// A model of the picker.
#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ModelEntry {
    pub id: String,
    pub sdk_model: Option<String>,
    pub display_name: Option<String>,
    pub description: Option<String>,
    #[serde(default)]
    pub is_default: bool,
}

impl ModelEntry {
    pub fn named(id: &str) -> Self {
        Self { id: id.into(), ..Self::default() }
    }

    fn list(text: &str) -> Option<Vec<Self>> {
        if !text.starts_with(['[', '{']) {
            return Some(Vec::<String>::parse(text)?.iter().map(|id| Self::named(id)).collect());
        }
        let entry =
            |value: serde_json::Value| value.as_str().map(Self::named).or_else(|| Self::deserialize(value).ok());
        let values: Vec<_> = serde_json::from_str(text).ok()?;
        values.into_iter().map(|value| entry(value).filter(|entry| !entry.id.is_empty())).collect()
    }
}

/// How hard Claude thinks, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Effort {
    Low,
    Medium,
    High,
    Xhigh,
    Max,
}

impl Effort {
    pub fn named(name: &str) -> Option<Self> {
        Self::from_str(name, true).ok()
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Low => "low",
            Self::Medium => "medium",
            Self::High => "high",
            Self::Xhigh => "xhigh",
            Self::Max => "max",
        }
    }
}
