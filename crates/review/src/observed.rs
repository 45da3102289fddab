//! Adds to a report what an apply against the emulator did beyond what its plan showed, as when the
//! plan did not know a value.

use crate::{
    checks,
    options::{NETWORK, SUBNETWORK},
    report::{Finding, Gates, PoolLoss, Rehearsal, Report},
    words,
};
use gkeform_gke::Count;
use gkeform_model::{ClusterName, PoolName};
use gkeform_value::Address;
use std::collections::{BTreeMap, HashMap};

impl Report {
    /// Makes this the report of a `rehearsal`. One that is incomplete fails every gate.
    pub fn add_rehearsal(&mut self, mut rehearsal: Rehearsal) {
        // A stand-in deletes a network that Compute Engine would not, as nodes still run in it.
        let deleted = self.findings.iter().filter(|it| it.is(&checks::DEPENDENCY_DELETED));
        for address in deleted.filter_map(|finding| finding.address.as_deref()) {
            let resource = Address::parse(address).map(|it| it.resource).unwrap_or_default();
            if resource.split('.').next().is_some_and(|kind| [NETWORK, SUBNETWORK].contains(&kind))
            {
                rehearsal
                    .errors
                    .push(format!("`{address}` cannot be deleted while a cluster uses it."));
                (rehearsal.succeeded, rehearsal.next_plan) = (false, None);
            }
        }
        for reason in &rehearsal.incomplete {
            self.findings.push(Finding::new(&checks::CANNOT_TELL, reason.clone()));
            self.gates = Gates::CLOSED;
        }
        self.findings.sort_by_key(|finding| finding.section);
        self.rehearsal = Some(rehearsal);
    }

    /// Says that these pools, which the state lists and the plan creates, were taken to be gone.
    pub fn add_stale_pools(&mut self, pools: &[PoolName]) {
        for PoolName { cluster, pool } in pools {
            let message = format!(
                "pool `{pool}` of cluster `{}` is assumed to have been deleted",
                cluster.cluster
            );
            self.findings.push(Finding::new(&checks::ADVICE, message).detail(
                "The cluster's state still lists the pool, as it does after an apply that deleted \
                 the pool's resource. If the pool still exists, creating it will fail. Refresh \
                 the state to find out.",
            ));
        }
        self.findings.sort_by_key(|finding| finding.section);
    }

    /// `observed` has, for each cluster and pool, the nodes that were recreated, were marked to be
    /// recreated later, and were deleted, and whether the pool itself was deleted.
    pub fn add_observed(&mut self, observed: BTreeMap<(ClusterName, String), ([u64; 3], bool)>) {
        let places: HashMap<(String, String), usize> = self
            .pools
            .iter()
            .map(|loss| (loss.cluster.clone(), loss.pool.clone()))
            .zip(0..)
            .collect();
        for ((name, pool), (nodes, is_deleted)) in observed {
            let cluster = name.to_string();
            self.gates.replacement |= is_deleted;
            // The emulator's sizes for pools that cannot be listed are made up.
            if nodes == [0; 3] || places.contains_key(&(cluster.clone(), String::new())) {
                continue;
            }
            self.gates.node_loss = true;
            self.gates.recreation |= !is_deleted;
            let place =
                places.get(&(cluster.clone(), pool.clone())).copied().unwrap_or_else(|| {
                    self.pools.push(PoolLoss {
                        cluster: cluster.clone(),
                        pool: pool.clone(),
                        ..PoolLoss::default()
                    });
                    self.pools.len() - 1
                });
            let (mut counts, mut news) = (self.pools[place].counts(), [Count::ZERO; 3]);
            for (index, nodes) in nodes.into_iter().enumerate() {
                if counts[index].most.is_some_and(|most| most < nodes) {
                    (counts[index], news[index]) = (Count::exactly(nodes), Count::exactly(nodes));
                }
            }
            if news == [Count::ZERO; 3] {
                continue;
            }
            self.pools[place].set_counts(counts);
            let check = if is_deleted { &checks::POOL_DELETED } else { &checks::NODES_DISTURBED };
            let finding = Finding::new(check, words::loss(&pool, &name, news, [""; 3]));
            self.findings.push(Finding {
                cluster: Some(cluster),
                pool: Some(pool),
                ..finding.detail("Only the apply showed this. The plan does not.")
            });
        }
        self.findings.sort_by_key(|finding| finding.section);
    }
}
