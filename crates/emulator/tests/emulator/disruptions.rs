//! What a change of a cluster's settings disturbs, by Google's documents.

use crate::*;

/// The last operation's effects, such as `control plane, a later`.
fn disturbed(gke: &Gke) -> String {
    let operation = gke.last_operation();
    let mut effects = Vec::new();
    if operation.restarts_control_plane {
        effects.push("control plane".to_owned());
    }
    for impact in operation.pools {
        if impact.recreated > 0 {
            effects.push(format!("{} now", impact.pool));
        }
        if impact.recreated_later > 0 {
            effects.push(format!("{} later", impact.pool));
        }
    }
    effects.join(", ")
}

#[track_caller]
fn check(gke: &Gke, cases: &[(Value, &str)]) {
    for (update, expected) in cases {
        gke.update(update.clone()).ok();
        assert_eq!(disturbed(gke), *expected, "{update}");
    }
}

fn port(enabled: bool) -> Value {
    json!({"insecureKubeletReadonlyPortEnabled": enabled})
}

fn containerd() -> Value {
    json!({"writableCgroups": {"enabled": true}})
}

#[test]
fn some_settings_reach_every_pool_or_the_control_plane() {
    let logs = |components: &[&str]| json!({"desiredLoggingConfig": {"componentConfig": {"enableComponents": components}}});
    let key = "projects/p/locations/us-central1/keyRings/r/cryptoKeys/k";
    let gke = Gke::with(json!({"nodePools": [{"name": "a", "initialNodeCount": 1}]}));
    #[rustfmt::skip]
    check(&gke, &[
        (json!({"desiredShieldedNodes": {}}), "control plane, a later"),
        (json!({"desiredShieldedNodes": {}}), ""),
        (json!({"desiredIntraNodeVisibilityConfig": {"enabled": true}}), "control plane, a later"),
        (json!({"desiredAddonsConfig": {"dnsCacheConfig": {}}}), "a later"),
        (json!({"desiredDnsConfig": {"clusterDns": "CLOUD_DNS"}}), ""),
        (json!({"desiredAddonsConfig": {"lustreCsiDriverConfig": {"enabled": true}}}), ""),
        (json!({"desiredAddonsConfig": {"lustreCsiDriverConfig": {}}}), "a later"),
        (logs(&["SYSTEM_COMPONENTS"]), ""),
        (logs(&["SYSTEM_COMPONENTS", "APISERVER"]), "control plane"),
        (json!({"desiredDatabaseEncryption": {"state": "ENCRYPTED", "keyName": key}}), "control plane"),
        (json!({"desiredMasterVersion": "latest"}), "control plane"),
        (json!({"desiredCostManagementConfig": {"enabled": true}}), ""),
        (json!({"desiredAddonsConfig": {"networkPolicyConfig": {}}}), ""),
    ]);
    let policy = json!({"networkPolicy": {"enabled": true, "provider": "CALICO"}});
    gke.invoke(CLUSTER, "setNetworkPolicy", policy).ok();
    assert_eq!(disturbed(&gke), "a later");

    let gke = Gke::with(json!({"networkConfig": {"datapathProvider": "ADVANCED_DATAPATH"}}));
    let encryption = |mode: &str| json!({"desiredInTransitEncryptionConfig": format!("IN_TRANSIT_ENCRYPTION_{mode}")});
    check(
        &gke,
        &[(encryption("DISABLED"), ""), (encryption("INTER_NODE_TRANSPARENT"), "default-pool now")],
    );
}

#[test]
fn a_default_reaches_only_the_pools_that_follow_it() {
    let own = json!({"gcfsConfig": {}, "containerdConfig": containerd()});
    let mut registry = containerd();
    registry["registryHosts"] = json!([{"server": "registry.example"}]);
    let signing = json!({"nodeKernelModuleLoading": {"policy": "ENFORCE_SIGNED_MODULES"}});
    let by_gke = json!({"enabled": true, "autoprovisioned": true, "maxNodeCount": 3});
    let gke = Gke::with(json!({"nodePools": [
        {"name": "plain", "initialNodeCount": 1},
        {"name": "own", "initialNodeCount": 1, "config": own},
        {"name": "auto", "initialNodeCount": 1, "autoscaling": by_gke},
    ]}));
    #[rustfmt::skip]
    check(&gke, &[
        (json!({"desiredGcfsConfig": {}}), ""),
        (json!({"desiredGcfsConfig": {"enabled": true}}), "plain later, auto later"),
        (json!({"desiredContainerdConfig": containerd()}), "plain later, auto later"),
        (json!({"desiredContainerdConfig": registry}), "plain later, own later, auto later"),
        (json!({"desiredNodePoolAutoConfigLinuxNodeConfig": signing}), "auto later"),
        (json!({"desiredNodePoolAutoConfigKubeletConfig": port(true)}), "auto now"),
        (json!({"desiredNodeKubeletConfig": port(true)}), ""),
        (json!({"desiredDefaultEnablePrivateNodes": true}), ""),
    ]);
    gke.add_pool(json!({"name": "new", "initialNodeCount": 1})).ok();
    check(&gke, &[(json!({"desiredGcfsConfig": {}}), "plain later, auto later, new later")]);
}

#[test]
fn autopilot_has_nodes_to_disturb_too() {
    let gke = Gke::with(json!({"autopilot": {"enabled": true}, "initialClusterVersion": "1.33"}));
    gke.run(Command::Autoscale { pool: "c/default-pool".into(), nodes: 5 });
    #[rustfmt::skip]
    check(&gke, &[
        (json!({"desiredContainerdConfig": {"privateRegistryAccessConfig": {}}}), ""),
        (json!({"desiredNodePoolAutoConfigKubeletConfig": port(true)}), "default-pool now"),
        (json!({"desiredNodePoolAutoConfigLinuxNodeConfig": {"cgroupMode": "CGROUP_MODE_V1"}}), "default-pool now"),
        (json!({"desiredNodePoolAutoConfigNetworkTags": {"tags": ["web"]}}), ""),
        (json!({"desiredDefaultEnablePrivateNodes": true}), "default-pool now"),
    ]);
    assert_eq!(gke.last_operation().nodes_recreated(), 5);
}
