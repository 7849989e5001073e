//! Models, and the settings that clients save.

use super::Method;
use crate::services::{config, memories, models};

pub fn methods() -> Vec<Method> {
    vec![
        Method::served("model/list", models::list),
        Method::served("config/read", config::read),
        Method::served("config/value/write", config::write),
        Method::served("config/batchWrite", config::write_batch),
        Method::served("modelProvider/capabilities/read", models::capabilities),
        Method::served("experimentalFeature/list", memories::list_features),
        Method::served("experimentalFeature/enablement/set", memories::enable_features),
        Method::replying("thread/memoryMode/set", memories::set_mode).experimental(),
    ]
}
