//! A skill's `agents/openai.yaml`: how clients show it, and what it needs.

use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::setup::front_matter::{self, line};
use crate::system::files;

#[derive(Default, Serialize)]
pub struct Card {
    #[serde(skip_serializing_if = "Option::is_none")]
    interface: Option<Interface>,
    #[serde(skip_serializing_if = "Option::is_none")]
    dependencies: Option<Dependencies>,
    /// Whether the skill is only for a user who names it.
    #[serde(skip)]
    pub is_by_name: bool,
}

#[derive(Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
struct Interface {
    display_name: Option<String>,
    short_description: Option<String>,
    icon_small: Option<PathBuf>,
    icon_large: Option<PathBuf>,
    brand_color: Option<String>,
    default_prompt: Option<String>,
}

#[derive(Deserialize, Serialize)]
struct Dependencies {
    tools: Vec<Dependency>,
}

#[derive(Deserialize, Serialize)]
struct Dependency {
    r#type: String,
    value: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    transport: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    command: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    url: Option<String>,
}

impl Card {
    /// As in Codex, a skill works without whatever is wrong here.
    pub fn read(skill: &Path) -> Self {
        let text = files::read_text(&skill.join("agents/openai.yaml")).ok().flatten();
        let Some(card) = text.and_then(|text| front_matter::yaml(&text).ok()) else { return Self::default() };
        let icon = |field: &Value| {
            let path: PathBuf = skill.join(field.as_str()?).components().collect();
            let stays_inside = path.components().all(|part| part != Component::ParentDir);
            (stays_inside && path.starts_with(skill.join("assets"))).then_some(path)
        };
        let is_colour =
            |text: &String| text.len() == 7 && text.strip_prefix('#').is_some_and(|rgb| hex::decode(rgb).is_ok());
        let shown = &card["interface"];
        let interface = Interface {
            display_name: line(&shown["display_name"]),
            short_description: line(&shown["short_description"]),
            icon_small: icon(&shown["icon_small"]),
            icon_large: icon(&shown["icon_large"]),
            brand_color: line(&shown["brand_color"]).filter(is_colour),
            default_prompt: line(&shown["default_prompt"]),
        };
        Self {
            interface: Some(interface).filter(|interface| *interface != Interface::default()),
            dependencies: Dependencies::deserialize(&card["dependencies"]).ok().filter(|needs| !needs.tools.is_empty()),
            is_by_name: card["policy"]["allow_implicit_invocation"] == false,
        }
    }
}
