//! What each resource of a plan means to do with each pool, so that two cannot be at odds.

use gkeform_gke::{common::DEFAULT_POOL, wording::append};
use gkeform_model::{ClusterName, PoolName};
use gkeform_value::Diagnostic;
use std::{
    collections::{HashMap, HashSet},
    sync::{Mutex, MutexGuard, PoisonError},
};

/// What one resource's plan says of a pool.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    /// A cluster that exists declares it, by a `node_pool` block or by `node_config`.
    Block,
    /// A cluster that is yet to be created declares it.
    BlockOfNewCluster,
    /// A cluster's update deletes it, or may.
    ClusterDeletes,
    /// A pool resource has it in state, and keeps that name.
    ResourceKeeps,
    /// A pool resource creates it.
    ResourceCreates,
    /// A pool resource deletes it.
    ResourceDeletes,
}

/// The claims so far. Of two that are at odds, whichever comes second gets the error.
#[derive(Default)]
pub struct Claims(Mutex<Ledger>);

#[derive(Default)]
struct Ledger {
    by_pool: HashMap<PoolName, Vec<Claim>>,
    /// The pools that each new cluster declares.
    of_new_clusters: Vec<HashSet<String>>,
    /// The pools that resources create in the first new cluster, while it is the only one.
    in_first_new_cluster: HashSet<String>,
    /// The clusters that have `node_pool` blocks, as far as their names are known.
    with_blocks: HashSet<ClusterName>,
}

impl Claims {
    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds a claim, and returns the error if it is at odds with an earlier one.
    pub fn add(&self, pool: PoolName, claim: Claim) -> Option<Diagnostic> {
        let name = pool.pool.clone();
        let mut ledger = self.ledger();
        let claims = ledger.by_pool.entry(pool).or_default();
        let conflict =
            claims.iter().find_map(|other| conflict(&name, claim.min(*other), claim.max(*other)));
        claims.push(claim);
        conflict
    }

    /// Adds a cluster that is to be created with these pools. Its name may not be known yet.
    pub fn add_new_cluster(
        &self,
        cluster: Option<ClusterName>,
        pools: &[String],
    ) -> Vec<Diagnostic> {
        self.ledger().of_new_clusters.push(pools.iter().cloned().collect());
        let Some(cluster) = cluster else { return Vec::new() };
        pools
            .iter()
            .filter_map(|name| self.add(cluster.pool(name), Claim::BlockOfNewCluster))
            .collect()
    }

    /// Notes that a cluster has `node_pool` blocks.
    pub fn add_blocks(&self, cluster: ClusterName) {
        self.ledger().with_blocks.insert(cluster);
    }

    /// Whether a cluster of this plan has `node_pool` blocks. One that is unknown is taken for the
    /// plan's only new cluster.
    pub fn has_blocks(&self, cluster: Option<&ClusterName>) -> bool {
        let ledger = self.ledger();
        match (cluster, &ledger.of_new_clusters[..]) {
            (Some(cluster), _) => ledger.with_blocks.contains(cluster),
            (None, [pools]) => pools.iter().any(|name| name != DEFAULT_POOL),
            (None, _) => false,
        }
    }

    /// Adds a pool resource whose cluster is unknown, as the id of a new cluster is. The engine has
    /// planned that cluster already, so there is a conflict if there is one with every new cluster.
    pub fn add_to_new_cluster(&self, name: &str) -> Option<Diagnostic> {
        let mut ledger = self.ledger();
        let clusters = &ledger.of_new_clusters;
        if !clusters.is_empty() && clusters.iter().all(|pools| pools.contains(name)) {
            return conflict_in_unknown_cluster(name, Claim::BlockOfNewCluster);
        }
        if clusters.len() == 1 && !ledger.in_first_new_cluster.insert(name.into()) {
            return conflict_in_unknown_cluster(name, Claim::ResourceCreates);
        }
        None
    }
}

fn conflict_in_unknown_cluster(name: &str, other: Claim) -> Option<Diagnostic> {
    let way_out = "The resource's `cluster` is not known until apply. If it is another cluster, refer to \
                   that by its `name` and `location`.";
    Some(append(conflict(name, other, Claim::ResourceCreates)?, way_out))
}

/// The error for two claims on one pool, given in their order, if they are at odds.
fn conflict(name: &str, first: Claim, second: Claim) -> Option<Diagnostic> {
    use Claim::{
        Block, BlockOfNewCluster, ClusterDeletes, ResourceCreates, ResourceDeletes, ResourceKeeps,
    };
    let twice = format!("Node pool `{name}` is declared twice");
    let still_wanted = format!("This plan would delete node pool `{name}`, which is still wanted");
    let (summary, detail) = match (first, second) {
        (Block | BlockOfNewCluster, ResourceKeeps | ResourceCreates) => (
            twice,
            format!(
                "Its cluster declares it, by a `node_pool` block or by `node_config`, and so does a \
                 `google_container_node_pool`. Each would undo the other's changes.\n\nTo leave the \
                 pool to the resource, remove it from the cluster and add {name:?} to the cluster's \
                 `abandoned_node_pools`. To leave it to the cluster, {FORGET}"
            ),
        ),
        (ResourceKeeps | ResourceCreates, ResourceKeeps | ResourceCreates) => (
            twice,
            format!(
                "Two `google_container_node_pool` resources have this name in the same cluster. \
                 Rename the one that is new, or {FORGET}"
            ),
        ),
        (ClusterDeletes, ResourceKeeps) => (
            still_wanted,
            format!(
                "A `google_container_node_pool` manages the pool, but the cluster resource would \
                 delete it, because its `node_pool` block is gone or `remove_default_node_pool` \
                 is turned on.\n\nTo keep the pool, add {name:?} to the cluster's \
                 `abandoned_node_pools`. To delete it, remove the resource."
            ),
        ),
        (Block | ResourceKeeps, ResourceDeletes) => (
            still_wanted,
            format!(
                "The plan destroys a `google_container_node_pool` for this pool, while another \
                 resource or a `node_pool` block still declares the pool. To keep the pool, \
                 {FORGET}"
            ),
        ),
        _ => return None,
    };
    Some(Diagnostic::error(summary).detail(detail))
}

const FORGET: &str = "drop the resource from state without destroying it: use a `removed` block with \
                      `destroy = false`, or `terraform state rm`.";

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_order_of_two_claims_does_not_matter() {
        let pool = ClusterName::new("p", "l", "c").pool("web");
        for (a, b, is_conflict) in [
            (Claim::Block, Claim::ResourceKeeps, true),
            (Claim::Block, Claim::ResourceDeletes, true),
            (Claim::ClusterDeletes, Claim::ResourceKeeps, true),
            (Claim::ClusterDeletes, Claim::ResourceCreates, false),
            (Claim::ResourceDeletes, Claim::ResourceCreates, false),
            (Claim::BlockOfNewCluster, Claim::ResourceDeletes, false),
        ] {
            for (first, second) in [(a, b), (b, a)] {
                let claims = Claims::default();
                assert_eq!(claims.add(pool.clone(), first), None);
                assert_eq!(
                    claims.add(pool.clone(), second).is_some(),
                    is_conflict,
                    "{first:?}, {second:?}"
                );
            }
        }
    }
}
