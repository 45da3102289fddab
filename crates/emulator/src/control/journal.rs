//! The record of operations and requests that benchmarks and rehearsals read.

use super::Subject;
use crate::{reply::Failure, world::World};
use gkeform_model::ClusterName;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, VecDeque};

const MAX_REFUSALS: usize = 1_000;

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
        let pool = self.pool.as_ref().map(|pool| format!("/{pool}"));
        format!("{}{}", self.cluster.cluster, pool.unwrap_or_default())
    }

    /// What it does and how it ended, on one line.
    pub fn summary(&self) -> String {
        let change = match &self.versions {
            Some((from, to)) => format!("{from} to {to}"),
            None => self.changed.join(", "),
        };
        let nodes = [
            (self.nodes_booted(), "booted"),
            (self.nodes_recreated(), "recreated"),
            (self.nodes_recreated_later(), "to be recreated later"),
            (self.nodes_deleted(), "deleted"),
        ];
        let nodes = nodes.into_iter().filter(|(count, _)| *count > 0);
        let mut parts = vec![change];
        parts.extend(nodes.map(|(count, what)| {
            format!("{count} node{} {what}", if count == 1 { "" } else { "s" })
        }));
        if self.restarts_control_plane {
            parts.push("control plane restarted".into());
        }
        parts.extend(self.method.is_none().then(|| "begun by GKE".into()));
        parts.extend((!self.done).then(|| "running".into()));
        parts.extend(self.error.as_ref().map(|error| format!("failed: {error}")));
        parts.retain(|part| !part.is_empty());
        parts.join("; ")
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
    /// Nodes that are replaced after the operation: in a maintenance window, or at their next upgrade.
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

#[derive(Default)]
pub struct Traffic {
    requests: BTreeMap<String, u64>,
    refusals: VecDeque<RefusedRequest>,
}

impl Traffic {
    pub fn count(&mut self, subject: &Subject, failure: Option<&Failure>) {
        *self.requests.entry(subject.method.into()).or_default() += 1;
        let telling =
            |failure: &&Failure| subject.verb != "GET" || failure.code.http_status() != 404;
        let Some(failure) = failure.filter(telling) else { return };
        if self.refusals.len() == MAX_REFUSALS {
            self.refusals.pop_front();
        }
        self.refusals.push_back(RefusedRequest {
            method: subject.method.into(),
            path: subject.path.into(),
            status: failure.code.name().into(),
            message: failure.message.chars().take(2_000).collect(),
        });
    }
}

/// The resource that holds the serial number of the journal's first operation.
const START: &str = "journal/start";

impl World {
    pub fn journal(&self) -> Journal {
        let start = self.resources.get(START).and_then(|start| start.as_u64()).unwrap_or(0);
        Journal {
            now: self.now,
            operations: self.operations.since(start).map(|op| op.record.clone()).collect(),
            requests: self.traffic.requests.clone(),
            refusals: self.traffic.refusals.iter().cloned().collect(),
        }
    }

    pub(super) fn clear_journal(&mut self) {
        self.traffic = Traffic::default();
        self.save_resource(START.into(), self.operations.next_serial().into());
    }
}
