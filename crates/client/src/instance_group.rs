//! One instance group.

use gkeform_model::json::JsonPath;
use serde_json::Value;

/// A pool's nodes in one zone, as their manager reports them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Group {
    /// How many nodes there should be.
    pub size: i64,
    /// The link to the group itself, where the pool links to its manager.
    pub instance_group: String,
}

impl From<&Value> for Group {
    fn from(manager: &Value) -> Self {
        let size = manager.int_at("targetSize").unwrap_or_default();
        Self { size, instance_group: manager.str_at("instanceGroup").into() }
    }
}
