//! Read, Write and Edit.

use std::path::Path;

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;
use uuid::Uuid;

use super::Outcome;
use crate::config;
use crate::host::Host;

pub fn text(path: &Path) -> Option<String> {
    std::fs::read_to_string(path).ok()
}

pub fn read(path: &Path) -> Result<Outcome> {
    let missing = || {
        let folder = std::env::current_dir().unwrap_or_default();
        format!("File does not exist. Note: your current working directory is {}.", folder.display())
    };
    let bytes = std::fs::read(path).with_context(missing)?;
    if path.extension().is_some_and(|extension| extension == "png") {
        let data = BASE64_STANDARD.encode(bytes);
        let image = json!({ "type": "image", "source": { "type": "base64", "media_type": "image/png", "data": data } });
        return Ok(Outcome::Done(
            json!([image]),
            json!({ "type": "image", "file": { "base64": data, "type": "image/png" } }),
        ));
    }
    let text = String::from_utf8_lossy(&bytes);
    let numbered: Vec<_> = text.split('\n').zip(1..).map(|(line, number)| format!("{number}\t{line}")).collect();
    Ok(Outcome::Done(
        numbered.join("\n").into(),
        json!({ "type": "text", "file": { "filePath": path, "content": text } }),
    ))
}

pub fn change(host: &Host, path: &Path, after: impl FnOnce(&str) -> String) -> Result<Outcome> {
    let before = text(path);
    if let (Some(before), Some(_)) = (&before, config::variable("CLAUDE_CODE_ENABLE_SDK_FILE_CHECKPOINTING")) {
        let history = config::folder().join("file-history").join(&host.session);
        std::fs::create_dir_all(&history)?;
        std::fs::write(history.join(Uuid::new_v4().to_string()), before)?;
    }
    std::fs::create_dir_all(path.parent().unwrap_or(path))?;
    std::fs::write(path, after(before.as_deref().unwrap_or_default()))?;
    let told = format!("The file {} has been updated successfully.", path.display());
    Ok(Outcome::Done(told.into(), json!({ "filePath": path, "originalFile": before })))
}
