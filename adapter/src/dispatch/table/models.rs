//! Models, and the settings that clients save.

use super::{Method, NOT_BUILT};
use crate::services::{config, models};

pub fn methods() -> Vec<Method> {
    vec![
        Method::served("model/list", models::list),
        Method::served("config/read", config::read),
        Method::served("config/value/write", config::write),
        Method::served("config/batchWrite", config::write_batch),
        Method::constant("modelProvider/capabilities/read", r#"{"imageGeneration":false,"webSearch":true}"#),
        Method::refused("thread/memoryMode/set", NOT_BUILT).experimental(),
    ]
}
