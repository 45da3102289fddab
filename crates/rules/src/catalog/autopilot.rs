//! What Autopilot decides for itself.

use super::retired::if_enabled;
use crate::{
    Source,
    reader::Reader,
    rule::declare_rules,
    sources::{
        ALPHA_CLUSTERS, CHANNELS, CLOUD_DNS, FQDN_POLICIES, NODE_ENCRYPTION, OFFICIAL_CHECKS,
        OFFICIAL_MANUAL, docs, report,
    },
};
use gkeform_model::is_zone;

const COMPARISON: Source = docs!("resources/autopilot-standard-feature-comparison", "2026-10-09");

declare_rules! {
    /// An Autopilot cluster is regional.
    autopilot_regional: Cluster, Refused, [
        report!("GoogleCloudPlatform/microservices-demo/pull/588", "2021-08-09"),
    ];
    /// No pool is added to an Autopilot cluster.
    autopilot_pool: Pool, Refused, [
        report!("turbot/steampipe-plugin-gcp/issues/585", "2024-05-15"),
    ];
    /// Autopilot keeps its load balancing, pod autoscaling and disk add-ons.
    autopilot_addons: Cluster, Refused, [
        report!("GoogleCloudPlatform/cloud-foundation-fabric/issues/705", "2022-06-28"),
        COMPARISON,
    ];
    /// Autopilot has no Config Connector or Istio add-on.
    autopilot_foreign_addons: Cluster, Refused, [
        report!(module "issues/2309", "2025-04-11"),
        report!(module "pull/850", "2021-04-30"),
    ];
    /// Autopilot keeps shielded nodes on.
    autopilot_shielded_nodes in autopilot_always_on: Cluster, Mistake, [COMPARISON, OFFICIAL_CHECKS];
    /// Autopilot keeps intranode visibility on.
    autopilot_intranode_visibility in autopilot_always_on: Cluster, Mistake, [COMPARISON, OFFICIAL_CHECKS];
    /// Autopilot keeps the DNS cache on.
    autopilot_dns_cache in autopilot_always_on: Cluster, Mistake, [COMPARISON, OFFICIAL_CHECKS];
    /// Autopilot keeps auto-provisioning on.
    autopilot_autoprovisioning in autopilot_always_on: Cluster, Mistake, [COMPARISON, OFFICIAL_CHECKS];
    /// Autopilot keeps auto-upgrade on.
    autopilot_auto_upgrade in autopilot_always_on: Cluster, Mistake, [COMPARISON];
    /// Autopilot keeps auto-repair on.
    autopilot_auto_repair in autopilot_always_on: Cluster, Mistake, [COMPARISON];
    /// Autopilot keeps managed Prometheus on.
    autopilot_prometheus in autopilot_always_on: Cluster, Mistake, [COMPARISON];
    /// Autopilot has no Calico network policy.
    autopilot_calico in autopilot_never_on: Cluster, Mistake, [OFFICIAL_CHECKS];
    /// Autopilot has no network policy add-on.
    autopilot_calico_addon in autopilot_never_on: Cluster, Mistake, [OFFICIAL_CHECKS];
    /// An Autopilot cluster is not routes-based.
    autopilot_routes in autopilot_never_on: Cluster, Mistake, [COMPARISON];
    /// Autopilot has no alpha features.
    autopilot_alpha in autopilot_never_on: Cluster, Mistake, [ALPHA_CLUSTERS, COMPARISON];
    /// Autopilot has no Slurm operator.
    autopilot_slurm in autopilot_never_on: Cluster, Mistake, [OFFICIAL_MANUAL];
    /// Autopilot has no legacy ABAC.
    autopilot_legacy_abac in autopilot_never_on: Cluster, Doubtful, [];
    /// An Autopilot cluster is in a release channel.
    autopilot_channel in autopilot_choice: Cluster, Mistake, [CHANNELS];
    /// Autopilot uses Dataplane V2. Google lists it only as a default.
    autopilot_dataplane in autopilot_choice: Cluster, Doubtful, [COMPARISON];
    /// Autopilot uses Cloud DNS with cluster scope.
    autopilot_dns in autopilot_choice: Cluster, Mistake, [CLOUD_DNS];
    /// Autopilot sends system logs and metrics.
    autopilot_telemetry in autopilot_choice: Cluster, Mistake, [
        COMPARISON,
        docs!("how-to/configure-metrics", "2026-10-22"),
    ];
    /// Autopilot sends the logs of workloads.
    autopilot_workload_logs: Cluster, Doubtful, [COMPARISON];
    /// A new Autopilot cluster declares no pools, pods per node or resource limits.
    autopilot_nodes: Cluster, Mistake, [OFFICIAL_CHECKS];
    /// A new Autopilot cluster has no default kubelet configuration for pools.
    autopilot_kubelet_defaults: Cluster, Refused, [report!(module "issues/2075", "2024-09-09")];
    /// Autopilot keeps vertical pod autoscaling on.
    autopilot_vertical_scaling in autopilot_doubtful: Cluster, Refused, [
        report!(module "pull/1564", "2023-02-13"),
    ];
    /// An Autopilot cluster is not in the extended channel.
    autopilot_extended in autopilot_doubtful: Cluster, Refused, [CHANNELS];
    /// Autopilot has no inter-node encryption.
    autopilot_node_encryption: Cluster, Doubtful, [NODE_ENCRYPTION];
    /// FQDN network policies are switched on only after an Autopilot cluster exists.
    autopilot_fqdn: Cluster, Doubtful, [FQDN_POLICIES];
    /// The setting that allows `NET_ADMIN` is used only on Autopilot.
    autopilot_only: Cluster, Doubtful, [OFFICIAL_MANUAL];
}

