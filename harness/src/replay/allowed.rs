//! All that a replayed client may send. What is not listed here is left out.

/// None of these runs a command, names a file or reaches another host.
const METHODS: &str = "
    initialize account/read getAuthStatus account/bedrock/checkGovCloudRequirements
    model/list modelProvider/list modelProvider/capabilities/read collaborationMode/list permissionProfile/list
    config/read config/value/write config/batchWrite configRequirements/read experimentalFeature/list
    skills/list hooks/list plugin/installed mcpServerStatus/list project/list threadSection/list
    thread/start thread/resume thread/fork thread/read thread/list thread/loaded/list thread/search
    thread/turns/list thread/items/list thread/timeline/list thread/name/set thread/settings/update
    thread/unsubscribe thread/archive thread/unarchive thread/delete thread/revert thread/compact/start
    thread/goal/get thread/goal/clear thread/queue/list thread/attachment/list thread/backgroundTerminals/list
    turn/start turn/steer turn/interrupt review/start";

/// The keys of Codex's configuration that hold a plain choice.
const CONFIG_KEYS: &str = "
    model model_reasoning_effort model_reasoning_summary model_verbosity approval_policy sandbox_mode
    personality service_tier";

/// What is done with a field's value.
#[derive(Clone, Copy, PartialEq)]
pub enum Rule {
    /// A number, a switch or a word stays. The fields of a map go by their own rules.
    Keep,
    /// A list of such values. Elsewhere a list could give a map's fields by position, past their rules.
    List,
    /// Stays whole: the server only shows it to the model.
    Data,
    /// Becomes the scratch workspace.
    Folder,
    /// An id or a cursor, which becomes the one that the target gave.
    Handle,
    Model,
    Provider,
    /// A map of configuration keys.
    Config,
    /// What the user sent. Only text stays.
    Input,
}

const FIELDS: [(Rule, &str); 9] = [
    (
        Rule::Keep,
        "clientInfo name title version capabilities experimentalApi requestAttestation
        requiredHumanApproval mcpServerOpenaiFormElicitation
        approvalPolicy granular sandbox_approval rules mcp_elicitations request_permissions skill_approval
        approvalsReviewer permissions sandbox sandboxPolicy type networkAccess excludeSlashTmp excludeTmpdirEnvVar
        collaborationMode mode settings reasoning_effort developer_instructions effort summary personality serviceTier
        baseInstructions developerInstructions ephemeral historyMode threadSource serviceName sessionStartSource
        clientUserMessageId turnTrigger excludeTurns includeTurns initialTurnsPage itemsView
        limit sortKey sortDirection searchTerm archived sectionId currentAccountOnly useStateDbOnly
        includeHidden includeLayers forceReload detail target instructions delivery
        keyPath value mergeStrategy reloadUserConfig",
    ),
    (Rule::List, "optOutNotificationMethods sourceKinds edits"),
    (Rule::Data, "outputSchema dynamicTools additionalContext"),
    (Rule::Folder, "cwd cwds writableRoots runtimeWorkspaceRoots"),
    (Rule::Handle, "threadId ancestorThreadId parentThreadId turnId expectedTurnId lastTurnId beforeTurnId cursor"),
    (Rule::Model, "model"),
    (Rule::Provider, "modelProvider modelProviders"),
    (Rule::Config, "config"),
    (Rule::Input, "input"),
];

pub fn is_method(method: &str) -> bool {
    lists(METHODS, method)
}

pub fn is_config_key(key: &str) -> bool {
    lists(CONFIG_KEYS, key)
}

pub fn rule_of(field: &str) -> Option<Rule> {
    FIELDS.iter().find(|(_, fields)| lists(fields, field)).map(|(rule, _)| *rule)
}

fn lists(words: &str, word: &str) -> bool {
    words.split_whitespace().any(|listed| listed == word)
}
