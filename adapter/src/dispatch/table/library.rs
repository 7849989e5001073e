//! Finding, reading and arranging stored threads.

use super::Method;
use super::cancel::cancellable;
use crate::services::history;
use crate::services::library::*;

const CANCELLED: &str = "thread search cancelled";

pub fn methods() -> Vec<Method> {
    let stable = [
        Method::served("thread/list", list::list).experimental_fields(&[
            "ancestorThreadId",
            "attachedToThreadId",
            "includeAttachedThreads",
            "parentThreadId",
            "projectId",
        ]),
        Method::served("thread/read", history::read),
        Method::served("thread/turns/list", history::turns),
        Method::served("thread/items/list", history::items),
        Method::served("thread/turns/items/list", history::turn_items),
        Method::served("thread/metadata/update", metadata::update)
            .experimental_fields(&["daybreakEnabled", "projectId"]),
        Method::served("getConversationSummary", metadata::summary),
        Method::served("threadSection/list", sections::list),
        Method::served("threadSection/create", sections::create),
        Method::served("threadSection/update", sections::update),
        Method::served("threadSection/delete", sections::delete),
        Method::replying("thread/section/move", sections::move_thread),
        Method::replying("thread/attachment/add", attachments::add),
        Method::replying("thread/attachment/remove", attachments::remove),
        Method::served("thread/attachment/list", attachments::list),
        Method::served("thread/attachmentOwner/list", attachments::owners),
    ];
    let experimental = [
        Method::served("thread/items/read", history::read_items),
        Method::served("thread/timeline/list", timeline::list),
        Method::served("thread/metadata/list", timeline::facts),
        Method::served("thread/readState/update", read_state::update),
        Method::served("thread/searchOccurrences", occurrences::list),
        Method::served("project/list", projects::list),
        Method::served("project/read", projects::read),
        Method::served("project/create", projects::create),
        Method::served("project/import", projects::create),
        Method::served("project/update", projects::update),
        Method::served("project/move", projects::reorder),
        Method::served("project/delete", projects::delete),
    ]
    .into_iter()
    .chain(cancellable(["thread/search", "thread/search/cancel"], CANCELLED, search::search))
    .chain(cancellable(["thread/search/stream", "thread/search/stream/cancel"], CANCELLED, search::stream));
    stable.into_iter().chain(experimental.map(Method::experimental)).collect()
}
