//! What a new cluster or pool gets for the fields that its request leaves out.

use super::autoprovisioning;
use crate::edit::JsonEdit;
use gkeform_model::{Version, json::JsonPath};
use jiff::civil::{Date, date};
use serde_json::{Value, json};

/// From when a default applies.
#[derive(Clone, Copy)]
enum Since {
    Always,
    /// A Kubernetes minor and patch.
    Version(u32, u32),
    /// About the day on which GKE rolled it out, for all versions.
    Day(Date),
}

use Since::{Always, Day, Version as From};

/// A path, its value as JSON, and from when. The first row that applies to a path wins.
type Row = (&'static str, &'static str, Since);

const ON: &str = r#"{"enabled": true}"#;
const OFF: &str = r#"{"disabled": true}"#;
const NETWORK_TIER: &str = r#"{"networkTier": "NETWORK_TIER_DEFAULT"}"#;
const AUTUMN_2024: Since = Day(date(2024, 11, 1));
const AUTUMN_2025: Since = Day(date(2025, 10, 15));

#[rustfmt::skip]
const AUTOPILOT: &[Row] = &[
    ("addonsConfig.dnsCacheConfig", ON, Always),
    ("addonsConfig.gcpFilestoreCsiDriverConfig", ON, Always),
    ("addonsConfig.gcsFuseCsiDriverConfig", ON, Always),
    ("addonsConfig.parallelstoreCsiDriverConfig", ON, Always),
    ("addonsConfig.statefulHaConfig", ON, Always),
    ("autoscaling.autoscalingProfile", r#""OPTIMIZE_UTILIZATION""#, Always),
    ("monitoringConfig.advancedDatapathObservabilityConfig", r#"{"enableMetrics": true}"#, Always),
    ("networkConfig.datapathProvider", r#""ADVANCED_DATAPATH""#, Always),
    ("networkConfig.dnsConfig", "{}", Always),
    ("networkConfig.enableIntraNodeVisibility", "true", Always),
    ("networkConfig.gatewayApiConfig.channel", r#""CHANNEL_STANDARD""#, Always),
    ("nodePoolDefaults.nodeConfigDefaults.gcfsConfig", ON, Always),
    ("podAutoscaling.hpaProfile", r#""PERFORMANCE""#, From(32, 0)),
    ("verticalPodAutoscaling", ON, Always),
];

#[rustfmt::skip]
const CLUSTER: &[Row] = &[
    ("addonsConfig.dnsCacheConfig", ON, From(34, 0)),
    ("addonsConfig.kubernetesDashboard", OFF, Always),
    ("addonsConfig.networkPolicyConfig", OFF, Always),
    ("addonsConfig.nodeReadinessConfig", "{}", From(35, 3)),
    ("anonymousAuthenticationConfig.mode", r#""LIMITED""#, From(35, 0)),
    ("anonymousAuthenticationConfig.mode", r#""ENABLED""#, Day(date(2025, 7, 1))),
    ("autopilot", "{}", Always),
    ("autoscaling.autoprovisioningNodePoolDefaults", "{}", Day(date(2026, 1, 20))),
    ("autoscaling.autoscalingProfile", r#""BALANCED""#, Always),
    ("controlPlaneEgress.mode", r#""VIA_CONTROL_PLANE""#, Day(date(2026, 3, 15))),
    ("controlPlaneEndpointsConfig.dnsEndpointConfig.allowExternalTraffic", "false", Always),
    ("controlPlaneEndpointsConfig.dnsEndpointConfig.enableK8sCertsViaDns", "false", AUTUMN_2025),
    ("controlPlaneEndpointsConfig.dnsEndpointConfig.enableK8sTokensViaDns", "false", AUTUMN_2025),
    ("databaseEncryption", "{}", Always),
    ("enterpriseConfig.clusterTier", r#""STANDARD""#, Always),
    ("ipAllocationPolicy.networkTierConfig", NETWORK_TIER, AUTUMN_2025),
    ("ipAllocationPolicy.podCidrOverprovisionConfig", "{}", Always),
    ("ipAllocationPolicy.stackType", r#""IPV4""#, Always),
    ("legacyAbac", "{}", Always),
    ("master", "{}", Always),
    ("masterAuth.clientCertificateConfig", "{}", Always),
    ("monitoringConfig.advancedDatapathObservabilityConfig", "{}", Always),
    ("monitoringConfig.managedPrometheusConfig", ON, Always),
    ("networkConfig.defaultSnatStatus", "{}", Always),
    ("networkConfig.serviceExternalIpsConfig", "{}", Always),
    ("nodeCreationConfig.nodeCreationMode", r#""VIA_KUBELET""#, From(35, 3)),
    ("nodePoolAutoConfig.nodeKubeletConfig.insecureKubeletReadonlyPortEnabled", "false", From(32, 0)),
    ("nodePoolDefaults.nodeConfigDefaults.loggingConfig.variantConfig.variant", r#""DEFAULT""#, Always),
    ("nodePoolDefaults.nodeConfigDefaults.nodeKubeletConfig.insecureKubeletReadonlyPortEnabled", "false", From(32, 0)),
    ("notificationConfig.pubsub", "{}", Always),
    ("podAutoscaling.hpaProfile", r#""PERFORMANCE""#, From(34, 0)),
    ("podAutoscaling.hpaProfile", r#""HPA_PROFILE_UNSPECIFIED""#, AUTUMN_2024),
    ("privateCluster", "true", Always),
    ("protectConfig.workloadConfig.auditMode", r#""BASIC""#, Always),
    ("protectConfig.workloadVulnerabilityMode", r#""WORKLOAD_VULNERABILITY_MODE_UNSPECIFIED""#, Always),
    ("rbacBindingConfig.enableInsecureBindingSystemAuthenticated", "true", AUTUMN_2024),
    ("rbacBindingConfig.enableInsecureBindingSystemUnauthenticated", "true", AUTUMN_2024),
    ("securityPostureConfig.mode", r#""BASIC""#, Always),
    ("securityPostureConfig.vulnerabilityMode", r#""VULNERABILITY_MODE_UNSPECIFIED""#, Always),
    ("shieldedNodes", ON, Always),
    ("userManagedKeysConfig", "{}", Day(date(2025, 6, 1))),
];

#[rustfmt::skip]
const POOL: &[Row] = &[
    ("config.bootDisk", "{}", Day(date(2025, 7, 20))),
    ("config.effectiveCgroupMode", r#""EFFECTIVE_CGROUP_MODE_V2""#, AUTUMN_2024),
    ("config.imageType", r#""COS_CONTAINERD""#, Always),
    ("config.kubeletConfig.insecureKubeletReadonlyPortEnabled", "false", From(32, 0)),
    ("config.kubeletConfig.insecureKubeletReadonlyPortEnabled", "true", AUTUMN_2024),
    ("config.kubeletConfig.maxParallelImagePulls", "0", From(33, 0)),
    ("config.machineType", r#""e2-medium""#, Always),
    ("config.metadata.disable-legacy-endpoints", r#""true""#, Always),
    ("config.nodeImageConfig", "{}", Day(date(2026, 6, 1))),
    ("config.resourceLabels.goog-gke-node-pool-provisioning-model", r#""on-demand""#, AUTUMN_2024),
    ("config.serviceAccount", r#""default""#, Always),
    ("config.shieldedInstanceConfig", r#"{"enableIntegrityMonitoring": true}"#, Always),
    ("config.windowsNodeConfig", "{}", Always),
    ("management", r#"{"autoRepair": true, "autoUpgrade": true}"#, Always),
    ("networkConfig.networkTierConfig", NETWORK_TIER, AUTUMN_2025),
    ("upgradeSettings", "{}", Always),
];

fn fill(target: &mut Value, rows: &[Row], version: Version, today: Date) {
    for &(path, json, since) in rows {
        let applies = match since {
            Always => true,
            From(minor, patch) => (version.minor, version.patch) >= (minor, patch),
            Day(day) => today >= day,
        };
        if applies {
            target.fill(path, json.parse::<Value>().expect("the tables hold JSON"));
        }
    }
}

pub fn fill_cluster(cluster: &mut Value, version: Version, today: Date) {
    if cluster.is_true("autopilot.enabled") {
        fill(cluster, AUTOPILOT, version, today);
    }
    fill(cluster, CLUSTER, version, today);
    // GKE ignores a request to start without the disk driver.
    cluster.set_at("addonsConfig.gcePersistentDiskCsiDriverConfig.enabled", true);
}

/// The messages that GKE returns even when nothing is set in them, and that clients rely on.
pub fn fill_empty_messages(cluster: &mut Value) {
    for (path, ..) in CLUSTER.iter().filter(|row| matches!(row, (_, "{}", Always))) {
        cluster.fill(path, json!({}));
    }
}

/// Some rows write only an empty message or a zero, which `node::fill_in` then completes.
pub fn fill_pool(pool: &mut Value, version: Version, today: Date) {
    let scopes = autoprovisioning::default_scopes(pool.has("config.serviceAccount"));
    pool.fill("config.oauthScopes", scopes);
    fill(pool, POOL, version, today);
}

pub fn fill_autopilot_dns(cluster: &mut Value) {
    let dns = cluster.slot("networkConfig.dnsConfig");
    dns.fill("clusterDns", "CLOUD_DNS");
    dns.fill("clusterDnsScope", "CLUSTER_SCOPE");
    dns.fill("clusterDnsDomain", "cluster.local");
}

/// The one-node pool with which GKE starts an Autopilot cluster.
pub fn autopilot_pool(cluster: &Value) -> Value {
    let defaults = cluster.at("autoscaling.autoprovisioningNodePoolDefaults");
    json!({
        "name": "default-pool",
        "initialNodeCount": 1,
        "locations": [cluster["locations"][0]],
        "autoscaling": {"enabled": true, "autoprovisioned": true, "maxNodeCount": 1000},
        "maxPodsConstraint": {"maxPodsPerNode": "32"},
        "config": {
            "machineType": "e2-small",
            "gvnic": {"enabled": true},
            "oauthScopes": defaults["oauthScopes"],
            "serviceAccount": defaults["serviceAccount"],
            "shieldedInstanceConfig": {"enableIntegrityMonitoring": true, "enableSecureBoot": true},
            "taints": [{"key": "cloud.google.com/gke-quick-remove", "value": "true", "effect": "NO_SCHEDULE"}],
        },
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::wire::read_reply;
    use gkeform_model::api;

    #[test]
    fn every_default_fits_the_model() {
        for (message, rows) in
            [(&api::CLUSTER, AUTOPILOT), (&api::CLUSTER, CLUSTER), (&api::NODE_POOL, POOL)]
        {
            for (path, json, _) in rows {
                let in_map = path.rsplit_once('.').filter(|(_, key)| key.contains('-'));
                assert!(message.field_at(in_map.map_or(path, |(map, _)| map)).is_some(), "{path}");
                let mut value = json!({});
                value.set_at(path, json.parse::<Value>().unwrap());
                read_reply(message, value).unwrap();
            }
        }
    }
}
