//! Starting from clusters that exist.

use crate::*;

const LINK: &str =
    "https://container.googleapis.com/v1/projects/p/locations/us-central1/clusters/c";

fn load(cluster: Value) -> Gke {
    Gke::start(Options { clusters: vec![cluster], ..Options::default() })
}

#[test]
fn a_description_reads_back_and_then_changes_only_where_asked() {
    let pools = json!([
        {"name": "default-pool", "initialNodeCount": 1},
        {"name": "scaled", "autoscaling": {"enabled": true, "maxNodeCount": 9}},
    ]);
    let original = Gke::with(json!({"nodePools": pools}));
    original.run(Command::Autoscale { pool: "c/scaled".into(), nodes: 7 });
    let mut described = original.cluster();
    described["fieldOfNextYear"] = json!({"enabled": true});
    let gke = load(described.clone());
    assert_eq!(gke.cluster(), described);

    gke.call("PUT", &format!("{POOLS}/scaled"), json!({"machineType": "e2-standard-2"})).ok();
    let operation = gke.last_operation();
    assert_eq!(
        (operation.nodes_recreated(), operation.changed),
        (7, vec!["config.machineType".into()])
    );
}

#[test]
fn real_endpoints_are_never_served() {
    let current = json!({
        "dnsEndpointConfig": {"endpoint": "gke-1.us-central1.gke.goog"},
        "ipEndpointsConfig": {"privateEndpoint": "172.16.0.2", "publicEndpoint": "34.1.2.3"},
    });
    let legacy = json!({"privateEndpoint": "172.16.0.2", "publicEndpoint": "34.1.2.3"});
    for id in [json!("abc"), Value::Null] {
        let gke = load(json!({
            "selfLink": LINK, "id": id, "endpoint": "34.1.2.3",
            "controlPlaneEndpointsConfig": current, "privateClusterConfig": legacy,
        }));
        gke.update(json!({"desiredMasterAuthorizedNetworksConfig": {"enabled": true}})).ok();
        let text = gke.cluster().to_string();
        assert!(
            ["34.1.2.3", "172.16.0.2", "gke.goog"].iter().all(|real| !text.contains(real)),
            "{text}"
        );
    }
}

#[test]
fn a_partial_copy_gets_what_only_the_server_knows() {
    let pool = json!({"name": "default-pool", "initialNodeCount": 1, "currentNodeCount": 6});
    let gke = load(
        json!({"selfLink": LINK, "currentMasterVersion": "1.33.1-gke.7", "nodePools": [pool]}),
    );
    let cluster = gke.cluster();
    assert!(cluster["currentNodeCount"] == 6 && cluster["status"] == "RUNNING");
    assert_eq!(cluster["currentNodeVersion"], "1.33.1-gke.7");
    assert_eq!(cluster["legacyAbac"], json!({}));
    assert_eq!(cluster.list_at("instanceGroupUrls").len(), 3);
}

#[test]
fn sizes_per_zone_win_over_every_other_hint() {
    let autoscaling = json!({"enabled": true, "maxNodeCount": 9});
    let exact = json!({
        "name": "default-pool", "initialNodeCount": 1, "currentNodeCount": 6, "autoscaling": autoscaling,
        "locations": ["us-central1-a", "us-central1-b", "us-central1-c"],
        "nodeCounts": {"us-central1-a": 7, "us-central1-c": 2},
    });
    let other = json!({"name": "other", "autoscaling": autoscaling});
    let gke = load(json!({"selfLink": LINK, "currentNodeCount": 13, "nodePools": [exact, other]}));
    assert_eq!(gke.group_sizes(), [7, 0, 2]);
    assert!(!gke.pool().has("nodeCounts"));
    gke.call("DELETE", &format!("{POOLS}/other"), Value::Null).ok();
    assert_eq!(gke.last_operation().nodes_deleted(), 4);
}

#[test]
fn what_is_not_a_cluster_is_refused() {
    let sized = |counts: Value| {
        let pool = json!({"name": "a", "locations": ["us-central1-a"], "nodeCounts": counts});
        vec![json!({"selfLink": LINK, "nodePools": [pool]})]
    };
    for (clusters, reason) in [
        (sized(json!({"us-central1-a": -1})), "must give a number of nodes for each zone"),
        (sized(json!({"us-east1-b": 1})), "us-east1-b, which is not a zone of pool"),
        (vec![json!({"name": "c"})], "cluster 1: it has no `selfLink`"),
        (
            vec![json!({"selfLink": LINK}); 2],
            "cluster 2: projects/p/locations/us-central1/clusters/c is there twice",
        ),
        (
            vec![json!({"selfLink": LINK, "initialNodeCount": "many"})],
            "Invalid value at 'initial_node_count'",
        ),
    ] {
        let error =
            Emulator::start(Options { clusters, ..Options::default() }).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
}
