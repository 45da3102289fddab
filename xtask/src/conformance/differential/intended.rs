//! Where we differ from the official provider on purpose. Each entry is on the page of differences.

use serde_json::{Value, json};

/// Steps that add a `node_pool` block. The official provider replaces the cluster and we add the
/// pool, so from there on the two hold different clusters.
const PARTING_STEPS: [(&str, &str); 1] = [("TestAccContainerCluster_writableCgroups", "step-3.tf")];

/// Whether the two providers are meant to part ways at this step.
pub fn parts_ways(case: &str, step: &str) -> bool {
    PARTING_STEPS.contains(&(case, step))
}

/// Switches whose `false` means the same as leaving them out. One provider writes it out in a
/// request, the other does not, and GKE echoes what it is sent.
const OFF_UNLESS_SET: [&str; 5] = [
    "rotationConfig.enabled",
    "ipAllocationPolicy.autoIpamConfig",
    "autopilot.clusterPolicyConfig",
    "advancedDatapathObservabilityConfig.enableRelay",
    "uthorizedNetworksConfig.privateEndpointEnforcementEnabled",
];

/// Whether the two providers are meant to leave different values at `path`, which has no indexes.
/// API paths and state paths both come here.
pub fn is_intended(path: &str, official: Option<&Value>, ours: Option<&Value>) -> bool {
    let is_off = |value: Option<&Value>| value.is_none_or(|value| *value == false);
    match path {
        // With us, a pool that does not set this follows its cluster. The official provider makes
        // it public.
        "nodePools.networkConfig.enablePrivateNodes" => is_off(official) && ours.is_none(),
        // For a blank `auto_provisioning_defaults` block, we get GKE to spell out its default.
        "autoscaling.autoprovisioningNodePoolDefaults.upgradeSettings" => {
            official.is_none() && ours == Some(&json!({"strategy": "SURGE"}))
        }
        "cluster_autoscaling.auto_provisioning_defaults.upgrade_settings" => {
            let default = json!([{"strategy": "SURGE", "max_surge": 0, "max_unavailable": 0, "blue_green_settings": []}]);
            official == Some(&json!([])) && ours == Some(&default)
        }
        _ => {
            is_off(official)
                && is_off(ours)
                && OFF_UNLESS_SET.iter().any(|part| path.contains(part))
        }
    }
}
