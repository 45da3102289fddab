//! What happens to a cluster when nobody asks: upgrades, scaling, outside edits and faults.

use crate::*;
use gkeform_emulator::{Fault, FaultKind};

const DAY: u64 = 86_400;

fn old_cluster(window: Value) -> Gke {
    Gke::stepped(json!({
        "initialClusterVersion": "1.34.1-gke.1",
        "releaseChannel": {"channel": "REGULAR"},
        "maintenancePolicy": {"window": window},
    }))
}

fn automatic(gke: &Gke) -> Vec<OperationRecord> {
    gke.journal().operations.into_iter().filter(|operation| operation.method.is_none()).collect()
}

fn exclusion(scope: &str) -> Value {
    let options = json!({"scope": scope});
    json!({"maintenanceExclusions": {"freeze": {
        "startTime": "2026-11-01T00:00:00Z", "endTime": "2026-11-20T00:00:00Z", "maintenanceExclusionOptions": options,
    }}})
}

#[test]
fn upgrades_start_in_the_window_and_the_nodes_follow() {
    let first = json!({"startTime": "2026-01-03T02:00:00Z", "endTime": "2026-01-03T08:00:00Z"});
    let gke = old_cluster(
        json!({"recurringWindow": {"window": first, "recurrence": "FREQ=WEEKLY;BYDAY=SA"}}),
    );
    gke.advance(14 * DAY);
    let upgrades = automatic(&gke);
    let lines: Vec<_> = upgrades
        .iter()
        .map(|upgrade| format!("{} {}", upgrade.start.strftime("%a %H:%M"), upgrade.operation_type))
        .collect();
    assert_eq!(lines, ["Sat 02:00 UPGRADE_MASTER", "Sat 02:19 UPGRADE_NODES"]);
    assert_eq!(gke.pool()["version"], "1.35.6-gke.1250000");
    let info = gke.get(&format!("{CLUSTER}:fetchClusterUpgradeInfo")).ok();
    assert_eq!(info["upgradeDetails"][0]["startType"], "AUTOMATIC");
    assert_eq!(info["pausedReason"], json!(["MAINTENANCE_WINDOW"]));
}

#[test]
fn each_scope_of_exclusion_holds_back_its_own_upgrades() {
    let (old, patched) = ("1.34.1-gke.1", "1.34.8-gke.1278000");
    for (scope, control_plane, nodes) in [
        ("NO_UPGRADES", old, old),
        ("NO_MINOR_UPGRADES", patched, patched),
        ("NO_MINOR_OR_NODE_UPGRADES", patched, old),
    ] {
        let gke = old_cluster(exclusion(scope));
        gke.advance(10 * DAY);
        let cluster = gke.cluster();
        assert_eq!(
            [cluster.str_at("currentMasterVersion"), cluster.str_at("currentNodeVersion")],
            [control_plane, nodes],
            "{scope}"
        );
        gke.advance(10 * DAY);
        assert!(gke.pool().str_at("version").starts_with("1.35."), "{scope}");
    }
}

#[test]
fn channels_keep_their_order_over_a_year() {
    let minors = ["STABLE", "REGULAR", "RAPID"].map(|channel| {
        let gke = Gke::with(json!({"releaseChannel": {"channel": channel}}));
        gke.advance(365 * DAY);
        gke.cluster().str_at("currentNodeVersion")[..4].to_owned()
    });
    assert_eq!(minors, ["1.37", "1.38", "1.39"]);
}

#[test]
fn an_upgrade_on_command_moves_the_control_plane_and_the_pools() {
    let gke = Gke::stepped(json!({}));
    gke.run(Command::AutoUpgrade { cluster: "c".into() });
    assert_eq!(gke.pool()["version"], "1.35.7-gke.1250000");
    assert_eq!(automatic(&gke).len(), 2);
}

