//! Versions, their skew, and release channels.

use super::node_facts::is_new;
use crate::{
    Source,
    grammar::seconds,
    reader::Reader,
    rule::declare_rules,
    sources::{ALPHA_CLUSTERS, CHANNELS, EXCLUSION_LIMITS, UPGRADING, api, docs, gcloud, report},
};
use gkeform_model::VersionRequest;
use jiff::Timestamp;

const SCHEDULE: Source = docs!("release-schedule", "2026-10-15");

declare_rules! {
    /// A version is `latest`, `-`, `1.X`, `1.X.Y` or `1.X.Y-gke.N`.
    version_form: Resource, Refused, [api("`Cluster.initialClusterVersion`")];
    /// No cluster or pool asks for a version before 1.30, whose support has ended.
    version_retired: Resource, Mistake, [SCHEDULE];
    /// Nodes are no newer than the control plane.
    nodes_newer: Pool, Refused, [
        EXCLUSION_LIMITS,
        report!("hashicorp/terraform/issues/15601", "2017-07-20"),
    ];
    /// Nodes are at most two minor versions behind the control plane.
    nodes_behind: Pool, Refused, [docs!("troubleshooting/upgrades", "2026-10-13"), UPGRADING];
    /// If a new cluster names no version, its pools ask for 1.32 or later.
    nodes_behind_default in nodes_behind: Pool, Mistake, [SCHEDULE, UPGRADING];
    /// The control plane moves up one minor version at a time.
    control_plane_step: Cluster, Refused, [UPGRADING];
    /// The control plane goes back a minor version only during a rollback-safe upgrade.
    control_plane_downgrade in control_plane_step: Cluster, Refused, [UPGRADING];
    /// In a release channel, new and auto-provisioned pools have auto-upgrade on. That includes a
    /// cluster that names no channel, since GKE picks one.
    channel_auto_upgrade: Resource, Refused, [
        report!("crossplane-contrib/provider-upjet-gcp/issues/324", "2023-06-23"),
        report!(provider "issues/21170", "2025-01-31"),
        api("`Cluster.releaseChannel`"),
    ];
    /// In a release channel, auto-upgrade is not switched off for an existing pool. Google now
    /// documents doing so, but GKE used to refuse it.
    channel_upgrade_stop in channel_auto_upgrade: Pool, Doubtful, [
        CHANNELS,
        report!(module "pull/682", "2020-09-21"),
    ];
    /// A cluster is in a release channel: having none is deprecated.
    channel_none: Cluster, Doubtful, [SCHEDULE];
    /// The extended channel takes no alpha features, beta APIs or Config Connector.
    channel_extended: Cluster, Refused, [CHANNELS];
    /// Accelerated patches need a release channel.
    channel_patch_mode: Cluster, Refused, [CHANNELS];
    /// Pools of an alpha cluster have auto-upgrade and auto-repair off.
    alpha_management: Pool, Refused, [ALPHA_CLUSTERS];
    /// An alpha cluster is not upgraded to another minor version.
    alpha_upgrade: Cluster, Refused, [ALPHA_CLUSTERS, UPGRADING];
    /// Feature gates need an alpha cluster.
    alpha_feature_gates: Cluster, Refused, [gcloud!("--alpha-cluster-feature-gates")];
    /// A rollback-safe upgrade soaks for 6 hours to 7 days.
    rollback_soak: Cluster, Refused, [UPGRADING];
}

/// On the day of the release schedule: the oldest minor version in support, and the oldest that a
/// new cluster may get by default.
const OLDEST_MINOR: u32 = 30;
const OLDEST_DEFAULT_MINOR: u32 = 34;

/// The schedule says nothing of earlier days, such as those of a recording.
fn is_schedule_in_force(resource: Reader) -> bool {
    format!("{}T00:00:00Z", SCHEDULE.date).parse().is_ok_and(|day: Timestamp| resource.now() >= day)
}

fn version_form(resource: Reader) {
    for version in resource.each_at(&["version", "initialClusterVersion", "currentMasterVersion"]) {
        let text = version.str();
        if text.parse::<VersionRequest>().is_err() && version.version().is_none() {
            version.refuse(
                format!("{text:?} is not a GKE version."),
                "Write \"latest\", or a version such as \"1.34\", \"1.34.8\" or \"1.34.8-gke.1278000\". Quote it, or 1.30 becomes 1.3.",
                crate::versions::NoSuchVersion(text.into()).to_string(),
            );
        }
    }
}

