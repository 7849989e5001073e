//! What the user has set up for a thread's agent.

use super::Chat;
use crate::protocol::RpcResult;
use crate::setup::Setup;

impl Chat {
    pub(super) async fn setup(&mut self) -> RpcResult<Setup> {
        let settings = &self.record.state.settings;
        Ok(Setup {
            base_instructions: settings.base_instructions.clone(),
            instructions: settings.developer_instructions.clone(),
        })
    }

    /// Runs after each turn that has completed. `asked` is the user's messages in it.
    pub(super) fn after_turn(&self, _turn: &str, _asked: &[String], _answer: Option<&str>) {}
}