#[test]
fn the_autoscaler_keeps_to_the_limits_and_leaves_the_fields_alone() {
    let autoscaling = json!({"enabled": true, "maxNodeCount": 3});
    let gke = Gke::with(
        json!({"nodePools": [{"name": "default-pool", "initialNodeCount": 1, "autoscaling": autoscaling}]}),
    );
    let scale = |nodes| gke.control(Command::Autoscale { pool: "c/default-pool".into(), nodes });
    assert!(scale(10).unwrap_err().message.contains("between 0 and 9"));
    scale(8).unwrap();
    assert!(gke.cluster()["currentNodeCount"] == 8 && gke.pool()["initialNodeCount"] == 1);
    assert_eq!(gke.journal().operations.len(), 1);
}

#[test]
fn an_outside_edit_is_filled_in_like_any_other() {
    let gke = Gke::with(json!({"resourceLabels": {"a": "1"}}));
    let edit = |target: &str, patch| gke.control(Command::Edit { target: target.into(), patch });
    let before = gke.cluster();
    edit("c", json!({"resourceLabels": {"a": null, "b": "2"}, "masterAuthorizedNetworksConfig": {"enabled": true}})).unwrap();
    let after = gke.cluster();
    assert!(
        after["resourceLabels"] == json!({"b": "2"})
            && after["labelFingerprint"] != before["labelFingerprint"]
    );
    assert!(
        after.is_true(
            "controlPlaneEndpointsConfig.ipEndpointsConfig.authorizedNetworksConfig.enabled"
        )
    );
    edit("c/default-pool", json!({"config": {"labels": {"x": "y"}}})).unwrap();
    assert_eq!(gke.pool().at("config.labels.x"), "y");
    assert!(
        edit("c", json!({"colour": 1})).unwrap_err().message.contains("Unknown name \"colour\"")
    );
    assert!(edit("d", json!({})).unwrap_err().is_not_found());
}

#[test]
fn a_repair_holds_the_lock_at_any_speed() {
    let gke = Gke::with(json!({}));
    gke.run(Command::Repair { cluster: "c".into(), lasting: Duration::from_secs(3_600) });
    gke.add_pool(json!({"name": "second"}))
        .refused("FAILED_PRECONDITION", "incompatible operation");
    gke.run(Command::FinishOperations);
    gke.add_pool(json!({"name": "second"})).ok();
}

#[test]
fn faults_strike_the_requests_that_they_name() {
    let gke = Gke::with(json!({}));
    gke.run(Command::ClearJournal);
    gke.run(Command::Fault(
        Fault::new(FaultKind::Unavailable).matching("clusters.get").after(1).times(2),
    ));
    gke.run(Command::Fault(Fault::new(FaultKind::TooManyRequests).matching("/nodePools/")));
    let statuses =
        [CLUSTER, POOL, CLUSTER, CLUSTER, CLUSTER, POOL].map(|path| gke.get(path).status);
    assert_eq!(statuses, [200, 429, 503, 503, 200, 200]);
    let journal = gke.journal();
    assert_eq!(
        (journal.requests["clusters.get"], journal.refusals.len(), journal.operations.len()),
        (4, 3, 0)
    );
}

#[test]
fn an_api_refuses_for_a_while_after_it_is_enabled() {
    let gke = Gke::stepped(json!({}));
    let (service, delay) = ("container.googleapis.com", Duration::from_secs(60));
    gke.run(Command::DisableApi { project: None, service: service.into(), delay });
    let error = gke
        .get(CLUSTER)
        .refused("PERMISSION_DENIED", "Kubernetes Engine API has not been used in project p");
    assert!(
        error["errors"][0]["reason"] == "accessNotConfigured"
            && error["details"][1]["reason"] == "SERVICE_DISABLED"
    );
    let path = format!("/v1/projects/p/services/{service}");
    assert_eq!(gke.get(&path).ok()["state"], "DISABLED");
    assert!(gke.invoke(&path, "enable", json!({})).ok().is_true("done"));
    assert!(gke.get(&path).ok()["state"] == "ENABLED" && gke.get(CLUSTER).status == 403);
    gke.advance(60);
    gke.cluster();
}
