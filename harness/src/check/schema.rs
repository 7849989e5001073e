//! Checks what a server sends against the JSON Schema of one Codex version.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use jsonschema::{ValidationError, Validator};
use parking_lot::Mutex;
use serde_json::{Value, json};

use super::causes::causes;
use super::undeclared::undeclared_keys;
use super::{Check, Failure};
use crate::stack::{Scratch, programs};
use crate::traffic::{Kind, Message};

/// The output of `codex app-server generate-json-schema --experimental`.
const VENDORED: &[(&str, &str)] =
    &[("0.177.4", include_str!("../../schemas/0.177.4.json")), ("0.163.0", include_str!("../../schemas/0.163.0.json"))];

/// The results whose type is not named after their params'.
const RESULT_TYPES: &[(&str, &str)] = &[
    ("account/gatewayOAuth/cancel", "GatewayOAuthCancelResponse"),
    ("account/gatewayOAuth/login", "GatewayOAuthLoginResponse"),
    ("account/gatewayOAuth/read", "GatewayOAuthReadResponse"),
    ("account/logout", "LogoutAccountResponse"),
    ("account/securitySetup/read", "GetAccountSecuritySetupResponse"),
    ("account/workspaceMessages/read", "GetWorkspaceMessagesResponse"),
    ("accountSession/list", "AccountSessionsResponse"),
    ("config/batchWrite", "ConfigWriteResponse"),
    ("config/mcpServer/reload", "McpServerRefreshResponse"),
    ("config/value/write", "ConfigWriteResponse"),
    ("configRequirements/read", "ConfigRequirementsReadResponse"),
    ("externalAgentConfig/import/readHistories", "ExternalAgentConfigImportHistoriesReadResponse"),
    ("memory/reset", "MemoryResetResponse"),
    ("modelProvider/default/set", "ConfigWriteResponse"),
    ("remoteControl/status/read", "RemoteControlStatusReadResponse"),
    ("rollout/compress", "RolloutCompressResponse"),
    ("windowsSandbox/readiness", "WindowsSandboxReadinessResponse"),
];

pub struct Schema {
    pub document: Value,
    /// Each method, with the schema of its whole message.
    pub client_requests: BTreeMap<String, Value>,
    pub client_notifications: BTreeMap<String, Value>,
    pub server_requests: BTreeMap<String, Value>,
    pub notifications: BTreeMap<String, Value>,
    /// Each type of item, with its schema.
    pub item_types: BTreeMap<String, Value>,
    validators: Mutex<HashMap<String, Arc<Validator>>>,
}

impl Schema {
    /// A vendored version's, or else the one that an installed Codex or the one at a path gives.
    pub fn of(version_or_path: &str) -> Result<Self> {
        match VENDORED.iter().find(|(version, _)| *version == version_or_path) {
            Some((_, text)) => Self::parse(text),
            None => Self::generate(&programs::codex(version_or_path)?),
        }
    }

    pub fn is_vendored(version: &str) -> bool {
        VENDORED.iter().any(|(vendored, _)| *vendored == version)
    }

    pub fn generate(codex: &Path) -> Result<Self> {
        let scratch = Scratch::new()?;
        let mut command = Command::new(codex);
        command.args(["app-server", "generate-json-schema", "--experimental", "--out"]).arg(scratch.workspace());
        let output = command
            .env_clear()
            .envs(scratch.environment())
            .output()
            .with_context(|| format!("cannot run {}", codex.display()))?;
        ensure!(
            output.status.success(),
            "{} gave no schema: {}",
            codex.display(),
            String::from_utf8_lossy(&output.stderr).trim()
        );
        let bundle = std::fs::read_to_string(scratch.workspace().join("codex_app_server_protocol.schemas.json"));
        Self::parse(&bundle.with_context(|| format!("{} gave no schema", codex.display()))?)
    }

    pub fn parse(text: &str) -> Result<Self> {
        let document: Value = serde_json::from_str(text)?;
        let variants = |union: &str, tag: &str| -> Option<BTreeMap<_, _>> {
            let named =
                |variant: &Value| Some((variant["properties"][tag]["enum"][0].as_str()?.to_owned(), variant.clone()));
            Some(
                document
                    .pointer(&format!("/definitions/{union}/oneOf"))?
                    .as_array()?
                    .iter()
                    .filter_map(named)
                    .collect(),
            )
        };
        let methods = |union| variants(union, "method").with_context(|| format!("the schema has no {union}"));
        Ok(Self {
            client_requests: methods("ClientRequest")?,
            client_notifications: methods("ClientNotification")?,
            server_requests: methods("ServerRequest")?,
            notifications: methods("ServerNotification")?,
            item_types: variants("v2/ThreadItem", "type").unwrap_or_default(),
            document,
            validators: Mutex::default(),
        })
    }

