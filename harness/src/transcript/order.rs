//! Order is part of the protocol, so it is fixed up only where real Codex varies between runs.

use super::Line;
use crate::traffic::{Direction, Kind};

/// Codex answers these on one task while another sends their notifications.
const RACING_REPLIES: [&str; 3] = ["turn/start", "turn/steer", "thread/settings/update"];

pub fn settle(lines: &mut Vec<Line>) {
    for index in 0..lines.len() {
        let Line { conn, dir, kind, method, .. } = &lines[index];
        if (*dir, *kind) == (Direction::Out, Kind::Reply) && RACING_REPLIES.contains(&method.as_str()) {
            let is_request = |line: &Line| {
                (line.conn, line.dir, line.kind, &line.method) == (*conn, Direction::In, Kind::Request, method)
            };
            if let Some(request) = lines[..index].iter().rposition(is_request) {
                lines[request + 1..=index].rotate_right(1);
            }
        }
    }
    // Codex streams only the output that a command writes after its first moments.
    lines.retain(|line| line.method != "item/commandExecution/outputDelta");
    // Whether Codex sends early search results depends on how long the search takes.
    lines.retain(|line| line.method != "thread/search/partial");
}
