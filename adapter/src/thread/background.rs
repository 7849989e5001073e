//! Commands that outlive their turn. Their items stay open in it until they end.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Chat;
use crate::client::{Replied, Reply};
use crate::protocol::*;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Terminal {
    item_id: String,
    process_id: String,
    command: String,
    cwd: PathBuf,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TerminateParams {
    process_id: String,
}

#[derive(Serialize)]
pub struct Terminated {
    terminated: bool,
}

impl Chat {
    pub fn terminals(&self) -> Vec<Terminal> {
        let describe = |item: &Item| match &item.body {
            ItemBody::CommandExecution(CommandExecution {
                command_actions: [action],
                cwd,
                source: CommandSource::Agent | CommandSource::UnifiedExecStartup,
                ..
            }) => Some(Terminal {
                item_id: item.id.clone(),
                process_id: item.id.clone(),
                command: action.line().into(),
                cwd: cwd.clone(),
            }),
            ItemBody::Whole(fields) => Some(Terminal {
                item_id: item.id.clone(),
                process_id: fields.get("processId").and_then(|id| id.as_str()).unwrap_or(&item.id).into(),
                command: fields.get("command")?.as_str()?.into(),
                cwd: fields.get("cwd")?.as_str()?.into(),
            }),
            _ => None,
        };
        self.lingering
            .iter()
            .chain(&self.turn)
            .flat_map(|turn| turn.items.in_background())
            .filter_map(describe)
            .collect()
    }

    pub async fn terminate(&mut self, params: TerminateParams, reply: Reply<Terminated>) -> RpcResult<Replied> {
        let found = self.terminals().into_iter().find(|terminal| terminal.process_id == params.process_id);
        found.iter().for_each(|terminal| self.own_backend().stop_task(&terminal.item_id));
        Ok(reply.send(&Terminated { terminated: found.is_some() }))
    }

    pub async fn terminate_all(&mut self, _: Empty, reply: Reply<Empty>) -> RpcResult<Replied> {
        for terminal in self.terminals() {
            self.own_backend().stop_task(&terminal.item_id);
        }
        Ok(reply.send(&Empty {}))
    }

    pub(super) async fn end_command(&mut self, id: &str, exit_code: Option<i32>, output: String) {
        let Some(mut item) = self.open_item(id).cloned() else { return };
        if let ItemBody::CommandExecution(command) = &mut item.body {
            (command.exit_code, command.aggregated_output) =
                (exit_code, Some(output).filter(|output| !output.is_empty()));
        }
        item.set_status(if exit_code == Some(0) { ItemStatus::Completed } else { ItemStatus::Failed });
        self.complete_item(item).await;
    }

    /// Closes what ran in a backend's process that has gone.
    pub(super) async fn lose_background_work(&mut self) {
        self.decline_open_requests().await;
        for terminal in self.terminals() {
            self.close_item(&terminal.item_id, ItemStatus::Failed).await;
        }
        self.agents.workflows.clear();
        for agent in self.agents.ids() {
            self.lose_agent(&agent).await;
        }
    }
}
