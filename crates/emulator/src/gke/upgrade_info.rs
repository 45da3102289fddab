//! What GKE tells about a cluster's or a pool's upgrades, past and to come.

use super::upgrades::due_upgrades;
use crate::{
    edit::JsonEdit,
    reply::{Failure, Result},
    state::{Operation, Pool, World},
};
use gkeform_model::{ClusterName, json::JsonPath};
use gkeform_rules::maintenance::{Calendar, Work};
use serde_json::{Value, json};

impl World {
    /// `fetchClusterUpgradeInfo` and `fetchNodePoolUpgradeInfo`.
    pub(super) fn upgrade_info(&self, name: &ClusterName, pool: Option<&str>) -> Result<Value> {
        let (cluster, releases) = (self.cluster(name)?, self.releases());
        let version = match pool {
            Some(pool) => cluster.pool(pool)?.version(),
            None => cluster.version(),
        };
        let calendar = Calendar::from_policy(&cluster.body["maintenancePolicy"])
            .map_err(|error| Failure::precondition(error.to_string()))?;
        let exclusions =
            calendar.exclusions.iter().filter(|exclusion| exclusion.period.contains(self.now));
        let barred = |work| exclusions.clone().any(|exclusion| exclusion.bars(work));
        let (status, reason) =
            if barred(if pool.is_some() { Work::NodeUpgrade } else { Work::PatchUpgrade }) {
                ("UPGRADE_PAUSED", Some("MAINTENANCE_EXCLUSION_NO_UPGRADES"))
            } else if barred(Work::MinorUpgrade) {
                ("MINOR_UPGRADE_PAUSED", Some("MAINTENANCE_EXCLUSION_NO_MINOR_UPGRADES"))
            } else if !calendar.allows(self.now, Work::PatchUpgrade) {
                ("UPGRADE_PAUSED", Some("MAINTENANCE_WINDOW"))
            } else {
                ("ACTIVE", None)
            };
        let end =
            |extended| format!("{}T00:00:00Z", releases.end_of_support(version.minor, extended));
        let mut info = json!({
            "autoUpgradeStatus": [status],
            "endOfStandardSupportTimestamp": end(false),
            "endOfExtendedSupportTimestamp": end(true),
        });
        info.put("pausedReason", reason.map(|reason| vec![reason]));
        for upgrade in due_upgrades(cluster, releases)
            .iter()
            .filter(|upgrade| upgrade.pool.map(Pool::name) == pool)
        {
            let field = if upgrade.to.minor > version.minor {
                "minorTargetVersion"
            } else {
                "patchTargetVersion"
            };
            info.set_at(field, upgrade.to.to_string());
        }
        let own = |operation: &&Operation| {
            operation.record.cluster == *name && operation.record.pool.as_deref() == pool
        };
        info.put(
            "upgradeDetails",
            self.operations.since(0).filter(own).filter_map(details).collect::<Value>(),
        );
        Ok(info)
    }
}

fn details(operation: &Operation) -> Option<Value> {
    let record = &operation.record;
    let (from, to) = record.versions.as_ref()?;
    let state = match &record.error {
        _ if !record.done => "RUNNING",
        None => "SUCCEEDED",
        Some(_) if operation.was_cancelled() => "CANCELED",
        Some(_) => "FAILED",
    };
    let start_type = if record.method.is_some() { "MANUAL" } else { "AUTOMATIC" };
    let mut details = json!({
        "initialVersion": from, "targetVersion": to,
        "state": state, "startType": start_type, "startTime": record.start,
    });
    details.put("endTime", record.done.then(|| record.end.to_string()));
    Some(details)
}
