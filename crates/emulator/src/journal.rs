//! The record of operations and requests that benchmarks and rehearsals read.

use crate::reply::{Failure, RequestLabel};
use gkeform_model::ClusterName;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, VecDeque};

const MAX_REFUSALS: usize = 1_000;

/// The error in which a cancelled operation ends.
pub const CANCELLED: &str = "Operation was aborted.";

/// What has happened in an emulator. As JSON it is the answer to `GET /emulator/journal`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Journal {
    /// The emulator's time.
    pub now: Timestamp,
    /// The operations, in the order in which they began.
    pub operations: Vec<OperationRecord>,
    /// How often each method was called since the emulator started, such as `clusters.get`,
    /// `nodePools.update` or `compute GET instanceGroupManagers`.
    pub requests: BTreeMap<String, u64>,
    /// The latest 1,000 refusals, leaving out reads that found nothing.
    pub refusals: Vec<RefusedRequest>,
}

impl Journal {
    /// The requests of all methods.
    pub fn request_count(&self) -> u64 {
        self.requests.values().sum()
    }

    /// The nodes added by all operations.
    pub fn nodes_booted(&self) -> u64 {
        self.operations.iter().map(OperationRecord::nodes_booted).sum()
    }

    /// The nodes replaced by all operations.
    pub fn nodes_recreated(&self) -> u64 {
        self.operations.iter().map(OperationRecord::nodes_recreated).sum()
    }
}

/// One operation. It names what changed but holds no values apart from versions, so it is safe to
/// publish.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct OperationRecord {
    /// GKE's name for it.
    pub name: String,
    /// GKE's type, such as `UPGRADE_NODES`.
    pub operation_type: String,
    /// The method that asked for it, such as `nodePools.update`. `None` if GKE began it.
    pub method: Option<String>,
    /// The cluster.
    pub cluster: ClusterName,
    /// The pool, if it acts on one.
    pub pool: Option<String>,
    /// The API fields of the cluster or pool that it changes.
    pub changed: Vec<String>,
    /// The version before and after, if it is an upgrade.
    pub versions: Option<(String, String)>,
    /// What it does to nodes.
    pub pools: Vec<PoolImpact>,
    /// Whether the control plane restarts, which a zonal cluster's users notice.
    #[serde(default)]
    pub restarts_control_plane: bool,
    /// How long it would take on GKE. This is a model, not a measurement.
    pub modelled_seconds: u64,
    /// When it began, on the emulator's clock.
    pub start: Timestamp,
    /// When it ended or will end.
    pub end: Timestamp,
    /// Whether it has ended.
    pub done: bool,
    /// Why it failed.
    pub error: Option<String>,
}

impl OperationRecord {
    /// `CLUSTER` or `CLUSTER/POOL`.
    pub fn target(&self) -> String {
        match &self.pool {
            Some(pool) => format!("{}/{pool}", self.cluster.cluster),
            None => self.cluster.cluster.clone(),
        }
    }

    /// What it does and how it ended, on one line.
    pub fn summary(&self) -> String {
        let mut parts = self.effects(self.done);
        if self.method.is_none() {
            parts.push("begun by GKE".into());
        }
        if !self.done {
            parts.push("running".into());
        }
        match self.error.as_deref() {
            Some(CANCELLED) => parts.push("cancelled".into()),
            Some(error) => parts.push(format!("failed: {error}")),
            None => {}
        }
        parts.join("; ")
    }

    /// What it changes and what that disturbs, worded as results or as things still to come.
    pub(crate) fn effects(&self, have_happened: bool) -> Vec<String> {
        let mut parts = Vec::new();
        if let Some((from, to)) = &self.versions {
            parts.push(format!("{from} to {to}"));
        } else if !self.changed.is_empty() {
            parts.push(self.changed.join(", "));
        }
        let tense = if have_happened { "" } else { "to be " };
        for (count, tense, what) in [
            (self.nodes_booted(), tense, "booted"),
            (self.nodes_recreated(), tense, "recreated"),
            (self.nodes_recreated_later(), "to be ", "recreated later"),
            (self.nodes_deleted(), tense, "deleted"),
        ] {
            match count {
                0 => {}
                1 => parts.push(format!("1 node {tense}{what}")),
                _ => parts.push(format!("{count} nodes {tense}{what}")),
            }
        }
        if self.restarts_control_plane {
            parts.push(format!("control plane {tense}restarted"));
        }
        parts
    }

    /// The nodes that it adds.
    pub fn nodes_booted(&self) -> u64 {
        self.pools.iter().map(|pool| pool.booted).sum()
    }

    /// The nodes that it replaces.
    pub fn nodes_recreated(&self) -> u64 {
        self.pools.iter().map(|pool| pool.recreated).sum()
    }

    /// The nodes that must be replaced some time after it.
    pub fn nodes_recreated_later(&self) -> u64 {
        self.pools.iter().map(|pool| pool.recreated_later).sum()
    }

    /// The nodes that it removes for good.
    pub fn nodes_deleted(&self) -> u64 {
        self.pools.iter().map(|pool| pool.deleted).sum()
    }
}

/// What an operation does to one pool's nodes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PoolImpact {
    /// The pool's name.
    pub pool: String,
    /// Nodes added.
    pub booted: u64,
    /// Nodes drained and replaced.
    pub recreated: u64,
    /// Nodes that GKE replaces after the operation, when the maintenance policy allows.
    pub recreated_later: u64,
    /// Nodes removed for good.
    pub deleted: u64,
}

/// A request that got an error.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RefusedRequest {
    /// The method, as in [`Journal::requests`].
    pub method: String,
    /// The path.
    pub path: String,
    /// The canonical code, such as `INVALID_ARGUMENT`.
    pub status: String,
    /// The message.
    pub message: String,
}

/// The requests since the emulator started. They are not saved.
#[derive(Default)]
pub struct RequestLog {
    requests: BTreeMap<String, u64>,
    refusals: VecDeque<RefusedRequest>,
}

impl RequestLog {
    pub fn counts(&self) -> BTreeMap<String, u64> {
        self.requests.clone()
    }

    pub fn refusals(&self) -> Vec<RefusedRequest> {
        self.refusals.iter().cloned().collect()
    }

    pub fn count(&mut self, label: &RequestLabel, failure: Option<&Failure>) {
        *self.requests.entry(label.method.into()).or_default() += 1;
        let Some(failure) = failure else { return };
        // Clients read what may not exist all the time, so that is no refusal worth keeping.
        if label.verb == "GET" && failure.code.http_status() == 404 {
            return;
        }
        if self.refusals.len() == MAX_REFUSALS {
            self.refusals.pop_front();
        }
        self.refusals.push_back(RefusedRequest {
            method: label.method.into(),
            path: label.path.into(),
            status: failure.code.name().into(),
            message: failure.message.chars().take(2_000).collect(),
        });
    }
}