    /// The schema of the result of a client's or a server's request.
    pub fn result_of(&self, method: &str) -> Option<Value> {
        let params =
            &self.client_requests.get(method).or_else(|| self.server_requests.get(method))?["properties"]["params"];
        let after_params = || {
            Some(
                params["$ref"]
                    .as_str()
                    .or(params["anyOf"][0]["$ref"].as_str())?
                    .rsplit('/')
                    .next()?
                    .replace("Params", "Response"),
            )
        };
        let listed = RESULT_TYPES.iter().find(|(listed, _)| *listed == method);
        let name = listed.map(|(_, name)| name.to_string()).or_else(after_params)?;
        let pointer = [format!("/definitions/v2/{name}"), format!("/definitions/{name}")]
            .into_iter()
            .find(|at| self.document.pointer(at).is_some())?;
        Some(json!({ "$ref": format!("#{pointer}") }))
    }

    /// Follows a `$ref`, if the schema is one.
    pub fn target_of(&self, schema: &Value) -> Option<&Value> {
        self.document.pointer(schema["$ref"].as_str()?.strip_prefix('#')?)
    }

    /// Each distinct fault is reported once. What clients send is not checked: scenarios send bad input on purpose.
    pub fn check(&self, messages: &[Message]) -> Vec<Failure> {
        let mut seen = HashSet::new();
        let faults = messages.iter().filter(|message| message.is_from_server()).flat_map(|message| {
            let subject = if message.kind == Kind::Reply {
                format!("the reply to {}", message.method)
            } else {
                message.method.into()
            };
            self.faults(message)
                .into_iter()
                .map(move |fault| (message.entry.line, format!("{subject} {fault}").trim().to_owned()))
        });
        let fresh = faults.filter(|(_, fault)| seen.insert(fault.clone()));
        fresh.map(|(line, message)| Failure { check: Check::Schema, line: Some(line), message }).collect()
    }

    fn faults(&self, message: &Message) -> Vec<String> {
        let whole = &message.entry.msg;
        let params_of = |methods: &BTreeMap<String, Value>| {
            methods.get(message.method).map(|variant| variant["properties"]["params"].clone())
        };
        let (part, schema, envelope): (_, _, &[_]) = match message.kind {
            Kind::Other => return vec![format!("the server sent something that is not JSON-RPC: {whole}")],
            Kind::Notification => ("params", params_of(&self.notifications), &["method", "emittedAtMs"]),
            Kind::Request => ("params", params_of(&self.server_requests), &["method", "id"]),
            Kind::Reply if whole.get("error").is_some() => {
                ("error", Some(json!({ "$ref": "#/definitions/JSONRPCErrorError" })), &["id"])
            }
            // Codex answers a few methods that its schema leaves out.
            Kind::Reply if !self.client_requests.contains_key(message.method) => ("result", Some(json!({})), &["id"]),
            Kind::Reply => ("result", self.result_of(message.method), &["id"]),
        };
        let Some(schema) = schema else { return vec!["is not in the schema".into()] };
        let keys = whole.as_object().into_iter().flat_map(|fields| fields.keys());
        let stray = keys.filter(|key| *key != part && !envelope.contains(&key.as_str())).cloned();
        let undeclared =
            stray.chain(undeclared_keys(self, &schema, &whole[part]).into_iter().map(|path| format!("{part}{path}")));
        let mut faults: Vec<_> = undeclared.map(|path| format!("has the undeclared key {path}")).collect();
        match self.validator(&schema) {
            Ok(validator) => {
                let errors: Vec<_> = validator.iter_errors(&whole[part]).collect();
                let describe =
                    |error: &ValidationError| format!("is invalid at {part}{}: {error}", error.instance_path());
                faults.extend(errors.iter().flat_map(causes).map(describe));
            }
            Err(error) => faults.push(format!("has a schema that does not compile: {error}")),
        }
        faults
    }

    fn validator(&self, schema: &Value) -> Result<Arc<Validator>> {
        let key = schema.to_string();
        if let Some(validator) = self.validators.lock().get(&key) {
            return Ok(validator.clone());
        }
        // Compiling walks every definition that it is given, so it gets only those that it needs.
        let mut alone = json!({ "allOf": [schema], "definitions": { "v2": {} } });
        let mut pending = vec![schema];
        while let Some(value) = pending.pop() {
            if let (Some(target), Some(pointer)) = (self.target_of(value), value["$ref"].as_str()) {
                let place = pointer.split('/').skip(1).fold(&mut alone, |place, name| &mut place[name]);
                if std::mem::replace(place, target.clone()).is_null() {
                    pending.push(target);
                }
            }
            pending.extend(
                value
                    .as_object()
                    .into_iter()
                    .flat_map(|fields| fields.values())
                    .chain(value.as_array().into_iter().flatten()),
            );
        }
        let validator = Arc::new(jsonschema::draft7::new(&alone).map_err(|error| anyhow::anyhow!("{error}"))?);
        self.validators.lock().insert(key, validator.clone());
        Ok(validator)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_request_has_a_result_type() {
        for (version, _) in VENDORED {
            let schema = Schema::of(version).unwrap();
            let methods = schema.client_requests.keys().chain(schema.server_requests.keys());
            assert_eq!(
                methods.filter(|method| schema.result_of(method).is_none()).collect::<Vec<_>>(),
                [""; 0],
                "{version}"
            );
        }
    }
}
