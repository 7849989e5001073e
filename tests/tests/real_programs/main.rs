//! The second tier: the adapter between real clients and real Claude Code, on a mock model.
//!
//! These tests are ignored by default. They need `codex-conform fetch`, and those that try a
//! second user need root. A missing prerequisite fails them.

mod app;
mod listener;
mod profiles;
mod sandbox;
mod setup;
mod ssh;
mod terminal_client;

use anyhow::Result;
use codex_conform::stack::isolation;
use codex_conform::stack::programs::{CODEX_VERSION, OLDEST_CODEX_VERSION};
use libtest_mimic::{Arguments, Trial};

fn main() -> Result<()> {
    let arguments = Arguments::from_args();
    if arguments.ignored || arguments.include_ignored {
        isolation::enter()?;
    }
    let mut trials = vec![
        trial("app::an_approval_outlives_a_dropped_link", app::an_approval_outlives_a_dropped_link),
        trial("app::a_logged_out_claude_code_says_what_to_do", app::a_logged_out_claude_code_says_what_to_do),
        trial("ssh::the_app_finds_the_installed_adapter", ssh::the_app_finds_the_installed_adapter),
        trial("terminal_client::shows_each_feature", terminal_client::shows_each_feature),
        trial("listener::another_user_needs_a_token", listener::another_user_needs_a_token),
        trial("listener::another_users_folder_is_refused", listener::another_users_folder_is_refused),
        trial("listener::off_loopback_it_serves_as_it_was_told", listener::off_loopback_it_serves_as_it_was_told),
        trial(
            "profiles::each_gets_its_own_credential_and_never_the_adapters",
            profiles::each_gets_its_own_credential_and_never_the_adapters,
        ),
        trial("setup::each_instruction_file_arrives_once", setup::each_instruction_file_arrives_once),
        trial("setup::a_custom_agent_is_a_subagent", setup::a_custom_agent_is_a_subagent),
        trial("setup::an_http_server_serves_client_and_chat", setup::an_http_server_serves_client_and_chat),
        trial("sandbox::it_covers_every_way_to_run_a_command", sandbox::it_covers_every_way_to_run_a_command),
        trial("sandbox::stop_ends_a_command_gently_and_cleans_up", sandbox::stop_ends_a_command_gently_and_cleans_up),
        trial(
            "sandbox::a_networked_command_cannot_drive_the_adapter",
            sandbox::a_networked_command_cannot_drive_the_adapter,
        ),
        trial("sandbox::cost", sandbox::cost::print),
        trial("sandbox::domain_rules_need_real_codex", sandbox::domain_rules_need_real_codex),
    ];
    for policy in "rwnf".chars() {
        trials.extend([
            trial(&format!("sandbox::table::holds_for_root::{policy}"), move || sandbox::table::holds(policy, true)),
            trial(&format!("sandbox::table::holds_for_a_user::{policy}"), move || sandbox::table::holds(policy, false)),
            trial(&format!("sandbox::table::codex_agrees::{policy}"), move || sandbox::table::codex_agrees(policy)),
        ]);
    }
    for version in [CODEX_VERSION, OLDEST_CODEX_VERSION] {
        trials.extend([
            trial(&format!("terminal_client::chats_approves_and_resumes::{version}"), move || {
                terminal_client::chats_approves_and_resumes(version)
            }),
            trial(&format!("terminal_client::sends_its_token::{version}"), move || {
                terminal_client::sends_its_token(version)
            }),
        ]);
    }
    libtest_mimic::run(&arguments, trials).exit()
}

fn trial<F: Future<Output = Result<()>>>(name: &str, test: impl FnOnce() -> F + Send + 'static) -> Trial {
    let run = || tokio::runtime::Runtime::new()?.block_on(test()).map_err(|error| format!("{error:#}").into());
    Trial::test(name, run).with_ignored_flag(true)
}
