//! What the provider notes beside a resource's state, in the engine's `private` field.
//!
//! The official provider reads that field as a JSON object and ignores our key, so state can move
//! both ways. State that it wrote has no notes, and must work without them.

use gkeform_value::Value;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use std::collections::BTreeMap;

const KEY: &str = "gkeform.v1";

/// The notes on one cluster or pool.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Memory {
    /// How the resource came into state.
    pub origin: Origin,
    /// The attribute that forbids deleting it. A plan for `-replace` sees notes but no state.
    pub protected_by: Option<String>,
    /// Why its creation failed, for as long as GKE reports it as broken.
    pub failure: Option<String>,
    /// Values that GKE chose for the cluster's arguments that were left out.
    pub filled: Filled,
    /// A pool's own notes, or a cluster's on the default pool that `node_config` describes.
    pub pool: Option<PoolNotes>,
    /// The inline pools that the cluster's configuration declared, and so may delete.
    pub inline: BTreeMap<String, PoolNotes>,
}

/// API values by the path of their argument.
pub type Filled = BTreeMap<String, Json>;

/// How a resource came into state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    /// The official provider applied it last.
    #[default]
    Migrated,
    /// It was imported, and nothing has been applied since.
    Imported,
    /// We applied it last.
    Applied,
}

/// What a pool's configuration said when it was last applied.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PoolNotes {
    /// Its `node_count`, which the autoscaler may move away from.
    pub node_count: Option<i64>,
    /// Its `version`, which auto-upgrade may move away from.
    pub version: Option<String>,
    /// It set node labels, so leaving them out now removes them.
    pub labels: bool,
    /// Values that GKE chose for arguments that were left out.
    pub filled: Filled,
    /// The notes before this apply. A pin that it drops lasts until the next refresh, as planned.
    #[serde(skip)]
    pub previous: Option<Box<Self>>,
}

impl PoolNotes {
    /// These notes, and then the previous ones.
    pub fn and_previous(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(self.previous.as_deref())
    }

    /// The notes on a configuration that has just been applied.
    pub fn of(config: &Value, filled: Filled) -> Self {
        Self {
            node_count: config.get("node_count").as_i64(),
            version: config.get("version").as_nonempty_str().map(Into::into),
            labels: !config.get("node_config").first().get("labels").is_null(),
            filled,
            previous: None,
        }
    }
}

impl Memory {
    /// Reads the notes. Anything else counts as none, which is always safe.
    pub fn load(private: &[u8]) -> Self {
        let mut all: Json = serde_json::from_slice(private).unwrap_or_default();
        let ours = all.get_mut(KEY).map(Json::take).unwrap_or_default();
        serde_json::from_value(ours).unwrap_or_default()
    }

    /// After a failed update, a value that is still there was not GKE's choice: its reset may
    /// never have been sent. Only a pool that `is_new` can have told us anything.
    pub fn forget_fills_since(&mut self, before: &Self, is_new: impl Fn(&str) -> bool) {
        let fills =
            |notes: Option<&PoolNotes>| notes.map(|it| it.filled.clone()).unwrap_or_default();
        self.filled = before.filled.clone();
        if let Some(notes) = &mut self.pool {
            notes.filled = fills(before.pool.as_ref());
        }
        for (name, notes) in self.inline.iter_mut().filter(|(name, _)| !is_new(name)) {
            notes.filled = fills(before.inline.get(name));
        }
    }

    /// The bytes for the engine to keep.
    pub fn save(&self) -> Vec<u8> {
        json!({ KEY: self }).to_string().into_bytes()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_format_still_loads() {
        let stored = br#"{"gkeform.v1": {"origin": "applied", "protected_by": "deletion_policy", "failure": null,
            "filled": {}, "pool": null, "inline": {"web": {"node_count": 2, "version": "1.34",
            "labels": true, "filled": {"node_config.gvnic": {"enabled": true}}}}}}"#;
        let memory = Memory::load(stored);
        assert_eq!((memory.origin, memory.inline["web"].node_count), (Origin::Applied, Some(2)));
        assert_eq!(Memory::load(&memory.save()), memory);
    }

    #[test]
    fn other_providers_notes_count_as_none() {
        for private in [&b""[..], b"null", b"[1]", br#"{"schema_version": "2"}"#, b"\xff"] {
            assert_eq!(Memory::load(private), Memory::default());
        }
    }
}
