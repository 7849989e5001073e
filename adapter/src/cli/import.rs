//! `import`, and `sessions` for the way back.

use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::print;
use crate::config::Config;
use crate::import::{self, Reading, title};
use crate::protocol::shell_words;
use crate::settings::{Runtime, Settings};
use crate::thread::Hub;

fn hub(settings: Settings) -> Result<Arc<Hub>> {
    let config = Config::new(&settings, &[])?;
    Ok(Hub::new(settings, config))
}

pub async fn run(settings: Settings, is_dry_run: bool) -> Result<ExitCode> {
    let hub = hub(settings)?;
    let survey = import::survey(&hub, !is_dry_run || hub.store.exists()).await?;
    let (mut count, mut before, mut failed) = (0, survey.imported.len(), survey.faults.len());
    survey.faults.iter().for_each(|(path, fault)| eprintln!("Skipped {path}: {fault}"));
    for (source, number) in survey.new.iter().zip(1..) {
        let Reading { chat, skipped } = source.read(&hub).await;
        skipped.iter().for_each(|part| eprintln!("Skipped part of {}: {part}", source.path));
        let Some(chat) = chat.transpose() else { continue };
        let keep = async {
            let chat = chat?;
            let title = title(&chat.record);
            anyhow::Ok((is_dry_run || chat.keep(&hub).await?).then_some(title))
        };
        match keep.await {
            Ok(Some(title)) => {
                count += 1;
                print(format!("[{number}/{}] {title}", survey.new.len()))?;
            }
            Ok(None) => before += 1,
            Err(fault) => {
                failed += 1;
                eprintln!("Skipped {}: {fault:#}", source.path);
            }
        }
    }
    let done = if is_dry_run { "To import" } else { "Imported" };
    print(format!("{done}: {count}. Imported before: {before}. Failed: {failed}."))?;
    Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

pub async fn list_sessions(settings: Settings, text: Option<String>) -> Result<()> {
    let (hub, mut count) = (hub(settings)?, 0);
    let threads =
        if hub.store.exists() { hub.store.run(|database| database.threads_with_session()).await? } else { vec![] };
    let wanted = text.unwrap_or_default().to_lowercase();
    for thread in threads.iter().filter(|thread| thread.state.runtime == Runtime::AgentSdkSidecar) {
        let heading = format!("{}  {}", thread.id, title(thread));
        let Some(session) = thread.state.session.as_ref().filter(|_| heading.to_lowercase().contains(&wanted)) else {
            continue;
        };
        let Some(file) = hub.backends.claude.transcript(session) else { continue };
        let usual = hub.settings.environment.home().join(".claude");
        let folder = file.ancestors().nth(3).filter(|folder| *folder != usual);
        let quoted = |path: &std::path::Path| shell_words(&[&path.to_string_lossy()]);
        let variable = folder.map_or_default(|folder| format!("CLAUDE_CONFIG_DIR={} ", quoted(folder)));
        print(format!(
            "{heading}\n  cd {} && {variable}claude --resume {session}",
            quoted(&thread.state.settings.cwd)
        ))?;
        count += 1;
    }
    ensure!(count > 0, "no such chat has a Claude Code session");
    Ok(())
}
