//! The agent's tools for the thread's goal.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Chat, as_json, parse_call, spec};
use crate::backend::ToolServer;
use crate::protocol::*;

pub const SERVER: &str = crate::backend::GOAL_SERVER;

#[derive(Deserialize)]
enum Call {
    #[serde(rename = "get_goal")]
    Get {},
    #[serde(rename = "create_goal")]
    Create { objective: String, token_budget: Option<i64> },
    #[serde(rename = "update_goal")]
    Update { status: GoalStatus },
}

pub fn server() -> ToolServer {
    let tools = vec![
        spec("get_goal", "Shows this chat's goal, with its status, budget and use.", json!({}), &[]),
        spec(
            "create_goal",
            "Sets a goal that you then work on turn after turn. Use it only when the user asks for a goal.",
            json!({ "objective": { "type": "string" }, "token_budget": { "type": "integer", "description": "Only if the user names one." } }),
            &["objective"],
        ),
        spec(
            "update_goal",
            "Ends the work on the goal: complete once you have checked that all of it is reached, \
             blocked after three turns on the same obstacle, paused if the user asks.",
            json!({ "status": { "type": "string", "enum": ["complete", "blocked", "paused"] } }),
            &["status"],
        ),
    ];
    ToolServer { name: SERVER.into(), tools, is_shown: false }
}

impl Chat {
    pub(super) async fn call_goal_tool(&mut self, tool: &str, arguments: Value) -> RpcResult<String> {
        let is_unfinished = self.record.state.goal.as_ref().is_some_and(|goal| goal.status != GoalStatus::Complete);
        let change = match parse_call(tool, arguments)? {
            Call::Get {} => return as_json(&GoalResponse { goal: self.record.state.goal.clone() }),
            Call::Create { .. } if is_unfinished => {
                return Err(RpcError::invalid("This chat already has an unfinished goal."));
            }
            Call::Create { objective, token_budget } => {
                GoalChange { objective: Some(objective), token_budget: Some(token_budget), status: None }
            }
            Call::Update { status: status @ (GoalStatus::Complete | GoalStatus::Blocked | GoalStatus::Paused) } => {
                GoalChange { status: Some(status), ..GoalChange::default() }
            }
            Call::Update { .. } => return Err(RpcError::invalid("Only the user can set that status.")),
        };
        let goal = self.change_goal(change).await?;
        self.announce_goal(self.in_turn().map(|at| at.turn_id));
        as_json(&GoalResponse { goal: Some(goal) })
    }
}
