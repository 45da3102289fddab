//! Versions, their skew, and release channels.

use crate::{grammar::seconds, reader::Reader, rule::declare_rules};
use gkeform_model::VersionRequest;

declare_rules! {
    /// A version is `latest`, `-`, `1.X`, `1.X.Y` or `1.X.Y-gke.N`.
    version_form: Resource, Refused, Discovery;
    /// A new cluster does not ask for a version before 1.27, whose support has long ended.
    version_retired: Cluster, Mistake, Docs;
    /// Nodes are no newer than the control plane.
    nodes_newer: Pool, Refused, Docs;
    /// Nodes are at most two minor versions behind the control plane.
    nodes_behind: Pool, Refused, Docs;
    /// The control plane moves up one minor version at a time, and not down.
    control_plane_step: Cluster, Refused, Docs;
    /// Pools of a cluster in a release channel keep auto-upgrade on.
    channel_auto_upgrade: Resource, Refused, Report;
    /// A cluster is in a release channel: having none is deprecated.
    channel_none: Cluster, Doubtful, Discovery;
    /// Pools of an alpha cluster have auto-upgrade and auto-repair off.
    alpha_management: Pool, Refused, Docs;
    /// Feature gates need an alpha cluster.
    alpha_feature_gates: Cluster, Refused, Client;
    /// A rollback-safe upgrade soaks for 6 hours to 7 days.
    rollback_soak: Cluster, Refused, Client;
}

const OLDEST_MINOR: u32 = 27;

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

fn version_retired(cluster: Reader) {
    let version = cluster.at("initialClusterVersion");
    if cluster.is_request()
        && version.version().is_some_and(|given| (given.major, given.minor) < (1, OLDEST_MINOR))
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

fn control_plane_step(cluster: Reader) {
    let version = cluster.at("currentMasterVersion");
    let Some((to, from)) = version.version().zip(version.before().version()) else { return };
    let refusal = |reason| format!("Master cannot be upgraded to {:?}: {reason}", version.str());
    let change = format!("The control plane cannot go from 1.{} to 1.{}", from.minor, to.minor);
    if to.minor.saturating_sub(from.minor) > 1 {
        version.refuse(
            format!("{change} in one step."),
            format!("Upgrade to 1.{} first.", from.minor + 1),
            refusal("cannot upgrade the master more than a minor version at a time."),
        );
    } else if to.minor < from.minor && !cluster.at("rollbackSafeUpgrade").is_set() {
        version.refuse(
            format!("{change}."),
            format!("Ask for 1.{} or later.", from.minor),
            refusal("specified version is not newer than the current version."),
        );
    }
}

fn channel_auto_upgrade(resource: Reader) {
    for management in
        resource.each_at(&["management", "autoscaling.autoprovisioningNodePoolDefaults.management"])
    {
        let upgrade = management.at("autoUpgrade");
        // A request may leave a `false` out. So if a pool sets `autoRepair` and not `autoUpgrade`,
        // auto-upgrade is off.
        let is_off = upgrade.off()
            || (!upgrade.on()
                && !resource.is_cluster()
                && management.at("autoRepair").peek() == true);
        // A pool that already had it off is not reported, because GKE switches it on when the
        // cluster joins a channel.
        let was_off = !management.before().peek().is_null() && !upgrade.before().on();
        if is_off
            && !was_off
            && let Some(channel) = resource.channel()
            && !resource.cluster().at("enableKubernetesAlpha").on()
        {
            upgrade.refuse(
                format!("The cluster is in the channel {channel:?}, where nodes always upgrade by themselves."),
                format!("Set {upgrade} to true, and hold upgrades back with a maintenance exclusion."),
                format!("Auto_upgrade must be true when release_channel {channel} is set."),
            );
        }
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

fn alpha_feature_gates(cluster: Reader) {
    cluster.at("alphaClusterFeatureGates").needs(cluster.at("enableKubernetesAlpha"));
}

fn rollback_soak(cluster: Reader) {
    cluster
        .at("rollbackSafeUpgrade.controlPlaneSoakDuration")
        .must_measure(seconds, "21600s", "604800s");
}
