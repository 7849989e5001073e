//! `externalAgentConfig/*`. Of all that Codex can import, only sessions apply: Claude Code reads its own set-up.

use std::path::PathBuf;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use uuid::Uuid;

use super::Call;
use crate::backend::replay;
use crate::client::{Replied, Reply};
use crate::import::{self, Reading, Source, Survey, title};
use crate::protocol::*;
use crate::thread::Hub;

const DEFAULT_MAX_SESSIONS: usize = 50;
const DEFAULT_MAX_AGE_DAYS: u32 = 30;
const DAY_MS: i64 = 24 * 60 * 60 * 1000;

notifications! {
    enum ImportNotice<'a>;

    "externalAgentConfig/import/progress" => Progress { import_id: &'a str, item_type_results: &'a [TypeResult] }
    "externalAgentConfig/import/completed" => Completed { import_id: &'a str, item_type_results: &'a [TypeResult] }
}

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
enum ItemType {
    AgentsMd,
    Config,
    Skills,
    Plugins,
    McpServerConfig,
    Subagents,
    Hooks,
    Commands,
    Memory,
    Sessions,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
struct MigrationItem {
    item_type: ItemType,
    description: String,
    cwd: Option<String>,
    details: Option<Details>,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
struct Details {
    sessions: Vec<Session>,
    #[serde(flatten, skip_deserializing)]
    rest: NothingElse,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct NothingElse {
    plugins: [(); 0],
    skills: [(); 0],
    mcp_servers: [(); 0],
    hooks: [(); 0],
    subagents: [(); 0],
    commands: [(); 0],
}

#[derive(Deserialize, Serialize)]
struct Session {
    path: String,
    cwd: PathBuf,
    title: Option<String>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TypeResult {
    item_type: ItemType,
    successes: Vec<Success>,
    failures: Vec<Failure>,
}

#[derive(Clone, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
struct Success {
    item_type: ItemType,
    cwd: Option<PathBuf>,
    source: Option<String>,
    target: Option<String>,
    title: Option<String>,
}

#[derive(Clone, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
struct Failure {
    item_type: ItemType,
    error_type: Option<String>,
    sub_error_type: Option<String>,
    failure_stage: String,
    message: String,
    cwd: Option<String>,
    source: Option<String>,
}

impl TypeResult {
    fn new(item_type: ItemType) -> Self {
        Self { item_type, successes: vec![], failures: vec![] }
    }

