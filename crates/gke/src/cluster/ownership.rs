//! Which of a cluster's pools are its own, to change and to delete.
//!
//! State lists every pool of the cluster, those of other resources too. The cluster's own are named
//! in the attribute `declared_node_pools`, which outlasts a killed apply, as our notes do not.

use crate::{
    common::{is_troubled, name_of},
    notes::{Notes, Origin},
};
use gkeform_mapping::Forced;
use gkeform_value::{Path, Value};
use std::collections::HashSet;

/// What prior state and the configuration say about who owns each pool.
pub struct Ownership<'a> {
    /// `declared_node_pools`, or `None` if another tool or an earlier release wrote the state.
    recorded: Option<HashSet<&'a str>>,
    abandoned: HashSet<&'a str>,
    notes: &'a Notes,
}

impl<'a> Ownership<'a> {
    pub fn new(config: &'a Value, prior: &'a Value, notes: &'a Notes) -> Self {
        let recorded = prior.get("declared_node_pools");
        Self {
            recorded: (!recorded.is_null()).then(|| recorded.strs().collect()),
            abandoned: config.get("abandoned_node_pools").strs().collect(),
            notes,
        }
    }

    /// Whether nothing records which pools the configuration declared before.
    pub fn is_unrecorded(&self) -> bool {
        self.recorded.is_none() && self.notes.origin != Origin::Applied
    }

    /// Whether the cluster was imported, and has had no update since.
    pub fn is_imported(&self) -> bool {
        self.is_unrecorded() && self.notes.origin == Origin::Imported
    }

    /// Whether the cluster is to let go of the pool, and leave it running.
    pub fn is_abandoned(&self, name: &str) -> bool {
        self.abandoned.contains(name)
    }

    /// Whether an apply of ours has seen the pool through as one of the cluster's own.
    pub fn is_established(&self, name: &str) -> bool {
        self.recorded.as_ref().is_some_and(|recorded| recorded.contains(name))
    }

    /// Whether an apply of ours declared the pool in this cluster, and it has not been abandoned.
    pub fn is_ours(&self, name: &str) -> bool {
        (self.is_established(name) || self.notes.inline.contains_key(name))
            && !self.is_abandoned(name)
    }

    /// Whether the official provider's state listed the pool. That provider wants a block for every
    /// pool if there is any, so such a pool may have been declared if another was.
    pub fn is_inherited(&self, name: &str) -> bool {
        self.is_unrecorded()
            && self.notes.inherited_pools.contains(name)
            && !is_auto_provisioned(name)
            && !self.is_abandoned(name)
    }

    /// Whether a block may have declared the pool, although nothing records that.
    pub fn may_have_had_a_block(&self, name: &str) -> bool {
        self.is_inherited(name)
            || (self.is_imported() && !is_auto_provisioned(name) && !self.is_abandoned(name))
    }

    /// Why the pool has to be replaced whatever its block says, if it does.
    pub fn forced_by_status(&self, pool: &Value) -> Option<Forced> {
        let name = name_of(pool);
        let status = self.notes.statuses.get(name)?;
        // After a killed apply, only the missing entry shows that the pool's creation never ended.
        // A pool that is handed over lacks it too, so one that may run workloads is spared.
        let is_newcomer = self.recorded.is_some() && !self.is_established(name);
        let is_unusable = status == "ERROR" || pool.get("node_count").as_i64() == Some(0);
        let never_worked = is_troubled(status)
            && (self.notes.unfinished_pools.contains(name) || (is_newcomer && is_unusable));
        let reason = if status == "STOPPING" {
            "GKE is deleting it.".into()
        } else if never_worked {
            format!("Its creation failed, and its status is {status}.")
        } else {
            return None;
        };
        Some(Forced { path: Path::from("name"), reason })
    }
}

/// Node auto-provisioning gives its pools this prefix.
pub fn is_auto_provisioned(name: &str) -> bool {
    name.starts_with("nap-")
}