fn version_retired(resource: Reader) {
    let version =
        resource.at(if resource.is_cluster() { "initialClusterVersion" } else { "version" });
    if version.is_newly_set()
        && !resource.at("selfLink").is_present()
        && version.version().is_some_and(|given| (given.major, given.minor) < (1, OLDEST_MINOR))
        && is_schedule_in_force(resource)
    {
        version.report(
            format!("GKE no longer offers {:?}.", version.str()),
            "Choose a version from `gcloud container get-server-config`. Quote it, or 1.30 becomes 1.3.",
        );
    }
}

fn nodes_newer(pool: Reader) {
    let (own, control_plane) = (pool.at("version"), pool.control_plane_version());
    // Only a newly set version is checked, because the control plane may be moved back a patch
    // while its nodes keep their version.
    if own.is_newly_set()
        && let Some(nodes) = own.version()
        && let Some(limit) = control_plane.version()
        && nodes.compare_prefix(&limit).is_gt()
    {
        own.report(
            format!(
                "Nodes at {} would be newer than the control plane, at {}.",
                own.str(),
                control_plane.str()
            ),
            "Upgrade the control plane first, or choose an older version for the pool.",
        );
    }
}

fn nodes_behind(pool: Reader) {
    let own = pool.at("version");
    if let Some(nodes) = own.version()
        && let Some(control_plane) = pool.control_plane_version().version()
        && control_plane.minor.saturating_sub(nodes.minor) > 2
    {
        own.report(
            format!("Nodes at {} would be more than two minor versions behind the control plane, at 1.{}.", own.str(), control_plane.minor),
            format!("Bring pool {:?} to 1.{} or later first.", pool.at("name").str(), control_plane.minor - 2),
        );
    }
}

fn nodes_behind_default(pool: Reader) {
    let (own, oldest) = (pool.at("version"), OLDEST_DEFAULT_MINOR - 2);
    if own.version().is_some_and(|nodes| (OLDEST_MINOR..oldest).contains(&nodes.minor))
        && pool.is_in_new_cluster()
        && !pool.control_plane_version().is_set()
        && pool.channel() != Some("EXTENDED")
        && is_schedule_in_force(pool)
    {
        own.report(
            format!(
                "The new cluster gets 1.{OLDEST_DEFAULT_MINOR} or later, and nodes at {} would be more than two minor versions behind.",
                own.str()
            ),
            "Leave the pool's version out, and it gets the control plane's.",
        );
    }
}

/// The control plane's version, with its minor version as it is and as it is to be.
fn minor_change<'r, 'a>(cluster: Reader<'r, 'a>) -> Option<(Reader<'r, 'a>, u32, u32)> {
    let version = cluster.at("currentMasterVersion");
    Some((version, version.before().version()?.minor, version.version()?.minor))
}

fn control_plane_step(cluster: Reader) {
    if let Some((version, from, to)) = minor_change(cluster)
        && to.saturating_sub(from) > 1
    {
        version.refuse(
            format!("The control plane cannot go from 1.{from} to 1.{to} in one step."),
            format!("Upgrade to 1.{} first.", from + 1),
            format!("Master cannot be upgraded to {:?}: cannot upgrade the master more than a minor version at a time.", version.str()),
        );
    }
}

fn control_plane_downgrade(cluster: Reader) {
    if let Some((version, from, to)) = minor_change(cluster)
        && to < from
        && !cluster.at("rollbackSafeUpgrade").is_set()
    {
        version.refuse(
            format!("The control plane cannot go from 1.{from} to 1.{to}."),
            format!("Ask for 1.{from} or later."),
            format!("Master cannot be upgraded to {:?}: specified version is not newer than the current version.", version.str()),
        );
    }
}

/// A request may leave a `false` out. So if a pool sets `autoRepair` and not `autoUpgrade`,
/// auto-upgrade is off.
fn has_upgrades_off(pool: Reader) -> bool {
    let upgrade = pool.at("management.autoUpgrade");
    upgrade.off() || (!upgrade.on() && pool.at("management.autoRepair").peek() == true)
}