    fn fail(&mut self, stage: &str, message: String, source: Option<&str>) {
        self.failures.push(Failure {
            item_type: self.item_type,
            error_type: None,
            sub_error_type: (stage == "session_missing").then(|| "session_not_detected".into()),
            failure_stage: stage.into(),
            message,
            cwd: None,
            source: source.map(Into::into),
        });
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DetectParams {
    #[serde(default)]
    include_home: bool,
    max_session_age_days: Option<u32>,
    max_sessions: Option<usize>,
    migration_source: Option<String>,
}

#[derive(Default, Serialize)]
pub struct Detected {
    items: Vec<MigrationItem>,
    connectors: [(); 0],
}

pub async fn detect(call: Call, params: DetectParams) -> RpcResult<Detected> {
    if !params.include_home || params.migration_source.is_some_and(|source| source.eq_ignore_ascii_case("cursor")) {
        return Ok(Detected::default());
    }
    let oldest_ms = now_ms() - i64::from(params.max_session_age_days.unwrap_or(DEFAULT_MAX_AGE_DAYS)) * DAY_MS;
    let mut sessions = vec![];
    for source in import::survey(&call.hub, true).await?.new.into_iter().rev() {
        if source.updated_ms < oldest_ms || sessions.len() >= params.max_sessions.unwrap_or(DEFAULT_MAX_SESSIONS) {
            break;
        }
        if let Ok(Some(import::Chat { record, .. })) = source.read(&call.hub).await.chat {
            sessions.push(Session { path: source.path, title: Some(title(&record)), cwd: record.state.settings.cwd });
        }
    }
    let item = (!sessions.is_empty()).then(|| MigrationItem {
        item_type: ItemType::Sessions,
        description: format!(
            "Migrate recent sessions from {}",
            replay::projects(&call.hub.settings.claude_folder()).display()
        ),
        cwd: None,
        details: Some(Details { sessions, ..Details::default() }),
    });
    Ok(Detected { items: Vec::from_iter(item), connectors: [] })
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ImportParams {
    migration_items: Vec<MigrationItem>,
    provider_id: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Started {
    import_id: String,
}

/// Replies at once, and goes on if its client leaves.
pub async fn import(call: Call, params: ImportParams, reply: Reply<Started>) -> RpcResult<Replied> {
    let (hub, import_id) = (&call.hub, &Uuid::new_v4().to_string());
    let survey = import::survey(hub, true).await?;
    let replied = reply.send(&Started { import_id: import_id.clone() });
    let progress = |result: &TypeResult| {
        hub.clients.notify(&ImportNotice::Progress { import_id, item_type_results: std::slice::from_ref(result) })
    };
    let mut results = Vec::<TypeResult>::new();
    for MigrationItem { item_type, details, .. } in params.migration_items {
        let mut total =
            results.extract_if(.., |total| total.item_type == item_type).last().unwrap_or(TypeResult::new(item_type));
        let mut add = |result: TypeResult| {
            progress(&result);
            total.successes.extend(result.successes);
            total.failures.extend(result.failures);
        };
        let (checked, sources) = check(item_type, details.unwrap_or_default(), &survey);
        add(checked);
        for source in sources {
            let mut result = TypeResult::new(item_type);
            match bring(&call, source).await {
                Ok(success) => result.successes.extend(success),
                Err(fault) => result.fail("session_prepare", format!("{fault:#}"), Some(&source.path)),
            }
            add(result);
        }
        results.push(total);
    }
    if !results.is_empty() {
        let recorded = record(hub, import_id, params.provider_id, &results).await;
        recorded.unwrap_or_else(|error| tracing::warn!("{error}"));
        hub.clients.notify(&ImportNotice::Completed { import_id, item_type_results: &results });
    }
    Ok(replied)
}

/// Returns the refusals, and what is left to import. Only what the survey found is read, whatever path a client names.
fn check(item_type: ItemType, details: Details, survey: &Survey) -> (TypeResult, Vec<&Source>) {
    let (mut result, mut sources) = (TypeResult::new(item_type), vec![]);
    if item_type != ItemType::Sessions {
        result.fail("unsupported", "Only sessions are imported: Claude Code reads its own set-up.".into(), None);
        return (result, sources);
    }
    for Session { path, .. } in details.sessions {
        match survey.new.iter().find(|source| source.path == path) {
            Some(source) => sources.push(source),
            None if survey.imported.iter().any(|source| source.path == path) => {}
            None => {
                let message = format!("external agent session was not detected for import: {path}");
                result.fail("session_missing", message, Some(&path));
            }
        }
    }
    (result, sources)
}

async fn bring(Call { hub, client, .. }: &Call, source: &Source) -> anyhow::Result<Option<Success>> {
    let Reading { chat, skipped } = source.read(hub).await;
    skipped.iter().for_each(|part| tracing::warn!("skipped part of {}: {part}", source.path));
    let mut chat = chat?.ok_or_else(|| anyhow::anyhow!("it holds no chat to import"))?;
    chat.record.state.originator = client.name().into();
    let success = Success {
        item_type: ItemType::Sessions,
        cwd: Some(chat.record.state.settings.cwd.clone()),
        source: Some(source.path.clone()),
        target: Some(chat.record.id.clone()),
        title: Some(title(&chat.record)),
    };
    Ok(chat.keep(hub).await?.then_some(success))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RecordParams {
    provider_id: String,
    item_type_results: Vec<TypeResult>,
}

pub async fn record_history(call: Call, params: RecordParams) -> RpcResult<Started> {
    let import_id = Uuid::new_v4().to_string();
    record(&call.hub, &import_id, Some(params.provider_id), &params.item_type_results).await?;
    Ok(Started { import_id })
}

/// A stored format.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct History {
    import_id: String,
    provider_id: Option<String>,
    completed_at_ms: i64,
    successes: Vec<Success>,
    failures: Vec<Failure>,
}

async fn record(hub: &Hub, id: &str, provider_id: Option<String>, results: &[TypeResult]) -> anyhow::Result<()> {
    let history = History {
        import_id: id.into(),
        provider_id,
        completed_at_ms: now_ms(),
        successes: results.iter().flat_map(|result| result.successes.clone()).collect(),
        failures: results.iter().flat_map(|result| result.failures.clone()).collect(),
    };
    hub.store.run(move |database| database.add_import_history(&history)).await
}

#[derive(Serialize)]
pub struct Histories {
    data: Vec<Box<RawValue>>,
    connectors: [(); 0],
}

pub async fn read_histories(call: Call, _: IgnoredAny) -> RpcResult<Histories> {
    Ok(Histories { data: call.hub.store.run(|database| database.import_histories()).await?, connectors: [] })
}