fn autopilot_regional(cluster: Reader) {
    if let Some(zone) =
        cluster.ordinary_location().filter(|own| is_zone(own) && cluster.is_autopilot())
    {
        cluster.location().refuse(
            format!("An Autopilot cluster cannot be in a zone, and {zone} is one."),
            format!("Use the region, {}.", gkeform_model::region_of(zone)),
            "Autopilot clusters must be regional clusters.",
        );
    }
}

fn autopilot_pool(pool: Reader) {
    if pool.is_autopilot() {
        pool.cluster().refuse(
            "The cluster is an Autopilot one, which makes its own pools.",
            "Remove this pool, or use a Standard cluster.",
            "Autopilot node pools cannot be accessed or modified.",
        );
    }
}

/// Reports each setting that asks for what Autopilot does not do.
fn forbid<'r, 'a>(
    cluster: Reader<'r, 'a>,
    paths: &[&'a str],
    asks: impl Fn(Reader) -> bool,
    because: &str,
) {
    if cluster.is_autopilot() {
        cluster
            .each_at(paths)
            .filter(|setting| asks(*setting))
            .for_each(|setting| setting.rule_out(because));
    }
}

const LOGS: &str = "loggingConfig.componentConfig.enableComponents";
const ALWAYS_ON: &str = "Autopilot keeps this feature on";

fn autopilot_addons(cluster: Reader) {
    const ADDONS: [(&str, bool, &str); 3] = [
        ("httpLoadBalancing.disabled", true, "http-load-balancing"),
        ("horizontalPodAutoscaling.disabled", true, "horizontal-pod-autoscaling"),
        ("gcePersistentDiskCsiDriverConfig.enabled", false, "gce-persistent-disk-csi-driver"),
    ];
    for (path, off, name) in cluster.separately(ADDONS) {
        let switch = cluster.at("addonsConfig").at(path);
        if switch.whole() == off && cluster.is_autopilot() {
            switch.refuse(
                format!("{switch} cannot be used: {ALWAYS_ON}."),
                format!("Remove {switch}."),
                format!("Addons {{{name:?}}} are required to be enabled for Autopilot clusters."),
            );
        }
    }
}

fn autopilot_foreign_addons(cluster: Reader) {
    let refuse = |switch: Reader, name: &str| {
        if cluster.is_autopilot() {
            switch.refuse(
                format!("Autopilot does not offer the add-on that {switch} switches on."),
                "Remove the add-on, or use a Standard cluster.",
                format!("Addons {{{name:?}}} are not supported for Autopilot clusters."),
            );
        }
    };
    let addons = cluster.at("addonsConfig");
    for switch in addons.each_at(&["configConnectorConfig.enabled"]).filter(|switch| switch.on()) {
        refuse(switch, "config-connector");
    }
    if let Some(disabled) = if_enabled(addons.at("istioConfig")) {
        refuse(disabled, "istio");
    }
}

fn must_stay_on(cluster: Reader, path: &'static str) {
    forbid(cluster, &[path], |switch| switch.off(), ALWAYS_ON);
}

fn autopilot_shielded_nodes(cluster: Reader) {
    must_stay_on(cluster, "shieldedNodes.enabled");
}

fn autopilot_intranode_visibility(cluster: Reader) {
    must_stay_on(cluster, "networkConfig.enableIntraNodeVisibility");
}

fn autopilot_dns_cache(cluster: Reader) {
    must_stay_on(cluster, "addonsConfig.dnsCacheConfig.enabled");
}

fn autopilot_autoprovisioning(cluster: Reader) {
    must_stay_on(cluster, "autoscaling.enableNodeAutoprovisioning");
}

fn autopilot_auto_upgrade(cluster: Reader) {
    must_stay_on(cluster, "autoscaling.autoprovisioningNodePoolDefaults.management.autoUpgrade");
}

fn autopilot_auto_repair(cluster: Reader) {
    must_stay_on(cluster, "autoscaling.autoprovisioningNodePoolDefaults.management.autoRepair");
}

fn autopilot_prometheus(cluster: Reader) {
    must_stay_on(cluster, "monitoringConfig.managedPrometheusConfig.enabled");
}

fn must_stay_off(cluster: Reader, path: &'static str) {
    forbid(cluster, &[path], |switch| switch.on(), "Autopilot does not offer it");
}

fn autopilot_calico(cluster: Reader) {
    must_stay_off(cluster, "networkPolicy.enabled");
}

fn autopilot_calico_addon(cluster: Reader) {
    forbid(
        cluster,
        &["addonsConfig.networkPolicyConfig"],
        |addon| if_enabled(addon).is_some(),
        "Autopilot enforces network policy by Dataplane V2",
    );
}

fn autopilot_routes(cluster: Reader) {
    must_stay_off(cluster, "ipAllocationPolicy.useRoutes");
}

fn autopilot_alpha(cluster: Reader) {
    must_stay_off(cluster, "enableKubernetesAlpha");
}

fn autopilot_slurm(cluster: Reader) {
    must_stay_off(cluster, "addonsConfig.slurmOperatorConfig.enabled");
}

fn autopilot_legacy_abac(cluster: Reader) {
    forbid(cluster, &["legacyAbac.enabled"], |switch| switch.on(), "Autopilot authorizes by RBAC");
}

fn autopilot_channel(cluster: Reader) {
    let is_none = |channel: Reader| channel.str() == "UNSPECIFIED";
    forbid(cluster, &["releaseChannel.channel"], is_none, "Autopilot needs a release channel");
}

fn autopilot_dataplane(cluster: Reader) {
    let is_legacy = |datapath: Reader| datapath.str() == "LEGACY_DATAPATH";
    forbid(cluster, &["networkConfig.datapathProvider"], is_legacy, "Autopilot uses Dataplane V2");
}

fn autopilot_dns(cluster: Reader) {
    forbid(
        cluster,
        &["networkConfig.dnsConfig.clusterDns"],
        |provider| provider.str() == "KUBE_DNS",
        "Autopilot uses Cloud DNS",
    );
    forbid(
        cluster,
        &["networkConfig.dnsConfig.clusterDnsScope"],
        |scope| scope.str() == "VPC_SCOPE",
        "Autopilot has cluster scope, to which an additive VPC scope domain can be added",
    );
}

fn autopilot_telemetry(cluster: Reader) {
    forbid(
        cluster,
        &["loggingService", "monitoringService"],
        |service| service.str() == "none",
        "Autopilot always sends logs and metrics",
    );
    forbid(
        cluster,
        &[LOGS, "monitoringConfig.componentConfig.enableComponents"],
        |list| list.peek().is_array() && list.count() == 0,
        "it is empty, and Autopilot always sends system logs and metrics",
    );
}

fn autopilot_workload_logs(cluster: Reader) {
    let list = cluster.at(LOGS);
    if cluster.is_autopilot() && list.is_set() && !list.strs().contains(&"WORKLOADS") {
        list.report("Google lists workload logs as always on in Autopilot.", "Add WORKLOADS.");
    }
}

fn autopilot_nodes(cluster: Reader) {
    if cluster.is_request() {
        let paths =
            ["nodePools", "defaultMaxPodsConstraint.maxPodsPerNode", "autoscaling.resourceLimits"];
        forbid(
            cluster,
            &paths,
            |setting| setting.is_set(),
            "Autopilot makes and sizes its own nodes",
        );
    }
}

fn autopilot_kubelet_defaults(cluster: Reader) {
    let port = cluster.at(
        "nodePoolDefaults.nodeConfigDefaults.nodeKubeletConfig.insecureKubeletReadonlyPortEnabled",
    );
    if cluster.is_request() && cluster.is_autopilot() && port.is_present() {
        let instead =
            cluster.at("nodePoolAutoConfig.nodeKubeletConfig.insecureKubeletReadonlyPortEnabled");
        port.refuse(
            format!("Autopilot does not take {port}."),
            format!("Set {instead} instead."),
            "Setting node_pool_defaults.node_config_defaults.node_kubelet_config is not allowed on GKE Autopilot clusters",
        );
    }
}

fn autopilot_vertical_scaling(cluster: Reader) {
    must_stay_on(cluster, "verticalPodAutoscaling.enabled");
}

fn autopilot_extended(cluster: Reader) {
    forbid(
        cluster,
        &["releaseChannel.channel"],
        |channel| channel.str() == "EXTENDED",
        "the extended channel is only for Standard clusters",
    );
}

fn autopilot_node_encryption(cluster: Reader) {
    forbid(
        cluster,
        &["networkConfig.inTransitEncryptionConfig"],
        |mode| mode.str().ends_with("_TRANSPARENT"),
        "Google documents it only for Standard clusters",
    );
}

fn autopilot_fqdn(cluster: Reader) {
    let switch = cluster.at("networkConfig.enableFqdnNetworkPolicy");
    if cluster.is_request() && cluster.is_autopilot() && switch.on() {
        switch.report(
            format!("Google documents {switch} only for an Autopilot cluster that exists."),
            "Create the cluster without it, then add it.",
        );
    }
}

fn autopilot_only(cluster: Reader) {
    cluster
        .at("autopilot.workloadPolicyConfig.allowNetAdmin")
        .needs(cluster.at("autopilot.enabled"));
}
