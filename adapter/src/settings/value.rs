//! The types that a setting can have.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::time::Duration;

use clap::ValueEnum;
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
    // A shell leaves a quoted `~` alone, and nobody means a folder of that name.
    PathBuf, "a path", |text| match text.strip_prefix("~/") {
        Some(rest) => Some(std::env::home_dir()?.join(rest)),
        None => Some(text.into()),
    };
    Duration, "a whole number of milliseconds", |text| text.parse().ok().map(Duration::from_millis);
    usize, "a whole number", |text| text.parse().ok();
    LevelFilter, "off, error, warn, info, debug or trace", |text| text.parse().ok();
    Effort, "low, medium, high, xhigh or max", Effort::named;
    WsAuth, "capability-token or none", |text| WsAuth::from_str(text, true).ok();
    Vec<String>, "a comma-separated list", |text| {
        Some(text.split(',').map(str::trim).filter(|entry| !entry.is_empty()).map(Into::into).collect())
    };
    bool, "1 or 0", |text| match text.to_ascii_lowercase().as_str() {
        "1" | "true" | "yes" | "on" => Some(true),
        "0" | "false" | "no" | "off" => Some(false),
        _ => None,
    };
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