/// The channel that the cluster names, or that GKE will pick for a new one.
fn coming_channel<'a>(resource: Reader<'_, 'a>) -> Option<&'a str> {
    let cluster = resource.cluster();
    if cluster.at("enableKubernetesAlpha").on() || resource.is_outside_channels() {
        return None;
    }
    // GKE has kept a new cluster out of the channels if its first pools had auto-upgrade off.
    let may_stay_out = || cluster.at("nodePools").items().any(has_upgrades_off);
    resource.channel().or_else(|| (!may_stay_out()).then_some("REGULAR"))
}

fn channel_auto_upgrade(resource: Reader) {
    let defaults = resource.at("autoscaling.autoprovisioningNodePoolDefaults.management");
    let (upgrade, is_off, subject) = if resource.is_cluster() {
        let upgrade = defaults.at("autoUpgrade");
        // GKE switches it on by itself when the cluster joins a channel.
        let was_off = !defaults.before().peek().is_null() && !upgrade.before().on();
        (upgrade, upgrade.off() && !was_off, "Auto_upgrade in node autoprovisioning")
    } else {
        (
            resource.at("management.autoUpgrade"),
            is_new(resource) && has_upgrades_off(resource),
            "Auto_upgrade",
        )
    };
    if is_off && let Some(channel) = coming_channel(resource) {
        let cause = match resource.channel() {
            Some(_) => format!("The cluster is in the channel {channel:?}"),
            None => "The cluster names no channel, so GKE will put it in one".into(),
        };
        upgrade.refuse(
            format!("{cause}, where new nodes upgrade by themselves."),
            format!("Set {upgrade} to true, and hold upgrades back with a maintenance exclusion."),
            format!("{subject} must be true when release_channel {channel} is set."),
        );
    }
}

fn channel_upgrade_stop(pool: Reader) {
    let upgrade = pool.at("management.autoUpgrade");
    if upgrade.before().on()
        && has_upgrades_off(pool)
        && let Some(channel) = pool.channel()
    {
        upgrade.report(
            format!("The cluster is in the channel {channel:?}, where GKE may refuse to switch auto-upgrade off."),
            "Hold upgrades back with a maintenance exclusion instead.",
        );
    }
}

fn channel_none(cluster: Reader) {
    let channel = cluster.at("releaseChannel.channel");
    if channel.str() == "UNSPECIFIED"
        && (cluster.is_request() || channel.before().is_set())
        && !cluster.is_autopilot()
    {
        channel.report(
            "Clusters without a release channel are deprecated, and new customers cannot create them.",
            "Choose a channel, and hold upgrades back with a maintenance exclusion.",
        );
    }
}

fn channel_extended(cluster: Reader) {
    const FEATURES: &[&str] = &[
        "enableKubernetesAlpha",
        "enableK8sBetaApis.enabledApis",
        "addonsConfig.configConnectorConfig.enabled",
    ];
    if cluster.channel() == Some("EXTENDED") {
        for feature in cluster.each_at(FEATURES).filter(|feature| feature.is_set()) {
            feature.report(
                format!("A cluster with {feature} cannot be in the extended channel."),
                "Remove the setting, or choose another channel.",
            );
        }
    }
}

fn channel_patch_mode(cluster: Reader) {
    let mode = cluster.at("gkeAutoUpgradeConfig.patchMode");
    if mode.str() == "ACCELERATED" && cluster.is_outside_channels() {
        mode.rule_out("accelerated patches are only for clusters in a release channel");
    }
}

fn alpha_management(pool: Reader) {
    if pool.cluster().at("enableKubernetesAlpha").on() {
        for switch in pool
            .each_at(&["management.autoUpgrade", "management.autoRepair"])
            .filter(|switch| switch.on())
        {
            switch.report(
                "An alpha cluster's nodes are neither upgraded nor repaired.",
                format!("Set {switch} to false."),
            );
        }
    }
}

fn alpha_upgrade(cluster: Reader) {
    if let Some((version, from, to)) = minor_change(cluster)
        && to > from
        && cluster.at("enableKubernetesAlpha").on()
    {
        version.report("An alpha cluster cannot be upgraded.", "Replace the cluster instead.");
    }
}

fn alpha_feature_gates(cluster: Reader) {
    cluster.at("alphaClusterFeatureGates").needs(cluster.at("enableKubernetesAlpha"));
}

fn rollback_soak(cluster: Reader) {
    cluster
        .at("rollbackSafeUpgrade.controlPlaneSoakDuration")
        .must_measure(seconds, "21600s", "604800s");
}
