//! Finding, reading and arranging stored threads.

use super::{Method, NO_ENTRIES, NOT_BUILT, refuse};
use crate::services::history;

pub fn methods() -> Vec<Method> {
    let mut methods = vec![
        Method::served("thread/list", history::list).experimental_fields(&[
            "ancestorThreadId",
            "attachedToThreadId",
            "includeAttachedThreads",
            "parentThreadId",
            "projectId",
        ]),
        Method::served("thread/read", history::read),
        Method::served("thread/turns/list", history::turns),
        Method::served("thread/items/list", history::items),
        Method::constant("project/list", NO_ENTRIES).experimental().empty(),
        Method::constant("threadSection/list", NO_ENTRIES).empty(),
        Method::constant("thread/attachment/list", NO_ENTRIES).empty(),
    ];
    methods.extend(refuse(NOT_BUILT, MISSING));
    methods
}

const MISSING: &str = "
    thread/metadata/update thread/attachment/add thread/attachmentOwner/list thread/attachment/remove
    thread/section/move project/read* project/create* project/import* project/update* project/move* project/delete*
    threadSection/create threadSection/update threadSection/delete thread/search* thread/search/stream*
    thread/search/cancel* thread/search/stream/cancel* thread/searchOccurrences* thread/readState/update*
    thread/metadata/list* thread/items/read* thread/timeline/list* getConversationSummary";
