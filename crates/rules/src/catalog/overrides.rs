//! Settings that GKE decides for itself, whatever a request says.

use super::node_facts::is_new;
use crate::{reader::Reader, rule::declare_rules, sources::report};

declare_rules! {
    /// GKE turns L4 subsetting on for a dual-stack cluster.
    dual_stack_subsetting: Cluster, Doubtful, [report!(module "pull/1672", "2023-11-23")];
    /// An update does not change the management or upgrade settings of Autopilot's pools.
    autopilot_pool_defaults: Cluster, Refused, [
        report!(provider "issues/24688", "2025-10-13"),
        source(Client, "https://github.com/hashicorp/terraform-provider-google-beta/commit/68254dd642", "2026-02-02"),
    ];
}

fn dual_stack_subsetting(cluster: Reader) {
    let subsetting = cluster.at("networkConfig.enableL4ilbSubsetting");
    if cluster.at("ipAllocationPolicy.stackType").str() == "IPV4_IPV6" && subsetting.off() {
        subsetting.report(
            format!(
                "GKE turns {subsetting} on for a dual-stack cluster, although it is set to false."
            ),
            "Set it to true, or leave it out.",
        );
    }
}

fn autopilot_pool_defaults(cluster: Reader) {
    let paths = [
        "autoscaling.autoprovisioningNodePoolDefaults.management",
        "autoscaling.autoprovisioningNodePoolDefaults.upgradeSettings",
    ];
    if !cluster.is_autopilot() || is_new(cluster) {
        return;
    }
    for setting in cluster.each_at(&paths) {
        if setting.is_present() && setting.whole() != setting.before().peek() {
            setting.refuse(
                format!("GKE does not let an update change {setting} on Autopilot."),
                "Leave it out.",
                "Overriding Autopilot autoscaling settings is not allowed.",
            );
        }
    }
}
