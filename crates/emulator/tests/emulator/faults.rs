//! Faults that leave a request's own answer looking fine.

use crate::*;
use gkeform_emulator::{Fault, FaultKind};

#[test]
fn an_unhealthy_pool_comes_from_a_clean_operation() {
    let gke = Gke::with(json!({}));
    gke.run(Command::Fault(Fault::new(FaultKind::Unhealthy)));
    // Only a create uses the fault up.
    gke.invoke(POOL, "setSize", json!({"nodeCount": 2})).ok();
    let operation = gke.poll(&gke.add_pool(json!({"name": "sick", "initialNodeCount": 1})).ok());
    assert!(operation["status"] == "DONE" && !operation.has("error"), "{operation}");
    assert_eq!(gke.last_operation().nodes_booted(), 0);

    let pool = gke.get(&format!("{POOLS}/sick")).ok();
    assert!(pool["status"] == "RUNNING_WITH_ERROR" && pool["conditions"][0].has("message"));
    let cluster = gke.cluster();
    assert!(cluster["status"] == "RUNNING" && cluster["currentNodeCount"] == 6);

    gke.add_pool(json!({"name": "well", "initialNodeCount": 1})).ok();
    assert_eq!(gke.get(&format!("{POOLS}/well")).ok()["status"], "RUNNING");
}

#[test]
fn an_unhealthy_cluster_is_degraded() {
    let gke = Gke::new();
    gke.run(Command::Fault(Fault::new(FaultKind::Unhealthy)));
    assert!(!gke.poll(&gke.create(json!({})).ok()).has("error"));
    let cluster = gke.cluster();
    assert!(cluster["status"] == "DEGRADED" && cluster.has("conditions"));
    assert_eq!(gke.group_sizes(), [0, 0, 0]);
}

#[test]
fn instance_groups_stay_hidden_until_the_faults_are_cleared() {
    let gke = Gke::with(json!({}));
    let pool = gke.pool();
    let url = pool.strs_at("instanceGroupUrls")[0];
    let (listing, _) = url.rsplit_once('/').unwrap();
    gke.run(Command::Fault(Fault::new(FaultKind::NoGroups)));
    for _ in 0..2 {
        assert!(gke.group(listing).ok().list_at("items").is_empty());
        gke.group(url).refused("NOT_FOUND", "was not found");
    }
    gke.run(Command::ClearFaults);
    assert_eq!(gke.group(listing).ok().list_at("items").len(), 1);
    assert_eq!(gke.group_sizes(), [1, 1, 1]);
}
