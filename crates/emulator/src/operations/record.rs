//! Works out an operation's entry in the journal.

use super::{duration::modelled_seconds, proposal::Proposal};
use crate::{
    journal::{OperationRecord, PoolImpact},
    state::{Cluster, OperationKind, Pool, Sizes},
};
use gkeform_model::{api, json::JsonPath};
use jiff::Timestamp;

/// The journal's entry for a proposal.
pub fn describe(proposal: &Proposal, cluster: &Cluster, now: Timestamp) -> OperationRecord {
    let Proposal { kind, effect, .. } = proposal;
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
            || matches!(kind, OperationKind::UpgradeMaster | OperationKind::RepairCluster),
        changed,
        modelled_seconds: 0,
        start: now,
        end: now,
        done: false,
        error: None,
    };
    record.modelled_seconds = modelled_seconds(*kind, &record, cluster);
    record
}

fn impacts(proposal: &Proposal, cluster: &Cluster) -> Vec<PoolImpact> {
    let mut impacts = Vec::new();
    for pool in &cluster.pools {
        if proposal.pool.as_ref().is_some_and(|target| target != pool.name()) {
            continue;
        }
        let impact = impact_on(pool, proposal);
        if impact.booted + impact.recreated + impact.recreated_later + impact.deleted > 0 {
            impacts.push(impact);
        }
    }
    impacts
}

fn impact_on(pool: &Pool, proposal: &Proposal) -> PoolImpact {
    let mut impact = PoolImpact { pool: pool.name().into(), ..PoolImpact::default() };
    match proposal.kind {
        OperationKind::CreateCluster | OperationKind::CreateNodePool => {
            impact.booted = pool.nodes()
        }
        OperationKind::DeleteCluster | OperationKind::DeleteNodePool => {
            impact.deleted = pool.nodes()
        }
        _ => {}
    }
    let effect = &proposal.effect;
    if let Some(change) = effect.pools.iter().find(|change| change.pool == pool.name()) {
        let sizes = change.sizes.as_ref().unwrap_or(&pool.sizes);
        impact.booted = excess(sizes, &pool.sizes);
        impact.deleted = excess(&pool.sizes, sizes);
        impact.recreated = change.recreated;
    }
    if effect.recreated_later.iter().any(|name| name == pool.name()) {
        impact.recreated_later = pool.nodes();
    }
    impact
}

/// The nodes that `sizes` has beyond `others`, zone by zone.
fn excess(sizes: &Sizes, others: &Sizes) -> u64 {
    sizes.iter().map(|(zone, size)| size.saturating_sub(*others.get(zone).unwrap_or(&0))).sum()
}
