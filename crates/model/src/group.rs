//! A pool's instance groups. GKE does not report how many nodes a pool has; Compute Engine does.

use crate::json::JsonPath;
use serde_json::Value;
use std::collections::HashMap;

/// Instance groups, by the link that a pool has to their manager.
pub type Groups = HashMap<String, Group>;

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

impl Group {
    /// The project, zone and name in a link to a group's manager.
    pub fn parts_of(url: &str) -> Option<[&str; 3]> {
        match url.split('/').collect::<Vec<_>>()[..] {
            [.., "projects", project, "zones", zone, _, name] => Some([project, zone, name]),
            _ => None,
        }
    }
}
