//! What a thread may do, and when it must ask.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{RpcError, RpcResult};

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ApprovalPolicy {
    Untrusted,
    #[default]
    OnRequest,
    Granular(GranularPolicy),
    Never,
}

/// Which kinds of prompt may reach the user. The others are refused.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
pub struct GranularPolicy {
    pub sandbox_approval: bool,
    pub rules: bool,
    #[serde(default)]
    pub skill_approval: bool,
    #[serde(default)]
    pub request_permissions: bool,
    pub mcp_elicitations: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum SandboxMode {
    ReadOnly,
    #[default]
    WorkspaceWrite,
    DangerFullAccess,
}

impl SandboxMode {
    pub const ALL: [Self; 3] = [Self::ReadOnly, Self::WorkspaceWrite, Self::DangerFullAccess];

    /// The id of the built-in permission profile that stands for this mode.
    pub fn profile(self) -> &'static str {
        match self {
            Self::ReadOnly => ":read-only",
            Self::WorkspaceWrite => ":workspace",
            Self::DangerFullAccess => ":danger-full-access",
        }
    }

    pub fn from_profile(id: &str) -> RpcResult<Self> {
        Self::ALL.into_iter().find(|mode| mode.profile() == id).ok_or_else(|| {
            let known = Self::ALL.map(Self::profile).join(", ");
            RpcError::invalid(format!("unknown permission profile `{id}`; use one of {known}"))
        })
    }

    pub fn policy(self) -> SandboxPolicy {
        match self {
            Self::ReadOnly => SandboxPolicy::ReadOnly { network_access: false },
            Self::WorkspaceWrite => SandboxPolicy::WorkspaceWrite(WorkspaceWrite::default()),
            Self::DangerFullAccess => SandboxPolicy::DangerFullAccess,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum SandboxPolicy {
    DangerFullAccess,
    ReadOnly {
        #[serde(default)]
        network_access: bool,
    },
    ExternalSandbox {
        #[serde(default)]
        network_access: ExternalNetwork,
    },
    WorkspaceWrite(WorkspaceWrite),
}

impl SandboxPolicy {
    pub fn has_network(&self) -> bool {
        match self {
            Self::DangerFullAccess => true,
            Self::ExternalSandbox { network_access } => *network_access == ExternalNetwork::Enabled,
            Self::ReadOnly { network_access } | Self::WorkspaceWrite(WorkspaceWrite { network_access, .. }) => {
                *network_access
            }
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct WorkspaceWrite {
    pub writable_roots: Vec<PathBuf>,
    pub network_access: bool,
    pub exclude_tmpdir_env_var: bool,
    pub exclude_slash_tmp: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum ExternalNetwork {
    #[default]
    Restricted,
    Enabled,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct ActiveProfile {
    pub id: String,
    pub extends: (),
}

/// Who answers approvals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Reviewer {
    #[default]
    User,
    #[serde(alias = "guardian_subagent")]
    AutoReview,
}
