//! What an operation does to a cluster: worked out when it is accepted, applied when it ends.

use super::{Kind, Operation, OperationError, Proposal};
use crate::{
    control::{OperationRecord, PoolImpact},
    edit::Diff,
    gke::{Authority, Cluster, Pool, Sizes},
    ids,
    world::{Record, World},
};
use gkeform_model::{Code, api, json::JsonPath};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Default, Serialize, Deserialize)]
pub struct Effect {
    pub cluster: Diff,
    pub pools: Vec<PoolChange>,
    /// A new certificate authority.
    pub authority: Option<Authority>,
    /// Whether an IP rotation is open afterwards.
    pub rotating: Option<bool>,
    #[serde(default)]
    pub restarts_control_plane: bool,
    /// The pools whose nodes GKE recreates some time after the operation.
    #[serde(default)]
    pub recreated_later: Vec<String>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct PoolChange {
    pub pool: String,
    pub diff: Diff,
    pub sizes: Option<Sizes>,
    /// How many of the nodes that stay are replaced.
    pub recreated: u64,
}

impl PoolChange {
    /// Replaces all of a pool's nodes and changes nothing else.
    pub fn recreating(pool: &Pool) -> Self {
        Self { pool: pool.name().into(), recreated: pool.nodes(), ..Self::default() }
    }
}

impl From<PoolChange> for Effect {
    fn from(change: PoolChange) -> Self {
        Self { pools: vec![change], ..Self::default() }
    }
}

impl World {
    /// The journal's entry for a proposal.
    pub(super) fn describe(&self, proposal: &Proposal) -> OperationRecord {
        let Proposal { kind, effect, .. } = proposal;
        let cluster = &self.clusters[&proposal.cluster];
        let pool = proposal.pool.as_deref().and_then(|name| cluster.pool(name).ok());
        let (held, diff, message, version) = match (pool, effect.pools.first()) {
            (Some(pool), Some(change)) => (&pool.body, &change.diff, &api::NODE_POOL, "version"),
            _ => (&cluster.body, &effect.cluster, &api::CLUSTER, "currentMasterVersion"),
        };
        let changed = diff.paths(message);
        let mut record = OperationRecord {
            name: String::new(),
            operation_type: kind.name(),
            method: None,
            cluster: proposal.cluster.clone(),
            pool: proposal.pool.clone(),
            versions: diff.text(version).map(|new| (held.str_at(version).into(), new.into())),
            pools: impacts(proposal, cluster),
            restarts_control_plane: effect.restarts_control_plane
                || matches!(kind, Kind::UpgradeMaster | Kind::RepairCluster),
            changed,
            modelled_seconds: 0,
            start: self.now,
            end: self.now,
            done: false,
            error: None,
        };
        record.modelled_seconds = kind.seconds(&record, cluster);
        record
    }

    pub(super) fn conclude(&mut self, operation: &Operation, effect: Effect) {
        let (kind, name) = (operation.kind, &operation.record.cluster);
        let Some(cluster) = self.clusters.get_mut(name) else { return };
        let target = operation.record.pool.as_deref();
        let is_target = |pool: &Pool| target.is_none_or(|name| pool.name() == name);
        let mut touched: Vec<String> =
            effect.pools.iter().map(|change| change.pool.clone()).collect();
        if kind.creates_or_deletes() {
            touched.extend(
                cluster.pools.iter().filter(|pool| is_target(pool)).map(|pool| pool.name().into()),
            );
        }
        match (kind, &operation.fate) {
            (Kind::DeleteCluster, None) => drop(self.clusters.remove(name)),
            (Kind::DeleteNodePool, None) => {
                cluster.pools.retain(|pool| !is_target(pool));
                cluster.apply(effect);
            }
            (_, None) if operation.unhealthy => {
                cluster.apply(effect);
                let cause = OperationError {
                    code: Code::Unavailable as i64,
                    condition: None,
                    message: "The nodes were created, but none has registered with the cluster."
                        .into(),
                };
                if target.is_none() {
                    mark_broken(&mut cluster.body, "DEGRADED", &cause);
                }
                for pool in cluster.pools.iter_mut().filter(|pool| is_target(pool)) {
                    mark_broken(&mut pool.body, "RUNNING_WITH_ERROR", &cause);
                    pool.sizes.values_mut().for_each(|size| *size = 0);
                }
            }
            (_, None) => cluster.apply(effect),
            // What failed to come or to go stays behind, broken.
            (_, Some(error)) if kind.creates_or_deletes() => {
                if target.is_none() {
                    mark_broken(&mut cluster.body, "ERROR", error);
                }
                for pool in cluster.pools.iter_mut().filter(|pool| is_target(pool)) {
                    mark_broken(&mut pool.body, "ERROR", error);
                    if matches!(kind, Kind::CreateCluster | Kind::CreateNodePool) {
                        pool.sizes.values_mut().for_each(|size| *size = 0);
                    }
                }
            }
            (_, Some(_)) => {}
        }
        self.touch(Record::Cluster(name.clone()));
        for pool in touched {
            self.touch(Record::Pool(name.clone(), pool));
        }
    }
}

impl Cluster {
    pub fn apply(&mut self, effect: Effect) {
        self.as_loaded = false;
        effect.cluster.apply(&mut self.body);
        self.body.set_at("etag", ids::uuid());
        self.rotating = effect.rotating.unwrap_or(self.rotating);
        if let Some(authority) = effect.authority {
            self.authority = authority;
        }
        for change in effect.pools {
            let Some(pool) = self.pools.iter_mut().find(|pool| pool.name() == change.pool) else {
                continue;
            };
            change.diff.apply(&mut pool.body);
            pool.body.set_at("etag", ids::uuid());
            if let Some(sizes) = change.sizes {
                pool.sizes = sizes;
            }
        }
        self.note_node_version();
    }
}

fn mark_broken(body: &mut Value, status: &str, error: &OperationError) {
    body.set_at("status", status);
    body.set_at("statusMessage", error.message.as_str());
    body.set_at("conditions", json!([error.condition()]));
}

fn impacts(proposal: &Proposal, cluster: &Cluster) -> Vec<PoolImpact> {
    let impact = |pool: &Pool| {
        let mut impact = PoolImpact::default();
        match proposal.kind {
            Kind::CreateCluster | Kind::CreateNodePool => impact.booted = pool.nodes(),
            Kind::DeleteCluster | Kind::DeleteNodePool => impact.deleted = pool.nodes(),
            _ => {}
        }
        if proposal.effect.recreated_later.iter().any(|name| name == pool.name()) {
            impact.recreated_later = pool.nodes();
        }
        if let Some(change) = proposal.effect.pools.iter().find(|change| change.pool == pool.name())
        {
            let sizes = change.sizes.as_ref().unwrap_or(&pool.sizes);
            impact.booted = excess(sizes, &pool.sizes);
            impact.deleted = excess(&pool.sizes, sizes);
            impact.recreated = change.recreated;
        }
        (impact != PoolImpact::default()).then(|| PoolImpact { pool: pool.name().into(), ..impact })
    };
    let is_target = |pool: &&Pool| proposal.pool.as_ref().is_none_or(|name| pool.name() == name);
    cluster.pools.iter().filter(is_target).filter_map(impact).collect()
}

/// The nodes that `sizes` has beyond `others`, zone by zone.
fn excess(sizes: &Sizes, others: &Sizes) -> u64 {
    sizes.iter().map(|(zone, size)| size.saturating_sub(*others.get(zone).unwrap_or(&0))).sum()
}
