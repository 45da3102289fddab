//! A model of how long operations take on GKE, from single samples in public logs.

use crate::{
    edit::is_under,
    journal::OperationRecord,
    state::{Cluster, OperationKind},
};
use gkeform_model::{is_zone, json::JsonPath, time::parse_wire_duration};
use serde_json::Value;

/// Cluster settings that GKE changes within seconds.
const QUICK_SETTINGS: [&str; 11] = [
    "controlPlaneEndpointsConfig",
    "costManagementConfig",
    "gkeAutoUpgradeConfig",
    "labelFingerprint",
    "locations",
    "maintenancePolicy",
    "masterAuthorizedNetworksConfig",
    "notificationConfig",
    "privateClusterConfig",
    "releaseChannel",
    "resourceLabels",
];

/// Three nodes, one at a time, take the 11 minutes that public logs show.
const SECONDS_PER_BATCH: u64 = 220;

pub fn modelled_seconds(kind: OperationKind, record: &OperationRecord, cluster: &Cluster) -> u64 {
    let by_topology =
        |zonal, regional| if is_zone(&cluster.name.location) { zonal } else { regional };
    let quick =
        record.pool.is_some() || record.changed.iter().all(|path| is_under(path, &QUICK_SETTINGS));
    let mut seconds = match kind {
        OperationKind::CreateCluster if cluster.is_autopilot() => 410,
        OperationKind::CreateCluster => by_topology(170, 300),
        OperationKind::DeleteCluster => return 190,
        OperationKind::UpgradeMaster | OperationKind::RepairCluster => by_topology(420, 1_140),
        OperationKind::UpdateCluster if !quick => by_topology(240, 720),
        OperationKind::UpdateCluster | OperationKind::SetNodePoolManagement => 5,
        OperationKind::DeleteNodePool => 11,
        OperationKind::CreateNodePool
        | OperationKind::UpgradeNodes
        | OperationKind::SetNodePoolSize => 20,
    };
    if record.nodes_booted() > 0 {
        seconds += 70;
    }
    if record.nodes_deleted() > 0 {
        seconds += 140;
    }
    for impact in record.pools.iter().filter(|impact| impact.recreated > 0) {
        if let Ok(pool) = cluster.pool(&impact.pool) {
            seconds += seconds_to_recreate(impact.recreated, &pool.body["upgradeSettings"]);
        }
    }
    seconds
}

fn seconds_to_recreate(nodes: u64, settings: &Value) -> u64 {
    if settings.str_at("strategy") == "BLUE_GREEN" {
        let soak = parse_wire_duration(settings.str_at("blueGreenSettings.nodePoolSoakDuration"));
        return 2 * SECONDS_PER_BATCH + soak.unwrap_or_default().as_secs().max(0).unsigned_abs();
    }
    let number = |path| settings.int_at(path).unwrap_or(0).unsigned_abs();
    let batch = (number("maxSurge") + number("maxUnavailable")).max(1);
    SECONDS_PER_BATCH * nodes.div_ceil(batch)
}
