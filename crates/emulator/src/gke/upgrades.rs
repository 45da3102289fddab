//! Upgrades that GKE makes on its own, within a cluster's channel, windows and exclusions.

use crate::{
    clock,
    operations::Proposal,
    releases::Releases,
    reply::Result,
    state::{Cluster, OperationKind, Pool, World},
};
use gkeform_model::{ClusterName, Version, json::JsonPath};
use gkeform_rules::maintenance::{Calendar, Work};
use serde_json::Value;
use std::time::Duration;

/// How long GKE waits to look again at a cluster that is running an operation.
const WHILE_BUSY: Duration = Duration::from_secs(600);

/// An upgrade that GKE would like to make.
pub struct Upgrade<'a> {
    work: Work,
    /// `None` for the control plane.
    pub pool: Option<&'a Pool>,
    pub to: Version,
}

/// The upgrades that a cluster is due, the most wanted first. Nodes catch up before the control
/// plane moves on, which keeps them within the allowed skew.
pub fn due_upgrades(cluster: &Cluster, releases: Releases) -> Vec<Upgrade<'_>> {
    let own = cluster.version();
    let follows = |pool: &&Pool| {
        let held = pool.body.is_true("maintenancePolicy.exclusionUntilEndOfSupport.enabled");
        pool.version() < own && pool.body.is_true("management.autoUpgrade") && !held
    };
    let pools = cluster.pools.iter().filter(follows);
    let mut upgrades: Vec<_> =
        pools.map(|pool| Upgrade { work: Work::NodeUpgrade, pool: Some(pool), to: own }).collect();
    let target = releases.target_minor(cluster.body.str_at("releaseChannel.channel"));
    let within_skew =
        cluster.pools.iter().all(|pool| own.minor.saturating_sub(pool.version().minor) < 2);
    if own.minor < target && within_skew {
        upgrades.push(Upgrade {
            work: Work::MinorUpgrade,
            pool: None,
            to: releases.newest(own.minor + 1),
        });
    }
    if releases.newest(own.minor) > own {
        upgrades.push(Upgrade {
            work: Work::PatchUpgrade,
            pool: None,
            to: releases.newest(own.minor),
        });
    }
    upgrades
}

impl World {
    fn propose_upgrade(&self, name: &ClusterName, upgrade: &Upgrade) -> Result<Proposal> {
        let set = |path: &'static str| {
            move |body: &mut Value| {
                body.set_at(path, upgrade.to.to_string());
                Ok(())
            }
        };
        match upgrade.pool {
            Some(pool) => {
                self.change_pool(name, pool.name(), OperationKind::UpgradeNodes, set("version"))
            }
            None => {
                self.change_cluster(name, OperationKind::UpgradeMaster, set("currentMasterVersion"))
            }
        }
    }

    pub fn check_next_upgrade(&mut self) {
        let Some(name) = self.upgrade_checks.pop() else { return };
        let Some(cluster) = self.clusters.get(&name) else { return };
        let tomorrow = clock::after(self.now, clock::DAY);
        // The clock stops at its last date. Queueing another check then would loop for ever.
        if tomorrow == self.now {
            return;
        }
        let frozen =
            cluster.body.is_true("enableKubernetesAlpha") || cluster.body["status"] == "ERROR";
        let calendar =
            Calendar::from_policy(&cluster.body["maintenancePolicy"]).ok().filter(|_| !frozen);
        let opening = |upgrade: &Upgrade| {
            let open = calendar.as_ref()?.open(self.now, tomorrow, upgrade.work);
            open.iter()
                .find(|period| period.end > self.now)
                .map(|period| period.start.max(self.now))
        };
        let upgrades = due_upgrades(cluster, self.releases());
        let first = upgrades
            .iter()
            .filter_map(|upgrade| Some((opening(upgrade)?, upgrade)))
            .min_by_key(|(at, _)| *at);
        let next = match first {
            None => tomorrow,
            Some((at, _)) if at > self.now => at,
            Some(_) if self.operations.running_on(&name).next().is_some() => {
                clock::after(self.now, WHILE_BUSY)
            }
            Some((_, upgrade)) => match self.propose_upgrade(&name, upgrade) {
                Ok(proposal) => {
                    // At any speed, the next one waits for as long as this would take on GKE.
                    let seconds = self.start_operation(proposal, None).record.modelled_seconds;
                    clock::after(self.now, Duration::from_secs(seconds))
                }
                Err(_) => tomorrow,
            },
        };
        self.upgrade_checks.add(next, name);
    }

    /// Moves the control plane by one step, and then the pools that follow it.
    pub fn upgrade_now(&mut self, name: &ClusterName) -> Result<()> {
        self.require_changeable(name)?;
        let (cluster, releases) = (self.cluster(name)?, self.releases());
        let upgrades = due_upgrades(cluster, releases);
        // The caller wants an upgrade even if the channel has none, so the next patch is made up.
        let own = cluster.version();
        let patch = Upgrade {
            work: Work::PatchUpgrade,
            pool: None,
            to: Version { patch: own.patch.saturating_add(1), ..own },
        };
        let upgrade = upgrades.iter().find(|upgrade| upgrade.pool.is_none()).unwrap_or(&patch);
        let mut next = Some(self.propose_upgrade(name, upgrade)?);
        while let Some(proposal) = next {
            let operation = self.start_operation(proposal, None);
            let (started, failed) = (operation.record.name.clone(), operation.ends_in_error());
            self.end_operation_now(&started);
            let upgrades = due_upgrades(self.cluster(name)?, releases);
            let upgrade = upgrades.iter().find(|upgrade| upgrade.pool.is_some() && !failed);
            next = upgrade.map(|upgrade| self.propose_upgrade(name, upgrade)).transpose()?;
        }
        Ok(())
    }
}
