//! Claude Code has its own login, so no OpenAI account is ever needed.
//!
//! The App hides other providers' models and holds back queued messages unless it is told that
//! the account is Amazon Bedrock's. Other clients are told that there is none.

use serde::Serialize;

use super::Call;
use crate::protocol::{Empty, RpcResult};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct AccountResponse {
    account: Option<Bedrock>,
    requires_openai_auth: bool,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "amazonBedrock")]
struct Bedrock {}

pub async fn read(call: Call, _: Empty) -> RpcResult<AccountResponse> {
    Ok(AccountResponse { account: call.client.is_desktop_app().then_some(Bedrock {}), requires_openai_auth: false })
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct AuthStatus {
    auth_method: Option<&'static str>,
    auth_token: (),
    requires_openai_auth: bool,
}

pub async fn auth_status(call: Call, _: Option<Empty>) -> RpcResult<AuthStatus> {
    let auth_method = call.client.is_desktop_app().then_some("amazonBedrock");
    Ok(AuthStatus { auth_method, auth_token: (), requires_openai_auth: false })
}
